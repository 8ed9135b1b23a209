package runner

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"taskboard/internal/agent/runs"
	"taskboard/internal/i18n"
	"taskboard/internal/statedir"
	"taskboard/model"
	"taskboard/store"
)

const (
	// livenessPollInterval is the interval at which the lock files of other runs are probed while those runs own tasks.
	livenessPollInterval = 250 * time.Millisecond
	// remoteRunGracePeriod is added to the timeout of a task whose owning run has no lock file in lockDir, such as
	// another user's run, so that the owner can enforce the timeout first.
	remoteRunGracePeriod = time.Minute
)

// pollOtherOwners releases the tasks of dead runs, and queues the overdue tasks of other owners.
func (r *scheduler) pollOtherOwners(ctx context.Context) {
	now := time.Now()
	hasOtherRuns := false
	for id := range r.plan.otherOwnerIDs {
		t := r.plan.graph.Task(id)
		hasOtherRuns = hasOtherRuns || runs.IsName(t.Owner)
		if t.Status != model.InProgress || t.Timeout == 0 || r.isAliveByRun[t.Owner] {
			continue
		}
		if deadline := getTakeoverTime(t); deadline.After(now) {
			r.scheduleWakeup(deadline)
		} else {
			r.plan.enqueueTask(r.plan.graph.Node(id))
		}
	}
	if r.isAliveByRun == nil || hasOtherRuns && now.Sub(r.lastLivenessCheck) >= livenessPollInterval {
		r.checkRunLocks(ctx)
		r.releaseOrphanedTasks(ctx)
	}
	if hasOtherRuns {
		r.scheduleWakeup(r.lastLivenessCheck.Add(livenessPollInterval))
	}
}

func getTakeoverTime(t *model.Task) time.Time {
	deadline := t.StartTime().Add(time.Duration(t.Timeout) + time.Millisecond)
	if runs.IsName(t.Owner) {
		return deadline.Add(remoteRunGracePeriod)
	}
	return deadline
}

// canClaim reports whether t meets the scheduler's additional claim conditions: it has no job and no retry delay and,
// if another owner has it in progress, it has timed out and that owner is not a live run.
func (r *scheduler) canClaim(t *model.Task) bool {
	if _, isDelayed := r.retryTimeByID[t.ID]; isDelayed || r.jobByID[t.ID] != nil {
		return false
	}
	return t.Status != model.InProgress || t.IsOwnedBy(r.runLock.name) || !r.isAliveByRun[t.Owner] && time.Now().After(getTakeoverTime(t))
}

func (r *scheduler) checkRunLocks(ctx context.Context) {
	r.lastLivenessCheck = time.Now()
	r.isAliveByRun = map[string]bool{}
	entries, _ := os.ReadDir(r.lockDir)
	for _, entry := range entries {
		if name := entry.Name(); name != r.runLock.name && runs.IsName(name) {
			r.isAliveByRun[name] = !r.recoverDeadRun(ctx, name)
		}
	}
}

// recoverDeadRun kills the commands of runName, finishes its writes, releases its tasks and removes its lock file. It
// reports whether the run was dead and was fully recovered.
func (r *scheduler) recoverDeadRun(ctx context.Context, runName string) bool {
	lock, _ := tryLockFile(filepath.Join(r.lockDir, runName))
	if lock == nil {
		return false
	}
	defer lock.Close()
	if !killRecordedProcesses(lock.Path()) {
		return false
	}
	r.recoverJobs(ctx, runName)
	r.finishCleanup(ctx, runName)
	_, _ = r.Store.RemoveStaleFiles(ctx) // on error, doctor reports them
	receipt, err := r.Store.Apply(ctx, store.Request{Edit: model.ReleaseOwner{Owner: runName}, Actor: model.Actor{Name: runName, Agent: true}})
	r.plan.applySteps(receipt.Steps)
	if err != nil {
		r.requestStop(err)
		return false
	}
	if len(receipt.Steps) > 0 {
		r.Observer.OnMessage(i18n.OrphanedTasksReleased(r.plan.graph.FormatIDs(getStepIDs(receipt.Steps)), runName))
	}
	removeLockFile(lock)
	return true
}

// recoverJobs saves the changes that the killed run runName left in worktrees, and sets the stage of its completed
// tasks' jobs to runs.Finished.
func (r *scheduler) recoverJobs(ctx context.Context, runName string) {
	if r.pool != nil {
		r.pool.SaveAbandoned(ctx)
	}
	for _, n := range r.plan.graph.Nodes() {
		if !n.IsCompleted() || !n.Task.IsOwnedBy(runName) {
			continue
		}
		path := runs.LocateJobFiles(r.jobsDir, n.Task).JobPath()
		if state, isFound := statedir.ReadJSON[checkpoint](path); isFound && state.Stage != runs.Finished {
			_ = statedir.WriteJSON(path, state.toFinished())
		}
	}
}

// releaseOrphanedTasks releases the tasks that were reopened or resumed while still owned by a run that has exited.
func (r *scheduler) releaseOrphanedTasks(ctx context.Context) {
	var edits model.Sequence
	for id := range r.plan.otherOwnerIDs {
		if t := r.plan.graph.Task(id); t.Status != model.InProgress && !r.isAliveByRun[t.Owner] {
			edits = append(edits, expectUnchanged(t), model.Release{ID: id})
		}
	}
	if len(edits) == 0 {
		return
	}
	receipt, err := r.Store.Apply(ctx, store.Request{Edit: edits, Actor: model.Actor{Agent: true}})
	r.plan.applySteps(receipt.Steps)
	if err != nil && !isValidationError(err) {
		r.requestStop(err)
	}
}

func getStepIDs(steps []model.Step) []model.ID {
	ids := make([]model.ID, len(steps))
	for i, step := range steps {
		ids[i] = step.ID
	}
	return ids
}
