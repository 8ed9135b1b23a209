package runner

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"taskboard/internal/i18n"
	"taskboard/internal/runner/joblog"
	"taskboard/model"
	"taskboard/store"
)

const (
	// A failed write of a job result is retried every resultRetryInterval for up to resultRetryTimeout.
	resultRetryInterval = 50 * time.Millisecond
	resultRetryTimeout  = 2 * time.Second
	// batchWindow is the maximum time after a command's start for which the scheduler delays other jobs' results, to
	// write them in one edit.
	batchWindow = 10 * time.Millisecond
	// defaultMaxShortJobDuration is the duration up to which a successful job that is not resumable writes no job file
	// and defers its cleanup.
	defaultMaxShortJobDuration = 100 * time.Millisecond
	// maxRestarts is the maximum number of times that one run restarts a task in addition to its Retries, regardless of
	// what reset it to pending.
	maxRestarts = 4
)

// runStep writes the results of finished jobs and claims tasks for the free slots in a single edit, so that locking and
// syncing happen once. It reports whether there was any result or claim.
func (r *scheduler) runStep(ctx context.Context) bool {
	r.waitForBatch()
	finishedJobs := r.collectFinishedJobs(ctx)
	claimIDs := r.selectTasks(ctx, finishedJobs)
	if len(finishedJobs)+len(claimIDs) == 0 {
		return false
	}
	var edits model.Sequence
	taskBeforeByJob := map[*job]*model.Task{}
	for _, j := range finishedJobs {
		taskBeforeByJob[j] = r.plan.graph.Task(j.task.ID)
		edits = append(edits, r.buildResultEdit(j))
	}
	for _, id := range claimIDs {
		edits = append(edits, model.Claim{ID: id, Resume: true})
	}
	// One validation error rejects the whole batch, so on failure apply each edit separately. Results that the failed
	// batch did write are not written again.
	isBatchApplied := r.applyEdit(ctx, edits) == nil
	retryEditByJob := map[*job]model.Edit{}
	for i, j := range finishedJobs {
		if isBatchApplied || r.plan.graph.Task(j.task.ID).Status != taskBeforeByJob[j].Status {
			r.finalizeJob(j)
		} else {
			retryEditByJob[j] = edits[i]
		}
	}
	for j, edit := range retryEditByJob {
		r.writeJobResult(ctx, j, edit)
	}
	for _, id := range claimIDs {
		if !isBatchApplied && (r.countFreeSlots() <= 0 || !r.canStartCommands()) {
			r.plan.enqueueTask(r.plan.graph.Node(id))
		} else if isBatchApplied || r.claimTask(ctx, id) {
			r.startJob(r.plan.graph.Node(id))
		}
	}
	return true
}

// waitForBatch waits, if any job has finished, for jobs started within batchWindow, so that short commands share one
// edit.
func (r *scheduler) waitForBatch() {
	if r.countJobs(func(j *job) bool { return j.isDone() && !j.isWaiting }) == 0 {
		return
	}
	for _, j := range r.jobByID {
		if remainingTime := batchWindow - time.Since(j.startTime); remainingTime > 0 {
			select {
			case <-j.done:
			case <-time.After(remainingTime):
			}
		}
	}
}

func (r *scheduler) ownsTask(id model.ID) bool {
	return r.plan.graph.Task(id).IsInProgressBy(r.runLock.name)
}

// collectFinishedJobs returns the jobs whose results should be written now. It finalizes those whose tasks the run no
// longer owns, and handles those that must wait or continue.
func (r *scheduler) collectFinishedJobs(ctx context.Context) (finishedJobs []*job) {
	for _, j := range r.listJobs() {
		if j.isRunning() || j.isWaiting {
			continue
		}
		r.requestStop(j.result.fatalErr)
		id := j.task.ID
		t := r.plan.graph.Task(id)
		if j.result.isSuccess && j.state.Phase != phaseMerged && r.ownsTask(id) {
			if result, isCompletable := j.checkCompletable(r.plan.graph.Node(id)); result != nil {
				j.result = *result
			} else if !isCompletable {
				r.resumeJob(j, nil)
				continue
			}
		}
		canReclaim := j.isExternallyModified && t != nil && (t.Status == model.InProgress || j.state.Phase == phaseMerged && t.Status.Public() == model.Pending)
		switch {
		case j.result.waitStage != "":
			r.beginWait(ctx, j)
		case r.isReverted(j) && !canReclaim && !r.confirmRevert(j):
		case !r.ownsTask(id) && !canReclaim:
			r.finalizeJob(j)
		case r.hasPassed(j.nextRetryTime):
			finishedJobs = append(finishedJobs, j)
		}
	}
	return finishedJobs
}

// selectTasks returns the tasks to claim, in claim order, as if the successful finishedJobs had already completed their
// tasks.
func (r *scheduler) selectTasks(ctx context.Context, finishedJobs []*job) (claimIDs []model.ID) {
	r.checkReopenedTasks(ctx)
	// A failure can halt the run, so it is written before any further task is claimed.
	hasFailure := slices.ContainsFunc(finishedJobs, func(j *job) bool { return !j.result.isSuccess })
	if hasFailure || !r.canStartCommands() {
		return nil
	}
	freeSlotCount := r.countFreeSlots() + len(finishedJobs) - r.countJobs(func(j *job) bool { return j.isReady })
	if r.pool != nil {
		freeSlotCount = min(freeSlotCount, r.MaxJobs+maxWaitingJobs-len(r.jobByID)+len(finishedJobs))
	}
	var speculativeChanges, rollbackChanges []model.Change
	for _, j := range finishedJobs {
		t := r.plan.graph.Task(j.task.ID)
		completedTask := *t
		completedTask.Status = model.Completed
		speculativeChanges = append(speculativeChanges, model.Change{ID: t.ID, Task: &completedTask})
		rollbackChanges = append(rollbackChanges, model.Change{ID: t.ID, Task: t})
	}
	r.plan.applyChanges(speculativeChanges...)
	defer r.plan.applyChanges(rollbackChanges...)
	for len(claimIDs) < freeSlotCount {
		t := r.plan.dequeueTask()
		if t == nil {
			break
		}
		switch startCount := r.startCountByID[t.ID]; {
		case !r.canClaim(t):
		case startCount > max(t.Retries, r.Retries)+maxRestarts:
			r.plan.claimErrByID[t.ID] = i18n.RunStartLimitExceeded(startCount).Err()
		default:
			claimIDs = append(claimIDs, t.ID)
		}
	}
	return claimIDs
}

// expectUnchanged returns a precondition that rejects the edits after it if t's status or owner has changed.
func expectUnchanged(t *model.Task) model.Edit {
	return model.Precondition{Expected: t, UnchangedFields: []model.Field{model.StatusField, model.OwnerField}}
}

func (r *scheduler) buildResultEdit(j *job) model.Edit {
	t := r.plan.graph.Task(j.task.ID)
	edits := model.Sequence{expectUnchanged(t)}
	if j.isExternallyModified {
		edits = append(edits, model.Assign{ID: t.ID, Owner: r.runLock.name})
	}
	switch {
	case j.result.isSuccess:
		if j.state.Phase != phaseMerged { // a question, a note or a blocker may have arrived since checkCompletable
			edits = append(edits, model.Precondition{Expected: t, UnchangedFields: []model.Field{model.DescriptionField, model.BlockedByField}})
		}
		return append(edits, model.SetStatus{ID: t.ID, Status: model.Completed, Force: true, Result: j.state.Result, DefersCleanup: r.deferCleanup(j)})
	case j.result.failureReason.IsZero(), r.stopErr != nil: // the signal that stopped the run may also have killed its commands
		return append(edits, model.Release{ID: t.ID})
	}
	edits = append(edits, model.Fail{ID: t.ID, Reason: j.result.failureReason.String()})
	if t.Retries == 0 && t.Attempts < r.Retries {
		edits = append(edits, model.Retry{ID: t.ID})
	}
	return edits
}

func (r *scheduler) applyEdit(ctx context.Context, edit model.Edit) error {
	actor := model.Actor{Name: r.runLock.name, Agent: true}
	receipt, err := r.Store.Apply(ctx, store.Request{Edit: edit, Actor: actor, SkipRescan: !r.isPolling, EditCache: &r.editCache, IsRepeatable: !r.isResumable()})
	r.plan.applySteps(receipt.Steps)
	r.editTracker.isUpToDate = false
	return err
}

func isValidationError(err error) bool {
	_, ok := errors.AsType[*model.ValidationError](err)
	return ok
}

// writeJobResult applies resultEdit by itself, and schedules a retry of j if that fails. The watcher usually reports
// the cause before the retry.
func (r *scheduler) writeJobResult(ctx context.Context, j *job, resultEdit model.Edit) {
	err := r.applyEdit(ctx, resultEdit)
	switch {
	case err == nil:
		r.finalizeJob(j)
		return
	case j.writeFailingSince.IsZero():
		j.writeFailingSince = time.Now()
	case time.Since(j.writeFailingSince) < resultRetryTimeout:
	case j.result.isSuccess && isValidationError(err) && j.state.Phase != phaseMerged:
		j.result = jobResult{failureReason: i18n.FromError(err)}
	default:
		r.requestStop(err)
		r.finalizeJob(j)
	}
	j.nextRetryTime = time.Now().Add(resultRetryInterval)
}

// claimTask claims the task id in its own edit and reports whether that succeeded. A task that another writer has just
// changed is queued again when that change arrives.
func (r *scheduler) claimTask(ctx context.Context, id model.ID) bool {
	err := r.applyEdit(ctx, model.Claim{ID: id, Resume: true})
	_, isDeleted := errors.AsType[*model.UnknownTaskError](err)
	switch {
	case err == nil, isDeleted, errors.Is(err, model.ErrNothingToClaim):
	case isValidationError(err):
		r.plan.claimErrByID[id] = err
	default:
		r.requestStop(err)
	}
	return err == nil
}

// finalizeJob reports j's outcome to the Observer and frees its slot.
func (r *scheduler) finalizeJob(j *job) {
	id := j.task.ID
	delete(r.jobByID, id)
	r.slotsInUse[j.slot] = false
	r.signalWakeup()
	r.plan.enqueueTask(r.plan.graph.Node(id))

	logErr := j.logWriter.Err()
	if logErr != nil && len(r.unsavedTailByID) == 0 {
		r.Observer.OnMessage(i18n.WarnOutputNotSaved(logErr))
	}
	delete(r.unsavedTailByID, id)
	if logErr != nil || r.logStore == nil {
		r.unsavedTailByID[id] = j.logWriter.Tail()
	}
	report := JobReport{Task: j.task, Duration: time.Since(j.firstStartTime)}
	report.Outcome, report.Message = r.getOutcome(j)
	switch report.Outcome {
	case Done:
		delete(r.startCountByID, id)
		// For a non-resumable job the job file only stores the job's name, which is not displayed below
		// maxShortJobDuration.
		if j.result.isSuccess && (r.isResumable() || report.Duration > r.maxShortJobDuration || len(j.state.EarlierNames) > 0) {
			j.finish()
		}
	case Failed, Retrying:
		report.LastLine = joblog.FindLastLine(j.logWriter.Tail())
	}
	if j.state.Branch != "" {
		report.Notes = append(report.Notes, i18n.WorkSavedOnBranch(j.state.Branch))
	}
	if len(j.state.IgnoredPaths) > 0 {
		report.Notes = append(report.Notes, i18n.IgnoredPathsNotMerged(i18n.ListPaths(j.state.IgnoredPaths)))
	}
	r.recordOutcome(j, report)
	if strings.Contains(report.Message.String(), report.LastLine) {
		report.LastLine = ""
	}
	r.Observer.OnJobEnded(report)
}

func (r *scheduler) getOutcome(j *job) (Outcome, i18n.Message) {
	t := r.plan.graph.Task(j.task.ID)
	switch {
	case t == nil:
		return Stopped, i18n.JobTaskDeleted
	case t.Status == model.Completed && j.state.Phase == phaseMerged:
		return Done, i18n.JoinClauses(i18n.JobDone, j.state.Stat.Message())
	case t.Status == model.Completed:
		return Done, i18n.JobDone
	case t.Status == model.Failed:
		return Failed, i18n.JobFailed(j.getFailureReason(t))
	case t.Status == model.Cancelled:
		return Stopped, i18n.JobCancelled
	case t.IsHeld():
		return Stopped, i18n.JobHeld
	case t.IsInProgressBy(r.runLock.name):
		return Stopped, i18n.JobResultNotSaved
	case t.Owner != "" && !t.IsOwnedBy(r.runLock.name):
		return Stopped, i18n.JobReassigned(t.Owner)
	case t.Attempts > j.task.Attempts && t.Attempts <= cmp.Or(t.Retries, r.Retries):
		return Retrying, i18n.JobRetried(j.getFailureReason(t), t.Attempts, cmp.Or(t.Retries, r.Retries))
	case r.plan.graph.Node(t.ID).HasUnmetBlockers():
		return Stopped, i18n.JobBlocked
	}
	return Stopped, i18n.JobReleased
}

// getFailureReason returns the failure reason recorded on t, which another writer may have set before j's result.
func (j *job) getFailureReason(t *model.Task) i18n.Message {
	recordedReason := t.FailureReason()
	if recordedReason == j.result.failureReason.String() {
		return j.result.failureReason
	}
	return i18n.Verbatim(recordedReason)
}
