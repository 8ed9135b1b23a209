package session

import (
	"time"

	"taskboard/internal/diagram"
)

// diagramCache holds a diagram and the inputs that it was computed from. It outlives the view, so reopening the view
// does not recompute the layout.
type diagramCache struct {
	diagram          *diagram.Diagram
	options          diagram.Options
	structureVersion int
	// throttledUntil is the earliest time of the next layout, so that a burst of writes to a large plan does not delay
	// key handling.
	throttledUntil time.Time
}

// layoutThrottleFactor is the minimum delay between layouts, as a multiple of the duration of the previous layout.
const layoutThrottleFactor = 4

// LayoutDiagram returns the graph laid out in lanes. Layout is throttled, so the result may be briefly stale while a
// large plan is changing.
func (s *Session) LayoutDiagram(options diagram.Options) *diagram.Diagram {
	options.Projection = s.Projection
	cached := &s.diagramCache
	startTime := time.Now()
	isStale := cached.structureVersion != s.structureVersion && !startTime.Before(cached.throttledUntil)
	if cached.diagram == nil || cached.options != options || isStale {
		*cached = diagramCache{diagram: diagram.ComputeLayout(s.Graph, options), options: options, structureVersion: s.structureVersion}
		cached.throttledUntil = time.Now().Add(layoutThrottleFactor * s.MeasureElapsed(startTime))
	}
	return cached.diagram
}
