package query

import (
	"regexp"
	"strings"
	"sync"

	"taskboard/internal/text"
)

var (
	asciiTokenPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[!-~]+`) })
	// autolinkPattern matches text that a code host renders as a link, mention, formula or emoji, even when it is
	// backslash-escaped.
	autolinkPattern    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)[@$]|#\d|://|www\.|gh-\d|:[\w+-]+:`) })
	blockMarkerPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d*)([-+=.):])`) })
)

// escapeMarkdown escapes line so that Markdown renders it literally.
func escapeMarkdown(line string) string {
	escaped := asciiTokenPattern().ReplaceAllStringFunc(strings.TrimSpace(text.SanitizeLine(line)), func(token string) string {
		if autolinkPattern().MatchString(token) {
			return formatCodeSpan(token)
		}
		var b strings.Builder
		for _, r := range token {
			if strings.ContainsRune("\\`*_[]<>&|~#", r) {
				b.WriteByte('\\')
			}
			b.WriteRune(r)
		}
		return b.String()
	})
	return blockMarkerPattern().ReplaceAllString(escaped, `$1\$2`)
}

// formatCodeSpan wraps s in a Markdown code span, whose contents are rendered literally.
func formatCodeSpan(s string) string {
	s = text.SanitizeLine(s)
	maxBacktickCount, backtickCount := 0, 0
	for _, r := range s {
		backtickCount++
		if r != '`' {
			backtickCount = 0
		}
		maxBacktickCount = max(maxBacktickCount, backtickCount)
	}
	if maxBacktickCount > 0 {
		s = " " + s + " "
	}
	fence := strings.Repeat("`", maxBacktickCount+1)
	return fence + s + fence
}

// formatBlockQuote formats s as a block quote nested in a list item, preserving line breaks.
func formatBlockQuote(s string) string {
	var b strings.Builder
	for line := range strings.Lines(text.SanitizeMultiline(strings.TrimSpace(s))) {
		escaped := escapeMarkdown(line)
		if escaped != "" && strings.HasSuffix(line, "\n") {
			escaped = " " + escaped + "  "
		} else if escaped != "" {
			escaped = " " + escaped
		}
		b.WriteString("  >" + escaped + "\n")
	}
	return b.String()
}
