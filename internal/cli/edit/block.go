package edit

import (
	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
	"taskboard/model"
)

func newBlockCommand(app *command.App) command.Command {
	cmd := command.Command{
		Use:        "block ID BLOCKER...",
		SuggestFor: []string{"dep", "depend"},
		Help:       i18n.BlockCommandHelp,
		Example:    `  taskboard block 9 5 8`,
		Completer:  app.CompleteIDs((*model.Node).IsUnfinished),
	}
	return newSingleTaskEditCommand(app, cmd, func(id model.ID, blockers []string) model.Edit {
		return model.Block{ID: id, Blockers: command.ParseIDs(blockers)}
	})
}

func newUnblockCommand(app *command.App) command.Command {
	cmd := command.Command{
		Use:  "unblock ID [BLOCKER...]",
		Help: i18n.UnblockCommandHelp,
		Example: `  taskboard unblock 9 8
  taskboard unblock 9`,
		Completer: app.CompleteIDs((*model.Node).IsVisible),
	}
	return newSingleTaskEditCommand(app, cmd, func(id model.ID, blockers []string) model.Edit {
		return model.Unblock{ID: id, Blockers: command.ParseIDs(blockers)}
	})
}
