package session

import (
	"context"
	"errors"
	"slices"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/store"
	"taskboard/store/format"
)

// EditRequest is an edit with callbacks for its result.
type EditRequest struct {
	Edit model.Edit
	// Format is the format to use if the directory does not have one yet.
	Format *format.Format
	// StatusNames maps statuses that appear in no task file to the names that the agents use for them.
	StatusNames map[model.Status]string
	// OnRejected, if set, is called instead of displaying the error in the status line.
	OnRejected func(error)
	OnApplied  func(store.Receipt) tea.Cmd
}

// GuardEdit makes edit conditional on displayedTask, so that it cannot apply to a different task that has the same ID
// at write time.
func GuardEdit(displayedTask *model.Task, edit model.Edit) model.Edit {
	return model.Sequence{model.Precondition{Expected: displayedTask}, edit}
}

// GuardEdits is like GuardEdit for several tasks. It combines the result of buildEdit for each task into one edit.
func GuardEdits(displayedTasks []*model.Task, buildEdit func(*model.Task) model.Edit) model.Edit {
	sequence := make(model.Sequence, 2*len(displayedTasks))
	for i, task := range displayedTasks {
		sequence[i] = model.Precondition{Expected: task}
		sequence[len(displayedTasks)+i] = buildEdit(task)
	}
	return sequence
}

// PreviewEdit plans edit against the session's graph without writing. edit must not create a task.
func (s *Session) PreviewEdit(edit model.Edit) (model.Outcome, error) {
	return model.Plan(model.Context{Graph: s.Graph, FileErrors: s.State.FileErrors, Rules: s.State.Format.Rules(), Now: s.Now()}, edit)
}

// ApplyEdit queues edit and reports the result in the status line.
func (s *Session) ApplyEdit(edit model.Edit) tea.Cmd { return s.SubmitEdit(EditRequest{Edit: edit}) }

// SubmitEdit queues request after any pending edits.
func (s *Session) SubmitEdit(request EditRequest) tea.Cmd {
	return s.enqueueWrite(request, func(stack *store.UndoStack, ctx context.Context) (store.Receipt, error) {
		return stack.Apply(ctx, store.Request{Edit: request.Edit, Format: request.Format, StatusNames: request.StatusNames})
	})
}

// Undo reverts the last edit made in this session.
func (s *Session) Undo() tea.Cmd { return s.submitRevert((*store.UndoStack).Undo, i18n.ErrUndoFailed) }

// Redo reapplies the last undone edit.
func (s *Session) Redo() tea.Cmd { return s.submitRevert((*store.UndoStack).Redo, i18n.ErrRedoFailed) }

func (s *Session) submitRevert(operation writeOperation, formatError func(error) i18n.Message) tea.Cmd {
	onRejected := func(err error) {
		switch {
		case errors.Is(err, store.ErrNothingToUndo):
			s.ShowError(i18n.ErrUndoStackEmpty)
		case errors.Is(err, store.ErrNothingToRedo):
			s.ShowError(i18n.ErrRedoStackEmpty)
		default:
			s.ShowError(formatError(err))
		}
	}
	return s.enqueueWrite(EditRequest{OnApplied: s.SelectEditedTask, OnRejected: onRejected}, operation)
}

// SelectEditedTask selects receipt.Task once it is loaded. It can be used as EditRequest.OnApplied.
func (s *Session) SelectEditedTask(receipt store.Receipt) tea.Cmd {
	s.RevealWhenLoaded(receipt.Task)
	return nil
}

// RequireWritable returns the directory that receives edits. If the session is read-only, it displays the reason in the
// status line and returns false.
func (s *Session) RequireWritable() (*Directory, bool) {
	if !s.IsEditable() {
		s.ShowError(s.ReadOnlyReason())
		return nil, false
	}
	return s.Directory()
}

// writeOperation performs a write through the undo stack.
type writeOperation func(*store.UndoStack, context.Context) (store.Receipt, error)

func (s *Session) enqueueWrite(request EditRequest, operation writeOperation) tea.Cmd {
	d, isWritable := s.RequireWritable()
	if !isWritable {
		return nil
	}
	return d.writer.enqueue(func(ctx context.Context) Msg {
		receipt, err := operation(d.undoStack, ctx)
		msg := s.NewMsg(func() tea.Cmd { return s.handleEditResult(request, receipt, err) })
		// An empty undo or redo stack, or a cancellation, does not count as a failed edit.
		if !errors.Is(err, context.Canceled) && !errors.Is(err, store.ErrNothingToUndo) && !errors.Is(err, store.ErrNothingToRedo) {
			msg.editErr = err
		}
		return msg
	}, s.newProgressMsg)
}

func (s *Session) newProgressMsg(progress i18n.Message, awaitNext tea.Cmd) Msg {
	return s.NewMsg(func() tea.Cmd {
		s.ShowStatus(progress)
		s.status.IsProgress = true
		return awaitNext
	})
}

// CancelSlowEdit cancels the running edit if it has reported progress, and reports whether it did so.
func (s *Session) CancelSlowEdit() bool {
	d, isLive := s.Directory()
	if !isLive {
		return false
	}
	cancel := d.writer.cancelSlowJob.Load()
	if cancel != nil {
		(*cancel)()
	}
	return cancel != nil
}

func (s *Session) handleEditResult(request EditRequest, receipt store.Receipt, err error) tea.Cmd {
	unknownErr, needsStatusName := errors.AsType[format.UnknownStatusWordError](err)
	switch {
	case needsStatusName && request.Edit != nil:
		s.statusNameRequest = &StatusNameRequest{Status: unknownErr.Status, Request: request, Cancel: func() { s.reportRejection(request, err) }}
	case errors.Is(err, context.Canceled):
		s.ShowStatus(i18n.EditCancelled)
	case isImportRequired(err) && request.OnRejected == nil:
		s.OfferImportIfWritten()
	case err != nil:
		s.reportRejection(request, err)
	default:
		s.ShowStatus(receipt.Report, receipt.Notes...)
		if slices.ContainsFunc(receipt.Steps, func(operation model.Step) bool { return s.IsMarked(s.Graph.ResolveSuccessor(operation.ID)) }) {
			s.ClearMarks()
		}
		if request.OnApplied != nil {
			return request.OnApplied(receipt)
		}
	}
	return nil
}

func (s *Session) reportRejection(request EditRequest, err error) {
	if request.OnRejected != nil {
		request.OnRejected(err)
	} else {
		s.ShowError(i18n.FromError(err))
	}
}

// StatusNameRequest holds an edit that can be resubmitted once the user supplies the agents' name for Status.
type StatusNameRequest struct {
	Status  model.Status
	Request EditRequest
	// Cancel reports the edit as rejected.
	Cancel func()
}

// PopStatusNameRequest returns and clears the pending StatusNameRequest. It returns nil if there is none.
func (s *Session) PopStatusNameRequest() *StatusNameRequest {
	request := s.statusNameRequest
	s.statusNameRequest = nil
	return request
}
