package ui

import (
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/text"
	"taskboard/ui/canvas"
	"taskboard/ui/view"
)

// computeLayout divides the screen among the header, banner, active view, dialog and footer line.
func (a *app) computeLayout() {
	const minHeightForBanner = 7
	c := a.canvas
	if !time.Now().Before(a.keysShownUntil) {
		c.PressedKeys = nil
	}
	a.session.ForEachNewOwner(c.AssignOwnerColor)
	availableHeight := c.Height - a.layoutFooter()
	a.isBannerVisible = a.renderBanner() != "" && availableHeight >= minHeightForBanner
	headerHeight := 1
	if a.isBannerVisible {
		headerHeight++
	}
	a.viewArea = canvas.Rect{Y: headerHeight, Width: c.Width, Height: max(0, availableHeight-headerHeight)}
	a.views.Layout(a.actionContext(), c, a.viewArea)
}

func (a *app) hasFooter() bool { return a.canvas.Height > 2 }

// layoutFooter lays out the active dialog, if any, and returns its height plus that of the hints or status lines.
func (a *app) layoutFooter() int {
	activeDialog := a.dialogs.Front()
	switch {
	case !a.hasFooter():
		return 0
	case activeDialog == nil:
		return max(1, len(a.wrapStatus()))
	}
	height := activeDialog.Layout(a.session, a.canvas, a.canvas.Height-2)
	if activeDialog.Hints() != nil {
		height++
	}
	return height
}

// View implements tea.Model.
func (a *app) View() tea.View {
	screen := tea.View{AltScreen: true, MouseMode: tea.MouseModeCellMotion}
	state := &a.session.State
	if a.canvas.Width <= 0 || a.canvas.Height <= 0 || !state.IsLoaded && state.TotalCount == 0 {
		return screen
	}
	rows := []string{a.renderHeader()}
	if a.isBannerVisible {
		rows = append(rows, a.renderBanner())
	}
	rows = append(rows, a.renderView().Rows...)
	footerRows, cursor := a.renderFooter()
	if cursor != nil && cursor.X < a.canvas.Width && cursor.Y < len(footerRows) {
		cursor.Y += len(rows)
		screen.Cursor = cursor
	}
	screen.Content = strings.Join(append(rows, footerRows...), "\n")
	if a.canvas.Options().ReplaceAmbiguousWidth {
		screen.Content = text.ReplaceAmbiguousWidth(screen.Content)
	}
	screen.WindowTitle = a.formatWindowTitle()
	return screen
}

func (a *app) renderView() view.Frame {
	if a.viewArea.Width <= 0 || a.viewArea.Height <= 0 {
		return view.Frame{}
	}
	return a.views.Draw(a.actionContext(), a.canvas)
}

// renderFooter renders the active dialog, if any, above the hints or status lines. The cursor position is relative to
// the first returned row.
func (a *app) renderFooter() ([]string, *tea.Cursor) {
	activeDialog := a.dialogs.Front()
	switch {
	case !a.hasFooter():
		return nil, nil
	case activeDialog == nil && a.session.Status().Text.IsZero():
		return []string{a.renderHints(a.views.Hints(a.actionContext()))}, nil
	case activeDialog == nil:
		return a.renderStatus(), nil
	}
	rows, cursor := activeDialog.Draw(a.session, a.canvas)
	if hints := activeDialog.Hints(); hints != nil {
		rows = append(rows, a.renderHints(hints))
	}
	return rows, cursor
}

func (a *app) renderHints(hints []canvas.Hint) string {
	c := a.canvas
	pressedKeys := c.RenderPressedKeys()
	return c.RenderRow(c.Width, canvas.Plain, c.RenderHints(c.Width-pressedKeys.Width(), hints), pressedKeys)
}

// wrapStatus wraps a long status to at most maxLines lines, because the cause of an error is often at the end.
func (a *app) wrapStatus() []canvas.Line {
	const maxLines, minHeightForWrap, iconWidth = 3, 13, 2
	c := a.canvas
	status := a.session.Status()
	if status.Text.IsZero() {
		return nil
	}
	statusText := c.Localize(status.Text)
	note := c.Localize(status.Note)
	availableWidth := c.Width - c.RenderPressedKeys().Width()
	singleLine := append(c.RenderInlineCode(canvas.Plain, " "+statusText), c.Muted.Text("  "+note))
	if iconWidth+singleLine.Width() <= availableWidth || c.Height < minHeightForWrap {
		return []canvas.Line{singleLine}
	}
	lines := c.WrapInlineCode(canvas.Plain, text.SanitizeLine(statusText), availableWidth-1)
	if note != "" {
		lines = append(lines, canvas.Wrap(text.SanitizeLine(note), c.Muted, availableWidth-1)...)
	}
	return lines[:min(len(lines), maxLines)]
}

func (a *app) renderStatus() (rows []string) {
	c := a.canvas
	icon := c.Done.Text(" " + c.DoneIcon)
	if a.session.Status().IsError {
		icon = c.Alert.Text(" " + c.FailedIcon)
	} else if a.session.Status().IsProgress {
		icon = canvas.Plain.Text(" " + c.RunningIcon)
	}
	pressedKeys := c.RenderPressedKeys()
	for _, line := range a.wrapStatus() {
		rows = append(rows, c.RenderRow(c.Width, canvas.Plain, append(canvas.Line{icon}, line...), pressedKeys))
		icon = canvas.SpaceSpan(2)
		pressedKeys = nil
	}
	return rows
}
