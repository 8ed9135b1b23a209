package summary

import (
	"cmp"
	"math"
	"slices"
	"time"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/model/history"
)

// Summary holds the statistics of a plan, optionally limited to the period after a given time.
type Summary struct {
	// Completed is sorted by completion time, and the others by ID. Remaining holds the tasks with any other status.
	Completed, Failed, Cancelled, Remaining []TaskHistory
	// StartTime and EndTime bound the work on the completed tasks. They are zero if Completed is empty.
	StartTime, EndTime Timestamp
	// Workers is sorted by completed task count, descending.
	Workers []WorkerStats
	// LongestChain is the longest sequence of completed tasks in which each was blocked by the previous one. It is
	// empty if there are no such edges.
	LongestChain []TaskHistory
	RetryCount   int
	// InterventionCount is the number of user edits made after work started.
	InterventionCount int
	// IsPartial is true if the recent-event buffer was truncated, so InterventionCount is a lower bound.
	IsPartial bool
}

// WorkerStats holds the statistics of one owner. Name is empty for tasks without an owner.
type WorkerStats struct {
	Name         string
	CompletedIDs []model.ID
	TimeSpent    Elapsed
}

// SummarisePlan computes the Summary of g, excluding tasks that finished before since. since may be zero, and
// projection may be nil.
func SummarisePlan(g *model.Graph, projection *history.Projection, since time.Time) Summary {
	projection = ensureProjection(projection)
	var s Summary
	for _, w := range collectTaskHistories(g, projection) {
		switch {
		case w.Task.Status.IsFinished() && w.StatusChanged.Time.Before(since):
			continue
		case w.Task.Status == model.Completed:
			s.Completed = append(s.Completed, w)
		case w.Task.Status == model.Cancelled:
			s.Cancelled = append(s.Cancelled, w)
		case w.Task.Status == model.Failed:
			s.Failed = append(s.Failed, w)
		default:
			s.Remaining = append(s.Remaining, w)
		}
		s.RetryCount += w.RetryCount()
	}
	slices.SortStableFunc(s.Completed, compareCompletionOrder)
	s.computeTimeRange()
	s.Workers = computeWorkerStats(s.Completed, func(_ model.ID, owner string, _ time.Time) string { return owner })
	s.LongestChain = findLongestChain(s.Completed, projection)
	s.countInterventions(projection, since)
	return s
}

// compareCompletionOrder orders tasks by completion time. One edit completes a group with its last subtask, so at equal
// times a group follows the tasks nested in it.
func compareCompletionOrder(a, b TaskHistory) int {
	getRank := func(t *model.Task) int32 {
		if t.IsGroup() {
			return -t.Origin.Position
		}
		return math.MinInt32
	}
	return cmp.Or(a.StatusChanged.Time.Compare(b.StatusChanged.Time), cmp.Compare(getRank(a.Task), getRank(b.Task)))
}

func (s *Summary) computeTimeRange() {
	for _, w := range s.Completed {
		// If no span is recorded, use the completion time as an estimate of the start time.
		startTime := Timestamp{Time: w.StatusChanged.Time, IsEstimated: true}
		if len(w.Spans) > 0 {
			startTime = Timestamp{Time: w.Spans[0].Start, IsEstimated: w.Spans[0].IsEstimated}
		}
		if s.StartTime.Time.IsZero() || startTime.Time.Before(s.StartTime.Time) {
			s.StartTime = startTime
		}
		s.EndTime = w.StatusChanged
	}
}

// TotalDuration returns the time from StartTime to EndTime.
func (s Summary) TotalDuration() Elapsed {
	if s.StartTime.Time.IsZero() {
		return Elapsed{}
	}
	return Elapsed{Duration: max(0, s.EndTime.Time.Sub(s.StartTime.Time)), IsEstimated: s.StartTime.IsEstimated || s.EndTime.IsEstimated}
}

// NameResolver returns the display name of owner, the owner of task id at timestamp.
type NameResolver func(id model.ID, owner string, timestamp time.Time) string

// GroupWorkersBy recomputes Workers, keyed by the names that resolveName returns.
func (s *Summary) GroupWorkersBy(resolveName NameResolver) {
	s.Workers = computeWorkerStats(s.Completed, resolveName)
}

func computeWorkerStats(completed []TaskHistory, resolveName NameResolver) []WorkerStats {
	var workers []WorkerStats
	indexByName := map[string]int{}
	getOrAddWorker := func(name string) *WorkerStats {
		if _, exists := indexByName[name]; !exists {
			indexByName[name] = len(workers)
			workers = append(workers, WorkerStats{Name: name})
		}
		return &workers[indexByName[name]]
	}
	for _, w := range completed {
		if w.Task.IsGroup() {
			continue
		}
		worker := getOrAddWorker(resolveName(w.Task.ID, w.WorkerName(), w.StatusChanged.Time))
		worker.CompletedIDs = append(worker.CompletedIDs, w.Task.ID)
		for _, span := range w.Spans {
			owner := cmp.Or(model.NormalizeOwner(span.Owner), w.WorkerName())
			getOrAddWorker(resolveName(w.Task.ID, owner, span.Start)).TimeSpent.addSpan(span)
		}
	}
	slices.SortFunc(workers, func(a, b WorkerStats) int {
		return cmp.Or(len(b.CompletedIDs)-len(a.CompletedIDs), model.ID(a.Name).Compare(model.ID(b.Name)))
	})
	return workers
}

// countInterventions sets InterventionCount and IsPartial. Events with the same timestamp count as one edit.
func (s *Summary) countInterventions(projection *history.Projection, since time.Time) {
	startTime := s.StartTime.Time
	if spans := projection.Spans(); startTime.IsZero() && len(spans) > 0 {
		startTime = spans[0].Start
	}
	if startTime.IsZero() {
		return
	}
	if startTime.Before(since) {
		startTime = since
	}
	var lastEditTime time.Time
	events := projection.RecentEvents()
	for _, e := range events {
		if e.Source == history.SourceUser && e.At.After(startTime) && !e.At.Equal(lastEditTime) && !isManualProgress(e) {
			s.InterventionCount++
			lastEditTime = e.At
		}
	}
	s.IsPartial = len(events) >= history.MaxRecentEvents && events[0].At.After(startTime)
}

// isManualProgress reports whether e starts or completes a task that has no owner, which is not an intervention.
func isManualProgress(e history.Event) bool {
	if e.Before == nil || e.Task == nil || e.Before.Owner != "" || e.Task.Owner != "" || e.Before.Status == e.Task.Status {
		return false
	}
	return e.Task.Status == model.InProgress || e.Task.Status == model.Completed
}

// FormatMessage returns a message such as "1h 5m", or "~1h 5m" if estimated. It returns the zero message for less than
// one second, the typical difference between files written in one batch.
func (l Elapsed) FormatMessage() i18n.Message {
	if l.Duration < time.Second {
		return i18n.Message{}
	}
	return i18n.FormatDuration(l.Duration, l.IsEstimated)
}

// FormatHeadline returns a message such as "12 tasks done in 1h 5m, 1 cancelled".
func (s Summary) FormatHeadline() i18n.Message {
	parts := []i18n.Message{i18n.SummaryDoneCount(len(s.Completed), s.TotalDuration().FormatMessage())}
	if len(s.Failed) > 0 {
		parts = append(parts, i18n.SummaryFailedCount(len(s.Failed)))
	}
	if len(s.Cancelled) > 0 {
		parts = append(parts, i18n.SummaryCancelledCount(len(s.Cancelled)))
	}
	if len(s.Remaining) > 0 {
		parts = append(parts, i18n.SummaryRemainingCount(len(s.Remaining)))
	}
	return i18n.JoinClauses(parts...)
}

// FormatRetriesAndInterventions returns a message such as "1 retry, 2 interventions", or the zero message if both
// counts are zero.
func (s Summary) FormatRetriesAndInterventions() i18n.Message {
	var parts []i18n.Message
	if s.RetryCount > 0 {
		parts = append(parts, i18n.SummaryRetryCount(s.RetryCount))
	}
	if s.InterventionCount > 0 {
		parts = append(parts, i18n.SummaryInterventionCount(s.InterventionCount, s.IsPartial))
	}
	return i18n.JoinClauses(parts...)
}

// ChainIDs returns the IDs of LongestChain in dependency order.
func (s Summary) ChainIDs() []model.ID { return collectIDs(s.LongestChain) }

// FormatChainLength returns a message such as "4 tasks, 35m".
func (s Summary) FormatChainLength() i18n.Message {
	var total Elapsed
	for _, w := range s.LongestChain {
		total.addElapsed(w.TotalDuration())
	}
	return i18n.SummaryOwnerTotals(len(s.LongestChain), total.FormatMessage())
}

// DisplayName returns Name, or the "no owner" label if it is empty.
func (w WorkerStats) DisplayName() i18n.Message {
	if w.Name == "" {
		return i18n.CardNoOwner
	}
	return i18n.Verbatim(w.Name)
}

// FormatStats returns a message such as "3 tasks, 25m".
func (w WorkerStats) FormatStats() i18n.Message {
	return i18n.SummaryOwnerTotals(len(w.CompletedIDs), w.TimeSpent.FormatMessage())
}
