package check

import (
	"slices"
	"time"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/model/history"
	"taskboard/model/internal/lists"
)

// Checker finds the problems in a graph incrementally, rechecking only the tasks that may be affected.
type Checker struct {
	graph *model.Graph
	rules model.Rules
	// dirtyIDs is the set of tasks that have a problem, may develop one over time, or have not been checked yet.
	dirtyIDs    map[model.ID]bool
	cycles      [][]model.ID
	cyclesStale bool // cycles must be recomputed
}

// New returns a Checker for g. It scans the whole graph once.
func New(g *model.Graph, rules model.Rules) *Checker {
	c := &Checker{graph: g, rules: rules, dirtyIDs: map[model.ID]bool{}, cyclesStale: true}
	for _, n := range g.Nodes() {
		if c.needsCheck(n) {
			c.dirtyIDs[n.ID] = true
		}
	}
	return c
}

// MarkChanged records that the task id has changed in the graph; before is its previous state.
func (c *Checker) MarkChanged(id model.ID, before *model.Task) {
	n := c.graph.Node(id)
	after := c.graph.Task(id)
	c.dirtyIDs[id] = true
	sameState := before != nil && after != nil && before.IsHidden == after.IsHidden &&
		before.Status.IsFinished() == after.Status.IsFinished() && (before.Status == model.Completed) == (after.Status == model.Completed)
	if n != nil && !sameState {
		for _, dependent := range n.Dependents {
			c.dirtyIDs[dependent.ID] = true
		}
	}
	if sameState && slices.Equal(before.BlockedBy, after.BlockedBy) {
		return
	}
	oldBlockers, newBlockers := before.Blockers(), after.Blockers()
	for _, blocker := range lists.Subtract(oldBlockers, newBlockers...) {
		c.dirtyIDs[blocker] = true
	}
	mayFormCycle := after != nil && n.IsUnfinished() && len(n.Dependents) > 0 && n.HasUnmetBlockers() && (!sameState || len(lists.Subtract(newBlockers, oldBlockers...)) > 0)
	c.cyclesStale = c.cyclesStale || mayFormCycle || len(c.cycles) > 0
}

func (c *Checker) needsCheck(n *model.Node) bool {
	if n == nil || !n.IsVisible() {
		return false
	}
	if !n.IsUnfinished() {
		return n.Task.WasStartedDespiteHold()
	}
	return n.Task.HasOpenQuestion() || n.Task.WasUnheldByAgent() || n.Task.Status != model.Pending || n.Task.Owner != "" && n.IsReady() ||
		slices.ContainsFunc(n.Task.Blocks, func(id model.ID) bool { return !n.IsBlockerOf(id) }) ||
		slices.ContainsFunc(n.Blockers, func(b *model.Node) bool {
			return b.IsUnsatisfiable() || c.rules.RemovesCompletedBlockers && b.IsCompleted()
		})
}

// Source finds the problems that depend on state outside the plan, such as whether its agents are alive.
type Source interface {
	FindProblems(g *model.Graph, rules model.Rules, input Input) []Problem
}

// Input is the data, other than the graph, that problem detection depends on.
type Input struct {
	Now        time.Time
	FileErrors model.FileErrors
	// Projection may be nil.
	Projection *history.Projection
	// PartiallyDeletedIDs lists the tasks whose deletion by taskboard was interrupted. Edges to them are dangling and
	// safe to remove.
	PartiallyDeletedIDs []model.ID
	// HasInterruptedEdit is true if an edit was left partly written.
	HasInterruptedEdit bool
	// MismatchedFormatIDs lists the tasks that taskboard created in a format other than the agents'.
	MismatchedFormatIDs []model.ID
	// LiveRunNames lists the owners that will apply model.FinishCleanup to the tasks that they have completed.
	LiveRunNames []string
	// Source finds additional problems. It may be nil.
	Source Source
	// IncludeHints adds the problems that are inferred only from elapsed time.
	IncludeHints bool
}

// FindProblems returns all problems that require user action, most urgent first.
func (c *Checker) FindProblems(input Input) []Problem {
	s := scan{Input: input, graph: c.graph, rules: c.rules}
	s.checkInterruptedEdit()
	s.checkLostEdits()
	s.checkFileErrors()
	s.checkMismatchedFormats()
	if input.Source != nil {
		s.problems = append(s.problems, input.Source.FindProblems(c.graph, c.rules, input)...)
	}
	for _, cycle := range c.Cycles() {
		s.reportCycle(cycle)
	}
	for id := range c.dirtyIDs {
		n := c.graph.Node(id)
		if !c.needsCheck(n) {
			delete(c.dirtyIDs, id)
			continue
		}
		s.checkIgnoredHold(n.Task)
		if !n.IsUnfinished() {
			continue
		}
		s.checkUnsatisfiableBlockers(n)
		s.checkStaleBlockers(n)
		s.checkOneSidedEdges(n)
		s.checkStatus(n)
		s.checkAge(n)
	}
	slices.SortStableFunc(s.problems, compareByUrgency)
	return s.problems
}

// scan holds the state of one FindProblems call.
type scan struct {
	Input
	graph    *model.Graph
	rules    model.Rules
	problems []Problem
}

func (s *scan) addProblem(p Problem) { s.problems = append(s.problems, p) }

func (s *scan) formatID(id model.ID) string { return s.graph.ShortenID(id) }

// checkInterruptedEdit reports a partially written edit. Its repair is a no-op edit, because every edit first runs the
// recovery.
func (s *scan) checkInterruptedEdit() {
	if s.HasInterruptedEdit {
		s.addProblem(Problem{
			Kind:        InterruptedEdit,
			Tasks:       []model.ID{},
			Message:     i18n.ProblemInterruptedEdit,
			Repair:      model.DeliverMessages{},
			RepairLabel: i18n.RepairFinishEdit,
			IsSafe:      true,
		})
	}
}

func (s *scan) checkFileErrors() {
	for _, fileErr := range s.FileErrors {
		p := Problem{Kind: Unreadable, Tasks: []model.ID{}, Message: i18n.AppendFullStop(fileErr.Message()), File: fileErr.File}
		if fileErr.Kind == model.DuplicateID {
			p.Kind = DuplicateID
		}
		if fileErr.ID != "" {
			p.Tasks = []model.ID{fileErr.ID}
		}
		s.addProblem(p)
	}
}

// Cycles returns the cached result of Graph.FindCycles, recomputing it if it is stale.
func (c *Checker) Cycles() [][]model.ID {
	if c.cyclesStale {
		c.cycles = c.graph.FindCycles()
		c.cyclesStale = false
	}
	return c.cycles
}
