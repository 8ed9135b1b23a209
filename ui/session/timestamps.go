package session

import (
	"slices"
	"time"

	"taskboard/model"
)

// StatusSince returns the best available estimate of when task entered its current status.
func (b *boardState) StatusSince(task *model.Task) time.Time {
	record := b.Projection.Record(task.ID)
	switch {
	case record == nil || record.Task.Status != task.Status:
	case !record.StatusSince.IsZero():
		return record.StatusSince
	case !record.OpenSpanStart().IsZero() && record.OpenSpanStart().Before(task.StartTime()):
		return record.OpenSpanStart()
	}
	return task.StartTime()
}

// ReadySince returns when the ready task was last unblocked, by a blocker completing or by a hold or dependency being
// removed.
func (b *boardState) ReadySince(task *model.Task) time.Time {
	since := b.StatusSince(task)
	for _, id := range slices.Concat(task.BlockedBy, b.Projection.ListRemovedBlockers(task)) {
		if blocker := b.Node(id); blocker != nil && blocker.Task != nil && b.StatusSince(blocker.Task).After(since) {
			since = b.StatusSince(blocker.Task)
		}
	}
	events := b.Projection.RecentEvents()
	for i := len(events) - 1; i >= 0 && events[i].At.After(since); i-- {
		before := events[i].Before
		if events[i].ID != task.ID || before == nil {
			continue
		}
		if before.HasSentinelOwner || before.ExternalBlocker.Key != "" || len(before.BlockedBy) > len(task.BlockedBy) {
			return events[i].At
		}
	}
	return since
}
