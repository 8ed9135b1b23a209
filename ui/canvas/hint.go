package canvas

import "taskboard/internal/i18n"

// Hint is a key and its description, displayed in the footer.
type Hint struct {
	Key         string
	Description i18n.Message
	// Help is the longer description that the key panel displays.
	Help i18n.Message
	// IsEdit is true if the key modifies the plan. Such hints are omitted in read-only mode.
	IsEdit bool
	// IsPinned prevents RenderHints from omitting the hint. Pinned hints must be last in the slice.
	IsPinned bool
}

// RenderHints omits hints from the end until the line fits in width. The pinned hints and the last hint are always kept.
func (c *Canvas) RenderHints(width int, hints []Hint) Line {
	var line, pinnedLine Line
	for i, hint := range hints {
		if hint.IsPinned || i == len(hints)-1 {
			pinnedLine = append(pinnedLine, c.renderHint(hint)...)
		}
	}
	remainingWidth := width - pinnedLine.Width()
	for _, hint := range hints[:max(0, len(hints)-1)] {
		rendered := c.renderHint(hint)
		if remainingWidth -= rendered.Width(); remainingWidth < 0 || hint.IsPinned {
			break
		}
		line = append(line, rendered...)
	}
	return append(line, pinnedLine...)
}

func (c *Canvas) renderHint(h Hint) Line {
	return Line{(Bold + c.Accent).Text(" " + h.Key), c.Muted.Text(" " + c.Localize(h.Description) + " ")}
}

// RenderPressedKeys renders the most recent key presses for the right end of the footer.
func (c *Canvas) RenderPressedKeys() Line {
	var line Line
	for _, key := range c.PressedKeys {
		line = append(line, (Bold + c.Accent + Reverse).Text(" "+key+" "), Text(" "))
	}
	return line
}
