package view

import (
	"slices"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/ui/canvas"
	"taskboard/ui/session"
)

const (
	// maxTreeRows limits each direction of the tree, whose full size can be exponential in the task count.
	maxTreeRows       = 200
	maxBlockerDepth   = 6
	maxDependentDepth = 2
	// maxCollapsedChains limits how many chains deeper than maxBlockerDepth are followed to their root blocker.
	maxCollapsedChains = 2
)

// edge is a dependency: dependent is blocked by blocker.
type edge struct{ blocker, dependent model.ID }

// treeRow is one row of a dependencyTree. A row with a nil node displays only annotation; if prefix is also empty, it
// is a heading.
type treeRow struct {
	edge
	node       *model.Node
	prefix     string
	annotation i18n.Message
	// closesCycle is true if node is one of its own ancestors in the tree.
	closesCycle bool
}

// dependencyTree holds the transitive blockers and dependents of root. It is rebuilt only when root or the session
// version changes.
type dependencyTree struct {
	root                       *model.Node
	version                    int
	blockerRows, dependentRows []treeRow
}

// rebuildIfStale rebuilds the tree if root or the session version changed, and reports whether it did. root may be nil.
func (t *dependencyTree) rebuildIfStale(s *session.Session, c *canvas.Canvas, root *model.Node) bool {
	if t.root == root && t.version == s.Version() {
		return false
	}
	*t = dependencyTree{root: root, version: s.Version()}
	if root != nil {
		t.blockerRows = buildTreeRows(s, c, root, true)
		t.dependentRows = buildTreeRows(s, c, root, false)
	}
	return true
}

// treeBuilder traverses the graph depth-first in one direction.
type treeBuilder struct {
	session             *session.Session
	glyphs              *canvas.Glyphs
	isUpstream          bool
	rows                []treeRow
	visited             map[model.ID]bool
	path                []model.ID
	collapsedChainCount int
}

func buildTreeRows(s *session.Session, c *canvas.Canvas, root *model.Node, isUpstream bool) []treeRow {
	g := treeBuilder{session: s, glyphs: &c.Glyphs, isUpstream: isUpstream, visited: map[model.ID]bool{root.ID: true}}
	g.expandNode(root, "")
	return g.rows
}

func (g *treeBuilder) listNeighbours(n *model.Node) []*model.Node {
	if g.isUpstream {
		return n.Blockers
	}
	if slices.ContainsFunc(n.Dependents, isTombstone) {
		return slices.DeleteFunc(slices.Clone(n.Dependents), isTombstone)
	}
	return n.Dependents
}

// isTombstone reports whether n is the tombstone left under a task's previous ID by an ID replacement.
func isTombstone(n *model.Node) bool {
	return n.Task != nil && n.Task.IsTombstone
}

// listRemovedNeighbours returns the nodes whose edge to n was removed by a completion, excluding those in existing.
func (g *treeBuilder) listRemovedNeighbours(n *model.Node, existing []*model.Node) (removed []*model.Node) {
	var ids []model.ID
	if g.isUpstream {
		ids = g.session.Projection.ListRemovedBlockers(n.Task)
	} else if n.IsCompleted() {
		ids = slices.Concat(g.session.Projection.ListFormerDependents(n.ID), n.Task.Blocks)
	}
	for _, id := range ids[:min(len(ids), maxTreeRows)] {
		neighbour := g.session.Node(id)
		if neighbour != nil && neighbour.Task != nil && !isTombstone(neighbour) && !slices.Contains(removed, neighbour) && !slices.Contains(existing, neighbour) {
			removed = append(removed, neighbour)
		}
	}
	return removed
}

func (g *treeBuilder) expandNode(parent *model.Node, indent string) {
	var existing []*model.Node
	if !g.session.IsPlaceholder(parent) {
		existing = g.listNeighbours(parent)
	}
	removed := g.listRemovedNeighbours(parent, existing)
	childCount := len(existing) + len(removed)
	g.path = append(g.path, parent.ID)
	defer func() { g.path = g.path[:len(g.path)-1] }()
	for i := range childCount {
		if len(g.rows) >= maxTreeRows {
			g.rows = append(g.rows, treeRow{prefix: indent + g.glyphs.LastBranch + g.glyphs.HorizontalLine, annotation: i18n.BoardOverflowCount(childCount - i)})
			return
		}
		connector := g.glyphs.Branch
		childIndent := g.glyphs.VerticalLine + "  "
		if i == childCount-1 {
			connector = g.glyphs.LastBranch
			childIndent = "   "
		}
		if i < len(existing) {
			g.addRow(parent, existing[i], indent+connector+g.glyphs.HorizontalLine, indent+childIndent)
		} else {
			g.addRow(parent, removed[i-len(existing)], indent+connector+g.glyphs.DashedLine, indent+childIndent)
		}
	}
}

func (g *treeBuilder) addRow(parent, n *model.Node, prefix, indent string) {
	row := treeRow{edge: edge{blocker: parent.ID, dependent: n.ID}, node: n, prefix: prefix}
	if g.isUpstream {
		row.edge = edge{blocker: n.ID, dependent: parent.ID}
	}
	isRepeated := g.visited[n.ID]
	isLeaf := n.Task == nil || len(g.listNeighbours(n)) == 0 || g.isUpstream && n.IsCompleted()
	if slices.Contains(g.path, n.ID) {
		row.closesCycle = true
		row.annotation = i18n.ProblemKindCycle
	} else if isRepeated && !isLeaf {
		row.annotation = i18n.PaneShownAbove
	}
	g.rows = append(g.rows, row)
	g.visited[n.ID] = true
	switch {
	case isLeaf || isRepeated:
	case g.isUpstream && len(g.path) >= maxBlockerDepth:
		g.collapseChain(n, indent)
	case g.isUpstream || len(g.path) < maxDependentDepth:
		g.expandNode(n, indent)
	}
}

// collapseChain adds a single row for the root blocker of a chain that exceeds maxBlockerDepth.
func (g *treeBuilder) collapseChain(startNode *model.Node, indent string) {
	if !startNode.HasUnmetBlockers() {
		return
	}
	g.collapsedChainCount++
	indent += g.glyphs.LastBranch
	if g.collapsedChainCount > maxCollapsedChains {
		g.rows = append(g.rows, treeRow{prefix: indent + g.glyphs.DashedLine, annotation: i18n.PaneMoreBlockers})
		return
	}
	parent := startNode
	root := findIncompleteBlocker(startNode)
	skippedCount := 0
	// limit terminates the loop if the chain contains a cycle.
	for limit := len(g.session.Graph.Nodes()); root.HasUnmetBlockers() && skippedCount < limit; skippedCount++ {
		parent = root
		root = findIncompleteBlocker(root)
	}
	row := treeRow{edge: edge{blocker: root.ID, dependent: parent.ID}, node: root, prefix: indent + g.glyphs.HorizontalLine}
	if skippedCount > 0 && !root.HasUnmetBlockers() {
		row.annotation = i18n.PaneIntermediateCount(skippedCount)
	}
	g.rows = append(g.rows, row)
}

func findIncompleteBlocker(blockedNode *model.Node) *model.Node {
	index := slices.IndexFunc(blockedNode.Blockers, func(blocker *model.Node) bool { return !blocker.IsCompleted() })
	return blockedNode.Blockers[index]
}
