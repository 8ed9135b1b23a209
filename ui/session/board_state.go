package session

import (
	"maps"
	"slices"
	"time"

	"taskboard/model"
	"taskboard/model/check"
	"taskboard/model/history"
	"taskboard/store"
)

const (
	// highlightDuration is how long a changed card stays highlighted.
	highlightDuration = 1500 * time.Millisecond
	// maxIncrementalMoves is the number of affected cards above which rebuilding the columns is faster than moving each
	// card.
	maxIncrementalMoves = 256
	// maxSmallPlanSize is the maximum card count at which every change rebuilds the columns, which also reorders
	// transitive dependents.
	maxSmallPlanSize = 64
)

// boardState is the session's copy of the tasks, as a graph and as columns of cards. Store updates keep it current.
type boardState struct {
	Graph      *model.Graph
	Projection *history.Projection
	// State is the last update, with its changes and events cleared.
	State store.Update

	runState runState

	// allCards holds every card, and filteredCards those that match filter.
	allCards, filteredCards Columns
	filter                  model.Filter
	depths                  depthCache
	counts                  cardCounts
	// placeholderCards holds cards without a task in the graph: the file was removed after completion, or is
	// unreadable.
	placeholderCards  map[model.ID]*model.Node
	fileErrorByID     map[model.ID]*model.FileError
	highlightTimeByID map[model.ID]time.Time
	lastChangeTime    time.Time
	// insertedCards holds the cards inserted since the last ForEachNewOwner call. If wasRebuilt is true, all cards
	// count as inserted.
	insertedCards []*model.Node
	wasRebuilt    bool
	// structureVersion increments when the status or edges of any task change; version increments on every update.
	structureVersion, version int

	// These fields are computed lazily, after the first frame.
	checker      *check.Checker
	laneCache    laneCache
	diagramCache diagramCache
}

func newBoardState() *boardState {
	return &boardState{
		Graph:             model.NewGraph(),
		Projection:        history.NewProjection(),
		depths:            depthCache{},
		placeholderCards:  map[model.ID]*model.Node{},
		highlightTimeByID: map[model.ID]time.Time{},
	}
}

// Version returns a counter that increments on every update, for invalidating data derived from the plan.
func (b *boardState) Version() int { return b.version }

// Node returns the placeholder card or graph node for id, or nil.
func (b *boardState) Node(id model.ID) *model.Node {
	if placeholder := b.placeholderCards[id]; placeholder != nil {
		return placeholder
	}
	return b.Graph.Node(id)
}

// FileError returns the error for the file of task id, or nil.
func (b *boardState) FileError(id model.ID) *model.FileError { return b.fileErrorByID[id] }

// IsHighlighted reports whether task id changed within the last highlightDuration.
func (b *boardState) IsHighlighted(id model.ID) bool {
	return time.Since(b.highlightTimeByID[id]) < highlightDuration
}

// AllCards returns the unfiltered columns.
func (b *boardState) AllCards() *Columns { return &b.allCards }

// VisibleCards returns the columns with the filter applied.
func (b *boardState) VisibleCards() *Columns {
	if b.filter.IsEmpty() {
		return &b.allCards
	}
	return &b.filteredCards
}

// ForEachNewOwner calls onOwner with the owner of each card inserted since the previous call.
func (b *boardState) ForEachNewOwner(onOwner func(owner string)) {
	cards := [][]*model.Node{b.insertedCards}
	if b.wasRebuilt {
		cards = b.allCards[:]
	}
	for _, nodes := range cards {
		for _, n := range nodes {
			if n.Task != nil && n.Task.Owner != "" {
				onOwner(n.Task.Owner)
			}
		}
	}
	b.insertedCards = nil
	b.wasRebuilt = false
}

// Cycles returns the dependency cycles among unfinished tasks.
func (b *boardState) Cycles() [][]model.ID { return b.ensureChecker().Cycles() }

func (b *boardState) ensureChecker() *check.Checker {
	if b.checker == nil {
		b.checker = check.New(b.Graph, b.State.Format.Rules())
	}
	return b.checker
}

func (b *boardState) setFilter(filter model.Filter) {
	candidates := &b.allCards
	if filter.IsSubsetOf(b.filter) {
		candidates = b.VisibleCards()
	}
	b.filter = filter
	b.reapplyFilter(candidates)
}

func (b *boardState) reapplyFilter(candidates *Columns) {
	if b.filter.IsEmpty() {
		b.filteredCards = Columns{}
	} else {
		b.filteredCards = candidates.applyFilter(b.filter)
	}
}

// updateState applies update. wallTime is the wall-clock time, even in a replay.
func (b *boardState) updateState(update store.Update, wallTime time.Time) {
	wasLoaded := b.State.IsLoaded
	rulesChanged := update.Format.Rules() != b.State.Format.Rules()
	if update.Projection != nil {
		b.Projection = update.Projection
	}
	b.setState(update)
	if rulesChanged {
		b.checker = nil
		b.rebuildColumns()
	}
	switch {
	case len(update.Changes) == 0:
	case wasLoaded:
		b.applyChanges(update.Changes, wallTime)
	default:
		b.Graph.Apply(update.Changes...)
		b.checker = nil
		b.rebuildColumns()
	}
	taskSetChanged := update.Projection != nil
	for i := range update.Events {
		event := &update.Events[i]
		b.Projection.Apply(event)
		taskSetChanged = taskSetChanged || event.Task == nil || event.Before == nil
		if taskSetChanged || changesStructure(event.Before, event.Task) {
			b.structureVersion++
		}
	}
	b.reconcilePlaceholders(taskSetChanged)
	b.version++
}

func (b *boardState) setState(update store.Update) {
	b.State = update
	b.State.Changes = nil
	b.State.Events = nil
	b.State.Projection = nil
	b.fileErrorByID = make(map[model.ID]*model.FileError, len(update.FileErrors))
	for i, fileErr := range update.FileErrors {
		if fileErr.ID != "" {
			b.fileErrorByID[fileErr.ID] = &update.FileErrors[i]
		}
	}
}

// applyChanges applies changes to the graph, repositions the affected cards and highlights the changed ones.
func (b *boardState) applyChanges(changes []model.Change, wallTime time.Time) {
	b.lastChangeTime = wallTime
	maps.DeleteFunc(b.highlightTimeByID, func(_ model.ID, highlightTime time.Time) bool { return wallTime.Sub(highlightTime) > highlightDuration })
	affectedIDs, withinLimit := b.findAffectedIDs(changes)
	needsRebuild := !withinLimit || b.allCards.TotalCount() <= maxSmallPlanSize
	if needsRebuild {
		affectedIDs = nil
	}
	b.removeCards(affectedIDs)
	previousTasks := make([]*model.Task, len(changes))
	for i, c := range changes {
		previousTasks[i] = b.Graph.Task(c.ID)
		b.updatePlaceholder(c, previousTasks[i])
		if changesStructure(previousTasks[i], c.Task) {
			b.structureVersion++
		}
		if withinLimit && shouldHighlight(previousTasks[i], c.Task) {
			b.highlightTimeByID[c.ID] = wallTime
		}
	}
	b.Graph.Apply(changes...)
	for _, id := range affectedIDs {
		b.insertCard(b.Node(id))
	}
	if needsRebuild {
		b.rebuildColumns()
	}
	if b.checker != nil {
		for i, c := range changes {
			b.checker.MarkChanged(c.ID, previousTasks[i])
		}
	}
}

func changesStructure(before, after *model.Task) bool {
	if before == nil || after == nil {
		return true
	}
	hasSameEdges := slices.Equal(before.BlockedBy, after.BlockedBy) && slices.Equal(before.Blocks, after.Blocks)
	return !hasSameEdges || before.Status != after.Status || before.IsHidden != after.IsHidden
}

// shouldHighlight reports whether the change from before to after highlights the card. Removing only some blockers does
// not, because the blocker's card already shows that change.
func shouldHighlight(before, after *model.Task) bool {
	if before == nil || after == nil {
		return true
	}
	isPartiallyUnblocked := len(after.BlockedBy) > 0 && len(after.BlockedBy) < len(before.BlockedBy)
	return slices.ContainsFunc(model.Diff(before, after), func(field model.Field) bool {
		if field == model.BlockedByField {
			return !isPartiallyUnblocked
		}
		return field != model.BlocksField
	})
}

// findAffectedIDs returns the IDs of the cards whose position may be altered by changes. withinLimit is false if there
// are more than maxIncrementalMoves.
func (b *boardState) findAffectedIDs(changes []model.Change) (ids []model.ID, withinLimit bool) {
	if len(changes) > maxIncrementalMoves {
		return nil, false
	}
	for _, c := range changes {
		ids = append(ids, c.ID)
		n := b.Graph.Node(c.ID)
		isCompleted := c.Task != nil && c.Task.Status == model.Completed
		if n == nil || n.IsCompleted() == isCompleted {
			continue
		}
		if len(ids)+len(n.Dependents) > maxIncrementalMoves {
			return nil, false
		}
		ids = append(ids, model.CollectIDs(n.Dependents)...)
	}
	return ids, true
}

func (b *boardState) removeCards(ids []model.ID) {
	for _, id := range ids {
		n := b.Node(id)
		if b.allCards.removeCard(n, b.depths) {
			b.adjustCounts(n, -1)
			b.filteredCards.removeCard(n, b.depths)
		}
	}
	// Invalidate the depths last, because the binary searches above use them as sort keys.
	for _, id := range ids {
		delete(b.depths, b.Node(id))
	}
}

func (b *boardState) insertCard(n *model.Node) {
	if n == nil || n.Task == nil || n.Task.IsHidden || !b.allCards.insertCard(n, b.depths) {
		return
	}
	b.adjustCounts(n, 1)
	b.insertedCards = append(b.insertedCards, n)
	if !b.filter.IsEmpty() && b.filter.Match(n) {
		b.filteredCards.insertCard(n, b.depths)
	}
}

func (b *boardState) rebuildColumns() {
	nodes := b.Graph.Nodes()
	if len(b.placeholderCards) > 0 {
		nodes = slices.AppendSeq(slices.Clone(nodes), maps.Values(b.placeholderCards))
		slices.SortFunc(nodes, compareByID)
	}
	clear(b.depths)
	b.allCards = b.depths.groupByColumn(nodes)
	b.counts = cardCounts{}
	for _, n := range nodes {
		b.adjustCounts(n, 1)
	}
	b.wasRebuilt = true
	b.reapplyFilter(&b.allCards)
	b.structureVersion++
}
