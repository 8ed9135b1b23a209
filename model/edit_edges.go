package model

import (
	"slices"

	"taskboard/internal/i18n"
	"taskboard/model/internal/lists"
)

// Block makes the task ID depend on Blockers.
type Block struct {
	ID       ID
	Blockers []ID
}

func (e Block) planSteps(d *draft) error {
	t, err := d.findTarget(e.ID)
	if err != nil {
		return err
	}
	added, err := d.addBlockers(t.ID, e.Blockers)
	if len(added) > 0 {
		d.appendReport(i18n.TaskBlockersSet(d.formatID(t.ID), d.Graph.FormatIDs(added)))
	}
	return err
}

// addBlockers makes id depend on blockers and returns the resolved IDs. It writes BlockedBy, which is authoritative,
// before the reverse edges in Blocks.
func (d *draft) addBlockers(id ID, blockers []ID) (added []ID, err error) {
	var completedIDs []ID
	for _, inputID := range blockers {
		blocker, err := d.findTask(inputID)
		if err != nil {
			return nil, err
		}
		if blocker.Status == Completed && d.Rules.RemovesCompletedBlockers && blocker.ID != id {
			d.addNote(i18n.DoneBlockerSkipped(d.formatID(blocker.ID)))
			completedIDs = append(completedIDs, blocker.ID)
			continue
		}
		added = append(added, blocker.ID)
	}
	added = lists.Deduplicate(added)
	d.updateTask(id, func(t *Task) {
		t.appendBlockers(added...)
		t.recordRemovedBlockers(completedIDs...)
	})
	d.addReverseEdges(buildEdges(id, added))
	return added, nil
}

func (t *Task) appendBlockers(blockers ...ID) {
	t.BlockedBy = lists.Union(t.BlockedBy, blockers...)
	t.RemovedBlockers = lists.Subtract(t.RemovedBlockers, blockers...)
}

// Unblock removes Blockers from the task ID, or all its blockers if Blockers is empty.
type Unblock struct {
	ID       ID
	Blockers []ID
}

func (e Unblock) planSteps(d *draft) error {
	t, err := d.findTarget(e.ID)
	if err != nil {
		return err
	}
	var removedIDs []ID
	blockerSet := lists.ToSet(lists.Union(t.BlockedBy, t.RemovedBlockers...))
	for _, inputID := range e.Blockers {
		id, err := d.resolveBlocker(t, blockerSet, inputID)
		if err != nil {
			return err
		}
		removedIDs = append(removedIDs, id)
	}
	if len(e.Blockers) == 0 {
		removedIDs = t.BlockedBy
	}
	removedIDs = lists.Deduplicate(removedIDs)
	d.removeEdges(buildEdges(t.ID, removedIDs))
	d.updateTask(t.ID, d.clearBlockedStatus)
	if len(removedIDs) == 0 {
		d.appendReport(i18n.TaskBlockersSet(d.formatID(t.ID), i18n.List{}))
	} else {
		d.appendReport(i18n.TaskBlockersRemoved(d.formatID(t.ID), d.Graph.FormatIDs(removedIDs)))
	}
	return nil
}

func (d *draft) removeEdges(edges []edge) {
	d.removeReverseEdges(edges)
	for id, blockers := range groupByTask(edges) {
		d.updateTask(id, func(t *Task) {
			t.BlockedBy = lists.Subtract(t.BlockedBy, blockers...)
			t.RemovedBlockers = lists.Subtract(t.RemovedBlockers, blockers...)
			d.clearBlockedStatus(t)
		})
	}
}

// resolveBlocker resolves inputID to a blocker of t. An ID in blockerSet is accepted even if no such task exists.
func (d *draft) resolveBlocker(t *Task, blockerSet map[ID]bool, inputID ID) (ID, error) {
	for _, id := range []ID{inputID, inputID.normalize()} {
		if blockerSet[id] {
			return id, nil
		}
	}
	blocker, err := d.findTask(inputID)
	if err != nil {
		return "", err
	}
	if !blockerSet[blocker.ID] && !slices.Contains(blocker.Blocks, t.ID) {
		return "", newValidationError(i18n.ErrDependencyNotFound(d.formatID(t.ID), d.formatID(blocker.ID)))
	}
	return blocker.ID, nil
}

// RemoveCompletedBlockers removes from a task's BlockedBy the completed blockers that their completion should have
// removed.
type RemoveCompletedBlockers struct{ ID ID }

func (e RemoveCompletedBlockers) planSteps(d *draft) error {
	t, err := d.findTarget(e.ID)
	if err != nil {
		return err
	}
	if staleIDs := d.listCompletedBlockers(t); len(staleIDs) > 0 {
		d.removeCompletedBlockers(t.ID, staleIDs...)
		d.appendReport(i18n.TaskStaleBlockersRemoved(d.formatID(t.ID), d.Graph.FormatIDs(staleIDs)))
	}
	return nil
}

// RemoveReverseEdge removes Dependent from the Blocks of the task ID. It changes no BlockedBy.
type RemoveReverseEdge struct{ ID, Dependent ID }

func (e RemoveReverseEdge) planSteps(d *draft) error {
	t, err := d.findTarget(e.ID)
	if err != nil {
		return err
	}
	d.updateTask(t.ID, func(t *Task) { t.Blocks = lists.Subtract(t.Blocks, e.Dependent) })
	d.appendReport(i18n.TaskDependentRemoved(d.formatID(t.ID), string(e.Dependent)))
	return nil
}

// RepairOneSidedEdge adds the missing BlockedBy entry for a Blocks entry or, if that would create a cycle, removes the
// Blocks entry.
type RepairOneSidedEdge RemoveReverseEdge

func (e RepairOneSidedEdge) planSteps(d *draft) error {
	if cycle := d.findCycleWithEdge(e.Dependent, e.ID); cycle != nil {
		d.addNote(i18n.EdgeNotAdded(d.Graph.FormatCycle(cycle)))
		return RemoveReverseEdge(e).planSteps(d)
	}
	return Block{ID: e.Dependent, Blockers: []ID{e.ID}}.planSteps(d)
}
