package overview

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"sync"
	"time"
)

const (
	// The feed polls, because the OS limit on watches can be far below the number of plans. A plan modified within
	// activeWindow is polled every pollInterval, and any other every discoveryInterval.
	pollInterval      = 500 * time.Millisecond
	discoveryInterval = 2 * time.Second
	activeWindow      = time.Hour
	// backoffFactor is the minimum ratio of the delay between polls to the duration of a poll. It bounds the CPU use of
	// a large plan.
	backoffFactor = 20
	// maxConcurrentReads is above 1 so that a large or slow plan does not block the others.
	maxConcurrentReads = 4
)

// ListPlans reads every plan in scope once, and returns the rows with those that need user attention first.
func ListPlans(scope Scope) []Row {
	f := newFeed(scope)
	var wg sync.WaitGroup
	for plan := range scope.findPlans() {
		wg.Go(func() { f.refreshRow(context.Background(), scope.newPlanReader(plan)) })
	}
	wg.Wait()
	return f.buildUpdate().Rows
}

// Update holds the current rows, with those that need user attention first. The receiver owns the slice.
type Update struct {
	Rows []Row
	// IsLoaded is false until every plan has been read once.
	IsLoaded bool
}

// Feed holds the latest rows for a single consumer.
type Feed struct {
	scope         Scope
	readSemaphore chan struct{}
	changed       chan struct{}

	mu        sync.Mutex
	rowByPath map[string]Row
	isLoaded  bool
	// panicMessage is the value and stack trace of the first panic in a feed goroutine.
	panicMessage string
}

func newFeed(scope Scope) *Feed {
	return &Feed{scope: scope, readSemaphore: make(chan struct{}, maxConcurrentReads), changed: make(chan struct{}, 1), rowByPath: map[string]Row{}}
}

// Watch polls every plan in scope until ctx is done, when all of its goroutines exit. It sends no queued messages and
// records no history.
func Watch(ctx context.Context, scope Scope) *Feed {
	f := newFeed(scope)
	f.startGoroutine(func() { f.runDiscoveryLoop(ctx) })
	return f
}

// startGoroutine runs fn in a goroutine. A panic in fn is re-raised in Next, whose caller can restore the terminal.
func (f *Feed) startGoroutine(fn func()) {
	go func() {
		defer func() {
			if panicValue := recover(); panicValue != nil {
				f.mutateState(func() bool {
					f.panicMessage = cmp.Or(f.panicMessage, fmt.Sprintf("%v\n%s", panicValue, debug.Stack()))
					return true
				})
			}
		}()
		fn()
	}()
}

// Next blocks until a row changes or ctx is done.
func (f *Feed) Next(ctx context.Context) (Update, error) {
	select {
	case <-ctx.Done():
		return Update{}, ctx.Err()
	case <-f.changed:
		return f.buildUpdate(), nil
	}
}

func (f *Feed) buildUpdate() Update {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.panicMessage != "" {
		panic(f.panicMessage)
	}
	return Update{Rows: slices.SortedFunc(maps.Values(f.rowByPath), compareByUrgency), IsLoaded: f.isLoaded}
}

// mutateState calls mutate with f.mu held, and wakes Next if it returns true.
func (f *Feed) mutateState(mutate func() (hasChanged bool)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if mutate() {
		select {
		case f.changed <- struct{}{}:
		default:
		}
	}
}

func (f *Feed) runDiscoveryLoop(ctx context.Context) {
	cancelByPath := map[string]context.CancelFunc{}
	var initialReads sync.WaitGroup
	f.discoverPlans(ctx, cancelByPath, &initialReads)
	go func() {
		initialReads.Wait()
		f.mutateState(func() bool {
			f.isLoaded = true
			return true
		})
	}()
	for elapsed := time.Duration(0); sleepContext(ctx, max(discoveryInterval, backoffFactor*elapsed)); {
		startTime := time.Now()
		f.discoverPlans(ctx, cancelByPath, new(sync.WaitGroup))
		elapsed = time.Since(startTime)
	}
}

// discoverPlans starts polling each new plan, and stops polling and removes those that are no longer found.
func (f *Feed) discoverPlans(ctx context.Context, cancelByPath map[string]context.CancelFunc, initialReads *sync.WaitGroup) {
	missingPlans := maps.Clone(cancelByPath)
	for plan := range f.scope.findPlans() {
		if ctx.Err() != nil {
			return
		}
		delete(missingPlans, plan.Path())
		if cancelByPath[plan.Path()] == nil {
			planCtx, cancel := context.WithCancel(ctx)
			cancelByPath[plan.Path()] = cancel
			initialReads.Add(1)
			f.startGoroutine(func() { f.pollPlan(planCtx, f.scope.newPlanReader(plan), sync.OnceFunc(initialReads.Done)) })
		}
	}
	for path, cancel := range missingPlans {
		cancel()
		delete(cancelByPath, path)
		f.mutateState(func() bool { return f.removeRow(path) })
	}
}

func (f *Feed) pollPlan(ctx context.Context, r planReader, onRead func()) {
	for {
		delay := f.refreshRow(ctx, r)
		onRead()
		if !sleepContext(ctx, delay) {
			return
		}
	}
}

// refreshRow reads r's plan and updates its row. It returns the delay before the next poll.
func (f *Feed) refreshRow(ctx context.Context, r planReader) (delay time.Duration) {
	select {
	case f.readSemaphore <- struct{}{}:
		defer func() { <-f.readSemaphore }()
	case <-ctx.Done():
		return 0
	}
	startTime := time.Now()
	row, isListed := r.readRow()
	delay = backoffFactor * time.Since(startTime)
	f.mutateState(func() bool {
		if !isListed || ctx.Err() != nil {
			return f.removeRow(row.Path())
		}
		previousRow := f.rowByPath[row.Path()]
		f.rowByPath[row.Path()] = row
		return !row.equal(previousRow)
	})
	if time.Since(row.ModTime) > activeWindow {
		return max(discoveryInterval, delay)
	}
	return max(pollInterval, delay)
}

// removeRow deletes the row for path and reports whether it existed. The caller must hold f.mu.
func (f *Feed) removeRow(path string) bool {
	_, isListed := f.rowByPath[path]
	delete(f.rowByPath, path)
	return isListed
}

// sleepContext sleeps for duration or until ctx is done. It returns false if ctx is done.
func sleepContext(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
	return ctx.Err() == nil
}
