package inbox

import (
	"slices"

	"taskboard/internal/agent"
	"taskboard/internal/i18n"
	"taskboard/model"
)

// planDueDeliveries adds the steps and messages that earlier edits deferred and that can now be delivered.
func (t *notifier) planDueDeliveries() {
	var assignedTasks []*model.Task
	busyOwners := map[string]bool{}
	for _, n := range t.graph.Nodes() {
		switch task := n.Task; {
		case task.Predecessor != "" && t.graph.Task(task.Predecessor).IsInProgressBy(task.PreviousOwner):
			t.resumeIDReplacement(task)
			t.edit.IsPartial = true
			return
		case task.OwnerSource == model.ViaAssignment && n.IsReady():
			assignedTasks = append(assignedTasks, task)
		case task.OwnerSource == model.ViaOffer && n.IsReady():
			busyOwners[task.Owner] = true
		case task.Status == model.InProgress && task.NeedsDescriptionSent && task.DescriptionSentTo != task.Owner && t.canNotifyOwner(task):
			t.sendDescription(task)
		}
	}
	slices.SortStableFunc(assignedTasks, func(a, b *model.Task) int { return int(b.Priority - a.Priority) })
	for _, task := range assignedTasks {
		if !busyOwners[task.Owner] && !t.isBusy(task.Owner) {
			t.dispatchTask(task)
		}
		busyOwners[task.Owner] = true
	}
}

// isBusy reports whether name has an in-progress task or, with CachesClaim, an unread Stop message.
func (c *teamState) isBusy(name string) bool {
	return c.getAgent(name).Task != "" || c.CachesClaim && c.hasInbox(name) && c.hasUnreadMessage(name, agent.Stop, "")
}

func (t *notifier) appendStep(before *model.Task, mutate func(*model.Task)) {
	after := *before
	mutate(&after)
	t.edit.Steps = append(t.edit.Steps, model.Step{ID: before.ID, Before: before, After: &after})
}

func (t *notifier) sendDescription(task *model.Task) {
	t.appendStep(task, func(updated *model.Task) { updated.DescriptionSentTo = task.Owner })
	t.enqueueMessage(task.Owner, agent.TaskUpdate, task.ID, formatDescriptionText(task))
}

// dispatchTask starts task for its owner. If the owner may be a human or appears to have exited, it is only sent an
// Offer; reading that message confirms that it is a live teammate.
func (t *notifier) dispatchTask(task *model.Task) {
	shortID := t.graph.ShortenID(task.ID)
	if !t.hasInbox(task.Owner) || t.getAgent(task.Owner).State == agent.Exited {
		if t.mayHaveInbox(task.Owner) && !t.hasUnreadMessage(task.Owner, agent.Offer, task.ID) {
			t.enqueueMessage(task.Owner, agent.Offer, task.ID, t.formatStartText(task))
			t.edit.AddNote(i18n.AgentStartsOnInboxRead(task.Owner, shortID))
		}
		return
	}
	t.appendStep(task, func(updated *model.Task) {
		updated.DescriptionSentTo = task.Owner
		if t.CachesClaim {
			updated.OwnerSource = model.ViaOffer
			return
		}
		updated.OwnerSource = model.ViaMessage
		updated.Status = model.InProgress
		updated.ClaimedAt = t.now
	})
	hasJustRead := slices.ContainsFunc(t.Messages, func(m agent.Message) bool { return m.Type == agent.Offer && m.Task == task.ID && m.WasJustRead })
	if !hasJustRead {
		t.enqueueMessage(task.Owner, agent.Start, task.ID, t.formatStartText(task))
	}
	if t.CachesClaim {
		t.edit.AddNote(i18n.AgentNotifiedToClaim(task.Owner, shortID))
	} else {
		t.edit.AddNote(i18n.AgentNotifiedToStart(task.Owner, shortID))
	}
}

// describePendingDeliveries returns notes about the deliveries of outcome that are not yet due. isWatched is true if a
// board is open, which will make them later.
func (c *teamState) describePendingDeliveries(outcome model.Outcome, isWatched bool) (notes []i18n.Message) {
	hasPendingDelivery := false
	for _, step := range outcome.Steps {
		t := c.graph.Task(step.ID)
		if t != nil && t.NeedsDescriptionSent && c.ReadsSubjectOnly && c.Exists && t.Status.Public() == model.Pending && changesDescription(step) {
			notes = model.AppendNote(notes, i18n.DescriptionQueued)
			hasPendingDelivery = true
		}
		if t == nil || t.OwnerSource != model.ViaAssignment || t.Status.Public() != model.Pending || t.HasSentinelOwner || !isAssignment(step) {
			continue
		}
		hasPendingDelivery = hasPendingDelivery || c.hasInbox(t.Owner) || c.mayHaveInbox(t.Owner)
		switch {
		case c.hasInbox(t.Owner) && c.getAgent(t.Owner).State == agent.Exited:
			notes = model.AppendNote(notes, i18n.WarnAgentGone(t.Owner))
		case c.hasInbox(t.Owner):
			notes = model.AppendNote(notes, i18n.AgentStartsWhenIdle(t.Owner, c.graph.ShortenID(t.ID)))
		case c.mayHaveInbox(t.Owner) && !c.hasUnreadMessage(t.Owner, agent.Offer, t.ID):
			notes = model.AppendNote(notes, i18n.AgentStartsWhenReady(t.Owner, c.graph.ShortenID(t.ID)))
		}
	}
	if outcome.HoldsAll && c.IdleTimeout > 0 && c.Exists {
		notes = append(notes, i18n.WarnTeammateIdleTimeout(c.IdleTimeout))
	}
	if hasPendingDelivery && !isWatched {
		notes = append(notes, i18n.DeliveryQueued)
	}
	return notes
}

func changesDescription(step model.Step) bool {
	return step.Before == nil || step.Before.Description != step.After.Description
}

func isAssignment(step model.Step) bool {
	before, after := step.Before, step.After
	return before == nil || before.Owner != after.Owner || before.OwnerSource != after.OwnerSource || before.Status != after.Status || before.HasSentinelOwner
}
