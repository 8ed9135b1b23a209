// Package inbox is the agent.Transport for teams that coordinate through a roster and inbox files: learn-claude-code's,
// Claude Code's and Qwen Code's. It includes the ID replacement that makes a hex teammate release a task.
package inbox

import (
	"context"
	"slices"

	"taskboard/internal/agent"
	"taskboard/internal/i18n"
	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/store/format"
)

// Read returns the state of the team at location, with the current delivery status of each message in outbox.
func Read(location format.Team, outbox agent.Outbox) agent.Transport {
	return readTeam(location, outbox)
}

func (t team) Equal(other agent.Transport) bool {
	otherTeam, ok := other.(team)
	return ok && t.capabilities == otherTeam.capabilities && t.Exists == otherTeam.Exists &&
		slices.Equal(t.Roster, otherTeam.Roster) && t.Messages.Equal(otherTeam.Messages)
}

func (t team) ListWatchDirs() []string {
	if !t.Exists {
		return nil
	}
	return []string{t.location.Dir, getInboxDir(t.location)}
}

func (t team) ReportPresence(view agent.View, presence *agent.Presence) {
	state := t.computeTeamState(view)
	for _, a := range state.agentByName {
		presence.AddAgent(*a)
	}
	presence.Messages = append(presence.Messages, t.Messages...)
	if t.HasInboxes {
		presence.CanBroadcast = true
		presence.IsConnected = presence.IsConnected || t.Exists
		presence.Recipients = append(presence.Recipients, state.listLiveTeammates()...)
	}
	if t.HasLeadInbox && (t.Exists || t.CachesClaim) {
		presence.Recipients = append(presence.Recipients, t.Lead)
	}
}

// computeEditState is computeTeamState, but skips the scan of all tasks if no team can exist.
func (t team) computeEditState(view agent.View) *teamState {
	if t.HasRoster && !t.Exists {
		return &teamState{team: t, graph: view.Graph, now: view.Now}
	}
	return t.computeTeamState(view)
}

func (t team) PlanNotifications(view agent.View, edit *agent.Edit) error {
	state := t.computeEditState(view)
	edit.TracksOwnerSource = edit.TracksOwnerSource || t.HasInboxes && (t.Exists || !t.HasRoster)
	return state.newNotifier(edit).planNotifications()
}

func (t team) PlanDueDeliveries(view agent.View, edit *agent.Edit) {
	if t.HasInboxes && (t.Exists || !t.HasRoster) {
		t.computeTeamState(view).newNotifier(edit).planDueDeliveries()
	}
}

func (t team) DescribePendingDeliveries(view agent.View, outcome model.Outcome, isWatched bool) []i18n.Message {
	return t.computeEditState(view).describePendingDeliveries(outcome, isWatched)
}

// Send discards the queued messages that are no longer valid, and writes the others to their inboxes.
func (t team) Send(ctx context.Context, view agent.View, outbox agent.Outbox) (_ agent.Outbox, failures []i18n.Message) {
	outbox = slices.DeleteFunc(slices.Clone(outbox), func(m agent.Message) bool { return m.IsQueued() && !isMessageValid(m, view.Graph) })
	for _, firstMessage := range outbox {
		if !firstMessage.IsQueued() {
			continue
		}
		isInBatch := func(m agent.Message) bool {
			return m.IsQueued() && m.To == firstMessage.To && m.At.Equal(firstMessage.At)
		}
		batch := slices.DeleteFunc(slices.Clone(outbox), func(m agent.Message) bool { return !isInBatch(m) })
		if err := sendBatch(ctx, t.location, batch); err != nil {
			failures = model.AppendNote(failures, i18n.ErrMessageNotDelivered(firstMessage.To, safefile.UnwrapPathError(err)))
			continue
		}
		for i, m := range outbox {
			if isInBatch(m) {
				outbox[i] = m.AsSent()
			}
		}
	}
	return outbox, failures
}

// NotifyCommitted does nothing, because the outbox holds the transport's messages.
func (team) NotifyCommitted(context.Context, agent.View, model.Outcome, model.Actor) []i18n.Message {
	return nil
}

func (team) ListUnclaimableIDs(agent.View, model.Actor) []model.ID { return nil }
