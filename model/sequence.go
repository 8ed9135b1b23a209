package model

import (
	"cmp"
	"slices"

	"taskboard/model/internal/lists"
)

// Sequence combines several edits into one: all are planned before any is written. Edits of one kind are planned as a
// batch, which writes each task a bounded number of times, regardless of the number of edits that affect it.
type Sequence []Edit

func (s Sequence) planSteps(d *draft) error {
	isPrecondition := func(edit Edit) bool {
		_, ok := edit.(Precondition)
		return ok
	}
	edits := Sequence(lists.RemoveFunc(s, isPrecondition))
	planEdits := edits.selectPlanner(d)
	if planEdits == nil {
		return s.planInOrder(d)
	}
	preconditions := Sequence(lists.RemoveFunc(s, func(edit Edit) bool { return !isPrecondition(edit) }))
	if err := preconditions.planInOrder(d); err != nil {
		return err
	}
	return planEdits()
}

func (s Sequence) planInOrder(d *draft) error {
	for _, edit := range s {
		if err := d.checkCancelled(); err != nil {
			return err
		}
		if err := edit.planSteps(d); err != nil {
			return err
		}
	}
	return nil
}

// selectPlanner returns the function that plans s by reordering or batching it, or nil if s must be planned in order.
func (s Sequence) selectPlanner(d *draft) func() error {
	if len(s) < 2 {
		return nil
	}
	if _, areReopenings := castEdits(s, func(e SetStatus) bool { return e.Status == Pending }); areReopenings {
		return func() error { return s.planReopenings(d) }
	}
	orderedEdits := s.orderDependentsFirst(d)
	if deletions, ok := castEdits(orderedEdits, func(e Delete) bool { return e.Dependents == orderedEdits[0].(Delete).Dependents }); ok {
		return func() error { return d.deleteTasks(deletions...) }
	}
	if cancellations, ok := castEdits(orderedEdits, func(e Cancel) bool { return e.Dependents == orderedEdits[0].(Cancel).Dependents }); ok {
		return func() error { return d.cancelTasks(cancellations...) }
	}
	_, areCompletions := castEdits(s, func(e SetStatus) bool { return e.Status == Completed })
	_, areBlocks := castEdits(s, func(Block) bool { return true })
	_, areUnblocks := castEdits(s, func(Unblock) bool { return true })
	switch {
	case areCompletions && orderedEdits != nil:
		return func() error { return d.runBatch(func() error { return orderedEdits.planInOrder(d) }) }
	case areCompletions, areBlocks, areUnblocks:
		return func() error { return d.runBatch(func() error { return s.planInOrder(d) }) }
	case orderedEdits != nil:
		return func() error { return orderedEdits.planInOrder(d) }
	}
	return nil
}

// castEdits returns s as a slice of T, and reports whether s is not empty and every edit is a T for which match is true.
func castEdits[T Edit](s Sequence, match func(T) bool) (edits []T, ok bool) {
	for _, edit := range s {
		typedEdit, ok := edit.(T)
		if !ok || !match(typedEdit) {
			return nil, false
		}
		edits = append(edits, typedEdit)
	}
	return edits, len(edits) > 0
}

// planReopenings plans s, which holds only SetStatus edits to Pending. It restores all removed edges first and reopens
// blockers before their dependents, so that no task is transiently unblocked.
func (s Sequence) planReopenings(d *draft) error {
	var ids []ID
	var completedTasks []*Task
	for _, edit := range s {
		t, err := d.findTarget(edit.(SetStatus).ID)
		if err != nil {
			return err
		}
		ids = append(ids, t.ID)
		if t.Status == Completed && d.Rules.RemovesCompletedBlockers {
			completedTasks = append(completedTasks, t)
		}
	}
	d.restoreEdges(completedTasks...)
	orderedEdits := s.sortTopologically(ids, func(id ID) []ID { return slices.Concat(d.getTask(id).BlockedBy, d.getTask(id).RemovedBlockers) })
	return d.runBatch(func() error {
		d.batch.hasRestoredEdges = true
		return orderedEdits.planInOrder(d)
	})
}

// findTerminatedTask returns the task that edit completes, cancels or deletes, or nil.
func (d *draft) findTerminatedTask(edit Edit) *Task {
	var id ID
	switch edit := edit.(type) {
	case SetStatus:
		if edit.Status == Completed && !d.Rules.CompletesInOrder {
			id = edit.ID
		}
	case Cancel:
		id = edit.ID
	case Delete:
		id = edit.ID
	}
	if id == "" {
		return nil
	}
	t, _ := d.findTask(id) // planning the edit reports this error
	return t
}

// orderDependentsFirst reorders completions, cancellations and deletions so that dependents precede their blockers and
// no task is transiently unblocked. It returns nil for a sequence that contains any other change.
func (s Sequence) orderDependentsFirst(d *draft) Sequence {
	var ids []ID
	for _, edit := range s {
		t := d.findTerminatedTask(edit)
		if t == nil {
			return nil
		}
		ids = append(ids, t.ID)
	}
	for i, edit := range s {
		if _, isCompletion := edit.(SetStatus); isCompletion {
			d.completingIDs[ids[i]] = true
		}
	}
	d.outcome.Task = cmp.Or(d.outcome.Task, ids[0])
	return s.sortTopologically(ids, d.listDependents)
}

// sortTopologically returns s with the edits of each task after those of its listPredecessors. ids[i] is the target of
// s[i].
func (s Sequence) sortTopologically(ids []ID, listPredecessors func(ID) []ID) (orderedEdits Sequence) {
	editsByID := map[ID]Sequence{}
	for i, edit := range s {
		editsByID[ids[i]] = append(editsByID[ids[i]], edit)
	}
	var visit func(ID)
	visit = func(id ID) {
		taskEdits := editsByID[id]
		if taskEdits == nil {
			return
		}
		delete(editsByID, id)
		for _, predecessor := range listPredecessors(id) {
			visit(predecessor)
		}
		orderedEdits = append(orderedEdits, taskEdits...)
	}
	for _, id := range ids {
		visit(id)
	}
	return orderedEdits
}

func (d *draft) remainsUnfinished(id ID) bool { return !d.completingIDs[id] }
