package model_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	. "taskboard/model"
	"taskboard/model/check"
	"taskboard/model/history"
	. "taskboard/model/internal/modeltest"
)

// largePlanSize is large enough that a quadratic algorithm would time out.
const largePlanSize = 100_000

func formatTaskID(i int) ID { return ID(fmt.Sprintf("%d-of-the-plan", i)) }

func newLargeFixture(t *testing.T, size int, blockerRange func(i int) (from, to int)) *Fixture {
	t.Helper()
	if testing.Short() {
		t.Skip("a large plan")
	}
	tasks := make([]*Task, size)
	for i := range tasks {
		tasks[i] = &Task{ID: formatTaskID(i), Subject: "Step", Status: Pending, HasBlocks: true}
	}
	for i, dependent := range tasks {
		from, to := blockerRange(i)
		for _, blocker := range tasks[max(from, 0):to] {
			dependent.BlockedBy, blocker.Blocks = append(dependent.BlockedBy, blocker.ID), append(blocker.Blocks, dependent.ID)
		}
	}
	return NewFixtureFromTasks(EdgeRemovalRules, tasks)
}

// applyAndRevert applies edit and reverts it, updating a checker and a projection after each.
func applyAndRevert(t *testing.T, fixture *Fixture, edit Edit, expectedStepCount int) {
	t.Helper()
	checker, projection := check.New(fixture.Graph, fixture.Rules), history.NewProjection()
	for _, n := range fixture.Graph.Nodes() {
		projection.Apply(&history.Event{ID: n.ID, Source: history.SourceScan, Task: n.Task})
	}
	for range 2 {
		outcome := fixture.MustApply(t, edit)
		AssertEqual(t, len(outcome.Steps), expectedStepCount)
		for _, step := range outcome.Steps {
			checker.MarkChanged(step.ID, step.Before)
			projection.Apply(&history.Event{ID: step.ID, Source: history.SourceUser, Task: step.After})
		}
		AssertEqual(t, len(checker.FindProblems(check.Input{Projection: projection})), 0)
		edit = Revert{outcome}
	}
}

func TestLongChainScales(t *testing.T) {
	fixture := newLargeFixture(t, largePlanSize, func(i int) (int, int) { return i - 1, i })
	first, last := formatTaskID(0), formatTaskID(largePlanSize-1)
	fixture.AssertRejected(t, Block{first, []ID{last}}, "(99985 more)")
	for _, n := range fixture.Graph.Nodes() {
		AssertEqual(t, strings.HasSuffix(string(n.ID), fixture.Graph.ShortenID(n.ID)), true)
	}
	fixture.Graph.Apply(Change{first, &Task{ID: first, Status: Pending, BlockedBy: []ID{last}}})
	AssertEqual(t, len(fixture.Graph.FindCycles()[0]), largePlanSize+1)
}

func TestHighFanOutScales(t *testing.T) {
	// The hub depends on a long chain, which a separate search per edge would traverse repeatedly.
	const hubIndex = largePlanSize / 5
	fixture := newLargeFixture(t, 2*hubIndex, func(i int) (int, int) { return min(i-1, hubIndex), min(i, hubIndex+1) })
	applyAndRevert(t, fixture, SetStatus{ID: formatTaskID(hubIndex), Status: Completed, Force: true}, hubIndex)
	fixture.MustApply(t, SetStatus{ID: formatTaskID(hubIndex), Status: Completed, Force: true})
	AssertEqual(t, len(fixture.MustApply(t, newReopenEdit(formatTaskID(hubIndex))).Steps), hubIndex)
}

func TestHighFanInScales(t *testing.T) {
	const lastIndex = largePlanSize / 4
	fixture := newLargeFixture(t, lastIndex+1, func(i int) (int, int) { return 0, i / lastIndex * lastIndex })
	blockers := fixture.Graph.Task(formatTaskID(lastIndex)).BlockedBy
	applyAndRevert(t, fixture, Unblock{formatTaskID(lastIndex), blockers}, lastIndex+1)
	AssertEqual(t, len(fixture.MustApply(t, Create{Subject: "Ship", BlockedBy: blockers}).Steps), lastIndex+1)
}

func TestDenseGraphScales(t *testing.T) {
	const size = 300
	fixture := newLargeFixture(t, size, func(i int) (int, int) { return 0, i })
	fixture.AssertRejected(t, Block{formatTaskID(0), []ID{formatTaskID(size - 1)}}, "cycle")
	applyAndRevert(t, fixture, Delete{ID: formatTaskID(size / 2)}, size)
	fixture.Actor.Name = "al"
	AssertEqual(t, fixture.MustApply(t, Claim{}).Task, formatTaskID(0))
}

func TestBatchWritesEachTaskAtMostThreeTimes(t *testing.T) {
	const size = 200
	blockerRangeByShape := map[string]func(i int) (int, int){
		"chain":   func(i int) (int, int) { return i - 1, i },
		"ladder":  func(i int) (int, int) { return i - 2, i },
		"fan-in":  func(i int) (int, int) { return 0, i / (size - 1) * (size - 1) },
		"fan-out": func(i int) (int, int) { return 0, min(i, 1) },
	}
	buildersByName := map[string][]func(ID) Edit{
		"done and reopen": {func(id ID) Edit { return SetStatus{ID: id, Status: Completed, Force: true} }, newReopenEdit},
		"unblock and block": {
			func(id ID) Edit { return Unblock{ID: id} },
			func(id ID) Edit { return Block{id, []ID{formatTaskID(0)}} },
		},
	}
	for _, policy := range []DependentPolicy{KeepDependents, Reconnect, Cascade} {
		buildersByName[fmt.Sprint("cancel and delete ", policy)] = []func(ID) Edit{
			func(id ID) Edit { return Cancel{ID: id, Dependents: policy} },
			func(id ID) Edit { return Delete{id, policy} },
		}
	}
	for shape, blockerRange := range blockerRangeByShape {
		for name, builders := range buildersByName {
			t.Run(shape+"/"+name, func(t *testing.T) {
				fixture := newLargeFixture(t, size, blockerRange)
				for _, buildEdit := range builders {
					var batch Sequence
					for i := size - 2; i > 0; i-- {
						batch = append(batch, buildEdit(formatTaskID(i)))
					}
					var edit Edit = batch
					for range 3 { // the edit, its undo and its redo
						outcome := fixture.MustApply(t, edit)
						writeCountByID := map[ID]int{}
						for _, step := range outcome.Steps {
							writeCountByID[step.ID]++
							AssertEqual(t, writeCountByID[step.ID] <= 3, true)
						}
						edit = Revert{outcome}
					}
				}
			})
		}
	}
}

func TestPlanningStopsWhenCancelled(t *testing.T) {
	fixture := NewFixture(EdgeRemovalRules, "1; 2 <1; 3 <2")
	fixture.CheckCancelled = func() error { return context.Canceled }
	fixture.AssertRejected(t, Sequence{Delete{"1", Reconnect}, Delete{"2", Reconnect}}, "canceled")
	fixture.AssertRejected(t, Sequence{Hold{"1"}, Hold{"2"}}, "canceled")
}
