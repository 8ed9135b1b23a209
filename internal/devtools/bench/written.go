package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

const (
	writtenPlanFile = "tasks.md"
	jsonPlanFile    = "tasks.json"

	largeWrittenPlanSize = 5_000
	smallWrittenPlanSize = 200

	rowStartDirectory = "Start, 5,000 tasks as JSON files"
	rowStartJSON      = "Start, the same in one JSON file"
	rowStartMarkdown  = "Start, the same in `tasks.md`"
	rowCheckboxToggle = "Ticked checkbox to screen at 200 tasks, p95"
	// maxToggleLatency is in milliseconds.
	maxToggleLatency = 20
)

// runWrittenSuite measures the board on a Markdown plan that is opened directly, without an import.
func (b *bench) runWrittenSuite(ctx context.Context) error {
	if b.candidate == nil {
		return nil
	}
	result, err := b.measureCandidate(ctx, chainShape, largeWrittenPlanSize, measureWrittenStart)
	if err != nil {
		return err
	}
	toggleResult, err := b.measureCandidate(ctx, chainShape, smallWrittenPlanSize, measureCheckboxToggle)
	if err != nil {
		return err
	}
	b.printResults("Written plans", "Times one JSON file", results{candidate: result}, []reportRow{
		{name: rowStartDirectory},
		{name: rowStartJSON},
		{name: rowStartMarkdown, numerator: result[rowStartMarkdown], denominator: result[rowStartJSON], maxRatio: 1.5},
	})
	b.printResults("Following a written plan", "Share of 20 ms", results{candidate: toggleResult}, []reportRow{
		{name: rowCheckboxToggle, numerator: toggleResult[rowCheckboxToggle], denominator: metric{value: maxToggleLatency, unit: " ms"}, maxRatio: 1},
	})
	return nil
}

// writePlanFiles writes the fixture's tasks, pending and in one chain, as Markdown and as one JSON file.
func (f *fixture) writePlanFiles() (markdown []byte, err error) {
	type jsonTask struct {
		ID          int    `json:"id"`
		Subject     string `json:"subject"`
		Description string `json:"description"`
		Status      string `json:"status"`
		BlockedBy   []int  `json:"blockedBy,omitempty"`
	}
	tasks := make([]jsonTask, len(f.plan))
	for i, t := range f.plan {
		markdown = fmt.Appendf(markdown, "- [ ] %d. %s\n  %s\n", i+1, t.subject, bytes.ReplaceAll([]byte(t.description), []byte("\n"), []byte("\n  ")))
		tasks[i] = jsonTask{ID: i + 1, Subject: t.subject, Description: t.description, Status: "pending"}
		if i > 0 {
			tasks[i].BlockedBy = []int{i}
		}
	}
	encodedTasks, err := json.Marshal(tasks)
	return markdown, errors.Join(err,
		os.WriteFile(filepath.Join(f.projectDir, jsonPlanFile), encodedTasks, 0o600),
		os.WriteFile(filepath.Join(f.projectDir, writtenPlanFile), markdown, 0o600))
}

// openPlan starts the board on path and returns the time until the first task is rendered.
func (f *fixture) openPlan(ctx context.Context, path string) (*terminal, time.Duration, error) {
	program := *f.program
	program.boardArgs = []string{path}
	pathFixture := *f
	pathFixture.program = &program
	return pathFixture.openBoard(ctx)
}

func measureWrittenStart(ctx context.Context, f *fixture) metrics {
	if _, err := f.writePlanFiles(); err != nil {
		return metrics{rowStartMarkdown: {err: err}}
	}
	samplesByRow := map[string]*samples{rowStartDirectory: {}, rowStartJSON: {}, rowStartMarkdown: {}}
	shouldContinue := f.scheduler.newSampleBudget(5, 21, 15*time.Second)
	for count := 0; shouldContinue(count); count++ {
		for row, path := range map[string]string{rowStartDirectory: f.program.dir, rowStartJSON: jsonPlanFile, rowStartMarkdown: writtenPlanFile} {
			t, elapsed, err := f.openPlan(ctx, path)
			if err == nil {
				t.close()
			}
			samplesByRow[row].addSample(elapsed, err)
		}
	}
	result := metrics{}
	for row, s := range samplesByRow {
		result[row] = s.median()
	}
	return result
}

// measureCheckboxToggle checks the checkboxes in order, and returns the p95 latency until the header's completed count
// changes.
func measureCheckboxToggle(ctx context.Context, f *fixture) metrics {
	markdown, err := f.writePlanFiles()
	if err != nil {
		return metrics{rowCheckboxToggle: {err: err}}
	}
	t, _, err := f.openPlan(ctx, writtenPlanFile)
	if err != nil {
		return metrics{rowCheckboxToggle: {err: err}}
	}
	defer t.close()
	completedCount := 0
	return metrics{rowCheckboxToggle: collectSamples(f.scheduler.newSampleBudget(20, 100, 6*time.Second), func() (time.Duration, error) {
		if err := t.drainOutput(generateInputDelay()); err != nil {
			return 0, err
		}
		markdown = bytes.Replace(markdown, []byte("- [ ]"), []byte("- [x]"), 1)
		completedCount++
		startTime := time.Now()
		if err := os.WriteFile(filepath.Join(f.projectDir, writtenPlanFile), markdown, 0o600); err != nil {
			return 0, err
		}
		endTime, err := t.waitForText(fmt.Sprintf("%d of %d", completedCount, len(f.plan)))
		return endTime.Sub(startTime), err
	}).percentile(95)}
}
