package edit

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"taskboard/internal/cli/command"
	"taskboard/internal/diagram"
	"taskboard/internal/i18n"
	"taskboard/internal/mdplan"
	"taskboard/model"
	"taskboard/store"
)

func newImportCommand(app *command.App) command.Command {
	var actor model.Actor
	var dryRun, hold bool
	var unit mdplan.Unit
	return command.Command{
		Use:        "import FILE",
		SuggestFor: []string{"load"},
		Help:       i18n.ImportCommandHelp,
		Example: `  taskboard import plan.md --dry-run
  taskboard import plan.md --hold
  taskboard import specs/001-shop/tasks.md --unit checkboxes
  taskboard import prd.json`,
		Flags: []command.Flag{
			app.NewActorFlag(&actor, i18n.AsAgentFlag),
			{Name: "dry-run", Value: command.BindBool(&dryRun), Usage: i18n.ImportDryRunFlag},
			{Name: "hold", Value: command.BindBool(&hold), Usage: i18n.ImportHoldFlag},
			{Name: "unit", Value: command.BindParsed(&unit, mdplan.ParseUnit), Usage: i18n.ImportUnitFlag, Completer: command.CompleteChoices(mdplan.MarkdownUnits...)},
		},
		CompletesFiles: true,
		Run: func(ctx context.Context, args []string) error {
			app.CreatesTasks = true
			reader := importReader{app: app, path: args[0], unit: unit, canPrompt: args[0] != "-" && !actor.Agent && command.IsInteractive()}
			s, plan, err := buildImportEdit(reader, hold)
			if err != nil {
				return err
			}
			if dryRun {
				return printImportPreview(app, s, plan)
			}
			receipt, err := app.SubmitToStore(ctx, s, store.Request{Edit: plan, Actor: actor})
			if err != nil {
				return err
			}
			receipt.Outcome = appendGroupNote(receipt.Outcome)
			return app.PrintReceipt(receipt)
		},
	}
}

// buildImportEdit reads the plan from reader, prints its interpretation, and returns the edit with its target store. If
// hold is true, every new task is put on hold.
func buildImportEdit(reader importReader, hold bool) (*store.Store, model.ImportPlan, error) {
	items, writtenPlan, err := reader.readPlan()
	if err != nil {
		return nil, model.ImportPlan{}, err
	}
	planContext := ""
	if writtenPlan != nil {
		planContext = writtenPlan.Context
		reader.app.PrintStderr(writtenPlan.Describe())
	}
	for i := range items {
		items[i].Hold = items[i].Hold || hold
	}
	s, err := reader.app.OpenStore()
	if err != nil {
		return nil, model.ImportPlan{}, err
	}
	path := reader.path
	if path == "-" {
		path = ""
	}
	return s, s.NewImportPlan(path, planContext, items), nil
}

// printImportPreview plans the import without writing it, and prints the graph of the new and affected tasks.
func printImportPreview(app *command.App, s *store.Store, plan model.ImportPlan) error {
	snapshot, err := s.Load()
	if err != nil {
		return err
	}
	g := snapshot.Graph
	lastNumber := 0
	allocateID := func() (model.ID, i18n.Message) {
		for {
			lastNumber++
			if id := model.ID(strconv.Itoa(lastNumber)); g.Node(id) == nil && snapshot.FileErrors.FindByID(id) == nil {
				return id, i18n.Message{}
			}
		}
	}
	outcome, err := model.Plan(model.Context{Graph: g, FileErrors: snapshot.FileErrors, Now: time.Now(), AllocateID: allocateID}, plan)
	if err != nil {
		return err
	}
	if err := diagram.ComputeLayout(buildAffectedGraph(outcome, g), diagram.Options{}).WriteText(app.Out, app.OutLanguage, app.BoardOptions.ASCII); err != nil {
		return err
	}
	err = app.Out.Flush()
	app.PrintStderr(i18n.ImportDryRunSummary(len(outcome.AddedIDs)))
	if slices.ContainsFunc(outcome.Steps, func(step model.Step) bool { return step.Before != nil && step.Before.Origin != step.After.Origin }) {
		app.PrintStderr(i18n.ImportDryRunResult(outcome.Report))
	}
	return cmp.Or(err, app.PrintNotes(store.Receipt{Outcome: appendGroupNote(outcome)}))
}

// appendGroupNote returns outcome with a note that lists the unfinished groups that it creates, if there are any.
func appendGroupNote(outcome model.Outcome) model.Outcome {
	var groupIDs []model.ID
	for _, step := range outcome.Steps {
		if step.After.IsGroup() && !step.Before.IsGroup() && !step.After.Status.IsFinished() {
			groupIDs = append(groupIDs, step.ID)
		}
	}
	if len(groupIDs) > 0 {
		slices.SortFunc(groupIDs, model.ID.Compare)
		outcome.Notes = append(outcome.Notes, i18n.ImportedGroups(model.NewGraph().FormatIDs(groupIDs)))
	}
	return outcome
}

// buildAffectedGraph returns the graph of the tasks that outcome writes and their transitive blockers.
func buildAffectedGraph(outcome model.Outcome, before *model.Graph) *model.Graph {
	updatedByID := map[model.ID]*model.Task{}
	var queue []model.ID
	for _, step := range outcome.Steps {
		updatedByID[step.ID] = step.After
		queue = append(queue, step.ID)
	}
	var tasks []*model.Task
	for seen := map[model.ID]bool{}; len(queue) > 0; queue = queue[1:] {
		if t := cmp.Or(updatedByID[queue[0]], before.Task(queue[0])); t != nil && !seen[t.ID] {
			seen[t.ID] = true
			tasks = append(tasks, t)
			queue = append(queue, t.BlockedBy...)
		}
	}
	return model.NewGraph(tasks...)
}
