// Package diagram lays out and renders a task graph, with blockers above dependents. A small graph can be drawn in
// layers; see Drawing. A Diagram supports any task count, with one task per row and the edges in vertical lanes on the
// left.
package diagram

import (
	"slices"

	"taskboard/model"
	"taskboard/model/history"
)

const (
	defaultMaxLanes = 16
	laneCapacity    = 64 // laneSet is a 64-bit mask
)

// Options selects the tasks to include in a diagram. The zero value includes all tasks.
type Options struct {
	// FocusID limits the diagram to this task and its transitive blockers and dependents. An unknown ID is ignored.
	FocusID model.ID
	// FoldDone omits finished tasks, except FocusID and those that still block an unfinished task.
	FoldDone bool
	// OmitImpliedEdges omits each edge that a longer path implies, unless there are more than 1000 rows.
	OmitImpliedEdges bool
	// Projection supplies the edges and completed tasks that agents removed. It may be nil.
	Projection *history.Projection
	// Rules determines which ready tasks the agents would not claim.
	Rules model.Rules
	// MaxLanes limits the width to 2*MaxLanes-1 cells. Zero means 16, and the maximum is 64.
	MaxLanes int
}

func (o Options) laneLimit() int {
	if o.MaxLanes <= 0 {
		return defaultMaxLanes
	}
	return min(o.MaxLanes, laneCapacity)
}

// Diagram is a graph laid out in rows. It must be recomputed when the graph changes.
type Diagram struct {
	// FormatOwner returns the name to write for a task's owner. If it is nil, Task.Owner is written.
	FormatOwner func(*model.Task) string

	flatGraph
	graph        *model.Graph
	rules        model.Rules
	foldedCount  int
	rows         []vertex
	positions    []position // indexed by vertex
	lanes        [][]vertex // for each lane, the vertices that occupy it, from top to bottom
	criticalPath []vertex
}

// position is the location of a vertex in the diagram.
type position struct {
	row int32 // noIndex if the vertex is omitted
	// laneEndRow is the last row of the vertex's lane, or row if it has no lane.
	laneEndRow int32
	// nextCriticalRow is the row of the next vertex on the critical path, if any.
	nextCriticalRow       int32
	lane                  uint8
	isCritical, isInCycle bool
}

// ComputeLayout lays out g in time linear in the number of tasks and edges.
func ComputeLayout(g *model.Graph, options Options) *Diagram {
	d := &Diagram{flatGraph: newFlatGraph(g, options.Projection), graph: g, rules: options.Rules}
	omitted, foldedCount := d.filterVertices(options)
	d.foldedCount = foldedCount
	d.rows = computeRowOrder(&d.flatGraph, omitted)
	if options.OmitImpliedEdges && len(d.rows) <= largePlanThreshold && d.removeImpliedEdges(d.rows) {
		d.rows = computeRowOrder(&d.flatGraph, omitted)
	}
	d.positions = make([]position, len(d.nodes))
	for v := range d.positions {
		d.positions[v].row = noIndex
	}
	for row, v := range d.rows {
		d.positions[v].row = int32(row)
	}
	d.assignLanes(options.laneLimit())
	d.markCriticalPath()
	d.markCycles()
	return d
}

// Len returns the number of rows.
func (d *Diagram) Len() int { return len(d.rows) }

// FindRowIndex returns the row of task id. ok is false if the task is not in the diagram.
func (d *Diagram) FindRowIndex(id model.ID) (row int, ok bool) {
	v, ok := d.vertexByID[id]
	if !ok || d.positions[v].row == noIndex {
		return 0, false
	}
	return int(d.positions[v].row), true
}

// Width returns the width of the lanes in cells, which is the same for every row.
func (d *Diagram) Width() int { return max(0, 2*len(d.lanes)-1) }

// FoldedCount returns the number of finished tasks omitted by Options.FoldDone.
func (d *Diagram) FoldedCount() int { return d.foldedCount }

// CriticalPath returns the longest chain of unfinished tasks in dependency order. It is empty if no unfinished task
// blocks another.
func (d *Diagram) CriticalPath() []model.ID {
	var ids []model.ID
	for _, v := range d.criticalPath {
		ids = append(ids, d.nodes[v].ID)
	}
	return ids
}

func (d *Diagram) markCriticalPath() {
	// Vertices in later rows still have chainLengths 0, so an edge that closes a cycle is never followed.
	chainLengths := make([]int32, len(d.nodes))
	findLongest := func(candidates []vertex) (best vertex, maxLength int32) {
		for _, v := range candidates {
			if chainLengths[v] > maxLength {
				best = v
				maxLength = chainLengths[v]
			}
		}
		return best, maxLength
	}
	predecessors := make([]vertex, len(d.nodes))
	for _, v := range d.rows {
		if d.isUnfinished[v] {
			blocker, maxLength := findLongest(d.blockers.neighbours(v))
			predecessors[v] = blocker
			chainLengths[v] = maxLength + 1
		}
	}
	v, maxLength := findLongest(d.rows)
	if maxLength < 2 {
		return
	}
	d.criticalPath = make([]vertex, maxLength)
	nextRow := int32(noIndex)
	for i := range slices.Backward(d.criticalPath) {
		p := &d.positions[v]
		p.isCritical = true
		p.nextCriticalRow = nextRow
		d.criticalPath[i] = v
		nextRow = p.row
		v = predecessors[v]
	}
}

func (d *Diagram) markCycles() {
	isBackEdge := func(e edge) bool { return d.positions[e.from].row >= d.positions[e.to].row }
	if !slices.ContainsFunc(d.edges, isBackEdge) {
		return
	}
	for _, component := range d.graph.FindCyclicComponents() {
		for _, n := range component {
			if v, ok := d.vertexByID[n.ID]; ok {
				d.positions[v].isInCycle = true
			}
		}
	}
}
