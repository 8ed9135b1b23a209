package main

import (
	"bytes"
	"context"
	"time"
)

const (
	historyEventCount = 100_000
	rowEvents         = "Events that `log --json` gives"
)

// historyCommands lists the commands that read the whole history, preceded by list, which reads none of it.
var historyCommands = []string{"list", "doctor", "graph", "log"}

func (f *fixture) timeHistoryCommand(ctx context.Context, command string) metric {
	return collectSamples(f.scheduler.newSampleBudget(5, 15, 3*time.Second), func() (time.Duration, error) { return f.runAllowingProblems(ctx, nil, command) }).median()
}

// runHistorySuite measures the core rows after historyEventCount changes have been recorded. Peers keep no history and
// are excluded.
func (b *bench) runHistorySuite(ctx context.Context) error {
	return b.runComparison(ctx, comparison{
		title: "History of " + formatThousands(historyEventCount) + " changes",
		shape: mixedShape,
		measure: func(ctx context.Context, f *fixture) metrics {
			eventCount, err := f.generateHistory(ctx)
			if err != nil {
				return metrics{rowEvents: {err: err}}
			}
			f.hasHistory = true
			result := measureCore(0)(ctx, f)
			for _, command := range historyCommands {
				result[step{text: command}.rowName()] = f.timeHistoryCommand(ctx, command)
			}
			result[rowEvents] = metric{value: float64(eventCount), unit: " events"}
			return result
		},
	})
}

// generateHistory modifies task files while a board is running, so it does not depend on the history's storage format.
func (f *fixture) generateHistory(ctx context.Context) (eventCount int, err error) {
	t, _, err := f.openBoard(ctx)
	if err != nil {
		return 0, err
	}
	err = f.writeHistoryChanges(t)
	t.close()
	if err != nil {
		return 0, err
	}
	log, err := f.captureOutput(ctx, "log", "--json")
	return bytes.Count(log, []byte("\n")), err
}

func (f *fixture) writeHistoryChanges(t *terminal) error {
	tasks := f.plan[lastFixedID:]
	// The board coalesces rapid writes to one file, so wait until each batch is displayed before starting the next.
	batchSize := min(len(tasks), 2000)
	for n := range historyEventCount {
		nextTask := &tasks[n%len(tasks)]
		nextTask.simulateAgentEdit(n)
		if err := f.writeTask(nextTask); err != nil {
			return err
		}
		if (n+1)%batchSize == 0 {
			if _, err := f.timeWrite(t); err != nil {
				return err
			}
		}
	}
	return t.waitUntilIdle()
}
