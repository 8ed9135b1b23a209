package inbox

import (
	"cmp"
	"slices"
	"time"

	"taskboard/internal/agent"
	"taskboard/model"
	"taskboard/model/history"
	"taskboard/store/format"
)

// inboxReadTimeout is three inbox poll intervals of an idle teammate.
const inboxReadTimeout = 15 * time.Second

// teamState is the state of a team's agents, derived from the team and its plan at one point in time.
type teamState struct {
	team
	graph       *model.Graph
	now         time.Time
	agentByName map[string]*agent.Agent
}

// computeTeamState determines the agents and their states from the roster, if there is one, and otherwise from the
// tasks.
func (t team) computeTeamState(view agent.View) *teamState {
	g, projection := view.Graph, view.Projection
	c := &teamState{team: t, graph: g, now: view.Now, agentByName: map[string]*agent.Agent{}}
	for task := range g.Tasks() {
		c.inferAgentFromTask(task, projection)
	}
	if projection != nil && !t.HasRoster {
		c.inferExitsFromHistory(projection)
	}
	for _, m := range t.Messages {
		// Only teammates are sent Start or Stop messages, and only teammates read messages.
		impliesTeammate := m.Status == agent.Read || m.Type == agent.Start || m.Type == agent.Stop
		if impliesTeammate && c.mayHaveUnlistedTeammates() && c.mayBeTeammate(m.To) {
			a := c.getOrCreateAgent(m.To)
			a.IsTeammate = true
			recordActivity(a, m.At)
		}
	}
	for _, member := range t.Roster {
		a := c.getOrCreateAgent(member.Name)
		a.Role = member.Role
		a.State = member.State
		a.IsTeammate = c.mayBeTeammate(member.Name)
	}
	for _, a := range c.agentByName {
		a.State = c.computeState(a)
		c.Exists = c.Exists || a.IsTeammate && t.HasInboxes
	}
	return c
}

func (c *teamState) getOrCreateAgent(name string) *agent.Agent {
	if c.agentByName[name] == nil {
		c.agentByName[name] = &agent.Agent{Name: name}
	}
	return c.agentByName[name]
}

// mayHaveUnlistedTeammates reports whether teammates may exist without a roster. If CachesClaim is set, that
// holds even before the team directory exists, because such teammates create it with their first message.
func (c *teamState) mayHaveUnlistedTeammates() bool {
	return c.HasInboxes && !c.HasRoster && (c.Exists || c.CachesClaim)
}

func (c *teamState) mayBeTeammate(name string) bool {
	return isInboxName(name) && name != c.Lead && name != model.UnnamedAgent
}

func recordActivity(a *agent.Agent, at time.Time) {
	if a.Task == "" && at.After(a.Since) {
		a.Since = at
	}
}

func (c *teamState) inferAgentFromTask(t *model.Task, projection *history.Projection) {
	wasWorkedOn := t.Status == model.Completed && t.OwnerSource != model.ViaAssignment || t.IsTombstone
	if t.Owner == "" || format.IsSentinelOwner(t.Owner) || t.Status != model.InProgress && !wasWorkedOn {
		return
	}
	a := c.getOrCreateAgent(model.NormalizeOwner(t.Owner))
	a.IsWorker = a.IsWorker || t.OwnerSource == model.ViaClaim
	a.IsTeammate = a.IsTeammate || c.mayHaveUnlistedTeammates() && c.isSelfClaimed(t)
	recordActivity(a, t.ModTime)
	if t.Status != model.InProgress || a.Task != "" && a.Task.Compare(t.ID) < 0 {
		return
	}
	a.Task = t.ID
	a.Since = t.StartTime()
	if projection == nil {
		return
	}
	if r := projection.Record(t.ID); r != nil && r.Task.IsInProgressBy(t.Owner) && !r.OpenSpanStart().IsZero() && r.OpenSpanStart().Before(a.Since) {
		a.Since = r.OpenSpanStart()
	}
}

// isSelfClaimed reports whether t's owner acquired it as a teammate does, and not by a taskboard claim or assignment.
func (c *teamState) isSelfClaimed(t *model.Task) bool {
	return t.OwnerSource != model.ViaClaim && t.OwnerSource != model.ViaAssignment && c.mayBeTeammate(t.Owner)
}

// inferExitsFromHistory marks as exited the teammates that released their task. With CachesClaim, a teammate does that
// only when it exits.
func (c *teamState) inferExitsFromHistory(projection *history.Projection) {
	seenOwners := map[string]bool{}
	for _, span := range slices.Backward(projection.Spans()) {
		t := c.graph.Task(span.ID)
		if seenOwners[span.Owner] || !c.mayBeTeammate(span.Owner) {
			continue
		}
		seenOwners[span.Owner] = true
		wasReleased := t != nil && !span.IsCompleted && !span.End.IsZero() && !t.IsOwnedBy(span.Owner) && t.PreviousOwner != span.Owner && t.OwnerSource == ""
		if !wasReleased || !c.CachesClaim {
			continue
		}
		if a := c.getOrCreateAgent(span.Owner); a.Task == "" && !a.IsWorker && !a.Since.After(span.End) {
			a.IsTeammate = true
			a.State = agent.Exited
			a.Since = span.End
		}
	}
}

func (c *teamState) computeState(a *agent.Agent) agent.State {
	isWorking := a.State == agent.Working || a.State == "" && a.Task != "" && !c.hasUnreadMessage(a.Name, agent.Start, a.Task)
	switch {
	case isWorking:
		return agent.Working
	case !a.IsTeammate || !c.HasInboxes:
		return cmp.Or(a.State, agent.Idle)
	case a.State == agent.Exited, c.findOldestUnreadAge(a.Name) > inboxReadTimeout:
		return agent.Exited
	case !c.HasRoster && c.IdleTimeout > 0 && c.now.Sub(a.Since) > c.IdleTimeout+inboxReadTimeout:
		return agent.Exited
	}
	return agent.Idle
}

// hasUnreadMessage reports whether recipient has a queued or unread message of messageType about the task id. An empty
// id matches any task.
func (c *teamState) hasUnreadMessage(recipient string, messageType agent.MessageType, id model.ID) bool {
	return slices.ContainsFunc(c.Messages, func(m agent.Message) bool {
		return m.To == recipient && m.Type == messageType && m.Status != agent.Read && (id == "" || m.Task == id)
	})
}

func (c *teamState) findOldestUnreadAge(recipient string) time.Duration {
	for _, m := range c.Messages {
		if m.To == recipient && m.Status == agent.Sent {
			return c.now.Sub(m.At)
		}
	}
	return 0
}

// getAgent returns the agent with the given name, or the zero Agent if there is none.
func (c *teamState) getAgent(name string) agent.Agent {
	if a := c.agentByName[model.NormalizeOwner(name)]; a != nil {
		return *a
	}
	return agent.Agent{}
}

// buildPresence returns a Presence with the team's agents.
func (c *teamState) buildPresence() *agent.Presence {
	presence := &agent.Presence{}
	for _, a := range c.agentByName {
		presence.AddAgent(*a)
	}
	return presence
}

// listLiveTeammates returns the names of the teammates that have not exited.
func (c *teamState) listLiveTeammates() []string { return c.buildPresence().ListLiveTeammates() }

// hasInbox reports whether name is a known teammate with an inbox.
func (c *teamState) hasInbox(name string) bool { return c.HasInboxes && c.getAgent(name).IsTeammate }

// mayHaveInbox reports whether name could be a teammate that does not appear in any file yet.
func (c *teamState) mayHaveInbox(name string) bool {
	return c.HasInboxes && c.Exists && !c.HasRoster && c.mayBeTeammate(name) && !c.getAgent(name).IsWorker
}

// canNotifyOwner reports whether the owner of the in-progress task t can be sent a message about it.
func (c *teamState) canNotifyOwner(t *model.Task) bool {
	if t.Owner == c.Lead {
		return c.HasLeadInbox && c.Exists
	}
	return t.OwnerSource != model.ViaClaim && (c.hasInbox(t.Owner) || c.hasUnreadMessage(t.Owner, agent.Offer, t.ID))
}

// listOverdueMessages returns, for each agent, the oldest sent message that is still unread after its timeout.
func (c *teamState) listOverdueMessages() (overdue []agent.Message) {
	// A working teammate reads its inbox only before each model call, and a call can take minutes.
	const maxModelCallDuration = 5 * time.Minute
	for _, m := range c.Messages {
		timeout := inboxReadTimeout
		if m.To == c.Lead || c.getAgent(m.To).State == agent.Working {
			timeout = maxModelCallDuration
		}
		isListed := slices.ContainsFunc(overdue, func(previous agent.Message) bool { return previous.To == m.To })
		if m.Status == agent.Sent && c.now.Sub(m.At) > timeout && m.Type != agent.Stop && m.Type != agent.Withdraw && isMessageValid(m, c.graph) && !isListed {
			overdue = append(overdue, m)
		}
	}
	return overdue
}

// isMessageValid reports whether m is consistent with its task's current status and owner in g. After a crash or a
// long delay it may not be.
func isMessageValid(m agent.Message, g *model.Graph) bool {
	t := g.Task(m.Task)
	switch m.Type {
	case agent.Start, agent.Offer:
		return t.IsInProgressBy(m.To) || t != nil && t.Status == model.Pending && t.IsOwnedBy(m.To) && (m.Type == agent.Offer || t.OwnerSource == model.ViaOffer)
	case agent.Stop, agent.Withdraw:
		return !t.IsInProgressBy(m.To)
	case agent.TaskUpdate:
		return t.IsInProgressBy(m.To)
	}
	return true
}
