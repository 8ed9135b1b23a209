package text

import (
	"iter"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/rivo/uniseg"
)

// WrapParagraph breaks s into lines of at most width cells at Unicode line break opportunities, and yields the start
// and end byte offsets of each line. Spaces at a break are excluded from both lines.
func WrapParagraph(s string, width int) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		if len(s) <= width {
			yield(0, len(s))
			return
		}
		var start, end, nextOffset, lineWidth int
		for segment := range splitSegments(s, width) {
			word := strings.TrimRight(segment, " ")
			wordWidth := Width(word)
			if lineWidth+wordWidth > width && word != "" {
				if end > start && !yield(start, end) {
					return
				}
				start = nextOffset
				lineWidth = 0
			}
			if word != "" {
				end = nextOffset + len(word)
			}
			nextOffset += len(segment)
			lineWidth += wordWidth + len(segment) - len(word)
		}
		yield(start, end)
	}
}

// splitSegments yields the unbreakable segments of s: words, or the grapheme clusters of a word wider than width.
func splitSegments(s string, width int) iter.Seq[string] {
	return func(yield func(string) bool) {
		state := -1
		for remaining := s; remaining != ""; {
			segmentStart := remaining
			var segment string
			segment, remaining, _, state = uniseg.FirstLineSegmentInString(remaining, state)
			if isListMarker(segment) {
				_, remaining, _, state = uniseg.FirstLineSegmentInString(remaining, state)
				segment = segmentStart[:len(segmentStart)-len(remaining)]
			}
			isTooWide := len(segment) > width && Width(strings.TrimRight(segment, " ")) > width
			for segment != "" {
				part := segment
				if isTooWide {
					part, _ = ansi.FirstGraphemeCluster(segment, ansi.GraphemeWidth)
				}
				if !yield(part) {
					return
				}
				segment = segment[len(part):]
			}
		}
	}
}

// isListMarker reports whether word is a list marker such as "1." or "-". No line break is allowed after one.
func isListMarker(word string) bool {
	word = strings.TrimRight(word, " ")
	switch suffix := strings.TrimLeft(word, "(（0123456789"); suffix {
	case ".", ")", "）", "、":
		return suffix != word
	}
	return word == "-" || word == "*" || word == "•"
}
