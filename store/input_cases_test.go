package store

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"taskboard/model"
	"taskboard/store/format"
	"taskboard/store/internal/taskfile"
)

// buildFilesWithKeys returns the unfinished tasks 1, 2 and 9, with the JSON members in keys added to task 2.
func buildFilesWithKeys(keys string) fileSet {
	return fileSet{
		"S-1.json": `{"id": 1, "title": "Build", "status": "todo"}`,
		"S-9.json": `{"id": 9, "title": "Epic", "status": "todo"}`,
		"S-2.json": `{"id": 2, "title": "Deploy", "status": "todo", ` + keys + `}`,
	}
}

func TestLoadParsesBlockerKeys(t *testing.T) {
	for keys, expectedBlockers := range map[string]string{
		`"dependencies": ["1"]`:                     "[1] {}",
		`"depends_on": 1`:                           "[1] {}",
		`"dependsOn": [{"taskId": 1}]`:              "[1] {}",
		`"blockedBy": [], "deps": [1]`:              "[1] {}",
		`"blockedBy": [9], "blocked_by": [1]`:       "[1 9] {}",
		`"deps": ["The API key"]`:                   "[] {deps The API key}",
		`"blockers": ["等待审批"]`:                      "[] {blockers 等待审批}",
		`"blockedBy": [[1]]`:                        "[] {blockedBy}",
		`"prerequisites": [1]`:                      "[] {prerequisites}",
		`"blocked": true`:                           "[] {blocked}",
		`"blocked_reason": "No key yet"`:            "[] {blocked_reason No key yet}",
		`"links": [{"type": "is_blocked_by"}]`:      "[] {links}",
		`"links": ["https://example.com/a"]`:        "[] {}",
		`"block_by": [], "blocked": false`:          "[] {}",
		`"dependents": [1], "unblocks": [1]`:        "[] {}",
		`"dependencies": null, "waiting_for": null`: "[] {}",

		`"links": [{"target_id": 1, "type": "blocked_by"}, {"target_id": 9, "type": "parent"}]`: "[1] {}",
		`"blockers": [{"id": "B1", "description": "Needs the key", "status": "unresolved"}]`:    "[] {blockers Needs the key}",
		`"blockers": [{"description": "Needs the key", "status": "resolved"}]`:                  "[] {}",
	} {
		n := loadSnapshot(t, buildFilesWithKeys(keys).writeTempDir(t)).Graph.Node("2")
		externalBlocker := strings.TrimSpace(n.Task.ExternalBlocker.Key + " " + n.Task.ExternalBlocker.Reason)
		assertEqual(t, keys, fmt.Sprintf("%v {%s}", n.ListUnmetBlockers(), externalBlocker), expectedBlockers)
		assertEqual(t, keys+" is ready", n.IsReady(), expectedBlockers == "[] {}")
	}
}

func TestEdgesAreRemovedFromAnyKeyAndAddedOnlyToIDLists(t *testing.T) {
	const parent = `{"target_id": 9, "type": "parent"}`
	for _, c := range []struct{ before, afterRemoval, afterAddition string }{
		{`"deps": [1]`, `"deps": []`, `"deps": [1, 9]`},
		{`"blockedBy": [], "deps": [1]`, `"blockedBy": [], "deps": []`, `"blockedBy": [9], "deps": [1]`},
		{`"deps": [{"taskId": 1}]`, `"deps": []`, ""},
		{`"links": [{"target_id": 1, "type": "blocked_by"}, ` + parent + `]`, `"links": [` + parent + `]`, ""},
	} {
		st := Open(buildFilesWithKeys(c.before).writeTempDir(t), Options{})
		receipt := mustApply(t, st, model.Unblock{ID: "2", Blockers: []model.ID{"1"}})
		assertFiles(t, st.Dir(), buildFilesWithKeys(c.afterRemoval))
		_, err := st.Undo(t.Context(), receipt)
		requireNoError(t, err)
		assertFiles(t, st.Dir(), buildFilesWithKeys(c.before))
		_, err = tryApply(st, model.Block{ID: "2", Blockers: []model.ID{"9"}})
		assertEqual(t, c.before+" is rejected", err != nil, c.afterAddition == "")
		if err == nil {
			assertFiles(t, st.Dir(), buildFilesWithKeys(c.afterAddition))
		}
	}
}

func TestLoadNormalizesStatusSynonyms(t *testing.T) {
	for statusName, expected := range map[string]string{
		"Finished": "2 frees", "closed": "2 frees", "complete": "2 frees", "ＤＯＮＥ.": "2 frees", "已完成": "2 frees",
		"On Hold": "0 ", "failed": "0 ", "backlog": "0 ", "review": "1 ", "wontfix": "2 ", "to do": "0 ready",
	} {
		files := buildChain(2)
		files[formatNumberedName(1)] = formatNumberedTask(1, model.Status(statusName))
		g := loadSnapshot(t, files.writeTempDir(t)).Graph
		effect := map[bool]string{true: "ready"}[g.Node("1").IsReady()] + map[bool]string{true: "frees"}[g.Node("2").IsReady()]
		assertEqual(t, statusName, fmt.Sprint(g.Task("1").Status.Phase(), " ", effect), expected)
	}
}

func TestCompleteWritesOnlyKnownStatusName(t *testing.T) {
	formatTitledTask := func(id int, status string) string {
		return fmt.Sprintf(`{"id": "%d", "title": "T", "status": %q, "dependencies": []}`, id, status)
	}
	for _, c := range []struct{ first, second, expectedStatus string }{
		{formatNumberedTask(1, "pending"), formatNumberedTask(2, "Done"), "completed"},
		{formatNumberedTask(1, "todo"), formatNumberedTask(2, "done"), "done"},
		{formatNumberedTask(1, "open"), formatNumberedTask(2, "in_progress"), ""},
		{formatTitledTask(1, "New"), formatTitledTask(2, "Finished"), "Finished"},
		{formatTitledTask(1, "pending"), formatTitledTask(2, "pending"), ""},
	} {
		files := fileSet{formatNumberedName(1): c.first, formatNumberedName(2): c.second}
		st := Open(files.writeTempDir(t), Options{})
		_, err := tryApply(st, newCompleteEdit("1"))
		if c.expectedStatus == "" {
			unknownStatusErr, _ := errors.AsType[format.UnknownStatusWordError](err)
			assertEqual(t, c.first, unknownStatusErr.Status, model.Completed)
			assertFiles(t, st.Dir(), files)
			c.expectedStatus = "shipped"
			_, err = st.Apply(t.Context(), Request{Edit: newCompleteEdit("1"), StatusNames: map[model.Status]string{model.Completed: c.expectedStatus}})
		}
		requireNoError(t, err)
		assertEqual(t, c.first+" gets "+c.expectedStatus, strings.Contains(readFiles(t, st.Dir())[formatNumberedName(1)], `"`+c.expectedStatus+`"`), true)
		assertEqual(t, "read back", loadSnapshot(t, st.Dir()).Graph.Task("1").Status, model.Completed)
	}
}

func TestEditPreservesNativeFieldStyle(t *testing.T) {
	const nativeFields = `"priority": "P2", "assigned_to": "ana", "timeout": "30 minutes", "retries": 2.0`
	st := Open(buildFilesWithKeys(nativeFields).writeTempDir(t), Options{})
	task := loadSnapshot(t, st.Dir()).Graph.Task("2")
	assertEqual(t, "read", fmt.Sprintln(task.Priority, task.Owner, task.Timeout, task.Retries, task.Extra), "normal ana 30m 2 \n")
	mustApply(t, st, model.Sequence{
		model.Amend{ID: "2", Priority: new(model.Urgent), Timeout: new(model.Duration(0)), Retries: new(3)},
		model.Assign{ID: "2", Owner: "bo"},
	})
	assertFiles(t, st.Dir(), buildFilesWithKeys(`"priority": "P0", "assigned_to": "bo", "timeout": "0s", "retries": 3`))

	st = Open(buildFilesWithKeys(`"priority": "High", "timeout": 30`).writeTempDir(t), Options{})
	task = loadSnapshot(t, st.Dir()).Graph.Task("2")
	assertEqual(t, "a bare number", fmt.Sprint(task.Timeout, format.ListExtraFields(task)), "0s [{timeout 30}]")
	_, err := tryApply(st, model.Amend{ID: "2", Priority: new(model.Urgent)})
	assertErrorContains(t, err, "value for urgent")
	_, err = tryApply(st, model.Assign{ID: "2", Owner: "bo"})
	assertErrorContains(t, err, "no key for the owner")
}

func TestLoadReportsSkippedFilesWhenNoTasksExist(t *testing.T) {
	files := fileSet{"index.json": `{"tasks": [{"id": 1}]}`, "state.json": `{"next": 1}`, "notes.md": "#"}
	dir := files.writeTempDir(t)
	fileErrors := loadSnapshot(t, dir).FileErrors
	assertEqual(t, "file errors", len(fileErrors), 2)
	assertErrorContains(t, &fileErrors[0], "index.json", "contains a list of tasks")
	assertErrorContains(t, &fileErrors[1], "state.json", `has no "id"`)

	fileSet{"deploy.json": `{"id": "deploy", "title": "Deploy", "status": "todo",}`, formatNumberedName(1): formatNumberedTask(1, "pending")}.writeTo(t, dir)
	fileErrors = loadSnapshot(t, dir).FileErrors
	assertEqual(t, "file errors with a valid task", len(fileErrors), 1)
	assertErrorContains(t, &fileErrors[0], "deploy.json", "trailing comma")
}

func TestShortIDsSplitAtWordBoundaries(t *testing.T) {
	shortIDByID := map[model.ID]string{
		"task-login-form": "login-form", "task-logout-form": "logout-form", "add-oauth2": "oauth2", "authentication": "authentication",
		"task_0995f56f": "f56f", "T-00000001-5c1e-4b7a-9d2f-6a0e8c3b1f47": "1f47", "task_1783745267_5084": "5084",
	}
	var tasks []*model.Task
	for id := range maps.Keys(shortIDByID) {
		tasks = append(tasks, &model.Task{ID: id})
	}
	g := model.NewGraph(tasks...)
	for id, shortID := range shortIDByID {
		assertEqual(t, "short form", g.ShortenID(id), shortID)
		resolvedID, err := g.Resolve(model.ID(shortID))
		requireNoError(t, err)
		assertEqual(t, "resolved ID", resolvedID, id)
	}
}

func formatGraph(g *model.Graph) string {
	var parts []string
	for _, n := range g.Nodes() {
		parts = append(parts, fmt.Sprint(n.ID, " ", n.Task.Status, n.Task.BlockedBy, map[bool]string{true: " ready"}[n.IsReady()]))
	}
	return strings.Join(parts, "; ")
}

func TestLoadSingleFilePlans(t *testing.T) {
	const first, second = `{"id": 1, "title": "A", "status": "done"}`, `{"id": 2, "title": "B", "status": "open", "dependencies": [1]}`
	const expectedGraph = "1 completed[]; 2 pending[1] ready"
	const subtasks = `"subtasks": [{"id": 1, "status": "done"}, {"id": 2, "dependencies": [1]}, {"id": 3, "dependencies": ["1.2"]}]`
	for _, c := range []struct{ planSelector, contents, formatName, expected, expectedError string }{
		{"", `[` + first + `,` + second + `]`, "plain", expectedGraph, ""},
		{"", "\ufeff" + `{"tasks": {"1": ` + first + `, "2": ` + second + `}}`, "plain", expectedGraph, ""},
		{"", `{"nextId": 3, "tasks": [` + first + `,` + second + `]}`, "pi", expectedGraph, ""},
		{"", `[` + second + `, {"id": 1}]`, "plain", "2 pending[1]", `entry 2 has no "status"`},
		{"", `[` + first + `,` + second + `, {"id": 1, "status": "backlog"}]`, "plain", "1 backlog[]; 2 pending[1]", "several tasks with the id 1"},
		{"", `{"version": "2.0.0"}`, "plain", "", "is not a task list"},
		{"", `[` + first + `,`, "plain", "", "truncated"},
		{"", `{"a": {"tasks": []}, "master": {"tasks": [{"id": 1, "status": "in-progress", ` + subtasks + `}]}}`, "taskmaster",
			"1 in_progress[]; 1.1 completed[]; 1.2 pending[1.1] ready; 1.3 pending[1.2]", ""},
		{"tasks.json#a", `{"a": {"tasks": [{"id": 1, ` + subtasks + `}]}, "master": {"tasks": []}}`, "taskmaster",
			"1 pending[] ready; 1.1 completed[]; 1.2 pending[1.1]; 1.3 pending[1.2]", ""},
		{"tasks.json#b", `{"a": {"tasks": []}}`, "plain", "", `has no tag "b"; it has a`},
		{"", `[` + first + `,` + strings.Repeat(" ", 2*taskfile.MaxSize) + second + `]`, "plain", expectedGraph, ""},
		{"", `[` + strings.Repeat("0,", format.MaxTasks) + `0]`, "plain", "", "exceeds the limit"},
	} {
		files := fileSet{format.PlanFileName: c.contents}
		st := Open(files.writeTempDir(t), Options{PlanSelector: c.planSelector})
		backdateFile(t, filepath.Join(st.Dir(), format.PlanFileName))
		snapshot, err := st.Load()
		requireNoError(t, err)
		assertEqual(t, "tasks", formatGraph(snapshot.Graph), c.expected)
		assertEqual(t, "format", snapshot.Format.Name, c.formatName)
		assertEqual(t, "has a file error for "+c.expectedError, len(snapshot.FileErrors) > 0, c.expectedError != "")
		if c.expectedError != "" {
			assertErrorContains(t, &snapshot.FileErrors[0], c.expectedError)
		}
		_, err = tryApply(st, model.Create{Subject: "C"})
		assertErrorContains(t, err, "read-only")
		assertFiles(t, st.Dir(), files)
	}
}

func TestWatchSingleFilePlan(t *testing.T) {
	buildPlanFile := func(tasks ...string) fileSet {
		return fileSet{format.PlanFileName: `{"tasks": [` + strings.Join(tasks, ",") + `]}`}
	}
	dir := fileSet{}.writeTempDir(t)
	b := startWatchingBoard(t, dir)
	waitForGraph := func(tasks string) { b.waitUntil(tasks, func() bool { return formatGraph(b.graph) == tasks }) }
	buildPlanFile(formatNumberedTask(1, "pending"), formatNumberedTask(2, "pending", 1)).writeTo(t, dir)
	waitForGraph("1 pending[] ready; 2 pending[1]")
	unchangedTask := b.graph.Task("2")
	fileSet{format.PlanFileName: `{"tasks": [`}.writeTo(t, dir)
	buildPlanFile(formatNumberedTask(1, "done"), formatNumberedTask(2, "pending", 1)).writeTo(t, dir)
	waitForGraph("1 completed[]; 2 pending[1] ready")
	assertEqual(t, "a task that did not change is the same", b.graph.Task("2"), unchangedTask)
	fileSet{format.PlanFileName: `{"tasks": [`}.writeTo(t, dir)
	b.waitUntil("the file error is reported", func() bool { return len(b.FileErrors) == 1 && len(b.graph.Nodes()) == 0 })
	buildPlanFile(formatNumberedTask(2, "pending")).writeTo(t, dir)
	waitForGraph("2 pending[] ready")
	requireNoError(t, os.Remove(filepath.Join(dir, format.PlanFileName)))
	waitForGraph("")
}
