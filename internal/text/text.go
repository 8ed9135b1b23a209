// Package text sanitizes task text for terminal output, and measures and wraps it in terminal cells.
package text

import (
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// SanitizeLine returns s as a single line without terminal control characters. Line breaks and tabs become spaces;
// other control characters and bidirectional overrides become U+FFFD.
func SanitizeLine(s string) string { return strings.Map(sanitizeRune, s) }

// SanitizeMultiline is like SanitizeLine, but preserves line breaks and expands tabs to four spaces.
func SanitizeMultiline(s string) string {
	lines := strings.Split(strings.ReplaceAll(s, "\r\n", "\n"), "\n")
	for i, line := range lines {
		lines[i] = SanitizeLine(strings.ReplaceAll(line, "\t", "    "))
	}
	return strings.Join(lines, "\n")
}

// IsUnsafe reports whether r is a control character, a bidirectional control, or a line or paragraph separator.
func IsUnsafe(r rune) bool {
	const firstBidiControl = '\u061C'
	if r < firstBidiControl {
		return unicode.IsControl(r)
	}
	return unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029'
}

func sanitizeRune(r rune) rune {
	switch {
	case !IsUnsafe(r):
		return r
	case unicode.IsSpace(r):
		return ' '
	}
	return unicode.ReplacementChar
}

// SanitizeForAlignment is like SanitizeLine, for text that must align in columns. Terminals disagree on the width of
// emoji ZWJ sequences, skin tones and variation selectors, so only the base character is retained.
func SanitizeForAlignment(s string) string {
	var isAfterJoiner bool
	var previous rune
	return strings.Map(func(r rune) rune {
		continuesSequence := isAfterJoiner && unicode.Is(unicode.So, r) && unicode.Is(unicode.So, previous)
		isAfterJoiner = r == zeroWidthJoiner
		if r >= zeroWidthJoiner && (continuesSequence || isEmojiModifier(r)) {
			return -1
		}
		previous = r
		return sanitizeRune(r)
	}, s)
}

const (
	zeroWidthJoiner = '\u200D'
	combiningKeycap = '\u20E3'
)

func isEmojiModifier(r rune) bool {
	isSkinTone := 0x1F3FB <= r && r <= 0x1F3FF
	isFlagTag := 0xE0020 <= r && r <= 0xE007F
	return r == zeroWidthJoiner || r == combiningKeycap || isSkinTone || isFlagTag || unicode.Is(unicode.Variation_Selector, r)
}

// Width returns the display width of s in cells.
func Width(s string) int { return ansi.StringWidth(s) }
