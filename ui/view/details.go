package view

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/agent/runs"
	"taskboard/internal/i18n"
	"taskboard/internal/text"
	"taskboard/model"
	"taskboard/model/history"
	"taskboard/ui/action"
	"taskboard/ui/canvas"
	"taskboard/ui/card"
	"taskboard/ui/detail"
	"taskboard/ui/session"
)

// openAction opens the details view, unless the top view handles the action itself.
var openAction = registerView(
	action.Action{Name: "open", Keys: []string{"enter"}, Help: i18n.KeyOpen, SortOrder: 10, Scope: action.RequireSelectedTask, TargetsTask: true},
	func() *detailsView { return &detailsView{} },
)

// detailsView displays all fields, dependencies and history of the selected task.
type detailsView struct {
	pager             canvas.Pager
	tree              dependencyTree
	body, planContext detail.LineCache
}

// HandleAction scrolls the view. Left and right select the adjacent task, as do up and down if the text fits without
// scrolling.
func (v *detailsView) HandleAction(ctx action.Context, a *action.Action) (tea.Cmd, bool) {
	switch {
	case a == action.Right || a == action.Down && v.pager.IsFullyVisible():
		v.selectAdjacentTask(ctx, canvas.Down)
	case a == action.Left || a == action.Up && v.pager.IsFullyVisible():
		v.selectAdjacentTask(ctx, canvas.Up)
	default:
		return nil, v.pager.Scroll(a.Move)
	}
	return nil, true
}

func (v *detailsView) selectAdjacentTask(ctx action.Context, move canvas.Move) {
	v.pager.Scroll(canvas.First)
	ctx.Session.SetPaneFocused(false)
	ctx.Session.SyncSelection()
	getStack(ctx).board.moveCursor(ctx.Session, move)
}

func (v *detailsView) Hints(s *session.Session) (hints []canvas.Hint) {
	if n := s.SelectedNode(); n != nil {
		hints = listTaskHints(s, n)
	}
	return append(hints,
		action.EditTask.Hint(),
		action.NewHint(i18n.HintNote, action.AddNote),
		action.NewHint(i18n.HintOtherTasks, action.Left, action.Right),
		action.Assign.Hint(),
		action.SetPriority.Hint(),
		action.NewHint(i18n.HintCopy, action.Copy),
	)
}

func (v *detailsView) Layout(s *session.Session, c *canvas.Canvas, area canvas.Rect) {
	n := s.SelectedNode()
	if n == nil {
		v.pager.Layout(area, []canvas.Line{{c.Muted.Text(" " + c.Localize(i18n.DetailsTaskDeleted))}})
		return
	}
	width := area.InnerRect().Width
	v.body.Update(c, n.Task, width, func() []canvas.Line { return detail.RenderBody(s, c, n.Task, width) })
	v.planContext.Update(c, n.Task, width, func() []canvas.Line { return detail.RenderPlanContext(c, n.Task, width) })
	v.tree.rebuildIfStale(s, c, n)
	explanation, style := explainTask(s, c, n, i18n.Message{})
	v.pager.Layout(area, slices.Concat(
		c.WrapInlineCode(canvas.Bold, n.Task.Subject, width),
		c.WrapInlineCode(style, text.SanitizeLine(s.ReplaceRunName(c.Localize(explanation), n.ID, n.Task.Owner, s.Now())), width),
		[]canvas.Line{nil},
		renderFields(s, c, n),
		v.body.Lines,
		detail.RenderActivity(s, c, n.ID),
		detail.RenderParents(s, c, n.Task, width),
		detail.RenderSection(c, i18n.DetailsBlockers, renderTreeRows(s, c, v.tree.blockerRows)),
		detail.RenderSection(c, i18n.DetailsDependents, renderTreeRows(s, c, v.tree.dependentRows)),
		detail.RenderSection(c, i18n.DetailsHistory, renderHistory(s, c, n.ID)),
		v.planContext.Lines,
	))
}

func (v *detailsView) Draw(s *session.Session, c *canvas.Canvas) Frame {
	var title canvas.Line
	if n := s.SelectedNode(); n != nil {
		title = canvas.Line{card.RenderStatusIcon(s, c, n), canvas.Bold.Text(" " + c.Localize(i18n.TaskID(string(n.ID))))}
	}
	return Frame{Rows: v.pager.Render(c, title)}
}

func renderFields(s *session.Session, c *canvas.Canvas, n *model.Node) (lines []canvas.Line) {
	const nameWidth = 9
	task := n.Task
	addField := func(name i18n.Message, value canvas.Span) {
		if value.Text != "" {
			lines = append(lines, canvas.Line{c.Muted.Text(" " + canvas.PadRight(c.Localize(name), nameWidth) + " "), value})
		}
	}
	addField(i18n.FieldStatus, c.RenderMessage(canvas.Plain, describeStatus(s, n)))
	addField(i18n.FieldOwner, card.RenderOwner(c, s.FormatOwner(task)))
	addField(i18n.DetailsIntendedOwner, card.RenderOwner(c, task.IntendedOwner))
	if task.Predecessor != "" {
		addField(i18n.DetailsPreviousOwner, c.RenderMessage(canvas.Plain, i18n.DetailsPreviousID(task.PreviousOwner, string(task.Predecessor))))
	} else if task.PreviousOwner != task.Owner {
		addField(i18n.DetailsPreviousOwner, card.RenderOwner(c, task.PreviousOwner))
	}
	addField(i18n.DetailsActiveForm, canvas.Text(task.ActiveForm))
	if task.Priority != model.Normal {
		addField(i18n.FieldPriority, c.RenderMessage(canvas.Plain, task.Priority.Name()))
	}
	if task.Timeout > 0 {
		addField(i18n.FieldTimeout, canvas.Text(task.Timeout.String()))
	}
	if task.Retries+task.Attempts > 0 {
		addField(i18n.DetailsRetries, c.RenderMessage(canvas.Plain, i18n.DetailsRetriesUsed(task.Attempts, task.Retries)))
	}
	if job := s.FindJob(task); job != nil {
		if job.Changes.Dir != "" {
			addField(i18n.DetailsChanges, c.RenderMessage(canvas.Plain, i18n.WithParenthetical(job.Stat.Message(), job.Stage.Name())))
		}
		addField(i18n.DetailsVerification, canvas.Text(job.Verification))
		if job.Usage != (runs.Usage{}) {
			addField(i18n.DetailsUsage, c.RenderMessage(canvas.Plain, job.Usage.Message()))
		}
		addField(i18n.DetailsBranch, canvas.Text(job.Branch))
		addField(i18n.DetailsWorktree, c.Muted.Text(job.WorktreeDir))
	}
	addField(i18n.DetailsFile, c.Muted.Text(task.File))
	return lines
}

// describeStatus returns n's status label. For a running, claimable or finished task it appends the time in that
// status, unless that would display as "now".
func describeStatus(s *session.Session, n *model.Node) i18n.Message {
	status := n.Task.Status.Name()
	switch {
	case n.Task.IsHeld():
		return i18n.AnnotationHeld
	case n.Task.Status == model.InProgress:
		status = i18n.DetailsInProgress
	case s.IsClaimable(n):
		status = i18n.CardReady
	case !n.Task.Status.IsFinished():
		return status
	}
	if age := card.FormatAge(s, n); !age.Equal(i18n.CardJustNow) {
		return i18n.JoinClauses(status, age)
	}
	return status
}

func renderTreeRows(s *session.Session, c *canvas.Canvas, rows []treeRow) (lines []canvas.Line) {
	for _, row := range rows {
		line := canvas.Line{c.BorderStyle.Text(" " + row.prefix + " ")}
		annotation := c.RenderMessage(c.Muted, row.annotation)
		if row.node != nil {
			line = append(line, card.RenderLabel(s, c, row.node, 0)...)
		}
		if row.node != nil && annotation.Text != "" {
			line = append(line, canvas.SpaceSpan(2))
		}
		lines = append(lines, append(line, annotation))
	}
	return lines
}

// renderHistory renders the events of task id, newest first, including those under its previous IDs.
func renderHistory(s *session.Session, c *canvas.Canvas, id model.ID) (lines []canvas.Line) {
	var events []*history.Event
	for i := range s.Projection.RecentEvents() {
		event := getRecentEvent(s, i)
		if event.ID != id {
			continue
		}
		events = append(events, event)
		if event.Before == nil || event.IsReplacement() {
			id = event.Task.Predecessor // earlier events with this ID belong to a different task
		}
	}
	for _, event := range detail.InsertGroupHeadings(events) {
		lines = append(lines, detail.RenderEvent(s, c, event, time.TimeOnly))
	}
	return lines
}
