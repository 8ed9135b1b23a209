package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"time"
)

const (
	rowStart           = "Start to the first frame with tasks"
	rowFirstStart      = "The same with no history yet"
	rowWrite           = "File write to screen, p95"
	rowKey             = "Key to frame"
	rowFilter          = "One filter keystroke"
	rowFilterBackspace = "One backspace in the filter"
	rowListJSON        = "`list --json`"
	rowIdle            = "Idle CPU"
	rowMemory          = "Peak memory"
	rowStartMemory     = "Peak memory before any input"
	rowReadLowerBound  = "Floor: only reading the files"
)

// coreRows defines the targets. minSpeedupBySize is the required ratio to the best peer on the mixed plan, and
// maxGrowth the allowed ratio between 100,000 and 10,000 tasks. Near-constant cost is defined as 2x.
var coreRows = []struct {
	name             string
	minSpeedupBySize map[int]float64
	maxGrowth        float64
}{
	{name: rowStart, minSpeedupBySize: map[int]float64{100: 3, 10_000: 4}, maxGrowth: 12},
	{name: rowFirstStart, maxGrowth: 12},
	{name: rowWrite, minSpeedupBySize: map[int]float64{100: 50, 10_000: 250}, maxGrowth: 2},
	{name: rowKey, minSpeedupBySize: map[int]float64{100: 3, 10_000: 3}, maxGrowth: 2},
	{name: rowFilter, minSpeedupBySize: map[int]float64{10_000: 40}, maxGrowth: 12},
	{name: rowFilterBackspace, maxGrowth: 12},
	{name: rowListJSON, minSpeedupBySize: map[int]float64{100: 6, 10_000: 15}, maxGrowth: 12},
	{name: rowIdle, minSpeedupBySize: map[int]float64{100: 10, 10_000: 10}, maxGrowth: 12},
	{name: rowMemory, minSpeedupBySize: map[int]float64{100: 1, 10_000: 1.6}, maxGrowth: 12},
	{name: rowStartMemory, maxGrowth: 12},
	{name: rowEvents},
	{name: rowReadLowerBound},
}

func (b *bench) runCoreSuite(ctx context.Context) error {
	return b.runComparison(ctx, comparison{title: "Mixed plan", shape: mixedShape, peers: b.peers, hasTargets: true, measure: measureCore(b.idleDuration)})
}

func (b *bench) runShapesSuite(ctx context.Context) error {
	for _, sh := range []planShape{chainShape, fanOutShape, chineseShape} {
		if err := b.runComparison(ctx, comparison{title: "Shape: " + sh.name, shape: sh, peers: b.peers, measure: measureCore(0)}); err != nil {
			return err
		}
	}
	return nil
}

// comparison configures a measurement of the core rows on one plan shape.
type comparison struct {
	title      string
	shape      planShape
	peers      []*program
	hasTargets bool
	measure    measureFunc
}

func (b *bench) runComparison(ctx context.Context, c comparison) error {
	metricsBySize := map[int]metrics{}
	for _, size := range b.sizes {
		r, err := b.measureAll(ctx, c.peers, c.shape, size, c.measure)
		if err != nil {
			return err
		}
		metricsBySize[size] = r.candidate
		var reportRows []reportRow
		for _, row := range coreRows {
			entry := reportRow{name: row.name}
			if row.name != rowReadLowerBound {
				entry.numerator = r.findBestPeerMetric(row.name)
				entry.denominator = r.candidate[row.name]
			}
			if c.hasTargets {
				entry.minRatio = row.minSpeedupBySize[size]
			}
			reportRows = append(reportRows, entry)
		}
		for _, command := range historyCommands {
			name := step{text: command}.rowName()
			reportRows = append(reportRows, reportRow{name: name})
		}
		b.printResults(formatTitle(c.title, size), "Times better", r, reportRows)
	}

	rows := [][]string{{"", "Growth", "Target"}}
	for _, row := range coreRows {
		entry := reportRow{numerator: metricsBySize[100_000][row.name], denominator: metricsBySize[10_000][row.name], maxRatio: row.maxGrowth}
		if ratio, targetStatus := entry.evaluateTarget(); ratio != "" {
			rows = append(rows, []string{row.name, ratio, targetStatus})
		}
	}
	printTable(c.title+", taskboard from 10,000 to 100,000 tasks", rows)
	return nil
}

func measureCore(idleDuration time.Duration) measureFunc {
	return func(ctx context.Context, f *fixture) metrics {
		result := metrics{}
		result[rowReadLowerBound] = collectSamples(f.scheduler.newSampleBudget(3, 9, time.Second), func() (time.Duration, error) {
			return timeCall(func() error { return readFiles(f.taskDir()) })
		}).median()
		// The first start also initializes the history, so it is measured separately.
		if !f.hasHistory {
			result[rowFirstStart] = collectSamples(f.scheduler.newSampleBudget(1, 9, 4*time.Second), func() (time.Duration, error) { return f.timeFirstStart(ctx) }).median()
		}
		result[rowStart] = collectSamples(f.scheduler.newSampleBudget(3, 21, 8*time.Second), func() (time.Duration, error) { return f.timeStart(ctx) }).median()
		if f.program.hasListJSON {
			result[rowListJSON] = f.timeListJSON(ctx)
		}

		t, _, err := f.openBoard(ctx)
		if err != nil {
			result[rowKey] = metric{err: err}
			return result
		}
		defer t.close()
		if idleDuration > 0 {
			result[rowIdle] = t.measureIdleCPU(idleDuration)
		}
		result[rowStartMemory] = t.measurePeakMemory()
		result[rowKey] = t.timeNavigation()
		result[rowWrite] = f.timeWrites(t)
		if f.program.hasFilter {
			result[rowFilter], result[rowFilterBackspace] = t.timeFilter()
		}
		result[rowMemory] = t.measurePeakMemory()
		return result
	}
}

func (f *fixture) timeStart(ctx context.Context) (time.Duration, error) {
	t, elapsed, err := f.openBoard(ctx)
	if err == nil {
		t.close()
	}
	return elapsed, err
}

func (f *fixture) timeFirstStart(ctx context.Context) (time.Duration, error) {
	if err := os.RemoveAll(f.stateDir()); err != nil {
		return 0, err
	}
	return f.timeStart(ctx)
}

func (f *fixture) timeListJSON(ctx context.Context) metric {
	// Verify that the output is complete before timing the command.
	out, err := f.captureOutput(ctx, "list", "--json")
	if err != nil {
		return metric{err: err}
	}
	var tasks []struct{}
	if err := json.Unmarshal(out, &tasks); err != nil {
		return metric{err: err}
	}
	if len(tasks) != len(f.plan) {
		return metric{err: fmt.Errorf("listed %d of %d tasks", len(tasks), len(f.plan))}
	}
	return f.timeCommand(ctx, "list", "--json")
}

func (f *fixture) timeCommand(ctx context.Context, args ...string) metric {
	return collectSamples(f.scheduler.newSampleBudget(3, 21, 3*time.Second), func() (time.Duration, error) { return f.runCommand(ctx, nil, args...) }).median()
}

// timeWrites returns the p95 latency from the start of a file write until its text is on the screen.
func (f *fixture) timeWrites(t *terminal) metric {
	return collectSamples(f.scheduler.newSampleBudget(20, 100, 6*time.Second), func() (time.Duration, error) {
		if err := t.drainOutput(generateInputDelay()); err != nil {
			return 0, err
		}
		return f.timeWrite(t)
	}).percentile(95)
}

func (f *fixture) timeWrite(t *terminal) (time.Duration, error) {
	probe := f.advanceProbe()
	content := f.program.encodeTask(probe)
	start := time.Now()
	if err := f.writeTaskContent(probe, content); err != nil {
		return 0, err
	}
	end, err := t.waitForText(probe.subject)
	return end.Sub(start), err
}

// timeFilter toggles the filter between "e", which matches nearly every task, and "eb", which matches about 10%.
func (t *terminal) timeFilter() (insertLatency, deleteLatency metric) {
	for _, key := range []string{"/", "e"} {
		if err := t.sendKeyAndWait(key); err != nil {
			return metric{err: err}, metric{err: err}
		}
	}
	forward, reverse := t.timeKeys("b", keyBackspace)
	return forward.median(), reverse.median()
}

func (t *terminal) measureIdleCPU(d time.Duration) metric {
	// Wait for the timers and garbage collection that follow startup.
	if err := t.drainOutput(2 * time.Second); err != nil {
		return metric{err: err}
	}
	utilization, err := t.measureCPUUtilization(d)
	return metric{value: 100 * utilization, unit: "%", err: err}
}

func (t *terminal) measurePeakMemory() metric {
	peakBytes, err := readPeakMemory(t.cmd.Process.Pid)
	return metric{value: float64(peakBytes) / 1e6, unit: " MB", err: err}
}
