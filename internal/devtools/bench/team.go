package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	rowDelivery      = "A task becomes ready, to the line in its teammate's inbox"
	rowSay           = "`say`"
	rowAssign        = "`assign` to an idle teammate"
	rowMarks         = "Five marked tasks given to one agent, from enter"
	rowInsert        = "A task inserted, from enter"
	rowPalette       = "Open the palette"
	rowChangeSummary = "Start, to the changes since the last visit"
	rowSummary       = "Start on a finished plan, to its summary"
	rowOverview      = "Open the overview, to all of 200 plans"

	teammateName      = "zoe"
	overviewPlanCount = 200
)

// runSteeringSuite measures message delivery to teammates and plan-wide board actions.
func (b *bench) runSteeringSuite(ctx context.Context) error {
	for _, size := range b.sizes {
		candidate, err := b.measureCandidate(ctx, mixedShape, size, measureSteering)
		if err != nil {
			return err
		}
		newLimitRow := func(row string, limit time.Duration) reportRow {
			return reportRow{name: row, numerator: candidate[row], denominator: newDurationMetric(limit, nil), maxRatio: 1}
		}
		reopenMetrics, err := b.measureCandidate(ctx, mixedShape, size, measureReopen)
		if err != nil {
			return err
		}
		maps.Copy(candidate, reopenMetrics)
		rows := []reportRow{
			newLimitRow(rowDelivery, 20*time.Millisecond),
			{name: rowAssign},
			{name: rowSay},
			{name: rowMarks},
			{name: rowInsert},
			{name: rowPalette},
			{name: rowChangeSummary},
			{name: rowSummary},
			newLimitRow(rowOverview, 50*time.Millisecond),
		}
		b.printResults(formatTitle("Steering", size), "Share of its limit", results{candidate: candidate}, rows)
	}
	return nil
}

func measureSteering(ctx context.Context, f *fixture) metrics {
	if err := errors.Join(f.writeTeamRoster(), f.writeOtherPlans()); err != nil {
		return metrics{rowDelivery: {err: err}}
	}
	t, _, err := f.openBoard(ctx)
	if err != nil {
		return metrics{rowDelivery: {err: err}}
	}
	defer t.close()
	timings := f.newStepTimings()
	for round := range 9 {
		elapsed, err := t.timeKeySequence([]string{"o"}, fmt.Sprint(" ", overviewPlanCount, " "))
		timings.addSample(rowOverview, elapsed, errors.Join(err, t.sendKeyAndWait(keyEscape)))
		elapsed, err = t.timeKeySequence([]string{":"}, "Actions")
		timings.addSample(rowPalette, elapsed, errors.Join(err, t.sendKeyAndWait(keyEscape)))
		elapsed, err = f.timeDelivery(ctx, t)
		timings.addSample(rowDelivery, elapsed, err)
		elapsed, err = f.timeAssignment(ctx)
		timings.addSample(rowAssign, elapsed, err)
		elapsed, err = f.runCommand(ctx, nil, "say", teammateName, "Hello")
		timings.addSample(rowSay, elapsed, errors.Join(err, os.Truncate(f.inboxPath(), 0)))
		owner := fmt.Sprint("person", round)
		elapsed, err = t.timeKeySequence([]string{"h", "g", " ", " ", " ", " ", " ", "a", owner, "\r"}, "assigned to "+owner)
		timings.addSample(rowMarks, elapsed, err)
		subject := fmt.Sprint("Review", round)
		elapsed, err = t.timeKeySequence([]string{"i", subject, "\r"}, "added: "+subject)
		timings.addSample(rowInsert, elapsed, err)
	}
	return timings.computeMedians()
}

// measureReopen measures board startup after tasks have changed since the previous session.
func measureReopen(ctx context.Context, f *fixture) metrics {
	changeSummary := collectSamples(f.scheduler.newSampleBudget(3, 5, 3*time.Second), func() (time.Duration, error) { return f.timeChangeSummary(ctx) })
	for i := range f.plan {
		f.plan[i].status = completed
		if err := f.writeTask(&f.plan[i]); err != nil {
			return metrics{rowSummary: {err: err}}
		}
	}
	summary := collectSamples(f.scheduler.newSampleBudget(3, 5, 3*time.Second), func() (time.Duration, error) { return f.timeUntilText(ctx, "Summary") })
	return metrics{rowChangeSummary: changeSummary.median(), rowSummary: summary.median()}
}

// timeChangeSummary completes a task between two board sessions and times the second until it displays the change
// summary.
func (f *fixture) timeChangeSummary(ctx context.Context) (time.Duration, error) {
	t, _, err := f.openBoard(ctx)
	if err != nil {
		return 0, err
	}
	t.close()
	time.Sleep(generateInputDelay()) // file mtimes have a coarser resolution than the last-viewed timestamp
	completedTask := &f.plan[lastFixedID+slices.IndexFunc(f.plan[lastFixedID:], func(t task) bool { return t.status != completed })]
	completedTask.status = completed
	if err := f.writeTask(completedTask); err != nil {
		return 0, err
	}
	return f.timeUntilText(ctx, "Since your last visit")
}

func (f *fixture) inboxPath() string {
	return filepath.Join(f.projectDir, ".team", "inbox", teammateName+".jsonl")
}

// writeTeamRoster writes a roster with one teammate, whose status never changes.
func (f *fixture) writeTeamRoster() error {
	roster := fmt.Appendf(nil, `{"members": [{"name": %q, "role": "engineer", "status": "working"}]}`, teammateName)
	if err := os.MkdirAll(filepath.Dir(f.inboxPath()), 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(f.projectDir, ".team", "config.json"), roster, 0o600)
}

// writeOtherPlans creates overviewPlanCount-1 Claude Code lists of seven tasks each.
func (f *fixture) writeOtherPlans() error {
	const taskCount = 7
	for n := range overviewPlanCount - 1 {
		dir := filepath.Join(f.homeDir, "claude", "tasks", fmt.Sprint("list-", n))
		err := os.MkdirAll(dir, 0o700)
		for _, t := range generatePlan(mixedShape, taskCount, uint64(n)) {
			err = errors.Join(err, os.WriteFile(filepath.Join(dir, claudeTask.formatFileName(t.id)), encodeClaudeTask(&t), 0o600))
		}
		if err != nil {
			return err
		}
	}
	return syncFilesystem(f.homeDir)
}

// timeDelivery unblocks an assigned task by writing its file, as an agent does, and returns the time until the message
// is in the inbox.
func (f *fixture) timeDelivery(ctx context.Context, t *terminal) (time.Duration, error) {
	output, err := f.captureOutput(ctx, "add", "Assigned", "--blocked-by", strconv.Itoa(probeID), "--owner", teammateName)
	if err != nil {
		return 0, err
	}
	id, err := strconv.Atoi(strings.TrimSpace(string(output)))
	if err := errors.Join(err, t.waitUntilIdle()); err != nil {
		return 0, err
	}
	unblockedTask := &task{id: id, subject: "Assigned", status: pending, owner: teammateName}
	elapsed, err := timeCall(func() error { return errors.Join(f.writeTask(unblockedTask), f.waitForMessage()) })
	unblockedTask.status = completed
	return elapsed, errors.Join(err, t.waitUntilIdle(), os.Truncate(f.inboxPath(), 0), f.writeTask(unblockedTask))
}

func (f *fixture) waitForMessage() error {
	const pollInterval = 100 * time.Microsecond
	for deadline := time.Now().Add(f.timeout); time.Now().Before(deadline); time.Sleep(pollInterval) {
		if info, err := os.Stat(f.inboxPath()); err == nil && info.Size() > 0 {
			return nil
		}
	}
	return timeoutError(f.timeout)
}

func (f *fixture) timeAssignment(ctx context.Context) (time.Duration, error) {
	id, err := f.addTask(ctx)
	if err != nil {
		return 0, err
	}
	elapsed, err := f.runCommand(ctx, nil, "assign", id, teammateName)
	if err := errors.Join(err, f.waitForMessage()); err != nil {
		return 0, err
	}
	_, err = f.runCommand(ctx, nil, "done", id)
	return elapsed, err
}

// timeKeySequence sends keys and returns the time from the last key until text appears on the screen.
func (t *terminal) timeKeySequence(keys []string, text string) (time.Duration, error) {
	lastIndex := len(keys) - 1
	for _, key := range keys[:lastIndex] {
		if err := t.sendKeyAndWait(key); err != nil {
			return 0, err
		}
	}
	if t.containsText(text) {
		return 0, fmt.Errorf("%q is on the screen before the last key is sent", text)
	}
	start, err := t.sendKey(keys[lastIndex])
	if err != nil {
		return 0, err
	}
	shownAt, err := t.waitForText(text)
	return shownAt.Sub(start), err
}
