package model

import (
	"slices"
	"time"

	"taskboard/internal/i18n"
	"taskboard/model/internal/lists"
)

// SetStatus starts, completes or reopens a task.
type SetStatus struct {
	ID     ID
	Status Status
	// Force allows starting or completing a task that has unmet blockers.
	Force bool
	// Result is the output of a completed task, which is passed to its dependents.
	Result string
	// DefersCleanup leaves a completed task in the BlockedBy of its pending, unassigned dependents, until a Claim or
	// FinishCleanup removes it.
	DefersCleanup bool
}

func (e SetStatus) planSteps(d *draft) error {
	t, err := d.findOwnedTarget(e.ID)
	if err != nil {
		return err
	}
	if err := e.validateTransition(d, t); err != nil {
		return err
	}
	switch e.Status {
	case Completed:
		d.reportUnreadNotes(t)
		d.appendOptionalNote(t, ResultNote, e.Result)
		if e.DefersCleanup {
			d.markCompleted(t)
			d.releaseEdges(lists.RemoveFunc(d.listEdgesTo([]ID{t.ID}), d.canDeferCleanup))
		} else {
			d.completeTask(t)
		}
	case InProgress:
		d.startTask(t)
	case Pending:
		if t.IsHeld() {
			d.appendReport(i18n.ErrTaskHeld(d.formatID(t.ID)))
			return nil
		}
		d.transitionTask(t, Pending, t.Owner)
		d.markNotesReopened(t)
	}
	d.reportStatusChange(t, e.Status)
	return nil
}

func (e SetStatus) validateTransition(d *draft, t *Task) error {
	switch {
	case !e.Status.IsStandard():
		return newValidationError(i18n.ErrInvalidStatus(string(e.Status)))
	case t.IsHeld() && d.Actor.Agent:
		return OwnerOnly.newError(i18n.ErrTaskHeld(d.formatID(t.ID)))
	case e.Status == Pending || e.Status == t.Status:
		return nil
	case t.Status.IsFinished():
		return newValidationError(i18n.ErrReopenRequired(d.formatID(t.ID), t.Status.Name()))
	case e.Status == Completed && d.Rules.CompletesInOrder && len(d.listUnmetBlockers(t)) > 0:
		return newValidationError(i18n.ErrBlockersMustCompleteFirst(d.formatID(t.ID), d.Graph.FormatIDs(d.listUnmetBlockers(t))))
	case e.Force, e.Status == Completed && (t.Status == InProgress || !slices.ContainsFunc(d.listUnmetBlockers(t), d.remainsUnfinished)):
		return nil
	}
	return d.validateUnblocked(t)
}

// markNotesReopened appends a ReopenedNote to a finished task, so that its result and answers are not attributed to the
// next attempt.
func (d *draft) markNotesReopened(before *Task) {
	lastNote := before.FindLatestNote(ResultNote, FailureNote, QuestionNote, AnswerNote, ReopenedNote)
	if before.Status.IsFinished() && lastNote.Kind != "" && lastNote.Kind != ReopenedNote {
		d.appendOptionalNote(before, ReopenedNote, "What is above is from an earlier run.")
	}
}

// startTask sets t to InProgress. If the actor has a name, this is recorded as its claim.
func (d *draft) startTask(t *Task) {
	if d.Actor.Name == "" {
		d.transitionTask(t, InProgress, t.Owner)
		return
	}
	d.transitionTask(t, InProgress, d.Actor.Name)
	d.updateTask(t.ID, func(t *Task) {
		t.OwnerSource = ViaClaim
		t.ReadNoteCount = len(t.ParseNotes())
	})
}

// reportUnreadNotes adds to the outcome the notes that others appended to t after the agent claimed it.
func (d *draft) reportUnreadNotes(t *Task) {
	if t.Status != InProgress || !d.Actor.Agent {
		return
	}
	notes := t.ParseNotes()
	for _, note := range notes[min(t.ReadNoteCount, len(notes)):] {
		if note.Kind == PlainNote && !t.IsOwnedBy(note.Author) {
			d.addNote(i18n.UnreadNote(note.Author, note.Text))
		}
	}
}

func (d *draft) reportStatusChange(before *Task, status Status) {
	changedMessage, unchangedMessage := i18n.TaskResetToPending, i18n.TaskAlreadyPending
	switch {
	case status == Completed:
		changedMessage, unchangedMessage = i18n.TaskDone, i18n.TaskAlreadyDone
	case status == InProgress:
		changedMessage, unchangedMessage = i18n.TaskStarted, i18n.TaskAlreadyInProgress
	case before.Status.IsFinished():
		changedMessage = i18n.TaskReopened
	}
	if before.Status == status {
		d.appendReport(unchangedMessage(d.formatID(before.ID)))
	} else {
		d.appendReport(changedMessage(d.formatID(before.ID)))
	}
}

func (d *draft) validateUnblocked(t *Task) error {
	if unmetIDs := d.listUnmetBlockers(t); len(unmetIDs) > 0 {
		return &BlockedError{i18n.TaskBlockersSet(d.formatID(t.ID), d.Graph.FormatIDs(unmetIDs))}
	}
	if t.ExternalBlocker.Key != "" {
		return &BlockedError{i18n.ErrTaskExternallyBlocked(d.formatID(t.ID), t.ExternalBlocker.Key, t.ExternalBlocker.Reason)}
	}
	if t.Status == Blocked {
		return &BlockedError{i18n.ErrTaskMarkedBlocked(d.formatID(t.ID))}
	}
	return nil
}

// findOwnedTarget is findTarget, but returns a validation error if the actor has a name and the task has a different
// owner.
func (d *draft) findOwnedTarget(inputID ID) (*Task, error) {
	t, err := d.findTarget(inputID)
	if err == nil && d.Actor.Name != "" && t.Owner != "" && !t.IsOwnedBy(d.Actor.Name) {
		return nil, OwnerOnly.newError(i18n.ErrOwnerMismatch(d.formatID(t.ID), t.Owner, d.Actor.Name))
	}
	return t, err
}

// completeTask writes the status before it updates the dependents, so that an interruption lets no task start
// prematurely.
func (d *draft) completeTask(t *Task) {
	d.markCompleted(t)
	d.releaseDependents(t.ID)
}

func (d *draft) markCompleted(t *Task) {
	d.updateTask(t.ID, func(t *Task) {
		t.resetAttemptState()
		t.Status = Completed
		t.HoldState = ""
		if d.isReservedOwner(t.Owner) {
			t.Owner = ""
		}
		t.HasSentinelOwner = false
	})
}

// canDeferCleanup reports whether e's dependent is pending and unassigned, so that no agent is waiting to start it.
func (d *draft) canDeferCleanup(e edge) bool {
	dependent := d.getTask(e.task)
	return dependent.Status == Pending && dependent.Owner == "" && dependent.IntendedOwner == ""
}

// FinishCleanup updates the dependents of the tasks that Owner has completed with SetStatus.DefersCleanup.
type FinishCleanup struct{ Owner string }

func (e FinishCleanup) planSteps(d *draft) error {
	if d.Rules.RemovesCompletedBlockers {
		d.releaseDependents(d.filterIDs(func(t *Task) bool { return t.Status == Completed && t.IsOwnedBy(e.Owner) })...)
	}
	return nil
}

func (t *Task) resetAttemptState() {
	t.ClaimedAt = time.Time{}
	t.ReadNoteCount = 0
	t.DescriptionSentTo = ""
	t.IntendedOwner = ""
	if t.IsOffered() {
		t.OwnerSource = ViaAssignment
	}
}

// clearBlockedStatus changes t's status from Blocked to Pending if it has no unmet blockers.
func (d *draft) clearBlockedStatus(t *Task) {
	if t.Status == Blocked && len(d.listUnmetBlockers(t)) == 0 {
		t.Status = Pending
	}
}

// transitionTask sets an unfinished status and the owner, and clears any hold. If t is completed, its removed edges are
// restored first.
func (d *draft) transitionTask(t *Task, status Status, owner string) {
	if t.Status == Completed && d.Rules.RemovesCompletedBlockers {
		d.restoreEdges(t)
	}
	if d.isReservedOwner(owner) || status != InProgress && d.isTransientOwner(owner) {
		owner = ""
	}
	d.updateTask(t.ID, func(t *Task) {
		if status != t.Status || owner != t.Owner {
			t.resetAttemptState()
		}
		if status == InProgress && !t.IsInProgressBy(owner) {
			t.ClaimedAt = d.Now
		}
		if owner != t.Owner {
			t.OwnerSource = ""
		}
		if t.WasStartedDespiteHold() {
			t.HoldState = "" // setting the status explicitly clears the ignored hold
			if d.isPaused && status == InProgress {
				t.HoldState = RunningInPause
			}
		}
		t.Status = status
		t.Owner = owner
		t.HasSentinelOwner = false
	})
}
