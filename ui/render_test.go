//go:build unix

package ui

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"taskboard/internal/text"
	"taskboard/model"
	"taskboard/store"
	"taskboard/ui/action"
	"taskboard/ui/canvas"
	"taskboard/ui/session"
)

var testStatuses = []model.Status{model.Pending, model.InProgress, model.Completed}

// newEdgeCaseProject returns a project with wide characters, emoji and control sequences, which can misalign borders or
// control the terminal.
func newEdgeCaseProject(t testing.TB) testProject {
	p := newTestProject(t)
	const controlSequences = `\u001b]0;owned\u0007\u001b[2J\u009b31m\u202eevil\r\n\tend`
	for i, subject := range []string{strings.Repeat("测试中文", 20), "🚀 Ship 👍🏽 ⚠️ 👨‍👩‍👧 " + strings.Repeat("é👍🏽", 30), controlSequences, "", "plain", "a" + strings.Repeat("长", 70)} {
		p.writeTask(i+1, subject, testStatuses[i%3], "张三", max(1, i))
	}
	p.writeRawTask(7, strings.ReplaceAll(`{"id": "7@", "subject": "@", "description": "@", "status": "@", "owner": "@", "activeForm": "@", "blockedBy": ["@"], "@": "@"}`, "@", controlSequences))
	panicOnError(os.WriteFile(filepath.Join(p.dir, "task_8\x1b[2J.json"), []byte("oops"), 0o644))
	return p
}

// viewKeySequences holds the keys that open each view and dialog.
var viewKeySequences = []string{"", "\t", "G", "G\r", "\r", "v", "vG", "vz", "vf", "t", "!", "A", "?", "/中", "/nomatch", "#", "a", "Gb", "Ge", "n", "p", "GD", "m", "T"}

var sgrPattern = regexp.MustCompile("\x1b\\[[0-9;]*m")

func TestViewsFillScreenWithSanitizedText(t *testing.T) {
	t.Parallel()
	p := newEdgeCaseProject(t)
	for _, keys := range viewKeySequences {
		options := Options{Store: store.Open(p.dir, store.Options{}), Theme: canvas.Dark, ShowKeys: true}
		a := newHeadlessAppUntil(t, options, 120, 40, func(s *session.Session) bool { return len(s.Projection.Spans()) > 0 })
		typeKeys(a, keys)
		for _, width := range []int{1, 2, 3, 5, 9, 20, 44, 51, 76, 80, 121} {
			for _, height := range []int{1, 2, 3, 4, 6, 9, 10, 13, 24, 40} {
				a.Update(tea.WindowSizeMsg{Width: width, Height: height})
				view := a.View()
				rows := strings.Split(sgrPattern.ReplaceAllString(view.Content, ""), "\n")
				if len(rows) != height {
					t.Fatalf("%q at %dx%d has %d rows", keys, width, height, len(rows))
				}
				for _, row := range rows {
					// Terminals measure width per code point or per grapheme cluster, so both measurements must match.
					if ansi.StringWidth(row) != width || ansi.StringWidthWc(row) != width || strings.ContainsFunc(row+view.WindowTitle, text.IsUnsafe) {
						t.Fatalf("%q at %dx%d has a row with the wrong width or unsafe characters: %q", keys, width, height, row)
					}
				}
			}
		}
	}
}

func TestASCIIModeRendersOnlyASCII(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	p.writeTask(5, strings.Repeat("long ", 40), model.InProgress, "ada", 9)
	for _, keys := range viewKeySequences {
		a := newHeadlessApp(t, Options{Store: store.Open(p.dir, store.Options{}), ASCII: true}, 80, 24)
		typeKeys(a, strings.ReplaceAll(keys, "中", "x"))
		if content := a.View().Content; strings.ContainsFunc(content, func(r rune) bool { return r > '~' }) {
			t.Errorf("%q renders non-ASCII characters:\n%s", keys, ansi.Strip(content))
		}
	}
}

func TestMinimumVisibleSubjectsWithThirtyTasks(t *testing.T) {
	t.Parallel()
	for _, statusCounts := range [][2]int{{30, 0}, {0, 30}, {0, 0}, {24, 3}, {15, 5}, {10, 10}, {4, 3}, {14, 1}} {
		p := newTestProject(t)
		for i := range 30 {
			status := model.Completed
			if i < statusCounts[0] {
				status = model.Pending
			} else if i < statusCounts[0]+statusCounts[1] {
				status = model.InProgress
			}
			p.writeTask(i+1, fmt.Sprintf("Subject %02d in full", i), status, "agent-1")
		}
		for _, size := range [][3]int{{120, 40, 24}, {50, 40, 19}, {44, 40, 19}, {80, 24, 17}} {
			screen := ansi.Strip(newHeadlessApp(t, Options{Store: store.Open(p.dir, store.Options{})}, size[0], size[1]).View().Content)
			matches := regexp.MustCompile(`Subject \d\d in`).FindAllString(screen, -1)
			slices.Sort(matches)
			if visibleCount := len(slices.Compact(matches)); visibleCount < size[2] || !regexp.MustCompile(`Ready and assigned |In progress |Done\.`).MatchString(screen) {
				t.Errorf("%v at %v shows %d subjects:\n%s", statusCounts, size, visibleCount, screen)
			}
		}
	}
}

func TestDeepAndDenseDependencyTreesAreCollapsed(t *testing.T) {
	t.Parallel()
	for name, getBlockers := range map[string]func(i int) []model.ID{
		"chain": func(i int) []model.ID { return []model.ID{formatID(i - 1)} },
		"dense": func(i int) []model.ID {
			return []model.ID{formatID(i - 1), formatID(max(0, i-2)), formatID(max(0, i-3))}[:min(i, 3)]
		},
	} {
		a := newSyntheticApp(t, 20_000, getBlockers)
		typeKeys(a, "G")
		if screen := ansi.Strip(a.View().Content); !regexp.MustCompile(`▸ 0 Task 0 +through \d+ more`).MatchString(screen) {
			t.Errorf("%s does not show its root:\n%s", name, screen)
		}
	}
}

func formatID(i int) model.ID { return model.ID(strconv.Itoa(i)) }

// newSyntheticApp returns a board with taskCount in-memory tasks.
func newSyntheticApp(t testing.TB, taskCount int, getBlockers func(i int) []model.ID) *app {
	a := newApp(newCancelledContext(), Options{Store: store.Open(t.TempDir(), store.Options{}), Theme: canvas.Dark})
	a.Update(tea.WindowSizeMsg{Width: 120, Height: 40})
	update := store.Update{IsLoaded: true, State: store.State{Exists: true}}
	for i := range taskCount {
		task := &model.Task{ID: formatID(i), Subject: "Task " + strconv.Itoa(i), Status: model.Pending, ModTime: time.Now()}
		if i > 0 {
			task.BlockedBy = getBlockers(i)
		}
		update.Changes = append(update.Changes, model.Change{ID: task.ID, Task: task})
	}
	a.Update(newUpdateMsg(a, update))
	return a
}

func TestDocsListEveryKeyBinding(t *testing.T) {
	document, err := os.ReadFile("../docs/keys.md")
	panicOnError(err)
	documentedKeys := map[string]bool{}
	for row := range strings.Lines(string(document)) {
		if cells := strings.Split(row, "|"); len(cells) > 2 && strings.HasPrefix(cells[1], " `") {
			for _, key := range regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(cells[1], -1) {
				documentedKeys[key[1]] = true
			}
		}
	}
	actionNames := map[string]bool{}
	for _, entry := range action.ListAll() {
		if !documentedKeys[entry.PrimaryKey()] {
			t.Errorf("%s is not in the docs", entry.PrimaryKey())
		}
		if actionNames[entry.Name] || entry.Name == "" || entry.Help.IsZero() {
			t.Errorf("%s must have help text and a unique name", entry.PrimaryKey())
		}
		actionNames[entry.Name] = true
	}
	for _, entry := range action.ListAll() {
		for _, key := range entry.Keys {
			delete(documentedKeys, key)
		}
	}
	if len(documentedKeys) > 0 {
		t.Errorf("the docs list unbound keys: %v", documentedKeys)
	}
}
