package view

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
	"taskboard/ui/action"
	"taskboard/ui/canvas"
	"taskboard/ui/page"
	"taskboard/ui/session"
)

var (
	teamAction = registerPage(
		action.Action{Name: "team", Keys: []string{"w"}, Help: i18n.KeyTeam, SortOrder: 2, Scope: action.RequireLiveSession},
		func() *page.Team { return &page.Team{} },
	)
	plansAction = registerPage(
		action.Action{
			Name: "plans", Keys: []string{"o"}, Help: i18n.KeyPlans, SortOrder: 50,
			Scope: action.RequireLiveSession, Preconditions: []action.Condition{action.RequireNoDemo},
		},
		func() *page.Plans { return &page.Plans{} },
	)
	outputAction = registerPage(
		action.Action{
			Name: "output", Keys: []string{"O"}, Help: i18n.KeyOutput, SortOrder: 45,
			Scope: action.RequireLiveSession, Preconditions: []action.Condition{action.RequireSelectedTask}, TargetsTask: true,
		},
		func() *page.Output { return &page.Output{} },
	)
	diffAction = registerPage(
		action.Action{
			Name: "diff", Keys: []string{"V"}, Help: i18n.KeyDiff, SortOrder: 46,
			Scope: action.RequireLiveSession, Preconditions: []action.Condition{action.RequireSelectedTask}, TargetsTask: true,
		},
		func() *page.Diff { return &page.Diff{} },
	)
)

// pageView adapts a page.Page to View. The type parameter P gives each page a distinct view type.
type pageView[P page.Page] struct {
	page.Page
	cancel context.CancelFunc
}

func registerPage[P page.Page](binding action.Action, newPage func() P) *action.Action {
	binding.Group = action.GeneralGroup
	return registerView(binding, func() *pageView[P] { return &pageView[P]{Page: newPage()} })
}

func (v *pageView[P]) startWorker(s *session.Session) tea.Cmd {
	ctx, cancel := context.WithCancel(s.Context())
	v.cancel = cancel
	return v.Start(ctx, s)
}

func (v *pageView[P]) stopWorker() { v.cancel() }

func (v *pageView[P]) HandleAction(ctx action.Context, a *action.Action) (tea.Cmd, bool) {
	if a == openAction {
		return v.ActivateSelection(ctx), true
	}
	return v.Page.HandleAction(ctx, a)
}

func (v *pageView[P]) Draw(s *session.Session, c *canvas.Canvas) Frame {
	frame := Frame{Rows: v.RenderRows(s, c)}
	for _, clickTarget := range v.ClickTargets() {
		frame.targets = append(frame.targets, mouseTarget{Rect: clickTarget.Rect, onSelect: clickTarget.OnSelect, opensOnDoubleClick: true})
	}
	return frame
}
