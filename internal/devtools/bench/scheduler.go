package main

import (
	"iter"
	"slices"
	"time"
)

// scheduler interleaves the samples of two builds. Machine performance drifts within seconds by more than most code
// changes affect it, and interleaving applies the drift to both builds.
type scheduler struct {
	yield func(struct{}) bool
	// suspendedDuration is the total time spent waiting while other jobs ran.
	suspendedDuration time.Duration
}

// runRoundRobin runs jobs as coroutines, switching at each yieldToNext, until all have returned.
func runRoundRobin(jobs ...func(*scheduler)) {
	var runQueue []func() (struct{}, bool)
	for _, job := range jobs {
		resume, stop := iter.Pull(func(yield func(struct{}) bool) { job(&scheduler{yield: yield}) })
		defer stop()
		runQueue = append(runQueue, resume)
	}
	for len(runQueue) > 0 {
		resume := runQueue[0]
		runQueue = slices.Delete(runQueue, 0, 1)
		if _, isRunning := resume(); isRunning {
			runQueue = append(runQueue, resume)
		}
	}
}

// yieldToNext suspends the calling job until every other job has run once.
func (s *scheduler) yieldToNext() {
	start := time.Now()
	s.yield(struct{}{})
	s.suspendedDuration += time.Since(start)
}

// newSampleBudget returns a predicate that allows at least minSamples, and up to maxSamples while the job's own run
// time is below timeLimit. The predicate yields before each sample.
func (s *scheduler) newSampleBudget(minSamples, maxSamples int, timeLimit time.Duration) func(sampleCount int) bool {
	start := time.Now()
	initialSuspended := s.suspendedDuration
	return func(n int) bool {
		s.yieldToNext()
		elapsed := time.Since(start) - (s.suspendedDuration - initialSuspended)
		return n < minSamples || n < maxSamples && elapsed < timeLimit
	}
}
