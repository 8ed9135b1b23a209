package diagram

import (
	"slices"

	"taskboard/model"
	"taskboard/model/history"
)

// vertex is a node's index in a flatGraph.
type vertex int32

const noIndex = -1

// edge is a dependency: from is the blocker and to is the dependent.
type edge struct{ from, to vertex }

// flatGraph is an array-based copy of a model.Graph that also includes the edges removed on completion.
type flatGraph struct {
	nodes                []*model.Node
	isUnfinished         []bool
	vertexByID           map[model.ID]vertex
	edges                []edge
	blockers, dependents adjacencyList
}

// adjacencyList stores adjacency lists in compressed sparse row form: the neighbours of v are
// items[offsets[v]:offsets[v+1]].
type adjacencyList struct {
	offsets []int32
	items   []vertex
}

func (a *adjacencyList) neighbours(v vertex) []vertex { return a.items[a.offsets[v]:a.offsets[v+1]] }

// transposeEdges returns the adjacency lists with every edge reversed. Each list is sorted by vertexOrder.
func (a *adjacencyList) transposeEdges(vertexOrder []vertex) adjacencyList {
	// Counting sort. The offsets are shifted right by one index until the fill loop advances them.
	t := adjacencyList{offsets: make([]int32, len(a.offsets)+1), items: make([]vertex, len(a.items))}
	for _, v := range a.items {
		t.offsets[v+2]++
	}
	for i := 1; i < len(t.offsets); i++ {
		t.offsets[i] += t.offsets[i-1]
	}
	for _, v := range vertexOrder {
		for _, neighbour := range a.neighbours(v) {
			t.items[t.offsets[neighbour+1]] = v
			t.offsets[neighbour+1]++
		}
	}
	t.offsets = t.offsets[:len(a.offsets)]
	return t
}

func newFlatGraph(g *model.Graph, projection *history.Projection) flatGraph {
	nodeCount := len(g.Nodes())
	f := flatGraph{
		nodes:        make([]*model.Node, 0, nodeCount),
		isUnfinished: make([]bool, 0, nodeCount),
		vertexByID:   make(map[model.ID]vertex, nodeCount),
		edges:        make([]edge, 0, 2*nodeCount),
	}
	if projection != nil {
		for _, r := range projection.ListRemoved() {
			if r.IsRetainedAsDone() && g.Node(r.Task.ID) == nil {
				f.addNode(&model.Node{ID: r.Task.ID, Task: r.Task})
			}
		}
	}
	removedCount := len(f.nodes)
	for _, n := range g.Nodes() {
		f.addNode(n)
	}
	for i, n := range f.nodes {
		v := vertex(i)
		for _, b := range n.Blockers {
			if from, exists := f.vertexByID[b.ID]; exists {
				f.edges = append(f.edges, edge{from: from, to: v})
			} else if b.Task == nil {
				f.edges = append(f.edges, edge{from: f.addNode(b), to: v})
			}
		}
		if i < removedCount {
			f.restoreRemovedEdges(v, n.Task.BlockedBy)
		}
		if projection != nil {
			f.restoreRemovedEdges(v, projection.ListRemovedBlockers(n.Task))
		} else {
			f.restoreRemovedEdges(v, n.Task.RemovedBlockers)
		}
		if n.IsCompleted() {
			for _, id := range n.Task.Blocks {
				if to, exists := f.vertexByID[id]; exists {
					f.edges = append(f.edges, edge{from: v, to: to})
				}
			}
		}
	}
	f.buildAdjacencyLists()
	return f
}

func (f *flatGraph) addNode(n *model.Node) vertex {
	v := vertex(len(f.nodes))
	f.vertexByID[n.ID] = v
	f.nodes = append(f.nodes, n)
	f.isUnfinished = append(f.isUnfinished, n.IsUnfinished())
	return v
}

// restoreRemovedEdges adds an edge to v from each completed task in blockerIDs. A blocker that was reopened or deleted
// is skipped, because its removed edge no longer blocks v.
func (f *flatGraph) restoreRemovedEdges(v vertex, blockerIDs []model.ID) {
	for _, id := range blockerIDs {
		if from, exists := f.vertexByID[id]; exists && f.nodes[from].IsCompleted() {
			f.edges = append(f.edges, edge{from: from, to: v})
		}
	}
}

// buildAdjacencyLists builds f.blockers and f.dependents from f.edges, sorted by vertex and deduplicated.
func (f *flatGraph) buildAdjacencyLists() {
	// Build a linked list of incoming edges per vertex, which groups them without sorting.
	lastEdge := make([]int32, len(f.nodes))
	previousEdge := make([]int32, len(f.edges)+1)
	for i, e := range f.edges {
		previousEdge[i+1] = lastEdge[e.to]
		lastEdge[e.to] = int32(i + 1)
	}
	f.blockers = adjacencyList{offsets: make([]int32, len(f.nodes)+1), items: make([]vertex, 0, len(f.edges))}
	allVertices := make([]vertex, len(f.nodes))
	for v := range f.nodes {
		allVertices[v] = vertex(v)
		items := f.blockers.items
		startOffset := len(items)
		for i := lastEdge[v]; i > 0; i = previousEdge[i] {
			items = append(items, f.edges[i-1].from)
		}
		slices.Sort(items[startOffset:])
		distinctCount := len(slices.Compact(items[startOffset:]))
		f.blockers.items = items[:startOffset+distinctCount]
		f.blockers.offsets[v+1] = int32(len(f.blockers.items))
	}
	f.dependents = f.blockers.transposeEdges(allVertices)
}

// filterVertices removes the edges of the vertices that options excludes. It returns those vertices as a mask, and the
// number of tasks omitted by FoldDone.
func (f *flatGraph) filterVertices(options Options) (omitted []bool, foldedCount int) {
	omitted = make([]bool, len(f.nodes))
	focus, exists := f.vertexByID[options.FocusID]
	hasFocus := exists && options.FocusID != ""
	if !hasFocus && !options.FoldDone {
		return omitted, 0
	}
	if hasFocus {
		isAncestor := f.blockers.findReachable(focus)
		isDescendant := f.dependents.findReachable(focus)
		for v := range omitted {
			omitted[v] = !isAncestor[v] && !isDescendant[v]
		}
	}
	for v, n := range f.nodes {
		if !options.FoldDone || omitted[v] || f.isUnfinished[v] || n.ID == options.FocusID {
			continue
		}
		if blocksUnfinishedTask := !n.IsCompleted() && n.CountDependents() > 0; blocksUnfinishedTask {
			continue
		}
		omitted[v] = true
		if n.Task != nil {
			foldedCount++
		}
	}
	f.edges = slices.DeleteFunc(f.edges, func(e edge) bool { return omitted[e.from] || omitted[e.to] })
	f.buildAdjacencyLists()
	return omitted, foldedCount
}

// findReachable returns a mask of the vertices reachable from source, including source.
func (a *adjacencyList) findReachable(source vertex) []bool {
	visited := make([]bool, len(a.offsets)-1)
	visited[source] = true
	for queue := []vertex{source}; len(queue) > 0; queue = queue[1:] {
		for _, v := range a.neighbours(queue[0]) {
			if !visited[v] {
				visited[v] = true
				queue = append(queue, v)
			}
		}
	}
	return visited
}
