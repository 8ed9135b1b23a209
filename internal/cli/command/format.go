package command

import (
	"bufio"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/term"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/store"
	"taskboard/store/format"
)

// selectNewTaskFormat selects the format when no existing file determines it, since a task in the wrong format crashes
// an agent. It returns nil to use the store's default.
func (a *App) selectNewTaskFormat(s *store.Store, actor model.Actor) (*format.Format, error) {
	candidates := format.ListCandidates(s.Dir())
	canPrompt := !actor.Agent && IsInteractive()
	if a.StoreOptions.ReadOnly || !canPrompt && len(candidates) < 2 {
		return nil, nil
	}
	hasFormat := false
	err := s.Read(func(snapshot store.Snapshot) error {
		hasFormat = snapshot.Format != nil
		return nil
	})
	switch {
	case err != nil || hasFormat:
		return nil, err
	case canPrompt:
		otherFormats := slices.DeleteFunc(format.ListMenuFormats(), func(f *format.Format) bool { return slices.Contains(candidates, f) })
		return a.promptForFormat(slices.Concat(candidates, otherFormats))
	case slices.Contains(candidates, format.Numbered):
		return format.Numbered, nil
	}
	a.PrintStderr(i18n.EditSideEffectNote(i18n.WarnFormatInferred(candidates[0].Name)))
	return candidates[0], nil
}

// IsInteractive reports whether stdin, stdout and stderr are all terminals. A script redirects at least one.
func IsInteractive() bool {
	return term.IsTerminal(os.Stdin.Fd()) && term.IsTerminal(os.Stdout.Fd()) && term.IsTerminal(os.Stderr.Fd())
}

func (a *App) promptForFormat(formats []*format.Format) (*format.Format, error) {
	a.PrintStderr(i18n.TitleSelectFormat)
	for i, taskFormat := range formats {
		a.PrintStderr(i18n.FileFormatPromptOption(i+1, taskFormat.Name, taskFormat.Example))
	}
	scanner := bufio.NewScanner(os.Stdin)
	for {
		fmt.Fprint(os.Stderr, i18n.FileFormatPromptInput(formats[0].Name).Localize(a.Language))
		if !scanner.Scan() {
			fmt.Fprintln(os.Stderr)
			return nil, i18n.ErrNoFormatSelected.Err()
		}
		taskFormat, err := parseFormatChoice(formats, strings.TrimSpace(scanner.Text()))
		if err == nil {
			return taskFormat, nil
		}
		a.PrintWarning(i18n.FromError(err))
	}
}

func parseFormatChoice(formats []*format.Format, input string) (*format.Format, error) {
	if input == "" {
		return formats[0], nil
	}
	if number, err := strconv.Atoi(input); err == nil && number >= 1 && number <= len(formats) {
		return formats[number-1], nil
	}
	return format.Parse(input)
}
