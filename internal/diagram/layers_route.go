package diagram

import (
	"cmp"
	"math"
	"slices"
)

const (
	// portMargin is the number of cells at each end of a box at which no edge enters.
	portMargin = 2
	// portWidth is the width reserved for each edge that enters a box: a one-cell gap and two candidate columns.
	portWidth = 1 + wireWidth
)

// terminal is the column at which a net connects to a slot. boxes holds the blockers that are reached upwards from a
// top terminal, or the dependents that are reached downwards from a bottom terminal.
type terminal struct {
	x     int
	boxes BoxSet
}

// routeLayers adds the boxes of each layer to g, and the edges above them. It returns false if a box is too narrow for
// the edges that enter it.
func (g *Drawing) routeLayers(layers [][]*slot, options LayerOptions) bool {
	var nets []*net
	for layerIndex, layer := range layers {
		for _, s := range layer {
			if !s.assignInputPorts(nets) {
				return false
			}
		}
		if layerIndex > 0 {
			g.appendChannel(nets, max(options.MinChannelHeight, assignTracks(nets)))
		}
		g.appendLayer(layer, options)
		nets = nil
		for _, s := range layer {
			if s.output == nil {
				continue
			}
			s.output.tops = append(s.output.tops, terminal{x: s.outputX, boxes: s.sources})
			if len(s.output.tops) == 1 {
				nets = append(nets, s.output)
			}
		}
	}
	g.Height = len(g.Lines)
	return true
}

// assignInputPorts gives each net that enters s a bottom terminal. It avoids the top terminals of the other nets, so
// that no two vertical lines share a column. It returns false if no column is free.
func (s *slot) assignInputPorts(nets []*net) bool {
	const portSpacing = 4
	s.outputX = s.computeCentreX()
	minX, maxX := s.x, s.x+s.width-1
	if s.box != nil {
		minX, maxX = minX+portMargin, maxX-portMargin
	}
	slices.SortStableFunc(s.inputs, func(a, b *net) int { return a.findNearestTop(s.outputX) - b.findNearestTop(s.outputX) })
	for i, n := range s.inputs {
		preferredX := s.outputX + portSpacing*(2*i+1-len(s.inputs))/2
		if x := n.findNearestTop(preferredX); minX <= x && x <= maxX && (len(n.tops) == 1 || computeDistance(x, preferredX) < portSpacing) {
			preferredX = x // a straight line
		}
		x, isFound := n.findFreeColumn(nets, preferredX, minX, maxX-portWidth*(len(s.inputs)-1-i))
		if !isFound {
			return false
		}
		minX = x + 2
		if s.box == nil {
			s.outputX = x
			n.bottoms = append(n.bottoms, terminal{x: x, boxes: s.targets})
		} else {
			s.box.InputXs = append(s.box.InputXs, x)
			n.bottoms = append(n.bottoms, terminal{x: x, boxes: s.box.Self})
		}
	}
	return true
}

func computeDistance(a, b int) int { return max(a-b, b-a) }

func (n *net) findNearestTop(x int) int {
	return slices.MinFunc(n.tops, func(a, b terminal) int { return computeDistance(a.x, x) - computeDistance(b.x, x) }).x
}

// findFreeColumn returns the x in [minX, maxX] nearest to preferredX that is not a top terminal of another net and,
// where possible, not adjacent to one.
func (n *net) findFreeColumn(nets []*net, preferredX, minX, maxX int) (bestX int, isFound bool) {
	const adjacencyCost, collisionCost = 4, math.MaxInt16
	minCost := collisionCost
	for x := minX; x <= maxX; x++ {
		cost := computeDistance(x, preferredX)
		for _, otherNet := range nets {
			if distance := computeDistance(x, otherNet.findNearestTop(x)); otherNet != n && distance <= 1 {
				cost += [...]int{collisionCost, adjacencyCost}[distance]
			}
		}
		if cost < minCost {
			bestX, minCost = x, cost
		}
	}
	return bestX, minCost < collisionCost
}

// assignTracks assigns a row to the horizontal line of each of nets, so that overlapping nets have different rows and
// crossings are minimised. It returns the number of rows.
func assignTracks(nets []*net) (trackCount int) {
	var pendingNets, assignedNets []*net
	for _, n := range nets {
		n.minX = min(n.tops[0].x, n.bottoms[0].x)
		n.maxX = max(n.tops[len(n.tops)-1].x, n.bottoms[len(n.bottoms)-1].x)
		if n.minX < n.maxX {
			pendingNets = append(pendingNets, n)
		}
	}
	// countExtraCrossings returns the crossings that are avoidable if n is not above the other pending nets.
	countExtraCrossings := func(n *net) (count int) {
		for _, otherNet := range pendingNets {
			count += max(0, countTrackCrossings(n, otherNet)-countTrackCrossings(otherNet, n))
		}
		return count
	}
	for len(pendingNets) > 0 {
		n := slices.MinFunc(pendingNets, func(a, b *net) int { return cmp.Compare(countExtraCrossings(a), countExtraCrossings(b)) })
		pendingNets = slices.DeleteFunc(pendingNets, func(otherNet *net) bool { return otherNet == n })
		for _, otherNet := range assignedNets {
			if n.minX <= otherNet.maxX && otherNet.minX <= n.maxX {
				n.track = max(n.track, otherNet.track+1)
			}
		}
		assignedNets = append(assignedNets, n)
		trackCount = max(trackCount, n.track+1)
	}
	return trackCount
}

// countTrackCrossings counts the crossings of two nets if the track of upper is above that of lower.
func countTrackCrossings(upper, lower *net) int {
	return lower.countSpannedTerminals(upper.bottoms) + upper.countSpannedTerminals(lower.tops)
}

func (n *net) countSpannedTerminals(terminals []terminal) (count int) {
	for _, t := range terminals {
		if n.minX < t.x && t.x < n.maxX {
			count++
		}
	}
	return count
}

// lineRunes is indexed by the sides of a cell that a line connects to: 1 up, 2 down, 4 left and 8 right.
var lineRunes = []rune(" │││─╯╮┤─╰╭├─┴┬┼")

func (g *Drawing) appendRows(count int) [][]LineCell {
	for range count {
		g.Lines = append(g.Lines, make([]LineCell, g.Width))
	}
	return g.Lines[len(g.Lines)-count:]
}

// appendChannel adds height rows that contain nets. Vertical lines are drawn last, so they are unbroken at crossings.
func (g *Drawing) appendChannel(nets []*net, height int) {
	if height == 0 {
		return
	}
	rows := g.appendRows(height)
	for _, n := range nets {
		n.drawTrack(rows[n.track])
	}
	for _, n := range nets {
		for _, top := range n.tops {
			drawVerticalLine(rows[:n.track], top.x, top.boxes, n.upper[0].targets)
		}
		var blockers BoxSet
		for _, top := range n.tops {
			blockers |= top.boxes
		}
		for _, bottom := range n.bottoms {
			drawVerticalLine(rows[n.track+1:], bottom.x, blockers, bottom.boxes)
		}
	}
	for _, n := range nets {
		if n.minX == n.maxX {
			n.drawTrack(rows[0])
		}
	}
}

// drawTrack draws the horizontal line of n, as the union of the paths from each top terminal to each bottom terminal.
func (n *net) drawTrack(row []LineCell) {
	for x := n.minX; x <= n.maxX; x++ {
		var cell LineCell
		sides := 0
		for _, top := range n.tops {
			for _, bottom := range n.bottoms {
				startX, endX := min(top.x, bottom.x), max(top.x, bottom.x)
				if x < startX || x > endX {
					continue
				}
				cell.Blockers |= top.boxes
				cell.Dependents |= bottom.boxes
				for side, isConnected := range [...]bool{x == top.x, x == bottom.x, x > startX, x < endX} {
					if isConnected {
						sides |= 1 << side
					}
				}
			}
		}
		cell.Rune = lineRunes[sides]
		row[x] = cell
	}
}

func drawVerticalLine(rows [][]LineCell, x int, blockers, dependents BoxSet) {
	for _, row := range rows {
		row[x] = LineCell{Rune: '│', Blockers: blockers, Dependents: dependents}
	}
}

// appendLayer adds the boxes and wires of layer. All boxes get the height of the tallest.
func (g *Drawing) appendLayer(layer []*slot, options LayerOptions) {
	height := 1
	for _, s := range layer {
		if s.box != nil {
			height = max(height, options.MeasureHeight(s.box.Node, s.width))
		}
	}
	y := len(g.Lines)
	rows := g.appendRows(height)
	for _, s := range layer {
		if s.box == nil {
			drawVerticalLine(rows, s.outputX, s.sources, s.targets)
			continue
		}
		s.box.X, s.box.Y, s.box.Width, s.box.Height = s.x, y, s.width, height
		if s.output != nil {
			s.box.OutputXs = []int{s.outputX}
		}
		g.Boxes = append(g.Boxes, *s.box)
	}
}
