package format

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"taskboard/internal/i18n"
	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/store/internal/taskfile"
)

// Pi is the format of pi-tasks, which stores one file per project or per session.
var Pi = registerFormat(&Format{
	Name:             "pi",
	Program:          "pi-tasks",
	rank:             210,
	matchesDir:       func(dir string) bool { return matchesPathSuffix(dir, ".pi/tasks") },
	findProjectPlans: findPiPlans,
	findGlobalPlans:  func() []Location { return listPiPlansInDir(piConfigDir.joinPath("tasks")) },
	singleFile:       &singleFileSpec{matchesFile: func(root *taskfile.Document) bool { return root.HasKeys("nextId", "tasks") }, defaultStatus: model.Pending},
	readOnlyReason:   i18n.ErrSingleFilePlanReadOnly,
})

var (
	piConfigDir      = configDir{name: ".pi"}
	piAgentConfigDir = configDir{envVar: "PI_CODING_AGENT_DIR", parent: ".pi", name: "agent"}
)

func findPiPlans(project string) []Location {
	switch override := getTrimmedEnv("PI_TASKS"); {
	case filepath.IsAbs(override):
		return probePiPlan(override)
	case strings.HasPrefix(override, "."):
		return probePiPlan(filepath.Join(project, override))
	case override != "" && override != "off":
		return probePiPlan(piConfigDir.joinPath("tasks", override+".json"))
	}
	projectKey := strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(strings.TrimLeft(project, `/\`))
	return append(listPiPlansInDir(filepath.Join(project, ".pi", "tasks")), listPiPlansInDir(piAgentConfigDir.joinPath("tasks", "sessions", "--"+projectKey+"--"))...)
}

func listPiPlansInDir(dir string) (locations []Location) {
	names, _ := safefile.ReadNames(dir)
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return GetJSONStem(name) == "" }) {
		locations = append(locations, probePiPlan(filepath.Join(dir, name))...)
	}
	return locations
}

// probePiPlan returns the location of the plan at path, or nil if the file is missing or has no entries. A corrupt file
// is included.
func probePiPlan(path string) []Location {
	if plan, err := loadPlanFile(path); errors.Is(err, fs.ErrNotExist) || err == nil && len(plan.Tasks)+len(plan.FileErrors) == 0 {
		return nil
	}
	return []Location{newFileLocation(path)}
}
