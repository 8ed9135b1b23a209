package query

import (
	"context"
	"fmt"

	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
	"taskboard/internal/taskfmt"
	"taskboard/model"
)

// listOptions holds the flags of the list command. The zero value lists every task as text.
type listOptions struct {
	onlyReady, asJSON bool
	status            model.Status
	owner             *string
}

func newListCommand(app *command.App) command.Command {
	var options listOptions
	return command.Command{
		Use:        "list",
		Aliases:    []string{"ls"},
		SuggestFor: []string{"ready", "tasks"},
		Help:       i18n.ListCommandHelp,
		Example: `  taskboard list --ready
  taskboard list --status in_progress --owner backend
  taskboard list --json`,
		Flags: []command.Flag{
			{Name: "ready", Value: command.BindBool(&options.onlyReady), Usage: i18n.ListReadyFlag},
			{
				Name:      "status",
				Value:     command.BindParsed(&options.status, parseStatus),
				Usage:     i18n.ListStatusFlag,
				Completer: command.CompleteChoices(model.Pending, model.InProgress, model.Completed, model.Failed, model.Cancelled),
			},
			{
				Name:      "owner",
				Value:     command.BindOptional(&options.owner, command.ParseString),
				Usage:     i18n.ListOwnerFlag,
				Completer: app.CompleteOwners,
			},
			command.NewJSONFlag(&options.asJSON, i18n.JSONArrayFlag),
		},
		Run: func(context.Context, []string) error { return options.printTasks(app) },
	}
}

// ListAll prints every task, like the list command with no flags.
func ListAll(app *command.App) error { return listOptions{}.printTasks(app) }

func parseStatus(input string) (model.Status, error) { return model.ParseStatus(input), nil }

func (o listOptions) buildFilter() model.Filter {
	var filter model.Filter
	if o.onlyReady {
		filter = filter.OnlyReady()
	}
	if o.status != "" {
		filter = filter.WithStatus(o.status)
	}
	if o.owner != nil {
		filter = filter.WithOwner(*o.owner)
	}
	return filter
}

func (o listOptions) printTasks(app *command.App) error {
	s, snapshot, err := app.LoadSnapshot()
	if err != nil {
		return err
	}
	app.WarnLoadErrors(s, snapshot)
	filter := o.buildFilter()
	var nodes []*model.Node
	for _, n := range snapshot.Graph.Nodes() {
		if filter.Match(n) {
			nodes = append(nodes, n)
		}
	}
	isKnownStatus := o.status.IsStandard() || o.status == model.Failed || o.status == model.Cancelled
	if len(nodes) == 0 && o.status != "" && !isKnownStatus {
		app.PrintWarning(i18n.WarnNoTaskWithStatus(string(o.status)))
	}
	if o.asJSON {
		tasks := make([]taskfmt.Task, len(nodes))
		for i, n := range nodes {
			tasks[i] = taskfmt.NewTask(n)
		}
		return command.PrintJSON(app, tasks)
	}
	for _, n := range nodes {
		fmt.Fprintln(app.Out, app.FormatTaskLine(n))
	}
	return nil
}
