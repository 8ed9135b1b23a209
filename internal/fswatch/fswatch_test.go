package fswatch

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
)

const testTimeout = 30 * time.Second

func newTestWatcher(t *testing.T) *Watcher {
	t.Helper()
	w, err := New()
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func waitForPath(t *testing.T, w *Watcher, path string) {
	t.Helper()
	for timeout := time.After(testTimeout); w.Take().OpsByPath[path] == 0; {
		select {
		case <-w.Ready():
		case <-timeout:
			t.Fatalf("no event for %s", path)
		}
	}
}

// Renaming and then deleting a watched directory makes fsnotify report an error while it holds its mutex.
func TestWatchesCanChangeWhileEventsAreNotTaken(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a watched directory cannot be replaced reliably on Windows")
	}
	w := newTestWatcher(t)
	dir := filepath.Join(t.TempDir(), "watched")
	result := make(chan error, 1)
	go func() {
		var err error
		for range 200 {
			err = errors.Join(err, os.Mkdir(dir, 0o777), w.Add(dir), os.Rename(dir, dir+".old"), os.Remove(dir+".old"))
			w.Remove(dir)
		}
		result <- err
	}()
	select {
	case err := <-result:
		if err != nil {
			t.Fatal(err)
		}
	case <-time.After(testTimeout):
		t.Fatal("Add or Remove is blocked")
	}
	defer w.Close()
	otherDir := t.TempDir()
	path := filepath.Join(otherDir, "file")
	if err := errors.Join(w.Add(otherDir), os.WriteFile(path, nil, 0o666)); err != nil {
		t.Fatal(err)
	}
	waitForPath(t, w, path)
}

func TestBatchIsCoalescedAndBounded(t *testing.T) {
	w := newTestWatcher(t)
	defer w.Close()
	w.recordEvent(fsnotify.Event{Name: "a", Op: Create}, nil)
	w.recordEvent(fsnotify.Event{Name: "a", Op: Write}, nil)
	if batch := w.Take(); len(batch.OpsByPath) != 1 || batch.OpsByPath["a"] != Create|Write || batch.HasLostEvents || w.HasPending() {
		t.Errorf("two events on one path gave %+v", batch)
	}
	for i := range maxPendingPaths + 1 {
		w.recordEvent(fsnotify.Event{Name: strconv.Itoa(i), Op: Write}, nil)
	}
	if batch := w.Take(); len(batch.OpsByPath) != maxPendingPaths || !batch.HasLostEvents {
		t.Errorf("the batch has %d paths, and HasLostEvents is %v", len(batch.OpsByPath), batch.HasLostEvents)
	}
}

func TestNilWatcherWatchesNothing(t *testing.T) {
	var w *Watcher
	defer w.Close()
	if w.Add(t.TempDir()) == nil || w.Ready() != nil || w.HasPending() || len(w.Take().OpsByPath) > 0 {
		t.Error("a nil Watcher accepted a watch or reported a change")
	}
}
