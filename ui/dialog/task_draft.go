package dialog

import (
	"strings"

	"taskboard/model"
	"taskboard/store/format"
	"taskboard/ui/session"
)

// taskContent is the user-editable text of a task.
type taskContent struct{ subject, description string }

// taskDraft is unsaved content for a new or existing task.
type taskDraft struct {
	taskContent
	// task is the edited task as it was when editing began. It is nil for a new task, which uses format and
	// dependencies.
	task         *model.Task
	format       *format.Format
	dependencies dependencySelection
}

// buildChange returns a change that writes only the modified fields, with the precondition that they were not modified
// concurrently.
func (m taskDraft) buildChange(s *session.Session) session.EditRequest {
	if m.task == nil {
		return session.EditRequest{Edit: m.dependencies.buildCreateEdit(s, m.taskContent), Format: m.format, OnApplied: s.SelectEditedTask}
	}
	precondition := model.Precondition{Expected: m.task}
	amend := model.Amend{ID: m.task.ID}
	if m.subject != m.task.Subject {
		precondition.UnchangedFields = append(precondition.UnchangedFields, model.SubjectField)
		amend.Subject = &m.subject
	}
	if m.description != m.task.Body() {
		precondition.UnchangedFields = append(precondition.UnchangedFields, model.DescriptionField)
		amend.Description = &m.description
	}
	return session.EditRequest{Edit: model.Sequence{precondition, amend}}
}

func getTaskContent(task *model.Task) taskContent {
	return taskContent{subject: task.Subject, description: task.Body()}
}

func (c taskContent) formatDraft() string {
	subjectLines := strings.FieldsFunc(c.subject, func(r rune) bool { return r == '\n' || r == '\r' })
	return strings.Join(subjectLines, " ") + "\n\n" + c.description + "\n"
}

func parseDraft(draftText string) taskContent {
	subject, description, _ := strings.Cut(strings.ReplaceAll(draftText, "\r\n", "\n"), "\n")
	return taskContent{subject: strings.TrimSpace(subject), description: strings.Trim(description, "\n")}
}

// mergeDraft returns c with the fields that the user modified in draftText. Unmodified fields are preserved byte for
// byte.
func (c taskContent) mergeDraft(draftText string) taskContent {
	before := parseDraft(c.formatDraft())
	after := parseDraft(draftText)
	if after.subject != before.subject {
		c.subject = after.subject
	}
	if after.description != before.description {
		c.description = after.description
	}
	return c
}
