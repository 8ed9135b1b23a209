package recorder

import (
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"taskboard/model"
	"taskboard/model/history"
	"taskboard/store/journal"
)

// tasksPerBatch is the number of tasks compared per acquisition of the cache lock, so that the watcher is not starved.
const tasksPerBatch = 64

// collectEvents applies and returns the events that bring lastRecordedByID up to date with the cache.
func (r *Recorder) collectEvents(intent journal.Intent) []history.Event {
	initialEvents, laterEvents := r.drainStartupBuffer()
	ids, observed := r.listCandidates()
	if len(laterEvents) == 0 {
		return r.compareTasks(ids, observed, nil, intent)
	}
	events := r.compareTasks(slices.DeleteFunc(ids, func(id model.ID) bool { return observed[id] }), nil, initialEvents, intent)
	for _, e := range laterEvents {
		if !model.Equal(r.lastRecordedByID[e.ID], e.Task) {
			intent.AttributeEvent(&e)
			r.applyEvent(e)
			events = append(events, e)
		}
	}
	return append(events, r.compareTasks(slices.SortedFunc(maps.Keys(observed), model.ID.Compare), observed, nil, intent)...)
}

// compareTasks applies and returns initialEvents plus an event for each task in ids that differs from lastRecordedByID.
func (r *Recorder) compareTasks(ids []model.ID, observed map[model.ID]bool, initialEvents []history.Event, intent journal.Intent) []history.Event {
	now := time.Now()
	var editEvents []history.Event
	events := make([]history.Event, 0, max(0, len(ids)-2*len(r.lastRecordedByID))) // preallocate for the first run, when every task is new
	for batch := range slices.Chunk(ids, tasksPerBatch) {
		r.cache.WithLock(func() {
			if len(r.pendingEdits) > 0 {
				editEvents = append(editEvents, r.drainPendingEdits()...)
				events = r.deferSupersededEvents(events)
			}
			for _, id := range r.filterChanged(batch) {
				e := history.Event{ID: id, At: now, Source: history.SourceWatch, Task: r.cache.Task(id)}
				if !observed[id] {
					e = history.NewScanEvent(id, r.lastRecordedByID[id], e.Task, now)
				}
				events = append(events, e)
			}
		})
		runtime.Gosched()
	}
	events = append(events, initialEvents...)
	slices.SortStableFunc(events, history.CompareEvents)
	for i := range events {
		intent.AttributeEvent(&events[i])
		r.applyEvent(events[i])
	}
	if editEvents == nil {
		return events
	}
	return append(editEvents, events...)
}

// listCandidates returns the IDs of the tasks that may differ, and the subset that was observed to change.
func (r *Recorder) listCandidates() (ids []model.ID, observed map[model.ID]bool) {
	observed = r.dirtyIDs
	r.dirtyIDs = map[model.ID]bool{}
	r.cache.WithLock(func() {
		maps.Copy(observed, r.changedIDs)
		clear(r.changedIDs)
		if r.nextReport.Projection == nil {
			return
		}
		for id, recorded := range r.lastRecordedByID {
			if !model.Equal(recorded, r.cache.Task(id)) {
				ids = append(ids, id)
			}
		}
		for _, c := range r.cache.ListAllAsChanges() {
			if r.lastRecordedByID[c.ID] == nil {
				ids = append(ids, c.ID)
			}
		}
	})
	ids = slices.AppendSeq(ids, maps.Keys(observed))
	slices.SortFunc(ids, model.ID.Compare)
	return slices.Compact(ids), observed
}

func (r *Recorder) drainPendingEdits() (events []history.Event) {
	for _, edit := range r.pendingEdits {
		for _, e := range edit.PrependMissedChanges(r.lastRecordedByID, history.SourceWatch) {
			r.applyEvent(e)
			events = append(events, e)
		}
	}
	r.pendingEdits = nil
	return events
}

// deferSupersededEvents removes the events that a later edit has superseded, and marks their tasks as dirty.
func (r *Recorder) deferSupersededEvents(events []history.Event) []history.Event {
	return slices.DeleteFunc(events, func(e history.Event) bool {
		isSuperseded := r.cache.Task(e.ID) != e.Task
		if isSuperseded {
			r.dirtyIDs[e.ID] = true
		}
		return isSuperseded
	})
}

// filterChanged returns the ids whose tasks differ from lastRecordedByID. It refreshes their files first, because
// another process may have recorded a newer state than the cached one.
func (r *Recorder) filterChanged(ids []model.ID) []model.ID {
	matchesRecorded := func(id model.ID) bool { return model.Equal(r.lastRecordedByID[id], r.cache.Task(id)) }
	ids = slices.DeleteFunc(ids, matchesRecorded)
	names := r.listFileNames(ids)
	refreshFailed := (!r.cursor.IsAtStart() || r.hasRecorded) && len(names) > 0 && r.cache.RefreshIfChanged(names) != nil
	return slices.DeleteFunc(ids, func(id model.ID) bool {
		if refreshFailed || r.cache.IsBeingWritten(id) {
			r.dirtyIDs[id] = true
			return true
		}
		return matchesRecorded(id) || r.cache.IsUnreadable(id)
	})
}

func (r *Recorder) listFileNames(ids []model.ID) (names []string) {
	for _, id := range ids {
		for _, t := range []*model.Task{r.lastRecordedByID[id], r.cache.Task(id)} {
			if t != nil && filepath.Base(t.File) == t.File {
				names = append(names, t.File)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
