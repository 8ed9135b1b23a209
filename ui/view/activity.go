package view

import (
	"slices"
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

var activityAction = registerView(
	action.Action{Name: "activity", Keys: []string{"A"}, Help: i18n.KeyActivity, Group: action.GeneralGroup, SortOrder: 40},
	func() *activityView { return &activityView{} },
)

// activityView lists history events, newest first. A deleted task can be restored from it.
type activityView struct {
	area canvas.Rect
	// cursor is an event index, with 0 the newest. window indexes rows, which also includes group headings.
	cursor int
	rows   []*history.Event
	window canvas.Viewport
	// selectedEvent is the event that the user selected. The cursor tracks it as new events arrive.
	selectedEvent *history.Event
}

// getRecentEvent returns the i-th newest event, or nil if i is out of range.
func getRecentEvent(s *session.Session, i int) *history.Event {
	events := s.Projection.RecentEvents()
	if i >= len(events) {
		return nil
	}
	return &events[len(events)-1-i]
}

func (v *activityView) HandleAction(ctx action.Context, a *action.Action) (tea.Cmd, bool) {
	s := ctx.Session
	event := getRecentEvent(s, v.cursor)
	switch {
	case event == nil:
	case a.Move != canvas.NoMove:
		v.cursor = a.Move.ApplyTo(v.cursor, len(s.Projection.RecentEvents()), v.area.InnerRect().Height)
		v.selectedEvent = new(*getRecentEvent(s, v.cursor))
		return nil, true
	case event.Task == nil && (a == openAction || a == action.RestoreTask):
		return s.ApplyEdit(model.Restore{Task: event.Before}), true
	}
	return nil, false
}

func (v *activityView) getTargetTask(s *session.Session) *model.Task {
	event := getRecentEvent(s, v.cursor)
	if event == nil || event.Task == nil {
		return nil
	}
	return s.FindTaskWithSubject(event.ID, event.Task.Subject)
}

func (v *activityView) Hints(s *session.Session) []canvas.Hint {
	if event := getRecentEvent(s, v.cursor); event != nil && event.Task == nil {
		return []canvas.Hint{{Key: openAction.PrimaryKey(), Description: i18n.HintRestore, Help: i18n.KeyRestore, IsEdit: true}}
	}
	return []canvas.Hint{action.NewHint(i18n.HintDetails, openAction), action.Undo.Hint()}
}

func (v *activityView) Layout(s *session.Session, _ *canvas.Canvas, area canvas.Rect) {
	v.area = area
	eventCount := len(s.Projection.RecentEvents())
	for i := v.cursor; v.selectedEvent != nil && i < eventCount; i++ {
		if event := getRecentEvent(s, i); event.ID == v.selectedEvent.ID && event.Task == v.selectedEvent.Task && event.At.Equal(v.selectedEvent.At) {
			v.cursor = i
			break
		}
	}
	v.cursor = canvas.NoMove.ApplyTo(v.cursor, eventCount, 0)
	v.rows = buildEventRows(s, eventCount)
	v.window.ScrollToCursor(slices.Index(v.rows, getRecentEvent(s, v.cursor)), len(v.rows), area.InnerRect().Height)
}

func (v *activityView) Draw(s *session.Session, c *canvas.Canvas) Frame {
	width := v.area.InnerRect().Width
	panel := canvas.Panel{Title: c.RenderTitle(i18n.ActivityTitle), IsFocused: true, Footer: c.RenderScrollIndicator(v.window)}
	for i, event := range canvas.VisibleItems(v.rows, v.window) {
		if event == nil && v.window.Top+i == v.window.End-1 {
			break // omit a heading on the last visible row
		}
		gutter, background := c.RenderGutter(event == getRecentEvent(s, v.cursor))
		panel.Rows = append(panel.Rows, c.RenderRow(width, background, append(canvas.Line{gutter}, detail.RenderEventWithSubject(s, c, event, time.TimeOnly)...), nil))
	}
	if len(v.rows) == 0 {
		panel.Rows = []string{c.RenderPlaceholder(width, i18n.ActivityEmpty)}
	}
	return Frame{Rows: c.RenderPanel(v.area, panel)}
}

// renderActivityFeed renders the newest events as a panel next to the dependency pane.
func renderActivityFeed(s *session.Session, c *canvas.Canvas, area canvas.Rect) Frame {
	if area.Height <= 0 {
		return Frame{}
	}
	innerArea := area.InnerRect()
	panel := canvas.Panel{Title: c.RenderTitle(i18n.ActivityTitle), RightLabel: renderKeyLabel(c, activityAction.PrimaryKey())}
	var lines []canvas.Line
	for _, event := range buildEventRows(s, innerArea.Height) {
		lines = append(lines, detail.RenderEventWithSubject(s, c, event, "15:04"))
	}
	if len(lines) > innerArea.Height && innerArea.Height == 1 {
		lines = lines[1:] // display the event instead of its heading
	}
	for _, line := range canvas.TrimTrailingHeadings(lines[:min(len(lines), max(0, innerArea.Height))]) {
		panel.Rows = append(panel.Rows, c.RenderRow(innerArea.Width, canvas.Plain, line, canvas.Line{canvas.SpaceSpan(1)}))
	}
	if len(panel.Rows) == 0 {
		panel.Rows = []string{c.RenderPlaceholder(innerArea.Width, i18n.ActivityPlaceholder)}
	}
	return Frame{Rows: c.RenderPanel(area, panel)}
}

// buildEventRows returns at most maxCount events, newest first, with group headings inserted.
func buildEventRows(s *session.Session, maxCount int) []*history.Event {
	var events []*history.Event
	for i := range min(maxCount, len(s.Projection.RecentEvents())) {
		events = append(events, getRecentEvent(s, i))
	}
	return detail.InsertGroupHeadings(events)
}
