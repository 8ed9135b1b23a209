package page

import (
	"taskboard/internal/agent"
	"taskboard/internal/i18n"
	"taskboard/store/format"
	"taskboard/ui/action"
	"taskboard/ui/canvas"
	"taskboard/ui/card"
	"taskboard/ui/session"
)

// RenderEmptyState renders a panel that explains why the board has no cards.
func RenderEmptyState(s *session.Session, c *canvas.Canvas, area canvas.Rect) []string {
	const maxTextWidth, minRows = 66, 3
	innerArea := area.InnerRect()
	width := min(innerArea.Width, maxTextWidth)
	heading, paragraphs := describeEmptyState(s)
	lines := canvas.Wrap(c.Localize(heading), canvas.Bold, width)
	var project session.EmptyProject
	if directory, isLive := s.Directory(); isLive {
		project = directory.EmptyProject()
	}
	if project.PlanFile != "" {
		lines = append(lines, nil)
		lines = append(lines, canvas.Wrap(c.Localize(i18n.EmptyHintPlanFile(project.PlanFile)), canvas.Plain, width)...)
	}
	for _, paragraph := range paragraphs {
		lines = append(lines, nil)
		lines = append(lines, canvas.Wrap(c.Localize(paragraph), c.Muted, width)...)
	}
	lines = append(lines, renderConnectedAgents(s, c, project.ClientTitles, width)...)
	centredLines := make([]canvas.Line, max(0, (innerArea.Height-max(len(lines), minRows))/3))
	margin := canvas.SpaceSpan((innerArea.Width - width) / 2)
	for _, line := range lines {
		centredLines = append(centredLines, append(canvas.Line{margin}, line...))
	}
	return c.RenderPanel(area, canvas.Panel{Rows: c.RenderRows(innerArea.Width, centredLines...)})
}

// renderConnectedAgents renders the agents with a hook session, each with its to-do list. If there are none, it renders
// clientTitles, the configured clients, or a setup hint if that is empty.
func renderConnectedAgents(s *session.Session, c *canvas.Canvas, clientTitles []string, width int) (lines []canvas.Line) {
	for _, member := range s.Presence().ListAgents() {
		if !member.HasHooks || member.State == agent.Exited {
			continue
		}
		c.AssignOwnerColor(member.Name)
		icon, style := GetStateStyle(c, member.State)
		heading := canvas.Line{style.Text(" " + icon + " "), card.RenderOwner(c, member.Name), style.Text("  " + c.Localize(member.State.Name()) + "  ")}
		lines = append(lines, nil, append(heading, card.RenderCall(c, member.Call)...))
		for _, step := range card.RenderSteps(c, member.Steps, maxAgentStepCount) {
			lines = append(lines, append(canvas.Line{canvas.SpaceSpan(3)}, step...))
		}
	}
	if len(lines) > 0 || !action.CanConnectClients(s) {
		return lines
	}
	hint := i18n.EmptyHintConnect
	if len(clientTitles) > 0 {
		hint = i18n.EmptyHintClientsConfigured(clientTitles)
	}
	return append([]canvas.Line{nil}, canvas.Wrap(c.Localize(hint), canvas.Plain, width)...)
}

func describeEmptyState(s *session.Session) (heading i18n.Message, paragraphs []i18n.Message) {
	state := &s.State
	directory, isLive := s.Directory()
	switch {
	case !isLive || s.IsDemoOrReplay() && state.Err == nil:
		return i18n.EmptyNoTasks, nil
	case !state.IsLoaded:
		return i18n.EmptyLoading(state.TotalCount), nil
	case state.Err != nil:
		return i18n.EmptyUnreadable, []i18n.Message{i18n.FromError(state.Err), i18n.EmptyRetrying}
	case len(state.FileErrors) > 0:
		const maxListedErrors = 3
		for _, fileErr := range state.FileErrors[:min(len(state.FileErrors), maxListedErrors)] {
			paragraphs = append(paragraphs, i18n.AppendFullStop(fileErr.Message()))
		}
		return i18n.EmptyAllFilesInvalid, append(paragraphs, i18n.EmptyHintProblems)
	case state.Format == format.List && !state.Exists:
		return i18n.EmptyClaudeSession, []i18n.Message{i18n.EmptyClaudeSessionHint, i18n.EmptyHintOtherLists}
	case state.Format == format.List:
		return i18n.EmptyClaudeList, []i18n.Message{i18n.EmptyClaudeListCompleted, i18n.EmptyClaudeListToolsDisabled, i18n.EmptyHintOtherLists}
	case !s.IsEditable():
		return i18n.EmptyNoTasks, []i18n.Message{i18n.EmptyWatchingDirectory(directory.Path())}
	case !state.Exists:
		return i18n.EmptyWaitingForDirectory(directory.Path()), []i18n.Message{i18n.EmptyHintAddTask, i18n.EmptyHintDemo}
	}
	return i18n.EmptyNoTasks, []i18n.Message{i18n.EmptyWatchingDirectory(directory.Path()), i18n.EmptyHintAddTask}
}
