package sessions

import (
	"context"
	"slices"
	"time"

	"taskboard/internal/agent"
	"taskboard/internal/i18n"
	"taskboard/model"
)

// PlanNotifications rejects edit if it sends a message to an exited session, or if an agent starts a task listed by
// ListUnclaimableIDs. NotifyCommitted queues the messages.
func (t transport) PlanNotifications(view agent.View, edit *agent.Edit) error {
	if len(t.sessions) == 0 {
		return nil
	}
	for _, s := range t.sessions {
		if t.isAlive(s) {
			edit.MarkAgentHandled(s.Name)
		}
		for _, task := range t.listRunningTasks(s, view.Graph) {
			edit.MarkHandled(task.ID)
			if t.isAlive(s) && s.isActor(edit.Actor, s.FindClaim(t.taskDir, task.ID)) {
				t.omitHookNotes(s, task, edit)
			}
		}
	}
	if slices.ContainsFunc(t.sessions, func(s *Session) bool { return s.OwnTaskDir == t.taskDir && t.isAlive(s) }) {
		edit.Notes = slices.DeleteFunc(edit.Notes, i18n.WarnHoldsIgnored.Equal) // the session's hooks enforce holds
	}
	for _, request := range edit.OutgoingMessages {
		if s := t.findByName(request.To); s != nil && !t.isAlive(s) {
			return &model.ValidationError{Reason: i18n.ErrRecipientExited(s.Name)}
		}
	}
	for _, step := range edit.Steps {
		if edit.Actor.Agent && isStart(step, view.Now) && slices.Contains(t.ListUnclaimableIDs(view, edit.Actor), step.ID) {
			return &model.ValidationError{Reason: i18n.ErrTaskTakenFromAgent(view.Graph.ShortenID(step.ID))}
		}
	}
	return nil
}

// omitHookNotes removes from edit.Notes the unread notes of task that are also messages of s, which its hooks deliver.
func (t transport) omitHookNotes(s *Session, task *model.Task, edit *agent.Edit) {
	if len(edit.Notes) == 0 {
		return
	}
	for _, note := range task.ParseNotes() {
		if s.hasNoteMessage(t.taskDir, task.ID, note.ID()) {
			edit.Notes = slices.DeleteFunc(edit.Notes, i18n.UnreadNote(note.Author, note.Text).Equal)
		}
	}
}

// isActor reports whether actor can be the agent of s that holds claim. An unnamed agent matches every session.
func (s *Session) isActor(actor model.Actor, claim *Claim) bool {
	return actor.Agent && (actor.Name == "" || actor.Name == claim.Owner || actor.Name == s.Name)
}

// taskChange holds the state of task id before and after an edit. before is nil for a created task, and after for a
// deleted one.
type taskChange struct {
	id            model.ID
	before, after *model.Task
}

// notifier queues the messages of one edit for one session.
type notifier struct {
	transport
	agent.View
	actor  model.Actor
	isUndo bool
	// snapshot is the session as read without its file lock, and session is its current state, read under the lock.
	snapshot, session *Session
	notes             []i18n.Message
}

// NotifyCommitted queues the messages for outcome in each affected session. They are derived from each task's state
// change rather than from the edit's type, so an undo needs no special case.
func (t transport) NotifyCommitted(ctx context.Context, view agent.View, outcome model.Outcome, actor model.Actor) (notes []i18n.Message) {
	if len(t.sessions) == 0 {
		return nil
	}
	t.recordClaims(ctx, view, outcome, actor)
	var changes []taskChange
	seenIDs := map[model.ID]bool{}
	for _, step := range outcome.Steps {
		if !seenIDs[step.ID] {
			seenIDs[step.ID] = true
			changes = append(changes, taskChange{step.ID, step.Before, view.Graph.Task(step.ID)})
		}
	}
	for _, snapshot := range t.sessions {
		affectsSession := func(c taskChange) bool {
			return snapshot.FindClaim(t.taskDir, c.id) != nil || isOwnedBy(c.before, snapshot.Name) || isOwnedBy(c.after, snapshot.Name)
		}
		hasDenial := slices.ContainsFunc(snapshot.Claims, func(c *Claim) bool { return c.Denial != "" })
		if len(outcome.OutgoingMessages) == 0 && !hasDenial && !slices.ContainsFunc(changes, affectsSession) {
			continue
		}
		n := notifier{transport: t, View: view, actor: actor, isUndo: outcome.IsUndo, snapshot: snapshot}
		err := t.registry.UpdateExisting(ctx, snapshot.Client, snapshot.ID, func(s *Session) {
			n.session = s
			n.notifyEdit(changes, outcome.OutgoingMessages)
		})
		if err != nil && !actor.Agent {
			n.notes = []i18n.Message{i18n.ErrSessionNotNotified(snapshot.Name, err)}
		}
		notes = append(notes, n.notes...)
	}
	return notes
}

func isOwnedBy(t *model.Task, name string) bool { return t != nil && t.IsOwnedBy(name) }

func (n *notifier) addNote(note i18n.Message) {
	if !n.actor.Agent {
		n.notes = model.AppendNote(n.notes, note)
	}
}

func (n *notifier) notifyEdit(changes []taskChange, requests []model.SendMessage) {
	for _, c := range changes {
		claim := n.findClaim(c)
		switch {
		case claim != nil && claim.Denial != "" && n.isReversal(claim, c):
			n.endDenial(claim)
		case claim != nil && claim.Denial != "":
		case n.session.Holds(claim, c.before):
			n.notifyHolder(claim, c)
		default:
			if n.session.Holds(claim, c.after) {
				claim.IsClosed = false
			}
			n.notifyAssignee(c)
		}
	}
	for _, claim := range n.session.Claims {
		// The last blocker of a running task can complete without a write of that task.
		if node := n.Graph.Node(claim.Task); claim.Denial != "" && claim.TaskDir == n.taskDir && IsStartable(node) && n.session.Holds(claim, node.Task) {
			n.endDenial(claim)
		}
	}
	for _, request := range requests {
		if n.isAlive(n.snapshot) && (request.All || model.NormalizeOwner(request.To) == n.session.Name) {
			n.enqueue(Message{Type: agent.UserText, Text: formatFreeText(n.actor, request.Text), StartsTurn: !n.actor.Agent})
		}
	}
}

// findClaim returns the session's claim on task c.id, or nil if it has none or another session has a later one.
func (n *notifier) findClaim(c taskChange) *Claim {
	claim := n.session.FindClaim(n.taskDir, c.id)
	holder, latestClaim := FindHolder(n.sessions, n.taskDir, c.id)
	if claim != nil && holder != nil && holder != n.snapshot && latestClaim.At.After(claim.At) {
		return nil
	}
	return claim
}

// enqueue appends m to the session's messages and, if m.StartsTurn is set, adds a note for the user that describes when
// it will be delivered.
func (n *notifier) enqueue(m Message) {
	m.At, m.TaskDir = time.Now(), n.taskDir
	n.session.Messages = append(n.session.Messages, &m)
	name := n.session.Name
	switch isIdle := n.getStatus(n.snapshot).state == agent.Idle; {
	case !m.StartsTurn:
	case m.Type == agent.Start && !IsStartable(n.Graph.Node(m.Task)):
		n.addNote(i18n.AgentStartsWhenIdle(name, n.Graph.ShortenID(m.Task)))
	case isIdle && n.Graph.IsPaused():
		n.addNote(i18n.MessageWaitsForResume(name))
	case n.getDeliveryStatus(n.snapshot, n.Graph, &m) == agent.Deferred:
		n.addNote(i18n.MessageWaitsForNextTurn(name))
	case isIdle:
		n.addNote(i18n.AgentWoken(name))
	case m.Type == agent.Start:
		n.addNote(i18n.AgentStartsAfterTurn(name, n.Graph.ShortenID(m.Task)))
	default:
		n.addNote(i18n.MessageQueuedForToolResult(name))
	}
}

// discardQueued deletes the undelivered messages about task id for which match is true, and reports whether it deleted
// any.
func (n *notifier) discardQueued(id model.ID, match func(*Message) bool) bool {
	previousCount := len(n.session.Messages)
	n.session.Messages = slices.DeleteFunc(n.session.Messages, func(m *Message) bool {
		return m.IsQueued() && m.TaskDir == n.taskDir && m.Task == id && match(m)
	})
	return len(n.session.Messages) < previousCount
}

func hasType(messageType agent.MessageType) func(*Message) bool {
	return func(m *Message) bool { return m.Type == messageType }
}

// notifyHolder queues the messages for c, a change to a task that was running under claim.
func (n *notifier) notifyHolder(claim *Claim, c taskChange) {
	reason := n.formatStopReason(claim, c)
	claim.IsClosed = !n.session.Holds(claim, c.after)
	switch {
	case !n.isAlive(n.snapshot):
		if !claim.IsClosed && !n.session.IsJob {
			n.addNote(i18n.WarnAgentExited(n.session.Name))
		}
		return
	case n.session.isActor(n.actor, claim):
		n.notifyEarlyCompletion(c)
		return
	case reason == "":
		n.notifyTextChange(c)
		return
	}
	n.discardQueued(c.id, hasType(agent.Start))
	for _, m := range n.session.Messages {
		m.StartsTurn = m.StartsTurn && (m.TaskDir != n.taskDir || m.Task != c.id)
	}
	text := formatStop(n.actor, c.id, reason)
	if c.after != nil {
		for _, note := range c.after.ParseNotesSince(c.before) {
			text += "\n" + formatNote(c.id, note, n.isFromUser(note))
		}
	}
	n.enqueue(Message{Type: agent.Stop, Task: c.id, Text: text})
	if !n.actor.Agent && n.getStatus(n.snapshot).state != agent.Idle {
		claim.Denial = text
		n.addNote(i18n.AgentWritesDenied(n.session.Name))
	}
}

// notifyEarlyCompletion queues a hint to reopen the task if c completes it while one of its notes is still queued.
func (n *notifier) notifyEarlyCompletion(c taskChange) {
	isQueuedNote := func(m *Message) bool {
		return m.IsQueued() && m.NoteID != "" && m.TaskDir == n.taskDir && m.Task == c.id
	}
	if c.after != nil && c.after.Status == model.Completed && slices.ContainsFunc(n.session.Messages, isQueuedNote) {
		n.enqueue(Message{Type: agent.TaskUpdate, Task: c.id, Text: formatEarlyCompletion(c.id)})
	}
}

// formatStopReason returns a verb phrase for the model, such as "deleted it", that describes how c revokes claim. It
// returns "" if the task is still running under claim.
func (n *notifier) formatStopReason(claim *Claim, c taskChange) string {
	updatedTask := c.after
	switch {
	case updatedTask == nil:
		return "deleted it"
	case updatedTask.Status == model.Completed:
		return "marked it completed"
	case updatedTask.Status == model.Cancelled:
		return "cancelled it"
	case updatedTask.Status == model.Failed:
		return "marked it failed"
	case updatedTask.IsHeld():
		return "put it on hold"
	}
	isNewBlocker := func(id model.ID) bool { return !slices.Contains(c.before.BlockedBy, id) }
	switch {
	case slices.ContainsFunc(n.Graph.Node(c.id).ListUnmetBlockers(), isNewBlocker), updatedTask.Status == model.Blocked:
		return "blocked it: another task must finish first"
	case n.session.Holds(claim, updatedTask):
		return ""
	case updatedTask.Owner != "" && !updatedTask.IsOwnedBy(c.before.Owner):
		return "reassigned it to someone else"
	}
	return "released it"
}

// isReversal reports whether c makes the task of the revoked claim available to the session again.
func (n *notifier) isReversal(claim *Claim, c taskChange) bool {
	isOwnedBySession := func(t *model.Task) bool { return isOwnedBy(t, claim.Owner) || isOwnedBy(t, n.session.Name) }
	wasStopped := c.before == nil || c.before.HasSentinelOwner || c.before.Status.IsFinished() || c.before.Status == model.Failed
	if n.actor.Agent || !IsStartable(n.Graph.Node(c.id)) {
		return false
	}
	return n.session.Holds(claim, c.after) || wasStopped && (c.after.Owner == "" || isOwnedBySession(c.after)) || isOwnedBySession(c.after) && !isOwnedBySession(c.before)
}

func (n *notifier) endDenial(claim *Claim) {
	isRunning := n.session.Holds(claim, n.Graph.Task(claim.Task))
	claim.Denial, claim.IsClosed = "", !isRunning
	if wasUndelivered := n.discardQueued(claim.Task, hasType(agent.Stop)); !wasUndelivered || !isRunning {
		n.enqueue(Message{Type: agent.TaskUpdate, Task: claim.Task, Text: formatDenialEnd(claim.Task, isRunning, n.formatStartHint(claim.Task)), StartsTurn: !n.actor.Agent})
	}
}

// notifyAssignee queues a Start message if c is the user's assignment of a task to the session. It discards a queued
// Start message that c invalidates.
func (n *notifier) notifyAssignee(c taskChange) {
	isAssigned := func(t *model.Task) bool {
		return isOwnedBy(t, n.session.Name) && !t.HasSentinelOwner && (t.Status.Public() == model.Pending || t.Status == model.InProgress)
	}
	isClaimed := n.actor.Agent && c.after != nil && c.after.Status == model.InProgress && !c.before.IsInProgressBy(c.after.Owner)
	isNewlyAssigned := !isAssigned(c.before) || c.after != nil && c.after.OwnerSource != c.before.OwnerSource
	switch {
	case !isAssigned(c.after) || isClaimed:
		n.discardQueued(c.id, hasType(agent.Start))
	case n.actor.Agent, !isNewlyAssigned, n.session.IsJob, n.findByName(n.session.Name) != n.snapshot:
	case !n.isAlive(n.snapshot):
		n.addNote(i18n.WarnAgentExited(n.session.Name))
	default:
		n.discardQueued(c.id, func(m *Message) bool { return m.Type == agent.Start || m.Type == agent.Stop })
		n.enqueue(Message{Type: agent.Start, Task: c.id, Text: formatStart(c.after, n.formatStartHint(c.id)), StartsTurn: true})
	}
}

// isFromUser reports whether the user wrote note in this edit. It is false for an undo, which can restore a note that
// originally came from the task file.
func (n *notifier) isFromUser(note model.TaskNote) bool {
	return !n.actor.Agent && !n.isUndo && note.Author == model.UserName
}

// notifyTextChange queues the notes that c adds or removes, and a changed subject or description.
func (n *notifier) notifyTextChange(c taskChange) {
	for _, note := range c.after.ParseNotesSince(c.before) {
		isFromUser := n.isFromUser(note)
		m := Message{Type: agent.TaskUpdate, Task: c.id, NoteID: note.ID(), Text: formatNote(c.id, note, isFromUser), StartsTurn: isFromUser}
		if note.Kind == model.AnswerNote {
			m.Answer = note.Text
		}
		n.enqueue(m)
	}
	for _, note := range c.before.ParseNotesSince(c.after) {
		if !n.discardQueued(c.id, func(m *Message) bool { return m.NoteID == note.ID() }) {
			n.enqueue(Message{Type: agent.TaskUpdate, Task: c.id, Text: formatRemovedNote(c.id, note)})
		}
	}
	if c.before.Subject != c.after.Subject || c.before.Body() != c.after.Body() {
		n.enqueue(Message{Type: agent.TaskUpdate, Task: c.id, Text: formatTextChange(n.actor, c.after), StartsTurn: !n.actor.Agent})
	}
}
