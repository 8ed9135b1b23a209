package check

import (
	"iter"
	"maps"
	"slices"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/model/internal/lists"
)

// StallCause is the reason why a task cannot finish without user intervention.
type StallCause struct {
	// Task is the queried task. Root is the task that causes the stall: Task itself or a transitive blocker.
	Task, Root model.ID
	// RootFailed is true if Root has the status Failed.
	RootFailed bool
	Reason     model.Message
}

// FindStallCause returns a stall cause for one of tasks, preferring a failed root. It returns nil if all of them can
// finish.
func FindStallCause(g *model.Graph, rules model.Rules, fileErrors model.FileErrors, tasks []*model.Node) *StallCause {
	inCycle := map[*model.Node]bool{}
	for _, component := range g.FindCyclicComponents() {
		maps.Copy(inCycle, lists.ToSet(component))
	}
	var cause *StallCause
	for task, n := range walkBlockers(tasks) {
		if !n.IsUnfinished() || n.Task.Status == model.InProgress {
			continue
		}
		isFailed := n.Task.Status == model.Failed
		if !isFailed && (cause != nil || !inCycle[n] && !isPermanentlyBlocked(n)) {
			continue
		}
		reason := i18n.ErrTaskCannotFinish(g.ShortenID(task.ID), g.ShortenID(n.ID), g.ExplainState(n, rules, fileErrors))
		cause = &StallCause{Task: task.ID, Root: n.ID, RootFailed: isFailed, Reason: reason}
		if isFailed {
			return cause
		}
	}
	return cause
}

// walkBlockers yields (task, node) pairs for each of tasks and its transitive blockers, breadth first, visiting each
// node once. It does not traverse the blockers of an in-progress or finished task.
func walkBlockers(tasks []*model.Node) iter.Seq2[*model.Node, *model.Node] {
	return func(yield func(task, dependency *model.Node) bool) {
		seen := map[*model.Node]bool{}
		for _, task := range tasks {
			for queue := []*model.Node{task}; len(queue) > 0; queue = queue[1:] {
				n := queue[0]
				if seen[n] {
					continue
				}
				seen[n] = true
				if !yield(task, n) {
					return
				}
				if n.IsUnfinished() && n.Task.Status != model.InProgress {
					queue = append(queue, n.Blockers...)
				}
			}
		}
	}
}

// isPermanentlyBlocked reports whether n would not be ready even if all work in progress finished.
func isPermanentlyBlocked(n *model.Node) bool {
	return isPaused(n.Task) || n.Task.Status == model.Blocked && !n.HasUnmetBlockers() || slices.ContainsFunc(n.Blockers, (*model.Node).IsUnsatisfiable)
}

// isPaused reports whether the unfinished task t is on hold, or has an external blocker or a custom status that
// prevents it from starting.
func isPaused(t *model.Task) bool {
	if t.Status == model.Failed || t.Status == model.InProgress {
		return false
	}
	hasCustomStatus := t.Status.Public() != model.Pending && t.Status.Phase() == model.PendingPhase
	return hasCustomStatus || t.HasSentinelOwner || t.ExternalBlocker.Key != ""
}

// WaitProblem is a condition that delays a task for which a caller is waiting.
type WaitProblem struct {
	// Key is stable for as long as the condition exists.
	Key    string
	Reason model.Message
}

// DependencySet is a set of awaited tasks and their transitive blockers.
type DependencySet struct {
	ids map[model.ID]bool
	// hasAvailableTask is true if a task in the set only needs an idle agent to claim it.
	hasAvailableTask bool
	// firstPaused describes the first intentionally paused task, which the Checker does not report as a Problem.
	firstPaused *WaitProblem
}

// CollectDependencies returns the DependencySet of tasks.
func CollectDependencies(g *model.Graph, rules model.Rules, fileErrors model.FileErrors, tasks []*model.Node) *DependencySet {
	dependencies := &DependencySet{ids: map[model.ID]bool{}}
	for task, n := range walkBlockers(tasks) {
		if !n.IsUnfinished() {
			dependencies.ids[n.ID] = fileErrors.FindByID(n.ID) != nil
			continue
		}
		dependencies.ids[n.ID] = true
		dependencies.hasAvailableTask = dependencies.hasAvailableTask || n.IsAvailable(rules)
		if dependencies.firstPaused == nil && isPaused(n.Task) {
			reason := i18n.ErrTaskCannotFinish(g.ShortenID(task.ID), g.ShortenID(n.ID), g.ExplainState(n, rules, fileErrors))
			dependencies.firstPaused = &WaitProblem{Key: string(n.ID), Reason: reason}
		}
	}
	return dependencies
}

// FilterProblems returns the problems that affect a task in the set, followed by the first paused task, if any.
func (n *DependencySet) FilterProblems(problems []Problem) (matches []WaitProblem) {
	isDependency := func(id model.ID) bool { return n.ids[id] }
	for _, p := range problems {
		if slices.ContainsFunc(p.Tasks, isDependency) || p.Kind == NoActiveAgents && n.hasAvailableTask {
			matches = append(matches, WaitProblem{Key: p.Key(), Reason: p.Message})
		}
	}
	if n.firstPaused != nil {
		matches = append(matches, *n.firstPaused)
	}
	return matches
}
