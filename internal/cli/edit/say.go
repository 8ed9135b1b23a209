package edit

import (
	"context"

	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
	"taskboard/model"
)

func newSayCommand(app *command.App) command.Command {
	var sayEdit model.SendMessage
	return command.Command{
		Use:        "say [NAME] TEXT",
		SuggestFor: []string{"tell", "send", "message", "broadcast"},
		Help:       i18n.SayCommandHelp,
		Example: `  taskboard say alice "Use the staging keys"
  taskboard say --all "Commit what you have"`,
		Flags:     []command.Flag{{Name: "all", Value: command.BindBool(&sayEdit.All), Usage: i18n.SayAllFlag}},
		Completer: command.CompleteByPosition(app.CompleteRecipients),
		Run: func(ctx context.Context, args []string) error {
			hasRecipient := len(args) > 1
			if hasRecipient == sayEdit.All {
				return command.NewUsageError(i18n.ErrNameOrAllRequired)
			}
			if hasRecipient {
				sayEdit.To = args[0]
			}
			sayEdit.Text = args[len(args)-1]
			return app.ApplyEdit(ctx, model.Actor{}, sayEdit)
		},
	}
}
