package diagram

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"

	"taskboard/model"
)

// maxLayeredTasks is the maximum task count of a layered drawing; a larger one is less legible than one row per task.
// It must not exceed the 64 bits of a BoxSet.
const maxLayeredTasks = 50

// LayerOptions holds the dimensions of a layered drawing, in cells.
type LayerOptions struct {
	// Width is the maximum width of the drawing.
	Width int
	// MaxLayerCount, if positive, is the number of layers above which ComputeLayers returns nil.
	MaxLayerCount int
	// MinBoxWidth limits the number of boxes in a layer. The edges that pass through a layer may reduce its boxes to
	// two thirds of this width.
	MinBoxWidth int
	// MinChannelHeight is the minimum number of rows between two layers.
	MinChannelHeight int
	// MeasureWidth returns the preferred width of n's box, and MeasureHeight its height at the given width.
	MeasureWidth  func(n *model.Node) int
	MeasureHeight func(n *model.Node, width int) int
}

// Drawing is a graph laid out in horizontal layers, with every blocker above its dependents. The lines that descend
// from a box lead to exactly its dependents; a plain │ across a horizontal line is a crossing without a junction.
type Drawing struct {
	Width, Height int
	// Boxes is ordered by layer, then from left to right.
	Boxes []Box
	// Lines holds the edge cells, indexed by y and then x.
	Lines [][]LineCell
}

// Box is the area of one task in a Drawing.
type Box struct {
	// Row.Cells is nil.
	Row
	X, Y, Width, Height int
	// Self contains only this box. Neighbours contains the boxes that share a drawn edge with it.
	Self, Neighbours BoxSet
	// InputXs holds the x coordinates at which edges enter the top of the box, and OutputXs that at which they leave
	// its bottom.
	InputXs, OutputXs []int
}

// BoxSet is a bit set of the boxes of a Drawing.
type BoxSet uint64

// LineCell is one cell of the edges of a Drawing. Rune is 0 if the cell is blank.
type LineCell struct {
	Rune rune
	// Blockers and Dependents are the ends of the edges that pass through the cell.
	Blockers, Dependents BoxSet
}

// slot is an element of a layer: a task's box, or a wire, which is a dummy vertex for the edges that span the layer.
type slot struct {
	box *Box // nil for a wire
	// sources and targets are the ends of the edges that leave the bottom of the slot.
	sources, targets BoxSet
	// above and below are the connected slots of the adjacent layers.
	above, below []*slot
	// output is the net that leaves the slot, and inputs are those that enter it.
	output *net
	inputs []*net

	index, x, width int
	outputX         int
}

// net is a hyperedge from every slot in upper to every slot in lower, drawn as one horizontal line between their
// layers.
type net struct {
	upper, lower  []*slot
	tops, bottoms []terminal
	minX, maxX    int
	track         int
}

// ComputeLayers draws d in layers. It returns nil if d has no edges, has too many tasks, or does not fit in options.
func (d *Diagram) ComputeLayers(options LayerOptions) (bestDrawing *Drawing) {
	// If capacity is below minSplitCapacity, the edges of deferred tasks make the drawing illegible.
	const attemptCount, minSplitCapacity = 12, 3
	if d.Len() > maxLayeredTasks || len(d.edges) == 0 {
		return nil
	}
	capacity := max(1, (options.Width+boxGap)/(options.MinBoxWidth+boxGap))
	// If a layer is full, the choice of the tasks to defer affects the result, so later attempts randomise it.
	random := rand.New(rand.NewPCG(1, 1))
	priorityOffsets := make([]int, d.Len())
	for range attemptCount {
		boxes, dependents := d.createBoxes()
		boxIndexes, isSplit := assignLayers(boxes, dependents, capacity, priorityOffsets)
		if isSplit && capacity < minSplitCapacity || options.MaxLayerCount > 0 && len(boxIndexes) > options.MaxLayerCount && bestDrawing == nil {
			return nil
		}
		drawing := drawLayers(connectLayers(boxIndexes, boxes, dependents), options)
		if drawing != nil && (bestDrawing == nil || drawing.computeCost() < bestDrawing.computeCost()) {
			bestDrawing = drawing
		}
		if !isSplit {
			break
		}
		for i := range priorityOffsets {
			priorityOffsets[i] = random.IntN(4)
		}
	}
	return bestDrawing
}

// drawLayers returns nil if layers do not fit in options.Width.
func drawLayers(layers [][]*slot, options LayerOptions) *Drawing {
	orderLayers(layers)
	if !assignWidths(layers, options) {
		return nil
	}
	drawing := &Drawing{Width: assignXs(layers, options.Width)}
	if !drawing.routeLayers(layers, options) {
		return nil
	}
	return drawing
}

// computeCost returns a weighted sum of the rows, bends and crossings of g. A lower cost is more legible.
func (g *Drawing) computeCost() (cost int) {
	const rowCost, bendCost, crossingCost = 2, 1, 5
	for _, row := range g.Lines {
		cost += rowCost
		for x, cell := range row {
			switch {
			case strings.ContainsRune("╭╮╰╯", cell.Rune):
				cost += bendCost
			case cell.Rune == '│' && x > 0 && row[x-1].Rune == '─':
				cost += crossingCost
			}
		}
	}
	return cost
}

// createBoxes returns a box for each row of d, and the row indexes of each row's dependents. Edges that close a cycle
// are listed in UnroutedBlockerIDs instead.
func (d *Diagram) createBoxes() (boxes []Box, dependents [][]int) {
	boxes = make([]Box, d.Len())
	dependents = make([][]int, d.Len())
	for row, v := range d.rows {
		box := &boxes[row]
		box.Row = Row{Node: d.nodes[v], IsCritical: d.positions[v].isCritical, IsInCycle: d.positions[v].isInCycle}
		box.Self = 1 << row
		for _, b := range d.blockers.neighbours(v) {
			blockerRow := int(d.positions[b].row)
			if blockerRow >= row {
				box.UnroutedBlockerIDs = append(box.UnroutedBlockerIDs, d.nodes[b].ID)
				continue
			}
			dependents[blockerRow] = append(dependents[blockerRow], row)
			box.Neighbours |= boxes[blockerRow].Self
			boxes[blockerRow].Neighbours |= box.Self
		}
		box.UnroutedBlockerIDs = appendHiddenBlockers(box.UnroutedBlockerIDs, box.Node)
	}
	return boxes, dependents
}

// assignLayers returns the box indexes of each layer, with at most capacity in one. boxes is in topological order.
// Boxes without edges get layers of their own, at the bottom. isSplit is true if capacity deferred any other box to a
// later layer. A box with a higher element of priorityOffsets is less likely to be deferred.
func assignLayers(boxes []Box, dependents [][]int, capacity int, priorityOffsets []int) (layers [][]int, isSplit bool) {
	chainLengths := make([]int, len(boxes))
	blockerCounts := make([]int, len(boxes))
	for i := range slices.Backward(boxes) {
		for _, dependent := range dependents[i] {
			chainLengths[i] = max(chainLengths[i], chainLengths[dependent]+1)
			blockerCounts[dependent]++
		}
	}
	var candidates, isolatedIndexes []int
	for i, box := range boxes {
		if box.Neighbours == 0 {
			isolatedIndexes = append(isolatedIndexes, i)
		} else if blockerCounts[i] == 0 {
			candidates = append(candidates, i)
		}
	}
	// List scheduling: the longest remaining chains are assigned first, which minimises the number of layers.
	var layerSizes []int
	layerIndexes := make([]int, len(boxes))
	pendingCounts := slices.Clone(blockerCounts)
	for len(candidates) > 0 {
		slices.SortFunc(candidates, func(a, b int) int {
			return cmp.Or(chainLengths[b]+priorityOffsets[b]-chainLengths[a]-priorityOffsets[a], a-b)
		})
		isSplit = isSplit || len(candidates) > capacity
		count := min(capacity, len(candidates))
		for _, i := range candidates[:count] {
			layerIndexes[i] = len(layerSizes)
			for _, dependent := range dependents[i] {
				if pendingCounts[dependent]--; pendingCounts[dependent] == 0 {
					candidates = append(candidates, dependent)
				}
			}
		}
		candidates = candidates[count:]
		layerSizes = append(layerSizes, count)
	}
	// Move a box down towards its dependents if that shortens more edges than it lengthens.
	for i := range slices.Backward(boxes) {
		if len(dependents[i]) <= blockerCounts[i] {
			continue
		}
		nearestDependent := slices.MinFunc(dependents[i], func(a, b int) int { return layerIndexes[a] - layerIndexes[b] })
		for targetLayer := layerIndexes[nearestDependent] - 1; targetLayer > layerIndexes[i]; targetLayer-- {
			if layerSizes[targetLayer] < capacity {
				layerSizes[layerIndexes[i]]--
				layerSizes[targetLayer]++
				layerIndexes[i] = targetLayer
			}
		}
	}
	layers = make([][]int, len(layerSizes))
	for i, box := range boxes {
		if box.Neighbours != 0 {
			layers[layerIndexes[i]] = append(layers[layerIndexes[i]], i)
		}
	}
	layers = slices.DeleteFunc(layers, func(layer []int) bool { return len(layer) == 0 })
	return slices.AppendSeq(layers, slices.Chunk(isolatedIndexes, capacity)), isSplit
}

// connectLayers creates the slots of each layer and the nets between them. Slots with the same remaining targets share
// a net, so edges merge wherever that adds no false dependency.
func connectLayers(boxIndexes [][]int, boxes []Box, dependents [][]int) [][]*slot {
	layers := make([][]*slot, len(boxIndexes))
	var nets []*net
	for layerIndex, indexes := range boxIndexes {
		var layer []*slot
		for _, i := range indexes {
			s := &slot{box: &boxes[i], sources: boxes[i].Self}
			for _, dependent := range dependents[i] {
				s.targets |= boxes[dependent].Self
			}
			layer = append(layer, s)
		}
		for _, n := range nets {
			wire := &slot{targets: n.upper[0].targets}
			for _, s := range layer[:len(indexes)] {
				if wire.targets&s.box.Self != 0 {
					wire.targets &^= s.box.Self
					n.addLowerSlot(s)
				}
			}
			if wire.targets != 0 {
				for _, s := range n.upper {
					wire.sources |= s.sources
				}
				n.addLowerSlot(wire)
				layer = append(layer, wire)
			}
		}
		layers[layerIndex] = layer
		nets = groupByTargets(layer)
	}
	return layers
}

// groupByTargets creates a net for each distinct, non-empty target set in layer.
func groupByTargets(layer []*slot) (nets []*net) {
	for _, s := range layer {
		if s.targets == 0 {
			continue
		}
		index := slices.IndexFunc(nets, func(n *net) bool { return n.upper[0].targets == s.targets })
		if index < 0 {
			index = len(nets)
			nets = append(nets, &net{})
		}
		s.output = nets[index]
		s.output.upper = append(s.output.upper, s)
	}
	return nets
}

func (n *net) addLowerSlot(lower *slot) {
	n.lower = append(n.lower, lower)
	lower.inputs = append(lower.inputs, n)
	lower.above = append(lower.above, n.upper...)
	for _, upper := range n.upper {
		upper.below = append(upper.below, lower)
	}
}
