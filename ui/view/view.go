// Package view implements the views that fill the screen between the header and the status line. Each view has its own
// file, which also registers the action that opens it and its view-specific actions.
package view

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/ui/action"
	"taskboard/ui/canvas"
	"taskboard/ui/session"
)

// View is one presentation of a session.
type View interface {
	// HandleAction runs the view-specific behaviour of a. handled is false if the view has none.
	HandleAction(ctx action.Context, a *action.Action) (cmd tea.Cmd, handled bool)
	// Layout is called after every message. It updates cursors, scroll offsets and caches for s and area.
	Layout(s *session.Session, c *canvas.Canvas, area canvas.Rect)
	// Draw renders exactly the area passed to Layout. It modifies no state.
	Draw(s *session.Session, c *canvas.Canvas) Frame
	// Hints returns the view's currently applicable keys in descending relevance. Stack adds the keys for help and
	// back.
	Hints(s *session.Session) []canvas.Hint
}

// targetProvider is a view whose cursor is independent of the session's selected task.
type targetProvider interface {
	// getTargetTask returns the task under the cursor, or nil.
	getTargetTask(s *session.Session) *model.Task
}

// backgroundWorker is a view that runs background work while it is open.
type backgroundWorker interface {
	startWorker(s *session.Session) tea.Cmd
	stopWorker()
}

// Frame holds rendered rows and their mouse targets.
type Frame struct {
	Rows    []string
	targets []mouseTarget
	// children are the frames appended to this one, each with its own targets.
	children []Frame
}

// appendRight concatenates the rows of child to the existing rows, starting at index topRow.
func (p *Frame) appendRight(topRow int, child Frame) {
	for i, row := range child.Rows {
		if topRow+i == len(p.Rows) {
			p.Rows = append(p.Rows, "")
		}
		p.Rows[topRow+i] += row
	}
	p.children = append(p.children, child)
}

// appendBelow adds child below the existing rows.
func (p *Frame) appendBelow(child Frame) { p.appendRight(len(p.Rows), child) }

// registerView registers binding as the action that opens view V, or closes it if it is already on top.
func registerView[V View](binding action.Action, newView func() V) *action.Action {
	binding.Run = func(ctx action.Context) tea.Cmd {
		stack := getStack(ctx)
		if _, isOpen := stack.Top().(V); isOpen {
			stack.CloseTop(ctx)
			return nil
		}
		return stack.pushView(ctx, newView())
	}
	return action.Register(binding)
}

// registerViewAction registers binding as an action that is available only while view V is on top.
func registerViewAction[V View](binding action.Action, run func(V, *session.Session)) *action.Action {
	binding.Group = action.ViewSpecificGroup
	binding.Scope = func(ctx action.Context) i18n.Message {
		_, isOpen := getStack(ctx).Top().(V)
		return action.Require(isOpen, i18n.ErrUnavailableInView)
	}
	binding.Run = func(ctx action.Context) tea.Cmd {
		run(getStack(ctx).Top().(V), ctx.Session)
		return nil
	}
	return action.Register(binding)
}

// Stack holds the board and the views opened on top of it. The zero value contains only the board.
type Stack struct {
	board    boardView
	overlays []View
	mouse    mouseState
	keys     keyPanel
	// viewHeight is the height of the top view, which excludes the key panel.
	viewHeight int
}

func getStack(ctx action.Context) *Stack { return ctx.Views.(*Stack) }

// Top returns the topmost view.
func (st *Stack) Top() View {
	if len(st.overlays) == 0 {
		return &st.board
	}
	return st.overlays[len(st.overlays)-1]
}

func (st *Stack) pushView(ctx action.Context, v View) tea.Cmd {
	const maxDepth = 9
	if len(st.overlays) == maxDepth {
		stopWorkers(st.overlays[:1])
		st.overlays = slices.Delete(st.overlays, 0, 1)
	}
	st.overlays = append(st.overlays, v)
	ctx.Session.SetColumnView(false)
	if v, isWorker := v.(backgroundWorker); isWorker {
		return v.startWorker(ctx.Session)
	}
	return nil
}

func stopWorkers(views []View) {
	for _, v := range views {
		if v, isWorker := v.(backgroundWorker); isWorker {
			v.stopWorker()
		}
	}
}

// ShowsMarks reports whether the top view displays marked tasks, which the board and the graph do.
func (st *Stack) ShowsMarks() bool {
	switch st.Top().(type) {
	case *boardView, *graphView:
		return true
	}
	return false
}

// truncateOverlays closes all overlays except the first keepCount.
func (st *Stack) truncateOverlays(ctx action.Context, keepCount int) {
	stopWorkers(st.overlays[keepCount:])
	st.overlays = st.overlays[:keepCount]
	ctx.Session.SetColumnView(keepCount == 0)
	ctx.Session.SyncSelection()
}

// CloseTop closes the top view.
func (st *Stack) CloseTop(ctx action.Context) { st.truncateOverlays(ctx, max(0, len(st.overlays)-1)) }

// CloseAll closes all views above the board.
func (st *Stack) CloseAll(ctx action.Context) { st.truncateOverlays(ctx, 0) }

// CanZoom reports whether the top view is the timeline.
func (st *Stack) CanZoom() bool {
	_, isTimeline := st.Top().(*timelineView)
	return isTimeline
}

// DispatchAction dispatches a to the top view, and runs its default behaviour if the view does not handle it.
func (st *Stack) DispatchAction(ctx action.Context, a *action.Action) tea.Cmd {
	if st.handleKeyPanel(a) {
		return nil
	}
	if a == action.Back && st.ShowsMarks() && !ctx.Session.IsPaneFocused() && ctx.Session.MarkCount() > 0 {
		ctx.Session.ClearMarks()
		return nil
	}
	if cmd, handled := st.Top().HandleAction(ctx, a); handled {
		return cmd
	}
	if v, hasTarget := st.Top().(targetProvider); hasTarget && a.TargetsTask {
		task := v.getTargetTask(ctx.Session)
		if task == nil {
			ctx.Session.ShowError(i18n.ErrNoTaskSelected)
			return nil
		}
		ctx.Session.SelectTask(task.ID)
	}
	return a.Execute(ctx)
}

func buildMarkedTaskHints(s *session.Session) []canvas.Hint {
	return []canvas.Hint{
		action.NewHint(i18n.HintMarkedCount(s.MarkCount()), action.ToggleMark),
		action.NewHint(i18n.HintUnmark, action.Back),
		action.Assign.Hint(),
		action.NewHint(i18n.HintHold, action.Hold),
		action.CancelTask.Hint(),
		hintStatus,
		action.DeleteTask.Hint(),
		hintBlockers,
	}
}

// Key hints shared by several views.
var (
	hintBack     = action.NewHint(i18n.HintBack, action.Back)
	hintBlockers = action.NewHint(i18n.HintBlockers, action.EditBlockers)
	hintStatus   = newStatusHint()
)

func newStatusHint() canvas.Hint {
	hint := action.NewHint(i18n.HintStatus, action.MarkPending, action.MarkRunning, action.MarkDone)
	hint.Help = i18n.HelpRowStatus
	return hint
}

// shortPageSize is the number of items that a page key moves in a short list of multi-row entries.
const shortPageSize = 5
