package cli_test

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// startAndWaitForStderr starts taskboard with args, and returns once its stderr contains text. The result of
// waitForExit includes all of stderr.
func (p *testProject) startAndWaitForStderr(text string, args ...string) (waitForExit func() commandResult) {
	p.Helper()
	cmd := p.newCmd(args...)
	pipe, err := cmd.StderrPipe()
	p.requireNoError(err)
	p.requireNoError(cmd.Start())
	stderr := bufio.NewReader(pipe)
	var stderrText string
	for !strings.Contains(stderrText, text) {
		line, err := stderr.ReadString('\n')
		if err != nil {
			p.Fatalf("%q ended without %q, after %q", args, text, stderrText)
		}
		stderrText += line
	}
	return func() commandResult {
		rest, _ := io.ReadAll(stderr)
		return commandResult{stderr: stderrText + string(rest), exitStatus: getExitStatus(cmd.Wait())}
	}
}

// resetPlan removes the task directory and adds a task. Its ID is 1, because IDs start at 1 only in a directory that
// taskboard creates.
func (p *testProject) resetPlan(subject string) {
	p.requireNoError(os.RemoveAll(p.tasksDir))
	p.mustRun("add", subject)
}

func TestWaitAndClaimWarnOnceAboutBlockingProblem(t *testing.T) {
	for text, introduceProblem := range map[string]func(*testProject){
		"Which engine?":    func(p *testProject) { p.mustRun("ask", "1", "Which engine?", "--as", "bob") },
		"past its timeout": func(p *testProject) { p.mustRun("edit", "1", "--timeout", "1s") },
		"On hold":          func(p *testProject) { p.mustRun("hold", "1") },
		"who is no longer active": func(p *testProject) {
			p.requireNoError(os.MkdirAll(filepath.Join(p.rootDir, ".team", "inbox"), 0o777))
			p.writeTaskFile("../.team/config.json", `{"members": [{"name": "bob", "role": "coder", "status": "shutdown"}]}`)
		},
	} {
		t.Run(text, func(t *testing.T) {
			p := newTestProject(t)
			p.resetPlan("Schema")
			p.mustRun("add", "API", "--blocked-by", "1")
			p.mustRun("add", "Ship", "--blocked-by", "2")
			p.mustRun("add", "Aside")
			p.mustRun("ask", "4", "Unrelated?", "--as", "cy")
			p.mustRun("claim", "1", "--as", "bob")
			introduceProblem(p)
			waitForExit := p.startAndWaitForStderr(text, "wait", "3")
			waitForClaim := p.startAndWaitForStderr(text, "claim", "2", "--wait", "--as", "dee")
			p.mustRun("done", "1")
			claimResult := waitForClaim()
			p.mustRun("done", "2", "3")
			for _, r := range []commandResult{claimResult, waitForExit()} {
				if r.exitStatus != 0 || strings.Count(r.stderr, text) != 1 || strings.Contains(r.stderr, "Unrelated") {
					t.Errorf("%+v", r)
				}
			}
		})
	}
}

// startWaitOnHeldTask creates task 1 on hold and starts "wait 1". It returns once that command has printed its warning.
func (p *testProject) startWaitOnHeldTask() (waitForExit func() commandResult) {
	p.resetPlan("Deploy")
	p.mustRun("hold", "1")
	return p.startAndWaitForStderr("On hold", "wait", "1")
}

func TestWaitFailsWhenTaskIDIsReused(t *testing.T) {
	for name, replaceTask := range map[string]func(*testProject){
		"in place": func(p *testProject) { p.writeTaskFile("task_1.json", formatNumberedTask(1, "completed")) },
		"by a new plan": func(p *testProject) {
			p.resetPlan("Unrelated")
			p.mustRun("done", "1")
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newTestProject(t)
			waitForExit := p.startWaitOnHeldTask()
			replaceTask(p)
			if r := waitForExit(); r.exitStatus != 1 || !strings.Contains(r.stderr, "before it was completed") {
				t.Errorf("%+v", r)
			}
		})
	}
}

func TestWaitTracksRenamedTask(t *testing.T) {
	p := newTestProject(t)
	waitForExit := p.startWaitOnHeldTask()
	waitForNoHistoryExit := p.startAndWaitForStderr("On hold", "wait", "1", "--no-history")
	p.mustRun("edit", "1", "--subject", "Go live")
	p.mustRun("done", "1")
	for _, r := range []commandResult{waitForExit(), waitForNoHistoryExit()} {
		if r.exitStatus != 0 {
			t.Errorf("%+v", r)
		}
	}
}

func TestWaitFailsOnTombstone(t *testing.T) {
	p := newTestProject(t)
	p.requireNoError(os.Mkdir(filepath.Join(p.rootDir, ".mailboxes"), 0o777))
	p.writeTaskFile("task_0a000001.json", `{"id": "task_0a000001", "subject": "Parser", "description": "", "status": "in_progress", "owner": "ana", "blockedBy": []}`)
	p.mustRun("rm", "task_0a000001")
	if r := p.runCommand("wait", "task_0a000001"); r.exitStatus != 1 || !strings.Contains(r.stderr, "deleted before it was completed") {
		t.Errorf("%+v", r)
	}
}

func TestWaitForAllFailsOnlyOnCancelledBlocker(t *testing.T) {
	p := newTestProject(t)
	p.resetPlan("Build")
	p.mustRun("add", "Optional cleanup")
	p.mustRun("add", "Announce", "--blocked-by", "2")
	p.mustRun("cancel", "2")
	p.mustRun("done", "1")
	if r := p.runCommand("wait"); r.exitStatus != 1 || !strings.Contains(r.stderr, "2 is cancelled") {
		t.Errorf("with a blocked dependent: %+v", r)
	}
	p.mustRun("cancel", "3")
	p.mustRun("wait")
	if r := p.runCommand("wait", "2"); r.exitStatus != 1 {
		t.Errorf("for the cancelled task: %+v", r)
	}
}
