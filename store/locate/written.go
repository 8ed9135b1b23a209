package locate

import (
	"os"
	"path/filepath"
	"strings"

	"taskboard/store/format"
)

// DescribePlanFile returns the PlanInfo of the single-file plan fileAndTag in dir.
func DescribePlanFile(dir, fileAndTag string) PlanInfo {
	plan, _ := describeLocation(format.LocatePlanFile(dir, fileAndTag))
	return plan
}

// findWrittenPlans returns the checkout's written plans: the unfinished ones first, and otherwise the most recently
// modified. A linked worktree has its own copies, so the main worktree's are omitted.
func (s search) findWrittenPlans() (plans []PlanInfo) {
	dirs, _ := s.listCheckoutDirs()
	var finishedPlans []PlanInfo
	seenPaths := map[string]bool{}
	for _, dir := range dirs {
		for _, location := range format.FindWrittenPlans(dir) {
			plan, _ := describeLocation(location)
			switch {
			case seenPaths[plan.Path()]:
			case plan.IsFinished:
				finishedPlans = append(finishedPlans, plan)
			default:
				plans = append(plans, plan)
			}
			seenPaths[plan.Path()] = true
		}
	}
	return append(sortByRecency(plans), sortByRecency(finishedPlans)...)
}

// preferWrittenPlans sets r.ExternalPlans to the project's written plans, if it has neither .tasks nor another
// program's plan. Claude Code's session lists are kept if every written plan is finished.
func (r *Result) preferWrittenPlans() {
	if r.search == nil {
		return
	}
	if writtenPlans := r.search.findWrittenPlans(); len(writtenPlans) > 0 && (!writtenPlans[0].IsFinished || len(r.ExternalPlans) == 0) {
		r.ExternalPlans = writtenPlans
	}
}

// FindImportTarget returns the task directory into which a plan file in dir is imported. It need not exist yet.
func FindImportTarget(dir string) (Result, error) {
	if workingDir, err := os.Getwd(); err == nil && strings.HasPrefix(dir, workingDir+string(filepath.Separator)) {
		dir = workingDir // outside a repository, the working directory is the project
	}
	return newSearch(listAncestors(dir)).findWritable()
}
