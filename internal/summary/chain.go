package summary

import (
	"slices"
	"time"

	"taskboard/model"
	"taskboard/model/history"
)

// chainNode holds the longest dependency chain that ends at one task.
type chainNode struct {
	entry      *TaskHistory
	blockerIDs []model.ID
	previous   *chainNode
	// length is the chain's task count. It is 0 until the node is visited.
	length   int
	duration time.Duration
}

// isLongerThan compares chains by length and then by duration. It is true if other is nil.
func (l *chainNode) isLongerThan(other *chainNode) bool {
	return other == nil || l.length > other.length || l.length == other.length && l.duration > other.duration
}

type chainGraph map[model.ID]*chainNode

// findLongestChain returns the longest dependency chain in completed, or nil if there are no edges. It includes edges
// that were removed on completion.
func findLongestChain(completed []TaskHistory, projection *history.Projection) []TaskHistory {
	nodeByID := make(chainGraph, len(completed))
	for i, w := range completed {
		nodeByID[w.Task.ID] = &chainNode{entry: &completed[i], blockerIDs: slices.Concat(w.Task.BlockedBy, projection.ListRemovedBlockers(w.Task))}
	}
	for _, w := range completed {
		for _, id := range w.Task.Blocks {
			if dependent := nodeByID[id]; dependent != nil {
				dependent.blockerIDs = append(dependent.blockerIDs, w.Task.ID)
			}
		}
	}
	var longest *chainNode
	for _, w := range completed {
		if node := nodeByID.computeChain(w.Task.ID); node.isLongerThan(longest) {
			longest = node
		}
	}
	if longest == nil || longest.previous == nil {
		return nil
	}
	var chain []TaskHistory
	for node := longest; node != nil; node = node.previous {
		chain = append(chain, *node.entry)
	}
	slices.Reverse(chain)
	return chain
}

// computeChain returns the memoized longest chain that ends at id. It returns nil if that task is not completed, or if
// visiting it would close a cycle.
func (g chainGraph) computeChain(id model.ID) *chainNode {
	const visiting = -1
	node := g[id]
	if node == nil || node.length == visiting {
		return nil
	}
	if node.length > 0 {
		return node
	}
	node.length = visiting
	for _, blocker := range node.blockerIDs {
		if blockerChain := g.computeChain(blocker); blockerChain != nil && blockerChain.isLongerThan(node.previous) {
			node.previous = blockerChain
		}
	}
	node.length = 1
	node.duration = node.entry.TotalDuration().Duration
	if node.previous != nil {
		node.length += node.previous.length
		node.duration += node.previous.duration
	}
	return node
}
