//go:build unix

package ui

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"

	tea "charm.land/bubbletea/v2"
	xterm "github.com/charmbracelet/x/term"

	"taskboard/model"
	"taskboard/store"
)

const boardDirEnvVar = "TASKBOARD_TEST_BOARD"

// runBoardProcess runs the board on dir in a subprocess, where the ~ key submits an edit that panics.
func runBoardProcess(dir string) {
	panicOnTilde := func(board tea.Model, msg tea.Msg) tea.Msg {
		if keyMsg, ok := msg.(tea.KeyPressMsg); !ok || keyMsg.String() != "~" {
			return msg
		}
		s := board.(*app).session
		return s.NewMsg(func() tea.Cmd { return s.ApplyEdit(model.Sequence{nil}) })
	}
	err := runProgram(context.Background(), Options{Store: store.Open(dir, store.Options{})}, tea.WithFilter(panicOnTilde))
	if err != nil {
		os.Exit(1)
	}
	os.Exit(0)
}

// startBoardProcess starts a board subprocess. isRestored reports whether the terminal has returned to its initial
// state.
func startBoardProcess(t *testing.T, env ...string) (term *testTerminal, cmd *exec.Cmd, isRestored func() bool) {
	term, tty := newTestTerminal(t, 80, 24)
	getTerminalState := func() *xterm.State {
		state, err := xterm.GetState(tty.Fd())
		panicOnError(err)
		return state
	}
	initialState := getTerminalState()
	cmd = exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), boardDirEnvVar+"="+newTestProject(t).writeDiamondGraph().dir, "TERM=xterm-256color")
	cmd.Env = append(cmd.Env, env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = tty, tty, tty, &syscall.SysProcAttr{Setsid: true}
	panicOnError(cmd.Start())
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	isRestored = func() bool {
		term.mu.Lock()
		defer term.mu.Unlock()
		return !term.emulator.IsAltScreen() && reflect.DeepEqual(getTerminalState(), initialState)
	}
	if term.waitForSelection("1 Schema"); isRestored() {
		t.Fatal("the board did not change the terminal state")
	}
	return term, cmd, isRestored
}

func TestSignalRestoresTerminal(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		term, cmd, isRestored := startBoardProcess(t)
		panicOnError(cmd.Process.Signal(signal))
		term.waitUntil("the terminal restored after "+signal.String(), isRestored)
		if err := cmd.Wait(); err != nil {
			t.Errorf("%s: %v", signal, err)
		}
	}
}

func TestPanicRestoresTerminal(t *testing.T) {
	t.Parallel()
	term, cmd, isRestored := startBoardProcess(t)
	term.pressKeys("~").waitUntil("the terminal restored", isRestored)
	if cmd.Wait() == nil {
		t.Error("exit code = 0 after a panic, expected nonzero")
	}
}

func TestSuspendAndResume(t *testing.T) {
	t.Parallel()
	term, cmd, isRestored := startBoardProcess(t)
	term.pressKeys("\x1a").waitUntil("the terminal restored", isRestored)
	term.waitUntil("the board to resume", func() bool { panicOnError(cmd.Process.Signal(syscall.SIGCONT)); return !isRestored() })
	term.waitForSelection("1 Schema").pressKeys("j").waitForSelection("2 Routes")
}

func TestCopyReportsSuccessOnlyWhenConfirmed(t *testing.T) {
	t.Parallel()
	binDir := t.TempDir()
	clipboardPath := filepath.Join(binDir, "copied")
	for _, name := range []string{"xclip", "pbcopy"} {
		panicOnError(os.WriteFile(filepath.Join(binDir, name), []byte("#!/bin/sh\n/bin/cat >"+clipboardPath), 0o755))
	}
	term, _, _ := startBoardProcess(t, "PATH="+binDir, "SSH_CONNECTION=")
	term.pressKeys("y").waitForText("copied #1 Schema")
	if text, _ := os.ReadFile(clipboardPath); string(text) != "1 Schema" {
		t.Errorf("clipboard contents = %q", text)
	}
	term, _, _ = startBoardProcess(t, "PATH="+t.TempDir(), "SSH_CONNECTION=")
	term.pressKeys("y").waitForText("asked the terminal to copy #1 Schema")
	term.waitUntil("OSC 52", func() bool { return strings.Contains(term.readRawOutput(), "\x1b]52;") })
}
