package model

import (
	"slices"

	"taskboard/internal/i18n"
)

// HoldState records the reason that taskboard stopped a task. It is stored outside the task file, so it persists across
// an agent's write and a start despite a hold can be detected.
type HoldState string

// The HoldState values. The zero value means that the task is not stopped.
const (
	// HeldByUser is a hold on an individual task, which persists after a pause ends.
	HeldByUser HoldState = "held"
	// HeldByPause is a hold that ends with the pause.
	HeldByPause     HoldState = "paused"
	CancelledByUser HoldState = "cancelled"
	// RunningInPause marks a task that is in progress during a pause. The task is held if it becomes pending again.
	RunningInPause HoldState = "pausing"
	// ExemptFromPause marks a task that the user resumed during a pause.
	ExemptFromPause HoldState = "exempt"
)

// isPartOfPause reports whether t is non-nil, unfinished and in the state HeldByPause or RunningInPause.
func (t *Task) isPartOfPause() bool {
	return t != nil && (t.HoldState == HeldByPause || t.HoldState == RunningInPause) && !t.Status.IsFinished()
}

// IsPaused reports whether the plan is paused by HoldAll.
func (g *Graph) IsPaused() bool { return g.isPaused || g.pausedTaskCount > 0 }

// SetPaused sets the plan's stored pause flag to isPaused. The flag applies even if no task is held by the pause.
func (g *Graph) SetPaused(isPaused bool) { g.isPaused = isPaused }

// PauseChange is the effect of an edit on the plan's pause. The zero value means no change.
type PauseChange string

// The PauseChange values.
const (
	PauseStarted PauseChange = "started"
	PauseEnded   PauseChange = "ended"
)

// setPaused starts or ends the pause, without changing any task.
func (d *draft) setPaused(isPaused bool) {
	if isPaused && !d.isPaused {
		d.outcome.PauseChange = PauseStarted
	} else if !isPaused && d.isPaused {
		d.outcome.PauseChange = PauseEnded
	}
	d.isPaused = isPaused
}

// WasUnheldByAgent reports whether an agent has made t available again after taskboard held or cancelled it.
func (t *Task) WasUnheldByAgent() bool {
	return (t.HoldState == HeldByUser || t.HoldState == CancelledByUser) && t.Status.Public() == Pending && !t.HasSentinelOwner
}

// IsStopped reports whether taskboard has held, paused or cancelled the task, regardless of the current contents of its
// file.
func (s HoldState) IsStopped() bool {
	return s == HeldByUser || s == HeldByPause || s == CancelledByUser
}

// WasStartedDespiteHold reports whether an agent started or completed t after taskboard held or cancelled it.
func (t *Task) WasStartedDespiteHold() bool {
	return t.HoldState.IsStopped() && (t.Status == InProgress || t.Status == Completed)
}

// isStartableInPause reports whether an agent could start t, now or later, although the user has not exempted it.
func (t *Task) isStartableInPause() bool {
	return t.Status.Public() == Pending && !t.HasSentinelOwner && !t.IsHidden && t.HoldState != ExemptFromPause && !t.WasUnheldByAgent()
}

// HasTaskOutsidePause reports whether the plan is paused and has a pending task that is not yet held, such as one that
// an agent created during the pause. The next edit holds it.
func (g *Graph) HasTaskOutsidePause() bool {
	return g.IsPaused() && slices.ContainsFunc(g.visibleNodes, func(n *Node) bool { return n.Task.isStartableInPause() })
}

// extendPause holds the tasks that HasTaskOutsidePause reports.
func (d *draft) extendPause() {
	if d.isPaused && !d.isReverting {
		for _, id := range d.filterIDs((*Task).isStartableInPause) {
			d.putTask(id, d.getTask(id))
		}
	}
}

// applyHoldState returns after with the HoldState derived from the transition from before. During a pause it also holds
// a task that becomes pending, in the same write.
func (d *draft) applyHoldState(before, after *Task) *Task {
	if after == nil || d.isReverting {
		return after
	}
	isNewState := before == nil || before.Status != after.Status || before.HasSentinelOwner != after.HasSentinelOwner
	state := after.HoldState
	switch {
	case d.isPaused && after.isStartableInPause():
		heldTask := *after
		heldTask.HasSentinelOwner, heldTask.HoldState = true, HeldByPause
		return &heldTask
	case !isNewState, before != nil && before.HoldState != after.HoldState: // the edit set HoldState explicitly
	case after.IsHeld():
		if state != HeldByPause {
			state = HeldByUser
		}
	case after.HasSentinelOwner && after.Status == Cancelled:
		state = CancelledByUser
	case d.isPaused && after.Status == InProgress:
		state = RunningInPause
	case state != ExemptFromPause || after.Status.Public() != Pending:
		state = ""
	}
	if state == after.HoldState {
		return after
	}
	updatedTask := *after
	updatedTask.HoldState = state
	return &updatedTask
}

// warnIgnoredHolds adds a note if the edit holds or cancels a task and Rules.IgnoresHolds is set.
func (d *draft) warnIgnoredHolds() {
	isStopped := func(step Step) bool {
		return step.After != nil && step.After.HasSentinelOwner && step.After.Status != Failed && (step.Before == nil || !step.Before.HasSentinelOwner)
	}
	if d.Rules.IgnoresHolds && slices.ContainsFunc(d.outcome.Steps, isStopped) {
		d.addNote(i18n.WarnHoldsIgnored)
	}
}
