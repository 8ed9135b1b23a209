package canvas

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"taskboard/internal/i18n"
)

// Rect is a rectangular screen area, measured in cells.
type Rect struct{ X, Y, Width, Height int }

// Contains reports whether the cell at (x, y) is inside r.
func (r Rect) Contains(x, y int) bool {
	return x >= r.X && x < r.X+r.Width && y >= r.Y && y < r.Y+r.Height
}

// SplitTop splits r into its first height rows and the remainder.
func (r Rect) SplitTop(height int) (top, rest Rect) {
	top = Rect{X: r.X, Y: r.Y, Width: r.Width, Height: height}
	rest = Rect{X: r.X, Y: r.Y + height, Width: r.Width, Height: r.Height - height}
	return top, rest
}

// SplitLeft splits r into its first width columns and the remainder.
func (r Rect) SplitLeft(width int) (left, rest Rect) {
	left = Rect{X: r.X, Y: r.Y, Width: width, Height: r.Height}
	rest = Rect{X: r.X + width, Y: r.Y, Width: r.Width - width, Height: r.Height}
	return left, rest
}

// InnerRect returns r without its one-cell border.
func (r Rect) InnerRect() Rect {
	return Rect{X: r.X + 1, Y: r.Y + 1, Width: r.Width - 2, Height: r.Height - 2}
}

// RowsRect returns the area of height content rows of the panel in r, starting at index row. It includes the side
// borders.
func (r Rect) RowsRect(row, height int) Rect {
	return Rect{X: r.X, Y: r.Y + 1 + row, Width: r.Width, Height: height}
}

// Panel is a bordered screen area. Its Rows are already rendered, two cells narrower than the panel.
type Panel struct {
	Title, RightLabel, Footer Line
	IsFocused                 bool
	Rows                      []string
}

// Rule is a horizontal border with Title near its left end and RightLabel near its right end.
type Rule struct {
	Style             Style
	Start, End        string
	Title, RightLabel Line
}

// RenderRule renders r in exactly width cells.
func (c *Canvas) RenderRule(width int, r Rule) string {
	if width < 2 {
		return Spaces(width)
	}
	dash := r.Style.Text(c.Border.Top)
	var row strings.Builder
	row.Grow(len(c.Border.Top)*width + estimatedEscapeBytes)
	c.writeLine(&row, 1, Plain, Line{r.Style.Text(r.Start)})
	remainingWidth := width - 2
	if len(r.Title) > 0 {
		remainingWidth = c.writeLine(&row, remainingWidth, Plain, slices.Concat(Line{dash, Text(" ")}, r.Title, Line{Text(" ")}))
	}
	var suffix Line
	if len(r.RightLabel) > 0 && r.RightLabel.Width()+4 <= remainingWidth {
		suffix = slices.Concat(Line{Text(" ")}, r.RightLabel, Line{Text(" "), dash})
	}
	dashes := r.Style.Text(strings.Repeat(c.Border.Top, remainingWidth-suffix.Width()))
	c.writeLine(&row, remainingWidth+1, Plain, slices.Concat(Line{dashes}, suffix, Line{r.Style.Text(r.End)}))
	return row.String()
}

// RenderPanel renders p to fill area exactly.
func (c *Canvas) RenderPanel(area Rect, p Panel) []string {
	if area.Height <= 0 {
		return nil
	}
	style := c.GetBorderStyle(p.IsFocused)
	top := Rule{Style: style, Start: c.Border.TopLeft, End: c.Border.TopRight, Title: p.Title, RightLabel: p.RightLabel}
	rows := make([]string, 0, area.Height)
	rows = append(rows, c.RenderRule(area.Width, top))
	rows = append(rows, c.AddSideBorders(area.Width, area.Height-2, style, p.Rows)...)
	if area.Height > 1 {
		bottom := Rule{Style: style, Start: c.Border.BottomLeft, End: c.Border.BottomRight, RightLabel: p.Footer}
		rows = append(rows, c.RenderRule(area.Width, bottom))
	}
	return rows
}

// GetBorderStyle returns the style of a panel's border.
func (c *Canvas) GetBorderStyle(isFocused bool) Style {
	if isFocused {
		return c.Accent
	}
	return c.BorderStyle
}

// AddSideBorders adds left and right borders to the rendered innerRows, and pads the result with empty rows to height.
func (c *Canvas) AddSideBorders(width, height int, style Style, innerRows []string) []string {
	sideBorder := string(style) + c.Border.Left + ansi.ResetStyle
	emptyRow := sideBorder + Spaces(width-2) + sideBorder
	rows := make([]string, max(0, height))
	for i := range rows {
		switch {
		case width < 2:
			rows[i] = Spaces(width)
		case i < len(innerRows) && width > 2:
			rows[i] = sideBorder + innerRows[i] + sideBorder
		default:
			rows[i] = emptyRow
		}
	}
	return rows
}

// RenderTitle renders message as a panel title.
func (c *Canvas) RenderTitle(message i18n.Message) Line {
	return c.RenderInlineCode(Bold, c.Localize(message))
}

// RenderPlaceholder renders message as the only row of an empty panel.
func (c *Canvas) RenderPlaceholder(width int, message i18n.Message) string {
	return c.RenderRow(width, Plain, Line{c.Muted.Text(" " + c.Localize(message))}, nil)
}
