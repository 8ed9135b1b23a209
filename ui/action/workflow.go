package action

import (
	"errors"
	"slices"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/ui/dialog"
	"taskboard/ui/session"
)

// Actions that change task status or ownership, or send messages to agents.
var (
	MarkPending      = registerBulkEdit(newWorkflowAction("pending", "1", i18n.KeyPending, i18n.HelpRowStatus), newMoveHandler(session.PendingColumn))
	MarkRunning      = registerBulkEdit(newWorkflowAction("start", "2", i18n.KeyInProgress, i18n.HelpRowStatus), newMoveHandler(session.RunningColumn))
	MarkDone         = registerBulkEdit(newWorkflowAction("done", "3", i18n.KeyDone, i18n.HelpRowStatus), newMoveHandler(session.DoneColumn))
	ShiftLeft        = registerBulkEdit(newWorkflowAction("shift-left", "H", i18n.KeyShiftLeft, i18n.HelpRowShiftColumn), newShiftHandler(-1))
	ShiftRight       = registerBulkEdit(newWorkflowAction("shift-right", "L", i18n.KeyShiftRight, i18n.HelpRowShiftColumn), newShiftHandler(1))
	Assign           = registerBulkEdit(newWorkflowAction("assign", "a", i18n.KeyAssign, i18n.KeyAssign, model.OwnerField), newBulkDialogHandler(dialog.OpenAssignPicker))
	Release          = registerBulkEdit(newWorkflowAction("release", "r", i18n.KeyReleaseOrRetry, i18n.KeyReleaseOrRetry), releaseTasks)
	ReleaseOwner     = registerTaskEdit(newWorkflowAction("release-owner", "R", i18n.KeyReleaseOwner, i18n.KeyReleaseOwner, model.OwnerField), releaseOwner)
	Hold             = registerBulkEdit(newWorkflowAction("hold", "c", i18n.KeyHold, i18n.HelpRowHold, model.OwnerField), toggleHold)
	HoldAll          = registerPlanEdit(newWorkflowAction("hold-all", "P", i18n.KeyHoldAll, i18n.HelpRowHold, model.OwnerField), togglePause)
	Fail             = registerBulkEdit(newWorkflowAction("fail", "F", i18n.KeyFail, i18n.KeyFail), failTasks)
	AddNote          = registerBulkEdit(newWorkflowAction("note", "m", i18n.KeyNote, i18n.HelpRowNoteAnswer, model.DescriptionField), newBulkDialogHandler(dialog.OpenNotePrompt))
	AnswerQuestion   = registerTaskEdit(newWorkflowAction("answer", "Q", i18n.KeyAnswer, i18n.HelpRowNoteAnswer, model.DescriptionField), newTaskDialogHandler(dialog.OpenAnswerPrompt), requireOpenQuestion)
	DeleteNote       = registerTaskEdit(newWorkflowAction("delete-note", "M", i18n.KeyDeleteNote, i18n.KeyDeleteNote, model.DescriptionField), newTaskDialogHandler(dialog.OpenDeleteNotePicker), requireNotes)
	SendMessage      = registerPlanEdit(newWorkflowAction("say", "s", i18n.KeySendMessage, i18n.HelpRowSendMessage), newDialogHandler(dialog.OpenRecipientPicker), requireRecipient)
	BroadcastMessage = registerPlanEdit(newWorkflowAction("say-all", "S", i18n.KeyBroadcast, i18n.HelpRowSendMessage), newDialogHandler(dialog.OpenBroadcastPrompt), requireRecipient)
)

func newWorkflowAction(name, key string, help, helpLine i18n.Message, writtenFields ...model.Field) Action {
	action := newEditingAction(name, key, help, helpLine, writtenFields...)
	action.Group = WorkflowGroup
	return action
}

func registerPlanEdit(action Action, handler func(Context) tea.Cmd, preconditions ...Condition) *Action {
	action.Run = handler
	action.Preconditions = append(action.Preconditions, preconditions...)
	return registerEdit(action)
}

func newMoveHandler(column session.Column) bulkEditHandler {
	return func(ctx Context, tasks []*model.Task) tea.Cmd { return setStatus(ctx, tasks, column, false) }
}

// newShiftHandler returns a handler that moves tasks by columnOffset from the column of the first task, so that all
// marked cards move to the same column.
func newShiftHandler(columnOffset session.Column) bulkEditHandler {
	return func(ctx Context, tasks []*model.Task) tea.Cmd {
		column := session.GetColumn(tasks[0].Status) + columnOffset
		return setStatus(ctx, tasks, max(session.PendingColumn, min(column, session.DoneColumn)), false)
	}
}

// DropCard moves task to column at the end of a mouse drag.
func DropCard(ctx Context, task *model.Task, column session.Column) tea.Cmd {
	if _, isWritable := ctx.Session.RequireWritable(); !isWritable {
		return nil
	}
	return setStatus(ctx, []*model.Task{task}, column, false)
}

// setStatus moves tasks to column. The cursor stays in its current column, so that the next key applies to the next
// card.
func setStatus(ctx Context, tasks []*model.Task, column session.Column, force bool) tea.Cmd {
	s := ctx.Session
	if column != session.PendingColumn {
		tasks = filterApplicable(tasks, isUnfinished)
	}
	firstTask := tasks[0]
	if len(tasks) == 1 && column != session.GetColumn(firstTask.Status) {
		s.SelectAdjacentCard(firstTask.ID)
	}
	selectedID := s.SelectedID()
	onRejected := func(err error) {
		if len(tasks) == 1 && s.SelectedID() == selectedID {
			s.RevealTask(firstTask.ID)
		}
		if _, isBlocked := errors.AsType[*model.BlockedError](err); !isBlocked {
			s.ShowError(i18n.FromError(err))
			return
		}
		prompt := i18n.ConfirmForceStart(err)
		confirmOption := dialog.Option{Key: "y", ActionLabel: i18n.DialogHintStartTask, OnSelect: func() tea.Cmd { return setStatus(ctx, tasks, column, true) }}
		if column == session.DoneColumn {
			prompt = i18n.ConfirmForceComplete(err)
			confirmOption.ActionLabel = i18n.DialogHintCompleteTask
		}
		dialog.OpenConfirmation(ctx.Context, dialog.Confirmation{Text: prompt, Options: []dialog.Option{confirmOption}, RejectionErr: err})
	}
	buildEdit := func(task *model.Task) model.Edit {
		return model.SetStatus{ID: task.ID, Status: column.Status(), Force: force}
	}
	return s.SubmitEdit(session.EditRequest{Edit: session.GuardEdits(tasks, buildEdit), OnRejected: onRejected})
}

func releaseTasks(ctx Context, tasks []*model.Task) tea.Cmd {
	return ctx.Session.ApplyEdit(session.GuardEdits(filterApplicable(tasks, isUnfinished), func(task *model.Task) model.Edit {
		if task.Status == model.Failed {
			return model.Retry{ID: task.ID}
		}
		return model.Release{ID: task.ID}
	}))
}

func releaseOwner(ctx Context, n *model.Node) tea.Cmd {
	if n.Task.Owner == "" {
		dialog.OpenReleaseOwnerPicker(ctx.Context)
		return nil
	}
	return ctx.Session.ApplyEdit(model.ReleaseOwner{Owner: n.Task.Owner})
}

func canHold(task *model.Task) bool {
	return task.Status == model.InProgress || task.Status.Public() == model.Pending && !task.IsHeld()
}

// toggleHold holds tasks. It resumes them only if none can be held, so that a mixed selection never resumes a task
// unexpectedly.
func toggleHold(ctx Context, tasks []*model.Task) tea.Cmd {
	if slices.ContainsFunc(tasks, (*model.Task).IsHeld) && !slices.ContainsFunc(tasks, canHold) {
		buildResumeEdit := func(task *model.Task) model.Edit { return model.Resume{ID: task.ID} }
		return ctx.Session.ApplyEdit(session.GuardEdits(filterApplicable(tasks, (*model.Task).IsHeld), buildResumeEdit))
	}
	buildHoldEdit := func(task *model.Task) model.Edit { return model.Hold{ID: task.ID} }
	return ctx.Session.ApplyEdit(session.GuardEdits(filterApplicable(tasks, canHold), buildHoldEdit))
}

func togglePause(ctx Context) tea.Cmd {
	if ctx.Session.Graph.IsPaused() {
		return ctx.Session.ApplyEdit(model.EndPause{})
	}
	return ctx.Session.ApplyEdit(model.HoldAll{})
}

func failTasks(ctx Context, tasks []*model.Task) tea.Cmd {
	if !ctx.Session.OfferImportIfWritten() {
		dialog.OpenFailPrompt(ctx.Context, filterApplicable(tasks, isUnfinished))
	}
	return nil
}
