//go:build unix

package ui

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/store"
	"taskboard/ui/canvas"
)

// writeMixedPlan writes a task in each state, with owners and subjects of different widths.
func (p testProject) writeMixedPlan() testProject {
	p.writeTask(1, "Schema", model.Completed, "ada")
	p.writeTask(2, "迁移 `orders`", model.Completed, "前端小王")
	p.writeTask(3, "Routes", model.InProgress, "ada")
	p.writeTask(4, "Pages", model.Pending, "")
	p.writeTask(5, "Stock", model.Failed, "")
	p.writeTask(6, "Launch", model.Pending, "", 3, 4)
	p.writeTask(7, "Announce", model.Pending, "", 3, 6)
	return p
}

func (p testProject) openHeadlessBoard(width, height int) *app {
	return newHeadlessApp(p, Options{Store: store.Open(p.dir, store.Options{})}, width, height)
}

func renderPlainRows(a *app) []string { return strings.Split(ansi.Strip(a.View().Content), "\n") }

// locateCell returns the cell coordinates of the first occurrence of text in rows, and fails the test if there is none.
func locateCell(t *testing.T, rows []string, text string) (x, y int) {
	t.Helper()
	for y, row := range rows {
		if prefix, _, isFound := strings.Cut(row, text); isFound {
			return canvas.Width(prefix), y
		}
	}
	t.Fatalf("%q is not on the screen:\n%s", text, strings.Join(rows, "\n"))
	return 0, 0
}

func TestColumnsShrinkToContentOnTallScreen(t *testing.T) {
	t.Parallel()
	rows := renderPlainRows(newTestProject(t).writeMixedPlan().openHeadlessBoard(160, 45))
	if _, paneY := locateCell(t, rows, "╭─ ◐ 3 Routes"); paneY > 13 {
		t.Errorf("the pane starts at row %d:\n%s", paneY, strings.Join(rows, "\n"))
	}
	locateCell(t, rows, "@ada")
	firstX, _ := locateCell(t, rows, "@前端小王")
	if _, y := locateCell(t, rows, "1 Schema"); canvas.Width(rows[y][:strings.LastIndex(rows[y], "@ada")]) != firstX {
		t.Errorf("the owners in the Done column are not aligned:\n%s", strings.Join(rows, "\n"))
	}
	locateCell(t, rows, "2 迁移 orders")
}

func TestNarrowBoardStartsWithProblemsAndRunningTasks(t *testing.T) {
	t.Parallel()
	a := newTestProject(t).writeMixedPlan().openHeadlessBoard(50, 40)
	var rowIndexes []int
	for _, text := range []string{"Needs you 1", "In Progress 1", "3 Routes", "Failed 1", "5 Stock", "Pending 3", "4 Pages", "Done 2"} {
		_, y := locateCell(t, renderPlainRows(a), text)
		rowIndexes = append(rowIndexes, y)
	}
	if !slices.IsSorted(rowIndexes) {
		t.Errorf("rows %v are out of order:\n%s", rowIndexes, strings.Join(renderPlainRows(a), "\n"))
	}
	for _, expectedID := range []model.ID{"5", "4", "6", "7"} {
		if typeKeys(a, "j"); a.session.SelectedID() != expectedID {
			t.Fatalf("j selected #%s, expected #%s", a.session.SelectedID(), expectedID)
		}
	}
}

func TestPanelsOmitTrailingHeadings(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeMixedPlan()
	p.writeRawTask(6, `{"id": 6, "subject": "Launch", "description": "Text\n\n## Steps\nMore", "status": "pending", "blockedBy": [3, 4], "owner": ""}`)
	headingPattern := regexp.MustCompile(`(?m)^│ (waits for|blocks|Waits for|Blocks|Steps) *│\n(│ *│\n)*╰`)
	for _, keys := range []string{"#6\r", "#6\r\r"} {
		a := p.openHeadlessBoard(80, 24)
		typeKeys(a, keys)
		for height := 8; height < 40; height++ {
			a.Update(tea.WindowSizeMsg{Width: 80, Height: height})
			if screen := ansi.Strip(a.View().Content); headingPattern.MatchString(screen) {
				t.Errorf("after %q at height %d:\n%s", keys, height, screen)
			}
		}
	}
}

func TestClearedListIsNotDrawnAsFailures(t *testing.T) {
	t.Parallel()
	p := newTestProject(t)
	p.writeTask(1, "Schema", model.Completed, "")
	term := p.openBoard()
	term.waitForHistory(p, "1", matchAnyTask)
	panicOnError(os.Remove(p.taskPath(1)))
	if screen := term.waitForText("− #1 deleted").readScreen(); strings.Contains(screen, "✗") {
		t.Errorf("the screen has a failure icon:\n%s", screen)
	}
}

func TestLayeredGraphNavigationAndMouse(t *testing.T) {
	t.Parallel()
	a := newTestProject(t).writeMixedPlan().openHeadlessBoard(120, 40)
	typeKeys(a, "v")
	// The edge from task 3 to task 7 is omitted, because the path through task 6 implies it.
	for _, step := range []struct {
		key        string
		expectedID model.ID
	}{{"j", "6"}, {"j", "7"}, {"k", "6"}, {"g", "3"}, {"l", "4"}, {"G", "5"}} {
		if typeKeys(a, step.key); a.session.SelectedID() != step.expectedID {
			t.Fatalf("%s selected #%s, expected #%s:\n%s", step.key, a.session.SelectedID(), step.expectedID, ansi.Strip(a.View().Content))
		}
	}
	x, y := locateCell(t, renderPlainRows(a), "Announce")
	if a.Update(tea.MouseClickMsg{X: x, Y: y, Button: tea.MouseLeft}); a.session.SelectedID() != "7" {
		t.Errorf("a click on #7 selected #%s", a.session.SelectedID())
	}
}

func TestGraphScrollsToEveryTaskAtEverySize(t *testing.T) {
	t.Parallel()
	const taskCount = 40
	p := newTestProject(t)
	p.writeTask(1, "任务 t01", model.Pending, "")
	for id := 2; id <= taskCount; id++ {
		p.writeTask(id, fmt.Sprintf("任务 t%02d", id), model.Pending, "", slices.Compact([]int{max(1, id-2-id%3), max(1, id-5)})...)
	}
	for _, size := range [][2]int{{160, 45}, {80, 24}, {120, 12}} {
		a := p.openHeadlessBoard(size[0], size[1])
		typeKeys(a, "vg")
		selectedIDs := map[model.ID]bool{}
		for range taskCount {
			selectedIDs[a.session.SelectedID()] = true
			rows := renderPlainRows(a)
			locateCell(t, rows, "▌")
			if len(rows) != size[1] || slices.ContainsFunc(rows, func(row string) bool { return ansi.StringWidth(row) != size[0] }) {
				t.Fatalf("the screen is not %v:\n%s", size, strings.Join(rows, "\n"))
			}
			typeKeys(a, "l")
		}
		if len(selectedIDs) != taskCount {
			t.Errorf("at %v, l reached %d of %d tasks", size, len(selectedIDs), taskCount)
		}
	}
}

func TestKeyPanelListsTwelveKeysAndForwardsKeyPresses(t *testing.T) {
	t.Parallel()
	a := newTestProject(t).writeMixedPlan().openHeadlessBoard(50, 40)
	typeKeys(a, "?")
	rows := renderPlainRows(a)
	if _, y := locateCell(t, rows, "Keys in this view"); len(rows)-y != 12+3 {
		t.Errorf("the panel does not have 12 keys:\n%s", strings.Join(rows, "\n"))
	}
	typeKeys(a, "v")
	if screen := ansi.Strip(a.View().Content); !strings.Contains(screen, "Graph 7") || strings.Contains(screen, "Keys in this view") {
		t.Errorf("v did not replace the panel with the graph:\n%s", screen)
	}
	typeKeys(a, "?")
	locateCell(t, renderPlainRows(a), "fold done")
	typeKeys(a, "?")
	locateCell(t, renderPlainRows(a), "Manage tasks")
}

func TestHelpEntriesFitTheirColumns(t *testing.T) {
	t.Parallel()
	for _, language := range []i18n.Language{i18n.English, i18n.Chinese} {
		a := newHeadlessApp(t, Options{Store: store.Open(newTestProject(t).dir, store.Options{}), Language: language}, 40, 150)
		typeKeys(a, "??")
		if screen := ansi.Strip(a.View().Content); strings.Contains(screen, "…") {
			t.Errorf("an entry is wider than a column:\n%s", screen)
		}
	}
}
