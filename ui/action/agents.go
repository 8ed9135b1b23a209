package action

import (
	tea "charm.land/bubbletea/v2"

	"taskboard/internal/agent"
	"taskboard/internal/i18n"
	"taskboard/ui/dialog"
	"taskboard/ui/session"
)

// FocusTerminal switches to the tmux pane of the selected task's agent.
var FocusTerminal = Register(Action{
	Name:          "terminal",
	Keys:          []string{"W"},
	Help:          i18n.KeyFocusTerminal,
	Group:         WorkflowGroup,
	SortOrder:     1,
	Preconditions: []Condition{RequireLiveSession},
	Run:           func(ctx Context) tea.Cmd { return ctx.Session.FocusAgent(selectAgentName(ctx.Session)) },
})

// ConnectClients configures the installed coding agents, as the setup command does. It requires an empty plan.
var ConnectClients = Register(Action{
	Name:  "setup",
	Keys:  []string{"C"},
	Help:  i18n.KeyConnectClients,
	Group: ViewSpecificGroup,
	Scope: func(ctx Context) i18n.Message {
		return Require(CanConnectClients(ctx.Session), i18n.ErrUnavailableInView)
	},
	Run: func(ctx Context) tea.Cmd {
		directory, _ := ctx.Session.Directory()
		showReport := func(report i18n.Message) { dialog.OpenReport(ctx.Context, report) }
		return func() tea.Msg { return directory.ConnectClients(showReport) }
	},
})

// CanConnectClients reports whether ConnectClients is available.
func CanConnectClients(s *session.Session) bool {
	return s.IsEditable() && !s.IsDemoOrReplay() && s.State.IsLoaded && len(s.Graph.Nodes()) == 0
}

// selectAgentName returns the name of the selected task's agent. It falls back to an agent in state agent.Waiting, then
// to the only agent with a tmux pane, and otherwise returns "".
func selectAgentName(s *session.Session) string {
	if name := s.FindActivity(s.SelectedID()).Agent; name != "" {
		return name
	}
	if n := s.SelectedNode(); n != nil && s.Presence().Agent(n.Task.Owner).HasHooks {
		return n.Task.Owner
	}
	var names []string
	for _, a := range s.Presence().ListAgents() {
		if a.State == agent.Waiting {
			return a.Name
		} else if a.Pane != (agent.Pane{}) {
			names = append(names, a.Name)
		}
	}
	if len(names) != 1 {
		return ""
	}
	return names[0]
}

// requireRecipient is satisfied if the plan has a message recipient or a connected transport.
func requireRecipient(ctx Context) i18n.Message {
	presence := ctx.Session.Presence()
	return Require(len(presence.Recipients) > 0 || presence.IsConnected, i18n.ErrNoRecipient)
}
