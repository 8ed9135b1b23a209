package locate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"taskboard/internal/safefile"
	"taskboard/store/format"
)

var (
	// teamDirNames are created in the working directory of an agent that reads and writes ./.tasks itself.
	teamDirNames = []string{".team", ".mailboxes", ".transcripts"}
	// clientDirNames hold a coding agent's settings for the project in which it is started.
	clientDirNames = []string{".claude", ".codex", ".gemini", ".qwen", ".opencode", ".cursor"}
)

// search holds the directories to search for a project's plans. Only newSearch queries git for the worktree link.
type search struct {
	// dirs is ordered nearest first.
	dirs []string
	// isExplicit is true if the user specified dirs[0] as the project, so that a new plan is created in it.
	isExplicit bool
	// isClaudeOnly is true if only Claude Code's lists are searched for.
	isClaudeOnly bool
	link         worktreeLink
	// gitErr is the error from findWorktreeLink.
	gitErr error
}

func newSearch(dirs []string) search {
	s := search{dirs: dirs}
	s.link, s.gitErr = findWorktreeLink(dirs[0])
	return s
}

func listAncestors(dir string) []string {
	dirs := []string{dir}
	for parent := filepath.Dir(dir); parent != dirs[len(dirs)-1]; parent = filepath.Dir(parent) {
		dirs = append(dirs, parent)
	}
	return dirs
}

// findWritable returns the nearest .tasks. If there is none, it returns the location for a new one, and the project's
// other plans in ExternalPlans.
func (s search) findWritable() (Result, error) {
	result, found, err := s.findTaskDir()
	if !found {
		result = s.selectNewTaskDir()
		result.ExternalPlans = slices.DeleteFunc(findExternalPlans(s.listProjectDirs()), func(plan PlanInfo) bool { return plan.IsInactive })
		if len(result.ExternalPlans) == 0 {
			result.ExternalPlans, _ = s.findSessionLists()
			result.search = &s
		}
	}
	result.gitErr = s.gitErr
	return result, err
}

// findTaskDir returns the nearest .tasks. The main worktree's precedes any above the linked worktree.
func (s search) findTaskDir() (result Result, found bool, err error) {
	for i, dir := range s.dirs {
		if taskDir := filepath.Join(dir, format.TaskDirName); safefile.IsDir(taskDir) {
			result, err = s.resolveOwnTaskDir(taskDir)
			return result, true, err
		}
		if dir != s.link.root {
			continue
		}
		for _, mainDir := range s.mapToMain(s.dirs[:i+1]) {
			if taskDir := filepath.Join(mainDir, format.TaskDirName); safefile.IsDir(taskDir) {
				result, err = resolveTaskDir(taskDir, SourceMainWorktree)
				return result, true, err
			}
		}
	}
	return Result{}, false, nil
}

// resolveOwnTaskDir returns the main worktree's plan if taskDir is a checked-out copy of it, and otherwise taskDir.
func (s search) resolveOwnTaskDir(taskDir string) (Result, error) {
	mainDir := s.link.mapToMain(taskDir)
	if mainDir == "" || !safefile.IsDir(mainDir) || isSameFile(mainDir, taskDir) || !isCommitted(taskDir) {
		return resolveTaskDir(taskDir, SourceDirect)
	}
	result, err := resolveTaskDir(mainDir, SourceMainWorktree)
	result.CopyDir = filepath.Join(taskDir, strings.TrimPrefix(result.Dir, mainDir))
	return result, err
}

// selectNewTaskDir returns the location for the project's first plan: the nearest directory of the repository that has
// an agent's directory, or else the repository root. In a linked worktree it is the corresponding directory of the main
// worktree, so that all worktrees share the plan and removing one does not delete it.
func (s search) selectNewTaskDir() Result {
	project := s.dirs[0]
	if dirs, isRepository := s.listCheckoutDirs(); isRepository {
		project = dirs[len(dirs)-1]
		if index := slices.IndexFunc(dirs, hasAgentDir); index >= 0 {
			project = dirs[index]
		}
	}
	result := Result{PlanInfo: PlanInfo{Name: format.TaskDirName}}
	if mainProject := s.link.mapToMain(project); !s.isExplicit && mainProject != "" && safefile.IsDir(mainProject) && !hasTeamDir(project) {
		project, result.Source = mainProject, SourceMainWorktree
	}
	result.Dir = filepath.Join(project, format.TaskDirName)
	return result
}

func hasAgentDir(dir string) bool { return hasTeamDir(dir) || hasAnyDir(dir, clientDirNames) }

func hasTeamDir(dir string) bool { return hasAnyDir(dir, teamDirNames) }

func hasAnyDir(dir string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return safefile.IsDir(filepath.Join(dir, name)) })
}

// listCheckoutDirs returns s.dirs up to the checkout root. It excludes the home directory and its ancestors, unless the
// search starts there.
func (s search) listCheckoutDirs() (dirs []string, isRepository bool) {
	home, _ := os.UserHomeDir()
	for i, dir := range s.dirs {
		if i > 0 && (dir == home || dir == filepath.Dir(dir)) {
			return s.dirs[:i], false
		}
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return s.dirs[:i+1], true
		}
	}
	return s.dirs, false
}

// listProjectDirs returns the checkout's directories, followed by their equivalents in the main worktree.
func (s search) listProjectDirs() []string {
	dirs, _ := s.listCheckoutDirs()
	return slices.Concat(dirs, s.mapToMain(dirs))
}

func (s search) mapToMain(dirs []string) (mainDirs []string) {
	for _, dir := range dirs {
		if mainDir := s.link.mapToMain(dir); mainDir != "" {
			mainDirs = append(mainDirs, mainDir)
		}
	}
	return mainDirs
}
