package runner

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"taskboard/internal/agent/runs"
	"taskboard/internal/i18n"
	"taskboard/model"
)

const (
	// defaultInactivityTimeout is the time without process output after which the job is reported as a problem.
	defaultInactivityTimeout = 10 * time.Minute
	// reviewPollInterval is the interval at which a job in review polls for an approval.
	reviewPollInterval = 100 * time.Millisecond
	// maxWaitingJobs limits the number of worktrees: no task is claimed while the job count is MaxJobs plus this value.
	maxWaitingJobs = 16
)

// job is the scheduler's record of an attempt. It is running while a goroutine executes attempt.advance, then done
// until the scheduler has processed its result, and then either removed or waiting.
type job struct {
	*attempt
	// firstStartTime is when the task was claimed, and startTime when the job last started running.
	firstStartTime, startTime time.Time
	cancel                    context.CancelCauseFunc
	// done is closed when the goroutine has returned. After that, only the scheduler accesses the attempt and result.
	done   chan struct{}
	result jobResult
	// isWaiting is true after the scheduler has processed a result with a waitStage. The job then does not count
	// towards MaxJobs.
	isWaiting bool
	// isReady is true if a waiting job can resume as soon as a slot is free. It has priority over unclaimed tasks.
	isReady bool
	// lastWaitMessage is the latest message about the job's wait that was sent to the Observer.
	lastWaitMessage i18n.Message
	silentSince     time.Time
	// isExternallyModified is true if the task file no longer names the run as owner, and no user or agent edit caused
	// that. isRevoked is true if such an edit did.
	isExternallyModified, isRevoked bool

	// revertedSince is when the task was first found reverted, and writeFailingSince when writing result first failed.
	revertedSince, writeFailingSince time.Time
	nextRetryTime                    time.Time
}

func (j *job) isDone() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

func (j *job) isRunning() bool { return !j.isDone() }

// startJob starts an attempt at n's task, which the run has already claimed.
func (r *scheduler) startJob(n *model.Node) {
	a := r.newAttempt(n.Task, r.allocateSlot())
	a.claimedInput = r.buildJobInput(n)
	if a.state.Phase == phaseEditing && a.state.Session.ID == "" {
		r.logStore.RemoveLog(n.Task)
	}
	a.logWriter = r.logStore.NewWriter(n.Task)
	j := &job{attempt: a, firstStartTime: time.Now()}
	r.jobByID[n.ID] = j
	r.startCountByID[n.ID]++
	r.Observer.OnJobStarted(n.Task)
	r.resumeJob(j, nil)
}

// resumeJob calls j.advance in a new goroutine. If stopErr is non-nil, the context is cancelled with it first, so the
// attempt only saves its changes.
func (r *scheduler) resumeJob(j *job, stopErr error) {
	ctx, cancel := context.WithCancelCause(context.Background())
	if stopErr != nil {
		cancel(stopErr)
	}
	if j.result.waitStage != runs.AwaitingCheckout {
		j.lastWaitMessage = i18n.Message{}
	}
	j.lockWaitDuration.Store(0)
	done := make(chan struct{})
	j.cancel, j.done, j.startTime, j.isWaiting, j.isReady = cancel, done, time.Now(), false, false
	go func() {
		j.result = j.advance(ctx)
		cancel(nil)
		close(done)
		r.signalWakeup()
	}()
}

func (r *scheduler) allocateSlot() int {
	if slot := slices.Index(r.slotsInUse, false); slot >= 0 {
		r.slotsInUse[slot] = true
		return slot
	}
	r.slotsInUse = append(r.slotsInUse, true)
	return len(r.slotsInUse) - 1
}

func (r *scheduler) countJobs(match func(*job) bool) (count int) {
	for _, j := range r.jobByID {
		if match(j) {
			count++
		}
	}
	return count
}

func (r *scheduler) countFreeSlots() int {
	maxJobs := r.MaxJobs
	if r.isTipFailing {
		maxJobs = 1
	}
	return maxJobs - r.countJobs(func(j *job) bool { return !j.isWaiting })
}

// listJobs returns the jobs sorted by task id.
func (r *scheduler) listJobs() []*job {
	return slices.SortedFunc(maps.Values(r.jobByID), func(a, b *job) int { return a.task.ID.Compare(b.task.ID) })
}

// superviseJob stops j if it has timed out, its task was revoked or the run is stopping. It resumes a waiting j whose
// wait condition is met.
func (r *scheduler) superviseJob(ctx context.Context, j *job) {
	t := r.plan.graph.Task(j.task.ID)
	if t != nil && t.Status == model.Completed && r.isResumable() && !j.isWaiting && !j.isRevoked {
		t = r.undoEarlyCompletion(ctx, t)
	}
	isCompleted := t != nil && t.Status == model.Completed
	isOwned := t.IsInProgressBy(r.runLock.name) || isCompleted && !j.isWaiting
	j.isRevoked = j.isRevoked || !isOwned && (isCompleted || r.wasRevoked(ctx, j, t))
	j.isExternallyModified = !isOwned && !j.isRevoked
	if !r.isReverted(j) {
		j.revertedSince = time.Time{}
	}
	if !isOwned {
		t = j.task
	}
	mustStop := r.stopErr != nil || j.isRevoked
	switch {
	case j.isWaiting && (mustStop || j.isExternallyModified):
		r.resumeJob(j, stopCause{})
	case j.isWaiting:
		j.isReady, j.isOverLimit = r.canResume(j, t), r.countFreeSlots() <= 0 || !r.canStartCommands()
		if j.isReady && (!j.isOverLimit || j.state.Phase == phaseIntegrating) {
			r.resumeJob(j, nil)
		}
	case mustStop:
		j.cancel(stopCause{})
	default:
		r.checkTimeout(j, cmp.Or(t.Timeout, r.Timeout))
		r.checkInactivity(j)
	}
}

// undoEarlyCompletion resets t to in progress, so that its dependents do not start before its changes are verified and
// merged. It returns t's new state.
func (r *scheduler) undoEarlyCompletion(ctx context.Context, t *model.Task) *model.Task {
	err := r.applyEdit(ctx, model.Sequence{
		model.Assign{ID: t.ID, Owner: r.runLock.name},
		model.SetStatus{ID: t.ID, Status: model.Pending},
		model.SetStatus{ID: t.ID, Status: model.InProgress, Force: true},
	})
	if err == nil {
		r.Observer.OnMessage(i18n.EarlyCompletionUndone(string(t.ID)))
	}
	return r.plan.graph.Task(t.ID)
}

func (r *scheduler) canResume(j *job, t *model.Task) bool {
	switch j.result.waitStage {
	case runs.AwaitingReview:
		r.scheduleWakeup(time.Now().Add(reviewPollInterval))
		return len(j.listUnseenNotes(t)) > 0 || !j.files.ReadApproval().IsEmpty()
	case runs.AwaitingCheckout:
		return r.hasPassed(j.result.resumeTime)
	}
	return r.canStartCommands() && !t.HasOpenQuestion() && t.HoldState != model.RunningInPause
}

// hasPassed reports whether deadline has passed, and otherwise schedules a wakeup for it.
func (r *scheduler) hasPassed(deadline time.Time) bool {
	if deadline.After(time.Now()) {
		r.scheduleWakeup(deadline)
		return false
	}
	return true
}

func (r *scheduler) checkTimeout(j *job, timeout model.Duration) {
	if timeout == 0 || j.isDone() || j.isAwaitingLock.Load() {
		return
	}
	if r.hasPassed(j.startTime.Add(time.Duration(timeout) + time.Duration(j.lockWaitDuration.Load()))) {
		j.cancel(stopCause{jobResult{failureReason: i18n.CommandTimedOut(timeout.String())}})
	}
}

func (r *scheduler) checkInactivity(j *job) {
	nanoseconds := j.lastOutputTime.Load()
	lastOutputTime := time.Unix(0, nanoseconds)
	if nanoseconds == 0 || !r.hasPassed(lastOutputTime.Add(r.inactivityTimeout)) {
		j.silentSince = time.Time{}
		r.scheduleWakeup(time.Now().Add(r.inactivityTimeout))
		return
	}
	if j.silentSince.IsZero() {
		r.Observer.OnMessage(i18n.ProblemJobSilent(string(j.task.ID), j.getJob().Name, lastOutputTime))
	}
	j.silentSince = lastOutputTime
	r.scheduleWakeup(time.Now().Add(time.Second)) // output does not wake the scheduler
}

// beginWait frees the slot of j, whose result has a waitStage, and reports the wait reason to the Observer.
func (r *scheduler) beginWait(ctx context.Context, j *job) {
	id := j.task.ID
	j.isWaiting, j.silentSince = true, time.Time{}
	r.signalWakeup()
	var message i18n.Message
	switch j.result.waitStage {
	case runs.AwaitingAnswer:
		if question := j.result.question; question != "" && r.ownsTask(id) {
			if err := r.applyEdit(ctx, model.Ask{ID: id, Text: question}); err != nil {
				r.resumeJob(j, stopCause{jobResult{failureReason: i18n.WithLabel(i18n.FromError(err), i18n.Verbatim(question))}})
				return
			}
		}
		question := j.result.question
		if t := r.plan.graph.Task(id); t != nil {
			question = t.FindLatestNote(model.QuestionNote).Text
		}
		message = i18n.JobAsks(string(id), question)
	case runs.AwaitingReview:
		message = i18n.ProblemReview(string(id), j.state.Stat.Message())
	case runs.AwaitingCheckout:
		message = i18n.ProblemMergeBlocked(string(id), j.state.WaitReason.Message())
	case runs.AwaitingLimit:
		r.pauseForUsageLimit(j.result.resumeTime)
	}
	if !message.IsZero() && !message.Equal(j.lastWaitMessage) {
		j.lastWaitMessage = message
		r.Observer.OnMessage(message)
	}
}
