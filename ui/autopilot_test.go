//go:build unix

package ui

import (
	"testing"

	"taskboard/model"
)

func TestAutopilotInputIsDiscardedAfterUserInput(t *testing.T) {
	t.Parallel()
	p := newTestProject(t)
	p.writeTask(1, "Schema", model.Pending, "")
	p.writeTask(2, "Cart", model.Pending, "")
	autopilot := NewAutopilot()
	typeText := func(text string) {
		for _, character := range text {
			autopilot.PressKey(t.Context(), character)
		}
	}
	term := openTerminal(t, 120, 30, Options{Store: p.openStore(), Autopilot: autopilot, Captions: make(chan string)}).waitForText("Cart")

	autopilot.SelectTask(t.Context(), "2")
	typeText("m用 cents\r")
	term.waitForText("note added to #2", "cents")
	typeText("munfinished")
	term.waitForText("unfinished")
	if !autopilot.GetLastInputTime().IsZero() {
		t.Error("the script's keys count as the user's")
	}

	term.pressKeys("B").waitForText("not available in the demo").waitForNoText("unfinished")
	term.pressKeys(keyEscape).waitForNoText("not available in the demo").pressKeys("o").waitForText("not available in the demo")
	typeText("q")
	autopilot.SelectTask(t.Context(), "1")
	autopilot.SelectTask(t.Context(), "1") // blocks until the board has received the preceding input
	term.pressKeys("m").waitForText("Note on #2")
	if autopilot.GetLastInputTime().IsZero() {
		t.Error("the user's keys were not recorded")
	}
}
