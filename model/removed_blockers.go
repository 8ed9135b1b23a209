package model

import (
	"slices"

	"taskboard/internal/i18n"
	"taskboard/model/internal/lists"
)

func (d *draft) removeCompletedBlockers(dependent ID, blockers ...ID) {
	d.updateTask(dependent, func(t *Task) {
		t.BlockedBy = lists.Subtract(t.BlockedBy, blockers...)
		t.RemovedBlockers = lists.Union(t.RemovedBlockers, blockers...)
		d.clearBlockedStatus(t)
	})
}

// restoreEdges restores the removed edges to blockers, which are about to be reopened or have been restored.
func (d *draft) restoreEdges(blockers ...*Task) {
	if len(blockers) == 0 || d.batch != nil && d.batch.hasRestoredEdges {
		return
	}
	var blockerIDs []ID
	for _, blocker := range blockers {
		blockerIDs = append(blockerIDs, blocker.ID)
	}
	var recordedDependents map[ID][]ID
	if d.LookupFormerDependents != nil {
		recordedDependents = d.LookupFormerDependents(blockerIDs)
	}
	var edges []edge
	for _, blocker := range blockers {
		for _, dependent := range slices.Concat(blocker.Blocks, recordedDependents[blocker.ID]) {
			edges = append(edges, edge{task: dependent, blocker: blocker.ID})
		}
	}
	d.addRemovedEdges(lists.Deduplicate(append(edges, d.listRemovedEdgesTo(blockerIDs)...)))
}

// listRemovedEdgesTo returns the edges to any of blockers that are recorded in RemovedBlockers.
func (d *draft) listRemovedEdgesTo(blockers []ID) (edges []edge) {
	isBlocker := lists.ToSet(blockers)
	for _, id := range d.listReferrers(blockers) {
		edges = append(edges, buildEdges(id, lists.RemoveFunc(d.getTask(id).RemovedBlockers, func(blocker ID) bool { return !isBlocker[blocker] }))...)
	}
	return edges
}

// addRemovedEdges adds edges to the BlockedBy of their tasks, except those that would create a cycle.
func (d *draft) addRemovedEdges(edges []edge) {
	d.cycleIndex.addPotentialEdges(edges)
	var restoredEdges []edge
	for id, blockers := range groupByTask(edges) {
		t := d.getTask(id)
		if t == nil {
			continue
		}
		blockers = lists.Subtract(blockers, t.BlockedBy...)
		if t.Status.Public() != Pending {
			// Leave its task file unchanged. The edges are restored if the task becomes pending again.
			d.updateTask(id, func(t *Task) { t.RemovedBlockers = lists.Union(t.RemovedBlockers, blockers...) })
			continue
		}
		blockers = lists.RemoveFunc(blockers, func(blocker ID) bool {
			createsCycle := d.createsCycle(id, blocker)
			if createsCycle {
				d.addNote(i18n.EdgeNotRestored(d.formatID(id), d.formatID(blocker)))
			}
			return createsCycle
		})
		d.updateTask(id, func(t *Task) { t.appendBlockers(blockers...) })
		restoredEdges = append(restoredEdges, buildEdges(id, blockers)...)
	}
	for blocker, dependents := range groupByBlocker(restoredEdges) {
		d.addNote(i18n.TasksBlockedAgain(d.Graph.FormatIDs(dependents), d.formatID(blocker)))
	}
}

// restoreReopenedBlockers returns t, which is becoming pending, with the RemovedBlockers that are no longer completed
// moved back to BlockedBy.
func (d *draft) restoreReopenedBlockers(t *Task) *Task {
	reopenedIDs := lists.RemoveFunc(t.RemovedBlockers, func(id ID) bool {
		return d.getTask(id) == nil || d.isCompleted(id) || d.createsCycle(t.ID, id)
	})
	if len(reopenedIDs) == 0 {
		return t
	}
	updated := *t
	updated.appendBlockers(reopenedIDs...)
	d.addNote(i18n.TasksBlockedAgain(d.Graph.FormatIDs([]ID{t.ID}), d.formatID(reopenedIDs[0])))
	return &updated
}

// recordRemovedBlockers adds completed blockers, which the task file must not list, to RemovedBlockers, so that the
// edges can be restored if one is reopened.
func (t *Task) recordRemovedBlockers(blockers ...ID) {
	t.RemovedBlockers = lists.Union(t.RemovedBlockers, lists.Subtract(blockers, t.BlockedBy...)...)
}
