package ui

import (
	"cmp"
	"context"
	"errors"
	"os/signal"
	"syscall"

	tea "charm.land/bubbletea/v2"
)

const framesPerSecond = 120

// Run displays the board until the user quits, a termination signal is received or ctx is cancelled. It returns after
// the terminal is restored and all edits are written to disk.
func Run(ctx context.Context, options Options) error { return runProgram(ctx, options) }

func runProgram(ctx context.Context, options Options, programOptions ...tea.ProgramOption) (err error) {
	// SIGINT is handled by Bubble Tea, which ignores it while an external editor controls the terminal.
	signalCtx, stop := signal.NotifyContext(ctx, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	a := newApp(context.WithoutCancel(ctx), options)
	defer func() { err = cmp.Or(err, a.session.Close()) }()
	autopilot := options.Autopilot
	if autopilot != nil {
		programOptions = append(programOptions, tea.WithFilter(func(_ tea.Model, msg tea.Msg) tea.Msg { return autopilot.filterMsg(a, msg) }))
	}
	program := tea.NewProgram(a, append(programOptions, tea.WithFPS(framesPerSecond))...)
	if autopilot != nil {
		go autopilot.forwardInput(signalCtx, program)
	}
	// Unlike Quit, Send is not lost if it is called before program.Run.
	defer context.AfterFunc(signalCtx, func() { program.Send(tea.Quit()) })()
	if _, err := program.Run(); err != nil && !errors.Is(err, tea.ErrInterrupted) && signalCtx.Err() == nil {
		return err
	}
	return nil
}
