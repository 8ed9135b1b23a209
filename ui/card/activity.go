package card

import (
	"slices"

	"taskboard/internal/agent"
	"taskboard/internal/client"
	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/ui/canvas"
	"taskboard/ui/session"
)

// maxStepRows is the maximum number of to-do items rendered below a card.
const maxStepRows = 5

// RenderCall renders a tool call, such as "Edit src/cart.go". It returns nil for the zero Call.
func RenderCall(c *canvas.Canvas, call agent.Call) canvas.Line {
	if call.Tool == "" {
		return nil
	}
	return canvas.Line{c.Running.Text(call.Tool), c.Muted.Text(" " + call.Target)}
}

// RenderSteps renders at most maxCount of steps, centred on the first unfinished one. If any are omitted, the first
// line includes a progress count.
func RenderSteps(c *canvas.Canvas, steps []agent.Step, maxCount int) (lines []canvas.Line) {
	activeIndex := slices.IndexFunc(steps, func(step agent.Step) bool { return !step.IsFinished() })
	if activeIndex < 0 {
		activeIndex = len(steps)
	}
	startIndex := max(0, min(activeIndex-maxCount/2, len(steps)-maxCount))
	for _, step := range steps[startIndex:min(len(steps), startIndex+maxCount)] {
		icon, style := c.Muted.Text(c.WaitingIcon), c.Muted
		switch step.Status {
		case client.StepCompleted:
			icon = c.Done.Text(c.DoneIcon)
		case client.StepCancelled:
			icon = c.Muted.Text(c.CancelledIcon)
		case client.StepInProgress:
			icon, style = c.Running.Text(c.RunningIcon), canvas.Plain
		}
		lines = append(lines, canvas.Line{icon, style.Text(" " + step.Text)})
	}
	if len(lines) > 0 && len(lines) < len(steps) {
		lines[0] = append(lines[0], c.RenderMessage(c.Muted, i18n.StepProgress(activeIndex, len(steps))))
	}
	return lines
}

// RenderSharedFileWarning renders the IDs of the running tasks other than id that have written file. It returns the
// zero Span if there are none.
func RenderSharedFileWarning(s *session.Session, c *canvas.Canvas, id model.ID, file string) canvas.Span {
	if otherIDs := s.Presence().ListTasksSharingFile(id, file); len(otherIDs) > 0 {
		return c.RenderMessage(c.Alert, i18n.WarnFileShared(s.Graph.FormatIDs(otherIDs)))
	}
	return canvas.Span{}
}

// renderActivity returns the lines below the card of n, in descending priority, or nil if n is not in progress.
// maxLines is the subject's line limit, from which the step limit is derived.
func renderActivity(s *session.Session, c *canvas.Canvas, n *model.Node, maxLines int) (lines []canvas.Line) {
	if n.Task.Status != model.InProgress {
		return nil
	}
	activity := s.FindActivity(n.ID)
	if call := RenderCall(c, activity.Call); call != nil {
		lines = append(lines, call)
	} else if outputLine := s.LastOutputLine(n.ID); outputLine != "" {
		lines = append(lines, canvas.Line{c.Muted.Text(outputLine)})
	}
	for _, file := range activity.Files {
		if warning := RenderSharedFileWarning(s, c, n.ID, file); warning.Text != "" {
			lines = append(lines, canvas.Line{c.Alert.Text(file + " "), warning})
			break
		}
	}
	stepCount := max(0, maxLines-2)
	if maxLines == MaxSubjectLines {
		stepCount = maxStepRows
	}
	return append(lines, RenderSteps(c, activity.Steps, stepCount)...)
}

// renderAgentState renders the state of n's agent if it is agent.Waiting or agent.Idle, and otherwise returns the zero
// Span.
func renderAgentState(s *session.Session, c *canvas.Canvas, n *model.Node) canvas.Span {
	name := s.FindActivity(n.ID).Agent
	if name == "" {
		return canvas.Span{}
	}
	switch state := s.Presence().Agent(name).State; state {
	case agent.Waiting:
		return c.RenderMessage(c.Alert, state.Name())
	case agent.Idle:
		return c.RenderMessage(c.Ready, state.Name())
	}
	return canvas.Span{}
}

// RenderDeliveryStatus renders status, in the Done style if the message was delivered or read.
func RenderDeliveryStatus(c *canvas.Canvas, status agent.DeliveryStatus) canvas.Span {
	if status == agent.Read || status == agent.Delivered {
		return c.RenderMessage(c.Done, status.Name())
	}
	return c.RenderMessage(c.Running, status.Name())
}
