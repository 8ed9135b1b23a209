package edit

import (
	"context"

	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
	"taskboard/model"
)

func newReleaseCommand(app *command.App) command.Command {
	var actor model.Actor
	var owner string
	return command.Command{
		Use:        "release [ID...]",
		SuggestFor: []string{"unclaim", "unassign", "retry"},
		Help:       i18n.ReleaseCommandHelp,
		Example: `  taskboard release 6
  taskboard release --owner auth`,
		Flags: []command.Flag{
			app.NewActorFlag(&actor, i18n.AsOwnerFlag),
			{
				Name:      "owner",
				Value:     command.BindParsed(&owner, command.ParseName),
				Usage:     i18n.ReleaseOwnerFlag,
				Completer: app.CompleteOwners,
			},
		},
		Completer: app.CompleteIDs((*model.Node).IsUnfinished),
		Run: func(ctx context.Context, args []string) error {
			hasOwner := owner != ""
			hasIDs := len(args) > 0
			if hasOwner == hasIDs {
				return command.NewUsageError(i18n.ErrIDsOrOwnerRequired)
			}
			if hasOwner {
				return app.ApplyEdit(ctx, actor, model.ReleaseOwner{Owner: owner})
			}
			buildEdit := func(id model.ID) model.Edit { return model.Release{ID: id} }
			return app.ApplyEdit(ctx, actor, buildSequence(args, buildEdit))
		},
	}
}
