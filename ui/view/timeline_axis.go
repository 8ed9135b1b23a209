package view

import (
	"slices"
	"strings"
	"time"

	"taskboard/internal/i18n"
	"taskboard/model/history"
	"taskboard/ui/canvas"
	"taskboard/ui/session"
)

// timeAxis maps timestamps to cell indexes.
type timeAxis struct {
	start, now time.Time
	duration   time.Duration
	width      int
}

func (x *timeAxis) getCellIndex(timestamp time.Time) int {
	return int(float64(timestamp.Sub(x.start)) / float64(x.duration) * float64(x.width))
}

func (x *timeAxis) getStartCellIndex(span *history.Span) int {
	return min(x.getCellIndex(span.Start), x.width-1)
}

func (x *timeAxis) getEndTime(span *history.Span) time.Time {
	if span.End.IsZero() {
		return x.now
	}
	return span.End
}

func (v *timelineView) computeAxis(s *session.Session, width int) timeAxis {
	x := timeAxis{start: s.Projection.Spans()[0].Start, now: s.Now(), width: width}
	endTime := x.now
	if s.AllCards().RunningCount() == 0 {
		endTime = x.start
		for _, lane := range v.lanes {
			if laneEndTime := x.getEndTime(lane.Spans[len(lane.Spans)-1]); laneEndTime.After(endTime) {
				endTime = laneEndTime
			}
		}
	}
	totalDuration := max(endTime.Sub(x.start), time.Second)
	x.duration = max(totalDuration>>v.zoomLevel, time.Millisecond)
	startOffset := v.getSpan(v.spanList.Cursor).Start.Sub(x.start) - x.duration/3
	x.start = x.start.Add(max(0, min(startOffset, totalDuration-x.duration)))
	return x
}

func (x *timeAxis) renderLabels(c *canvas.Canvas) string {
	const labelGap = 8
	layout := time.TimeOnly
	if x.duration > 24*time.Hour {
		layout = c.Localize(i18n.TimeLayoutWithoutYear)
	}
	labelWidth := canvas.Width(layout)
	step := labelWidth + labelGap
	var labels strings.Builder
	for cellIndex := 0; cellIndex+labelWidth < x.width; cellIndex += step {
		timestamp := x.start.Add(time.Duration(float64(x.duration) * float64(cellIndex) / float64(x.width)))
		labels.WriteString(canvas.PadRight(c.VerticalLine+timestamp.Local().Format(layout), min(step, x.width-cellIndex)))
	}
	return labels.String()
}

// mapSpansToCells returns the span to render in each cell, preferring selectedSpan. It uses a binary search per cell,
// so the cost depends on the axis width rather than the history length.
func (x *timeAxis) mapSpansToCells(spans []*history.Span, selectedSpan *history.Span) []*history.Span {
	// One owner's spans can overlap, so the last maxOverlaps started spans are checked for each cell.
	const maxOverlaps = 4
	spanByCell := make([]*history.Span, x.width)
	endTime := x.start.Add(x.duration)
	startedCount := 0
	for cellIndex := range spanByCell {
		newlyStartedCount, _ := slices.BinarySearchFunc(spans[startedCount:], cellIndex+1, func(span *history.Span, nextCellIndex int) int { return x.getStartCellIndex(span) - nextCellIndex })
		startedCount += newlyStartedCount
		for _, span := range slices.Backward(spans[max(0, startedCount-maxOverlaps):startedCount]) {
			isOccupied := spanByCell[cellIndex] != nil && span != selectedSpan
			if isOccupied || span.Start.After(endTime) {
				continue
			}
			if x.getCellIndex(x.getEndTime(span)) > cellIndex || x.getStartCellIndex(span) == cellIndex {
				spanByCell[cellIndex] = span
			}
		}
	}
	return spanByCell
}
