package agent

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"taskboard/internal/cli/command"
	"taskboard/internal/client"
	"taskboard/internal/i18n"
	"taskboard/internal/mcp"
	"taskboard/internal/setup"
	"taskboard/internal/text"
	"taskboard/store/format"
	"taskboard/store/locate"
)

func newSetupCommand(app *command.App) command.Command {
	var isPrintOnly bool
	var request setup.Request
	return command.Command{
		Use:        "setup [CLIENT...]",
		SuggestFor: []string{"init", "install", "connect"},
		Help:       i18n.SetupCommandHelp,
		Example: `  taskboard setup
  taskboard setup codex --print
  taskboard setup claude --remove`,
		Flags: []command.Flag{
			{Name: "print", Value: command.BindBool(&isPrintOnly), Usage: i18n.SetupPrintFlag},
			{Name: "remove", Value: command.BindBool(&request.Remove), Usage: i18n.SetupRemoveFlag},
		},
		Completer: command.CompleteChoices(client.ListNames()...),
		Run: func(_ context.Context, args []string) (err error) {
			if request.Clients, err = selectClients(args, request.Remove); err != nil {
				return err
			}
			changes, err := prepareSetup(app, request)
			if err != nil {
				return err
			}
			if isPrintOnly {
				printChanges(app, changes)
				return nil
			}
			return writeChanges(app, request, changes)
		},
	}
}

// selectClients returns the clients in names. If names is empty, it returns all clients if isRemoval is true, and
// otherwise those on PATH.
func selectClients(names []string, isRemoval bool) (clients []client.Client, err error) {
	for _, name := range names {
		c, err := client.Parse(name)
		if err != nil {
			return nil, command.NewUsageError(i18n.FromError(err))
		}
		clients = append(clients, c)
	}
	switch {
	case len(clients) > 0:
		return clients, nil
	case isRemoval:
		return client.List(), nil
	}
	return setup.ListInstalledClients()
}

func prepareSetup(app *command.App, request setup.Request) ([]*setup.Change, error) {
	app.CreatesTasks = true // the server must use the project's plan, not another program's
	s, err := app.OpenStore()
	if err != nil {
		return nil, err
	}
	workingDir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	projectDir, err := setup.FindProject(workingDir, s.Dir(), app.Dir != "")
	if err != nil {
		return nil, err
	}
	if projectDir != workingDir {
		app.PrintStderr(i18n.SetupProjectDirectory(projectDir))
	}
	request.ProjectDir, request.TaskDir = projectDir, s.Dir()
	if location, err := locate.FindWritable(projectDir); err == nil && location.Source == locate.SourceMainWorktree && location.Dir == s.Dir() {
		request.TaskDir = filepath.Join(projectDir, format.TaskDirName) // the default, which resolves to the shared plan
	}
	request.ServerFlags, request.Instructions = setup.ListServerFlags(s.Options()), mcp.Instructions
	return setup.PrepareChanges(request)
}

func printChanges(app *command.App, changes []*setup.Change) {
	for _, change := range changes {
		contents := change.NewContents()
		if command.IsTerminal() {
			contents = text.SanitizeMultiline(contents)
		}
		fmt.Fprintf(app.Out, "==> %s <==\n%s\n\n", text.SanitizeLine(change.Name), strings.TrimRight(contents, "\r\n"))
	}
}

func writeChanges(app *command.App, request setup.Request, changes []*setup.Change) error {
	for _, change := range changes {
		if err := change.Write(); err != nil {
			return err
		}
		for _, message := range change.Messages {
			app.Print(message)
		}
		if !change.IsNeeded() && !request.Remove {
			app.Print(i18n.SetupFileUpToDate(change.Name))
		}
	}
	if request.Remove {
		if !slices.ContainsFunc(changes, (*setup.Change).IsNeeded) {
			app.Print(i18n.SetupNothingToRemove)
		}
		return nil
	}
	err := app.Out.Flush()
	if _, lookPathErr := exec.LookPath(client.ServerName); lookPathErr != nil {
		app.PrintWarning(i18n.WarnNotOnPath)
	}
	for _, c := range request.Clients {
		app.PrintStderr(i18n.EditSideEffectNote(c.Settings.NextStep))
	}
	return err
}
