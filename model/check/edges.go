package check

import (
	"slices"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/model/internal/lists"
)

func newUnblockEdit(task, blocker model.ID) model.Edit {
	return model.Unblock{ID: task, Blockers: []model.ID{blocker}}
}

func (s *scan) reportCycle(cycle []model.ID) {
	members := cycle[:len(cycle)-1]
	first, last := members[0], members[len(members)-1]
	p := Problem{
		Kind:        Cycle,
		Tasks:       members,
		Message:     i18n.ProblemCycle(s.graph.FormatCycle(cycle)),
		Repair:      newUnblockEdit(last, first),
		RepairLabel: i18n.RepairRemoveEdge(s.formatID(last), s.formatID(first)),
	}
	if first == last {
		p.Message = i18n.ProblemSelfCycle(s.formatID(first))
	}
	s.addProblem(p)
}

func (s *scan) checkUnsatisfiableBlockers(n *model.Node) {
	for _, b := range n.Blockers {
		if !b.IsUnsatisfiable() || s.FileErrors.FindByID(b.ID) != nil {
			continue
		}
		p := Problem{Kind: MissingBlocker, Tasks: []model.ID{n.ID, b.ID}, Repair: newUnblockEdit(n.ID, b.ID), RepairLabel: i18n.RepairRemoveBlocker}
		if successorID := s.graph.ResolveSuccessor(b.ID); successorID != b.ID {
			p.Message = i18n.ProblemTombstonedBlocker(s.formatID(n.ID), s.formatID(b.ID), s.formatID(successorID))
			p.Repair = model.Sequence{model.Block{ID: n.ID, Blockers: []model.ID{successorID}}, p.Repair}
			p.RepairLabel = i18n.RepairAddEdge(s.formatID(n.ID), s.formatID(successorID))
			p.IsSafe = true
		} else if b.Task == nil {
			p.Message = i18n.ProblemMissingBlocker(s.formatID(n.ID), string(b.ID))
			p.IsSafe = slices.Contains(s.PartiallyDeletedIDs, b.ID)
		} else {
			p.Message = i18n.ProblemUnsatisfiableBlocker(s.formatID(n.ID), s.formatID(b.ID), b.Task.Status.Name())
			p.IsSafe = slices.Contains(s.PartiallyDeletedIDs, b.ID)
		}
		s.addProblem(p)
	}
}

func (s *scan) checkStaleBlockers(n *model.Node) {
	if !s.rules.RemovesCompletedBlockers || n.Task.Status.Public() != model.Pending {
		return
	}
	staleIDs := lists.Subtract(model.CollectIDs(n.Blockers), n.ListUnmetBlockers()...)
	staleIDs = lists.RemoveFunc(staleIDs, func(id model.ID) bool { return slices.Contains(s.LiveRunNames, s.graph.Task(id).Owner) })
	if len(staleIDs) == 0 {
		return
	}
	s.addProblem(Problem{
		Kind:        StaleBlocker,
		Tasks:       append([]model.ID{n.ID}, staleIDs...),
		Message:     i18n.ProblemStaleBlockers(s.formatID(n.ID), s.graph.FormatIDs(staleIDs)),
		Repair:      model.RemoveCompletedBlockers{ID: n.ID},
		RepairLabel: i18n.RepairRemoveStaleBlockers(len(staleIDs)),
		IsSafe:      true,
	})
}

// checkOneSidedEdges reports the IDs in n's Blocks that do not list n in their BlockedBy.
func (s *scan) checkOneSidedEdges(n *model.Node) {
	blockedIDs := lists.Subtract(lists.Deduplicate(n.Task.Blocks), s.Projection.ListPendingEdgeRemovals(n.ID, s.Now)...)
	for _, id := range blockedIDs {
		p := Problem{Kind: OneSided, Tasks: []model.ID{n.ID, id}}
		switch dependent := s.graph.Task(id); {
		case n.IsBlockerOf(id):
		case dependent == nil && s.FileErrors.FindByID(id) == nil:
			p.Message = i18n.ProblemMissingDependent(s.formatID(n.ID), string(id))
			p.Repair = model.RemoveReverseEdge{ID: n.ID, Dependent: id}
			p.RepairLabel = i18n.RepairRemoveDependent
			p.IsSafe = slices.Contains(s.PartiallyDeletedIDs, id)
			s.addProblem(p)
		case dependent != nil && !dependent.Status.IsFinished():
			p.Message = i18n.ProblemAsymmetricEdge(s.formatID(n.ID), s.formatID(id))
			p.Repair = model.RepairOneSidedEdge{ID: n.ID, Dependent: id}
			p.RepairLabel = i18n.RepairAddEdge(s.formatID(id), s.formatID(n.ID))
			s.addProblem(p)
		}
	}
}
