package diagram

import "math/bits"

// laneSet is a bit set of lane indexes.
type laneSet uint64

func (s laneSet) hasLane(lane int) bool { return s&(1<<lane) != 0 }
func (s laneSet) minLane() int          { return bits.TrailingZeros64(uint64(s)) }
func (s laneSet) maxLane() int          { return bits.Len64(uint64(s)) - 1 }
func (s laneSet) laneCount() int        { return bits.OnesCount64(uint64(s)) }

// laneRouter assigns a lane to each vertex, in row order.
type laneRouter struct {
	*Diagram
	occupiedLanes laneSet
	// pendingDependents holds, for each occupied lane, the dependents that it has not reached yet.
	pendingDependents [laneCapacity][]vertex
	vertexByLane      [laneCapacity]vertex
}

func (d *Diagram) assignLanes(maxLanes int) {
	r := laneRouter{Diagram: d}
	dependents := d.blockers.transposeEdges(d.rows)
	for _, v := range d.rows {
		p := &d.positions[v]
		lane := r.connectBlockers(v, dependents.neighbours(v))
		p.lane = uint8(lane)
		p.laneEndRow = p.row
		if lane == len(d.lanes) {
			d.lanes = append(d.lanes, nil)
		}
		laterDependents := dependents.neighbours(v)
		for len(laterDependents) > 0 && d.positions[laterDependents[0]].row <= p.row {
			laterDependents = laterDependents[1:]
		}
		if len(laterDependents) == 0 {
			continue
		}
		d.lanes[lane] = append(d.lanes[lane], v)
		r.occupiedLanes |= 1 << lane
		r.vertexByLane[lane] = v
		r.pendingDependents[lane] = laterDependents
		if r.occupiedLanes.laneCount() == maxLanes { // keep one lane free for the next marker
			r.occupiedLanes &^= 1 << r.findLaneToEvict()
		}
	}
}

// connectBlockers extends the lanes of v's blockers to v's row, and returns the lane for v's marker.
func (r *laneRouter) connectBlockers(v vertex, dependents []vertex) int {
	row := r.positions[v].row
	var joinedLanes, endedLanes, reusableLanes laneSet
	for _, b := range r.blockers.neighbours(v) {
		p := &r.positions[b]
		laneMask := laneSet(1) << p.lane
		if r.occupiedLanes&laneMask == 0 || r.vertexByLane[p.lane] != b {
			continue
		}
		joinedLanes |= laneMask
		r.pendingDependents[p.lane] = r.pendingDependents[p.lane][1:]
		if len(r.pendingDependents[p.lane]) == 0 {
			endedLanes |= laneMask
			// Do not reuse the lane directly below the blocker, where no row is left for the edge, or for the last of
			// consecutive leaves, which should align with its siblings.
			if p.row < row-1 && (p.laneEndRow < row-1 || len(dependents) > 0) {
				reusableLanes |= laneMask
			}
		}
		p.laneEndRow = row
	}
	freeLanes := ^r.occupiedLanes
	r.occupiedLanes &^= endedLanes
	if reusableLanes != 0 {
		return reusableLanes.minLane()
	}
	return r.findNearestLane(freeLanes, joinedLanes)
}

// findNearestLane returns the lane in freeLanes that minimises the horizontal line to joinedLanes. It adds a lane only
// if no existing one is free.
func (r *laneRouter) findNearestLane(freeLanes, joinedLanes laneSet) int {
	bestLane := freeLanes.minLane()
	if joinedLanes == 0 {
		return bestLane
	}
	measureLine := func(lane int) int { return max(lane, joinedLanes.maxLane()) - min(lane, joinedLanes.minLane()) }
	for lane := range r.lanes {
		if freeLanes.hasLane(lane) && measureLine(lane) < measureLine(bestLane) {
			bestLane = lane
		}
	}
	return bestLane
}

// findLaneToEvict returns the occupied lane whose next dependent is in the latest row. Its remaining edges are listed
// as text instead.
func (r *laneRouter) findLaneToEvict() (evictedLane int) {
	maxRow := int32(noIndex)
	for lane := range r.lanes {
		if !r.occupiedLanes.hasLane(lane) {
			continue
		}
		nextDependent := r.pendingDependents[lane][0]
		if row := r.positions[nextDependent].row; row > maxRow {
			evictedLane = lane
			maxRow = row
		}
	}
	return evictedLane
}
