package query

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
	"taskboard/internal/overview"
	"taskboard/internal/summary"
	"taskboard/internal/text"
)

func newPlansCommand(app *command.App) command.Command {
	var asJSON bool
	return command.Command{
		Use:        "plans",
		SuggestFor: []string{"overview", "projects"},
		Help:       i18n.PlansCommandHelp,
		Example: `  taskboard plans
  taskboard plans --json`,
		Flags: []command.Flag{command.NewJSONFlag(&asJSON, i18n.JSONArrayFlag)},
		Run: func(context.Context, []string) error {
			if _, err := resolvePlanDir(app); err != nil {
				return err
			}
			s, err := app.OpenStore()
			if err != nil {
				return err
			}
			rows := slices.DeleteFunc(overview.ListPlans(overview.NewScope(s)), func(r overview.Row) bool { return r.Status.IsEmpty() })
			if asJSON {
				return printPlansJSON(app, rows)
			}
			printPlans(app, rows)
			return nil
		},
	}
}

// printPlans prints each plan's title, status counts and path in aligned columns, followed by its active agents and
// most urgent problem, if any.
func printPlans(app *command.App, rows []overview.Row) {
	if len(rows) == 0 {
		app.PrintStderr(i18n.NoPlansFound)
	}
	var titles, statusLines []string
	for _, row := range rows {
		titles = append(titles, text.SanitizeForAlignment(row.Title()))
		statusLines = append(statusLines, row.Status.FormatLine(app.BoardOptions.ASCII).Localize(app.OutLanguage))
	}
	padToEqualWidth(titles)
	padToEqualWidth(statusLines)
	for i, row := range rows {
		cells := []string{titles[i], statusLines[i], row.Path()}
		for _, name := range row.ActiveAgents {
			cells = append(cells, "@"+name)
		}
		if !row.TopProblem.IsZero() {
			cells = append(cells, "! "+row.TopProblem.Localize(app.OutLanguage))
		}
		fmt.Fprintln(app.Out, text.SanitizeLine(strings.Join(cells, "  ")))
	}
}

func padToEqualWidth(cells []string) {
	maxWidth := 0
	for _, cell := range cells {
		maxWidth = max(maxWidth, text.Width(cell))
	}
	for i, cell := range cells {
		cells[i] += strings.Repeat(" ", maxWidth-text.Width(cell))
	}
}

type planJSON struct {
	Name   string          `json:"name"`
	Path   string          `json:"path"`
	Origin overview.Origin `json:"origin"`
	summary.Status
	ActiveAgents []string  `json:"working"`
	TopProblem   string    `json:"need,omitzero"`
	ModifiedAt   time.Time `json:"changed,omitzero"`
}

func printPlansJSON(app *command.App, rows []overview.Row) error {
	plans := make([]planJSON, len(rows))
	for i, row := range rows {
		plans[i] = planJSON{
			Name:         row.Title(),
			Path:         row.Path(),
			Origin:       row.Origin,
			Status:       row.Status,
			ActiveAgents: row.ActiveAgents,
			TopProblem:   row.TopProblem.String(),
			ModifiedAt:   row.ModTime.UTC(),
		}
	}
	return command.PrintJSON(app, plans)
}
