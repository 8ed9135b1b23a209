package watch

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"taskboard/internal/fswatch"
	"taskboard/internal/safefile"
	"taskboard/store/format"
)

// With kqueue, fsnotify stats and re-registers every file on each directory event. A directory with more than
// perFileWatchThreshold entries is therefore watched per file, and its mtime is polled.
var (
	usesKqueue            = runtime.GOOS != "linux" && runtime.GOOS != "windows"
	perFileWatchThreshold = 500
)

const listInterval = 50 * time.Millisecond

// isRelevantFile reports whether name is a task file, a written plan, or a hidden metadata file of taskboard or an agent.
func isRelevantFile(name string) bool {
	return format.GetJSONStem(name) != "" || format.IsWrittenPlanName(name) || name[0] == '.' && !safefile.IsTempFile(name)
}

func (w *watcher) watchDirectory() error {
	if !usesKqueue {
		return w.notifier.Add(w.resolvedDir)
	}
	names, err := safefile.ReadNames(w.resolvedDir)
	if err != nil || len(names) <= perFileWatchThreshold {
		return w.notifier.Add(w.resolvedDir)
	}
	w.listTicker = time.NewTicker(listInterval)
	_, err = w.watchNewFiles(names)
	return err
}

// watchNewFiles adds a watch for each relevant file in names that has none, and returns those names.
func (w *watcher) watchNewFiles(names []string) ([]string, error) {
	names = slices.DeleteFunc(names, func(name string) bool { return w.watchedFiles[name] || !isRelevantFile(name) })
	for _, name := range names {
		err := w.notifier.Add(filepath.Join(w.resolvedDir, name))
		if err != nil && !os.IsNotExist(err) && !os.IsPermission(err) {
			return names, err
		}
		w.watchedFiles[name] = err == nil
	}
	return names, nil
}

// renewWatch re-adds the watch of a replaced file, because a watch stays attached to the old inode.
func (w *watcher) renewWatch(path string, ops fswatch.Op) {
	name := filepath.Base(path)
	if w.listTicker != nil && ops != fswatch.Write {
		w.notifier.Remove(path)
		w.watchedFiles[name] = w.notifier.Add(path) == nil
	} else if usesKqueue && ops.Has(fswatch.Rename) && isRelevantFile(name) {
		_ = w.notifier.Add(path)
	}
}

// findNewFiles lists the directory if its mtime has changed, and reads only the files that have no watch.
func (w *watcher) findNewFiles() {
	info, err := os.Stat(w.resolvedDir)
	if err != nil || info.ModTime().Equal(w.dirModTime) {
		return
	}
	// A second change within the same clock tick would not alter the mtime.
	if (safefile.FileStat{ChangeTime: info.ModTime().UnixNano()}).IsStable(time.Now()) {
		w.dirModTime = info.ModTime()
	}
	names, _ := safefile.ReadNames(w.resolvedDir)
	names, err = w.watchNewFiles(names)
	if err != nil {
		w.closeNotifier()
		w.setPolling(true)
	}
	if len(names) > 0 {
		w.hasEventSincePoll = w.refreshFiles(names) || w.hasEventSincePoll
	}
}
