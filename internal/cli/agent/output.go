package agent

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/charmbracelet/x/term"

	"taskboard/internal/agent/runs"
	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
	"taskboard/internal/runner/joblog"
	"taskboard/model"
	"taskboard/store"
)

func newOutputCommand(app *command.App) command.Command {
	var follow bool
	return command.Command{
		Use:        "output ID",
		SuggestFor: []string{"logs", "tail"},
		Help:       i18n.OutputCommandHelp,
		Example: `  taskboard output 4
  taskboard output 4 --follow`,
		Flags:     []command.Flag{{Name: "follow", Shorthand: "f", Value: command.BindBool(&follow), Usage: i18n.OutputFollowFlag}},
		Completer: app.CompleteOneID(),
		Run: func(ctx context.Context, args []string) error {
			s, t, err := loadTask(app, args[0])
			if err != nil {
				return err
			}
			if s.History() == nil {
				return i18n.ErrOutputRequiresHistory.Err()
			}
			p := &outputPrinter{app: app, follower: joblog.Open(s.History()).NewFollower(), shouldSanitize: term.IsTerminal(os.Stdout.Fd())}
			err = p.printNewOutput(t)
			if err == nil && follow {
				err = p.followOutput(ctx, s, t)
			}
			p.flushPartialLine()
			if err == nil && !p.hasPrinted {
				app.PrintStderr(i18n.TaskHasNoOutput(string(t.ID)))
			}
			return err
		},
	}
}

// outputPrinter prints a job's log: raw bytes to a pipe, and sanitized text to a terminal.
type outputPrinter struct {
	app            *command.App
	follower       *joblog.Follower
	shouldSanitize bool
	lineBuffer     joblog.LineBuffer
	hasPrinted     bool
}

func (p *outputPrinter) printNewOutput(t *model.Task) error {
	chunk, changed := p.follower.ReadChunk(t)
	if !changed {
		return nil
	}
	p.hasPrinted = true
	if chunk.IsRestart {
		p.flushPartialLine()
		p.app.PrintStderr(i18n.EditSideEffectNote(i18n.OutputRestarted))
	}
	if chunk.SkippedBytes > 0 {
		p.app.PrintStderr(i18n.EditSideEffectNote(i18n.OutputTruncated(chunk.SkippedBytes)))
	}
	if p.shouldSanitize {
		for _, line := range p.lineBuffer.AddChunk(chunk.Data) {
			fmt.Fprintln(p.app.Out, line)
		}
	} else {
		_, _ = p.app.Out.Write(chunk.Data)
	}
	return p.app.Out.Flush()
}

func (p *outputPrinter) flushPartialLine() {
	if line := p.lineBuffer.PartialLine(); line != "" {
		fmt.Fprintln(p.app.Out, line)
		_ = p.app.Out.Flush()
	}
	p.lineBuffer = joblog.LineBuffer{}
}

// followOutput prints new output until t finishes or fails. It continues across retries, and waits if t has not
// started.
func (p *outputPrinter) followOutput(ctx context.Context, s *store.Store, t *model.Task) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	feed := s.Watch(ctx)
	for !t.Status.IsFinished() && t.Status != model.Failed {
		var nextPollTime time.Time
		if runs.IsRunning(t) {
			nextPollTime = time.Now().Add(joblog.PollInterval)
		}
		update, _ := feed.NextWithDeadline(ctx, nextPollTime)
		for _, change := range update.Changes {
			if change.ID != t.ID {
				continue
			}
			if change.Task == nil {
				return i18n.ErrAwaitedTaskDeleted(string(t.ID)).Err()
			}
			t = change.Task
		}
		if err := p.printNewOutput(t); err != nil {
			return err
		}
	}
	return nil
}
