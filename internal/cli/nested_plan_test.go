//go:build unix

package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// nestedPlan has a parent with a description (2), and a group (3) within it.
const nestedPlan = `Use only the standard library.

1. [x] Design the schema
2. [ ] Build the API
   Write the router in api.py.
   - [ ] Orders
     - [ ] Create
     - [ ] Cancel
`

func newNestedPlanProject(t *testing.T) *testProject {
	p := newTestProject(t)
	p.requireNoError(os.RemoveAll(filepath.Join(p.rootDir, ".tasks"))) // in a new directory, ids start at 1
	p.requireNoError(os.WriteFile(filepath.Join(p.rootDir, "plan.md"), []byte(nestedPlan), 0o644))
	return p
}

// assertContainsInOrder fails the test unless output contains expectedTexts in that order.
func assertContainsInOrder(t *testing.T, output string, expectedTexts ...string) {
	t.Helper()
	remainder := output
	for _, expected := range expectedTexts {
		var isFound bool
		if _, remainder, isFound = strings.Cut(remainder, expected); !isFound {
			t.Errorf("expected %q of %q in:\n%s", expected, expectedTexts, output)
			return
		}
	}
}

func TestGroupIsIdentifiedInImportShowRunAndReport(t *testing.T) {
	p := newNestedPlanProject(t)
	for _, flag := range []string{"--dry-run", ""} {
		assertContainsInOrder(t, p.runShell("taskboard import plan.md "+flag), "3: a parent with no description completes with its subtasks")
	}
	assertContainsInOrder(t, p.mustRun("show", "3"), "Completes with 4 and 5.", "no agent")
	assertContainsInOrder(t, p.runShell("taskboard run -j 1 -- true"), "Cancel: done", "3 Orders: done with its subtasks, no agent ran", "Build the API: done")
	assertContainsInOrder(t, p.mustRun("show", "3"), "Done with its subtasks.")
	assertContainsInOrder(t, p.mustRun("report"), "- `5` Cancel", "- `3` Orders (done with its subtasks, no agent ran)", "- `2`")
}

func TestNestedTaskIncludesItsParents(t *testing.T) {
	p := newNestedPlanProject(t)
	p.mustRun("import", "plan.md")
	expectedTexts := []string{"Build the API", "Write the router in api.py.", "Orders", "Use only the standard library."}
	_, parentsSection, _ := strings.Cut(p.mustRun("show", "4"), "Part of")
	assertContainsInOrder(t, parentsSection, expectedTexts...)
	assertContainsInOrder(t, p.mustRun("claim", "4", "--as", "ada", "--json"), append([]string{`"parents"`}, expectedTexts...)...)
	p.mustRun("done", "4")
	p.runShell(`taskboard run -- sh -c 'cat > prompt-$TASKBOARD_TASK'`)
	assertContainsInOrder(t, p.readProjectFile("prompt-5"), append([]string{"# Task 5: Cancel"}, expectedTexts...)...)
	if prompt := p.readProjectFile("prompt-2"); strings.Contains(prompt, "Part of") {
		t.Errorf("top-level task 2 has a parent:\n%s", prompt)
	}
}

func TestReportCountsAndNamesOnlyJobsThatRan(t *testing.T) {
	p := newNestedPlanProject(t)
	p.runShell("taskboard import plan.md; git init -q; git config user.name Test; git config user.email test@example.invalid; git add plan.md; git commit -qm Start")
	p.runShell(`taskboard claim 4 --as ada; taskboard release 4; taskboard run -j 1 --verify true -- sh -c 'cat > prompt-$TASKBOARD_TASK'`)
	report := p.mustRun("report")
	assertContainsInOrder(t, report, "`true` passed for 3 of 3 tasks", "Create (sh-1", "- sh-1: 3 tasks")
	if strings.Contains(report, "run-") || strings.Contains(report, "0 tasks") {
		t.Errorf("the report has a run's name or a worker without tasks:\n%s", report)
	}
}

func TestCommandsSuggestPlanFileWithoutTaskDirectory(t *testing.T) {
	p := newNestedPlanProject(t)
	p.runShell("git init -q; mkdir src")
	assertContainsInOrder(t, p.runShell("taskboard list"), "no task directory", "`taskboard plan.md`", "`taskboard import plan.md`")
	assertContainsInOrder(t, p.runShell("cd src; ! taskboard run -- true"), "`taskboard import ../plan.md`")
	if output := p.runShell("cd src; taskboard list --dir other/.tasks"); strings.Contains(output, "plan.md") {
		t.Errorf("plan.md is suggested for another project: %s", output)
	}
}

func TestGroupRunsAfterImportWithDescription(t *testing.T) {
	p := newNestedPlanProject(t)
	p.mustRun("import", "plan.md")
	editedPlan := strings.Replace(nestedPlan, "Orders\n", "Orders\n     Register both handlers.\n", 1)
	p.requireNoError(os.WriteFile(filepath.Join(p.rootDir, "plan.md"), []byte(editedPlan), 0o644))
	p.runShell(`taskboard import plan.md; taskboard run -- sh -c 'cat > prompt-$TASKBOARD_TASK'`)
	assertContainsInOrder(t, p.readProjectFile("prompt-3"), "# Task 3: Orders", "Register both handlers.")
}
