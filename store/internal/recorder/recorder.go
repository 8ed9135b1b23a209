// Package recorder compares the cached tasks with their last states in the history, and records the differences as
// events.
package recorder

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"taskboard/model"
	"taskboard/model/history"
	"taskboard/store/internal/cache"
	"taskboard/store/journal"
)

const (
	// startDelay postpones the initial history read so that it does not delay the first frame.
	startDelay = 30 * time.Millisecond
	// batchInterval is the sleep after each history write, which coalesces a burst of changes into few writes.
	batchInterval = 10 * time.Millisecond
	// lockTimeout exceeds the duration of any edit that is making progress, so that the edit is recorded with its
	// author.
	lockTimeout = 10 * time.Second
	// retryInterval is the delay before a failed history write is retried.
	retryInterval = time.Second
)

// Report holds the history changes since the previous report.
type Report struct {
	// Projection, if non-nil, replaces the previous history projection.
	Projection *history.Projection
	Events     []history.Event
	// Err is non-nil while the history cannot be recorded.
	Err error
}

// Recorder records the changes to one cache. If the history is disabled, it reports an in-memory history for as long as
// it runs.
type Recorder struct {
	cache   *cache.Cache
	history *journal.History
	wakeup  chan struct{}

	// The cache lock guards these three fields: the changed tasks, this process's edits that could not be written to
	// the history, and the changes read before the first recording.
	changedIDs   map[model.ID]bool
	pendingEdits []journal.Edit
	startup      *startupBuffer

	// lastEventTimeByID holds the time of each task's last event. It is nil after the first recording.
	lastEventTimeByID map[model.ID]time.Time
	hasRecorded       bool

	cursor           journal.Cursor
	lastRecordedByID map[model.ID]*model.Task
	// dirtyIDs is the set of tasks that were observed to change and may differ from lastRecordedByID.
	dirtyIDs map[model.ID]bool
	// backlog holds each task's latest event that has been reported but not yet written to the history.
	backlog       map[model.ID]history.Event
	nextRetryTime time.Time
	// nextReport.Projection is non-nil while the history is being read from the beginning.
	nextReport Report
}

// New returns a recorder that listens to taskCache until ctx is done.
func New(ctx context.Context, taskCache *cache.Cache, h *journal.History) *Recorder {
	r := &Recorder{
		cache:             taskCache,
		history:           h,
		wakeup:            make(chan struct{}, 1),
		lastRecordedByID:  map[model.ID]*model.Task{},
		dirtyIDs:          map[model.ID]bool{},
		lastEventTimeByID: map[model.ID]time.Time{},
		backlog:           map[model.ID]history.Event{},
	}
	taskCache.AddListener(ctx, r)
	return r
}

// OnChange implements cache.Listener. The first call gives the initial state, not observed changes.
func (r *Recorder) OnChange(changes []model.Change) {
	if r.changedIDs == nil {
		r.changedIDs = map[model.ID]bool{}
		r.startup = &startupBuffer{initialTasks: changes, loadTime: time.Now()}
	} else if len(changes) == 0 {
		return
	} else {
		for _, c := range changes {
			r.changedIDs[c.ID] = true
		}
		r.bufferStartupChanges(changes)
	}
	select {
	case r.wakeup <- struct{}{}:
	default:
	}
}

// OnProgress implements cache.Listener.
func (*Recorder) OnProgress(_, _ int) {}

// EnqueueEdit queues an edit that could not be written to the history, to preserve its author. The caller must hold the
// cache lock.
func (r *Recorder) EnqueueEdit(edit journal.Edit) { r.pendingEdits = append(r.pendingEdits, edit) }

// Run records changes and calls onReport after each batch, until ctx is done.
func (r *Recorder) Run(ctx context.Context, onReport func(Report)) {
	r.waitForWork(ctx)
	time.Sleep(startDelay)
	r.resetProjection()
	for ctx.Err() == nil {
		r.recordChanges(ctx)
		onReport(r.nextReport)
		r.nextReport = Report{Err: r.nextReport.Err}
		time.Sleep(batchInterval)
		r.waitForWork(ctx)
	}
}

// waitForWork blocks until a task changes or, if dirtyIDs or backlog is non-empty, until retryInterval elapses.
func (r *Recorder) waitForWork(ctx context.Context) {
	var retry <-chan time.Time
	if len(r.dirtyIDs) > 0 || len(r.backlog) > 0 {
		retry = time.After(retryInterval)
	}
	select {
	case <-ctx.Done():
	case <-r.wakeup:
	case <-retry:
	}
}

func (r *Recorder) resetProjection() {
	r.nextReport.Projection = history.NewProjection()
	r.nextReport.Events = nil
	clear(r.lastRecordedByID)
	clear(r.backlog)
}

// readNewEvents applies the events that edits and other boards have appended since cursor.
func (r *Recorder) readNewEvents() error {
	return r.history.ReadEvents(&r.cursor, r.resetProjection, func(e history.Event) {
		if backlogged, ok := r.backlog[e.ID]; ok && e.At.Before(backlogged.At) {
			return
		}
		delete(r.backlog, e.ID)
		if r.lastEventTimeByID != nil {
			r.lastEventTimeByID[e.ID] = e.At
		}
		if r.nextReport.Projection == nil {
			r.dirtyIDs[e.ID] = true
		}
		e.Task = r.internTask(e.Task)
		r.applyEvent(e)
	})
}

// internTask returns the cache's pointer for a task equal to t, to avoid keeping two copies, or else t.
func (r *Recorder) internTask(t *model.Task) *model.Task {
	if t == nil {
		return nil
	}
	r.cache.Lock()
	cached := r.cache.Task(t.ID)
	r.cache.Unlock()
	if model.Equal(cached, t) && cached.IsHidden == t.IsHidden && slices.Equal(cached.RemovedBlockers, t.RemovedBlockers) {
		return cached
	}
	return t
}

func (r *Recorder) applyEvent(e history.Event) {
	if e.Task == nil {
		delete(r.lastRecordedByID, e.ID)
	} else {
		e.ID = e.Task.ID // share the task's string so that the event's copy can be garbage collected
		r.lastRecordedByID[e.ID] = e.Task
	}
	if r.nextReport.Projection != nil {
		r.nextReport.Projection.Apply(&e)
	} else {
		r.nextReport.Events = append(r.nextReport.Events, e)
	}
}

// recordChanges applies the pending changes in memory, even if they cannot be written to the history.
func (r *Recorder) recordChanges(ctx context.Context) {
	_ = r.readNewEvents() // do the bulk of the reading before acquiring the lock
	w := journal.NewFailedWriter(r.nextReport.Err)
	shouldWrite := time.Now().After(r.nextRetryTime)
	if shouldWrite {
		w = r.history.OpenWriter(ctx, lockTimeout)
		defer w.Close()
		w.SetError(r.readNewEvents())
	}
	if ctx.Err() != nil {
		return
	}
	events := r.collectEvents(w.ReadIntent())
	r.hasRecorded = true
	if r.history != nil {
		r.writeEvents(w, events)
	}
	if shouldWrite && w.Err() != nil {
		r.nextRetryTime = time.Now().Add(retryInterval)
	}
}

func (r *Recorder) writeEvents(w *journal.Writer, events []history.Event) {
	batch := events
	if w.Err() == nil && len(r.backlog) > 0 {
		compareByTime := func(a, b history.Event) int { return cmp.Or(a.At.Compare(b.At), a.ID.Compare(b.ID)) }
		batch = append(slices.SortedFunc(maps.Values(r.backlog), compareByTime), events...)
	}
	w.RecordEvents(batch)
	r.nextReport.Err = w.Err()
	if w.Err() != nil {
		for _, e := range events {
			r.backlog[e.ID] = e
		}
	} else if len(batch) > 0 {
		clear(r.backlog)
		r.history.SkipToEnd(&r.cursor)
	}
}
