// Package history defines a plan's events and the projection derived from them: removed edges, work spans, deleted
// tasks, and user edits that an agent has overwritten.
package history

import (
	"slices"
	"time"

	"taskboard/model"
)

// Source is how an event was detected.
type Source string

// The Source values.
const (
	// SourceWatch is another program's write, recorded when it happened.
	SourceWatch Source = "seen"
	// SourceScan is a change made while no watcher was running and found by a later scan. Its time is an estimate or
	// the scan time.
	SourceScan Source = "found"
	// SourceUser is a user's edit through taskboard.
	SourceUser Source = "person"
	// SourceAgent is an agent's edit through taskboard.
	SourceAgent Source = "agent"
)

// Event is one change to one task.
type Event struct {
	ID        model.ID  `json:"id"`
	At        time.Time `json:"at"`
	Source    Source    `json:"source"`
	ActorName string    `json:"by,omitzero"`
	// IsEstimated is true if the change was not observed, so At is the file's modification time.
	IsEstimated bool `json:"estimated,omitzero"`
	// Task is the state after the change; nil if the task was deleted.
	Task *model.Task `json:"task,omitzero"`
	// StatusSince is when the task entered its status. It is set on a baseline event, which replaces older events.
	StatusSince time.Time `json:"since,omitzero"`
	// Before is the state before the change. Projection.Apply sets it.
	Before *model.Task `json:"-"`

	// revertsRename is true if the event restores a subject that the user had changed, so the task is not a new one.
	revertsRename bool
}

// NewScanEvent returns the event for a task t that differs from previous, its last recorded state; either may be nil.
// The event time is t.ModTime if that is plausible for this change, otherwise now.
func NewScanEvent(id model.ID, previous, t *model.Task, now time.Time) Event {
	e := Event{ID: id, At: now, Source: SourceScan, Task: t}
	if t != nil && t.ModTime.Unix() > 0 && t.ModTime.Before(now) && (previous == nil || t.ModTime.After(previous.ModTime)) {
		e.At = t.ModTime
		e.IsEstimated = true
	}
	return e
}

// CompareEvents orders events that were detected together. Deletions come first, so that a new plan follows the old
// one; the rest are ordered by modification time.
func CompareEvents(a, b Event) int {
	switch {
	case a.Task == nil && b.Task == nil:
		return 0
	case a.Task == nil:
		return -1
	case b.Task == nil:
		return 1
	}
	return a.Task.ModTime.Compare(b.Task.ModTime)
}

func (e *Event) isFromTaskboard() bool { return e.Source == SourceUser || e.Source == SourceAgent }

// IsReplacement reports whether the event stores a different task under an existing ID.
func (e *Event) IsReplacement() bool {
	return e.Before != nil && e.Task != nil && !e.isFromTaskboard() && !e.revertsRename && !e.Task.IsSameTask(e.Before)
}

// IsMinor reports whether the event has no user-relevant change, so an activity feed can omit it.
func (e *Event) IsMinor() bool {
	if e.Before == nil || e.Task == nil {
		return e.Source == SourceScan && e.Before == nil
	}
	if e.Before.Status != e.Task.Status || e.Before.Description != e.Task.Description {
		return false // fast path for most events, which avoids the full Diff
	}
	isSignificant := func(f model.Field) bool { return f != model.BlocksField && f != model.ExtraField }
	return !slices.ContainsFunc(model.Diff(e.Before, e.Task), isSignificant)
}
