package runner

import (
	"time"

	"taskboard/internal/i18n"
	"taskboard/model"
)

const (
	// The delay before a task's retry doubles from minRetryDelay to maxRetryDelay.
	minRetryDelay = 500 * time.Millisecond
	maxRetryDelay = 5 * time.Minute
	// The pause for a usage limit of unknown length doubles from minLimitDelay to maxLimitDelay.
	minLimitDelay = 30 * time.Second
	maxLimitDelay = 30 * time.Minute
	// The run halts after maxConsecutiveFailures consecutive tasks each fail within immediateFailureDuration with the
	// same final output line.
	maxConsecutiveFailures   = 5
	immediateFailureDuration = 15 * time.Second
)

// backoff holds the delays and counters that depend on recent failures.
type backoff struct {
	// retryTimeByID holds the earliest start time of each task that has a retry scheduled.
	retryTimeByID map[model.ID]time.Time
	// pausedUntil is the reset time of the current usage limit. limitCount counts the usage limits since the last
	// successful task.
	pausedUntil time.Time
	limitCount  int
	// consecutiveFailureIDs is the set of the most recent tasks that failed within immediateFailureDuration with the
	// final output line repeatedErrorLine.
	consecutiveFailureIDs map[model.ID]bool
	repeatedErrorLine     string
	// isTipFailing is true until the verify command first passes. While it is set, concurrency is limited to one job.
	isTipFailing bool
}

func computeDelay(minDelay, maxDelay time.Duration, failureCount int) time.Duration {
	return min(maxDelay, minDelay<<min(max(0, failureCount-1), 16))
}

// canStartCommands reports whether the run may start the command for any task now.
func (r *scheduler) canStartCommands() bool {
	return r.stopErr == nil && r.haltErr == nil && r.hasPassed(r.pausedUntil) && len(r.revertedIDs) == 0 && r.countJobs(r.isReverted) == 0
}

// enqueueDueRetries enqueues the tasks whose retry delay has expired.
func (r *scheduler) enqueueDueRetries() {
	for id, retryTime := range r.retryTimeByID {
		if r.hasPassed(retryTime) {
			delete(r.retryTimeByID, id)
			r.plan.enqueueTask(r.plan.graph.Node(id))
		}
	}
}

// pauseForUsageLimit prevents commands from starting until resetTime. If resetTime is zero or in the past, it uses
// exponential backoff.
func (r *scheduler) pauseForUsageLimit(resetTime time.Time) {
	now := time.Now()
	if !resetTime.After(now) {
		if r.pausedUntil.After(now) {
			return
		}
		r.limitCount++
		resetTime = now.Add(computeDelay(minLimitDelay, maxLimitDelay, r.limitCount))
	}
	if resetTime.After(r.pausedUntil) {
		r.pausedUntil = resetTime
		r.Observer.OnMessage(i18n.RunPausedForUsageLimit(resetTime))
	}
}

// recordOutcome updates the backoff state from report, the result of the finished job j.
func (r *scheduler) recordOutcome(j *job, report JobReport) {
	switch report.Outcome {
	case Stopped:
		return
	case Done:
		r.limitCount, r.isTipFailing, r.consecutiveFailureIDs = 0, false, nil
		return
	case Retrying:
		r.retryTimeByID[j.task.ID] = time.Now().Add(computeDelay(minRetryDelay, maxRetryDelay, r.plan.graph.Task(j.task.ID).Attempts))
		r.signalWakeup()
	}
	if j.result.isVerifyFailure && r.isTipFailing {
		r.requestHalt(i18n.ErrVerifyNeverPassed(r.VerifyCommand).Err())
	}
	isImmediate := report.LastLine != "" && report.Duration < immediateFailureDuration
	if !isImmediate || report.LastLine != r.repeatedErrorLine || r.consecutiveFailureIDs == nil {
		r.consecutiveFailureIDs, r.repeatedErrorLine = map[model.ID]bool{}, report.LastLine
	}
	if isImmediate {
		r.consecutiveFailureIDs[j.task.ID] = true
	}
	if len(r.consecutiveFailureIDs) >= maxConsecutiveFailures {
		r.requestHalt(i18n.ErrConsecutiveFailures(maxConsecutiveFailures, r.repeatedErrorLine).Err())
	}
}
