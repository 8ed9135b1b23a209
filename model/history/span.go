package history

import (
	"cmp"
	"time"

	"taskboard/model"
)

const maxSpans = 10_000

// Span is a time interval during which one owner worked on one task.
type Span struct {
	ID             model.ID
	Subject, Owner string
	// End is zero while the task is in progress.
	Start, End            time.Time
	IsCompleted, IsFailed bool
	// IsEstimated is true if Start or End was not observed and is a file modification time.
	IsEstimated bool
}

// Spans returns the spans in the order in which they started.
func (m *Projection) Spans() []*Span { return m.spans }

func (m *Projection) startSpan(r *Record, e *Event) {
	if r.Task.Status == model.InProgress {
		r.openSpan = &Span{ID: e.ID, Subject: r.Task.Subject, Owner: r.Task.Owner, Start: cmp.Or(e.StatusSince, e.At), IsEstimated: e.IsEstimated}
		m.spans = appendBounded(maxSpans, m.spans, r.openSpan)
	} else if r.Task.Status == model.Completed && e.Source != SourceScan && e.Before != nil && e.Before.Status.Phase() == model.PendingPhase {
		// The start was skipped or not observed, so the span has zero duration.
		m.spans = appendBounded(maxSpans, m.spans, &Span{ID: e.ID, Subject: r.Task.Subject, Owner: cmp.Or(r.Task.Owner, e.getAgentName()), Start: e.At, End: e.At, IsCompleted: true})
	}
}

// getAgentName returns the name of the agent that made the edit, or "". The completion of an unowned task is attributed
// to it.
func (e *Event) getAgentName() string {
	if e.Source != SourceAgent {
		return ""
	}
	return e.ActorName
}

func (m *Projection) endSpan(r *Record, e *Event) {
	if r.openSpan == nil {
		return
	}
	r.openSpan.End = e.At
	r.openSpan.IsCompleted = e.Task != nil && e.Task.Status == model.Completed
	r.openSpan.IsFailed = e.Task != nil && e.Task.Status == model.Failed
	if r.openSpan.IsCompleted {
		r.openSpan.Owner = cmp.Or(r.openSpan.Owner, e.getAgentName())
	}
	if e.IsEstimated && e.At.After(r.openSpan.Start) {
		r.openSpan.IsEstimated = true
	} else if e.Source == SourceScan {
		r.openSpan.End = r.openSpan.Start // the end time is unknown, so no duration is recorded
	}
	r.openSpan = nil
}

// OpenSpanStart returns when the current attempt was first observed in progress, or the zero time.
func (r *Record) OpenSpanStart() time.Time {
	if r.openSpan == nil {
		return time.Time{}
	}
	return r.openSpan.Start
}
