//go:build unix

package ui

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"taskboard/model"
	"taskboard/store"
	"taskboard/ui/canvas"
	"taskboard/ui/session"
)

// waitTimeout only limits the duration of a failing test; no test asserts on speed.
const waitTimeout = 20 * time.Second

func TestMain(m *testing.M) {
	if dir := os.Getenv(boardDirEnvVar); dir != "" {
		runBoardProcess(dir)
	}
	homeDir, err := os.MkdirTemp("", "taskboard-ui-")
	panicOnError(err)
	for _, name := range []string{"HOME", "XDG_STATE_HOME", "CLAUDE_CONFIG_DIR"} {
		panicOnError(os.Setenv(name, filepath.Join(homeDir, name)))
	}
	// Isolate the tests from the user's plan, clipboard and tmux session.
	for _, name := range []string{"TASKBOARD_DIR", "QWEN_HOME", "TMUX"} {
		panicOnError(os.Unsetenv(name))
	}
	panicOnError(os.Setenv("SSH_CONNECTION", "test"))
	time.Local = time.UTC
	exitCode := m.Run()
	panicOnError(os.RemoveAll(homeDir))
	os.Exit(exitCode)
}

func panicOnError(err error) {
	if err != nil {
		panic(err)
	}
}

// testProject is a task directory that a test writes in the numbered format.
type testProject struct {
	testing.TB
	dir, stateDir string
}

func newTestProject(t testing.TB) testProject {
	p := testProject{t, filepath.Join(t.TempDir(), "shop", ".tasks"), t.TempDir()}
	panicOnError(os.MkdirAll(p.dir, 0o755))
	return p
}

func (p testProject) taskPath(id int) string {
	return filepath.Join(p.dir, fmt.Sprintf("task_%d.json", id))
}

func (p testProject) writeTask(id int, subject string, status model.Status, owner string, blockers ...int) {
	p.writeRawTask(id, fmt.Sprintf(`{"id": %d, "subject": "%s", "description": "", "status": %q, "blockedBy": %s, "owner": %q}`,
		id, subject, status, strings.ReplaceAll(fmt.Sprint(blockers), " ", ", "), owner))
}

func (p testProject) writeRawTask(id int, contents string) {
	panicOnError(os.WriteFile(p.taskPath(id), []byte(contents), 0o644))
}

// writeDiamondGraph writes four tasks: 2 and 3 depend on 1, and 4 depends on 2 and 3.
func (p testProject) writeDiamondGraph() testProject {
	p.writeTask(1, "Schema", model.Pending, "")
	p.writeTask(2, "Routes", model.Pending, "", 1)
	p.writeTask(3, "Pages", model.Pending, "", 1)
	p.writeTask(4, "Launch", model.Pending, "", 2, 3)
	return p
}

func (p testProject) openStore() *store.Store {
	return store.Open(p.dir, store.Options{StateDir: p.stateDir})
}

func (p testProject) loadTask(id model.ID) *model.Task {
	snapshot, err := store.Open(p.dir, store.Options{}).Load()
	panicOnError(err)
	return snapshot.Graph.Task(id)
}

// testTerminal runs the real program on a pty and reads its output through a terminal emulator.
type testTerminal struct {
	testing.TB
	ptyMaster *os.File
	mu        sync.Mutex
	emulator  *vt.Emulator
	rawOutput strings.Builder
	done      chan error
}

func (p testProject) openBoard() *testTerminal {
	return openTerminal(p, 120, 40, Options{Store: p.openStore()})
}

func newTestTerminal(t testing.TB, width, height int) (term *testTerminal, tty *os.File) {
	ptyMaster, tty, err := pty.Open()
	panicOnError(err)
	panicOnError(pty.Setsize(ptyMaster, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}))
	term = &testTerminal{TB: t, ptyMaster: ptyMaster, emulator: vt.NewEmulator(width, height), done: make(chan error, 1)}
	go func() { _, _ = io.Copy(io.Discard, term.emulator) }() // discard replies, so the background color query is never answered
	go func() { _, _ = io.Copy(term, ptyMaster) }()
	t.Cleanup(func() { _, _ = tty.Close(), ptyMaster.Close() })
	return term, tty
}

func openTerminal(t testing.TB, width, height int, options Options) *testTerminal {
	term, tty := newTestTerminal(t, width, height)
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		defer close(term.done)
		term.done <- runProgram(ctx, options, tea.WithInput(tty), tea.WithOutput(tty), tea.WithEnvironment([]string{"TERM=xterm-256color", "COLORTERM=truecolor"}))
	}()
	t.Cleanup(func() {
		cancel()
		if err := <-term.done; err != nil {
			t.Error(err)
		}
	})
	return term
}

func (t *testTerminal) Write(output []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.rawOutput.Write(output)
	return t.emulator.Write(output)
}

func (t *testTerminal) readScreen() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.emulator.String()
}

func (t *testTerminal) readRawOutput() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.rawOutput.String()
}

const (
	keyEnter  = "\r"
	keyTab    = "\t"
	keyEscape = "\x1b[27u" // unlike a bare ESC byte, this cannot be parsed together with the next key
	keyCtrlR  = "\x12"
	keyCtrlS  = "\x13"
)

func (t *testTerminal) pressKeys(keys ...string) *testTerminal {
	_, err := t.ptyMaster.WriteString(strings.Join(keys, ""))
	panicOnError(err)
	return t
}

func (t *testTerminal) waitUntil(description string, condition func() bool) *testTerminal {
	t.Helper()
	for deadline := time.Now().Add(waitTimeout); !condition(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting for %s; screen:\n%s", description, t.readScreen())
		}
	}
	return t
}

func (t *testTerminal) waitForText(texts ...string) *testTerminal {
	t.Helper()
	for _, text := range texts {
		t.waitUntil(fmt.Sprintf("%q", text), func() bool { return strings.Contains(t.readScreen(), text) })
	}
	return t
}

func (t *testTerminal) waitForNoText(text string) *testTerminal {
	t.Helper()
	return t.waitUntil(fmt.Sprintf("removal of %q", text), func() bool { return !strings.Contains(t.readScreen(), text) })
}

// waitForSelection waits until the title of the dependency pane ends with label.
func (t *testTerminal) waitForSelection(label string) *testTerminal {
	t.Helper()
	return t.waitForText(" " + label + " ─")
}

// locateText returns the screen position of text, 1-based as in mouse reports.
func (t *testTerminal) locateText(text string) (x, y int) {
	t.waitForText(text)
	for y, row := range strings.Split(t.readScreen(), "\n") {
		if prefix, _, found := strings.Cut(row, text); found {
			return canvas.Width(prefix) + 1, y + 1
		}
	}
	return 0, 0
}

// waitForHistory waits until the history has a state of task id for which match is true.
func (t *testTerminal) waitForHistory(p testProject, id model.ID, match func(*model.Task) bool) {
	t.Helper()
	t.waitUntil("task "+string(id)+" in the history", func() bool {
		projection, _ := p.openStore().History().LoadProjection()
		return projection.Record(id) != nil && match(projection.Record(id).Task)
	})
}

func matchAnyTask(*model.Task) bool { return true }

// newHeadlessApp loads a board without a terminal, for tests that render many frames.
func newHeadlessApp(t testing.TB, options Options, width, height int) *app {
	return newHeadlessAppUntil(t, options, width, height, func(s *session.Session) bool { return s.State.IsLoaded })
}

func newHeadlessAppUntil(t testing.TB, options Options, width, height int, isReady func(*session.Session) bool) *app {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	a := newApp(context.Background(), options)
	t.Cleanup(func() { _ = a.session.Close() })
	feed := options.Store.Follow(ctx)
	for !isReady(a.session) {
		update, err := feed.Next(ctx)
		panicOnError(err)
		a.Update(newUpdateMsg(a, update))
	}
	a.Update(tea.WindowSizeMsg{Width: width, Height: height})
	return a
}

// newCancelledContext returns a context for a board that must receive no updates from its store.
func newCancelledContext() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}

// newUpdateMsg returns the message that applies update to the session of a.
func newUpdateMsg(a *app, update store.Update) tea.Msg {
	return a.session.NewMsg(func() tea.Cmd {
		a.session.ApplyUpdate(update)
		return nil
	})
}

func newKeyPressMsg(key rune) tea.KeyPressMsg {
	if key < ' ' {
		return tea.KeyPressMsg{Code: key}
	}
	return tea.KeyPressMsg{Code: key, Text: string(key)}
}

func typeKeys(a *app, keys string) {
	for _, key := range keys {
		a.Update(newKeyPressMsg(key))
		a.View()
	}
}
