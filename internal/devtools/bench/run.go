package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	// smallPlanSize is the task count of the comparison with GNU parallel, and the baseline for larger plans.
	smallPlanSize = 300
	runJobCount   = "8"
	// maxCostGrowth is the maximum ratio of the per-task cost in a large plan to that at smallPlanSize.
	maxCostGrowth = 1.5
	rowRun        = "300 empty tasks, 8 at a time"
	rowParallel   = "GNU parallel with `--joblog`, the same"
	rowPerTask    = "per task"
)

var independentShape = planShape{name: "independent tasks", populateTask: func(*rand.Rand, *task, plan) {}}

var randomGraphShape = planShape{name: "two random blockers each", populateTask: func(random *rand.Rand, t *task, _ plan) {
	for _, index := range random.Perm(t.id - 1)[:min(2, t.id-1)] {
		t.blockers = append(t.blockers, index+1)
	}
}}

func (b *bench) runRunnerSuite(ctx context.Context) error {
	if b.candidate == nil {
		return nil
	}
	for _, sh := range []planShape{independentShape, randomGraphShape} {
		result, err := b.measureCandidate(ctx, sh, smallPlanSize, measureAgainstParallel)
		if err != nil {
			return err
		}
		b.printResults("`run`, "+sh.name, "Times parallel", results{candidate: result}, []reportRow{
			{name: rowParallel},
			{name: rowRun, numerator: result[rowRun], denominator: result[rowParallel], maxRatio: 0.5},
		})
	}

	costs := metrics{}
	var rows []reportRow
	for _, sh := range []planShape{independentShape, chainShape} {
		baselineRow := formatTitle(sh.name, smallPlanSize)
		for _, size := range append([]int{smallPlanSize}, b.sizes...) {
			name := formatTitle(sh.name, size)
			if _, isMeasured := costs[name]; isMeasured || size < smallPlanSize {
				continue
			}
			result, err := b.measureCandidate(ctx, sh, size, measureCostPerTask)
			if err != nil {
				return err
			}
			costs[name] = result[rowPerTask]
			row := reportRow{name: name}
			if size > smallPlanSize {
				row = reportRow{name: name, numerator: costs[name], denominator: costs[baselineRow], maxRatio: maxCostGrowth}
			}
			rows = append(rows, row)
		}
	}
	b.printResults("`run -j 8`, per task", "Times 300", results{candidate: costs}, rows)
	return b.runWorktreeSuite(ctx)
}

// measureAgainstParallel alternates between taskboard and GNU parallel, so that performance drift affects both equally.
func measureAgainstParallel(ctx context.Context, f *fixture) metrics {
	timings := f.newStepTimings()
	parallelPath, lookupErr := exec.LookPath("parallel")
	for range 9 {
		elapsed, err := f.timeRun(ctx)
		timings.addSample(rowRun, elapsed, err)
		if lookupErr == nil {
			elapsed, err = f.timeParallel(ctx, parallelPath)
			timings.addSample(rowParallel, elapsed, err)
		}
	}
	return timings.computeMedians()
}

func measureCostPerTask(ctx context.Context, f *fixture) metrics {
	result := collectSamples(f.scheduler.newSampleBudget(1, 5, 5*time.Second), func() (time.Duration, error) { return f.timeRun(ctx) }).median()
	result.value /= float64(len(f.plan))
	return metrics{rowPerTask: result}
}

// switchProject sets f.projectDir to a new, empty directory.
func (f *fixture) switchProject() (err error) {
	f.projectDir, err = os.MkdirTemp(f.homeDir, "project-")
	return err
}

// timeRun times the run command on a fresh copy of the plan and verifies that every task was completed.
func (f *fixture) timeRun(ctx context.Context) (time.Duration, error) {
	f.plan[0].status, f.plan[0].owner = pending, ""
	if err := errors.Join(f.switchProject(), f.createPlanFiles(ctx)); err != nil {
		return 0, err
	}
	longTimeoutFixture := *f
	longTimeoutFixture.timeout *= time.Duration(1 + len(f.plan)/1000)
	elapsed, err := longTimeoutFixture.runCommand(ctx, nil, "run", "-j", runJobCount, "--", "true")
	if err != nil {
		return 0, err
	}
	output, err := f.captureOutput(ctx, "list", "--status", "completed")
	if completedCount := strings.Count(string(output), "\n"); err == nil && completedCount != len(f.plan) {
		err = fmt.Errorf("only %d tasks were completed", completedCount)
	}
	return elapsed, err
}

func (f *fixture) timeParallel(ctx context.Context, path string) (time.Duration, error) {
	args := []string{"-j", runJobCount, "--joblog", filepath.Join(f.homeDir, "joblog"), "true", ":::"}
	for _, t := range f.plan {
		args = append(args, strconv.Itoa(t.id))
	}
	peer := *f
	peer.program = &program{path: path}
	return peer.runCommand(ctx, nil, args...)
}
