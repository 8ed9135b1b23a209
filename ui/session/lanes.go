package session

import (
	"slices"

	"taskboard/model"
	"taskboard/model/history"
)

// Lane holds the work spans of one owner, ordered by start time. Spans is never empty.
type Lane struct {
	Owner string
	Spans []*history.Span
}

// laneCache is updated incrementally as spans start, because a history can be long.
type laneCache struct {
	lanes      []*Lane
	projection *history.Projection
	lastSpan   *history.Span
}

// Lanes updates the cache and returns the work spans in the history, grouped by owner.
func (b *boardState) Lanes() []*Lane {
	cache := &b.laneCache
	spans := b.Projection.Spans()
	cachedCount := len(spans)
	for cachedCount > 0 && spans[cachedCount-1] != cache.lastSpan {
		cachedCount--
	}
	isMostlyEvicted := cache.countSpans() > 2*len(spans)
	if cache.projection != b.Projection || cachedCount == 0 || isMostlyEvicted || cache.hasLateOwner() {
		*cache = laneCache{projection: b.Projection}
		cachedCount = 0
	}
	for _, span := range spans[cachedCount:] {
		cache.addSpan(span, b.getLaneName(span))
	}
	return cache.lanes
}

func (cache *laneCache) addSpan(span *history.Span, owner string) {
	// Owner names are compared like IDs, so that agent-10 sorts after agent-9.
	index, found := slices.BinarySearchFunc(cache.lanes, owner, func(lane *Lane, owner string) int {
		return model.ID(lane.Owner).Compare(model.ID(owner))
	})
	if !found {
		cache.lanes = slices.Insert(cache.lanes, index, &Lane{Owner: owner})
	}
	cache.lanes[index].Spans = append(cache.lanes[index].Spans, span)
	cache.lastSpan = span
}

func (cache *laneCache) countSpans() int {
	count := 0
	for _, lane := range cache.lanes {
		count += len(lane.Spans)
	}
	return count
}

// hasLateOwner reports whether a recent span in the unowned lane has since been assigned an owner.
func (cache *laneCache) hasLateOwner() bool {
	const maxRecentSpans = 32
	if len(cache.lanes) == 0 || cache.lanes[0].Owner != "" {
		return false
	}
	spans := cache.lanes[0].Spans
	return slices.ContainsFunc(spans[max(0, len(spans)-maxRecentSpans):], func(span *history.Span) bool { return span.Owner != "" })
}
