package check

import (
	"taskboard/internal/i18n"
	"taskboard/model"
)

// checkStatus reports a task that has an open question, has failed, or has the status Blocked without any blocker.
func (s *scan) checkStatus(n *model.Node) {
	t := n.Task
	taskIDs := []model.ID{n.ID}
	if question, isOpen := t.FindOpenQuestion(); isOpen {
		message := i18n.ProblemQuestion(question.Author, s.formatID(n.ID), question.Text)
		s.addProblem(Problem{Kind: Question, Tasks: taskIDs, Message: message, RepairLabel: i18n.RepairAnswer, Discriminator: question.Text})
	}
	switch {
	case t.Status == model.Failed:
		message := i18n.ProblemFailed(s.formatID(n.ID), t.FailureReason())
		s.addProblem(Problem{Kind: Failed, Tasks: taskIDs, Message: message, Repair: model.Retry{ID: n.ID}, RepairLabel: i18n.RepairRetry})
	case t.Status == model.Blocked && !n.HasUnmetBlockers() && !t.HasSentinelOwner && t.ExternalBlocker.Key == "":
		repair := model.SetStatus{ID: n.ID, Status: model.Pending}
		s.addProblem(Problem{Kind: MarkedBlocked, Tasks: taskIDs, Message: i18n.ProblemMarkedBlocked(s.formatID(n.ID)), Repair: repair, RepairLabel: i18n.RepairResetToPending})
	}
}

// checkIgnoredHold reports a held or cancelled task that an agent has started, completed or made available.
func (s *scan) checkIgnoredHold(t *model.Task) {
	if !t.WasStartedDespiteHold() && !t.WasUnheldByAgent() {
		return
	}
	wasCancelled := t.HoldState == model.CancelledByUser
	p := Problem{Kind: HoldIgnored, Tasks: []model.ID{t.ID}, Message: i18n.ProblemHoldIgnored(s.formatID(t.ID), wasCancelled, t.Status.Name())}
	switch {
	case t.Status == model.Completed:
		p.Repair, p.RepairLabel = model.SetStatus{ID: t.ID, Status: model.Completed}, i18n.RepairAcceptCompletion
	case wasCancelled:
		p.Repair, p.RepairLabel = model.Cancel{ID: t.ID}, i18n.RepairCancelAgain
	default:
		p.Repair, p.RepairLabel = model.Hold{ID: t.ID}, i18n.RepairHoldAgain
	}
	s.addProblem(p)
}

func (s *scan) checkMismatchedFormats() {
	if len(s.MismatchedFormatIDs) == 0 {
		return
	}
	s.addProblem(Problem{
		Kind:        MixedFormats,
		Tasks:       s.MismatchedFormatIDs,
		Message:     i18n.ProblemMixedFormats(s.graph.FormatIDs(s.MismatchedFormatIDs)),
		Repair:      model.Convert{},
		RepairLabel: i18n.RepairConvertFormat,
		IsSafe:      true,
	})
}
