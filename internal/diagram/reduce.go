package diagram

import (
	"math/big"
	"slices"
)

// removeImpliedEdges computes the transitive reduction of the edges that point forward in order, which lists the
// vertices in row order. It reports whether it removed an edge.
//
// A path through a completed task does not imply an edge from an incomplete one, because that path no longer blocks
// anything while the edge still does.
func (f *flatGraph) removeImpliedEdges(order []vertex) bool {
	// ancestors[v] is the bit set of the vertices with a path to v. blockingAncestors[v] has only those with a path
	// whose intermediate vertices are incomplete.
	ancestors := make([]big.Int, len(f.nodes))
	blockingAncestors := make([]big.Int, len(f.nodes))
	isVisited := make([]bool, len(f.nodes))
	isImplied := map[edge]bool{}
	for _, v := range order {
		allAncestorBits, blockingAncestorBits := &ancestors[v], &blockingAncestors[v]
		for _, b := range f.blockers.neighbours(v) {
			allAncestorBits.Or(allAncestorBits, &ancestors[b])
			if !f.nodes[b].IsCompleted() {
				blockingAncestorBits.Or(blockingAncestorBits, &blockingAncestors[b])
			}
		}
		for _, b := range f.blockers.neighbours(v) {
			if !isVisited[b] {
				continue // the edge closes a cycle
			}
			if blockingAncestorBits.Bit(int(b)) == 1 || f.nodes[b].IsCompleted() && allAncestorBits.Bit(int(b)) == 1 {
				isImplied[edge{from: b, to: v}] = true
			}
			allAncestorBits.SetBit(allAncestorBits, int(b), 1)
			blockingAncestorBits.SetBit(blockingAncestorBits, int(b), 1)
		}
		isVisited[v] = true
	}
	if len(isImplied) == 0 {
		return false
	}
	f.edges = slices.DeleteFunc(f.edges, func(e edge) bool { return isImplied[e] })
	f.buildAdjacencyLists()
	return true
}
