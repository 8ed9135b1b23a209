package ui

import (
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"taskboard/internal/text"
)

// ambiguousWidthChar is a character that terminals configured for Chinese often render two cells wide.
const ambiguousWidthChar = "○"

// isAmbiguousWideByEnv reports whether RUNEWIDTH_EASTASIAN makes the board and its renderer measure ambiguous-width
// characters as two cells.
func isAmbiguousWideByEnv() bool { return text.Width(ambiguousWidthChar) > 1 }

// probeAmbiguousWidth prints ambiguousWidthChar after the first frame and requests the cursor position. It temporarily
// overwrites the header margin, and queries from the second row because a report for the first row is indistinguishable
// from a key sequence.
func probeAmbiguousWidth() tea.Cmd {
	const delay = 50 * time.Millisecond
	const probe = ansi.SaveCursor + ansi.CursorHomePosition + ambiguousWidthChar + ansi.CUD1 + ansi.RequestCursorPositionReport +
		ansi.CursorHomePosition + " " + ansi.RestoreCursor
	return tea.Tick(delay, func(time.Time) tea.Msg { return tea.RawMsg{Msg: probe} })
}

// handleWidthProbe handles the cursor position report. The renderer's width table cannot be reconfigured, so on a wide
// terminal the board uses only characters that the renderer and the terminal measure equally.
func (a *app) handleWidthProbe(position tea.CursorPositionMsg) tea.Cmd {
	if position != (tea.CursorPositionMsg{X: 2, Y: 1}) { // ctrl+F3 also parses as a position report, for the first row
		return nil
	}
	look := a.canvas.Options()
	look.ASCII = true
	look.ReplaceAmbiguousWidth = !isAmbiguousWideByEnv()
	a.canvas.SetOptions(look)
	return tea.ClearScreen
}
