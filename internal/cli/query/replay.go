package query

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"

	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
	"taskboard/model/history"
	"taskboard/store"
	"taskboard/store/journal"
	"taskboard/ui"
)

func newReplayCommand(app *command.App) command.Command {
	var castPath string
	castFlag := command.Flag{Name: "cast", Value: command.BindParsed(&castPath, command.ParseString), Usage: i18n.CastFlag}
	return command.Command{
		Use:  "replay [FILE]",
		Help: i18n.ReplayCommandHelp,
		Example: `  taskboard replay --speed 4
  taskboard replay run.jsonl
  taskboard replay --cast run.cast`,
		Flags:          append(app.NewBoardFlags(), app.NewSpeedFlag(), castFlag),
		CompletesFiles: true,
		Run: func(ctx context.Context, args []string) error {
			options, err := buildReplayOptions(app, args)
			if err != nil {
				return err
			}
			if castPath != "" {
				return writeCast(ctx, castPath, options)
			}
			if !command.IsTerminal() {
				return i18n.ErrTerminalRequired.Err()
			}
			return ui.Run(ctx, options)
		},
	}
}

// writeCast renders the recording in memory, and writes path only once it is complete.
func writeCast(ctx context.Context, path string, options ui.Options) error {
	if isNonCastFile(path) {
		return i18n.ErrCastFileExists(path).Err()
	}
	var recording bytes.Buffer
	if err := ui.WriteCast(ctx, &recording, options); err != nil {
		return err
	}
	return os.WriteFile(path, recording.Bytes(), 0o666)
}

// isNonCastFile reports whether path is a non-empty regular file other than an asciicast. Such a file must not be
// overwritten: "replay --cast run.jsonl" may have been intended to play that log.
func isNonCastFile(path string) bool {
	const maxHeaderBytes = 64 << 10
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer file.Close()
	var header struct{ Version, Width int }
	err = json.NewDecoder(io.LimitReader(file, maxHeaderBytes)).Decode(&header)
	return err != nil || header.Version == 0 || header.Width == 0
}

func buildReplayOptions(app *command.App, args []string) (options ui.Options, err error) {
	options = app.BoardOptions
	if len(args) > 0 {
		options.Title = filepath.Base(args[0])
		options.Replay, err = readEventsFile(app, args[0])
		return options, err
	}
	options.Store, err = app.OpenStore()
	if err != nil {
		return options, err
	}
	options.Replay, err = readHistoryEvents(options.Store)
	return options, err
}

func readEventsFile(app *command.App, path string) ([]history.Event, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	events, corruptCount, err := journal.ReadEvents(file)
	switch {
	case err != nil:
		return nil, i18n.ErrAtLocation(path, err).Err()
	case len(events) == 0:
		return nil, i18n.ErrReplayFileEmpty(path).Err()
	case corruptCount > 0:
		app.PrintWarning(i18n.WarnReplayLinesSkipped(path, corruptCount))
	}
	return events, nil
}

func readHistoryEvents(s *store.Store) ([]history.Event, error) {
	if s.History() == nil {
		return nil, i18n.ErrHistoryRequired.Err()
	}
	var events []history.Event
	err := s.History().ReadEvents(&journal.Cursor{}, nil, func(e history.Event) { events = append(events, e) })
	if err == nil && len(events) == 0 {
		return nil, i18n.ErrReplayHistoryEmpty(s.Dir()).Err()
	}
	return events, err
}
