package runner

import (
	"context"
	"slices"
	"time"

	"taskboard/internal/agent/runs"
	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/model/history"
	"taskboard/store/journal"
)

// A task file can lose the run's changes without a deliberate edit: a command runs git stash or git checkout in the
// plan's checkout, or claims its own task as agents do. The job is then marked isExternallyModified. Its command keeps
// running, because terminating it could leave a stash unapplied. If the file is still reverted once no command is
// running, other files may have lost the user's edits too, so the run stops.

// revertGracePeriod is the delay before a reverted or missing task halts the run, because some writers delete and
// recreate a file.
const revertGracePeriod = time.Second

// editTracker reads the history to track the status and owner changes made through taskboard.
type editTracker struct {
	cursor journal.Cursor
	// isUpToDate is true if the history has been read since the plan last changed.
	isUpToDate bool
	// latestByID holds each task's latest state, and lastEditedByID its state after the last user or agent edit that
	// changed its status or owner. A nil value means deleted.
	latestByID, lastEditedByID map[model.ID]*model.Task
}

func newEditTracker(h *journal.History) *editTracker {
	tracker := &editTracker{latestByID: map[model.ID]*model.Task{}, lastEditedByID: map[model.ID]*model.Task{}}
	if h != nil {
		h.SkipToEnd(&tracker.cursor)
	}
	return tracker
}

func (tracker *editTracker) applyEvent(e history.Event) {
	before := tracker.latestByID[e.ID]
	tracker.latestByID[e.ID] = e.Task
	hasStatusOrOwnerChange := before == nil || e.Task == nil || before.Status != e.Task.Status || before.Owner != e.Task.Owner
	if hasStatusOrOwnerChange && (e.Source == history.SourceUser || e.Source == history.SourceAgent) {
		tracker.lastEditedByID[e.ID] = e.Task
	}
}

// getLastEditedState returns the task id as of the last edit that changed its status or owner. isKnown is false if the
// history has no such edit since the run started.
func (r *scheduler) getLastEditedState(ctx context.Context, id model.ID) (t *model.Task, isKnown bool) {
	if tracker := r.editTracker; !tracker.isUpToDate {
		_ = r.Store.WaitForWriters(ctx)
		_ = r.Store.History().ReadEvents(&tracker.cursor, nil, tracker.applyEvent)
		tracker.isUpToDate = true
	}
	t, isKnown = r.editTracker.lastEditedByID[id]
	return t, isKnown
}

// wasRevoked reports whether a user or agent edit removed the run as owner of j's task. t is the task's current state,
// or nil.
func (r *scheduler) wasRevoked(ctx context.Context, j *job, t *model.Task) bool {
	if r.isRevokedInSnapshot(j, t) {
		return true
	}
	editedTask, isKnown := r.getLastEditedState(ctx, j.task.ID)
	return isKnown && !editedTask.IsInProgressBy(r.runLock.name)
}

// isRevokedInSnapshot detects a revocation from t and deletedIDs alone, without reading the history.
func (r *scheduler) isRevokedInSnapshot(j *job, t *model.Task) bool {
	if t == nil {
		return slices.Contains(r.deletedIDs, j.task.ID)
	}
	isAssigned := t.OwnerSource != "" && t.OwnerSource != model.ViaClaim
	isReleased := t.PreviousOwner == r.runLock.name && (j.task.PreviousOwner != r.runLock.name || t.Attempts > j.task.Attempts)
	return t.IsHeld() || t.Status == model.Cancelled || isAssigned || isReleased
}

// isReverted reports whether j's task was externally modified as by a version control revert: it is missing or no
// longer in progress.
func (r *scheduler) isReverted(j *job) bool {
	t := r.plan.graph.Task(j.task.ID)
	return j.isExternallyModified && (t == nil || t.Status != model.InProgress)
}

// confirmRevert is called for a finished job whose task is reverted. It reports whether the revert is final, and if so
// halts the run.
func (r *scheduler) confirmRevert(j *job) bool {
	if r.countJobs((*job).isRunning) > 0 {
		return false
	}
	if j.revertedSince.IsZero() {
		j.revertedSince = time.Now()
	}
	if r.stopErr == nil && !r.hasPassed(j.revertedSince.Add(revertGracePeriod)) {
		return false
	}
	if r.plan.graph.Task(j.task.ID) != nil { // the summary reports deleted tasks
		r.requestHalt(i18n.ErrTaskFilesReverted(r.plan.graph.ShortenID(j.task.ID)).Err())
	}
	return true
}

// recordReopenedTasks appends to reopenedIDs each finished or held task that changes resets to pending, unless a run
// still owns it.
func (r *scheduler) recordReopenedTasks(changes []model.Change) {
	for _, c := range changes {
		before := r.plan.graph.Task(c.ID)
		wasExcluded := before != nil && (before.Status.IsFinished() || before.HasSentinelOwner)
		if wasExcluded && c.Task != nil && c.Task.Status == model.Pending && !c.Task.HasSentinelOwner && !runs.IsName(c.Task.Owner) {
			r.reopenedIDs = append(r.reopenedIDs, c.ID)
		}
	}
}

// checkReopenedTasks moves a task from reopenedIDs to revertedIDs if the history has no edit that reopened it, and
// either its last edit finished or held it or a command is running in the plan's checkout. It halts the run if such a
// task is still pending revertGracePeriod after all commands have exited.
func (r *scheduler) checkReopenedTasks(ctx context.Context) {
	isNotPending := func(id model.ID) bool {
		t := r.plan.graph.Task(id)
		return t == nil || t.Status != model.Pending || t.HasSentinelOwner
	}
	for _, id := range r.reopenedIDs {
		if r.Store.History() == nil || isNotPending(id) {
			continue
		}
		editedTask, isKnown := r.getLastEditedState(ctx, id)
		if isKnown && (editedTask == nil || editedTask.Status.IsFinished() || editedTask.HasSentinelOwner) || !isKnown && r.pool == nil && len(r.jobByID) > 0 {
			r.revertedIDs = append(r.revertedIDs, id)
		}
	}
	r.reopenedIDs, r.revertedIDs = nil, slices.DeleteFunc(r.revertedIDs, isNotPending)
	switch {
	case len(r.revertedIDs) == 0 || r.countJobs((*job).isRunning) > 0:
		r.revertDeadline = time.Time{}
	case r.revertDeadline.IsZero():
		r.revertDeadline = time.Now().Add(revertGracePeriod)
		r.scheduleWakeup(r.revertDeadline)
	case r.haltErr == nil && r.hasPassed(r.revertDeadline):
		r.requestHalt(i18n.ErrTaskFilesReverted(r.plan.graph.ShortenID(r.revertedIDs[0])).Err())
	}
}
