package locate

import (
	"os"
	"path/filepath"
	"testing"
)

func TestFollowerMovesFromWrittenPlanToNewTaskDir(t *testing.T) {
	project := t.TempDir()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("CLAUDE_CONFIG_DIR", t.TempDir())
	t.Setenv("TASKBOARD_DIR", "")
	t.Chdir(project)
	if err := os.WriteFile("fix_plan.md", []byte("- [ ] Add the cart\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	found, err := Find("")
	if err != nil || found.Title() != "Ralph fix_plan.md" {
		t.Fatalf("found %+v (%v)", found, err)
	}
	follower := found.NewFollower()
	if _, hasMoved := follower.Poll(); hasMoved || follower.IsFinal() {
		t.Error("the follower did not stay on the written plan")
	}
	if err := os.Mkdir(".tasks", 0o755); err != nil {
		t.Fatal(err)
	}
	if next, hasMoved := follower.Poll(); !hasMoved || filepath.Base(next.Dir) != ".tasks" {
		t.Errorf("the follower is on %+v", next)
	}
}
