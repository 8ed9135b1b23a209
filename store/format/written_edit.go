package format

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"taskboard/internal/i18n"
	"taskboard/internal/mdplan"
	"taskboard/model"
	"taskboard/store/internal/taskfile"
)

// CheckboxEdit is the result of EditCheckboxes.
type CheckboxEdit struct {
	Contents []byte
	// Originals holds each edited task's previous checkbox values, one per line.
	Originals map[model.ID][]byte
}

// EditCheckboxes returns raw, the contents of the written plan fileAndTag in dir, with the statuses that steps set. It
// changes only checkboxes. For an undo, originals holds the checkbox values to restore for each task.
func (r *Reader) EditCheckboxes(dir, fileAndTag string, raw []byte, steps []model.Step, originals map[model.ID][]byte) (CheckboxEdit, error) {
	decoded, err := r.parser.Encoding.Decode(nil, raw)
	if err != nil {
		return CheckboxEdit{}, taskfile.TranslateEncodingError(raw, decoded, err)
	}
	text := string(decoded)
	planBefore, err := parseWrittenPlan(dir, fileAndTag, text)
	if err != nil {
		return CheckboxEdit{}, err
	}
	indexByID := make(map[model.ID]int, len(planBefore.Tasks))
	for i := range planBefore.Tasks {
		indexByID[planBefore.Tasks[i].ID] = i
	}
	edit := CheckboxEdit{Originals: map[model.ID][]byte{}}
	statusByID := map[model.ID]model.Status{}
	valueBySpan := map[mdplan.Span]string{}
	for _, step := range steps {
		checkboxes := planBefore.Tasks[indexByID[step.ID]].Checkboxes
		restoredValues := strings.Split(string(originals[step.ID]), "\n")
		var previousValues []string
		for i, span := range checkboxes {
			previousValues = append(previousValues, text[span.Start:span.End])
			valueBySpan[span] = planBefore.FormatCheckbox(previousValues[i], step.After.Status == model.Completed)
			if originals[step.ID] != nil && len(restoredValues) == len(checkboxes) {
				valueBySpan[span] = restoredValues[i]
			}
		}
		edit.Originals[step.ID] = []byte(strings.Join(previousValues, "\n"))
		statusByID[step.ID] = step.After.Status
	}
	editedText := replaceSpans(text, valueBySpan)
	planAfter, err := parseWrittenPlan(dir, fileAndTag, editedText)
	if err != nil {
		return CheckboxEdit{}, err
	}
	// The status of a task cannot be stored if the task has no checkbox, or if its status is derived from its subtasks.
	for _, step := range steps {
		if index := indexByID[step.ID]; len(planAfter.Tasks) != len(planBefore.Tasks) || planAfter.Tasks[index].Status != statusByID[step.ID] {
			return CheckboxEdit{}, explainUnstorableStatus(dir, fileAndTag, &planBefore.Tasks[index], statusByID[step.ID])
		}
	}
	edit.Contents, err = r.parser.Encoding.EncodeAsOriginal([]byte(editedText), decoded, raw)
	return edit, err
}

func explainUnstorableStatus(dir, fileAndTag string, t *mdplan.Task, status model.Status) error {
	switch {
	case t.IsGroup && status == model.Pending:
		return i18n.ErrGroupFollowsSubtasks(string(t.ID)).Err()
	case len(t.Checkboxes) == 0:
		return NewImportRequiredError(dir, fileAndTag, i18n.WrittenTaskHasNoCheckbox(string(t.ID)))
	}
	return NewImportRequiredError(dir, fileAndTag, i18n.WrittenPlanStoresOnlyCheckboxes)
}

func replaceSpans(text string, valueBySpan map[mdplan.Span]string) string {
	var editedText strings.Builder
	offset := 0
	for _, span := range slices.SortedFunc(maps.Keys(valueBySpan), func(a, b mdplan.Span) int { return cmp.Compare(a.Start, b.Start) }) {
		editedText.WriteString(text[offset:span.Start])
		editedText.WriteString(valueBySpan[span])
		offset = span.End
	}
	return editedText.String() + text[offset:]
}

// ImportRequiredError rejects an edit that a written plan cannot store until it is imported into a task directory.
type ImportRequiredError struct {
	// Path is the plan's file, and Unit the unit with which it is open, or empty.
	Path   string
	Unit   mdplan.Unit
	Reason model.Message
}

// NewImportRequiredError returns the ImportRequiredError for the plan fileAndTag in dir.
func NewImportRequiredError(dir, fileAndTag string, reason model.Message) error {
	name, tag := SplitFileTag(fileAndTag)
	return &ImportRequiredError{Path: filepath.Join(dir, name), Unit: mdplan.Unit(tag), Reason: reason}
}

// Message returns e.Reason and the command that imports the plan.
func (e *ImportRequiredError) Message() model.Message {
	arguments := e.Path
	if workingDir, err := os.Getwd(); err == nil {
		arguments = strings.TrimPrefix(arguments, workingDir+string(filepath.Separator))
	}
	if strings.ContainsAny(arguments, " \"$&();<>`|*?'") {
		arguments = "'" + strings.ReplaceAll(arguments, "'", `'\''`) + "'"
	}
	if e.Unit != mdplan.DetectUnit {
		arguments += " --unit " + string(e.Unit)
	}
	return i18n.ErrImportRequired(e.Reason, arguments)
}

func (e *ImportRequiredError) Error() string { return e.Message().String() }
