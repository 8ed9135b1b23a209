package query

import (
	"cmp"
	"context"
	"os"

	"taskboard/internal/cli/command"
	"taskboard/internal/demo"
	"taskboard/internal/i18n"
	"taskboard/ui"
)

func newDemoCommand(app *command.App) command.Command {
	return command.Command{
		Use:  "demo",
		Help: i18n.DemoCommandHelp,
		Example: `  taskboard demo
  taskboard demo --speed 2 --lang zh --show-keys`,
		Flags: append(app.NewBoardFlags(), app.NewSpeedFlag()),
		Run: func(ctx context.Context, _ []string) error {
			if demo.IsJob() {
				return demo.RunJob(ctx, os.Stdin, os.Stdout)
			}
			if !command.IsTerminal() {
				return i18n.ErrTerminalRequired.Err()
			}
			return runDemo(ctx, app)
		},
	}
}

func runDemo(ctx context.Context, app *command.App) error {
	// Catch signals from before the temporary directory is created until after it is removed.
	ctx, stop := command.WithSignalCancel(ctx)
	defer stop()
	tempDir, err := os.MkdirTemp("", "taskboard-demo-")
	if err != nil {
		return err
	}
	err = runDemoBoard(ctx, app, tempDir)
	return cmp.Or(err, os.RemoveAll(tempDir))
}

// runDemoBoard runs the script and the board in tempDir. It returns after all writes to tempDir have stopped.
func runDemoBoard(ctx context.Context, app *command.App, tempDir string) error {
	d, err := demo.New(ctx, tempDir, demo.Options{Speed: app.BoardOptions.Speed, Language: app.Language})
	if err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	captions := make(chan string)
	options := app.BoardOptions
	options.Store = d.OpenStore(app.StoreOptions.ReadOnly)
	options.Title = i18n.DemoTitle.Localize(app.Language)
	options.Captions, options.Autopilot = captions, ui.NewAutopilot()

	ctx, cancel := context.WithCancel(ctx)
	scriptResult := make(chan error, 1)
	go func() {
		defer cancel()
		scriptResult <- d.Run(ctx, options.Autopilot, captions)
	}()
	boardErr := ui.Run(ctx, options)

	cancel()
	scriptErr := <-scriptResult
	// Clear waits for any history write in progress, which would otherwise block the removal of tempDir.
	_ = d.OpenStore(false).History().Clear(context.WithoutCancel(ctx))
	return cmp.Or(scriptErr, boardErr)
}
