package command

import (
	"context"
	"errors"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/store"
)

// ApplyEdit applies edit as actor and prints the receipt.
func (a *App) ApplyEdit(ctx context.Context, actor model.Actor, edit model.Edit) error {
	receipt, err := a.SubmitRequest(ctx, store.Request{Edit: edit, Actor: actor})
	if err != nil {
		return err
	}
	return a.PrintReceipt(receipt)
}

// SubmitRequest applies request without printing the receipt. It may first prompt for the format of a project's first
// tasks.
func (a *App) SubmitRequest(ctx context.Context, request store.Request) (store.Receipt, error) {
	a.CreatesTasks = a.CreatesTasks || model.CountCreatedTasks(request.Edit, model.Context{}) > 0
	s, err := a.OpenStore()
	if err != nil {
		return store.Receipt{}, err
	}
	return a.SubmitToStore(ctx, s, request)
}

// SubmitToStore is like SubmitRequest, but applies request to the already open store s.
func (a *App) SubmitToStore(ctx context.Context, s *store.Store, request store.Request) (receipt store.Receipt, err error) {
	request.Actor = ResolveActor(request.Actor)
	if a.CreatesTasks {
		if request.Format, err = a.selectNewTaskFormat(s, request.Actor); err != nil {
			return store.Receipt{}, err
		}
	}
	return a.runInterruptibleWrite(ctx, s, func(s *store.Store, ctx context.Context) (store.Receipt, error) {
		return s.Apply(ctx, request)
	})
}

// WriteFunc is a store operation that modifies tasks.
type WriteFunc func(*store.Store, context.Context) (store.Receipt, error)

// RunWrite opens the store and calls writeFunc with a context that signals cancel, so that the write stops only at a
// safe point. It adds a hint about --force to a model.BlockedError.
func (a *App) RunWrite(ctx context.Context, writeFunc WriteFunc) (store.Receipt, error) {
	s, err := a.OpenStore()
	if err != nil {
		return store.Receipt{}, err
	}
	return a.runInterruptibleWrite(ctx, s, writeFunc)
}

func (a *App) runInterruptibleWrite(ctx context.Context, s *store.Store, writeFunc WriteFunc) (store.Receipt, error) {
	ctx, stop := a.WithEditContext(ctx)
	defer stop()
	receipt, err := writeFunc(s, ctx)
	if _, isBlocked := errors.AsType[*model.BlockedError](err); isBlocked {
		return receipt, i18n.ErrBlockedWithoutForce(err).Err()
	}
	return receipt, err
}

// PrintReceipt prints the receipt's result to stdout and its notes to stderr.
func (a *App) PrintReceipt(receipt store.Receipt) error {
	a.Print(receipt.Report)
	return a.PrintNotes(receipt)
}

// PrintNotes flushes stdout and then prints receipt.Notes to stderr.
func (a *App) PrintNotes(receipt store.Receipt) error {
	err := a.Out.Flush()
	for _, note := range receipt.Notes {
		a.PrintStderr(i18n.EditSideEffectNote(note))
	}
	return err
}
