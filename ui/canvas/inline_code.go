package canvas

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// RenderInlineCode renders the single line s in style, with each substring between single backticks styled as code. An
// unpaired backtick is rendered literally, as is all of s if it contains consecutive backticks.
func (c *Canvas) RenderInlineCode(style Style, s string) (line Line) {
	if !strings.Contains(s, "``") {
		for {
			before, remainder, _ := strings.Cut(s, "`")
			code, after, isClosed := strings.Cut(remainder, "`")
			if !isClosed {
				break
			}
			line = append(line, style.Text(before), (style + c.Ready).Text(code))
			s = after
		}
	}
	return append(line, style.Text(s))
}

// WrapInlineCode is RenderInlineCode followed by word wrapping, with a one-cell margin on both sides.
func (c *Canvas) WrapInlineCode(style Style, s string, width int) []Line {
	margin := Line{SpaceSpan(1)}
	return c.RenderInlineCode(style, s).Wrap(width-1, margin, margin)
}

// LimitLines truncates lines to maxCount, which must be at least 1. If it omits any, it appends the first omitted line
// to the last one, so that RenderRow adds an ellipsis. The first indentCount spans of each line are its indentation.
func LimitLines(lines []Line, maxCount, indentCount int) []Line {
	if len(lines) <= maxCount {
		return lines
	}
	lastLine, overflow := slices.Clone(lines[maxCount-1]), lines[maxCount][indentCount:]
	if len(overflow) > 0 && overflow[0].Text != "" && overflow[0].Text[0] < utf8.RuneSelf {
		lastLine = append(lastLine, SpaceSpan(1)) // wrapping removed the space between two words
	}
	lastLine = append(lastLine, overflow...)
	return append(slices.Clone(lines[:maxCount-1]), lastLine)
}
