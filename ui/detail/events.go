package detail

import (
	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/model/history"
	"taskboard/ui/canvas"
	"taskboard/ui/session"
)

// InsertGroupHeadings returns events with a nil entry, which renders as a heading, before each consecutive group of
// events that were not observed live.
func InsertGroupHeadings(events []*history.Event) (rows []*history.Event) {
	for i, event := range events {
		if event.Source == history.SourceScan && (i == 0 || events[i-1].Source != history.SourceScan) {
			rows = append(rows, nil)
		}
		rows = append(rows, event)
	}
	return rows
}

// RenderEventWithSubject is RenderEvent followed by the task's subject, unless the event description already includes
// it.
func RenderEventWithSubject(s *session.Session, c *canvas.Canvas, event *history.Event, timeLayout string) canvas.Line {
	line := RenderEvent(s, c, event, timeLayout)
	if event != nil && event.Before != nil && (event.Task == nil || event.Task.Subject == event.Before.Subject) {
		line = append(line, c.RenderInlineCode(c.Muted, "  "+event.Before.Subject)...)
	}
	return line
}

// RenderEvent renders event as one line, or a group heading if event is nil. The left margin connects events that were
// not observed live to their heading.
func RenderEvent(s *session.Session, c *canvas.Canvas, event *history.Event, timeLayout string) canvas.Line {
	if event == nil {
		return canvas.Line{c.BorderStyle.Text(" " + c.Border.TopLeft), c.Muted.Heading(" " + c.Localize(i18n.ActivityUnobserved))}
	}
	margin := " "
	timestamp := FormatTimestamp(s, c, event.At, timeLayout)
	displayedEvent := *event
	if event.Source == history.SourceScan {
		margin = " " + c.VerticalLine + " "
		timestamp = "~" + timestamp
		displayedEvent.Source = history.SourceWatch // the group heading already states the source
	}
	if event.Source == history.SourceScan && !event.IsEstimated {
		timestamp = canvas.Spaces(canvas.Width(timestamp)) // the time is unknown
	}
	description := displayedEvent.Describe()
	if event.Before == nil && event.Task.Predecessor != "" {
		description = i18n.ActivityReplacesTask(s.Graph.ShortenID(event.Task.Predecessor))
	}
	descriptionText := c.Localize(description)
	for _, task := range []*model.Task{event.Task, event.Before} {
		if task != nil {
			descriptionText = s.ReplaceRunName(descriptionText, event.ID, task.Owner, event.At)
		}
	}
	line := canvas.Line{
		c.BorderStyle.Text(margin),
		c.Muted.Text(timestamp + " "),
		renderEventIcon(c, event),
		canvas.SpaceSpan(1),
		c.RenderMessage(canvas.Bold, i18n.TaskID(s.Graph.ShortenID(event.ID))),
	}
	return append(line, c.RenderInlineCode(canvas.Plain, " "+descriptionText)...)
}

func renderEventIcon(c *canvas.Canvas, event *history.Event) canvas.Span {
	hasChangedTo := func(status model.Status) bool { return event.Task.Status == status && event.Before.Status != status }
	switch {
	case event.Task == nil:
		return c.Muted.Text(c.Minus)
	case event.Before == nil:
		return c.Ready.Text("+")
	case event.Task.IsTombstone:
		return c.Accent.Text(c.ReplacedIcon)
	case hasChangedTo(model.Failed):
		return c.Alert.Text(c.FailedIcon)
	case hasChangedTo(model.Cancelled):
		return c.Muted.Text(c.CancelledIcon)
	case event.Task.IsHeld() && !event.Before.IsHeld():
		return c.Running.Text(c.HeldIcon)
	case hasChangedTo(model.Completed):
		return c.Done.Text(c.DoneIcon)
	case hasChangedTo(model.InProgress):
		return c.Running.Text(c.RunningIcon)
	case event.Source == history.SourceUser:
		return c.Accent.Text(c.LiveIcon)
	}
	return c.Muted.Text(c.Dot)
}
