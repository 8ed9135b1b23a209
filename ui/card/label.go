// Package card renders the status icon, label and card of a task for all views and dialogs.
package card

import (
	"time"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/model/check"
	"taskboard/ui/canvas"
	"taskboard/ui/session"
)

// RenderStatusIcon returns the state of n as one colored character.
func RenderStatusIcon(s *session.Session, c *canvas.Canvas, n *model.Node) canvas.Span {
	switch {
	case n.Task == nil:
		return RenderAlertIcon(c)
	case n.IsCompleted():
		return c.Done.Text(c.DoneIcon)
	case n.Task.Status == model.Failed:
		return c.Alert.Text(c.FailedIcon)
	case n.Task.Status.IsFinished():
		return c.Muted.Text(c.CancelledIcon)
	case n.Task.HasOpenQuestion():
		return (canvas.Bold + c.Alert).Text("?")
	case n.Task.Status == model.InProgress && !isOwnerGone(s, n):
		return c.Running.Text(c.RunningIcon)
	case n.Task.IsHeld():
		return c.Running.Text(c.HeldIcon)
	case FindBlockingProblem(s, n) != nil:
		return RenderAlertIcon(c)
	case s.IsClaimable(n):
		return c.Ready.Text(c.ReadyIcon)
	case n.IsReady():
		return c.Muted.Text(c.ReservedIcon)
	}
	return c.Muted.Text(c.WaitingIcon)
}

// FindBlockingProblem returns the problem that blocks n, or nil. A one-sided dependency edge does not block.
func FindBlockingProblem(s *session.Session, n *model.Node) *check.Problem {
	if problem := s.FindProblem(n.ID); problem != nil && problem.Kind != check.OneSided {
		return problem
	}
	return nil
}

func isOwnerGone(s *session.Session, n *model.Node) bool {
	problem := s.FindProblem(n.ID)
	return problem != nil && problem.Kind == check.OwnerExited
}

// RenderAlertIcon returns the icon for an item that requires the user's attention.
func RenderAlertIcon(c *canvas.Canvas) canvas.Span { return (canvas.Bold + c.Alert).Text("!") }

// RenderLabel returns the status icon, ID, priority and subject of n. The subject of the selected task is bold.
func RenderLabel(s *session.Session, c *canvas.Canvas, n *model.Node, idWidth int) canvas.Line {
	return RenderLabelWithCursor(s, c, n, idWidth, s.SelectedID())
}

// RenderLabelWithCursor is like RenderLabel, but makes the subject bold for cursorID instead of the selected task.
func RenderLabelWithCursor(s *session.Session, c *canvas.Canvas, n *model.Node, idWidth int, cursorID model.ID) canvas.Line {
	prefix, subject := renderLabelParts(s, c, n, idWidth, cursorID)
	return append(prefix, subject...)
}

// WrapLabel is like RenderLabel, but wraps the subject to at most maxLines lines of width cells. The last line is wider
// if the subject does not fit.
func WrapLabel(s *session.Session, c *canvas.Canvas, n *model.Node, idWidth, width, maxLines int) []canvas.Line {
	prefix, subject := renderLabelParts(s, c, n, idWidth, s.SelectedID())
	if maxLines <= 1 {
		return []canvas.Line{append(prefix, subject...)}
	}
	return canvas.LimitLines(subject.Wrap(width, prefix, canvas.Line{canvas.SpaceSpan(prefix.Width())}), maxLines, 1)
}

func renderLabelParts(s *session.Session, c *canvas.Canvas, n *model.Node, idWidth int, cursorID model.ID) (prefix, subject canvas.Line) {
	id := s.Graph.ShortenID(n.ID)
	if n.Task == nil {
		reason := i18n.CardTaskMissing
		if fileErr := s.FileError(n.ID); fileErr != nil {
			reason = fileErr.Message()
		}
		return canvas.Line{RenderStatusIcon(s, c, n), canvas.Text(" " + id + " ")}, canvas.Line{c.RenderMessage(c.Alert, reason)}
	}
	idSpan := c.Muted.Text(" " + canvas.PadRight(id, idWidth) + " ")
	if s.IsMarked(n.ID) {
		idSpan = (canvas.Bold + c.Accent).Text(c.MarkedIcon + canvas.PadRight(id, idWidth) + " ")
	}
	prefix = canvas.Line{RenderStatusIcon(s, c, n), idSpan}
	if n.Task.Priority != model.Normal && !n.Task.Status.IsFinished() {
		prefix = append(prefix, RenderPriority(c, n.Task.Priority))
	}
	style := canvas.Plain
	if n.ID == cursorID {
		style = canvas.Bold
	} else if n.Task.Status.IsFinished() {
		style = c.Muted
	}
	return prefix, c.RenderInlineCode(style, canvas.SanitizeText(n.Task.Subject))
}

// ExpandIDWidth returns idWidth increased to fit the short ID of n, up to 10 cells.
func ExpandIDWidth(s *session.Session, idWidth int, n *model.Node) int {
	const maxIDWidth = 10
	if n.Task == nil {
		return idWidth
	}
	return min(maxIDWidth, max(idWidth, canvas.Width(s.Graph.ShortenID(n.ID))))
}

// RenderPriority returns the icon for priority followed by a space, or an empty span for model.Normal.
func RenderPriority(c *canvas.Canvas, priority model.Priority) canvas.Span {
	switch priority {
	case model.Low:
		return c.Muted.Text(c.LowPriorityIcon + " ")
	case model.High:
		return c.Running.Text(c.HighPriorityIcon + " ")
	case model.Urgent:
		return c.Alert.Text(c.HighPriorityIcon + c.HighPriorityIcon + " ")
	}
	return canvas.Span{}
}

// RenderOwner returns "@name" in the owner's color, or an empty span if owner is empty.
func RenderOwner(c *canvas.Canvas, owner string) canvas.Span {
	if owner == "" {
		return canvas.Span{}
	}
	return c.OwnerStyle(owner).Text("@" + owner)
}

// FormatAge returns the time since n became ready or entered its status. For a finished task it has the form "5m ago".
func FormatAge(s *session.Session, n *model.Node) i18n.Message {
	since := s.StatusSince(n.Task)
	if n.IsReady() {
		since = s.ReadySince(n.Task)
	}
	switch age := s.Now().Sub(since); {
	case age < time.Minute && (n.Task.Status.IsFinished() || !s.IsRecentlyActive()):
		return i18n.CardJustNow
	case n.Task.Status.IsFinished():
		return i18n.FormatTimeAgo(age)
	default:
		return i18n.FormatAge(age)
	}
}
