package runner

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"taskboard/internal/agent/runs"
	"taskboard/internal/client"
	"taskboard/internal/git"
	"taskboard/internal/i18n"
	"taskboard/internal/runner/joblog"
	"taskboard/internal/runner/worktree"
	"taskboard/internal/statedir"
	"taskboard/model"
	"taskboard/store"
)

// maxAutomaticRounds is the maximum number of times that an attempt reruns the command after a merge conflict, a failed
// commit hook or a failed verification.
const maxAutomaticRounds = 3

// phase is the persisted step at which an attempt resumes, including in a later run.
type phase string

const (
	phaseEditing     phase = ""
	phaseIntegrating phase = "integrating"
	phaseMerged      phase = "merged"
)

// checkpoint is the content of a task's job file.
type checkpoint struct {
	runs.Job
	Phase   phase   `json:"phase,omitzero"`
	Session session `json:"session,omitzero"`
	// Feedback is added to the prompt of the next round.
	Feedback string `json:"feedback,omitzero"`
	// RoundCount counts the automatic rounds since the user's last input.
	RoundCount int `json:"rounds,omitzero"`
	// SeenNoteIDs lists the task's notes that the command has received.
	SeenNoteIDs []model.NoteID `json:"seenNotes,omitempty"`
	Result      string         `json:"result,omitzero"`
	// VerifiedHead is the commit on which Job.Verification passed.
	VerifiedHead string `json:"verifiedHead,omitzero"`
	// ApprovedChanges is the diff that the user has approved. The approval holds while a rebase leaves its lines the same.
	ApprovedChanges git.Range `json:"approvedChanges,omitzero"`
}

// session identifies a client conversation that a later round can resume.
type session struct {
	Client string `json:"client"`
	ID     string `json:"id"`
	Dir    string `json:"dir"`
	// Usage is the most recent cumulative usage that the client reported for this session.
	Usage runs.Usage `json:"usage,omitzero"`
}

// jobResult is the return value of attempt.advance. The zero value means that the task must be released.
type jobResult struct {
	isSuccess bool
	// failureReason is non-zero if the task failed.
	failureReason i18n.Message
	// isVerifyFailure is true if failureReason comes from the verify command.
	isVerifyFailure bool
	// fatalErr is an error that would recur for every task, and therefore stops the run.
	fatalErr error
	// waitStage is non-empty if the attempt is suspended. question is then a new question for the user, if any, and
	// resumeTime is the earliest time to resume, if known.
	waitStage  runs.Stage
	question   string
	resumeTime time.Time
}

// stopCause is the cause of an attempt's cancelled context. It holds the result to report.
type stopCause struct{ result jobResult }

func (stopCause) Error() string { return "the job was stopped" }

// attempt processes one claimed task: it runs the command, verifies the changes and merges them. Except for getJob, its
// methods are not safe for concurrent use.
type attempt struct {
	*workspace
	// task is a snapshot of the task at claim time.
	task      *model.Task
	files     runs.JobFiles
	logWriter *joblog.Writer
	// claimedInput is the command's input, built at claim time.
	claimedInput jobInput
	// slot is the index used in the job's name, and of the line in the run's lock file that records its current
	// process.
	slot int
	// isOverLimit is true if the attempt was resumed with no free slot. It may then merge, but not run the command.
	isOverLimit bool
	// isAwaitingLock is true while the attempt waits for the merge lock, and lockWaitDuration is the total of those waits
	// since it was last resumed. They do not count towards the timeout.
	isAwaitingLock   atomic.Bool
	lockWaitDuration atomic.Int64
	// lastOutputTime is in Unix nanoseconds, and zero while no process is running.
	lastOutputTime atomic.Int64

	worktree       *worktree.Worktree
	holdsMergeLock bool
	conflictCount  int
	// isFirstStep is true until claimedInput may be stale. wasStatusMissing is true if the previous round's output had
	// no STATUS line.
	isFirstStep, wasStatusMissing bool
	// deniedWrites lists the client's write calls that were denied permission, and writeCount counts the permitted
	// ones.
	deniedWrites []client.ToolCall
	writeCount   int

	// mu guards the writes to state, and its reads from other goroutines.
	mu    sync.Mutex
	state checkpoint
}

func (w *workspace) newAttempt(t *model.Task, slot int) *attempt {
	a := &attempt{workspace: w, task: t, slot: slot, isFirstStep: true, files: runs.LocateJobFiles(w.jobsDir, t)}
	a.state, _ = statedir.ReadJSON[checkpoint](a.files.JobPath())
	previousJob := a.state.Job
	if hadWorktree := a.state.Changes.Dir != ""; (hadWorktree != (w.pool != nil) || !w.isResumable()) && a.state.Phase != phaseMerged {
		a.state = checkpoint{Job: runs.Job{Usage: a.state.Usage}}
	}
	if a.state.Stage == runs.Finished {
		a.state.Job = runs.Job{Usage: a.state.Usage}
	}
	a.state.EarlierCommits, a.state.RejectionCount = previousJob.EarlierCommits, previousJob.RejectionCount
	if previousJob.Stage == runs.Finished && previousJob.Stat.FileCount > 0 {
		a.state.EarlierCommits = append(a.state.EarlierCommits, previousJob.Changes.Head)
	}
	a.state.TaskID, a.state.Stage, a.state.Branch = t.ID, runs.Working, ""
	a.state.Name, a.state.EarlierNames = w.formatJobName(slot), previousJob.EarlierNames
	if previousJob.Name != "" && previousJob.Name != a.state.Name {
		const maxEarlierNames = 20
		names := append(previousJob.EarlierNames, runs.EarlierName{Name: previousJob.Name, Until: t.StartTime().Add(-time.Millisecond)})
		a.state.EarlierNames = names[max(0, len(names)-maxEarlierNames):]
	}
	return a
}

// getJob returns a copy of the attempt's runs.Job. It is safe for concurrent use.
func (a *attempt) getJob() runs.Job {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.state.Job
}

// update calls mutate on the checkpoint, writes the job file and wakes the scheduler.
func (a *attempt) update(mutate func(*checkpoint)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	mutate(&a.state)
	if a.isResumable() || a.state.Stage.IsFinal() && a.Store.History() != nil {
		_ = statedir.WriteJSON(a.files.JobPath(), a.state) // on error, a later run only repeats a round
		a.signalWakeup()
	}
}

func (a *attempt) setStage(stage runs.Stage) {
	if a.state.Stage != stage {
		a.update(func(c *checkpoint) { c.Stage = stage })
	}
}

// advance runs the attempt's phases until it ends or is suspended. If ctx is cancelled with a stopCause, it returns
// that cause's result.
func (a *attempt) advance(ctx context.Context) jobResult {
	result := a.runPhases(ctx)
	if a.holdsMergeLock {
		a.unlockMerges()
	}
	if cause, isStopped := errors.AsType[stopCause](context.Cause(ctx)); isStopped && !result.isSuccess {
		result = cause.result
	}
	ctx = context.WithoutCancel(ctx)
	switch {
	case result.waitStage != "":
		if a.worktree != nil {
			// The user can edit the worktree during the wait, and the next snapshot must include those edits.
			_ = a.worktree.BeginEditing(ctx) // on error, the next round or verification repeats the checkout
			_ = a.worktree.SaveBranch(ctx)   // on error, the changes remain in the worktree
		}
		a.setStage(result.waitStage)
	case !result.isSuccess:
		a.stop(ctx, result)
	case a.worktree != nil:
		_ = a.worktree.Finish(ctx) // on error, only an already merged branch remains
		a.worktree = nil
	}
	return result
}

func (a *attempt) runPhases(ctx context.Context) jobResult {
	for ctx.Err() == nil {
		var result *jobResult
		err := a.openWorktree(ctx)
		switch {
		case a.state.Phase == phaseMerged:
			return jobResult{isSuccess: true}
		case err != nil:
		case a.state.Phase == phaseEditing:
			result, err = a.runRound(ctx)
		default:
			a.isFirstStep = false
			result, err = a.integrate(ctx)
		}
		if fatalErr, isFatal := errors.AsType[fatalError](err); isFatal {
			return jobResult{fatalErr: fatalErr.error}
		} else if err != nil {
			return jobResult{failureReason: i18n.FromError(err)}
		} else if result != nil {
			return *result
		}
	}
	return jobResult{isSuccess: a.state.Phase == phaseMerged}
}

// fatalError wraps an error that does not depend on the task.
type fatalError struct{ error }

// stop saves the changes of an unsuccessful attempt to the task's branch, from which the next attempt resumes. If
// result is a failure, it also resets the checkpoint.
func (a *attempt) stop(ctx context.Context, result jobResult) {
	if w := a.worktree; w != nil {
		err := w.Release(ctx)
		if _, isNested := errors.AsType[*worktree.NestedChangeError](err); err != nil && !isNested {
			a.notify(i18n.WarnWorkNotSaved(string(a.task.ID), w.Root, err))
		}
		a.recordChanges(ctx)
		a.worktree = nil
		if w.HasChanges() {
			a.update(func(c *checkpoint) { c.Branch = w.Branch() })
		}
	}
	a.update(func(c *checkpoint) {
		if !result.failureReason.IsZero() {
			*c = checkpoint{Job: c.Job}
		}
		c.Stage, c.WorktreeDir = runs.Stopped, ""
	})
}

// finish removes the resume state from the job file. It must be called after the task is marked completed.
func (a *attempt) finish() {
	a.update(func(c *checkpoint) { *c = c.toFinished() })
	if a.pool != nil {
		a.files.RemoveShown()
	}
}

func (c checkpoint) toFinished() checkpoint {
	c.Stage, c.WorktreeDir, c.IsInReview = runs.Finished, "", false
	return checkpoint{Job: c.Job}
}

// openWorktree acquires and prepares the task's worktree, if the run uses worktrees and the attempt has none yet.
func (a *attempt) openWorktree(ctx context.Context) error {
	if a.pool == nil || a.worktree != nil {
		return nil
	}
	gitCtx := context.WithoutCancel(ctx)
	w, err := a.pool.Acquire(gitCtx, a.task.Key())
	if err != nil {
		return err
	}
	a.worktree = w
	w.SetSubject(a.buildCommitSubject())
	if w.HasChanges() && a.state.Phase != phaseMerged {
		tip, err := a.repository.ResolveTip(gitCtx)
		switch {
		case err != nil:
			return err
		case w.IsMerged(gitCtx, tip):
			a.recordChanges(gitCtx)
			a.update(func(c *checkpoint) { c.Phase = phaseMerged })
		case a.state.Phase == phaseEditing:
			if err := w.Rebase(gitCtx, tip); err != nil {
				return err
			}
		}
	}
	if a.state.Phase == phaseMerged {
		return nil
	}
	a.update(func(c *checkpoint) {
		c.WorktreeDir = w.Root
		if c.Phase == phaseIntegrating && !w.HasChanges() && c.Stat.FileCount > 0 { // the user has deleted the branch
			*c = checkpoint{Job: c.Job}
		}
	})
	a.recordChanges(gitCtx)
	return a.prepareWorktree(ctx)
}

func (a *attempt) prepareWorktree(ctx context.Context) error {
	return a.worktree.Prepare(context.WithoutCancel(ctx), a.PrepareCommand, func() error {
		a.setStage(runs.Preparing)
		failure, output, err := a.runShellCommand(ctx, a.PrepareCommand)
		if err == nil && !failure.IsZero() {
			return fatalError{i18n.ErrPrepareFailed(failure, joblog.FindLastLine([]byte(output))).Err()}
		}
		return err
	})
}

// recordChanges stores the worktree's revision range and its diff statistics in the checkpoint.
func (a *attempt) recordChanges(ctx context.Context) {
	if changes := a.worktree.Range(); changes != a.state.Changes {
		files, _ := a.worktree.ListFiles(ctx)
		a.storeChanges(changes, files)
	}
}

func (a *attempt) storeChanges(changes git.Range, files []git.FileStat) {
	a.update(func(c *checkpoint) { c.Changes, c.Stat = changes, runs.SumFiles(files) })
}

// retryWithFeedback schedules another round whose prompt includes feedback, and returns nil. After maxAutomaticRounds
// it returns a failure result with reason instead.
func (a *attempt) retryWithFeedback(reason i18n.Message, feedback string) *jobResult {
	if a.state.RoundCount >= maxAutomaticRounds {
		return &jobResult{failureReason: i18n.RoundsExhausted(reason, maxAutomaticRounds)}
	}
	a.update(func(c *checkpoint) {
		c.Phase, c.Feedback = phaseEditing, feedback
		c.RoundCount++
	})
	message := i18n.RoundStarted(reason, a.state.RoundCount, maxAutomaticRounds)
	a.logEvent(message)
	a.notify(i18n.JobLogLine(string(a.task.ID), a.task.Subject, message))
	return nil
}

// readNode calls visit with the task's current state, unless the task was deleted or replaced.
func (a *attempt) readNode(visit func(*model.Node)) {
	_ = a.Store.Read(func(snapshot store.Snapshot) error {
		if n := snapshot.Graph.Node(a.task.ID); n != nil && n.Task.IsSameTask(a.task) {
			visit(n)
		}
		return nil
	})
}

// listUnseenNotes returns t's notes and answers that no run wrote and that are not in SeenNoteIDs.
func (a *attempt) listUnseenNotes(t *model.Task) []model.TaskNote {
	return slices.DeleteFunc(t.ParseNotes(), func(note model.TaskNote) bool {
		isInput := note.Kind == model.PlainNote || note.Kind == model.AnswerNote
		return !isInput || runs.IsName(note.Author) || slices.Contains(a.state.SeenNoteIDs, note.ID())
	})
}

// checkCompletable reports whether n's task can be completed. If not, it resets the phase to phaseEditing, and result
// is the jobResult to return, or nil if the command must be rerun immediately.
func (a *attempt) checkCompletable(n *model.Node) (result *jobResult, isCompletable bool) {
	switch {
	case n.Task.HasOpenQuestion():
		result = &jobResult{waitStage: runs.AwaitingAnswer}
	case n.HasUnmetBlockers():
		result = &jobResult{}
	case a.client == nil || len(a.listUnseenNotes(n.Task)) == 0:
		return nil, true
	}
	a.update(func(c *checkpoint) { c.Phase, c.RoundCount = phaseEditing, 0 })
	return result, false
}

// consumeReport reads and deletes the runs.Report that the command wrote with done or fail.
func (a *attempt) consumeReport() (report runs.Report, isFound bool) {
	if report, isFound = statedir.ReadJSON[runs.Report](a.files.ReportPath()); isFound {
		_ = os.Remove(a.files.ReportPath())
	}
	return report, isFound
}
