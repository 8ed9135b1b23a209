package model

import "slices"

// Node is a vertex of a Graph. It is read-only for callers.
type Node struct {
	ID ID
	// Task is nil if other tasks reference the ID but no readable file contains it.
	Task *Task
	// Blockers are in BlockedBy order, without duplicates.
	Blockers []*Node
	// Dependents are the tasks that list this one as a blocker, in ID order.
	Dependents []*Node
}

// IsCompleted reports whether the node's task exists and is completed, which satisfies its dependents.
func (n *Node) IsCompleted() bool { return n.Task != nil && n.Task.Status == Completed }

// IsReady reports whether the task can start: it is pending, and every blocker exists and is completed. This is the
// single definition of readiness.
func (n *Node) IsReady() bool {
	return n.Task.isStartable() && !n.HasUnmetBlockers()
}

// IsAvailable reports whether an idle agent would claim the task. Agents skip a ready task that has an owner or, with
// rules.RemovesCompletedBlockers, still lists a blocker.
func (n *Node) IsAvailable(rules Rules) bool {
	return n.IsReady() && (n.Task.Owner == "" || n.Task.IsOffered()) && (!rules.RemovesCompletedBlockers || len(n.Blockers) == 0)
}

// HasUnmetBlockers reports whether any blocker is missing or not completed.
func (n *Node) HasUnmetBlockers() bool {
	return slices.ContainsFunc(n.Blockers, func(b *Node) bool { return !b.IsCompleted() })
}

// ListUnmetBlockers returns the blockers that are missing or not completed.
func (n *Node) ListUnmetBlockers() []ID {
	var ids []ID
	for _, b := range n.Blockers {
		if !b.IsCompleted() {
			ids = append(ids, b.ID)
		}
	}
	return ids
}

// ListTransitiveDependents returns the unfinished transitive dependents of n. Each precedes its blockers.
func (n *Node) ListTransitiveDependents() (dependents []*Node) {
	seen := map[*Node]bool{n: true}
	var visit func(*Node)
	visit = func(current *Node) {
		for _, d := range current.Dependents {
			if !seen[d] && d.IsUnfinished() {
				seen[d] = true
				visit(d)
				dependents = append(dependents, d)
			}
		}
	}
	visit(n)
	return dependents
}

// CountDependents returns the number of unfinished direct dependents.
func (n *Node) CountDependents() int {
	count := 0
	for _, d := range n.Dependents {
		if d.IsUnfinished() {
			count++
		}
	}
	return count
}

// IsBlockerOf reports whether the task with this id lists n as a blocker.
func (n *Node) IsBlockerOf(id ID) bool {
	_, found := slices.BinarySearchFunc(n.Dependents, id, func(d *Node, id ID) int { return d.ID.Compare(id) })
	return found
}

// IsUnsatisfiable reports whether the node's task is missing or cancelled, so that a dependency on it cannot be
// satisfied.
func (n *Node) IsUnsatisfiable() bool { return !n.IsUnfinished() && !n.IsCompleted() }

// IsUnfinished reports whether the node's task exists and is neither completed nor cancelled.
func (n *Node) IsUnfinished() bool { return n.Task != nil && !n.Task.Status.IsFinished() }

// IsVisible reports whether the node's task exists and is not hidden.
func (n *Node) IsVisible() bool { return n.Task != nil && !n.Task.IsHidden }

// CollectIDs returns the IDs of nodes, in the same order.
func CollectIDs(nodes []*Node) []ID {
	ids := make([]ID, len(nodes))
	for i, n := range nodes {
		ids[i] = n.ID
	}
	return ids
}

func compareByID(a, b *Node) int { return a.ID.Compare(b.ID) }
