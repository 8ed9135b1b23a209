package session

import (
	"slices"

	"taskboard/model"
)

// selection identifies the task that key actions apply to in every view. Only this file modifies it.
type selection struct {
	id model.ID
	// pendingID is a task that disappeared or is not loaded yet. It is selected if it appears before the next key
	// press.
	pendingID model.ID
	// column contains the cursor, and rowByColumn holds the last cursor row in each column.
	column      Column
	rowByColumn [ColumnCount]int
	// isPaneFocused is true if the dependency pane has keyboard focus.
	isPaneFocused bool
	// isColumnView is true if the active view is the column view. Other views also display filtered-out tasks.
	isColumnView bool
	// hasUserInput is set on the first key or mouse event. Until then, the selection automatically follows active
	// tasks.
	hasUserInput bool
}

// SelectedID returns the ID of the selected task, or an empty ID.
func (s *Session) SelectedID() model.ID { return s.selection.id }

// SelectedNode returns the card of the selected task, or nil.
func (s *Session) SelectedNode() *model.Node {
	if n := s.Node(s.selection.id); n != nil && n.Task != nil {
		return n
	}
	return nil
}

// CursorColumn returns the column that contains the cursor.
func (s *Session) CursorColumn() Column { return s.selection.column }

// CursorRow returns the current or most recent cursor row in column.
func (s *Session) CursorRow(column Column) int {
	return max(0, min(s.selection.rowByColumn[column], len(s.VisibleCards()[column])-1))
}

// IsPaneFocused reports whether the dependency pane has keyboard focus.
func (s *Session) IsPaneFocused() bool { return s.selection.isPaneFocused }

// SetPaneFocused moves keyboard focus to or from the dependency pane.
func (s *Session) SetPaneFocused(isFocused bool) { s.selection.isPaneFocused = isFocused }

// SetColumnView records whether the column view is active. In that view only a visible card can be selected.
func (s *Session) SetColumnView(isActive bool) { s.selection.isColumnView = isActive }

// RecordUserInput stops the selection from automatically following active tasks.
func (s *Session) RecordUserInput() { s.selection.hasUserInput = true }

// ClearPendingSelection prevents the selection from moving to a task that appears later.
func (s *Session) ClearPendingSelection() { s.selection.pendingID = "" }

// SelectTask selects task id, ignoring the filter. The active view must display the task.
func (s *Session) SelectTask(id model.ID) { s.selection.id = id }

// RevealTask selects task id and clears the filter if it hides the task.
func (s *Session) RevealTask(id model.ID) {
	s.SelectTask(id)
	s.ClearPendingSelection()
	if n := s.SelectedNode(); n != nil && !s.filter.Match(n) {
		s.SetQuery("")
	}
	s.SyncSelection()
}

// RevealWhenLoaded reveals task id immediately if it is loaded, and otherwise selects it once it appears.
func (s *Session) RevealWhenLoaded(id model.ID) {
	if s.Graph.Task(id) != nil {
		s.RevealTask(id)
	} else {
		s.selection.pendingID = id
	}
}

// SelectRow selects the card nearest to row in column. It returns false if column is empty.
func (s *Session) SelectRow(column Column, row int) bool {
	cards := s.VisibleCards()[column]
	if len(cards) == 0 {
		return false
	}
	row = max(0, min(row, len(cards)-1))
	s.selection.id = cards[row].ID
	s.selection.column = column
	s.selection.rowByColumn[column] = row
	return true
}

// SelectAdjacentCard moves the cursor off the card movingID, which the user is moving to another column. It selects the
// next card, or the previous one at the end of the column.
func (s *Session) SelectAdjacentCard(movingID model.ID) {
	if !s.selection.isColumnView || s.selection.id != movingID {
		return
	}
	column := s.CursorColumn()
	row := s.CursorRow(column)
	if row+1 < len(s.VisibleCards()[column]) {
		s.SelectRow(column, row+1)
	} else {
		s.SelectRow(column, row-1)
	}
}

// Query returns the filter text as typed.
func (s *Session) Query() string { return s.query }

// SetQuery parses query and applies it as the card filter.
func (s *Session) SetQuery(query string) {
	s.query = query
	s.setFilter(model.ParseFilter(query))
	s.SyncSelection()
}

// SyncSelection moves the cursor to the current position of the selected task, or to the nearest card if that task is
// no longer visible.
func (s *Session) SyncSelection() {
	selection := &s.selection
	for column := range Column(ColumnCount) {
		selection.rowByColumn[column] = s.CursorRow(column)
	}
	if _, _, found := s.VisibleCards().findCard(s.Node(selection.pendingID), s.depths); found {
		s.SelectTask(selection.pendingID)
		s.ClearPendingSelection()
	}
	selection.id = s.Graph.ResolveSuccessor(selection.id)
	if !selection.hasUserInput {
		s.autoSelectActiveTask()
	}
	if column, row, found := s.VisibleCards().findCard(s.Node(selection.id), s.depths); found {
		s.SelectRow(column, row)
		return
	}
	if !selection.isColumnView && s.Node(selection.id) != nil {
		return
	}
	if selection.pendingID == "" && s.SelectedNode() == nil {
		selection.pendingID = selection.id
	}
	selection.id = ""
	selection.isPaneFocused = false
	for offset := range Column(ColumnCount) {
		column := (selection.column + offset) % ColumnCount
		if s.SelectRow(column, selection.rowByColumn[column]) {
			return
		}
	}
}

// autoSelectActiveTask keeps a running task selected, and otherwise selects one that has just started. If there is none
// and the selected task is finished, it selects the first running or pending task.
func (s *Session) autoSelectActiveTask() {
	n := s.SelectedNode()
	if n == nil {
		s.SelectRow(RunningColumn, 0)
	}
	if n == nil || GetColumn(n.Task.Status) == RunningColumn {
		return
	}
	startedRow := slices.IndexFunc(s.VisibleCards()[RunningColumn], func(n *model.Node) bool { return s.IsHighlighted(n.ID) })
	switch {
	case startedRow >= 0:
		s.SelectRow(RunningColumn, startedRow)
	case n.IsUnfinished():
	case !s.SelectRow(RunningColumn, 0):
		s.SelectRow(PendingColumn, 0)
	}
}
