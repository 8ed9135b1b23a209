// Package cli implements the command line: it converts arguments to edits and prints the results.
//
// Each command is a file in query, edit or agent, and an entry in that package's Group.
package cli

import (
	"cmp"
	"context"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"taskboard/internal/cli/agent"
	"taskboard/internal/cli/command"
	"taskboard/internal/cli/edit"
	"taskboard/internal/cli/query"
	"taskboard/internal/git"
	"taskboard/internal/i18n"
	"taskboard/store/format"
	"taskboard/ui/canvas"
)

// defaultVersion is the version of a build with no release or VCS version information.
const defaultVersion = "0.1.0-dev"

// Main runs the command in os.Args and returns the exit status. If version is empty, the version in the Go build info
// is used.
func Main(version string) int {
	args := os.Args[1:]
	app := command.NewApp(resolveVersion(version), command.DetectLanguage(args))
	// Build only the requested command: building all of them adds 5% to each invocation, and agents run many.
	commandName := ""
	if len(args) > 0 {
		commandName = args[0]
	}
	status := app.Execute(buildCommandTree(app, commandName))
	if commandName == agent.HookCommandName {
		return 0
	}
	return status
}

// NewRootCommand returns the full command tree, for documentation generators.
func NewRootCommand(version string) *cobra.Command {
	return buildCommandTree(command.NewApp(resolveVersion(version), i18n.English), "")
}

func buildCommandTree(app *command.App, onlyName string) *cobra.Command {
	return app.BuildTree(newBoardCommand(app), newGlobalFlags(app), onlyName, query.Group, edit.Group, agent.Group)
}

func resolveVersion(version string) string {
	buildInfo, ok := debug.ReadBuildInfo()
	if version == "" && ok && buildInfo.Main.Version != "(devel)" {
		version = buildInfo.Main.Version
	}
	return strings.TrimPrefix(cmp.Or(version, defaultVersion), "v")
}

func newBoardCommand(app *command.App) command.Command {
	return command.Command{
		Use:  "taskboard [DIR]",
		Help: i18n.RootCommandHelp,
		Example: `  taskboard demo
  taskboard ~/src/shop
  taskboard --claude
  taskboard list --ready`,
		Flags:     app.NewBoardFlags(),
		Conflicts: [][]string{{"dir", "claude"}},
		Run: func(ctx context.Context, args []string) error {
			if len(args) > 0 {
				app.Dir = args[0]
			}
			if !command.IsTerminal() {
				return query.ListAll(app)
			}
			return app.OpenBoard(ctx)
		},
	}
}

func newGlobalFlags(app *command.App) []command.Flag {
	formatNames := format.ListNames()
	return []command.Flag{
		{
			Name:          "dir",
			Value:         command.BindParsed(&app.Dir, parseLocation),
			Usage:         i18n.DirFlag,
			CompletesDirs: true,
		},
		{
			Name:         "claude",
			Value:        command.BindParsed(&app.ClaudeList, parseLocation),
			Usage:        i18n.ClaudeFlag,
			NoOptDefault: command.ProjectList,
			Completer:    command.CompleteClaudeLists,
		},
		{
			Name:      "family",
			Value:     command.BindParsed(&app.StoreOptions.Format, format.Parse),
			Usage:     i18n.FileFormatFlag(formatNames),
			Completer: command.CompleteChoices(formatNames...),
		},
		{
			Name:      "theme",
			Value:     command.BindParsed(&app.BoardOptions.Theme, canvas.ParseTheme),
			Usage:     i18n.ThemeFlag,
			Completer: command.CompleteChoices(canvas.Auto, canvas.Dark, canvas.Light),
		},
		command.NewLanguageFlag(),
		{Name: "encoding", Value: command.BindParsed(&app.StoreOptions.Encoding, format.ParseEncoding), Usage: i18n.EncodingFlag},
		{Name: "status-word", Value: command.BindStatusWords(&app.StoreOptions.StatusNames), Usage: i18n.StatusWordFlag},
		{Name: "read-only", Value: command.BindBool(&app.StoreOptions.ReadOnly), Usage: i18n.ReadOnlyFlag},
		{Name: "no-history", Value: command.BindBool(&app.NoHistory), Usage: i18n.NoHistoryFlag},
		{Name: "ascii", Value: command.BindBool(&app.BoardOptions.ASCII), Usage: i18n.ASCIIFlag},
	}
}

// parseLocation rejects empty input, so that an unset shell variable cannot redirect an edit to another directory.
func parseLocation(input string) (string, error) {
	if input == "" {
		return "", i18n.ErrFlagValueEmpty.Err()
	}
	return git.ExpandTopLevel(input), nil
}
