package format

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"taskboard/internal/i18n"
	"taskboard/internal/mdplan"
	"taskboard/model"
)

// writtenFormats are the formats of written plans, which mdplan parses. They differ only in their path patterns. The
// last is the fallback for any other path.
var writtenFormats = []*Format{
	{Name: "kiro", Program: "Kiro", planPatterns: []string{".kiro/specs/*/tasks.md"}},
	{Name: "openspec", Program: "OpenSpec", planPatterns: []string{"openspec/changes/*/tasks.md"}},
	{Name: "spec-kit", Program: "spec-kit", planPatterns: []string{"specs/*/tasks.md", ".specify/specs/*/tasks.md"}},
	{Name: "ralph", Program: "Ralph", planPatterns: []string{
		"prd.json", "scripts/ralph/prd.json", "ralph/prd.json", ".ralph/prd.json", "fix_plan.md", "@fix_plan.md", ".ralph/fix_plan.md", ".ralph/@fix_plan.md",
	}},
	{Name: "written", planPatterns: []string{}},
}

// IsWritten reports whether f is the format of a written plan, in which an edit can change only checkboxes.
func (f *Format) IsWritten() bool { return f != nil && f.planPatterns != nil }

// IsWrittenPlanName reports whether a file called name is read as a written plan if a user names it.
func IsWrittenPlanName(name string) bool {
	name = strings.ToLower(filepath.Base(name))
	return isMarkdownName(name) || strings.Contains(GetJSONStem(name), "prd")
}

func isMarkdownName(name string) bool {
	return slices.Contains([]string{".md", ".markdown"}, strings.ToLower(filepath.Ext(name)))
}

// LocatePlanFile returns the location of the single-file plan fileAndTag in dir.
func LocatePlanFile(dir, fileAndTag string) Location {
	name, _ := SplitFileTag(fileAndTag)
	location := Location{Name: GetJSONStem(name), Dir: dir, PlanFile: fileAndTag, Format: DetectByPath(dir)}
	if !IsWrittenPlanName(name) {
		return location
	}
	location.Name, location.Format = name, writtenFormats[len(writtenFormats)-1]
	for _, f := range writtenFormats {
		if slices.ContainsFunc(f.planPatterns, func(pattern string) bool { return matchesPathSuffix(filepath.Join(dir, name), pattern) }) {
			location.Format = f
			break
		}
	}
	if name == "tasks.md" {
		location.Name = filepath.Base(dir)
	}
	return location
}

// FindWrittenPlans returns the written plans in project that match the planPatterns of writtenFormats. It parses each,
// to omit those without tasks and to set IsFinished.
func FindWrittenPlans(project string) (locations []Location) {
	for _, f := range writtenFormats {
		for _, pattern := range f.planPatterns {
			matches, _ := fs.Glob(os.DirFS(project), pattern)
			for _, match := range matches {
				location := LocatePlanFile(filepath.Join(project, path.Dir(match)), path.Base(match))
				plan, err := loadPlanFile(filepath.Join(project, match))
				if errors.Is(err, mdplan.ErrNoTasks) || errors.Is(err, mdplan.ErrOnlyContext) || err == nil && plan.WrittenPlan == nil {
					continue
				}
				// An unreadable plan is still listed, so that opening it reports the error.
				location.IsFinished = err != nil || plan.WrittenPlan.IsFinished()
				locations = append(locations, location)
			}
		}
	}
	return locations
}

// parseWrittenPlan parses text, the decoded contents of the file fileAndTag in dir. The tag, if any, is the unit.
func parseWrittenPlan(dir, fileAndTag, text string) (*mdplan.Plan, error) {
	name, tag := SplitFileTag(fileAndTag)
	if !isMarkdownName(name) {
		return mdplan.ParseStories(text)
	}
	options := mdplan.Options{Path: filepath.Join(dir, name)}
	if tag != "" {
		var err error
		if options.Unit, err = mdplan.ParseUnit(tag); err != nil {
			return nil, err
		}
	}
	return mdplan.Parse(text, options)
}

func readWrittenPlan(dir, fileAndTag, text string) (*PlanFile, error) {
	writtenPlan, err := parseWrittenPlan(dir, fileAndTag, text)
	if err != nil {
		return nil, i18n.ErrWrittenPlanUnreadable(err).Err()
	}
	name, _ := SplitFileTag(fileAndTag)
	plan := &PlanFile{Format: LocatePlanFile(dir, name).Format, Tasks: make(map[model.ID]*model.Task, len(writtenPlan.Tasks)), Context: writtenPlan.Context, WrittenPlan: writtenPlan}
	for i := range writtenPlan.Tasks {
		source := &writtenPlan.Tasks[i]
		t := &model.Task{ID: source.ID, Subject: source.MarkOptional(source.Name), Description: source.Description, Status: source.Status, Priority: source.Priority, File: name}
		t.PlanContext = writtenPlan.Context
		t.Origin.IsGroup = source.IsGroup
		for _, blocker := range source.Blockers {
			t.BlockedBy = append(t.BlockedBy, writtenPlan.Tasks[blocker].ID)
		}
		plan.Tasks[t.ID] = t
	}
	if len(writtenPlan.CandidateUnits) > 0 {
		var selectors i18n.List
		for _, unit := range writtenPlan.CandidateUnits {
			selectors.Names = append(selectors.Names, name+"#"+string(unit))
		}
		plan.FileErrors = model.FileErrors{{Kind: model.Unreadable, File: name, Cause: i18n.ErrWrittenPlanAmbiguous(writtenPlan.DescribeTasks(), selectors)}}
	}
	return plan, nil
}
