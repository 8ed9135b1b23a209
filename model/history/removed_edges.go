package history

import (
	"slices"
	"time"

	"taskboard/model"
	"taskboard/model/internal/lists"
)

// Agents remove edges just before they write the completed status. An edge whose blocker completes within
// edgeRemovalWindow is treated as removed by that completion, not by an explicit unblock.
const edgeRemovalWindow = 3 * time.Second

// edgeRemoval records that dependent lost its edge to a blocker that was not yet completed.
type edgeRemoval struct {
	dependent *Record
	at        time.Time
	source    Source
}

// isCausedBy reports whether the removal can be attributed to completion: it is within edgeRemovalWindow, or both were
// found by a rescan.
func (d edgeRemoval) isCausedBy(completion *Event) bool {
	return completion.At.Sub(d.at) < edgeRemovalWindow || d.source == SourceScan && completion.Source == SourceScan
}

func (m *Projection) recordEdgeChanges(r *Record, e *Event) {
	removedSet := lists.ToSet(e.Task.RemovedBlockers)
	for _, id := range lists.Subtract(e.Before.BlockedBy, e.Task.BlockedBy...) {
		switch blocker := m.recordByID[id]; {
		case blocker == nil, blocker.fromPreviousPlan:
		case blocker.Task.Status == model.Completed && (!e.isFromTaskboard() || removedSet[id]):
			m.recordRemovedEdge(r, blocker)
		case blocker.IsRemoved && blocker.deletedByTaskboard && e.isFromTaskboard() && blocker.Task.Status != model.Completed:
			m.recordRemovedEdge(r, blocker) // the deletion removed the edge, and restoring the task adds it back
		case !e.isFromTaskboard():
			if n := len(blocker.edgeRemovals); n > 0 && !blocker.edgeRemovals[n-1].isCausedBy(e) {
				blocker.edgeRemovals = nil
			}
			blocker.edgeRemovals = append(blocker.edgeRemovals, edgeRemoval{r, e.At, e.Source})
		}
	}
	for _, id := range lists.Subtract(e.Task.BlockedBy, e.Before.BlockedBy...) {
		delete(r.removedBlockers, m.recordByID[id])
	}
}

// recordRemovedEdge records that the edge from dependent to blocker was removed automatically, as by the blocker's
// completion.
func (m *Projection) recordRemovedEdge(dependent, blocker *Record) {
	if dependent.removedBlockers == nil {
		dependent.removedBlockers = map[*Record]bool{}
	}
	if !dependent.removedBlockers[blocker] {
		dependent.removedBlockers[blocker] = true
		blocker.formerDependents = append(blocker.formerDependents, dependent)
	}
	m.overwrites = slices.DeleteFunc(m.overwrites, func(o *overwrite) bool {
		return o.record == dependent && o.changesField(model.BlockedByField) && !o.isResolved && !m.hasLostEdgeChanges(dependent, o.userEdit)
	})
}

// ListPendingEdgeRemovals returns the tasks that lost their edge to id within edgeRemovalWindow of now, so that id's
// completion may still follow.
func (m *Projection) ListPendingEdgeRemovals(id model.ID, now time.Time) (ids []model.ID) {
	if m == nil || m.recordByID[id] == nil {
		return nil
	}
	for _, edge := range m.recordByID[id].edgeRemovals {
		if edge.source == SourceWatch && now.Sub(edge.at) < edgeRemovalWindow {
			ids = append(ids, edge.dependent.Task.ID)
		}
	}
	return ids
}

// isCompletionCleanup reports whether e only removes edges to blockers that are completed or completing.
func (m *Projection) isCompletionCleanup(r *Record, e *Event) bool {
	if e.Before == nil || e.Task == nil || len(e.Task.BlockedBy) >= len(e.Before.BlockedBy) {
		return false
	}
	if !slices.Equal(model.Diff(e.Before, e.Task), []model.Field{model.BlockedByField}) {
		return false
	}
	removedIDs := lists.Subtract(e.Before.BlockedBy, e.Task.BlockedBy...)
	return len(e.Task.BlockedBy)+len(removedIDs) == len(e.Before.BlockedBy) && !slices.ContainsFunc(removedIDs, func(id model.ID) bool {
		b := m.recordByID[id]
		return b == nil || !r.removedBlockers[b] && (e.isFromTaskboard() || b.Task.Status != model.InProgress)
	})
}

// ListRemovedBlockers returns the blockers that were removed from t's BlockedBy when they completed.
func (m *Projection) ListRemovedBlockers(t *model.Task) []model.ID {
	r := m.recordByID[t.ID]
	if r == nil || len(r.removedBlockers) == 0 {
		return lists.Subtract(t.RemovedBlockers, t.BlockedBy...)
	}
	var recordedIDs, reusedIDs []model.ID
	for b := range r.removedBlockers {
		if !m.isCurrent(b) || b.fromPreviousPlan {
			reusedIDs = append(reusedIDs, b.Task.ID)
		} else if b.Task.Status == model.Completed {
			recordedIDs = append(recordedIDs, b.Task.ID)
		}
	}
	slices.SortFunc(recordedIDs, model.ID.Compare)
	return lists.Subtract(lists.Union(lists.Subtract(t.RemovedBlockers, reusedIDs...), recordedIDs...), t.BlockedBy...)
}

// ListFormerDependents returns the tasks that depended on id until its completion removed the edges.
func (m *Projection) ListFormerDependents(id model.ID) []model.ID {
	var ids []model.ID
	if r := m.recordByID[id]; r != nil {
		for _, d := range r.formerDependents {
			if m.isCurrent(d) && d.removedBlockers[r] {
				ids = append(ids, d.Task.ID)
			}
		}
	}
	slices.SortFunc(ids, model.ID.Compare)
	return slices.Compact(ids)
}
