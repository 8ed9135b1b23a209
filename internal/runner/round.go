package runner

import (
	"cmp"
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"taskboard/internal/agent/runs"
	"taskboard/internal/agent/sessions"
	"taskboard/internal/client"
	"taskboard/internal/git"
	"taskboard/internal/i18n"
	"taskboard/internal/runner/joblog"
	"taskboard/internal/runner/process"
	"taskboard/internal/runner/worktree"
	"taskboard/internal/taskfmt"
	"taskboard/model"
)

const (
	// minPreviewInterval is the minimum time between two updates of a running command's diff statistics.
	minPreviewInterval = 2 * time.Second
	// maxIgnoredPaths limits runs.Job.IgnoredPaths.
	maxIgnoredPaths = 20
	// maxToolTargetRunes limits the length of a tool call's target in the job log.
	maxToolTargetRunes = 200
)

// The values of a client's STATUS line.
const (
	statusDone     = "done"
	statusFailed   = "failed"
	statusQuestion = "question"
)

// getStatusPattern matches the last line of a final message, with any Markdown emphasis around its words.
var getStatusPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?i)(?:^|\n)[ \t>#*_`]*STATUS[*_` ]*[:：][*_` ]*(done|failed|question)[*_`.。\\s]*$")
})

// parseStatus splits a client's final message into its status, which is empty if there is none, and the rest.
func parseStatus(message string) (status, text string) {
	match := getStatusPattern().FindStringSubmatchIndex(message)
	if match == nil {
		return "", strings.TrimSpace(message)
	}
	return strings.ToLower(message[match[2]:match[3]]), strings.TrimSpace(message[:match[0]])
}

// roundOutput holds the exit error and parsed output of one invocation of the command.
type roundOutput struct {
	// failure is non-zero if the command exited with an error.
	failure i18n.Message
	// stream is nil unless the command is a client.
	stream *client.Stream
	// hasResponded is true if the model produced text or a tool call. isResumed is true if the invocation resumed a
	// session.
	hasResponded, isResumed bool
}

// runRound runs the command once. A nil result means that the caller must run the checkpoint's phase next.
func (a *attempt) runRound(ctx context.Context) (*jobResult, error) {
	if a.isOverLimit {
		return &jobResult{waitStage: runs.AwaitingSlot}, nil
	}
	input := a.readInput()
	if input.task.HasOpenQuestion() {
		return &jobResult{waitStage: runs.AwaitingAnswer}, nil
	}
	if input.task.HoldState == model.RunningInPause {
		return &jobResult{waitStage: runs.AwaitingResume}, nil
	}
	a.update(func(c *checkpoint) {
		c.Stage, c.IsInReview, c.ApprovedChanges, c.Verification = runs.Working, false, git.Range{}, ""
		if len(a.listUnseenNotes(input.task)) > 0 {
			c.RoundCount = 0
		}
	})
	a.consumeReport()
	var output roundOutput
	err := a.withWorktree(ctx, func() (err error) {
		output, err = a.runCommand(ctx, input)
		return err
	})
	if err != nil {
		return nil, err
	}
	report, hasReport := a.consumeReport()
	if stream := output.stream; stream != nil && !hasReport {
		if stream.IsLimited {
			return &jobResult{waitStage: runs.AwaitingLimit, resumeTime: stream.ResetTime}, nil
		}
		if output.isResumed && !output.hasResponded && !output.failure.IsZero() { // the client may have lost the session
			a.update(func(c *checkpoint) { c.Session = session{} })
			return nil, nil
		}
	}
	status, text, failure := statusDone, report.Text, output.failure
	if output.stream != nil {
		status, text = parseStatus(output.stream.FinalText)
		if output.stream.Error != "" {
			failure = i18n.Verbatim(output.stream.Error)
		}
	}
	if hasReport {
		status, text, failure = statusDone, cmp.Or(report.Text, text), i18n.Message{}
		if report.IsFailure {
			status = statusFailed
		}
	}
	if !failure.IsZero() {
		return &jobResult{failureReason: failure}, nil
	}
	unseenNotes := a.listUnseenNotes(input.task)
	a.update(func(c *checkpoint) {
		c.Feedback = ""
		for _, note := range unseenNotes {
			c.SeenNoteIDs = append(c.SeenNoteIDs, note.ID())
		}
	})
	return a.applyStatus(status, text, output.stream), nil
}

// readInput returns the command's input. The first round uses claimedInput unchanged, which avoids reading the plan.
func (a *attempt) readInput() jobInput {
	input := a.claimedInput
	if !a.isFirstStep {
		a.readNode(func(n *model.Node) { input.Task, input.task = taskfmt.NewTask(n), n.Task })
		input.PreviousOutput = ""
	}
	a.isFirstStep = false
	return input
}

// applyStatus converts a round's status and final text to a jobResult, or returns nil if the attempt continues. stream
// is nil unless the command is a client.
func (a *attempt) applyStatus(status, text string, stream *client.Stream) *jobResult {
	wasStatusMissing := a.wasStatusMissing
	a.wasStatusMissing = false
	var denial i18n.Message
	if stream != nil {
		a.deniedWrites = append(a.deniedWrites, stream.DeniedWrites...)
		a.writeCount += stream.WriteCount - len(stream.DeniedWrites)
		hasChanges := a.worktree != nil && a.worktree.HasChanges() || a.worktree == nil && a.writeCount > 0
		if len(a.deniedWrites) > 0 && !hasChanges {
			denial = i18n.WriteDenied(a.client.Title, a.describeToolCall(a.deniedWrites[0]))
		}
	}
	currentTask := a.task
	if stream != nil {
		a.readNode(func(n *model.Node) { currentTask = n.Task })
	}
	switch {
	case currentTask.HasOpenQuestion():
		return &jobResult{waitStage: runs.AwaitingAnswer}
	case status == statusQuestion && text != "":
		if answer, isAnswered := currentTask.FindAnswer(); isAnswered && currentTask.FindLatestNote(model.QuestionNote).Text == text {
			return a.retryWithFeedback(i18n.QuestionRepeated, formatRepeatedQuestionFeedback(answer.Text))
		}
		return &jobResult{waitStage: runs.AwaitingAnswer, question: text}
	case !denial.IsZero() && status == statusFailed && text != "":
		return &jobResult{failureReason: i18n.JoinStatements(denial, i18n.Verbatim(text))}
	case !denial.IsZero():
		return &jobResult{failureReason: denial}
	case status == statusFailed && text != "":
		return &jobResult{failureReason: i18n.Verbatim(text)}
	case status == statusFailed:
		return &jobResult{failureReason: i18n.FailureReported}
	case status == statusDone:
		a.deniedWrites = nil
		a.update(func(c *checkpoint) { c.Phase, c.Result = phaseIntegrating, cmp.Or(text, c.Result) })
	case wasStatusMissing:
		return &jobResult{failureReason: i18n.WithLastLine(i18n.StatusMissing, joblog.FindLastLine([]byte(text)))}
	default:
		a.wasStatusMissing = true
		a.update(func(c *checkpoint) { c.Feedback, c.Result = missingStatusFeedback, cmp.Or(text, c.Result) })
	}
	return nil
}

// withWorktree checks out the task's changes, calls runCommand, and takes a snapshot. Without a worktree it only calls
// runCommand.
func (a *attempt) withWorktree(ctx context.Context, runCommand func() error) error {
	w := a.worktree
	if w == nil {
		return runCommand()
	}
	ctx = context.WithoutCancel(ctx)
	if err := w.BeginEditing(ctx); err != nil {
		return err
	}
	unmark, err := a.newCaller(a.task).MarkWorktree(w.Root)
	if err != nil {
		return err
	}
	stashBefore := a.repository.ListStash(ctx)
	stopPreview := a.startPreview(ctx)
	err = runCommand()
	stopPreview()
	unmark()
	if len(stashBefore) > 0 {
		stashAfter := a.repository.ListStash(ctx)
		for _, commit := range slices.DeleteFunc(stashBefore, func(commit string) bool { return slices.Contains(stashAfter, commit) }) {
			a.logEvent(i18n.WarnStashEntryRemoved(string(a.task.ID), commit))
			a.notify(i18n.WarnStashEntryRemoved(string(a.task.ID), commit))
		}
	}
	ignoredPaths, snapshotErr := w.Snapshot(ctx)
	if len(ignoredPaths) > 0 {
		ignoredPaths = slices.Compact(slices.Sorted(slices.Values(append(ignoredPaths, a.state.IgnoredPaths...))))
		a.update(func(c *checkpoint) { c.IgnoredPaths = ignoredPaths[:min(len(ignoredPaths), maxIgnoredPaths)] })
	}
	a.recordChanges(ctx)
	return cmp.Or(err, snapshotErr)
}

// startPreview updates the checkpoint's diff statistics periodically until stop is called.
func (a *attempt) startPreview(ctx context.Context) (stop func()) {
	stopChannel := make(chan struct{})
	var group sync.WaitGroup
	group.Go(func() {
		for interval := minPreviewInterval; ; {
			select {
			case <-stopChannel:
				return
			case <-time.After(interval):
			}
			startTime := time.Now()
			if changes, err := worktree.Preview(ctx, a.worktree.Root); err == nil && changes.Head != a.getJob().Changes.Head {
				changes.Dir = a.repository.Root
				files, _ := changes.ListFiles(ctx)
				a.storeChanges(changes, files)
			}
			interval = computePollInterval(minPreviewInterval, startTime)
		}
	})
	return func() {
		close(stopChannel)
		group.Wait()
	}
}

// computePollInterval returns the delay after a poll that began at startTime and has just ended. It is at least
// minInterval, and long enough that polls take at most 5% of the elapsed time.
func computePollInterval(minInterval time.Duration, startTime time.Time) time.Duration {
	return max(minInterval, 20*time.Since(startTime))
}

// runCommand starts the task's command with input and waits for it.
func (a *attempt) runCommand(ctx context.Context, input jobInput) (output roundOutput, err error) {
	input.Feedback = a.state.Feedback
	if a.worktree != nil && len(a.worktree.ListConflicts()) > 0 {
		input.Feedback = strings.TrimSpace(input.Feedback + "\n\n" + formatConflictFeedback(a.repository.Branch, a.worktree.Root, a.worktree.ListConflicts()))
	}
	command := process.Command{
		Path:   a.programPath,
		Args:   a.Command,
		Dir:    a.getWorkingDir(),
		Output: a.logWriter,
		Env: []string{
			"TASKBOARD_TASK=" + string(a.task.ID), "TASKBOARD_DIR=" + a.Store.Dir(), "TASKBOARD_OWNER=" + a.runLock.name,
		},
	}
	if a.jobsDir != "" {
		command.Env = append(command.Env, a.newCaller(a.task).FormatEnvEntry())
	}
	switch {
	case a.client != nil:
		return a.runClient(ctx, command, input)
	case a.UseJSONInput:
		command.Input = input.renderJSON()
	default:
		command.Input = input.renderPrompt(a.buildInstructions())
	}
	output.failure, err = a.runProcess(ctx, command)
	return output, err
}

// runClient runs command as a headless client, and writes its events to the log as text.
func (a *attempt) runClient(ctx context.Context, command process.Command, input jobInput) (output roundOutput, err error) {
	headless, previousSession := a.client.Headless, a.state.Session
	output.isResumed = previousSession.Client == a.client.Name && (headless.ResumesInAnyDir || previousSession.Dir == command.Dir)
	if output.isResumed {
		command.Input = renderFollowUp(a.listUnseenNotes(input.task), input.Feedback, a.buildInstructions())
	} else {
		previousSession = session{}
		command.Input = input.renderPrompt(a.buildInstructions())
	}
	stream := headless.NewStream()
	recordActivity := func() {
		if !output.hasResponded && stream.SessionID != "" {
			a.update(func(c *checkpoint) {
				c.Session = session{Client: a.client.Name, ID: stream.SessionID, Dir: command.Dir, Usage: previousSession.Usage}
			})
		}
		output.hasResponded = true
	}
	stream.OnText = func(text string) {
		recordActivity()
		if _, text = parseStatus(text); text != "" {
			a.logLine(text)
		}
	}
	stream.OnToolCall = func(call client.ToolCall) {
		recordActivity()
		if call.IsWrite() && a.worktree != nil {
			a.worktree.MarkEdited(call.Target)
		}
		a.logLine(a.describeToolCall(call))
	}
	// A client writes only warnings to stderr, unless it fails before its first event.
	var errorOutput tailBuffer
	command.Args, command.Output, command.ErrorOutput = a.buildArgs(previousSession.ID), stream, &errorOutput
	output.failure, err = a.runProcess(ctx, command)
	stream.Close()
	output.stream = stream
	a.recordHookDeliveries(stream.SessionID)
	if stream.Error != "" {
		a.logLine(stream.Error)
	} else if !output.failure.IsZero() {
		a.logLine(joblog.Sanitize(errorOutput.data))
	}
	a.update(func(c *checkpoint) {
		usage := runs.Usage(stream.Usage)
		if headless.HasCumulativeUsage && usage != (runs.Usage{}) {
			usage, c.Session.Usage = usage.Subtract(previousSession.Usage), usage
		}
		c.Usage = c.Usage.Add(usage)
	})
	return output, err
}

// recordHookDeliveries adds to SeenNoteIDs the notes that the client's hooks have delivered to the session sessionID.
func (a *attempt) recordHookDeliveries(sessionID string) {
	hookSession := sessions.OpenRegistry(a.Store.Options().StateDir).Get(a.client.Name, sessionID)
	if hookSession == nil {
		return
	}
	a.update(func(c *checkpoint) {
		for _, m := range hookSession.Messages {
			if m.Task == a.task.ID && m.NoteID != "" && !m.IsQueued() && !slices.Contains(c.SeenNoteIDs, m.NoteID) {
				c.SeenNoteIDs = append(c.SeenNoteIDs, m.NoteID)
			}
		}
	})
}

// describeToolCall returns a line such as "Edit src/cart.go".
func (a *attempt) describeToolCall(call client.ToolCall) string {
	target := strings.ReplaceAll(call.Target, a.getWorkingDir()+string(filepath.Separator), "")
	runes := []rune(strings.Join(strings.Fields(target), " "))
	return strings.TrimSpace(call.Name + " " + string(runes[:min(len(runes), maxToolTargetRunes)]))
}
