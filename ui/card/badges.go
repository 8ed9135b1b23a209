package card

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"taskboard/internal/agent/runs"
	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/model/check"
	"taskboard/store/format"
	"taskboard/ui/canvas"
	"taskboard/ui/session"
)

// badgeInfo is the secondary information that a card displays next to its subject.
type badgeInfo struct {
	// badges is ordered by decreasing importance.
	badges canvas.Line
	// shortAge, if set, replaces age when age does not fit.
	age, shortAge canvas.Span
	// isImportant is true if the subject may be truncated to fit the first badge.
	isImportant bool
}

// buildBadges returns the badges for n. If isExpanded is true, they have their own row and use longer text.
func buildBadges(s *session.Session, c *canvas.Canvas, n *model.Node, isExpanded bool) (info badgeInfo) {
	task := n.Task
	owner := RenderOwner(c, s.FormatOwner(task))
	state := RenderStateBadge(s, c, n)
	switch {
	case s.IsPlaceholder(n):
		info.badges = canvas.Line{state, owner}
	case task.Status == model.InProgress:
		info = buildRunningBadges(s, c, n, isExpanded)
		info.badges = slices.Insert(info.badges, 0, state)
		if stat := renderJobStat(s, c, task); state.Text != "" {
			info.badges = slices.Insert(info.badges, 1, stat)
		} else {
			info.badges = append(info.badges, stat)
		}
	case task.Status == model.Failed && isExpanded && task.FailureReason() != "": // the column title already displays the status
		info.badges = canvas.Line{renderReason(c, task, isExpanded), owner}
	case state.Text != "":
		info.badges = canvas.Line{state, owner, renderReason(c, task, isExpanded)}
	case n.HasUnmetBlockers() && isExpanded:
		info.badges = canvas.Line{c.RenderMessage(c.Muted, i18n.CardBlockedBy(formatBlockerIDs(s, n))), owner}
	case n.HasUnmetBlockers():
		info.badges = canvas.Line{c.Muted.Text(c.BlockedByArrow + strings.Join(formatBlockerIDs(s, n), ",")), owner}
	default:
		info = buildUnblockedBadges(s, c, n, isExpanded)
	}
	if task.PreviousOwner != "" && task.PreviousOwner != task.Owner && !runs.IsName(task.PreviousOwner) && isExpanded && task.Status != model.Failed {
		info.badges = append(info.badges, c.RenderMessage(c.Muted, i18n.CardPreviousOwner(task.PreviousOwner)))
	}
	info.badges = slices.DeleteFunc(info.badges, func(badge canvas.Span) bool { return badge.Text == "" })
	isRoutine := s.IsClaimable(n) && task.Owner == ""
	info.isImportant = len(info.badges) > 0 && (!isRoutine || state.Text != "")
	return info
}

// RenderStateBadge returns a label for an exceptional task state, such as failed or held, or an empty span.
func RenderStateBadge(s *session.Session, c *canvas.Canvas, n *model.Node) canvas.Span {
	task := n.Task
	switch {
	case s.IsRemoved(n):
		return c.RenderMessage(c.Muted, i18n.CardFileRemoved)
	case s.IsPlaceholder(n):
		return c.RenderMessage(c.Alert, i18n.ProblemKindUnreadable)
	case task.Status == model.Failed:
		return c.RenderMessage(c.Alert, task.Status.Name())
	case task.Status == model.Cancelled:
		return c.RenderMessage(c.Muted, task.Status.Name())
	case task.HasOpenQuestion():
		return c.RenderMessage(c.Alert, i18n.CardOpenQuestion)
	case renderJobStage(s, c, task).Text != "":
		return renderJobStage(s, c, task)
	case isOwnerGone(s, n):
		return c.RenderMessage(c.Alert, i18n.CardOwnerGone)
	case task.Status == model.InProgress:
		return renderAgentState(s, c, n)
	case task.IsHeld():
		return c.RenderMessage(c.Running, i18n.AnnotationHeld)
	case task.Status.Public() == model.Pending && hasExternalBlocker(task):
		return c.RenderMessage(c.Running, i18n.StatusBlocked)
	case task.Status.IsStandard() || task.Status == model.Blocked && n.HasUnmetBlockers():
		return canvas.Span{}
	}
	return c.RenderMessage(c.Running, task.Status.Name())
}

// hasExternalBlocker reports whether task has an external blocker. A parent that has not started does not count,
// because the subtask then waits like any other task.
func hasExternalBlocker(task *model.Task) bool {
	return task.ExternalBlocker.Key != "" && task.ExternalBlocker.Key != format.ParentKey
}

// renderReason returns the reason why task failed or is externally blocked. It is empty unless isExpanded is true.
func renderReason(c *canvas.Canvas, task *model.Task, isExpanded bool) canvas.Span {
	switch {
	case !isExpanded:
		return canvas.Span{}
	case task.Status == model.Failed:
		return c.Alert.Text(task.FailureReason())
	}
	return c.Muted.Text(task.ExternalBlocker.Reason)
}

// buildUnblockedBadges returns the badges for a task with no unfinished blockers.
func buildUnblockedBadges(s *session.Session, c *canvas.Canvas, n *model.Node, isExpanded bool) badgeInfo {
	task := n.Task
	info := badgeInfo{age: c.RenderMessage(c.Muted, FormatAge(s, n))}
	switch {
	case !n.IsReady():
		return badgeInfo{badges: canvas.Line{RenderOwner(c, task.Owner), renderReason(c, task, isExpanded)}}
	case task.Owner != "" && !isExpanded:
		info.badges = canvas.Line{RenderOwner(c, task.Owner)}
	case task.IsOffered():
		info.badges = canvas.Line{c.RenderMessage(c.OwnerStyle(task.Owner), i18n.CardOfferedTo(task.Owner))}
	case task.Owner != "":
		info.badges = canvas.Line{c.RenderMessage(c.OwnerStyle(task.Owner), i18n.CardReservedFor(task.Owner))}
	case !s.IsClaimable(n):
		return badgeInfo{badges: canvas.Line{c.RenderMessage(c.Running, i18n.CardSkippedByAgents)}}
	default:
		info.badges = canvas.Line{c.RenderMessage(c.Ready, i18n.CardReady)}
	}
	if dependentCount := n.CountDependents(); dependentCount > 0 && isExpanded {
		info.badges = append(info.badges, c.RenderMessage(c.Muted, i18n.CardDependentCount(dependentCount)))
	}
	return info
}

func buildRunningBadges(s *session.Session, c *canvas.Canvas, n *model.Node, isExpanded bool) badgeInfo {
	task := n.Task
	info := badgeInfo{badges: canvas.Line{RenderOwner(c, s.FormatOwner(task))}, age: c.RenderMessage(c.Muted, FormatAge(s, n))}
	if task.Owner == "" && task.ActiveForm == "" && isExpanded {
		info.badges[0] = c.RenderMessage(c.Muted, i18n.CardNoOwner)
	}
	if task.IntendedOwner != "" {
		info.badges = append(info.badges, c.RenderMessage(c.Running, i18n.CardIntendedOwner(task.IntendedOwner)))
	}
	if task.Attempts > 0 {
		info.badges = append(info.badges, c.RenderMessage(c.Running, i18n.EventRetry(task.Attempts)))
	}
	if isExpanded || task.Owner == "" {
		info.badges = append(info.badges, c.Running.Text(task.ActiveForm))
	}
	switch idleDuration := s.Now().Sub(task.ModTime); {
	case s.Runs().FindJob(task) != nil: // the run enforces the timeout and reports inactivity
		return info
	case task.IsOverdue(s.Now()):
		info.age = c.Alert.Text("! " + c.Localize(i18n.ProblemKindOverdue))
	case idleDuration < check.StaleThreshold || task.HasOpenQuestion():
		return info
	default:
		info.age = c.RenderMessage(c.Alert, i18n.CardIdleDuration(i18n.FormatAge(idleDuration)))
		info.shortAge = c.Alert.Text("! " + c.Localize(i18n.FormatAge(idleDuration)))
	}
	if !isExpanded {
		return badgeInfo{badges: slices.Insert(info.badges, 0, cmp.Or(info.shortAge, info.age))}
	}
	return info
}

// formatBlockerIDs returns the short IDs of the unfinished blockers of n. If there are more than maxItems, the last
// item is a count of the remainder, such as "+4".
func formatBlockerIDs(s *session.Session, n *model.Node) []string {
	const maxItems = 3
	blockerIDs := n.ListUnmetBlockers()
	var labels []string
	for _, id := range blockerIDs[:min(len(blockerIDs), maxItems)] {
		labels = append(labels, s.Graph.ShortenID(id))
	}
	if len(blockerIDs) > maxItems {
		labels[maxItems-1] = "+" + strconv.Itoa(len(blockerIDs)-maxItems+1)
	}
	return labels
}
