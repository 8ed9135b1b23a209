// Package demo runs scripted agents on a temporary git repository. Only the agents are simulated: package hook handles
// their session events, and package runner schedules their jobs.
package demo

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/store"
	"taskboard/store/format"
)

// pollInterval is the interval, at normal speed, at which the script reloads the plan while it waits.
const pollInterval = 200 * time.Millisecond

// The names of the scripted sessions, which are also the names of their clients.
const (
	claudeName = "claude"
	codexName  = "codex"
)

// Options configures the demo. The zero value is English at normal speed.
type Options struct {
	// Speed divides every delay; zero means 1.
	Speed    float64       `json:"speed"`
	Language i18n.Language `json:"language"`
}

// scaleDelay returns delay divided by o.Speed, clamped to [minDelay, maxDelay].
func (o Options) scaleDelay(delay time.Duration) time.Duration {
	const minDelay, maxDelay = time.Millisecond, time.Hour
	return max(minDelay, time.Duration(min(float64(delay)/cmp.Or(o.Speed, 1), float64(maxDelay))))
}

// sleep blocks for o.scaleDelay(delay), or until ctx is done.
func (o Options) sleep(ctx context.Context, delay time.Duration) {
	select {
	case <-time.After(o.scaleDelay(delay)):
	case <-ctx.Done():
	}
}

// Demo holds a sample project and runs the script that edits it.
type Demo struct {
	Options
	projectDir string
	store      *store.Store
	// narrator is set by Run.
	narrator *narrator
}

// New creates the project and its plan in the empty directory tempDir. It changes the environment of the process, so
// that git ignores the user's configuration and so that IsJob is true in the jobs.
func New(ctx context.Context, tempDir string, options Options) (*Demo, error) {
	d := &Demo{Options: options, projectDir: filepath.Join(tempDir, "shop")}
	d.store = store.Open(filepath.Join(d.projectDir, format.TaskDirName), store.Options{
		Format: format.Numbered, StateDir: filepath.Join(tempDir, "state"), SoleAgent: true,
	})
	if err := errors.Join(isolateGitEnvironment(), exportJobOptions(options)); err != nil {
		return nil, err
	}
	if err := d.createRepository(ctx); err != nil {
		return nil, err
	}
	_, err := d.store.Apply(ctx, store.Request{Edit: buildPlan(options.Language), Actor: model.Actor{Name: claudeName, Agent: true}})
	return d, err
}

// isolateGitEnvironment makes git ignore the user's and the system's settings.
func isolateGitEnvironment() error {
	var errs []error
	for _, entry := range os.Environ() {
		// A relocated git needs GIT_EXEC_PATH to find its own programs.
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "GIT_") && name != "GIT_EXEC_PATH" {
			errs = append(errs, os.Unsetenv(name))
		}
	}
	// git accepts /dev/null on Windows too.
	return errors.Join(append(errs, os.Setenv("GIT_CONFIG_GLOBAL", "/dev/null"), os.Setenv("GIT_CONFIG_NOSYSTEM", "1"))...)
}

// OpenStore opens a new store on the demo's plan, with Options.ReadOnly set to isReadOnly.
func (d *Demo) OpenStore(isReadOnly bool) *store.Store {
	options := d.store.Options()
	options.ReadOnly = isReadOnly
	return store.Open(d.store.Dir(), options)
}

// Run executes the script with board, and then processes the tasks that the user adds or reopens. It sends each new
// caption to captions. When ctx is done, it returns nil after every job has exited.
func (d *Demo) Run(ctx context.Context, board Board, captions chan<- string) error {
	d.narrator = &narrator{Options: d.Options, board: board, captions: captions}
	d.narrator.showCaption(ctx, i18n.DemoAgentsStarted)
	group, groupCtx := errgroup.WithContext(ctx)
	sessions := []*session{d.newSession(claudeName, schemaTaskID, totalsTaskID), d.newSession(codexName, contractTaskID, catalogTaskID)}
	for _, s := range sessions {
		group.Go(func() error { return s.run(groupCtx) })
	}
	group.Go(func() error {
		for _, s := range sessions {
			select {
			case <-s.scriptDone:
			case <-groupCtx.Done():
			}
		}
		return d.runRemainingTasks(groupCtx)
	})
	if err := group.Wait(); err != nil && ctx.Err() == nil {
		return i18n.ErrDemoStopped(err).Err()
	}
	return nil
}

// loadGraph returns the current plan. If loading fails it returns an empty graph; the board displays the error.
func (d *Demo) loadGraph() *model.Graph {
	snapshot, err := d.store.Load()
	if err != nil {
		return &model.Graph{}
	}
	return snapshot.Graph
}

// ignoreConflict returns nil if err was caused by the user changing or deleting the edit's task, and otherwise err.
func ignoreConflict(err error) error {
	_, isRejected := errors.AsType[*model.ValidationError](err)
	_, isDeleted := errors.AsType[*model.UnknownTaskError](err)
	if isRejected || isDeleted || errors.Is(err, model.ErrNothingToClaim) {
		return nil
	}
	return err
}
