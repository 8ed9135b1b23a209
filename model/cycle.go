package model

import (
	"math"
	"slices"

	"taskboard/internal/i18n"
	"taskboard/model/internal/lists"
)

// findPath returns a shortest path between the IDs from and to, or nil if there is none. The function next lists an
// ID's successors.
func findPath(from, to ID, next func(ID) []ID) []ID {
	parentByID := map[ID]ID{from: from}
	for queue := []ID{from}; len(queue) > 0; queue = queue[1:] {
		if current := queue[0]; current == to {
			path := []ID{current}
			for ; current != from; current = parentByID[current] {
				path = append(path, parentByID[current])
			}
			slices.Reverse(path)
			return path
		}
		for _, id := range next(queue[0]) {
			if _, isVisited := parentByID[id]; !isVisited {
				parentByID[id] = queue[0]
				queue = append(queue, id)
			}
		}
	}
	return nil
}

// FindCycleWithEdge returns the cycle that would form if task depended on blocker, or nil. The cycle starts and ends
// with task, and each ID in it depends on the next.
func (g *Graph) FindCycleWithEdge(task, blocker ID) []ID {
	return newDraft(Context{Graph: g}).findCycleWithEdge(task, blocker)
}

// findShortCycle returns a cycle of unfinished tasks through n, or nil. It runs on every frame, so it follows at most
// 500 edges and leaves longer cycles to check.Checker.
func (g *Graph) findShortCycle(n *Node) []ID {
	const startSentinel = ID("")
	remainingEdges := 500
	path := findPath(n.ID, startSentinel, func(id ID) (next []ID) {
		current := g.Node(id)
		for _, b := range current.Blockers[:min(len(current.Blockers), remainingEdges)] {
			remainingEdges--
			if b == n {
				next = append(next, startSentinel)
			} else if b.IsUnfinished() {
				next = append(next, b.ID)
			}
		}
		return next
	})
	if path != nil {
		path[len(path)-1] = n.ID
	}
	return path
}

// FindCycles returns one cycle for each cyclic component of unfinished tasks. A cycle starts and ends with its lowest
// ID, and each ID in it depends on the next.
func (g *Graph) FindCycles() [][]ID {
	var cycles [][]ID
	for _, component := range g.FindCyclicComponents() {
		inComponent := make(map[ID]bool, len(component))
		for _, n := range component {
			inComponent[n.ID] = true
		}
		listAdjacentIDs := func(id ID) []ID {
			return lists.RemoveFunc(g.Task(id).BlockedBy, func(b ID) bool { return !inComponent[b] })
		}
		lowestID := slices.MinFunc(component, compareByID).ID
		cycles = append(cycles, append([]ID{lowestID}, findPath(listAdjacentIDs(lowestID)[0], lowestID, listAdjacentIDs)...))
	}
	slices.SortFunc(cycles, func(a, b []ID) int { return a[0].Compare(b[0]) })
	return cycles
}

// FindCyclicComponents returns the strongly connected components of unfinished tasks that contain a cycle.
func (g *Graph) FindCyclicComponents() [][]*Node {
	// Every cycle has an edge that goes against ID order, so the search starts only from nodes with such an edge.
	var roots []*Node
	for _, n := range g.visibleNodes {
		if slices.ContainsFunc(n.Blockers, func(b *Node) bool { return b.IsUnfinished() && (b.Task.IsHidden || compareByID(b, n) >= 0) }) {
			roots = append(roots, n)
		}
	}
	components := findCyclicComponents(roots, func(n *Node) []*Node {
		if n.IsUnfinished() && len(n.Dependents) > 0 {
			return n.Blockers
		}
		return nil
	})
	return slices.DeleteFunc(components, func(component []*Node) bool { return !slices.ContainsFunc(component, (*Node).IsVisible) })
}

// findCyclicComponents returns the strongly connected components that are reachable from roots and contain a cycle. It
// uses Tarjan's algorithm.
func findCyclicComponents[T comparable](roots []T, next func(T) []T) [][]T {
	const finalized = math.MaxInt
	var (
		components [][]T
		stack      []T
		lowLinks   = map[T]int{}
		visit      func(current T) int
	)
	visit = func(current T) int {
		successors := next(current)
		if len(successors) == 0 {
			return finalized
		}
		if lowLink, isVisited := lowLinks[current]; isVisited {
			return lowLink
		}
		depth := len(stack)
		lowLinks[current] = depth
		stack = append(stack, current)
		minLowLink := depth
		for _, to := range successors {
			minLowLink = min(minLowLink, visit(to))
		}
		if minLowLink < depth {
			lowLinks[current] = minLowLink
			return minLowLink
		}
		if component := stack[depth:]; len(component) > 1 || slices.Contains(successors, current) {
			components = append(components, slices.Clone(component))
		}
		for _, member := range stack[depth:] {
			lowLinks[member] = finalized
		}
		stack = stack[:depth]
		return finalized
	}
	for _, root := range roots {
		visit(root)
	}
	return components
}

func (d *draft) findCycleWithEdge(task, blocker ID) []ID {
	if path := findPath(blocker, task, d.getBlockers); path != nil {
		return append([]ID{task}, path...)
	}
	return nil
}

// validateNoCycles rejects the edit if an edge that it adds is part of a cycle. It checks all added edges in one
// traversal.
func (d *draft) validateNoCycles() error {
	var roots []ID
	addedEdges := d.listAddedEdges()
	for _, e := range addedEdges {
		if n := d.Graph.Node(e.task); n != nil && len(n.Dependents) > 0 || len(d.addedDependentsByBlocker[e.task]) > 0 {
			roots = append(roots, e.task)
		}
	}
	componentByID := numberComponents(findCyclicComponents(roots, d.getBlockers))
	for _, e := range addedEdges {
		switch {
		case e.task == e.blocker:
			return NoCycles.newError(i18n.ErrSelfDependency(d.formatID(e.task)))
		case componentByID[e.task] != 0 && componentByID[e.task] == componentByID[e.blocker]:
			cycleText := d.Graph.FormatCycle(d.findCycleWithEdge(e.task, e.blocker))
			return NoCycles.newError(i18n.ErrDependencyCycle(d.formatID(e.task), d.formatID(e.blocker), cycleText))
		}
	}
	return nil
}

// maxDirectSearches is the number of createsCycle calls after which building a cycleIndex costs less than a search per
// call.
const maxDirectSearches = 8

// cycleIndex holds the cyclic components of the graph of all edges that are present or may be restored. An edge of that
// graph can only close a cycle within one component, and most plans have none.
type cycleIndex struct {
	searchCount int
	// potentialBlockers holds the edges that may be restored but are in no RemovedBlockers.
	potentialBlockers map[ID][]ID
	// componentByID numbers the components from 1. It is nil if it must be rebuilt.
	componentByID map[ID]int
}

func (index *cycleIndex) addPotentialEdges(edges []edge) {
	if index.potentialBlockers == nil {
		index.potentialBlockers = map[ID][]ID{}
	}
	for _, e := range edges {
		index.potentialBlockers[e.task] = append(index.potentialBlockers[e.task], e.blocker)
	}
	index.invalidate()
}

func (index *cycleIndex) invalidate() {
	index.searchCount = 0
	index.componentByID = nil
}

// listPotentialBlockers returns the blockers that t has or may regain. t may be nil.
func (index *cycleIndex) listPotentialBlockers(t *Task) []ID {
	if t == nil {
		return nil
	}
	return slices.Concat(t.BlockedBy, t.RemovedBlockers, index.potentialBlockers[t.ID])
}

// createsCycle reports whether restoring the removed edge from task to blocker would create a cycle.
func (d *draft) createsCycle(task, blocker ID) bool {
	index := &d.cycleIndex
	if index.searchCount++; index.searchCount > maxDirectSearches && d.getTask(task) != nil {
		if index.componentByID == nil {
			allIDs := d.filterIDs(func(*Task) bool { return true })
			index.componentByID = numberComponents(findCyclicComponents(allIDs, func(id ID) []ID { return index.listPotentialBlockers(d.getTask(id)) }))
		}
		if component := index.componentByID[task]; component == 0 || component != index.componentByID[blocker] {
			return false
		}
	}
	return d.findCycleWithEdge(task, blocker) != nil
}

// numberComponents maps each member of components to its component's index plus 1.
func numberComponents(components [][]ID) map[ID]int {
	componentByID := map[ID]int{}
	for i, component := range components {
		for _, id := range component {
			componentByID[id] = i + 1
		}
	}
	return componentByID
}
