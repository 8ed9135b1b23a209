package format

import (
	"math"
	"path/filepath"

	"taskboard/internal/i18n"
	"taskboard/store/internal/taskfile"
)

// Plain is the fallback format for a single-file plan written by an unknown program.
var Plain = registerFormat(&Format{
	Name:             "plain",
	Program:          PlanFileName,
	rank:             math.MaxInt32 - 1,
	findProjectPlans: findPlainPlans,
	singleFile:       &singleFileSpec{matchesFile: func(*taskfile.Document) bool { return true }},
	readOnlyReason:   i18n.ErrSingleFilePlanReadOnly,
})

// findPlainPlans returns only files that contain tasks, because many unrelated tools also use the name tasks.json.
func findPlainPlans(project string) (locations []Location) {
	for _, subdirectory := range []string{"", "tasks"} {
		path := filepath.Join(project, subdirectory, PlanFileName)
		if plan, err := loadPlanFile(path); err == nil && len(plan.Tasks) > 0 {
			locations = append(locations, newFileLocation(path))
		}
	}
	return locations
}
