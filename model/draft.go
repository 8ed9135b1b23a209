package model

import (
	"cmp"
	"slices"
	"strconv"

	"taskboard/model/internal/lists"
)

// draft is a copy-on-write view of the graph with the steps planned so far applied.
type draft struct {
	Context
	// isPaused is true if the plan is paused at this point of the edit. isReverting is true during a Revert, which
	// restores each HoldState exactly.
	isPaused, isReverting bool
	outcome               Outcome
	changedByID           map[ID]*Task
	// addedDependentsByBlocker maps each blocker to the tasks that this edit has made depend on it.
	addedDependentsByBlocker map[ID][]ID
	// referrersByID maps each ID to the tasks whose BlockedBy, Blocks or RemovedBlockers contain it or once did. It is
	// built lazily.
	referrersByID map[ID][]ID
	// completingIDs is the set of tasks completed by the same Sequence, which therefore do not block each other.
	completingIDs map[ID]bool
	reportClauses []Message
	// batch is non-nil while updates to other tasks' dependency lists are deferred.
	batch      *batch
	cycleIndex cycleIndex
	// blockerSetByTask memoizes the BlockedBy of task states that have many blockers.
	blockerSetByTask map[*Task]map[ID]bool
}

func newDraft(c Context) *draft {
	d := &draft{Context: c, changedByID: map[ID]*Task{}, addedDependentsByBlocker: map[ID][]ID{}, completingIDs: map[ID]bool{}}
	d.blockerSetByTask = map[*Task]map[ID]bool{}
	d.Actor.Name = d.formatOwner(c.Actor.Name)
	if d.Graph == nil {
		d.Graph = NewGraph()
	}
	d.isPaused = d.Graph.IsPaused()
	if d.AllocateID == nil {
		d.AllocateID = newNumberAllocator(d.Graph)
	}
	return d
}

// newNumberAllocator returns the default Context.AllocateID for g.
func newNumberAllocator(g *Graph) func() (ID, Message) {
	number := len(g.Nodes())
	return func() (ID, Message) {
		for {
			number++
			if id := ID(strconv.Itoa(number)); g.Node(id) == nil {
				return id, Message{}
			}
		}
	}
}

func (d *draft) isReservedOwner(name string) bool {
	return d.IsReservedOwner != nil && d.IsReservedOwner(name)
}

func (d *draft) isTransientOwner(name string) bool {
	return d.IsTransientOwner != nil && d.IsTransientOwner(name)
}

// formatOwner normalizes an owner name from user input to the form stored in task files.
func (d *draft) formatOwner(input string) string {
	if d.FormatOwner == nil || input == "" {
		return NormalizeOwner(input)
	}
	return d.FormatOwner(NormalizeOwner(input))
}

// validateSupportedFields rejects an edit that writes a field the file format does not support.
func (d *draft) validateSupportedFields() error {
	for _, step := range d.outcome.Steps {
		if d.UnsupportedReason == nil || step.After == nil {
			continue
		}
		for _, field := range Diff(cmp.Or(step.Before, &Task{}), step.After) {
			if reason := d.UnsupportedReason(field); !reason.IsZero() {
				return newValidationError(reason)
			}
		}
	}
	return nil
}

func (d *draft) getTask(id ID) *Task {
	if t, ok := d.changedByID[id]; ok {
		return t
	}
	return d.Graph.Task(id)
}

func (d *draft) isCompleted(id ID) bool {
	t := d.getTask(id)
	return t != nil && t.Status == Completed
}

func (d *draft) getBlockers(id ID) []ID { return d.getTask(id).Blockers() }

func (d *draft) getOriginalBlockers(id ID) []ID { return d.Graph.Task(id).Blockers() }

func (d *draft) listUnmetBlockers(t *Task) []ID {
	return lists.RemoveFunc(t.BlockedBy, d.isCompleted)
}

func (d *draft) listCompletedBlockers(t *Task) []ID {
	return lists.Subtract(t.BlockedBy, d.listUnmetBlockers(t)...)
}

// findTask resolves inputID, which may have any form that Graph.FindTaskID accepts, to a task in the draft.
func (d *draft) findTask(inputID ID) (*Task, error) {
	if t := d.getTask(inputID); t != nil && !t.IsTombstone {
		return t, nil
	}
	id, err := d.Graph.FindTaskID(inputID, d.FileErrors)
	if err != nil {
		return nil, err
	}
	if t := d.getTask(id); t != nil {
		return t, nil
	}
	return nil, &UnknownTaskError{ID: id}
}

// findTarget is findTask, and also records the task as Outcome.Task if that is still unset.
func (d *draft) findTarget(inputID ID) (*Task, error) {
	t, err := d.findTask(inputID)
	if err == nil {
		d.outcome.Task = cmp.Or(d.outcome.Task, t.ID)
	}
	return t, err
}

// putTask plans a write of after to id; nil deletes the task. Consecutive writes to one task are merged into one step.
func (d *draft) putTask(id ID, after *Task) {
	before := d.getTask(id)
	after = d.applyKey(before, d.applyHoldState(before, after))
	if after != nil && after.Status.Public() == Pending && (before == nil || before.Status.Public() != Pending) {
		after = d.restoreReopenedBlockers(after)
	}
	addedBlockers := lists.Subtract(after.Blockers(), before.Blockers()...)
	for _, blocker := range addedBlockers {
		d.addedDependentsByBlocker[blocker] = append(d.addedDependentsByBlocker[blocker], id)
	}
	if index := &d.cycleIndex; index.componentByID != nil && len(lists.Subtract(index.listPotentialBlockers(after), index.listPotentialBlockers(before)...)) > 0 {
		index.invalidate()
	}
	delete(d.blockerSetByTask, before)
	// An edge is restored before its blocker is reopened, so any added blocker counts as unmet.
	if after != nil && d.Rules.UsesBlockedStatus && after.Status == Pending && len(addedBlockers)+len(d.listUnmetBlockers(after)) > 0 {
		blocked := *after
		blocked.Status = Blocked
		after = &blocked
	}
	if lastIndex := len(d.outcome.Steps) - 1; lastIndex >= 0 && d.outcome.Steps[lastIndex].ID == id {
		before = d.outcome.Steps[lastIndex].Before
		d.outcome.Steps = d.outcome.Steps[:lastIndex]
	}
	if Equal(before, after) && (after == nil || after.EqualMetadata(before.Metadata)) {
		d.changedByID[id] = before
		return
	}
	if before != nil && after != nil && after.Status == InProgress && after.Timeout > 0 && after.ClaimedAt.IsZero() {
		// The write updates the file's mtime, which is the only start time that an unclaimed running task has. Save it
		// in ClaimedAt.
		withClaimTime := *after
		withClaimTime.ClaimedAt = before.ModTime
		after = &withClaimTime
	}
	if d.referrersByID != nil {
		d.indexReferences(after)
	}
	d.changedByID[id] = after
	d.outcome.Steps = append(d.outcome.Steps, Step{ID: id, Before: before, After: after})
}

// updateTask plans a write of a copy of the task, modified by mutate. It does nothing if id has no task.
func (d *draft) updateTask(id ID, mutate func(*Task)) {
	if t := d.getTask(id); t != nil {
		after := *t
		mutate(&after)
		d.putTask(id, &after)
	}
}

func (d *draft) appendReport(clause Message) { d.reportClauses = append(d.reportClauses, clause) }

func (d *draft) addNote(note Message) {
	d.outcome.Notes = AppendNote(d.outcome.Notes, note)
}

// AppendNote appends note to an edit's notes, unless it is a duplicate or notes already has maxListedItems entries.
func AppendNote(notes []Message, note Message) []Message {
	if len(notes) >= maxListedItems || slices.ContainsFunc(notes, note.Equal) {
		return notes
	}
	return append(notes, note)
}

func (d *draft) formatID(id ID) string { return d.Graph.ShortenID(id) }

// listDependents returns the tasks that have id as a blocker in the draft.
func (d *draft) listDependents(id ID) []ID {
	var ids []ID
	if n := d.Graph.Node(id); n != nil {
		ids = CollectIDs(n.Dependents)
	}
	return slices.DeleteFunc(lists.Union(ids, d.addedDependentsByBlocker[id]...), func(dependent ID) bool {
		_, isChanged := d.changedByID[dependent]
		return isChanged && !d.hasBlocker(d.getTask(dependent), id)
	})
}

// hasBlocker reports whether t, which may be nil, lists id in BlockedBy. It takes constant amortized time.
func (d *draft) hasBlocker(t *Task, id ID) bool {
	const maxLinearSearchLength = 32
	if len(t.Blockers()) <= maxLinearSearchLength {
		return slices.Contains(t.Blockers(), id)
	}
	if d.blockerSetByTask[t] == nil {
		d.blockerSetByTask[t] = lists.ToSet(t.BlockedBy)
	}
	return d.blockerSetByTask[t][id]
}

func (d *draft) checkCancelled() error {
	if d.CheckCancelled == nil {
		return nil
	}
	return d.CheckCancelled()
}

// filterIDs returns the sorted IDs of the draft's tasks for which match is true, including hidden and new tasks.
func (d *draft) filterIDs(match func(*Task) bool) []ID {
	var ids []ID
	for id, n := range d.Graph.nodeByID {
		if _, isChanged := d.changedByID[id]; !isChanged && n.Task != nil && match(n.Task) {
			ids = append(ids, id)
		}
	}
	for id, t := range d.changedByID {
		if t != nil && match(t) {
			ids = append(ids, id)
		}
	}
	slices.SortFunc(ids, ID.Compare)
	return ids
}

// buildGraph returns the draft as a Graph. It rebuilds the whole graph if any task has changed.
func (d *draft) buildGraph() *Graph {
	if len(d.changedByID) == 0 {
		return d.Graph
	}
	var tasks []*Task
	for _, id := range d.filterIDs(func(*Task) bool { return true }) {
		tasks = append(tasks, d.getTask(id))
	}
	return NewGraph(tasks...)
}

// edge is a dependency of task on blocker.
type edge struct{ task, blocker ID }

// listWrittenIDs returns the IDs that the planned steps write, without duplicates.
func (d *draft) listWrittenIDs() []ID {
	ids := make([]ID, len(d.outcome.Steps))
	for i, step := range d.outcome.Steps {
		ids[i] = step.ID
	}
	return lists.Deduplicate(ids)
}

func (d *draft) listAddedEdges() (edges []edge) {
	for _, id := range d.listWrittenIDs() {
		for _, blocker := range lists.Subtract(d.getBlockers(id), d.getOriginalBlockers(id)...) {
			edges = append(edges, edge{task: id, blocker: blocker})
		}
	}
	return edges
}

// listReferrers returns the sorted IDs of the tasks that reference any of ids in a dependency list.
func (d *draft) listReferrers(ids []ID) []ID {
	if d.referrersByID == nil {
		d.referrersByID = map[ID][]ID{}
		for t := range d.Graph.Tasks() {
			d.indexReferences(t)
		}
		for _, t := range d.changedByID {
			d.indexReferences(t)
		}
	}
	var candidateIDs []ID
	for _, id := range ids {
		candidateIDs = append(candidateIDs, d.referrersByID[id]...)
	}
	isReferenced := lists.ToSet(ids)
	referrerIDs := slices.DeleteFunc(lists.Deduplicate(candidateIDs), func(id ID) bool {
		return d.getTask(id) == nil || !d.getTask(id).hasReference(func(other ID) bool { return isReferenced[other] })
	})
	slices.SortFunc(referrerIDs, ID.Compare)
	return referrerIDs
}

func (d *draft) indexReferences(t *Task) {
	if t == nil {
		return
	}
	for _, list := range [][]ID{t.BlockedBy, t.Blocks, t.RemovedBlockers} {
		for _, referencedID := range list {
			d.referrersByID[referencedID] = append(d.referrersByID[referencedID], t.ID)
		}
	}
}
