package view

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/agent"
	"taskboard/internal/agent/runs"
	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/ui/action"
	"taskboard/ui/canvas"
	"taskboard/ui/detail"
	"taskboard/ui/session"
)

// boardView is the main view: three status columns and the dependency pane. Its cursor is the session's selection.
type boardView struct {
	area      canvas.Rect
	isStacked bool
	columns   [session.ColumnCount]columnLayout
	lowerPanels
	// fittedRowCount is the height of the side-by-side columns, without their borders.
	fittedRowCount int
	// topProblems is displayed above the columns in the stacked layout.
	topProblems     problemList
	topProblemsArea canvas.Rect
	summary         detail.Summary
	// summaryArea has zero height while the plan has unfinished tasks.
	summaryArea canvas.Rect
	widths      columnWidths

	// isDragging is true while a card is dragged over dropColumn, which differs from the card's own column.
	isDragging bool
	dropColumn session.Column
}

func (b *boardView) HandleAction(ctx action.Context, a *action.Action) (tea.Cmd, bool) {
	s := ctx.Session
	if cmd, handled := b.pane.handleAction(s, a); handled {
		return cmd, true
	}
	switch {
	case a == action.Back && s.Query() != "":
		s.SetQuery("")
	case a == action.Back:
		s.DismissNotice()
	case a == action.Left:
		b.moveToAdjacentColumn(s, -1, s.CursorRow)
	case a == action.Right:
		b.moveToAdjacentColumn(s, 1, s.CursorRow)
	case a.Move != canvas.NoMove:
		b.moveCursor(s, a.Move)
	default:
		return nil, false
	}
	s.ClearPendingSelection()
	return nil, true
}

// moveCursor moves the cursor within its column. In the stacked layout it continues into the adjacent column.
func (b *boardView) moveCursor(s *session.Session, move canvas.Move) {
	column := s.CursorColumn()
	row := s.CursorRow(column)
	cardCount := len(s.VisibleCards()[column])
	switch {
	case b.isStacked && move == canvas.Up && row == 0:
		b.moveToAdjacentColumn(s, -1, func(previousColumn session.Column) int { return len(s.VisibleCards()[previousColumn]) - 1 })
	case b.isStacked && move == canvas.Down && row >= cardCount-1:
		b.moveToAdjacentColumn(s, 1, func(session.Column) int { return 0 })
	default:
		s.SelectRow(column, move.ApplyTo(row, cardCount, b.columns[column].rowCount))
	}
}

// moveToAdjacentColumn selects row getRowIndex(column) of the nearest non-empty column in direction, which is -1 or 1.
func (b *boardView) moveToAdjacentColumn(s *session.Session, direction int, getRowIndex func(session.Column) int) {
	columns := []session.Column{session.PendingColumn, session.RunningColumn, session.DoneColumn}
	if b.isStacked {
		columns = stackedColumns
	}
	for i := slices.Index(columns, s.CursorColumn()) + direction; i >= 0 && i < len(columns); i += direction {
		if s.SelectRow(columns[i], getRowIndex(columns[i])) {
			return
		}
	}
}

func (b *boardView) Hints(s *session.Session) []canvas.Hint {
	switch {
	case s.IsReplay():
		return buildReplayHints()
	case s.IsPaneFocused():
		return buildPaneHints()
	}
	var hints []canvas.Hint
	if s.Query() != "" {
		hints = append(hints, action.NewHint(i18n.HintClearFilter(s.Query()), action.Back))
	}
	if len(s.Problems()) > 0 {
		hints = append(hints, problemsAction.Hint())
	}
	if s.AllCards().TotalCount() == 0 {
		return append(hints, action.NewTask.Hint(), action.ConnectClients.Hint(), plansAction.Hint(), action.Quit.Hint())
	}
	if n := s.SelectedNode(); n != nil {
		hints = append(hints, listTaskHints(s, n)...)
	}
	return append(hints,
		action.NewHint(i18n.HintDetails, openAction),
		action.NewHint(i18n.HintGraph, graphAction),
		action.NewHint(i18n.HintNewTask, action.NewTask),
		action.NewHint(i18n.HintFilter, action.Filter),
		hintStatus,
		action.Assign.Hint(),
	)
}

// listTaskHints returns the hints for the actions that apply to n's state, in descending relevance.
func listTaskHints(s *session.Session, n *model.Node) (hints []canvas.Hint) {
	task, job := n.Task, s.FindJob(n.Task)
	hintHold, hintNote := action.NewHint(i18n.HintHold, action.Hold), action.NewHint(i18n.HintNote, action.AddNote)
	switch {
	case s.IsInReview(task):
		return []canvas.Hint{action.NewHint(i18n.HintReview, diffAction), action.Approve.Hint(), action.Reject.Hint()}
	case task.Status == model.Failed:
		hints = append(hints, action.NewHint(i18n.HintRetry, action.Release))
	case task.Status.IsFinished():
	case task.HasOpenQuestion():
		hints = append(hints, action.NewHint(i18n.HintAnswer, action.AnswerQuestion))
	case task.IsHeld() && task.HoldState == model.HeldByPause:
		hints = append(hints, action.NewHint(i18n.HintResumeAll, action.HoldAll))
	case task.IsHeld():
		hints = append(hints, action.NewHint(i18n.HintResume, action.Hold))
	case runs.IsRunning(task):
		hints = append(hints, hintNote, hintHold)
	case task.Status == model.InProgress:
		hints = append(hints, hintNote, hintHold, action.NewHint(i18n.KeyRelease, action.Release))
	case n.HasUnmetBlockers():
		hints = append(hints, action.NewHint(i18n.HintUnblock, action.RemoveBlocker), action.Assign.Hint())
	case task.Owner != "":
		hints = append(hints, action.NewHint(i18n.KeyRelease, action.Release), hintHold)
	default:
		hints = append(hints, action.Assign.Hint(), hintHold)
	}
	if job != nil && job.Stat.FileCount > 0 {
		hints = append(hints, action.NewHint(i18n.HintDiff, diffAction))
	}
	if job != nil || runs.IsRunning(task) {
		hints = append(hints, action.NewHint(i18n.HintOutput, outputAction))
	}
	if name := s.FindActivity(n.ID).Agent; name != "" && s.Presence().Agent(name).Pane != (agent.Pane{}) {
		hints = slices.Insert(hints, 0, action.NewHint(i18n.HintFocusTerminal, action.FocusTerminal))
	}
	return hints
}

func buildReplayHints() []canvas.Hint {
	return []canvas.Hint{
		action.NewHint(i18n.HintPause, action.Pause),
		action.NewHint(i18n.HintStep, action.StepBack, action.Step),
		action.NewHint(i18n.HintSpeed, action.Decrease, action.Increase),
		action.NewHint(i18n.HintGraph, graphAction),
		timelineAction.Hint(),
		action.Quit.Hint(),
	}
}
