package model

import "taskboard/internal/i18n"

// Rule identifies the validation rule that an edit violated, so that a caller can offer an alternative.
type Rule uint8

// The rules that a ValidationError can report.
const (
	OtherRule Rule = iota
	NoCycles
	OwnerOnly
	// ReadableFiles is violated only while a file has a FileError.
	ReadableFiles
)

// ValidationError reports that an edit violates a rule. Nothing was changed.
type ValidationError struct {
	Rule   Rule
	Reason Message
}

// Message implements i18n.LocalizedError.
func (e *ValidationError) Message() Message { return e.Reason }

func (e *ValidationError) Error() string { return e.Reason.String() }

func (r Rule) newError(reason Message) error { return &ValidationError{Rule: r, Reason: reason} }

func newValidationError(reason Message) error { return OtherRule.newError(reason) }

// BlockedError rejects starting or completing a task that is not ready. SetStatus.Force overrides it.
type BlockedError struct{ Reason Message }

// Message implements i18n.LocalizedError.
func (e *BlockedError) Message() Message { return e.Reason }

func (e *BlockedError) Error() string { return e.Reason.String() }

// UnknownTaskError reports that ID matches no task.
type UnknownTaskError struct {
	ID ID
	// SubjectMatchID is the task whose subject was passed instead of its ID, if any.
	SubjectMatchID ID
}

// Message implements i18n.LocalizedError.
func (e *UnknownTaskError) Message() Message {
	if e.SubjectMatchID != "" {
		return i18n.ErrSubjectUsedAsID(string(e.ID), string(e.SubjectMatchID))
	}
	return i18n.ErrTaskNotFound(string(e.ID))
}

func (e *UnknownTaskError) Error() string { return e.Message().String() }
