package ui

import (
	"context"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"

	"taskboard/model"
)

// Autopilot sends scripted input to the board. That input is discarded after the user's first key press or click. It is
// safe for concurrent use.
type Autopilot struct {
	input         chan tea.Msg
	lastInputTime atomic.Pointer[time.Time]
}

type (
	scriptedKeyMsg       rune
	scriptedSelectionMsg model.ID
)

// NewAutopilot returns an Autopilot for Options.Autopilot.
func NewAutopilot() *Autopilot { return &Autopilot{input: make(chan tea.Msg)} }

// PressKey sends the key press for character: '\r' is enter, and '\x1b' is esc.
func (p *Autopilot) PressKey(ctx context.Context, character rune) {
	p.sendInput(ctx, scriptedKeyMsg(character))
}

// SelectTask selects the task id.
func (p *Autopilot) SelectTask(ctx context.Context, id model.ID) {
	p.sendInput(ctx, scriptedSelectionMsg(id))
}

// GetLastInputTime returns the time of the user's latest key press or click, or the zero time if there was none.
func (p *Autopilot) GetLastInputTime() time.Time {
	if inputTime := p.lastInputTime.Load(); inputTime != nil {
		return *inputTime
	}
	return time.Time{}
}

func (p *Autopilot) sendInput(ctx context.Context, msg tea.Msg) {
	select {
	case p.input <- msg:
	case <-ctx.Done():
	}
}

// forwardInput sends the script's input to program until ctx is done.
func (p *Autopilot) forwardInput(ctx context.Context, program *tea.Program) {
	for {
		select {
		case msg := <-p.input:
			program.Send(msg)
		case <-ctx.Done():
			return
		}
	}
}

// filterMsg is the tea.WithFilter function for a. If msg is scripted input, it applies or discards it; if msg is user
// input, it updates lastInputTime.
func (p *Autopilot) filterMsg(a *app, msg tea.Msg) tea.Msg {
	isEnabled := p.GetLastInputTime().IsZero()
	switch msg := msg.(type) {
	case scriptedKeyMsg:
		if !isEnabled || !a.session.IsEditable() { // a read-only board opens no dialog, so text would be interpreted as key bindings
			return nil
		}
		key := tea.KeyPressMsg{Code: rune(msg)}
		if key.Code != tea.KeyEnter && key.Code != tea.KeyEscape {
			key.Text = string(key.Code)
		}
		return key
	case scriptedSelectionMsg:
		if isEnabled {
			a.session.RecordUserInput()
			a.session.SelectTask(model.ID(msg))
		}
	case tea.KeyPressMsg, tea.MouseClickMsg, tea.MouseWheelMsg, tea.PasteMsg:
		if isEnabled && a.dialogs.Front() != nil {
			a.handleKey(tea.KeyPressMsg{Code: tea.KeyEscape}) // close the scripted dialog, which would otherwise receive msg
		}
		p.lastInputTime.Store(new(time.Now()))
	}
	return msg
}
