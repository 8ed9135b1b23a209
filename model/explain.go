package model

import "taskboard/internal/i18n"

// ExplainState describes n's state in one sentence, including the reason if it cannot start.
func (g *Graph) ExplainState(n *Node, rules Rules, fileErrors FileErrors) Message {
	return g.ExplainStateWithRoots(Message{}, n, rules, fileErrors)
}

// ExplainStateWithRoots is ExplainState, but also includes roots, the root blockers of a blocked task, unless roots is
// zero.
func (g *Graph) ExplainStateWithRoots(roots Message, n *Node, rules Rules, fileErrors FileErrors) Message {
	t := n.Task
	unmetBlockers := g.FormatIDs(n.ListUnmetBlockers())
	switch {
	case t.Status == Completed && t.IsGroup():
		return i18n.ExplanationGroupDone
	case t.Status == Completed:
		return i18n.ExplanationDone
	case t.IsTombstone:
		return i18n.ExplanationTombstone(g.ShortenID(t.Successor))
	case t.Status == Failed:
		return i18n.ExplanationFailed(t.FailureReason())
	case t.Status == Cancelled:
		return i18n.ExplanationCancelled
	case t.Status.Public() == Pending && t.HoldState == HeldByPause:
		return i18n.ExplanationPause
	case t.IsHeld(), t.WasUnheldByAgent():
		return i18n.ExplanationHeld(t.Owner)
	case t.Status == InProgress && t.IntendedOwner != "":
		return i18n.ExplanationClaimedByOther(t.Owner, t.IntendedOwner)
	case t.Status == InProgress:
		return i18n.ExplanationInProgress(t.Owner, unmetBlockers)
	case t.Status.Public() != Pending:
		return i18n.ExplanationUnknownStatus(string(t.Status))
	}
	if reason := g.explainPermanentBlock(n, fileErrors); !reason.IsZero() {
		return reason
	}
	switch {
	case n.HasUnmetBlockers() && t.IsGroup():
		return i18n.ExplanationGroupPending(unmetBlockers)
	case n.HasUnmetBlockers() && !roots.IsZero():
		return i18n.ExplanationBlockedTransitively(unmetBlockers, roots)
	case n.HasUnmetBlockers():
		return i18n.ExplanationBlocked(unmetBlockers)
	case t.Status == Blocked:
		return i18n.ExplanationMarkedBlocked
	case rules.RemovesCompletedBlockers && len(t.BlockedBy) > 0:
		return i18n.ExplanationStaleBlockers(g.FormatIDs(t.BlockedBy))
	case t.IsOffered():
		return i18n.ExplanationOffered(t.Owner)
	case t.Owner != "":
		return i18n.ExplanationReserved(t.Owner)
	}
	return i18n.ExplanationReady
}

// explainPermanentBlock returns why n cannot become ready without intervention, or the zero message. It checks only the
// external blocker, the direct blockers and short cycles.
func (g *Graph) explainPermanentBlock(n *Node, fileErrors FileErrors) Message {
	if external := n.Task.ExternalBlocker; external.Key != "" {
		return i18n.ExplanationExternalBlocker(external.Key, external.Reason)
	}
	for _, b := range n.Blockers {
		switch {
		case b == n:
			return i18n.ExplanationSelfDependency
		case b.Task == nil && fileErrors.FindByID(b.ID) != nil:
			return i18n.ExplanationBlockerUnreadable(string(b.ID), fileErrors.FindByID(b.ID).Message())
		case b.Task == nil:
			return i18n.ExplanationBlockerMissing(string(b.ID))
		case b.IsUnsatisfiable():
			return i18n.ExplanationBlockerUnsatisfiable(g.ShortenID(b.ID), b.Task.Status.Name())
		}
	}
	if cycle := g.findShortCycle(n); cycle != nil {
		return i18n.ExplanationInCycle(g.FormatCycle(cycle))
	}
	return Message{}
}
