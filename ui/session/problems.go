package session

import (
	"slices"
	"time"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/model/check"
)

const (
	// transientGracePeriod delays reporting a problem that may exist only between two writes of one edit.
	transientGracePeriod = 500 * time.Millisecond
	// deliveryGracePeriod is how long the board has to send a queued message before it is reported as a problem.
	deliveryGracePeriod = 3 * time.Second
	// teamPollInterval is the interval between checks for exited teammates and unread messages, which cause no file
	// events.
	teamPollInterval = 2 * time.Second
	// A problem check that takes longer than checkThrottleThreshold delays the next one by checkThrottleFactor times
	// its duration.
	checkThrottleThreshold = time.Millisecond / 4
	checkThrottleFactor    = 50
)

// transientKinds lists the problem kinds that a partially written edit can cause.
var transientKinds = []check.Kind{check.MissingBlocker, check.StaleBlocker, check.OneSided, check.DuplicateID}

// problemTracker tracks the problems that require user intervention.
type problemTracker struct {
	reported []check.Problem
	// problemByTaskID maps a task to its most urgent problem.
	problemByTaskID map[model.ID]*check.Problem
	// stateByKey holds the state of every current problem, whether reported or not.
	stateByKey map[string]problemState

	isStale, hasChecked, isAllDone bool
	// nextCheckTime is when to check again even without an update; throttledUntil is the earliest time of the next
	// check.
	nextCheckTime, throttledUntil time.Time
}

type problemState struct {
	// reportAfter is the end of the grace period.
	reportAfter             time.Time
	isReported, isDismissed bool
}

// Problems returns the problems that require user intervention, most urgent first.
func (s *Session) Problems() []check.Problem { return s.problems.reported }

// FindProblem returns the most urgent problem that blocks task id, or nil.
func (s *Session) FindProblem(id model.ID) *check.Problem { return s.problems.problemByTaskID[id] }

// FindProblemTask returns the first task in problem.Tasks, or nil.
func (s *Session) FindProblemTask(problem *check.Problem) *model.Task {
	if problem == nil || len(problem.Tasks) == 0 {
		return nil
	}
	return s.Graph.Task(problem.Tasks[0])
}

// DismissProblem hides problem until it recurs.
func (s *Session) DismissProblem(problem *check.Problem) {
	s.problems.stateByKey[problem.Key()] = problemState{isDismissed: true}
	s.problems.isStale = true
	s.problems.throttledUntil = time.Time{}
}

func (s *Session) checkProblems() (notification i18n.Message) {
	tracker := &s.problems
	now := time.Now()
	if !tracker.isStale || !s.State.IsLoaded || now.Before(tracker.throttledUntil) {
		return notification
	}
	input := s.State.BuildCheckInput(s.Projection, s.Now())
	input.IncludeHints = !s.IsReplay()
	notification = tracker.updateProblems(s.ensureChecker().FindProblems(input), now, s.IsEditable())
	switch {
	case !tracker.nextCheckTime.IsZero():
	case slices.ContainsFunc(s.allCards[RunningColumn], hasTimeout):
		tracker.nextCheckTime = now.Add(time.Second)
	case len(s.State.Transports.ListWatchDirs()) > 0 && !s.IsFinished():
		tracker.nextCheckTime = now.Add(teamPollInterval)
	}
	if elapsed := s.MeasureElapsed(now); elapsed > checkThrottleThreshold {
		tracker.throttledUntil = now.Add(elapsed * checkThrottleFactor)
	}
	isStatusOld := time.Until(s.status.expiresAt) < statusDuration-transientGracePeriod
	if !notification.IsZero() && !s.status.IsError && isStatusOld {
		s.ClearStatus() // the status message may be out of date
	}
	isAllDone := s.IsFinished()
	if isAllDone && !tracker.isAllDone && s.Progress().Done > 0 {
		notification = i18n.BoardAllDone(s.Progress().Done)
	}
	if !tracker.hasChecked {
		notification = i18n.Message{} // do not notify about the state at startup
	}
	tracker.isStale = false
	tracker.hasChecked = true
	tracker.isAllDone = isAllDone
	return notification
}

func hasTimeout(n *model.Node) bool { return n.Task.Timeout > 0 }

// updateProblems reports the detected problems whose grace period has ended, and returns the message of the first newly
// reported one.
func (t *problemTracker) updateProblems(detected []check.Problem, now time.Time, canDeliver bool) (notification i18n.Message) {
	stateByKey := make(map[string]problemState, len(detected))
	t.reported = detected[:0]
	t.nextCheckTime = time.Time{}
	for _, problem := range detected {
		key := problem.Key()
		state, isKnown := t.stateByKey[key]
		switch {
		case isKnown:
		case problem.Kind == check.MessageQueued && canDeliver:
			state.reportAfter = now.Add(deliveryGracePeriod)
		case t.hasChecked && slices.Contains(transientKinds, problem.Kind):
			state.reportAfter = now.Add(transientGracePeriod)
		}
		switch {
		case now.Before(state.reportAfter):
			t.nextCheckTime = now.Add(transientGracePeriod / 4)
		case !state.isDismissed:
			if !state.isReported && notification.IsZero() {
				notification = problem.Message
			}
			state.isReported = true
			t.reported = append(t.reported, problem)
		}
		stateByKey[key] = state
	}
	t.stateByKey = stateByKey
	t.problemByTaskID = make(map[model.ID]*check.Problem, len(t.reported))
	for i := range slices.Backward(t.reported) {
		for _, id := range listBlockedIDs(&t.reported[i]) {
			t.problemByTaskID[id] = &t.reported[i]
		}
	}
	return notification
}

// listBlockedIDs returns the IDs of the tasks that problem blocks, excluding those that it only references.
func listBlockedIDs(problem *check.Problem) []model.ID {
	if problem.Kind == check.Cycle {
		return problem.Tasks
	}
	return problem.Tasks[:min(1, len(problem.Tasks))]
}
