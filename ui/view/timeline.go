package view

import (
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/model/history"
	"taskboard/ui/action"
	"taskboard/ui/canvas"
	"taskboard/ui/detail"
	"taskboard/ui/session"
)

var timelineAction = registerView(
	action.Action{Name: "timeline", Keys: []string{"t"}, Help: i18n.KeyTimeline, Group: action.GeneralGroup, SortOrder: 20},
	func() *timelineView { return &timelineView{} },
)

// timelineView displays one lane per owner and, below them, the work spans of the selected lane.
type timelineView struct {
	lanes []*session.Lane
	// spanList indexes the selected lane's spans, with 0 the newest.
	ownerList, spanList canvas.List
	// zoomLevel is the number of times that the visible time range is halved around the selected span.
	zoomLevel int

	lanesArea, spanListArea canvas.Rect
	nameWidth, laneHeight   int
	axis                    timeAxis
}

func (v *timelineView) selectedLane() *session.Lane { return v.lanes[v.ownerList.Cursor] }

// getSpan returns the i-th newest span of the selected lane.
func (v *timelineView) getSpan(i int) *history.Span {
	spans := v.selectedLane().Spans
	return spans[len(spans)-1-i]
}

func (v *timelineView) getTargetTask(s *session.Session) *model.Task {
	if len(v.lanes) == 0 {
		return nil
	}
	span := v.getSpan(v.spanList.Cursor)
	return s.FindTaskWithSubject(span.ID, span.Subject)
}

func (v *timelineView) HandleAction(ctx action.Context, a *action.Action) (tea.Cmd, bool) {
	const maxZoomLevel = 16
	canZoom := !ctx.Session.IsReplay() // during replay these keys control the playback speed
	switch {
	case len(v.lanes) == 0:
		return nil, false
	case a == action.Left:
		v.spanList.MoveCursor(canvas.Down, len(v.selectedLane().Spans), 0)
	case a == action.Right:
		v.spanList.MoveCursor(canvas.Up, len(v.selectedLane().Spans), 0)
	case a == action.Increase && canZoom:
		v.zoomLevel = min(v.zoomLevel+1, maxZoomLevel)
	case a == action.Decrease && canZoom:
		v.zoomLevel = max(v.zoomLevel-1, 0)
	case v.ownerList.MoveCursor(a.Move, len(v.lanes), shortPageSize):
		v.spanList = canvas.List{}
	default:
		return nil, false
	}
	return nil, true
}

func (v *timelineView) Hints(*session.Session) []canvas.Hint {
	return []canvas.Hint{
		action.NewHint(i18n.HintOwner, action.Down, action.Up),
		action.NewHint(i18n.HintPreviousNext, action.Left, action.Right),
		action.NewHint(i18n.HintZoom, action.Decrease, action.Increase),
		action.NewHint(i18n.HintDetails, openAction),
	}
}

func formatLaneName(c *canvas.Canvas, lane *session.Lane) string {
	if lane.Owner == "" {
		return c.Localize(i18n.TimelineNoOwner)
	}
	return lane.Owner
}

func (v *timelineView) Layout(s *session.Session, c *canvas.Canvas, area canvas.Rect) {
	const borderAndAxisHeight = 3
	v.lanes = s.Lanes()
	v.lanesArea = area
	if len(v.lanes) == 0 {
		return
	}
	width := area.InnerRect().Width
	v.nameWidth = 0
	for _, lane := range v.lanes {
		c.AssignOwnerColor(lane.Owner)
		v.nameWidth = min(max(v.nameWidth, canvas.Width(formatLaneName(c, lane))+2), width/4)
	}
	v.laneHeight = 1
	if 2*len(v.lanes)+borderAndAxisHeight <= area.Height/2 {
		v.laneHeight = 2
	}
	preferredHeight := min(v.laneHeight*(len(v.lanes)+1)+2, area.Height*3/5)
	v.lanesArea, v.spanListArea = area.SplitTop(min(area.Height, max(borderAndAxisHeight+1, preferredHeight)))
	v.ownerList.ScrollToCursor(len(v.lanes), (v.lanesArea.Height-borderAndAxisHeight)/v.laneHeight)
	v.spanList.ScrollToCursor(len(v.selectedLane().Spans), v.spanListArea.InnerRect().Height)
	v.axis = v.computeAxis(s, max(1, width-v.nameWidth-2))
}

func (v *timelineView) Draw(s *session.Session, c *canvas.Canvas) Frame {
	width := v.lanesArea.InnerRect().Width
	panel := canvas.Panel{Title: c.RenderTitle(i18n.TimelineTitle), IsFocused: true}
	if len(v.lanes) == 0 {
		panel.Rows = c.RenderRows(width, canvas.Wrap("\n"+c.Localize(i18n.TimelineEmpty), c.Muted, width)...)
		return Frame{Rows: c.RenderPanel(v.lanesArea, panel)}
	}
	panel.RightLabel = canvas.Line{c.RenderMessage(c.Muted, i18n.FormatAge(v.axis.duration))}
	panel.Footer = c.RenderScrollIndicator(v.ownerList.Viewport)
	panel.Rows = c.RenderRows(width, canvas.Line{canvas.SpaceSpan(v.nameWidth + 1), c.Muted.Text(v.axis.renderLabels(c))})
	for _, lane := range canvas.VisibleItems(v.lanes, v.ownerList.Viewport) {
		if v.laneHeight == 2 {
			panel.Rows = append(panel.Rows, canvas.Spaces(width))
		}
		gutter, _ := c.RenderGutter(lane == v.selectedLane())
		name := canvas.Line{gutter, c.OwnerStyle(lane.Owner).Text(formatLaneName(c, lane))}
		row := c.RenderRow(v.nameWidth+1, canvas.Plain, name, canvas.Line{canvas.SpaceSpan(1)})
		row += c.RenderRow(width-v.nameWidth-1, canvas.Plain, v.renderLane(s, c, lane), nil)
		panel.Rows = append(panel.Rows, row)
	}
	return Frame{Rows: append(c.RenderPanel(v.lanesArea, panel), v.renderSpanList(s, c)...)}
}

func (v *timelineView) renderLane(s *session.Session, c *canvas.Canvas, lane *session.Lane) (line canvas.Line) {
	selectedSpan := v.getSpan(v.spanList.Cursor)
	spans := v.axis.mapSpansToCells(lane.Spans, selectedSpan)
	for len(spans) > 0 {
		span := spans[0]
		width := 1
		for width < len(spans) && spans[width] == span {
			width++
		}
		spans = spans[width:]
		switch span {
		case nil:
			line = append(line, c.BorderStyle.Text(strings.Repeat(c.Dot, width)))
		case selectedSpan:
			line = append(line, renderSpan(s, c, span, canvas.Bold+c.Accent, width)...)
		default:
			line = append(line, renderSpan(s, c, span, c.OwnerStyle(lane.Owner), width)...)
		}
	}
	return line
}

// renderSpan renders span as a bar followed by a gap, width cells in total. The bar is labelled with the task's ID and
// subject if they fit.
func renderSpan(s *session.Session, c *canvas.Canvas, span *history.Span, style canvas.Style, width int) canvas.Line {
	const minSubjectWidth = 4
	gapWidth := min(1, width/2)
	barWidth := width - gapWidth
	id := s.Graph.ShortenID(span.ID)
	label := ""
	if barWidth >= canvas.Width(id)+minSubjectWidth {
		label = canvas.Truncate(id+" "+strings.ReplaceAll(span.Subject, "`", ""), barWidth, c.Ellipsis)
	} else if width > canvas.Width(id) {
		label = id
	}
	return canvas.Line{(style + canvas.Reverse).Text(canvas.PadRight(label, barWidth)), canvas.SpaceSpan(gapWidth)}
}

func (v *timelineView) renderSpanList(s *session.Session, c *canvas.Canvas) []string {
	lane := v.selectedLane()
	title := canvas.Line{
		(canvas.Bold + c.OwnerStyle(lane.Owner)).Text(formatLaneName(c, lane)),
		c.Muted.Text(" " + c.Localize(i18n.TaskCount(len(lane.Spans)))),
	}
	panel := canvas.Panel{Title: title, Footer: c.RenderScrollIndicator(v.spanList.Viewport)}
	for i := v.spanList.Top; i < v.spanList.End; i++ {
		span := v.getSpan(i)
		icon := c.Done.Text(c.DoneIcon)
		durationLabel := i18n.FormatAge(v.axis.getEndTime(span).Sub(span.Start))
		startLabel := detail.FormatTimestamp(s, c, span.Start, time.TimeOnly)
		if span.IsEstimated {
			durationLabel = i18n.TimelineEstimatedDuration(durationLabel)
			startLabel = "~" + startLabel
		}
		if span.End.IsZero() {
			icon = c.Running.Text(c.RunningIcon)
			durationLabel = i18n.TimelineElapsed(durationLabel)
		} else if !span.IsCompleted {
			icon = c.Muted.Text(c.WaitingIcon)
			durationLabel = i18n.TimelineStoppedAfter(durationLabel)
		}
		gutter, background := c.RenderGutter(i == v.spanList.Cursor)
		left := canvas.Line{
			gutter,
			c.Muted.Text(startLabel + " "),
			icon,
			c.Muted.Text(" " + s.Graph.ShortenID(span.ID) + " "),
		}
		left = append(left, c.RenderInlineCode(canvas.Plain, span.Subject)...)
		right := canvas.Line{canvas.Text(" " + c.Localize(durationLabel) + " ")}
		panel.Rows = append(panel.Rows, c.RenderRow(v.spanListArea.InnerRect().Width, background, left, right))
	}
	return c.RenderPanel(v.spanListArea, panel)
}
