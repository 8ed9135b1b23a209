package agent

import (
	"context"
	"fmt"
	"os"
	"os/exec"

	"taskboard/internal/cli/command"
	"taskboard/internal/client"
	"taskboard/internal/hook"
	"taskboard/internal/i18n"
	"taskboard/internal/runner/process"
	"taskboard/internal/statedir"
)

// HookCommandName is the name of the hook command. Clients interpret its exit status: 2 denies a tool call or starts a
// turn.
const HookCommandName = "hook"

func newHookCommand(app *command.App) command.Command {
	var shouldWait bool
	return command.Command{
		Use:       HookCommandName + " CLIENT",
		Help:      i18n.HookCommandHelp,
		Example:   `  taskboard hook claude`,
		Flags:     []command.Flag{{Name: "wait", Value: command.BindBool(&shouldWait), Usage: i18n.HookWaitFlag}},
		Completer: command.CompleteByPosition(command.CompleteChoices(client.ListNames()...)),
		Run: func(ctx context.Context, args []string) error {
			c, err := client.Parse(args[0])
			if err == nil && c.Hooks == nil {
				err = i18n.ErrClientHasNoHooks(c.Title).Err()
			}
			if err != nil {
				return err
			}
			options := app.StoreOptions
			options.StateDir = statedir.GetDefaultRoot()
			handler := hook.NewHandler(c, options, func() (string, error) {
				app.CreatesTasks = true // locate the same plan as the MCP server
				s, err := app.OpenStore()
				if err != nil {
					return "", err
				}
				return s.Dir(), nil
			})
			if shouldWait {
				return waitForMessage(ctx, handler)
			}
			if c.Hooks.Wake != nil {
				handler.StartWaiter = func(event client.Event) { startWaiter(c.Hooks, event) }
			}
			return handler.Serve(ctx, os.Stdin, app.Out)
		},
	}
}

func waitForMessage(ctx context.Context, handler *hook.Handler) error {
	hooks := handler.Client.Hooks
	event, err := hooks.ReadEvent(os.Stdin)
	if err != nil || event.SessionID == "" || hooks.CanWake == nil || !hooks.CanWake() {
		return err
	}
	text, err := handler.Wait(ctx, event.SessionID)
	if text != "" {
		fmt.Fprint(os.Stderr, text)
		os.Exit(client.WakeExitStatus)
	}
	return err
}

// startWaiter runs the current command again with --wait for the session of event, detached from the client's pipes and
// terminal. Errors are ignored: the board reports a session without a waiter as one that cannot be woken.
func startWaiter(hooks *client.Hooks, event client.Event) {
	executable, err := os.Executable()
	if err != nil || !hooks.CanWake() {
		return
	}
	waiter := exec.Command(executable, append(os.Args[1:], "--wait")...) //nolint:noctx // it must outlive this process
	waiter.SysProcAttr = process.NewDetachedAttr()
	stdin, err := waiter.StdinPipe()
	if err == nil && waiter.Start() == nil {
		_ = client.WriteEventHeader(stdin, event)
		_ = stdin.Close()
	}
}
