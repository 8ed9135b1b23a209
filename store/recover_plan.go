package store

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"taskboard/internal/agent"
	"taskboard/internal/agent/inbox"
	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/store/format"
	"taskboard/store/internal/cache"
	"taskboard/store/internal/wal"
)

// recovery rebases the unwritten steps of an interrupted edit onto the changes that other programs have made since.
type recovery struct {
	record *wal.Record
	cache  *cache.Cache

	// writtenSteps were written before the interruption, and remainingSteps are planned now.
	writtenSteps, remainingSteps []model.Step
	// lastStepByID holds each task's latest recorded step that has been visited, and plannedByID its state after
	// remainingSteps.
	lastStepByID map[model.ID]model.Step
	plannedByID  map[model.ID]*model.Task
	// newIDByConflictingID maps the ID of each new task that another program has since used to its replacement.
	newIDByConflictingID map[model.ID]model.ID
	skippedIDs           []model.ID
	notes                []model.Message
	isDiscarded          bool
}

// planRemainder is the planFunc of a recovery.
func (r *recovery) planRemainder(_ context.Context, allocator *format.IDAllocator) (*agent.Edit, error) {
	*r = recovery{record: r.record, cache: r.cache, lastStepByID: map[model.ID]model.Step{}, plannedByID: map[model.ID]*model.Task{}}
	r.isDiscarded = !r.hasAnyEffect()
	if !r.isDiscarded {
		r.replaceConflictingIDs(allocator)
	}
	for i, step := range r.record.Receipt.Steps {
		_, isPlanned := r.plannedByID[step.ID]
		switch {
		case r.isDiscarded:
			if !isPlanned {
				r.skipStep(step, r.getStateBefore(step))
			}
		case i < r.record.WrittenCount || !isPlanned && r.isApplied(step):
			r.writtenSteps = append(r.writtenSteps, step)
		default:
			r.planStep(r.redirectStep(step))
		}
		r.lastStepByID[step.ID] = step
	}
	r.redirectWrittenEdges()
	return &agent.Edit{Outcome: model.Outcome{Steps: r.remainingSteps}}, nil
}

// hasAnyEffect reports whether any task file contains a change of the edit. It is false if the interruption preceded
// the first write, or if the files have since been reverted, such as by git.
func (r *recovery) hasAnyEffect() bool {
	visitedIDs := map[model.ID]bool{}
	for i, step := range r.record.Receipt.Steps {
		isFirstStep := !visitedIDs[step.ID]
		visitedIDs[step.ID] = true
		switch currentTask := r.cache.Task(step.ID); {
		case !isFirstStep || i >= r.record.WrittenCount+maxBatchSize || r.hasOriginalContents(step.ID):
		case r.isApplied(step):
			return true
		case i < r.record.WrittenCount && currentTask != nil && currentTask.IsSameTask(cmp.Or(step.After, step.Before)):
			// A later step or an agent has changed the task again.
			if step.Before == nil || !model.Equal(withMetadataBefore(currentTask, step), step.Before) {
				return true
			}
		}
	}
	return false
}

// hasOriginalContents reports whether the file of task id is as it was before the edit.
func (r *recovery) hasOriginalContents(id model.ID) bool {
	currentTask := r.cache.Task(id)
	if currentTask == nil {
		return false
	}
	contents, isUnchanged := r.cache.ReadIfUnchanged(currentTask.File)
	return isUnchanged && bytes.Equal(contents, r.record.Receipt.Originals[id])
}

// isApplied reports whether the task has every value that step sets.
func (r *recovery) isApplied(step model.Step) bool {
	switch currentTask := r.cache.Task(step.ID); {
	case step.After == nil:
		return currentTask == nil && !r.cache.IsUnreadable(step.ID)
	case currentTask == nil:
		return false
	case step.Before == nil:
		return currentTask.Subject == step.After.Subject
	default:
		isDifferent := func(field model.Field) bool { return !field.Equal(currentTask, step.After) }
		return !slices.ContainsFunc(model.Diff(step.Before, step.After), isDifferent) && !r.hasOriginalContents(step.ID)
	}
}

// getStateBefore returns the current state of step's task, with the metadata that it had before step, or nil.
func (r *recovery) getStateBefore(step model.Step) *model.Task {
	if plannedTask, ok := r.plannedByID[step.ID]; ok {
		return plannedTask
	}
	return withMetadataBefore(r.cache.Task(step.ID), step)
}

// withMetadataBefore returns currentTask with the sidecar's values from before step. The sidecar is written first, so
// it already contains the result of the entire edit.
func withMetadataBefore(currentTask *model.Task, step model.Step) *model.Task {
	if currentTask == nil || step.Before == nil || !currentTask.IsSameTask(step.Before) {
		return currentTask
	}
	t := *currentTask
	t.Metadata = step.Before.Metadata
	if step.After == nil {
		t.Priority = cmp.Or(t.Priority, step.Before.Priority)
	} else if t.Priority == step.After.Priority {
		t.Priority = step.Before.Priority
	}
	if step.After != nil && step.After.IsOffered() && currentTask.IsOffered() {
		t.Owner = "" // the sidecar supplied this owner
	}
	inbox.ReconcileOwner(&t, step.Before.Owner)
	return &t
}

func (r *recovery) appendStep(step model.Step) {
	r.remainingSteps = append(r.remainingSteps, step)
	r.plannedByID[step.ID] = step.After
}

// skipStep leaves the file of step's task unchanged, and restores its sidecar entry.
func (r *recovery) skipStep(step model.Step, currentTask *model.Task) {
	if currentTask != nil && step.Before != nil && currentTask.IsSameTask(step.Before) {
		r.appendStep(model.Step{ID: step.ID, Before: currentTask, After: currentTask})
	}
}

// planStep merges step with the task's current state. If another program has changed the same field, or changed a task
// that step deletes, its write is kept and step is skipped.
func (r *recovery) planStep(step model.Step) {
	currentTask := r.getStateBefore(step)
	rebasedStep, isNeeded, err := r.retainEdges(step).Rebase(currentTask)
	if err == nil && isNeeded && (step.After != nil || model.Equal(currentTask, step.Before)) {
		r.appendStep(rebasedStep)
		return
	}
	r.skippedIDs = append(r.skippedIDs, step.ID)
	r.skipStep(step, currentTask)
}

// retainEdges returns step without the removal of any edge whose blocker the edit was to complete, cancel or delete, but
// which is still unfinished. Removing it would unblock the task prematurely.
func (r *recovery) retainEdges(step model.Step) model.Step {
	if step.Before == nil || step.After == nil {
		return step
	}
	isListed := toIDSet(step.After.BlockedBy)
	retainedIDs := slices.DeleteFunc(slices.Clone(step.Before.BlockedBy), func(id model.ID) bool {
		blockerStep, isEdited := r.lastStepByID[id]
		if isListed[id] || !isEdited || blockerStep.Before == nil || blockerStep.After != nil && !blockerStep.After.Status.IsFinished() {
			return true
		}
		blocker, isPlanned := r.plannedByID[id]
		if !isPlanned {
			blocker = r.cache.Task(id)
		}
		if blocker == nil {
			return !r.cache.IsUnreadable(id)
		}
		return blocker.Status.IsFinished() || !blocker.IsSameTask(blockerStep.Before)
	})
	if len(retainedIDs) == 0 {
		return step
	}
	isRetained := toIDSet(retainedIDs)
	after := *step.After
	after.BlockedBy = slices.Concat(after.BlockedBy, retainedIDs)
	after.RemovedBlockers = slices.DeleteFunc(slices.Clone(after.RemovedBlockers), func(id model.ID) bool { return isRetained[id] })
	if step.Before.Status == model.Blocked && after.Status == model.Pending {
		after.Status = model.Blocked
	}
	step.After = &after
	return step
}

func toIDSet(ids []model.ID) map[model.ID]bool {
	set := make(map[model.ID]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}

// replaceConflictingIDs allocates another ID for each unwritten new task whose ID another program has used since.
func (r *recovery) replaceConflictingIDs(allocator *format.IDAllocator) {
	var conflictingIDs []model.ID
	recordedIDs := map[model.ID]bool{}
	for i, step := range r.record.Receipt.Steps {
		recordedIDs[step.ID] = true
		if isInUse := r.cache.Task(step.ID) != nil || r.cache.IsUnreadable(step.ID); isInUse && i >= r.record.WrittenCount && step.Before == nil && !r.isApplied(step) {
			conflictingIDs = append(conflictingIDs, step.ID)
		}
	}
	isTaken := allocator.IsTaken
	allocator.IsTaken = func(id model.ID) bool { return recordedIDs[id] || isTaken(id) }
	allocator.ExpectedCount = len(conflictingIDs)
	r.newIDByConflictingID = map[model.ID]model.ID{}
	for _, id := range conflictingIDs {
		r.newIDByConflictingID[id], _ = allocator.AllocateID()
		r.notes = model.AppendNote(r.notes, i18n.InterruptedEditChangedID(string(id), string(r.newIDByConflictingID[id])))
	}
}

// redirectStep returns step with each conflicting ID replaced.
func (r *recovery) redirectStep(step model.Step) model.Step {
	if len(r.newIDByConflictingID) == 0 {
		return step
	}
	step.After = r.redirectTask(step.After)
	if newID := r.newIDByConflictingID[step.ID]; newID != "" {
		step.ID = newID
		step.Before = r.redirectTask(step.Before)
	}
	return step
}

func (r *recovery) redirectTask(t *model.Task) *model.Task {
	if t == nil {
		return nil
	}
	redirectedTask := *t
	if newID := r.newIDByConflictingID[t.ID]; newID != "" {
		redirectedTask.ID = newID
		redirectedTask.File = ""
	}
	redirectedTask.Successor = cmp.Or(r.newIDByConflictingID[t.Successor], t.Successor)
	for _, list := range []*[]model.ID{&redirectedTask.BlockedBy, &redirectedTask.Blocks, &redirectedTask.RemovedBlockers} {
		*list = slices.Clone(*list)
		for i, id := range *list {
			(*list)[i] = cmp.Or(r.newIDByConflictingID[id], id)
		}
	}
	return &redirectedTask
}

// redirectWrittenEdges plans a step for each task that was written with an edge to a conflicting ID.
func (r *recovery) redirectWrittenEdges() {
	if len(r.newIDByConflictingID) == 0 {
		return
	}
	for _, step := range r.writtenSteps {
		if redirectedTask := r.redirectTask(step.After); !model.Equal(redirectedTask, step.After) {
			r.planStep(model.Step{ID: step.ID, Before: step.After, After: redirectedTask})
		}
	}
}

// describeResult returns the notes that report the result of the recovery to the user.
func (r *recovery) describeResult() []model.Message {
	if r.isDiscarded {
		return []model.Message{i18n.InterruptedEditRolledBack}
	}
	report := r.record.Receipt.OriginalReport.Message()
	if r.record.Receipt.IsUndo {
		report = i18n.EditUndone(report)
	}
	notes := []model.Message{i18n.InterruptedEditFinished(report)}
	if len(r.skippedIDs) > 0 {
		slices.SortFunc(r.skippedIDs, model.ID.Compare)
		notes = append(notes, i18n.InterruptedEditSkippedTasks(r.cache.Graph().FormatIDs(slices.Compact(r.skippedIDs))))
	}
	return append(notes, r.notes...)
}
