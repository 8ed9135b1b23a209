package edit

import (
	"context"

	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
	"taskboard/model"
)

// newSingleTaskEditCommand adds --as and a Run function to cmd. Run applies the result of buildEdit, called with the
// first argument as the task ID and the remaining arguments.
func newSingleTaskEditCommand(app *command.App, cmd command.Command, buildEdit func(id model.ID, remainingArgs []string) model.Edit) command.Command {
	var actor model.Actor
	cmd.Flags = append(cmd.Flags, app.NewActorFlag(&actor, i18n.AsAgentFlag))
	cmd.Run = func(ctx context.Context, args []string) error {
		return app.ApplyEdit(ctx, actor, buildEdit(model.ID(args[0]), args[1:]))
	}
	return cmd
}

// newPerTaskEditCommand adds --as and a Run function to cmd. Run calls buildEdit for each ID argument and applies all
// of the edits or none.
func newPerTaskEditCommand(app *command.App, cmd command.Command, buildEdit func(model.ID) model.Edit) command.Command {
	var actor model.Actor
	cmd.Flags = append(cmd.Flags, app.NewActorFlag(&actor, i18n.AsOwnerFlag))
	cmd.Run = func(ctx context.Context, args []string) error {
		return app.ApplyEdit(ctx, actor, buildSequence(args, buildEdit))
	}
	return cmd
}

// buildSequence returns one edit for each distinct ID in ids.
func buildSequence(ids []string, buildEdit func(model.ID) model.Edit) (edits model.Sequence) {
	seen := make(map[string]bool, len(ids))
	for _, id := range ids {
		if !seen[id] {
			seen[id] = true
			edits = append(edits, buildEdit(model.ID(id)))
		}
	}
	return edits
}

func newPriorityFlag(value command.ValueBinder) command.Flag {
	return command.Flag{
		Name:      "priority",
		Value:     value,
		Usage:     i18n.PriorityFlag,
		Completer: command.CompleteChoices("low", "normal", "high", "urgent"),
	}
}

func newReasonFlag(reason *string) command.Flag {
	return command.Flag{Name: "reason", Value: command.BindParsed(reason, command.ParseString), Usage: i18n.ReasonFlag}
}
