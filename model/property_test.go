package model_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	. "taskboard/model"
	"taskboard/model/check"
	. "taskboard/model/internal/modeltest"

	"pgregory.net/rapid"
)

func formatGraphStructure(g *Graph) string {
	var lines []string
	for _, id := range ParseIDs("1,2,3,4,5,6,10") {
		n := g.Node(id)
		if n == nil {
			continue
		}
		lines = append(lines, fmt.Sprint(id, n.Task != nil, CollectIDs(n.Blockers), CollectIDs(n.Dependents), n.IsReady()))
		for _, linked := range slices.Concat(n.Blockers, n.Dependents) {
			if g.Node(linked.ID) != linked {
				lines = append(lines, "detached node "+string(linked.ID))
			}
		}
	}
	slices.Sort(lines)
	return fmt.Sprint(CollectIDs(g.Nodes()), lines)
}

func TestIncrementalUpdateEqualsRebuild(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		fixture := NewFixtureFromTasks(Rules{RemovesCompletedBlockers: rapid.Bool().Draw(t, "erases")}, nil)
		checker := check.New(fixture.Graph, fixture.Rules)
		input := check.Input{Now: Epoch.Add(time.Hour), IncludeHints: true}
		for range 20 {
			var changes []Change
			before := map[ID]*Task{}
			for _, id := range rapid.SliceOfNDistinct(IDGenerator, 1, 3, rapid.ID).Draw(t, "ids") {
				next := DrawTask(t, id)
				switch before[id] = fixture.Graph.Task(id); rapid.IntRange(0, 4).Draw(t, "kind") {
				case 0:
					next = nil
				case 1, 2:
					if before[id] != nil {
						next.BlockedBy, next.Blocks = before[id].BlockedBy, before[id].Blocks
					}
				}
				changes = append(changes, Change{id, next})
			}
			fixture.Graph.Apply(changes...)
			for _, c := range changes {
				checker.MarkChanged(c.ID, before[c.ID])
			}
			rebuilt := NewGraph(fixture.Tasks()...)
			AssertEqual(t, formatGraphStructure(fixture.Graph), formatGraphStructure(rebuilt))
			AssertEqual(t, fmt.Sprint(checker.FindProblems(input)), fmt.Sprint(check.New(rebuilt, fixture.Rules).FindProblems(input)))
		}
	})
}

// isInCycle reports, by brute-force search, whether start depends on itself through nodes for which canTraverse is
// true.
func isInCycle(start *Node, canTraverse func(*Node) bool) bool {
	seen := map[*Node]bool{}
	var walk func(*Node) bool
	walk = func(n *Node) bool {
		if seen[n] || !canTraverse(n) {
			return false
		}
		seen[n] = true
		return slices.ContainsFunc(n.Blockers, func(b *Node) bool { return b == start || walk(b) })
	}
	return walk(start)
}

func TestCyclicComponentsMatchBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var tasks []*Task
		for _, id := range ParseIDs("1,2,3,4,5,10") {
			tasks = append(tasks, DrawTask(t, id))
		}
		g := NewGraph(tasks...)
		cyclicNodes := slices.Concat(g.FindCyclicComponents()...)
		for _, n := range g.Nodes() {
			AssertEqual(t, slices.Contains(cyclicNodes, n), isInCycle(n, (*Node).IsUnfinished))
		}
		for _, cycle := range g.FindCycles() {
			AssertEqual(t, cycle[0], cycle[len(cycle)-1])
			for i, id := range cycle[1:] {
				AssertEqual(t, g.Node(id).IsBlockerOf(cycle[i]), true)
			}
		}
	})
}

// drawAcyclicFixture generates a random acyclic plan, in a state that the format's agents could have written.
func drawAcyclicFixture(t *rapid.T) *Fixture {
	var tasks []*Task
	hasBlocks := rapid.Bool().Draw(t, "hasBlocks")
	for _, id := range ParseIDs("1,2,3,4,5,6,10") {
		tasks = append(tasks, &Task{ID: id, Subject: "Task " + string(id), Status: Pending, HasBlocks: hasBlocks, ModTime: Epoch})
	}
	fixture := NewFixtureFromTasks(Rules{RemovesCompletedBlockers: rapid.Bool().Draw(t, "erases")}, tasks)
	for range 8 {
		_, _ = fixture.TryApply(Block{IDGenerator.Draw(t, "task"), []ID{IDGenerator.Draw(t, "blocker")}})
	}
	return fixture
}

func drawEdit(t *rapid.T) Edit {
	id, otherIDs := IDGenerator.Draw(t, "id"), rapid.SliceOfN(IDGenerator, 0, 2).Draw(t, "others")
	return rapid.SampledFrom([]Edit{
		newCompleteEdit(id), newCompleteEdit(id), newReopenEdit(id), newReopenEdit(id), SetStatus{ID: id, Status: InProgress, Force: true}, Block{id, otherIDs}, Block{id, otherIDs}, Unblock{id, otherIDs},
		Create{Subject: "New", BlockedBy: otherIDs}, Delete{ID: id}, Release{id}, ReleaseOwner{"ada"}, Assign{id, "ada"},
		AddNote{ID: id, Text: "Hello"}, Amend{ID: id, Priority: new(High)}, RemoveCompletedBlockers{id},
		Hold{id}, Resume{id}, HoldAll{}, ResumeAll{}, Fail{ID: id, Reason: "Broke"}, Retry{id}, Ask{id, "Why?"}, Answer{ID: id, Text: "So"}, EndPause{},
		Delete{id, Reconnect}, Delete{id, Cascade}, Cancel{ID: id, Dependents: Reconnect}, Cancel{ID: id, Dependents: Cascade},
		Create{Subject: "Between", BlockedBy: []ID{id}, Blocks: otherIDs}, Import{newImportItem("b", "a"), newImportItem("a", string(id))},
	}).Draw(t, "edit")
}

// isStartableByAgents applies the format's own start condition, which can differ from IsReady.
func isStartableByAgents(fixture *Fixture, id ID) bool {
	n := fixture.Graph.Node(id)
	return n != nil && n.IsReady() && (!fixture.Rules.RemovesCompletedBlockers || len(n.Blockers) == 0)
}

func TestEditsPreserveGraphInvariants(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		fixture := drawAcyclicFixture(t)
		var history []Outcome
		for range 25 {
			edit := drawEdit(t)
			if len(history) > 0 && rapid.IntRange(0, 3).Draw(t, "undo") == 0 {
				edit = Revert{rapid.SampledFrom(history).Draw(t, "earlier")}
			}
			before, partial := fixture.String(), NewFixtureFromTasks(fixture.Rules, fixture.Tasks())
			outcome, err := fixture.TryApply(edit)
			if err != nil {
				AssertEqual(t, fixture.String(), before)
				continue
			}
			history = append(history, outcome)
			assertStepsAreInterruptSafe(t, partial, fixture, outcome)
			for _, n := range fixture.Graph.Nodes() {
				if isInCycle(n, func(*Node) bool { return true }) {
					t.Fatalf("%+v made a cycle: %s", edit, fixture)
				}
			}
			for _, p := range check.New(fixture.Graph, fixture.Rules).FindProblems(check.Input{Now: Epoch}) {
				if p.Kind == check.MissingBlocker && fixture.Graph.Task(p.Tasks[1]) == nil || p.Kind == check.StaleBlocker {
					t.Fatalf("%+v left %s", edit, p.Message)
				}
			}
		}
	})
}

// assertStepsAreInterruptSafe replays outcome.Steps on partial. No task may be ready after an intermediate step unless
// it is ready before or after the whole edit.
func assertStepsAreInterruptSafe(t *rapid.T, partial, after *Fixture, outcome Outcome) {
	wasReady := map[ID]bool{}
	var unblockedIDs []ID
	for _, n := range partial.Graph.Nodes() {
		wasReady[n.ID] = n.IsReady()
		if finalNode := after.Graph.Node(n.ID); n.Task.Status == Pending && !n.Task.HasSentinelOwner && !n.IsReady() && finalNode != nil && finalNode.IsReady() {
			unblockedIDs = append(unblockedIDs, n.ID)
		}
	}
	AssertEqual(t, JoinIDs(outcome.UnblockedIDs), JoinIDs(unblockedIDs))
	for _, step := range outcome.Steps {
		AssertEqual(t, step.Before, partial.Graph.Task(step.ID))
		partial.Graph.Apply(Change{step.ID, step.After})
		for _, n := range partial.Graph.Nodes() {
			if isStartableByAgents(partial, n.ID) && !wasReady[n.ID] && !isStartableByAgents(after, n.ID) {
				t.Fatalf("stopping %q at %s unblocks %s prematurely: %s", outcome.Summary, step.ID, n.ID, partial)
			}
		}
	}
}

func TestSequenceEqualsIndividualEdits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sequential := drawAcyclicFixture(t)
		batched := NewFixtureFromTasks(sequential.Rules, sequential.Tasks())
		var sequence Sequence
		for range 8 {
			edit := drawEdit(t)
			if _, err := sequential.TryApply(edit); err == nil {
				sequence = append(sequence, edit)
			}
		}
		batched.MustApply(t, sequence)
		AssertEqual(t, batched.String(), sequential.String())
	})
}

// formatState serializes the fixture's tasks for comparison, ignoring the order of RemovedBlockers.
func formatState(fixture *Fixture) (state string) {
	for _, t := range fixture.Tasks() {
		sorted := *t
		sorted.RemovedBlockers = slices.Sorted(slices.Values(t.RemovedBlockers))
		state += fmt.Sprintf("%s %q %v; ", FormatTask(&sorted), t.Description, t.ClaimedAt.IsZero())
	}
	return state
}

func TestUndoAndRedoRestoreEveryState(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		fixture := drawAcyclicFixture(t)
		states := []string{formatState(fixture)}
		var outcomes []Outcome
		for range 10 {
			if outcome, err := fixture.TryApply(Sequence(rapid.SliceOfN(rapid.Custom(drawEdit), 1, 3).Draw(t, "edits"))); err == nil {
				outcomes, states = append(outcomes, outcome), append(states, formatState(fixture))
			}
		}
		for i := range slices.Backward(outcomes) {
			outcomes[i] = fixture.MustApply(t, Revert{outcomes[i]})
			AssertEqual(t, formatState(fixture), states[i])
		}
		for i, undo := range outcomes {
			fixture.MustApply(t, Revert{undo})
			AssertEqual(t, formatState(fixture), states[i+1])
		}
	})
}

// drawBatch generates edits of one kind for several tasks.
func drawBatch(t *rapid.T) (batch Sequence) {
	otherIDs := []ID{IDGenerator.Draw(t, "other")}
	policy := rapid.SampledFrom([]DependentPolicy{KeepDependents, Reconnect, Cascade}).Draw(t, "policy")
	kindIndex := rapid.IntRange(0, 5).Draw(t, "kind")
	for _, id := range rapid.SliceOfNDistinct(IDGenerator, 2, 7, rapid.ID).Draw(t, "ids") {
		batch = append(batch, []Edit{
			SetStatus{ID: id, Status: Completed, Force: true}, newReopenEdit(id), Delete{id, policy}, Cancel{ID: id, Dependents: policy}, Block{id, otherIDs}, Unblock{ID: id},
		}[kindIndex])
	}
	return batch
}

// formatUnfinishedTasks serializes the unfinished tasks with sorted blockers.
func formatUnfinishedTasks(fixture *Fixture) (state string) {
	for _, t := range fixture.Tasks() {
		if !t.Status.IsFinished() {
			state += fmt.Sprintln(t.ID, t.Status, slices.Sorted(slices.Values(t.BlockedBy)))
		}
	}
	return state
}

func TestBatchIsInterruptSafeAndEqualsIndividualEdits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		fixture := drawAcyclicFixture(t)
		for range 4 {
			batch := drawBatch(t)
			before := formatState(fixture)
			partial, sequential := NewFixtureFromTasks(fixture.Rules, fixture.Tasks()), NewFixtureFromTasks(fixture.Rules, fixture.Tasks())
			outcome, err := fixture.TryApply(batch)
			if err != nil {
				continue
			}
			assertStepsAreInterruptSafe(t, partial, fixture, outcome)
			// Reconnecting one task at a time through a finished task depends on the order.
			isOrderDependent := slices.ContainsFunc(sequential.Tasks(), func(task *Task) bool { return task.Status.IsFinished() && len(task.BlockedBy) > 0 })
			for _, edit := range batch {
				_, _ = sequential.TryApply(edit) // a cascade may already have deleted the task
			}
			if !isOrderDependent {
				AssertEqual(t, formatUnfinishedTasks(fixture), formatUnfinishedTasks(sequential))
			}
			undo := partial.MustApply(t, Revert{outcome})
			AssertEqual(t, formatState(partial), before)
			assertStepsAreInterruptSafe(t, NewFixtureFromTasks(fixture.Rules, fixture.Tasks()), partial, undo)
		}
	})
}
