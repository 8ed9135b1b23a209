package cli_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

var taskCount = flag.Int("tasks", 40, "number of tasks in the random plan")

const workerCount = 16

func formatNumberedTask(id int, status string, blockers ...string) string {
	return fmt.Sprintf(`{"id": %d, "subject": "Step %[1]d", "description": "", "status": %q, "blockedBy": [%s], "owner": ""}`,
		id, status, strings.Join(blockers, ", "))
}

// runWorkers calls work concurrently with each of workerCount worker names, and waits for all calls to return.
func runWorkers(work func(name string)) {
	var wg sync.WaitGroup
	for i := range workerCount {
		wg.Go(func() { work(fmt.Sprint("w", i)) })
	}
	wg.Wait()
}

func TestConcurrentWorkersCompleteEachTaskOnce(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { completeRandomPlan(t, seed) })
	}
}

func completeRandomPlan(t *testing.T, seed uint64) {
	p := newTestProject(t)
	random := rand.New(rand.NewPCG(seed, 2))
	blockersByID := map[string][]string{}
	for id := 1; id <= *taskCount; id++ {
		taskID := strconv.Itoa(id)
		for _, offset := range random.Perm(30)[:random.IntN(4)] {
			if blocker := id - 1 - offset; blocker > 0 {
				blockersByID[taskID] = append(blockersByID[taskID], strconv.Itoa(blocker))
			}
		}
		p.writeTaskFile("task_"+taskID+".json", formatNumberedTask(id, "pending", blockersByID[taskID]...))
	}
	var claimantByID sync.Map
	runWorkers(func(name string) {
		for {
			claimResult := p.runCommand("claim", "--wait", "--as", name)
			if claimResult.exitStatus != 0 {
				if claimResult.exitStatus != 3 || !strings.Contains(claimResult.stderr, "no unfinished task") {
					t.Errorf("%s ended with %+v", name, claimResult)
				}
				return
			}
			id := claimResult.stdout
			if otherClaimant, isClaimed := claimantByID.LoadOrStore(id, name); isClaimed {
				t.Errorf("%s was claimed by %s and by %s", id, otherClaimant, name)
			}
			for _, blocker := range blockersByID[id] {
				if raw, _ := os.ReadFile(filepath.Join(p.tasksDir, "task_"+blocker+".json")); !strings.Contains(string(raw), `"completed"`) {
					t.Errorf("%s was claimed before its blocker was completed: %s", id, raw)
				}
			}
			if doneResult := p.runCommand("done", id, "--as", name); doneResult.exitStatus != 0 {
				t.Errorf("%s could not complete %s: %+v", name, id, doneResult)
			}
		}
	})
	tasks := p.listTasks()
	if len(tasks) != *taskCount {
		t.Errorf("got %d tasks, expected %d", len(tasks), *taskCount)
	}
	for _, task := range tasks {
		if name, _ := claimantByID.Load(string(task.ID)); task.Status != "completed" || name != task.Owner {
			t.Errorf("%+v was claimed by %v", task, name)
		}
	}
}

func TestConcurrentAddsGetDistinctIDs(t *testing.T) {
	p := newTestProject(t)
	p.requireNoError(os.Remove(p.tasksDir)) // the processes also race to create the directory
	var printedIDBySubject sync.Map
	runWorkers(func(name string) { printedIDBySubject.Store(name, p.runCommand("add", name).stdout) })
	tasks := p.listTasks()
	if len(tasks) != workerCount {
		t.Errorf("%d adds created %d tasks", workerCount, len(tasks))
	}
	for _, task := range tasks {
		if id, _ := printedIDBySubject.Load(task.Subject); id != string(task.ID) {
			t.Errorf("add %s printed %q, but its id is %s", task.Subject, id, task.ID)
		}
	}
}

func TestOverdueTaskIsReclaimedByOneWorker(t *testing.T) {
	p := newTestProject(t)
	p.writeTaskFile("task_1.json", strings.Replace(formatNumberedTask(1, "in_progress"), `"owner": ""`, `"owner": "slow"`, 1))
	startTime := time.Now().Add(-2 * time.Hour)
	p.requireNoError(os.Chtimes(filepath.Join(p.tasksDir, "task_1.json"), startTime, startTime))
	p.mustRun("edit", "1", "--timeout", "1h")
	if r := p.runCommand("doctor"); r.exitStatus != 1 || !strings.HasPrefix(r.stdout, "overdue: 1 ") {
		t.Errorf("doctor: %+v", r)
	}
	if r := p.runCommand("claim", "--as", "early"); r.exitStatus != 3 {
		t.Errorf("with no retries, claim returned %+v", r)
	}
	p.mustRun("edit", "1", "--retries", "5")

	winners := make(chan string, workerCount)
	runWorkers(func(name string) {
		if r := p.runCommand("claim", "--as", name); r.exitStatus == 0 {
			winners <- name
		} else if r.exitStatus != 3 {
			t.Errorf("%s: %+v", name, r)
		}
	})
	if len(winners) != 1 {
		t.Fatalf("%d workers reclaimed the task", len(winners))
	}
	winner := <-winners
	if task := p.listTasks()[0]; task.Owner != winner || task.Attempts != 1 {
		t.Errorf("after %s reclaimed the task: %+v", winner, task)
	}
	if r := p.runCommand("done", "1", "--as", "slow"); r.exitStatus != 1 || !strings.Contains(r.stderr, "owned by "+winner) {
		t.Errorf("the timed-out worker's done: %+v", r)
	}
	p.mustRun("done", "1", "--as", winner)
}

func TestClaimWaitReclaimsTaskAfterTimeout(t *testing.T) {
	p := newTestProject(t)
	p.writeTaskFile("task_1.json", formatNumberedTask(1, "pending"))
	p.mustRun("edit", "1", "--timeout", "1s", "--retries", "1")
	p.mustRun("claim", "--as", "slow")
	if r := p.runCommand("claim", "--as", "next", "--wait"); r.stdout != "1" || !strings.Contains(r.stderr, "retry 1 of 1") {
		t.Errorf("%+v", r)
	}
}

func TestClaimExitsWithStatus3OnLockTimeout(t *testing.T) {
	p := newTestProject(t)
	p.mustRun("add", "Schema", "--family", "list")
	p.requireNoError(os.Mkdir(filepath.Join(p.tasksDir, ".lock.lock"), 0o777))
	if r := p.runCommand("claim", "--as", "w1", "--timeout", "50ms"); r.exitStatus != 3 || !strings.Contains(r.stderr, "timed out after 50ms") {
		t.Errorf("claim: %+v", r)
	}
}

func TestAskWaitFailsWhenTaskIsHeldCancelledOrDeleted(t *testing.T) {
	for edit, expectedStderr := range map[string]string{"hold": "On hold", "cancel": "Cancelled", "rm": "has been deleted"} {
		t.Run(edit, func(t *testing.T) {
			p := newTestProject(t)
			id := p.mustRun("add", "Schema")
			p.mustRun("claim", "--as", "w1")
			waitForAsk := p.startCommand("ask", id, "Which engine?", "--as", "w1", "--wait")
			p.waitUntil("the question", func() bool { return p.listTasks()[0].Question != "" })
			p.mustRun(edit, id)
			if r := waitForAsk(); r.exitStatus != 1 || r.stdout != "" || !strings.Contains(r.stderr, expectedStderr) {
				t.Errorf("%+v", r)
			}
		})
	}
}
