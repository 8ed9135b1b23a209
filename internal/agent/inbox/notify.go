package inbox

import (
	"cmp"
	"slices"
	"time"

	"taskboard/internal/agent"
	"taskboard/internal/i18n"
	"taskboard/model"
)

// notifier adapts one edit to a team.
type notifier struct {
	*teamState
	edit *agent.Edit
	// lastStepIndexByID maps each task ID to the index of its last step in Steps.
	lastStepIndexByID map[model.ID]int
}

func (c *teamState) newNotifier(edit *agent.Edit) *notifier {
	return &notifier{teamState: c, edit: edit, lastStepIndexByID: map[model.ID]int{}}
}

// planNotifications adapts the edit to the team and computes the messages to send. It depends on each task's state
// change and not on the edit's type, so an undo is handled like any other edit.
func (t *notifier) planNotifications() error {
	for i, step := range t.edit.Steps {
		t.lastStepIndexByID[step.ID] = i
	}
	var claimedIDs []model.ID
	for i, step := range t.edit.Steps {
		if t.lastStepIndexByID[step.ID] != i {
			continue
		}
		before := t.graph.Task(step.ID)
		after := t.adaptTask(before, step.After)
		t.edit.Steps[i].After = after
		t.notifyPreviousOwner(before, after)
		if !t.conflictsWithCachedClaim(before, after) {
			continue
		}
		if after != nil && after.Status == model.Completed {
			return &model.ValidationError{Reason: i18n.ErrOwnerMustBeRetained(t.graph.ShortenID(step.ID), before.Owner)}
		}
		claimedIDs = append(claimedIDs, step.ID)
	}
	t.replaceTaskIDs(claimedIDs)
	for _, request := range t.edit.OutgoingMessages {
		if !request.All && t.edit.IsAgentHandled(request.To) {
			continue
		}
		if err := t.enqueueUserText(request); err != nil && (!request.All || !t.edit.IsAgentHandled("")) {
			return err
		}
	}
	return nil
}

func (t *notifier) enqueueMessage(recipient string, messageType agent.MessageType, id model.ID, text string) {
	m := agent.Message{To: model.NormalizeOwner(recipient), At: t.now.Truncate(time.Microsecond), Type: messageType, Task: id, Text: text, Status: agent.Queued}
	if messageType == agent.UserText {
		m.At = m.At.Add(time.Duration(len(t.edit.Messages)+1) * time.Microsecond) // a distinct timestamp gives it its own inbox line
	}
	t.edit.Messages = append(t.edit.Messages, m)
}

// adaptTask returns planned, adjusted to a state that the team's agents can act on.
func (t *notifier) adaptTask(before, planned *model.Task) *model.Task {
	if planned == nil || planned.IsTombstone && planned.Status == model.Cancelled {
		return planned
	}
	after := *planned
	switch {
	case after.Owner == "" && after.Status == model.InProgress && before != nil && before.Owner != "" && t.canNotifyOwner(before):
		// The owner is sent Stop, and teammates never claim an in-progress task, so reset it to pending.
		after.Status = model.Pending
		after.ClaimedAt = time.Time{}
		after.PreviousOwner = before.Owner
	case after.Owner == "" || after.OwnerSource == model.ViaClaim && after.Status == model.InProgress:
	case after.Status == model.InProgress && !before.IsInProgressBy(after.Owner):
		t.adaptStart(&after)
	case after.Status.Public() == model.Pending && !after.HasSentinelOwner:
		t.adaptPending(before, &after)
	}
	t.adaptText(before, &after)
	return &after
}

// adaptStart defers starting a teammate's task to planDueDeliveries, which checks that the teammate is free.
func (t *notifier) adaptStart(after *model.Task) {
	isForced := slices.ContainsFunc(after.BlockedBy, func(id model.ID) bool {
		blocker := t.getPlannedTask(id)
		return blocker == nil || blocker.Status != model.Completed
	})
	isTeammate := t.hasInbox(after.Owner)
	switch {
	case isTeammate && isForced && !t.CachesClaim:
		after.OwnerSource = model.ViaMessage
		after.DescriptionSentTo = after.Owner
		t.enqueueMessage(after.Owner, agent.Start, after.ID, t.formatStartText(after))
		t.edit.AddNote(i18n.AgentNotifiedToStart(after.Owner, t.graph.ShortenID(after.ID)))
	case isTeammate, t.CachesClaim && t.mayHaveInbox(after.Owner):
		after.Status = model.Pending
		after.ClaimedAt = time.Time{}
		after.OwnerSource = model.ViaAssignment
	case t.mayHaveInbox(after.Owner):
		after.OwnerSource = model.ViaAssignment
		t.enqueueMessage(after.Owner, agent.Offer, after.ID, t.formatStartText(after))
	case t.getAgent(after.Owner).IsTeammate:
		t.edit.AddNote(i18n.WarnAgentHasNoInbox(after.Owner))
	}
}

// getPlannedTask returns the state of the task id after the edit.
func (t *notifier) getPlannedTask(id model.ID) *model.Task {
	if index, ok := t.lastStepIndexByID[id]; ok {
		return t.edit.Steps[index].After
	}
	return t.graph.Task(id)
}

// adaptPending ensures that an owned pending task can still start. Teammates never claim an owned task, even one that
// they own.
func (t *notifier) adaptPending(before, after *model.Task) {
	wasPendingWithSameOwner := before != nil && before.Status.Public() == model.Pending && !before.HasSentinelOwner && before.Owner == after.Owner
	switch {
	case t.edit.IsAgentHandled(after.Owner):
	case !t.hasInbox(after.Owner):
		if !wasPendingWithSameOwner && !t.mayHaveInbox(after.Owner) && (!t.edit.Actor.Agent || t.Exists) {
			t.edit.AddNote(t.buildOwnedTaskNote(after.Owner))
		}
	case before.IsInProgressBy(after.Owner) && after.OwnerSource != model.ViaAssignment:
		after.PreviousOwner = after.Owner
		after.Owner = ""
		after.OwnerSource = ""
	case !wasPendingWithSameOwner, after.OwnerSource == model.ViaOffer && !slices.Equal(before.BlockedBy, after.BlockedBy):
		after.OwnerSource = model.ViaAssignment
	}
}

func (t *notifier) buildOwnedTaskNote(owner string) i18n.Message {
	if t.getAgent(owner).IsTeammate {
		return i18n.WarnAgentHasNoInbox(owner)
	}
	return i18n.WarnOwnedTasksSkipped(owner)
}

// adaptText sends a changed subject or description to the current owner, or marks the description to be sent to the
// agent that starts the task later.
func (t *notifier) adaptText(before, after *model.Task) {
	previous := cmp.Or(before, &model.Task{})
	subjectChanged := before != nil && before.Subject != after.Subject
	if after.Status.IsFinished() || previous.Description == after.Description && !subjectChanged {
		return
	}
	if previous.Description != after.Description && t.HasInboxes {
		after.NeedsDescriptionSent = t.ReadsSubjectOnly && after.Description != "" || t.Exists && len(after.ParseNotes()) > 0
	}
	switch isSameAttempt := after.Status == model.InProgress && after.Owner != "" && before.IsInProgressBy(after.Owner); {
	case !isSameAttempt:
		after.DescriptionSentTo = ""

	case after.IsOwnedBy(t.edit.Actor.Name):
		after.DescriptionSentTo = after.Owner
	case t.edit.IsHandled(after.ID):
	case !t.canNotifyOwner(after):
		// An agent that asked through taskboard receives the answer through taskboard, so no warning is needed.
		if !t.edit.Actor.Agent && after.FindLatestNote(model.AnswerNote) == before.FindLatestNote(model.AnswerNote) {
			t.edit.AddNote(i18n.WarnAgentHasNoInbox(after.Owner))
		}
	case before.NeedsDescriptionSent && before.DescriptionSentTo != after.Owner:
		// planDueDeliveries will send the whole description, including this change.
	default:
		after.DescriptionSentTo = after.Owner
		t.enqueueMessage(after.Owner, agent.TaskUpdate, after.ID, formatUpdateText(before, after))
		t.edit.AddNote(i18n.AgentNotified(after.Owner))
	}
}

// notifyPreviousOwner sends Stop to the agent that was running the task, or Withdraw to one that was offered it.
func (t *notifier) notifyPreviousOwner(before, after *model.Task) {
	if before == nil || before.Owner == "" || before.IsOwnedBy(t.edit.Actor.Name) || after.IsInProgressBy(before.Owner) {
		return
	}
	wasInProgress := before.Status == model.InProgress
	isStillAssigned := after != nil && after.Status == model.Pending && !after.HasSentinelOwner && after.Owner == before.Owner
	switch {
	case t.hasUnreadMessage(before.Owner, agent.Offer, before.ID) || before.OwnerSource == model.ViaOffer:
		if wasInProgress || !isStillAssigned {
			t.enqueueMessage(before.Owner, agent.Withdraw, before.ID, formatStopText(before.ID, after))
		}
	case !wasInProgress, t.edit.IsHandled(before.ID):
	case t.canNotifyOwner(before):
		t.enqueueMessage(before.Owner, agent.Stop, before.ID, formatStopText(before.ID, after))
		t.edit.AddNote(i18n.AgentNotifiedToStop(before.Owner))
	case !t.edit.Actor.Agent || after == nil || after.Status != model.Completed && after.Status != model.Failed:
		t.edit.AddNote(i18n.WarnOwnerNotNotified(before.Owner))
	}
}

func (t *notifier) enqueueUserText(request model.SendMessage) error {
	recipients, reason := t.resolveRecipients(request)
	if !reason.IsZero() {
		return &model.ValidationError{Reason: reason}
	}
	for _, name := range recipients {
		t.enqueueMessage(name, agent.UserText, "", request.Text)
		if t.getAgent(name).State == agent.Exited {
			t.edit.AddNote(i18n.WarnAgentGone(name))
		}
	}
	return nil
}

func (t *notifier) resolveRecipients(request model.SendMessage) (names []string, rejection i18n.Message) {
	isToLead := request.To == "lead" || request.To == t.Lead
	switch {
	case !request.All && isToLead && t.HasLeadInbox && (t.Exists || t.CachesClaim):
		return []string{t.Lead}, rejection
	case !t.HasInboxes || !t.Exists && !t.CachesClaim:
		return nil, i18n.WarnNoInboxes
	case request.All && len(t.listLiveTeammates()) == 0:
		return nil, i18n.WarnNoTeammates
	case request.All:
		return t.listLiveTeammates(), rejection
	case t.hasInbox(request.To), !t.HasRoster && t.mayBeTeammate(request.To) && !t.getAgent(request.To).IsWorker:
		return []string{request.To}, rejection
	}
	return nil, i18n.WarnUnknownTeammate(request.To, i18n.List{Names: t.listLiveTeammates()})
}
