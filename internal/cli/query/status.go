package query

import (
	"context"
	"errors"
	"time"

	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
	"taskboard/internal/summary"
	"taskboard/store/locate"
)

func newStatusCommand(app *command.App) command.Command {
	var asJSON bool
	return command.Command{
		Use:        "status",
		SuggestFor: []string{"progress", "prompt"},
		Help:       i18n.StatusLineCommandHelp,
		Example: `  taskboard status
  taskboard status --json`,
		Flags: []command.Flag{command.NewJSONFlag(&asJSON, i18n.StatusLineJSONFlag)},
		Run: func(context.Context, []string) error {
			if app.ClaudeList == command.ProjectList {
				// Print nothing unless the project has exactly one current list.
				if found, _ := locate.FindClaudeList(""); found.Dir == "" {
					return nil
				}
			}
			if isAmbiguous, err := resolvePlanDir(app); isAmbiguous || err != nil {
				return err
			}
			_, snapshot, err := app.LoadSnapshot()
			if err != nil {
				return err
			}
			status := summary.CountTasks(snapshot.Graph, snapshot.Format.Rules(), len(summary.FindProblems(snapshot, time.Now())))
			switch {
			case status.IsEmpty():
			case asJSON:
				return command.PrintJSON(app, status)
			default:
				app.Print(status.FormatLine(app.BoardOptions.ASCII))
			}
			return nil
		},
	}
}

// resolvePlanDir sets app.Dir to the detected plan, as --dir would, so that opening it prints no location notice. If
// several plans match, it selects the most recently active and isAmbiguous is true.
func resolvePlanDir(app *command.App) (isAmbiguous bool, err error) {
	if app.ClaudeList != "" {
		return false, nil
	}
	found, err := locate.Find(app.Dir)
	if ambiguousErr, ok := errors.AsType[*locate.AmbiguousPlanError](err); ok {
		app.Dir = ambiguousErr.Plans[0].Path()
		return true, nil
	}
	if !found.Notice().IsZero() {
		app.Dir = found.Path()
	}
	return false, err
}
