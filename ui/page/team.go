package page

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/agent"
	"taskboard/internal/agent/runs"
	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/ui/action"
	"taskboard/ui/canvas"
	"taskboard/ui/card"
	"taskboard/ui/dialog"
	"taskboard/ui/session"
)

// maxAgentStepCount is the maximum number of to-do items rendered below an agent.
const maxAgentStepCount = 8

// Team lists the agents and, below them, the messages sent to them.
type Team struct {
	agents []agent.Agent
	list   canvas.List

	area, messageArea canvas.Rect
	// entryHeight is 2 in the compact layout, where the task is rendered below its member, and 1 otherwise.
	entryHeight, nameWidth int
	// maxStepCount is the maximum number of to-do items below an agent without a task. It is zero unless all agents
	// fit.
	maxStepCount int
}

// Start moves the cursor to the selected task's owner.
func (v *Team) Start(_ context.Context, s *session.Session) tea.Cmd {
	v.agents = s.ListAgents()
	if n := s.SelectedNode(); n != nil {
		v.selectAgent(model.NormalizeOwner(s.FormatOwner(n.Task)))
	}
	return nil
}

func (v *Team) selectAgent(name string) {
	if index := slices.IndexFunc(v.agents, func(a agent.Agent) bool { return a.Name == name }); index >= 0 {
		v.list.Cursor = index
	}
}

// selectedAgent returns the agent under the cursor, or the zero Agent if there is none.
func (v *Team) selectedAgent() agent.Agent {
	if v.list.Cursor >= len(v.agents) {
		return agent.Agent{}
	}
	return v.agents[v.list.Cursor]
}

// HandleAction moves the cursor, and applies task actions to the selected agent's current task.
func (v *Team) HandleAction(ctx action.Context, a *action.Action) (tea.Cmd, bool) {
	s := ctx.Session
	member := v.selectedAgent()
	if runs.IsName(member.Role) {
		member.Name = member.Role // the task's owner is the run name, not the job name
	}
	canEditAgent := member.Name != "" && s.IsEditable()
	switch {
	case v.list.MoveCursor(a.Move, len(v.agents), v.area.InnerRect().Height/max(1, v.entryHeight)):
	case a == action.SendMessage && canEditAgent:
		dialog.OpenMessagePrompt(ctx.Context, member.Name)
	case a == action.FocusTerminal && member.Name != "":
		return s.FocusAgent(member.Name), true
	case a == action.ReleaseOwner && canEditAgent:
		return s.ApplyEdit(model.ReleaseOwner{Owner: member.Name}), true
	case a.TargetsTask:
		return nil, !v.selectTask(s)
	default:
		return nil, false
	}
	return nil, true
}

func (v *Team) selectTask(s *session.Session) bool {
	id := v.selectedAgent().Task
	if id == "" {
		s.ShowError(i18n.TeamAgentHasNoTask)
		return false
	}
	s.RevealTask(id)
	return true
}

// ActivateSelection selects the agent's current task and returns to the board.
func (v *Team) ActivateSelection(ctx action.Context) tea.Cmd {
	if v.selectTask(ctx.Session) {
		ctx.Views.CloseAll(ctx)
	}
	return nil
}

// Hints implements Page.
func (v *Team) Hints(s *session.Session) (hints []canvas.Hint) {
	member := v.selectedAgent()
	if s.Presence().CanBroadcast && member.Name != "" {
		hints = append(hints, action.NewHint(i18n.HintSendMessage, action.SendMessage), action.NewHint(i18n.HintBroadcast, action.BroadcastMessage))
	}
	if member.Pane != (agent.Pane{}) {
		hints = append(hints, action.NewHint(i18n.HintFocusTerminal, action.FocusTerminal))
	}
	if member.Task != "" {
		hints = append(hints, action.NewHint(i18n.HintReassign, action.Assign), action.NewHint(i18n.KeyRelease, action.Release))
		hints = append(hints, canvas.Hint{Key: "enter", Description: i18n.HintGoToTask, Help: i18n.HintGoToTask})
	}
	return hints
}

// Layout sizes the agent list to its content and allocates the remaining rows to the messages.
func (v *Team) Layout(s *session.Session, c *canvas.Canvas, area canvas.Rect) {
	const maxNameWidth, minAgentRows, minMessageRows = 18, 2, 4
	agentName := v.selectedAgent().Name
	v.agents = s.ListAgents()
	v.selectAgent(agentName)
	v.nameWidth = len("@lead")
	for _, member := range v.agents {
		c.AssignOwnerColor(member.Name)
		v.nameWidth = min(maxNameWidth, max(v.nameWidth, canvas.Width(member.Name)+1))
	}
	v.entryHeight = 1
	if area.Width < compactWidthThreshold {
		v.entryHeight = 2
	}
	v.maxStepCount = maxAgentStepCount
	for v.maxStepCount > 0 && v.countRows(v.agents)+2 > area.Height*2/3 {
		v.maxStepCount--
	}
	height := min(max(minAgentRows, v.countRows(v.agents))+2, area.Height*2/3)
	if area.Height-height < minMessageRows {
		height = area.Height
	}
	v.area, v.messageArea = area.SplitTop(height)
	v.list.ScrollToCursor(len(v.agents), max(1, v.area.InnerRect().Height/v.entryHeight))
}

// ClickTargets implements Page.
func (v *Team) ClickTargets() (targets []ClickTarget) {
	for i := v.list.Top; i < v.list.End; i++ {
		rect := v.area.RowsRect(v.countRows(v.agents[v.list.Top:i]), v.countRows(v.agents[i:i+1]))
		targets = append(targets, ClickTarget{Rect: rect, OnSelect: func() { v.list.Cursor = i }})
	}
	return targets
}

// countRows returns the total height of the entries of members.
func (v *Team) countRows(members []agent.Agent) (rowCount int) {
	for _, member := range members {
		rowCount += v.entryHeight + v.countStepRows(member)
	}
	return rowCount
}

// countStepRows returns the number of to-do rows below member. It is zero if member has a task, whose card displays the
// steps.
func (v *Team) countStepRows(member agent.Agent) int {
	if member.Task != "" {
		return 0
	}
	return min(v.maxStepCount, len(member.Steps))
}

// RenderRows implements Page.
func (v *Team) RenderRows(s *session.Session, c *canvas.Canvas) []string {
	panel := canvas.Panel{Title: c.RenderTitle(i18n.TeamTitle), RightLabel: v.renderStateCounts(c), IsFocused: true, Footer: c.RenderScrollIndicator(v.list.Viewport)}
	for i := v.list.Top; i < v.list.End; i++ {
		panel.Rows = append(panel.Rows, v.renderAgent(s, c, v.agents[i], i == v.list.Cursor)...)
		for _, step := range card.RenderSteps(c, v.agents[i].Steps, v.countStepRows(v.agents[i])) {
			panel.Rows = append(panel.Rows, c.RenderRow(v.area.InnerRect().Width, canvas.Plain, append(canvas.Line{canvas.SpaceSpan(4)}, step...), nil))
		}
	}
	if len(v.agents) == 0 {
		panel.Rows = renderPlaceholder(c, v.area.InnerRect().Width, i18n.TeamEmpty)
	}
	return append(c.RenderPanel(v.area, panel), v.renderMessages(s, c)...)
}

// GetStateStyle returns the icon and the style of an agent state.
func GetStateStyle(c *canvas.Canvas, state agent.State) (icon string, style canvas.Style) {
	switch state {
	case agent.Working:
		return c.RunningIcon, c.Running
	case agent.Waiting:
		return c.HeldIcon, c.Alert
	case agent.Exited:
		return c.FailedIcon, c.Alert
	}
	return c.WaitingIcon, c.Ready
}

func (v *Team) renderStateCounts(c *canvas.Canvas) canvas.Line {
	countByState := map[agent.State]int{}
	for _, member := range v.agents {
		countByState[member.State]++
	}
	var line canvas.Line
	for _, state := range []agent.State{agent.Working, agent.Waiting, agent.Idle, agent.Exited} {
		if _, style := GetStateStyle(c, state); countByState[state] > 0 {
			line = append(line, c.Muted.Text(" "+c.Dot+" "), c.RenderMessage(style, i18n.TeamStateCount(countByState[state], state.Name())))
		}
	}
	return line[min(1, len(line)):]
}

// renderAgentName renders an agent name, truncated or padded to the width of the name column.
func (v *Team) renderAgentName(c *canvas.Canvas, agentName string) canvas.Span {
	span := card.RenderOwner(c, agentName)
	span.Text = canvas.PadRight(canvas.Truncate(span.Text, v.nameWidth, c.Ellipsis), v.nameWidth+2)
	return span
}

func (v *Team) renderAgent(s *session.Session, c *canvas.Canvas, member agent.Agent, isSelected bool) []string {
	const stateWidth = 9
	width := v.area.InnerRect().Width
	gutter, background := c.RenderGutter(isSelected)
	icon, style := GetStateStyle(c, member.State)
	agentLabel := canvas.Line{gutter, style.Text(icon + " "), v.renderAgentName(c, member.Name), style.Text(canvas.PadRight(c.Localize(member.State.Name()), stateWidth))}
	age := s.Now().Sub(member.Since)
	var activity canvas.Line
	attributes := canvas.Line{c.Muted.Text(member.Role)}
	if n := s.Graph.Node(member.Task); n != nil && n.Task != nil {
		activity = canvas.Line{c.RenderMessage(c.Muted, i18n.TaskID(s.Graph.ShortenID(n.ID)))}
		activity = append(activity, c.RenderInlineCode(canvas.Plain, " "+n.Task.Subject)...)
		attributes = append(attributes, c.RenderMessage(canvas.Plain, i18n.FormatAge(age)))
	} else if !member.Since.IsZero() && member.Call.Tool == "" {
		activity = canvas.Line{c.RenderMessage(c.Muted, i18n.TeamLastActive(age))}
	}
	if len(activity) > 0 && member.Call.Tool != "" {
		activity = append(activity, canvas.SpaceSpan(2))
	}
	activity = append(activity, card.RenderCall(c, member.Call)...)
	if outputLine := s.LastOutputLine(member.Task); outputLine != "" && member.Call.Tool == "" {
		activity = append(activity, c.Muted.Text("  "+outputLine))
	}
	if v.entryHeight == 1 {
		return []string{c.RenderRow(width, background, append(agentLabel, activity...), canvas.FitSpans(attributes, width/3))}
	}
	return []string{
		c.RenderRow(width, background, agentLabel, canvas.FitSpans(attributes, width-agentLabel.Width())),
		c.RenderRow(width, background, append(canvas.Line{gutter, canvas.SpaceSpan(2)}, activity...), canvas.Line{canvas.SpaceSpan(1)}),
	}
}

// renderMessages renders the message panel, newest message first.
func (v *Team) renderMessages(s *session.Session, c *canvas.Canvas) []string {
	innerArea := v.messageArea.InnerRect()
	messages := s.Presence().Messages
	window := canvas.Viewport{End: min(len(messages), max(0, innerArea.Height)), Length: len(messages)}
	panel := canvas.Panel{Title: c.RenderTitle(i18n.TeamMessagesHeading), Footer: c.RenderScrollIndicator(window)}
	for i := range window.End {
		message := messages[len(messages)-1-i]
		line := canvas.Line{c.Muted.Text(" " + message.At.Local().Format("15:04 ")), v.renderAgentName(c, message.To), c.RenderMessage(canvas.Plain, message.Describe(s.Graph))}
		if task := s.Graph.Task(s.Graph.ResolveSuccessor(message.Task)); task != nil {
			line = append(line, c.RenderInlineCode(c.Muted, "  "+task.Subject)...)
		}
		deliveryState := canvas.Line{card.RenderDeliveryStatus(c, message.Status)}
		panel.Rows = append(panel.Rows, c.RenderRow(innerArea.Width, canvas.Plain, line, canvas.FitSpans(deliveryState, innerArea.Width)))
	}
	switch {
	case len(messages) > 0:
	case s.Presence().IsConnected:
		panel.Rows = renderPlaceholder(c, innerArea.Width, i18n.TeamNoMessages)
	default:
		panel.Rows = renderPlaceholder(c, innerArea.Width, i18n.TeamNoInboxes)
	}
	return c.RenderPanel(v.messageArea, panel)
}
