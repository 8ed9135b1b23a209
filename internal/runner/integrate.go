package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"taskboard/internal/agent/runs"
	"taskboard/internal/i18n"
	"taskboard/internal/runner/joblog"
	"taskboard/internal/runner/worktree"
	"taskboard/internal/text"
	"taskboard/model"
)

// minMergeRetryInterval is the minimum delay between checks of a merge that is blocked by the state of the user's
// checkout.
const minMergeRetryInterval = time.Second

func (a *attempt) lockMerges(ctx context.Context) error {
	if a.holdsMergeLock {
		return nil
	}
	a.isAwaitingLock.Store(true)
	defer func(startTime time.Time) {
		a.lockWaitDuration.Add(int64(time.Since(startTime)))
		a.isAwaitingLock.Store(false)
		a.signalWakeup()
	}(time.Now())
	select {
	case a.mergeLock <- struct{}{}:
		a.holdsMergeLock = true
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (a *attempt) unlockMerges() {
	<-a.mergeLock
	a.holdsMergeLock = false
}

// integrate commits the changes on the branch tip, verifies the commit and merges it. A nil result means that the
// caller must run the checkpoint's phase next.
func (a *attempt) integrate(ctx context.Context) (*jobResult, error) {
	if a.worktree == nil && a.VerifyCommand == "" {
		return &jobResult{isSuccess: true}, nil
	}
	if a.applyReview(); a.state.Phase == phaseEditing {
		return nil, nil
	}
	if a.state.Stage != runs.AwaitingCheckout {
		a.setStage(runs.Merging)
	} else if result := a.checkBlockedMerge(ctx); result != nil {
		return result, nil // the steps below reset the worktree, in which the user may be editing
	}
	if err := a.lockMerges(ctx); err != nil {
		return nil, err
	}
	defer func() {
		// After a second conflict the merge lock is held during the next round, so that other merges cannot cause a third.
		if a.conflictCount < 2 || a.worktree == nil || len(a.worktree.ListConflicts()) == 0 {
			a.unlockMerges()
		}
	}()
	steps := []func(context.Context) (*jobResult, error){a.commitWork, a.verifyWork, a.mergeWork}
	if a.worktree == nil {
		steps = steps[1:2]
	}
	for _, step := range steps {
		if result, err := step(ctx); result != nil || err != nil || a.state.Phase != phaseIntegrating {
			return result, err
		}
	}
	if a.worktree == nil {
		return &jobResult{isSuccess: true}, nil
	}
	return nil, nil // the tip has moved
}

// applyReview updates the checkpoint from the user's review: an unseen note is a rejection, and an approval names
// the changes that it is for.
func (a *attempt) applyReview() {
	if !a.state.IsInReview {
		return
	}
	isRejected, approvedChanges := false, a.files.ReadApproval()
	a.readNode(func(n *model.Node) { isRejected = len(a.listUnseenNotes(n.Task)) > 0 })
	a.update(func(c *checkpoint) {
		if isRejected {
			c.Phase, c.Feedback, c.RoundCount = phaseEditing, rejectionFeedback, 0
			c.RejectionCount++
		}
		c.IsInReview, c.ApprovedChanges = false, approvedChanges
	})
	if isRejected {
		a.notify(i18n.JobRejected(string(a.task.ID)))
	}
	if !approvedChanges.IsEmpty() {
		a.files.RemoveApproval()
	}
}

// commitWork rebases the changes onto the branch tip and squashes them into one commit.
func (a *attempt) commitWork(ctx context.Context) (*jobResult, error) {
	w, gitCtx := a.worktree, context.WithoutCancel(ctx)
	if _, err := w.Snapshot(gitCtx); err != nil {
		return nil, err
	}
	tip, err := a.repository.ResolveTip(gitCtx)
	if err != nil {
		return nil, fatalError{err}
	}
	if w.IsMerged(gitCtx, tip) {
		a.update(func(c *checkpoint) { c.Phase = phaseMerged })
		return nil, nil
	}
	if err := w.Rebase(gitCtx, tip); err != nil {
		return nil, err
	}
	if conflicts := w.ListConflicts(); len(conflicts) > 0 {
		a.conflictCount++
		return a.retryWithFeedback(i18n.MergeConflict(i18n.ListPaths(conflicts)), ""), nil
	}
	err = w.Commit(gitCtx, a.buildCommitMessage(), func(dir, input string, args ...string) error {
		failure, output, err := a.runTool(ctx, dir, input, args...)
		if err == nil && !failure.IsZero() {
			return &worktree.HookError{Output: cmp.Or(output, failure.String())}
		}
		return err
	})
	if hookErr, isHookError := errors.AsType[*worktree.HookError](err); isHookError {
		reason := i18n.WithLastLine(i18n.CommitHookFailed, joblog.FindLastLine([]byte(hookErr.Output)))
		return a.retryWithFeedback(reason, formatHookFeedback(w.Root, a.buildCommitMessage(), hookErr.Output)), nil
	}
	a.recordChanges(gitCtx)
	return nil, err
}

func (a *attempt) buildCommitSubject() string {
	return cmp.Or(strings.Join(strings.Fields(text.SanitizeLine(a.task.Subject)), " "), "Task "+text.SanitizeLine(string(a.task.ID)))
}

func (a *attempt) buildCommitMessage() string {
	return strings.ReplaceAll(fmt.Sprintf("%s\n\n%s\n\nTask: %s", a.buildCommitSubject(), text.SanitizeMultiline(a.state.Result), text.SanitizeLine(string(a.task.ID))), "\n\n\n\n", "\n\n")
}

// verifyWork runs VerifyCommand, unless it has already passed on the current commit.
func (a *attempt) verifyWork(ctx context.Context) (*jobResult, error) {
	head := a.state.Changes.Head
	if a.VerifyCommand == "" || a.state.Verification == a.VerifyCommand && a.state.VerifiedHead == head && head != "" {
		return nil, nil
	}
	a.update(func(c *checkpoint) { c.Stage, c.Verification = runs.Verifying, "" })
	failure, output, err := a.runVerifyCommand(ctx)
	if err != nil {
		return nil, err
	}
	if failure.IsZero() {
		a.logEvent(i18n.VerificationPassed)
		a.update(func(c *checkpoint) { c.Verification, c.VerifiedHead = a.VerifyCommand, head })
		return nil, nil
	}
	result := a.retryWithFeedback(i18n.VerificationFailed(failure), formatVerifyFeedback(a.VerifyCommand, failure.String(), output))
	if result != nil {
		result.isVerifyFailure = true
	}
	return result, nil
}

func (a *attempt) runVerifyCommand(ctx context.Context) (failure i18n.Message, output string, err error) {
	runCommand := func() { failure, output, err = a.runShellCommand(ctx, a.VerifyCommand) }
	if a.worktree == nil {
		runCommand()
	} else if inspectErr := a.worktree.Inspect(context.WithoutCancel(ctx), runCommand); inspectErr != nil {
		return failure, "", inspectErr
	}
	return failure, output, err
}

// mergeWork fast-forwards the branch to the task's commit, if the task is completable and, with Review set, approved.
func (a *attempt) mergeWork(ctx context.Context) (result *jobResult, err error) {
	// The plan is read again here, because the scheduler may not have seen the latest edit yet.
	result, isCompletable := &jobResult{}, false
	a.readNode(func(n *model.Node) {
		if n.Task.IsInProgressBy(a.runLock.name) || n.Task.Status == model.Completed {
			result, isCompletable = a.checkCompletable(n)
		}
	})
	if !isCompletable || ctx.Err() != nil {
		return result, ctx.Err()
	}
	if a.Review && a.worktree.HasChanges() && !a.isApproved(ctx) {
		if !a.state.ApprovedChanges.IsEmpty() {
			a.notify(i18n.JobChangedSinceApproval(string(a.task.ID)))
		}
		a.update(func(c *checkpoint) { c.IsInReview = true })
		return &jobResult{waitStage: runs.AwaitingReview}, nil
	}
	err = a.worktree.Merge(context.WithoutCancel(ctx))
	if result := a.waitIfBlocked(err, minMergeRetryInterval); result != nil {
		return result, nil
	}
	if errors.Is(err, worktree.ErrTipMoved) {
		return nil, nil
	}
	if err == nil {
		a.update(func(c *checkpoint) { c.Phase = phaseMerged })
	}
	return nil, err
}

// isApproved reports whether the user has approved the worktree's changes.
func (a *attempt) isApproved(ctx context.Context) bool {
	approved := a.state.ApprovedChanges
	return !approved.IsEmpty() && approved.HasSameChanges(context.WithoutCancel(ctx), a.worktree.Range())
}

// checkBlockedMerge returns the result that continues the wait for the user's checkout, or nil if the merge can proceed.
func (a *attempt) checkBlockedMerge(ctx context.Context) *jobResult {
	startTime := time.Now()
	err := a.worktree.CheckMerge(context.WithoutCancel(ctx))
	return a.waitIfBlocked(err, computePollInterval(minMergeRetryInterval, startTime))
}

// waitIfBlocked returns a result that suspends the attempt for delay if err is a worktree.MergeBlockedError, and nil
// otherwise.
func (a *attempt) waitIfBlocked(err error, delay time.Duration) *jobResult {
	blockedErr, isBlocked := errors.AsType[*worktree.MergeBlockedError](err)
	if !isBlocked {
		return nil
	}
	a.update(func(c *checkpoint) { c.WaitReason = blockedErr.Reason.Translations() })
	return &jobResult{waitStage: runs.AwaitingCheckout, resumeTime: time.Now().Add(delay)}
}
