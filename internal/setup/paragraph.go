package setup

import "strings"

// appendParagraph appends paragraph to text after a blank line. The result ends with a newline if text does, so that
// cutParagraph can restore text.
func appendParagraph(text, newline, paragraph string) string {
	switch {
	case text == "":
		return paragraph + newline
	case strings.HasSuffix(text, "\n"):
		return text + newline + paragraph + newline
	}
	return text + newline + newline + paragraph
}

// cutParagraph returns text without text[start:end] and the newlines that appendParagraph adds.
func cutParagraph(text, newline string, start, end int) string {
	before, after := text[:start], text[end:]
	if after == "" {
		return strings.TrimSuffix(before, newline+newline)
	}
	if strings.HasSuffix(before, "\n"+newline) {
		before = strings.TrimSuffix(before, newline)
	}
	return before + strings.TrimPrefix(after, newline)
}
