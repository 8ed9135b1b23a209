package locate

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/store"
	"taskboard/store/format"
)

// PlanInfo describes a plan that a user can open.
type PlanInfo struct {
	Name, Dir string
	// PlanFile is FILE or FILE#TAG for a single-file plan in Dir, and otherwise empty.
	PlanFile string
	// Format is the format implied by the plan's location, or nil.
	Format *format.Format
	// IsInactive is true for a plan that its program is not currently using, such as a non-current Task Master tag.
	IsInactive bool
	// IsFinished is true for a written plan that was found in the project and whose required tasks are all finished.
	IsFinished bool
	// CopyDir is the current worktree's checked-out copy of Dir, if Dir was selected instead of that copy.
	CopyDir string
	// ModTime is the time of the last change. It is zero if Find did not need to compare plans.
	ModTime time.Time
}

// Path returns the path that selects this plan in Find and --dir.
func (p PlanInfo) Path() string {
	if p.PlanFile == "" {
		return p.Dir
	}
	return p.Dir + string(filepath.Separator) + p.PlanFile
}

// Title returns Name, prefixed with the program name if there is one. A session's UUID is truncated to its first group.
func (p PlanInfo) Title() string {
	if p.Format == nil {
		return p.Name
	}
	name := p.Name
	if groups := strings.Split(name, "-"); p.Format == format.List && len(name) == 36 && len(groups) == 5 && len(groups[0]) == 8 {
		name = groups[0]
	}
	return strings.TrimSpace(p.Format.Program + " " + name)
}

// Open returns the plan's store. It replaces options.PlanSelector and options.CheckEdit, which are specific to a plan.
func (p PlanInfo) Open(options store.Options) *store.Store {
	options.PlanSelector = p.PlanFile
	options.CheckEdit = nil
	if p.CopyDir != "" {
		options.CheckEdit = func() error { return checkWorktreeCopy(p.CopyDir, p.Dir) }
	}
	if p.PlanFile != "" && p.Format != format.Plain {
		options.Format = p.Format
	}
	return store.Open(p.Dir, options)
}

// DescribeDir returns the PlanInfo of dir, including its ModTime.
func DescribeDir(dir string) PlanInfo {
	plan, _ := describeLocation(format.Location{Name: filepath.Base(dir), Dir: dir, Format: format.DetectByPath(dir)})
	return plan
}

// describeLocation returns the PlanInfo of location, and whether it contains any JSON file. It reads no file contents.
func describeLocation(location format.Location) (plan PlanInfo, hasJSONFiles bool) {
	// For a larger directory, use its own mtime and those of the last files in id order.
	const maxStatCount = 256
	plan = PlanInfo{Name: location.Name, Dir: location.Dir, PlanFile: location.PlanFile, Format: location.Format, IsInactive: location.IsInactive, IsFinished: location.IsFinished}
	file, _ := format.SplitFileTag(location.PlanFile)
	names := []string{file}
	if file == "" && safefile.IsDir(location.Dir) {
		names, _ = safefile.ReadNames(location.Dir)
	}
	hasJSONFiles = slices.ContainsFunc(names, func(name string) bool { return format.GetJSONStem(name) != "" })
	if len(names) == 0 || len(names) > maxStatCount {
		slices.SortFunc(names, func(a, b string) int { return model.ID(b).Compare(model.ID(a)) })
		names = append(names[:min(len(names), maxStatCount)], ".")
	}
	for _, name := range names {
		if info, err := os.Lstat(filepath.Join(location.Dir, name)); err == nil && info.ModTime().After(plan.ModTime) {
			plan.ModTime = info.ModTime()
		}
	}
	return plan, hasJSONFiles
}

// describeNonEmpty returns the locations that contain JSON files, deduplicated and sorted by recency.
func describeNonEmpty(locations []format.Location) (plans []PlanInfo) {
	seenPaths := map[string]bool{}
	for _, location := range locations {
		path := filepath.Join(location.Dir, location.PlanFile)
		if seenPaths[path] {
			continue
		}
		seenPaths[path] = true
		if plan, hasJSONFiles := describeLocation(location); hasJSONFiles {
			plans = append(plans, plan)
		}
	}
	return sortByRecency(plans)
}

func sortByRecency(plans []PlanInfo) []PlanInfo {
	slices.SortStableFunc(plans, func(a, b PlanInfo) int {
		switch {
		case a.IsInactive && !b.IsInactive:
			return 1
		case b.IsInactive && !a.IsInactive:
			return -1
		}
		return cmp.Or(b.ModTime.Compare(a.ModTime), cmp.Compare(a.Path(), b.Path()))
	})
	return plans
}

func findExternalPlans(projects []string) []PlanInfo {
	var locations []format.Location
	for _, project := range projects {
		locations = append(locations, format.FindProjectPlans(project)...)
	}
	return describeNonEmpty(locations)
}

// ListProjectPlans returns every plan of the project that contains dir: those in .tasks first, then other programs'.
func ListProjectPlans(dir string) []PlanInfo { return newSearch(listAncestors(dir)).listPlans() }

// ListCheckoutPlans is ListProjectPlans without the main worktree's plans. It does not run git.
func ListCheckoutPlans(dir string) []PlanInfo { return search{dirs: listAncestors(dir)}.listPlans() }

func (s search) listPlans() []PlanInfo {
	result, found, err := s.findTaskDir()
	var taskDirPlans []PlanInfo
	if ambiguousErr, ok := errors.AsType[*AmbiguousPlanError](err); ok {
		taskDirPlans = ambiguousErr.Plans
	} else if found {
		taskDirPlans = []PlanInfo{DescribeDir(result.Dir)}
	}
	sessionLists, _ := s.findSessionLists()
	return slices.Concat(taskDirPlans, findExternalPlans(s.listProjectDirs()), s.findWrittenPlans(), sessionLists)
}

// ListGlobalPlans returns the non-empty plans stored outside any project, most recently modified first.
func ListGlobalPlans() []PlanInfo { return describeNonEmpty(format.FindGlobalPlans()) }
