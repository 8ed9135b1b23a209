package history

import (
	"iter"
	"maps"
	"slices"
	"time"

	"taskboard/model"
	"taskboard/model/internal/lists"
)

const (
	// MaxRecentEvents is the maximum number of events that RecentEvents returns.
	MaxRecentEvents   = 200
	maxRemovedRecords = 10_000
)

// Record is the projected state of one task.
type Record struct {
	// Task is the last recorded state. It is retained after the task is removed.
	Task *model.Task
	// StatusSince is when the task entered its status; zero if the change was not observed.
	StatusSince time.Time
	// IsRemoved is true if the task's file was deleted.
	IsRemoved bool

	deletedByTaskboard bool // such a task is not shown in the Done column
	fromPreviousPlan   bool // retained only so that it can be restored
	// addedSeq and removedSeq are the sequence numbers of the events that added the task and last removed it.
	addedSeq, removedSeq int
	removedBlockers      map[*Record]bool
	formerDependents     []*Record
	edgeRemovals         []edgeRemoval
	openSpan             *Span
	userEdits            []userEdit
}

// Projection is the state derived by applying a sequence of events. It is not safe for concurrent use.
type Projection struct {
	recordByID map[model.ID]*Record
	liveCount  int
	eventCount int
	// removedRecords starts with the records of previous plans; previousPlanRecordCount is their number.
	removedRecords          []*Record
	previousPlanRecordCount int
	recentEvents            []Event // only the last MaxRecentEvents are exposed
	spans                   []*Span
	overwrites              []*overwrite
}

// NewProjection returns an empty Projection.
func NewProjection() *Projection { return &Projection{recordByID: map[model.ID]*Record{}} }

// Apply updates the projection with the next event, and sets e.Before.
func (m *Projection) Apply(e *Event) {
	m.eventCount++
	r := m.recordByID[e.ID]
	e.Before = nil
	if r != nil && !r.IsRemoved {
		e.Before = r.Task
	}
	e.revertsRename = e.Before != nil && e.Task != nil && slices.ContainsFunc(r.userEdits, func(p userEdit) bool {
		return p.changesField(model.SubjectField) && p.before.Subject == e.Task.Subject
	})
	switch {
	case e.Task == nil && e.Before == nil:
		return
	case e.Task == nil:
		m.removeRecord(r, e)
	case r != nil && r.IsRemoved && (!r.fromPreviousPlan && model.Equal(r.Task, e.Task) || e.Source == SourceUser && e.Task.IsSameTask(r.Task)):
		r.IsRemoved = false
		r.fromPreviousPlan = false
		r.Task = e.Task
		m.liveCount++
		m.startSpan(r, e)
	case e.Before == nil || e.IsReplacement():
		r = m.createRecord(r, e)
	default:
		m.updateRecord(r, e)
	}
	if !e.IsMinor() && !m.isCompletionCleanup(r, e) {
		m.appendRecentEvent(e)
	}
}

// appendRecentEvent reuses the slice's backing array, because replaying a long history calls it for every event.
func (m *Projection) appendRecentEvent(e *Event) {
	if len(m.recentEvents) == 2*MaxRecentEvents {
		m.recentEvents = slices.Delete(m.recentEvents, 0, MaxRecentEvents)
	}
	m.recentEvents = append(m.recentEvents, *e)
}

func (m *Projection) createRecord(previous *Record, e *Event) *Record {
	if e.Before != nil {
		m.recordIDCollision(previous, e)
		m.endSpan(previous, &Event{At: e.At, Source: e.Source})
		if e.Before.Status.IsFinished() {
			m.archivePlan() // the IDs have restarted, so this is a new plan
		}
	} else {
		if m.liveCount == 0 && len(m.recordByID) > 0 {
			m.archivePlan()
			m.recentEvents = nil
			m.spans = nil
			m.overwrites = nil
		}
		m.liveCount++
	}
	r := &Record{Task: e.Task, StatusSince: e.StatusSince, addedSeq: m.eventCount}
	if e.Source != SourceScan {
		r.StatusSince = e.At
	}
	if e.Source == SourceUser {
		m.trackCreation(r, e)
	}
	m.recordByID[e.ID] = r
	m.startSpan(r, e)
	return r
}

// archivePlan marks the removed records as belonging to a previous plan and clears their derived state, so that a new
// plan inherits none of it.
func (m *Projection) archivePlan() {
	for _, r := range m.removedRecords[m.previousPlanRecordCount:] {
		if r.IsRemoved {
			*r = Record{Task: r.Task, IsRemoved: true, fromPreviousPlan: true, addedSeq: r.addedSeq, removedSeq: r.removedSeq}
		}
	}
	m.previousPlanRecordCount = len(m.removedRecords)
}

func (m *Projection) removeRecord(r *Record, e *Event) {
	r.IsRemoved = true
	r.removedSeq = m.eventCount
	r.deletedByTaskboard = e.isFromTaskboard()
	r.userEdits = nil
	m.liveCount--
	m.endSpan(r, e)
	m.removedRecords = append(m.removedRecords, r)
	if len(m.removedRecords) > maxRemovedRecords {
		if oldest := m.removedRecords[0]; oldest.IsRemoved && m.isCurrent(oldest) {
			delete(m.recordByID, oldest.Task.ID)
		}
		m.removedRecords = m.removedRecords[1:]
		m.previousPlanRecordCount = max(0, m.previousPlanRecordCount-1)
	}
}

func (m *Projection) updateRecord(r *Record, e *Event) {
	before, after := e.Before, e.Task
	r.Task = after
	if before.Status != after.Status {
		r.StatusSince = time.Time{}
		if e.Source != SourceScan {
			r.StatusSince = e.At
		}
	}
	if r.openSpan != nil && r.openSpan.Owner == "" && after.Status == model.InProgress {
		r.openSpan.Owner = after.Owner // some agents set the status first and the owner in a later write
	} else if before.Status != after.Status || before.Owner != after.Owner {
		m.endSpan(r, e)
		m.startSpan(r, e)
	}
	if !slices.Equal(before.BlockedBy, after.BlockedBy) {
		m.recordEdgeChanges(r, e)
	}
	if e.isFromTaskboard() {
		for _, id := range lists.Subtract(before.RemovedBlockers, after.RemovedBlockers...) {
			delete(r.removedBlockers, m.recordByID[id]) // the edge was restored or permanently removed
		}
	}
	if after.Status == model.Completed {
		for _, edge := range r.edgeRemovals {
			if edge.isCausedBy(e) {
				m.recordRemovedEdge(edge.dependent, r)
			}
		}
		r.edgeRemovals = nil
	}
	m.trackEdits(r, e)
}

// appendBounded appends item to list, and discards the oldest items beyond maxLength.
func appendBounded[T any](maxLength int, list []T, item T) []T {
	return append(list[max(0, len(list)-maxLength+1):], item)
}

func (m *Projection) isCurrent(r *Record) bool { return m.recordByID[r.Task.ID] == r }

// Record returns the record of the latest task with this id, or nil.
func (m *Projection) Record(id model.ID) *Record { return m.recordByID[id] }

// ListRecords returns all records, including those of removed tasks, in ID order.
func (m *Projection) ListRecords() []*Record {
	return slices.SortedFunc(maps.Values(m.recordByID), func(a, b *Record) int { return a.Task.ID.Compare(b.Task.ID) })
}

// All iterates over the records in unspecified order. It is much faster than ListRecords.
func (m *Projection) All() iter.Seq2[model.ID, *Record] { return maps.All(m.recordByID) }

// IsEmpty reports whether the projection has no records.
func (m *Projection) IsEmpty() bool { return len(m.recordByID) == 0 }

// ListRemoved returns the records of the tasks whose files were deleted, oldest first.
func (m *Projection) ListRemoved() []*Record {
	seen := map[*Record]bool{}
	var removed []*Record
	for _, r := range m.removedRecords {
		if !seen[r] && r.IsRemoved && m.isCurrent(r) {
			removed = append(removed, m.stripReusedIDs(r))
		}
		seen[r] = true
	}
	return removed
}

// stripReusedIDs returns the removed record r without its edges to IDs that other tasks have since reused.
func (m *Projection) stripReusedIDs(r *Record) *Record {
	isReused := func(id model.ID) bool { return m.recordByID[id] != nil && m.recordByID[id].addedSeq > r.removedSeq }
	if !slices.ContainsFunc(slices.Concat(r.Task.BlockedBy, r.Task.Blocks, r.Task.RemovedBlockers), isReused) {
		return r
	}
	t := *r.Task
	t.BlockedBy = lists.RemoveFunc(t.BlockedBy, isReused)
	t.Blocks = lists.RemoveFunc(t.Blocks, isReused)
	t.RemovedBlockers = lists.RemoveFunc(t.RemovedBlockers, isReused)
	stripped := *r
	stripped.Task = &t
	return &stripped
}

// IsRetainedAsDone reports whether r is a completed task whose file an agent deleted. Such a task stays in the Done
// column.
func (r *Record) IsRetainedAsDone() bool {
	return r.IsRemoved && !r.deletedByTaskboard && !r.fromPreviousPlan && r.Task.Status == model.Completed && !r.Task.IsHidden
}

// RecentEvents returns the latest significant events, oldest first. The slice is valid until the next Apply.
func (m *Projection) RecentEvents() []Event {
	return m.recentEvents[max(0, len(m.recentEvents)-MaxRecentEvents):]
}

// BuildBaseline returns a minimal list of events, with the timestamp at, that reproduces the projected tasks.
func (m *Projection) BuildBaseline(at time.Time) []Event {
	var events, edgeRemovals, taskRemovals []Event
	for _, r := range m.ListRecords() {
		if r.IsRemoved && !r.IsRetainedAsDone() {
			continue
		}
		event := Event{ID: r.Task.ID, At: at, Source: SourceScan, Task: r.Task, StatusSince: r.StatusSince}
		// An edge recorded only in the history is emitted with the task, then removed by a second event.
		if edges := lists.Subtract(m.ListRemovedBlockers(r.Task), r.Task.RemovedBlockers...); len(edges) > 0 {
			edgeRemovals = append(edgeRemovals, event)
			withEdges := *r.Task
			withEdges.BlockedBy = lists.Union(withEdges.BlockedBy, edges...)
			event.Task = &withEdges
		}
		events = append(events, event)
		if r.IsRemoved {
			taskRemovals = append(taskRemovals, Event{ID: event.ID, At: at, Source: SourceScan})
		}
	}
	return slices.Concat(events, edgeRemovals, taskRemovals)
}
