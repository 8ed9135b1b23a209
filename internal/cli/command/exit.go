package command

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/store"
)

// The exit statuses, which scripts depend on.
const (
	exitSuccess     = 0
	exitFailure     = 1
	exitUsage       = 2
	exitNoResult    = 3
	exitInterrupted = 130
)

// exitError is an error from a command's Run function, with its exit status. Any other error is a usage error.
type exitError struct {
	status int
	error
}

func (e *exitError) Unwrap() error { return e.error }

func (e *exitError) Message() i18n.Message { return i18n.FromError(e.error) }

// NewUsageError returns an error that makes the command print its usage line and exit with status 2.
func NewUsageError(reason i18n.Message) error { return &exitError{exitUsage, reason.Err()} }

// NewTimeoutError returns an error that makes the command exit with status 3.
func NewTimeoutError(reason i18n.Message) error { return &exitError{exitNoResult, reason.Err()} }

// wrapWithExitStatus wraps err in an exitError, unless err is nil or already has an exit status.
func wrapWithExitStatus(err error) error {
	_, hasStatus := errors.AsType[*exitError](err)
	switch {
	case err == nil, hasStatus:
		return err
	case errors.Is(err, model.ErrNothingToClaim), errors.Is(err, store.ErrAllFinished):
		return &exitError{exitNoResult, err}
	case errors.Is(err, context.Canceled):
		return &exitError{exitInterrupted, i18n.ErrInterrupted.Err()}
	}
	return &exitError{exitFailure, err}
}

// Execute runs the command in os.Args, prints any error, and returns the exit status.
func (a *App) Execute(tree *cobra.Command) int {
	cmd, err := tree.ExecuteC()
	flushErr := a.Out.Flush()
	if err == nil {
		err = wrapWithExitStatus(flushErr)
	}
	if err == nil || errors.Is(err, syscall.EPIPE) {
		return exitSuccess
	}
	a.PrintWarning(i18n.FromError(err))
	if exitErr, ok := errors.AsType[*exitError](err); ok && exitErr.status != exitUsage {
		return exitErr.status
	}
	a.PrintStderr(i18n.UsageLine(cmd.UseLine()))
	a.PrintStderr(i18n.UsageHelpHint(cmd.CommandPath()))
	return exitUsage
}

// WithSignalCancel returns a copy of ctx that SIGINT, SIGTERM or SIGHUP cancels. The signal then does not kill the
// process, so an edit can finish and release its locks.
func WithSignalCancel(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}
