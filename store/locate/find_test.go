package locate

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"taskboard/internal/safefile"
)

const (
	taskJSON = `{"id": "1", "subject": "A", "status": "pending"}`
	planJSON = `{"tasks": [` + taskJSON + `]}`
)

// setUpTempHome creates a home directory containing files, and changes to ~/shop. PROJECT in file contents is replaced
// with that directory's quoted path.
func setUpTempHome(t *testing.T, files map[string]string) (home string) {
	t.Helper()
	home = safefile.ResolveSymlinks(t.TempDir())
	for _, envVar := range strings.Fields(`TASKBOARD_DIR CLAUDE_CONFIG_DIR CLAUDE_CODE_SESSION_ID CLAUDE_CODE_TASK_LIST_ID QWEN_HOME GEMINI_CLI_HOME XDG_CONFIG_HOME
		OPENCODE_CONFIG_DIR ULTRAWORK_TASK_LIST_ID KODE_CONFIG_DIR KODE_TASK_LIST_ID CLAWTEAM_DATA_DIR OMX_TEAM_STATE_ROOT PI_TASKS
		PI_CODING_AGENT_DIR TASKMASTER_TAG`) {
		t.Setenv(envVar, "")
	}
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	project := filepath.Join(home, "shop")
	writeFile(t, filepath.Join(project, "src", "main.go"), "")
	for name, contents := range files {
		writeFile(t, filepath.Join(home, name), strings.ReplaceAll(contents, "PROJECT", fmt.Sprintf("%q", project)))
	}
	t.Chdir(project)
	return home
}

func formatRelativePaths(home string, plans ...PlanInfo) string {
	var paths []string
	for _, plan := range plans {
		paths = append(paths, filepath.ToSlash(plan.Path()[len(home)+1:]))
	}
	slices.Sort(paths)
	return strings.Join(paths, " ")
}

func TestFindLocatesPlanInEachLayout(t *testing.T) {
	type files = map[string]string
	const roster = `{"members": [{"name": "ana", "cwd": PROJECT}]}`
	for expected, layout := range map[string]files{
		"shop/.tasks": {
			"shop/.vscode/tasks.json": planJSON, "shop/tasks.json": `{"tasks": [{"label": "build"}]}`, "shop/.pi/tasks/tasks.json": `{"tasks": []}`,
			".claude/tasks/other/1.json": taskJSON, ".config/opencode/tasks/shop/.lock": "",
		},
		".gemini/tmp/shop-1/s1/tracker": {
			".gemini/projects.json": `{"projects": {PROJECT: "shop-1"}}`, ".gemini/tmp/shop-1/s1/tracker/a1b2c3.json": taskJSON,
			".gemini/tmp/shop-1/chats/a.json": "{}", ".gemini/tmp/shop/s2/tracker/a1b2c3.json": taskJSON,
		},
		".config/opencode/tasks/shop":              {".config/opencode/tasks/shop/T-1.json": taskJSON},
		".qwen/tasks/backend":                      {".qwen/teams/backend/config.json": roster, ".qwen/tasks/backend/1.json": taskJSON},
		".claude/tasks/backend":                    {".claude/teams/backend/config.json": roster, ".claude/tasks/backend/1.json": taskJSON},
		"shop/.omc/state/team/a/tasks":             {"shop/.omc/state/team/a/tasks/task-1.json": taskJSON},
		"shop/.pi/tasks/tasks-s1.json":             {"shop/.pi/tasks/tasks-s1.json": planJSON},
		"shop/tasks.json":                          {"shop/tasks.json": planJSON},
		"shop/.taskmaster/tasks/tasks.json#master": {"shop/.taskmaster/tasks/tasks.json": `{"a": ` + planJSON + `, "master": ` + planJSON + `}`},
		"shop/.tasks/tasks": {
			"shop/.tasks/index.json": planJSON, "shop/.tasks/tasks/00001.json": taskJSON, "shop/.tasks/archive/00002.json": taskJSON, "shop/tasks.json": planJSON,
		},
		"shop/.tasks/api shop/.tasks/web/stories":      {"shop/.tasks/api/1.json": taskJSON, "shop/.tasks/web/stories/a.json": taskJSON},
		"shop/.omx/state/team/a/tasks shop/tasks.json": {"shop/.omx/state/team/a/tasks/task-1.json": taskJSON, "shop/tasks.json": planJSON},
	} {
		t.Run(expected, func(t *testing.T) {
			home := setUpTempHome(t, layout)
			for _, pathArg := range []string{"", "~/shop"} {
				found, err := Find(pathArg)
				plans := []PlanInfo{found.PlanInfo}
				if ambiguousErr, ok := errors.AsType[*AmbiguousPlanError](err); ok {
					plans = ambiguousErr.Plans
				} else if err != nil || found.Notice().IsZero() != (expected == "shop/.tasks") {
					t.Fatalf("%q: error %v, notice %q", pathArg, err, found.Notice())
				}
				if got := formatRelativePaths(home, plans...); got != expected {
					t.Fatalf("%q finds %s", pathArg, got)
				}
				if reopened, err := Find(plans[0].Path()); reopened.Path() != plans[0].Path() {
					t.Errorf("Find(plan.Path()) returned %s, %v", reopened.Path(), err)
				}
				if ownResult, _ := FindWritable(pathArg); found.Source == SourceExternalProgram && (formatRelativePaths(home, ownResult.PlanInfo) != "shop/.tasks" || len(ownResult.ExternalPlans) != 1) {
					t.Errorf("FindWritable returned %+v", ownResult)
				}
			}
		})
	}
}

func TestListProjectAndGlobalPlans(t *testing.T) {
	home := setUpTempHome(t, map[string]string{
		"shop/.tasks/task_1.json": taskJSON, "shop/.taskmaster/tasks/tasks.json": `{"a": ` + planJSON + `, "master": ` + planJSON + `}`,
		".kode/tasks/a/1.json": taskJSON, ".clawteam/tasks/a/task-0a000001.json": taskJSON, ".omo/runtime/a/tasks/1.json": taskJSON,
		".pi/tasks/a.json": planJSON, ".claude/tasks/empty/.lock": "",
	})
	const expectedProjectPlans = "shop/.taskmaster/tasks/tasks.json#a shop/.taskmaster/tasks/tasks.json#master shop/.tasks"
	if got := formatRelativePaths(home, ListProjectPlans(filepath.Join(home, "shop", "src"))...); got != expectedProjectPlans {
		t.Errorf("ListProjectPlans returned %s", got)
	}
	if got := formatRelativePaths(home, ListGlobalPlans()...); got != ".clawteam/tasks/a .kode/tasks/a .omo/runtime/a/tasks .pi/tasks/a.json" {
		t.Errorf("ListGlobalPlans returned %s", got)
	}
}
