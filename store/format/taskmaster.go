package format

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/go-json-experiment/json/jsontext"

	"taskboard/internal/i18n"
	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/store/internal/taskfile"
)

// TaskMaster is Task Master's format: one task list per tag, with nested subtasks.
var TaskMaster = registerFormat(&Format{
	Name:             "taskmaster",
	Program:          "Task Master",
	rank:             200,
	matchesDir:       func(dir string) bool { return matchesPathSuffix(dir, ".taskmaster/tasks") },
	findProjectPlans: findTaskMasterPlans,
	singleFile:       &singleFileSpec{matchesFile: isTaskMasterFile, getTasks: getTaggedTasks, addEntry: addWithSubtasks, defaultStatus: model.Pending},
	readOnlyReason:   i18n.ErrSingleFilePlanReadOnly,
})

const defaultTag = "master"

// ParentKey is the external blocker key of a subtask whose parent is not in progress.
const ParentKey = "parent"

func isTaskMasterFile(root *taskfile.Document) bool {
	if untaggedTasks := root.Get("tasks"); untaggedTasks != nil {
		return bytes.Contains(untaggedTasks, []byte(`"testStrategy"`))
	}
	return slices.ContainsFunc(listTags(root), func(tag string) bool { return getTagList(root, tag).Kind() == '[' })
}

// getTagList returns the task list of tag, which is either the tag's value or that value's "tasks".
func getTagList(root *taskfile.Document, tag string) jsontext.Value {
	if value := root.Get(tag); value.Kind() == '[' {
		return value
	}
	return taskfile.GetEntry(root.Get(tag), "tasks")
}

// listTags returns the tags in root. A legacy untagged file has only defaultTag.
func listTags(root *taskfile.Document) (tags []string) {
	if root.Get("tasks").Kind() == '[' {
		return []string{defaultTag}
	}
	for key, value := range root.All {
		if value.Kind() == '{' || value.Kind() == '[' && (key == defaultTag || bytes.Contains(value, []byte(`"dependencies"`))) {
			tags = append(tags, key)
		}
	}
	return tags
}

// resolveCurrentTag returns the first member of tags in Task Master's order of precedence: TASKMASTER_TAG, state.json,
// defaultTag, file order.
func resolveCurrentTag(dir string, tags []string) string {
	var state struct {
		Tag string `json:"currentTag"`
	}
	readOptionalJSON(filepath.Join(filepath.Dir(dir), "state.json"), &state)
	for _, tag := range append([]string{getTrimmedEnv("TASKMASTER_TAG"), state.Tag, defaultTag}, tags...) {
		if slices.Contains(tags, tag) {
			return tag
		}
	}
	return defaultTag
}

func getTaggedTasks(root *taskfile.Document, dir, tag string) (jsontext.Value, error) {
	tags := listTags(root)
	tag = cmp.Or(tag, resolveCurrentTag(dir, tags))
	switch untaggedTasks := root.Get("tasks"); {
	case len(tags) == 0:
		return nil, nil
	case !slices.Contains(tags, tag):
		return nil, i18n.ErrFileTagNotFound(tag, i18n.List{Names: tags}).Err()
	case untaggedTasks.Kind() == '[':
		return untaggedTasks, nil
	}
	return getTagList(root, tag), nil
}

func findTaskMasterPlans(project string) (locations []Location) {
	dir := filepath.Join(project, ".taskmaster", "tasks")
	raw, err := safefile.ReadFile(dir, PlanFileName, MaxPlanFileSize)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	root, _ := new(taskfile.Parser).Parse(raw)
	if root == nil || len(listTags(root)) == 0 {
		return []Location{{Dir: dir, PlanFile: PlanFileName}} // opening the plan reports the error
	}
	tags := listTags(root)
	currentTag := resolveCurrentTag(dir, tags)
	for _, tag := range tags {
		locations = append(locations, Location{Name: tag, Dir: dir, PlanFile: PlanFileName + "#" + tag, IsInactive: tag != currentTag})
	}
	return locations
}

// addWithSubtasks adds a task and its subtasks. Subtask 3 of task 12 gets the id "12.3", and can start only while its
// parent is in progress.
func addWithSubtasks(r *planReader, doc *taskfile.Document) {
	subtasks := doc.ConsumeKey("subtasks")
	parent := r.decodeTask(doc, doc.ID())
	r.addTask(parent)
	if parent == nil || subtasks.Kind() != '[' {
		return
	}
	for _, value := range taskfile.Entries(subtasks) {
		if doc := r.parseEntry(value); doc != nil {
			r.addTask(readSubtask(r, doc, parent))
		}
	}
}

func readSubtask(r *planReader, doc *taskfile.Document, parent *model.Task) *model.Task {
	// An id without a dot refers to a sibling subtask.
	qualifyID := func(id model.ID) model.ID {
		if id == "" || strings.Contains(string(id), ".") {
			return id
		}
		return parent.ID + "." + id
	}
	t := r.decodeTask(doc, qualifyID(doc.ID()))
	if t == nil {
		return nil
	}
	for i, id := range t.BlockedBy {
		t.BlockedBy[i] = qualifyID(id)
	}
	if !doc.HasPriority() {
		t.Priority = parent.Priority
	}
	if t.Status == model.Pending && parent.Status != model.InProgress {
		t.ExternalBlocker = model.ExternalBlocker{Key: ParentKey, Reason: i18n.ParentNotStarted(string(parent.ID)).String()}
	}
	return t
}
