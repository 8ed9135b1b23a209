package view

import (
	"cmp"
	"slices"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/ui/action"
	"taskboard/ui/canvas"
	"taskboard/ui/card"
	"taskboard/ui/session"
)

// dependencyPane displays a task's status explanation, its blockers and dependents, and a paneContent.
type dependencyPane struct {
	dependencyTree
	// isDisplayOnly is true for a pane that never receives keyboard focus.
	isDisplayOnly bool
	// cursor indexes the rows that have a node. selectedEdge is that row's edge, which the cursor tracks when the tree
	// is rebuilt.
	cursor       int
	selectedEdge edge

	area             canvas.Rect
	explanationLines []canvas.Line
	rows             []treeRow
	cursorRow        int
	window           canvas.Viewport
	content          paneContent
}

const (
	minPaneHeight = 3
	// minTreeRows is the minimum height of the tree. With fewer available rows, only the paneContent is displayed.
	minTreeRows = 3
)

// computePaneHeight returns the pane's minimum height within viewArea. It is 0 if viewArea is too short, or if it is
// below minHeightAboveDialog while a tall dialog is open.
func computePaneHeight(c *canvas.Canvas, viewArea canvas.Rect) int {
	const maxPaneHeight, tallDialogHeight, minHeightAboveDialog = 14, 9, 26
	if viewArea.Height < 2*minPaneHeight+2 || c.Height-viewArea.Height >= tallDialogHeight && viewArea.Height < minHeightAboveDialog {
		return 0
	}
	return min(maxPaneHeight, max(minPaneHeight, viewArea.Height*3/10+1))
}

func (p *dependencyPane) isFocused(s *session.Session) bool {
	return s.IsPaneFocused() && !p.isDisplayOnly
}

func (p *dependencyPane) listSelectableRows() []treeRow {
	return slices.DeleteFunc(slices.Concat(p.blockerRows, p.dependentRows), func(row treeRow) bool { return row.node == nil })
}

func (p *dependencyPane) handleAction(s *session.Session, a *action.Action) (tea.Cmd, bool) {
	if !s.IsPaneFocused() && a != action.SwitchPane {
		return nil, false
	}
	selectableRows := p.listSelectableRows()
	if len(selectableRows) == 0 {
		s.SetPaneFocused(false)
		if a == action.SwitchPane {
			s.ShowStatus(i18n.PaneNoEdges)
		}
		return nil, a == action.SwitchPane
	}
	p.cursor = min(p.cursor, len(selectableRows)-1)
	selectedRow := selectableRows[p.cursor]
	switch {
	case a == action.SwitchPane || a == action.Back:
		s.SetPaneFocused(!s.IsPaneFocused())
		p.cursor = 0
		p.window = canvas.Viewport{}
	case a == openAction && selectedRow.node.Task != nil:
		s.SetPaneFocused(false)
		s.RevealTask(selectedRow.node.ID)
	case a == action.RemoveBlocker:
		return action.RemoveDependency(s, selectedRow.blocker, selectedRow.dependent), true
	case a == openAction || a == action.Left || a == action.Right:
	case a.Move != canvas.NoMove:
		p.cursor = a.Move.ApplyTo(p.cursor, len(selectableRows), shortPageSize)
	default:
		return nil, false
	}
	p.selectedEdge = selectableRows[p.cursor].edge
	return nil, true
}

func buildPaneHints() []canvas.Hint {
	return []canvas.Hint{
		action.NewHint(i18n.HintNavigate, action.Down, action.Up),
		action.NewHint(i18n.HintJump, openAction),
		action.NewHint(i18n.HintRemoveEdge, action.RemoveBlocker),
		action.NewHint(i18n.HintBack, action.SwitchPane),
	}
}

// explainTask returns the status explanation for n and its style, which is the error style if n has a problem.
// rootBlockers, if non-zero, names the tasks at the start of n's blocker chains.
func explainTask(s *session.Session, c *canvas.Canvas, n *model.Node, rootBlockers i18n.Message) (i18n.Message, canvas.Style) {
	if problem := card.FindBlockingProblem(s, n); problem != nil {
		return problem.Message, c.Alert
	}
	if fileErr := s.FileError(n.ID); fileErr != nil {
		return i18n.AppendFullStop(fileErr.Message()), c.Alert
	}
	if s.IsPlaceholder(n) {
		return i18n.PaneFileRemoved, c.Muted
	}
	return s.Graph.ExplainStateWithRoots(rootBlockers, n, s.State.Format.Rules(), s.State.FileErrors), canvas.Plain
}

// updateLayout lays out the pane in area for task n, which may be nil.
func (p *dependencyPane) updateLayout(s *session.Session, c *canvas.Canvas, area canvas.Rect, n *model.Node) {
	p.area = area
	if p.rebuildIfStale(s, c, n) && p.isFocused(s) {
		if index := slices.IndexFunc(p.listSelectableRows(), func(row treeRow) bool { return row.edge == p.selectedEdge }); index >= 0 {
			p.cursor = index
		}
	}
	if n == nil || area.Height <= 0 {
		return
	}
	p.explanationLines = p.wrapExplanation(s, c)
	availableRows := area.InnerRect().Height - len(p.explanationLines)
	p.content.updateLines(s, c, n.Task, area.InnerRect().Width)
	if p.content.hasWork && !p.isFocused(s) {
		availableRows = max(availableRows/3, availableRows-p.content.countLines())
		if availableRows < minTreeRows {
			availableRows = 0
		}
	}
	p.rows = p.buildRows(p.isFocused(s), availableRows)
	p.cursorRow = 0
	if p.isFocused(s) {
		p.cursorRow = findNodeRowIndex(p.rows, p.cursor)
	}
	p.window.ScrollToCursor(p.cursorRow, len(p.rows), availableRows)
	if p.window.End > p.window.Top && p.rows[p.window.End-1].prefix == "" {
		p.window.End-- // omit a heading on the last visible row
	}
}

// wrapExplanation wraps the status explanation, limited to a third of the pane's height or the rows that the tree does
// not use, whichever is greater.
func (p *dependencyPane) wrapExplanation(s *session.Session, c *canvas.Canvas) []canvas.Line {
	innerArea := p.area.InnerRect()
	explanation, style := explainTask(s, c, p.root, p.describeRootBlockers(s))
	task := p.root.Task
	if job := s.FindJob(task); job != nil && style != c.Alert && (s.Runs().FindJob(task) != nil || p.root.IsCompleted() && job.Stat.FileCount > 0) {
		explanation = job.Describe()
	}
	lines := c.WrapInlineCode(style, canvas.SanitizeText(c.Localize(explanation)), innerArea.Width)
	return canvas.LimitLines(lines, max(1, (innerArea.Height+1)/3, innerArea.Height-len(p.blockerRows)-len(p.dependentRows)-2), 1)
}

// describeRootBlockers lists the IDs and owners of the tasks at the start of p.root's blocker chains. It returns the
// zero message if all of them are direct blockers.
func (p *dependencyPane) describeRootBlockers(s *session.Session) i18n.Message {
	const maxNames = 3
	var names []string
	hasIndirectRoot := false
	for _, row := range p.blockerRows {
		if row.node == nil || row.node.IsCompleted() || row.node.HasUnmetBlockers() {
			continue
		}
		hasIndirectRoot = hasIndirectRoot || !slices.Contains(p.root.Blockers, row.node)
		name := i18n.TaskID(s.Graph.ShortenID(row.node.ID)).Localize(i18n.English)
		if row.node.Task != nil && row.node.Task.Owner != "" {
			name += " @" + row.node.Task.Owner
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if !hasIndirectRoot {
		return i18n.Message{}
	}
	var labels []i18n.Message
	for _, name := range names[:min(len(names), maxNames)] {
		labels = append(labels, i18n.Verbatim(name))
	}
	if len(names) > maxNames {
		labels = append(labels, i18n.PaneMoreRoots)
	}
	return i18n.JoinItems(labels...)
}

// buildRows returns the blocker and dependent rows, each under a heading. If the pane is unfocused and the blockers
// fill availableRows, completed indirect blockers are omitted. If the task's work leaves too few rows, so are
// blockers that are all completed.
func (p *dependencyPane) buildRows(isFocused bool, availableRows int) (rows []treeRow) {
	blockerRows := p.blockerRows
	if !isFocused && len(blockerRows) >= availableRows {
		blockerRows = slices.DeleteFunc(slices.Clone(blockerRows), func(row treeRow) bool {
			return row.node != nil && row.node.IsCompleted() && row.dependent != p.root.ID
		})
	}
	exceedsAvailableRows := !isFocused && p.content.hasWork && len(blockerRows)+len(p.dependentRows)+2 > availableRows
	if len(blockerRows) > 0 && (!exceedsAvailableRows || p.root.HasUnmetBlockers()) {
		rows = append(rows, treeRow{annotation: i18n.PaneBlockers})
		rows = append(rows, blockerRows...)
	}
	if len(p.dependentRows) > 0 {
		rows = append(rows, treeRow{annotation: i18n.PaneDependents})
		rows = append(rows, p.dependentRows...)
	}
	return rows
}

// findNodeRowIndex returns the index in rows of the nodeIndex-th row with a node, or of the last such row if nodeIndex
// is out of range.
func findNodeRowIndex(rows []treeRow, nodeIndex int) (rowIndex int) {
	for i, row := range rows {
		if row.node != nil && nodeIndex >= 0 {
			rowIndex = i
			nodeIndex--
		}
	}
	return rowIndex
}

func (p *dependencyPane) renderFrame(s *session.Session, c *canvas.Canvas) Frame {
	innerArea := p.area.InnerRect()
	if p.area.Height <= 0 {
		return Frame{}
	}
	if p.root == nil {
		panel := canvas.Panel{Title: c.RenderTitle(i18n.PaneTitle), Rows: []string{c.RenderPlaceholder(innerArea.Width, i18n.PaneNoMatch)}}
		return Frame{Rows: c.RenderPanel(p.area, panel)}
	}
	panel := canvas.Panel{
		Title:     card.RenderLabelWithCursor(s, c, p.root, 0, p.root.ID),
		Footer:    p.renderFooter(s, c),
		IsFocused: p.isFocused(s),
		Rows:      c.RenderRows(innerArea.Width, p.explanationLines...),
	}
	if owner := s.FormatOwner(p.root.Task); owner != "" {
		panel.RightLabel = canvas.Line{card.RenderOwner(c, owner)}
	}
	targets := []mouseTarget{{Rect: p.area}}
	for i := p.window.Top; i < p.window.End; i++ {
		row := p.rows[i]
		if row.node != nil && row.node.Task != nil {
			targets = append(targets, mouseTarget{Rect: p.area.RowsRect(len(panel.Rows), 1), taskID: row.node.ID})
		}
		panel.Rows = append(panel.Rows, p.renderTreeRow(s, c, row, panel.IsFocused && i == p.cursorRow))
	}
	panel.Rows = append(panel.Rows, c.RenderRows(innerArea.Width, p.content.listVisibleLines(innerArea.Height-len(panel.Rows))...)...)
	return Frame{Rows: c.RenderPanel(p.area, panel), targets: targets}
}

func (p *dependencyPane) renderFooter(s *session.Session, c *canvas.Canvas) canvas.Line {
	if p.isFocused(s) {
		return c.RenderScrollIndicator(p.window)
	}
	hiddenCount := len(p.blockerRows) + len(p.dependentRows)
	for _, row := range canvas.VisibleItems(p.rows, p.window) {
		if row.prefix != "" {
			hiddenCount--
		}
	}
	if hiddenCount == 0 || p.isDisplayOnly {
		return nil
	}
	return canvas.Line{c.Muted.Text(c.Localize(i18n.BoardOverflowCount(hiddenCount)) + " " + c.Dot + " " + action.SwitchPane.PrimaryKey())}
}

func (p *dependencyPane) renderTreeRow(s *session.Session, c *canvas.Canvas, row treeRow, isSelected bool) string {
	width := p.area.InnerRect().Width
	gutter, background := c.RenderGutter(isSelected)
	annotation := c.RenderMessage(c.Muted, row.annotation)
	if row.prefix == "" {
		return c.RenderRow(width, canvas.Plain, canvas.Line{gutter, annotation}, nil)
	}
	left := canvas.Line{gutter, c.BorderStyle.Text(row.prefix + " ")}
	if row.node == nil {
		return c.RenderRow(width, canvas.Plain, append(left, annotation), nil)
	}
	indent := left.Width()
	left = append(left, card.RenderLabelWithCursor(s, c, row.node, 0, p.root.ID)...)
	if row.closesCycle {
		annotation.Style = c.Alert
	} else if row.annotation.IsZero() && row.node.Task != nil {
		annotation = cmp.Or(card.RenderStateBadge(s, c, row.node), card.RenderOwner(c, s.FormatOwner(row.node.Task)))
	}
	availableWidth := width - min(left.Width(), indent+card.MinReadableSubjectWidth)
	return c.RenderRow(width, background, left, canvas.FitSpans(canvas.Line{annotation}, availableWidth))
}
