package store

import (
	"context"
	"slices"
	"sync"
	"time"

	"taskboard/internal/crash"
	"taskboard/model"
	"taskboard/model/history"
	"taskboard/store/internal/recorder"
)

// Update holds all changes since the previous call to Feed.Next.
type Update struct {
	State
	// Changes holds each changed task's latest state; the first update holds every task.
	Changes []model.Change
	// IsLoaded is false during the initial load, when ReadCount of TotalCount files have been read.
	IsLoaded              bool
	ReadCount, TotalCount int
	// IsPolling is true if the directory produces no file system events and is polled instead.
	IsPolling bool
	// IsStalled is true while a read is overdue, as on an unresponsive mount, so the tasks may be out of date.
	IsStalled bool
	// Err is non-nil while the directory cannot be read.
	Err error
	// Projection, if non-nil, replaces the previous history projection. The receiver takes ownership of it.
	Projection *history.Projection
	// Events are the events after Projection or, if it is nil, after those of the previous update.
	Events []history.Event
	// HistoryErr is non-nil while the history cannot be recorded.
	HistoryErr error
}

// Feed delivers updates to one reader. It keeps only the latest state of each task, so bursts of writes are coalesced
// and a slow reader never blocks the watcher.
type Feed struct {
	mu        sync.Mutex
	pending   Update
	indexByID map[model.ID]int
	wakeup    chan struct{}
	panics    crash.PanicRecorder
}

func newFeed() *Feed { return &Feed{wakeup: make(chan struct{}, 1)} }

// startProducer runs produce in a new goroutine, and forwards any panic to Next.
func (f *Feed) startProducer(produce func()) {
	go func() {
		f.panics.Capture(produce)
		f.updatePending(func(*Update) bool { return f.panics.HasPanic() })
	}()
}

// Next blocks until an update is available. If a producer goroutine has panicked, Next panics with its stack trace.
func (f *Feed) Next(ctx context.Context) (Update, error) {
	select {
	case <-ctx.Done():
		return Update{}, ctx.Err()
	case <-f.wakeup:
	}
	f.panics.Repanic()
	return f.takePending(), nil
}

// NextWithDeadline is like Next but returns an error at deadline. A zero deadline means no limit.
func (f *Feed) NextWithDeadline(ctx context.Context, deadline time.Time) (Update, error) {
	if deadline.IsZero() {
		return f.Next(ctx)
	}
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	return f.Next(ctx)
}

func (f *Feed) takePending() Update {
	f.mu.Lock()
	defer f.mu.Unlock()
	update := f.pending
	f.pending.Changes = nil
	f.pending.Events = nil
	f.pending.Projection = nil
	f.indexByID = nil
	return update
}

// updatePending calls modify on the pending update, and wakes the reader if it returns true.
func (f *Feed) updatePending(modify func(*Update) (changed bool)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if modify(&f.pending) {
		select {
		case f.wakeup <- struct{}{}:
		default:
		}
	}
}

func (f *Feed) publishChanges(changes []model.Change, state State) {
	f.updatePending(func(u *Update) bool {
		changed := len(changes) > 0 || !u.IsLoaded || !u.equal(state)
		state.Transports = u.Transports // maintained by dispatcherHost
		u.State = state
		u.IsLoaded = true
		f.mergeChanges(changes)
		return changed
	})
}

// mergeChanges adds changes to the pending update, keeping only the latest state of each task.
func (f *Feed) mergeChanges(changes []model.Change) {
	u := &f.pending
	if len(u.Changes) == 0 {
		u.Changes = slices.Clip(changes)
		return
	}
	if f.indexByID == nil && len(changes) > 0 {
		u.Changes = slices.Clone(u.Changes) // other feeds share the slice
		f.indexByID = make(map[model.ID]int, len(u.Changes))
		for i, c := range u.Changes {
			f.indexByID[c.ID] = i
		}
	}
	for _, c := range changes {
		if index, ok := f.indexByID[c.ID]; ok {
			u.Changes[index] = c
		} else {
			f.indexByID[c.ID] = len(u.Changes)
			u.Changes = append(u.Changes, c)
		}
	}
}

func (f *Feed) publishHistory(report recorder.Report) {
	f.updatePending(func(u *Update) bool {
		changed := report.Projection != nil || len(report.Events) > 0 || (u.HistoryErr == nil) != (report.Err == nil)
		if report.Projection != nil {
			u.Projection = report.Projection
			u.Events = nil
		}
		u.Events = append(u.Events, report.Events...)
		u.HistoryErr = report.Err
		return changed
	})
}
