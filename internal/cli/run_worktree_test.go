//go:build unix

package cli_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"
)

// runShell runs script in the project, and returns its output with single spaces between words.
func (p *testProject) runShell(script string) string {
	p.Helper()
	cmd := exec.CommandContext(p.ctx, "sh", "-ec", script)
	cmd.Dir, cmd.Env = p.rootDir, p.newCmd().Env
	output, err := cmd.CombinedOutput()
	if err != nil {
		p.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.Join(strings.Fields(string(output)), " ")
}

const initRepositoryScript = "git init -q; git config user.name Test; git config user.email test@example.invalid; git add -f .tasks; git commit -qm Start"

func TestJobIsIdentifiedByWorktreeWithoutEnvironment(t *testing.T) {
	p := newTestProject(t)
	p.writeTaskFile("task_1.json", formatNumberedTask(1, "pending"))
	p.writeTaskFile("task_2.json", formatNumberedTask(2, "pending", "1"))
	p.runShell(initRepositoryScript)
	r := p.startRun(1, `id=$TASKBOARD_TASK; unset ${!TASKBOARD_@}
		[ $id = 2 ] && { cat first && taskboard fail 2 --reason "no key"; exit 0; }
		touch first; taskboard done 1 --result "port 80"; taskboard show 1 --json
		taskboard claim --as ada; taskboard done 2 --force; taskboard approve 1; exit 1`)
	if status := r.waitForExit(); status != 1 || !strings.Contains(r.log.String(), "2 Step 2: failed: no key") {
		t.Errorf("status %d:\n%s", status, &r.log)
	}
	output := p.mustRun("output", "1")
	if !strings.Contains(output, "in_progress") || strings.Count(output, "cannot claim or complete") != 2 || !strings.Contains(output, "only the user") {
		t.Error(output)
	}
	if patch := p.mustRun("diff", "1"); !strings.HasPrefix(patch, "diff --git a/first b/first") {
		t.Error(patch)
	}
	p.mustRun("reject", "1", "Add a line")
	p.startRun(1, `grep "Add a line" > first; taskboard done 1 --result "port 81"`).waitForExit()
	if report := p.mustRun("report"); !strings.Contains(report, "Merged 2 commits: 1 file, +1") || !strings.Contains(report, "> port 81") {
		t.Error(report)
	}
}

func TestKilledRunMergesEachChangeExactlyOnce(t *testing.T) {
	const taskCount, killCount = 6, 10
	p := newTestProject(t)
	expectedSubjects := "Start"
	for id := 1; id <= taskCount; id++ {
		p.writeTaskFile(fmt.Sprintf("task_%d.json", id), formatNumberedTask(id, "pending"))
		expectedSubjects += " Step " + strconv.Itoa(id)
	}
	p.runShell(initRepositoryScript)
	// Each round logs its process id only after writing it to the worktree.
	const script = `echo $$ >> work$TASKBOARD_TASK && echo $$ >> "$TASKBOARD_DIR/../written"`
	random := rand.New(rand.NewPCG(1, 0))
	for index := 0; ; index++ {
		r := &runProcess{Cmd: p.newCmd("run", "-j", "2", "--verify", "touch artifact", "--", "sh", "-c", script)}
		r.Stdout, r.Stderr = &r.log, &r.log
		p.requireNoError(r.Start())
		if index < killCount {
			time.Sleep(time.Duration(50+random.IntN(250)) * time.Millisecond)
			_ = r.Process.Kill()
		}
		if status := r.waitForExit(); status == 0 {
			break
		} else if status != -1 {
			t.Fatalf("status %d:\n%s", status, &r.log)
		}
	}
	for script, expected := range map[string]string{
		"git log --format=%s | sort":                              expectedSubjects,
		"cat work* | sort | uniq -d":                              "",
		"for pid in $(cat written); do grep -qx $pid work*; done": "",
		"git ls-files artifact; git branch --list 'taskboard/*'":  "",
	} {
		if got := p.runShell(script); got != expected {
			t.Errorf("%s printed %q", script, got)
		}
	}
}

func TestRejectionIsShownInRunOutputAndReport(t *testing.T) {
	p := newTestProject(t)
	p.writeTaskFile("task_1.json", formatNumberedTask(1, "pending"))
	p.runShell(initRepositoryScript)
	waitForExit := p.startCommand("run", "--review", "--", "sh", "-c", "cat > prompt")
	p.waitUntil("the first review", func() bool { return p.runCommand("reject", "1", "Validate the input").exitStatus == 0 })
	p.waitUntil("the second review", func() bool {
		return strings.Contains(p.runCommand("diff", "1").stdout, "Validate the input") && p.runCommand("approve", "1").exitStatus == 0
	})
	assertContainsInOrder(t, waitForExit().stderr, "ready for review", "#1 was rejected", "ready for review")
	assertContainsInOrder(t, p.mustRun("report"), "Step 1", "1 rejection")
}

func TestInterruptedReviewIsShownAndIsNoRetry(t *testing.T) {
	p := newTestProject(t)
	p.writeTaskFile("task_1.json", formatNumberedTask(1, "pending"))
	p.runShell(initRepositoryScript)
	args := []string{"run", "--review", "--", "sh", "-c", "echo 1 > file"}
	r := &runProcess{Cmd: p.newCmd(args...)}
	p.requireNoError(r.Start())
	p.waitUntil("the review", func() bool { return strings.Contains(p.mustRun("show", "1"), "review") })
	assertContainsInOrder(t, p.mustRun("show", "1"), "sh-1", "1 file, +1 -0", "worktree: /")
	p.waitUntil("the idle run", func() bool { return strings.Contains(p.mustRun("team"), "idle") })
	p.requireNoError(r.Process.Signal(os.Interrupt))
	r.waitForExit()
	assertContainsInOrder(t, p.mustRun("show", "1"), "branch: taskboard/")
	p.mustRun("approve", "1")
	p.mustRun(args...)
	if output := p.mustRun("report") + p.mustRun("team"); strings.Contains(output, "retry") || strings.Contains(output, "run-") {
		t.Error(output)
	}
}
