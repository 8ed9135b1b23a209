// Package page implements the views that do not list tasks: the team, a task's output, the plan list and the help.
package page

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
	"taskboard/ui/action"
	"taskboard/ui/canvas"
	"taskboard/ui/session"
)

// Page is a view that displays a list or text. HandleAction, Layout and Hints have the same contracts as in view.View.
type Page interface {
	// Start returns the command that updates the page until ctx is cancelled.
	Start(ctx context.Context, s *session.Session) tea.Cmd
	HandleAction(ctx action.Context, a *action.Action) (cmd tea.Cmd, handled bool)
	// ActivateSelection opens the item under the cursor.
	ActivateSelection(ctx action.Context) tea.Cmd
	Layout(s *session.Session, c *canvas.Canvas, area canvas.Rect)
	RenderRows(s *session.Session, c *canvas.Canvas) []string
	// ClickTargets returns the list items that can be selected with the mouse.
	ClickTargets() []ClickTarget
	Hints(s *session.Session) []canvas.Hint
}

// ClickTarget is the screen area of a list item and the callback that selects it.
type ClickTarget struct {
	canvas.Rect
	OnSelect func()
}

// compactWidthThreshold is the width in cells below which pages use their compact row layout.
const compactWidthThreshold = 70

// buildClickTargets returns a target in panel for each visible item of list. Each is itemHeight rows high.
func buildClickTargets(list canvas.List, panel canvas.Rect, itemHeight int, onSelect func(index int)) (targets []ClickTarget) {
	for i := list.Top; i < list.End; i++ {
		targets = append(targets, ClickTarget{Rect: panel.RowsRect((i-list.Top)*itemHeight, itemHeight), OnSelect: func() { onSelect(i) }})
	}
	return targets
}

// renderPlaceholder renders message as the content of an empty panel.
func renderPlaceholder(c *canvas.Canvas, width int, message i18n.Message) []string {
	return c.RenderRows(width, canvas.Wrap(c.Localize(message), c.Muted, width)...)
}
