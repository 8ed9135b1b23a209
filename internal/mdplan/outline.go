package mdplan

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"taskboard/internal/i18n"
)

const (
	// nestingIndent is the extra indentation that makes an item a child, although Markdown requires three columns under
	// a numbered item.
	nestingIndent = 2
	// boldHeadingLevel is the level of a line such as "**Step 1: Parse**", which is used as a heading.
	boldHeadingLevel = 7
)

// outline is a document as a tree of sections and list items, in which each line has one owner.
type outline struct {
	lines []line
	root  *node

	// section is the current section, and openItems the items that may contain the next line, outermost first.
	section   *node
	openItems []*node
	// baseIndent is the indentation that all lines share.
	baseIndent int32
	// isLooseList is true if unindented lines were assigned to an item of the current section.
	isLooseList bool
}

func parseOutline(document string) (*outline, error) {
	if max(strings.Count(document, "\n"), strings.Count(document, "\r")) > maxLines {
		return nil, i18n.ErrImportTooManyLines(maxLines).Err()
	}
	o := &outline{lines: splitLines(document), root: &node{lineIndex: -1}, baseIndent: math.MaxInt32}
	o.section = o.root
	for i := range o.lines {
		if o.lines[i].content != "" {
			o.baseIndent = min(o.baseIndent, o.lines[i].indent)
		}
	}
	for i := range o.lines {
		o.addLine(i)
		if len(o.openItems) > maxDepth {
			return nil, i18n.ErrImportTooDeep(maxDepth).Err()
		}
	}
	o.closeSection(len(o.lines))
	o.assignRoles()
	return o, nil
}

// getContainer returns the innermost open item, or else the current section.
func (o *outline) getContainer() *node {
	if len(o.openItems) == 0 {
		return o.section
	}
	return o.openItems[len(o.openItems)-1]
}

// closeItems closes the open items that cannot contain a line with this indentation.
func (o *outline) closeItems(indent int32) {
	for len(o.openItems) > 0 && indent < o.lines[o.getContainer().lineIndex].indent+nestingIndent {
		o.openItems = o.openItems[:len(o.openItems)-1]
	}
}

func (o *outline) addLine(index int) {
	l := &o.lines[index]
	if l.kind == textLine && (o.addHeading(index) || o.addItem(index)) {
		return
	}
	continuesBlock := index > 0 && o.lines[index-1].kind == l.kind && (l.kind == literalLine || l.kind == textLine && !isCaption(l.content) && l.content[0] != '*')
	if l.kind != blankLine && !continuesBlock {
		o.closeItems(l.indent)
	}
	l.owner = o.getContainer()
	if l.kind == textLine {
		l.owner.captionRole = neutralRole
		if isCaption(l.content) {
			l.owner.captionRole = classifyTitle(l.content, false)
		}
	}
}

// addHeading opens a section if the line at index is a heading.
func (o *outline) addHeading(index int) bool {
	l := &o.lines[index]
	if l.indent >= o.baseIndent+nestingIndent {
		return false
	}
	level, text, isHeading := cutHeadingMarker(l.content)
	if !isHeading {
		level, text = o.getImplicitHeadingLevel(index), l.content
	}
	if level == 0 {
		return false
	}
	o.closeSection(index)
	for o.section.level >= level {
		o.section = o.section.parent
	}
	section := &node{parent: o.section, lineIndex: index, level: level}
	section.parseTitle(text, l.contentOffset+len(l.content))
	o.section.sections = append(o.section.sections, section)
	o.section = section
	l.owner = section
	return true
}

// getImplicitHeadingLevel returns the level of an underlined line, or of a line that starts a paragraph with a label
// such as "Step 1:". It returns 0 for any other line.
func (o *outline) getImplicitHeadingLevel(index int) int {
	content := o.lines[index].content
	if _, _, isItem := cutListMarker(content); isItem {
		return 0
	}
	startsParagraph := index == 0 || o.lines[index-1].kind != textLine || o.lines[index-1].owner.isItem
	if nextLine := &o.lines[min(index+1, len(o.lines)-1)]; startsParagraph && nextLine.kind == ruleLine {
		if level := strings.IndexByte("=-", nextLine.content[0]) + 1; level > 0 {
			return level
		}
	}
	lineLabel, rest := cutLabel(content)
	isTitle := isBoldLine(content) || startsParagraph && (strings.HasPrefix(rest, ":") || strings.HasPrefix(rest, "："))
	switch {
	case !isTitle || lineLabel.kind < taskLabel:
		return 0
	case lineLabel.kind == stepLabel:
		return boldHeadingLevel + 1
	}
	return boldHeadingLevel
}

// addItem opens a list item if the line at index starts one.
func (o *outline) addItem(index int) bool {
	l := &o.lines[index]
	listNumber, text, isItem := cutListMarker(l.content)
	if !isItem {
		return false
	}
	if innerNumber, innerText, isNested := cutListMarker(text); isNested && listNumber == "" && innerNumber != "" {
		listNumber, text = innerNumber, innerText // "- 1. Step"
	}
	o.closeItems(l.indent)
	parent := o.getContainer()
	item := &node{parent: parent, lineIndex: index, listNumber: listNumber, isItem: true, role: parent.captionRole}
	item.parseTitle(text, l.contentOffset+len(l.content))
	if !parent.isItem {
		o.continueList(item)
	}
	parent.items = append(parent.items, item)
	o.openItems = append(o.openItems, item)
	l.owner = item
	return true
}

// continueList assigns the unindented lines before item to the preceding item, if item is its successor.
func (o *outline) continueList(item *node) {
	siblings := o.section.items
	previousIndex := len(siblings) - 1
	for item.isNumbered() && previousIndex >= 0 && !siblings[previousIndex].isNumbered() && !siblings[previousIndex].hasCheckbox() {
		previousIndex--
	}
	if previousIndex < 0 || !item.isSuccessorOf(siblings[previousIndex]) {
		return
	}
	previousItem := siblings[previousIndex]
	end := item.lineIndex
	for o.lines[end-1].kind == blankLine {
		end--
	}
	if last := &o.lines[end-1]; last.owner == o.section && last.kind == textLine && isCaption(last.content) {
		if item.listNumber == "" || item.role == excludedRole {
			return
		}
		end--
	}
	item.role = previousItem.role
	o.section.captionRole = previousItem.role
	for _, detail := range siblings[previousIndex+1:] {
		detail.parent = previousItem
		detail.isDetail = true
		previousItem.items = append(previousItem.items, detail)
	}
	o.section.items = siblings[:previousIndex+1]
	o.assignLines(previousItem, end)
}

// isSuccessorOf reports whether n directly follows previousItem in the same sequence.
func (n *node) isSuccessorOf(previousItem *node) bool {
	if n.listNumber == "" {
		return n.hasCheckbox() && previousItem.hasCheckbox() || n.label.kind != noLabel && n.label.kind == previousItem.label.kind
	}
	number, _ := strconv.Atoi(n.listNumber)
	previousNumber, err := strconv.Atoi(previousItem.listNumber)
	return err == nil && number == previousNumber+1
}

// assignLines makes item the owner of the lines, from its first line up to the index end, that the current section
// owns.
func (o *outline) assignLines(item *node, end int) {
	for i := item.lineIndex; i < end; i++ {
		if l := &o.lines[i]; l.owner == o.section {
			l.owner = item
			o.isLooseList = o.isLooseList || l.kind != blankLine
		}
	}
}

// closeSection ends the current section's text before the line index end. The lines after its last numbered item are
// assigned to that item if they start with code, or if the earlier items are also followed by unindented lines.
func (o *outline) closeSection(end int) {
	isOwnContent := func(l *line) bool { return l.owner == o.section && (l.kind == textLine || l.kind == literalLine) }
	if items := o.section.items; len(items) > 0 && items[len(items)-1].isNumbered() {
		last := items[len(items)-1]
		firstIndex := findLine(o.lines[:end], last.lineIndex, isOwnContent)
		if firstIndex < end && (o.isLooseList || o.lines[firstIndex].kind == literalLine && !strings.HasPrefix(o.lines[firstIndex].content, "<!--")) {
			o.assignLines(last, end)
		}
	}
	o.section.hasProse = findLine(o.lines[:end], o.section.lineIndex+1, isOwnContent) < end
	o.openItems = o.openItems[:0]
	o.isLooseList = false
}

// assignRoles sets the role of each node from its title or caption, or else from its parent.
func (o *outline) assignRoles() {
	var changes, steps []*node
	o.root.visit(func(n *node) bool {
		switch {
		case n.isItem && len(n.items) > 0 && !n.hasCheckbox() && !n.isNumbered() && isCaption(n.title):
			n.role = max(n.role, classifyTitle(n.title, false))
		case !n.isItem && !o.isTitle(n) && (n.label.kind == noLabel || n.label.kind == numberLabel):
			n.role = classifyTitle(n.name, n.label.kind != noLabel)
		}
		n.describesChanges = n.role == changesRole || n.role == neutralRole && n.parent.describesChanges && n.label.kind != phaseLabel
		if n.role == changesRole {
			n.role = stepsRole
			changes = append(changes, n)
		} else if n.role == stepsRole || n.label.kind == phaseLabel && !n.isItem {
			steps = append(steps, n)
		}
		if n.role == neutralRole || n.parent.role >= referenceRole {
			n.role = max(n.role, n.parent.role)
		}
		return true
	})
	if steps = filterNodes(steps, func(n *node) bool { return isOutsideContext(n) && !n.isItem }); len(steps) > 0 {
		demoteSections(changes, steps)
	}
}

// demoteSections sets backgroundRole on each of sections that neither contains nor is nested in one of steps, and has
// no checkbox.
func demoteSections(sections, steps []*node) {
	containsSteps := map[*node]bool{}
	for _, n := range steps {
		for ; n != nil; n = n.parent {
			containsSteps[n] = true
		}
	}
	for _, section := range sections {
		if section.isItem || containsSteps[section] || isStepsSection(section.parent) || section.contains(isCheckboxItem) {
			continue
		}
		section.role = max(section.role, backgroundRole)
		section.visit(func(n *node) bool {
			n.role = max(n.role, backgroundRole)
			return true
		})
	}
}

// isTitle reports whether section is the heading of the whole document, which names the feature and so has no role.
func (o *outline) isTitle(section *node) bool {
	return section.level == 1 && len(o.root.items) == 0 && slices.Equal(o.root.sections, []*node{section})
}
