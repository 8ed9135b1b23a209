package card

import (
	"cmp"

	"taskboard/model"
	"taskboard/ui/canvas"
	"taskboard/ui/session"
)

// LayoutFinished computes a one-row card of the given width for each of nodes, with the attributes in aligned columns.
// A column is omitted from every card if it would truncate a label to less than sufficientLabelWidth.
func LayoutFinished(s *session.Session, c *canvas.Canvas, nodes []*model.Node, width int) []Card {
	const ownerColumn, statColumn, ageColumn, columnCount = 0, 1, 2, 3
	const sufficientLabelWidth = 32
	idWidth := 0
	for _, n := range nodes {
		idWidth = ExpandIDWidth(s, idWidth, n)
	}
	cards := make([]Card, len(nodes))
	attributes := make([][columnCount]canvas.Span, len(nodes))
	var columnWidths [columnCount]int
	labelWidth := 0
	for i, n := range nodes {
		gutter, background := RenderGutter(s, c, n)
		label := append(canvas.Line{gutter}, RenderLabel(s, c, n, idWidth)...)
		cards[i] = Card{rows: []row{{left: label}}, background: background, width: width}
		labelWidth = max(labelWidth, min(label.Width(), sufficientLabelWidth))
		attributes[i] = [columnCount]canvas.Span{
			ownerColumn: cmp.Or(RenderStateBadge(s, c, n), RenderOwner(c, s.FormatOwner(n.Task))),
			statColumn:  renderJobStat(s, c, n.Task),
			ageColumn:   c.RenderMessage(c.Muted, FormatAge(s, n)),
		}
		for column, span := range attributes[i] {
			if span.Text != "" {
				columnWidths[column] = max(columnWidths[column], 1+canvas.Width(span.Text))
			}
		}
	}
	remainingWidth := width - 1 - labelWidth
	for _, column := range []int{statColumn, ownerColumn, ageColumn} {
		if columnWidths[column] > remainingWidth {
			columnWidths[column] = 0
		}
		remainingWidth -= columnWidths[column]
	}
	for i := range cards {
		var rightSpans canvas.Line
		for column, span := range attributes[i] {
			switch {
			case columnWidths[column] == 0:
			case column == ownerColumn:
				rightSpans = append(rightSpans, span.Style.Text(canvas.PadRight(" "+span.Text, columnWidths[column])))
			default:
				rightSpans = append(rightSpans, span.Style.Text(canvas.PadLeft(span.Text, columnWidths[column])))
			}
		}
		cards[i].rows[0].right = append(rightSpans, canvas.SpaceSpan(1))
	}
	return cards
}
