package mdplan

import "slices"

// selection is one interpretation of a document: the outermost nodes that are tasks under a unit.
type selection struct {
	unit  Unit
	nodes []*node
}

// collectOutermost returns the outermost descendants of n for which match is true, except those in an excluded section.
func (n *node) collectOutermost(match func(*node) bool) (nodes []*node) {
	n.visit(func(descendant *node) bool {
		isMatch := descendant.role != excludedRole && match(descendant)
		if isMatch {
			nodes = append(nodes, descendant)
		}
		return !isMatch
	})
	return nodes
}

func filterNodes(nodes []*node, match func(*node) bool) []*node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *node) bool { return !match(n) })
}

// preferNodes returns the nodes for which isPreferred is true or, if there are none, all of them.
func preferNodes(nodes []*node, isPreferred func(*node) bool) []*node {
	if preferred := filterNodes(nodes, isPreferred); len(preferred) > 0 {
		return preferred
	}
	return nodes
}

func countNodes(nodes []*node, match func(*node) bool) (count int) {
	for _, n := range nodes {
		if match(n) {
			count++
		}
	}
	return count
}

func isOutsideContext(n *node) bool { return !n.role.isContext() }

func isCheckboxItem(n *node) bool { return n.isItem && n.hasCheckbox() }

// selectTasks returns the candidate interpretations of the document, the most likely first. isUnambiguous is false if
// the user should confirm the first.
func (o *outline) selectTasks() (interpretations []selection, isUnambiguous bool) {
	checkboxes := selection{Checkboxes, o.selectCheckboxes()}
	hasTaskCheckboxes := slices.ContainsFunc(checkboxes.nodes, isOutsideContext)
	if headings := (selection{Headings, o.selectLabelledHeadings()}); len(headings.nodes) > 0 {
		// If the checkboxes have ids or numbers, they may be the tasks, and the headings only groups.
		numberedCount := countNodes(checkboxes.nodes, func(n *node) bool { return n.label.kind != noLabel && n.label.kind != stepLabel })
		switch {
		case numberedCount <= len(headings.nodes):
			return []selection{headings}, true
		case headings.nodes[0].label.kind == taskLabel:
			return []selection{checkboxes, headings}, false
		}
		return []selection{checkboxes}, true
	}
	stepInterpretations, areStepsUnambiguous := o.selectSteps()
	steps := stepInterpretations[0]
	areStepsDeclared := len(steps.nodes) > 0 && steps.nodes[0].role == stepsRole && (steps.unit == Headings || steps.nodes[0].isNumbered())
	switch {
	case hasTaskCheckboxes && areStepsDeclared && !sharesSections(steps.nodes, checkboxes.nodes) && !slices.ContainsFunc(checkboxes.nodes, (*node).isNumbered):
		return []selection{checkboxes, steps}, false
	case hasTaskCheckboxes, len(checkboxes.nodes) > 0 && (len(steps.nodes) == 0 || sharesSections(steps.nodes, checkboxes.nodes)):
		return []selection{checkboxes}, true
	case len(steps.nodes) == 0:
		return nil, true
	}
	return stepInterpretations, areStepsUnambiguous
}

// sharesSections reports whether any of items is in the section of one of steps, or in a subsection of it.
func sharesSections(steps, items []*node) bool {
	sections := map[*node]bool{}
	for _, step := range steps {
		sections[step.getSection()] = true
	}
	return slices.ContainsFunc(items, func(n *node) bool {
		for n != nil && !sections[n] {
			n = n.parent
		}
		return n != nil
	})
}

// selectUnit returns the tasks for unit, which the user selected. It falls back to the nodes in context sections.
func (o *outline) selectUnit(unit Unit) selection {
	var candidates [][]*node
	switch unit {
	case Headings:
		sections := o.root.collectOutermost(func(n *node) bool { return !n.isItem && !o.isTitle(n) })
		candidates = [][]*node{o.selectLabelledHeadings(), o.selectNumberedHeadings(), o.selectGroupHeadings(), preferNodes(sections, isOutsideContext)}
	case Checkboxes:
		candidates = [][]*node{o.selectCheckboxes(), o.root.collectOutermost(isCheckboxItem)}
	default:
		items, _ := o.selectListItems()
		candidates = [][]*node{items, o.root.collectOutermost(func(n *node) bool { return n.isItem })}
	}
	return selection{unit, candidates[max(0, slices.IndexFunc(candidates, func(nodes []*node) bool { return len(nodes) > 0 }))]}
}

// selectLabelledHeadings returns the headings such as "Task 1" or "T001" or, if there are none, such as "Step 1".
func (o *outline) selectLabelledHeadings() []*node {
	tasks := o.root.collectOutermost(func(n *node) bool {
		return !n.isItem && (n.label.kind == taskLabel || n.label.kind == idLabel || n.hasCheckbox()) && !o.isTitle(n)
	})
	// Task headings are often nested under a context section, so a heading there is excluded only if its label is a
	// duplicate.
	seenLabels := map[label]bool{}
	tasks = filterNodes(tasks, func(n *node) bool {
		isRepeated := seenLabels[n.label]
		seenLabels[n.label] = true
		return isOutsideContext(n) || !isRepeated
	})
	if len(tasks) > 1 || len(tasks) == 1 && tasks[0].label.kind == taskLabel {
		return tasks
	}
	steps := o.root.collectOutermost(func(n *node) bool { return !n.isItem && n.label.kind == stepLabel && n.role != referenceRole })
	if steps = preferNodes(steps, isOutsideContext); len(steps) > 1 && (isOutsideContext(steps[0]) || !o.root.contains(isInSteps)) {
		return steps
	}
	return nil
}

// selectCheckboxes returns the outermost list items that are tasks if the checkbox is the unit.
func (o *outline) selectCheckboxes() []*node {
	isCandidate := func(n *node) bool { return n.isItem && (n.hasCheckbox() || n.contains(isCheckboxItem)) }
	candidates := o.root.collectOutermost(isCandidate)
	// firstLabel is the label of the first task, if most tasks have one.
	var firstLabel label
	if labelled := filterNodes(candidates, func(n *node) bool { return n.label.kind != noLabel }); 2*len(labelled) > len(candidates) {
		firstLabel = preferNodes(labelled, isOutsideContext)[0].label
	}
	var tasks []*node
	var section *node
	for _, candidate := range candidates {
		if candidate.parent == section {
			continue
		}
		section = candidate.parent
		checkboxCount := countNodes(section.items, isCandidate)
		hasLabels := slices.ContainsFunc(section.items, func(n *node) bool { return n.hasCheckbox() && n.label.kind != noLabel })
		hasOrderedCheckboxes := slices.ContainsFunc(section.items, func(n *node) bool { return n.hasCheckbox() && n.listNumber != "" })
		for _, item := range section.items {
			isTask := item.role < referenceRole
			switch {
			case !isCandidate(item): // a list in which only some items have a checkbox
				isTask = isOutsideContext(item) && (hasOrderedCheckboxes && item.listNumber != "" || !hasLabels && 2*checkboxCount <= len(section.items) && isSameList(item, candidate))
			case firstLabel.kind != noLabel && item.label.kind == firstLabel.kind && item.label.getPrefix() == firstLabel.getPrefix():
				isTask = item.role != excludedRole
			case firstLabel.kind == idLabel && !hasLabels:
				isTask = isTask && section.label.kind == phaseLabel
			}
			if isTask {
				tasks = append(tasks, item)
			}
		}
	}
	return tasks
}

// isSameList reports whether a and b, two items of one section, use the same kind of marker, with no text between them.
func isSameList(a, b *node) bool {
	return a.role == b.role && (a.listNumber == "") == (b.listNumber == "") && !a.parent.hasProse
}

// selectSteps returns one or two interpretations of a document that has neither task headings nor checkboxes.
func (o *outline) selectSteps() (interpretations []selection, isUnambiguous bool) {
	items, isUnambiguous := o.selectListItems()
	groups := o.selectGroupHeadings()
	hasNoNumberedHeading := func(n *node) bool {
		return n.label.kind == phaseLabel && !n.contains(func(child *node) bool { return !child.isItem && child.label.kind == numberLabel })
	}
	if headings := o.selectNumberedHeadings(); len(headings) > 0 && !slices.ContainsFunc(groups, hasNoNumberedHeading) {
		return []selection{{Headings, headings}}, true
	}
	listCount := countNodes(groups, func(n *node) bool { return len(n.items) > 0 && len(n.sections) == 0 })
	numberedListCount := countNodes(groups, func(n *node) bool { return slices.ContainsFunc(n.items, (*node).isNumbered) })
	proseCount := countNodes(groups, func(n *node) bool { return n.hasProse })
	switch {
	case listCount < len(groups) || proseCount > 0 && 2*numberedListCount < len(groups):
		return []selection{{Headings, groups}}, true
	case 2*proseCount > len(groups) && len(items) > 0: // each phase has both a description and numbered steps
		return []selection{{Headings, groups}, {ListItems, items}}, false
	}
	return []selection{{ListItems, items}}, isUnambiguous
}

// isStepsSection reports whether section or one of its ancestors has stepsRole or a phase label.
func isStepsSection(section *node) bool {
	for ; section != nil && isOutsideContext(section); section = section.parent {
		if section.role == stepsRole || section.label.kind == phaseLabel {
			return true
		}
	}
	return false
}

// isInSteps reports whether n is a list item or subsection of a steps section, or follows a caption such as "Steps:".
func isInSteps(n *node) bool {
	return isOutsideContext(n) && (isStepsSection(n.parent) || n.isItem && n.role == stepsRole)
}

// selectNumberedHeadings returns the headings such as "1. Add the endpoint", unless they number the chapters of the
// document.
func (o *outline) selectNumberedHeadings() []*node {
	isNumbered := func(n *node) bool { return !n.isItem && n.label.kind == numberLabel && !o.isTitle(n) }
	if headings := o.root.collectOutermost(func(n *node) bool { return isNumbered(n) && isStepsSection(n.parent) }); len(headings) > 1 {
		return headings
	}
	headings := o.root.collectOutermost(func(n *node) bool { return isNumbered(n) && n.parent.role < referenceRole })
	hasStepsElsewhere := o.root.contains(func(n *node) bool {
		return n.role == stepsRole && n.isItem && n.isNumbered() && !isNumbered(n.getSection()) || !n.isItem && n.label.kind == phaseLabel && isOutsideContext(n)
	})
	chapterCount := countNodes(headings, func(n *node) bool { return classifyTitle(n.name, false) != neutralRole })
	if len(headings) < 2 || hasStepsElsewhere || 2*chapterCount > len(headings) {
		return nil
	}
	return preferNodes(headings, func(n *node) bool { return isOutsideContext(n.parent) })
}

// selectGroupHeadings returns the phase headings or, if there are fewer than two, the subsections of a stepsRole
// section.
func (o *outline) selectGroupHeadings() []*node {
	if phases := o.root.collectOutermost(func(n *node) bool {
		return !n.isItem && n.label.kind == phaseLabel && isOutsideContext(n) && !o.isTitle(n)
	}); len(phases) > 1 {
		return phases
	}
	if o.root.contains(func(n *node) bool {
		return n.isItem && n.isNumbered() && isInSteps(n) && !isStepsSection(n.getSection().parent)
	}) {
		return nil
	}
	if sections := o.root.collectOutermost(func(n *node) bool { return !n.isItem && n.parent.role == stepsRole }); len(sections) > 1 {
		return sections
	}
	return nil
}

// selectListItems returns the outermost list items that are steps. isUnambiguous is false if the document has context
// sections, and no heading or numbering identifies which of its other lists are the steps.
func (o *outline) selectListItems() (items []*node, isUnambiguous bool) {
	items = filterNodes(o.root.collectOutermost(func(n *node) bool { return n.isItem }), isOutsideContext)
	if steps := filterNodes(items, isInSteps); len(steps) > 0 {
		// If there is a numbered list, the bullets of a section such as "Key changes" are treated as a summary.
		numberedSections := map[*node]bool{}
		for _, item := range filterNodes(steps, (*node).isNumbered) {
			numberedSections[item.parent] = true
		}
		return filterNodes(steps, func(n *node) bool {
			return len(numberedSections) == 0 || numberedSections[n.parent] || isInSteps(n.parent) || n.parent.label.kind == phaseLabel
		}), len(numberedSections) > 0 || !steps[0].describesChanges || !o.hasContextSections()
	}
	if !o.hasContextSections() || len(items) == 0 {
		return items, true
	}
	items = preferNodes(items, (*node).isNumbered)
	section := items[0].parent
	return items, section == items[len(items)-1].parent && (section == o.root || o.isTitle(section))
}

func (o *outline) hasContextSections() bool {
	return o.root.contains(func(n *node) bool { return !n.isItem && n.role == backgroundRole })
}
