package taskfile

import (
	"bytes"
	"time"

	"taskboard/internal/i18n"
	"taskboard/model"
)

// MaxSize is the maximum size of a task file, in bytes. A larger file is rejected without being read.
const MaxSize = 1 << 20

// Conventions are a format's fixed rules for writing files, as opposed to those inferred from existing files.
type Conventions struct {
	// Template is the initial JSON of a new task file. It is used if there is no sibling to copy, or always if
	// HasFixedSchema is set.
	Template       string
	HasFixedSchema bool
	// EmptyOwner is the raw JSON owner of an unowned task; "" omits the key.
	EmptyOwner string
	// StatusWords holds the status words that differ from taskboard's. PriorityWords values are raw JSON.
	StatusWords   map[model.Status]string
	PriorityWords map[model.Priority]string
	// InfersStyle is true if the format's agents vary, so the style is inferred from existing files. Other formats'
	// agents accept only their own words, even if a user has typed others into a file.
	InfersStyle bool
	// IsUnknownFormat is true if only the keys and words that occur in existing files may be assumed.
	IsUnknownFormat bool
	// AfterPatch, if set, restores the format's invariants in an edited file. An error rejects the edit.
	AfterPatch func(Patch) error
}

// Directory describes the directory that a Writer writes to.
type Directory struct {
	Conventions
	Path        string
	Encoding    Encoding
	StyleCounts StyleCounts
	// UserStatusWords are user-supplied words for statuses that occur in no file.
	UserStatusWords map[model.Status]string
	// IsSoleWriter is true if taskboard created every task in the directory.
	IsSoleWriter bool
}

// Writer encodes an edit's steps as the file contents of one directory.
type Writer struct {
	dir      string
	encoding Encoding
	dialect  *dialect
	now      time.Time
}

// NewWriter returns a Writer that follows dir's conventions and file style.
func NewWriter(dir Directory, now time.Time) *Writer {
	return &Writer{dir: dir.Path, encoding: dir.Encoding, dialect: inferDialect(dir), now: now}
}

// EncodedFile is the result of applying one step to a file.
type EncodedFile struct {
	Contents []byte
	// Task is the step's result, plus any fields that a new file took from its template.
	Task        *model.Task
	HasPriority bool
}

// PatchFile applies step to raw. For an undo, original is the file before the undone edit and supplies the exact bytes
// of reverted values; otherwise it is nil.
func (w *Writer) PatchFile(raw, original []byte, step model.Step) (EncodedFile, error) {
	p := w.newPatcher(original)
	encoded, err := p.applyEdit(raw, func(doc *Document) error {
		return p.patchFields(doc, step.After, model.Diff(step.Before, step.After))
	})
	return encoded.mergeTask(step.After), err
}

// RestoreFile encodes the deleted task t by patching its original file contents.
func (w *Writer) RestoreFile(original []byte, t *model.Task) (EncodedFile, error) {
	p := w.newPatcher(original)
	encoded, err := p.applyEdit(original, func(doc *Document) error {
		originalTask, err := p.DecodeTask(doc)
		if err != nil {
			return err
		}
		return p.patchFields(doc, t, model.Diff(originalTask, t))
	})
	return encoded.mergeTask(t), err
}

// BuildFile encodes the new task t, using sibling as the template or, if it is nil, the format's Template.
func (w *Writer) BuildFile(sibling []byte, t *model.Task) (encoded EncodedFile, err error) {
	template := []byte(w.dialect.Template)
	if sibling != nil {
		// Copy the sibling's keys and layout, but not its byte-order mark.
		template, err = w.encoding.Decode(nil, sibling)
		if err != nil {
			return encoded, err
		}
	}
	p := &patcher{dialect: w.dialect, dir: w.dir, now: w.now, isNewFile: true}
	encoded, err = p.applyEdit(template, func(doc *Document) error {
		if key := w.dialect.descriptionKey; key != "" && doc.findMember(descriptionRole) == nil && t.Description != "" {
			doc.appendMember(descriptionRole, []byte(key), []byte(`""`))
		}
		return p.fillTemplate(doc, t, w.now)
	})
	if err == nil && w.encoding.charset != nil {
		encoded.Contents, err = w.encoding.charset.NewEncoder().Bytes(encoded.Contents)
		if err != nil {
			return encoded, i18n.ErrFileUnencodable.Err()
		}
	}
	return encoded.mergeTask(t), err
}

// mergeTask returns f with Task set to requested plus the fields that depend on the encoded file.
func (f EncodedFile) mergeTask(requested *model.Task) EncodedFile {
	merged := *requested
	if f.Task != nil {
		merged.Description = f.Task.Description
		merged.Extra = f.Task.Extra
		merged.HasBlocks = f.Task.HasBlocks
		merged.Blocks = f.Task.Blocks
		merged.ActiveForm = f.Task.ActiveForm
	}
	f.Task = &merged
	return f
}

func (w *Writer) newPatcher(original []byte) *patcher {
	p := &patcher{Parser: Parser{Encoding: w.encoding}, dialect: w.dialect, dir: w.dir, now: w.now}
	if original != nil {
		p.original, _ = (&Parser{Encoding: w.encoding}).Parse(original)
	}
	return p
}

// applyEdit parses raw, calls edit on it, and returns the result in raw's encoding.
func (p *patcher) applyEdit(raw []byte, edit func(*Document) error) (EncodedFile, error) {
	doc, err := (&Parser{Encoding: p.Encoding}).Parse(raw)
	if err != nil {
		return EncodedFile{}, err
	}
	originalText := doc.text
	if err := edit(doc); err != nil {
		return EncodedFile{}, err
	}
	encoded := EncodedFile{Contents: raw}
	encoded.Task, _ = p.DecodeTask(doc)
	_, encoded.HasPriority = doc.parsePriority()
	if !bytes.Equal(doc.text, originalText) {
		encoded.Contents, err = p.Encoding.EncodeAsOriginal(doc.text, originalText, raw)
	}
	if err == nil && len(encoded.Contents) > MaxSize {
		err = i18n.ErrFileTooLargeAfterEdit(MaxSize).Err()
	}
	return encoded, err
}
