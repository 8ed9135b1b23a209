package main

import (
	"context"
	"errors"
	"time"
)

// runViewsSuite measures opening and navigating each view, relative to a key press on the board.
func (b *bench) runViewsSuite(ctx context.Context) error {
	for _, size := range b.sizes {
		r, err := b.measureAll(ctx, b.peers, problemShape, size, measureViews)
		if err != nil {
			return err
		}
		rows := []reportRow{{name: rowKey}}
		for _, v := range allViews {
			for _, name := range []string{v.firstOpenRowName(), v.reopenRowName(), v.navigationRowName()} {
				row := reportRow{name: name, numerator: r.candidate[name], denominator: r.candidate[rowKey]}
				if size == 10_000 {
					row.maxRatio = 3
				}
				rows = append(rows, row)
			}
		}
		b.printResults(formatTitle("Views", size), "Times a key", r, rows)
	}
	return nil
}

func (v view) firstOpenRowName() string  { return "Open " + v.name + " the first time" }
func (v view) reopenRowName() string     { return "Open " + v.name + " again" }
func (v view) navigationRowName() string { return "Move in " + v.name }

func measureViews(ctx context.Context, f *fixture) metrics {
	t, _, err := f.openBoard(ctx)
	if err != nil {
		return metrics{rowKey: {err: err}}
	}
	result := metrics{rowKey: t.timeNavigation()}
	t.close()
	for _, v := range f.program.views {
		if err := f.timeView(ctx, v, result); err != nil {
			result[v.reopenRowName()] = metric{err: err}
		}
	}
	return result
}

// timeView starts separate board processes, so that a view that fails to close cannot affect the next measurement.
func (f *fixture) timeView(ctx context.Context, v view, result metrics) error {
	t, _, err := f.openBoard(ctx)
	if err != nil {
		return err
	}
	defer t.close()
	openToggle, err := t.calibrateToggle(v.key, keyEscape)
	if err != nil {
		return err
	}
	reopenSamples, _ := openToggle.sampleKeys(f.scheduler.newSampleBudget(3, 20, f.timeout/10))
	result[v.reopenRowName()] = reopenSamples.median()
	if err := t.sendKeyAndWait(v.key); err != nil {
		return err
	}
	navigationLatency := t.timeNavigation()
	if errors.Is(navigationLatency.err, errNoEffect) {
		// The view may have opened on its last row.
		navigationLatency = mergeSamples(t.timeKeys("k", "j")).median()
	}
	result[v.navigationRowName()] = navigationLatency
	result[v.firstOpenRowName()] = collectSamples(f.scheduler.newSampleBudget(1, 9, 4*time.Second), func() (time.Duration, error) { return f.timeFirstOpen(ctx, *openToggle) }).median()
	return nil
}

// timeFirstOpen uses a new board process, so the timing includes one-time initialization that is cached afterwards.
func (f *fixture) timeFirstOpen(ctx context.Context, openToggle keyToggle) (time.Duration, error) {
	t, _, err := f.openBoard(ctx)
	if err != nil {
		return 0, err
	}
	defer t.close()
	openToggle.term = t
	return openToggle.timeKey(0)
}
