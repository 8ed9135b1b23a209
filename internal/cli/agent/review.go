package agent

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"taskboard/internal/cli/command"
	"taskboard/internal/git"
	"taskboard/internal/i18n"
	"taskboard/internal/runner"
	"taskboard/internal/text"
	"taskboard/model"
	"taskboard/store"
)

// loadTask opens the store and returns the task that inputID names.
func loadTask(app *command.App, inputID string) (*store.Store, *model.Task, error) {
	s, snapshot, err := app.LoadSnapshot()
	if err != nil {
		return nil, nil, err
	}
	id, err := command.ResolveID(s, snapshot, model.ID(inputID))
	return s, snapshot.Graph.Task(id), err
}

func newDiffCommand(app *command.App) command.Command {
	return command.Command{
		Use:        "diff ID",
		SuggestFor: []string{"review", "changes"},
		Help:       i18n.DiffCommandHelp,
		Example: `  taskboard diff 4
  taskboard diff 4 | git apply --stat`,
		Completer: app.CompleteOneID(),
		Run: func(ctx context.Context, args []string) error {
			s, t, err := loadTask(app, args[0])
			if err != nil {
				return err
			}
			diff, err := runner.ReadDiff(ctx, s, t)
			if err != nil {
				return err
			}
			runner.RecordShown(s, t, diff)
			heading := i18n.JobLogLine(string(t.ID), t.Subject, i18n.JoinClauses(diff.Job.Stage.Name(), diff.Job.Stat.Message()))
			switch {
			case command.IsTerminal():
				app.Print(heading)
				printColouredDiff(app, diff)
			case diff.Patch == "":
				app.PrintStderr(heading)
			default:
				fmt.Fprintln(app.Out, diff.Patch)
			}
			return nil
		},
	}
}

func printColouredDiff(app *command.App, diff runner.Diff) {
	styleByKind := map[git.LineKind]ansi.Style{
		git.FileLine:    ansi.Style{}.Bold(),
		git.HunkLine:    ansi.Style{}.ForegroundColor(ansi.Cyan),
		git.AddedLine:   ansi.Style{}.ForegroundColor(ansi.Green),
		git.DeletedLine: ansi.Style{}.ForegroundColor(ansi.Red),
	}
	for _, line := range git.ParsePatch(diff.Patch, diff.Files) {
		if line.Kind == git.FileLine {
			fmt.Fprintln(app.Out)
		}
		content := text.SanitizeMultiline(strings.TrimSuffix(line.Text, "\r"))
		if style := styleByKind[line.Kind]; style != nil && os.Getenv("NO_COLOR") == "" {
			content = style.Styled(content)
		}
		fmt.Fprintln(app.Out, content)
	}
}

func newApproveCommand(app *command.App) command.Command {
	return command.Command{
		Use:        "approve ID",
		SuggestFor: []string{"accept", "merge"},
		Help:       i18n.ApproveCommandHelp,
		Example:    `  taskboard approve 4`,
		Completer:  app.CompleteOneID(),
		Run: func(ctx context.Context, args []string) error {
			s, t, err := loadTask(app, args[0])
			if err != nil {
				return err
			}
			message, err := runner.Approve(ctx, s, t)
			if err == nil {
				app.Print(message)
			}
			return err
		},
	}
}

func newRejectCommand(app *command.App) command.Command {
	return command.Command{
		Use:       "reject ID TEXT...",
		Help:      i18n.RejectCommandHelp,
		Example:   `  taskboard reject 4 "Keep the old endpoint working"`,
		Completer: app.CompleteOneID(),
		Run: func(ctx context.Context, args []string) error {
			s, t, err := loadTask(app, args[0])
			if err != nil {
				return err
			}
			receipt, err := runner.Reject(ctx, s, t, strings.Join(args[1:], " "))
			if err != nil {
				return err
			}
			return app.PrintReceipt(receipt)
		},
	}
}
