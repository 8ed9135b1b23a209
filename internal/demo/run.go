package demo

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"taskboard/internal/agent/runs"
	"taskboard/internal/i18n"
	"taskboard/internal/runner"
	"taskboard/model"
)

const (
	maxJobs = 2
	// The display durations of the payments task's diff and of other diffs, at normal speed.
	paymentsDiffDuration = 4500 * time.Millisecond
	otherDiffDuration    = 2 * time.Second
)

// progressRecorder is a runner.Observer that keeps the latest progress.
type progressRecorder struct {
	latestProgress atomic.Pointer[runner.Progress]
}

func (*progressRecorder) OnJobStarted(*model.Task)              {}
func (*progressRecorder) OnJobEnded(runner.JobReport)           {}
func (*progressRecorder) OnMessage(i18n.Message)                {}
func (r *progressRecorder) OnProgress(progress runner.Progress) { r.latestProgress.Store(&progress) }

func (r *progressRecorder) listJobs() []runner.ActiveJob {
	if progress := r.latestProgress.Load(); progress != nil {
		return progress.Jobs
	}
	return nil
}

// runRemainingTasks starts a run whenever a task is ready and has no owner, until ctx is done.
func (d *Demo) runRemainingTasks(ctx context.Context) error {
	for ; ctx.Err() == nil; d.sleep(ctx, pollInterval) {
		g := d.loadGraph()
		if !slices.ContainsFunc(g.Nodes(), isUnownedAndReady) {
			d.showIdleCaption(ctx, g)
		} else if err := d.runPlan(ctx); err != nil {
			return err
		}
	}
	return nil
}

func isUnownedAndReady(n *model.Node) bool { return n.IsReady() && n.Task.Owner == "" }

// showIdleCaption displays the caption for the state of g when no job is running.
func (d *Demo) showIdleCaption(ctx context.Context, g *model.Graph) {
	canProgress := func(n *model.Node) bool { return isUnownedAndReady(n) || n.Task.Status == model.InProgress }
	isInSession := func(n *model.Node) bool {
		return n.Task.IsInProgressBy(claudeName) || n.Task.IsInProgressBy(codexName)
	}
	switch {
	case !g.Unfinished():
		d.narrator.showCaption(ctx, i18n.DemoFinished)
	case slices.ContainsFunc(g.Nodes(), isInSession):
		d.narrator.showCaption(ctx, i18n.DemoTaskAssigned)
	case !slices.ContainsFunc(g.Nodes(), canProgress):
		d.narrator.showCaption(ctx, i18n.DemoWaitingForUser)
	}
}

// runPlan runs the plan with verification and review, and updates the captions until the run exits.
func (d *Demo) runPlan(ctx context.Context) error {
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	d.narrator.showCaption(ctx, i18n.DemoRunStarted)
	d.narrator.board.SelectTask(ctx, paymentsTaskID)
	var recorder progressRecorder
	runCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	runResult := make(chan error, 1)
	go func() {
		_, err := runner.Run(runCtx, runner.Options{
			Settings: runner.Settings{
				Command: []string{executable, "demo"}, Dir: d.projectDir, MaxJobs: maxJobs,
				UseJSONInput: true, VerifyCommand: getVerifyCommand(), Review: true,
			},
			Store: d.OpenStore(false), JobNamePrefix: "agent", Language: d.Language, Observer: &recorder,
		})
		runResult <- err
	}()
	for {
		select {
		case err := <-runResult:
			return err
		case <-time.After(d.scaleDelay(pollInterval)):
		}
		if err := d.handleJobs(ctx, recorder.listJobs()); err != nil {
			cancel()
			return cmp.Or(err, <-runResult)
		}
	}
}

// handleJobs reviews the first of jobs that is in review, or else updates the caption.
func (d *Demo) handleJobs(ctx context.Context, jobs []runner.ActiveJob) error {
	for _, job := range jobs {
		if d.isAwaitingDecision(job.Task) {
			return d.reviewTask(ctx, job.Task)
		}
		output := job.Output.Tail()
		hasFailed := bytes.Contains(output, []byte(i18n.DemoSecretFound.Localize(d.Language)))
		if hasFailed && !bytes.Contains(output, []byte(i18n.VerificationPassed.Localize(d.Language))) {
			// Postpone the reviews of later jobs, so that the verification failure and the retry remain visible.
			d.narrator.showCaption(ctx, i18n.DemoVerificationFailed(string(job.Task.ID)))
			return nil
		}
	}
	if len(jobs) == 0 {
		d.showIdleCaption(ctx, d.loadGraph())
	} else if !slices.ContainsFunc(jobs, func(job runner.ActiveJob) bool { return job.Verification != "" }) {
		d.narrator.showCaption(ctx, i18n.DemoRunStarted)
	}
	return nil
}

// isAwaitingDecision reports whether t is in review and not yet approved.
func (d *Demo) isAwaitingDecision(t *model.Task) bool {
	files := runs.LocateJobFiles(runs.GetJobsDir(d.store.StateDir()), t)
	// The run clears IsInReview before it removes the approval, so the approval is read first.
	isApproved := !files.ReadApproval().IsEmpty()
	job, _ := files.ReadJob()
	return !isApproved && job.IsInReview && job.Stage == runs.AwaitingReview
}

// reviewTask blocks until t's changes are approved or rejected.
func (d *Demo) reviewTask(ctx context.Context, t *model.Task) error {
	diffDuration := otherDiffDuration
	if t.ID == paymentsTaskID {
		diffDuration = paymentsDiffDuration
	}
	return d.narrator.performAction(ctx, userAction{
		taskID:    t.ID,
		caption:   i18n.DemoReviewNeeded(string(t.ID)),
		keys:      []keyPress{{'V', diffDuration}, {'Y', 6 * typingDelay}, {escapeKey, 6 * typingDelay}},
		isPending: func() bool { return d.isAwaitingDecision(t) },
		apply: func() error {
			// Approve fails if the changes differ from those passed to RecordShown. After an error, t is reviewed
			// again.
			if diff, err := runner.ReadDiff(ctx, d.store, t); err == nil {
				runner.RecordShown(d.store, t, diff)
				_, _ = runner.Approve(ctx, d.store, t)
			}
			return nil
		},
	})
}
