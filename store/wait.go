package store

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"taskboard/internal/agent"
	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/store/format"
	"taskboard/store/internal/cache"
)

// ErrAllFinished is returned by ClaimWhenReady when no unfinished task remains.
var ErrAllFinished = i18n.ErrAllTasksFinished.Err()

// stabilizationDelay is how long a finished or stalled state must persist before it is reported, because it may be
// transient.
const stabilizationDelay = time.Second

// ClaimWhenReady blocks until it can claim task id or, if id is empty, the best ready task. request.Edit is optional;
// it may be a model.Claim that requests resumption.
func (s *Store) ClaimWhenReady(ctx context.Context, request Request, id model.ID) (Receipt, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	claim, _ := request.Edit.(model.Claim)
	claim.ID = id
	request.Edit = claim
	w := claimWaiter{cache: s.cache, dir: s.dir, request: request, claim: claim}
	for {
		receipt, err := s.Apply(ctx, request)
		if !errors.Is(err, model.ErrNothingToClaim) {
			return receipt, err
		}
		if w.feed == nil {
			w.feed = s.Watch(ctx)
		}
		s.cache.WithLock(func() {
			w.claim.ExcludedIDs = s.readTransports(s.cache.Format()).ListUnclaimableIDs(agent.View{Graph: s.cache.Graph()}, request.Actor)
		})
		if err := w.waitUntilClaimable(ctx); err != nil {
			return Receipt{}, err
		}
	}
}

// claimWaiter watches the directory without holding its lock, so that waiting workers do not block writers.
type claimWaiter struct {
	cache   *cache.Cache
	dir     string
	feed    *Feed
	request Request
	claim   model.Claim
	// lastUnfinishedID is the unfinished task that was most recently found.
	lastUnfinishedID model.ID
}

// waitState is the result of one poll by a claimWaiter.
type waitState struct {
	isClaimable bool
	// err is non-nil if no task remains to wait for. isFinal is false if that may be transient, because files were just
	// removed.
	err     error
	isFinal bool
	// takeoverTime is when a task becomes claimable without any file change, or zero.
	takeoverTime time.Time
}

func (w *claimWaiter) waitUntilClaimable(ctx context.Context) error {
	var unconfirmedSince time.Time
	for {
		var state waitState
		w.cache.WithLock(func() { state = w.pollState() })
		wakeTime := state.takeoverTime
		switch {
		case state.isClaimable:
			return nil
		case state.isFinal:
			return state.err
		case state.err == nil:
			unconfirmedSince = time.Time{}
		case unconfirmedSince.IsZero() || time.Since(unconfirmedSince) < stabilizationDelay:
			unconfirmedSince = cmp.Or(unconfirmedSince, time.Now())
			wakeTime = unconfirmedSince.Add(stabilizationDelay)
		default:
			return state.err
		}
		_, _ = w.feed.NextWithDeadline(ctx, wakeTime) // the update is only a wakeup; the next poll reads the cache
		if err := ctx.Err(); err != nil {
			return err
		}
	}
}

func (w *claimWaiter) pollState() waitState {
	if !w.cache.Exists() {
		return waitState{err: i18n.ErrTaskDirectoryNotFound(w.dir).Err()}
	}
	g := w.cache.Graph()
	fileErrors := w.cache.FileErrors()
	taskFormat := cmp.Or(w.cache.Format(), format.Numbered)
	now := time.Now()
	_, planErr := model.Plan(model.Context{Graph: g, FileErrors: fileErrors, Actor: w.request.Actor, FormatOwner: taskFormat.NormalizeOwner, Now: now}, w.claim)
	if _, isUnknownTask := errors.AsType[*model.UnknownTaskError](planErr); isUnknownTask {
		return waitState{err: planErr}
	}
	if !errors.Is(planErr, model.ErrNothingToClaim) {
		return waitState{isClaimable: true}
	}
	awaitedNodes := g.Nodes()
	if resolvedID, err := g.FindTaskID(w.claim.ID, fileErrors); w.claim.ID != "" && err == nil {
		awaitedNodes = []*model.Node{g.Node(resolvedID)}
	}
	index := slices.IndexFunc(awaitedNodes, (*model.Node).IsUnfinished)
	if index < 0 {
		return w.computeFinishedState(g, fileErrors)
	}
	w.lastUnfinishedID = awaitedNodes[index].ID
	return waitState{takeoverTime: g.FindNextTakeoverTime(now)}
}

// computeFinishedState returns the waitState for a graph in which every readable task is finished.
func (w *claimWaiter) computeFinishedState(g *model.Graph, fileErrors model.FileErrors) waitState {
	if len(w.cache.ListPartialWrites()) > 0 {
		return waitState{}
	}
	for _, fileError := range fileErrors {
		if fileError.IsUnreadableTask() && w.claim.ID == "" {
			return waitState{err: &fileError}
		}
	}
	wasRemoved := w.lastUnfinishedID != "" && g.Task(w.lastUnfinishedID) == nil
	info, err := os.Stat(w.dir)
	wasRecentlyEmptied := len(g.Nodes()) == 0 && err == nil && time.Since(info.ModTime()) < stabilizationDelay
	return waitState{err: ErrAllFinished, isFinal: !wasRemoved && !wasRecentlyEmptied}
}
