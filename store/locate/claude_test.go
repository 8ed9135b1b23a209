package locate

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"taskboard/store/format"
)

// writeClaudeSession writes the transcript of session id, started in ~/dir, and a list with one task if hasTasks.
func writeClaudeSession(t *testing.T, home, dir, id string, hasTasks bool) {
	t.Helper()
	workingDir := filepath.Join(home, dir)
	writeFile(t, filepath.Join(workingDir, "README.md"), "")
	slug := regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(workingDir, "-")
	writeFile(t, filepath.Join(home, ".claude", "projects", slug, id+".jsonl"), fmt.Sprintf("{\"type\":\"mode\"}\n{\"type\":\"user\",\"cwd\":%q}\n", workingDir))
	if hasTasks {
		writeFile(t, filepath.Join(format.ClaudeTasksDir(), id, "1.json"), taskJSON)
	}
}

// markSessionRunning records id as the current session of process pid.
func markSessionRunning(t *testing.T, home, dir, id string, pid int) {
	t.Helper()
	contents := fmt.Sprintf(`{"pid":%d,"sessionId":%q,"cwd":%q}`, pid, id, filepath.Join(home, dir))
	writeFile(t, filepath.Join(home, ".claude", "sessions", fmt.Sprint(pid, ".json")), contents)
}

func assertClaudeList(t *testing.T, expected string) {
	t.Helper()
	if found, err := FindClaudeList(""); found.Name != expected {
		t.Errorf("the list is %q, %v; expected %q", found.Name, err, expected)
	}
}

func TestClaudeListBelongsToProject(t *testing.T) {
	// Each pair of paths has the same slug, or one slug is a prefix of the other.
	for project, otherProject := range map[string]string{"商店": "博客", "shop.v2": "shop-v2", "shop": "shop-admin"} {
		home := setUpTempHome(t, nil)
		writeClaudeSession(t, home, otherProject, "other", true)
		markSessionRunning(t, home, otherProject, "other", os.Getpid())
		writeFile(t, filepath.Join(home, project, "src", "main.go"), "")
		t.Chdir(filepath.Join(home, project, "src"))
		_, err := FindClaudeList("")
		assertErrorContains(t, err, "--claude=LIST")
		for _, id := range []string{"earlier", "own"} {
			writeClaudeSession(t, home, project, id, true)
		}
		backdateFile(t, filepath.Join(format.ClaudeTasksDir(), "earlier", "1.json"))
		assertClaudeList(t, "own")
		assertPlanFrom(t, home, project, ".claude/tasks/own")
		if found, _ := FindWritable(""); formatRelativePaths(home, found.PlanInfo) != project+"/.tasks" {
			t.Errorf("new tasks go to %s", found.Path())
		}
	}
}

func TestClaudeListCanBeNamed(t *testing.T) {
	home := setUpTempHome(t, map[string]string{"shop/.claude/settings.json": `{"env": {"CLAUDE_CODE_TASK_LIST_ID": "sprint"}}`})
	markSessionRunning(t, home, "shop", "session", os.Getpid())
	assertClaudeList(t, "sprint")
	t.Setenv(format.ClaudeListEnvVar, "my list")
	assertClaudeList(t, "my-list")
	_, err := FindClaudeList("../x")
	assertErrorContains(t, err, "../x")
}

func TestRunningSessionPrecedesEndedOnes(t *testing.T) {
	home := setUpTempHome(t, nil)
	writeClaudeSession(t, home, "shop", "ended", true)
	markSessionRunning(t, home, "shop", "killed", math.MaxInt32)
	assertClaudeList(t, "ended")
	markSessionRunning(t, home, "shop", "first", os.Getpid())
	assertClaudeList(t, "first")
	assertPlanFrom(t, home, "shop", "shop/.tasks")
	markSessionRunning(t, home, "shop", "second", os.Getppid())
	writeClaudeSession(t, home, "shop", "second", true)
	assertClaudeList(t, "second")
	writeClaudeSession(t, home, "shop", "first", true)
	_, err := FindClaudeList("")
	if _, isAmbiguous := errors.AsType[*AmbiguousPlanError](err); !isAmbiguous {
		t.Errorf("two running sessions with tasks give the error %v", err)
	}
	t.Setenv(claudeSessionEnvVar, "second")
	assertClaudeList(t, "second")
}

func TestClaudeSessionBelongsToItsCheckout(t *testing.T) {
	home := setUpRepository(t, nil)
	runGit(t, home, "shop", "worktree add nested")
	writeClaudeSession(t, home, "shop/src", "main", true)
	backdateFile(t, filepath.Join(format.ClaudeTasksDir(), "main", "1.json"))
	assertPlanFrom(t, home, "shop/nested", ".claude/tasks/main")
	writeClaudeSession(t, home, "shop/nested", "linked", true)
	assertPlanFrom(t, home, "shop/nested", ".claude/tasks/linked")
	assertPlanFrom(t, home, "shop", ".claude/tasks/main")
}

func TestFollowerTracksOneProcessThenTaskDir(t *testing.T) {
	home := setUpTempHome(t, nil)
	follower := assertPlanFrom(t, home, "shop", "shop/.tasks").NewFollower()
	assertPoll := func(expected string) {
		t.Helper()
		follower.Poll()
		if plan, hasMoved := follower.Poll(); formatRelativePaths(home, plan) != expected || hasMoved {
			t.Fatalf("the plan is %s and hasMoved is %v; expected %s", plan.Path(), hasMoved, expected)
		}
	}
	markSessionRunning(t, home, "shop", "first", os.Getpid())
	assertPoll("shop/.tasks")
	writeClaudeSession(t, home, "shop", "first", true)
	assertPoll(".claude/tasks/first")

	markSessionRunning(t, home, "blog", "other", os.Getppid())
	writeClaudeSession(t, home, "blog", "other", true)
	markSessionRunning(t, home, "shop", "cleared", os.Getpid())
	assertPoll(".claude/tasks/cleared")

	writeClaudeSession(t, home, "shop", "cleared", true)
	markSessionRunning(t, home, "shop", "second", os.Getppid())
	writeClaudeSession(t, home, "shop", "second", true)
	assertPoll(".claude/tasks/cleared")

	writeFile(t, filepath.Join(home, "shop", ".tasks", "1.json"), taskJSON)
	assertPoll("shop/.tasks")
	if !follower.IsFinal() {
		t.Error("IsFinal is false on an existing .tasks")
	}
}

func TestTitleAbbreviatesSessionID(t *testing.T) {
	for name, expected := range map[string]string{"73eb8893-60ef-4256-ba11-bdf4a4c821f9": "Claude Code 73eb8893", "sprint-12": "Claude Code sprint-12"} {
		if title := (PlanInfo{Name: name, Format: format.List}).Title(); title != expected {
			t.Errorf("the title of %s is %q", name, title)
		}
	}
}
