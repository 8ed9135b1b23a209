// Package overview summarizes all of a user's plans, and records which ones a board has opened.
package overview

import (
	"cmp"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"taskboard/internal/i18n"
	"taskboard/store"
	"taskboard/store/format"
	"taskboard/store/locate"
)

// Origin is the source in which a plan was found.
type Origin string

// The origins, in priority order. A plan has the first that applies.
const (
	OriginProject  Origin = "project"
	OriginWorktree Origin = "worktree"
	OriginProgram  Origin = "program"
	OriginVisited  Origin = "opened"
)

// Name returns the localized display name of the origin.
func (o Origin) Name() i18n.Message {
	switch o {
	case OriginProject:
		return i18n.OriginProject
	case OriginWorktree:
		return i18n.OriginWorktree
	case OriginProgram:
		return i18n.OriginProgram
	}
	return i18n.OriginPreviouslyOpened
}

// Scope selects the plans to list.
type Scope struct {
	// ProjectDir is a directory in the current project.
	ProjectDir string
	// CurrentPlan is the plan open in the board, if any. It is listed even if it is empty.
	CurrentPlan locate.PlanInfo
	// Options are the store options of CurrentPlan. Options.StateDir holds the records of previously opened plans.
	Options store.Options
}

// NewScope returns the scope of a board on s. The project is the one that contains s, or else the working directory.
func NewScope(s *store.Store) Scope {
	workingDir, _ := os.Getwd()
	projectDir, _, _ := splitTaskPath(s.Dir())
	return Scope{ProjectDir: cmp.Or(projectDir, workingDir), CurrentPlan: newListing(s.Dir(), s.Options().PlanSelector), Options: s.Options()}
}

// splitTaskPath splits dir at its .tasks component into the project directory and the subdirectory below .tasks, which
// may be empty.
func splitTaskPath(dir string) (projectDir, subdir string, found bool) {
	const separator = string(filepath.Separator)
	projectDir, subdir, found = strings.Cut(dir+separator, separator+format.TaskDirName+separator)
	if !found {
		return "", "", false
	}
	return cmp.Or(projectDir, separator), strings.TrimSuffix(subdir, separator), true
}

// Plan is a plan that the overview has found.
type Plan struct {
	locate.PlanInfo
	Origin Origin
	// IsCurrent is true for the plan open in the board.
	IsCurrent bool
	// Encoding is the encoding with which a board last opened the plan.
	Encoding format.Encoding
}

// Title returns the project name, or for another program's plan, the program name and the plan name.
func (p Plan) Title() string {
	projectDir, subdir, found := splitTaskPath(p.Dir)
	if !found || p.Format != nil && p.Format.Program != "" {
		return p.PlanInfo.Title()
	}
	return filepath.ToSlash(filepath.Join(filepath.Base(projectDir), subdir, p.PlanFile))
}

// findPlans yields each plan once. The current project's plans come first, since the others take longer to find.
func (s Scope) findPlans() iter.Seq[Plan] {
	var visits []visitRecord
	if !s.Options.NoHistory {
		visits = readVisits(s.Options.StateDir)
	}
	sources := []struct {
		origin Origin
		list   func() []locate.PlanInfo
	}{
		{OriginProject, func() []locate.PlanInfo { return locate.ListProjectPlans(s.ProjectDir) }},
		{OriginWorktree, s.listWorktreePlans},
		{OriginProgram, locate.ListGlobalPlans},
		{OriginVisited, func() []locate.PlanInfo { return s.listVisitedPlans(visits) }},
	}
	return func(yield func(Plan) bool) {
		seenPaths := map[string]bool{}
		currentPath := resolveRealPath(s.CurrentPlan)
		encodingByPath := indexEncodingsByPath(visits)
		for _, source := range sources {
			for _, listing := range source.list() {
				path := resolveRealPath(listing)
				plan := Plan{PlanInfo: listing, Origin: source.origin, IsCurrent: path == currentPath, Encoding: encodingByPath[listing.Path()]}
				if !seenPaths[path] && !yield(plan) {
					return
				}
				seenPaths[path] = true
			}
		}
	}
}

// resolveRealPath returns the path of l with symlinks resolved, for deduplication.
func resolveRealPath(l locate.PlanInfo) string {
	if resolved, err := filepath.EvalSymlinks(l.Dir); err == nil && l.Dir != "" {
		l.Dir = resolved
	}
	return l.Path()
}

func (s Scope) listWorktreePlans() (plans []locate.PlanInfo) {
	for _, worktreeDir := range listWorktreeDirs(s.ProjectDir) {
		plans = append(plans, locate.ListCheckoutPlans(worktreeDir)...)
	}
	return plans
}

func (s Scope) listVisitedPlans(visits []visitRecord) (plans []locate.PlanInfo) {
	if s.CurrentPlan.Dir != "" {
		plans = append(plans, s.CurrentPlan)
	}
	for _, v := range visits[:min(len(visits), maxVisits)] {
		plans = append(plans, newListing(v.Dir, v.Part))
	}
	return plans
}

func indexEncodingsByPath(visits []visitRecord) map[string]format.Encoding {
	encodingByPath := map[string]format.Encoding{}
	for _, v := range slices.Backward(visits) {
		path := locate.PlanInfo{Dir: v.Dir, PlanFile: v.Part}.Path()
		encodingByPath[path], _ = format.ParseEncoding(v.Encoding)
	}
	return encodingByPath
}
