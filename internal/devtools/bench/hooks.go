package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
)

const (
	rowVersion        = "`--version`"
	rowHookBeforeTool = "`hook` before a tool"
	rowHookAfterTool  = "`hook` after a tool, with nothing to deliver"
	rowHookNote       = "`hook` that delivers a note"
	rowHookToScreen   = "The start of a hook, to its tool on the board"

	hookOwner = "ada"
)

// runHooksSuite measures the latency of the hook command for each plan size in b.sizes. The benchmark process acts as
// the session's coding agent.
func (b *bench) runHooksSuite(ctx context.Context) error {
	for _, size := range b.sizes {
		candidate, err := b.measureCandidate(ctx, mixedShape, size, measureHooks)
		if err != nil {
			return err
		}
		startupLimit := candidate[rowVersion]
		startupLimit.value += newDurationMetric(time.Millisecond, nil).value
		rows := []reportRow{
			{name: rowVersion},
			{name: rowHookBeforeTool, numerator: candidate[rowHookBeforeTool], denominator: startupLimit, maxRatio: 1},
			{name: rowHookAfterTool, numerator: candidate[rowHookAfterTool], denominator: startupLimit, maxRatio: 1},
			{name: rowHookNote},
			{name: rowHookToScreen, numerator: candidate[rowHookToScreen], denominator: newDurationMetric(20*time.Millisecond, nil), maxRatio: 1},
		}
		b.printResults(formatTitle("Hooks", size), "Share of its limit", results{candidate: candidate}, rows)
	}
	return nil
}

// timeHook times the hook command for a Claude Code event about tool and its JSON input. It fails unless the reply
// contains expectedReply.
func (f *fixture) timeHook(ctx context.Context, event, tool, input, expectedReply string) (time.Duration, error) {
	var reply strings.Builder
	cmd := f.newCommand(ctx, "hook", "claude")
	cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name": %q, "session_id": "bench", "cwd": %q, "tool_name": %q, "tool_input": %s}`, event, f.projectDir, tool, input))
	cmd.Stdout, cmd.Stderr = &reply, &reply
	elapsed, err := timeCall(cmd.Run)
	if err == nil && (!strings.Contains(reply.String(), expectedReply) || expectedReply == "" && reply.Len() > 0) {
		err = fmt.Errorf("hook: the reply is %q, expected %q", reply.String(), expectedReply)
	}
	return elapsed, err
}

func measureHooks(ctx context.Context, f *fixture) metrics {
	const claimTool, claimInput, editInput = "mcp__taskboard__task_claim", `{"owner": "` + hookOwner + `"}`, `{"file_path": "src/cart.go"}`
	_, startErr := f.timeHook(ctx, "PreToolUse", claimTool, claimInput, "")
	id, claimErr := f.captureOutput(ctx, "claim", "--as", hookOwner)
	_, finishErr := f.timeHook(ctx, "PostToolUse", claimTool, claimInput, "")
	if err := errors.Join(startErr, claimErr, finishErr); err != nil {
		return metrics{rowVersion: {err: err}}
	}
	timings := f.newStepTimings()
	for range 9 {
		_, noteErr := f.runCommand(ctx, nil, "note", strings.TrimSpace(string(id)), "Use v2")
		elapsed, err := f.timeHook(ctx, "PostToolUse", "Edit", editInput, "Use v2")
		timings.addSample(rowHookNote, elapsed, errors.Join(noteErr, err))
	}
	for range 101 {
		elapsed, err := f.timeVersion(ctx)
		timings.addSample(rowVersion, elapsed, err)
		elapsed, err = f.timeHook(ctx, "PreToolUse", "Edit", editInput, "")
		timings.addSample(rowHookBeforeTool, elapsed, err)
		elapsed, err = f.timeHook(ctx, "PostToolUse", "Edit", editInput, "")
		timings.addSample(rowHookAfterTool, elapsed, err)
	}
	result := timings.computeMedians()
	result[rowHookToScreen] = f.measureHookToScreen(ctx)
	return result
}

// timeVersion times --version with the same stdin and stdout pipes as timeHook.
func (f *fixture) timeVersion(ctx context.Context) (time.Duration, error) {
	var output strings.Builder
	cmd := f.newCommand(ctx, "--version")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader("{}"), &output, &output
	return timeCall(cmd.Run)
}

// measureHookToScreen returns the median latency from starting a hook to rendering its tool call. It uses the team
// page, which displays the agent at every plan size.
func (f *fixture) measureHookToScreen(ctx context.Context) metric {
	t, _, err := f.openBoard(ctx)
	if err != nil {
		return metric{err: err}
	}
	defer t.close()
	if _, err := t.timeKeySequence([]string{"w"}, "Claude Code"); err != nil {
		return metric{err: err}
	}
	var latencies samples
	for round := range 9 {
		file := fmt.Sprintf("src/file%d.go", round)
		idleErr := t.waitUntilIdle()
		startTime := time.Now()
		_, hookErr := f.timeHook(ctx, "PreToolUse", "Edit", fmt.Sprintf(`{"file_path": %q}`, file), "")
		shownTime, err := t.waitForText(file)
		latencies.addSample(shownTime.Sub(startTime), errors.Join(idleErr, hookErr, err))
	}
	return latencies.median()
}
