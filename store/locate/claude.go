package locate

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"taskboard/internal/git"
	"taskboard/internal/i18n"
	"taskboard/internal/safefile"
	"taskboard/store/format"
)

// claudeSessionEnvVar holds the session id in the environment of a command that Claude Code runs.
const claudeSessionEnvVar = "CLAUDE_CODE_SESSION_ID"

// FindClaudeList returns the Claude Code list called name. If name is empty, it returns the list in
// CLAUDE_CODE_TASK_LIST_ID, or else the current list of the project that contains the working directory.
func FindClaudeList(name string) (Result, error) {
	name = cmp.Or(name, format.SanitizeListName(strings.TrimSpace(os.Getenv(format.ClaudeListEnvVar))))
	if name != "" {
		if !filepath.IsLocal(name) || filepath.Base(name) != name {
			return Result{}, i18n.ErrInvalidListName(name).Err()
		}
		return Result{PlanInfo: PlanInfo{Name: name, Dir: format.LocateClaudeList(name).Dir, Format: format.List}}, nil
	}
	workingDir, err := os.Getwd()
	if err != nil {
		return Result{}, err
	}
	s := newSearch(listAncestors(workingDir))
	s.isClaudeOnly = true
	var namedLists []format.Location
	for _, dir := range s.listProjectDirs() {
		namedLists = append(namedLists, format.FindNamedClaudeLists(dir)...)
	}
	if plans := describeNonEmpty(namedLists); len(plans) > 0 {
		return Result{PlanInfo: plans[0]}, nil
	}
	switch plans, emptyPlans := s.findSessionLists(); {
	case len(plans) > 1:
		return Result{}, &AmbiguousPlanError{Plans: plans, search: &s}
	case len(plans) == 1:
		return Result{PlanInfo: plans[0], search: &s}, nil
	case len(namedLists) > 0:
		plan, _ := describeLocation(namedLists[0])
		return Result{PlanInfo: plan}, nil
	case len(emptyPlans) > 0:
		return Result{PlanInfo: emptyPlans[0], search: &s}, nil
	}
	return Result{}, i18n.ErrNoProjectClaudeList(workingDir).Err()
}

// ListClaudePlans returns all Claude Code lists, including empty ones, most recently modified first.
func ListClaudePlans() []PlanInfo {
	plans, emptyPlans := partitionByTasks(format.List.FindGlobalPlans())
	return sortByRecency(append(plans, emptyPlans...))
}

// findSessionLists returns the project's current lists, with and without tasks, most recently modified first. They are
// the lists of its running sessions or, if none is running, the latest list of an ended session. A linked worktree
// without any session falls back to the main worktree's lists.
func (s search) findSessionLists() (plans, emptyPlans []PlanInfo) {
	for _, scope := range s.listSessionScopes() {
		plans, emptyPlans = partitionByTasks(locateSessionLists(scope.listRunningSessions()))
		if len(plans)+len(emptyPlans) == 0 {
			plans, emptyPlans = scope.findLatestEndedList()
		}
		if len(plans)+len(emptyPlans) > 0 {
			break
		}
	}
	return plans, emptyPlans
}

func locateSessionLists(sessions []format.ClaudeSession) (locations []format.Location) {
	for _, session := range sessions {
		if location := format.LocateClaudeList(session.ID); !slices.Contains(locations, location) {
			locations = append(locations, location)
		}
	}
	return locations
}

// partitionByTasks describes locations, and returns those with and without task files, most recently modified first.
func partitionByTasks(locations []format.Location) (plans, emptyPlans []PlanInfo) {
	for _, location := range locations {
		if plan, hasJSONFiles := describeLocation(location); hasJSONFiles {
			plans = append(plans, plan)
		} else {
			emptyPlans = append(emptyPlans, plan)
		}
	}
	return sortByRecency(plans), sortByRecency(emptyPlans)
}

// sessionScope is the set of working directories whose sessions belong to a project. Symlinks are resolved, as they are
// in Claude Code's files.
type sessionScope struct {
	// dirs is the working directory and its ancestors in the project, nearest first.
	dirs []string
	// isRepository is true if the scope also includes the subdirectories of dirs[0] that are in the same checkout.
	isRepository bool
}

// listSessionScopes returns the scope of the checkout, followed by that of the main worktree if they differ.
func (s search) listSessionScopes() (scopes []sessionScope) {
	dirs, isRepository := s.listCheckoutDirs()
	for _, dirs := range [][]string{slices.Clone(dirs), s.mapToMain(dirs)} {
		for i, dir := range dirs {
			dirs[i] = safefile.ResolveSymlinks(dir)
		}
		if len(dirs) > 0 {
			scopes = append(scopes, sessionScope{dirs: dirs, isRepository: isRepository})
		}
	}
	return scopes
}

func (scope sessionScope) contains(workingDir string) bool {
	if slices.Contains(scope.dirs, workingDir) {
		return true
	}
	if !scope.isRepository || !isWithin(workingDir, scope.dirs[0]) || !safefile.IsDir(workingDir) {
		return false
	}
	checkout, _ := git.FindCheckout(workingDir)
	return slices.Contains(scope.dirs, checkout.Root)
}

// listRunningSessions returns the running sessions in scope. If one of them started this process, it returns only that.
func (scope sessionScope) listRunningSessions() []format.ClaudeSession {
	sessions := slices.DeleteFunc(format.ListRunningClaudeSessions(), func(session format.ClaudeSession) bool { return !scope.contains(session.WorkingDir) })
	if index := slices.IndexFunc(sessions, func(session format.ClaudeSession) bool { return session.ID == os.Getenv(claudeSessionEnvVar) }); index >= 0 {
		return sessions[index : index+1]
	}
	return sessions
}

// findLatestEndedList returns at most one list: the most recently modified with tasks, or else without.
func (scope sessionScope) findLatestEndedList() (plans, emptyPlans []PlanInfo) {
	transcriptByID := map[string]format.ClaudeTranscript{}
	var locations []format.Location
	for _, transcript := range format.ListClaudeTranscripts(scope.dirs[len(scope.dirs)-1]) {
		transcriptByID[transcript.SessionID] = transcript
		locations = append(locations, format.LocateClaudeList(transcript.SessionID))
	}
	isInScope := func(plan PlanInfo) bool { return scope.contains(transcriptByID[plan.Name].ReadWorkingDir(scope.dirs)) }
	plans, emptyPlans = partitionByTasks(locations)
	if index := slices.IndexFunc(plans, isInScope); index >= 0 {
		return plans[index : index+1], nil
	}
	if index := slices.IndexFunc(emptyPlans, isInScope); index >= 0 {
		return nil, emptyPlans[index : index+1]
	}
	return nil, nil
}
