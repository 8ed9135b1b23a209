package sessions

import (
	"slices"
	"time"

	"taskboard/internal/agent"
	"taskboard/model"
)

// exitedListingTimeout is the duration for which an exited session without a task remains listed.
const exitedListingTimeout = time.Hour

func (t transport) ReportPresence(view agent.View, presence *agent.Presence) {
	for _, s := range t.sessions {
		a := t.buildAgent(s, view)
		for _, claim := range t.listClaims(s) {
			task, activity := view.Graph.Task(claim.Task), agent.Activity{Files: claim.Files}
			if s.Holds(claim, task) {
				activity.Agent, activity.Steps = s.Name, a.Steps
				if s.Call == nil || s.FindCurrentClaim(s.Call.SubagentID) == claim {
					activity.Call = a.Call
				}
			}
			if activity.Agent != "" || task != nil && task.Key() == claim.TaskKey {
				presence.SetActivity(claim.Task, activity)
			}
		}
		t.reportMessages(s, view.Graph, presence)
		isStale := a.State == agent.Exited && a.Task == "" && view.Now.Sub(s.UpdatedAt) > exitedListingTimeout
		if t.findByName(s.Name) != s || isStale {
			continue
		}
		if !s.IsJob { // a job is listed as its run, which owns the task
			presence.AddAgent(a)
		}
		if a.State != agent.Exited {
			presence.Recipients = append(presence.Recipients, s.Name)
			presence.CanBroadcast, presence.IsConnected = true, true
		}
	}
	slices.SortStableFunc(presence.Messages, func(a, b agent.Message) int { return a.At.Compare(b.At) })
}

func (t transport) buildAgent(s *Session, view agent.View) agent.Agent {
	a := agent.Agent{Name: s.Name, Role: s.getClient().Title, State: t.getStatus(s).state, Since: s.UpdatedAt, IsTeammate: true, IsWorker: true, HasHooks: true}
	if tasks := t.listRunningTasks(s, view.Graph); len(tasks) > 0 {
		a.Task = tasks[len(tasks)-1].ID
		a.Since = s.FindClaim(t.taskDir, a.Task).At
	}
	if a.State == agent.Exited {
		return a
	}
	a.Steps, a.Pane = s.Steps, s.Pane
	if s.Prompt != nil {
		a.Call = s.Prompt.Call
	} else if s.Call != nil {
		a.Call = s.Call.Call
	}
	return a
}

func (t transport) reportMessages(s *Session, g *model.Graph, presence *agent.Presence) {
	for _, m := range s.Messages {
		if m.TaskDir == t.taskDir {
			presence.Messages = append(presence.Messages, agent.Message{To: s.Name, At: m.At, Type: m.Type, Task: m.Task, Status: t.getDeliveryStatus(s, g, m)})
		}
	}
}

func (t transport) getDeliveryStatus(s *Session, g *model.Graph, m *Message) agent.DeliveryStatus {
	switch status := t.getStatus(s); {
	case !m.IsQueued():
		return agent.Delivered
	case status.state == agent.Exited, status.state == agent.Idle && (!status.canWake || g.IsPaused() || !m.StartsTurn || m.At.Before(s.AbortedAt)):
		return agent.Deferred
	}
	return agent.Queued
}
