package session

import (
	"maps"
	"slices"

	"taskboard/model"
)

// markSet maps the ID of each marked task to its last known state.
type markSet map[model.ID]*model.Task

// IsMarked reports whether task id is marked as a target of the next edit.
func (s *Session) IsMarked(id model.ID) bool { return s.marks[id] != nil }

// MarkCount returns the number of marked tasks, including those hidden by the filter.
func (s *Session) MarkCount() int { return len(s.marks) }

// ClearMarks unmarks all tasks.
func (s *Session) ClearMarks() { clear(s.marks) }

// ToggleMarks marks cards, or unmarks them if all are already marked.
func (s *Session) ToggleMarks(cards ...*model.Node) {
	previousCount := len(s.marks)
	for _, n := range cards {
		if !s.IsPlaceholder(n) {
			s.marks[n.ID] = n.Task
		}
	}
	if len(s.marks) > previousCount {
		return
	}
	for _, n := range cards {
		delete(s.marks, n.ID)
	}
}

// MarkedTasks returns the marked tasks in topological order (blockers first), and otherwise by ID.
func (s *Session) MarkedTasks() (tasks []*model.Task) {
	visited := map[*model.Node]bool{}
	var visitNode func(*model.Node)
	visitNode = func(n *model.Node) {
		if visited[n] {
			return
		}
		visited[n] = true
		for _, blocker := range n.Blockers {
			visitNode(blocker)
		}
		if s.IsMarked(n.ID) {
			tasks = append(tasks, n.Task)
		}
	}
	for _, id := range slices.SortedFunc(maps.Keys(s.marks), model.ID.Compare) {
		visitNode(s.Graph.Node(id))
	}
	return tasks
}

// updateMarks moves each mark to the task's new ID after an ID replacement. It removes the mark if the task was deleted
// or a different task reuses the ID.
func (s *Session) updateMarks() {
	for id, previous := range s.marks {
		current := s.Graph.Task(s.Graph.ResolveSuccessor(id))
		if current == previous {
			continue
		}
		delete(s.marks, id)
		if current != nil && !current.IsHidden && (current.ID != id || current.IsSameTask(previous)) {
			s.marks[current.ID] = current
		}
	}
}
