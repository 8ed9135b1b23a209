package diagram

import (
	"math"
)

// sorter computes a topological order that keeps few lanes open at once. It uses only IDs and edges, so the row order
// is stable across status changes.
type sorter struct {
	*flatGraph
	rows         []vertex
	states       []sortState
	openVertices []vertex // emitted vertices that may have unemitted dependents, newest last
	queue        []vertex
	// openLaneCount is the current number of open lanes, peakLaneCount its maximum, and totalLaneCount its sum over all
	// rows.
	openLaneCount, peakLaneCount, totalLaneCount int
	// laneLimit aborts the sort once peakLaneCount exceeds it, because an earlier strategy was narrower.
	laneLimit int
}

type sortState struct {
	// pendingBlockerCount and pendingDependentCount count the neighbours that have no row yet.
	pendingBlockerCount, pendingDependentCount int32
	// nextDependentIndex is the number of this vertex's dependents that visitNextDependent has visited.
	nextDependentIndex   int32
	isVisited, isEmitted bool
}

// A sortStrategy selects the next vertex when every candidate would open a new lane.
type sortStrategy int

const (
	// byID uses ID order, which is best for plans whose tasks were created in execution order.
	byID sortStrategy = iota
	// newestLane is depth-first, which is best for trees and disconnected subgraphs.
	newestLane
	// oldestLane is breadth-first, which is best for densely connected graphs regardless of ID order.
	oldestLane
)

// largePlanThreshold is the node count above which the first order that needs fewer than defaultMaxLanes lanes is
// accepted.
const largePlanThreshold = 1000

// computeRowOrder tries each sortStrategy and returns the order that uses the fewest lanes.
func computeRowOrder(g *flatGraph, omitted []bool) []vertex {
	best := &sorter{peakLaneCount: math.MaxInt, totalLaneCount: math.MaxInt}
	for _, strategy := range []sortStrategy{byID, newestLane, oldestLane} {
		attempt := newSorter(g, omitted, best.peakLaneCount)
		attempt.sortVertices(strategy)
		if attempt.isNarrowerThan(best) {
			best = attempt
		}
		isAcceptable := len(g.nodes) > largePlanThreshold && best.peakLaneCount < defaultMaxLanes
		if best.peakLaneCount <= 1 || isAcceptable {
			break
		}
	}
	return best.rows
}

func newSorter(g *flatGraph, omitted []bool, laneLimit int) *sorter {
	s := &sorter{
		flatGraph: g,
		rows:      make([]vertex, 0, len(g.nodes)),
		states:    make([]sortState, len(g.nodes)),
		laneLimit: laneLimit,
	}
	for v := range vertex(len(g.nodes)) {
		s.states[v] = sortState{
			pendingBlockerCount:   int32(len(g.blockers.neighbours(v))),
			pendingDependentCount: int32(len(g.dependents.neighbours(v))),
			isEmitted:             omitted[v],
		}
	}
	return s
}

func (s *sorter) isNarrowerThan(other *sorter) bool {
	if s.peakLaneCount != other.peakLaneCount {
		return s.peakLaneCount < other.peakLaneCount
	}
	return s.totalLaneCount < other.totalLaneCount
}

func (s *sorter) sortVertices(strategy sortStrategy) {
	for v := range vertex(len(s.nodes)) {
		s.visitVertex(v)
		for strategy != byID && len(s.openVertices) > 0 && s.peakLaneCount <= s.laneLimit {
			s.advanceOpenLane(strategy)
		}
	}
}

// advanceOpenLane visits the next dependent in the lane that strategy selects, or removes the lane from openVertices if
// it has none.
func (s *sorter) advanceOpenLane(strategy sortStrategy) {
	newestIndex := len(s.openVertices) - 1
	if strategy == newestLane && !s.visitNextDependent(s.openVertices[newestIndex]) {
		s.openVertices = s.openVertices[:newestIndex]
	}
	if strategy == oldestLane && !s.visitNextDependent(s.openVertices[0]) {
		s.openVertices = s.openVertices[1:]
	}
}

// visitNextDependent visits v's next dependent, and reports whether v had a pending one.
func (s *sorter) visitNextDependent(v vertex) bool {
	state := &s.states[v]
	if state.pendingDependentCount == 0 {
		return false
	}
	state.nextDependentIndex++
	s.visitVertex(s.dependents.neighbours(v)[state.nextDependentIndex-1])
	return true
}

// visitVertex emits v after its transitive blockers. A blocker that is already being visited closes a cycle and is
// skipped.
func (s *sorter) visitVertex(v vertex) {
	state := &s.states[v]
	if state.isVisited || state.isEmitted || s.peakLaneCount > s.laneLimit {
		return
	}
	state.isVisited = true
	// Visit blockers that have no pending blockers last, so that their lanes are short.
	for _, b := range s.blockers.neighbours(v) {
		if s.states[b].pendingBlockerCount > 0 {
			s.visitVertex(b)
		}
	}
	for _, b := range s.blockers.neighbours(v) {
		s.visitVertex(b)
	}
	s.queue = append(s.queue[:0], v)
	for i := 0; i != len(s.queue); i++ { // emitVertex appends to the queue during the loop
		s.emitVertex(s.queue[i])
	}
}

// emitVertex assigns the next row to v, and enqueues the vertices that can now be emitted without increasing the lane
// count.
func (s *sorter) emitVertex(v vertex) {
	if s.states[v].isEmitted {
		return
	}
	s.states[v].isEmitted = true
	s.rows = append(s.rows, v)
	for _, b := range s.blockers.neighbours(v) {
		state := &s.states[b]
		state.pendingDependentCount--
		if state.pendingDependentCount == 0 && state.isEmitted && b != v {
			s.openLaneCount--
		}
	}
	for _, d := range s.dependents.neighbours(v) {
		state := &s.states[d]
		state.pendingBlockerCount--
		if state.pendingBlockerCount == 0 && state.pendingDependentCount == 0 {
			s.queue = append(s.queue, d)
		}
	}
	if s.states[v].pendingDependentCount > 0 {
		s.openVertices = append(s.openVertices, v)
		s.openLaneCount++
		s.enqueueLastDependent(v)
	}
	s.peakLaneCount = max(s.peakLaneCount, s.openLaneCount)
	s.totalLaneCount += s.openLaneCount
	for _, b := range s.blockers.neighbours(v) {
		s.enqueueLastDependent(b)
	}
}

// enqueueLastDependent enqueues v's only pending dependent, if that dependent has no pending blockers.
func (s *sorter) enqueueLastDependent(v vertex) {
	if s.states[v].pendingDependentCount != 1 {
		return
	}
	for _, d := range s.dependents.neighbours(v) {
		if state := s.states[d]; !state.isEmitted && state.pendingBlockerCount == 0 {
			s.queue = append(s.queue, d)
		}
	}
}
