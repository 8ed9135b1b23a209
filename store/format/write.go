package format

import (
	"strings"
	"time"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/store/internal/taskfile"
)

// Writer encodes an edit's steps as the file contents of one directory.
type Writer struct {
	*taskfile.Writer
	format *Format
}

// NewWriter returns a Writer that follows format's conventions and the style of the files in dir.
func NewWriter(format *Format, dir taskfile.Directory, now time.Time) *Writer {
	dir.Conventions = format.conventions
	return &Writer{Writer: taskfile.NewWriter(dir, now), format: format}
}

// UsesSiblingTemplate reports whether a new task copies the keys and layout of the newest task file.
func (w *Writer) UsesSiblingTemplate() bool { return !w.format.conventions.HasFixedSchema }

// ParseStatusWord parses user input of the form STATUS=WORD.
func ParseStatusWord(input string) (model.Status, string, error) {
	name, word, _ := strings.Cut(input, "=")
	status := model.ParseStatus(name)
	word = strings.TrimSpace(word)
	if !status.IsStandard() || word == "" {
		return "", "", i18n.ErrStatusWordSyntax.Err()
	}
	if wordStatus := model.ParseStatus(word); wordStatus != status && wordStatus.IsKnown() {
		return "", "", i18n.ErrStatusWordConflict(word, wordStatus.Name()).Err()
	}
	return status, word, nil
}

// QuoteASCII encodes text as a JSON string in which every non-ASCII character is escaped.
func QuoteASCII(text string) []byte { return taskfile.QuoteASCII(text) }
