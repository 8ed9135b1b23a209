package model

import (
	"iter"

	"taskboard/model/internal/lists"
)

// batch collects the updates that several edits make to the dependency lists of other tasks, so that each list is
// rewritten once. Deferring them unblocks no task: they remove completed blockers and maintain reverse edges.
type batch struct {
	completedIDs                           []ID
	addedReverseEdges, removedReverseEdges []edge
	// hasRestoredEdges is true if the removed edges to every task that the batch reopens are already restored.
	hasRestoredEdges bool
}

// runBatch calls planEdits with a new batch, and then plans the updates that the batch has collected.
func (d *draft) runBatch(planEdits func() error) error {
	outerBatch, currentBatch := d.batch, &batch{}
	d.batch = currentBatch
	err := planEdits()
	d.batch = outerBatch
	if err == nil {
		d.releaseDependents(currentBatch.completedIDs...)
		d.addReverseEdges(currentBatch.addedReverseEdges)
		d.removeReverseEdges(currentBatch.removedReverseEdges)
	}
	return err
}

// releaseDependents updates the dependents of the tasks in completedIDs.
func (d *draft) releaseDependents(completedIDs ...ID) {
	if d.batch != nil {
		d.batch.completedIDs = append(d.batch.completedIDs, completedIDs...)
		return
	}
	d.releaseEdges(d.listEdgesTo(completedIDs))
}

// releaseEdges updates the dependent of each of edges, whose blockers are completed.
func (d *draft) releaseEdges(edges []edge) {
	for dependent, blockers := range groupByTask(edges) {
		if d.Rules.RemovesCompletedBlockers {
			d.removeCompletedBlockers(dependent, blockers...)
		} else {
			d.updateTask(dependent, d.clearBlockedStatus)
		}
	}
}

// addReverseEdges adds each edge to the Blocks of its blocker, if that has such a list.
func (d *draft) addReverseEdges(edges []edge) {
	if d.batch != nil {
		d.batch.addedReverseEdges = append(d.batch.addedReverseEdges, edges...)
		return
	}
	for blocker, dependents := range groupByBlocker(edges) {
		if d.getTask(blocker).HasBlocks {
			d.updateTask(blocker, func(t *Task) { t.Blocks = lists.Union(t.Blocks, dependents...) })
		}
	}
}

// removeReverseEdges removes each edge from the Blocks of its blocker.
func (d *draft) removeReverseEdges(edges []edge) {
	if d.batch != nil {
		d.batch.removedReverseEdges = append(d.batch.removedReverseEdges, edges...)
		return
	}
	for blocker, dependents := range groupByBlocker(edges) {
		d.updateTask(blocker, func(t *Task) { t.Blocks = lists.Subtract(t.Blocks, dependents...) })
	}
}

// listEdgesTo returns the draft's edges to any of blockers.
func (d *draft) listEdgesTo(blockers []ID) (edges []edge) {
	for _, blocker := range blockers {
		for _, dependent := range d.listDependents(blocker) {
			edges = append(edges, edge{task: dependent, blocker: blocker})
		}
	}
	return edges
}

// buildEdges returns an edge from task to each of blockers.
func buildEdges(task ID, blockers []ID) []edge {
	edges := make([]edge, len(blockers))
	for i, blocker := range blockers {
		edges[i] = edge{task: task, blocker: blocker}
	}
	return edges
}

// groupByTask yields each task in edges with its blockers, in order of first appearance.
func groupByTask(edges []edge) iter.Seq2[ID, []ID] {
	return groupEdges(edges, func(e edge) (ID, ID) { return e.task, e.blocker })
}

// groupByBlocker yields each blocker in edges with its dependents, in order of first appearance.
func groupByBlocker(edges []edge) iter.Seq2[ID, []ID] {
	return groupEdges(edges, func(e edge) (ID, ID) { return e.blocker, e.task })
}

func groupEdges(edges []edge, split func(edge) (key, value ID)) iter.Seq2[ID, []ID] {
	return func(yield func(ID, []ID) bool) {
		var keys []ID
		valuesByKey := map[ID][]ID{}
		for _, e := range edges {
			key, value := split(e)
			if valuesByKey[key] == nil {
				keys = append(keys, key)
			}
			valuesByKey[key] = append(valuesByKey[key], value)
		}
		for _, key := range keys {
			if !yield(key, valuesByKey[key]) {
				return
			}
		}
	}
}
