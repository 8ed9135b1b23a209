package check

import (
	"fmt"
	"slices"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/model/history"
	"taskboard/model/internal/lists"
)

// checkLostEdits reports the overwritten edits that are still applicable, each with a repair that reapplies it.
func (s *scan) checkLostEdits() {
	if s.Projection == nil {
		return
	}
	for _, lost := range s.Projection.ListLostEdits(s.Now) {
		description, reapplyEdit := s.buildReapplyEdit(lost)
		if reapplyEdit == nil {
			continue
		}
		s.addProblem(Problem{
			Kind:          Overwritten,
			Tasks:         []model.ID{lost.Expected.ID},
			Message:       i18n.ProblemOverwritten(description, lost.IsRecurrence),
			Repair:        reapplyEdit,
			RepairLabel:   i18n.RepairReapplyEdit,
			Discriminator: fmt.Sprint(lost.Field, lost.At.UnixNano()),
		})
	}
}

func (s *scan) buildReapplyEdit(lost history.LostEdit) (description model.Message, edit model.Edit) {
	expected := lost.Expected
	if lost.IsIDCollision {
		return s.buildRecreateEdit(expected)
	}
	t := s.graph.Task(expected.ID)
	if t == nil || t.Status.IsFinished() || lost.Field.Equal(t, expected) {
		return description, nil
	}
	shortID := s.formatID(t.ID)
	description = i18n.OverwrittenField(lost.Field.Name(), shortID)
	switch lost.Field {
	case model.SubjectField:
		return description, model.Amend{ID: t.ID, Subject: &expected.Subject}
	case model.DescriptionField:
		reapply := model.Sequence{model.RestoreNotes{Earlier: expected}}
		if lost.ChangedBody {
			reapply = append(reapply, model.Amend{ID: t.ID, Description: new(expected.Body())})
		}
		return description, reapply
	case model.PriorityField:
		return description, model.Amend{ID: t.ID, Priority: &expected.Priority}
	case model.StatusField:
		return i18n.OverwrittenStatus(shortID, expected.Status.Name()), model.SetStatus{ID: t.ID, Status: expected.Status, Force: true}
	case model.OwnerField:
		if expected.Owner != "" {
			description = i18n.OverwrittenOwner(shortID, expected.Owner)
		}
		return description, model.Assign{ID: t.ID, Owner: expected.Owner}
	}
	return s.buildEdgeRepairEdit(lost)
}

func (s *scan) buildRecreateEdit(expected *model.Task) (description model.Message, edit model.Edit) {
	if slices.ContainsFunc(s.graph.Nodes(), func(n *model.Node) bool { return n.Task.Subject == expected.Subject }) {
		return description, nil
	}
	return i18n.OverwrittenID(s.formatID(expected.ID), expected.Subject), model.Create{
		Subject:     expected.Subject,
		Description: expected.Description,
		BlockedBy:   lists.RemoveFunc(expected.BlockedBy, func(b model.ID) bool { return s.graph.Task(b) == nil }),
		Owner:       expected.Owner,
		Priority:    expected.Priority,
	}
}

func (s *scan) buildEdgeRepairEdit(lost history.LostEdit) (description model.Message, edit model.Edit) {
	id := lost.Expected.ID
	block := model.Block{ID: id, Blockers: lists.RemoveFunc(lost.MissingBlockers, func(b model.ID) bool {
		blocker := s.graph.Task(b)
		return blocker == nil || blocker.Status == model.Completed
	})}
	switch {
	case len(lost.ReappearedBlockers) > 0:
		return i18n.OverwrittenBlockerRemoval(s.formatID(id), s.graph.FormatIDs(lost.ReappearedBlockers)), model.Sequence{block, model.Unblock{ID: id, Blockers: lost.ReappearedBlockers}}
	case len(block.Blockers) > 0:
		return i18n.TaskBlockersRemoved(s.formatID(id), s.graph.FormatIDs(block.Blockers)), block
	}
	return description, nil
}
