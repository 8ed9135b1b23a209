// Package locate resolves a path argument or the working directory to a plan.
package locate

import (
	"cmp"
	"os"
	"path/filepath"

	"taskboard/internal/i18n"
	"taskboard/internal/safefile"
	"taskboard/store/format"
)

// Source identifies how a plan was found.
type Source uint8

// Source values.
const (
	// SourceDirect is the specified directory or the project's .tasks, which need not exist yet.
	SourceDirect Source = iota
	SourceMainWorktree
	// SourceSubdirectory is the only subdirectory with tasks in a directory that has none itself.
	SourceSubdirectory
	// SourceExternalProgram is another program's plan location for the project.
	SourceExternalProgram
)

// Result is the plan that Find or FindWritable selected.
type Result struct {
	PlanInfo
	Source Source
	// ExternalPlans lists other programs' plans that FindWritable found but did not select.
	ExternalPlans []PlanInfo
	// gitErr is the error from the git query that determines whether the project is a linked worktree.
	gitErr error
	// search is set if the project's current plan can change; see NewFollower.
	search *search
}

// Notice returns a message for the user if the plan is in a non-default location or external plans were skipped.
// Otherwise it is zero.
func (r Result) Notice() i18n.Message {
	switch {
	case r.gitErr != nil:
		return i18n.WarnMainWorktreeUnknown(r.Path(), r.gitErr)
	case r.CopyDir != "":
		return i18n.UsingMainWorktreePlanNotCopy(r.Path())
	case r.Source == SourceMainWorktree:
		return i18n.UsingMainWorktreePlan(r.Path())
	case r.Source == SourceSubdirectory:
		return i18n.UsingTaskDirectory(r.Path())
	case r.Source == SourceExternalProgram:
		return i18n.UsingProgramPlan(r.Format.Program, r.Path())
	case len(r.ExternalPlans) > 0:
		return i18n.ProgramPlanIgnored(r.Dir, r.ExternalPlans[0].Format.Program, r.ExternalPlans[0].Path())
	}
	return i18n.Message{}
}

// AmbiguousPlanError reports that several plans match. Plans is sorted most recently modified first.
type AmbiguousPlanError struct {
	Plans  []PlanInfo
	search *search
}

// Select returns the Result for Plans[index].
func (e *AmbiguousPlanError) Select(index int) Result {
	return Result{PlanInfo: e.Plans[index], search: e.search}
}

// Message lists the plans as paths that --dir accepts.
func (e *AmbiguousPlanError) Message() i18n.Message {
	const maxListedPlans = 8
	list := i18n.List{OmittedCount: max(0, len(e.Plans)-maxListedPlans)}
	for _, plan := range e.Plans[:len(e.Plans)-list.OmittedCount] {
		list.Names = append(list.Names, plan.Path())
	}
	return i18n.ErrMultiplePlans(list)
}

func (e *AmbiguousPlanError) Error() string { return e.Message().String() }

// Find resolves pathArg, which is a task directory, a single-file plan or a project directory. If pathArg is empty it
// tries TASKBOARD_DIR, then the nearest .tasks at or above the working directory or in the main worktree, then other
// programs' plans for the project, then its unfinished written plans, then the list of its Claude Code session.
func Find(pathArg string) (Result, error) {
	result, err := FindWritable(pathArg)
	result.preferWrittenPlans()
	switch {
	case err != nil || len(result.ExternalPlans) == 0:
		return result, err
	case len(result.ExternalPlans) > 1 && (result.ExternalPlans[0].IsFinished || !result.ExternalPlans[1].IsFinished):
		return Result{}, &AmbiguousPlanError{Plans: result.ExternalPlans, search: result.search}
	}
	return Result{PlanInfo: result.ExternalPlans[0], Source: SourceExternalProgram, search: result.search}, nil
}

// FindWritable is Find for callers that create tasks: it selects another program's plan only if pathArg names it.
func FindWritable(pathArg string) (Result, error) {
	pathArg = format.ExpandHome(cmp.Or(pathArg, os.Getenv("TASKBOARD_DIR")))
	path, err := filepath.Abs(pathArg)
	if err != nil {
		return Result{}, err
	}
	if pathArg == "" {
		return newSearch(listAncestors(path)).findWritable()
	}
	file, _ := format.SplitFileTag(path)
	if info, err := os.Stat(file); err == nil && !info.IsDir() {
		return resolvePlanFile(pathArg, file, path)
	}
	if safefile.IsDir(filepath.Join(path, format.TaskDirName)) || isProject(path) {
		s := newSearch([]string{path})
		s.isExplicit = true
		return s.findWritable()
	}
	return resolveTaskDir(path, SourceDirect)
}

func resolvePlanFile(pathArg, file, pathWithTag string) (Result, error) {
	name := filepath.Base(file)
	if !format.IsWrittenPlanName(name) && (format.GetJSONStem(name) == "" || format.IsTaskFileName(name)) {
		return Result{}, i18n.ErrNotDirectory(pathArg).Err()
	}
	return Result{PlanInfo: DescribePlanFile(filepath.Dir(file), name+pathWithTag[len(file):])}, nil
}
