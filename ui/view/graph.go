package view

import (
	"strconv"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/diagram"
	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/ui/action"
	"taskboard/ui/canvas"
	"taskboard/ui/card"
	"taskboard/ui/session"
)

var (
	graphAction = registerView(
		action.Action{Name: "graph", Keys: []string{"v"}, Help: i18n.KeyGraph, Group: action.GeneralGroup, SortOrder: 10},
		func() *graphView { return &graphView{} },
	)
	foldAction  = registerViewAction(action.Action{Name: "fold", Keys: []string{"z"}, Help: i18n.KeyCollapseDone, SortOrder: 10}, (*graphView).toggleFold)
	focusAction = registerViewAction(action.Action{Name: "focus", Keys: []string{"f"}, Help: i18n.KeyFocus, SortOrder: 20}, (*graphView).toggleFocus)
)

// graphView displays the dependency graph in layers. If diagram.ComputeLayers returns nil, it displays one task per
// row, with the edges as lanes on the left.
type graphView struct {
	isFolded bool
	focusID  model.ID

	diagram *diagram.Diagram
	area    canvas.Rect
	list    canvas.List
	layers  layeredGraph
	lowerPanels
}

func (v *graphView) toggleFold(*session.Session) { v.isFolded = !v.isFolded }

func (v *graphView) toggleFocus(s *session.Session) {
	if v.focusID == s.SelectedID() {
		v.focusID = ""
	} else {
		v.focusID = s.SelectedID()
	}
}

func (v *graphView) HandleAction(ctx action.Context, a *action.Action) (tea.Cmd, bool) {
	s := ctx.Session
	if cmd, handled := v.pane.handleAction(s, a); handled {
		return cmd, true
	}
	n := s.Node(s.SelectedID())
	switch {
	case a == action.Back && v.focusID != "":
		v.focusID = ""
	case n == nil || v.diagram.Len() == 0:
		return nil, false
	case v.layers.drawing != nil:
		return nil, v.layers.moveSelection(s, a)
	case a == action.Left:
		v.selectNeighbour(s, n.Blockers)
	case a == action.Right:
		v.selectNeighbour(s, n.Dependents)
	case v.list.MoveCursor(a.Move, v.diagram.Len(), v.area.InnerRect().Height):
		s.SelectTask(v.diagram.RenderRow(v.list.Cursor).Node.ID)
	default:
		return nil, false
	}
	return nil, true
}

// selectNeighbour selects the first node of neighbours that has a row in the diagram.
func (v *graphView) selectNeighbour(s *session.Session, neighbours []*model.Node) {
	for _, n := range neighbours {
		if _, hasRow := v.diagram.FindRowIndex(n.ID); hasRow {
			s.SelectTask(n.ID)
			return
		}
	}
}

func (v *graphView) Hints(s *session.Session) []canvas.Hint {
	if s.IsPaneFocused() {
		return buildPaneHints()
	}
	hints := []canvas.Hint{action.NewHint(i18n.HintFocus, focusAction)}
	if s.Progress().Done > 0 {
		hints = append(hints, action.NewHint(i18n.HintCollapseDone, foldAction))
	}
	if v.layers.drawing == nil && v.diagram != nil && v.diagram.Width() > 1 {
		hints = append(hints, action.NewHint(i18n.HintFollowEdge, action.Left, action.Right))
	}
	return append(hints, action.NewHint(i18n.HintDetails, openAction), hintBlockers, action.Assign.Hint(), hintStatus, action.NewHint(i18n.HintNewTask, action.NewTask))
}

func (v *graphView) Layout(s *session.Session, c *canvas.Canvas, area canvas.Rect) {
	const cellsPerLane, maxReservedPaneHeight = 2, 7
	var lowerArea canvas.Rect
	paneHeight := min(computePaneHeight(c, area), maxReservedPaneHeight, max(minPaneHeight, area.Height/5))
	if s.IsPaneFocused() {
		paneHeight = computePaneHeight(c, area)
	}
	v.area, lowerArea = area.SplitTop(area.Height - paneHeight)
	options := diagram.Options{FoldDone: v.isFolded, OmitImpliedEdges: true, Rules: s.State.Format.Rules(), MaxLanes: max(2, area.Width/3/cellsPerLane)}
	if s.Graph.Task(v.focusID) != nil {
		options.FocusID = v.focusID
	}
	v.diagram = s.LayoutDiagram(options)
	// The height limit uses c.Height instead of area.Height, so that opening a dialog does not change the drawing.
	v.layers.updateDrawing(s, c, v.diagram, v.area.InnerRect().Width, c.Height*4/5-2*borderHeight)
	rowCount := v.diagram.Len()
	if v.layers.drawing != nil {
		rowCount = v.layers.drawing.Height
	}
	if paneHeight > 0 && rowCount+borderHeight < v.area.Height {
		v.area, lowerArea = area.SplitTop(max(1, rowCount) + borderHeight)
	}
	rowIndex, hasRow := v.diagram.FindRowIndex(s.SelectedID())
	if hasRow {
		v.list.Cursor = rowIndex
	}
	v.list.ScrollToCursor(v.diagram.Len(), v.area.InnerRect().Height)
	if !hasRow && v.diagram.Len() > 0 {
		s.SelectTask(v.diagram.RenderRow(v.list.Cursor).Node.ID)
	}
	if v.layers.drawing != nil {
		v.layers.scrollToSelection(s, v.area.InnerRect().Height)
	}
	v.updateLayout(s, c, lowerArea)
}

func (v *graphView) Draw(s *session.Session, c *canvas.Canvas) Frame {
	renderPanel := v.renderLanes
	if v.layers.drawing != nil {
		renderPanel = v.layers.renderPanel
	}
	panel, targets := renderPanel(s, c, v.area)
	panel.Title = v.renderTitle(s, c)
	panel.IsFocused = !s.IsPaneFocused()
	if path := v.diagram.CriticalPath(); len(path) > 1 {
		panel.RightLabel = canvas.Line{c.Accent.Text(c.CriticalPathIcon + " " + c.Localize(i18n.GraphCriticalPath(len(path))))}
	}
	frame := Frame{Rows: c.RenderPanel(v.area, panel), targets: targets}
	frame.appendBelow(v.renderFrame(s, c))
	return frame
}

func (v *graphView) renderLanes(s *session.Session, c *canvas.Canvas, area canvas.Rect) (panel canvas.Panel, targets []mouseTarget) {
	visibleRows := make([]diagram.Row, 0, max(0, v.list.End-v.list.Top))
	idWidth := 0
	for i := v.list.Top; i < v.list.End; i++ {
		row := v.diagram.RenderRow(i)
		visibleRows = append(visibleRows, row)
		idWidth = card.ExpandIDWidth(s, idWidth, row.Node)
	}
	for i, row := range visibleRows {
		targets = append(targets, mouseTarget{Rect: area.RowsRect(i, 1), taskID: row.Node.ID})
		panel.Rows = append(panel.Rows, renderGraphRow(s, c, row, idWidth, area.InnerRect().Width))
	}
	panel.Footer = c.RenderScrollIndicator(v.list.Viewport)
	return panel, targets
}

func (v *graphView) renderTitle(s *session.Session, c *canvas.Canvas) canvas.Line {
	title := append(c.RenderTitle(i18n.GraphTitle), c.Muted.Text(" "+strconv.Itoa(v.diagram.Len())))
	if v.focusID != "" {
		title = append(title, c.Accent.Text(" "+c.Localize(i18n.GraphFocusedTask(s.Graph.ShortenID(v.focusID)))))
	}
	if foldedCount := v.diagram.FoldedCount(); foldedCount > 0 {
		title = append(title, c.RenderMessage(c.Muted, i18n.GraphCollapsedCount(foldedCount)))
	}
	return title
}

func renderGraphRow(s *session.Session, c *canvas.Canvas, row diagram.Row, idWidth, width int) string {
	n := row.Node
	if currentNode := s.Node(n.ID); currentNode != nil {
		n = currentNode // the cached diagram may be stale
	}
	gutter, background := card.RenderGutter(s, c, n)
	label := card.RenderLabel(s, c, n, idWidth)
	const spanCapacity = 16
	left := append(make(canvas.Line, 0, spanCapacity), gutter)
	left = appendLanes(left, c, row.Cells, label[0])
	prefixWidth := left.Width() + label[1:2].Width()
	left = append(left, label[1:]...)

	attributes := renderGraphBadges(s, c, n, row)
	criticalIcon := canvas.SpaceSpan(2)
	if row.IsCritical {
		criticalIcon = c.Accent.Text(c.CriticalPathIcon + " ")
	}
	availableWidth := width - canvas.Width(criticalIcon.Text) - min(left.Width(), prefixWidth+card.MinReadableSubjectWidth)
	return c.RenderRow(width, background, left, append(canvas.FitSpans(attributes, availableWidth), criticalIcon))
}

// renderGraphBadges returns the attributes of n, the current version of row.Node, in descending priority.
func renderGraphBadges(s *session.Session, c *canvas.Canvas, n *model.Node, row diagram.Row) canvas.Line {
	var attributes canvas.Line
	if row.IsInCycle {
		attributes = append(attributes, c.RenderMessage(c.Alert, i18n.ProblemKindCycle))
	}
	if len(row.UnroutedBlockerIDs) > 0 {
		blockers := s.Graph.FormatIDs(row.UnroutedBlockerIDs)
		blockers.HasTaskIDs = false // BlockedByArrow replaces the ID prefix.
		attributes = append(attributes, c.Muted.Text(c.BlockedByArrow+c.Localize(blockers.Message())))
	}
	if n.Task != nil {
		attributes = append(attributes, card.RenderStateBadge(s, c, n), card.RenderOwner(c, s.FormatOwner(n.Task)))
	}
	return attributes
}

// appendLanes appends cells to lanes, merging adjacent cells of the same style into one span. The task's own cell is
// replaced by icon.
func appendLanes(lanes canvas.Line, c *canvas.Canvas, cells []diagram.Cell, icon canvas.Span) canvas.Line {
	for _, cell := range cells {
		if cell.IsMarker {
			lanes = append(lanes, icon)
		} else {
			lanes = appendMergedSpan(lanes, getLaneStyle(c, cell).Text(formatLineRune(c, cell.Rune)))
		}
	}
	return lanes
}

func getLaneStyle(c *canvas.Canvas, cell diagram.Cell) canvas.Style {
	switch {
	case cell.IsCritical:
		return c.Accent
	case cell.Source == nil || cell.Source.IsCompleted():
		return c.BorderStyle
	case cell.Source.Task == nil:
		return c.Alert
	case cell.Source.Task.Status == model.InProgress:
		return c.Running
	}
	return c.Muted
}
