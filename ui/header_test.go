//go:build unix

package ui

import (
	"os"
	"testing"

	"taskboard/store"
)

func TestHeaderIsNotLiveWhileWatcherIsBlocked(t *testing.T) {
	t.Parallel()
	p := newTestProject(t)
	taskStore := store.Open(p.dir, store.Options{})
	term := openTerminal(t, 120, 40, Options{Store: taskStore}).waitForText("live")
	// ReadCached holds the store's lock during this callback, which blocks the watcher.
	taskStore.ReadCached(func(store.Snapshot) {
		panicOnError(os.WriteFile(p.dir+"/task_1.json", []byte(`{"id": 1, "subject": "Late task", "status": "pending"}`), 0o644))
		term.waitForText("not updating")
	})
	term.waitForText("Late task", "live")
}
