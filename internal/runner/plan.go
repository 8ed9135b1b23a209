package runner

import (
	"container/heap"
	"slices"
	"time"

	"taskboard/internal/agent/runs"
	"taskboard/model"
)

// TaskCounts counts the tasks of a plan by status.
type TaskCounts struct{ Total, Done, Cancelled, Failed int }

// UnfinishedCount returns the number of tasks that are neither done nor cancelled.
func (t TaskCounts) UnfinishedCount() int { return t.Total - t.Done - t.Cancelled }

func (t *TaskCounts) addTask(task *model.Task, delta int) {
	if task == nil || task.IsHidden {
		return
	}
	t.Total += delta
	switch task.Status {
	case model.Completed:
		t.Done += delta
	case model.Cancelled:
		t.Cancelled += delta
	case model.Failed:
		t.Failed += delta
	}
}

// plan is a run's copy of the graph, with a priority queue of claimable tasks. The cost of a change is proportional to
// the tasks that it affects.
type plan struct {
	graph *model.Graph
	// owner is the run's name.
	owner  string
	counts TaskCounts
	queue  taskHeap
	// rankByID holds the current rank of each queued task. Heap entries with a different rank are stale.
	rankByID map[model.ID]model.Rank
	// otherOwnerIDs is the set of tasks that are in progress under another owner, or pending under another run's name.
	otherOwnerIDs map[model.ID]bool
	// claimErrByID holds the reason that a ready task cannot be claimed. An entry is removed when its task changes.
	claimErrByID map[model.ID]error
	// removedUnfinishedIDs is the set of tasks that were removed while unfinished.
	removedUnfinishedIDs map[model.ID]bool
	// unreportedGroups holds the groups that the run's edits have completed since the last report to the Observer.
	unreportedGroups []*model.Task
}

func newPlan(owner string) *plan {
	return &plan{
		graph:                &model.Graph{},
		owner:                owner,
		rankByID:             map[model.ID]model.Rank{},
		otherOwnerIDs:        map[model.ID]bool{},
		removedUnfinishedIDs: map[model.ID]bool{},
		claimErrByID:         map[model.ID]error{},
	}
}

// applyChanges updates the graph, counts and queue. Each change must be for a different task.
func (p *plan) applyChanges(changes ...model.Change) {
	// affectedIDs are the tasks whose readiness or rank may have changed.
	var affectedIDs []model.ID
	for _, c := range changes {
		before := p.graph.Task(c.ID)
		p.counts.addTask(before, -1)
		p.counts.addTask(c.Task, 1)
		affectedIDs = append(affectedIDs, c.ID)
		affectedIDs = append(affectedIDs, before.Blockers()...)
		affectedIDs = append(affectedIDs, c.Task.Blockers()...)
		if n := p.graph.Node(c.ID); n != nil && !n.IsCompleted() && c.Task != nil && c.Task.Status == model.Completed {
			affectedIDs = append(affectedIDs, model.CollectIDs(n.Dependents)...)
		}
		if c.Task != nil {
			delete(p.removedUnfinishedIDs, c.ID)
		} else if before != nil && !before.IsHidden && !before.Status.IsFinished() {
			p.removedUnfinishedIDs[c.ID] = true
		}
		delete(p.claimErrByID, c.ID)
		delete(p.otherOwnerIDs, c.ID)
		if p.hasOtherOwner(c.Task) {
			p.otherOwnerIDs[c.ID] = true
		}
	}
	p.updateGraph(changes)
	slices.Sort(affectedIDs)
	for _, id := range slices.Compact(affectedIDs) {
		p.enqueueTask(p.graph.Node(id))
	}
}

// updateGraph applies changes one at a time unless they exceed a quarter of the graph, because a bulk Apply can rebuild
// the whole graph.
func (p *plan) updateGraph(changes []model.Change) {
	if len(changes) > len(p.graph.Nodes())/4 {
		p.graph.Apply(changes...)
		return
	}
	for _, c := range changes {
		p.graph.Apply(c)
	}
}

// applySteps applies the steps of the run's own edit without waiting for the watcher.
func (p *plan) applySteps(steps []model.Step) {
	for _, step := range steps {
		if step.Before.IsGroup() && step.Before.Status != model.Completed && step.After.IsGroup() && step.After.Status == model.Completed {
			p.unreportedGroups = append(p.unreportedGroups, step.After)
		}
	}
	seenIDs := map[model.ID]bool{}
	var changes []model.Change
	for _, step := range slices.Backward(steps) {
		if !seenIDs[step.ID] {
			seenIDs[step.ID] = true
			changes = append(changes, model.Change{ID: step.ID, Task: step.After})
		}
	}
	p.applyChanges(changes...)
}

func (p *plan) hasOtherOwner(t *model.Task) bool {
	if t == nil || t.IsHidden || t.IsOwnedBy(p.owner) {
		return false
	}
	return t.Status == model.InProgress || t.Status == model.Pending && !t.HasSentinelOwner && runs.IsName(t.Owner)
}

func (p *plan) newClaimant() model.Claimant {
	return model.Claimant{Name: p.owner, IsResuming: true, Now: time.Now()}
}

func (p *plan) isClaimable(n *model.Node) bool {
	return n != nil && n.IsVisible() && p.claimErrByID[n.ID] == nil && p.newClaimant().CanClaim(n)
}

// enqueueTask adds n to the queue if it is claimable.
func (p *plan) enqueueTask(n *model.Node) {
	if !p.isClaimable(n) {
		return
	}
	rank := p.newClaimant().RankTask(n)
	if queuedRank, isQueued := p.rankByID[n.ID]; !isQueued || queuedRank != rank {
		p.rankByID[n.ID] = rank
		heap.Push(&p.queue, queueEntry{id: n.ID, rank: rank})
	}
}

// dequeueTask removes and returns the highest-ranked claimable task, or nil if there is none.
func (p *plan) dequeueTask() *model.Task {
	for len(p.queue) > 0 {
		entry := heap.Pop(&p.queue).(queueEntry)
		if queuedRank, isQueued := p.rankByID[entry.id]; !isQueued || queuedRank != entry.rank {
			continue
		}
		delete(p.rankByID, entry.id)
		if n := p.graph.Node(entry.id); p.isClaimable(n) {
			return n.Task
		}
	}
	return nil
}

type queueEntry struct {
	id   model.ID
	rank model.Rank
}

// taskHeap implements heap.Interface, ordered by descending rank and then ascending id.
type taskHeap []queueEntry

func (h taskHeap) Len() int { return len(h) }

func (h taskHeap) Less(i, j int) bool {
	if order := h[i].rank.Compare(h[j].rank); order != 0 {
		return order > 0
	}
	return h[i].id.Compare(h[j].id) < 0
}

func (h taskHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }

func (h *taskHeap) Push(x any) { *h = append(*h, x.(queueEntry)) }

func (h *taskHeap) Pop() any {
	lastEntry := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return lastEntry
}
