package stress

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"taskboard/internal/fakeagent"
)

// commandTimeout limits every command; only a failing test reaches it.
const commandTimeout = 2 * time.Minute

var (
	binaryPath string
	isLongRun  = os.Getenv("TASKBOARD_LONG") != ""
	formats    = []fakeagent.Format{fakeagent.Numbered, fakeagent.Timestamp, fakeagent.Hex, fakeagent.List}
)

func selectByTestMode[T int | time.Duration](shortValue, longValue T) T {
	if isLongRun {
		return longValue
	}
	return shortValue
}

func TestMain(m *testing.M) {
	if path := os.Getenv(counterFileEnv); path != "" {
		exitOnError(incrementCounter(path))
		return
	}
	dir, err := os.MkdirTemp("", "taskboard-stress-")
	exitOnError(err)
	defer os.RemoveAll(dir)
	exitOnError(os.Chmod(dir, 0o755)) // one test runs the program as another user
	binaryPath = filepath.Join(dir, "taskboard")
	buildCmd := exec.Command("go", "build", "-buildvcs=false", "-o", binaryPath, "taskboard")
	buildCmd.Stderr = os.Stderr
	exitOnError(buildCmd.Run())
	m.Run()
}

func exitOnError(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fixture is a task directory inside an isolated home directory.
type fixture struct {
	*testing.T
	homeDir, taskDir string
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	homeDir := t.TempDir()
	f := &fixture{t, homeDir, filepath.Join(homeDir, ".tasks")}
	requireNoError(t, os.Mkdir(f.taskDir, 0o777))
	return f
}

func (f *fixture) newCommand(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(f.Context(), selectByTestMode(commandTimeout, time.Hour))
	f.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = f.homeDir
	cmd.Env = []string{"HOME=" + f.homeDir, "XDG_STATE_HOME=" + filepath.Join(f.homeDir, "state"), "TERM=xterm-256color", "LANG=C.UTF-8"}
	return cmd
}

// runTaskboard runs the binary with args and returns its trimmed stdout. It fails the test on a non-zero exit status.
func (f *fixture) runTaskboard(args ...string) string {
	f.Helper()
	var stderr bytes.Buffer
	cmd := f.newCommand(binaryPath, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		f.Fatalf("%v: %v\n%s%s", args, err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

func (f *fixture) assertOutput(cmd *exec.Cmd, exitCode int, substring string) {
	f.Helper()
	out, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != exitCode || !bytes.Contains(out, []byte(substring)) {
		f.Fatalf("%v: got %v and %.500q, expected status %d and %q", cmd.Args, cmd.ProcessState, out, exitCode, substring)
	}
}

func (f *fixture) taskPath(id int) string {
	return filepath.Join(f.taskDir, fmt.Sprintf("task_%d.json", id))
}

// writeTask writes a task file in the numbered format, in place.
func (f *fixture) writeTask(id int, subject, status, blockedBy string) {
	f.Helper()
	const taskJSONFormat = `{"id": %d, "subject": %q, "description": "Write it, test it and describe it.", "status": %q, "blockedBy": [%s], "owner": ""}`
	requireNoError(f.T, os.WriteFile(f.taskPath(id), fmt.Appendf(nil, taskJSONFormat, id, subject, status, blockedBy), 0o666))
}

func (f *fixture) writeChain(length int) {
	f.writeTask(1, "Task 1", fakeagent.Pending, "")
	for id := 2; id <= length; id++ {
		f.writeTask(id, fmt.Sprint("Task ", id), fakeagent.Pending, fmt.Sprint(id-1))
	}
}
