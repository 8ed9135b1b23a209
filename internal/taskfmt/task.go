// Package taskfmt formats tasks as text lines and JSON for commands and MCP tools.
package taskfmt

import (
	"taskboard/internal/i18n"
	"taskboard/internal/text"
	"taskboard/model"
)

// Task is the documented JSON form of a task.
type Task struct {
	ID          model.ID       `json:"id"`
	Subject     string         `json:"subject"`
	Description string         `json:"description"`
	Status      model.Status   `json:"status"`
	Owner       string         `json:"owner"`
	BlockedBy   []model.ID     `json:"blockedBy"`
	WaitingOn   []model.ID     `json:"waitingOn"`
	Ready       bool           `json:"ready"`
	Priority    model.Priority `json:"priority,omitzero"`
	Timeout     model.Duration `json:"timeout,omitzero"`
	Retries     int            `json:"retries,omitzero"`
	Attempts    int            `json:"attempts,omitzero"`
	Held        bool           `json:"held,omitzero"`
	// Question is the open question, Result is the result of a completed task, and Reason is the failure reason of a
	// failed task.
	Question string `json:"question,omitzero"`
	Result   string `json:"result,omitzero"`
	Reason   string `json:"reason,omitzero"`
	// PreviousID is the task's ID before ID replacement. It still resolves to the task.
	PreviousID model.ID `json:"handedOverFrom,omitzero"`
}

// NewTask returns the JSON form of n's task.
func NewTask(n *model.Node) Task {
	t := n.Task
	task := Task{
		ID:          t.ID,
		Subject:     t.Subject,
		Description: t.Description,
		Status:      getDisplayStatus(t).Public(),
		Owner:       t.Owner,
		BlockedBy:   t.BlockedBy,
		WaitingOn:   n.ListUnmetBlockers(),
		Ready:       n.IsReady(),
		Priority:    t.Priority,
		Timeout:     t.Timeout,
		Retries:     t.Retries,
		Attempts:    t.Attempts,
		Held:        t.IsHeld(),
		Result:      t.Result(),
		PreviousID:  t.Predecessor,
	}
	if question, isOpen := t.FindOpenQuestion(); isOpen {
		task.Question = question.Text
	}
	if t.Status == model.Failed {
		task.Reason = t.FailureReason()
	}
	return task
}

// getDisplayStatus returns the status string from the task file (a synonym of failed or cancelled) if it still parses
// to t.Status, and otherwise t.Status.
func getDisplayStatus(t *model.Task) model.Status {
	if t.RawStatus != "" && model.ParseStatus(t.RawStatus) == t.Status {
		return model.Status(t.RawStatus)
	}
	return t.Status
}

// checkboxByPhase holds the prefix of a task line for each board column.
var checkboxByPhase = [model.PhaseCount]string{"[ ]", "[>]", "[x]"}

// FormatCheckbox returns the checkbox for the column of status.
func FormatCheckbox(status model.Status) string { return checkboxByPhase[status.Phase()] }

// FormatLine formats n as one line of plain text.
func FormatLine(n *model.Node, language i18n.Language) string {
	return FormatCheckbox(n.Task.Status) + " " + FormatCaption(n, language)
}

// FormatCaption returns the part of n's line that follows the checkbox.
func FormatCaption(n *model.Node, language i18n.Language) string {
	t := n.Task
	line := string(t.ID) + " " + t.Subject
	if t.Owner != "" {
		line += " @" + t.Owner
	}
	for _, annotation := range listAnnotations(t) {
		line += i18n.AnnotationSuffix(annotation).Localize(language)
	}
	if blockerIDs := n.ListUnmetBlockers(); len(blockerIDs) > 0 {
		ids := make([]string, len(blockerIDs))
		for i, id := range blockerIDs {
			ids[i] = string(id)
		}
		line += i18n.BlockedBySuffix(ids).Localize(language)
	}
	return text.SanitizeLine(line)
}

// listAnnotations returns a label for each non-default attribute of t: status, hold, open question, previous ID and
// priority.
func listAnnotations(t *model.Task) (annotations []i18n.Message) {
	if !t.Status.IsStandard() {
		annotations = append(annotations, getDisplayStatus(t).Name())
	}
	if t.IsHeld() {
		annotations = append(annotations, i18n.AnnotationHeld)
	}
	if t.HasOpenQuestion() {
		annotations = append(annotations, i18n.AnnotationOpenQuestion)
	}
	if t.Predecessor != "" {
		annotations = append(annotations, i18n.AnnotationPreviousID(string(t.Predecessor)))
	}
	if t.Priority != model.Normal {
		annotations = append(annotations, t.Priority.Name())
	}
	return annotations
}
