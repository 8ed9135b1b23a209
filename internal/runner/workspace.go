package runner

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"taskboard/internal/agent/runs"
	"taskboard/internal/client"
	"taskboard/internal/git"
	"taskboard/internal/i18n"
	"taskboard/internal/runner/joblog"
	"taskboard/internal/runner/worktree"
	"taskboard/internal/statedir"
	"taskboard/model"
)

// workspace holds the state shared by all attempts of one run. It is safe for concurrent use.
type workspace struct {
	Options
	programPath string
	// client is nil if the command is not a known coding agent.
	client *client.Client
	// env is the base environment of every process, to which the job's variables are appended.
	env []string
	// repository and pool are nil if commands run directly in Dir.
	repository       *worktree.Repository
	pool             *worktree.Pool
	lockDir, jobsDir string
	runLock          *runLock
	// runToken is random, and so unique to this run across machines and plans.
	runToken     string
	processCount atomic.Int64
	// mergeLock is a binary semaphore held during rebase, verification and merge, so that no other job moves the branch
	// tip.
	mergeLock chan struct{}

	// wakeup signals the scheduler that an attempt has changed, and messages holds text for the Observer.
	wakeup   chan struct{}
	messages chan i18n.Message
}

// newWorkspace validates options, resolves the command's program, and opens the worktree pool if Dir is in a git
// repository.
func newWorkspace(ctx context.Context, options Options) (*workspace, error) {
	w := &workspace{
		Options:   options,
		env:       os.Environ(),
		runToken:  rand.Text(),
		mergeLock: make(chan struct{}, 1),
		wakeup:    make(chan struct{}, 1),
		messages:  make(chan i18n.Message, 256),
	}
	programPath, err := exec.LookPath(options.Command[0])
	if err != nil {
		return nil, newStartError(options.Command[0], errors.Unwrap(err))
	}
	if w.programPath, err = filepath.Abs(programPath); err != nil {
		return nil, err
	}
	if w.Dir, err = filepath.Abs(options.Dir); err != nil {
		return nil, err
	}
	if c, isClient := client.FindHeadless(options.Command[0]); isClient && !options.UseJSONInput {
		w.client = &c
	}
	if !options.InPlace {
		if w.repository, err = worktree.Discover(ctx, w.Dir, options.Store.Dir()); err != nil {
			return nil, err
		}
	}
	switch {
	case w.repository != nil:
		return w, w.openPool(ctx)
	case options.Review:
		return nil, i18n.ErrFlagRequiresWorktrees("--review").Err()
	case options.PrepareCommand != "":
		return nil, i18n.ErrFlagRequiresWorktrees("--prepare").Err()
	}
	return w, nil
}

func (w *workspace) openPool(ctx context.Context) (err error) {
	state := w.Store.StateDir()
	if state == nil {
		return i18n.ErrStateDirRequired.Err()
	}
	if err := w.repository.Validate(ctx, w.AllowDirty); err != nil {
		return err
	}
	w.env = git.ListEnvironment()
	// The worktrees are outside the plan's own state directory, which log --clear empties.
	options := worktree.Options{Dir: filepath.Join(state.Root(), "worktrees", statedir.GetIdentity(w.Store.Dir()).Key())}
	if w.client != nil {
		headless := w.client.Headless
		options.CopiedPaths, options.VolatilePaths = w.expandProjectPaths(headless.ProjectPaths), w.expandProjectPaths(headless.RewrittenPaths)
		if headless.GetWorktreeEnv != nil {
			clientEnv, err := headless.GetWorktreeEnv(w.Dir)
			if err != nil {
				return err
			}
			w.env = append(w.env, clientEnv...)
		}
	}
	w.pool, err = w.repository.NewPool(ctx, options)
	return err
}

// expandProjectPaths joins each of paths to every directory from the working directory up to the repository root.
func (w *workspace) expandProjectPaths(paths []string) (expandedPaths []string) {
	for dir := path.Clean(w.repository.Prefix); ; dir = path.Dir(dir) {
		for _, name := range paths {
			expandedPaths = append(expandedPaths, path.Join(dir, name))
		}
		if dir == "." {
			return expandedPaths
		}
	}
}

// isResumable reports whether an attempt can have multiple steps, and therefore needs checkpoints.
func (w *workspace) isResumable() bool {
	return w.pool != nil || w.client != nil || w.VerifyCommand != ""
}

// buildArgs returns the command line of a round that resumes sessionID, which may be empty.
func (w *workspace) buildArgs(sessionID string) []string {
	if w.client == nil {
		return w.Command
	}
	args := w.client.Headless.BuildArgs(w.Command[1:], client.Invocation{SessionID: sessionID, AllowedCommand: w.VerifyCommand})
	return slices.Concat(w.Command[:1], args)
}

// formatJobName returns a name such as "claude-2".
func (w *workspace) formatJobName(slot int) string {
	program := cmp.Or(w.JobNamePrefix, filepath.Base(w.Command[0]))
	return fmt.Sprintf("%s-%d", strings.TrimSuffix(program, filepath.Ext(program)), slot+1)
}

// verifyTip runs VerifyCommand on the branch tip before any task starts. failure is zero if it passes.
func (w *workspace) verifyTip(ctx context.Context) (failure i18n.Message, err error) {
	var nilLogStore *joblog.LogStore
	a := &attempt{workspace: w, task: &model.Task{}}
	a.logWriter = nilLogStore.NewWriter(a.task)
	if w.pool != nil {
		if a.worktree, err = w.pool.Acquire(context.WithoutCancel(ctx), "tip"); err != nil {
			return failure, err
		}
		defer func() { _ = a.worktree.Finish(context.WithoutCancel(ctx)) }()
		if err := a.prepareWorktree(ctx); err != nil {
			return failure, unwrapFatal(err)
		}
	}
	failure, output, err := a.runVerifyCommand(ctx)
	if !failure.IsZero() {
		failure = i18n.WithLastLine(failure, joblog.FindLastLine([]byte(output)))
	}
	return failure, unwrapFatal(err)
}

func unwrapFatal(err error) error {
	if fatalErr, isFatal := errors.AsType[fatalError](err); isFatal {
		return fatalErr.error
	}
	return err
}

func (w *workspace) signalWakeup() {
	select {
	case w.wakeup <- struct{}{}:
	default:
	}
}

// notify sends message to the Observer.
func (w *workspace) notify(message i18n.Message) {
	w.signalWakeup()
	w.messages <- message
	w.signalWakeup()
}

// newCaller returns the runs.Caller that identifies t's job to the taskboard processes that its command starts.
func (w *workspace) newCaller(t *model.Task) runs.Caller {
	return runs.Caller{
		TaskDir:    w.Store.Dir(),
		TaskID:     t.ID,
		Owner:      w.runLock.name,
		ReportPath: runs.LocateJobFiles(w.jobsDir, t).ReportPath(),
		NoHistory:  w.Store.History() == nil,
	}
}
