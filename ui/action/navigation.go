package action

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
	"taskboard/ui/canvas"
	"taskboard/ui/dialog"
)

// Navigation actions. Those without a Run function are handled by the active view.
var (
	Left       = Register(Action{Name: "left", Keys: []string{"h", "left"}, Help: i18n.KeyLeft, HelpLine: i18n.HelpRowMove})
	Down       = Register(Action{Name: "down", Keys: []string{"j", "down"}, Help: i18n.KeyDown, HelpLine: i18n.HelpRowMove, Move: canvas.Down})
	Up         = Register(Action{Name: "up", Keys: []string{"k", "up"}, Help: i18n.KeyUp, HelpLine: i18n.HelpRowMove, Move: canvas.Up})
	Right      = Register(Action{Name: "right", Keys: []string{"l", "right"}, Help: i18n.KeyRight, HelpLine: i18n.HelpRowMove})
	First      = Register(Action{Name: "first", Keys: []string{"g", "home"}, Help: i18n.KeyFirst, HelpLine: i18n.HelpRowFirstLast, Move: canvas.First})
	Last       = Register(Action{Name: "last", Keys: []string{"G", "end"}, Help: i18n.KeyLast, HelpLine: i18n.HelpRowFirstLast, Move: canvas.Last})
	PageUp     = Register(Action{Name: "page-up", Keys: []string{"pgup", "ctrl+u"}, Help: i18n.KeyPageUp, Group: ViewSpecificGroup, Move: canvas.PageUp})
	PageDown   = Register(Action{Name: "page-down", Keys: []string{"pgdown", "ctrl+d"}, Help: i18n.KeyPageDown, Group: ViewSpecificGroup, Move: canvas.PageDown})
	SwitchPane = Register(Action{Name: "switch-pane", Keys: []string{"tab", "shift+tab"}, Help: i18n.KeySwitchPane})
	GoTo       = Register(Action{Name: "go-to", Keys: []string{"#"}, Help: i18n.KeyGoTo, Run: newDialogHandler(dialog.OpenGoToPicker)})
	Filter     = Register(Action{Name: "filter", Keys: []string{"/"}, Help: i18n.KeyFilter, Run: openFilter})
	Back       = Register(Action{Name: "back", Keys: []string{"esc"}, Help: i18n.KeyBack, SortOrder: 20, Run: navigateBack})
)

// Actions that mark tasks for a bulk edit.
var (
	ToggleMark = Register(Action{
		Name: "mark", Keys: []string{"space"}, Help: i18n.KeyMark, HelpLine: i18n.HelpRowMark, SortOrder: 30,
		Scope: requireMarkable, Preconditions: []Condition{RequireSelectedTask, requireTaskFile}, Run: toggleMark,
	})
	ToggleVisibleMarks = Register(Action{
		Name: "mark-all", Keys: []string{"*"}, Help: i18n.KeyMarkVisible, HelpLine: i18n.HelpRowMark, SortOrder: 30,
		Scope: requireMarkable, Run: toggleVisibleMarks,
	})
)

// newDialogHandler returns an Action.Run function that calls openDialog.
func newDialogHandler(openDialog func(dialog.Context)) func(Context) tea.Cmd {
	return func(ctx Context) tea.Cmd {
		openDialog(ctx.Context)
		return nil
	}
}

func openFilter(ctx Context) tea.Cmd {
	ctx.Views.CloseAll(ctx)
	ctx.Session.SetPaneFocused(false)
	dialog.OpenFilter(ctx.Context, func(dialogCtx dialog.Context, move canvas.Move) tea.Cmd {
		return ctx.Views.DispatchAction(Context{Context: dialogCtx, Views: ctx.Views}, &Action{Move: move})
	})
	return nil
}

func navigateBack(ctx Context) tea.Cmd {
	ctx.Views.CloseTop(ctx)
	return nil
}

// toggleMark also moves the cursor down, so that marking consecutive cards takes one key press each.
func toggleMark(ctx Context) tea.Cmd {
	ctx.Session.SetPaneFocused(false)
	ctx.Session.ToggleMarks(ctx.Session.SelectedNode())
	return ctx.Views.DispatchAction(ctx, Down)
}

func toggleVisibleMarks(ctx Context) tea.Cmd {
	ctx.Session.ToggleMarks(slices.Concat(ctx.Session.VisibleCards()[:]...)...)
	return nil
}
