//go:build unix

package ui

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"taskboard/internal/i18n"
	"taskboard/internal/overview"
	"taskboard/internal/summary"
	"taskboard/model"
	"taskboard/store"
	"taskboard/store/format"
)

// newSiblingProject creates another project that shares the state directory of p.
func (p testProject) newSiblingProject(name string) testProject {
	siblingProject := testProject{TB: p.TB, dir: filepath.Join(p.TempDir(), name, format.TaskDirName), stateDir: p.stateDir}
	panicOnError(os.MkdirAll(siblingProject.dir, 0o755))
	return siblingProject
}

// recordVisit opens a board and quits once the visit is recorded.
func (p testProject) recordVisit() {
	startTime := time.Now()
	term := p.openBoard()
	term.waitUntil("the visit to be recorded", func() bool { return overview.LoadLastVisit(p.openStore()).Time.After(startTime) })
	term.pressKeys("q")
	panicOnError(<-term.done)
}

func TestOverviewUpdatesLiveAndOpensPlan(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	blog := p.newSiblingProject("blog")
	blog.writeTask(1, "Draft", model.InProgress, "ada")
	blog.writeTask(2, "Publish", model.Pending, "")
	blog.recordVisit()
	term := p.openBoard().waitForSelection("1 Schema").pressKeys("o").waitForText("shop  current", "blog", "0/2", "@ada").pressKeys("3")
	blog.writeTask(1, "Draft", model.Completed, "ada")
	blog.applyEdit("ada", model.Ask{ID: "2", Text: "Today?"})
	term.waitForText("1/2", "! blog", "Today?").pressKeys("g", keyEnter).waitForText("Publish", "1 needs you")
	term.pressKeys("o").waitForText("shop").pressKeys("/shop", keyEnter).waitForText("Schema", "0 of 4 done")
	x, y := term.pressKeys("o").locateText("! blog")
	click := fmt.Sprintf("\x1b[<0;%d;%dM\x1b[<0;%[1]d;%[2]dm", x, y)
	term.pressKeys(click, click).waitForText("Publish")
}

func TestReopenShowsChangesSinceLastVisit(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	p.recordVisit()
	p.applyEdit("ada", model.SetStatus{ID: "1", Status: model.Completed})
	p.applyEdit("ada", model.Fail{ID: "2"})
	term := p.openBoard().waitForText("1 task finished", "2 failed").pressKeys(keyEscape).waitForNoText("1 task finished").pressKeys("q")
	panicOnError(<-term.done)
	if screen := p.openBoard().waitForText("1 needs you").pressKeys("?").waitForText("Keys in this view").readScreen(); strings.Contains(screen, "finished") {
		t.Errorf("stale summary on the screen:\n%s", screen)
	}
}

func TestLocationNoticeIsShownUntilDismissed(t *testing.T) {
	t.Parallel()
	options := Options{Store: newTestProject(t).writeDiamondGraph().openStore(), Notice: i18n.Verbatim("from the main worktree")}
	openTerminal(t, 80, 24, options).waitForText("from the main worktree").pressKeys(keyEscape).waitForNoText("worktree")
}

func TestUnknownStatusNameIsPromptedOnce(t *testing.T) {
	t.Parallel()
	p := newTestProject(t)
	taskPath := func(id int) string { return filepath.Join(p.dir, fmt.Sprintf("S-%d.json", id)) }
	for id := 1; id <= 2; id++ {
		panicOnError(os.WriteFile(taskPath(id), fmt.Appendf(nil, `{"id": "S-%d", "title": "Job", "status": "open", "dependencies": []}`, id), 0o644))
	}
	term := p.openBoard().waitForText("Pending 2").pressKeys("3").waitForText("Status value for").pressKeys(keyEscape).waitForText("Pending 2").waitForNoText("Status value")
	term.pressKeys("3").waitForText("Status value for").pressKeys("pending", keyEnter).waitForText("means").pressKeys("\x15", "closed", keyEnter).waitForText("Done 1")
	term.pressKeys("#S-2", keyEnter, "3").waitForText("Done 2")
	for id := 1; id <= 2; id++ {
		if contents, _ := os.ReadFile(taskPath(id)); !strings.Contains(string(contents), `"closed"`) {
			t.Errorf("file contents = %s, expected status closed", contents)
		}
	}
}

func TestFormatReportsUnsupportedEdits(t *testing.T) {
	t.Parallel()
	p := newTestProject(t)
	taskJSON := `{"id": "a1b2c3", "title": "Job", "description": "", "type": "task", "status": "open", "dependencies": []}`
	panicOnError(os.WriteFile(filepath.Join(p.dir, "a1b2c3.json"), []byte(taskJSON), 0o644))
	geminiStore := store.Open(p.dir, store.Options{Format: format.FindByName("gemini")})
	openTerminal(t, 120, 40, Options{Store: geminiStore}).waitForText("Job").pressKeys("a").waitForText(i18n.ErrGeminiOwnerUnsupported.String())

	singleFileProject := newTestProject(t)
	panicOnError(os.WriteFile(filepath.Join(singleFileProject.dir, "tasks.json"), []byte(`[{"id": 1, "title": "Job", "status": "pending"}]`), 0o644))
	term := openTerminal(t, 120, 40, Options{Store: store.Open(singleFileProject.dir, store.Options{PlanSelector: "tasks.json"})})
	term.waitForText("Job", "read-only").pressKeys("n").waitForText("✗")
}

func TestEmptyBoardListsSkippedFiles(t *testing.T) {
	t.Parallel()
	p := newTestProject(t)
	for _, name := range []string{"notes.json", "settings.json"} {
		panicOnError(os.WriteFile(filepath.Join(p.dir, name), []byte(`{"colour": "red"}`), 0o644))
	}
	p.openBoard().waitForText("No task here can be read", "notes.json", "settings.json")
}

func TestFormatPromptListsLikelyFormatsFirst(t *testing.T) {
	t.Parallel()
	p := newTestProject(t)
	panicOnError(os.Mkdir(filepath.Join(filepath.Dir(p.dir), ".mailboxes"), 0o755))
	p.openBoard().waitForText("No tasks yet").pressKeys("n").waitForText("▌hex", "likely")
}

// BenchmarkOpenOverview measures the time from the key press to the frame that lists all 200 plans.
func BenchmarkOpenOverview(b *testing.B) {
	const planCount = 200
	p := newTestProject(b).writeDiamondGraph()
	for i := range planCount - 1 {
		siblingProject := p.newSiblingProject(fmt.Sprint("project", i))
		for id := range 7 {
			siblingProject.writeTask(id+1, "Job", model.Pending, "")
		}
		panicOnError(overview.RecordVisit(b.Context(), siblingProject.openStore(), summary.NewVisit(nil, time.Now())))
	}
	a := newHeadlessApp(b, Options{Store: p.openStore()}, 120, 40)
	var timeToFirstRows time.Duration
	for b.Loop() {
		startTime := time.Now()
		nextCmd := a.handleMsg(newKeyPressMsg('o'))
		for frameCount, screen := 0, ""; !strings.Contains(screen, fmt.Sprint(" ", planCount)); frameCount++ {
			nextCmd = a.handleMsg(nextCmd())
			a.computeLayout()
			screen = a.View().Content
			if frameCount == 0 {
				timeToFirstRows += time.Since(startTime)
			}
		}
		a.handleMsg(newKeyPressMsg('o'))
	}
	b.ReportMetric(timeToFirstRows.Seconds()*1000/float64(b.N), "ms/first-rows")
}
