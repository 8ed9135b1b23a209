package dialog

import (
	"strings"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"taskboard/internal/i18n"
	"taskboard/internal/text"
	"taskboard/model"
	"taskboard/store/format"
	"taskboard/ui/canvas"
	"taskboard/ui/session"
)

// formField identifies a focusable field of the form.
type formField int

// The form fields, in tab order. Those after descriptionField are shown only for a new task.
const (
	subjectField formField = iota
	descriptionField
	blockersField
	dependentsField
	ownerField
	holdField
)

func (f formField) label() i18n.Message {
	return [...]i18n.Message{i18n.FieldSubject, i18n.FieldDescription, i18n.FormBlockers, i18n.FormDependents, i18n.FieldOwner, i18n.FormHold}[f]
}

// taskForm creates a task, or edits the subject and description of an existing one.
type taskForm struct {
	task         *model.Task
	format       *format.Format
	subject      textInput
	description  textarea.Model
	dependencies dependencyFields
	focusedField formField
	// initialDescription is the text area's initial value. If it differs from task.Description, editing in the form
	// would lose characters, so isDescriptionLocked is set.
	initialDescription  string
	isDescriptionLocked bool
	errorMessage        i18n.Message
	// initialContent is the content of the fields when the form was last opened.
	initialContent taskContent

	area        canvas.Rect
	warningRows []string
}

// maxDescriptionLines is the maximum line count of a description in the form. Longer text causes input latency.
const maxDescriptionLines = 200

// OpenEditForm opens the form to edit task.
func OpenEditForm(ctx Context, task *model.Task) {
	if !ctx.Session.OfferImportIfWritten() {
		openForm(ctx, task, nil)
	}
}

// OpenInsertForm opens the form for a new task that is inserted between blockers and dependents.
func OpenInsertForm(ctx Context, blockers, dependents []model.ID) {
	if ctx.Session.OfferImportIfWritten() {
		return
	}
	f := openForm(ctx, nil, nil)
	f.dependencies.blockers.setText(formatIDs(ctx.Session.Graph, blockers))
	f.dependencies.dependents.setText(formatIDs(ctx.Session.Graph, dependents))
	f.dependencies.replacesEdges = true
}

// openForm opens the form for task, or for a new task if task is nil. It restores an unsaved form for the same task.
func openForm(ctx Context, task *model.Task, taskFormat *format.Format) *taskForm {
	f := ctx.Dialogs.unsavedForm
	if f.isForTask(task) {
		ctx.Dialogs.unsavedForm = nil
	} else {
		f = newForm(task)
	}
	f.format = taskFormat
	ctx.Dialogs.openDialog(f)
	return f
}

func newForm(task *model.Task) *taskForm {
	f := &taskForm{task: task, subject: newTextInput("", i18n.FieldSubject), description: newTextArea(), dependencies: newDependencyFields()}
	if task != nil {
		f.subject.setText(task.Subject)
		lines := strings.SplitN(text.SanitizeMultiline(task.Body()), "\n", maxDescriptionLines+1)
		f.description.SetValue(strings.Join(lines[:min(len(lines), maxDescriptionLines)], "\n"))
		f.initialDescription = f.description.Value()
		f.isDescriptionLocked = f.initialDescription != task.Body()
	}
	f.initialContent = f.currentContent()
	return f
}

func newTextArea() textarea.Model {
	area := textarea.New()
	area.Prompt = " "
	area.ShowLineNumbers = false
	area.MaxHeight = 0
	area.MaxWidth = 0
	area.KeyMap.Paste.Unbind()
	area.SetStyles(textarea.Styles{})
	area.SetVirtualCursor(false)
	return area
}

// isForTask reports whether f is non-nil and edits task. A nil task denotes a new task.
func (f *taskForm) isForTask(task *model.Task) bool {
	if f == nil {
		return false
	}
	if f.task == nil || task == nil {
		return f.task == task
	}
	return f.task.ID == task.ID && task.IsSameTask(f.task)
}

func (f *taskForm) currentContent() taskContent {
	return taskContent{subject: f.subject.Value(), description: f.description.Value()}
}

// buildDraft returns the form's values. Fields that the user did not modify retain the task's exact original text.
func (f *taskForm) buildDraft() taskDraft {
	draft := taskDraft{taskContent: f.currentContent(), task: f.task, format: f.format, dependencies: f.dependencies.parseSelection()}
	if f.task != nil && draft.subject == normalizeInputText(f.task.Subject) {
		draft.subject = f.task.Subject
	}
	if f.task != nil && draft.description == f.initialDescription {
		draft.description = f.task.Body()
	}
	return draft
}

func (f *taskForm) Update(ctx Context, msg tea.Msg) tea.Cmd {
	key := ParseKey(msg)
	isSingleLine := f.focusedField != descriptionField
	switch {
	case key == "esc":
		f.cancelForm(ctx)
	case key == "ctrl+s" || key == "enter" && isSingleLine:
		return f.submitForm(ctx)
	case key == "ctrl+o":
		ctx.Dialogs.closeDialog()
		ctx.Dialogs.unsavedForm = f // retained in case the editor fails to start
		return editDraftInEditor(ctx, f.buildDraft())
	case key == "tab" || key == "down" && isSingleLine:
		f.focusField(f.getFieldAtOffset(1))
	case key == "shift+tab" || key == "up" && isSingleLine:
		f.focusField(f.getFieldAtOffset(-1))
	case f.focusedField == subjectField:
		f.subject.handleMessage(msg)
	case f.focusedField == descriptionField:
		f.updateDescription(msg)
	default:
		f.dependencies.handleMessage(f.focusedField, msg)
	}
	return nil
}

func (f *taskForm) lastField() formField {
	if f.task == nil {
		return holdField
	}
	return descriptionField
}

// getFieldAtOffset returns the field offset positions from focusedField, wrapping around.
func (f *taskForm) getFieldAtOffset(offset formField) formField {
	fieldCount := f.lastField() + 1
	return (f.focusedField + offset + fieldCount) % fieldCount
}

func (f *taskForm) focusField(field formField) {
	switch {
	case field != descriptionField:
		f.description.Blur()
	case f.isDescriptionLocked:
		f.errorMessage = i18n.FormDescriptionReadOnly
		return
	default:
		f.description.Focus()
	}
	f.focusedField = field
}

func (f *taskForm) updateDescription(msg tea.Msg) {
	if paste, ok := msg.(tea.PasteMsg); ok {
		// Most terminals paste a line break as a single carriage return.
		paste.Content = text.SanitizeMultiline(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(paste.Content))
		if f.description.LineCount()+strings.Count(paste.Content, "\n") > maxDescriptionLines {
			f.errorMessage = i18n.FormPasteTooLong
			return
		}
		msg = paste
	}
	f.description, _ = f.description.Update(msg)
}

func (f *taskForm) cancelForm(ctx Context) {
	ctx.Dialogs.closeDialog()
	if edited := f.currentContent(); edited != f.initialContent {
		f.initialContent = edited
		ctx.Dialogs.unsavedForm = f
		ctx.Session.ShowStatus(i18n.FormNotSaved, i18n.FormDraftRetained)
	}
}

func (f *taskForm) submitForm(ctx Context) tea.Cmd {
	ctx.Dialogs.closeDialog()
	change := f.buildDraft().buildChange(ctx.Session)
	change.OnRejected = func(rejectionErr error) {
		f.errorMessage = i18n.FromError(rejectionErr)
		if f.rebaseOnCurrentTask(ctx.Session) {
			f.errorMessage = i18n.FormConfirmOverwrite(rejectionErr)
		}
		ctx.Dialogs.reopenDialog(f, rejectionErr)
	}
	return ctx.Session.SubmitEdit(change)
}

// rebaseOnCurrentTask updates f.task after a concurrent modification, so that a second save overwrites it. It reports
// whether the task was modified.
func (f *taskForm) rebaseOnCurrentTask(s *session.Session) bool {
	if f.task == nil {
		return false
	}
	currentTask := s.Graph.Task(f.task.ID)
	if currentTask == nil || !currentTask.IsSameTask(f.task) || getTaskContent(currentTask) == getTaskContent(f.task) {
		return false
	}
	if f.subject.Value() == normalizeInputText(f.task.Subject) {
		f.subject.setText(currentTask.Subject)
	}
	f.task = currentTask
	return true
}

func (f *taskForm) Hints() []canvas.Hint {
	hints := []canvas.Hint{{Key: "enter", Description: i18n.FormSave}, {Key: "tab", Description: f.getFieldAtOffset(1).label()}}
	switch f.focusedField {
	case descriptionField:
		hints[0].Key = "ctrl+s"
	case holdField:
		hints = append(hints, canvas.Hint{Key: "space", Description: i18n.FormHold})
	}
	return append(hints, canvas.Hint{Key: "ctrl+o", Description: i18n.EditorName}, canvas.Hint{Key: "esc", Description: i18n.DialogHintCancel})
}

func (f *taskForm) Layout(_ *session.Session, c *canvas.Canvas, maxHeight int) int {
	const maxFormHeight, headerHeight = 11, 2
	footerHeight := 0
	if f.task == nil {
		footerHeight = int(holdField-descriptionField) + 1
	}
	f.area = canvas.Rect{Width: c.Width, Height: min(maxHeight, maxFormHeight)}
	innerArea := f.area.InnerRect()
	f.warningRows = renderParagraph(c, f.errorMessage, c.Alert, innerArea.Width)
	f.description.SetWidth(max(3, innerArea.Width-1))
	f.description.SetHeight(max(1, innerArea.Height-headerHeight-footerHeight-len(f.warningRows)))
	return f.area.Height
}

func (f *taskForm) Draw(s *session.Session, c *canvas.Canvas) ([]string, *tea.Cursor) {
	width := f.area.InnerRect().Width
	subject, cursorX := f.subject.renderRow(c, width, nil)
	separator := canvas.Rule{Style: c.BorderStyle, Start: " ", End: " ", Title: canvas.Line{c.RenderMessage(c.Muted, i18n.FieldDescription)}}
	rows := append([]string{subject}, f.warningRows...)
	rows = append(rows, c.RenderRule(width, separator))
	cursor := tea.NewCursor(cursorX+1, 1)
	if textCursor := f.description.Cursor(); textCursor != nil {
		cursor = tea.NewCursor(textCursor.X+1, textCursor.Y+1+len(rows))
	}
	for row := range strings.SplitSeq(ansi.Strip(f.description.View()), "\n") {
		rows = append(rows, c.RenderRow(width, canvas.Plain, canvas.Line{canvas.Text(row)}, nil))
	}
	title := i18n.FormTitleNew
	if f.task != nil {
		title = i18n.FormTitleEdit(s.Graph.ShortenID(f.task.ID))
	} else {
		rows = append(rows, c.RenderRule(width, canvas.Rule{Style: c.BorderStyle, Start: " ", End: " "}))
	}
	for field := blockersField; field <= f.lastField(); field++ {
		row, cursorX := f.dependencies.renderField(s, c, field, field == f.focusedField, width)
		rows = append(rows, row)
		if field == f.focusedField {
			cursor = tea.NewCursor(cursorX+1, len(rows))
		}
	}
	return c.RenderPanel(f.area, canvas.Panel{Title: c.RenderTitle(title), IsFocused: true, Rows: rows}), cursor
}
