package model

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

// Origin links a task to the item of the plan file that it was imported from. The zero value means none.
type Origin struct {
	// Revision is the ID of the PlanRevision that was last imported.
	Revision RevisionID `json:"revision"`
	// Position is the 1-based position of the item in that revision, or 0 if the file no longer has it. ParentPosition
	// is that of the item that it is nested in, or 0.
	Position       int32 `json:"item,omitzero"`
	ParentPosition int32 `json:"parent,omitzero"`
	// IsGroup is true for a parent task that only groups its subtasks.
	IsGroup bool `json:"group,omitzero"`
}

// RevisionID is a hash of a PlanRevision.
type RevisionID string

const revisionIDLength = 16

// IsValid reports whether id has the form of a hash, and so is safe in a file name.
func (id RevisionID) IsValid() bool {
	return len(id) == revisionIDLength && strings.Trim(string(id), "0123456789abcdef") == ""
}

// PlanRevision records a plan file as it was imported. It is the base of the three-way merge that the next import of
// that file performs. It is immutable, so an undo restores the previous base by restoring each task's Origin.
type PlanRevision struct {
	// Source is the file's path relative to the task directory, or empty for standard input.
	Source  string         `json:"source"`
	Context Fingerprint    `json:"context"`
	Items   []RevisionItem `json:"items"`
}

// RevisionItem records one ImportItem.
type RevisionItem struct {
	Key string `json:"key,omitzero"`
	// Title is the subject without its number, which changes when items are inserted.
	Title       string      `json:"title"`
	Subject     Fingerprint `json:"subject"`
	Description Fingerprint `json:"description,omitzero"`
	Priority    Priority    `json:"priority,omitzero"`
	BlockedBy   []ID        `json:"blockedBy,omitempty"`
	Completed   bool        `json:"completed,omitzero"`
}

// ComputeID returns the ID of r.
func (r *PlanRevision) ComputeID() RevisionID {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %d", r.Source, r.Context)
	for _, item := range r.Items {
		fmt.Fprintf(hash, "\n%q %q %d %d %d %q %t", item.Key, item.Title, item.Subject, item.Description, item.Priority, item.BlockedBy, item.Completed)
	}
	return RevisionID(hex.EncodeToString(hash.Sum(nil))[:revisionIDLength])
}

// IsGroup reports whether t is a parent that only groups its children. It cannot be claimed, and is completed
// automatically when all its blockers are completed.
func (t *Task) IsGroup() bool { return t != nil && t.Origin.IsGroup }

// ListParents returns the tasks that t is nested in, outermost first. It stops at a parent that was deleted.
func (g *Graph) ListParents(t *Task) (parents []*Task) {
	for t = g.findParent(t); t != nil; t = g.findParent(t) {
		parents = append(parents, t)
	}
	slices.Reverse(parents)
	return parents
}

// findParent returns the task that t is nested in, or nil. A parent precedes its subtasks, which excludes cycles.
func (g *Graph) findParent(t *Task) *Task {
	origin := t.Origin
	if origin.ParentPosition <= 0 || origin.ParentPosition >= origin.Position || g.Node(t.ID) == nil {
		return nil
	}
	// A parent usually depends on its subtask, which avoids a scan of the graph.
	for _, candidates := range [][]*Node{g.Node(t.ID).Dependents, g.Nodes()} {
		for _, n := range candidates {
			if n.Task != nil && n.Task.Origin.Position == origin.ParentPosition && n.Task.Origin.Revision == origin.Revision {
				return n.Task
			}
		}
	}
	return nil
}

// ExpandGroups returns nodes, each group followed by the tasks nested in it, without duplicates. A task that depends on
// a group depends on their results.
func (g *Graph) ExpandGroups(nodes []*Node) (expanded []*Node) {
	if !slices.ContainsFunc(nodes, func(n *Node) bool { return n.Task.IsGroup() }) {
		return nodes
	}
	seen := map[*Node]bool{}
	var addNode func(*Node)
	addNode = func(n *Node) {
		if seen[n] {
			return
		}
		seen[n] = true
		expanded = append(expanded, n)
		if !n.Task.IsGroup() {
			return
		}
		for _, child := range g.visibleNodes {
			if origin := child.Task.Origin; origin.Revision == n.Task.Origin.Revision && origin.ParentPosition > 0 && origin.ParentPosition == n.Task.Origin.Position {
				addNode(child)
			}
		}
	}
	for _, n := range nodes {
		addNode(n)
	}
	return expanded
}
