package view

import (
	"cmp"
	"slices"
	"strings"

	"taskboard/internal/diagram"
	"taskboard/model"
	"taskboard/ui/action"
	"taskboard/ui/canvas"
	"taskboard/ui/card"
	"taskboard/ui/session"
)

// boxStyle is the appearance of the tasks in a layered graph.
type boxStyle struct {
	// borderSize is 1 for a box with a border, and 0 for a label without one.
	borderSize         int
	maxLines           int
	minWidth, maxWidth int
}

// boxStyles is ordered from the tallest drawing to the shortest.
var boxStyles = []boxStyle{
	{borderSize: 1, maxLines: 2, minWidth: 23, maxWidth: 38},
	{borderSize: 1, maxLines: 1, minWidth: 25, maxWidth: 44},
	{borderSize: 0, maxLines: 1, minWidth: 21, maxWidth: 44},
}

// layeredGraph displays a diagram.Drawing, centred horizontally and scrolled to the selected task.
type layeredGraph struct {
	// drawing is nil if the diagram cannot be drawn in layers.
	drawing *diagram.Drawing
	style   boxStyle
	key     layeredGraphKey
	topY    int
}

// layeredGraphKey holds the inputs from which a drawing was computed.
type layeredGraphKey struct {
	diagram       *diagram.Diagram
	width, height int
}

// updateDrawing computes the drawing of d in the first of boxStyles that fits in width and height, or else in the last one. It
// does nothing if d, width and height are unchanged.
func (g *layeredGraph) updateDrawing(s *session.Session, c *canvas.Canvas, d *diagram.Diagram, width, height int) {
	key := layeredGraphKey{diagram: d, width: width, height: height}
	if key == g.key {
		return
	}
	g.key = key
	for _, style := range boxStyles {
		maxLayerCount := 0
		if style.borderSize > 0 {
			maxLayerCount = max(1, height/(1+2*style.borderSize))
		}
		g.style = style
		g.drawing = d.ComputeLayers(diagram.LayerOptions{
			Width: width - 2, MaxLayerCount: maxLayerCount, MinBoxWidth: style.minWidth, MinChannelHeight: 1 - style.borderSize,
			MeasureWidth: func(n *model.Node) int {
				return min(style.maxWidth, card.RenderLabel(s, c, n, 0).Width()+style.measurePadding())
			},
			MeasureHeight: func(n *model.Node, width int) int {
				return len(style.wrapLabel(s, c, n, width)) + 2*style.borderSize
			},
		})
		if g.drawing != nil && g.drawing.Height <= height {
			return
		}
	}
}

// measurePadding returns the width of a box that is not available to its label: the gutter, a space, and either the
// borders or the critical path icon.
func (style boxStyle) measurePadding() int { return 3 + style.borderSize }

func (style boxStyle) wrapLabel(s *session.Session, c *canvas.Canvas, n *model.Node, boxWidth int) []canvas.Line {
	return card.WrapLabel(s, c, n, 0, boxWidth-style.measurePadding(), style.maxLines)
}

// findBox returns the index of the box of task id, or -1.
func (g *layeredGraph) findBox(id model.ID) int {
	return slices.IndexFunc(g.drawing.Boxes, func(box diagram.Box) bool { return box.Node.ID == id })
}

func (g *layeredGraph) scrollToSelection(s *session.Session, height int) {
	margin := height / 4
	if index := g.findBox(s.SelectedID()); index >= 0 {
		box := g.drawing.Boxes[index]
		g.topY = min(max(g.topY, box.Y+box.Height+margin-height), box.Y-min(margin, max(0, height-box.Height)))
	}
	g.topY = max(0, min(g.topY, g.drawing.Height-height))
}

// moveSelection applies the navigation action a. Left and right iterate over Drawing.Boxes in order, so that every box
// is reachable.
func (g *layeredGraph) moveSelection(s *session.Session, a *action.Action) (isHandled bool) {
	boxes := g.drawing.Boxes
	index := max(0, g.findBox(s.SelectedID()))
	switch {
	case a == action.Left:
		index = canvas.Up.ApplyTo(index, len(boxes), 0)
	case a == action.Right:
		index = canvas.Down.ApplyTo(index, len(boxes), 0)
	case a.Move == canvas.Up:
		index = g.findVerticalNeighbour(index, -1)
	case a.Move == canvas.Down:
		index = g.findVerticalNeighbour(index, 1)
	case a.Move != canvas.NoMove:
		index = a.Move.ApplyTo(index, len(boxes), 2*shortPageSize)
	default:
		return false
	}
	s.SelectTask(boxes[index].Node.ID)
	return true
}

// findVerticalNeighbour returns the index of the nearest box below (direction 1) or above (-1) the box at index,
// preferring one that shares an edge with it. It returns index if there is none.
func (g *layeredGraph) findVerticalNeighbour(index, direction int) int {
	currentBox := g.drawing.Boxes[index]
	candidates := slices.DeleteFunc(slices.Clone(g.drawing.Boxes), func(box diagram.Box) bool { return (box.Y-currentBox.Y)*direction <= 0 })
	if len(candidates) == 0 {
		return index
	}
	computeRank := func(box diagram.Box) []int {
		offset := 2*(box.X-currentBox.X) + box.Width - currentBox.Width
		rank := []int{1, (box.Y - currentBox.Y) * direction, max(offset, -offset)}
		if currentBox.Neighbours&box.Self != 0 {
			rank[0] = 0
		}
		return rank
	}
	return g.findBox(slices.MinFunc(candidates, func(a, b diagram.Box) int { return slices.Compare(computeRank(a), computeRank(b)) }).Node.ID)
}

// renderPanel returns the rows and the scroll indicator of the panel in area, and a mouse target for each box.
func (g *layeredGraph) renderPanel(s *session.Session, c *canvas.Canvas, area canvas.Rect) (panel canvas.Panel, targets []mouseTarget) {
	innerArea := area.InnerRect()
	endY := min(g.drawing.Height, g.topY+innerArea.Height)
	leftMargin := (innerArea.Width - g.drawing.Width) / 2
	r := layerRenderer{session: s, canvas: c, style: g.style}
	visibleBoxes := canvas.Viewport{Length: len(g.drawing.Boxes)}
	for i, box := range g.drawing.Boxes {
		r.classifyBox(box)
		if box.Y+box.Height <= g.topY {
			visibleBoxes.Top = i + 1
		} else if box.Y < endY {
			visibleBoxes.End = i + 1
			top, bottom := max(box.Y, g.topY), min(box.Y+box.Height, endY)
			boxArea := canvas.Rect{X: innerArea.X + leftMargin + box.X, Y: innerArea.Y + top - g.topY, Width: box.Width, Height: bottom - top}
			targets = append(targets, mouseTarget{Rect: boxArea, taskID: box.Node.ID})
		}
	}
	boxes := canvas.VisibleItems(g.drawing.Boxes, visibleBoxes)
	rowsByBox := make([][]string, len(boxes))
	for i, box := range boxes {
		rowsByBox[i] = r.renderBox(box)
	}
	for y := g.topY; y < endY; y++ {
		var row strings.Builder
		row.WriteString(canvas.Spaces(leftMargin))
		x := 0
		for i, box := range boxes {
			if box.Y <= y && y < box.Y+box.Height {
				row.WriteString(r.renderLines(g.drawing.Lines[y][x:box.X]) + rowsByBox[i][y-box.Y])
				x = box.X + box.Width
			}
		}
		row.WriteString(r.renderLines(g.drawing.Lines[y][x:]) + canvas.Spaces(innerArea.Width-leftMargin-g.drawing.Width))
		panel.Rows = append(panel.Rows, row.String())
	}
	panel.Footer = c.RenderScrollIndicator(visibleBoxes)
	return panel, targets
}

// layerRenderer renders the boxes and edges of one frame. The edges of the selected task are highlighted.
type layerRenderer struct {
	session                       *session.Session
	canvas                        *canvas.Canvas
	style                         boxStyle
	selectedBoxes, completedBoxes diagram.BoxSet
}

func (r *layerRenderer) classifyBox(box diagram.Box) {
	if box.Node.ID == r.session.SelectedID() {
		r.selectedBoxes = box.Self
	}
	if box.Node.IsCompleted() {
		r.completedBoxes |= box.Self
	}
}

func (r *layerRenderer) renderLines(cells []diagram.LineCell) string {
	c := r.canvas
	var line canvas.Line
	for _, cell := range cells {
		span := c.Muted.Text(formatLineRune(c, cmp.Or(cell.Rune, ' ')))
		if (cell.Blockers|cell.Dependents)&r.selectedBoxes != 0 {
			span.Style = canvas.Bold + c.Accent
		} else if cell.Blockers&^r.completedBoxes == 0 {
			span.Style = c.BorderStyle
		}
		line = appendMergedSpan(line, span)
	}
	return c.RenderRow(len(cells), canvas.Plain, line, nil)
}

func (r *layerRenderer) renderBox(box diagram.Box) (rows []string) {
	s, c := r.session, r.canvas
	n := cmp.Or(s.Node(box.Node.ID), box.Node) // the cached diagram may be stale
	gutter, background := card.RenderGutter(s, c, n)
	if gutter.Style == canvas.Plain {
		background = canvas.Plain // the highlighted edges already indicate the selected task's neighbours
	}
	var criticalIcon canvas.Span
	if box.IsCritical {
		criticalIcon = c.Accent.Text(c.CriticalPathIcon)
	}
	margin := canvas.Line{canvas.SpaceSpan(1)}
	if r.style.borderSize == 0 {
		margin = append(margin, cmp.Or(criticalIcon, canvas.SpaceSpan(1)))
	}
	lines := r.style.wrapLabel(s, c, n, box.Width)
	for i := range box.Height - 2*r.style.borderSize {
		line := canvas.Line{gutter}
		if i < len(lines) {
			line = append(line, lines[i]...)
		}
		rows = append(rows, c.RenderRow(box.Width-2*r.style.borderSize, background, line, margin))
	}
	if r.style.borderSize == 0 {
		return rows
	}
	borderStyle := card.RenderStatusIcon(s, c, n).Style
	if box.Self == r.selectedBoxes {
		borderStyle = c.Accent
	} else if n.IsCompleted() {
		borderStyle = c.BorderStyle
	}
	return slices.Concat(
		[]string{r.renderBorder(box, borderStyle, []rune("╭┴╮"), box.InputXs, canvas.Line{criticalIcon})},
		c.AddSideBorders(box.Width, len(rows), borderStyle, rows),
		[]string{r.renderBorder(box, borderStyle, []rune("╰┬╯"), box.OutputXs, renderGraphBadges(s, c, n, box.Row))},
	)
}

// renderBorder renders a horizontal border of box. runes holds its left corner, the junction to draw at each of portXs,
// and its right corner. The elements of badges that fit after the last junction are right-aligned.
func (r *layerRenderer) renderBorder(box diagram.Box, style canvas.Style, runes []rune, portXs []int, badges canvas.Line) string {
	c := r.canvas
	cells := slices.Repeat([]rune{'─'}, box.Width-1)
	cells[0] = runes[0]
	lastPortOffset := 0
	for _, x := range portXs {
		lastPortOffset = x - box.X
		cells[lastPortOffset] = runes[1]
	}
	if badges = canvas.FitSpans(badges, len(cells)-lastPortOffset-1); len(badges) == 1 {
		badges = nil
	} else if badges.Width() < len(cells)-lastPortOffset-2 {
		badges = append(badges, style.Text(formatLineRune(c, '─')))
	}
	var line canvas.Line
	for _, cell := range cells[:len(cells)-badges.Width()] {
		line = appendMergedSpan(line, style.Text(formatLineRune(c, cell)))
	}
	return c.RenderRow(box.Width, canvas.Plain, append(line, badges...), canvas.Line{style.Text(formatLineRune(c, runes[2]))})
}

func formatLineRune(c *canvas.Canvas, r rune) string {
	if c.Options().ASCII {
		r = diagram.Cell{Rune: r}.ASCIIRune()
	}
	return string(r)
}

// appendMergedSpan appends span to line. It extends the last span instead if span has the same style or is a space.
func appendMergedSpan(line canvas.Line, span canvas.Span) canvas.Line {
	if lastIndex := len(line) - 1; lastIndex >= 0 && (line[lastIndex].Style == span.Style || span.Text == " ") {
		line[lastIndex].Text += span.Text
		return line
	}
	return append(line, span)
}
