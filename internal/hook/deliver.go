package hook

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"taskboard/internal/agent"
	"taskboard/internal/agent/sessions"
	"taskboard/internal/client"
	"taskboard/store"
)

// isRecipient reports whether the agent that caused the event is the recipient of m. The recipient is the subagent that
// has claimed m.Task, or otherwise the main agent.
func (u *eventContext) isRecipient(m *sessions.Message) bool {
	if claim := u.session.FindClaim(m.TaskDir, m.Task); claim != nil {
		return claim.SubagentID == u.event.SubagentID
	}
	return u.event.SubagentID == ""
}

// listDueMessages returns the queued messages that can be delivered for this event. A Start message is included only if
// isBetweenTurns is true and its task is ready.
func (u *eventContext) listDueMessages(isBetweenTurns bool) (dueMessages []*sessions.Message) {
	for _, m := range u.session.Messages {
		if m.IsQueued() && u.isRecipient(m) && (m.Type != agent.Start || isBetweenTurns && u.isAssignmentReady(m)) {
			dueMessages = append(dueMessages, m)
		}
	}
	return dueMessages
}

func (u *eventContext) isAssignmentReady(m *sessions.Message) (isReady bool) {
	u.readPlan(m.TaskDir, func(plan store.Snapshot) {
		n := plan.Graph.Node(m.Task)
		isReady = sessions.IsStartable(n) && n.Task.IsOwnedBy(u.session.Name)
	})
	return isReady
}

// dequeueMessages marks dueMessages as delivered, and returns their joined texts, preceded by any pending reminders.
func (u *eventContext) dequeueMessages(dueMessages []*sessions.Message) string {
	texts := u.dequeueReminders()
	for _, m := range dueMessages {
		if !u.isAnswerInOutput(m) {
			texts = append(texts, m.Text)
		}
		m.MarkDelivered(u.now)
	}
	return strings.Join(texts, "\n\n")
}

// isAnswerInOutput reports whether the event is the result of a task_ask call that already contains m.Answer.
func (u *eventContext) isAnswerInOutput(m *sessions.Message) bool {
	if m.Answer == "" || u.event.Tool.Name != "task_ask" {
		return false
	}
	quotedAnswer, _ := jsontext.AppendQuote(nil, m.Answer)
	return u.session.Call != nil && m.At.After(u.session.Call.StartedAt) && bytes.Contains(u.event.TaskboardOutput, quotedAnswer[1:len(quotedAnswer)-1])
}

// dequeueContext returns the text to append to a tool result, a prompt or a session start event.
func (u *eventContext) dequeueContext() string {
	if u.event.Kind != client.ToolFinished && u.event.Kind != client.PromptSubmitted {
		return u.dequeueMessages(nil) // this event does not start a turn, so the messages stay queued
	}
	return u.dequeueMessages(u.listDueMessages(u.event.Kind == client.PromptSubmitted))
}

// listTurnMessages returns the messages for a new turn. It returns nil unless a due message with StartsTurn was queued
// after notBefore.
func (u *eventContext) listTurnMessages(notBefore time.Time) []*sessions.Message {
	if !slices.ContainsFunc(u.session.Messages, func(m *sessions.Message) bool { return m.IsQueued() && m.StartsTurn }) {
		return nil
	}
	dueMessages := u.listDueMessages(true)
	if !slices.ContainsFunc(dueMessages, func(m *sessions.Message) bool { return m.StartsTurn && m.At.After(notBefore) && !u.isPaused(m.TaskDir) }) {
		return nil
	}
	return dueMessages
}

// dequeueTurnPrompt returns the text of listTurnMessages, or "" if there are none. Each message is delivered once, so
// continuations cannot form an infinite loop.
func (u *eventContext) dequeueTurnPrompt(notBefore time.Time) string {
	if messages := u.listTurnMessages(notBefore); messages != nil {
		return u.dequeueMessages(messages)
	}
	return ""
}

// announceMessages is like dequeueTurnPrompt, but returns sessions.AnnouncementPrompt, once for each message, and leaves
// the messages queued.
func (u *eventContext) announceMessages(notBefore time.Time) (prompt string) {
	for _, m := range u.listTurnMessages(notBefore) {
		if !m.IsAnnounced {
			m.IsAnnounced, prompt = true, sessions.AnnouncementPrompt
		}
	}
	return prompt
}

func (u *eventContext) isPaused(taskDir string) (isPaused bool) {
	u.readPlan(taskDir, func(plan store.Snapshot) { isPaused = plan.Graph.IsPaused() })
	return isPaused
}

func (u *eventContext) dequeueReminders() (texts []string) {
	s := u.session
	if !s.NeedsReminder || u.event.SubagentID != "" {
		return nil
	}
	s.NeedsReminder = false
	allSessions := append(u.listOtherSessions(), s)
	for _, claim := range s.Claims {
		if _, latestClaim := sessions.FindHolder(allSessions, claim.TaskDir, claim.Task); claim.IsClosed || latestClaim != claim {
			continue
		}
		u.readPlan(claim.TaskDir, func(plan store.Snapshot) {
			if t := plan.Graph.Task(claim.Task); s.Holds(claim, t) {
				texts = append(texts, sessions.FormatReminder(plan.Graph, t))
			}
		})
	}
	return texts
}
