package diagram

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// orderLayers reorders the slots of each layer to reduce edge crossings, with barycentre sweeps and adjacent swaps from
// several starting orders. The result is deterministic.
func orderLayers(layers [][]*slot) {
	const restartCount, sweepCount = 6, 4
	random := rand.New(rand.NewPCG(1, 1))
	bestLayers := make([][]*slot, len(layers))
	minCrossingCount := math.MaxInt
	for range restartCount {
		for sweep := 0; sweep < sweepCount && minCrossingCount > 0; sweep++ {
			sortByBarycentre(layers, sweep%2 == 0)
			for swapAdjacentSlots(layers) {
			}
			if crossingCount := countCrossings(layers); crossingCount < minCrossingCount {
				minCrossingCount = crossingCount
				for i, layer := range layers {
					bestLayers[i] = slices.Clone(layer)
				}
			}
		}
		for _, layer := range layers {
			random.Shuffle(len(layer), func(i, j int) { layer[i], layer[j] = layer[j], layer[i] })
		}
	}
	copy(layers, bestLayers)
	for _, layer := range layers {
		updateIndexes(layer)
		if isIsolatedLayer(layer) {
			slices.SortFunc(layer, func(a, b *slot) int { return a.box.Node.ID.Compare(b.box.Node.ID) })
		}
	}
}

func updateIndexes(layer []*slot) {
	for i, s := range layer {
		s.index = i
	}
}

// sortByBarycentre sorts each layer by the mean index of its slots' neighbours in the previous layer of the sweep.
func sortByBarycentre(layers [][]*slot, isDownward bool) {
	computeBarycentre := func(s *slot) float64 {
		neighbours := s.below
		if isDownward {
			neighbours = s.above
		}
		if len(neighbours) == 0 {
			return float64(s.index)
		}
		sum := 0
		for _, neighbour := range neighbours {
			sum += neighbour.index
		}
		return float64(sum) / float64(len(neighbours))
	}
	for _, layer := range iterateLayers(layers, isDownward) {
		updateIndexes(layer)
		slices.SortStableFunc(layer, func(a, b *slot) int { return cmp.Compare(computeBarycentre(a), computeBarycentre(b)) })
		updateIndexes(layer)
	}
}

// swapAdjacentSlots swaps each pair of adjacent slots for which that removes crossings, and reports whether any did.
func swapAdjacentSlots(layers [][]*slot) (hasSwapped bool) {
	countBothSides := func(left, right *slot) int {
		return countCrossingsAbove(left, right) + countCrossingsBelow(left, right)
	}
	for _, layer := range layers {
		for i := range len(layer) - 1 {
			if left, right := layer[i], layer[i+1]; countBothSides(right, left) < countBothSides(left, right) {
				layer[i], layer[i+1] = right, left
				left.index, right.index = i+1, i
				hasSwapped = true
			}
		}
	}
	return hasSwapped
}

func countCrossings(layers [][]*slot) (count int) {
	for _, layer := range layers {
		for i, left := range layer {
			for _, right := range layer[i+1:] {
				count += countCrossingsBelow(left, right)
			}
		}
	}
	return count
}

// countCrossingsAbove counts the crossings between the edges that enter left and right. Edges of one net never cross.
func countCrossingsAbove(left, right *slot) (count int) {
	for _, a := range left.above {
		for _, b := range right.above {
			if a.index > b.index && a.output != b.output {
				count++
			}
		}
	}
	return count
}

// countCrossingsBelow counts the crossings between the edges that leave left and right.
func countCrossingsBelow(left, right *slot) (count int) {
	if left.output == right.output {
		return 0
	}
	for _, a := range left.below {
		for _, b := range right.below {
			if a.index > b.index {
				count++
			}
		}
	}
	return count
}
