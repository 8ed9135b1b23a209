package view

import (
	"taskboard/model"
	"taskboard/ui/canvas"
	"taskboard/ui/card"
	"taskboard/ui/session"
)

const (
	// minSideBySideWidth is the width below which the columns are stacked vertically.
	minSideBySideWidth = 76
	// minHeightForSummary is the minimum height at which a finished plan displays its summary.
	minHeightForSummary = 12
)

// stackedColumns is the order of the columns from top to bottom in the stacked layout.
var stackedColumns = []session.Column{session.RunningColumn, session.PendingColumn, session.DoneColumn}

// columnLayout holds the position and the visible cards of one board column.
type columnLayout struct {
	// area has zero height if the column is hidden because the screen is too short.
	area canvas.Rect
	// rowCount is the number of rows available for cards.
	rowCount int
	window   canvas.Viewport
	// cards are the laid-out cards within window.
	cards []card.Card
	// failedCount is the number of leading elements of cards that are failed tasks. A divider row separates them from
	// the others.
	failedCount int
}

// hasDivider reports whether the column has both failed and other cards within window.
func (l *columnLayout) hasDivider() bool { return l.failedCount > 0 && l.failedCount < len(l.cards) }

func (b *boardView) Layout(s *session.Session, c *canvas.Canvas, area canvas.Rect) {
	b.area = area
	b.isStacked = area.Width < minSideBySideWidth
	b.summaryArea = canvas.Rect{}
	b.topProblemsArea = canvas.Rect{}
	var bottomArea canvas.Rect
	switch {
	case s.IsFinished() && s.Progress().Done > 0 && area.Height >= minHeightForSummary:
		bottomArea = b.layoutFinished(s, c)
	case b.isStacked:
		bottomArea = b.layoutStacked(s, c)
	default:
		bottomArea = b.layoutSideBySide(s, c)
	}
	b.updateLayout(s, c, bottomArea)
}

// countDividerRows returns 1 if column has both failed and other cards, and otherwise 0.
func countDividerRows(cards *session.Columns, column session.Column) int {
	if failedCount := cards.FailedCount(); column == session.PendingColumn && failedCount > 0 && failedCount < len(cards[column]) {
		return 1
	}
	return 0
}

func (b *boardView) layoutColumn(s *session.Session, c *canvas.Canvas, columnIndex session.Column, area canvas.Rect, rowCount int) {
	column := &b.columns[columnIndex]
	cards := s.VisibleCards()
	column.area = area
	column.rowCount = rowCount
	if rowCount > 1 {
		rowCount -= countDividerRows(cards, columnIndex)
	}
	column.window.ScrollToCursor(s.CursorRow(columnIndex), len(cards[columnIndex]), rowCount)
	column.cards = layoutCards(s, c, columnIndex, canvas.VisibleItems(cards[columnIndex], column.window), area.InnerRect().Width, rowCount)
	column.failedCount = 0
	if columnIndex == session.PendingColumn {
		column.failedCount = max(0, min(cards.FailedCount(), column.window.End)-column.window.Top)
	}
}

// measureColumn returns the number of rows, at most maxRows, that column uses at the given width.
func measureColumn(s *session.Session, c *canvas.Canvas, cards *session.Columns, column session.Column, width, maxRows int) int {
	dividerRows := countDividerRows(cards, column)
	if column == session.DoneColumn || len(cards[column])+dividerRows >= maxRows {
		return min(len(cards[column])+dividerRows, maxRows)
	}
	height := dividerRows
	for _, laidOutCard := range layoutCards(s, c, column, cards[column], width, maxRows-dividerRows) {
		height += laidOutCard.Height()
	}
	return height
}

// layoutCards allocates one row to each card and distributes the rest of rowCount: first to wrapped subjects, then to
// separate metadata rows.
func layoutCards(s *session.Session, c *canvas.Canvas, columnIndex session.Column, nodes []*model.Node, width, rowCount int) []card.Card {
	if columnIndex == session.DoneColumn {
		return card.LayoutFinished(s, c, nodes, width)
	}
	style := card.Options{Width: width}
	for _, n := range nodes {
		style.IDWidth = card.ExpandIDWidth(s, style.IDWidth, n)
	}
	layoutAll := func(lineCount int, hasMetadataRow bool) (cards []card.Card, height int) {
		style.MaxLines = lineCount
		style.IsExpanded = hasMetadataRow
		cards = make([]card.Card, len(nodes))
		for i, n := range nodes {
			cards[i] = card.Layout(s, c, n, style)
			height += cards[i].Height()
		}
		return cards, height
	}
	if 2*len(nodes) <= rowCount {
		for lineCount := card.MaxSubjectLines; lineCount > 1 || lineCount == 1 && columnIndex == session.RunningColumn; lineCount-- {
			if cards, height := layoutAll(lineCount, true); height <= rowCount {
				return cards
			}
		}
	}
	if columnIndex == session.RunningColumn && 2*len(nodes) <= rowCount {
		style.HasInlineActivity = true
		cards, _ := layoutAll(1, true)
		return cards
	}
	cards, height := layoutAll(1, false)
	for style.MaxLines = 2; style.MaxLines <= card.MaxSubjectLines; style.MaxLines++ {
		for i := 0; i < len(nodes) && height < rowCount; i++ {
			if !cards[i].NeedsMoreLines {
				continue
			}
			if expandedCard := card.Layout(s, c, nodes[i], style); height+expandedCard.Height()-cards[i].Height() <= rowCount {
				height += expandedCard.Height() - cards[i].Height()
				cards[i] = expandedCard
			}
		}
	}
	return cards
}

// layoutFinished positions a finished plan's summary next to or above the Done column, and returns the area left for
// the dependency pane.
func (b *boardView) layoutFinished(s *session.Session, c *canvas.Canvas) canvas.Rect {
	b.summary.Update(s)
	b.columns[session.PendingColumn] = columnLayout{}
	b.columns[session.RunningColumn] = columnLayout{}
	const maxBriefSummaryLines = 2
	paneHeight := b.computePaneHeight(c)
	doneArea, bottomArea := b.area.SplitTop(b.area.Height - paneHeight)
	lines := b.summary.RenderLines(s, c, doneArea.InnerRect().Width, doneArea.InnerRect().Height/2)
	height := min(len(lines)+borderHeight, doneArea.Height/2+1)
	doneCount := s.AllCards().DoneCount()
	switch {
	case !b.isStacked && doneCount > doneArea.InnerRect().Height:
		b.summaryArea, doneArea = b.area.SplitLeft(b.area.Width / 2)
		b.summaryArea, bottomArea = b.summaryArea.SplitTop(b.area.Height - paneHeight)
	case !b.isStacked && len(lines) > maxBriefSummaryLines:
		lines = b.summary.RenderLines(s, c, doneArea.Width/2-borderHeight, doneArea.InnerRect().Height)
		doneArea, bottomArea = b.area.SplitTop(max(len(lines), doneCount) + borderHeight)
		b.summaryArea, doneArea = doneArea.SplitLeft(doneArea.Width / 2)
	default:
		if paneHeight > 0 {
			doneArea, bottomArea = b.area.SplitTop(min(height+doneCount+borderHeight, b.area.Height-minPaneHeight))
		}
		b.summaryArea, doneArea = doneArea.SplitTop(height)
	}
	b.layoutColumn(s, c, session.DoneColumn, doneArea, doneArea.InnerRect().Height)
	return bottomArea
}

func (b *boardView) computePaneHeight(c *canvas.Canvas) int {
	if b.isStacked {
		return min(computePaneHeight(c, b.area), max(minPaneHeight, b.area.Height/4+1))
	}
	return computePaneHeight(c, b.area)
}

// layoutSideBySide positions the columns horizontally, and returns the area left for the dependency pane.
func (b *boardView) layoutSideBySide(s *session.Session, c *canvas.Canvas) canvas.Rect {
	topArea, bottomArea := b.area.SplitTop(b.area.Height - b.computePaneHeight(c))
	// The pane is positioned below the columns in the range [firstColumn, endColumn).
	firstColumn := session.PendingColumn
	endColumn := session.Column(session.ColumnCount)
	switch fullHeightColumn, found := findFullHeightColumn(s.AllCards(), topArea.InnerRect().Height, b.area.Height); {
	case !found:
	case fullHeightColumn == session.DoneColumn:
		endColumn = fullHeightColumn
	default:
		firstColumn = fullHeightColumn + 1
	}
	boundaries := b.widths.computeBoundaries(s, b.area.Width, firstColumn, endColumn)
	if bottomArea.Height > 0 && endColumn-firstColumn == session.ColumnCount {
		topArea, bottomArea = b.area.SplitTop(b.fitColumnRows(s, c, boundaries[:], topArea.InnerRect().Height) + borderHeight)
	}
	for columnIndex := range session.Column(session.ColumnCount) {
		area := canvas.Rect{X: boundaries[columnIndex], Y: b.area.Y, Width: boundaries[columnIndex+1] - boundaries[columnIndex], Height: b.area.Height}
		if columnIndex >= firstColumn && columnIndex < endColumn {
			area.Height = topArea.Height
		}
		b.layoutColumn(s, c, columnIndex, area, area.InnerRect().Height)
	}
	bottomArea.X = boundaries[firstColumn]
	bottomArea.Width = boundaries[endColumn] - boundaries[firstColumn]
	return bottomArea
}

// fitColumnRows returns the height, at most maxRows, of the side-by-side columns. It exceeds half the screen only if
// the unfinished cards require that. The result decreases only by more than maxSpareRows, so that the borders do not
// move whenever a task changes column.
func (b *boardView) fitColumnRows(s *session.Session, c *canvas.Canvas, boundaries []int, maxRows int) int {
	const minRows, maxSpareRows, rowsPerRunningCard = 4, 3, 4
	cards := s.AllCards()
	rowCount := minRows
	for column := range session.Column(session.ColumnCount) {
		availableRows := c.Height/2 - borderHeight
		switch column {
		case session.PendingColumn:
			availableRows = max(availableRows, len(cards[column])+countDividerRows(cards, column))
		case session.RunningColumn:
			availableRows = max(availableRows, len(cards[column])*rowsPerRunningCard)
		}
		rowCount = max(rowCount, measureColumn(s, c, cards, column, boundaries[column+1]-boundaries[column]-2, min(availableRows, maxRows)))
	}
	if rowCount > b.fittedRowCount || rowCount < b.fittedRowCount-maxSpareRows {
		b.fittedRowCount = rowCount
	}
	return min(b.fittedRowCount, maxRows)
}

// findFullHeightColumn returns the column to extend to the full height, next to the pane rather than above it. found is
// true if the tasks are so concentrated in that column that rowCount rows would hide most of them.
func findFullHeightColumn(cards *session.Columns, rowCount, height int) (largestColumn session.Column, found bool) {
	const sufficientCardCount = 24
	visibleCount := 0
	for column, nodes := range cards {
		visibleCount += min(len(nodes), rowCount)
		if len(nodes) > len(cards[largestColumn]) {
			largestColumn = session.Column(column)
		}
	}
	minVisibleCount := max(rowCount, min(height*5/6, sufficientCardCount))
	return largestColumn, visibleCount < min(cards.TotalCount(), minVisibleCount)
}

// layoutStacked positions the problems and the columns vertically, each below a separator, and returns the remaining
// area, for the dependency pane.
func (b *boardView) layoutStacked(s *session.Session, c *canvas.Canvas) canvas.Rect {
	paneHeight := b.computePaneHeight(c)
	width := b.area.InnerRect().Width
	remainingArea, _ := b.area.SplitTop(b.area.Height - paneHeight)
	b.topProblems.updateLayout(s, c, width, remainingArea.Height/5-1)
	if len(b.topProblems.lines) > 0 {
		b.topProblemsArea, remainingArea = remainingArea.SplitTop(len(b.topProblems.lines) + 1)
	}
	availableRows := remainingArea.Height
	heights, spareRows := allocateRows(s.VisibleCards(), availableRows-session.ColumnCount-1, s.CursorColumn(), func(column session.Column, maxRows int) int {
		return measureColumn(s, c, s.VisibleCards(), column, width, maxRows)
	})
	showsOneColumn := availableRows < 2*session.ColumnCount
	if paneHeight == 0 || showsOneColumn {
		heights[session.DoneColumn] += spareRows
		spareRows = 0
	}
	for _, columnIndex := range stackedColumns {
		height := heights[columnIndex] + 1
		if showsOneColumn && columnIndex == s.CursorColumn() {
			height = availableRows
		} else if showsOneColumn {
			height = 0
		}
		var area canvas.Rect
		area, remainingArea = remainingArea.SplitTop(height)
		b.layoutColumn(s, c, columnIndex, area, height-1)
	}
	_, bottomArea := b.area.SplitTop(b.area.Height - paneHeight - spareRows)
	return bottomArea
}

// allocateRows distributes rowCount rows among the stacked columns, and returns the unallocated count as spareRows.
// Rows are allocated to the Done column last, and running cards are expanded first. measureHeight returns the height of
// a column's cards for a given row limit.
func allocateRows(cards *session.Columns, rowCount int, focusedColumn session.Column, measureHeight func(session.Column, int) int) (heights [session.ColumnCount]int, spareRows int) {
	spareRows = rowCount
	growColumn := func(column session.Column, maxHeight int) {
		extraRows := max(0, min(spareRows, maxHeight-heights[column]))
		heights[column] += extraRows
		spareRows -= extraRows
	}
	growColumn(focusedColumn, min(1, len(cards[focusedColumn])))
	for _, limit := range []int{1, rowCount / 5, rowCount / 2, rowCount} {
		for _, column := range stackedColumns {
			if column != session.DoneColumn || column == focusedColumn || limit != rowCount/2 {
				growColumn(column, min(limit, len(cards[column])+countDividerRows(cards, column)))
			}
		}
		if limit == rowCount/5 {
			growColumn(session.RunningColumn, measureHeight(session.RunningColumn, min(rowCount/2, heights[session.RunningColumn]+spareRows)))
		}
	}
	if spareRows > 0 {
		growColumn(session.PendingColumn, measureHeight(session.PendingColumn, heights[session.PendingColumn]+min(spareRows, len(cards[session.PendingColumn])-1)))
	}
	return heights, max(0, spareRows)
}
