package store

import (
	"cmp"
	"context"
	"time"

	"taskboard/internal/agent"
	"taskboard/internal/agent/inbox"
	"taskboard/internal/agent/runs"
	"taskboard/internal/agent/sessions"
	"taskboard/model"
	"taskboard/model/history"
	"taskboard/store/format"
	"taskboard/store/internal/wal"
)

// Transports holds a snapshot of each mechanism through which a plan's agents are observed and notified.
type Transports = agent.Transports

// readTransports returns a snapshot of every transport, in the order in which they process an edit. A new transport is
// registered here. The caller must hold the cache lock.
func (s *Store) readTransports(taskFormat *format.Format) Transports {
	metadata, _ := s.cache.Sidecar()
	readSessions := sessions.Read
	if taskFormat.IsWritten() {
		readSessions = sessions.ReadProject
	}
	return Transports{
		runs.Read(s.stateDir),
		readSessions(sessions.OpenRegistry(s.options.StateDir), s.dir),
		inbox.Read(taskFormat.LocateTeam(s.dir), metadata.Messages),
	}
}

// Presence describes the agents that work on a plan.
type Presence = agent.Presence

// ComputePresence returns the agents that work on g at the time now. projection may be nil. Without s.Transports, as
// in a replay, the agents are inferred from the tasks alone.
func (s State) ComputePresence(g *model.Graph, projection *history.Projection, now time.Time) *Presence {
	transports := s.Transports
	if transports == nil {
		transports = Transports{inbox.Read(format.Team{}, nil)}
	}
	return transports.ComputePresence(agent.View{Graph: g, Projection: projection, Now: now})
}

// dispatcherHost implements agent.Host for store, and publishes each snapshot of the transports to feed.
type dispatcherHost struct {
	store *Store
	feed  *Feed
	// recordSeenAt is when a poll first found the write-ahead record, or zero if the last poll found none.
	recordSeenAt time.Time
}

func (h *dispatcherHost) PollTransports() (transports Transports, isDue bool) {
	taskCache := h.store.cache
	taskCache.Lock()
	defer taskCache.Unlock()
	transports = h.store.readTransports(taskCache.Format())
	h.feed.updatePending(func(u *Update) bool {
		changed := u.IsLoaded && !u.Transports.Equal(transports)
		u.Transports = transports
		return changed
	})
	metadata, err := taskCache.Sidecar()
	switch {
	case !taskCache.Exists() || h.store.options.ReadOnly || err != nil:
		return transports, false
	case h.pollWriteAheadRecord(), metadata.IsPaused && taskCache.Graph().HasTaskOutsidePause():
		return transports, true
	case !metadata.Summary().HasPendingDeliveries:
		return transports, false
	}
	dueEdit := transports.PlanDueDeliveries(agent.View{Graph: taskCache.Graph(), Now: time.Now()})
	return transports, len(dueEdit.Steps) > 0 || len(dueEdit.Messages) > 0 || metadata.Messages.HasQueued()
}

func (h *dispatcherHost) Flush(ctx context.Context) {
	// The problem checker reports a delivery that fails.
	_, _ = h.store.Apply(ctx, Request{Edit: model.DeliverMessages{}, Actor: model.Actor{Agent: true}, SkipRescan: h.recordSeenAt.IsZero()})
}

// pollWriteAheadRecord reports whether the write-ahead record has existed for longer than stabilizationDelay, which
// indicates an interrupted edit. The next edit recovers it.
func (h *dispatcherHost) pollWriteAheadRecord() bool {
	if !wal.Exists(h.store.dir) {
		h.recordSeenAt = time.Time{}
		return false
	}
	h.recordSeenAt = cmp.Or(h.recordSeenAt, time.Now())
	return time.Since(h.recordSeenAt) > stabilizationDelay
}
