//go:build unix

package cli_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/go-json-experiment/json"

	"taskboard/model"
	"taskboard/store"
)

// sleepScript starts a child in its own process group, writes both PIDs to pids-ID, and waits.
const sleepScript = `set -m; sleep 600 & echo "working on $TASKBOARD_TASK"; echo $$ $! > tmp$$; mv tmp$$ pids-$TASKBOARD_TASK; wait`

// runProcess is a taskboard run process in the background.
type runProcess struct {
	*exec.Cmd
	log strings.Builder
}

func (p *testProject) startRun(jobCount int, script string) *runProcess {
	r := &runProcess{Cmd: p.newCmd("run", "-j", strconv.Itoa(jobCount), "--", "bash", "-c", script)}
	r.Stdout, r.Stderr = &r.log, &r.log
	p.requireNoError(r.Start())
	return r
}

func (r *runProcess) waitForExit() int { return getExitStatus(r.Wait()) }

func (p *testProject) applyEditInProcess(edit model.Edit) {
	p.Helper()
	_, err := store.Open(p.tasksDir, store.Options{}).Apply(p.ctx, store.Request{Edit: edit})
	p.requireNoError(err)
}

func (p *testProject) readProjectFile(name string) string {
	raw, _ := os.ReadFile(filepath.Join(p.rootDir, name))
	return string(raw)
}

// waitForPIDs waits for sleepScript to start for task id, and returns its PIDs.
func (p *testProject) waitForPIDs(id string) []string {
	p.waitUntil("task "+id+" to start", func() bool { return p.readProjectFile("pids-"+id) != "" })
	return strings.Fields(p.readProjectFile("pids-" + id))
}

func isAnyProcessAlive(pids ...string) bool {
	states, _ := exec.Command("ps", "-o", "state=", "-p", strings.Join(pids, ",")).Output()
	return slices.ContainsFunc(strings.Fields(string(states)), func(state string) bool { return state[0] != 'Z' })
}

// listChildPIDs returns the PIDs of r's children (job commands and the watchdog) whose command line matches pattern.
func listChildPIDs(r *runProcess, pattern string) (pids []int) {
	out, _ := exec.Command("pgrep", "-P", strconv.Itoa(r.Process.Pid), "-f", pattern).Output()
	for field := range strings.FieldsSeq(string(out)) {
		pid, _ := strconv.Atoi(field)
		pids = append(pids, pid)
	}
	return pids
}

func (r *runProcess) killWatchdog() {
	for _, pid := range listChildPIDs(r, `\(guard\)`) {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
}

func TestRunKillsProcessTreeWhenTaskIsExternallyModified(t *testing.T) {
	for expected, edit := range map[string]model.Edit{
		"was cancelled":         model.Cancel{ID: "1"},
		"is on hold":            model.Hold{ID: "1"},
		"assigned to ada":       model.Assign{ID: "1", Owner: "ada"},
		"deleted or unreadable": model.Delete{ID: "1"},
		"timed out after 1s":    model.Amend{ID: "1", Timeout: new(model.Duration(time.Second))},
	} {
		t.Run(expected, func(t *testing.T) {
			p := newTestProject(t)
			p.writeTaskFile("task_1.json", formatNumberedTask(1, "pending"))
			p.writeTaskFile("task_2.json", formatNumberedTask(2, "pending"))
			r := p.startRun(1, sleepScript)
			firstPIDs := p.waitForPIDs("1")
			p.applyEditInProcess(edit)
			secondPIDs := p.waitForPIDs("2")
			if isAnyProcessAlive(firstPIDs...) {
				t.Error("the first command is still running")
			}

			p.requireNoError(r.Process.Signal(os.Interrupt))
			if status := r.waitForExit(); status != 130 || isAnyProcessAlive(secondPIDs...) || !strings.Contains(r.log.String(), expected) {
				t.Errorf("status %d after\n%s", status, &r.log)
			}
			tasks := p.listTasks()
			if lastTask := tasks[len(tasks)-1]; !lastTask.Ready || lastTask.Owner != "" || lastTask.Attempts != 0 {
				t.Errorf("task after SIGINT: %+v", lastTask)
			}
		})
	}
}

func TestRunHandlesCommandsThatRewriteTaskFiles(t *testing.T) {
	const revertScript = "cp first/* .tasks"
	for name, tc := range map[string]struct {
		script, expectedTaskIDs, expectedOutput string
		expectedStatus                          int
	}{
		"a stash":             {script: "cp .tasks/* stash; " + revertScript + "; sleep 0.3; cmp first/task_1.json .tasks/task_1.json && cp stash/* .tasks", expectedTaskIDs: "12"},
		"a stash of all":      {script: "mv .tasks away; sleep 1.3; mv away .tasks", expectedTaskIDs: "12"},
		"a checkout":          {script: revertScript, expectedTaskIDs: "1", expectedOutput: "1 was reverted", expectedStatus: 1},
		"a claim in the file": {script: `sed "s/$TASKBOARD_OWNER/agent/" $file > new; mv new $file; sleep 0.3`, expectedTaskIDs: "12"},
		"a release":           {script: "echo -n 1 >> ran; taskboard release 1; sleep 60", expectedTaskIDs: "11111", expectedOutput: "each of 5 starts", expectedStatus: 1},
		"a deletion":          {script: "rm .tasks/task_*", expectedTaskIDs: "1", expectedOutput: "deleted while unfinished: 1 and 2", expectedStatus: 1},
	} {
		t.Run(name, func(t *testing.T) {
			p := newTestProject(t)
			p.writeTaskFile("task_1.json", formatNumberedTask(1, "pending"))
			p.writeTaskFile("task_2.json", formatNumberedTask(2, "pending", "1"))
			p.requireNoError(os.CopyFS(filepath.Join(p.rootDir, "first"), os.DirFS(p.tasksDir)))
			r := p.startRun(2, "mkdir -p stash; file=.tasks/task_$TASKBOARD_TASK.json; "+tc.script+" && echo -n $TASKBOARD_TASK >> ran")
			if status := r.waitForExit(); status != tc.expectedStatus || p.readProjectFile("ran") != tc.expectedTaskIDs || !strings.Contains(r.log.String(), tc.expectedOutput) {
				t.Errorf("status %d, ran %q:\n%s", status, p.readProjectFile("ran"), &r.log)
			}
		})
	}
}

func TestRunIgnoresSIGHUPUnderNohup(t *testing.T) {
	p := newTestProject(t)
	p.writeTaskFile("task_1.json", formatNumberedTask(1, "pending"))
	cmd := exec.CommandContext(p.ctx, "nohup", "taskboard", "run", "--", "sh", "-c", "kill -HUP $PPID; sleep 0.2")
	cmd.Dir, cmd.Env = p.rootDir, p.newCmd().Env
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, out)
	}
}

func TestRunAllowsCommandToCompleteOwnTask(t *testing.T) {
	p := newTestProject(t)
	p.writeTaskFile("task_1.json", formatNumberedTask(1, "pending"))
	p.writeTaskFile("task_2.json", formatNumberedTask(2, "pending", "1"))
	r := p.startRun(1, `cat > prompt; taskboard done $TASKBOARD_TASK --as $TASKBOARD_OWNER --result "port 80"; sleep 0.2; echo $TASKBOARD_TASK >> ended`)
	if r.waitForExit() != 0 || p.readProjectFile("ended") != "1\n2\n" || !strings.Contains(p.readProjectFile("prompt"), "## Result of task 1: Step 1\n\nport 80") {
		t.Errorf("%s\n%s", &r.log, p.readProjectFile("prompt"))
	}
}

func TestRunWaitsForOtherWorkersAndReclaimsOverdueTasks(t *testing.T) {
	p := newTestProject(t)
	for id, blockers := range [][]string{nil, {"1"}, nil} {
		p.writeTaskFile(fmt.Sprintf("task_%d.json", id+1), formatNumberedTask(id+1, "pending", blockers...))
	}
	p.mustRun("edit", "3", "--timeout", "1s", "--retries", "1")
	p.mustRun("claim", "1", "--as", "ada")
	p.mustRun("claim", "3", "--as", "bob")
	r := p.startRun(2, `echo $TASKBOARD_TASK >> ran`)
	p.waitUntil("the takeover", func() bool { return p.readProjectFile("ran") == "3\n" })
	p.mustRun("done", "1")
	if r.waitForExit() != 0 || p.readProjectFile("ran") != "3\n2\n" || !strings.Contains(r.log.String(), "waiting for #1") {
		t.Errorf("ran %q:\n%s", p.readProjectFile("ran"), &r.log)
	}
}

func TestKilledRunJobsAreTerminatedAndTasksReclaimed(t *testing.T) {
	for name, shouldKillWatchdog := range map[string]bool{"run only": false, "run and watchdog": true} {
		t.Run(name, func(t *testing.T) {
			p := newTestProject(t)
			p.writeTaskFile("task_1.json", formatNumberedTask(1, "pending"))
			firstRun := p.startRun(1, sleepScript)
			orphanPIDs := p.waitForPIDs("1")
			p.mustRun("doctor")
			if shouldKillWatchdog {
				firstRun.killWatchdog()
			}
			p.requireNoError(firstRun.Process.Kill())
			firstRun.waitForExit()
			if !shouldKillWatchdog {
				p.waitUntil("the watchdog to kill the orphans", func() bool { return !isAnyProcessAlive(orphanPIDs...) })
			} else if !isAnyProcessAlive(orphanPIDs...) {
				t.Fatal("there are no orphans to test with")
			}
			for _, args := range [][]string{{"doctor"}, {"wait", "--timeout", "3s"}, {"claim", "--as", "ada", "--timeout", "3s"}} {
				if got := p.runCommand(args...); !strings.Contains(got.stdout+got.stderr, "a run that was killed") {
					t.Errorf("%s: %+v", args[0], got)
				}
			}
			nextRun := p.startRun(1, `! ps -o state= -p `+strings.Join(orphanPIDs, ",")+` | grep -v Z`)
			if nextRun.waitForExit() != 0 || !strings.Contains(nextRun.log.String(), "released #1 from run-") {
				t.Error(&nextRun.log)
			}
		})
	}
}

func TestConcurrentRunsExecuteEachTaskOnce(t *testing.T) {
	p := newTestProject(t)
	const taskCount = 60
	for id := 1; id <= taskCount; id++ {
		p.writeTaskFile(fmt.Sprintf("task_%d.json", id), formatNumberedTask(id, "pending"))
	}
	// Each command blocks until both runs have started a job.
	const script = `echo $TASKBOARD_TASK >> ran; touch by-$TASKBOARD_OWNER; until [ $(ls by-* | wc -l) -eq 2 ]; do sleep 0.01; done`
	for _, r := range []*runProcess{p.startRun(3, script), p.startRun(3, script)} {
		if r.waitForExit() != 0 {
			t.Error(&r.log)
		}
	}
	executedIDs := strings.Fields(p.readProjectFile("ran"))
	slices.Sort(executedIDs)
	if len(executedIDs) != taskCount || len(slices.Compact(executedIDs)) != taskCount {
		t.Errorf("ran %q", executedIDs)
	}
}

func TestRunRecoversFromRandomSIGKILL(t *testing.T) {
	p := newTestProject(t)
	taskCount, seed := 20, uint64(1)
	if os.Getenv("TASKBOARD_LONG") != "" {
		taskCount = 600
		p.ctx = t.Context()
	}
	random := rand.New(rand.NewPCG(seed, 0))
	blockersByID := map[int][]string{}
	var retryEdits model.Sequence
	for id := 1; id <= taskCount; id++ {
		for range random.IntN(min(id, 3)) {
			blockersByID[id] = append(blockersByID[id], strconv.Itoa(max(1, id-1-random.IntN(20))))
		}
		p.writeTaskFile(fmt.Sprintf("task_%d.json", id), formatNumberedTask(id, "pending", blockersByID[id]...))
		retryEdits = append(retryEdits, model.Amend{ID: model.ID(strconv.Itoa(id)), Retries: new(100)})
	}
	p.applyEditInProcess(retryEdits)
	// Each job runs sleep in its own process group, with a duration that encodes the task ID. It first records any
	// sleep still running from an earlier attempt.
	const script = `id=$TASKBOARD_TASK; length=0.$((id % 5 == 0))$((id % 9))000$id
		pgrep -fx "sleep $length" >> overlaps; echo start $id >> ran
		set -m; sleep $length & wait $! && echo end $id >> ran`

	countLogLines := func(field string) int { return strings.Count(p.readProjectFile("ran"), field) }
	var runKillCount, commandKillCount int
	for finished := false; !finished; {
		runs := []*runProcess{p.startRun(3, script), p.startRun(2, script)}
		for _, r := range runs {
			// Schedule kills by the number of started jobs, so that progress between kills is independent of machine
			// speed.
			targetStartCount := countLogLines("start") + random.IntN(taskCount/100+5)
			p.waitUntil("more jobs to start", func() bool {
				return countLogLines("start") >= targetStartCount || !isAnyProcessAlive(strconv.Itoa(r.Process.Pid))
			})
			if commandPIDs := listChildPIDs(r, "overlaps"); len(commandPIDs) > 0 && syscall.Kill(commandPIDs[0], syscall.SIGKILL) == nil {
				commandKillCount++
			}
			time.Sleep(time.Duration(random.IntN(50)) * time.Millisecond)
			if random.IntN(2) == 0 {
				r.killWatchdog()
			}
			_ = r.Process.Kill()
			switch status := r.waitForExit(); status {
			case 0:
				finished = true
			case -1:
				runKillCount++
			default:
				t.Fatalf("status %d:\n%s", status, &r.log)
			}
		}
	}
	t.Logf("%d tasks, %d kills of a run, %d of a command", taskCount, runKillCount, commandKillCount)

	executionLog := "\n" + p.readProjectFile("ran")
	completionCounts := p.countCompletions()
	for id := 1; id <= taskCount; id++ {
		hasEnded := strings.Contains(executionLog, fmt.Sprintf("\nend %d\n", id))
		if count := completionCounts[model.ID(strconv.Itoa(id))]; count != 1 || !hasEnded {
			t.Errorf("%d was completed %d times; its command finished: %v", id, count, hasEnded)
		}
		startOffset := strings.Index(executionLog, fmt.Sprintf("\nstart %d\n", id))
		for _, blocker := range blockersByID[id] {
			if strings.LastIndex(executionLog, fmt.Sprintf("\nstart %s\n", blocker)) > startOffset {
				t.Errorf("%s was run after its dependent %d had started", blocker, id)
			}
		}
	}
	if overlaps := p.readProjectFile("overlaps"); overlaps != "" || runKillCount == 0 {
		t.Errorf("after %d kills, these processes overlapped a later attempt:\n%s", runKillCount, overlaps)
	}
}

// countCompletions returns, for each task, the number of transitions to or from Completed in the history.
func (p *testProject) countCompletions() map[model.ID]int {
	countByID := map[model.ID]int{}
	lastStatusByID := map[model.ID]model.Status{}
	for line := range strings.Lines(p.mustRun("log", "--json")) {
		var event struct {
			ID   model.ID `json:"id"`
			Task struct {
				Status model.Status `json:"status"`
			} `json:"task"`
		}
		p.requireNoError(json.Unmarshal([]byte(line), &event))
		if (event.Task.Status == model.Completed) != (lastStatusByID[event.ID] == model.Completed) {
			countByID[event.ID]++
		}
		lastStatusByID[event.ID] = event.Task.Status
	}
	return countByID
}

func TestRunRendersProgressAndOutputFollowStreamsLog(t *testing.T) {
	p := newTestProject(t)
	p.writeTaskFile("task_1.json", formatNumberedTask(1, "pending"))
	p.writeTaskFile("task_2.json", formatNumberedTask(2, "pending", "1"))
	waitForFollow := p.startCommand("output", "2", "--follow")
	cmd := p.newCmd("run", "--", "sh", "-c", `[ $TASKBOARD_TASK = 1 ] && exit; printf '\033[2J编译中\n'; until [ -e go ]; do sleep 0.01; done; echo bye`)
	screen := vt.NewSafeEmulator(100, 30)
	terminal := p.startInPTY(cmd)
	go func() { _, _ = io.Copy(screen, terminal) }()
	screenContains := func(parts ...string) func() bool {
		return func() bool {
			return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(screen.Render(), part) })
		}
	}
	p.waitUntil("the progress", screenContains("#1 Step 1: done", "2 Step 2", "编译中", "1 of 2 done, 1 running"))
	p.requireNoError(os.WriteFile(filepath.Join(p.rootDir, "go"), nil, 0o666))
	p.waitUntil("the summary", screenContains("2 Step 2: done", "2 of 2 done ("))
	p.requireNoError(cmd.Wait())
	if screenContains("running")() {
		t.Errorf("the status block was not erased:\n%s", screen.Render())
	}
	if got := waitForFollow(); got.stdout != "\x1b[2J编译中\nbye" || got.exitStatus != 0 {
		t.Errorf("output --follow: %+v", got)
	}
	terminalOutput, _ := io.ReadAll(p.startInPTY(p.newCmd("output", "2")))
	if string(terminalOutput) != "编译中\r\nbye\r\n" {
		t.Errorf("terminal output is %q", terminalOutput)
	}
}
