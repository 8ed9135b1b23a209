package edit

import (
	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
	"taskboard/model"
)

func newAssignCommand(app *command.App) command.Command {
	cmd := command.Command{
		Use:  "assign ID NAME",
		Help: i18n.AssignCommandHelp,
		Example: `  taskboard assign 8 dana
  taskboard assign 8 ""`,
		Completer: command.CompleteByPosition(app.CompleteIDs((*model.Node).IsVisible), app.CompleteOwners),
	}
	return newSingleTaskEditCommand(app, cmd, func(id model.ID, args []string) model.Edit {
		return model.Assign{ID: id, Owner: args[0]}
	})
}
