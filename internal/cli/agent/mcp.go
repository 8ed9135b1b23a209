package agent

import (
	"context"

	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
	"taskboard/internal/mcp"
)

func newMCPCommand(app *command.App) command.Command {
	return command.Command{
		Use:        "mcp",
		SuggestFor: []string{"serve", "server"},
		Help:       i18n.MCPCommandHelp,
		Example:    `  taskboard mcp --dir ~/src/shop`,
		Run: func(ctx context.Context, _ []string) error {
			app.CreatesTasks = true
			app.StoreOptions.SoleAgent = true
			s, err := app.OpenStore()
			if err != nil {
				return err
			}
			// MCP clients stop a server by sending a signal.
			ctx, stop := command.WithSignalCancel(ctx)
			defer stop()
			if err := mcp.Serve(ctx, s, app.Version); err != nil {
				return i18n.ErrMCPSessionIO(err).Err()
			}
			return nil
		},
	}
}
