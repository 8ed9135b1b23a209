package agent

import (
	"context"
	"slices"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/model/check"
)

// Transports holds one snapshot of each of a plan's transports. Its methods call those of each Transport in order.
type Transports []Transport

// Equal reports whether ts and other have the same user-visible state.
func (ts Transports) Equal(other Transports) bool {
	return slices.EqualFunc(ts, other, Transport.Equal)
}

// ListWatchDirs returns the directories whose changes invalidate ts.
func (ts Transports) ListWatchDirs() (dirs []string) {
	for _, t := range ts {
		dirs = append(dirs, t.ListWatchDirs()...)
	}
	return dirs
}

// HasActivity reports whether ComputePresence can report an Activity. Its cost is independent of the task count.
func (ts Transports) HasActivity() bool {
	return slices.ContainsFunc(ts, func(t Transport) bool {
		reporter, isReporter := t.(interface{ HasActivity() bool })
		return isReporter && reporter.HasActivity()
	})
}

// ComputePresence returns the agents and messages of all transports.
func (ts Transports) ComputePresence(view View) *Presence {
	presence := &Presence{}
	for _, t := range ts {
		t.ReportPresence(view, presence)
	}
	return presence
}

// FindProblems implements check.Source.
func (ts Transports) FindProblems(g *model.Graph, rules model.Rules, input check.Input) (problems []check.Problem) {
	for _, t := range ts {
		problems = append(problems, t.FindProblems(g, rules, input)...)
	}
	return problems
}

// ListUnclaimableIDs returns the tasks that a claim by actor must skip.
func (ts Transports) ListUnclaimableIDs(view View, actor model.Actor) (ids []model.ID) {
	for _, t := range ts {
		ids = append(ids, t.ListUnclaimableIDs(view, actor)...)
	}
	return ids
}

// PlanNotifications passes edit to each transport, which may modify it. It stops at the first error.
func (ts Transports) PlanNotifications(view View, edit *Edit) error {
	for _, t := range ts {
		if err := t.PlanNotifications(view, edit); err != nil {
			return err
		}
	}
	return nil
}

// NotifyCommitted notifies each transport that actor has committed outcome, and returns their notes for the user.
func (ts Transports) NotifyCommitted(ctx context.Context, view View, outcome model.Outcome, actor model.Actor) (notes []i18n.Message) {
	for _, t := range ts {
		notes = append(notes, t.NotifyCommitted(ctx, view, outcome, actor)...)
	}
	return notes
}

// PlanDueDeliveries returns the deferred steps and messages that are now due.
func (ts Transports) PlanDueDeliveries(view View) *Edit {
	edit := &Edit{}
	for _, t := range ts {
		t.PlanDueDeliveries(view, edit)
	}
	return edit
}

// Send delivers the queued messages of outbox. It returns the updated outbox and a note for each failure.
func (ts Transports) Send(ctx context.Context, view View, outbox Outbox) (_ Outbox, failures []i18n.Message) {
	for _, t := range ts {
		var notes []i18n.Message
		outbox, notes = t.Send(ctx, view, outbox)
		failures = append(failures, notes...)
	}
	return outbox, failures
}

// DescribePendingDeliveries returns notes about the deliveries of outcome that are still pending.
func (ts Transports) DescribePendingDeliveries(view View, outcome model.Outcome, isWatched bool) (notes []i18n.Message) {
	for _, t := range ts {
		notes = append(notes, t.DescribePendingDeliveries(view, outcome, isWatched)...)
	}
	return notes
}
