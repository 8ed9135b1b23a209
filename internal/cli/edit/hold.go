package edit

import (
	"context"
	"slices"

	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
	"taskboard/model"
)

func newHoldCommand(app *command.App) command.Command {
	cmd := command.Command{
		Use:        "hold [ID...]",
		SuggestFor: []string{"pause", "stop", "defer"},
		Help:       i18n.HoldCommandHelp,
		Example: `  taskboard hold 7 8
  taskboard hold --all`,
		Completer: app.CompleteIDs(func(n *model.Node) bool { return n.IsUnfinished() && !n.Task.HasSentinelOwner }),
	}
	buildEdit := func(id model.ID) model.Edit { return model.Hold{ID: id} }
	return newPerTaskOrPlanEditCommand(app, cmd, buildEdit, planFlag{"all", i18n.HoldAllFlag, model.HoldAll{}})
}

func newResumeCommand(app *command.App) command.Command {
	cmd := command.Command{
		Use:        "resume [ID...]",
		SuggestFor: []string{"unhold", "unpause", "continue"},
		Help:       i18n.ResumeCommandHelp,
		Example: `  taskboard resume 7
  taskboard resume --paused`,
		Conflicts: [][]string{{"all", "paused"}},
		Completer: app.CompleteIDs(func(n *model.Node) bool { return n.Task.IsHeld() }),
	}
	buildEdit := func(id model.ID) model.Edit { return model.Resume{ID: id} }
	return newPerTaskOrPlanEditCommand(app, cmd, buildEdit,
		planFlag{"all", i18n.ResumeAllFlag, model.ResumeAll{}}, planFlag{"paused", i18n.ResumePauseFlag, model.EndPause{}})
}

// planFlag is a flag that replaces the task IDs of a command with an edit of the whole plan.
type planFlag struct {
	name  string
	usage i18n.Message
	edit  model.Edit
}

// newPerTaskOrPlanEditCommand is like newPerTaskEditCommand, but also accepts one of planFlags instead of IDs.
func newPerTaskOrPlanEditCommand(app *command.App, cmd command.Command, buildEdit func(model.ID) model.Edit, planFlags ...planFlag) command.Command {
	var actor model.Actor
	isSet := make([]bool, len(planFlags))
	for i, flag := range planFlags {
		cmd.Flags = append(cmd.Flags, command.Flag{Name: flag.name, Value: command.BindBool(&isSet[i]), Usage: flag.usage})
	}
	cmd.Flags = append(cmd.Flags, app.NewActorFlag(&actor, i18n.AsOwnerFlag))
	cmd.Run = func(ctx context.Context, args []string) error {
		flagIndex := slices.Index(isSet, true)
		if hasIDs := len(args) > 0; hasIDs == (flagIndex >= 0) {
			return command.NewUsageError(i18n.ErrIDsOrAllRequired)
		}
		if flagIndex >= 0 {
			return app.ApplyEdit(ctx, actor, planFlags[flagIndex].edit)
		}
		return app.ApplyEdit(ctx, actor, buildSequence(args, buildEdit))
	}
	return cmd
}
