package canvas

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"taskboard/internal/text"
)

// Span is a run of text in one style. The text is sanitized during rendering, so it may be untrusted file content.
type Span struct {
	Style Style
	Text  string
	// IsHeading marks the span's line as the heading of the lines below it.
	IsHeading bool
}

// Text returns s as a span in this style.
func (style Style) Text(s string) Span { return Span{Style: style, Text: s} }

// Text returns s as an unstyled span.
func Text(s string) Span { return Span{Text: s} }

// SpaceSpan returns a span of width spaces.
func SpaceSpan(width int) Span { return Text(Spaces(width)) }

// Line is the sequence of spans in one row.
type Line []Span

// Width returns the display width of the line in cells.
func (l Line) Width() int {
	width := 0
	for _, span := range l {
		width += Width(span.Text)
	}
	return width
}

// TrimTrailingHeadings removes the headings and blank lines from the end of lines.
func TrimTrailingHeadings(lines []Line) []Line {
	for len(lines) > 0 {
		lastLine := lines[len(lines)-1]
		if slices.ContainsFunc(lastLine, isVisible) && !slices.ContainsFunc(lastLine, func(span Span) bool { return span.IsHeading }) {
			break
		}
		lines = lines[:len(lines)-1]
	}
	return lines
}

func isVisible(span Span) bool { return strings.TrimLeft(span.Text, " ") != "" }

// Heading returns s as a heading span in this style.
func (style Style) Heading(s string) Span { return Span{Style: style, Text: s, IsHeading: true} }

// maxTextBytes limits the cost of processing a string that is much longer than any row.
const maxTextBytes = 2048

// SanitizeText truncates s to maxTextBytes and makes it safe to print in a single terminal row.
func SanitizeText(s string) string {
	if len(s) > maxTextBytes {
		s = strings.ToValidUTF8(s[:maxTextBytes], "")
	}
	return text.SanitizeForAlignment(s)
}

// Width returns the display width of s in cells, after sanitizing.
func Width(s string) int { return text.Width(SanitizeText(s)) }

// Spaces returns width spaces, or an empty string if width is negative.
func Spaces(width int) string { return strings.Repeat(" ", max(0, width)) }

// PadRight appends spaces to s until it is at least width cells wide.
func PadRight(s string, width int) string { return s + Spaces(width-Width(s)) }

// PadLeft right-aligns s in at least width cells.
func PadLeft(s string, width int) string { return Spaces(width-Width(s)) + s }

// Truncate shortens s to width cells and ends it with tail if any text was removed.
func Truncate(s string, width int, tail string) string {
	return ansi.Truncate(SanitizeText(s), width, tail)
}

// Wrap word-wraps s into lines in the given style, each with a one-cell left margin.
func Wrap(s string, style Style, width int) []Line {
	var lines []Line
	margin := Line{SpaceSpan(1)}
	for paragraph := range strings.SplitSeq(text.SanitizeMultiline(s), "\n") {
		lines = append(lines, Line{style.Text(paragraph)}.Wrap(width-1, margin, margin)...)
	}
	return lines
}

// Wrap word-wraps l into lines of at most width cells. The first line starts with prefix and the others with
// continuationPrefix, which must have the same width.
func (l Line) Wrap(width int, prefix, continuationPrefix Line) (lines []Line) {
	var joined strings.Builder
	spanEnds := make([]int, len(l))
	for i, span := range l {
		joined.WriteString(text.SanitizeForAlignment(span.Text))
		spanEnds[i] = joined.Len()
	}
	paragraph := joined.String()
	spanIndex := 0
	for start, end := range text.WrapParagraph(paragraph, max(2, width-prefix.Width())) {
		line := slices.Clip(prefix)
		for start < end {
			for spanEnds[spanIndex] <= start {
				spanIndex++
			}
			segmentEnd := min(end, spanEnds[spanIndex])
			line = append(line, l[spanIndex].Style.Text(paragraph[start:segmentEnd]))
			start = segmentEnd
		}
		lines = append(lines, line)
		prefix = continuationPrefix
	}
	return lines
}

// FitSpans returns the non-empty spans that fit in remainingWidth, separated by spaces. Earlier spans take precedence.
func FitSpans(spans Line, remainingWidth int) Line {
	fitted := make(Line, 0, 2*len(spans)+1)
	remainingWidth-- // reserve the trailing space
	for _, span := range spans {
		if width := Width(span.Text) + 1; span.Text != "" && width <= remainingWidth {
			fitted = append(fitted, Text(" "), span)
			remainingWidth -= width
		}
	}
	return append(fitted, Text(" "))
}

// estimatedEscapeBytes is the approximate size of the escape sequences in one row, used to preallocate buffers.
const estimatedEscapeBytes = 160

// RenderRow renders exactly width cells, with left truncated to fit and right aligned to the right edge.
func (c *Canvas) RenderRow(width int, background Style, left, right Line) string {
	rightWidth := right.Width()
	if rightWidth > width {
		right = nil
		rightWidth = 0
	}
	var row strings.Builder
	row.Grow(2*max(0, width) + estimatedEscapeBytes)
	row.WriteString(string(background))
	remainingWidth := c.writeLine(&row, width-rightWidth, background, left)
	row.WriteString(Spaces(remainingWidth))
	c.writeLine(&row, rightWidth, background, right)
	if background != Plain {
		row.WriteString(ansi.ResetStyle)
	}
	return row.String()
}

// RenderRows renders each line in exactly width cells.
func (c *Canvas) RenderRows(width int, lines ...Line) []string {
	rows := make([]string, len(lines))
	for i, line := range lines {
		rows[i] = c.RenderRow(width, Plain, line, nil)
	}
	return rows
}

// writeLine writes as much of line to row as fits in remainingWidth, and returns the unused width.
func (c *Canvas) writeLine(row *strings.Builder, remainingWidth int, background Style, line Line) int {
	for i, span := range line {
		visibleText := SanitizeText(span.Text)
		width := text.Width(visibleText)
		isTruncated := width > remainingWidth || width == remainingWidth && slices.ContainsFunc(line[i+1:], isVisible)
		if isTruncated {
			visibleText = ansi.Truncate(visibleText+" ", remainingWidth, c.Ellipsis)
			width = text.Width(visibleText)
		}
		if visibleText != "" && span.Style != Plain {
			row.WriteString(string(span.Style))
			row.WriteString(visibleText)
			row.WriteString(ansi.ResetStyle)
			row.WriteString(string(background))
		} else {
			row.WriteString(visibleText)
		}
		remainingWidth -= width
		if isTruncated {
			break
		}
	}
	return remainingWidth
}

// RenderGutter returns the first cell and the background of a row, which together indicate whether it is selected.
func (c *Canvas) RenderGutter(isSelected bool) (Span, Style) {
	if isSelected {
		return c.Accent.Text(c.Cursor), c.SelectedBackground
	}
	return Text(" "), Plain
}

// Progress holds the counts for a progress bar.
type Progress struct{ Done, Running, Total int }

// RenderProgressBar renders p in width cells. A nonzero p.Running gets at least one cell.
func (c *Canvas) RenderProgressBar(width int, p Progress) Line {
	if width <= 0 {
		return nil
	}
	var doneWidth, runningWidth int
	if p.Total > 0 {
		doneWidth = p.Done * width / p.Total
		runningWidth = (p.Done+p.Running)*width/p.Total - doneWidth
		runningWidth = min(width-doneWidth, max(runningWidth, min(p.Running, 1)))
	}
	return Line{
		c.Done.Text(strings.Repeat(c.BarDone, doneWidth)),
		c.Running.Text(strings.Repeat(c.BarRunning, runningWidth)),
		c.BorderStyle.Text(strings.Repeat(c.BarRemaining, width-doneWidth-runningWidth)),
	}
}
