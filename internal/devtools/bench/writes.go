package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"time"
)

const (
	rowSteadyWrites  = "File write to screen during 50 writes a second, p95"
	rowHighWriteRate = "1,000 writes a second"
	rowReplaceAll    = "Every file replaced"

	suffixKeyMedian        = ": key to frame"
	suffixKeyMax           = ": slowest key"
	suffixLastWriteLatency = ": last write to screen"
	suffixWriteDuration    = ": the writes took"

	highWriteRate = 1000
)

// runWritesSuite measures the board while other programs write to its directory.
func (b *bench) runWritesSuite(ctx context.Context) error {
	for _, size := range b.sizes {
		r, err := b.measureAll(ctx, b.peers, mixedShape, size, measureWrites)
		if err != nil {
			return err
		}
		var rows []reportRow
		addRow := func(name, idleRow string, maxRatio float64) {
			rows = append(rows, reportRow{name: name, numerator: r.candidate[name], denominator: r.candidate[idleRow], maxRatio: maxRatio})
		}
		addRow(rowWrite, "", 0)
		addRow(rowKey, "", 0)
		addRow(rowSteadyWrites, rowWrite, 2)
		for _, burst := range []string{rowHighWriteRate, rowReplaceAll} {
			addRow(burst+suffixWriteDuration, "", 0)
			addRow(burst+suffixKeyMedian, rowKey, 0)
			addRow(burst+suffixKeyMax, rowKey, 0)
			addRow(burst+suffixLastWriteLatency, rowWrite, 0)
		}
		b.printResults(formatTitle("Under writes", size), "Times quiet", r, rows)
	}
	return nil
}

func measureWrites(ctx context.Context, f *fixture) metrics {
	t, _, err := f.openBoard(ctx)
	if err != nil {
		return metrics{rowWrite: {err: err}}
	}
	defer t.close()
	navigation, err := t.calibrateToggle("j", "k")
	if err != nil {
		return metrics{rowKey: {err: err}}
	}
	result := metrics{}
	result[rowKey] = mergeSamples(navigation.sampleKeys(f.scheduler.newSampleBudget(3, 20, 3*time.Second))).median()
	result[rowWrite] = f.timeWrites(t)
	result[rowSteadyWrites] = f.timeUnderSteadyWrites(ctx, t)
	isWithinFirstSecond := func(writeCount int) bool { return writeCount < highWriteRate }
	maps.Copy(result, f.timeBursts(rowHighWriteRate, navigation, func() error { return f.writeAtRate(ctx, highWriteRate, isWithinFirstSecond) }))
	maps.Copy(result, f.timeBursts(rowReplaceAll, navigation, func() error { return f.replaceAllFiles(ctx) }))
	return result
}

// writeAtRate edits the second half of the plan, which excludes the selection, at writesPerSecond.
func (f *fixture) writeAtRate(ctx context.Context, writesPerSecond int, shouldContinue func(writeCount int) bool) error {
	tasks := f.plan[len(f.plan)/2:]
	start := time.Now()
	for n := 0; ctx.Err() == nil && shouldContinue(n); n++ {
		// An absolute schedule compensates for a late wake-up, whereas a ticker would drop the write.
		time.Sleep(time.Until(start.Add(time.Duration(n) * time.Second / time.Duration(writesPerSecond))))
		nextTask := &tasks[n%len(tasks)]
		f.revision++
		nextTask.simulateAgentEdit(f.revision)
		if err := f.writeTask(nextTask); err != nil {
			return err
		}
	}
	return nil
}

// replaceAllFiles removes and recreates each file, as git checkout does. It skips the probe and the fixed tasks used
// for navigation.
func (f *fixture) replaceAllFiles(ctx context.Context) error {
	f.revision++
	for i := lastFixedID; i < len(f.plan) && ctx.Err() == nil; i++ {
		nextTask := &f.plan[i]
		nextTask.reviseDescription(f.revision)
		if err := errors.Join(os.Remove(f.taskPath(nextTask)), f.writeTask(nextTask)); err != nil {
			return err
		}
	}
	return nil
}

func (f *fixture) timeUnderSteadyWrites(ctx context.Context, t *terminal) metric {
	ctx, stop := context.WithCancel(ctx)
	done := make(chan error, 1)
	go func() { done <- f.writeAtRate(ctx, 50, func(int) bool { return true }) }()
	// A board that debounces never updates under continuous writes; 10 seconds is enough to detect that.
	t.timeout = min(f.timeout, 10*time.Second)
	result := f.timeWrites(t)
	t.timeout = f.timeout
	stop()
	result.err = errors.Join(result.err, <-done)
	return result
}

// timeBursts returns the medians of several bursts, because a burst ends at an arbitrary point in the frame interval.
func (f *fixture) timeBursts(name string, navigation *keyToggle, writeBurst func() error) metrics {
	var bursts []metrics
	for shouldContinue := f.scheduler.newSampleBudget(1, 15, 20*time.Second); shouldContinue(len(bursts)); {
		result := metrics{}
		f.timeBurst(result, name, navigation, writeBurst)
		bursts = append(bursts, result)
	}
	return computeRowMedians(bursts)
}

// timeBurst measures key latency while writeBurst runs, then writes the probe to measure the delay until the screen is
// up to date.
func (f *fixture) timeBurst(result metrics, name string, navigation *keyToggle, writeBurst func() error) {
	t := navigation.term
	if err := t.waitUntilIdle(); err != nil {
		result[name+suffixLastWriteLatency] = metric{err: err}
		return
	}
	probe := f.advanceProbe()
	var shownAt time.Time
	t.onChunk = func(readTime time.Time) {
		if shownAt.IsZero() && t.containsText(probe.subject) {
			shownAt = readTime
		}
	}
	defer func() { t.onChunk = nil }()

	var lastWriteAt time.Time
	var err error
	start := time.Now()
	done := make(chan struct{})
	go func() {
		defer close(done)
		err = writeBurst()
		if err == nil {
			lastWriteAt = time.Now()
			err = f.writeTask(probe)
		}
	}()
	// Keep sending keys until the probe is displayed, because processing may continue after the writes end.
	var writesEndedAt time.Time
	keySamples := mergeSamples(navigation.sampleKeys(func(n int) bool {
		select {
		case <-done:
			if writesEndedAt.IsZero() {
				writesEndedAt = time.Now()
			}
			isScreenStale := err == nil && shownAt.IsZero() && time.Since(writesEndedAt) < f.timeout
			return n == 0 || isScreenStale
		default:
			return true
		}
	}))
	result[name+suffixKeyMedian] = keySamples.median()
	result[name+suffixKeyMax] = keySamples.percentile(100)
	<-done
	if err != nil {
		result[name+suffixLastWriteLatency] = metric{err: fmt.Errorf("writing: %w", err)}
		return
	}
	result[name+suffixWriteDuration] = newDurationMetric(lastWriteAt.Sub(start), nil)
	if shownAt.IsZero() {
		_, err = t.waitForText(probe.subject)
		if errors.As(err, new(timeoutError)) {
			err = timeoutError(time.Since(lastWriteAt).Round(time.Second))
		}
	}
	result[name+suffixLastWriteLatency] = newDurationMetric(shownAt.Sub(lastWriteAt), err)
}
