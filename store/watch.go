package store

import (
	"context"
	"slices"

	"taskboard/internal/agent"
	"taskboard/model"
	"taskboard/store/internal/cache"
	"taskboard/store/internal/recorder"
	"taskboard/store/internal/watch"
)

// Watch returns a feed of the directory's changes until ctx is done. It does not write to the directory.
func (s *Store) Watch(ctx context.Context) *Feed {
	feed := newFeed()
	s.startWatcher(ctx, feed, func() {})
	return feed
}

func (s *Store) startWatcher(ctx context.Context, feed *Feed, onActivity func()) {
	publisher := &feedPublisher{feed: feed, cache: s.cache, onActivity: onActivity}
	s.cache.AddListener(ctx, publisher)
	feed.startProducer(func() { watch.Run(ctx, s.dir, s.eventSource, s.cache.Synchronized(), publisher) })
}

// Follow is like Watch but also records each change in the history, and includes history events in its updates. If the
// history is disabled, the updates carry an in-memory history that lasts until ctx is done.
func (s *Store) Follow(ctx context.Context) *Feed {
	r := recorder.New(ctx, s.cache, s.history)
	s.cache.WithLock(func() { s.recorders = append(s.recorders, r) })
	feed := newFeed()
	// The watcher notifies the dispatcher after each change and each periodic check. The checks detect a new team, and
	// changes on a mount without file events.
	dispatcher := agent.NewDispatcher(&dispatcherHost{store: s, feed: feed})
	s.startWatcher(ctx, feed, dispatcher.Notify)
	feed.startProducer(func() { dispatcher.Run(ctx) })
	feed.startProducer(func() {
		defer s.cache.WithLock(func() {
			s.recorders = slices.DeleteFunc(s.recorders, func(other *recorder.Recorder) bool { return other == r })
		})
		r.Run(ctx, feed.publishHistory)
	})
	return feed
}

// feedPublisher forwards cache and watcher callbacks to a Feed.
type feedPublisher struct {
	feed       *Feed
	cache      *cache.Cache
	onActivity func()
}

func (p *feedPublisher) OnCheck() { p.onActivity() }

func (p *feedPublisher) OnChange(changes []model.Change) {
	p.feed.publishChanges(changes, buildState(p.cache))
	p.onActivity()
}

func (p *feedPublisher) OnProgress(readCount, totalCount int) {
	p.feed.updatePending(func(u *Update) bool {
		u.ReadCount, u.TotalCount = readCount, totalCount
		return !u.IsLoaded
	})
}

func (p *feedPublisher) OnRead(err error) {
	p.feed.updatePending(func(u *Update) bool {
		changed := (u.Err == nil) != (err == nil)
		u.Err = err
		u.IsLoaded = true
		return changed
	})
}

func (p *feedPublisher) SetPolling(isPolling bool) {
	p.feed.updatePending(func(u *Update) bool {
		changed := u.IsPolling != isPolling && u.IsLoaded
		u.IsPolling = isPolling
		return changed
	})
}

func (p *feedPublisher) SetStalled(isStalled bool) {
	p.feed.updatePending(func(u *Update) bool {
		u.IsStalled = isStalled
		return true
	})
}
