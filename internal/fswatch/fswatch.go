// Package fswatch reports file system changes without ever blocking on its consumer.
//
// fsnotify sends on unbuffered channels while it holds the mutex that Add and Remove take, so a goroutine that both
// receives its events and changes its watches can deadlock. A Watcher receives them in a goroutine of its own and
// coalesces them by path.
package fswatch

import (
	"sync"

	"github.com/fsnotify/fsnotify"
)

const (
	// maxPendingPaths bounds the memory of an unconsumed Batch. Further paths set HasLostEvents.
	maxPendingPaths = 1 << 16
	eventBufferSize = 512
)

// Op is a set of file operations.
type Op = fsnotify.Op

// Op values.
const (
	Create = fsnotify.Create
	Write  = fsnotify.Write
	Remove = fsnotify.Remove
	Rename = fsnotify.Rename
)

// Batch holds the changes since the previous call to Take.
type Batch struct {
	// OpsByPath holds the union of the operations on each changed path.
	OpsByPath map[string]Op
	// HasLostEvents is true after a queue overflow or any other error. Watches may also have been removed, so the consumer must
	// add them again and then re-read everything.
	HasLostEvents bool
}

// Watcher watches files and directories, not recursively. It is safe for concurrent use. A nil Watcher watches nothing
// and is never ready, so a consumer that also polls needs no special case if New fails.
type Watcher struct {
	source *fsnotify.Watcher
	ready  chan struct{}

	mu      sync.Mutex
	pending Batch
}

// New returns a Watcher with no watches.
func New() (*Watcher, error) {
	source, err := fsnotify.NewBufferedWatcher(eventBufferSize)
	if err != nil {
		return nil, err
	}
	return Wrap(source), nil
}

// Wrap returns a Watcher that takes ownership of source.
func Wrap(source *fsnotify.Watcher) *Watcher {
	w := &Watcher{source: source, ready: make(chan struct{}, 1)}
	go w.receiveEvents()
	return w
}

// receiveEvents drains the source's channels until Close closes them.
func (w *Watcher) receiveEvents() {
	for {
		select {
		case event, isOpen := <-w.source.Events:
			if !isOpen {
				return
			}
			w.recordEvent(event, nil)
		case err, isOpen := <-w.source.Errors:
			if !isOpen {
				return
			}
			w.recordEvent(fsnotify.Event{}, err)
		}
	}
}

func (w *Watcher) recordEvent(event fsnotify.Event, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case err != nil || len(w.pending.OpsByPath) == maxPendingPaths:
		w.pending.HasLostEvents = true
	case w.pending.OpsByPath == nil:
		w.pending.OpsByPath = map[string]Op{event.Name: event.Op}
	default:
		w.pending.OpsByPath[event.Name] |= event.Op
	}
	select {
	case w.ready <- struct{}{}:
	default:
	}
}

// Ready returns a channel that receives a value when a Batch is pending.
func (w *Watcher) Ready() <-chan struct{} {
	if w == nil {
		return nil
	}
	return w.ready
}

// HasPending reports whether Take would return any change.
func (w *Watcher) HasPending() bool {
	if w == nil {
		return false
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.pending.HasLostEvents || len(w.pending.OpsByPath) > 0
}

// Take returns and clears the pending changes.
func (w *Watcher) Take() (batch Batch) {
	if w == nil {
		return batch
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	select {
	case <-w.ready:
	default:
	}
	batch, w.pending = w.pending, Batch{}
	return batch
}

// Add watches path. It can be called again for a watched path, which renews the watch if path has been re-created.
func (w *Watcher) Add(path string) error {
	if w == nil {
		return fsnotify.ErrClosed
	}
	return w.source.Add(path)
}

// Remove stops watching path, if it is watched.
func (w *Watcher) Remove(path string) {
	if w != nil {
		_ = w.source.Remove(path)
	}
}

// ListPaths returns the watched paths.
func (w *Watcher) ListPaths() []string {
	if w == nil {
		return nil
	}
	return w.source.WatchList()
}

// Close removes all watches and stops the Watcher's goroutine.
func (w *Watcher) Close() {
	if w != nil {
		_ = w.source.Close()
	}
}
