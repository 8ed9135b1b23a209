package command

import (
	"fmt"
	"os"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"taskboard/internal/i18n"
	"taskboard/internal/taskfmt"
	"taskboard/internal/text"
	"taskboard/model"
)

// IsTerminal reports whether stdout is a terminal that supports the board and colour.
func IsTerminal() bool { return term.IsTerminal(os.Stdout.Fd()) && os.Getenv("TERM") != "dumb" }

// Print writes result to stdout as one line, with control characters sanitized.
func (a *App) Print(result i18n.Message) {
	fmt.Fprintln(a.Out, text.SanitizeLine(result.Localize(a.OutLanguage)))
}

// PrintID writes id on a line of its own, for a script to capture.
func (a *App) PrintID(id model.ID) { a.Print(i18n.Verbatim(string(id))) }

// PrintStderr writes message to stderr as one line, with control characters sanitized.
func (a *App) PrintStderr(message i18n.Message) {
	fmt.Fprintln(os.Stderr, text.SanitizeLine(message.Localize(a.Language)))
}

// PrintWarning writes message to stderr, prefixed with the program name.
func (a *App) PrintWarning(message i18n.Message) { a.PrintStderr(i18n.WithProgramPrefix(message)) }

// FormatTaskLine formats n as one line. It uses the terminal's ANSI palette, which is readable on any background.
func (a *App) FormatTaskLine(n *model.Node) string {
	line := taskfmt.FormatLine(n, a.OutLanguage)
	var style ansi.Style
	switch {
	case !a.useColour:
		return line
	case n.IsReady():
		style = style.ForegroundColor(ansi.Green)
	case n.Task.Status == model.InProgress:
		style = style.ForegroundColor(ansi.Yellow)
	case IsFinished(n):
		style = style.Faint()
	default:
		return line
	}
	return style.Styled(line)
}

// PrintJSON writes value as one line of JSON, with terminal control characters escaped.
func PrintJSON[T any](a *App, value T) error {
	encoder := jsontext.NewEncoder(taskfmt.SafeJSONWriter{Out: a.Out}, jsontext.AllowInvalidUTF8(true))
	return json.MarshalEncode(encoder, value)
}
