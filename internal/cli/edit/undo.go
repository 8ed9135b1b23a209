package edit

import (
	"context"

	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/store"
)

func newUndoCommand(app *command.App) command.Command {
	return command.Command{
		Use:     "undo",
		Help:    i18n.UndoCommandHelp,
		Example: `  taskboard undo`,
		Run: func(ctx context.Context, _ []string) error {
			if command.ResolveActor(model.Actor{}).Agent {
				return i18n.ErrUndoByAgent.Err()
			}
			receipt, err := app.RunWrite(ctx, (*store.Store).UndoLast)
			if err != nil {
				return err
			}
			return app.PrintReceipt(receipt)
		},
	}
}
