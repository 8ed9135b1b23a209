package mdplan

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"taskboard/model"
)

// taskNode is an outline node that is parsed as a task.
type taskNode struct {
	*node
	// index is the task's position in Plan.Tasks.
	index      int
	parentTask *taskNode
	subtasks   []*taskNode
	// lineIndexes lists the lines of the description.
	lineIndexes []int32
	// isDeferred is true if the task declares a dependency on a later task. The tasks in between then do not depend on
	// it.
	isDeferred bool
}

// builder converts the selected nodes of an outline to a Plan.
type builder struct {
	*outline
	unit Unit
	// isSequential is true if unnumbered tasks also run in order.
	isSequential bool
	// nestsBullets is true if a plain item nested in a plain item is a task, as in a document that is only a list.
	nestsBullets bool
	// tasks is in document order, like plan.Tasks.
	tasks     []*taskNode
	plan      *Plan
	edgeCount int
	// contextIndexes lists the lines outside the tasks.
	contextIndexes []int32
	// indexesByLabel is built on first use by resolveReferences.
	indexesByLabel map[string][]int
}

// addTasks creates a task for each of siblings and their subtasks, under parentTask, and returns the top-level tasks.
func (b *builder) addTasks(siblings []*node, parentTask *taskNode) (roots []*taskNode) {
	labelCount := countNodes(siblings, func(n *node) bool { return n.label.kind != noLabel })
	for _, n := range siblings {
		if n.isItem && labelCount < 2 && !n.hasCheckbox() {
			n.label, n.name = label{}, n.title // a quantity, as in "1.5 GB"
		}
		if n.title == "" && !b.useNextLineAsTitle(n) {
			roots = append(roots, b.addTasks(b.selectSubtasks(n), parentTask)...)
			continue
		}
		t := &taskNode{node: n, index: len(b.tasks), parentTask: parentTask}
		n.task = t
		b.tasks = append(b.tasks, t)
		// "2.1" is a subtask of "2" even if it is not indented.
		subtaskList := &roots
		for n.label.kind != phaseLabel && len(*subtaskList) > 0 && n.label.isChildOf((*subtaskList)[len(*subtaskList)-1].getLabel()) {
			t.parentTask = (*subtaskList)[len(*subtaskList)-1]
			subtaskList = &t.parentTask.subtasks
		}
		*subtaskList = append(*subtaskList, t)
		t.subtasks = b.addTasks(b.selectSubtasks(n), t)
	}
	return roots
}

// getLabel returns the node's label, or else the number of its list marker.
func (n *node) getLabel() label {
	if n.label.kind == noLabel && n.listNumber != "" {
		return label{numberLabel, n.listNumber}
	}
	return n.label
}

// useNextLineAsTitle reports whether n, whose first line is empty, has text on its second line, and makes that its title.
func (b *builder) useNextLineAsTitle(n *node) bool {
	nextLine := &b.lines[min(n.lineIndex+1, len(b.lines)-1)]
	if nextLine.owner != n || nextLine.kind != textLine || n.lineIndex+1 == len(b.lines) {
		return false
	}
	n.title, n.name = nextLine.content, nextLine.content
	nextLine.kind, nextLine.text, nextLine.content = blankLine, "", ""
	return true
}

// selectSubtasks returns the children of n that are tasks. The others are part of its description.
func (b *builder) selectSubtasks(n *node) []*node {
	if !n.isItem {
		return filterNodes(n.sections, func(child *node) bool { return child.label.kind == taskLabel && child.label.isChildOf(n.label) })
	}
	var subtasks []*node
	for _, child := range n.items {
		isTask := child.hasCheckbox() && b.unit == Checkboxes
		if !isTask && !n.hasCheckbox() {
			isTask = b.unit == Checkboxes && child.contains(isCheckboxItem) || b.nestsBullets && !n.isBold && !child.isDetail && isOutsideContext(child)
		}
		if isTask && (child.role < referenceRole || child.role == n.role) {
			subtasks = append(subtasks, child)
		}
	}
	return subtasks
}

// distributeLines assigns each line to the description of the innermost task that contains it, or else to the context.
func (b *builder) distributeLines() {
	for i := range b.lines {
		l := &b.lines[i]
		owner := l.owner
		for owner != nil && owner.task == nil {
			owner = owner.parent
		}
		switch {
		case owner != nil && owner.lineIndex != i:
			owner.task.lineIndexes = append(owner.task.lineIndexes, int32(i))
		case owner != nil, l.owner.isItem && l.owner.title == "":
		case l.kind != blankLine || len(b.contextIndexes) > 0 && b.lines[b.contextIndexes[len(b.contextIndexes)-1]].kind != blankLine:
			b.contextIndexes = append(b.contextIndexes, int32(i))
		}
	}
	b.plan.Context = joinLines(b.lines, b.contextIndexes)
	b.plan.ContextHeadings = b.listContextHeadings()
}

// listContextHeadings returns the titles of the outermost sections that contain no task.
func (b *builder) listContextHeadings() (titles []string) {
	b.root.visit(func(n *node) bool {
		if n.isItem || n.task != nil {
			return false
		}
		hasTasks := n.contains(func(descendant *node) bool { return descendant.task != nil })
		if !hasTasks || n.role.isContext() && len(n.items) > 0 && n.items[0].task == nil {
			titles = append(titles, n.title)
		}
		return hasTasks
	})
	return titles
}

// buildTask returns the Task for t, without its blockers. The tasks before t must be in the plan already.
func (b *builder) buildTask(t *taskNode) Task {
	task := Task{
		Label:       t.getLabel().id,
		Subject:     t.title,
		Name:        cmp.Or(t.name, t.title),
		Description: joinLines(b.lines, t.lineIndexes),
		Status:      t.status,
		IsOptional:  t.isOptional || t.parentTask != nil && b.plan.Tasks[t.parentTask.index].IsOptional,
	}
	task.IsGroup = task.Description == "" && slices.ContainsFunc(t.subtasks, func(subtask *taskNode) bool { return !subtask.isOptional })
	switch {
	case t.hasCheckbox():
		task.Checkboxes = []Span{t.checkbox}
	case t.status == model.Cancelled:
	case !t.isItem && hasDoneMarker(t.title):
		task.Status = model.Completed
	case !t.isItem:
		task.Checkboxes, task.Status = summarizeSteps(t.node)
	}
	if t.parentTask != nil {
		task.Parent = t.parentTask.index + 1
		parent := &b.plan.Tasks[t.parentTask.index]
		if parent.Status == model.Cancelled && task.Status != model.Completed || parent.Status == model.Completed && len(task.Checkboxes) == 0 && t.parentTask.hasCheckbox() {
			task.Status = parent.Status
		}
	}
	return task
}

// summarizeSteps returns the checkboxes in section, and their aggregate status.
func summarizeSteps(section *node) (checkboxes []Span, status model.Status) {
	completedCount := 0
	section.visit(func(n *node) bool {
		if n.hasCheckbox() && n.task == nil && n.status != model.Cancelled {
			checkboxes = append(checkboxes, n.checkbox)
			if n.status == model.Completed {
				completedCount++
			}
		}
		return n.task == nil
	})
	switch completedCount {
	case 0:
		return checkboxes, model.Pending
	case len(checkboxes):
		return checkboxes, model.Completed
	}
	return checkboxes, model.InProgress
}

// assignPriorities lowers the priority of optional tasks, and applies headings such as "High Priority".
func (b *builder) assignPriorities() {
	var section *node
	var priority model.Priority
	for i, t := range b.tasks {
		if parentSection := t.parent.getSection(); parentSection != section {
			section, priority = parentSection, model.Normal
			for isFound := false; parentSection != nil && !isFound; parentSection = parentSection.parent {
				priority, isFound = parsePriority(parentSection.title)
			}
		}
		b.plan.Tasks[i].Priority = priority
		if b.plan.Tasks[i].IsOptional {
			b.plan.Tasks[i].Priority = model.Low
		}
	}
}

// assignIDs sets each task's ID to its label if the labels are distinct, and otherwise to its 1-based position.
func (p *Plan) assignIDs() {
	countByLabel := make(map[string]int, len(p.Tasks))
	labelCount := 0
	for i := range p.Tasks {
		if label := p.Tasks[i].Label; label != "" {
			countByLabel[label]++
			labelCount++
		}
	}
	usesLabels := len(countByLabel) == labelCount && labelCount > 0
	previousLabel, unlabelledCount := "0", 0
	for i := range p.Tasks {
		t := &p.Tasks[i]
		t.Title = t.Name
		switch {
		case !usesLabels:
			t.ID, t.Name = model.ID(strconv.Itoa(i+1)), t.Subject
		case t.Label != "":
			t.ID = model.ID(t.Label)
			previousLabel, unlabelledCount = t.Label, 0
		default:
			// No label contains an underscore, so this id is unique.
			unlabelledCount++
			t.ID = model.ID(strings.Join([]string{previousLabel, strconv.Itoa(unlabelledCount)}, "_"))
		}
	}
}
