package agent

import (
	"context"
	"errors"
	"fmt"

	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
	"taskboard/internal/text"
	"taskboard/model"
	"taskboard/store"
)

// askOptions holds the flags of the ask command.
type askOptions struct {
	actor   model.Actor
	wait    bool
	timeout model.Duration
}

func newAskCommand(app *command.App) command.Command {
	var options askOptions
	return command.Command{
		Use:        "ask ID TEXT",
		SuggestFor: []string{"question"},
		Help:       i18n.AskCommandHelp,
		Example: `  taskboard ask 7 "Postgres or SQLite?" --as backend
  choice=$(taskboard ask 7 "Postgres or SQLite?" --as backend --wait)`,
		Flags: []command.Flag{
			app.NewActorFlag(&options.actor, i18n.AskAsFlag),
			{Name: "wait", Value: command.BindBool(&options.wait), Usage: i18n.AskWaitFlag},
			{Name: "timeout", Value: command.BindParsed(&options.timeout, model.ParseDuration), Usage: i18n.ClaimTimeoutFlag},
		},
		Completer: command.CompleteByPosition(app.CompleteIDs((*model.Node).IsUnfinished)),
		Run: func(ctx context.Context, args []string) (err error) {
			if options.actor, err = command.RequireAgent(options.actor); err != nil {
				return err
			}
			return options.runAsk(ctx, app, model.Ask{ID: model.ID(args[0]), Text: args[1]})
		},
	}
}

func (o askOptions) runAsk(ctx context.Context, app *command.App, question model.Ask) error {
	var task *model.Task
	request := store.Request{
		Edit:        question,
		Actor:       o.actor,
		AfterCommit: func(snapshot store.Snapshot, receipt store.Receipt) { task = snapshot.Graph.Task(receipt.Task) },
	}
	s, err := app.OpenStore()
	if err != nil {
		return err
	}
	ctx, stop := command.WithSignalCancel(ctx)
	defer stop()
	receipt, err := s.Apply(ctx, request)
	if err != nil {
		return err
	}
	answer, isAnswered := task.FindAnswer()
	if !isAnswered && !o.wait && o.timeout == 0 {
		return app.PrintReceipt(receipt)
	}
	// Print the receipt to stderr, so that stdout contains only the answer.
	app.PrintStderr(receipt.Report)
	if err := app.PrintNotes(receipt); err != nil {
		return err
	}
	if !isAnswered {
		answer, err = o.waitForAnswer(ctx, s, task)
		if err != nil {
			return err
		}
	}
	fmt.Fprintln(app.Out, text.SanitizeMultiline(answer.Text))
	return nil
}

func (o askOptions) waitForAnswer(ctx context.Context, s *store.Store, task *model.Task) (model.TaskNote, error) {
	ctx, cancel := withOptionalTimeout(ctx, o.timeout)
	defer cancel()
	answer, err := s.AwaitAnswer(ctx, task)
	if errors.Is(err, context.DeadlineExceeded) {
		return answer, command.NewTimeoutError(i18n.ErrAskTimeout(o.timeout.String()))
	}
	return answer, err
}
