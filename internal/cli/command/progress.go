package command

import (
	"context"
	"fmt"
	"os"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"taskboard/internal/i18n"
	"taskboard/store"
)

// WithEditContext returns a copy of ctx that is cancelled by a signal and that prints edit progress to stderr, if
// stderr is a terminal. Call stop before printing anything else: it erases the progress line.
func (a *App) WithEditContext(ctx context.Context) (_ context.Context, stop func()) {
	ctx, stopSignals := WithSignalCancel(ctx)
	if !term.IsTerminal(os.Stderr.Fd()) || os.Getenv("TERM") == "dumb" {
		return ctx, stopSignals
	}
	isShown := false
	progressCtx := store.WithProgress(ctx, func(progress i18n.Message) {
		if ctx.Err() == nil {
			progress = i18n.WithCancelKeyHint(progress, "ctrl+c")
		}
		line := progress.Localize(a.Language)
		if width, _, err := term.GetSize(os.Stderr.Fd()); err == nil && width > 1 {
			line = ansi.Truncate(line, width-1, "") // a wrapped line cannot be overwritten
		}
		fmt.Fprint(os.Stderr, "\r", line, ansi.EraseLineRight)
		isShown = true
	})
	return progressCtx, func() {
		stopSignals()
		if isShown {
			fmt.Fprint(os.Stderr, "\r", ansi.EraseLineRight)
		}
	}
}
