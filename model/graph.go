package model

import (
	"cmp"
	"iter"
	"maps"
	"slices"
)

// Graph is a set of tasks with their edges. It is not safe for concurrent use.
type Graph struct {
	nodeByID     map[ID]*Node
	visibleNodes []*Node
	// pausedTaskCount is the number of tasks that keep the plan paused.
	pausedTaskCount int
	isPaused        bool
	idsBySuffix     map[string][]ID // built lazily, on the first request for a short ID
}

// Change is a task's new state; a nil Task means that it was deleted.
type Change struct {
	ID   ID
	Task *Task
}

// NewGraph builds a graph from tasks, whose IDs must be unique.
func NewGraph(tasks ...*Task) *Graph {
	changes := make([]Change, len(tasks))
	for i, t := range tasks {
		changes[i] = Change{ID: t.ID, Task: t}
	}
	g := &Graph{}
	g.Apply(changes...)
	return g
}

// maxIncrementalChanges is the number of changes above which a full rebuild is cheaper than a binary search for each.
const maxIncrementalChanges = 64

// Apply applies changes to the graph. Its cost depends on the number of changes, not on the graph's size.
func (g *Graph) Apply(changes ...Change) {
	if len(changes) > maxIncrementalChanges || g.nodeByID == nil {
		g.rebuild(changes)
		return
	}
	for _, c := range changes {
		n := g.getOrCreateNode(c.ID)
		wasVisible := n.IsVisible()
		hasSameEdges := n.Task != nil && c.Task != nil && slices.Equal(n.Task.BlockedBy, c.Task.BlockedBy)
		if n.Task.isPartOfPause() {
			g.pausedTaskCount--
		}
		if c.Task.isPartOfPause() {
			g.pausedTaskCount++
		}
		n.Task = c.Task
		if !hasSameEdges {
			g.unlinkBlockers(n)
			g.linkBlockers(n)
		}
		if wasVisible != n.IsVisible() {
			g.idsBySuffix = nil
			if index, found := slices.BinarySearchFunc(g.visibleNodes, n, compareByID); found {
				g.visibleNodes = slices.Delete(g.visibleNodes, index, index+1)
			} else {
				g.visibleNodes = slices.Insert(g.visibleNodes, index, n)
			}
		}
		g.pruneNode(n)
	}
}

func (g *Graph) rebuild(changes []Change) {
	allNodes := g.upsertNodes(changes)
	for _, n := range allNodes {
		n.Blockers = nil
		n.Dependents = nil
		if n.Task == nil {
			delete(g.nodeByID, n.ID)
		}
	}
	allNodes = slices.DeleteFunc(allNodes, func(n *Node) bool { return n.Task == nil })
	sortByID(allNodes)
	g.pausedTaskCount = 0
	for _, n := range allNodes {
		g.linkBlockers(n)
		if n.Task.isPartOfPause() {
			g.pausedTaskCount++
		}
	}
	g.visibleNodes = slices.DeleteFunc(allNodes, func(n *Node) bool { return !n.IsVisible() })
	g.idsBySuffix = nil
}

// upsertNodes stores each change in its node, creating the node if necessary, and returns all nodes.
func (g *Graph) upsertNodes(changes []Change) []*Node {
	if len(g.nodeByID) > 0 {
		for _, c := range changes {
			g.getOrCreateNode(c.ID).Task = c.Task
		}
		return slices.Collect(maps.Values(g.nodeByID))
	}
	// The first load allocates all nodes at once and preserves their input order, which avoids most of the sorting
	// work.
	g.nodeByID = make(map[ID]*Node, len(changes))
	nodes := make([]Node, len(changes))
	allNodes := make([]*Node, len(changes))
	for i, c := range changes {
		nodes[i] = Node{ID: c.ID, Task: c.Task}
		g.nodeByID[c.ID] = &nodes[i]
		allNodes[i] = &nodes[i]
	}
	if hasDuplicates := len(g.nodeByID) < len(allNodes); hasDuplicates {
		return slices.Collect(maps.Values(g.nodeByID))
	}
	return allNodes
}

// sortByID sorts nodes by ID. It parses each numeric ID once, so most comparisons do not dereference the nodes or their
// strings.
func sortByID(nodes []*Node) {
	type sortKey struct {
		number uint64
		node   *Node
	}
	keys := make([]sortKey, len(nodes))
	for i, n := range nodes {
		keys[i] = sortKey{number: n.ID.parseNumber(), node: n}
	}
	slices.SortFunc(keys, func(a, b sortKey) int {
		if a.number == 0 || b.number == 0 || a.number == b.number {
			return compareByID(a.node, b.node)
		}
		return cmp.Compare(a.number, b.number)
	})
	for i, key := range keys {
		nodes[i] = key.node
	}
}

func (g *Graph) getOrCreateNode(id ID) *Node {
	n := g.nodeByID[id]
	if n == nil {
		n = &Node{ID: id}
		g.nodeByID[id] = n
	}
	return n
}

func (g *Graph) linkBlockers(n *Node) {
	if n.Task == nil || len(n.Task.BlockedBy) == 0 {
		return
	}
	n.Blockers = make([]*Node, 0, len(n.Task.BlockedBy))
	for _, id := range n.Task.BlockedBy {
		b := g.getOrCreateNode(id)
		index := len(b.Dependents)
		isDuplicate := false
		if index > 0 && compareByID(b.Dependents[index-1], n) >= 0 {
			index, isDuplicate = slices.BinarySearchFunc(b.Dependents, n, compareByID)
		}
		if !isDuplicate {
			n.Blockers = append(n.Blockers, b)
			b.Dependents = slices.Insert(b.Dependents, index, n)
		}
	}
}

func (g *Graph) unlinkBlockers(n *Node) {
	for _, b := range n.Blockers {
		if index, found := slices.BinarySearchFunc(b.Dependents, n, compareByID); found {
			b.Dependents = slices.Delete(b.Dependents, index, index+1)
		}
		g.pruneNode(b)
	}
	n.Blockers = nil
}

func (g *Graph) pruneNode(n *Node) {
	if n.Task == nil && len(n.Dependents) == 0 {
		delete(g.nodeByID, n.ID)
	}
}

// Nodes returns the visible nodes in ID order. The graph owns the slice; callers must not modify it.
func (g *Graph) Nodes() []*Node { return g.visibleNodes }

// Tasks iterates over all tasks, including hidden ones, in unspecified order.
func (g *Graph) Tasks() iter.Seq[*Task] {
	return func(yield func(*Task) bool) {
		for _, n := range g.nodeByID {
			if n.Task != nil && !yield(n.Task) {
				return
			}
		}
	}
}

// Node returns the node for id, or nil if no task has that ID or lists it as a blocker.
func (g *Graph) Node(id ID) *Node { return g.nodeByID[id] }

// Task returns the task with this id, or nil.
func (g *Graph) Task(id ID) *Task {
	if n := g.nodeByID[id]; n != nil {
		return n.Task
	}
	return nil
}

// Unfinished reports whether any task is still pending or running.
func (g *Graph) Unfinished() bool { return slices.ContainsFunc(g.visibleNodes, (*Node).IsUnfinished) }

// ListOwners returns the distinct task owners in natural sort order.
func (g *Graph) ListOwners() []string {
	seen := map[string]bool{"": true}
	var owners []string
	for _, n := range g.visibleNodes {
		if !seen[n.Task.Owner] {
			seen[n.Task.Owner] = true
			owners = append(owners, n.Task.Owner)
		}
	}
	slices.SortFunc(owners, func(a, b string) int { return ID(a).Compare(ID(b)) })
	return owners
}
