package view

import (
	"taskboard/model"
	"taskboard/ui/canvas"
	"taskboard/ui/card"
	"taskboard/ui/session"
)

const (
	minCardWidth, maxCardWidth = 32, 72
	// minRunningCardWidth fits the owner, the diff line counts and a tool call.
	minRunningCardWidth = 40
)

// emptyColumnWidths are the minimum widths that fit each column's title.
var emptyColumnWidths = [session.ColumnCount]int{15, 19, 15}

// columnWidths distributes the screen width among the columns according to their content.
type columnWidths struct {
	preferredWidths [session.ColumnCount]int
	version         int
}

// measureColumns updates preferredWidths. A width shrinks only while the session is idle, so that the borders stay
// stable as tasks change columns.
func (w *columnWidths) measureColumns(s *session.Session) {
	const sampleSize, borderAndIconWidth, ageWidth, widthStep = 16, 8, 8, 8
	if w.version == s.Version() {
		return
	}
	w.version = s.Version()
	for columnIndex, nodes := range s.AllCards() {
		preferredWidth := emptyColumnWidths[columnIndex]
		maxWidth := min(maxCardWidth, minCardWidth+widthStep*len(nodes)/2) // a column with few cards has spare rows for wrapping
		for _, n := range nodes[:min(len(nodes), sampleSize)] {
			fullWidth := borderAndIconWidth + card.ExpandIDWidth(s, 0, n) + canvas.Width(n.Task.Subject) + ageWidth
			if n.IsCompleted() {
				fullWidth += canvas.Width(n.Task.Owner) + 2 // a completed card displays its owner on the subject row
			}
			if n.Task.Status == model.InProgress {
				preferredWidth = max(preferredWidth, minRunningCardWidth)
			}
			preferredWidth = max(preferredWidth, minCardWidth, min(fullWidth/widthStep*widthStep, maxWidth))
		}
		if s.IsRecentlyActive() {
			preferredWidth = max(preferredWidth, w.preferredWidths[columnIndex])
		}
		w.preferredWidths[columnIndex] = preferredWidth
	}
}

// computeBoundaries returns the x offset of each column, followed by the end offset of the last. The pane is below the
// columns in the range [firstColumn, endColumn).
func (w *columnWidths) computeBoundaries(s *session.Session, width int, firstColumn, endColumn session.Column) (boundaries [session.ColumnCount + 1]int) {
	w.measureColumns(s)
	preferredWidths := w.preferredWidths
	if preferredWidths[0]+preferredWidths[1]+preferredWidths[2] > width {
		preferredWidths[session.DoneColumn] = min(preferredWidths[session.DoneColumn], minCardWidth) // shrink the Done column first if the preferred widths exceed width
	}
	if paneColumnCount := int(endColumn - firstColumn); paneColumnCount < session.ColumnCount {
		for columnIndex := firstColumn; columnIndex < endColumn; columnIndex++ {
			preferredWidths[columnIndex] = max(preferredWidths[columnIndex], maxCardWidth/paneColumnCount)
		}
	}
	// Each column gets its minimum width. The remainder is distributed in proportion to the extra width that each
	// prefers, and any surplus equally.
	remainingWidth := width
	requestedExtraWidth := 0
	for columnIndex, minWidth := range emptyColumnWidths {
		remainingWidth -= minWidth
		requestedExtraWidth += preferredWidths[columnIndex] - minWidth
	}
	grantedExtraWidth := min(remainingWidth, requestedExtraWidth)
	for columnIndex, minWidth := range emptyColumnWidths {
		boundaries[columnIndex+1] = boundaries[columnIndex] + minWidth + (preferredWidths[columnIndex]-minWidth)*grantedExtraWidth/max(1, requestedExtraWidth) + (remainingWidth-grantedExtraWidth)/session.ColumnCount
	}
	boundaries[session.ColumnCount] = width
	return boundaries
}
