package view

import (
	"slices"
	"strings"

	"taskboard/internal/i18n"
	"taskboard/ui/action"
	"taskboard/ui/canvas"
	"taskboard/ui/page"
)

const (
	// maxFooterHints is the maximum number of view hints in the footer, and maxPanelKeys the maximum number of keys in
	// the key panel.
	maxFooterHints, maxPanelKeys = 7, 12
)

// helpAction opens the key panel or, if that is already open, the help page.
var helpAction = registerPage(
	action.Action{Name: "help", Keys: []string{"?"}, Help: i18n.KeyHelp, HelpLine: i18n.HelpRowHelpQuit, SortOrder: 70},
	func() *page.Help { return &page.Help{} },
)

// keyPanel lists up to maxPanelKeys key bindings of the top view, below that view.
type keyPanel struct {
	isOpen bool
	area   canvas.Rect
	lines  []canvas.Line
}

// handleKeyPanel opens or closes the key panel in response to a, and reports whether a was consumed. Any action other
// than helpAction and action.Back closes the panel and is then executed normally.
func (st *Stack) handleKeyPanel(a *action.Action) (isHandled bool) {
	_, isHelpPage := st.Top().(*pageView[*page.Help])
	wasOpen := st.keys.isOpen
	st.keys.isOpen = a == helpAction && !wasOpen && !isHelpPage
	return st.keys.isOpen || wasOpen && a == action.Back
}

// listHints returns the enabled hints of the top view in descending relevance, deduplicated by key.
func (st *Stack) listHints(ctx action.Context) []canvas.Hint {
	s := ctx.Session
	hints := st.Top().Hints(s)
	if st.ShowsMarks() && s.MarkCount() > 0 && !s.IsPaneFocused() {
		hints = buildMarkedTaskHints(s)
	}
	_, isDetails := st.Top().(*detailsView)
	actsOnSelection := isDetails || st.ShowsMarks()
	seenKeys := map[string]bool{}
	return slices.DeleteFunc(hints, func(hint canvas.Hint) bool {
		if hint.IsEdit && !s.IsEditable() || seenKeys[hint.Key] {
			return true
		}
		seenKeys[hint.Key] = true
		firstKey, _, _ := strings.Cut(hint.Key, " ")
		return actsOnSelection && !action.FindByKey(ctx, firstKey).DisabledReason(ctx).IsZero()
	})
}

// Hints returns the key hints for the footer.
func (st *Stack) Hints(ctx action.Context) []canvas.Hint {
	if st.keys.isOpen {
		return []canvas.Hint{action.NewHint(i18n.HintAllKeys, helpAction), action.NewHint(i18n.KeyPalette, action.OpenPalette), hintBack}
	}
	hints := st.listHints(ctx)
	hints = hints[:min(len(hints), maxFooterHints)]
	if _, isHelpPage := st.Top().(*pageView[*page.Help]); !isHelpPage {
		helpHint := helpAction.Hint()
		helpHint.IsPinned = true
		hints = append(hints, helpHint)
	}
	if len(st.overlays) > 0 {
		hints = append(hints, hintBack)
	}
	return hints
}

// listPanelKeys returns the top view's hints, preceded by the movement keys and followed by general keys.
func (st *Stack) listPanelKeys(ctx action.Context) []canvas.Hint {
	hints := st.listHints(ctx)
	if !slices.ContainsFunc(hints, func(hint canvas.Hint) bool { return strings.HasPrefix(hint.Key, action.Down.PrimaryKey()) }) {
		moveHint := action.NewHint(i18n.HelpRowMove, action.Down, action.Up)
		if st.ShowsMarks() {
			moveHint = action.NewHint(i18n.HelpRowMove, action.Left, action.Down, action.Up, action.Right)
		}
		hints = slices.Insert(hints, 0, moveHint)
	}
	for _, a := range []*action.Action{action.GoTo, problemsAction, teamAction, graphAction} {
		isListed := slices.ContainsFunc(hints, func(hint canvas.Hint) bool { return hint.Key == a.PrimaryKey() })
		if !isListed && a.DisabledReason(ctx).IsZero() {
			hints = append(hints, a.Hint())
		}
	}
	lastHints := []canvas.Hint{action.Quit.Hint()}
	if ctx.Session.IsEditable() {
		hints = slices.DeleteFunc(hints, func(hint canvas.Hint) bool { return hint.Key == action.Undo.PrimaryKey() })
		lastHints = slices.Insert(lastHints, 0, action.Undo.Hint())
	}
	return append(hints[:min(len(hints), maxPanelKeys-len(lastHints))], lastHints...)
}

// Layout lays out the top view in area, above the key panel if that is open.
func (st *Stack) Layout(ctx action.Context, c *canvas.Canvas, area canvas.Rect) {
	st.keys.area = canvas.Rect{}
	if st.keys.isOpen {
		st.Top().Layout(ctx.Session, c, area) // a view's hints depend on its layout
		hints := st.listPanelKeys(ctx)
		columnCount := page.CountHelpColumns(area.InnerRect().Width)
		st.keys.lines = make([]canvas.Line, (len(hints)+columnCount-1)/columnCount)
		for i, hint := range hints {
			line := &st.keys.lines[i%len(st.keys.lines)]
			*line = append(*line, canvas.SpaceSpan(i/len(st.keys.lines)*page.HelpColumnWidth-line.Width()))
			*line = append(*line, page.RenderHelpEntry(c, canvas.Bold+c.Accent, hint.Key, hint.Help)...)
		}
		area, st.keys.area = area.SplitTop(max(0, area.Height-len(st.keys.lines)-borderHeight))
	}
	st.viewHeight = area.Height
	st.Top().Layout(ctx.Session, c, area)
}

// Draw renders the area passed to Layout.
func (st *Stack) Draw(ctx action.Context, c *canvas.Canvas) (frame Frame) {
	if st.viewHeight > 0 {
		frame = st.Top().Draw(ctx.Session, c)
	}
	panel := canvas.Panel{Title: c.RenderTitle(i18n.KeyPanelTitle), IsFocused: true, Rows: c.RenderRows(st.keys.area.InnerRect().Width, st.keys.lines...)}
	frame.Rows = append(frame.Rows, c.RenderPanel(st.keys.area, panel)...)
	return frame
}
