package diagram

import (
	"cmp"
	"slices"

	"taskboard/model"
)

// Row is one task and the lane cells to its left.
type Row struct {
	// Node.Task is nil if the row is a missing blocker.
	Node                  *model.Node
	Cells                 []Cell
	IsCritical, IsInCycle bool
	// UnroutedBlockerIDs lists the blockers without a drawn edge: those that exceed MaxLanes, close a cycle, or are
	// hidden.
	UnroutedBlockerIDs []model.ID
}

// Cell is one column of a row's lanes.
type Cell struct {
	Rune rune
	// IsMarker is true for the cell that represents the row's task.
	IsMarker   bool
	IsCritical bool
	// Source is the task whose lane contains the cell, or nil for a blank cell.
	Source *model.Node
}

const markerRune = '●'

// ASCIIRune returns the fallback for c.Rune on terminals without box-drawing characters.
func (c Cell) ASCIIRune() rune {
	switch c.Rune {
	case markerRune:
		return '*'
	case '│':
		return '|'
	case '─':
		return '-'
	case '├', '┤', '┼':
		return '+'
	case '╭', '╮', '┬':
		return '.'
	case '╰':
		return '`'
	case '╯', '┴':
		return '\''
	}
	return c.Rune
}

// RenderRow renders row i without rendering the rows above it.
func (d *Diagram) RenderRow(i int) Row { return d.renderRowInto(make([]Cell, d.Width()), i) }

func (d *Diagram) renderRowInto(cells []Cell, i int) Row {
	v := d.rows[i]
	rowPosition := d.positions[v]
	row := Row{Node: d.nodes[v], Cells: cells, IsCritical: rowPosition.isCritical, IsInCycle: rowPosition.isInCycle}
	for x := range row.Cells {
		row.Cells[x] = Cell{Rune: ' '}
	}
	for lane := range d.lanes {
		if b, ok := d.findLaneOccupant(lane, rowPosition.row); ok {
			row.Cells[2*lane] = Cell{Rune: '│', Source: d.nodes[b], IsCritical: rowPosition.row <= d.positions[b].nextCriticalRow}
		}
	}
	var junctions [laneCapacity]rune
	for _, b := range d.blockers.neighbours(v) {
		p := d.positions[b]
		switch {
		case p.row >= rowPosition.row || p.laneEndRow < rowPosition.row:
			row.UnroutedBlockerIDs = append(row.UnroutedBlockerIDs, d.nodes[b].ID)
		case p.laneEndRow == rowPosition.row:
			junctions[p.lane] = '┴'
		default:
			junctions[p.lane] = '┼'
		}
	}
	row.UnroutedBlockerIDs = appendHiddenBlockers(row.UnroutedBlockerIDs, row.Node)
	markerX := 2 * int(rowPosition.lane)
	d.drawHorizontalLine(row.Cells, &junctions, rowPosition.row, 0, markerX, 1)
	d.drawHorizontalLine(row.Cells, &junctions, rowPosition.row, len(row.Cells)-1, markerX, -1)
	row.Cells[markerX] = Cell{Rune: markerRune, IsMarker: true, Source: row.Node, IsCritical: rowPosition.isCritical}
	return row
}

func appendHiddenBlockers(ids []model.ID, n *model.Node) []model.ID {
	for _, b := range n.Blockers {
		if b.Task != nil && b.Task.IsHidden {
			ids = append(ids, b.ID)
		}
	}
	return ids
}

// findLaneOccupant returns the vertex whose edge enters row from above in lane, and whether there is one.
func (d *Diagram) findLaneOccupant(lane int, row int32) (vertex, bool) {
	occupants := d.lanes[lane]
	precedingCount, _ := slices.BinarySearchFunc(occupants, row, func(v vertex, row int32) int { return cmp.Compare(d.positions[v].row, row) })
	if precedingCount == 0 {
		return noIndex, false
	}
	nearest := occupants[precedingCount-1]
	return nearest, d.positions[nearest].laneEndRow >= row
}

// getCornerRune returns the form of junction that starts a horizontal line. step is positive for a rightward line.
func getCornerRune(junction rune, step int) rune {
	isRightward := step > 0
	switch {
	case junction == '┴' && isRightward:
		return '╰'
	case junction == '┴':
		return '╯'
	case isRightward:
		return '├'
	}
	return '┤'
}

// drawHorizontalLine draws one side of a row's horizontal line, from startX to markerX in increments of step.
func (d *Diagram) drawHorizontalLine(cells []Cell, junctions *[laneCapacity]rune, row int32, startX, markerX, step int) {
	var lineCell Cell
	for x := startX; x != markerX; x += step {
		cell := &cells[x]
		junction := junctions[x/2]
		switch {
		case x%2 == 0 && junction != 0:
			cell.Rune = junction
			if lineCell.Source == nil {
				cell.Rune = getCornerRune(junction, step)
			}
			if !lineCell.IsCritical {
				blocker := d.positions[d.vertexByID[cell.Source.ID]]
				lineCell = Cell{Rune: '─', Source: cell.Source, IsCritical: blocker.nextCriticalRow == row}
			}
		case cell.Source == nil && lineCell.Source != nil:
			*cell = lineCell
		}
	}
}
