package edit

import (
	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
	"taskboard/model"
)

func newRemoveCommand(app *command.App) command.Command {
	cmd := command.Command{
		Use:        "rm ID...",
		SuggestFor: []string{"delete", "remove", "del"},
		Help:       i18n.RmCommandHelp,
		Example: `  taskboard rm 9
  taskboard rm 4 --reconnect`,
		Completer: app.CompleteIDs((*model.Node).IsVisible),
	}
	return newRemovalEditCommand(app, cmd, func(id model.ID, dependents model.DependentPolicy) model.Edit {
		return model.Delete{ID: id, Dependents: dependents}
	})
}

func newCancelCommand(app *command.App) command.Command {
	var reason string
	cmd := command.Command{
		Use:        "cancel ID...",
		SuggestFor: []string{"drop", "abandon", "skip"},
		Help:       i18n.CancelCommandHelp,
		Example: `  taskboard cancel 9 --reason "Out of scope"
  taskboard cancel 4 --with-dependents`,
		Flags:     []command.Flag{newReasonFlag(&reason)},
		Completer: app.CompleteIDs((*model.Node).IsUnfinished),
	}
	return newRemovalEditCommand(app, cmd, func(id model.ID, dependents model.DependentPolicy) model.Edit {
		return model.Cancel{ID: id, Dependents: dependents, Reason: reason}
	})
}

// newRemovalEditCommand is newPerTaskEditCommand plus the --reconnect and --with-dependents flags, which select how
// dependents are handled.
func newRemovalEditCommand(app *command.App, cmd command.Command, buildEdit func(model.ID, model.DependentPolicy) model.Edit) command.Command {
	var reconnect, withDependents bool
	cmd.Flags = append(cmd.Flags,
		command.Flag{Name: "reconnect", Value: command.BindBool(&reconnect), Usage: i18n.ReconnectFlag},
		command.Flag{Name: "with-dependents", Value: command.BindBool(&withDependents), Usage: i18n.WithDependentsFlag},
	)
	cmd.Conflicts = [][]string{{"reconnect", "with-dependents"}}
	return newPerTaskEditCommand(app, cmd, func(id model.ID) model.Edit {
		switch {
		case reconnect:
			return buildEdit(id, model.Reconnect)
		case withDependents:
			return buildEdit(id, model.Cascade)
		}
		return buildEdit(id, model.KeepDependents)
	})
}
