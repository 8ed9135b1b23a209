package view

import (
	"cmp"
	"strconv"

	"taskboard/internal/agent"
	"taskboard/internal/i18n"
	"taskboard/ui/canvas"
	"taskboard/ui/card"
	"taskboard/ui/page"
	"taskboard/ui/session"
)

const (
	// minWidthForSidebar is the minimum width at which other panels are displayed next to the dependency pane.
	minWidthForSidebar = 100
	// borderHeight is the number of rows that a panel's borders use.
	borderHeight = 2
)

// lowerPanels fills the area below the columns or the graph: the dependency pane and, where they fit, the problems, the
// agents and the activity feed.
type lowerPanels struct {
	pane     dependencyPane
	problems problemList
	agents   []agent.Agent
	// An area has zero height if its panel is not displayed.
	problemsArea, agentsArea, feedArea canvas.Rect
}

func (l *lowerPanels) updateLayout(s *session.Session, c *canvas.Canvas, area canvas.Rect) {
	const minPaneHeightAboveAgents = 9
	l.agents = listVisibleAgents(s)
	for _, member := range l.agents {
		c.AssignOwnerColor(member.Name)
	}
	l.problemsArea, l.agentsArea, l.feedArea = canvas.Rect{}, canvas.Rect{}, canvas.Rect{}
	paneArea := area
	if area.Width >= minWidthForSidebar {
		paneArea, l.feedArea = area.SplitLeft(area.Width * 4 / 7)
		l.problems.updateLayout(s, c, l.feedArea.InnerRect().Width, area.Height/3)
		l.problemsArea, l.feedArea = splitPanel(l.feedArea, len(l.problems.lines))
		l.agentsArea, l.feedArea = splitPanel(l.feedArea, min(len(l.agents), area.Height/3))
	} else if rowCount := min(len(l.agents), area.Height/4); rowCount > 0 && area.Height-rowCount-borderHeight >= minPaneHeightAboveAgents {
		paneArea, l.agentsArea = area.SplitTop(area.Height - rowCount - borderHeight)
	}
	l.pane.updateLayout(s, c, paneArea, s.SelectedNode())
}

// splitPanel splits area into a top panel with rowCount content rows and remainingArea. panel has zero height if
// rowCount is 0, and equals area if remainingArea would have no content rows.
func splitPanel(area canvas.Rect, rowCount int) (panel, remainingArea canvas.Rect) {
	switch {
	case rowCount == 0:
		return area.SplitTop(0)
	case area.Height-rowCount-borderHeight <= borderHeight:
		return area.SplitTop(area.Height)
	}
	return area.SplitTop(rowCount + borderHeight)
}

// listVisibleAgents returns the agents that have a task or a live session. It omits names that are known only as
// previous owners.
func listVisibleAgents(s *session.Session) (agents []agent.Agent) {
	const maxTaskCount = 1000 // Presence is linear in the task count and is recomputed on each update
	if len(s.Graph.Nodes()) > maxTaskCount && !s.State.Transports.HasActivity() {
		return nil
	}
	for _, member := range s.ListAgents() {
		if member.Task != "" || member.State != agent.Exited && (member.HasHooks || member.IsTeammate || member.IsWorker) {
			agents = append(agents, member)
		}
	}
	return agents
}

// renderFrame returns rows that start at the top of the dependency pane.
func (l *lowerPanels) renderFrame(s *session.Session, c *canvas.Canvas) Frame {
	frame := l.pane.renderFrame(s, c)
	if l.problemsArea.Height > 0 {
		panel, targets := l.problems.renderPanel(s, c, l.problemsArea)
		frame.appendRight(0, Frame{Rows: c.RenderPanel(l.problemsArea, panel), targets: targets})
	}
	frame.appendRight(l.agentsArea.Y-l.pane.area.Y, l.renderAgents(s, c))
	frame.appendRight(l.feedArea.Y-l.pane.area.Y, renderActivityFeed(s, c, l.feedArea))
	return frame
}

func (l *lowerPanels) renderAgents(s *session.Session, c *canvas.Canvas) (frame Frame) {
	if l.agentsArea.Height <= 0 {
		return frame
	}
	innerArea := l.agentsArea.InnerRect()
	window := canvas.Viewport{End: min(len(l.agents), max(0, innerArea.Height)), Length: len(l.agents)}
	panel := canvas.Panel{Title: c.RenderTitle(i18n.TeamTitle), Footer: c.RenderScrollIndicator(window)}
	if !s.IsReplay() {
		panel.RightLabel = renderKeyLabel(c, teamAction.PrimaryKey())
	}
	var nameWidth, stateWidth int
	for _, member := range canvas.VisibleItems(l.agents, window) {
		nameWidth = min(innerArea.Width/3, max(nameWidth, 1+canvas.Width(member.Name)))
		stateWidth = max(stateWidth, canvas.Width(c.Localize(member.State.Name())))
	}
	for i, member := range canvas.VisibleItems(l.agents, window) {
		icon, style := page.GetStateStyle(c, member.State)
		name := card.RenderOwner(c, member.Name)
		name.Text = canvas.PadRight(canvas.Truncate(name.Text, nameWidth, c.Ellipsis), nameWidth+1)
		line := canvas.Line{style.Text(" " + icon + " "), name, style.Text(canvas.PadRight(c.Localize(member.State.Name()), stateWidth+1))}
		panel.Rows = append(panel.Rows, c.RenderRow(innerArea.Width, canvas.Plain, append(line, renderAgentActivity(s, c, member)...), canvas.Line{canvas.SpaceSpan(1)}))
		frame.targets = append(frame.targets, mouseTarget{Rect: l.agentsArea.RowsRect(i, 1), taskID: member.Task})
	}
	frame.Rows = c.RenderPanel(l.agentsArea, panel)
	return frame
}

// renderAgentActivity renders the ID of member's task, followed by its tool call, or else its last output line, or else the
// task's subject.
func renderAgentActivity(s *session.Session, c *canvas.Canvas, member agent.Agent) canvas.Line {
	activityLine := card.RenderCall(c, member.Call)
	task := s.Graph.Task(member.Task)
	if task == nil {
		return activityLine
	}
	if activityLine == nil {
		activityLine = c.RenderInlineCode(c.Muted, cmp.Or(s.LastOutputLine(task.ID), task.Subject))
	}
	return append(canvas.Line{c.RenderMessage(canvas.Plain, i18n.TaskID(s.Graph.ShortenID(task.ID))), canvas.SpaceSpan(1)}, activityLine...)
}

// renderKeyLabel renders key, which opens a panel's full view, as a border label.
func renderKeyLabel(c *canvas.Canvas, key string) canvas.Line { return canvas.Line{c.Muted.Text(key)} }

// problemList is the panel that displays the leading elements of Session.Problems.
type problemList struct {
	lines []canvas.Line
	// problemIndexes holds the index in Session.Problems of each line.
	problemIndexes []int
}

// updateLayout wraps the messages of as many problems as fit in maxRows.
func (p *problemList) updateLayout(s *session.Session, c *canvas.Canvas, width, maxRows int) {
	const maxMessageLines = 2
	*p = problemList{}
	prefix := canvas.Line{canvas.SpaceSpan(1), card.RenderAlertIcon(c), canvas.SpaceSpan(1)}
	indent := canvas.Line{canvas.SpaceSpan(prefix.Width())}
	for i, problem := range s.Problems() {
		if len(p.lines) >= maxRows {
			return
		}
		lineCount := max(1, min(maxMessageLines, maxRows-len(p.lines)-(len(s.Problems())-1-i)))
		message := c.RenderInlineCode(canvas.Plain, canvas.SanitizeText(c.Localize(problem.Message)))
		for _, line := range canvas.LimitLines(message.Wrap(width-1, prefix, indent), lineCount, len(indent)) {
			p.lines = append(p.lines, line)
			p.problemIndexes = append(p.problemIndexes, i)
		}
	}
}

func (p *problemList) renderPanel(s *session.Session, c *canvas.Canvas, area canvas.Rect) (panel canvas.Panel, targets []mouseTarget) {
	panel.Title = canvas.Line{c.RenderMessage(canvas.Bold+c.Alert, i18n.ProblemsTitle), c.Muted.Text(" " + strconv.Itoa(len(s.Problems())))}
	panel.RightLabel = renderKeyLabel(c, problemsAction.PrimaryKey())
	for i, line := range p.lines {
		panel.Rows = append(panel.Rows, c.RenderRow(area.InnerRect().Width, canvas.Plain, line, canvas.Line{canvas.SpaceSpan(1)}))
		if task := s.FindProblemTask(&s.Problems()[p.problemIndexes[i]]); task != nil {
			targets = append(targets, mouseTarget{Rect: area.RowsRect(i, 1), taskID: task.ID})
		}
	}
	return panel, targets
}
