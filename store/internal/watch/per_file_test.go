package watch

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"taskboard/model"
	"taskboard/store/format"
	"taskboard/store/internal/cache"
)

func writeTask(t *testing.T, path string, id int, status model.Status) {
	t.Helper()
	if err := os.WriteFile(path, fmt.Appendf(nil, `{"id": %d, "status": %q}`, id, status), 0o666); err != nil {
		t.Fatal(err)
	}
}

func buildTaskPath(dir string, id int) string {
	return filepath.Join(dir, fmt.Sprintf("task_%d.json", id))
}

func TestSingleCheckDetectsChangeOnRemoteMount(t *testing.T) {
	dir := t.TempDir()
	const taskCount = 3 * checkSampleSize
	for id := range taskCount {
		writeTask(t, buildTaskPath(dir, id), id, model.Pending)
	}
	newEventlessWatcher := func() (*fsnotify.Watcher, error) {
		notifier, err := fsnotify.NewWatcher()
		if err == nil {
			notifier.Events = nil
		}
		return notifier, err
	}
	var observer fakeObserver
	fileCache := cache.New(dir, "", nil, format.Encoding{})
	w := &watcher{dir: dir, newNotifier: newEventlessWatcher, files: fileCache.Synchronized(), observer: &observer}
	w.restart()
	defer w.closeNotifier()
	w.isRemote = true
	if w.checkMissedChanges(); observer.isPolling {
		t.Fatal("polling started although no file changed")
	}
	writeTask(t, buildTaskPath(dir, 7), 7, model.Completed)
	w.checkMissedChanges()
	if fileCache.Task("7").Status != model.Completed || !observer.isPolling {
		t.Fatalf("7 is %s, and polling is %v", fileCache.Task("7").Status, observer.isPolling)
	}
	for _, scanDuration := range []time.Duration{time.Millisecond, 500 * time.Millisecond, 1800 * time.Millisecond} {
		if latency := w.computeCheckDelay(scanDuration) + 2*scanDuration; latency > maxDetectionLatency {
			t.Errorf("scan duration %v gives detection latency %v", scanDuration, latency)
		}
	}
}

func TestLargeDirectoryUsesPerFileWatches(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows watches only directories")
	}
	defer func(savedUsesKqueue bool, savedThreshold int) {
		usesKqueue, perFileWatchThreshold = savedUsesKqueue, savedThreshold
	}(usesKqueue, perFileWatchThreshold)
	usesKqueue, perFileWatchThreshold = true, 2
	dir := t.TempDir()
	for id := range 4 {
		writeTask(t, buildTaskPath(dir, id), id, model.Pending)
	}
	var observer fakeObserver
	fileCache := cache.New(dir, "", nil, format.Encoding{})
	w := &watcher{dir: dir, newNotifier: NewSystemNotifier, files: fileCache.Synchronized(), observer: &observer}
	w.restart()
	defer w.closeNotifier()
	if slices.Contains(w.notifier.ListPaths(), w.resolvedDir) {
		t.Fatal("the directory itself is watched")
	}
	// The periodic check does not run here, so only events and directory listings detect changes.
	waitForStatus := func(id model.ID, status model.Status) {
		t.Helper()
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
		defer cancel()
		for task := fileCache.Task(id); task == nil && status != "" || task != nil && task.Status != status; task = fileCache.Task(id) {
			select {
			case <-w.notifier.Ready():
				w.handleEvents(w.notifier.Take())
			case <-w.listTicker.C:
				w.findNewFiles()
			case <-ctx.Done():
				t.Fatalf("%s never became %q", id, status)
			}
		}
	}
	writeTask(t, buildTaskPath(dir, 1), 1, model.InProgress)
	waitForStatus("1", model.InProgress)
	writeTask(t, buildTaskPath(dir, 9), 9, model.Pending)
	waitForStatus("9", model.Pending)
	writeTask(t, filepath.Join(dir, "next"), 9, model.InProgress)
	if err := os.Rename(filepath.Join(dir, "next"), buildTaskPath(dir, 9)); err != nil {
		t.Fatal(err)
	}
	waitForStatus("9", model.InProgress)
	writeTask(t, buildTaskPath(dir, 9), 9, model.Completed)
	waitForStatus("9", model.Completed)
	if err := os.Remove(buildTaskPath(dir, 9)); err != nil {
		t.Fatal(err)
	}
	waitForStatus("9", "")
	writeTask(t, buildTaskPath(dir, 9), 9, model.Pending)
	waitForStatus("9", model.Pending)
}
