package dialog

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/ui/canvas"
	"taskboard/ui/card"
	"taskboard/ui/session"
)

func newNameChoices(names []string, render func(c *canvas.Canvas, i int) (left, right canvas.Line)) Choices {
	nameAt := func(i int) string { return names[i] }
	return Choices{Count: len(names), Key: nameAt, Text: nameAt, Draw: render}
}

// openTextPrompt opens p as a free-text prompt and submits the edit that buildEdit returns for the input.
func openTextPrompt(ctx Context, p Picker, buildEdit func(text string) model.Edit) {
	p.OnText = func(inputText string) (model.Edit, error) { return buildEdit(inputText), nil }
	OpenPicker(ctx, p)
}

// OpenNotePrompt prompts for a note and adds it to tasks. The prompt warns about owners that cannot be notified.
func OpenNotePrompt(ctx Context, tasks []*model.Task) {
	p := Picker{Title: i18n.TitleAddNote(ctx.Session.FormatTaskNames(tasks)), ActionLabel: i18n.DialogHintAdd, Placeholder: i18n.PlaceholderNote}
	p.Header = buildUnreachableWarning(ctx.Session, tasks)
	openTextPrompt(ctx, p, func(text string) model.Edit {
		return session.GuardEdits(tasks, func(task *model.Task) model.Edit { return model.AddNote{ID: task.ID, Text: text} })
	})
}

// OpenFailPrompt prompts for a reason and marks tasks as failed.
func OpenFailPrompt(ctx Context, tasks []*model.Task) {
	p := Picker{Title: i18n.TitleFailTasks(ctx.Session.FormatTaskNames(tasks)), ActionLabel: i18n.DialogHintFailTask, Placeholder: i18n.PlaceholderFailureReason}
	openTextPrompt(ctx, p, func(reason string) model.Edit {
		return session.GuardEdits(tasks, func(task *model.Task) model.Edit { return model.Fail{ID: task.ID, Reason: reason} })
	})
}

// OpenAnswerPrompt prompts for an answer to task's open question. The answer is rejected if the question has changed
// since the prompt opened.
func OpenAnswerPrompt(ctx Context, task *model.Task) {
	s := ctx.Session
	question, _ := task.FindOpenQuestion()
	p := Picker{
		Title:       i18n.TitleAnswerQuestion(question.Author, s.FormatTaskName(task)),
		Prompt:      "> ",
		Header:      i18n.Verbatim(question.Text),
		ActionLabel: i18n.DialogHintSend,
		Placeholder: i18n.PlaceholderAnswer,
	}
	p.OnText = func(inputText string) (model.Edit, error) {
		return session.GuardEdit(task, model.Answer{ID: task.ID, Text: inputText, Question: question.ID()}), nil
	}
	OpenPicker(ctx, p)
}

// OpenDeleteNotePicker lists task's notes, newest first, and deletes the selected one.
func OpenDeleteNotePicker(ctx Context, task *model.Task) {
	notes := task.ParseNotes()
	slices.Reverse(notes)
	texts := make([]string, len(notes))
	for i, note := range notes {
		texts[i] = note.Text
	}
	OpenPicker(ctx, Picker{
		Title:         i18n.TitleDeleteNote(ctx.Session.FormatTaskName(task)),
		Prompt:        "> ",
		ActionLabel:   i18n.DialogHintDelete,
		PreferChoices: true,
		Choices: newNameChoices(texts, func(c *canvas.Canvas, i int) (left, right canvas.Line) {
			return canvas.Line{c.RenderMessage(canvas.Plain, i18n.EventNoteAdded(notes[i].Kind.Name(), notes[i].Author, notes[i].Text))}, nil
		}),
		OnSelect: func(i int) model.Edit {
			return session.GuardEdit(task, model.DeleteNote{ID: task.ID, Note: notes[i].ID()})
		},
	})
}

// OpenLimitsPrompt prompts for the timeout and retry count of tasks.
func OpenLimitsPrompt(ctx Context, tasks []*model.Task) {
	p := Picker{
		Title:       i18n.TitleLimits(ctx.Session.FormatTaskNames(tasks)),
		ActionLabel: i18n.DialogHintSet,
		Placeholder: i18n.PlaceholderLimits,
		OnText:      func(inputText string) (model.Edit, error) { return parseLimits(tasks, inputText) },
	}
	if task := tasks[0]; task.Timeout > 0 || task.Retries > 0 {
		p.InitialText = fmt.Sprint(task.Timeout, " ", task.Retries)
	}
	OpenPicker(ctx, p)
}

// parseLimits parses inputText as a timeout and an optional retry count, such as "30m" or "30m 2", and returns the edit
// that sets them on tasks.
func parseLimits(tasks []*model.Task, inputText string) (model.Edit, error) {
	fields := strings.Fields(foldWidth(inputText))
	limits := []string{"0", "0"}
	if len(fields) > len(limits) {
		return nil, i18n.ErrTooManyLimitValues.Err()
	}
	copy(limits, fields)
	timeout, err := model.ParseDuration(limits[0])
	if err != nil {
		return nil, err
	}
	retryCount, err := strconv.Atoi(limits[1])
	if err != nil {
		return nil, i18n.ErrInvalidRetryCount(limits[1]).Err()
	}
	return buildAmendEdits(tasks, model.Amend{Timeout: &timeout, Retries: &retryCount}), nil
}

// OpenPriorityPicker opens a picker that sets the priority of tasks.
func OpenPriorityPicker(ctx Context, tasks []*model.Task) {
	const iconWidth = 3
	priorities := []model.Priority{model.Urgent, model.High, model.Normal, model.Low}
	OpenPicker(ctx, Picker{
		Title:        i18n.TitlePriority(ctx.Session.FormatTaskNames(tasks)),
		ActionLabel:  i18n.DialogHintSet,
		InitialIndex: slices.Index(priorities, tasks[0].Priority),
		Choices: Choices{
			Count: len(priorities),
			Key:   func(i int) string { return priorities[i].String() },
			// Match both the English and the Chinese name: Latin letters can be typed without an input method.
			Text: func(i int) string { return priorities[i].String() + priorities[i].Name().Localize(i18n.Chinese) },
			Draw: func(c *canvas.Canvas, i int) (left, right canvas.Line) {
				icon := card.RenderPriority(c, priorities[i])
				padding := canvas.Spaces(iconWidth - canvas.Width(icon.Text))
				return canvas.Line{icon, canvas.Text(padding + c.Localize(priorities[i].Name()))}, nil
			},
		},
		OnSelect: func(choiceIndex int) model.Edit {
			return buildAmendEdits(tasks, model.Amend{Priority: &priorities[choiceIndex]})
		},
	})
}

func buildAmendEdits(tasks []*model.Task, amend model.Amend) model.Edit {
	return session.GuardEdits(tasks, func(task *model.Task) model.Edit {
		amend.ID = task.ID
		return amend
	})
}
