package action

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
	"taskboard/internal/runner"
	"taskboard/model"
	"taskboard/ui/dialog"
)

// Actions that start or stop a run, and approve or reject a job's changes.
var (
	ToggleRun = registerPlanEdit(newRunAction("run", "B", i18n.KeyToggleRun, i18n.KeyToggleRun), toggleRun, RequireNoDemo)
	Approve   = registerTaskEdit(newRunAction("approve", "Y", i18n.KeyApprove, i18n.HelpRowReview), approveTask, requireReview)
	Reject    = registerTaskEdit(newRunAction("reject", "N", i18n.KeyReject, i18n.HelpRowReview), newTaskDialogHandler(dialog.OpenRejectPrompt), requireReviewOrCompleted)
)

func newRunAction(name, key string, help, helpLine i18n.Message) Action {
	action := newWorkflowAction(name, key, help, helpLine)
	action.SortOrder = 10
	return action
}

// RequireNoDemo is the condition of an action that reads or writes outside the demo's temporary directory.
func RequireNoDemo(ctx Context) i18n.Message {
	return Require(!ctx.Session.IsDemoOrReplay(), i18n.ErrUnavailableInDemo)
}

// requireReview must be evaluated after RequireSelectedTask.
func requireReview(ctx Context) i18n.Message {
	task := ctx.Session.SelectedNode().Task
	return Require(ctx.Session.IsInReview(task), i18n.ErrTaskNotInReview(ctx.Session.Graph.ShortenID(task.ID)))
}

func requireReviewOrCompleted(ctx Context) i18n.Message {
	return Require(ctx.Session.SelectedNode().IsCompleted(), requireReview(ctx))
}

func approveTask(ctx Context, n *model.Node) tea.Cmd {
	directory, _ := ctx.Session.Directory()
	return directory.Approve(n.Task)
}

func toggleRun(ctx Context) tea.Cmd {
	directory, _ := ctx.Session.Directory()
	settings, hasSettings := ctx.Session.LastRunSettings()
	switch {
	case len(ctx.Session.Runs().Live) > 0:
		option := dialog.Option{Key: "y", ActionLabel: i18n.HintStopRun, OnSelect: directory.StopRuns}
		dialog.OpenConfirmation(ctx.Context, dialog.Confirmation{Text: i18n.ConfirmStopRun, Options: []dialog.Option{option}})
	case hasSettings:
		commandLine := runner.FormatCommandLine(slices.Concat([]string{"taskboard", "run"}, settings.FormatArgs()))
		option := dialog.Option{Key: "y", ActionLabel: i18n.HintStartRun, OnSelect: func() tea.Cmd { return directory.StartRun(settings) }}
		dialog.OpenConfirmation(ctx.Context, dialog.Confirmation{Text: i18n.ConfirmStartRun(commandLine), Options: []dialog.Option{option}, DeclineLabel: i18n.DialogHintCancel})
	default:
		ctx.Session.ShowError(i18n.ErrNoRunSettings)
	}
	return nil
}
