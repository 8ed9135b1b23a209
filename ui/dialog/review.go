package dialog

import (
	"taskboard/internal/i18n"
	"taskboard/internal/runner"
	"taskboard/model"
)

// OpenRejectPrompt prompts for feedback on task's changes, and applies runner.BuildRejection with that feedback.
func OpenRejectPrompt(ctx Context, task *model.Task) {
	p := Picker{Title: i18n.TitleReject(ctx.Session.FormatTaskName(task)), ActionLabel: i18n.HintSendBack, Placeholder: i18n.PlaceholderFeedback}
	openTextPrompt(ctx, p, func(feedback string) model.Edit { return runner.BuildRejection(task, feedback) })
}
