package model

import (
	"slices"

	"taskboard/internal/i18n"
	"taskboard/model/internal/lists"
)

// reconnectDependents adds to each unfinished dependent of the tasks in removedIDs the remaining blockers that are
// reachable through those tasks. It must run before the edges to removedIDs are removed.
func (d *draft) reconnectDependents(removedIDs []ID) error {
	edges := lists.RemoveFunc(d.listEdgesTo(removedIDs), func(e edge) bool { return d.getTask(e.task).Status.IsFinished() })
	resolver := newBlockerResolver(d, removedIDs, edges)
	return d.runBatch(func() error {
		for id, removedBlockers := range groupByTask(edges) {
			if resolver.isRemoved[id] {
				continue
			}
			if err := d.checkCancelled(); err != nil {
				return err
			}
			var inheritedBlockers []inheritedBlocker
			for _, blocker := range removedBlockers {
				inheritedBlockers = append(inheritedBlockers, resolver.listBlockers(blocker)...)
			}
			if err := d.inheritBlockers(id, inheritedBlockers); err != nil {
				return err
			}
		}
		return nil
	})
}

// inheritedBlocker is a blocker of a removed task. isMet is true if it no longer blocked that task.
type inheritedBlocker struct {
	id    ID
	isMet bool
}

func (d *draft) inheritBlockers(id ID, inheritedBlockers []inheritedBlocker) error {
	var unmetIDs, completedIDs []ID
	for _, blocker := range lists.Deduplicate(inheritedBlockers) {
		switch {
		case blocker.id == id:
		case blocker.isMet:
			completedIDs = append(completedIDs, blocker.id)
		default:
			unmetIDs = append(unmetIDs, blocker.id)
		}
	}
	missingIDs := lists.RemoveFunc(unmetIDs, func(blocker ID) bool { return d.getTask(blocker) != nil })
	if _, err := d.addBlockers(id, lists.Subtract(unmetIDs, missingIDs...)); err != nil {
		return err
	}
	d.updateTask(id, func(dependent *Task) {
		dependent.appendBlockers(missingIDs...)
		if d.Rules.RemovesCompletedBlockers {
			dependent.recordRemovedBlockers(completedIDs...)
		} else {
			dependent.appendBlockers(completedIDs...)
		}
	})
	if len(unmetIDs) > 0 {
		d.appendReport(i18n.TaskBlockersSet(d.formatID(id), d.Graph.FormatIDs(unmetIDs)))
	}
	return nil
}

// blockerResolver finds the blockers that are reachable through removed tasks. It memoizes only tasks with several
// dependents: memoizing all tasks takes quadratic space on a chain, and memoizing none takes quadratic time on a shared
// chain.
type blockerResolver struct {
	*draft
	isRemoved          map[ID]bool
	dependentCountByID map[ID]int
	blockersByID       map[ID][]inheritedBlocker
}

func newBlockerResolver(d *draft, removedIDs []ID, edges []edge) *blockerResolver {
	b := &blockerResolver{draft: d, isRemoved: lists.ToSet(removedIDs), dependentCountByID: map[ID]int{}, blockersByID: map[ID][]inheritedBlocker{}}
	listRemovedBlockers := func(id ID) []ID {
		return lists.RemoveFunc(d.getBlockers(id), func(blocker ID) bool { return !b.isRemoved[blocker] })
	}
	// Within a cycle, a nested result would be incomplete, so nested results are not memoized.
	if len(findCyclicComponents(removedIDs, listRemovedBlockers)) == 0 {
		for _, e := range edges {
			b.dependentCountByID[e.blocker]++
		}
	}
	return b
}

// listBlockers returns the remaining tasks on which the removed task root depends, directly or through removed tasks.
func (b *blockerResolver) listBlockers(root ID) []inheritedBlocker {
	blockers, isMemoized := b.blockersByID[root]
	if isMemoized {
		return blockers
	}
	visited := map[ID]bool{root: true}
	var visit func(*Task)
	visit = func(t *Task) {
		for i, id := range slices.Concat(t.BlockedBy, t.RemovedBlockers) {
			isListed := i < len(t.BlockedBy)
			switch {
			case !b.isRemoved[id]:
				blockers = append(blockers, inheritedBlocker{id: id, isMet: !isListed || b.isCompleted(id)})
			case !isListed || visited[id]:
			case b.dependentCountByID[id] > 1:
				visited[id] = true
				blockers = append(blockers, b.listBlockers(id)...)
			default:
				visited[id] = true
				visit(b.getTask(id))
			}
		}
	}
	visit(b.getTask(root))
	b.blockersByID[root] = lists.Deduplicate(blockers)
	return b.blockersByID[root]
}
