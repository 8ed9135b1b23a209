package stress

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"taskboard/internal/fakeagent"
)

// killMidEdit runs taskboard with args and kills it after a random number (1 to 30) of file system events in the task
// directory.
func (f *fixture) killMidEdit(rng *rand.Rand, args ...string) (wasKilled bool) {
	watcher, err := fsnotify.NewWatcher()
	requireNoError(f.T, err)
	defer watcher.Close()
	requireNoError(f.T, watcher.Add(f.taskDir))
	cmd := f.newCommand(binaryPath, args...)
	requireNoError(f.T, cmd.Start())
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	for remainingEvents := 1 + rng.IntN(30); ; {
		select {
		case <-watcher.Events:
			if remainingEvents--; remainingEvents == 0 {
				_ = cmd.Process.Kill() // the process may already have exited
			}
		case err := <-exited:
			if wasKilled = !cmd.ProcessState.Exited(); !wasKilled {
				requireNoError(f.T, err)
			}
			return wasKilled
		}
	}
}

// readPlan reads the directory as an agent does, failing on any partially written file. It returns the serialized plan
// and the subjects of the ready tasks.
func (f *fixture) readPlan(format fakeagent.Format) (serializedPlan string, readySubjects []string) {
	f.Helper()
	tasks, err := fakeagent.New(f.taskDir, format, "reader").ListTasks()
	requireNoError(f.T, err)
	isUnfinished := func(id string) bool {
		return format == fakeagent.Numbered || !slices.ContainsFunc(tasks, func(t fakeagent.Task) bool { return t.ID == id && t.Status == fakeagent.Completed })
	}
	var lines []string
	for _, t := range tasks {
		lines = append(lines, fmt.Sprintln(t.Subject, t.Status, t.Owner, t.BlockedBy))
		if t.Status == fakeagent.Pending && !slices.ContainsFunc(t.BlockedBy, isUnfinished) {
			readySubjects = append(readySubjects, t.Subject)
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, ""), readySubjects
}

func TestDoctorRepairsPlanAfterKilledEdit(t *testing.T) {
	for _, format := range formats {
		t.Run(string(format), func(t *testing.T) {
			t.Parallel()
			rng, repairCount := rand.New(rand.NewPCG(1, 2)), 0
			expectedKills := selectByTestMode(3, 250)
			for killCount, round := 0, 0; killCount < expectedKills && round < 20*expectedKills; round++ {
				f := newFixture(t)
				agent := fakeagent.New(f.taskDir, format, "ada")
				rootID, err := agent.CreateTask("Root")
				requireNoError(t, err)
				// The history of a copied project is located by matching its tasks, so one task must remain after every
				// edit.
				f.runTaskboard("add", "Unrelated")
				var leafID string
				for i := range 4 {
					leafID, err = agent.CreateTask(fmt.Sprint("Leaf ", i), rootID)
					requireNoError(t, err)
				}
				scripts := [][][]string{
					{{"done", rootID}}, {{"done", rootID}, {"reopen", rootID}}, {{"rm", rootID}}, {{"rm", rootID}, {"undo"}}, {{"done", rootID}, {"undo"}},
					{{"add", "New", "--blocked-by", rootID + "," + leafID}}, {{"unblock", leafID}}, {{"claim", "--as", "bo"}},
					{{"hold", rootID}}, {{"hold", rootID}, {"resume", rootID}}, {{"done", rootID, "--result", "In api.go"}},
					{{"rm", rootID, "--with-dependents"}}, {{"rm", rootID, "--with-dependents"}, {"undo"}}, {{"rm", rootID, leafID, "--reconnect"}},
					{{"cancel", rootID, "--reconnect"}}, {{"hold", rootID, leafID}}, {{"done", rootID, leafID}, {"reopen", leafID, rootID}},
				}
				script := scripts[rng.IntN(len(scripts))]
				for _, args := range script[:len(script)-1] {
					f.runTaskboard(args...)
				}
				wasKilled, wasRepaired := f.verifyKilledEdit(format, rng, script[len(script)-1])
				if wasKilled {
					killCount++
				}
				if wasRepaired {
					repairCount++
				}
				if killCount == expectedKills {
					t.Logf("%d kills in %d runs; doctor changed the plan after %d", killCount, round+1, repairCount)
				}
			}
		})
	}
}

// verifyKilledEdit kills the edit given by args and compares the result with the plan before the edit and after an
// uninterrupted run.
func (f *fixture) verifyKilledEdit(format fakeagent.Format, rng *rand.Rand, args []string) (wasKilled, wasRepaired bool) {
	planBefore, readyBefore := f.readPlan(format)
	backupDir := f.homeDir + ".saved"
	requireNoError(f.T, os.CopyFS(backupDir, os.DirFS(f.homeDir)))
	f.runTaskboard(args...)
	planAfter, readyAfter := f.readPlan(format)
	requireNoError(f.T, os.RemoveAll(f.homeDir))
	requireNoError(f.T, os.Rename(backupDir, f.homeDir))

	wasKilled = f.killMidEdit(rng, args...)
	planAfterKill, readySubjects := f.readPlan(format)
	for _, subject := range readySubjects {
		if !slices.Contains(readyBefore, subject) && !slices.Contains(readyAfter, subject) {
			f.Fatalf("%v: %s became ready prematurely:\n%s", args, subject, planAfterKill)
		}
	}
	f.runTaskboard("doctor", "--fix")
	repairedPlan, _ := f.readPlan(format)
	if repairedPlan != planBefore && repairedPlan != planAfter {
		f.Fatalf("%v: the repaired plan matches neither the old nor the new plan:\n%s", args, repairedPlan)
	}
	for _, pattern := range []string{"*.tmp", "?*.lock"} {
		if staleFiles, _ := filepath.Glob(filepath.Join(f.taskDir, pattern)); len(staleFiles) > 0 {
			f.Fatalf("%v: doctor did not remove %v", args, staleFiles)
		}
	}
	f.runTaskboard("add", "Next")
	f.runTaskboard("log")
	return wasKilled, repairedPlan != planAfterKill
}

// newUlimitCommand returns a command that runs taskboard with args after the shell command ulimitCommand.
func (f *fixture) newUlimitCommand(ulimitCommand string, args ...string) *exec.Cmd {
	return f.newCommand("/bin/sh", append([]string{"-c", ulimitCommand + `; exec "$0" "$@"`, binaryPath}, args...)...)
}

func TestKilledGraphEditUnblocksNoTaskPrematurely(t *testing.T) {
	for _, format := range formats {
		t.Run(string(format), func(t *testing.T) {
			t.Parallel()
			rng := rand.New(rand.NewPCG(3, 4))
			for range selectByTestMode(3, 100) {
				f := newFixture(t)
				chain := f.createChain(format, "First", "Second", "Third")
				edits := [][]string{
					{"add", "Review", "--blocked-by", chain[0], "--blocks", chain[1] + "," + chain[2]},
					{"rm", chain[1], "--reconnect"}, {"rm", chain[1], "--with-dependents"},
					{"cancel", chain[1], "--reconnect"}, {"cancel", chain[1], "--with-dependents"},
					{"fail", chain[0], "--reason", "No disk"}, {"hold", "--all"},
				}
				args := edits[rng.IntN(len(edits))]
				f.killMidEdit(rng, args...)
				if planAfterKill, readySubjects := f.readPlan(format); !slices.Equal(readySubjects, []string{"First"}) {
					t.Fatalf("%v: %v are ready, expected only First:\n%s", args, readySubjects, planAfterKill)
				}
				f.runTaskboard("add", "Next")
			}
		})
	}
}

func (f *fixture) createChain(format fakeagent.Format, subjects ...string) (ids []string) {
	for _, subject := range subjects {
		id, err := fakeagent.New(f.taskDir, format, "lead").CreateTask(subject, ids[max(0, len(ids)-1):]...)
		requireNoError(f.T, err)
		ids = append(ids, id)
	}
	return ids
}

func TestTeamCompletesPlanAfterKilledEdit(t *testing.T) {
	for _, format := range []fakeagent.Format{fakeagent.Numbered, fakeagent.Timestamp, fakeagent.Hex} {
		t.Run(string(format), func(t *testing.T) {
			t.Parallel()
			rng := rand.New(rand.NewPCG(5, 6))
			for range selectByTestMode(3, 100) {
				f := newFixture(t)
				alice, err := fakeagent.JoinTeam(f.taskDir, format, "alice")
				requireNoError(t, err)
				bob, err := fakeagent.JoinTeam(f.taskDir, format, "bob")
				requireNoError(t, err)
				jobID := f.createChain(format, "Job", "Dependent")[0]
				requireNoError(t, alice.RunStep())
				edits := [][]string{{"assign", jobID, "bob"}, {"release", jobID}, {"reopen", jobID}, {"note", jobID, "Mind the gap"}}
				args := edits[rng.IntN(len(edits))]
				f.killMidEdit(rng, args...)
				var finishedSubjects []string
				for _, teammate := range slices.Repeat([]*fakeagent.Teammate{bob, alice}, 4) {
					f.runTaskboard("doctor", "--fix")
					requireNoError(t, teammate.RunStep())
					f.runTaskboard("doctor", "--fix")
					previousCount := len(teammate.CompletedSubjects)
					requireNoError(t, teammate.CompleteCurrentTask())
					finishedSubjects = append(finishedSubjects, teammate.CompletedSubjects[previousCount:]...)
				}
				if !slices.Equal(finishedSubjects, []string{"Job", "Dependent"}) {
					finalPlan, _ := f.readPlan(format)
					sidecarContent, _ := os.ReadFile(filepath.Join(f.taskDir, ".taskboard"))
					t.Fatalf("%v: the team finished %v, with received messages %q and %q\n%s%s", args, finishedSubjects, alice.ReceivedMessages, bob.ReceivedMessages, finalPlan, sidecarContent)
				}
			}
		})
	}
}

func TestFileSystemErrorsLeavePlanUnchanged(t *testing.T) {
	f := newFixture(t)
	f.writeChain(2)
	planBefore, _ := f.readPlan(fakeagent.Numbered)
	f.assertOutput(f.newUlimitCommand("ulimit -f 0", "assign", "1", "bo"), 1, "cannot write task_1.json: file too large")

	newUnprivilegedCommand := func(args ...string) *exec.Cmd {
		cmd := f.newCommand(binaryPath, args...)
		if os.Geteuid() == 0 {
			const nobodyID = 65534
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobodyID, Gid: nobodyID}}
		}
		return cmd
	}
	for path, mode := range map[string]os.FileMode{filepath.Dir(f.homeDir): 0o755, f.homeDir: 0o755, f.taskDir: 0o555} {
		requireNoError(t, os.Chmod(path, mode))
	}
	defer func() { requireNoError(t, os.Chmod(f.taskDir, 0o755)) }()
	if err := newUnprivilegedCommand("--help").Run(); err != nil {
		t.Skipf("cannot run the program as an unprivileged user: %v", err)
	}
	f.assertOutput(newUnprivilegedCommand("assign", "1", "bo"), 1, "cannot write task_1.json: permission denied")
	f.assertOutput(newUnprivilegedCommand("add", "New"), 1, "permission denied")
	requireNoError(t, os.Chmod(f.taskPath(1), 0))
	f.assertOutput(newUnprivilegedCommand("list"), 0, "task_1.json cannot be read: permission denied")
	requireNoError(t, os.Chmod(f.taskPath(1), 0o644))
	if planAfter, _ := f.readPlan(fakeagent.Numbered); planAfter != planBefore {
		t.Errorf("the plan changed:\n%s", planAfter)
	}
}

func (f *fixture) assertOutputUnderUlimit(exitCode int, substring string, args ...string) {
	f.Helper()
	cmd, startTime := f.newUlimitCommand("ulimit -d 1048576; ulimit -t 60", args...), time.Now()
	f.assertOutput(cmd, exitCode, substring)
	f.Logf("%v: %v, %d MB", args, time.Since(startTime).Round(time.Millisecond), cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss>>10)
}

func TestSizeLimitsUnderMemoryAndCPUUlimits(t *testing.T) {
	t.Run("huge file", func(t *testing.T) {
		f := newFixture(t)
		f.writeChain(2)
		requireNoError(t, os.Truncate(f.taskPath(1), 64<<30))
		f.assertOutputUnderUlimit(0, "task_1.json is larger than the limit of 1 MiB", "list")
	})
	t.Run("long chain", func(t *testing.T) {
		f, length := newFixture(t), selectByTestMode(1000, 100_000)
		f.writeChain(length)
		lastID := fmt.Sprint(length)
		f.assertOutputUnderUlimit(0, "Task "+lastID, "list")
		f.assertOutputUnderUlimit(0, "Task "+lastID, "show", lastID)
		f.assertOutputUnderUlimit(1, "cycle", "block", "1", lastID)
		f.assertOutputUnderUlimit(0, "2 is ready", "done", "1")
		f.assertOutputUnderUlimit(0, "Task "+lastID, "graph")
		f.assertOutputUnderUlimit(0, "", "doctor")
	})
	if !isLongRun {
		return
	}
	t.Run("too many files", func(t *testing.T) {
		f := newFixture(t)
		for id := range 200_001 {
			requireNoError(t, os.WriteFile(f.taskPath(id), nil, 0o666))
		}
		f.assertOutputUnderUlimit(1, "exceeds the limit of 200000 task files", "list")
	})
	t.Run("too many bytes", func(t *testing.T) {
		f := newFixture(t)
		f.writeTask(0, strings.Repeat("x", 1<<20-200), fakeagent.Pending, "")
		for id := 1; id < 5000; id++ {
			requireNoError(t, os.Link(f.taskPath(0), f.taskPath(id)))
		}
		f.assertOutputUnderUlimit(1, "MiB of task files", "list")
	})
}
