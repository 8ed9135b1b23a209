package view

import (
	"slices"
	"time"

	"taskboard/ui/session"

	tea "charm.land/bubbletea/v2"

	"taskboard/model"
	"taskboard/ui/action"
	"taskboard/ui/canvas"
)

// mouseTarget is a rendered area that responds to the mouse.
type mouseTarget struct {
	canvas.Rect
	// taskID is set for a card, and for a task row in the dependency pane or the graph.
	taskID model.ID
	// isInColumn is true for a board column and for a card in one.
	isInColumn bool
	column     session.Column
	// onSelect moves the cursor to a row that has no taskID.
	onSelect func()
	// opensOnDoubleClick is true if a double click opens a row that has no taskID.
	opensOnDoubleClick bool
}

// findTarget returns the topmost target at the position of mouse.
func (p Frame) findTarget(mouse tea.Mouse) (mouseTarget, bool) {
	for _, child := range slices.Backward(p.children) {
		if t, found := child.findTarget(mouse); found {
			return t, true
		}
	}
	for _, t := range slices.Backward(p.targets) {
		if t.Contains(mouse.X, mouse.Y) {
			return t, true
		}
	}
	return mouseTarget{}, false
}

const doubleClickInterval = 400 * time.Millisecond

// mouseState records the most recent mouse button press.
type mouseState struct {
	draggedTask *model.Task
	clickArea   canvas.Rect
	clickTime   time.Time
}

// canDropOn reports whether releasing the button over target would move draggedTask to another column.
func (p *mouseState) canDropOn(target mouseTarget) bool {
	return p.draggedTask != nil && target.isInColumn && target.column != session.GetColumn(p.draggedTask.Status)
}

// HandleMouse handles msg by hit-testing it against frame, the currently displayed frame.
func (st *Stack) HandleMouse(ctx action.Context, frame Frame, msg tea.MouseMsg) tea.Cmd {
	mouse := msg.Mouse()
	target, found := frame.findTarget(mouse)
	switch msg.(type) {
	case tea.MouseWheelMsg:
		return st.handleWheel(ctx, mouse.Button, target)
	case tea.MouseClickMsg:
		if found && mouse.Button == tea.MouseLeft {
			return st.handleClick(ctx, target)
		}
	case tea.MouseMotionMsg:
		st.board.isDragging = st.mouse.canDropOn(target)
		st.board.dropColumn = target.column
	case tea.MouseReleaseMsg:
		return st.handleRelease(ctx, target)
	}
	return nil
}

func (st *Stack) handleClick(ctx action.Context, target mouseTarget) tea.Cmd {
	s := ctx.Session
	isSameTarget := target.taskID == s.SelectedID() || target.opensOnDoubleClick && target.Rect == st.mouse.clickArea
	isDoubleClick := isSameTarget && time.Since(st.mouse.clickTime) < doubleClickInterval
	st.mouse = mouseState{clickArea: target.Rect, clickTime: time.Now()}
	s.ClearStatus()
	if target.onSelect != nil {
		target.onSelect()
	}
	if target.taskID != "" {
		s.SetPaneFocused(false)
		s.RevealTask(target.taskID)
	} else if !target.opensOnDoubleClick {
		return nil
	}
	if isDoubleClick {
		return st.DispatchAction(ctx, openAction)
	}
	if n := s.SelectedNode(); n != nil && target.isInColumn {
		st.mouse.draggedTask = n.Task
	}
	return nil
}

func (st *Stack) handleRelease(ctx action.Context, target mouseTarget) tea.Cmd {
	previousState := st.mouse
	st.mouse.draggedTask = nil
	st.board.isDragging = false
	if !previousState.canDropOn(target) {
		return nil
	}
	return action.DropCard(ctx, previousState.draggedTask, target.column)
}

func (st *Stack) handleWheel(ctx action.Context, button tea.MouseButton, target mouseTarget) tea.Cmd {
	s := ctx.Session
	scrollAction := action.Down
	if button == tea.MouseWheelUp {
		scrollAction = action.Up
	} else if button != tea.MouseWheelDown {
		return nil
	}
	switch {
	case target.isInColumn:
		s.SetPaneFocused(false)
		s.SelectRow(target.column, scrollAction.Move.ApplyTo(s.CursorRow(target.column), len(s.VisibleCards()[target.column]), 0))
		return nil
	case len(st.overlays) == 0 && !s.IsPaneFocused():
		return st.DispatchAction(ctx, action.SwitchPane)
	}
	return st.DispatchAction(ctx, scrollAction)
}
