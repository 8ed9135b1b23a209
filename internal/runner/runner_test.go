//go:build unix

package runner

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"taskboard/internal/agent/runs"
	"taskboard/internal/statedir"
	"taskboard/model"
	"taskboard/model/check"
	"taskboard/store"
)

const (
	listCommitsScript           = "git log --reverse --format=%s"
	listBranchesScript          = "git branch --format='%(refname:short)'"
	listThirdTaskBlockersScript = `grep -o '\[.*]' .tasks/task_3.json`
	listRoundsScript            = `cd "$scratch"; ls [0-9]*`
)

func TestDependentStartsFromItsBlockersMergedWork(t *testing.T) {
	p := newProject(t, "work", `[ "$PWD" = "$(git rev-parse --show-toplevel)/src" ] && case $id in 1) echo 1 > first;; 2) cp first second;; esac`, nil, []model.ID{"1"}, nil)
	p.options.Dir = filepath.Join(p.dir, "src")
	p.runPlan()
	p.expectOutput(listCommitsScript+"; cat src/second; "+listBranchesScript, "Start Step 1 Step 2 1 main")
	p.expectContains(p.readLog(), "done, 1 file, +1 -0", "done, no changes")
	diff, err := ReadDiff(t.Context(), p.store, p.loadTask("2"))
	p.requireNoError(err)
	p.expectContains(diff.Patch, "+++ b/src/second")
}

func TestVerificationRunsOnRebasedCommit(t *testing.T) {
	p := newProject(t, "work", `if [ $round = 1 ]; then touch $id.lock; waitFor '[ -e $scratch/1.1 -a -e $scratch/2.1 ]'; else mv $id.lock $id.fixed; fi`, nil, nil)
	p.options.VerifyCommand = `touch coverage; [ $(ls | grep -c lock) -le 1 ] || { echo two locks; exit 3; }`
	p.runPlan()
	p.expectOutput("ls | sed 's/^[12]//' | sort", ".fixed .lock src")
	p.expectContains(p.runShell(`cat "$scratch"/*.2`), "exit status 3", "``` two locks")
}

func TestConflictRerunsCommandWithFeedback(t *testing.T) {
	const script = `if [ $round = 1 ]; then echo $id > src/shared; waitFor '[ $(ls $scratch | grep -c "\.1") = 4 ]'
		else grep -v '^[<=>]' src/shared | sort > new; mv new src/shared; fi`
	p := newProject(t, "work", script, nil, nil, nil, nil)
	p.options.MaxJobs = 4
	p.runPlan()
	p.expectOutput("cat src/shared", "1 2 3 4")
	p.expectContains(p.runShell(`cat "$scratch"/*.2`), "conflict with newer work on main", "- src/shared")
}

func TestAlwaysFailingVerificationHaltsAfterOneTask(t *testing.T) {
	p := newProject(t, "work", "true", nil, nil, nil)
	p.options.VerifyCommand = "echo broken; false"
	p.expectContains(fmt.Sprint(p.startRun()(false)), "has not passed since")
	p.expectContains(p.readLog(), "already fails before any task (exit status 1: broken)", "after 3 rounds")
	p.expectOutput(listRoundsScript, "1.1 1.2 1.3 1.4")
}

func TestUnmergedChangesAreSavedAndResumed(t *testing.T) {
	p := newProject(t, "work", `echo $round >> log; case $round in 1) echo oops; exit 1;; 2|3) touch $scratch/sleeps$round; sleep 60;; esac`, nil)
	p.runPlan()
	branch := "taskboard/" + p.loadTask("1").Key()
	p.expectOutput("git show "+branch+":log; git log -1 --format=%s "+branch, "1 Unfinished: Step 1")
	p.expectContains(p.readLog(), branch)

	p.applyEdit(model.Release{ID: "1"})
	wait := p.startRun()
	p.waitForFile("sleeps2")
	_ = wait(true)
	wait = p.startRun()
	p.waitForFile("sleeps3")
	p.applyEdit(model.Cancel{ID: "1"})
	p.requireNoError(wait(false))
	p.expectOutput("git show "+branch+":log", "1 2 3")

	p.applyEdit(model.SetStatus{ID: "1", Status: model.Pending})
	p.runPlan()
	p.expectOutput("cat log; "+listCommitsScript+"; "+listBranchesScript, "1 2 3 4 Start Step 1 main")
}

func TestCompletionInTheTaskFileDoesNotStartDependents(t *testing.T) {
	const script = `file=$TASKBOARD_DIR/task_1.json
		if [ $id = 1 ]; then sed s/in_progress/completed/ $file > $scratch/new; mv $scratch/new $file; waitFor 'grep -q in_progress $file'; touch first; else cat first; fi`
	p := newProject(t, "work", script, nil, []model.ID{"1"})
	p.runPlan()
	if status := p.loadTask("2").Status; status != model.Completed {
		t.Errorf("the dependent is %s\n%s", status, p.readLog())
	}
}

func TestReviewMergesOnlyTheDiffThatWasShown(t *testing.T) {
	p := newProject(t, "work", `echo $round > file$id`, nil, nil)
	p.options.Review, p.options.MaxJobs = true, 1
	showDiff := func(id model.ID) {
		diff, err := ReadDiff(t.Context(), p.store, p.loadTask(id))
		p.requireNoError(err)
		RecordShown(p.store, p.loadTask(id), diff)
	}
	approveTask := func(id model.ID) error {
		_, err := Approve(t.Context(), p.store, p.loadTask(id))
		return err
	}
	wait := p.startRun()
	p.waitForStage("1", 1, runs.AwaitingReview)
	p.waitForStage("2", 1, runs.AwaitingReview)
	p.expectContains(p.listProblems(), "reviewreview")
	showDiff("1")
	_, err := Reject(t.Context(), p.store, p.loadTask("1"), "Use 2")
	p.requireNoError(err)
	p.waitForStage("1", 2, runs.AwaitingReview)
	p.expectContains(fmt.Sprint(approveTask("1")), "changed since you saw")
	showDiff("1")
	p.requireNoError(approveTask("1"))
	p.waitUntil("the merge", func() bool { return p.loadTask("1").Status == model.Completed })
	_ = wait(true)

	p.requireNoError(approveTask("2"))
	p.runPlan()
	p.expectOutput("cat file1 file2; "+listRoundsScript, "2 1 1.1 1.2 2.1")
	p.expectContains(p.runShell(`cat "$scratch"/1.2`), "Use 2", "rejected")

	_, err = Reject(t.Context(), p.store, p.loadTask("2"), "Again")
	p.requireNoError(err)
	p.options.Review = false
	p.runPlan()
	p.expectOutput("cat file2; "+listCommitsScript, "2 Start Step 1 Step 2 Step 2")
}

func TestWorktreeEditsDuringReviewAreKeptAndReviewed(t *testing.T) {
	p := newProject(t, "work", "echo task > file", nil)
	p.options.Review, p.options.VerifyCommand = true, "touch artifact"
	wait := p.startRun()
	p.waitForStage("1", 1, runs.AwaitingReview)
	job, _ := ReadJob(p.store, p.loadTask("1"))
	p.runShell(fmt.Sprintf("echo user >> %q/file", job.WorktreeDir))
	_, err := Approve(t.Context(), p.store, p.loadTask("1"))
	p.requireNoError(err)
	p.waitUntil("the second review", func() bool {
		job, _ = ReadJob(p.store, p.loadTask("1"))
		return job.Stage == runs.AwaitingReview && job.Stat.AddedCount == 2
	})
	p.expectOutput("ls", "src")

	// An edit that was in the diff shown needs no second review.
	p.runShell(fmt.Sprintf("echo again >> %q/file", job.WorktreeDir))
	diff, err := ReadDiff(t.Context(), p.store, p.loadTask("1"))
	p.requireNoError(err)
	RecordShown(p.store, p.loadTask("1"), diff)
	_, err = Approve(t.Context(), p.store, p.loadTask("1"))
	p.requireNoError(err)
	p.requireNoError(wait(false))
	p.expectContains(diff.Patch+p.readLog(), "+again", "differs from the diff that you approved")
	p.expectOutput("ls; cat file", "file src task user again")
}

func TestMergeWaitsForTheUsersChanges(t *testing.T) {
	p := newProject(t, "work", `echo task > src/shared`, nil)
	p.runShell("echo mine > src/shared")
	p.expectContains(fmt.Sprint(p.startRun()(false)), "--allow-dirty")
	p.options.AllowDirty = true
	wait := p.startRun()
	p.waitUntil("the problem", func() bool { return p.listProblems() == "merge-blocked" })
	p.expectOutput("cat src/shared; git checkout -q src", "mine")
	p.requireNoError(wait(false))
	p.expectOutput("cat src/shared; "+listRoundsScript, "task 1.1")
}

func TestWorktreeEditsDuringABlockedMergeAreMerged(t *testing.T) {
	p := newProject(t, "work", `echo task | tee src/shared file`, nil)
	p.options.AllowDirty, p.options.VerifyCommand = true, fmt.Sprintf("touch artifact; cat file >> %q/verified || true", p.scratchDir)
	p.runShell("echo mine > src/shared; touch file")
	wait := p.startRun()
	p.waitForStage("1", 1, runs.AwaitingCheckout)
	job, _ := ReadJob(p.store, p.loadTask("1"))
	p.runShell(fmt.Sprintf("echo first >> %q/file; rm file", job.WorktreeDir))
	p.waitUntil("the next check", func() bool { return strings.Count(p.readLog(), "src/shared") == 2 })
	// Reverting the task's change to the user's file also ends the wait.
	p.runShell(fmt.Sprintf("cd %q; echo second >> file; echo 0 > src/shared", job.WorktreeDir))
	p.requireNoError(wait(false))
	p.expectOutput("ls; cat file src/shared; "+listCommitsScript, "file src task first second mine Start Step 1")
	p.expectOutput(`cat "$scratch/verified"`, "task task first second")
}

func TestEditsAfterAnApprovalAreReviewedInTheNextRun(t *testing.T) {
	p := newProject(t, "work", `echo task > file`, nil)
	p.options.Review = true
	p.runShell("touch file")
	wait := p.startRun()
	p.waitForStage("1", 1, runs.AwaitingReview)
	_, err := Approve(t.Context(), p.store, p.loadTask("1"))
	p.requireNoError(err)
	p.waitForStage("1", 1, runs.AwaitingCheckout)
	job, _ := ReadJob(p.store, p.loadTask("1"))
	p.runShell(fmt.Sprintf("echo user >> %q/file", job.WorktreeDir))
	_ = wait(true)

	p.runShell("rm file")
	wait = p.startRun()
	p.waitForStage("1", 1, runs.AwaitingReview)
	_, err = Approve(t.Context(), p.store, p.loadTask("1"))
	p.requireNoError(err)
	p.requireNoError(wait(false))
	p.expectOutput("cat file", "task user")
}

func TestRemovedStashEntryIsReported(t *testing.T) {
	p := newProject(t, "work", `git stash pop`, nil)
	commit := p.runShell("echo mine > src/shared; git stash -q; git rev-parse stash")
	p.runPlan()
	p.expectContains(p.readLog(), "git stash store "+commit)
}

func TestStatusLineDeterminesClientResult(t *testing.T) {
	const denialScript = `echo '{"type":"assistant","message":{"content":[{"type":"tool_use","id":"t","name":"Write","input":{"file_path":"'$PWD'/a.go"}}]}}'
		echo '{"type":"result","result":"STATUS: done","permission_denials":[{"tool_use_id":"t"}]}'`
	for name, tc := range map[string]struct{ script, expected, expectedRounds string }{
		"done":        {`say 'Wrote it.\n\n**STATUS:** done.'`, "completed: Wrote it.", "1.1"},
		"failed":      {`say 'No key.\nSTATUS: failed'`, "failed: No key.", "1.1"},
		"no status":   {`say 'STATUS: done is what I would say'`, `failed: the agent gave no STATUS line, even when asked again; its reply must end with "STATUS: done"`, "1.1 1.2"},
		"late status": {`if [ $round = 1 ]; then say 'Wrote it.'; else say 'STATUS: done'; fi`, "completed: Wrote it.", "1.1 1.2"},
		"denied":      {denialScript, `had no permission for "Write a.go"`, "1.1"},
	} {
		for _, inPlace := range []bool{false, true} {
			t.Run(fmt.Sprint(name, inPlace), func(t *testing.T) {
				p := newProject(t, "claude", tc.script, nil)
				p.options.InPlace = inPlace
				p.runPlan()
				task := p.loadTask("1")
				p.expectContains(fmt.Sprintf("%s: %s%s", task.Status, task.Result(), task.FailureReason()), tc.expected)
				p.expectOutput(listRoundsScript, tc.expectedRounds)
			})
		}
	}
}

func TestAnswersAndNotesResumeTheSession(t *testing.T) {
	const script = `case $id.$round in 1.1) say 'Which port?\nSTATUS: question';; 1.2) waitFor '[ -e $scratch/noted ]'; say 'STATUS: done';; *) say 'STATUS: done';; esac`
	for _, inPlace := range []bool{false, true} {
		t.Run(fmt.Sprint(inPlace), func(t *testing.T) {
			p := newProject(t, "claude", script, nil, nil)
			p.options.MaxJobs, p.options.InPlace = 1, inPlace
			wait := p.startRun()
			p.waitUntil("the other task", func() bool { return p.loadTask("2").Status == model.Completed })
			p.applyEdit(model.Answer{ID: "1", Text: "8080"})
			p.waitForFile("1.2")
			p.applyEdit(model.AddNote{ID: "1", Text: "Use TLS"})
			p.runShell(`touch "$scratch/noted"`)
			p.requireNoError(wait(false))
			p.expectContains(p.runShell(`cat "$scratch/1.2"`), "--resume s1", "8080")
			if thirdPrompt := p.runShell(`cat "$scratch/1.3"`); !strings.Contains(thirdPrompt, "Use TLS") || strings.Contains(thirdPrompt, "8080") {
				t.Error(thirdPrompt)
			}
			if job, _ := ReadJob(p.store, p.loadTask("1")); job.Usage.CostUSD != 3 || job.Name != "claude-1" {
				t.Errorf("%+v", job)
			}
		})
	}
}

func TestUsageLimitPausesTheRunAndUsesNoRetry(t *testing.T) {
	const script = `if [ $id.$round = 1.1 ]; then
			echo $(($(date +%s) + 2)) > $scratch/reset
			echo '{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":'$(cat $scratch/reset)'}}'
			echo '{"type":"result","is_error":true}'; exit 1
		fi
		[ $(date +%s) -ge $(cat $scratch/reset) ] && say 'STATUS: done'`
	p := newProject(t, "claude", script, nil, nil)
	p.options.MaxJobs = 1
	p.runPlan()
	p.expectContains(p.readLog(), "usage limit: paused until")
	if firstTask, secondTask := p.loadTask("1"), p.loadTask("2"); firstTask.Status != model.Completed || firstTask.Attempts != 0 || secondTask.Status != model.Completed {
		t.Error(p.readLog())
	}
}

func TestRunDefaultsApplyAndConsecutiveFailuresStopTheRun(t *testing.T) {
	t.Run("defaults", func(t *testing.T) {
		p := newProject(t, "work", "sleep 60", nil)
		p.options.InPlace, p.options.Retries, p.options.Timeout = true, 1, model.Duration(50*time.Millisecond)
		p.runPlan()
		p.expectContains(p.readLog(), "retry 1 of 1\nfailed: timed out")
	})
	t.Run("consecutive failures", func(t *testing.T) {
		p := newProject(t, "work", "echo no quota; false", make([][]model.ID, 7)...)
		p.options.InPlace, p.options.MaxJobs = true, 1
		p.expectContains(fmt.Sprint(p.startRun()(false)), `5 consecutive tasks failed immediately with "no quota"`)
		p.expectOutput(listRoundsScript, "1.1 2.1 3.1 4.1 5.1")
	})
}

func TestPauseStopsAutomaticRounds(t *testing.T) {
	p := newProject(t, "work", `waitFor '[ -e $scratch/paused ]'; echo $round > round`, nil)
	p.options.VerifyCommand = "! grep 1 round"
	wait := p.startRun()
	p.waitForFile("1.1")
	p.applyEdit(model.HoldAll{})
	p.runShell(`touch "$scratch/paused"`)
	p.waitForStage("1", 1, runs.AwaitingResume)
	p.applyEdit(model.ResumeAll{})
	p.requireNoError(wait(false))
	p.expectOutput("cat round", "2")
}

func TestInactivityProblemClearsOnOutput(t *testing.T) {
	p := newProject(t, "work", `waitFor '[ -e $scratch/seen ]'; waitFor 'echo working; false'`, nil)
	p.options.inactivityTimeout = 300 * time.Millisecond
	wait := p.startRun()
	p.waitUntil("the problem", func() bool { return p.listProblems() == "silent" })
	p.runShell(`touch "$scratch/seen"`)
	p.waitUntil("the problem to clear", func() bool { return p.listProblems() == "" })
	_ = wait(true)
}

func TestRunInPlaceStopsWhenTaskFilesAreReverted(t *testing.T) {
	p := newProject(t, "work", "git checkout -q .", nil, nil)
	p.runShell("git add -f .tasks; git commit -qm Plan")
	p.applyEdit(model.Cancel{ID: "2"})
	p.options.InPlace = true
	p.expectContains(fmt.Sprint(p.startRun()(false)), "was reverted")
	p.expectOutput(listRoundsScript, "1.1")
}

func TestDeferredCleanupIsFinishedAndIsNoProblem(t *testing.T) {
	for name, shouldInterrupt := range map[string]bool{"after the delay": false, "at exit": true} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, "work", `[ $id = 1 ] || sleep 60`, nil, nil, []model.ID{"1,", "2"})
			p.options.InPlace, p.options.maxShortJobDuration = true, time.Hour
			wait := p.startRun()
			p.waitUntil("the first task", func() bool { return p.loadTask("1").Status == model.Completed })
			snapshot, err := store.Open(p.store.Dir(), p.store.Options()).Load()
			p.requireNoError(err)
			if problems := check.New(snapshot.Graph, snapshot.Format.Rules()).FindProblems(snapshot.BuildCheckInput(nil, time.Now())); len(problems) > 0 {
				t.Error(problems)
			}
			if !shouldInterrupt {
				p.waitUntil("the cleanup", func() bool { return len(p.loadTask("3").BlockedBy) == 1 })
			}
			_ = wait(true)
			p.expectOutput(listThirdTaskBlockersScript, "[2]")
		})
	}
}

func TestKilledRunsCleanupIsFinishedByTheNextRun(t *testing.T) {
	p := newProject(t, "work", "false", nil, nil, []model.ID{"1,", "2"})
	p.options.InPlace = true
	p.applyEdit(model.Sequence{model.Assign{ID: "1", Owner: "run-abcdef"}, model.SetStatus{ID: "1", Status: model.Completed, DefersCleanup: true}})
	p.runShell(fmt.Sprintf("touch .tasks/.taskboard-0.tmp; mkdir -p %[1]q; touch %[1]q/run-abcdef", p.store.StateDir().Join(statedir.RunsName)))
	p.expectOutput(listThirdTaskBlockersScript, "[1, 2]")
	p.runPlan()
	p.expectOutput(listThirdTaskBlockersScript+"; find .tasks -name '*.tmp'", "[2]")
}

func TestWaitingJobsHavePriorityOverNewTasks(t *testing.T) {
	const script = `echo $id >> $scratch/order; touch file$id; [ $id != 3 ] || waitFor '[ -e $scratch/decided ]'`
	p := newProject(t, "work", script, nil, nil, nil, nil)
	p.options.Review, p.options.MaxJobs = true, 1
	wait := p.startRun()
	p.waitForFile("3.1")
	_, err := Approve(t.Context(), p.store, p.loadTask("1"))
	p.requireNoError(err)
	p.waitUntil("a merge while the only slot is in use", func() bool { return p.loadTask("1").Status == model.Completed })
	p.applyEdit(BuildRejection(p.loadTask("2"), "Again"))
	p.waitForStage("2", 1, runs.AwaitingSlot)
	p.runShell(`touch "$scratch/decided"`)
	p.waitForStage("4", 1, runs.AwaitingReview)
	_ = wait(true)
	p.expectOutput(`cat "$scratch/order"`, "1 2 3 2 4")
}
