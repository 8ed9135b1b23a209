package session

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync/atomic"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
	"taskboard/store"
)

// writeQueue runs the user's edits sequentially, outside the message loop.
type writeQueue struct {
	ctx context.Context
	// lastJobDone is closed when the most recently queued job has finished.
	lastJobDone chan struct{}
	// unreportedErr holds the error of the last failed edit until the board displays it.
	unreportedErr atomic.Pointer[error]
	// cancelSlowJob cancels the running job once it has reported progress, and is otherwise nil.
	cancelSlowJob atomic.Pointer[context.CancelFunc]
}

func newWriteQueue(ctx context.Context) *writeQueue {
	q := &writeQueue{ctx: ctx, lastJobDone: make(chan struct{})}
	close(q.lastJobDone)
	return q
}

// enqueue starts job as soon as the previous job finishes, without waiting for the returned command to run, so the edit
// is applied even if the next key quits. The command returns the job's result or, before that, a message from
// newProgressMsg, which must then run awaitNext. newProgressMsg may be nil if job applies no edit.
func (q *writeQueue) enqueue(job func(context.Context) Msg, newProgressMsg func(progress i18n.Message, awaitNext tea.Cmd) Msg) tea.Cmd {
	ctx, cancel := context.WithCancel(q.ctx)
	progressUpdates := make(chan i18n.Message)
	progressCtx := store.WithProgress(ctx, func(progress i18n.Message) {
		q.cancelSlowJob.Store(&cancel)
		if ctx.Err() == nil {
			progress = i18n.WithCancelKeyHint(progress, "esc")
		}
		select {
		case progressUpdates <- progress:
		default: // drop the update if the message loop is not receiving
		}
	})
	previousDone := q.lastJobDone
	done := make(chan struct{})
	q.lastJobDone = done
	var result Msg
	var panicReport string
	go func() {
		defer close(done)
		defer cancel()
		defer q.cancelSlowJob.Store(nil)
		defer func() {
			if value := recover(); value != nil {
				panicReport = fmt.Sprintf("%v\n%s", value, debug.Stack())
			}
		}()
		<-previousDone
		result = q.trackEditError(job(progressCtx))
	}()
	var awaitNext tea.Cmd
	awaitNext = func() tea.Msg {
		select {
		case progress := <-progressUpdates:
			return newProgressMsg(progress, awaitNext)
		case <-done:
		}
		if panicReport != "" {
			panic(panicReport) // re-panic inside the command, so that Bubble Tea restores the terminal
		}
		return result
	}
	return awaitNext
}

// trackEditError stores msg.editErr in unreportedErr until the returned message is applied.
func (q *writeQueue) trackEditError(msg Msg) Msg {
	editErr := msg.editErr
	if editErr == nil {
		return msg
	}
	q.unreportedErr.Store(&editErr)
	originalApply := msg.apply
	msg.apply = func() tea.Cmd {
		q.unreportedErr.CompareAndSwap(&editErr, nil)
		return originalApply()
	}
	return msg
}

func (q *writeQueue) wait() error {
	<-q.lastJobDone
	if editErr := q.unreportedErr.Load(); editErr != nil {
		return i18n.ErrLastEditFailed(*editErr).Err()
	}
	return nil
}
