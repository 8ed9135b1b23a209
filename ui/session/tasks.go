package session

import (
	"slices"

	"taskboard/internal/i18n"
	"taskboard/model"
)

// FindTaskWithSubject returns task id, following ID replacements. It returns nil if the task is missing, is a tombstone
// or has a different subject.
func (b *boardState) FindTaskWithSubject(id model.ID, subject string) *model.Task {
	if n := b.Node(b.Graph.ResolveSuccessor(id)); n != nil && n.Task != nil && !n.Task.IsTombstone && n.Task.Subject == subject {
		return n.Task
	}
	return nil
}

// FormatTaskName returns the short ID and subject of task, for titles and messages.
func (b *boardState) FormatTaskName(task *model.Task) string {
	return "#" + b.Graph.ShortenID(task.ID) + " " + task.Subject
}

// FormatTaskNames returns the ID and subject of a single task, or the IDs of several.
func (s *Session) FormatTaskNames(tasks []*model.Task) i18n.Message {
	if len(tasks) == 1 {
		return i18n.Verbatim(s.FormatTaskName(tasks[0]))
	}
	return s.Graph.FormatIDs(CollectIDs(tasks)).Message()
}

// CollectIDs returns the IDs of tasks.
func CollectIDs(tasks []*model.Task) []model.ID {
	ids := make([]model.ID, len(tasks))
	for i, task := range tasks {
		ids[i] = task.ID
	}
	return ids
}

// FindBlockers returns the sorted IDs of the direct blockers of tasks for which match is true, excluding tasks
// themselves.
func (s *Session) FindBlockers(tasks []*model.Task, match func(*model.Node) bool) []model.ID {
	return s.findAdjacentIDs(tasks, func(n *model.Node) []*model.Node { return n.Blockers }, match)
}

// FindDependents returns the sorted IDs of the direct dependents of tasks for which match is true, excluding tasks
// themselves.
func (s *Session) FindDependents(tasks []*model.Task, match func(*model.Node) bool) []model.ID {
	return s.findAdjacentIDs(tasks, func(n *model.Node) []*model.Node { return n.Dependents }, match)
}

func (s *Session) findAdjacentIDs(tasks []*model.Task, getAdjacent func(*model.Node) []*model.Node, match func(*model.Node) bool) (ids []model.ID) {
	seen := map[model.ID]bool{}
	for _, task := range tasks {
		seen[task.ID] = true
	}
	for _, task := range tasks {
		for _, n := range getAdjacent(s.Node(task.ID)) {
			if !seen[n.ID] && n.IsVisible() && match(n) {
				ids = append(ids, n.ID)
			}
			seen[n.ID] = true
		}
	}
	slices.SortFunc(ids, model.ID.Compare)
	return ids
}
