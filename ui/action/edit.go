package action

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/ui/dialog"
	"taskboard/ui/session"
)

// Actions that edit the plan's tasks and dependencies. They are available in every view.
var (
	NewTask       = registerEdit(Action{Name: "new", Keys: []string{"n"}, Help: i18n.KeyNewTask, Group: EditingGroup, Run: newDialogHandler(dialog.OpenNewTaskForm)})
	InsertAfter   = registerBulkEdit(newEditingAction("insert", "i", i18n.KeyInsertAfter, i18n.HelpRowInsert, model.BlockedByField), insertAfter)
	InsertBefore  = registerBulkEdit(newEditingAction("insert-before", "I", i18n.KeyInsertBefore, i18n.HelpRowInsert, model.BlockedByField), insertBefore)
	EditTask      = registerTaskEdit(newEditingAction("edit", "e", i18n.KeyEdit, i18n.HelpRowEdit), newTaskDialogHandler(dialog.OpenEditForm))
	OpenInEditor  = registerTaskEdit(newEditingAction("edit-outside", "E", i18n.KeyExternalEditor, i18n.HelpRowEdit), openInEditor)
	EditBlockers  = registerBulkEdit(newEditingAction("blockers", "b", i18n.KeyBlockers, i18n.HelpRowBlockers, model.BlockedByField), newBulkDialogHandler(dialog.OpenBlockersPicker))
	RemoveBlocker = registerTaskEdit(newEditingAction("cut", "x", i18n.KeyRemoveBlocker, i18n.HelpRowBlockers, model.BlockedByField), removeBlocker)
	SetPriority   = registerBulkEdit(newEditingAction("priority", "p", i18n.KeyPriority, i18n.HelpRowPriorityTimeout, model.PriorityField), newBulkDialogHandler(dialog.OpenPriorityPicker))
	SetLimits     = registerBulkEdit(newEditingAction("timeout", "T", i18n.KeyTimeout, i18n.HelpRowPriorityTimeout, model.TimeoutField), newBulkDialogHandler(dialog.OpenLimitsPrompt))
	CancelTask    = registerBulkEdit(newEditingAction("cancel", "X", i18n.KeyCancel, i18n.HelpRowCancelDelete), cancelTasks)
	DeleteTask    = registerBulkEdit(newEditingAction("delete", "D", i18n.KeyDelete, i18n.HelpRowCancelDelete), newBulkDialogHandler(dialog.ConfirmDelete))
	RestoreTask   = registerEdit(Action{Name: "restore", Keys: []string{"U"}, Help: i18n.KeyRestore, Group: EditingGroup, Run: newDialogHandler(dialog.OpenRestorePicker)})
	Undo          = registerEdit(Action{Name: "undo", Keys: []string{"u"}, Help: i18n.KeyUndo, HelpLine: i18n.HelpRowUndoRedo, Group: EditingGroup, Run: undoEdit})
	Redo          = registerEdit(Action{Name: "redo", Keys: []string{"ctrl+r"}, Help: i18n.KeyRedo, HelpLine: i18n.HelpRowUndoRedo, Group: EditingGroup, Run: redoEdit})
)

// newEditingAction returns an action in EditingGroup that requires the file format to support writtenFields.
func newEditingAction(name, key string, help, helpLine i18n.Message, writtenFields ...model.Field) Action {
	return Action{Name: name, Keys: []string{key}, Help: help, HelpLine: helpLine, Group: EditingGroup, Preconditions: []Condition{requireFieldSupport(writtenFields)}}
}

func registerEdit(action Action) *Action {
	action.IsEdit = true
	action.Preconditions = slices.Insert(action.Preconditions, 0, requireEditable)
	return Register(action)
}

// registerTaskEdit registers an action that edits the selected task and ignores marks.
func registerTaskEdit(action Action, handler func(Context, *model.Node) tea.Cmd, preconditions ...Condition) *Action {
	action.TargetsTask = true
	action.Preconditions = slices.Concat(action.Preconditions, []Condition{RequireSelectedTask, requireTaskFile}, preconditions)
	action.Run = func(ctx Context) tea.Cmd { return handler(ctx, ctx.Session.SelectedNode()) }
	return registerEdit(action)
}

// bulkEditHandler edits the marked tasks, or the selected task if none is marked. Blockers precede their dependents in
// the slice.
type bulkEditHandler func(Context, []*model.Task) tea.Cmd

func registerBulkEdit(action Action, handler bulkEditHandler) *Action {
	action.TargetsTask = true
	action.Preconditions = append(action.Preconditions, skipIfMarked(RequireSelectedTask), skipIfMarked(requireTaskFile))
	action.Run = func(ctx Context) tea.Cmd { return handler(ctx, ctx.TargetTasks()) }
	return registerEdit(action)
}

// newBulkDialogHandler returns a handler that calls openDialog with the target tasks. If the plan's format is a written
// one, which cannot store the edit, the handler requests the import dialog instead.
func newBulkDialogHandler(openDialog func(dialog.Context, []*model.Task)) bulkEditHandler {
	return func(ctx Context, tasks []*model.Task) tea.Cmd {
		if !ctx.Session.OfferImportIfWritten() {
			openDialog(ctx.Context, tasks)
		}
		return nil
	}
}

// newTaskDialogHandler is like newBulkDialogHandler, but passes only the selected task to openDialog.
func newTaskDialogHandler(openDialog func(dialog.Context, *model.Task)) func(Context, *model.Node) tea.Cmd {
	return func(ctx Context, n *model.Node) tea.Cmd {
		if !ctx.Session.OfferImportIfWritten() {
			openDialog(ctx.Context, n.Task)
		}
		return nil
	}
}

// filterApplicable returns the tasks for which isApplicable is true. If there are none, it returns tasks unchanged, so
// that the model reports the validation error.
func filterApplicable(tasks []*model.Task, isApplicable func(*model.Task) bool) []*model.Task {
	if !slices.ContainsFunc(tasks, isApplicable) {
		return tasks
	}
	return slices.DeleteFunc(slices.Clone(tasks), func(task *model.Task) bool { return !isApplicable(task) })
}

func isUnfinished(task *model.Task) bool { return !task.Status.IsFinished() }

func undoEdit(ctx Context) tea.Cmd { return ctx.Session.Undo() }

func redoEdit(ctx Context) tea.Cmd { return ctx.Session.Redo() }

func insertAfter(ctx Context, tasks []*model.Task) tea.Cmd {
	isPending := func(n *model.Node) bool { return n.Task.Status.Public() == model.Pending }
	dependents := ctx.Session.FindDependents(tasks, isPending)
	dialog.OpenInsertForm(ctx.Context, session.CollectIDs(tasks), dependents)
	return nil
}

func insertBefore(ctx Context, tasks []*model.Task) tea.Cmd {
	blockers := ctx.Session.FindBlockers(tasks, (*model.Node).IsUnfinished)
	dialog.OpenInsertForm(ctx.Context, blockers, session.CollectIDs(tasks))
	return nil
}

func cancelTasks(ctx Context, tasks []*model.Task) tea.Cmd {
	return dialog.CancelTasks(ctx.Context, filterApplicable(tasks, isUnfinished))
}

// RemoveDependency removes blocker from the blockers of dependent.
func RemoveDependency(s *session.Session, blocker, dependent model.ID) tea.Cmd {
	task := s.Graph.Task(dependent)
	if task == nil {
		s.ShowError(i18n.ErrDependentFileRemoved)
		return nil
	}
	return s.ApplyEdit(session.GuardEdit(task, model.Unblock{ID: task.ID, Blockers: []model.ID{blocker}}))
}

// removeBlocker removes a blocker of n if the choice is unambiguous: one in a cycle, a missing one, or the only one.
// Otherwise it opens a picker.
func removeBlocker(ctx Context, n *model.Node) tea.Cmd {
	s := ctx.Session
	if fileErr := s.FileError(n.ID); fileErr != nil && s.IsPlaceholder(n) {
		s.ShowError(fileErr.Message())
		return nil
	}
	for _, cycle := range s.Cycles() {
		if index := slices.Index(cycle, n.ID); index >= 0 {
			return RemoveDependency(s, cycle[index+1], n.ID)
		}
	}
	for _, blocker := range n.Blockers {
		if blocker.Task == nil && s.FileError(blocker.ID) == nil {
			return RemoveDependency(s, blocker.ID, n.ID)
		}
	}
	blockers := n.ListUnmetBlockers()
	if len(blockers) == 0 {
		blockers = n.Task.BlockedBy
	}
	switch len(blockers) {
	case 0:
		s.ShowStatus(i18n.TaskBlockersSet(s.Graph.ShortenID(n.ID), i18n.List{}))
	case 1:
		return RemoveDependency(s, blockers[0], n.ID)
	default:
		dialog.OpenRemoveBlockerPicker(ctx.Context, n)
	}
	return nil
}

func openInEditor(ctx Context, n *model.Node) tea.Cmd {
	if fileErr := ctx.Session.FileError(n.ID); fileErr != nil {
		return dialog.EditFile(ctx.Session, fileErr.File)
	}
	if ctx.Session.OfferImportIfWritten() {
		return nil
	}
	return dialog.EditTaskInEditor(ctx.Context, n.Task)
}
