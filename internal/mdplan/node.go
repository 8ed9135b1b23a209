package mdplan

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"taskboard/model"
)

// node is a section or a list item. The root is the section of the whole document.
type node struct {
	parent *node
	// items are the list items directly in the node, and sections its subsections.
	items, sections []*node
	// lineIndex is the line of the heading or list marker.
	lineIndex int
	// title is the first line without its markers. name is title without its label.
	title, name string
	label       label
	// listNumber is the number in the marker of an ordered list item, or empty.
	listNumber string
	// checkbox is the text between the brackets. Its Start is 0 if the node has no checkbox.
	checkbox Span
	status   model.Status
	// level is the heading level; 0 for the root and for a list item.
	level int
	role  role
	// captionRole is the role of the last line of text in the node, which applies to the list items that follow.
	captionRole role

	isItem, isOptional, isParallel, isBold bool
	// describesChanges is true if the node's role was changesRole, or was inherited from such a section.
	describesChanges bool
	// isDetail is true for an unindented bullet between two numbered items.
	isDetail bool
	// hasProse is true for a section with text or code outside its list items and subsections.
	hasProse bool
	// task is the task created from the node, or nil.
	task *taskNode
}

func (n *node) hasCheckbox() bool { return n.checkbox.Start > 0 }

// isNumbered reports whether a list item has a position in a sequence.
func (n *node) isNumbered() bool { return n.listNumber != "" || n.label.kind != noLabel }

// visit calls onNode for each descendant of n in document order. It skips the descendants of a node for which onNode
// returns false.
func (n *node) visit(onNode func(*node) bool) {
	for _, children := range [][]*node{n.items, n.sections} {
		for _, child := range children {
			if onNode(child) {
				child.visit(onNode)
			}
		}
	}
}

// contains reports whether match is true for a descendant of n.
func (n *node) contains(match func(*node) bool) (isFound bool) {
	n.visit(func(descendant *node) bool {
		isFound = isFound || match(descendant)
		return !isFound
	})
	return isFound
}

// getSection returns n if it is a section, and otherwise the innermost section that contains it.
func (n *node) getSection() *node {
	for n.isItem {
		n = n.parent
	}
	return n
}

// cutListMarker cuts a list marker from content. Besides Markdown's it accepts those of input methods and word
// processors, and a missing space where that is unambiguous.
func cutListMarker(content string) (listNumber, rest string, isItem bool) {
	const maxDigits = 9
	afterDigits := strings.TrimLeftFunc(content, isDigit)
	listNumber = content[:len(content)-len(afterDigits)]
	marker, size := utf8.DecodeRuneInString(afterDigits)
	rest = afterDigits[size:]
	isSeparated := rest == "" || unicode.IsSpace(decodeFirstRune(rest))
	switch marker {
	case '.', ')':
		isItem = listNumber != "" && (isSeparated || marker == '.' && rest[0] >= utf8.RuneSelf)
	case '、', '．', '）':
		isItem = listNumber != "" && !isDigit(decodeFirstRune(rest))
	case '-', '*', '+', '–':
		isItem = listNumber == "" && (isSeparated || strings.HasPrefix(rest, "[") && strings.Contains(rest[:min(len(rest), 3)], "]"))
	case '•', '◦', '▪', '●', '·', '－':
		isItem = listNumber == ""
	}
	return listNumber, trimIndent(rest), isItem && len(listNumber) <= maxDigits
}

// cutCheckbox sets n's checkbox if text, which starts at the byte offset, starts with one. It returns the remainder.
func (n *node) cutCheckbox(text string, offset int) string {
	const maxCheckboxSize = 10
	end := strings.IndexByte(text[:min(len(text), maxCheckboxSize)], ']')
	if !strings.HasPrefix(text, "[") || end < 0 {
		return text
	}
	inner, rest := text[1:end], text[end+1:]
	status, isCheckbox := parseCheckboxMark(inner)
	if isLink := strings.HasPrefix(rest, "("); isLink || !isCheckbox {
		return text
	}
	n.status = status
	n.checkbox = Span{Start: offset + 1, End: offset + end}
	for _, asterisk := range []string{"*", `\*`} {
		if after, hasAsterisk := strings.CutPrefix(rest, asterisk); hasAsterisk && unicode.IsSpace(decodeFirstRune(after)) {
			n.isOptional = true
			rest = after
		}
	}
	return trimIndent(rest)
}

// parseCheckboxMark returns the status encoded by mark, the text between a checkbox's brackets.
func parseCheckboxMark(mark string) (status model.Status, isCheckbox bool) {
	switch strings.TrimSpace(mark) {
	case "":
		return model.Pending, true
	case "x", "X", "✓", "✔", "√", "☑", "✅":
		return model.Completed, true
	case "-", "~", "/", ">":
		return model.InProgress, true
	}
	return "", false
}

// parseTitle sets n's checkbox, title and label from text, which follows its marker and ends at the byte offset end.
func (n *node) parseTitle(text string, end int) {
	n.status = model.Pending
	text = replaceNoBreakSpaces(n.cutCheckbox(text, end-len(text)))
	if _, heading, isHeading := cutHeadingMarker(text); isHeading && n.isItem {
		text = heading
	}
	if before, after, isParallel := strings.Cut(text, "[P] "); isParallel && len(before) < maxTitleSize/2 {
		n.isParallel = true
		text = before + after
	}
	n.title = n.stripEmphasis(text)
	var rest string
	if n.label, rest = cutLabel(n.title); n.label.kind == noLabel {
		n.name = n.title
		return
	}
	rest = trimSeparator(rest)
	if n.name = n.stripEmphasis(rest); n.name != rest {
		n.title = n.title[:len(n.title)-len(rest)] + n.name
	}
}

// stripEmphasis removes bold or strikethrough markup from the start of text, because a subject is plain text. Other
// markup characters are preserved, because they may belong to a glob or an identifier.
func (n *node) stripEmphasis(text string) string {
	for _, marker := range []string{"~~", "**"} {
		rest, isOpened := strings.CutPrefix(text, marker)
		if !isOpened {
			continue
		}
		inner, after, isClosed := strings.Cut(rest, marker)
		switch {
		case !isClosed || inner == "" || inner[0] == ' ' || inner[0] == '/':
			continue
		case marker == "**":
			n.isBold = true
		case !isCancellationComment(trimIndent(after)):
			continue // a correction, as in "~~MySQL~~ Postgres schema"
		case n.status != model.Completed:
			n.status = model.Cancelled
		}
		text = strings.TrimSpace(inner + after)
	}
	return text
}

// isCancellationComment reports whether text, which follows a strikethrough, is empty or an annotation such as
// "(dropped)".
func isCancellationComment(text string) bool {
	firstRune := decodeFirstRune(text)
	if unicode.IsLetter(firstRune) {
		// An annotation such as "REMOVED" has only capitals. Chinese characters have no case, so they do not qualify.
		return !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) && !isUpper(r) })
	}
	startsReplacement := func(prefix string) bool { return strings.HasPrefix(text, prefix) }
	return !isDigit(firstRune) && !slices.ContainsFunc([]string{"`", "→", "->", "=>"}, startsReplacement)
}

func cutHeadingMarker(content string) (level int, rest string, isHeading bool) {
	const maxLevel = 6
	rest = strings.TrimLeft(content, "#")
	level = len(content) - len(rest)
	nextRune := decodeFirstRune(rest)
	isSeparated := unicode.IsSpace(nextRune) || level > 1 && unicode.IsLetter(nextRune)
	return level, trimIndent(rest), level > 0 && level <= maxLevel && isSeparated
}

// isCaption reports whether content introduces the list after it, as "Out of scope:" and "**Files**" do.
func isCaption(content string) bool {
	unmarked := strings.TrimRight(content, "*_")
	return strings.HasSuffix(unmarked, ":") || strings.HasSuffix(unmarked, "：") || isBoldLine(content)
}

func isBoldLine(content string) bool {
	return strings.HasPrefix(content, "**") && strings.HasSuffix(content, "**") && strings.Count(content, "**") == 2
}
