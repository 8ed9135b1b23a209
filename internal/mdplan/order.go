package mdplan

import (
	"slices"

	"taskboard/model"
)

// getPhase returns the innermost numbered section that contains n, such as "Phase 2" or "2. Backend", or nil.
func getPhase(n *node) *node {
	for n = n.parent; n != nil; n = n.parent {
		if !n.isItem && n.label.kind != noLabel {
			return n
		}
	}
	return nil
}

// orderPhases adds the dependencies of roots, the top-level tasks. Each phase depends on the tasks before it.
func (b *builder) orderPhases(roots []*taskNode) {
	var predecessors []int
	for len(roots) > 0 {
		phase, count := getPhase(roots[0].node), 1
		for count < len(roots) && (roots[count].parent == roots[count-1].parent || getPhase(roots[count].node) == phase) {
			count++
		}
		isSequential := b.isSequential || phase != nil && phase.label.kind == numberLabel
		if phase != nil || isSequential || roots[0].isNumbered() {
			predecessors = b.orderSiblings(roots[:count], predecessors, isSequential)
		} else {
			b.orderSiblings(roots[:count], nil, false) // a list such as "Backlog" is outside the sequence
		}
		roots = roots[count:]
	}
}

// orderSiblings adds the dependencies of siblings, which all depend on predecessors. It returns the indexes of the
// terminal tasks, on which a successor of siblings must depend.
func (b *builder) orderSiblings(siblings []*taskNode, predecessors []int, isSequential bool) []int {
	// A step is one task or a sequence of parallel tasks. stepTerminals holds the terminal tasks of the latest step,
	// and stepBlockers that step's blockers. independentTerminals holds the terminal tasks of the unordered siblings.
	stepTerminals, stepBlockers := predecessors, predecessors
	var independentTerminals []int
	var previousTask *taskNode
	for _, t := range siblings {
		switch {
		case b.edgeCount > maxEdges:
			return nil
		case !isSequential && !t.isNumbered():
			independentTerminals = append(independentTerminals, b.orderTask(t, predecessors)...)
			continue
		case t.isParallel && previousTask != nil && previousTask.isParallel && previousTask.parent == t.parent:
			stepTerminals = append(stepTerminals, b.orderTask(t, stepBlockers)...)
			previousTask = t
			continue
		}
		if terminals := b.orderTask(t, stepTerminals); len(terminals) > 0 {
			stepTerminals, stepBlockers, previousTask = terminals, stepTerminals, t
		}
	}
	if previousTask == nil && len(independentTerminals) > 0 {
		return sortUnique(independentTerminals)
	}
	return sortUnique(append(independentTerminals, stepTerminals...))
}

// orderTask adds the dependencies of t and its subtasks, starting with predecessors. It returns the indexes of the
// tasks on which a successor of t must depend, or nil if t blocks no task.
func (b *builder) orderTask(t *taskNode, predecessors []int) (terminals []int) {
	task := &b.plan.Tasks[t.index]
	// Subtasks inherit their parent's predecessors; otherwise those of a later step would be ready immediately.
	blockers := predecessors
	if len(task.Blockers) > 0 {
		blockers = sortUnique(slices.Concat(predecessors, task.Blockers))
	}
	isSequential := b.isSequential || t.hasCheckbox() && t.label.kind != noLabel
	switch {
	case slices.ContainsFunc(t.subtasks, func(subtask *taskNode) bool { return !subtask.isOptional }):
		blockers = b.orderSiblings(t.subtasks, blockers, isSequential)
	case len(t.subtasks) > 0:
		b.orderSiblings(t.subtasks, []int{t.index}, isSequential) // the subtasks are all optional, and depend on their parent
	}
	if task.IsGroup {
		blockers = sortUnique(slices.Concat(blockers, b.listBlockingSubtasks(t)))
	}
	task.Blockers = slices.Clone(blockers)
	b.edgeCount += len(blockers)
	if task.IsGroup && task.Status != model.Cancelled && !slices.ContainsFunc(t.subtasks, b.isRequiredAndUnfinished) {
		task.Status = model.Completed
	}
	switch {
	case !b.canBlock(t):
		return nil
	case task.Status != model.Completed:
		return []int{t.index}
	}
	// A completed task blocks no task, so its successors must also depend on its unfinished blockers.
	terminals = slices.DeleteFunc(slices.Clone(blockers), func(blocker int) bool { return b.plan.Tasks[blocker].Status == model.Completed })
	return append(terminals, t.index)
}

// canBlock reports whether the successors and the parent of t depend on it.
func (b *builder) canBlock(t *taskNode) bool {
	return !t.isOptional && !t.isDeferred && b.plan.Tasks[t.index].Status != model.Cancelled
}

// listBlockingSubtasks returns the indexes of the subtasks on which group depends. A group is completed automatically, so
// it needs an edge to each: otherwise deleting or completing only the last subtask would complete it.
func (b *builder) listBlockingSubtasks(group *taskNode) (indexes []int) {
	for _, subtask := range group.subtasks {
		if b.canBlock(subtask) {
			indexes = append(indexes, subtask.index)
		}
	}
	return indexes
}

func (b *builder) isRequiredAndUnfinished(t *taskNode) bool {
	return !t.isOptional && !b.plan.Tasks[t.index].Status.IsFinished()
}

func sortUnique(indexes []int) []int {
	slices.Sort(indexes)
	return slices.Compact(indexes)
}
