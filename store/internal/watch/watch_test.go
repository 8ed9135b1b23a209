package watch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"taskboard/internal/fswatch"
	"taskboard/model"
	"taskboard/store/format"
	"taskboard/store/internal/cache"
)

type fakeObserver struct{ isPolling bool }

func (*fakeObserver) OnRead(error) {}

func (*fakeObserver) OnCheck() {}

func (*fakeObserver) SetStalled(bool) {}

func (o *fakeObserver) SetPolling(isPolling bool) { o.isPolling = isPolling }

func TestPollingStopsWhenEventsAreReliable(t *testing.T) {
	dir := t.TempDir()
	var observer fakeObserver
	w := &watcher{dir: dir, newNotifier: NewSystemNotifier, files: cache.New(dir, "", nil, format.Encoding{}).Synchronized(), observer: &observer}
	w.restart()
	defer w.closeNotifier()
	w.setPolling(true)
	for id := range reliablePollThreshold {
		if !observer.isPolling {
			t.Fatalf("polling ended after %d polls", id)
		}
		path := filepath.Join(w.resolvedDir, fmt.Sprintf("task_%d.json", id))
		if err := os.WriteFile(path, fmt.Appendf(nil, `{"id": %d, "status": "pending"}`, id), 0o666); err != nil {
			t.Fatal(err)
		}
		w.handleEvents(fswatch.Batch{OpsByPath: map[string]fswatch.Op{path: fswatch.Create}})
		w.checkMissedChanges()
	}
	if observer.isPolling {
		t.Error("polling did not stop")
	}
}

func TestCheckRestoresDroppedWatch(t *testing.T) {
	dir := t.TempDir()
	w := &watcher{dir: dir, newNotifier: NewSystemNotifier, files: cache.New(dir, "", nil, format.Encoding{}).Synchronized(), observer: &fakeObserver{}}
	w.restart()
	defer w.closeNotifier()
	w.notifier.Remove(w.resolvedDir)
	w.checkMissedChanges()
	if !slices.Contains(w.notifier.ListPaths(), w.resolvedDir) {
		t.Error("the directory is not watched")
	}
}

func TestRunFollowsRepeatedDirectoryReplacement(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a watched directory cannot be replaced reliably on Windows")
	}
	dir := filepath.Join(t.TempDir(), format.TaskDirName)
	fileCache := cache.New(dir, "", nil, format.Encoding{})
	if err := os.Mkdir(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	go Run(t.Context(), dir, NewSystemNotifier, fileCache.Synchronized(), &fakeObserver{})
	for id := range 100 {
		if err := os.Mkdir(dir+".new", 0o777); err != nil {
			t.Fatal(err)
		}
		writeTask(t, buildTaskPath(dir+".new", id), id, model.Pending)
		if err := errors.Join(os.Rename(dir, dir+".old"), os.Rename(dir+".new", dir), os.RemoveAll(dir+".old")); err != nil {
			t.Fatal(err)
		}
		for deadline, isLoaded := time.Now().Add(30*time.Second), false; !isLoaded; time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("replacement %d was not read", id)
			}
			fileCache.WithLock(func() { isLoaded = fileCache.Task(model.ID(strconv.Itoa(id))) != nil })
		}
	}
}
