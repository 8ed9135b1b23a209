package locate

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"taskboard/internal/git"
)

// setUpRepository creates the repository ~/shop, with files in its first commit.
func setUpRepository(t *testing.T, files map[string]string) (home string) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	home = setUpTempHome(t, files)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	writeFile(t, filepath.Join(home, ".gitconfig"), "[user]\nname = Test\nemail = test@example.invalid\n[protocol \"file\"]\nallow = always\n")
	runGit(t, home, "shop", "init -b main", "add -A", "commit -m First")
	return home
}

func runGit(t *testing.T, home, dir string, commands ...string) {
	t.Helper()
	for _, command := range commands {
		if _, err := (git.Client{Dir: filepath.Join(home, dir)}).Run(t.Context(), strings.Fields(command)...); err != nil {
			t.Fatal(err)
		}
	}
}

// assertPlanFrom checks the plan that Find selects in workingDir. Both paths are relative to home.
func assertPlanFrom(t *testing.T, home, workingDir, expected string) Result {
	t.Helper()
	t.Chdir(filepath.Join(home, workingDir))
	found, err := Find("")
	if err != nil || formatRelativePaths(home, found.PlanInfo) != expected {
		t.Errorf("from %s the plan is %s, %v; expected %s", workingDir, found.Path(), err, expected)
	}
	return found
}

var committedPlan = map[string]string{"shop/.tasks/1.json": taskJSON}

func TestMainWorktreePlanOverridesCommittedCopy(t *testing.T) {
	home := setUpRepository(t, committedPlan)
	runGit(t, home, "shop", "worktree add ../分支", "worktree add nested")
	for _, workingDir := range []string{"分支", "分支/src", "shop/nested"} {
		if found := assertPlanFrom(t, home, workingDir, "shop/.tasks"); !strings.Contains(found.Notice().String(), "not this worktree's copy") {
			t.Errorf("the notice is %q", found.Notice())
		}
	}
	for pathArg, expected := range map[string]string{".": "shop/.tasks", ".tasks": "shop/nested/.tasks"} {
		if found, _ := Find(pathArg); formatRelativePaths(home, found.PlanInfo) != expected {
			t.Errorf("the path %q selects %s; expected %s", pathArg, found.Path(), expected)
		}
	}
}

func TestUntrackedPlanInWorktreeOverridesMainWorktreePlan(t *testing.T) {
	home := setUpRepository(t, nil)
	runGit(t, home, "shop", "worktree add ../fix")
	assertPlanFrom(t, home, "fix/src", "shop/.tasks")
	writeFile(t, filepath.Join(home, ".tasks", "1.json"), taskJSON)
	writeFile(t, filepath.Join(home, "shop", ".tasks", "1.json"), taskJSON)
	assertPlanFrom(t, home, "fix/src", "shop/.tasks")
	writeFile(t, filepath.Join(home, "fix", ".tasks", "1.json"), taskJSON)
	assertPlanFrom(t, home, "fix/src", "fix/.tasks")
}

func TestWorktreesOfBareRepositoryShareOnePlan(t *testing.T) {
	home := setUpRepository(t, committedPlan)
	runGit(t, home, ".", "clone --bare shop bare.git")
	runGit(t, home, "bare.git", "worktree add ../b", "worktree add ../a")
	backdateFile(t, filepath.Join(home, "b", ".git"))
	assertPlanFrom(t, home, "a", "b/.tasks")
	assertPlanFrom(t, home, "b", "b/.tasks")
	runGit(t, home, "bare.git", "worktree add ../trunk main")
	for _, workingDir := range []string{"a", "b", "trunk"} {
		assertPlanFrom(t, home, workingDir, "trunk/.tasks")
	}
}

func TestCopiesOfSubmoduleShareOnePlan(t *testing.T) {
	home := setUpRepository(t, committedPlan)
	runGit(t, home, ".", "init -b main super")
	runGit(t, home, "super", "submodule add ../shop lib", "commit -m First", "worktree add ../super-fix")
	assertPlanFrom(t, home, "super/lib", "super/lib/.tasks")
	runGit(t, home, "super-fix", "submodule update --init")
	runGit(t, home, "super/lib", "worktree add ../../lib-fix")
	for _, workingDir := range []string{"super/lib/src", "lib-fix", "super-fix/lib"} {
		assertPlanFrom(t, home, workingDir, "super/lib/.tasks")
	}
}

func TestNewPlanIsInNearestAgentDirOrRepositoryRoot(t *testing.T) {
	home := setUpRepository(t, map[string]string{"shop/bot/.team/config.json": "{}", "shop/web/.claude/settings.json": "{}", "notes/drafts/a.txt": ""})
	assertPlanFrom(t, home, "shop/src", "shop/.tasks")
	assertPlanFrom(t, home, "shop/bot", "shop/bot/.tasks")
	assertPlanFrom(t, home, "shop/web", "shop/web/.tasks")
	runGit(t, home, ".", "init")
	assertPlanFrom(t, home, "notes/drafts", "notes/drafts/.tasks")
}

func TestMissingGitAffectsOnlyLinkedWorktrees(t *testing.T) {
	home := setUpRepository(t, committedPlan)
	runGit(t, home, "shop", "worktree add ../fix")
	t.Setenv("PATH", t.TempDir())
	if found := assertPlanFrom(t, home, "shop", "shop/.tasks"); !found.Notice().IsZero() {
		t.Errorf("the main worktree has the notice %q", found.Notice())
	}
	if found := assertPlanFrom(t, home, "fix", "fix/.tasks"); !strings.Contains(found.Notice().String(), "could not locate the main worktree") {
		t.Errorf("the notice is %q", found.Notice())
	}
}

func TestOnlyTasksAddedInWorktreeMakeItsCopyDiverge(t *testing.T) {
	home := setUpRepository(t, committedPlan)
	runGit(t, home, "shop", "worktree add ../fix")
	copyDir, mainDir := filepath.Join(home, "fix", ".tasks"), filepath.Join(home, "shop", ".tasks")
	writeTask := func(dir, subject string) {
		writeFile(t, filepath.Join(dir, "2.json"), `{"id": "2", "subject": "`+subject+`", "status": "pending"}`)
	}
	if err := os.Remove(filepath.Join(mainDir, "1.json")); err != nil {
		t.Fatal(err)
	}
	if err := checkWorktreeCopy(copyDir, mainDir); err != nil {
		t.Errorf("after a deletion in the main worktree: %v", err)
	}
	writeTask(copyDir, "Branch task")
	assertErrorContains(t, checkWorktreeCopy(copyDir, mainDir), "task 2")
	runGit(t, home, "fix", "add -A", "commit -m Second")
	writeTask(mainDir, "Another task")
	assertErrorContains(t, checkWorktreeCopy(copyDir, mainDir), "--dir")
	writeTask(mainDir, "Branch task")
	if err := checkWorktreeCopy(copyDir, mainDir); err != nil {
		t.Errorf("with the same task in both: %v", err)
	}
}
