package edit

import (
	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
	"taskboard/model"
)

func newStartCommand(app *command.App) command.Command {
	var force bool
	cmd := command.Command{
		Use:  "start ID...",
		Help: i18n.StartCommandHelp,
		Example: `  taskboard start 7
  taskboard start 7 --as backend --force`,
		Flags:     []command.Flag{{Name: "force", Value: command.BindBool(&force), Usage: i18n.StartForceFlag}},
		Completer: app.CompleteIDs((*model.Node).IsUnfinished),
	}
	return newPerTaskEditCommand(app, cmd, func(id model.ID) model.Edit {
		return model.SetStatus{ID: id, Status: model.InProgress, Force: force}
	})
}

func newDoneCommand(app *command.App) command.Command {
	var force bool
	var result string
	cmd := command.Command{
		Use:        "done ID...",
		SuggestFor: []string{"complete", "finish", "close"},
		Help:       i18n.DoneCommandHelp,
		Example: `  taskboard done 4 5
  taskboard done 4 --as backend --result "The schema is in db/schema.sql"`,
		Flags: []command.Flag{
			{Name: "result", Value: command.BindParsed(&result, command.ParseString), Usage: i18n.DoneResultFlag},
			{Name: "force", Value: command.BindBool(&force), Usage: i18n.DoneForceFlag},
		},
		Completer: app.CompleteIDs((*model.Node).IsUnfinished),
	}
	return newPerTaskEditCommand(app, cmd, func(id model.ID) model.Edit {
		return model.SetStatus{ID: id, Status: model.Completed, Force: force, Result: result}
	})
}

func newFailCommand(app *command.App) command.Command {
	var reason string
	cmd := command.Command{
		Use:       "fail ID",
		Help:      i18n.FailCommandHelp,
		Example:   `  taskboard fail 4 --as backend --reason "The API key is rejected"`,
		Flags:     []command.Flag{newReasonFlag(&reason)},
		Completer: command.CompleteByPosition(app.CompleteIDs((*model.Node).IsUnfinished)),
	}
	return newPerTaskEditCommand(app, cmd, func(id model.ID) model.Edit {
		return model.Fail{ID: id, Reason: reason}
	})
}

func newReopenCommand(app *command.App) command.Command {
	cmd := command.Command{
		Use:       "reopen ID...",
		Help:      i18n.ReopenCommandHelp,
		Example:   `  taskboard reopen 4`,
		Completer: app.CompleteIDs(command.IsFinished),
	}
	return newPerTaskEditCommand(app, cmd, func(id model.ID) model.Edit {
		return model.SetStatus{ID: id, Status: model.Pending}
	})
}
