package model

import (
	"cmp"
	"time"

	"taskboard/internal/i18n"
)

// Rules describes the format-specific agent behaviour that affects how edits are planned.
type Rules struct {
	// RemovesCompletedBlockers is true if agents start a task only when its BlockedBy is empty, so completing a task
	// must remove its ID from every BlockedBy.
	RemovesCompletedBlockers bool
	// UsesBlockedStatus is true if agents check only the status, so a pending task with an unfinished blocker must have
	// the status "blocked".
	UsesBlockedStatus bool
	// CompletesInOrder is true if a task cannot be completed before its blockers, even with SetStatus.Force.
	CompletesInOrder bool
	// IgnoresHolds is true if agents may start a task that is held or cancelled.
	IgnoresHolds bool
}

// Actor identifies the author of an edit.
type Actor struct {
	// Name is empty for the interactive user. A named actor may change the status only of tasks that are unowned or
	// that it owns.
	Name string
	// Agent is true if an agent makes the edit. Undo skips such edits.
	Agent bool
}

// UnnamedAgent is the default name of an agent, and the owner value that an agent without a team writes.
const UnnamedAgent = "agent"

// Context is the state against which an edit is planned.
type Context struct {
	// Graph may be nil for an empty plan.
	Graph      *Graph
	FileErrors FileErrors
	Rules      Rules
	Actor      Actor
	Now        time.Time
	// ConvertIDs lists the tasks that Convert recreates in the agents' format.
	ConvertIDs []ID
	// AllocateID returns the ID for a new task, and an optional note for the user. If it is nil, new tasks get the
	// lowest unused numbers from the task count up.
	AllocateID func() (id ID, note Message)
	// FormatOwner formats an owner name as the agents write it. UnsupportedReason returns why the file format cannot
	// store a field, or the zero message if it can. Either may be nil.
	FormatOwner       func(name string) string
	UnsupportedReason func(Field) Message
	// IsReservedOwner reports whether name cannot be given to a task as its owner. IsTransientOwner reports whether name
	// identifies one process, so that it is dropped from a task that is not in progress. Either may be nil.
	IsReservedOwner, IsTransientOwner func(name string) bool
	// CheckCancelled returns an error once planning should stop. It may be nil.
	CheckCancelled func() error
	// LookupFormerDependents maps each of blockers to the tasks whose removed edge to it is recorded only in the history.
	// It may be nil.
	LookupFormerDependents func(blockers []ID) map[ID][]ID
}

// Edit is a requested change. The board, the commands and the MCP tools all build these values. IDs in an edit may have
// any form that Graph.Resolve accepts.
type Edit interface {
	planSteps(d *draft) error
}

// Step is the write of one task. Before is nil for a new task, After for a deleted one.
type Step struct {
	ID     ID    `json:"id"`
	Before *Task `json:"before,omitzero"`
	After  *Task `json:"after,omitzero"`
}

// Outcome is a planned edit.
type Outcome struct {
	// Steps are ordered so that an interruption after any step unblocks no task prematurely.
	Steps []Step `json:"steps"`
	// Task is the edit's first target, such as the task created or claimed.
	Task ID `json:"task"`
	// Report describes the result, such as "4 done, 5 and 7 are ready". Summary is Report in English.
	Report  Message `json:"-"`
	Summary string  `json:"summary"`
	// Notes describe side effects that the user may not expect.
	Notes []Message `json:"-"`
	// UnblockedIDs lists the other tasks that became ready. BlockedByCancelledIDs lists the tasks left depending on a
	// cancelled task.
	UnblockedIDs          []ID `json:"-"`
	BlockedByCancelledIDs []ID `json:"-"`
	// AddedIDs lists the new tasks in input order.
	AddedIDs []ID `json:"-"`
	// HoldsAll is true if the edit puts every pending task on hold.
	HoldsAll    bool        `json:"-"`
	PauseChange PauseChange `json:"pause,omitzero"`
	// OutgoingMessages are the messages that the edit requests to send.
	OutgoingMessages []SendMessage `json:"says,omitempty"`

	// OriginalReport is the edit's Report or, for an undo or redo, the Report of the original edit.
	OriginalReport Translations `json:"original,omitzero"`
	// IsUndo is true if this edit reverts the original edit.
	IsUndo bool `json:"isUndo,omitzero"`

	// The remaining fields let an undo restore exactly the inconsistencies that existed before the edit.

	// CompletedBlockerIDs and MissingBlockerIDs list the removed blockers that were already completed and that did not
	// exist, respectively.
	CompletedBlockerIDs []ID `json:"inert,omitempty"`
	MissingBlockerIDs   []ID `json:"absent,omitempty"`
	// StaleDependentIDs lists the tasks that still had a completed blocker in BlockedBy when the edit reopened that
	// blocker.
	StaleDependentIDs []ID `json:"stale,omitempty"`
}

// IsEmpty reports whether the edit changes no task, sends no message and neither starts nor ends a pause.
func (o Outcome) IsEmpty() bool {
	return len(o.Steps) == 0 && len(o.OutgoingMessages) == 0 && o.PauseChange == ""
}

// Plan validates edit against c and computes the writes that it requires. It modifies no task.
func Plan(c Context, edit Edit) (Outcome, error) {
	d := newDraft(c)
	if d.isReservedOwner(d.Actor.Name) {
		return Outcome{}, newValidationError(i18n.ErrReservedOwnerName(d.Actor.Name))
	}
	_, d.isReverting = edit.(Revert)
	d.extendPause()
	if err := edit.planSteps(d); err != nil {
		return Outcome{}, err
	}
	if err := cmp.Or(d.updateGroups(), d.validateNoCycles(), d.validateSupportedFields(), d.validateReadableFiles()); err != nil {
		return Outcome{}, err
	}
	d.warnIgnoredHolds()
	d.buildSummary()
	return d.outcome, nil
}

// ValidateSteps applies Plan's final checks to steps that were modified after planning. It allows a cycle if c.Graph
// already has one, because moving a task to a new ID recreates the cycles that pass through it.
func ValidateSteps(c Context, steps []Step) error {
	d := newDraft(c)
	d.outcome.Steps = steps
	for _, step := range steps {
		d.changedByID[step.ID] = step.After
	}
	for _, e := range d.listAddedEdges() {
		d.addedDependentsByBlocker[e.blocker] = append(d.addedDependentsByBlocker[e.blocker], e.task)
	}
	if err := d.validateNoCycles(); err != nil && len(d.Graph.FindCycles()) == 0 {
		return err
	}
	return cmp.Or(d.validateSupportedFields(), d.validateReadableFiles())
}

func (d *draft) validateReadableFiles() error {
	for _, step := range d.outcome.Steps {
		if fileErr := d.FileErrors.FindByID(step.ID); fileErr != nil {
			return ReadableFiles.newError(fileErr.Message())
		}
	}
	return nil
}

// Precondition rejects the Sequence that contains it if Expected.ID now identifies a different task, or if any of
// UnchangedFields differs from its value in Expected. A change to the notes alone is no change to the description.
type Precondition struct {
	Expected        *Task
	UnchangedFields []Field
}

func (e Precondition) planSteps(d *draft) error {
	t := d.getTask(e.Expected.ID)
	switch fileErr := d.FileErrors.FindByID(e.Expected.ID); {
	case fileErr != nil:
		return ReadableFiles.newError(fileErr.Message())
	case t == nil:
		return newValidationError(i18n.ErrTaskDeleted(string(e.Expected.ID)))
	case !t.IsSameTask(e.Expected):
		return newValidationError(i18n.ErrTaskReplaced(d.formatID(t.ID), t.Subject))
	}
	for _, field := range e.UnchangedFields {
		if !field.Equal(t, e.Expected) && (field != DescriptionField || t.Body() != e.Expected.Body()) {
			return newValidationError(i18n.ErrConcurrentFieldEdit(field.Name(), d.formatID(t.ID)))
		}
	}
	return nil
}
