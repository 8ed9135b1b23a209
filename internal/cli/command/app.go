// Package command provides the types that declare a command, and the flags, task directory lookup, output helpers and
// exit statuses that all commands share.
package command

import (
	"bufio"
	"os"

	"github.com/charmbracelet/x/term"

	"taskboard/internal/i18n"
	"taskboard/store"
	"taskboard/ui"
	"taskboard/ui/canvas"
)

// App holds the global flags and the output stream of one invocation of the program.
type App struct {
	Version string
	// Dir and ClaudeList select the task directory. Both may be empty.
	Dir, ClaudeList string
	NoHistory       bool
	// CreatesTasks is true if the command adds tasks. Such a command never auto-detects another program's plan.
	CreatesTasks bool
	StoreOptions store.Options
	BoardOptions ui.Options

	// Language is the user's language, used for help and stderr.
	Language i18n.Language
	// Out is buffered stdout. It retains its first error, which Execute reports, so individual writes need no check.
	Out *bufio.Writer
	// OutLanguage is Language if stdout is a terminal, and otherwise i18n.Script, since a program may parse the output.
	OutLanguage i18n.Language
	useColour   bool
}

// NewApp returns an App with default options that prints messages in language.
func NewApp(version string, language i18n.Language) *App {
	app := &App{
		Version:      version,
		BoardOptions: ui.Options{Language: language, Theme: canvas.Auto, Speed: 1},
		Language:     language,
		Out:          bufio.NewWriterSize(os.Stdout, 64<<10),
		OutLanguage:  i18n.Script,
		useColour:    IsTerminal() && os.Getenv("NO_COLOR") == "",
	}
	if term.IsTerminal(os.Stdout.Fd()) {
		app.OutLanguage = language
	}
	return app
}
