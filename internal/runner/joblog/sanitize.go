package joblog

import (
	"bytes"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"taskboard/internal/text"
)

// maxLineBytes is the length at which LineBuffer splits output that has no newline.
const maxLineBytes = 64 << 10

// sanitizeLine returns raw as a terminal would display it, without escape sequences or unsafe characters.
func sanitizeLine(raw []byte) string {
	line := strings.TrimRight(ansi.Strip(strings.ToValidUTF8(string(raw), "\uFFFD")), "\r")
	// A progress bar redraws its line after a carriage return, so keep only the text after the last one.
	return text.SanitizeMultiline(line[strings.LastIndexByte(line, '\r')+1:])
}

// LineBuffer converts output chunks, which may be split at any byte, into sanitized lines.
type LineBuffer struct{ partialLine []byte }

// AddChunk appends chunk and returns the lines that it completes.
func (l *LineBuffer) AddChunk(chunk []byte) (lines []string) {
	for part := range bytes.Lines(chunk) {
		part, hasNewline := bytes.CutSuffix(part, []byte("\n"))
		l.partialLine = append(l.partialLine, part...)
		if hasNewline || len(l.partialLine) > maxLineBytes {
			lines = append(lines, l.PartialLine())
			l.partialLine = l.partialLine[:0]
		}
	}
	return lines
}

// PartialLine returns the sanitized text after the last newline, or "".
func (l *LineBuffer) PartialLine() string { return sanitizeLine(l.partialLine) }

// Sanitize converts the complete output raw to text that is safe to render.
func Sanitize(raw []byte) string {
	var l LineBuffer
	lines := l.AddChunk(raw)
	return strings.Trim(strings.Join(append(lines, l.PartialLine()), "\n"), "\n")
}

// FindLastLine returns the last line of raw that is not blank after sanitizing.
func FindLastLine(raw []byte) string {
	for _, line := range slices.Backward(bytes.Split(raw, []byte("\n"))) {
		if sanitizedLine := strings.TrimSpace(sanitizeLine(line)); sanitizedLine != "" {
			return sanitizedLine
		}
	}
	return ""
}
