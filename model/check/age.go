package check

import (
	"time"

	"taskboard/internal/i18n"
	"taskboard/model"
)

// checkAge reports a task that exceeded its timeout or, as a hint, has been unchanged for StaleThreshold.
func (s *scan) checkAge(n *model.Node) {
	t := n.Task
	idleDuration := s.Now.Sub(FindLastChangeTime(n))
	p := Problem{Tasks: []model.ID{n.ID}, Repair: model.Release{ID: n.ID}, RepairLabel: i18n.RepairRelease}
	switch {
	case t.IsOverdue(s.Now):
		p.Kind = Overdue
		p.Message = i18n.ProblemOverdue(s.formatID(n.ID), s.Now.Sub(t.StartTime()), t.Timeout)
		p.Repair = model.Retry{ID: n.ID}
		p.RepairLabel = i18n.RepairRetry
	case !s.IncludeHints || idleDuration < StaleThreshold:
		return
	case t.Status == model.InProgress:
		p.Kind = Stalled
		p.Message = i18n.ProblemStalled(s.formatID(n.ID), idleDuration)
	case n.IsReady() && t.Owner != "":
		p.Kind = Unstarted
		p.Message = i18n.ProblemUnstarted(s.formatID(n.ID), idleDuration, t.Owner)
	default:
		return
	}
	s.addProblem(p)
}

// FindLastChangeTime returns the task's ModTime or, unless it is in progress, the latest ModTime of the task and its
// blockers.
func FindLastChangeTime(n *model.Node) time.Time {
	latestTime := n.Task.ModTime
	if n.Task.Status == model.InProgress {
		return latestTime
	}
	for _, b := range n.Blockers {
		if b.Task != nil && b.Task.ModTime.After(latestTime) {
			latestTime = b.Task.ModTime
		}
	}
	return latestTime
}
