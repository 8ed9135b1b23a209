//go:build unix

package runner

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"taskboard/internal/agent/runs"
	"taskboard/internal/git/gittest"
	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/store"
)

func TestMain(m *testing.M) {
	gittest.IsolateConfig()
	os.Exit(m.Run())
}

// scriptHeader starts every test command. $round counts the task's rounds from 1, and $scratch/ID.ROUND gets the
// round's arguments and prompt. say ends a round as Claude Code does, and waitFor polls a shell condition.
const scriptHeader = `#!/bin/sh
scratch=$(dirname "$0"); id=$TASKBOARD_TASK
round=$(($(ls "$scratch" | grep -c "^$id\.") + 1))
{ echo "$@"; cat; } > "$scratch/$id.$round"
say() { printf '{"type":"result","session_id":"s%s","result":"%s","total_cost_usd":%s}\n' "$id" "$1" "$round"; }
waitFor() { until eval "$1"; do sleep 0.02; done; }
`

// testProject is a git repository with a plan. It implements Observer for its runs.
type testProject struct {
	*testing.T
	dir, scratchDir string
	store           *store.Store
	options         Options

	mu  sync.Mutex
	log strings.Builder
}

// newProject creates one task for each element of blockerIDs, which lists that task's blockers, and an executable named
// program that runs script.
func newProject(t *testing.T, program, script string, blockerIDs ...[]model.ID) *testProject {
	t.Parallel()
	p := &testProject{T: t, dir: t.TempDir(), scratchDir: t.TempDir()}
	p.runShell("git init -q -b main; mkdir src .tasks; echo 0 > src/shared; git add .; git commit -qm Start")
	for index, ids := range blockerIDs {
		task := fmt.Sprintf(`{"id": %d, "subject": "Step %[1]d", "description": "", "status": "pending", "owner": "", "blockedBy": %v}`, index+1, ids)
		p.requireNoError(os.WriteFile(filepath.Join(p.dir, ".tasks", fmt.Sprintf("task_%d.json", index+1)), []byte(task), 0o600))
	}
	p.store = store.Open(filepath.Join(p.dir, ".tasks"), store.Options{StateDir: t.TempDir()})
	// A child process writes the script: if this process held the file open, a fork in a parallel test could cause
	// ETXTBSY.
	path := filepath.Join(p.scratchDir, program)
	p.requireNoError(exec.Command("sh", "-c", `printf %s "$1" > "$0"; chmod +x "$0"`, path, scriptHeader+script).Run())
	p.options = Options{Settings: Settings{Command: []string{path}, Dir: p.dir, MaxJobs: 2}, Store: p.store, Observer: p}
	return p
}

func (p *testProject) OnJobStarted(*model.Task) {}
func (p *testProject) OnProgress(Progress)      {}

func (p *testProject) OnJobEnded(report JobReport) {
	p.OnMessage(i18n.JoinStatements(append([]i18n.Message{report.Message}, report.Notes...)...))
}

func (p *testProject) OnMessage(message i18n.Message) {
	p.mu.Lock()
	defer p.mu.Unlock()
	fmt.Fprintln(&p.log, message)
}

func (p *testProject) readLog() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.log.String()
}

func (p *testProject) requireNoError(err error) {
	p.Helper()
	if err != nil {
		p.Fatalf("%v\n%s", err, p.readLog())
	}
}

// runShell runs script in the checkout, and returns its output with single spaces between words.
func (p *testProject) runShell(script string) string {
	p.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = p.dir, append(os.Environ(), "scratch="+p.scratchDir)
	output, err := cmd.CombinedOutput()
	if err != nil {
		p.Fatalf("%s: %v\n%s\n%s", script, err, output, p.readLog())
	}
	return strings.Join(strings.Fields(string(output)), " ")
}

func (p *testProject) expectOutput(script, expected string) {
	p.Helper()
	if got := p.runShell(script); got != expected {
		p.Errorf("%s printed %q, expected %q\n%s", script, got, expected, p.readLog())
	}
}

func (p *testProject) expectContains(text string, parts ...string) {
	p.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			p.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// startRun calls Run in a goroutine. wait returns Run's error, and first cancels its context if shouldInterrupt is
// true.
func (p *testProject) startRun() (wait func(shouldInterrupt bool) error) {
	ctx, cancel := context.WithTimeout(p.Context(), time.Minute)
	result := make(chan error, 1)
	go func() {
		_, err := Run(ctx, p.options)
		result <- err
	}()
	return func(shouldInterrupt bool) error {
		defer cancel()
		if shouldInterrupt {
			cancel()
		}
		return <-result
	}
}

func (p *testProject) runPlan() {
	p.Helper()
	p.requireNoError(p.startRun()(false))
}

func (p *testProject) loadTask(id model.ID) (t *model.Task) {
	p.requireNoError(p.store.Read(func(snapshot store.Snapshot) error {
		t = snapshot.Graph.Task(id)
		return nil
	}))
	return t
}

func (p *testProject) applyEdit(edit model.Edit) {
	p.Helper()
	_, err := p.store.Apply(p.Context(), store.Request{Edit: edit})
	p.requireNoError(err)
}

func (p *testProject) waitUntil(description string, condition func() bool) {
	p.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatalf("timed out waiting for %s\n%s", description, p.readLog())
		}
	}
}

func (p *testProject) waitForFile(name string) {
	p.Helper()
	p.waitUntil(name, func() bool {
		_, err := os.Stat(filepath.Join(p.scratchDir, name))
		return err == nil
	})
}

// waitForStage waits until the live run publishes stage for the task id, in or after the given round.
func (p *testProject) waitForStage(id model.ID, round int, stage runs.Stage) {
	p.Helper()
	p.waitForFile(fmt.Sprintf("%s.%d", id, round))
	p.waitUntil(string(stage), func() bool {
		stored, _ := ReadJob(p.store, p.loadTask(id))
		job := runs.Read(p.store.StateDir()).FindJob(p.loadTask(id))
		return job != nil && job.Stage == stage && stored.Stage == stage
	})
}

// listProblems returns the concatenated kinds of the problems that runs.Transport reports.
func (p *testProject) listProblems() (kinds string) {
	snapshot, err := store.Open(p.store.Dir(), p.store.Options()).Load()
	p.requireNoError(err)
	for _, problem := range runs.Find(snapshot.Transports).FindProblems(snapshot.Graph, model.Rules{}, snapshot.BuildCheckInput(nil, time.Now())) {
		kinds += string(problem.Kind)
	}
	return kinds
}
