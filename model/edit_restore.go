package model

import (
	"cmp"
	"slices"

	"taskboard/internal/i18n"
	"taskboard/model/internal/lists"
)

// Restore recreates a deleted task from its last recorded state.
type Restore struct{ Task *Task }

func (e Restore) planSteps(d *draft) error {
	if e.Task == nil {
		return newValidationError(i18n.ErrTaskNotInHistory)
	}
	t := *e.Task
	existing := d.getTask(t.ID)
	if existing != nil && existing.IsTombstone && existing.Successor == "" {
		return d.restoreTombstone(existing)
	}
	if existing != nil {
		return newValidationError(i18n.ErrIDInUse(d.formatID(t.ID), existing.Subject))
	}
	t.BlockedBy = nil
	t.Blocks = lists.RemoveFunc(t.Blocks, func(id ID) bool {
		dependent := d.getTask(id)
		hasProgressed := dependent != nil && dependent.Status.Public() != Pending && !slices.Contains(dependent.BlockedBy, t.ID)
		return dependent == nil || hasProgressed && t.Status != Completed
	})
	d.outcome.Task = cmp.Or(d.outcome.Task, t.ID)
	d.putTask(t.ID, &t)
	d.appendReport(i18n.TaskRestored(string(t.ID)))
	isMissing := func(id ID) bool { return d.getTask(id) == nil && d.FileErrors.FindByID(id) == nil }
	keptBlockers := lists.RemoveFunc(e.Task.BlockedBy, isMissing)
	if _, err := d.addBlockers(t.ID, keptBlockers); err != nil {
		return err
	}
	if missingBlockers := lists.Subtract(e.Task.BlockedBy, keptBlockers...); len(missingBlockers) > 0 {
		d.addNote(i18n.TaskBlockersRemoved(string(t.ID), d.Graph.FormatIDs(missingBlockers)))
	}
	if t.Status == Completed {
		d.completeTask(&t)
	} else {
		d.restoreEdges(&t)
	}
	return nil
}

// restoreTombstone resets to pending a task that was tombstoned because its file could not be deleted.
func (d *draft) restoreTombstone(tombstone *Task) error {
	d.outcome.Task = cmp.Or(d.outcome.Task, tombstone.ID)
	d.updateTask(tombstone.ID, func(t *Task) {
		t.IsTombstone = false
		t.IsHidden = false
		t.Status = Pending
		t.Owner = ""
	})
	d.restoreEdges(tombstone)
	d.appendReport(i18n.TaskRestored(string(tombstone.ID)))
	return nil
}
