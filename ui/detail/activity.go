package detail

import (
	"slices"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/ui/canvas"
	"taskboard/ui/card"
	"taskboard/ui/session"
)

// RenderActivity renders the hook data of task id: the current tool call, the steps, the written files and the
// messages.
func RenderActivity(s *session.Session, c *canvas.Canvas, id model.ID) []canvas.Line {
	if !s.State.Transports.HasActivity() {
		return nil
	}
	activity, margin := s.FindActivity(id), canvas.Line{canvas.SpaceSpan(1)}
	var activityLines, fileLines, messageLines []canvas.Line
	if call := card.RenderCall(c, activity.Call); call != nil {
		activityLines = append(activityLines, slices.Concat(margin, call))
	}
	for _, step := range card.RenderSteps(c, activity.Steps, len(activity.Steps)) {
		activityLines = append(activityLines, slices.Concat(margin, step))
	}
	for _, file := range activity.Files {
		fileLines = append(fileLines, canvas.Line{canvas.Text(" " + file + "  "), card.RenderSharedFileWarning(s, c, id, file)})
	}
	for _, m := range s.Presence().Messages {
		if m.Task == id {
			messageLines = append(messageLines, canvas.Line{
				c.Muted.Text(" " + FormatTimestamp(s, c, m.At, "15:04") + " "), card.RenderOwner(c, m.To), canvas.Text(" " + c.Localize(m.Describe(s.Graph)) + "  "),
				card.RenderDeliveryStatus(c, m.Status),
			})
		}
	}
	return slices.Concat(RenderSection(c, i18n.DetailsAgentActivity, activityLines), RenderSection(c, i18n.DetailsWrittenFiles, fileLines), RenderSection(c, i18n.TeamMessagesHeading, messageLines))
}
