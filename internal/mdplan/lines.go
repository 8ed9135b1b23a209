package mdplan

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

type lineKind uint8

const (
	textLine lineKind = iota
	blankLine
	// literalLine is a line of fenced code, an HTML comment or front matter, in which markers are not parsed.
	literalLine
	ruleLine
)

// line is one line of a document.
type line struct {
	// text excludes the line terminator. content is text without leading and trailing whitespace.
	text, content string
	// contentOffset is the byte offset of content in the document.
	contentOffset int
	// owner is the innermost section or list item that contains the line.
	owner  *node
	indent int32
	kind   lineKind
}

// splitLines returns the lines of document, which may end in LF, CRLF or CR, with their kinds.
func splitLines(document string) []line {
	terminator := "\n"
	if !strings.Contains(document, terminator) {
		terminator = "\r"
	}
	lines := make([]line, 0, strings.Count(document, terminator)+1)
	offset := 0
	for raw := range strings.SplitSeq(document, terminator) {
		l := line{text: strings.TrimRight(raw, "\r")}
		indent, rest := cutIndent(l.text, math.MaxInt)
		l.indent = int32(indent)
		l.content = strings.TrimRightFunc(rest, unicode.IsSpace)
		l.contentOffset = offset + len(l.text) - len(rest)
		if strings.HasPrefix(l.content, "\x1b[") { // an ANSI color sequence in text copied from a terminal
			escapeEnd := strings.IndexByte(l.content, 'm') + 1
			l.content, l.contentOffset = strings.TrimSuffix(l.content[escapeEnd:], "\x1b[0m"), l.contentOffset+escapeEnd
		}
		if l.content == "" {
			l.kind = blankLine
		} else if isRule(l.content) {
			l.kind = ruleLine
		}
		lines = append(lines, l)
		offset += len(raw) + 1
	}
	markLiteralLines(lines)
	return lines
}

// isRule reports whether content is a thematic break or the underline of a heading.
func isRule(content string) bool {
	return strings.IndexByte("-*_=", content[0]) >= 0 && strings.TrimLeft(content, content[:1]+" ") == "" && strings.Count(content, content[:1]) >= 3
}

// markLiteralLines sets literalLine on the lines of front matter, fenced code and HTML comments. An unterminated block
// is parsed as ordinary text, so that the tasks after it are still found.
func markLiteralLines(lines []line) {
	lastLineByFirst := pairFences(lines)
	if key, _, isPair := strings.Cut(lines[min(1, len(lines)-1)].text, ":"); lines[0].text == "---" && isPair && !strings.ContainsAny(key, " #") {
		if lastIndex := findLine(lines, 1, func(l *line) bool { return l.text == "---" }); lastIndex < len(lines) {
			lastLineByFirst[0] = lastIndex
		}
	}
	commentEnd := -1
	for i := 0; i < len(lines); i++ {
		lastIndex, isBlock := lastLineByFirst[i]
		if strings.HasPrefix(lines[i].content, "<!--") {
			if commentEnd < i {
				commentEnd = findLine(lines, i, func(l *line) bool { return strings.Contains(l.content, "-->") })
			}
			lastIndex, isBlock = commentEnd, commentEnd < len(lines)
		}
		if !isBlock {
			continue
		}
		for innerIndex := i; innerIndex <= lastIndex; innerIndex++ {
			lines[innerIndex].kind = literalLine
		}
		i = lastIndex
	}
}

// findLine returns the index of the first of lines, from start, for which match is true, or len(lines).
func findLine(lines []line, start int, match func(*line) bool) int {
	for start < len(lines) && !match(&lines[start]) {
		start++
	}
	return start
}

// pairFences maps the index of each opening code fence to that of its closing fence. Unlike in CommonMark, a fence with
// a language nests in a fence of the same length, because agents quote Markdown files that way.
func pairFences(lines []line) map[int]int {
	type openFence struct {
		marker string
		index  int
	}
	var stack []openFence
	lastLineByFirst := map[int]int{}
	for i := range lines {
		content := lines[i].content
		if !strings.HasPrefix(content, "```") && !strings.HasPrefix(content, "~~~") {
			continue
		}
		info := strings.TrimLeft(content, content[:1])
		marker := content[:len(content)-len(info)]
		topIndex := len(stack) - 1
		switch {
		case strings.Contains(info, marker):
		case topIndex < 0 || info != "" && marker == stack[topIndex].marker:
			stack = append(stack, openFence{marker: marker, index: i})
		case info == "" && strings.HasPrefix(marker, stack[topIndex].marker):
			lastLineByFirst[stack[topIndex].index] = i
			stack = stack[:topIndex]
		}
	}
	return lastLineByFirst
}

// cutIndent removes up to maxWidth columns of leading whitespace from text.
func cutIndent(text string, maxWidth int) (width int, rest string) {
	for offset, r := range text {
		switch {
		case width >= maxWidth || r != ' ' && !unicode.IsSpace(r):
			return width, text[offset:]
		case r == '\t':
			width += 4 - width%4
		case r == '\u3000':
			width += 2
		default:
			width++
		}
	}
	return width, ""
}

func trimIndent(text string) string { return strings.TrimLeftFunc(text, unicode.IsSpace) }

func replaceNoBreakSpaces(text string) string { return strings.ReplaceAll(text, "\u00a0", " ") }

func decodeFirstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

// joinLines returns the lines at indexes without their common indentation, and without blank lines and rules at either
// end. Every other byte is preserved.
func joinLines(lines []line, indexes []int32) string {
	isEmpty := func(index int32) bool { return lines[index].kind == blankLine || lines[index].kind == ruleLine }
	for len(indexes) > 0 && isEmpty(indexes[0]) {
		indexes = indexes[1:]
	}
	for len(indexes) > 0 && isEmpty(indexes[len(indexes)-1]) {
		indexes = indexes[:len(indexes)-1]
	}
	minIndent, size := math.MaxInt, 0
	for _, index := range indexes {
		size += len(lines[index].text) + 1
		if lines[index].content != "" {
			minIndent = min(minIndent, int(lines[index].indent))
		}
	}
	var joined strings.Builder
	joined.Grow(size)
	for i, index := range indexes {
		if i > 0 {
			joined.WriteByte('\n')
		}
		_, text := cutIndent(lines[index].text, minIndent)
		joined.WriteString(text)
	}
	return joined.String()
}
