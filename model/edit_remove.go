package model

import (
	"cmp"
	"slices"

	"taskboard/internal/i18n"
	"taskboard/model/internal/lists"
)

// DependentPolicy selects how the dependents of a deleted or cancelled task are handled.
type DependentPolicy uint8

// The DependentPolicy values.
const (
	// KeepDependents removes their edges to a deleted task, and keeps their edges to a cancelled task.
	KeepDependents DependentPolicy = iota
	// Reconnect makes them depend on the removed task's blockers instead.
	Reconnect
	// Cascade also deletes or cancels all unfinished transitive dependents.
	Cascade
)

// Delete removes a task and all references to its ID.
type Delete struct {
	ID         ID
	Dependents DependentPolicy
}

func (e Delete) planSteps(d *draft) error { return d.deleteTasks(e) }

// deleteTasks plans deletions that all have the same DependentPolicy.
func (d *draft) deleteTasks(deletions ...Delete) error {
	var inputIDs []ID
	for _, e := range deletions {
		// Skip a task that an earlier part of this edit has deleted.
		if id, err := d.Graph.FindTaskID(e.ID, d.FileErrors); err != nil || d.getTask(id) != nil {
			inputIDs = append(inputIDs, e.ID)
		}
	}
	removedIDs, err := d.prepareRemoval(inputIDs, deletions[0].Dependents)
	if err != nil {
		return err
	}
	// Delete the files first: a missing blocker blocks, so an interruption unblocks no task.
	for _, id := range removedIDs {
		d.putTask(id, nil)
		d.appendReport(i18n.TaskDeleted(d.formatID(id)))
	}
	removedSet := lists.ToSet(removedIDs)
	isRemoved := func(id ID) bool { return removedSet[id] }
	for _, id := range d.listReferrers(removedIDs) {
		d.updateTask(id, func(t *Task) {
			wasBlocked := slices.ContainsFunc(t.BlockedBy, isRemoved)
			t.BlockedBy = lists.RemoveFunc(t.BlockedBy, isRemoved)
			t.Blocks = lists.RemoveFunc(t.Blocks, isRemoved)
			t.RemovedBlockers = lists.RemoveFunc(t.RemovedBlockers, isRemoved)
			if wasBlocked {
				d.clearBlockedStatus(t)
			}
		})
	}
	return nil
}

func (t *Task) hasReference(match func(ID) bool) bool {
	return slices.ContainsFunc(t.BlockedBy, match) || slices.ContainsFunc(t.Blocks, match) || slices.ContainsFunc(t.RemovedBlockers, match)
}

// Cancel sets a task's status to Cancelled and keeps its file.
type Cancel struct {
	ID         ID
	Dependents DependentPolicy
	Reason     string
}

func (e Cancel) planSteps(d *draft) error { return d.cancelTasks(e) }

// cancelTasks plans cancellations that all have the same DependentPolicy.
func (d *draft) cancelTasks(cancellations ...Cancel) error {
	var inputIDs []ID
	for _, e := range cancellations {
		inputIDs = append(inputIDs, e.ID)
	}
	policy := cancellations[0].Dependents
	removedIDs, err := d.prepareRemoval(inputIDs, policy)
	if err != nil {
		return err
	}
	reasonByID := map[ID]string{}
	for _, e := range cancellations {
		target, _ := d.findTask(e.ID) // prepareRemoval has found it
		if target.Status == Completed {
			return newValidationError(i18n.ErrCannotCancelCompleted(d.formatID(target.ID)))
		}
		reasonByID[target.ID] = cmp.Or(reasonByID[target.ID], e.Reason)
	}
	for _, id := range removedIDs {
		d.appendOptionalNote(d.getTask(id), PlainNote, reasonByID[id])
		if t := d.getTask(id); t.Status != Cancelled {
			d.setSentinelStatus(t, Cancelled)
		}
		d.appendReport(i18n.TaskCancelled(d.formatID(id)))
	}
	if policy == Reconnect {
		d.removeEdges(d.listEdgesTo(removedIDs))
	}
	return nil
}

// prepareRemoval applies policy to the dependents of inputIDs. It returns the distinct IDs to delete or cancel.
func (d *draft) prepareRemoval(inputIDs []ID, policy DependentPolicy) (removedIDs []ID, err error) {
	for _, inputID := range inputIDs {
		t, err := d.findOwnedTarget(inputID)
		if err != nil {
			return nil, err
		}
		if t.IsHeld() && d.Actor.Agent {
			return nil, OwnerOnly.newError(i18n.ErrTaskHeld(d.formatID(t.ID)))
		}
		removedIDs = append(removedIDs, t.ID)
	}
	removedIDs = lists.Deduplicate(removedIDs)
	switch policy {
	case Reconnect:
		return removedIDs, d.reconnectDependents(removedIDs)
	case Cascade:
		removedIDs = d.collectSubtrees(removedIDs)
		for _, id := range removedIDs {
			if _, err := d.findOwnedTarget(id); err != nil {
				return nil, err
			}
		}
	}
	return removedIDs, nil
}

// collectSubtrees returns roots followed by their unfinished transitive dependents.
func (d *draft) collectSubtrees(roots []ID) []ID {
	ids := slices.Clone(roots)
	visited := lists.ToSet(roots)
	for i := 0; i < len(ids); i++ {
		for _, id := range d.listDependents(ids[i]) {
			if !visited[id] && !d.getTask(id).Status.IsFinished() {
				visited[id] = true
				ids = append(ids, id)
			}
		}
	}
	return ids
}
