package query

import (
	"cmp"
	"context"
	"os"
	"slices"
	"time"

	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
	"taskboard/internal/setup"
	"taskboard/model"
	"taskboard/model/check"
	"taskboard/store"
)

func newDoctorCommand(app *command.App) command.Command {
	var shouldFix, asJSON bool
	return command.Command{
		Use:        "doctor",
		SuggestFor: []string{"check", "lint", "fix"},
		Help:       i18n.DoctorCommandHelp,
		Example: `  taskboard doctor
  taskboard doctor --fix --json`,
		Flags: []command.Flag{
			{Name: "fix", Value: command.BindBool(&shouldFix), Usage: i18n.DoctorFixFlag},
			command.NewJSONFlag(&asJSON, i18n.JSONArrayFlag),
		},
		Run: func(ctx context.Context, _ []string) error {
			s, err := app.OpenStore()
			if err != nil {
				return err
			}
			d := doctor{app: app, store: s, asJSON: asJSON}
			if shouldFix {
				d.recoverInterruptedEdit(ctx)
			}
			problems, err := d.findProblems(ctx)
			if err != nil {
				return err
			}
			if shouldFix {
				return d.fixProblems(ctx, problems)
			}
			return d.printProblems(problems)
		},
	}
}

type doctor struct {
	app    *command.App
	store  *store.Store
	asJSON bool
}

// recoverInterruptedEdit completes an interrupted edit. It runs before the other repairs, because a partial edit causes
// secondary problems. Its error is ignored: the problem remains, and its repair reports the cause.
func (d doctor) recoverInterruptedEdit(ctx context.Context) {
	ctx, stop := d.app.WithEditContext(ctx)
	notes, _ := d.store.RecoverInterruptedEdit(ctx)
	stop()
	for _, note := range notes {
		d.app.PrintStderr(note)
	}
}

func (d doctor) findProblems(ctx context.Context) ([]check.Problem, error) {
	hasInterruptedEdit := d.store.HasInterruptedEdit(ctx)
	snapshot, projection, err := d.store.LoadWithProjection()
	if err != nil {
		return nil, err
	}
	setupProblems := findSetupProblems(d.store.Dir())
	if !snapshot.Exists && len(setupProblems) == 0 {
		return nil, i18n.ErrTaskDirectoryNotFound(d.store.Dir()).Err()
	}
	checkInput := snapshot.BuildCheckInput(projection, time.Now())
	checkInput.HasInterruptedEdit = hasInterruptedEdit
	return append(check.New(snapshot.Graph, snapshot.Format.Rules()).FindProblems(checkInput), setupProblems...), nil
}

// findSetupProblems returns a problem for each client whose configuration is incomplete in the project of taskDir.
func findSetupProblems(taskDir string) (problems []check.Problem) {
	workingDir, _ := os.Getwd()
	projectDir, err := setup.FindProject(workingDir, taskDir, true)
	if err != nil {
		return nil
	}
	for _, c := range setup.ListIncompleteClients(projectDir, taskDir) {
		problems = append(problems, check.Problem{Kind: check.SetupIncomplete, Tasks: []model.ID{}, Message: i18n.ProblemSetupIncomplete(c.Title, c.Name)})
	}
	return problems
}

// fixProblems applies the safe repairs, and prints the problems that remain.
func (d doctor) fixProblems(ctx context.Context, problems []check.Problem) (err error) {
	if d.app.StoreOptions.ReadOnly {
		return store.ErrReadOnly
	}
	repairs := collectSafeRepairs(problems)
	repairErr := d.cleanUpAndRepair(ctx, repairs)
	if len(repairs) > 0 {
		problems, err = d.findProblems(ctx)
		if err != nil {
			return err
		}
	}
	return cmp.Or(repairErr, d.printProblems(problems))
}

func collectSafeRepairs(problems []check.Problem) (repairs model.Sequence) {
	for _, p := range problems {
		if p.IsSafe {
			repairs = append(repairs, p.Repair)
		}
	}
	return repairs
}

// cleanUpAndRepair removes the stale files left by a killed taskboard process, and then applies repairs.
func (d doctor) cleanUpAndRepair(ctx context.Context, repairs model.Sequence) error {
	ctx, stop := command.WithSignalCancel(ctx)
	defer stop()
	removedFiles, err := d.store.RemoveStaleFiles(ctx)
	for _, name := range removedFiles {
		d.app.PrintStderr(i18n.DoctorRemovedStaleFile(name))
	}
	d.applyRepairs(ctx, repairs)
	return cmp.Or(ctx.Err(), err)
}

// applyRepairs applies repairs as one edit, so that one undo reverts them all. On failure it retries each half
// recursively, so that an unwritable file blocks only its own repair.
func (d doctor) applyRepairs(ctx context.Context, repairs model.Sequence) {
	if len(repairs) == 0 || ctx.Err() != nil {
		return
	}
	receipt, err := d.store.Apply(ctx, store.Request{Edit: repairs})
	switch {
	case err == nil && len(receipt.Steps) == 0:
		d.app.PrintStderr(i18n.DoctorRepaired(i18n.JoinStatements(slices.Concat([]i18n.Message{i18n.QueuedMessagesSent}, receipt.Notes)...)))
	case err == nil:
		d.app.PrintStderr(i18n.DoctorRepaired(receipt.Report))
	case len(repairs) == 1:
		d.app.PrintWarning(i18n.FromError(err))
	default:
		middle := len(repairs) / 2
		d.applyRepairs(ctx, repairs[:middle])
		d.applyRepairs(ctx, repairs[middle:])
	}
}

// printProblems prints problems, and returns an error if there are any, which sets the exit status.
func (d doctor) printProblems(problems []check.Problem) error {
	if d.asJSON {
		if err := command.PrintJSON(d.app, problems); err != nil {
			return err
		}
	} else {
		for _, p := range problems {
			d.app.Print(i18n.WithLabel(i18n.Verbatim(string(p.Kind)), p.Message))
		}
	}
	if len(problems) == 0 {
		d.app.PrintStderr(i18n.DoctorNoProblems)
		return nil
	}
	if fixableCount := len(collectSafeRepairs(problems)); fixableCount > 0 {
		return i18n.DoctorFixableProblemCount(len(problems), fixableCount).Err()
	}
	return i18n.DoctorProblemCount(len(problems)).Err()
}
