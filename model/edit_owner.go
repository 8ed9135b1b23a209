package model

import (
	"strings"

	"taskboard/internal/i18n"
)

// Assign sets a task's owner; an empty Owner clears it.
type Assign struct {
	ID    ID
	Owner string
}

func (e Assign) planSteps(d *draft) error {
	t, err := d.findTarget(e.ID)
	if err != nil {
		return err
	}
	owner := d.formatOwner(e.Owner)
	if d.isReservedOwner(owner) {
		return newValidationError(i18n.ErrReservedOwnerName(owner))
	}
	if t.Status == InProgress {
		d.transitionTask(t, InProgress, owner)
	}
	d.updateTask(t.ID, func(after *Task) {
		after.Owner = owner
		switch {
		case owner == "":
			after.OwnerSource = ""
		case owner != t.Owner || t.Status != InProgress && !t.Status.IsFinished():
			after.OwnerSource = ViaAssignment
		}
	})
	d.appendReport(i18n.TaskAssigned(d.formatID(t.ID), owner))
	return nil
}

// NormalizeOwner trims input and removes the leading "@" that the board displays before an owner.
func NormalizeOwner(input string) string { return strings.TrimPrefix(strings.TrimSpace(input), "@") }

// Release makes a task pending and unowned, in one write.
type Release struct{ ID ID }

func (e Release) planSteps(d *draft) error {
	t, err := d.findOwnedTarget(e.ID)
	if err != nil {
		return err
	}
	if t.Status.IsFinished() {
		return newValidationError(i18n.ErrReopenRequired(d.formatID(t.ID), t.Status.Name()))
	}
	d.releaseTask(t)
	if Equal(t, d.getTask(t.ID)) {
		d.appendReport(i18n.TaskAlreadyReleased(d.formatID(t.ID)))
	} else {
		d.appendReport(i18n.TaskReleased(d.formatID(t.ID)))
	}
	return nil
}

// releaseTask clears t's owner and resets its status. A hold is preserved.
func (d *draft) releaseTask(t *Task) {
	status := Pending
	if t.Status == Blocked && len(d.listUnmetBlockers(t)) > 0 {
		status = Blocked
	}
	d.transitionTask(t, status, "")
	if t.IsHeld() {
		d.updateTask(t.ID, func(released *Task) { released.HasSentinelOwner, released.HoldState = true, t.HoldState })
	}
	if t.Status == InProgress || t.Status == Failed {
		d.updateTask(t.ID, func(released *Task) { released.PreviousOwner = t.Owner })
	}
}

// ReleaseOwner releases every unfinished task that Owner owns.
type ReleaseOwner struct{ Owner string }

func (e ReleaseOwner) planSteps(d *draft) error {
	owner := d.formatOwner(e.Owner)
	if owner == "" {
		return newValidationError(i18n.ErrReleaseOwnerRequired)
	}
	releasedIDs := d.filterIDs(func(t *Task) bool {
		return t.IsOwnedBy(owner) && !t.IsHidden && !t.HasSentinelOwner && !t.Status.IsFinished()
	})
	for _, id := range releasedIDs {
		t, err := d.findOwnedTarget(id)
		if err != nil {
			return err
		}
		d.releaseTask(t)
	}
	d.appendReport(i18n.OwnerTasksReleased(d.Graph.FormatIDs(releasedIDs), owner))
	return nil
}
