package model

import (
	"taskboard/internal/i18n"
	"taskboard/model/internal/lists"
)

// updateGroups completes each group whose last blocker the edit has completed or removed, and reopens each group whose
// blocker it has reopened. Agents that read the task files therefore never find a group ready.
func (d *draft) updateGroups() error {
	if d.isReverting {
		return nil // the reverted steps include the groups
	}
	for queue := d.listWrittenIDs(); len(queue) > 0; queue = queue[1:] {
		before, t := d.Graph.Task(queue[0]), d.getTask(queue[0])
		wasCompleted := before != nil && before.Status == Completed
		shouldComplete := t.IsGroup() && t.Status.Public() == Pending && len(d.listUnmetBlockers(t)) == 0
		switch {
		case shouldComplete && wasCompleted:
			return newValidationError(i18n.ErrGroupFollowsSubtasks(d.formatID(t.ID)))
		case shouldComplete:
			queue = append(queue, d.filterGroups(d.listDependents(t.ID))...)
			d.completeTask(t)
		case t == nil || before == nil:
		case t.Status == Completed && !wasCompleted:
			queue = append(queue, d.filterGroups(d.listDependents(t.ID))...)
		case t.Status != Completed && wasCompleted:
			queue = append(queue, d.reopenDependentGroups(t)...)
		}
	}
	return nil
}

func (d *draft) filterGroups(ids []ID) []ID {
	return lists.RemoveFunc(ids, func(id ID) bool { return !d.getTask(id).IsGroup() })
}

// reopenDependentGroups reopens the completed groups that depend on t, and returns their IDs.
func (d *draft) reopenDependentGroups(t *Task) (groupIDs []ID) {
	dependentIDs := d.listDependents(t.ID)
	if t.Origin.ParentPosition > 0 {
		for _, removed := range d.listRemovedEdgesTo([]ID{t.ID}) {
			dependentIDs = append(dependentIDs, removed.task)
		}
	}
	for _, id := range d.filterGroups(dependentIDs) {
		if d.isCompleted(id) {
			d.transitionTask(d.getTask(id), Pending, "")
			groupIDs = append(groupIDs, id)
		}
	}
	return groupIDs
}
