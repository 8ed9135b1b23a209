//go:build unix

package ui

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"taskboard/internal/i18n"
	"taskboard/internal/overview"
	"taskboard/model"
	"taskboard/store"
	"taskboard/store/format"
	"taskboard/store/locate"
	"taskboard/ui/action"
)

func TestBoardShowsPlanAndBlockers(t *testing.T) {
	t.Parallel()
	term := newTestProject(t).writeDiamondGraph().openBoard()
	term.waitForText("shop", "0 of 4 done", "1 ready", "Pending 4", "In Progress 0", "Done 0", "ready · blocks 2 tasks", "needs #2, #3")
	term.pressKeys("G").waitForSelection("4 Launch").waitForText("Can start once #2 and #3 are done; first #1.", "├─ ○ 2 Routes", "│  ╰─ ▸ 1 Schema")
	term.waitUntil("the window title", func() bool { return strings.Contains(term.readRawOutput(), ";0/4\a") })
}

func TestStatusUndoAndRedo(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	before, _ := os.ReadFile(p.taskPath(2))
	term := p.openBoard().waitForSelection("1 Schema")
	term.pressKeys("3").waitForText("#1 done, #2 and #3 are ready", "Done 1")
	if blockers := p.loadTask("2").BlockedBy; len(blockers) != 0 {
		t.Errorf("task 2 blockers = %v, expected none", blockers)
	}
	term.pressKeys("u").waitForText(`undid "#1 done`, "Done 0")
	if after, _ := os.ReadFile(p.taskPath(2)); string(after) != string(before) {
		t.Errorf("file after undo = %s, expected the original contents", after)
	}
	term.pressKeys(keyCtrlR).waitForText(`redid "#1 done`, "Done 1")
}

func TestConsecutiveCompletionsKeepCursorInColumn(t *testing.T) {
	t.Parallel()
	p := newTestProject(t)
	for id := 1; id <= 4; id++ {
		p.writeTask(id, fmt.Sprint("Job ", id), model.Pending, "")
	}
	p.openBoard().waitForSelection("1 Job 1").pressKeys("333").waitForText("Done 3").waitForSelection("▸ 4 Job 4")
}

func TestSelectionAndPromptSurviveExternalChanges(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	term := p.openBoard().waitForSelection("1 Schema").pressKeys("#3", keyEnter).waitForSelection("3 Pages").pressKeys("a").waitForText("Assign #3 Pages")
	p.writeTask(1, "Schema", model.InProgress, "ada")
	p.writeRawTask(3, `{"id": 3, "subject": "Pages", "description": "by the agent", "status": "pending", "blockedBy": [1], "owner": ""}`)
	term.waitForText("In Progress 1").pressKeys("jkq", keyEnter).waitForText("3 assigned to jkq", "idle agents skip").waitForSelection("3 Pages")
	if task := p.loadTask("3"); task.Owner != "jkq" || task.Description != "by the agent" {
		t.Errorf("task 3 = %+v", task)
	}
}

func TestPromptRejectsReplacedTaskAndPreservesInput(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	term := p.openBoard().waitForSelection("1 Schema").pressKeys("G").waitForSelection("4 Launch").pressKeys("a", "张三").waitForText("@张三")
	panicOnError(os.Remove(p.taskPath(4)))
	p.writeTask(4, "Something else", model.Pending, "")
	term.waitForText("Something else").pressKeys(keyEnter).waitForText("4 is now a different task", "@张三")
	if owner := p.loadTask("4").Owner; owner != "" {
		t.Errorf("owner of the new task = %q, expected none", owner)
	}
}

func TestStartBlockedTaskAndDeleteRequireConfirmation(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	term := p.openBoard().waitForSelection("1 Schema").pressKeys("j2").waitForText("2 waits for #1. Start it anyway?").pressKeys("n").waitForNoText("anyway")
	term.waitForSelection("2 Routes").pressKeys("2").waitForText("anyway").pressKeys("y").waitForText("2 started")
	term.pressKeys("#4", keyEnter, "D").waitForText("Delete #4 Launch?").pressKeys("y").waitForText("4 deleted", "of 3 done")
	term.waitForText("4 deleted (you)  Launch").pressKeys("U").waitForText("Restore a deleted task").pressKeys(keyEnter).waitForText("4 restored")
	if blockers := p.loadTask("4").BlockedBy; !slices.Equal(blockers, []model.ID{"2", "3"}) {
		t.Errorf("restored with blockers %v", blockers)
	}
}

func TestBlockerPickerReportsCycle(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	term := p.openBoard().waitForSelection("1 Schema").pressKeys("b", "lnch").waitForText("That would create a cycle: #1 -> #4 -> #2 -> #1")
	term.pressKeys(keyEnter).waitForText("#1 cannot wait for #4").pressKeys(keyEscape, "jb3", keyEnter).waitForText("#2 waits for #3", "needs #1, #3")
	term.pressKeys("b1", keyEnter).waitForText("2 no longer waits for #1")
	if blockers := p.loadTask("2").BlockedBy; !slices.Equal(blockers, []model.ID{"3"}) {
		t.Errorf("task 2 blockers = %v, expected [3]", blockers)
	}
}

func TestDependencyTreeNavigation(t *testing.T) {
	t.Parallel()
	term := newTestProject(t).writeDiamondGraph().openBoard().waitForSelection("1 Schema")
	term.pressKeys("G", keyTab, "jx").waitForText("2 no longer waits for #1").waitForNoText("│  ╰─ ▸ 1 Schema")
	term.pressKeys("g", keyEnter).waitForSelection("2 Routes")
}

func TestFilter(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	p.writeTask(5, "实现登录", model.InProgress, "Ada")
	term := p.openBoard().waitForText("Pending 4")
	term.pressKeys("/is:blocked").waitForText("Pending 3 of 4").pressKeys(" ROU").waitForText("1 found").waitForSelection("2 Routes")
	term.pressKeys(keyEscape, "/@ad 登录", keyEnter).waitForText("Pending 0 of 4", "In Progress 1 of 1")
	p.writeTask(6, "退出登录", model.InProgress, "Ada")
	term.waitForText("In Progress 2 of 2").pressKeys(keyEscape).waitForNoText(" of 4")
}

func TestCreateAndEditTaskFields(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	term := p.openBoard().waitForSelection("1 Schema").pressKeys("n", "写文档", keyTab, "one", keyEnter, "two", keyCtrlS).waitForText("999 added").waitForSelection("999 写文档")
	term.pressKeys("e", "!", keyEnter).waitForSelection("999 写文档!").pressKeys("m", "see the wiki", keyEnter).waitForText("note added")
	term.pressKeys("pu", keyEnter).waitForText("▲▲ 写文档!").pressKeys("T", "soon", keyEnter).waitForText("not a duration").pressKeys("\x15", "5m 2", keyEnter).waitForText("timeout 5m")
	term.pressKeys(keyEnter).waitForText("one", "two", "Conversation", "see the wiki", "urgent", "0 of 2 used")
	if task := p.loadTask("999"); !strings.HasPrefix(task.Description, "one\ntwo\n\n[note ") {
		t.Errorf("description %q", task.Description)
	}
}

func TestEditFormReportsConcurrentModification(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	term := p.openBoard().waitForSelection("1 Schema").pressKeys("e", keyTab, "mine").waitForText("mine")
	p.writeRawTask(1, `{"id": 1, "subject": "Schema", "description": "theirs", "status": "in_progress", "blockedBy": [], "owner": ""}`)
	term.waitForText("In Progress 1").pressKeys(keyCtrlS).waitForText("changed while you were editing", "mine")
	if description := p.loadTask("1").Description; description != "theirs" {
		t.Errorf("description %q", description)
	}
}

func TestEditInEditor(t *testing.T) {
	p := newTestProject(t).writeDiamondGraph()
	t.Setenv("TMPDIR", t.TempDir())
	t.Setenv("VISUAL", `printf 'Schema v2\r\n\r\nfrom the editor\r\n' >`)
	term := p.openBoard().waitForSelection("1 Schema").pressKeys("n", "Unrelated", keyEscape).waitForText("not saved").pressKeys("E").waitForSelection("1 Schema v2")
	if description := p.loadTask("1").Description; description != "from the editor" {
		t.Errorf("description %q", description)
	}
	term.waitUntil("removal of the draft file", func() bool { entries, _ := os.ReadDir(os.TempDir()); return len(entries) == 0 })
	term.pressKeys("n").waitForText("Unrelated")
}

func TestReleaseOwnerReleasesAllOwnedTasks(t *testing.T) {
	t.Parallel()
	p := newTestProject(t)
	p.writeTask(1, "One", model.InProgress, "ada")
	p.writeTask(2, "Two", model.InProgress, "ada")
	p.writeTask(3, "Three", model.InProgress, "bo")
	p.openBoard().waitForSelection("1 One").pressKeys("R").waitForText("#1 and #2 released from ada", "ada was not notified", "Pending 2", "In Progress 1")
}

func TestMouseDragMovesCard(t *testing.T) {
	t.Parallel()
	term := newTestProject(t).writeDiamondGraph().openBoard()
	x, y := term.locateText("Routes")
	term.pressKeys(fmt.Sprintf("\x1b[<0;%d;%dM\x1b[<0;%[1]d;%[2]dm", x, y)).waitForSelection("2 Routes")
	term.pressKeys(fmt.Sprintf("\x1b[<64;%d;%dM", x, y)).waitForSelection("1 Schema")
	x, y = term.locateText("Pages")
	term.pressKeys(fmt.Sprintf("\x1b[<0;%d;%dM\x1b[<32;110;9M", x, y)).waitForText("drop here").pressKeys("\x1b[<0;110;9m").waitForText("Complete it anyway?").pressKeys("y").waitForText("3 done", "Done 1")
}

func TestReadOnlyBoardRejectsEdit(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	term := openTerminal(t, 120, 40, Options{Store: store.Open(p.dir, store.Options{ReadOnly: true})})
	term.waitForText("read-only").pressKeys("3").waitForText("editing is disabled")
	if status := p.loadTask("1").Status; status != model.Pending {
		t.Errorf("task 1 status = %s, expected pending", status)
	}
}

func TestPendingEditIsAppliedOnQuit(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	term := p.openBoard().waitForSelection("1 Schema").pressKeys("3q")
	if err := <-term.done; err != nil || p.loadTask("1").Status != model.Completed {
		t.Errorf("error %v, status %s", err, p.loadTask("1").Status)
	}
}

func TestCorruptBlockerIsReportedAndBlocksDependent(t *testing.T) {
	t.Parallel()
	p := newTestProject(t)
	p.writeTask(1, "Schema", model.Completed, "")
	p.writeTask(2, "Routes", model.Pending, "", 1)
	term := p.openBoard().waitForText("1 of 2 done")
	p.writeRawTask(1, `{"id": 1, "subject": "Schema",}`)
	term.waitForText("needs #1", "unreadable", "✓ 1 Schema").pressKeys("!").waitForText("task_1.json is not valid JSON", "trailing comma").pressKeys(keyEscape)
	p.writeTask(1, "Schema", model.Completed, "")
	term.waitForNoText("unreadable")
}

func TestBoardWaitsForDirectoryAndPromptsForFormat(t *testing.T) {
	t.Parallel()
	p := newTestProject(t)
	panicOnError(os.Remove(p.dir))
	term := p.openBoard().waitForText("Waiting for").pressKeys("n").waitForText("How does your agent name").pressKeys("hex", keyEnter, "First", keyEnter).waitForText("Pending 1")
	if paths, _ := filepath.Glob(filepath.Join(p.dir, "task_????????.json")); len(paths) != 1 {
		t.Errorf("files %v", paths)
	}
	panicOnError(os.RemoveAll(p.dir))
	term.waitForText("Waiting for")
}

func TestContinuousWritesAreRenderedWithoutDebounce(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	term := p.openBoard().waitForText("Schema")
	// The writes never pause, so a debounced board would never display a count.
	renderedCounts := map[string]bool{}
	for i, deadline := 0, time.Now().Add(waitTimeout); len(renderedCounts) < 10; i++ {
		p.writeTask(1, fmt.Sprintf("Count %d.", i), model.Pending, "")
		time.Sleep(20 * time.Millisecond)
		if _, rest, ok := strings.Cut(term.readScreen(), "Count "); ok {
			renderedCounts[strings.Fields(rest)[0]] = true
		}
		if time.Now().After(deadline) {
			t.Fatalf("timed out; rendered counts = %v, expected 10", renderedCounts)
		}
	}
}

func TestBoardDetectsNewClaudeList(t *testing.T) {
	t.Setenv("CLAUDE_CONFIG_DIR", t.TempDir())
	writeList := func(name, file, contents string) string {
		dir := filepath.Join(format.ClaudeTasksDir(), name)
		panicOnError(os.MkdirAll(dir, 0o755))
		panicOnError(os.WriteFile(filepath.Join(dir, file), []byte(contents), 0o644))
		return dir
	}
	dir := writeList("earlier", ".highwatermark", "4")
	term := openTerminal(t, 120, 40, Options{Store: store.Open(dir, store.Options{})})
	term.waitForText("Claude Code has deleted them", "CLAUDE_CODE_ENABLE_TODO_TOOLS=1")
	writeList("later", "1.json", `{"id":"1","subject":"Run tests","description":"","status":"in_progress","activeForm":"Running the suite","blocks":[],"blockedBy":[]}`)
	term.waitForText("A newer list has appeared").pressKeys("o").waitForText("earlier", "0/1").pressKeys(keyEnter).waitForText("Running the suite")
}

func TestBoardSwitchesToNewNestedTaskDirectory(t *testing.T) {
	t.Parallel()
	p := newTestProject(t)
	panicOnError(os.Remove(p.dir))
	term := openTerminal(t, 120, 40, Options{Store: store.Open(filepath.Dir(p.dir), store.Options{})}).waitForText("No tasks yet")
	panicOnError(os.Mkdir(p.dir, 0o755))
	p.writeDiamondGraph()
	term.waitForText("Pending 4")
}

func TestFormPreservesDraftAndPastedLines(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	term := p.openBoard().waitForSelection("1 Schema").pressKeys("n", "Draft", keyTab, "\x1b[200~one\rtwo\x1b[201~", keyEscape).waitForText("not saved")
	term.pressKeys("n", keyCtrlS).waitForSelection("999 Draft")
	if description := p.loadTask("999").Description; description != "one\ntwo" {
		t.Errorf("description %q", description)
	}
}

func TestRestoreBlockerRestoresDependencies(t *testing.T) {
	t.Parallel()
	term := newTestProject(t).writeDiamondGraph().openBoard().waitForSelection("1 Schema").pressKeys("Dy").waitForText("2 ready", "1 deleted (you)")
	term.pressKeys("U", keyEnter).waitForText("1 restored", "#2 and #3 wait for #1 again", "1 ready")
}

func TestDependencyPaneShowsRootBlockerAndOwner(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	p.writeTask(1, "Schema", model.InProgress, "ada")
	openTerminal(t, 80, 24, Options{Store: p.openStore()}).waitForText("Pending 3").pressKeys("hG").waitForText("Can start once #2 and #3 are done; first #1 @ada.")
}

func TestEditKeyIgnoresTaskNotInView(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	term := p.openBoard().waitForSelection("1 Schema")
	for _, viewKey := range []string{"!", "t", "A"} {
		term.pressKeys(viewKey, "3").waitForText("no task is selected").pressKeys(keyEscape).waitForNoText("no task is selected")
	}
	if status := p.loadTask("1").Status; status != model.Pending {
		t.Errorf("task 1 status = %s, expected pending", status)
	}
}

func TestCloseReturnsUnreportedEditError(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	a := newHeadlessApp(t, Options{Store: store.Open(p.dir, store.Options{})}, 80, 24)
	panicOnError(os.Remove(p.taskPath(1)))
	typeKeys(a, "3")
	switchDirectory(a, t.TempDir())
	if err := a.session.Close(); err == nil || !strings.Contains(err.Error(), "1 has been deleted") {
		t.Errorf("error %v", err)
	}
}

func switchDirectory(a *app, dir string) {
	directory, _ := a.session.Directory()
	directory.SwitchTo(overview.Plan{PlanInfo: locate.PlanInfo{Dir: dir}})
	a.Update(nil)
}

func TestEditErrorFromPreviousDirectoryDoesNotReopenPrompt(t *testing.T) {
	t.Parallel()
	for name, isErrorBeforeSwitch := range map[string]bool{"after the switch": false, "before the switch, while another prompt is open": true} {
		t.Run(name, func(t *testing.T) {
			previous := newTestProject(t).writeDiamondGraph()
			otherProject := newTestProject(t).writeDiamondGraph()
			a := newHeadlessApp(t, Options{Store: store.Open(previous.dir, store.Options{}), Title: "first"}, 120, 40)
			panicOnError(os.Remove(previous.taskPath(1)))
			typeKeys(a, "aada")
			errorMsg := a.handleMsg(newKeyPressMsg('\r'))()
			if isErrorBeforeSwitch {
				a.Update(errorMsg)
			}
			switchDirectory(a, otherProject.dir)
			if !isErrorBeforeSwitch {
				a.Update(errorMsg)
			}
			a.Update(newUpdateMsg(a, store.Update{IsLoaded: true}))
			screen := a.View().Content
			if !strings.Contains(screen, "your edit in first failed: #1 has been deleted") || strings.Contains(screen, "Assign") {
				t.Errorf("unexpected screen:\n%s", screen)
			}
			typeKeys(a, "\r")
			if err := a.session.Close(); err != nil || otherProject.loadTask("1").Owner != "" {
				t.Errorf("Close error = %v, task owner in the other plan = %q", err, otherProject.loadTask("1").Owner)
			}
		})
	}
}

func TestActionsReportDisabledReason(t *testing.T) {
	t.Parallel()
	a := newHeadlessApp(t, Options{Store: store.Open(newTestProject(t).dir, store.Options{})}, 80, 24)
	expected := map[string]i18n.Message{"assign": i18n.ErrNoTaskSelected, "fold": i18n.ErrUnavailableInView, "pause": i18n.ErrReplayOnly, "new": {}, "graph": {}}
	for _, entry := range action.ListAll() {
		if reason, ok := expected[entry.Name]; ok && !entry.DisabledReason(a.actionContext()).Equal(reason) {
			t.Errorf("%s: %q, expected %q", entry.Name, entry.DisabledReason(a.actionContext()), reason)
		}
		delete(expected, entry.Name)
	}
	if len(expected) > 0 {
		t.Errorf("actions missing from the registry: %v", expected)
	}
}

func TestTimeoutPromptPreservesRetriesWithoutTimeout(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	p.applyEdit("ada", model.Amend{ID: "1", Retries: new(2)})
	p.openBoard().waitForSelection("1 Schema").pressKeys("T").waitForText("0s 2").pressKeys(keyEnter).waitForText("nothing to change")
}

func TestRemoveBlockerOnUnreadableCardReportsFileError(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	term := p.openBoard().waitForSelection("1 Schema").pressKeys("G").waitForSelection("4 Launch")
	p.writeRawTask(4, "[]")
	term.waitForText("unreadable").pressKeys("x").waitForText("✗ task_4.json is not a JSON object")
}

func TestReadOnlyBoardHidesEditHints(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	for keys, editHint := range map[string]string{"": "assign", "\r": "edit", "v": "status", "G\t": "remove", "A": "undo", " ": "delete"} {
		for _, readOnly := range []bool{false, true} {
			a := newHeadlessApp(t, Options{Store: store.Open(p.dir, store.Options{ReadOnly: readOnly})}, 120, 40)
			typeKeys(a, keys)
			screen := a.View().Content
			if hints := screen[strings.LastIndex(screen, "\n"):]; strings.Contains(hints, editHint) == readOnly {
				t.Errorf("after %q, with read-only %t, the hints are %s", keys, readOnly, hints)
			}
		}
	}
}
