package view

import (
	"cmp"
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
	"taskboard/internal/text"
	"taskboard/model"
	"taskboard/model/check"
	"taskboard/ui/action"
	"taskboard/ui/canvas"
	"taskboard/ui/card"
	"taskboard/ui/dialog"
	"taskboard/ui/session"
)

var (
	problemsAction = registerView(
		action.Action{Name: "needs", Keys: []string{"!"}, Help: i18n.KeyProblems, Group: action.GeneralGroup, SortOrder: 1},
		func() *problemsView { return &problemsView{pane: dependencyPane{isDisplayOnly: true}} },
	)
	dismissAction = registerViewAction(action.Action{Name: "dismiss", Keys: []string{"d"}, Help: i18n.KeyDismiss, SortOrder: 30}, (*problemsView).dismissProblem)
)

const (
	// entryChromeHeight is the row count of an entry excluding its message: the heading, the key hint and a blank row.
	entryChromeHeight = 3
	// The entry height fits the longest message of the first maxMeasuredProblems problems, up to maxMessageLines.
	maxMeasuredProblems, maxMessageLines = 20, 4
)

// problemsView lists the problems, each with a single-key repair, above the dependency pane of the selected problem's
// task.
type problemsView struct {
	list canvas.List
	// selectedKey is the key of the problem under the cursor. The cursor tracks it when the list changes.
	selectedKey string

	area        canvas.Rect
	entryHeight int
	pane        dependencyPane
}

func (v *problemsView) selectedProblem(s *session.Session) *check.Problem {
	if v.list.Cursor >= len(s.Problems()) {
		return nil
	}
	return &s.Problems()[v.list.Cursor]
}

func (v *problemsView) getTargetTask(s *session.Session) *model.Task {
	return s.FindProblemTask(v.selectedProblem(s))
}

func (v *problemsView) selectRow(s *session.Session, index int) {
	v.list.Cursor = index
	v.selectedKey = s.Problems()[index].Key()
}

func (v *problemsView) dismissProblem(s *session.Session) {
	if problem := v.selectedProblem(s); problem != nil {
		s.DismissProblem(problem)
	}
}

func (v *problemsView) HandleAction(ctx action.Context, a *action.Action) (tea.Cmd, bool) {
	s := ctx.Session
	problem := v.selectedProblem(s)
	if problem == nil || a == action.Back || a == problemsAction || a == dismissAction {
		return nil, false
	}
	if a.Move != canvas.NoMove {
		v.selectRow(s, a.Move.ApplyTo(v.list.Cursor, len(s.Problems()), shortPageSize))
		return nil, true
	}
	// Select the problem's task, so that the next view to open displays it.
	if task := v.getTargetTask(s); task != nil {
		s.SelectTask(task.ID)
	}
	switch {
	case a == action.Right:
		s.RevealTask(s.SelectedID())
		ctx.Views.CloseAll(ctx)
		return nil, true
	case a == openAction && problem.Kind == check.Question:
		closeIfLastProblem(ctx)
		return action.AnswerQuestion.Execute(ctx), true
	case a == openAction && problem.Kind == check.AgentWaiting, a == action.FocusTerminal && isAgentProblem(problem):
		return s.FocusAgent(problem.Discriminator), true
	case a == action.SendMessage && isAgentProblem(problem) && s.IsEditable():
		dialog.OpenMessagePrompt(ctx.Context, problem.Discriminator)
		return nil, true
	case a == openAction && problem.Kind == check.Review:
		return diffAction.Execute(ctx), true
	case problem.Repair != nil && (a == openAction || a == action.RemoveBlocker && isRepairedByEdgeRemoval(problem)):
		return applyRepair(ctx, problem), true
	case (a == openAction || a == action.OpenInEditor) && problem.File != "":
		return dialog.EditFile(s, problem.File), true
	case a == openAction && isTeamProblem(problem):
		return teamAction.Execute(ctx), true
	}
	return nil, false
}

func applyRepair(ctx action.Context, problem *check.Problem) tea.Cmd {
	s := ctx.Session
	edit := problem.Repair
	if task := s.FindProblemTask(problem); task != nil {
		edit = session.GuardEdit(task, edit)
	}
	closeIfLastProblem(ctx)
	return s.ApplyEdit(edit)
}

func closeIfLastProblem(ctx action.Context) {
	if len(ctx.Session.Problems()) == 1 {
		ctx.Views.CloseTop(ctx)
	}
}

// isRepairedByEdgeRemoval reports whether problem's repair removes a dependency edge.
func isRepairedByEdgeRemoval(problem *check.Problem) bool {
	return slices.Contains([]check.Kind{check.Cycle, check.MissingBlocker, check.StaleBlocker}, problem.Kind)
}

// isAgentProblem reports whether problem.Discriminator is the name of a live agent.
func isAgentProblem(problem *check.Problem) bool {
	return problem.Kind == check.AgentWaiting || problem.Kind == check.AgentIdle
}

func isTeamProblem(problem *check.Problem) bool {
	return problem.Kind == check.NoActiveAgents || problem.Kind == check.MessageUnread
}

// getRepairLabel describes the action of the enter key for problem. It returns the zero message if there is none.
func getRepairLabel(s *session.Session, problem *check.Problem) i18n.Message {
	switch {
	case problem.Kind == check.AgentWaiting:
		return i18n.HintFocusTerminal
	case problem.Repair == nil && isTeamProblem(problem):
		return i18n.HintOpenTeamPage
	case !s.IsEditable():
		return i18n.Message{}
	case problem.RepairLabel.IsZero() && problem.File != "":
		return i18n.HintOpenInEditor
	}
	return problem.RepairLabel
}

func (v *problemsView) Hints(s *session.Session) (hints []canvas.Hint) {
	problem := v.selectedProblem(s)
	if problem == nil {
		return nil
	}
	if label := getRepairLabel(s, problem); !label.IsZero() {
		hints = append(hints, action.NewHint(label, openAction))
	}
	task := v.getTargetTask(s)
	if task != nil && s.IsInReview(task) {
		hints = append(hints, action.Approve.Hint(), action.Reject.Hint())
	}
	hints = append(hints, action.NewHint(i18n.HintDismiss, dismissAction))
	if task != nil {
		hints = append(hints, action.NewHint(i18n.HintGoToTask, action.Right))
	}
	return hints
}

func (v *problemsView) Layout(s *session.Session, c *canvas.Canvas, area canvas.Rect) {
	v.restoreCursor(s)
	v.entryHeight = entryChromeHeight + 1
	for _, problem := range s.Problems()[:min(len(s.Problems()), maxMeasuredProblems)] {
		lines := c.WrapInlineCode(canvas.Plain, text.SanitizeLine(c.Localize(problem.Message)), area.InnerRect().Width-2)
		v.entryHeight = max(v.entryHeight, entryChromeHeight+min(len(lines), maxMessageLines))
	}
	var targetNode *model.Node
	listHeight := area.Height
	if task, paneHeight := v.getTargetTask(s), computePaneHeight(c, area); task != nil && paneHeight > 0 {
		targetNode = s.Node(task.ID)
		visibleCount := min(len(s.Problems()), v.countFittingEntries(area.Height-paneHeight))
		listHeight = min(area.Height-paneHeight, visibleCount*v.entryHeight-1+borderHeight)
	}
	listArea, paneArea := area.SplitTop(listHeight)
	v.area = listArea
	v.pane.updateLayout(s, c, paneArea, targetNode)
	v.list.ScrollToCursor(len(s.Problems()), v.countFittingEntries(listArea.Height))
}

// countFittingEntries returns the number of entries, at least 1, that fit in a panel of panelHeight rows. The last entry
// needs no blank row.
func (v *problemsView) countFittingEntries(panelHeight int) int {
	return max(1, (panelHeight-borderHeight+1)/v.entryHeight)
}

// restoreCursor moves the cursor to the problem with selectedKey, or keeps its index if that problem no longer exists.
func (v *problemsView) restoreCursor(s *session.Session) {
	problems := s.Problems()
	if selectedProblem := v.selectedProblem(s); len(problems) == 0 || selectedProblem != nil && selectedProblem.Key() == v.selectedKey {
		return
	}
	index := min(v.list.Cursor, len(problems)-1)
	if v.selectedKey != "" {
		if newIndex := slices.IndexFunc(problems, func(p check.Problem) bool { return p.Key() == v.selectedKey }); newIndex >= 0 {
			index = newIndex
		}
	}
	v.selectRow(s, index)
}

func (v *problemsView) Draw(s *session.Session, c *canvas.Canvas) Frame {
	width := v.area.InnerRect().Width
	title := c.RenderMessage(canvas.Bold+c.Alert, i18n.ProblemsTitle)
	panel := canvas.Panel{IsFocused: true, Footer: c.RenderScrollIndicator(v.list.Viewport)}
	if len(s.Problems()) == 0 {
		title.Style = canvas.Bold
		noProblemsLine := canvas.Line{c.Done.Text("  " + c.DoneIcon), canvas.Text(" " + c.Localize(i18n.ProblemsEmpty))}
		panel.Rows = c.RenderRows(width, nil, noProblemsLine)
	}
	panel.Title = canvas.Line{title, c.Muted.Text(" " + strconv.Itoa(len(s.Problems())))}
	var targets []mouseTarget
	for i := v.list.Top; i < v.list.End; i++ {
		rows := v.renderProblem(s, c, &s.Problems()[i], i == v.list.Cursor)
		targets = append(targets, mouseTarget{Rect: v.area.RowsRect(len(panel.Rows), len(rows)), onSelect: func() { v.selectRow(s, i) }})
		panel.Rows = append(panel.Rows, rows...)
		panel.Rows = append(panel.Rows, canvas.Spaces(width))
	}
	frame := Frame{Rows: c.RenderPanel(v.area, panel), targets: targets}
	frame.appendBelow(v.pane.renderFrame(s, c))
	return frame
}

func (v *problemsView) renderProblem(s *session.Session, c *canvas.Canvas, problem *check.Problem, isSelected bool) []string {
	width := v.area.InnerRect().Width
	gutter, background := c.RenderGutter(isSelected)
	kind := c.Muted.Text(" " + c.Localize(problem.Kind.Name()) + " ")
	rows := []string{c.RenderRow(width, background, append(canvas.Line{gutter}, v.renderHeading(s, c, problem)...), canvas.Line{kind})}
	message := c.WrapInlineCode(canvas.Plain, text.SanitizeLine(c.Localize(problem.Message)), width-2)
	if maxLines := v.entryHeight - entryChromeHeight; len(message) > maxLines {
		message = message[:maxLines]
		message[maxLines-1] = append(message[maxLines-1], canvas.Text(c.Ellipsis))
	}
	for _, line := range message {
		rows = append(rows, c.RenderRow(width, background, append(canvas.Line{gutter, canvas.SpaceSpan(1)}, line...), nil))
	}
	key := c.Muted.Text("  " + openAction.PrimaryKey() + " ")
	repairLabel := c.RenderMessage(c.Muted, getRepairLabel(s, problem))
	if repairLabel.Text == "" {
		return rows
	}
	if isSelected {
		key.Style = canvas.Bold + c.Accent
		repairLabel.Style = c.Accent
	}
	return append(rows, c.RenderRow(width, background, canvas.Line{gutter, key, repairLabel}, nil))
}

// renderHeading renders problem's file name if it has one, and otherwise its task label or its agent's name.
func (v *problemsView) renderHeading(s *session.Session, c *canvas.Canvas, problem *check.Problem) canvas.Line {
	task := s.FindProblemTask(problem)
	if task == nil && isAgentProblem(problem) {
		return canvas.Line{(canvas.Bold + c.Alert).Text("! "), card.RenderOwner(c, problem.Discriminator)}
	}
	if task == nil || problem.File != "" {
		return canvas.Line{(canvas.Bold + c.Alert).Text("! "), canvas.Text(cmp.Or(problem.File, c.Localize(problem.Kind.Name())))}
	}
	cursorID := s.SelectedID()
	if targetTask := v.getTargetTask(s); targetTask != nil {
		cursorID = targetTask.ID
	}
	label := card.RenderLabelWithCursor(s, c, s.Graph.Node(task.ID), 0, cursorID)
	label[0] = card.RenderAlertIcon(c)
	return label
}
