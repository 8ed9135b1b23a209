package diagram

import (
	"iter"
	"math"
	"slices"
)

const (
	// boxGap is the horizontal distance between two boxes. A wire is one cell from its neighbours.
	boxGap = 2
	// wireWidth reserves two columns for a wire, so that at least one does not collide with the other nets above it.
	wireWidth = 2
)

func iterateLayers(layers [][]*slot, isDownward bool) iter.Seq2[int, []*slot] {
	if isDownward {
		return slices.All(layers)
	}
	return slices.Backward(layers)
}

// computeOffsets returns the x offset of each slot when layer is packed tightly, and the total width.
func computeOffsets(layer []*slot) (offsets []int, width int) {
	for i, s := range layer {
		switch {
		case i == 0:
		case s.box != nil && layer[i-1].box != nil:
			width += boxGap
		default:
			width++
		}
		offsets = append(offsets, width)
		width += s.width
	}
	return offsets, width
}

// assignWidths sets each box to its preferred width, then narrows the widest boxes of a layer until it fits in
// options.Width. It returns false if a box would be narrower than two thirds of options.MinBoxWidth.
func assignWidths(layers [][]*slot, options LayerOptions) bool {
	for _, layer := range layers {
		for _, s := range layer {
			s.width = wireWidth
			if s.box != nil {
				s.width = max(options.MeasureWidth(s.box.Node), 2*portMargin+portWidth*len(s.inputs))
			}
		}
		for _, width := computeOffsets(layer); width > options.Width; width-- {
			widestSlot := slices.MaxFunc(layer, func(a, b *slot) int { return a.width - b.width })
			if widestSlot.width--; widestSlot.width < options.MinBoxWidth*2/3 {
				return false
			}
		}
	}
	return true
}

// assignXs positions each slot near its neighbours within maxWidth, and returns the width of the result.
func assignXs(layers [][]*slot, maxWidth int) (width int) {
	const sweepCount = 9 // odd, so that the last sweep is downward
	for _, layer := range layers {
		offsets, layerWidth := computeOffsets(layer)
		for i, s := range layer {
			s.x = (maxWidth-layerWidth)/2 + offsets[i]
		}
	}
	for sweep := range sweepCount {
		for _, layer := range iterateLayers(layers, sweep%2 == 0) {
			alignLayer(layer, sweep%2 == 0, maxWidth)
		}
	}
	minX, endX := maxWidth, 0
	for _, layer := range layers {
		if isIsolatedLayer(layer) { // these layers are last, so centre them below the others
			offsets, layerWidth := computeOffsets(layer)
			for i, s := range layer {
				s.x = max(0, min((minX+endX-layerWidth)/2, maxWidth-layerWidth)) + offsets[i]
			}
		}
		lastSlot := layer[len(layer)-1]
		minX, endX = min(minX, layer[0].x), max(endX, lastSlot.x+lastSlot.width)
	}
	for _, layer := range layers {
		for _, s := range layer {
			s.x -= minX
		}
	}
	return endX - minX
}

// isIsolatedLayer reports whether layer holds the tasks without edges.
func isIsolatedLayer(layer []*slot) bool { return len(layer[0].above)+len(layer[0].below) == 0 }

func (s *slot) computeCentreX() int { return s.x + (s.width-1)/2 }

// computeTargetX returns the x that aligns s with its neighbours in the previous layer of the sweep, and the weight of
// that preference. A wire that continues another has the highest weight, so that long edges are straight.
func (s *slot) computeTargetX(isDownward bool) (x, weight float64) {
	const straightWireWeight = 1000
	neighbours, oppositeNeighbours := s.below, s.above
	if isDownward {
		neighbours, oppositeNeighbours = s.above, s.below
	}
	if len(neighbours) == 0 {
		neighbours = oppositeNeighbours
	}
	if len(neighbours) == 0 {
		return float64(s.x), 1
	}
	sum := 0
	for _, neighbour := range neighbours {
		if s.box == nil && neighbour.box == nil {
			return float64(neighbour.x), straightWireWeight
		}
		sum += neighbour.computeCentreX()
	}
	return float64(sum)/float64(len(neighbours)) - float64((s.width-1)/2), 1
}

// alignLayer moves the slots of layer as close to their targets as their order and maxWidth allow. This is isotonic
// regression, solved by pooling adjacent violators.
func alignLayer(layer []*slot, isDownward bool, maxWidth int) {
	// A pool is a run of tightly packed slots, from startIndex to the next pool, whose offsets are increased by shift.
	type pool struct {
		startIndex    int
		shift, weight float64
	}
	offsets, layerWidth := computeOffsets(layer)
	var pools []pool
	for i, s := range layer {
		x, weight := s.computeTargetX(isDownward)
		currentPool := pool{startIndex: i, shift: x - float64(offsets[i]), weight: weight}
		for len(pools) > 0 && pools[len(pools)-1].shift > currentPool.shift {
			previousPool := pools[len(pools)-1]
			pools = pools[:len(pools)-1]
			totalWeight := previousPool.weight + currentPool.weight
			meanShift := (previousPool.shift*previousPool.weight + currentPool.shift*currentPool.weight) / totalWeight
			currentPool = pool{startIndex: previousPool.startIndex, shift: meanShift, weight: totalWeight}
		}
		pools = append(pools, currentPool)
	}
	for _, p := range pools {
		shift := max(0, min(int(math.Round(p.shift)), maxWidth-layerWidth))
		for i := p.startIndex; i < len(layer); i++ {
			layer[i].x = offsets[i] + shift
		}
	}
}
