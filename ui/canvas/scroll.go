package canvas

import (
	"strconv"

	"taskboard/internal/i18n"
)

// Move is a cursor movement in a list.
type Move int

// The cursor movements. NoMove is the zero value.
const (
	NoMove Move = iota
	Up
	Down
	PageUp
	PageDown
	First
	Last
)

// ApplyTo returns the cursor index after the movement, clamped to a list of length items.
func (m Move) ApplyTo(cursor, length, pageSize int) int {
	switch m {
	case Up:
		cursor--
	case Down:
		cursor++
	case PageUp:
		cursor -= max(1, pageSize)
	case PageDown:
		cursor += max(1, pageSize)
	case First:
		cursor = 0
	case Last:
		cursor = length - 1
	}
	return max(0, min(cursor, length-1))
}

// Viewport is the visible range [Top, End) of a list of Length items.
type Viewport struct{ Top, End, Length int }

// ScrollToCursor scrolls the minimum distance that keeps cursor among the height visible items, with a one-item margin
// if height exceeds 4.
func (v *Viewport) ScrollToCursor(cursor, length, height int) {
	margin := 0
	if height > 4 {
		margin = 1
	}
	top := max(v.Top, cursor+margin-height+1)
	v.Top = max(0, min(top, cursor-margin, length-height))
	v.End = min(length, v.Top+max(0, height))
	v.Length = length
}

// VisibleItems returns the items inside the viewport v.
func VisibleItems[Item any](items []Item, v Viewport) []Item { return items[min(v.Top, v.End):v.End] }

// RenderScrollIndicator renders the number of items above and below the viewport v.
func (c *Canvas) RenderScrollIndicator(v Viewport) Line {
	aboveCount := v.Top
	belowCount := v.Length - v.End
	var line Line
	if aboveCount > 0 {
		line = append(line, c.Muted.Text(c.UpArrow+" "+strconv.Itoa(aboveCount)))
	}
	if aboveCount > 0 && belowCount > 0 {
		line = append(line, SpaceSpan(2))
	}
	if belowCount > 0 {
		line = append(line, c.Muted.Text(c.DownArrow+" "+c.Localize(i18n.BoardOverflowCount(belowCount))))
	}
	return line
}

// List is a cursor and a viewport that scrolls to keep it visible.
type List struct {
	Cursor int
	Viewport
}

// MoveCursor applies m to the cursor and reports whether m is not NoMove.
func (l *List) MoveCursor(m Move, length, pageSize int) bool {
	if m == NoMove {
		return false
	}
	l.Cursor = m.ApplyTo(l.Cursor, length, pageSize)
	return true
}

// ScrollToCursor clamps the cursor to length and scrolls the viewport so that the cursor is visible.
func (l *List) ScrollToCursor(length, height int) {
	l.Cursor = NoMove.ApplyTo(l.Cursor, length, 0)
	l.Viewport.ScrollToCursor(l.Cursor, length, height)
}

// Pager scrolls text without a cursor.
type Pager struct {
	area     Rect
	lines    []Line
	viewport Viewport
}

func (p *Pager) pageSize() int { return max(0, p.area.InnerRect().Height) }

// Layout sets the screen area and content of the pager, and clamps its scroll offset.
func (p *Pager) Layout(area Rect, lines []Line) {
	p.area = area
	p.lines = lines
	p.viewport.Length = len(lines)
	p.viewport.Top = max(0, min(p.viewport.Top, len(lines)-p.pageSize()))
	p.viewport.End = min(len(lines), p.viewport.Top+p.pageSize())
}

// IsFullyVisible reports whether all lines fit in the pager area.
func (p *Pager) IsFullyVisible() bool { return len(p.lines) <= p.pageSize() }

// Scroll applies m to the scroll offset and reports whether m is not NoMove.
func (p *Pager) Scroll(m Move) bool {
	offsetCount := max(0, len(p.lines)-p.pageSize()) + 1
	p.viewport.Top = m.ApplyTo(p.viewport.Top, offsetCount, p.pageSize())
	return m != NoMove
}

// Render renders the visible lines in a panel with the given title.
func (p *Pager) Render(c *Canvas, title Line) []string {
	lines := VisibleItems(p.lines, p.viewport)
	if p.viewport.End < len(p.lines) {
		lines = TrimTrailingHeadings(lines)
	}
	rows := c.RenderRows(p.area.InnerRect().Width, lines...)
	return c.RenderPanel(p.area, Panel{Title: title, IsFocused: true, Rows: rows, Footer: c.RenderScrollIndicator(p.viewport)})
}
