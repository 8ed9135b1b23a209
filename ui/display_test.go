//go:build unix

package ui

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"golang.org/x/text/width"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/model/history"
	"taskboard/store"
	"taskboard/store/format"
	"taskboard/ui/canvas"
	"taskboard/ui/session"
)

// openWideTerminal runs a board in an emulator that answers queries and renders every ambiguous-width character as the
// two-cell "口".
func openWideTerminal(t *testing.T, p testProject, env ...string) *testTerminal {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(append(os.Environ(), boardDirEnvVar+"="+p.dir, "TERM=xterm-256color"), env...)
	ptyMaster, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 80, Rows: 24})
	panicOnError(err)
	term := &testTerminal{TB: t, ptyMaster: ptyMaster, emulator: vt.NewEmulator(80, 24)}
	go func() { _, _ = io.Copy(ptyMaster, term.emulator) }()
	go func() {
		for reader := bufio.NewReader(ptyMaster); ; {
			r, _, err := reader.ReadRune()
			if err != nil {
				return
			}
			if width.LookupRune(r).Kind() == width.EastAsianAmbiguous {
				r = '口'
			}
			_, _ = io.WriteString(term, string(r))
		}
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		_ = ptyMaster.Close()
	})
	return term
}

func TestBordersAlignWithWideAmbiguousCharacters(t *testing.T) {
	t.Parallel()
	for envVar, subject := range map[string]string{"RUNEWIDTH_EASTASIAN=": `"支付">退款`, "RUNEWIDTH_EASTASIAN=1": "口支付口口退款"} {
		p := newTestProject(t).writeDiamondGraph()
		p.writeTask(5, "“支付”→退款", model.InProgress, "ada")
		term := openWideTerminal(t, p, envVar)
		hasAlignedBorders := func() bool {
			rows := strings.Split(term.readScreen(), "\n")
			for _, row := range rows[1:23] {
				if ansi.StringWidth(row) != 80 || !strings.ContainsAny(row[:1], "|+") || !strings.ContainsAny(row[len(row)-1:], "|+") {
					return false
				}
			}
			return strings.Contains(term.readScreen(), subject)
		}
		term.waitUntil("straight borders", hasAlignedBorders).pressKeys("jl").waitForText("In progress with ada").waitUntil("straight borders", hasAlignedBorders)
		term.pressKeys("v").waitForText("Graph").waitUntil("straight borders", hasAlignedBorders)
	}
}

func TestWriteCastRecordsEntireHistory(t *testing.T) {
	t.Parallel()
	var cast bytes.Buffer
	panicOnError(WriteCast(t.Context(), &cast, Options{Replay: planFixtures[1].buildHistory(time.Now()), Language: i18n.Chinese, Theme: canvas.Light, Speed: 2}))
	decoder := json.NewDecoder(&cast)
	var header castHeader
	panicOnError(decoder.Decode(&header))
	screen := vt.NewEmulator(header.Width, header.Height)
	var allFrames string
	var lastTimestamp float64
	for decoder.More() {
		var timestamp float64
		var kind, output string
		panicOnError(decoder.Decode(&[]any{&timestamp, &kind, &output}))
		if timestamp < lastTimestamp || kind != "o" {
			t.Fatalf("invalid event: kind %q, timestamp %v, previous timestamp %v", kind, timestamp, lastTimestamp)
		}
		lastTimestamp = timestamp
		_, _ = screen.WriteString(output)
		allFrames += screen.String()
	}
	if header.Version != 2 || header.Theme.Background != "#fafafa" || lastTimestamp < 5 || lastTimestamp > 20 {
		t.Errorf("header = %+v, duration = %v s", header, lastTimestamp)
	}
	if !strings.Contains(allFrames, "0/12 已完成") || !strings.Contains(screen.String(), "已结束") || !strings.Contains(screen.String(), "2/10 已完成") {
		t.Errorf("unexpected final screen:\n%s", screen)
	}
}

// boardFixture is a board with in-memory tasks that a test updates directly.
type boardFixture struct {
	*testing.T
	board *app
}

func newBoardFixture(t *testing.T) boardFixture {
	return boardFixture{T: t, board: newSyntheticApp(t, 0, nil)}
}

// updateTasks applies tasks as changes made minutesAgo minutes in the past.
func (fixture boardFixture) updateTasks(minutesAgo int, tasks ...model.Task) {
	update := store.Update{IsLoaded: true, State: store.State{Exists: true, Format: format.Hex}}
	for _, task := range tasks {
		task.Subject = fmt.Sprint("Task ", task.ID)
		task.ModTime = time.Now().Add(-time.Duration(minutesAgo) * time.Minute)
		update.Changes = append(update.Changes, model.Change{ID: task.ID, Task: &task})
		update.Events = append(update.Events, history.Event{ID: task.ID, At: task.ModTime, Source: history.SourceWatch, Task: &task})
	}
	fixture.board.Update(newUpdateMsg(fixture.board, update))
}

func (fixture boardFixture) assertScreenMatches(pattern string) {
	fixture.Helper()
	if screen := ansi.Strip(fixture.board.View().Content); !regexp.MustCompile(pattern).MatchString(screen) {
		fixture.Errorf("pattern %q does not match the screen:\n%s", pattern, screen)
	}
}

func (fixture boardFixture) assertSelected(id model.ID) {
	fixture.Helper()
	if selectedID := fixture.board.session.SelectedID(); selectedID != id {
		fixture.Errorf("%s is selected, expected %s", selectedID, id)
	}
}

func newPendingTask(id model.ID, blockers ...model.ID) model.Task {
	return model.Task{ID: id, Status: model.Pending, BlockedBy: blockers}
}

func TestPendingColumnIsSortedByDependencyDepth(t *testing.T) {
	fixture := newBoardFixture(t)
	held := model.Task{ID: "a", Status: model.Pending, HasSentinelOwner: true}
	running := model.Task{ID: "r", Status: model.InProgress}
	fixture.updateTasks(9, held, newPendingTask("b", "a"), newPendingTask("c", "d"), newPendingTask("d", "f"), newPendingTask("e", "r"), newPendingTask("f"), running)
	if order := fmt.Sprint(model.CollectIDs(fixture.board.session.VisibleCards()[session.PendingColumn])); order != "[f e d c a b]" {
		t.Errorf("Pending column order = %s, expected [f e d c a b]", order)
	}
}

func TestReadyAgeStartsWhenLastUnblocked(t *testing.T) {
	fixture := newBoardFixture(t)
	fixture.updateTasks(50, newPendingTask("a"), newPendingTask("b", "a"), model.Task{ID: "c", Status: model.Pending, HasSentinelOwner: true})
	fixture.updateTasks(7, model.Task{ID: "a", Status: model.Completed})
	fixture.updateTasks(3, newPendingTask("c"))
	fixture.assertScreenMatches(`(?s)Task a +7m ago.*ready +7m .*ready +3m `)
}

func TestSelectionFollowsActiveTaskUntilUserInput(t *testing.T) {
	fixture := newBoardFixture(t)
	fixture.updateTasks(9, newPendingTask("a"), newPendingTask("b"), newPendingTask("c"), newPendingTask("d"))
	fixture.updateTasks(8, model.Task{ID: "b", Status: model.InProgress})
	fixture.assertSelected("b")
	fixture.updateTasks(7, model.Task{ID: "b", Status: model.Completed})
	fixture.assertSelected("a")
	typeKeys(fixture.board, "j")
	fixture.updateTasks(6, model.Task{ID: "d", Status: model.InProgress}, model.Task{ID: "c", Status: model.Completed})
	fixture.assertSelected("c")
}

func TestTaskWithReplacedIDRendersAsOneCard(t *testing.T) {
	fixture := newBoardFixture(t)
	running := model.Task{ID: "a", Status: model.InProgress, Owner: "ada"}
	fixture.updateTasks(9, running, model.Task{ID: "x", Status: model.Cancelled}, model.Task{ID: "k", Status: model.Pending, Owner: "cy"})
	typeKeys(fixture.board, "#a\r")
	successor := model.Task{ID: "b", Status: model.InProgress, Owner: "bo", Metadata: model.Metadata{Predecessor: "a", PreviousOwner: "ada"}}
	fixture.updateTasks(2, successor, *running.ToTombstone("b"))
	fixture.assertSelected("b")
	fixture.assertScreenMatches(`0 of 2 done · 1 active · 0 ready`)
	fixture.assertScreenMatches(`(?s)In Progress 1 .* Done 0  ⊘ 1 .*@bo · from ada`)
	typeKeys(fixture.board, "\r")
	fixture.assertScreenMatches(`(?s)ada, previously #a.*b replaces #a.*a added`)
}
