package ui

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"taskboard/ui/canvas"
)

const (
	castWidth, castHeight = 110, 30
	// castEndDelay is how long the last frame is displayed before a player loops.
	castEndDelay = 3 * time.Second
	// castPalette is required by the asciicast theme, although the board uses only explicit colors.
	castPalette = "#282828:#e05561:#5fb865:#d5a341:#4a90e2:#c162de:#42b3c2:#d0d0d0"
)

// castHeader is the first line of an asciicast.
type castHeader struct {
	Version int       `json:"version"`
	Width   int       `json:"width"`
	Height  int       `json:"height"`
	Title   string    `json:"title"`
	Theme   castTheme `json:"theme"`
}

type castTheme struct {
	Foreground string `json:"fg"`
	Background string `json:"bg"`
	Palette    string `json:"palette"`
}

// WriteCast writes options.Replay to w as an asciicast v2 recording. It needs no terminal and does not play in real
// time.
func WriteCast(ctx context.Context, w io.Writer, options Options) error {
	theme := castTheme{Foreground: "#202020", Background: "#fafafa", Palette: castPalette}
	if options.Theme != canvas.Light {
		options.Theme = canvas.Dark
		theme = castTheme{Foreground: "#d8d8d8", Background: "#16161c", Palette: castPalette}
	}
	a := newApp(ctx, options)
	a.session.MeasureElapsed = func(time.Time) time.Duration { return 0 } // disable throttling
	out := bufio.NewWriter(w)
	encoder := json.NewEncoder(out)
	_ = encoder.Encode(castHeader{Version: 2, Width: castWidth, Height: castHeight, Title: a.canvas.Localize(a.session.Title()), Theme: theme})
	writeEvent := func(offset time.Duration, output string) {
		_ = encoder.Encode([]any{offset.Round(time.Millisecond).Seconds(), "o", output})
	}
	writeEvent(0, ansi.HideCursor+ansi.EraseEntireScreen)
	player, _ := a.session.Player()
	displayedRows := make([]string, castHeight)
	var lastOffset time.Duration
	for offset := range player.Frames() {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		a.Update(tea.WindowSizeMsg{Width: castWidth, Height: castHeight})
		if output := renderScreenDiff(displayedRows, a.View().Content); output != "" {
			writeEvent(offset, output)
		}
		lastOffset = offset
	}
	writeEvent(lastOffset+castEndDelay, ansi.ResetStyle)
	return out.Flush() // returns the first write error
}

// renderScreenDiff returns the terminal output that changes displayedRows into screen, and updates displayedRows.
func renderScreenDiff(displayedRows []string, screen string) string {
	var output strings.Builder
	for y, row := range strings.Split(screen, "\n") {
		if row != displayedRows[y] {
			output.WriteString(ansi.CursorPosition(1, y+1) + row)
			displayedRows[y] = row
		}
	}
	return output.String()
}
