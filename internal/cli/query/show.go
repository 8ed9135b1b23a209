package query

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"taskboard/internal/agent/runs"
	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
	"taskboard/internal/runner"
	"taskboard/internal/taskfmt"
	"taskboard/internal/text"
	"taskboard/model"
	"taskboard/store"
	"taskboard/store/format"
)

func newShowCommand(app *command.App) command.Command {
	var asJSON bool
	return command.Command{
		Use:        "show ID",
		SuggestFor: []string{"get", "view", "why", "info"},
		Help:       i18n.ShowCommandHelp,
		Example: `  taskboard show 7
  taskboard show 7 --json`,
		Flags:     []command.Flag{command.NewJSONFlag(&asJSON, i18n.JSONObjectFlag)},
		Completer: app.CompleteOneID(),
		Run: func(_ context.Context, args []string) error {
			s, snapshot, err := app.LoadSnapshot()
			if err != nil {
				return err
			}
			id, err := command.ResolveID(s, snapshot, model.ID(args[0]))
			if err != nil {
				return err
			}
			n := snapshot.Graph.Node(id)
			if asJSON {
				return command.PrintJSON(app, taskfmt.NewDetails(snapshot.Graph, n))
			}
			printTaskDetails(app, snapshot, n)
			if job, isFound := runner.ReadJob(s, n.Task); isFound {
				printJob(app, n.ID, job)
			}
			return nil
		},
	}
}

func printTaskDetails(app *command.App, snapshot store.Snapshot, n *model.Node) {
	fmt.Fprintln(app.Out, app.FormatTaskLine(n))
	app.Print(snapshot.Graph.ExplainState(n, snapshot.Format.Rules(), snapshot.FileErrors))
	if description := text.SanitizeMultiline(n.Task.Description); description != "" {
		fmt.Fprintln(app.Out)
		printIndented(app, "  ", description)
	}
	printRelatedTasks(app, i18n.DetailsBlockers, listBlockersWithResults(snapshot.Graph, n))
	printRelatedTasks(app, i18n.DetailsDependents, taskfmt.ListDependents(snapshot.Graph, n))
	printParents(app, snapshot.Graph, n.Task)
	if context := text.SanitizeMultiline(n.Task.PlanContext); context != "" {
		fmt.Fprintln(app.Out)
		app.Print(i18n.DetailsPlanContext)
		printIndented(app, "  ", context)
	}
	fmt.Fprintln(app.Out)
	printTaskFields(app, n.Task)
}

func printJob(app *command.App, id model.ID, job runs.Job) {
	fmt.Fprintln(app.Out)
	app.Print(job.Describe())
	if job.Stage == runs.AwaitingCheckout {
		app.Print(i18n.ProblemMergeBlocked(string(id), job.WaitReason.Message()))
	}
	if job.Branch != "" {
		app.Print(i18n.WithLabel(i18n.DetailsBranch, i18n.Verbatim(job.Branch)))
	}
	if job.WorktreeDir != "" {
		app.Print(i18n.WithLabel(i18n.DetailsWorktree, i18n.Verbatim(job.WorktreeDir)))
	}
}

func printParents(app *command.App, g *model.Graph, t *model.Task) {
	for i, parent := range g.ListParents(t) {
		if i == 0 {
			fmt.Fprintln(app.Out)
			app.Print(i18n.DetailsParents)
		}
		printIndented(app, "  ", app.FormatTaskLine(g.Node(parent.ID)))
		if description := text.SanitizeMultiline(parent.Body()); description != "" {
			printIndented(app, "      ", description)
		}
	}
}

// listBlockersWithResults returns n's blockers and, for each blocker that is a group, its subtasks that have a result.
func listBlockersWithResults(g *model.Graph, n *model.Node) []*model.Node {
	blockers := taskfmt.ListBlockers(g, n)
	if !slices.ContainsFunc(blockers, func(blocker *model.Node) bool { return blocker.Task.IsGroup() }) {
		return blockers
	}
	return slices.DeleteFunc(g.ExpandGroups(blockers), func(other *model.Node) bool {
		return !slices.Contains(blockers, other) && other.Task.Result() == ""
	})
}

func printRelatedTasks(app *command.App, title i18n.Message, nodes []*model.Node) {
	if len(nodes) == 0 {
		return
	}
	fmt.Fprintln(app.Out)
	app.Print(title)
	for _, n := range nodes {
		fmt.Fprint(app.Out, "  ")
		if n.Task == nil {
			app.Print(i18n.ShowMissingTask(string(n.ID)))
			continue
		}
		fmt.Fprintln(app.Out, app.FormatTaskLine(n))
		if result := n.Task.Result(); result != "" {
			printIndented(app, "      ", text.SanitizeMultiline(i18n.ShowResult(result).Localize(app.OutLanguage)))
		}
	}
}

func printIndented(app *command.App, indent, block string) {
	fmt.Fprintln(app.Out, indent+strings.ReplaceAll(block, "\n", "\n"+indent))
}

// printTaskFields prints the fields of t that its one-line form omits.
func printTaskFields(app *command.App, t *model.Task) {
	now := time.Now()
	if t.ActiveForm != "" {
		app.Print(i18n.WithLabel(i18n.Verbatim("activeForm"), i18n.Verbatim(t.ActiveForm)))
	}
	if t.Timeout > 0 {
		app.Print(i18n.ShowTimeout(t.Timeout.String()))
	}
	if t.IsOverdue(now) {
		app.Print(i18n.ShowOverdue(now.Sub(t.StartTime())))
	}
	if t.Retries > 0 {
		app.Print(i18n.ShowRetries(t.Retries))
	}
	if t.Attempts > 0 {
		app.Print(i18n.ShowRetriesUsed(t.Attempts))
	}
	app.Print(i18n.ShowFile(t.File, now.Sub(t.ModTime)))
	for _, field := range format.ListExtraFields(t) {
		app.Print(i18n.WithLabel(i18n.Verbatim(field.Name), i18n.Verbatim(field.Value)))
	}
}
