// Package agent connects a plan to the agents that work on it: who is present, which messages are queued for them, and
// the Transport interface through which each kind of agent is observed and notified.
package agent

import (
	"context"
	"slices"
	"time"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/model/check"
	"taskboard/model/history"
)

// View is a plan at one point in time.
type View struct {
	Graph *model.Graph
	// Projection may be nil.
	Projection *history.Projection
	Now        time.Time
}

// Transport is one mechanism for observing and notifying agents. A value is an immutable snapshot of the transport's
// files, so only Send and NotifyCommitted perform I/O. Embed NopTransport for the methods that do not apply.
type Transport interface {
	// Equal reports whether other, a later snapshot, has the same user-visible state.
	Equal(other Transport) bool
	// ListWatchDirs returns the existing directories whose changes invalidate the snapshot.
	ListWatchDirs() []string
	// ReportPresence adds the transport's agents and messages to presence.
	ReportPresence(view View, presence *Presence)
	// FindProblems returns the problems that involve the transport's agents.
	FindProblems(g *model.Graph, rules model.Rules, input check.Input) []check.Problem

	// ListUnclaimableIDs returns the tasks that a claim by actor must skip.
	ListUnclaimableIDs(view View, actor model.Actor) []model.ID
	// PlanNotifications adapts edit to the transport's agents and adds the messages that they must receive. It runs
	// under the write lock, between model.Plan and the final validation. An error rejects the edit.
	PlanNotifications(view View, edit *Edit) error
	// NotifyCommitted runs under the write lock, after the steps of outcome were written. A transport with a private
	// message store queues its messages here. It returns notes for the user.
	NotifyCommitted(ctx context.Context, view View, outcome model.Outcome, actor model.Actor) []i18n.Message
	// PlanDueDeliveries adds to edit the steps and messages that earlier edits deferred and that are now due.
	PlanDueDeliveries(view View, edit *Edit)
	// Send delivers the queued messages of outbox that belong to the transport. It returns the updated outbox and a
	// note for each failure.
	Send(ctx context.Context, view View, outbox Outbox) (Outbox, []i18n.Message)
	// DescribePendingDeliveries returns notes about the deliveries of outcome that are still pending. isWatched is true
	// if this process runs a Dispatcher.
	DescribePendingDeliveries(view View, outcome model.Outcome, isWatched bool) []i18n.Message
}

// Edit is a planned edit that each transport can inspect and modify.
type Edit struct {
	model.Outcome
	Actor      model.Actor
	AllocateID func() (model.ID, i18n.Message)
	// Messages are added to the outbox before the task files are written.
	Messages []Message
	// TracksOwnerSource is true if a transport needs Task.OwnerSource to be stored for every task of the edit.
	TracksOwnerSource bool
	// IsPartial is true if more deliveries may become due after this edit is written.
	IsPartial bool

	handledIDs   map[model.ID]bool
	handledNames []string
}

// AddNote adds a note for the user to the edit's outcome.
func (e *Edit) AddNote(note i18n.Message) { e.Notes = model.AppendNote(e.Notes, note) }

// MarkHandled records that a transport is responsible for the owner of task id, so later transports skip that owner.
func (e *Edit) MarkHandled(id model.ID) {
	if e.handledIDs == nil {
		e.handledIDs = map[model.ID]bool{}
	}
	e.handledIDs[id] = true
}

// IsHandled reports whether MarkHandled was called with id.
func (e *Edit) IsHandled(id model.ID) bool { return e.handledIDs[id] }

// MarkAgentHandled records that a transport is responsible for the agent name, so later transports skip that agent.
func (e *Edit) MarkAgentHandled(name string) { e.handledNames = append(e.handledNames, name) }

// IsAgentHandled reports whether MarkAgentHandled was called with name or, if name is empty, at all.
func (e *Edit) IsAgentHandled(name string) bool {
	return slices.Contains(e.handledNames, model.NormalizeOwner(name)) || name == "" && len(e.handledNames) > 0
}

// NopTransport implements the optional methods of Transport as no-ops.
type NopTransport struct{}

// ListWatchDirs implements Transport.
func (NopTransport) ListWatchDirs() []string { return nil }

// ReportPresence implements Transport.
func (NopTransport) ReportPresence(View, *Presence) {}

// ListUnclaimableIDs implements Transport.
func (NopTransport) ListUnclaimableIDs(View, model.Actor) []model.ID { return nil }

// NotifyCommitted implements Transport.
func (NopTransport) NotifyCommitted(context.Context, View, model.Outcome, model.Actor) []i18n.Message {
	return nil
}

// PlanDueDeliveries implements Transport.
func (NopTransport) PlanDueDeliveries(View, *Edit) {}

// Send implements Transport.
func (NopTransport) Send(_ context.Context, _ View, outbox Outbox) (Outbox, []i18n.Message) {
	return outbox, nil
}

// DescribePendingDeliveries implements Transport.
func (NopTransport) DescribePendingDeliveries(View, model.Outcome, bool) []i18n.Message { return nil }
