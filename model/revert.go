package model

import (
	"slices"

	"taskboard/internal/i18n"
	"taskboard/model/internal/lists"
)

// Revert undoes the edit that produced Outcome, and no other change. It is rejected if the same field has been modified
// since. Reverting a revert is a redo.
type Revert struct{ Outcome Outcome }

func (e Revert) planSteps(d *draft) error {
	if len(e.Outcome.OutgoingMessages) > 0 {
		return newValidationError(i18n.ErrCannotUndoMessage)
	}
	d.outcome.Task = e.Outcome.Task
	d.reblockLaterDependents(e.Outcome.Steps)
	for _, step := range slices.Backward(e.Outcome.Steps) {
		if err := d.checkCancelled(); err != nil {
			return err
		}
		if err := d.revertStep(step); err != nil {
			return err
		}
	}
	// The reverted steps do not cover the tasks that were added since.
	switch e.Outcome.PauseChange {
	case PauseStarted:
		d.endPause((*Task).isHeldByPause)
	case PauseEnded:
		d.setPaused(true)
	}
	d.outcome.OriginalReport = e.Outcome.OriginalReport
	d.outcome.IsUndo = !e.Outcome.IsUndo
	if d.outcome.IsUndo {
		d.appendReport(i18n.EditUndone(d.outcome.OriginalReport.Message()))
	} else {
		d.appendReport(i18n.EditRedone(d.outcome.OriginalReport.Message()))
	}
	return d.validateRevert(e.Outcome)
}

func (d *draft) revertStep(step Step) error {
	step = d.redirectToSuccessor(step)
	currentTask := d.getTask(step.ID)
	switch {
	case step.After == nil && currentTask != nil:
		return newValidationError(i18n.ErrIDInUse(d.formatID(step.ID), currentTask.Subject))
	case step.After == nil:
		d.putTask(step.ID, step.Before)
		return nil
	}
	if err := (Precondition{Expected: step.After}).planSteps(d); err != nil {
		return err
	}
	currentTask = revertAutomaticStart(currentTask, step.After)
	if step.Before == nil {
		if changedFields := Diff(step.After, currentTask); len(changedFields) > 0 {
			return newConflictError(changedFields[0], step.ID)
		}
		d.putTask(step.ID, nil)
		return nil
	}
	after, err := mergeTask(step.After, step.Before, currentTask)
	if err == nil {
		d.putTask(step.ID, after)
	}
	return err
}

// reblockLaterDependents restores the edges to each task that steps completed, for the dependents that were added after
// its completion.
func (d *draft) reblockLaterDependents(steps []Step) {
	firstStepByID := map[ID]Step{}
	for _, step := range slices.Backward(steps) {
		firstStepByID[step.ID] = step
	}
	var reopenedIDs []ID
	for id, step := range firstStepByID {
		if d.Rules.RemovesCompletedBlockers && step.Before != nil && step.Before.Status != Completed && d.isCompleted(id) {
			reopenedIDs = append(reopenedIDs, id)
		}
	}
	if len(reopenedIDs) > 0 {
		isWritten := func(e edge) bool { return firstStepByID[e.task].ID != "" }
		d.addRemovedEdges(lists.RemoveFunc(d.listRemovedEdgesTo(reopenedIDs), isWritten))
	}
}

// redirectToSuccessor returns step retargeted at the task's latest successor if the task has since become a tombstone.
func (d *draft) redirectToSuccessor(step Step) Step {
	currentTask := d.getTask(step.ID)
	if currentTask == nil || !currentTask.IsTombstone || step.Before == nil || step.After == nil || step.After.IsTombstone {
		return step
	}
	before, after := *step.Before, *step.After
	after.ID = d.Graph.ResolveSuccessor(step.ID)
	before.ID = after.ID
	return Step{ID: after.ID, Before: &before, After: &after}
}

// revertAutomaticStart returns current reset to its unstarted state if it was started only as a result of the
// assignment, so that undoing the assignment also undoes the start.
func revertAutomaticStart(currentTask, assigned *Task) *Task {
	if assigned.Status.Public() != Pending || assigned.OwnerSource != ViaAssignment || !currentTask.IsInProgressBy(assigned.Owner) || currentTask.OwnerSource == ViaClaim {
		return currentTask
	}
	unstarted := *currentTask
	unstarted.resetAttemptState()
	unstarted.Status = assigned.Status
	return &unstarted
}

// validateRevert enforces for an undo the dependency invariants that all other edits maintain.
func (d *draft) validateRevert(reverted Outcome) error {
	wasCompleted := lists.ToSet(reverted.CompletedBlockerIDs)
	wasMissing := lists.ToSet(reverted.MissingBlockerIDs)
	for _, e := range d.listAddedEdges() {
		switch {
		case d.getTask(e.blocker) == nil && !wasMissing[e.blocker]:
			return newValidationError(i18n.ErrBlockerDeleted(d.formatID(e.task), string(e.blocker)))
		case d.Rules.RemovesCompletedBlockers && d.isCompleted(e.blocker) && !wasCompleted[e.blocker]:
			return newValidationError(i18n.ErrBlockerCompleted(d.formatID(e.task), d.formatID(e.blocker)))
		}
	}
	var completedIDs []ID
	for _, id := range d.listWrittenIDs() {
		switch before, t := d.Graph.Task(id), d.getTask(id); {
		case t == nil:
			if dependentIDs := d.listDependents(id); len(dependentIDs) > 0 {
				return newValidationError(i18n.ErrTaskHasNewDependents(d.Graph.FormatIDs(dependentIDs), d.formatID(id)))
			}
		case d.Rules.RemovesCompletedBlockers && t.Status == Completed && (before == nil || before.Status != Completed):
			completedIDs = append(completedIDs, id)
		}
	}
	wasStale := lists.ToSet(reverted.StaleDependentIDs)
	for dependent, blockers := range groupByTask(d.listEdgesTo(completedIDs)) {
		if !wasStale[dependent] {
			d.removeCompletedBlockers(dependent, blockers...)
		}
	}
	return nil
}
