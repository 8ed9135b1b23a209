package dialog

import (
	"maps"
	"slices"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/ui/canvas"
	"taskboard/ui/card"
	"taskboard/ui/session"
)

// newTaskChoices returns choices that match nodes by ID and subject. It copies the nodes because the graph is mutated
// while the picker is open.
func newTaskChoices(s *session.Session, nodes []*model.Node) Choices {
	nodeCopies := make([]model.Node, len(nodes))
	for i, n := range nodes {
		nodeCopies[i] = model.Node{ID: n.ID, Task: n.Task}
	}
	return Choices{
		Count: len(nodeCopies),
		Key:   func(i int) string { return s.Graph.ShortenID(nodeCopies[i].ID) },
		Text: func(i int) string {
			if nodeCopies[i].Task == nil {
				return string(nodeCopies[i].ID)
			}
			return s.Graph.ShortenID(nodeCopies[i].ID) + " " + nodeCopies[i].Task.Subject
		},
		Draw: func(c *canvas.Canvas, i int) (left, right canvas.Line) {
			if currentNode := s.Node(nodeCopies[i].ID); currentNode != nil {
				return card.RenderLabel(s, c, currentNode, 0), nil
			}
			return card.RenderLabel(s, c, &nodeCopies[i], 0), nil
		},
		// The input may be a full ID, or the task's previous ID before an ID replacement.
		NormalizeQuery: func(inputText string) string {
			if id, err := s.Graph.FindTaskID(model.ID(foldWidth(inputText)), nil); err == nil {
				return s.Graph.ShortenID(id)
			}
			return inputText
		},
	}
}

// OpenGoToPicker opens a picker that selects a task by ID or fuzzy match.
func OpenGoToPicker(ctx Context) {
	s := ctx.Session
	nodes := slices.Clone(s.Graph.Nodes())
	OpenPicker(ctx, Picker{
		Title:       i18n.TitleGoTo,
		Prompt:      "#",
		ActionLabel: i18n.DialogHintGoTo,
		Choices:     newTaskChoices(s, nodes),
		OnSelectCommand: func(choiceIndex int) tea.Cmd {
			s.SetPaneFocused(false)
			s.RevealTask(nodes[choiceIndex].ID)
			return nil
		},
	})
}

// OpenRestorePicker opens a picker that restores a removed task from the history.
func OpenRestorePicker(ctx Context) {
	s := ctx.Session
	var nodes []*model.Node
	for _, record := range slices.Backward(s.Projection.ListRemoved()) {
		nodes = append(nodes, &model.Node{ID: record.Task.ID, Task: record.Task})
	}
	if len(nodes) == 0 {
		s.ShowError(i18n.ErrNothingToRestore)
		return
	}
	choices := newTaskChoices(s, nodes)
	// The ID may have been reused by another task.
	choices.NormalizeQuery = nil
	choices.Draw = func(c *canvas.Canvas, i int) (left, right canvas.Line) {
		return card.RenderLabel(s, c, nodes[i], 0), nil
	}
	OpenPicker(ctx, Picker{
		Title:        i18n.TitleRestoreTask,
		ActionLabel:  i18n.DialogHintRestore,
		Choices:      choices,
		InitialIndex: slices.Index(model.CollectIDs(nodes), s.SelectedID()),
		OnSelect:     func(choiceIndex int) model.Edit { return model.Restore{Task: nodes[choiceIndex].Task} },
	})
}

// OpenRemoveBlockerPicker opens a picker that removes one of n's blockers.
func OpenRemoveBlockerPicker(ctx Context, n *model.Node) {
	task := n.Task
	blockerIDs := model.CollectIDs(n.Blockers)
	OpenPicker(ctx, Picker{
		Title:       i18n.TitleRemoveBlocker(ctx.Session.FormatTaskName(task)),
		ActionLabel: i18n.DialogHintRemoveBlocker,
		Choices:     newTaskChoices(ctx.Session, n.Blockers),
		OnSelect: func(choiceIndex int) model.Edit {
			return session.GuardEdit(task, model.Unblock{ID: task.ID, Blockers: []model.ID{blockerIDs[choiceIndex]}})
		},
	})
}

// OpenBlockersPicker opens a picker that adds a blocker to tasks or removes one common to all of them. It flags the
// choices that would create a cycle.
func OpenBlockersPicker(ctx Context, tasks []*model.Task) {
	s := ctx.Session
	commonBlockers, unfinished, finished, downstream := partitionBlockerCandidates(s, tasks)
	nodes := slices.Concat(commonBlockers, unfinished, finished, downstream)
	firstAddableIndex := len(commonBlockers)
	firstCycleIndex := len(nodes) - len(downstream)

	choices := newTaskChoices(s, nodes)
	renderTask := choices.Draw
	choices.Draw = func(c *canvas.Canvas, i int) (left, right canvas.Line) {
		checkbox := c.Muted.Text("[ ] ")
		if i < firstAddableIndex {
			checkbox = c.Accent.Text("[x] ")
			right = canvas.Line{c.RenderMessage(c.Muted, i18n.LabelRemove)}
		} else if i >= firstCycleIndex {
			checkbox = c.BorderStyle.Text("[-] ")
			right = canvas.Line{c.RenderMessage(c.Alert, i18n.ProblemKindCycle)}
		}
		label, _ := renderTask(c, i)
		return append(canvas.Line{checkbox}, label...), right
	}
	OpenPicker(ctx, Picker{
		Title:       i18n.TitleBlockers(s.FormatTaskNames(tasks)),
		ActionLabel: i18n.DialogHintAddOrRemove,
		Placeholder: i18n.PlaceholderTaskSearch,
		Choices:     choices,
		GetWarning: func(choiceIndex int) i18n.Message {
			if choiceIndex < firstCycleIndex {
				return i18n.Message{}
			}
			for _, task := range tasks {
				if cycle := s.Graph.FindCycleWithEdge(task.ID, nodes[choiceIndex].ID); cycle != nil {
					return i18n.WarnCreatesCycle(s.Graph.FormatCycle(cycle))
				}
			}
			return i18n.Message{}
		},
		OnSelect: func(choiceIndex int) model.Edit {
			blockerIDs := []model.ID{nodes[choiceIndex].ID}
			return session.GuardEdits(tasks, func(task *model.Task) model.Edit {
				if choiceIndex < firstAddableIndex {
					return model.Unblock{ID: task.ID, Blockers: blockerIDs}
				}
				return model.Block{ID: task.ID, Blockers: blockerIDs}
			})
		},
	})
}

// partitionBlockerCandidates partitions the other nodes by their relation to tasks. downstream holds the transitive
// dependents, which would create a cycle as blockers.
func partitionBlockerCandidates(s *session.Session, tasks []*model.Task) (commonBlockers, unfinished, finished, downstream []*model.Node) {
	selectedNodes := map[*model.Node]bool{}
	commonBlockers = slices.Clone(s.Node(tasks[0].ID).Blockers)
	for _, task := range tasks {
		selectedNodes[s.Node(task.ID)] = true
		commonBlockers = slices.DeleteFunc(commonBlockers, func(blocker *model.Node) bool { return !blocker.IsBlockerOf(task.ID) })
	}
	visited := maps.Clone(selectedNodes)
	for queue := slices.Collect(maps.Keys(selectedNodes)); len(queue) > 0; queue = queue[1:] {
		for _, dependent := range queue[0].Dependents {
			if !visited[dependent] {
				visited[dependent] = true
				queue = append(queue, dependent)
			}
		}
	}
	for _, candidate := range s.Graph.Nodes() {
		switch {
		case selectedNodes[candidate] || slices.Contains(commonBlockers, candidate):
		case visited[candidate]:
			downstream = append(downstream, candidate)
		case candidate.Task.Status.IsFinished():
			finished = append(finished, candidate)
		default:
			unfinished = append(unfinished, candidate)
		}
	}
	return commonBlockers, unfinished, finished, downstream
}
