package edit

import (
	"context"

	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/store"
)

func newAddCommand(app *command.App) command.Command {
	var actor model.Actor
	var create model.Create
	var blockers, dependents []string
	return command.Command{
		Use:        "add SUBJECT",
		SuggestFor: []string{"new", "create"},
		Help:       i18n.AddCommandHelp,
		Example: `  taskboard add "Database schema"
  taskboard add "Integrate" --blocked-by 2,3 --priority high
  taskboard add "Review" --blocked-by 4 --blocks 5,6 --hold`,
		Flags: []command.Flag{
			app.NewActorFlag(&actor, i18n.AsAgentFlag),
			newPriorityFlag(command.BindParsed(&create.Priority, model.ParsePriority)),
			{Name: "description", Value: command.BindParsed(&create.Description, command.ParseString), Usage: i18n.AddDescriptionFlag},
			{
				Name:      "blocked-by",
				Value:     command.BindStringSlice(&blockers),
				Usage:     i18n.AddBlockedByFlag,
				Completer: app.CompleteIDs((*model.Node).IsUnfinished),
			},
			{
				Name:      "blocks",
				Value:     command.BindStringSlice(&dependents),
				Usage:     i18n.AddBlocksFlag,
				Completer: app.CompleteIDs((*model.Node).IsUnfinished),
			},
			{Name: "hold", Value: command.BindBool(&create.Hold), Usage: i18n.AddHoldFlag},
			{Name: "timeout", Value: command.BindParsed(&create.Timeout, model.ParseDuration), Usage: i18n.TaskTimeoutFlag},
			{Name: "retries", Value: command.BindParsed(&create.Retries, command.ParseCount), Usage: i18n.TaskRetriesFlag},
			{
				Name:      "owner",
				Value:     command.BindParsed(&create.Owner, command.ParseString),
				Usage:     i18n.AddOwnerFlag,
				Completer: app.CompleteOwners,
			},
		},
		Run: func(ctx context.Context, args []string) error {
			create.Subject = args[0]
			create.BlockedBy = command.ParseIDs(blockers)
			create.Blocks = command.ParseIDs(dependents)
			receipt, err := app.SubmitRequest(ctx, store.Request{Edit: create, Actor: actor})
			if err != nil {
				return err
			}
			app.PrintID(receipt.Task)
			return app.PrintNotes(receipt)
		},
	}
}
