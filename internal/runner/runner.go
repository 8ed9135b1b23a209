// Package runner executes a plan by starting a command for each ready task.
//
// One scheduler goroutine owns the plan and applies every edit. Each attempt at a task has a goroutine that runs the
// command, verifies its changes and merges them. That goroutine exits whenever the attempt is suspended.
package runner

import (
	"cmp"
	"context"
	"os/exec"
	"runtime"
	"slices"
	"time"

	"taskboard/internal/agent/runs"
	"taskboard/internal/i18n"
	"taskboard/internal/runner/joblog"
	"taskboard/internal/statedir"
	"taskboard/model"
	"taskboard/store"
	"taskboard/store/locate"
)

// heapBallastBytes is the size of an untouched allocation that makes garbage collections of a small heap less frequent.
// They otherwise take 5% of the time of short tasks.
const heapBallastBytes = 16 << 20

// Settings holds the user-configurable options of a run.
type Settings struct {
	// Command is the program and its arguments. If the program is a known coding agent, its headless flags are added.
	Command []string `json:"command"`
	// Dir is the working directory. It defaults to that of the current process.
	Dir string `json:"dir"`
	// MaxJobs is the maximum number of concurrent commands.
	MaxJobs int `json:"jobs"`
	// UseJSONInput passes the task to the command as JSON instead of as a prompt.
	UseJSONInput bool `json:"json,omitzero"`
	// VerifyCommand must exit with status 0 on each task's changes, and PrepareCommand runs once in each new worktree.
	// Both are shell commands, and may be empty.
	VerifyCommand  string `json:"verify,omitzero"`
	PrepareCommand string `json:"prepare,omitzero"`
	// Review requires the user's approval before each task's changes are merged.
	Review bool `json:"review,omitzero"`
	// InPlace runs the commands in Dir, and commits nothing, even in a git repository.
	InPlace bool `json:"inPlace,omitzero"`
	// AllowDirty permits the run to start when tracked files have uncommitted changes.
	AllowDirty bool `json:"allowDirty,omitzero"`
	// Timeout and Retries are the defaults for tasks that do not set their own.
	Timeout model.Duration `json:"timeout,omitzero"`
	Retries int            `json:"retries,omitzero"`
}

// Options configures a run.
type Options struct {
	Settings
	Store *store.Store
	// WaitsWhenStalled prevents the run from exiting when only failed tasks and their dependents remain.
	WaitsWhenStalled bool
	// JobNamePrefix precedes the number in each job's name. It defaults to the name of the command's program.
	JobNamePrefix string
	// Language is the language of the status lines that the runner adds to job logs.
	Language i18n.Language
	// NewWatchdogCommand returns a command whose process calls RunWatchdog(lockPath). It may be nil.
	NewWatchdogCommand func(lockPath string) *exec.Cmd
	Observer           Observer

	// inactivityTimeout defaults to defaultInactivityTimeout, and maxShortJobDuration to defaultMaxShortJobDuration.
	inactivityTimeout, maxShortJobDuration time.Duration
}

type scheduler struct {
	*workspace
	backoff
	logStore *joblog.LogStore

	feed      *store.Feed
	plan      *plan
	isPolling bool
	editCache store.EditCache
	// deletedIDs lists the tasks that were deleted through taskboard.
	deletedIDs []model.ID
	// reopenedIDs lists the tasks that may have been reverted, and revertedIDs those confirmed as reverted. The run
	// halts at revertDeadline unless they are restored.
	reopenedIDs, revertedIDs []model.ID
	revertDeadline           time.Time
	editTracker              *editTracker

	jobByID    map[model.ID]*job
	slotsInUse []bool
	// startCountByID counts each task's attempts.
	startCountByID map[model.ID]int
	// unsavedTailByID holds the tail of each output that is not in logStore.
	unsavedTailByID map[model.ID][]byte

	// isAliveByRun records, by run name, which other runs were alive at lastLivenessCheck.
	isAliveByRun      map[string]bool
	lastLivenessCheck time.Time
	// lastWaitMessage is the most recent "waiting for" message sent to the Observer.
	lastWaitMessage i18n.Message
	lastStatus      runs.Status
	lastStatusTime  time.Time

	// cleanupDeadline is when the deferred cleanup is due, or zero if there is none.
	cleanupDeadline time.Time
	// wakeupDeadline is the latest time for the next scheduler step.
	wakeupDeadline time.Time
	// haltErr, if non-nil, prevents new commands from starting. It is copied to stopErr when no command is running.
	haltErr error
	// stopErr, if non-nil, is the cause for which the run is terminating its commands and releasing their tasks.
	stopErr error
}

// Run executes the plan. It returns when no remaining task can run, or when ctx is done and the claimed tasks are
// released.
func Run(ctx context.Context, options Options) (Summary, error) {
	if options.Store.Options().ReadOnly {
		return Summary{}, store.ErrReadOnly
	}
	options.inactivityTimeout = cmp.Or(options.inactivityTimeout, defaultInactivityTimeout)
	options.maxShortJobDuration = cmp.Or(options.maxShortJobDuration, defaultMaxShortJobDuration)
	defer runtime.KeepAlive(make([]byte, heapBallastBytes))
	w, err := newWorkspace(ctx, options)
	if err != nil {
		return Summary{}, err
	}
	r := &scheduler{
		workspace:       w,
		backoff:         backoff{retryTimeByID: map[model.ID]time.Time{}},
		logStore:        joblog.Open(options.Store.History()),
		jobByID:         map[model.ID]*job{},
		startCountByID:  map[model.ID]int{},
		unsavedTailByID: map[model.ID][]byte{},
	}
	// The watcher and the edits must outlive ctx, because tasks are released after an interrupt.
	storeCtx, cancelStoreCtx := context.WithCancel(context.WithoutCancel(ctx))
	defer cancelStoreCtx()
	if err := r.loadPlan(ctx, storeCtx); err != nil {
		return Summary{}, err
	}
	defer func() { r.runLock.release(r.hasUnreleasedTasks()) }()
	if r.pool != nil {
		defer r.pool.Trim(storeCtx, r.MaxJobs)
	}
	defer context.AfterFunc(ctx, r.signalWakeup)()
	r.pollOtherOwners(storeCtx)
	if err := r.announceStart(ctx); err != nil {
		return Summary{}, cmp.Or(ctx.Err(), err)
	}
	summary, err := r.runLoop(ctx, storeCtx)
	if !r.cleanupDeadline.IsZero() {
		r.finishCleanup(storeCtx, r.runLock.name)
	}
	return summary, err
}

// announceStart saves the settings, reports the command and the target branch, and verifies the tip.
func (r *scheduler) announceStart(ctx context.Context) error {
	if r.Store.History() != nil {
		saveSettings(r.Store.StateDir(), r.Settings)
	}
	if r.plan.counts.UnfinishedCount() == 0 {
		return nil
	}
	if r.client != nil {
		r.Observer.OnMessage(i18n.RunFullCommand(FormatCommandLine(r.buildArgs(""))))
	}
	if r.pool != nil {
		r.Observer.OnMessage(i18n.RunMergesInto(r.repository.Branch))
	}
	if r.VerifyCommand == "" {
		return nil
	}
	r.Observer.OnMessage(i18n.RunVerifiesTip(r.VerifyCommand))
	r.publishProgress()
	failure, err := r.verifyTip(ctx)
	if r.isTipFailing = !failure.IsZero(); r.isTipFailing {
		r.Observer.OnMessage(i18n.WarnTipFailsVerification(failure))
	}
	return err
}

func (r *scheduler) loadPlan(ctx, storeCtx context.Context) error {
	r.feed = r.Store.Watch(storeCtx)
	var initialUpdate store.Update
	for !initialUpdate.IsLoaded {
		var err error
		initialUpdate, err = r.feed.Next(ctx)
		if err != nil {
			return err
		}
	}
	if initialUpdate.Err != nil {
		return initialUpdate.Err
	}
	if !initialUpdate.Exists {
		return locate.DescribeMissingTaskDir(r.Store.Dir()).Err()
	}
	if state := r.Store.StateDir(); state != nil {
		r.lockDir, r.jobsDir = state.Join(statedir.RunsName), runs.GetJobsDir(state)
	}
	lock, err := acquireRunLock(r.lockDir)
	if err != nil {
		r.Observer.OnMessage(i18n.WarnRunLockUnavailable(err))
		r.jobsDir = ""
	}
	lock.startWatchdog(r.NewWatchdogCommand)
	r.runLock = lock
	r.editTracker = newEditTracker(r.Store.History())
	r.plan = newPlan(lock.name)
	r.applyUpdate(initialUpdate)
	return nil
}

func (r *scheduler) runLoop(ctx, storeCtx context.Context) (Summary, error) {
	for {
		r.wakeupDeadline = time.Time{}
		r.requestStop(ctx.Err())
		if r.stopErr == nil {
			r.pollOtherOwners(storeCtx)
		}
		r.enqueueDueRetries()
		for _, j := range r.listJobs() {
			r.superviseJob(storeCtx, j)
		}
		r.forwardMessages()
		if r.runStep(storeCtx) {
			r.scheduleWakeup(time.Now())
		} else if r.stopErr != nil && len(r.jobByID) == 0 {
			return Summary{}, r.stopErr
		} else if r.haltErr != nil && r.countJobs(func(j *job) bool { return !j.isWaiting }) == 0 {
			r.requestStop(r.haltErr)
		} else if len(r.jobByID) == 0 {
			if summary, isDone, err := r.checkCompletion(); isDone {
				return summary, err
			}
		}
		r.runDueCleanup(storeCtx)
		r.publishProgress()
		r.waitForEvent(storeCtx)
	}
}

// requestStop starts shutting down the run with the cause err. It does nothing if err is nil or the run is already
// stopping.
func (r *scheduler) requestStop(err error) {
	if r.stopErr == nil && err != nil {
		r.stopErr = err
		r.signalWakeup()
	}
}

// requestHalt lets the running commands finish, and then stops the run with the cause err.
func (r *scheduler) requestHalt(err error) {
	r.haltErr = cmp.Or(r.haltErr, err)
	r.signalWakeup()
}

func (r *scheduler) scheduleWakeup(deadline time.Time) {
	if r.wakeupDeadline.IsZero() || deadline.Before(r.wakeupDeadline) {
		r.wakeupDeadline = deadline
	}
}

// waitForEvent blocks until the plan changes, a command exits, or wakeupDeadline passes. It reads the feed directly,
// not through a channel, so that an update is never older than the run's last edit.
func (r *scheduler) waitForEvent(storeCtx context.Context) {
	const idleTimeout = 24 * time.Hour
	waitCtx, cancel := context.WithDeadline(storeCtx, cmp.Or(r.wakeupDeadline, time.Now().Add(idleTimeout)))
	listenerDone := make(chan struct{})
	go func() {
		defer close(listenerDone)
		select {
		case <-r.wakeup:
			cancel()
		case <-waitCtx.Done():
		}
	}()
	update, err := r.feed.Next(waitCtx)
	cancel()
	<-listenerDone
	if err == nil {
		r.applyUpdate(update)
	}
}

func (r *scheduler) applyUpdate(update store.Update) {
	r.isPolling = update.IsPolling
	r.deletedIDs = update.DeletedIDs
	r.editTracker.isUpToDate = false
	r.recordReopenedTasks(update.Changes)
	r.plan.applyChanges(update.Changes...)
}

func (r *scheduler) hasUnreleasedTasks() bool {
	return r.stopErr != nil && slices.ContainsFunc(r.plan.graph.Nodes(), func(n *model.Node) bool { return r.ownsTask(n.ID) })
}
