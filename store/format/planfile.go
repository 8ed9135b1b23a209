package format

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"taskboard/internal/i18n"
	"taskboard/internal/mdplan"
	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/store/internal/taskfile"
)

const (
	// PlanFileName is the usual name of a file that holds a whole plan.
	PlanFileName = "tasks.json"
	// MaxPlanFileSize is the maximum size of a single-file plan, in bytes.
	MaxPlanFileSize = 64 << 20
	// MaxTasks is the maximum number of tasks in a plan.
	MaxTasks = 200_000
)

// singleFileSpec describes a format that stores a whole plan in one file.
type singleFileSpec struct {
	// matchesFile detects the format by the file's top-level keys.
	matchesFile func(root *taskfile.Document) bool
	// getTasks returns the task list under tag, or under the current tag if tag is empty. If nil, the "tasks" key is
	// used.
	getTasks func(root *taskfile.Document, dir, tag string) (jsontext.Value, error)
	// addEntry adds the parsed task and its nested tasks to the plan. If nil, tasks are not nested.
	addEntry func(r *planReader, doc *taskfile.Document)
	// defaultStatus applies to a task without a status. If empty, a status is required.
	defaultStatus model.Status
}

// PlanFile is the decoded contents of a single-file plan.
type PlanFile struct {
	Format *Format
	Tasks  map[model.ID]*model.Task
	// FileErrors describes the invalid and duplicate entries.
	FileErrors model.FileErrors
	// Context is the text of a written plan outside its tasks.
	Context string
	// WrittenPlan is set for a written plan.
	WrittenPlan *mdplan.Plan
}

// IsPlanFileName reports whether a file called name is read as a single-file plan when its directory has no task files.
func IsPlanFileName(name string) bool {
	return name == PlanFileName || strings.HasPrefix(name, "tasks-") && GetJSONStem(name) != ""
}

// SplitFileTag splits FILE#TAG into the file name and the tag, which may be empty.
func SplitFileTag(fileAndTag string) (file, tag string) {
	for _, extension := range []string{".json", ".md"} {
		if stem, tag, hasTag := strings.Cut(fileAndTag, extension+"#"); hasTag {
			return stem + extension, tag
		}
	}
	return fileAndTag, ""
}

type planReader struct {
	taskfile.Parser
	PlanFile
	fileName string
	// entryCount is the number of entries parsed so far.
	entryCount int
	// duplicateIDs holds the ids already reported as duplicates.
	duplicateIDs map[model.ID]bool
}

// ReadPlanFile decodes raw, the contents of the single-file plan fileAndTag in dir.
func (r *Reader) ReadPlanFile(dir, fileAndTag string, raw []byte) (*PlanFile, error) {
	name, tag := SplitFileTag(fileAndTag)
	if isMarkdownName(name) && len(raw) > mdplan.MaxSize {
		return nil, i18n.ErrWrittenPlanUnreadable(i18n.ErrImportTooLarge(mdplan.MaxSize >> 20).Err()).Err()
	}
	text, err := r.parser.Encoding.Decode(make([]byte, 0, len(raw)), raw)
	if err != nil {
		return nil, taskfile.TranslateEncodingError(raw, text, err)
	}
	if IsWrittenPlanName(name) {
		if plan, err := readWrittenPlan(dir, fileAndTag, string(text)); !errors.Is(err, mdplan.ErrNoStories) {
			return plan, err
		}
	}
	if trimmed := bytes.TrimLeft(text, " \t\r\n"); bytes.HasPrefix(trimmed, []byte("[")) {
		if !bytes.HasSuffix(bytes.TrimSpace(trimmed), []byte("]")) {
			return nil, taskfile.ErrTruncated
		}
		text = slices.Concat([]byte(`{"tasks":`), text, []byte("}"))
	}
	root, err := new(taskfile.Parser).ParseText(text)
	if root == nil {
		return nil, err
	}
	format := r.format
	if format == nil || format.singleFile == nil {
		format = findFormat(func(f *Format) bool { return f.singleFile != nil && f.singleFile.matchesFile(root) })
	}
	taskList := root.Get("tasks")
	if format.singleFile.getTasks != nil {
		taskList, err = format.singleFile.getTasks(root, dir, tag)
		if err != nil {
			return nil, err
		}
	}
	if taskList.Kind() != '[' && taskList.Kind() != '{' {
		return nil, i18n.ErrFileHasNoTaskList.Err()
	}
	plan := &planReader{fileName: name, duplicateIDs: map[model.ID]bool{}}
	plan.DefaultStatus = format.singleFile.defaultStatus
	plan.PlanFile = PlanFile{Format: format, Tasks: map[model.ID]*model.Task{}}
	for _, value := range taskfile.Entries(taskList) {
		switch doc := plan.parseEntry(value); {
		case doc != nil && format.singleFile.addEntry != nil:
			format.singleFile.addEntry(plan, doc)
		case doc != nil:
			plan.addTask(plan.decodeTask(doc, doc.ID()))
		}
		if plan.entryCount > MaxTasks {
			return nil, i18n.ErrTooManyTasks(MaxTasks).Err()
		}
	}
	return &plan.PlanFile, nil
}

// parseEntry parses one entry. On failure it records a file error and returns nil.
func (r *planReader) parseEntry(value jsontext.Value) *taskfile.Document {
	r.entryCount++
	doc, err := r.ParseText(value)
	if err != nil {
		r.recordError(model.Unreadable, "", i18n.ErrFileInvalidEntry(r.entryCount, err))
		return nil
	}
	return doc
}

// decodeTask decodes doc as a task with the given id. On failure it records a file error and returns nil.
func (r *planReader) decodeTask(doc *taskfile.Document, id model.ID) *model.Task {
	t, err := r.DecodeTask(doc)
	if err != nil {
		r.recordError(model.Unreadable, id, i18n.ErrFileInvalidEntry(r.entryCount, err))
		return nil
	}
	t.ID = id
	t.File = r.fileName
	return t
}

// addTask adds t unless it is nil. Of two tasks with the same id the uncompleted one wins, so that no dependent is
// unblocked incorrectly.
func (r *planReader) addTask(t *model.Task) {
	if t == nil {
		return
	}
	existing := r.Tasks[t.ID]
	if existing != nil && !r.duplicateIDs[t.ID] {
		r.duplicateIDs[t.ID] = true
		r.recordError(model.DuplicateID, t.ID, i18n.ErrTaskListDuplicateID(string(t.ID)))
	}
	if existing == nil || existing.Status == model.Completed {
		r.Tasks[t.ID] = t
	}
}

func (r *planReader) recordError(kind model.FileErrorKind, id model.ID, cause model.Message) {
	r.FileErrors = append(r.FileErrors, model.FileError{Kind: kind, File: r.fileName, ID: id, Cause: cause})
}

// loadPlanFile reads the plan at path with default options, for plan discovery.
func loadPlanFile(path string) (*PlanFile, error) {
	dir, name := filepath.Split(path)
	raw, err := safefile.ReadFile(dir, name, MaxPlanFileSize)
	if err != nil {
		return nil, err
	}
	return NewReader(Encoding{}, nil).ReadPlanFile(dir, name, raw)
}

func newFileLocation(path string) Location {
	return Location{Name: GetJSONStem(filepath.Base(path)), Dir: filepath.Dir(path), PlanFile: filepath.Base(path)}
}
