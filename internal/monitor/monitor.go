// Package monitor reports the problems that delay a command which waits for tasks.
package monitor

import (
	"context"
	"sync"
	"time"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/model/check"
	"taskboard/model/history"
	"taskboard/store"
)

// pollBackoffFactor is the minimum ratio of sleep time to poll time. It limits CPU usage on large plans.
const pollBackoffFactor = 20

// minPollInterval is the minimum interval between polls, and the minimum duration of a problem before it is reported.
const minPollInterval = time.Second

// idlePollInterval is the interval between polls while no task changes.
const idlePollInterval = 2 * time.Second

// waitMonitor reports the problems that prevent the awaited tasks from becoming ready.
type waitMonitor struct {
	store      *store.Store
	awaitedIDs []model.ID
	onProblem  func(i18n.Message)
	// revision is the store.Snapshot.Revision of the last poll.
	revision int
	// projection, checker and requirements are cached until a task changes.
	projection   *history.Projection
	checker      *check.Checker
	requirements *check.DependencySet
	// reportedByKey maps the key of each problem found by the last poll to whether it has been reported.
	reportedByKey map[string]bool
}

// Start calls onProblem once for each hold or problem that affects the tasks in awaitedIDs or their
// dependencies. An empty awaitedIDs means all tasks. The store must be watching. onProblem is not called after stop
// returns.
func Start(ctx context.Context, s *store.Store, awaitedIDs []model.ID, onProblem func(i18n.Message)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	m := &waitMonitor{store: s, awaitedIDs: awaitedIDs, onProblem: onProblem}
	var wg sync.WaitGroup
	wg.Go(func() { m.run(ctx) })
	return func() {
		cancel()
		wg.Wait()
	}
}

// run polls until ctx is done. It also polls while no task changes, because elapsed time and team state can cause
// problems.
func (m *waitMonitor) run(ctx context.Context) {
	var lastPollTime time.Time
	hasUnconfirmed := false
	for interval := minPollInterval / 2; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(interval):
		}
		if hasUnconfirmed || m.hasPlanChanged() || time.Since(lastPollTime) >= idlePollInterval {
			lastPollTime = time.Now()
			hasUnconfirmed = m.reportProblems(m.pollProblems())
			interval = max(minPollInterval, pollBackoffFactor*time.Since(lastPollTime))
		}
	}
}

func (m *waitMonitor) hasPlanChanged() (changed bool) {
	m.store.ReadCached(func(snapshot store.Snapshot) { changed = snapshot.Revision != m.revision })
	return changed
}

func (m *waitMonitor) pollProblems() (problems []check.WaitProblem) {
	needsRebuild := m.checker == nil || m.hasPlanChanged()
	if needsRebuild {
		m.projection, _ = m.store.History().LoadProjection() // an unreadable history is ignored
	}
	m.store.ReadCached(func(snapshot store.Snapshot) {
		if needsRebuild {
			m.revision = snapshot.Revision
			m.store.History().ApplyUnrecordedChanges(m.projection, snapshot.Graph, snapshot.FileErrors)
			m.checker = check.New(snapshot.Graph, snapshot.Format.Rules())
			m.requirements = check.CollectDependencies(snapshot.Graph, snapshot.Format.Rules(), snapshot.FileErrors, m.resolveAwaitedNodes(snapshot))
		}
		problems = m.requirements.FilterProblems(m.checker.FindProblems(snapshot.BuildCheckInput(m.projection, time.Now())))
	})
	return problems
}

func (m *waitMonitor) resolveAwaitedNodes(snapshot store.Snapshot) (nodes []*model.Node) {
	if len(m.awaitedIDs) == 0 {
		return snapshot.Graph.Nodes()
	}
	for _, inputID := range m.awaitedIDs {
		if id, err := snapshot.Graph.FindTaskID(inputID, snapshot.FileErrors); err == nil {
			nodes = append(nodes, snapshot.Graph.Node(id))
		}
	}
	return nodes
}

// reportProblems reports the problems found by two consecutive polls, which filters out transient file states. It
// returns true if any problem has been found only once.
func (m *waitMonitor) reportProblems(problems []check.WaitProblem) (hasUnconfirmed bool) {
	reportedByKey := make(map[string]bool, len(problems))
	for _, problem := range problems {
		isReported, isConfirmed := m.reportedByKey[problem.Key]
		if isConfirmed && !isReported {
			m.onProblem(problem.Reason)
		}
		reportedByKey[problem.Key] = isConfirmed
		hasUnconfirmed = hasUnconfirmed || !isConfirmed
	}
	m.reportedByKey = reportedByKey
	return hasUnconfirmed
}
