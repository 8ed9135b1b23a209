package cli_test

import (
	"bufio"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// startLogFollow starts log --follow. readUntil reads up to the next line that contains text, and returns the lines
// before it.
func (p *testProject) startLogFollow(args ...string) (readUntil func(text string) (skippedLines []string)) {
	cmd := p.newCmd(append([]string{"log", "--follow"}, args...)...)
	out, err := cmd.StdoutPipe()
	p.requireNoError(err)
	p.requireNoError(cmd.Start())
	p.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	scanner := bufio.NewScanner(out)
	return func(text string) (skippedLines []string) {
		p.Helper()
		for scanner.Scan() {
			if strings.Contains(scanner.Text(), text) {
				return skippedLines
			}
			skippedLines = append(skippedLines, scanner.Text())
		}
		p.Fatalf("the log ended without %q, after %q", text, skippedLines)
		return nil
	}
}

func TestLogFollowPrintsAgentAndCommandEvents(t *testing.T) {
	p := newTestProject(t)
	p.writeTaskFile("task_1.json", formatNumberedTask(1, "pending"))
	p.writeTaskFile("task_2.json", formatNumberedTask(2, "pending", "1"))
	readUntil := p.startLogFollow()
	readUntil("2 found pending")
	p.writeTaskFile("task_1.json", formatNumberedTask(1, "in_progress"))
	readUntil("1 started")
	p.mustRun("assign", "2", "dana")
	if extraLines := readUntil("2 assigned to dana (you)"); len(extraLines) > 0 {
		t.Errorf("an event was printed twice: %q", extraLines)
	}
	p.writeTaskFile("task_2.json", formatNumberedTask(2, "pending"))
	readUntil("2 ")
	p.writeTaskFile("task_1.json", formatNumberedTask(1, "completed"))
	readUntil("1 done")
	if graph := p.mustRun("graph", "--format", "dot"); strings.Count(graph, "->") != 1 {
		t.Errorf("the graph omits the removed edge:\n%s", graph)
	}
}

func TestWaitSucceedsWhenCompletedTaskIsDeleted(t *testing.T) {
	p := newTestProject(t)
	p.writeTaskFile("task_1.json", formatNumberedTask(1, "pending"))
	p.writeTaskFile("task_2.json", formatNumberedTask(2, "pending"))
	waitForIDs, waitForAll := p.startCommand("wait", "1", "2"), p.startCommand("wait")
	p.mustRun("done", "1")
	p.requireNoError(os.Remove(filepath.Join(p.tasksDir, "task_1.json")))
	if r := p.runCommand("wait", "1", "2", "--timeout", "50ms"); r.exitStatus != 3 || !strings.Contains(r.stderr, "still waiting for #2") {
		t.Errorf("with 2 unfinished: %+v", r)
	}
	p.writeTaskFile("task_2.json", formatNumberedTask(2, "completed"))
	for _, r := range []commandResult{waitForIDs(), waitForAll()} {
		if r.exitStatus != 0 {
			t.Errorf("%+v", r)
		}
	}
}

func TestWaitFailsWhenTaskCannotComplete(t *testing.T) {
	for expected, invalidateTask := range map[string]func(*testProject){
		"cancelled":   func(p *testProject) { p.writeTaskFile("task_1.json", formatNumberedTask(1, "cancelled")) },
		"task_1.json": func(p *testProject) { p.writeTaskFile("task_1.json", "]") },
		"1":           func(p *testProject) { p.requireNoError(os.Remove(filepath.Join(p.tasksDir, "task_1.json"))) },
	} {
		t.Run(expected, func(t *testing.T) {
			p := newTestProject(t)
			p.writeTaskFile("task_1.json", formatNumberedTask(1, "pending"))
			waitForExit := p.startCommand("wait", "1")
			if r := p.runCommand("wait", "1", "--timeout", "100ms"); r.exitStatus != 3 {
				t.Errorf("while it is pending: %+v", r)
			}
			invalidateTask(p)
			if r := waitForExit(); r.exitStatus != 1 || !strings.Contains(r.stderr, expected) {
				t.Errorf("%+v", r)
			}
		})
	}
}
