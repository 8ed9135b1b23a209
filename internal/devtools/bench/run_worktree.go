package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	worktreeTaskCount   = 20
	worktreeSampleCount = 3
	// agentScript stands in for Claude Code. It appends a line to a file of its task's own, and commits. Every fourth
	// task first sleeps for the number of seconds in the format argument.
	agentScript = `#!/bin/sh
input="$* $(cat)"; number=${input#*TASK-}; number=${TASKBOARD_TASK:-${number%%%%[!0-9]*}}
[ $((number %% 4)) != 0 ] || sleep %d
echo line >> d0/f$number.txt; git commit -qm Step d0
echo '{"type":"result","result":"STATUS: done","usage":{"input_tokens":1,"output_tokens":1}}'
`
	editScript = "echo line >> d0/f1.txt"

	rowWorktreeRun = "20 tasks, 4 at a time, with new worktrees"
	rowRalphy      = "ralphy, the same"
	rowLargeTask   = "one task in a reused worktree, merge included"
	rowGitCommit   = "`git add -A` and `git commit` of the same change"
	rowGitMerge    = "the same in a worktree, then `git merge --ff-only`"
)

func (b *bench) runWorktreeSuite(ctx context.Context) error {
	for _, sleepSeconds := range []int{0, 3} {
		result, err := b.measureCandidate(ctx, independentShape, worktreeTaskCount, func(ctx context.Context, f *fixture) metrics {
			return f.measureAgainstRalphy(ctx, b.ralphyPath, sleepSeconds)
		})
		if err != nil {
			return err
		}
		b.printResults(fmt.Sprintf("`run` on 2,000 files, every fourth task sleeping %d s", sleepSeconds), "Times ralphy", results{candidate: result}, []reportRow{
			{name: rowRalphy},
			{name: rowWorktreeRun, numerator: result[rowWorktreeRun], denominator: result[rowRalphy], maxRatio: 0.5},
		})
	}
	result, err := b.measureCandidate(ctx, independentShape, worktreeTaskCount, measureAgainstGit)
	if err != nil {
		return err
	}
	b.printResults("`run` on 20,000 files", "A task, times this", results{candidate: result}, []reportRow{
		{name: rowLargeTask},
		{name: rowGitCommit, numerator: result[rowLargeTask], denominator: result[rowGitCommit], maxRatio: 1},
		{name: rowGitMerge, numerator: result[rowLargeTask], denominator: result[rowGitMerge]},
	})
	return nil
}

// measureAgainstRalphy alternates between taskboard and, unless ralphyPath is empty, ralphy.
func (f *fixture) measureAgainstRalphy(ctx context.Context, ralphyPath string, sleepSeconds int) metrics {
	timings := f.newStepTimings()
	agentPath := filepath.Join(f.homeDir, "bin", "claude")
	setupErr := errors.Join(os.MkdirAll(filepath.Dir(agentPath), 0o700), os.WriteFile(agentPath, fmt.Appendf(nil, agentScript, sleepSeconds), 0o700))
	for range worktreeSampleCount {
		repositoryErr := f.createRepository(ctx, 2000)
		elapsed, err := f.timeWorktreeRun(ctx, "-j", "4", "--", agentPath)
		timings.addSample(rowWorktreeRun, elapsed, errors.Join(setupErr, repositoryErr, err))
		if ralphyPath != "" {
			repositoryErr = f.createRepository(ctx, 2000)
			elapsed, err = f.timeRalphy(ctx, ralphyPath)
			timings.addSample(rowRalphy, elapsed, errors.Join(repositoryErr, err))
		}
	}
	return timings.computeMedians()
}

// timeRalphy times ralphy without a network, with agentScript as its only coding agent.
func (f *fixture) timeRalphy(ctx context.Context, path string) (time.Duration, error) {
	const setupScript = `{ echo tasks:; seq -f '  - {title: TASK-%%g., completed: false, parallel_group: 1}' %d; } > tasks.yaml; git add -A; git commit -qm Plan; sync`
	if _, err := f.runShell(ctx, fmt.Sprintf(setupScript, len(f.plan))); err != nil {
		return 0, err
	}
	return f.timeMerges(ctx, func() (time.Duration, error) {
		peer := *f
		peer.program = &program{path: "unshare"}
		return peer.runCommand(ctx, nil, "--map-root-user", "--net", "env", "PATH="+f.homeDir+"/bin:/usr/bin:/bin",
			path, "--yaml", "tasks.yaml", "--parallel", "--max-parallel", "4", "--fast", "--no-browser")
	})
}

// measureAgainstGit alternates between a run and the same number of changes that are committed directly.
func measureAgainstGit(ctx context.Context, f *fixture) metrics {
	const commitScript = editScript + "; git add -A; git commit -qm Step"
	timings := f.newStepTimings()
	setupErr := f.createRepository(ctx, 20_000)
	_, worktreeErr := f.runShell(ctx, "git worktree add -q --detach ../worktree")
	_, warmUpErr := f.timeWorktreeRun(ctx, "--", "sh", "-c", editScript)
	for range worktreeSampleCount {
		elapsed, err := f.timeWorktreeRun(ctx, "--", "sh", "-c", editScript)
		timings.addSample(rowLargeTask, elapsed/worktreeTaskCount, errors.Join(setupErr, worktreeErr, warmUpErr, err))
		for row, script := range map[string]string{
			rowGitCommit: commitScript,
			rowGitMerge:  "(cd ../worktree; " + commitScript + "); git merge -q --ff-only worktrees/worktree/HEAD",
		} {
			_, resetErr := f.runShell(ctx, "git -C ../worktree checkout -q --detach main")
			elapsed, err = timeCall(func() error {
				_, err := f.runShell(ctx, fmt.Sprintf("for _ in $(seq %d); do %s; done", worktreeTaskCount, script))
				return err
			})
			timings.addSample(row, elapsed/worktreeTaskCount, errors.Join(resetErr, err))
		}
	}
	return timings.computeMedians()
}

// createRepository sets f.projectDir to a new repository, with one commit of fileCount files of 2 KB.
func (f *fixture) createRepository(ctx context.Context, fileCount int) error {
	f.timeout = max(f.timeout, 5*time.Minute)
	if err := f.switchProject(); err != nil {
		return err
	}
	for index := range fileCount {
		path := filepath.Join(f.projectDir, fmt.Sprintf("d%d", index/100), fmt.Sprintf("f%d.txt", index))
		contents := strings.Repeat(fmt.Sprintf("%31d\n", index), 64)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(contents), 0o600)); err != nil {
			return err
		}
	}
	// Git rehashes files whose mtime equals that of its index, so git status rewrites the index one second later.
	_, err := f.runShell(ctx, `git init -q -b main; git config user.name Bench; git config user.email bench@example.invalid; git config gc.auto 0
		echo .tasks > .gitignore; git add -A; git commit -qm Start; sleep 1; git status`)
	return err
}

// timeWorktreeRun times the run command with args on a fresh copy of the plan.
func (f *fixture) timeWorktreeRun(ctx context.Context, args ...string) (time.Duration, error) {
	f.plan[0].status, f.plan[0].owner = pending, ""
	if err := errors.Join(os.RemoveAll(f.taskDir()), f.createPlanFiles(ctx)); err != nil {
		return 0, err
	}
	return f.timeMerges(ctx, func() (time.Duration, error) { return f.runCommand(ctx, nil, append([]string{"run"}, args...)...) })
}

// timeMerges calls timeProgram, and verifies that it added one line for each task to the branch.
func (f *fixture) timeMerges(ctx context.Context, timeProgram func() (time.Duration, error)) (time.Duration, error) {
	startCommit, err := f.runShell(ctx, "git rev-parse main")
	if err != nil {
		return 0, err
	}
	elapsed, err := timeProgram()
	if count, _ := f.runShell(ctx, "git diff "+startCommit+" main -- d0 | grep -c '^+line'"); err == nil && count != strconv.Itoa(len(f.plan)) {
		err = fmt.Errorf("the changes of %s tasks were merged", count)
	}
	return elapsed, err
}

func (f *fixture) runShell(ctx context.Context, script string) (string, error) {
	shell := *f
	shell.program = &program{path: "sh"}
	output, err := shell.captureOutput(ctx, "-ec", script)
	return strings.TrimSpace(string(output)), err
}
