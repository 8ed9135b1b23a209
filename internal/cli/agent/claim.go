package agent

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
	"taskboard/internal/monitor"
	"taskboard/internal/taskfmt"
	"taskboard/model"
	"taskboard/store"
)

// claimOptions holds the flags of the claim command.
type claimOptions struct {
	actor                model.Actor
	wait, resume, asJSON bool
	timeout              model.Duration
}

func newClaimCommand(app *command.App) command.Command {
	var options claimOptions
	return command.Command{
		Use:        "claim [ID]",
		SuggestFor: []string{"next", "take", "pick"},
		Help:       i18n.ClaimCommandHelp,
		Example: `  taskboard claim --as backend --json
  while id=$(taskboard claim --as w1 --wait); do work "$id" && taskboard done "$id" --as w1; done`,
		Flags: []command.Flag{
			app.NewActorFlag(&options.actor, i18n.ClaimAsFlag),
			{Name: "resume", Value: command.BindBool(&options.resume), Usage: i18n.ClaimResumeFlag},
			{Name: "wait", Value: command.BindBool(&options.wait), Usage: i18n.ClaimWaitFlag},
			{Name: "timeout", Value: command.BindParsed(&options.timeout, model.ParseDuration), Usage: i18n.ClaimTimeoutFlag},
			command.NewJSONFlag(&options.asJSON, i18n.ClaimJSONFlag),
		},
		Completer: command.CompleteByPosition(app.CompleteIDs((*model.Node).IsReady)),
		Run: func(ctx context.Context, args []string) (err error) {
			if options.actor, err = command.RequireAgent(options.actor); err != nil {
				return err
			}
			return options.runClaim(ctx, app, command.ParseOptionalID(args))
		},
	}
}

func (o claimOptions) runClaim(ctx context.Context, app *command.App, id model.ID) error {
	var claimedTask taskfmt.Details
	request := store.Request{
		Edit:  model.Claim{ID: id, Resume: o.resume},
		Actor: o.actor,
		AfterCommit: func(snapshot store.Snapshot, receipt store.Receipt) {
			if snapshot.Graph.Task(receipt.Task) != nil {
				claimedTask = taskfmt.NewDetails(snapshot.Graph, snapshot.Graph.Node(receipt.Task))
			}
		},
	}
	ctx, cancel := withOptionalTimeout(ctx, o.timeout)
	defer cancel()
	receipt, err := app.RunWrite(ctx, func(s *store.Store, ctx context.Context) (store.Receipt, error) {
		if o.wait || o.timeout > 0 {
			var awaitedIDs []model.ID
			if id != "" {
				awaitedIDs = append(awaitedIDs, id)
			}
			defer monitor.Start(ctx, s, awaitedIDs, app.PrintWarning)()
			return s.ClaimWhenReady(ctx, request, id)
		}
		return claimWithoutWaiting(ctx, s, request)
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return command.NewTimeoutError(i18n.ErrClaimTimeout(o.timeout.String()))
	}
	if err != nil {
		return err
	}
	if !o.asJSON {
		app.PrintID(receipt.Task)
	} else if err := command.PrintJSON(app, claimedTask); err != nil {
		return err
	}
	return app.PrintNotes(receipt)
}

// claimWithoutWaiting applies request once. If there is nothing to claim because the task directory does not exist, the
// error includes its path, which may be mistyped.
func claimWithoutWaiting(ctx context.Context, s *store.Store, request store.Request) (store.Receipt, error) {
	receipt, err := s.Apply(ctx, request)
	if !errors.Is(err, model.ErrNothingToClaim) {
		return receipt, err
	}
	if _, statErr := os.Stat(s.Dir()); errors.Is(statErr, fs.ErrNotExist) {
		err = i18n.ErrCannotClaim(err, i18n.ErrTaskDirectoryNotFound(s.Dir())).Err()
	}
	return receipt, err
}

// withOptionalTimeout is like context.WithTimeout, but a zero timeout means no deadline.
func withOptionalTimeout(ctx context.Context, timeout model.Duration) (context.Context, context.CancelFunc) {
	if timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, time.Duration(timeout))
}
