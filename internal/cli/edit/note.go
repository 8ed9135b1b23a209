package edit

import (
	"context"
	"fmt"
	"time"

	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
	"taskboard/internal/text"
	"taskboard/model"
)

func newNoteCommand(app *command.App) command.Command {
	var actor model.Actor
	var deletedID string
	return command.Command{
		Use:        "note ID [TEXT]",
		SuggestFor: []string{"comment"},
		Help:       i18n.NoteCommandHelp,
		Example: `  taskboard note 6 "Use the staging keys"
  taskboard note 6 "Tests pass" --as auth
  taskboard note 6 --delete 3f9a61c0`,
		Flags: []command.Flag{
			{Name: "delete", Value: command.BindParsed(&deletedID, command.ParseString), Usage: i18n.NoteDeleteFlag},
			app.NewActorFlag(&actor, i18n.AsAgentFlag),
		},
		Completer: app.CompleteOneID(),
		Run: func(ctx context.Context, args []string) error {
			id := model.ID(args[0])
			switch hasText := len(args) > 1; {
			case hasText && deletedID != "":
				return command.NewUsageError(i18n.ErrNoteTextOrDelete)
			case hasText:
				return app.ApplyEdit(ctx, actor, model.AddNote{ID: id, Text: args[1]})
			case deletedID != "":
				return app.ApplyEdit(ctx, actor, model.DeleteNote{ID: id, Note: model.NoteID(deletedID)})
			}
			return printNotes(app, id)
		},
	}
}

// printNotes prints one line for each note of the task inputID.
func printNotes(app *command.App, inputID model.ID) error {
	_, snapshot, err := app.LoadSnapshot()
	if err != nil {
		return err
	}
	id, err := snapshot.Graph.FindTaskID(inputID, snapshot.FileErrors)
	if err != nil {
		return err
	}
	notes := snapshot.Graph.Task(id).ParseNotes()
	if len(notes) == 0 {
		app.PrintStderr(i18n.ErrTaskHasNoNotes)
	}
	for _, note := range notes {
		fmt.Fprintln(app.Out, note.ID(), note.At.Format(time.RFC3339), note.Kind, text.SanitizeLine(note.Author+": "+note.Text))
	}
	return nil
}

func newAnswerCommand(app *command.App) command.Command {
	hasOpenQuestion := func(n *model.Node) bool { return n.Task.HasOpenQuestion() }
	cmd := command.Command{
		Use:        "answer ID TEXT",
		SuggestFor: []string{"reply", "respond"},
		Help:       i18n.AnswerCommandHelp,
		Example:    `  taskboard answer 7 "Postgres"`,
		Completer:  command.CompleteByPosition(app.CompleteIDs(hasOpenQuestion)),
	}
	return newSingleTaskEditCommand(app, cmd, func(id model.ID, args []string) model.Edit {
		return model.Answer{ID: id, Text: args[0]}
	})
}
