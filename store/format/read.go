package format

import (
	"bytes"
	"cmp"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/store/internal/taskfile"
)

// ParsedFile is a decoded task file with its detected format and style.
type ParsedFile struct {
	Task *model.Task
	// Format is the format detected from this file alone.
	Format *Format
	Style  taskfile.Style
	// HasPriority is true if the file stores a priority, so that the sidecar does not need to.
	HasPriority bool
}

// Reader reads task files, and reuses its buffers from one to the next.
type Reader struct {
	parser taskfile.Parser
	format *Format
}

// NewReader returns a Reader that uses encoding for files without a byte-order mark. knownFormat is the format given by
// the directory path or the user, or nil.
func NewReader(encoding Encoding, knownFormat *Format) *Reader {
	return &Reader{parser: taskfile.Parser{Encoding: encoding}, format: knownFormat}
}

// NotATaskError reports that a file is skipped as a non-task file, as opposed to being an invalid task.
type NotATaskError struct{ Cause error }

// Message returns the localized error text, to be printed after the file name.
func (e NotATaskError) Message() model.Message { return i18n.ErrFileSkipped(e.Cause) }

func (e NotATaskError) Error() string { return e.Message().String() }

// Read decodes a file.
func (r *Reader) Read(name string, raw []byte) (ParsedFile, error) {
	doc, err := r.parser.Parse(raw)
	if err != nil {
		// Search the raw bytes to determine whether the unparsable file was intended as a task.
		isArray := bytes.HasPrefix(bytes.TrimSpace(raw), []byte("["))
		containsKey := func(key string) bool { return bytes.Contains(raw, []byte(`"`+key+`"`)) }
		return ParsedFile{}, classifyError(name, err, !isArray && containsKey("id") && containsKey("status") && !containsKey("tasks"))
	}
	t, err := r.parser.DecodeTask(doc)
	switch {
	case err != nil && hasTaskList(doc):
		return ParsedFile{}, classifyError(name, i18n.ErrFileIsTaskList.Err(), false)
	case err != nil:
		return ParsedFile{}, classifyError(name, err, doc.HasTaskKeys())
	case !doc.HasSubject() && !IsTaskFileName(name):
		return ParsedFile{}, NotATaskError{i18n.ErrFileMissingKey("subject").Err()}
	}
	t.File = name
	format := detectFileFormat(fileSample{Document: doc, task: t, stem: GetJSONStem(name)})
	if afterRead := cmp.Or(r.format, format).afterRead; afterRead != nil {
		afterRead(doc, t)
	}
	return ParsedFile{Task: t, Format: format, Style: doc.Style(t), HasPriority: doc.HasPriority()}, nil
}

func classifyError(name string, err error, resemblesTask bool) error {
	if resemblesTask || IsTaskFileName(name) {
		return err
	}
	return NotATaskError{err}
}

func hasTaskList(doc *taskfile.Document) bool {
	list := doc.Get("tasks")
	return (list.Kind() == '[' || list.Kind() == '{') && !taskfile.IsEmpty(list)
}
