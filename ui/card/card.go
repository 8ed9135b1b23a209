package card

import (
	"slices"

	"taskboard/model"
	"taskboard/ui/canvas"
	"taskboard/ui/session"
)

const (
	// MinReadableSubjectWidth is the width reserved for the subject before a row displays anything else.
	MinReadableSubjectWidth = 20
	// minSubjectWidth is the width reserved for the subject even when the card has an important badge.
	minSubjectWidth = 14
	// MaxSubjectLines is the maximum number of lines that a subject wraps to.
	MaxSubjectLines = 4
)

// Options controls the layout of a card.
type Options struct {
	Width, IDWidth int
	// MaxLines is the maximum number of subject lines.
	MaxLines int
	// IsExpanded puts the badges on a separate row. Otherwise they share the subject's lines.
	IsExpanded bool
	// HasInlineActivity appends the tool call or output line of an expanded card to its badge row instead of adding a
	// row.
	HasInlineActivity bool
}

// RenderGutter returns the first cell and the background of the card for n. Blockers and dependents of the selected
// task have a background but no marker, because the dependency pane also lists them.
func RenderGutter(s *session.Session, c *canvas.Canvas, n *model.Node) (canvas.Span, canvas.Style) {
	selectedNode := s.SelectedNode()
	switch {
	case n.ID == s.SelectedID():
		return c.RenderGutter(true)
	case s.IsHighlighted(n.ID):
		return c.Done.Text(c.ChangedMarker), c.ChangedBackground
	case selectedNode == nil:
	case slices.Contains(selectedNode.Blockers, n):
		return canvas.SpaceSpan(1), c.BlockerBackground
	case slices.Contains(n.Blockers, selectedNode):
		return canvas.SpaceSpan(1), c.DependentBackground
	}
	return c.RenderGutter(false)
}

// Card holds the laid-out rows of one task, before rendering.
type Card struct {
	rows       []row
	background canvas.Style
	width      int
	// NeedsMoreLines is true if additional lines would display more content.
	NeedsMoreLines bool
}

type row struct{ left, right canvas.Line }

// Height returns the number of rows in the card.
func (card Card) Height() int { return len(card.rows) }

// Render returns the rendered rows of the card.
func (card Card) Render(c *canvas.Canvas) []string {
	rows := make([]string, len(card.rows))
	for i, r := range card.rows {
		rows[i] = c.RenderRow(card.width, card.background, r.left, r.right)
	}
	return rows
}

// Layout computes the rows of the card for n.
func Layout(s *session.Session, c *canvas.Canvas, n *model.Node, options Options) Card {
	gutter, background := RenderGutter(s, c, n)
	card := Card{background: background, width: options.Width}
	lines := WrapLabel(s, c, n, options.IDWidth, options.Width-2, options.MaxLines)
	for _, line := range lines {
		card.rows = append(card.rows, row{left: append(canvas.Line{gutter}, line...), right: canvas.Line{canvas.SpaceSpan(1)}})
	}
	info := buildBadges(s, c, n, options.IsExpanded)
	indent := canvas.Line{gutter, canvas.SpaceSpan(lines[0][:2].Width())}
	lastRow := &card.rows[len(card.rows)-1]
	remainingWidth := options.Width - lastRow.left.Width()
	inlineBadges := append(info.badges, info.age)
	card.NeedsMoreLines = inlineBadges.Width()+len(inlineBadges) >= remainingWidth
	switch {
	case options.IsExpanded:
		card.appendBadgeRow(c, indent, info)
		for _, line := range renderActivity(s, c, n, options.MaxLines) {
			if options.HasInlineActivity {
				lastRow = &card.rows[len(card.rows)-1]
				if options.Width-lastRow.left.Width()-lastRow.right.Width() >= minSubjectWidth {
					lastRow.left = slices.Concat(lastRow.left, canvas.Line{c.Muted.Text(" " + c.Dot + " ")}, line)
				}
				break
			}
			card.rows = append(card.rows, row{left: slices.Concat(indent, line), right: canvas.Line{canvas.SpaceSpan(1)}})
		}
	case !info.isImportant || info.badges[:1].Width()+2 <= remainingWidth:
		lastRow.right = canvas.FitSpans(inlineBadges, remainingWidth)
	case len(card.rows) < options.MaxLines:
		card.appendBadgeRow(c, indent, buildBadges(s, c, n, true))
	default:
		// The owner or the blocking reason takes precedence over the full subject.
		lastRow.right = canvas.FitSpans(info.badges[:1], max(remainingWidth, options.Width-indent.Width()-minSubjectWidth))
	}
	return card
}

func (card *Card) appendBadgeRow(c *canvas.Canvas, indent canvas.Line, info badgeInfo) {
	const minBadgeWidth = 8
	left := indent
	maxAgeWidth := card.width - indent.Width() - info.badges[:min(1, len(info.badges))].Width()
	if canvas.Width(info.age.Text)+2 > maxAgeWidth {
		info.age = info.shortAge
	}
	age := canvas.FitSpans(canvas.Line{info.age}, maxAgeWidth)
	for i, badge := range info.badges {
		if i > 0 && left.Width()+3+min(minBadgeWidth, canvas.Width(badge.Text)) > card.width-age.Width() {
			break
		}
		if i > 0 {
			left = append(left, c.Muted.Text(" "+c.Dot+" "))
		}
		left = append(left, badge)
	}
	card.rows = append(card.rows, row{left: left, right: age})
}
