package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// fixture is one program with a fresh copy of a plan and an isolated home directory.
type fixture struct {
	program             *program
	plan                plan
	homeDir, projectDir string
	timeout             time.Duration
	scheduler           *scheduler
	// failedRows is shared with the build that is measured alternately with this one; see stepTimings.
	failedRows map[string]bool
	// probeSequence is the number in the probe's subject, and revision the last number written to a description.
	probeSequence, revision int
	// hasHistory is true if the benchmark generated a history that must not be removed.
	hasHistory bool
}

// measureFunc runs measurements on a fixture and returns them by row name.
type measureFunc func(context.Context, *fixture) metrics

// measureAll measures the candidate and baseline builds, then each peer, and returns the medians over roundCount
// rounds.
func (b *bench) measureAll(ctx context.Context, peers []*program, sh planShape, size int, measure measureFunc) (results, error) {
	metricsByProgram := map[*program][]metrics{}
	builds := []*program{b.candidate, b.baseline}
	for range b.roundCount {
		for _, group := range slices.Concat([][]*program{builds}, slices.Collect(slices.Chunk(peers, 1))) {
			groupMetrics, err := b.measureInterleaved(ctx, group, sh, size, measure)
			if err != nil {
				return results{}, err
			}
			for p, result := range groupMetrics {
				metricsByProgram[p] = append(metricsByProgram[p], result)
			}
		}
		slices.Reverse(builds) // alternate the order to cancel ordering bias
	}
	r := results{candidate: computeRowMedians(metricsByProgram[b.candidate]), baseline: computeRowMedians(metricsByProgram[b.baseline])}
	for _, peer := range peers {
		r.peers = append(r.peers, computeRowMedians(metricsByProgram[peer]))
	}
	return r, nil
}

// measureCandidate measures only the candidate build.
func (b *bench) measureCandidate(ctx context.Context, sh planShape, size int, measure measureFunc) (metrics, error) {
	groupMetrics, err := b.measureInterleaved(ctx, []*program{b.candidate}, sh, size, measure)
	return groupMetrics[b.candidate], err
}

// measureInterleaved runs measure for each non-nil program, interleaving their samples. Fixtures are not removed until
// the benchmark exits, because ext4 creates files slowly after many nearby deletions.
func (b *bench) measureInterleaved(ctx context.Context, programs []*program, sh planShape, size int, measure measureFunc) (map[*program]metrics, error) {
	rootDir, err := os.MkdirTemp(b.tempDir, "homes-")
	if err != nil {
		return nil, err
	}
	metricsByProgram := map[*program]metrics{}
	failedRows := map[string]bool{}
	var jobs []func(*scheduler)
	for i, p := range programs {
		if p == nil {
			continue
		}
		logProgress("%s, %s, %s tasks", p.name, sh.name, formatThousands(size))
		homeDir := filepath.Join(rootDir, strconv.Itoa(i))
		f := &fixture{
			program:    p,
			plan:       generatePlan(sh, size, b.seed),
			homeDir:    homeDir,
			projectDir: filepath.Join(homeDir, "project"),
			timeout:    b.timeout,
			failedRows: failedRows,
		}
		if err := f.createPlanFiles(ctx); err != nil {
			return nil, err
		}
		jobs = append(jobs, func(sched *scheduler) {
			f.scheduler = sched
			metricsByProgram[p] = measure(ctx, f)
		})
	}
	runRoundRobin(jobs...)
	return metricsByProgram, ctx.Err()
}

func (f *fixture) createPlanFiles(ctx context.Context) error {
	if err := os.MkdirAll(f.taskDir(), 0o700); err != nil {
		return err
	}
	if f.program.setUp != nil {
		if err := f.program.setUp(ctx, f); err != nil {
			return err
		}
	}
	for i := range f.plan {
		if err := errors.Join(ctx.Err(), f.writeTask(&f.plan[i])); err != nil {
			return err
		}
	}
	// Sync now; otherwise the program's first fsync would also flush all these files.
	return syncFilesystem(f.taskDir())
}

func (f *fixture) taskDir() string { return filepath.Join(f.projectDir, f.program.dir) }

func (f *fixture) stateDir() string { return filepath.Join(f.homeDir, "state") }

func (f *fixture) taskPath(t *task) string {
	return filepath.Join(f.taskDir(), f.program.formatFileName(t.id))
}

func (f *fixture) writeTask(t *task) error { return f.writeTaskContent(t, f.program.encodeTask(t)) }

// writeTaskContent truncates and rewrites the file in place, as agents do.
func (f *fixture) writeTaskContent(t *task, content []byte) error {
	return os.WriteFile(f.taskPath(t), content, 0o600)
}

// advanceProbe sets a new subject on the probe task and returns the task. The caller must write it.
func (f *fixture) advanceProbe() *task {
	f.probeSequence++
	f.plan[0].subject = fmt.Sprintf(probeSubjectFormat, f.probeSequence)
	return &f.plan[0]
}

// newCommand builds a command that inherits only PATH, which isolates it from the user's settings and task lists.
func (f *fixture) newCommand(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, f.program.path, args...)
	cmd.Dir = f.projectDir
	cmd.WaitDelay = 5 * time.Second
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + f.homeDir,
		"TMPDIR=" + f.homeDir,
		"XDG_STATE_HOME=" + f.stateDir(),
		"CLAUDE_CONFIG_DIR=" + filepath.Join(f.homeDir, "claude"),
		"TERM=xterm-256color",
		"COLORTERM=truecolor",
		"LANG=C.UTF-8",
	}
	return cmd
}

// runCommand runs the program with args and returns the time from start to exit. A nil stdout discards the output.
func (f *fixture) runCommand(ctx context.Context, stdout io.Writer, args ...string) (time.Duration, error) {
	ctx, cancel := context.WithTimeout(ctx, f.timeout)
	defer cancel()
	var stderr bytes.Buffer
	cmd := f.newCommand(ctx, args...)
	cmd.Stdout = stdout
	cmd.Stderr = &stderr
	start := time.Now()
	err := cmd.Run()
	elapsed := time.Since(start)
	switch {
	case err == nil:
		return elapsed, nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return elapsed, timeoutError(f.timeout)
	}
	message, _, _ := strings.Cut(stderr.String(), "\n")
	return elapsed, fmt.Errorf("%s: %w: %s", args[0], err, message)
}

func (f *fixture) captureOutput(ctx context.Context, args ...string) ([]byte, error) {
	var out bytes.Buffer
	_, err := f.runCommand(ctx, &out, args...)
	return out.Bytes(), err
}
