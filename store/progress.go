package store

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"taskboard/internal/i18n"
	"taskboard/model"
)

// SlowEditThreshold is the duration after which an edit reports progress, and after which a cancelled edit is rolled
// back instead of finished. Tests replace it.
var SlowEditThreshold = time.Second

const progressInterval = 200 * time.Millisecond

type progressKey struct{}

// WithProgress returns a copy of ctx that makes a slow edit call onProgress periodically, on another goroutine. No call
// is made after the edit returns.
func WithProgress(ctx context.Context, onProgress func(model.Message)) context.Context {
	return context.WithValue(ctx, progressKey{}, onProgress)
}

// progressReporter holds the current progress of an edit. The zero value is ready to use.
type progressReporter struct {
	latestProgress atomic.Pointer[progress]
}

// progress holds the processed and total file counts, and the function that formats them.
type progress struct {
	describe              func(doneCount, totalCount int) model.Message
	doneCount, totalCount int
}

func (r *progressReporter) update(describe func(doneCount, totalCount int) model.Message, doneCount, totalCount int) {
	r.latestProgress.Store(&progress{describe, doneCount, totalCount})
}

func (r *progressReporter) describe() model.Message {
	if p := r.latestProgress.Load(); p != nil {
		return p.describe(p.doneCount, p.totalCount)
	}
	return i18n.EditProgressPlanning
}

// start reports progress to the WithProgress callback of ctx, if any, until stop is called.
func (r *progressReporter) start(ctx context.Context) (stop func()) {
	onProgress, ok := ctx.Value(progressKey{}).(func(model.Message))
	if !ok {
		return func() {}
	}
	done := make(chan struct{})
	var reporter sync.WaitGroup
	reporter.Go(func() {
		for delay := SlowEditThreshold; ; delay = progressInterval {
			select {
			case <-done:
				return
			case <-time.After(delay):
				onProgress(r.describe())
			}
		}
	})
	return func() {
		close(done)
		reporter.Wait()
	}
}
