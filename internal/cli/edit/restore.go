package edit

import (
	"context"
	"errors"

	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
	"taskboard/model"
)

func newRestoreCommand(app *command.App) command.Command {
	return command.Command{
		Use:        "restore ID",
		SuggestFor: []string{"undelete", "recover"},
		Help:       i18n.RestoreCommandHelp,
		Example:    `  taskboard restore 9`,
		Completer:  command.CompleteByPosition(app.CompleteRemovedIDs),
		Run: func(ctx context.Context, args []string) error {
			task, err := findRemovedTask(app, model.ID(args[0]))
			if err != nil {
				return err
			}
			return app.ApplyEdit(ctx, model.Actor{}, model.Restore{Task: task})
		},
	}
}

func findRemovedTask(app *command.App, inputID model.ID) (*model.Task, error) {
	s, snapshot, err := app.LoadSnapshot()
	if err != nil {
		return nil, err
	}
	if s.History() == nil {
		return nil, i18n.ErrHistoryRequired.Err()
	}
	removed := command.LoadRemovedTasks(s, snapshot)
	id, err := removed.Resolve(inputID)
	if err == nil {
		return removed.Task(id), nil
	}
	if _, isUnknown := errors.AsType[*model.UnknownTaskError](err); !isUnknown {
		return nil, err
	}
	if id, err := snapshot.Graph.Resolve(inputID); err == nil {
		t := snapshot.Graph.Task(id)
		if t.IsTombstone {
			return t, nil
		}
		return nil, i18n.ErrRestoreTaskExists(string(id), t.Subject).Err()
	}
	return nil, i18n.ErrRestoreTaskNotFound(string(inputID)).Err()
}
