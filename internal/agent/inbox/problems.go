package inbox

import (
	"slices"

	"taskboard/internal/agent"
	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/model/check"
)

// problemScan holds the state of one FindProblems call.
type problemScan struct {
	check.Input
	*teamState
	problems []check.Problem
}

func (s *problemScan) addProblem(p check.Problem) { s.problems = append(s.problems, p) }

// FindProblems reports tasks that no agent will start, and messages that are unsent or unread.
func (t team) FindProblems(g *model.Graph, rules model.Rules, input check.Input) []check.Problem {
	if !t.Exists && len(t.Messages) == 0 {
		return nil
	}
	s := problemScan{Input: input, teamState: t.computeTeamState(agent.View{Graph: g, Projection: input.Projection, Now: input.Now})}
	s.checkQueuedMessages()
	s.checkUnreadMessages()
	var availableIDs []model.ID
	for _, n := range s.graph.Nodes() {
		if n.IsAvailable(rules) {
			availableIDs = append(availableIDs, n.ID)
		}
		if n.IsUnfinished() && n.Task.Owner != "" && !n.Task.HasSentinelOwner {
			s.checkOwner(n, s.getAgent(n.Task.Owner))
		}
	}
	if len(availableIDs) > 0 && haveAllAgentsExited(s.buildPresence().ListAgents()) {
		s.addProblem(check.Problem{Kind: check.NoActiveAgents, Tasks: availableIDs[:1], Message: i18n.ProblemNoActiveTeammates(s.graph.FormatIDs(availableIDs))})
	}
	return s.problems
}

func haveAllAgentsExited(agents []agent.Agent) bool {
	hasExited := func(a agent.Agent) bool { return a.State == agent.Exited }
	acceptsTasks := func(a agent.Agent) bool {
		return a.IsTeammate && !hasExited(a) || a.IsWorker && a.State == agent.Working
	}
	return slices.ContainsFunc(agents, hasExited) && !slices.ContainsFunc(agents, acceptsTasks)
}

func (s *problemScan) checkOwner(n *model.Node, owner agent.Agent) {
	t := n.Task
	p := check.Problem{Tasks: []model.ID{n.ID}}
	switch {
	case owner.State == agent.Exited:
		p.Kind = check.OwnerExited
		p.Message = i18n.ProblemOwnerGone(s.graph.ShortenID(n.ID), t.Owner)
		p.Repair = model.Release{ID: n.ID}
		p.RepairLabel = i18n.RepairRelease
	case owner.IsTeammate && s.HasInboxes && owner.State == agent.Idle && n.IsReady() && t.OwnerSource == "":
		p.Kind = check.Unstarted
		p.Message = i18n.ProblemOwnerNotNotified(s.graph.ShortenID(n.ID), t.Owner)
		p.Repair = model.Assign{ID: n.ID, Owner: t.Owner}
		p.RepairLabel = i18n.RepairNotifyOwner
	default:
		return
	}
	if p.Kind != check.Unstarted || s.IncludeHints && s.Now.Sub(check.FindLastChangeTime(n)) < check.StaleThreshold {
		s.addProblem(p)
	}
}

func (s *problemScan) checkQueuedMessages() {
	dueEdit := &agent.Edit{}
	if s.HasInboxes {
		s.newNotifier(dueEdit).planDueDeliveries()
	}
	for _, step := range dueEdit.Steps {
		// An offer that the teammate has read needs no second message, but its step is still a pending delivery.
		if !slices.ContainsFunc(dueEdit.Messages, func(m agent.Message) bool { return m.Task == step.ID }) && !dueEdit.IsPartial {
			dueEdit.Messages = append(dueEdit.Messages, agent.Message{To: step.After.Owner, Type: agent.Start, Task: step.ID, Status: agent.Queued})
		}
	}
	for _, m := range slices.Concat([]agent.Message(s.Messages), dueEdit.Messages) {
		if !m.IsQueued() {
			continue
		}
		s.addProblem(check.Problem{
			Kind:          check.MessageQueued,
			Tasks:         listMessageTaskIDs(m),
			Message:       i18n.ProblemMessageQueued(m.To, m.Describe(s.graph)),
			Repair:        model.DeliverMessages{},
			RepairLabel:   i18n.RepairSendMessage,
			IsSafe:        true,
			Discriminator: m.To,
		})
	}
}

func (s *problemScan) checkUnreadMessages() {
	for _, m := range s.listOverdueMessages() {
		recipient := s.getAgent(m.To)
		mayBeHuman := m.Type == agent.Offer && !recipient.IsTeammate
		reportedAsExited := m.Task != "" && recipient.State == agent.Exited
		if mayBeHuman && !s.IncludeHints || reportedAsExited {
			continue
		}
		p := check.Problem{Kind: check.MessageUnread, Tasks: listMessageTaskIDs(m), Message: i18n.ProblemMessageUnread(m.To, s.Now.Sub(m.At), m.Describe(s.graph)), Discriminator: m.To}
		if m.Task != "" {
			p.Repair = model.Release{ID: m.Task}
			p.RepairLabel = i18n.RepairRelease
		}
		s.addProblem(p)
	}
}

func listMessageTaskIDs(m agent.Message) []model.ID {
	if m.Task == "" {
		return []model.ID{}
	}
	return []model.ID{m.Task}
}
