package summary_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"taskboard/internal/i18n"
	"taskboard/internal/summary"
	"taskboard/model"
	"taskboard/model/check"
	"taskboard/model/history"
)

var startTime = time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)

func timeAtMinute(n int) time.Time { return startTime.Add(time.Duration(n) * time.Minute) }

// planFixture is a task graph whose changes are also recorded in a history projection.
type planFixture struct {
	graph      *model.Graph
	projection *history.Projection
}

func newPlanFixture() planFixture {
	return planFixture{graph: model.NewGraph(), projection: history.NewProjection()}
}

func (r planFixture) recordTask(minute int, source history.Source, id model.ID, status model.Status, owner string, blockers ...model.ID) {
	t := &model.Task{ID: id, Subject: "Task " + string(id), Status: status, Owner: owner, BlockedBy: blockers, ModTime: timeAtMinute(minute)}
	e := history.Event{ID: id, At: timeAtMinute(minute), Source: source, Task: t}
	if source == history.SourceScan {
		e = history.NewScanEvent(id, r.graph.Task(id), t, timeAtMinute(1000))
	}
	r.projection.Apply(&e)
	r.graph.Apply(model.Change{ID: id, Task: t})
}

func (r planFixture) listProblems() []check.Problem {
	return check.New(r.graph, model.Rules{}).FindProblems(check.Input{Now: timeAtMinute(100)})
}

func assertString(t *testing.T, got fmt.Stringer, expected string) {
	t.Helper()
	if got.String() != expected {
		t.Errorf("got %q, expected %q", got, expected)
	}
}

func TestStatusExcludesCancelledTasksAndTombstones(t *testing.T) {
	g := model.NewGraph(
		&model.Task{ID: "1", Status: model.Completed},
		&model.Task{ID: "2", Status: model.Cancelled},
		&model.Task{ID: "3", Status: model.Cancelled, IsTombstone: true, IsHidden: true},
		&model.Task{ID: "4", Status: model.InProgress},
		&model.Task{ID: "5", Status: model.Failed},
		&model.Task{ID: "6", Status: model.Pending},
	)
	status := summary.CountTasks(g, model.Rules{}, 1)
	if status != (summary.Status{DoneCount: 1, TotalCount: 4, ActiveCount: 1, ReadyCount: 1, FailedCount: 1, CancelledCount: 1, ProblemCount: 1}) {
		t.Errorf("unexpected status counts: %+v", status)
	}
	assertString(t, status.FormatLine(false), "1/4 · 1 active · !1")
	assertString(t, status.FormatLine(true), "1/4 | 1 active | !1")
	assertString(t, summary.CountTasks(model.NewGraph(), model.Rules{}, 0).FormatLine(false), "")
}

// newRetriedPlanFixture returns a plan with the chain 1 -> 2 -> 4, an edge removed on completion, and one retry of task
// 2.
func newRetriedPlanFixture() planFixture {
	r := newPlanFixture()
	r.recordTask(0, history.SourceUser, "1", model.Pending, "")
	r.recordTask(0, history.SourceUser, "2", model.Pending, "", "1")
	r.recordTask(0, history.SourceUser, "3", model.Pending, "")
	r.recordTask(0, history.SourceUser, "4", model.Pending, "", "2")
	r.recordTask(0, history.SourceUser, "5", model.Cancelled, "")
	r.recordTask(5, history.SourceWatch, "1", model.InProgress, "ada")
	r.recordTask(6, history.SourceWatch, "3", model.InProgress, "bo")
	r.recordTask(15, history.SourceWatch, "1", model.Completed, "ada")
	r.recordTask(15, history.SourceWatch, "2", model.Pending, "")
	r.recordTask(16, history.SourceWatch, "2", model.InProgress, "cy")
	r.recordTask(20, history.SourceUser, "2", model.Pending, "")
	r.recordTask(21, history.SourceWatch, "2", model.InProgress, "ada")
	r.recordTask(30, history.SourceWatch, "2", model.Completed, "ada")
	r.recordTask(30, history.SourceWatch, "4", model.InProgress, "bo")
	r.recordTask(50, history.SourceWatch, "3", model.Completed, "bo")
	return r
}

func TestSummaryIncludesRemovedEdgesRetriesAndInterventions(t *testing.T) {
	r := newRetriedPlanFixture()
	r.recordTask(70, history.SourceWatch, "4", model.Completed, "bo")
	s := summary.SummarisePlan(r.graph, r.projection, time.Time{})
	assertString(t, s.FormatHeadline(), "4 tasks done in 1h 5m, 1 cancelled")
	assertString(t, s.FormatRetriesAndInterventions(), "1 retry, 1 intervention")
	assertString(t, s.FormatChainLength(), "3 tasks, 1h 3m")
	if !slices.Equal(s.ChainIDs(), []model.ID{"1", "2", "4"}) {
		t.Errorf("ChainIDs() = %v, expected [1 2 4]", s.ChainIDs())
	}
	var workerStats []i18n.Message
	for _, w := range s.Workers {
		workerStats = append(workerStats, i18n.JoinClauses(w.DisplayName(), w.FormatStats()))
	}
	assertString(t, i18n.JoinStatements(workerStats...), "ada, 2 tasks, 19m; bo, 2 tasks, 1h 24m; cy, 0 tasks, 4m")
	assertString(t, summary.SummarisePlan(r.graph, r.projection, timeAtMinute(60)).FormatHeadline(), "1 task done in 40m")
}

func TestSummaryMarksEstimatedDurations(t *testing.T) {
	r := newRetriedPlanFixture()
	r.recordTask(70, history.SourceScan, "4", model.Completed, "bo")
	assertString(t, summary.SummarisePlan(r.graph, r.projection, time.Time{}).FormatHeadline(), "4 tasks done in ~1h 5m, 1 cancelled")
	assertString(t, summary.SummarisePlan(r.graph, nil, time.Time{}).FormatHeadline(), "4 tasks done in ~55m, 1 cancelled")
}

func TestLongestChainTerminatesOnCycle(t *testing.T) {
	r := newPlanFixture()
	r.recordTask(1, history.SourceWatch, "1", model.Completed, "", "2")
	r.recordTask(2, history.SourceWatch, "2", model.Completed, "", "1")
	if chain := summary.SummarisePlan(r.graph, r.projection, time.Time{}).LongestChain; len(chain) != 2 {
		t.Errorf("len(chain) = %d, expected 2", len(chain))
	}
}

func TestChangesIncludeOnlyEventsAfterLastVisit(t *testing.T) {
	r := newRetriedPlanFixture()
	r.recordTask(51, history.SourceWatch, "6", model.Pending, "", "5")
	visit := summary.NewVisit(r.listProblems(), timeAtMinute(60))
	assertString(t, summary.ComputeChangesSince(visit, r.graph, r.projection, r.listProblems()).FormatLine(r.graph, timeAtMinute(180)), "")

	r.recordTask(70, history.SourceScan, "4", model.Completed, "bo")
	r.recordTask(71, history.SourceScan, "7", model.Failed, "")
	r.recordTask(72, history.SourceScan, "8", model.Pending, "", "99")
	r.recordTask(73, history.SourceScan, "9", model.Cancelled, "")
	assertString(t, summary.ComputeChangesSince(visit, r.graph, r.projection, r.listProblems()).FormatLine(r.graph, timeAtMinute(180)),
		"Since your last visit 2h ago: task 7 failed; task 8 stalled; 1 task finished (by file times)")
	assertString(t, summary.ComputeChangesSince(summary.Visit{}, r.graph, r.projection, r.listProblems()).FormatLine(r.graph, timeAtMinute(180)), "")
}
