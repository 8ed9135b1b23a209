package cli_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/rogpeppe/go-internal/testscript"

	"taskboard/internal/cli"
	"taskboard/internal/taskfmt"
)

// TestMain makes the test binary also serve as the taskboard executable, so the race detector covers both.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"taskboard": func() { os.Exit(cli.Main("v1.2.3")) },
	})
}

// buildIsolatedEnv returns environment variables that isolate a process from the user's files, using home as its home
// directory.
func buildIsolatedEnv(home string) []string {
	return []string{
		"HOME=" + home, "XDG_STATE_HOME=" + filepath.Join(home, "state"), "CLAUDE_CONFIG_DIR=" + filepath.Join(home, "claude"),
		"LC_ALL=C", "TASKBOARD_DIR=", "TASKBOARD_NO_HISTORY=", "NO_COLOR=", "TERM=xterm-256color", "GORACE=atexit_sleep_ms=0",
	}
}

func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"),
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, buildIsolatedEnv(filepath.Join(env.WorkDir, "home"))...)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": assertExitStatus},
	})
}

// assertExitStatus implements the script command "status N ARGS...", which asserts that taskboard ARGS exits with
// status N.
func assertExitStatus(ts *testscript.TestScript, _ bool, args []string) {
	if got := strconv.Itoa(getExitStatus(ts.Exec("taskboard", args[1:]...))); got != args[0] {
		ts.Fatalf("exit status %s, expected %s", got, args[0])
	}
}

func getExitStatus(err error) int {
	if exitErr, ok := errors.AsType[*exec.ExitError](err); ok {
		return exitErr.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}

// testProject is a temporary working directory with an empty .tasks and an isolated home directory.
type testProject struct {
	*testing.T
	rootDir, tasksDir, homeDir string
	// ctx has a timeout that kills any process that hangs.
	ctx context.Context
}

func newTestProject(t *testing.T) *testProject {
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	t.Cleanup(cancel)
	p := &testProject{T: t, rootDir: t.TempDir(), homeDir: t.TempDir(), ctx: ctx}
	p.tasksDir = filepath.Join(p.rootDir, ".tasks")
	p.requireNoError(os.Mkdir(p.tasksDir, 0o777))
	return p
}

func (p *testProject) requireNoError(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *testProject) writeTaskFile(name, contents string) {
	p.Helper()
	p.requireNoError(os.WriteFile(filepath.Join(p.tasksDir, name), []byte(contents), 0o666))
}

func (p *testProject) newCmd(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(p.ctx, "taskboard", args...)
	cmd.Dir, cmd.Env = p.rootDir, append(os.Environ(), buildIsolatedEnv(p.homeDir)...)
	return cmd
}

type commandResult struct {
	stdout, stderr string
	exitStatus     int
}

// startCommand runs taskboard in the background. waitForExit blocks until it exits.
func (p *testProject) startCommand(args ...string) (waitForExit func() commandResult) {
	var stdout, stderr bytes.Buffer
	cmd := p.newCmd(args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Start(); err != nil {
		p.Error(err)
	}
	return func() commandResult {
		exitStatus := getExitStatus(cmd.Wait())
		return commandResult{strings.TrimSpace(stdout.String()), stderr.String(), exitStatus}
	}
}

func (p *testProject) runCommand(args ...string) commandResult { return p.startCommand(args...)() }

// mustRun runs taskboard and returns its stdout. It fails the test on a non-zero exit status.
func (p *testProject) mustRun(args ...string) string {
	p.Helper()
	r := p.runCommand(args...)
	if r.exitStatus != 0 {
		p.Fatalf("taskboard %q: %+v", args, r)
	}
	return r.stdout
}

func (p *testProject) listTasks() (tasks []taskfmt.Task) {
	p.Helper()
	p.requireNoError(json.Unmarshal([]byte(p.mustRun("list", "--json")), &tasks))
	return tasks
}

// waitUntil polls condition until it is true, and fails the test after one minute.
func (p *testProject) waitUntil(description string, condition func() bool) {
	p.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatalf("timed out waiting for %s", description)
		}
	}
}
