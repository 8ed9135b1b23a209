package session

import (
	tea "charm.land/bubbletea/v2"

	"taskboard/internal/agent"
	"taskboard/internal/i18n"
	"taskboard/internal/setup"
	"taskboard/model"
)

// FindActivity returns the hook data of task id. If there is no hook session, it skips Presence, which is linear in the
// task count.
func (s *Session) FindActivity(id model.ID) agent.Activity {
	if !s.State.Transports.HasActivity() {
		return agent.Activity{}
	}
	return s.Presence().Activity(id)
}

// FocusAgent switches to the tmux pane of the agent name.
func (s *Session) FocusAgent(name string) tea.Cmd {
	pane := s.Presence().Agent(name).Pane
	switch {
	case name == "":
		s.ShowError(i18n.ErrTaskHasNoAgent)
		return nil
	case pane == agent.Pane{}:
		s.ShowError(i18n.ErrPaneUnknown(name))
		return nil
	}
	ctx := s.Context()
	return func() tea.Msg {
		err := pane.Focus(ctx)
		return s.NewMsg(func() tea.Cmd {
			if err != nil {
				s.ShowError(i18n.FromError(err))
			}
			return nil
		})
	}
}

// ConnectClients configures the coding agents on PATH for the directory's project, as the setup command does. On
// success, the returned message calls showReport.
func (d *Directory) ConnectClients(showReport func(i18n.Message)) tea.Msg {
	report, err := setup.ConnectInstalledClients(d.store)
	return d.newMsgIfOpen(func() tea.Cmd {
		if err != nil {
			d.session.ShowError(i18n.FromError(err))
		} else {
			showReport(report)
		}
		return nil
	})
}
