package agent

import (
	"maps"
	"slices"
	"time"

	"taskboard/internal/i18n"
	"taskboard/model"
)

// State is an agent's activity state.
type State string

// The State values.
const (
	Working State = "working"
	// Waiting means that the client shows a permission prompt or a question.
	Waiting State = "waiting"
	Idle    State = "idle"
	Exited  State = "gone"
)

// Name returns the state's localizable display name.
func (s State) Name() i18n.Message {
	switch s {
	case Working:
		return i18n.AgentWorking
	case Waiting:
		return i18n.AgentWaiting
	case Exited:
		return i18n.AgentGone
	}
	return i18n.AgentIdle
}

// Agent is a participant that works on the plan.
type Agent struct {
	Name, Role string
	State      State
	// Task is the agent's in-progress task, and Since is its start time. If Task is empty, Since is the time of the
	// agent's last activity.
	Task  model.ID
	Since time.Time
	// IsTeammate is true if the agent is a member of a running team. IsWorker is true if it claims tasks through
	// taskboard.
	IsTeammate, IsWorker bool

	// HasHooks is true if the agent reports through hooks. Role is then its client's title, and the remaining fields may
	// be set.
	HasHooks bool
	// Call is the tool call that is running or awaiting permission or, between two calls of a turn, the most recent
	// one.
	Call  Call
	Steps []Step
	Pane  Pane
}

// Presence holds the agents, messages and activity that a plan's transports report at one point in time.
type Presence struct {
	// Messages lists taskboard's messages with their current delivery status, oldest first.
	Messages []Message
	// Recipients lists the names to which the user can send a message.
	Recipients []string
	// CanBroadcast is true if a transport can send a message to teammates. IsConnected is true if such a transport has
	// also detected running agents.
	CanBroadcast, IsConnected bool

	agentByName  map[string]Agent
	activityByID map[model.ID]Activity
}

// AddAgent adds a, unless an earlier transport has reported an agent with the same name.
func (p *Presence) AddAgent(a Agent) {
	if p.agentByName == nil {
		p.agentByName = map[string]Agent{}
	}
	if _, exists := p.agentByName[a.Name]; !exists {
		p.agentByName[a.Name] = a
	}
}

// ListAgents returns all agents, sorted by name.
func (p *Presence) ListAgents() []Agent {
	return slices.SortedFunc(maps.Values(p.agentByName), CompareNames)
}

// CompareNames compares the names of a and b in natural sort order, so that "w2" precedes "w10".
func CompareNames(a, b Agent) int { return model.ID(a.Name).Compare(model.ID(b.Name)) }

// Agent returns the agent with the given name, or the zero Agent if there is none.
func (p *Presence) Agent(name string) Agent { return p.agentByName[model.NormalizeOwner(name)] }

// ListLiveTeammates returns the names of the teammates that have not exited.
func (p *Presence) ListLiveTeammates() (names []string) {
	for _, a := range p.ListAgents() {
		if a.IsTeammate && a.State != Exited {
			names = append(names, a.Name)
		}
	}
	return names
}
