package runner

import (
	"context"
	"time"

	"taskboard/internal/i18n"
	"taskboard/model"
)

// In some formats a completion also rewrites the file of each dependent, which for short commands is most of a run's
// cost. The run defers those writes, so that most of them become part of the dependent's claim.

const (
	// cleanupDelay is the maximum time for which a dependent's file lists a completed blocker.
	cleanupDelay         = time.Second
	cleanupRetryInterval = time.Minute
)

// deferCleanup reports whether the completion of j's task may set model.SetStatus.DefersCleanup, and if so schedules the
// cleanup.
func (r *scheduler) deferCleanup(j *job) bool {
	if r.isResumable() || time.Since(j.firstStartTime) > r.maxShortJobDuration {
		return false
	}
	if r.cleanupDeadline.IsZero() {
		r.cleanupDeadline = time.Now().Add(cleanupDelay)
	}
	return true
}

// runDueCleanup applies the deferred cleanup if its deadline has passed, and schedules a retry if that fails.
func (r *scheduler) runDueCleanup(ctx context.Context) {
	if r.cleanupDeadline.IsZero() || !r.hasPassed(r.cleanupDeadline) {
		return
	}
	r.cleanupDeadline = time.Time{}
	if !r.finishCleanup(ctx, r.runLock.name) {
		r.cleanupDeadline = time.Now().Add(cleanupRetryInterval)
		r.scheduleWakeup(r.cleanupDeadline)
	}
}

// finishCleanup applies the cleanup that the run runName has deferred, and reports whether that succeeded. It sends any
// error to the Observer.
func (r *scheduler) finishCleanup(ctx context.Context, runName string) bool {
	err := r.applyEdit(ctx, model.FinishCleanup{Owner: runName})
	if err != nil {
		r.Observer.OnMessage(i18n.FromError(err))
	}
	return err == nil
}
