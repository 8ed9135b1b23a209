package inbox

import (
	"cmp"
	"slices"
	"time"

	"taskboard/internal/agent"
	"taskboard/internal/i18n"
	"taskboard/model"
)

// maxTurnDuration is how long a teammate may keep its cached claim on a task that it has completed, until its model
// ends the turn.
const maxTurnDuration = 30 * time.Second

// conflictsWithCachedClaim reports whether replacing before with after would hang or crash the teammate that has the
// claim cached.
func (t *notifier) conflictsWithCachedClaim(before, after *model.Task) bool {
	if !t.CachesClaim || before == nil || !t.isSelfClaimed(before) {
		return false
	}
	isFinishing := t.now.Sub(before.ModTime) < maxTurnDuration || t.hasUnreadMessage(before.Owner, agent.Stop, before.ID)
	switch {
	case before.IsTombstone && after != nil:
		return !after.IsTombstone || after.Status != model.Cancelled
	case before.Status == model.InProgress && after.IsInProgressBy(before.Owner):
		return false
	case after != nil && after.Status == model.Completed && after.Owner == before.Owner:
		return false
	case before.IsTombstone, before.Status == model.Completed:
		return isFinishing && t.Exists
	}
	return before.Status == model.InProgress
}

// replaceTaskIDs copies each task in claimedIDs to a new ID and tombstones the original, which makes the teammate
// release its cached claim. Copies are written first and tombstones last, so that no dependent is transiently
// unblocked.
func (t *notifier) replaceTaskIDs(claimedIDs []model.ID) {
	if len(claimedIDs) == 0 {
		return
	}
	r := stepRewriter{graph: t.graph, successorByID: map[model.ID]model.ID{}, writtenByID: map[model.ID]*model.Task{}}
	for _, id := range claimedIDs {
		if t.getPlannedTask(id) != nil {
			r.successorByID[id], _ = t.edit.AllocateID()
		}
	}
	for _, id := range claimedIDs {
		if after := t.getPlannedTask(id); after != nil {
			r.putTask(r.successorByID[id], newSuccessor(t.graph.Task(id), after, r.successorByID[id]))
			t.edit.AddNote(i18n.TaskIDReplaced(t.graph.Task(id).Owner, t.graph.ShortenID(id), string(r.successorByID[id])))
		}
	}
	for _, step := range t.edit.Steps {
		if !slices.Contains(claimedIDs, step.ID) {
			r.putTask(step.ID, step.After)
		}
	}
	for _, id := range claimedIDs {
		r.tombstoneTask(id)
	}
	t.edit.Steps = r.steps
	t.edit.Task = cmp.Or(r.successorByID[t.edit.Task], t.edit.Task)
}

func newSuccessor(before, after *model.Task, id model.ID) *model.Task {
	successor := *after
	successor.ID = id
	successor.StoredKey = before.Key()
	successor.File = ""
	successor.IsTombstone = false
	successor.Successor = ""
	successor.IsHidden = false
	successor.Predecessor = before.ID
	successor.PreviousOwner = before.Owner
	if successor.Status == model.InProgress && successor.OwnerSource != model.ViaClaim {
		successor.Status = model.Pending
		successor.ClaimedAt = time.Time{}
	}
	return &successor
}

// stepRewriter builds a list of steps in which every edge to a replaced task is redirected to its successor.
type stepRewriter struct {
	graph         *model.Graph
	successorByID map[model.ID]model.ID
	writtenByID   map[model.ID]*model.Task
	steps         []model.Step
}

func (r *stepRewriter) getTask(id model.ID) *model.Task {
	if t, ok := r.writtenByID[id]; ok {
		return t
	}
	return r.graph.Task(id)
}

func (r *stepRewriter) putTask(id model.ID, after *model.Task) {
	if after != nil {
		redirected := *after
		redirected.BlockedBy = nil
		for _, blocker := range after.BlockedBy {
			if blocker = cmp.Or(r.successorByID[blocker], blocker); !slices.Contains(redirected.BlockedBy, blocker) {
				redirected.BlockedBy = append(redirected.BlockedBy, blocker)
			}
		}
		after = &redirected
	}
	r.steps = append(r.steps, model.Step{ID: id, Before: r.getTask(id), After: after})
	r.writtenByID[id] = after
}

func (r *stepRewriter) tombstoneTask(id model.ID) {
	for _, n := range r.graph.Node(id).Dependents {
		if dependent := r.getTask(n.ID); slices.Contains(dependent.Blockers(), id) {
			r.putTask(n.ID, dependent)
		}
	}
	r.putTask(id, r.getTask(id).ToTombstone(r.successorByID[id]))
}

// resumeIDReplacement tombstones the predecessor of successor, after an edit was interrupted between the two writes.
func (t *notifier) resumeIDReplacement(successor *model.Task) {
	predecessor := t.graph.Task(successor.Predecessor)
	if !predecessor.IsInProgressBy(successor.PreviousOwner) {
		return
	}
	r := stepRewriter{graph: t.graph, successorByID: map[model.ID]model.ID{predecessor.ID: successor.ID}, writtenByID: map[model.ID]*model.Task{}}
	r.tombstoneTask(predecessor.ID)
	t.edit.Steps = append(t.edit.Steps, r.steps...)
	if !t.hasUnreadMessage(predecessor.Owner, agent.Stop, predecessor.ID) {
		t.enqueueMessage(predecessor.Owner, agent.Stop, predecessor.ID, formatStopText(predecessor.ID, successor))
	}
	t.edit.AddNote(i18n.AgentNotifiedToStop(predecessor.Owner))
}
