// Package watch detects which files of a directory must be re-read, using file system events or polling.
package watch

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"taskboard/internal/fswatch"
	"taskboard/internal/safefile"
	"taskboard/store/internal/cache"
)

const (
	// checkInterval is the period of the check for changes that produced no event.
	checkInterval = 2 * time.Second
	// checkSampleSize is the number of files that each check stats, round-robin, in addition to those of in-progress
	// tasks.
	checkSampleSize = 100
	// eventTimeout is the maximum delay between a change and its event before events are considered unreliable.
	eventTimeout = 250 * time.Millisecond
	// minPollInterval is the minimum time between polls. For a slow directory the interval grows to at most ten times
	// the scan duration.
	minPollInterval = 250 * time.Millisecond
	// maxDetectionLatency is the maximum time to detect a change: five seconds, minus one for the mount's attribute
	// cache.
	maxDetectionLatency = 4 * time.Second
	// reliablePollThreshold is the number of polls that must find no missed event before polling stops.
	reliablePollThreshold = 8
	// stallTimeout is the maximum duration of one read or check, as on an unresponsive mount, before a stall is
	// reported.
	stallTimeout    = 2 * time.Second
	eventBufferSize = 512
)

// Observer receives notifications about the watcher's state.
type Observer interface {
	// OnRead is called after each read, with an error if the directory is unreadable.
	OnRead(error)
	// OnCheck is called after each periodic check, so that other periodic work can share the timer.
	OnCheck()
	SetPolling(bool)
	// SetStalled reports that a read or check has taken longer than stallTimeout, and then that it has ended. It can be
	// called from another goroutine.
	SetStalled(bool)
}

// NotifierFactory creates the file system event source. Tests supply one that emits no events.
type NotifierFactory func() (*fsnotify.Watcher, error)

// NewSystemNotifier is the production NotifierFactory.
func NewSystemNotifier() (*fsnotify.Watcher, error) {
	return fsnotify.NewBufferedWatcher(eventBufferSize)
}

// Run keeps files in sync with dir until ctx is cancelled. It never writes to dir.
func Run(ctx context.Context, dir string, newNotifier NotifierFactory, files cache.Synchronized, observer Observer) {
	w := &watcher{dir: dir, newNotifier: newNotifier, files: files, observer: observer}
	w.run(ctx)
}

type watcher struct {
	dir         string
	newNotifier NotifierFactory
	files       cache.Synchronized
	observer    Observer
	notifier    *fswatch.Watcher
	// dirInfo identifies the watched directory, and resolvedDir is its path with symlinks resolved.
	dirInfo     os.FileInfo
	resolvedDir string
	// isRemote is true if the directory is not on a local file system, so it can change without an event.
	isRemote bool
	// listTicker is non-nil in per-file mode, in which watchedFiles records the files that have a watch.
	listTicker   *time.Ticker
	watchedFiles map[string]bool
	isPolling    bool
	// hasEventSincePoll is true if an event has changed a task since the last poll. reliablePollCount counts the polls
	// that followed such an event and found no missed change.
	hasEventSincePoll bool
	reliablePollCount int
	// unsampledNames holds the files that the periodic check has not yet visited in this round.
	unsampledNames []string
	// inProgressNames holds the files of in-progress tasks, which are the most likely to change.
	inProgressNames []string
	// unreportedNames holds the files that have changed without an event so far.
	unreportedNames []string
	dirModTime      time.Time
}

func (w *watcher) run(ctx context.Context) {
	defer w.closeNotifier()
	w.runMonitored(w.restart)
	nextCheckTime := time.Now().Add(w.computeCheckDelay(0))
	timer := time.NewTimer(time.Until(nextCheckTime))
	defer timer.Stop()
	for {
		var listTicks <-chan time.Time
		if w.listTicker != nil {
			listTicks = w.listTicker.C
		}
		select {
		case <-ctx.Done():
			return
		case <-w.notifier.Ready():
			w.runMonitored(func() {
				if w.handleEvents(w.notifier.Take()) && time.Until(nextCheckTime) > eventTimeout {
					nextCheckTime = time.Now().Add(eventTimeout) // check again when the grace period of the partial file expires
					timer.Reset(eventTimeout)
				}
			})
		case <-listTicks:
			w.runMonitored(w.findNewFiles)
		case <-timer.C:
			w.runMonitored(func() {
				startTime := time.Now()
				w.checkMissedChanges()
				w.observer.OnCheck()
				nextCheckTime = time.Now().Add(w.computeCheckDelay(time.Since(startTime)))
				timer.Reset(time.Until(nextCheckTime))
			})
		}
	}
}

// runMonitored calls step. If step runs longer than stallTimeout, it reports a stall until step returns.
func (w *watcher) runMonitored(step func()) {
	stallReported := make(chan struct{})
	timer := time.AfterFunc(stallTimeout, func() {
		w.observer.SetStalled(true)
		close(stallReported)
	})
	step()
	if !timer.Stop() {
		<-stallReported
		w.observer.SetStalled(false)
	}
}

func (w *watcher) closeNotifier() {
	w.notifier.Close()
	w.notifier = nil
	w.listTicker = nil
}

func (w *watcher) computeCheckDelay(scanDuration time.Duration) time.Duration {
	// In the worst case a file changes just after one scan has passed it, and is reported at the end of the next scan.
	maxDelay := min(checkInterval, max(minPollInterval, maxDetectionLatency-2*scanDuration))
	switch {
	case w.isPolling:
		return min(max(minPollInterval, 10*scanDuration), maxDelay)
	case len(w.unreportedNames) > 0 || len(w.files.ListPartialWrites()) > 0:
		return eventTimeout
	}
	return maxDelay
}

// restart re-registers the watches and then re-reads all files. This order ensures that no change is missed.
func (w *watcher) restart() {
	w.resolvedDir = safefile.ResolveSymlinks(w.dir)
	w.watchParent()
	w.dirInfo = safefile.StatDir(w.resolvedDir)
	w.isRemote = !isLocalFileSystem(w.resolvedDir)
	w.unreportedNames = nil
	if w.dirInfo != nil && w.watchDirectory() != nil {
		w.closeNotifier() // on macOS the notifier holds one descriptor per file and may have exhausted the limit
	}
	w.setPolling(w.notifier == nil)
	w.refreshFiles(nil)
	w.inProgressNames = w.files.ListInProgressFiles(checkSampleSize)
}

// watchParent replaces all watches with one on the parent directory. It leaves notifier nil if none can be created.
func (w *watcher) watchParent() {
	if w.notifier == nil {
		notifier, err := w.newNotifier()
		if err != nil {
			return
		}
		w.notifier = fswatch.Wrap(notifier)
	}
	w.watchedFiles = map[string]bool{}
	for _, path := range w.notifier.ListPaths() {
		w.notifier.Remove(path)
	}
	// Removing a directory drops its watch, so watch the parent to detect re-creation. checkMissedChanges is the
	// fallback.
	_ = w.notifier.Add(filepath.Dir(w.resolvedDir))
	w.listTicker = nil
}

func (w *watcher) setPolling(isPolling bool) {
	w.isPolling = isPolling
	w.reliablePollCount = 0
	w.observer.SetPolling(isPolling)
}

// refreshFiles re-reads names, or all changed files if names is nil, and reports whether any task changed.
func (w *watcher) refreshFiles(names []string) bool {
	if info, err := os.Stat(w.resolvedDir); err == nil && names == nil && w.listTicker == nil {
		w.dirModTime = info.ModTime()
	}
	hasChanged, err := w.files.Refresh(names)
	w.observer.OnRead(err)
	return hasChanged
}

// handleEvents re-reads the files named in batch. It reports whether a partially written file has started its grace
// period.
func (w *watcher) handleEvents(batch fswatch.Batch) (startedGracePeriod bool) {
	if batch.HasLostEvents || batch.OpsByPath[w.resolvedDir]&^fswatch.Write != 0 {
		w.restart()
		return len(w.files.ListPartialWrites()) > 0
	}
	var names []string
	for path, ops := range batch.OpsByPath {
		if filepath.Dir(path) == w.resolvedDir {
			names = append(names, filepath.Base(path))
			w.renewWatch(path, ops)
		}
	}
	if len(names) == 0 {
		return false
	}
	w.unreportedNames = slices.DeleteFunc(w.unreportedNames, func(name string) bool {
		return name == "." || batch.OpsByPath[filepath.Join(w.resolvedDir, name)] != 0
	})
	if info, err := os.Stat(w.resolvedDir); err == nil && w.listTicker == nil {
		w.dirModTime = info.ModTime()
	}
	partialFileCount := len(w.files.ListPartialWrites())
	w.hasEventSincePoll = w.refreshFiles(names) || w.hasEventSincePoll
	return partialFileCount == 0 && len(w.files.ListPartialWrites()) > 0
}

// checkMissedChanges is the cheap periodic check for a replaced directory or a mount that emits no events.
func (w *watcher) checkMissedChanges() {
	info := safefile.StatDir(w.dir)
	switch {
	case (info == nil) != (w.dirInfo == nil) || info != nil && !os.SameFile(info, w.dirInfo):
		w.restart()
	case w.isPolling:
		w.pollFiles()
	case info == nil:
	case w.listTicker == nil && !slices.Contains(w.notifier.ListPaths(), w.resolvedDir):
		w.restart() // the kernel has dropped the watch without an event, as it does on a remount
	case usesKqueue && w.listTicker == nil && len(w.files.ListFileNames()) > perFileWatchThreshold:
		w.restart()
	case (w.isRemote || len(w.unreportedNames) > 0) && !w.notifier.HasPending():
		// A FileStat can change without a content change, so start polling only if a task changed too.
		w.unreportedNames = nil
		w.setPolling(w.refreshFiles(nil) && !w.notifier.HasPending())
	default:
		if names := w.files.ListPartialWrites(); len(names) > 0 {
			w.refreshFiles(names)
		}
		w.unreportedNames = w.files.FilterModified(append(w.selectNextSample(), w.inProgressNames...))
		if w.listTicker == nil && !info.ModTime().Equal(w.dirModTime) {
			w.unreportedNames = append(w.unreportedNames, ".")
		}
	}
}

// pollFiles re-reads all changed files. One late event can start polling, so polling stops once events have proved
// reliable.
func (w *watcher) pollFiles() {
	if w.refreshFiles(nil) {
		w.reliablePollCount = 0
	} else if w.hasEventSincePoll {
		w.reliablePollCount++
	}
	w.hasEventSincePoll = false
	if w.reliablePollCount == reliablePollThreshold {
		w.setPolling(false)
	}
}

func (w *watcher) selectNextSample() []string {
	if len(w.unsampledNames) == 0 {
		w.unsampledNames = w.files.ListFileNames()
	}
	count := min(checkSampleSize, len(w.unsampledNames))
	sample := w.unsampledNames[:count:count]
	w.unsampledNames = w.unsampledNames[count:]
	return sample
}
