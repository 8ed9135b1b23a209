package model

import (
	"slices"
	"strings"

	"taskboard/internal/i18n"
	"taskboard/model/internal/lists"
)

// Hold prevents agents from starting a task until Resume. An in-progress task is reset to pending and keeps its owner.
type Hold struct{ ID ID }

func (e Hold) planSteps(d *draft) error {
	t, err := d.findOwnedTarget(e.ID)
	if err != nil {
		return err
	}
	if t.Status != InProgress && t.Status.Public() != Pending {
		return newValidationError(i18n.ErrCannotHold(d.formatID(t.ID), t.Status.Name()))
	}
	status := t.Status
	if status == InProgress {
		status = Pending
	}
	d.setSentinelStatus(t, status)
	d.updateTask(t.ID, func(t *Task) { t.HoldState = HeldByUser })
	d.appendReport(i18n.TasksHeld(d.Graph.FormatIDs([]ID{t.ID})))
	return nil
}

func (d *draft) setSentinelStatus(t *Task, status Status) {
	d.updateTask(t.ID, func(t *Task) {
		t.resetAttemptState()
		if d.isReservedOwner(t.Owner) {
			t.Owner = ""
		}
		t.Status = status
		t.HasSentinelOwner = true
	})
}

// Resume removes the hold from a task.
type Resume struct{ ID ID }

func (e Resume) planSteps(d *draft) error {
	t, err := d.findOwnedTarget(e.ID)
	if err != nil {
		return err
	}
	if !t.IsHeld() && !t.WasUnheldByAgent() {
		d.appendReport(i18n.TaskNotHeld(d.formatID(t.ID)))
		return nil
	}
	d.updateTask(t.ID, d.clearHold)
	d.appendReport(i18n.TasksResumed(d.Graph.FormatIDs([]ID{t.ID})))
	return nil
}

// clearHold removes t's hold. It also clears a transient owner, whose process may have exited.
func (d *draft) clearHold(t *Task) {
	t.HasSentinelOwner = false
	t.HoldState = ""
	if d.isPaused {
		t.HoldState = ExemptFromPause
	}
	if d.isTransientOwner(t.Owner) {
		t.Owner = ""
	}
}

// HoldAll pauses the plan: it holds every pending task, and every task that is added or becomes pending until EndPause
// or ResumeAll. In-progress tasks continue.
type HoldAll struct{}

func (HoldAll) planSteps(d *draft) error {
	if d.UnsupportedReason != nil && !d.UnsupportedReason(OwnerField).IsZero() {
		return newValidationError(d.UnsupportedReason(OwnerField))
	}
	pendingIDs := d.startPause()
	d.addNote(i18n.PlanPaused)
	d.outcome.HoldsAll = true
	d.appendReport(i18n.TasksHeld(d.Graph.FormatIDs(pendingIDs)))
	return nil
}

// startPause pauses the plan, and returns the IDs of the tasks that it holds.
func (d *draft) startPause() (pendingIDs []ID) {
	pendingIDs = d.filterIDs(func(t *Task) bool { return t.Status.Public() == Pending && !t.HasSentinelOwner && !t.IsHidden })
	// Write the unblocked tasks first, because an agent could claim them at any time.
	blockedIDs := lists.RemoveFunc(pendingIDs, func(id ID) bool { return len(d.listUnmetBlockers(d.getTask(id))) == 0 })
	for _, id := range slices.Concat(lists.Subtract(pendingIDs, blockedIDs...), blockedIDs) {
		d.updateTask(id, func(t *Task) {
			t.resetAttemptState()
			t.HasSentinelOwner, t.HoldState = true, HeldByPause
		})
	}
	for _, id := range d.filterIDs(func(t *Task) bool { return t.Status == InProgress && t.HoldState == "" }) {
		d.updateTask(id, func(t *Task) { t.HoldState = RunningInPause })
	}
	d.setPaused(true)
	return pendingIDs
}

func (t *Task) isHeldByPause() bool { return t.IsHeld() && t.HoldState == HeldByPause }

// EndPause removes the holds that HoldAll caused, and keeps all others.
type EndPause struct{}

func (EndPause) planSteps(d *draft) error {
	if !d.isPaused {
		d.appendReport(i18n.PlanNotPaused)
		return nil
	}
	resumedIDs := d.endPause((*Task).isHeldByPause)
	if len(resumedIDs) > 0 {
		d.appendReport(i18n.TasksResumed(d.Graph.FormatIDs(resumedIDs)))
	}
	d.appendReport(i18n.PlanResumed)
	return nil
}

// endPause ends any pause, removes the hold from the tasks for which shouldResume is true, and returns their IDs.
func (d *draft) endPause(shouldResume func(*Task) bool) (resumedIDs []ID) {
	d.setPaused(false)
	resumedIDs = d.filterIDs(shouldResume)
	for _, id := range resumedIDs {
		d.updateTask(id, d.clearHold)
	}
	for _, id := range d.filterIDs(func(t *Task) bool { return t.isPartOfPause() || t.HoldState == ExemptFromPause }) {
		d.updateTask(id, func(t *Task) { t.HoldState = "" })
	}
	return resumedIDs
}

// ResumeAll removes the hold from every task, and ends any pause.
type ResumeAll struct{}

func (ResumeAll) planSteps(d *draft) error {
	heldIDs := d.endPause(func(t *Task) bool { return t.IsHeld() || t.WasUnheldByAgent() })
	d.appendReport(i18n.TasksResumed(d.Graph.FormatIDs(heldIDs)))
	return nil
}

// Fail records a failed attempt. The task is retried if it has retries left; otherwise its status becomes Failed until
// the user intervenes.
type Fail struct {
	ID     ID
	Reason string
}

func (e Fail) planSteps(d *draft) error {
	t, err := d.findOwnedTarget(e.ID)
	if err != nil {
		return err
	}
	switch {
	case t.Status.IsFinished():
		return newValidationError(i18n.ErrReopenRequired(d.formatID(t.ID), t.Status.Name()))
	case t.Status == Pending && d.Actor.Agent && d.Actor.Name != "" && t.PreviousOwner == d.Actor.Name:
		return OwnerOnly.newError(i18n.ErrTaskNoLongerInProgress(d.formatID(t.ID)))
	case t.IsHeld() && d.Actor.Agent:
		return OwnerOnly.newError(i18n.ErrTaskHeld(d.formatID(t.ID)))
	}
	if strings.TrimSpace(e.Reason) == "" && t.Status != Failed && t.FailureReason() != "" {
		e.Reason = noReasonText
	}
	d.appendOptionalNote(t, FailureNote, e.Reason)
	switch {
	case t.Status == Failed:
	case t.Attempts < t.Retries:
		d.retryTask(t)
		d.appendReport(i18n.TaskFailedAndRetried(d.formatID(t.ID), t.Attempts+1, t.Retries))
		return nil
	default:
		d.setSentinelStatus(t, Failed)
	}
	d.appendReport(i18n.TaskFailed(d.formatID(t.ID)))
	return nil
}

// Retry releases an in-progress or failed task, so that it can be claimed again, and increments Attempts.
type Retry struct{ ID ID }

func (e Retry) planSteps(d *draft) error {
	t, err := d.findTarget(e.ID)
	if err != nil {
		return err
	}
	if t.Status != InProgress && t.Status != Failed {
		return newValidationError(i18n.ErrTaskNoLongerInProgress(d.formatID(t.ID)))
	}
	d.retryTask(t)
	d.appendReport(i18n.TaskRetried(d.formatID(t.ID)))
	return nil
}

func (d *draft) retryTask(t *Task) {
	d.releaseTask(t)
	d.updateTask(t.ID, func(t *Task) { t.Attempts++ })
}
