package recorder

import (
	"slices"
	"time"

	"taskboard/model"
	"taskboard/model/history"
)

// startupBuffer holds the changes read while the history is loading. Without it, the first recording would treat those
// changes as the initial state.
type startupBuffer struct {
	initialTasks []model.Change
	loadTime     time.Time
	laterEvents  []history.Event
}

// bufferStartupChanges adds changes to the startup buffer, if it still exists. The caller must hold the cache lock.
func (r *Recorder) bufferStartupChanges(changes []model.Change) {
	if r.startup == nil {
		return
	}
	now := time.Now()
	var events []history.Event
	for _, c := range changes {
		if !r.cache.IsUnreadable(c.ID) {
			events = append(events, history.Event{ID: c.ID, At: now, Source: history.SourceWatch, Task: c.Task})
		}
	}
	slices.SortStableFunc(events, history.CompareEvents)
	r.startup.laterEvents = append(r.startup.laterEvents, events...)
}

// drainStartupBuffer discards the buffer, and returns the initial states of the tasks that changed during startup and
// their later events. It omits states that are older than an event recorded by another process.
func (r *Recorder) drainStartupBuffer() (initialEvents, laterEvents []history.Event) {
	var buffer *startupBuffer
	r.cache.WithLock(func() {
		if len(r.pendingEdits) == 0 { // otherwise some changes are edits, whose attribution takes priority
			buffer = r.startup
		}
		r.startup = nil
	})
	lastEventTimeByID := r.lastEventTimeByID
	r.lastEventTimeByID = nil
	if buffer == nil {
		return nil, nil
	}
	isSuperseded := func(e history.Event) bool {
		if e.Task == nil {
			return !e.At.After(lastEventTimeByID[e.ID])
		}
		return !e.Task.ModTime.After(lastEventTimeByID[e.ID])
	}
	changedIDs := map[model.ID]bool{}
	for _, e := range buffer.laterEvents {
		changedIDs[e.ID] = true
	}
	for _, c := range buffer.initialTasks {
		if changedIDs[c.ID] && !model.Equal(r.lastRecordedByID[c.ID], c.Task) {
			initialEvents = append(initialEvents, history.NewScanEvent(c.ID, r.lastRecordedByID[c.ID], c.Task, buffer.loadTime))
		}
	}
	return slices.DeleteFunc(initialEvents, isSuperseded), slices.DeleteFunc(buffer.laterEvents, isSuperseded)
}
