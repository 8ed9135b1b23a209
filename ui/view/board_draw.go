package view

import (
	"slices"
	"strconv"

	"taskboard/internal/i18n"
	"taskboard/ui/canvas"
	"taskboard/ui/page"
	"taskboard/ui/session"
)

func (b *boardView) Draw(s *session.Session, c *canvas.Canvas) Frame {
	switch {
	case s.AllCards().TotalCount() == 0:
		return Frame{Rows: page.RenderEmptyState(s, c, b.area)}
	case b.summaryArea.Height > 0:
		return b.renderFinished(s, c)
	case b.isStacked:
		return b.renderStacked(s, c)
	}
	frame := Frame{Rows: make([]string, b.area.Height)}
	paneTop := b.pane.area.Y - b.area.Y
	for columnIndex, column := range b.columns {
		panel, targets := b.renderColumn(s, c, session.Column(columnIndex))
		rows := c.RenderPanel(column.area, panel)
		column.drawDivider(s, c, rows, canvas.Rule{Style: c.GetBorderStyle(panel.IsFocused)})
		frame.appendRight(0, Frame{Rows: rows, targets: targets})
		if column.area.X == b.pane.area.X {
			frame.appendRight(paneTop, b.renderFrame(s, c))
		}
	}
	return frame
}

func (b *boardView) renderFinished(s *session.Session, c *canvas.Canvas) Frame {
	frame := Frame{Rows: make([]string, b.area.Height)}
	innerArea := b.summaryArea.InnerRect()
	summaryPanel := canvas.Panel{
		Title: canvas.Line{c.RenderMessage(canvas.Bold+c.Done, i18n.SummaryTitle)},
		Rows:  c.RenderRows(innerArea.Width, b.summary.RenderLines(s, c, innerArea.Width, innerArea.Height)...),
	}
	frame.appendRight(0, Frame{Rows: c.RenderPanel(b.summaryArea, summaryPanel)})
	doneArea := b.columns[session.DoneColumn].area
	panel, targets := b.renderColumn(s, c, session.DoneColumn)
	frame.appendRight(b.pane.area.Y-b.area.Y, b.renderFrame(s, c))
	frame.appendRight(doneArea.Y-b.area.Y, Frame{Rows: c.RenderPanel(doneArea, panel), targets: targets})
	return frame
}

func (b *boardView) renderStacked(s *session.Session, c *canvas.Canvas) Frame {
	var frame Frame
	width := b.area.Width
	separator := canvas.Rule{Style: c.BorderStyle, Start: c.Border.TopLeft, End: c.Border.TopRight}
	renderSection := func(panel canvas.Panel, rowCount int) []string {
		separator.Title = panel.Title
		separator.RightLabel = slices.Concat(panel.RightLabel, panel.Footer)
		rows := append([]string{c.RenderRule(width, separator)}, c.AddSideBorders(width, rowCount, c.BorderStyle, panel.Rows)...)
		separator.Start = c.Border.MiddleLeft
		separator.End = c.Border.MiddleRight
		return rows
	}
	if b.topProblemsArea.Height > 0 {
		panel, targets := b.topProblems.renderPanel(s, c, b.topProblemsArea)
		frame.appendBelow(Frame{Rows: renderSection(panel, len(panel.Rows)), targets: targets})
	}
	for _, columnIndex := range stackedColumns {
		if column := &b.columns[columnIndex]; column.area.Height > 0 {
			panel, targets := b.renderColumn(s, c, columnIndex)
			var dividerLabel canvas.Line
			if column.hasDivider() {
				dividerLabel, panel.Footer = panel.Footer, nil
			}
			rows := renderSection(panel, column.rowCount)
			column.drawDivider(s, c, rows, canvas.Rule{Style: c.BorderStyle, RightLabel: dividerLabel})
			frame.appendBelow(Frame{Rows: rows, targets: targets})
		}
	}
	if b.area.Y+len(frame.Rows) < b.pane.area.Y {
		bottomBorder := canvas.Rule{Style: c.BorderStyle, Start: c.Border.BottomLeft, End: c.Border.BottomRight}
		frame.Rows = append(frame.Rows, c.RenderRule(width, bottomBorder))
	}
	frame.appendBelow(b.renderFrame(s, c))
	return frame
}

func (b *boardView) renderColumn(s *session.Session, c *canvas.Canvas, columnIndex session.Column) (canvas.Panel, []mouseTarget) {
	column := b.columns[columnIndex]
	panel := canvas.Panel{
		Title:     renderColumnTitle(s, c, columnIndex),
		Footer:    c.RenderScrollIndicator(column.window),
		IsFocused: columnIndex == s.CursorColumn() && !s.IsPaneFocused(),
	}
	if column.failedCount > 0 {
		panel.Title = canvas.Line{c.RenderMessage(canvas.Bold+c.Alert, i18n.ColumnFailed), c.Muted.Text(" " + strconv.Itoa(s.VisibleCards().FailedCount()))}
	}
	if b.isDragging {
		panel.IsFocused = columnIndex == b.dropColumn
	}
	if b.isDragging && panel.IsFocused {
		panel.Title = append(panel.Title, c.Accent.Text("  "+c.Localize(i18n.BoardDropTarget)))
	}
	visibleNodes := canvas.VisibleItems(s.VisibleCards()[columnIndex], column.window)
	panel.Rows = make([]string, 0, max(0, column.rowCount))
	targets := make([]mouseTarget, 0, 1+len(visibleNodes))
	targets = append(targets, mouseTarget{Rect: column.area, isInColumn: true, column: columnIndex})
	for i, n := range visibleNodes {
		if i == column.failedCount && column.hasDivider() {
			panel.Rows = append(panel.Rows, "") // drawDivider replaces this row
		}
		cardArea := column.area.RowsRect(len(panel.Rows), column.cards[i].Height())
		targets = append(targets, mouseTarget{Rect: cardArea, isInColumn: true, column: columnIndex, taskID: n.ID})
		panel.Rows = append(panel.Rows, column.cards[i].Render(c)...)
	}
	return panel, targets
}

// drawDivider replaces the row below the failed cards with rule, titled as the Pending column. rows is the rendered
// column, including its top border.
func (l *columnLayout) drawDivider(s *session.Session, c *canvas.Canvas, rows []string, rule canvas.Rule) {
	if !l.hasDivider() {
		return
	}
	rule.Start, rule.End, rule.Title = c.Border.MiddleLeft, c.Border.MiddleRight, renderColumnTitle(s, c, session.PendingColumn)
	index := 1
	for _, failedCard := range l.cards[:l.failedCount] {
		index += failedCard.Height()
	}
	rows[index] = c.RenderRule(l.area.Width, rule)
}

func renderColumnTitle(s *session.Session, c *canvas.Canvas, columnIndex session.Column) canvas.Line {
	titles := [session.ColumnCount]i18n.Message{i18n.ColumnPending, i18n.ColumnInProgress, i18n.ColumnDone}
	styles := [session.ColumnCount]canvas.Style{c.Ready, c.Running, c.Done}
	countCards := func(cards *session.Columns) int {
		if columnIndex == session.PendingColumn {
			return len(cards[columnIndex]) - cards.FailedCount()
		}
		return len(cards[columnIndex])
	}
	visibleCount := countCards(s.VisibleCards())
	countLabel := strconv.Itoa(visibleCount)
	if s.Query() != "" {
		countLabel = c.Localize(i18n.BoardVisibleCount(visibleCount, countCards(s.AllCards())))
	} else if doneCount := s.Progress().Done; columnIndex == session.DoneColumn && doneCount < visibleCount {
		countLabel = strconv.Itoa(doneCount) + "  " + c.CancelledIcon + " " + strconv.Itoa(visibleCount-doneCount)
	}
	return canvas.Line{c.RenderMessage(canvas.Bold+styles[columnIndex], titles[columnIndex]), c.Muted.Text(" " + countLabel)}
}
