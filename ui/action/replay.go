package action

import (
	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
	"taskboard/ui/session"
)

// Replay controls. In a live session, the timeline view uses Increase and Decrease to zoom.
var (
	Increase = registerReplayControl("increase", i18n.KeyIncrease, i18n.HelpRowZoomSpeed, requireReplayOrZoom, (*session.Player).IncreaseSpeed, "+", "=")
	Decrease = registerReplayControl("decrease", i18n.KeyDecrease, i18n.HelpRowZoomSpeed, requireReplayOrZoom, (*session.Player).DecreaseSpeed, "-")
	Pause    = registerReplayControl("pause", i18n.KeyPause, i18n.KeyPause, requireReplay, (*session.Player).TogglePause, "space")
	Step     = registerReplayControl("step", i18n.KeyStep, i18n.HelpRowReplayStep, requireReplay, func(p *session.Player) tea.Cmd { return p.Step(1) }, ".")
	StepBack = registerReplayControl("step-back", i18n.KeyStepBack, i18n.HelpRowReplayStep, requireReplay, func(p *session.Player) tea.Cmd { return p.Step(-1) }, ",")
)

func registerReplayControl(name string, help, helpLine i18n.Message, scope Condition, control func(*session.Player) tea.Cmd, keys ...string) *Action {
	handler := func(ctx Context) tea.Cmd {
		if player, isReplay := ctx.Session.Player(); isReplay {
			return control(player)
		}
		return nil
	}
	return Register(Action{Name: name, Keys: keys, Help: help, HelpLine: helpLine, Group: ViewSpecificGroup, SortOrder: 90, Scope: scope, Run: handler})
}
