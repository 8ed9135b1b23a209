package store

import (
	"cmp"
	"context"
	"errors"

	"taskboard/internal/i18n"
	"taskboard/internal/statedir"
	"taskboard/model"
)

// Errors returned when there is no edit to undo or redo.
var (
	ErrNothingToUndo = i18n.ErrNoEditToUndo.Err()
	ErrNothingToRedo = i18n.ErrNoEditToRedo.Err()
)

// Undo reverts the edit in receipt, restoring the files byte for byte. To redo, pass the returned receipt to Undo.
func (s *Store) Undo(ctx context.Context, receipt Receipt) (Receipt, error) {
	return s.Apply(ctx, Request{Edit: model.Revert{Outcome: receipt.Outcome}, undoTarget: &receipt})
}

// isPermanentFailure reports whether err rejects an undo permanently. The next undo skips such an edit, which would
// otherwise block undoing all earlier ones.
func isPermanentFailure(err error) bool {
	validationErr, ok := errors.AsType[*model.ValidationError](err)
	return ok && validationErr.Rule != model.ReadableFiles
}

// UndoLast reverts the last user edit in this directory's history, from any board or command. An interrupted
// edit counts as the last one.
func (s *Store) UndoLast(ctx context.Context) (Receipt, error) {
	if s.history == nil {
		return Receipt{}, i18n.ErrUndoRequiresHistory.Err()
	}
	notes, err := s.RecoverInterruptedEdit(ctx)
	if err != nil {
		return Receipt{}, err
	}
	if len(notes) > 0 && notes[0].Equal(i18n.InterruptedEditRolledBack) {
		return Receipt{Outcome: model.Outcome{Report: notes[0], Summary: notes[0].String()}}, nil
	}
	last, err := s.history.FindLastReceipt()
	if last == nil {
		return Receipt{}, cmp.Or(err, ErrNothingToUndo)
	}
	if last.IsEmpty() {
		return Receipt{}, i18n.ErrUndoDataExpired.Err()
	}
	return s.Undo(ctx, Receipt(*last))
}

// UndoStack provides undo and redo for the edits applied through it, such as one board's. It is not safe for concurrent
// use.
type UndoStack struct {
	store        *Store
	undos, redos []Receipt
	// projectKey identifies the project in which the edits were applied.
	projectKey string
}

// NewUndoStack returns an empty stack. It works with the history disabled.
func (s *Store) NewUndoStack() *UndoStack { return &UndoStack{store: s} }

// Apply applies request and pushes its receipt onto the undo stack.
func (u *UndoStack) Apply(ctx context.Context, request Request) (Receipt, error) {
	receipt, err := u.store.Apply(ctx, request)
	if len(receipt.Steps) > 0 || err == nil && !receipt.IsEmpty() {
		u.resetIfProjectChanged()
		u.undos = append(u.undos, receipt)
		u.redos = nil
	}
	return receipt, err
}

// Undo reverts the most recent edit that has not been undone.
func (u *UndoStack) Undo(ctx context.Context) (Receipt, error) {
	u.resetIfProjectChanged()
	if len(u.undos) == 0 {
		return Receipt{}, ErrNothingToUndo
	}
	return u.revertTop(ctx, &u.undos, &u.redos)
}

// Redo reapplies the most recently undone edit.
func (u *UndoStack) Redo(ctx context.Context) (Receipt, error) {
	u.resetIfProjectChanged()
	if len(u.redos) == 0 {
		return Receipt{}, ErrNothingToRedo
	}
	return u.revertTop(ctx, &u.redos, &u.undos)
}

// resetIfProjectChanged clears both stacks if the store's path now belongs to a different project.
func (u *UndoStack) resetIfProjectChanged() {
	if projectKey := statedir.GetIdentity(u.store.dir).Key(); projectKey != u.projectKey {
		*u = UndoStack{store: u.store, projectKey: projectKey}
	}
}

// revertTop undoes the top receipt of from, and pushes the inverse receipt onto to.
func (u *UndoStack) revertTop(ctx context.Context, from, to *[]Receipt) (Receipt, error) {
	top := len(*from) - 1
	receipt, err := u.store.Undo(ctx, (*from)[top])
	if err == nil || isPermanentFailure(err) {
		*from = (*from)[:top]
	}
	if err == nil {
		*to = append(*to, receipt)
	}
	return receipt, err
}
