package summary

import (
	"slices"
	"time"

	"taskboard/internal/agent/runs"
	"taskboard/model"
	"taskboard/model/history"
)

// Timestamp is a point in time. IsEstimated is true if the event was not observed live and Time derives from a file's
// modification time.
type Timestamp struct {
	Time        time.Time
	IsEstimated bool
}

// TaskHistory is a task with its recorded timing data.
type TaskHistory struct {
	Task *model.Task
	// StatusChanged is the time at which the task entered its current status.
	StatusChanged Timestamp
	// Spans are the task's in-progress intervals, including those under its previous IDs.
	Spans []*history.Span
}

// collectTaskHistories returns an entry for each task in g, and for each completed task whose file an agent removed.
func collectTaskHistories(g *model.Graph, projection *history.Projection) []TaskHistory {
	histories := make([]TaskHistory, 0, len(g.Nodes()))
	for _, record := range projection.ListRemoved() {
		if record.IsRetainedAsDone() && g.Task(record.Task.ID) == nil {
			histories = append(histories, TaskHistory{Task: record.Task})
		}
	}
	for _, n := range g.Nodes() {
		histories = append(histories, TaskHistory{Task: n.Task})
	}
	spansByID := map[model.ID][]*history.Span{}
	for _, span := range projection.Spans() {
		spansByID[span.ID] = append(spansByID[span.ID], span)
	}
	for i := range histories {
		w := &histories[i]
		w.Spans = extractSpans(spansByID, w.Task, g)
		w.StatusChanged = w.findStatusChangeTime(projection.Record(w.Task.ID))
	}
	return histories
}

// extractSpans returns the spans of t and its predecessors. It deletes each ID from spansByID, so that a predecessor
// cycle terminates the recursion.
func extractSpans(spansByID map[model.ID][]*history.Span, t *model.Task, g *model.Graph) []*history.Span {
	isFromEarlierPlan := func(s *history.Span) bool { return !t.IsSameTask(&model.Task{Subject: s.Subject}) }
	taskSpans := spansByID[t.ID]
	delete(spansByID, t.ID)
	// A subject can be edited while the task is in progress, so spans are discarded only up to a completed span of a
	// different task with the same ID.
	for i, span := range slices.Backward(taskSpans) {
		if span.IsCompleted && i < len(taskSpans)-1 && isFromEarlierPlan(span) {
			return taskSpans[i+1:]
		}
	}
	if len(taskSpans) == 1 && taskSpans[0].IsCompleted && t.Status != model.Completed && isFromEarlierPlan(taskSpans[0]) {
		return nil
	}
	if predecessor := g.Task(t.Predecessor); predecessor != nil && predecessor.IsTombstone && len(spansByID[predecessor.ID]) > 0 {
		return slices.Concat(extractSpans(spansByID, predecessor, g), taskSpans)
	}
	return taskSpans
}

func (w *TaskHistory) findStatusChangeTime(record *history.Record) Timestamp {
	if record != nil && record.Task.Status == w.Task.Status && !record.StatusSince.IsZero() {
		return Timestamp{Time: record.StatusSince}
	}
	if len(w.Spans) > 0 && w.Task.Status == model.Completed {
		if lastSpan := w.Spans[len(w.Spans)-1]; lastSpan.IsCompleted && lastSpan.End.After(lastSpan.Start) {
			return Timestamp{Time: lastSpan.End, IsEstimated: true}
		}
	}
	return Timestamp{Time: w.Task.ModTime, IsEstimated: true}
}

// Elapsed is a duration that may be derived from estimated timestamps. The zero value means unknown.
type Elapsed struct {
	time.Duration
	IsEstimated bool
}

func (l *Elapsed) addSpan(span *history.Span) {
	if span.End.After(span.Start) {
		l.addElapsed(Elapsed{Duration: span.End.Sub(span.Start), IsEstimated: span.IsEstimated})
	}
}

func (l *Elapsed) addElapsed(other Elapsed) {
	l.Duration += other.Duration
	l.IsEstimated = l.IsEstimated || other.IsEstimated
}

// TotalDuration returns the sum of the task's ended spans.
func (w TaskHistory) TotalDuration() (total Elapsed) {
	for _, span := range w.Spans {
		total.addSpan(span)
	}
	return total
}

// WorkerName returns the task's owner, or the owner of its last span if it has none. It returns "" if neither is known.
func (w TaskHistory) WorkerName() string {
	if w.Task.Owner == "" && len(w.Spans) > 0 {
		return model.NormalizeOwner(w.Spans[len(w.Spans)-1].Owner)
	}
	return model.NormalizeOwner(w.Task.Owner)
}

// RetryCount returns the number of times that the task was restarted. A run that continues the attempt of an earlier run
// does not count.
func (w TaskHistory) RetryCount() int {
	restartCount := 0
	for i := 1; i < len(w.Spans); i++ {
		previous, owner := w.Spans[i-1], w.Spans[i].Owner
		if previous.IsFailed || previous.IsCompleted || previous.Owner == owner || !runs.IsName(previous.Owner) || !runs.IsName(owner) {
			restartCount++
		}
	}
	retryCount := max(w.Task.Attempts, restartCount)
	if w.Task.PreviousOwner != "" && !runs.IsName(w.Task.PreviousOwner) && w.Task.Status != model.Pending {
		return max(retryCount, 1)
	}
	return retryCount
}

func ensureProjection(projection *history.Projection) *history.Projection {
	if projection == nil {
		return history.NewProjection()
	}
	return projection
}

func collectIDs(histories []TaskHistory) []model.ID {
	ids := make([]model.ID, len(histories))
	for i, w := range histories {
		ids[i] = w.Task.ID
	}
	return ids
}
