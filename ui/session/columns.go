package session

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sort"
	"sync"

	"taskboard/model"
)

// Column is the index of a board column. Each column shows the tasks of one model.Phase.
type Column int

// The columns, from left to right.
const (
	PendingColumn = Column(model.PendingPhase)
	RunningColumn = Column(model.ActivePhase)
	DoneColumn    = Column(model.FinishedPhase)
	ColumnCount   = model.PhaseCount
)

// GetColumn returns the column that shows tasks with status.
func GetColumn(status model.Status) Column { return Column(status.Phase()) }

// Status returns the status assigned to a task that is moved to column c.
func (c Column) Status() model.Status { return model.Phase(c).Status() }

// Columns holds cards in display order. In a large plan, a card is removed before its task or a blocker changes and is
// reinserted afterwards, so a change costs a binary search instead of a sort.
type Columns [ColumnCount][]*model.Node

// The depth of a task orders it by how soon it can start. The depth of a blocked task is depthStep more than the
// maximum depth of its incomplete blockers.
const (
	runningDepth = 0
	readyDepth   = 1
	depthStep    = 2
	// stalledDepth is for a task that cannot start without intervention, and cycleDepth for one that depends on a
	// cycle.
	stalledDepth = math.MaxInt32 / 2
	cycleDepth   = math.MaxInt32
)

// depthCache memoizes the depth of each blocked task, which is the sort key that its card was inserted with.
type depthCache map[*model.Node]int

func (depths depthCache) computeDepth(n *model.Node) int {
	switch {
	case n.Task == nil:
		return stalledDepth
	case n.IsReady():
		return readyDepth
	case GetColumn(n.Task.Status) == RunningColumn:
		return runningDepth
	case n.Task.Status.Public() != model.Pending || n.Task.HasSentinelOwner || !n.HasUnmetBlockers():
		return stalledDepth
	}
	depth, isCached := depths[n]
	if isCached {
		return depth
	}
	depths[n] = cycleDepth
	for _, blocker := range n.Blockers {
		if !blocker.IsCompleted() {
			depth = max(depth, min(depths.computeDepth(blocker), cycleDepth-depthStep)+depthStep)
		}
	}
	depths[n] = depth
	return depth
}

// computeRank returns the sort key for the Pending column: failed tasks, then ascending depth, then descending priority.
func (depths depthCache) computeRank(n *model.Node) int64 {
	const priorityCount = int64(model.Urgent - model.Low + 1)
	if n.Task.Status == model.Failed {
		return 0
	}
	return int64(depths.computeDepth(n))*priorityCount + int64(model.Urgent-n.Task.Priority)
}

func (depths depthCache) compareByRank(a, b *model.Node) int {
	if order := cmp.Compare(depths.computeRank(a), depths.computeRank(b)); order != 0 {
		return order
	}
	return compareByID(a, b)
}

func compareByID(a, b *model.Node) int { return a.ID.Compare(b.ID) }

func compareNewestFirst(a, b *model.Node) int {
	if order := b.Task.ModTime.Compare(a.Task.ModTime); order != 0 {
		return order
	}
	return compareByID(b, a)
}

// GroupByColumn distributes nodes, which must be sorted by ID, into columns in display order.
func GroupByColumn(nodes []*model.Node) Columns { return depthCache{}.groupByColumn(nodes) }

func (depths depthCache) groupByColumn(nodes []*model.Node) Columns {
	var c Columns
	nodesByRank := map[int64][]*model.Node{}
	for _, n := range nodes {
		if column := GetColumn(n.Task.Status); column == PendingColumn {
			rank := depths.computeRank(n)
			nodesByRank[rank] = append(nodesByRank[rank], n)
		} else {
			c[column] = append(c[column], n)
		}
	}
	for _, rank := range slices.Sorted(maps.Keys(nodesByRank)) {
		c[PendingColumn] = append(c[PendingColumn], nodesByRank[rank]...)
	}
	slices.SortFunc(c[DoneColumn], compareNewestFirst)
	return c
}

// TotalCount returns the number of cards in all columns.
func (c *Columns) TotalCount() int {
	return len(c[PendingColumn]) + c.RunningCount() + c.DoneCount()
}

// FailedCount returns the number of failed tasks, which are the first cards of the Pending column.
func (c *Columns) FailedCount() int {
	return sort.Search(len(c[PendingColumn]), func(i int) bool { return c[PendingColumn][i].Task.Status != model.Failed })
}

// RunningCount returns the number of cards in progress.
func (c *Columns) RunningCount() int { return len(c[RunningColumn]) }

// DoneCount returns the number of finished cards, including cancelled ones.
func (c *Columns) DoneCount() int { return len(c[DoneColumn]) }

func (c *Columns) findCard(n *model.Node, depths depthCache) (column Column, row int, found bool) {
	if n == nil || n.Task == nil {
		return 0, 0, false
	}
	comparators := [ColumnCount]func(a, b *model.Node) int{depths.compareByRank, compareByID, compareNewestFirst}
	column = GetColumn(n.Task.Status)
	row, found = slices.BinarySearchFunc(c[column], n, comparators[column])
	return column, row, found
}

// removeCard and insertCard report whether they modified c.
func (c *Columns) removeCard(n *model.Node, depths depthCache) bool {
	column, row, found := c.findCard(n, depths)
	if found {
		c[column] = slices.Delete(c[column], row, row+1)
	}
	return found
}

func (c *Columns) insertCard(n *model.Node, depths depthCache) bool {
	column, row, found := c.findCard(n, depths)
	if !found {
		c[column] = slices.Insert(c[column], row, n)
	}
	return !found
}

func (c *Columns) applyFilter(filter model.Filter) Columns {
	var filtered Columns
	for column, nodes := range c {
		filtered[column] = filterNodes(nodes, filter)
	}
	return filtered
}

// filterNodes returns the nodes that match filter. It processes chunks in parallel, because matching reads every
// description.
func filterNodes(nodes []*model.Node, filter model.Filter) []*model.Node {
	const chunkSize = 1024
	isExcluded := func(n *model.Node) bool { return !filter.Match(n) }
	chunks := slices.Collect(slices.Chunk(slices.Clone(nodes), chunkSize))
	var workers sync.WaitGroup
	for i, chunk := range chunks {
		workers.Go(func() { chunks[i] = slices.DeleteFunc(chunk, isExcluded) })
	}
	workers.Wait()
	return slices.Concat(chunks...)
}
