package model

import (
	"cmp"
	"slices"
	"strings"

	"taskboard/internal/i18n"
	"taskboard/model/internal/lists"
)

// ImportPlan imports a plan file. If the file was imported before, it applies only the differences from that revision:
// it adds new items, updates unstarted tasks and cancels those whose item was removed. It preserves started tasks, and
// every field that was edited after the last import.
type ImportPlan struct {
	// Source is as in PlanRevision. Context is the file's text outside its tasks.
	Source, Context string
	Items           Import
	// LoadRevision returns a revision that an earlier import stored, or nil. It may itself be nil.
	LoadRevision func(RevisionID) *PlanRevision
}

// BuildRevision returns the PlanRevision that the store must save as the merge base of the next import.
func (e ImportPlan) BuildRevision() *PlanRevision {
	revision := &PlanRevision{Source: e.Source, Context: computeFingerprint(e.Context), Items: make([]RevisionItem, len(e.Items))}
	for i, item := range e.Items {
		revision.Items[i] = RevisionItem{
			Key:         item.Key,
			Title:       cmp.Or(item.Title, item.Subject),
			Subject:     computeFingerprint(strings.TrimSpace(item.Subject)),
			Description: fingerprintBody(EscapeNotes(item.Description)),
			Priority:    item.Priority,
			BlockedBy:   item.BlockedBy,
			Completed:   item.Completed,
		}
	}
	return revision
}

func fingerprintBody(description string) Fingerprint {
	body, _ := SplitNotes(description)
	return computeFingerprint(strings.TrimSpace(body))
}

// importedRevision is one revision of a plan file with the task of each item.
type importedRevision struct {
	*PlanRevision
	// taskIDs holds the ID of each item's task, or "" if the task was deleted or does not exist yet.
	taskIDs []ID
	// orphanIDs lists the tasks whose items were already removed from the file at an earlier import.
	orphanIDs  []ID
	indexByKey map[ID]int
}

func newImportedRevision(revision *PlanRevision) *importedRevision {
	r := &importedRevision{PlanRevision: revision, taskIDs: make([]ID, len(revision.Items)), indexByKey: map[ID]int{}}
	for i, item := range revision.Items {
		if item.Key != "" {
			r.indexByKey[ID(item.Key)] = i
		}
	}
	return r
}

// planMerger is the state of an ImportPlan while it is planned.
type planMerger struct {
	*draft
	items                     Import
	revisionID                RevisionID
	baseRevision, newRevision *importedRevision
	// baseIndexes holds the index in baseRevision of each item of newRevision, or -1 for a new item.
	baseIndexes []int
}

func (e ImportPlan) planSteps(d *draft) error {
	m := &planMerger{draft: d, items: slices.Clone(e.Items), newRevision: newImportedRevision(e.BuildRevision())}
	m.revisionID = m.newRevision.ComputeID()
	for i := range m.items {
		item := &m.items[i]
		item.origin = Origin{Revision: m.revisionID, Position: int32(i + 1), IsGroup: item.IsGroup}
		if parentIndex, isNested := m.newRevision.indexByKey[ID(item.ParentKey)]; isNested {
			item.origin.ParentPosition = int32(parentIndex + 1)
		}
	}
	m.selectBase(e.LoadRevision)
	if m.baseRevision == nil {
		return m.items.planSteps(d)
	}
	for i, baseIndex := range m.baseIndexes {
		if baseIndex >= 0 {
			m.newRevision.taskIDs[i] = m.baseRevision.taskIDs[baseIndex]
		}
	}
	if err := m.addNewItems(); err != nil {
		return err
	}
	if err := m.updateMatchedItems(); err != nil {
		return err
	}
	if m.baseRevision.Context != m.newRevision.Context {
		d.appendReport(i18n.PlanContextUpdated)
	}
	return m.cancelRemovedItems()
}

// selectBase sets baseRevision to the earlier revision of the same plan that shares the most items with the file, if
// there is one. It reads revisions with loadRevision, which may be nil.
func (m *planMerger) selectBase(loadRevision func(RevisionID) *PlanRevision) {
	var candidates []*importedRevision
	candidateByID := map[RevisionID]*importedRevision{}
	for _, n := range m.Graph.Nodes() {
		origin := n.Task.Origin
		candidate, isLoaded := candidateByID[origin.Revision]
		if !isLoaded && origin.Revision == m.revisionID {
			candidate = newImportedRevision(m.newRevision.PlanRevision)
		} else if !isLoaded && origin.Revision != "" && loadRevision != nil {
			if revision := loadRevision(origin.Revision); revision != nil {
				candidate = newImportedRevision(revision)
			}
		}
		candidateByID[origin.Revision] = candidate
		switch {
		case candidate == nil:
			continue
		case origin.Position >= 1 && int(origin.Position) <= len(candidate.Items):
			candidate.taskIDs[origin.Position-1] = n.ID
		default:
			candidate.orphanIDs = append(candidate.orphanIDs, n.ID)
		}
		if !isLoaded {
			candidates = append(candidates, candidate)
		}
	}
	bestCount := 0
	for _, candidate := range candidates {
		isFinished := !slices.ContainsFunc(candidate.taskIDs, func(id ID) bool { return id != "" && !m.getTask(id).Status.IsFinished() })
		matcher := newItemMatcher(candidate.Items, m.newRevision.Items)
		if count := matcher.matchEqualItems(); count > bestCount && isSamePlan(candidate.PlanRevision, m.newRevision.PlanRevision, count, isFinished) ||
			bestCount == 0 && isRewordedPlan(candidate.PlanRevision, m.newRevision.PlanRevision) {
			matcher.matchEditedItems(func(baseIndex int) bool { return isUnstarted(m.getTask(candidate.taskIDs[baseIndex])) })
			m.baseRevision, m.baseIndexes, bestCount = candidate, matcher.baseIndexes, count
		}
	}
}

// isUnstarted reports whether t is non-nil and pending.
func isUnstarted(t *Task) bool { return t != nil && t.Status.Public() == Pending }

// resolveBlockers returns the task IDs for references, which are keys in revision r. A deleted task is replaced by its
// blockers. formatNewKey, if not nil, returns the reference to an item that has no task yet.
func (m *planMerger) resolveBlockers(r *importedRevision, references []ID, formatNewKey func(index int) ID) (ids []ID) {
	seen := map[ID]bool{}
	for queue := slices.Clone(references); len(queue) > 0; queue = queue[1:] {
		reference := queue[0]
		index, isKey := r.indexByKey[reference]
		switch {
		case seen[reference]:
		case !isKey:
			ids = append(ids, reference)
		case formatNewKey != nil && m.baseIndexes[index] < 0:
			ids = append(ids, formatNewKey(index))
		case m.getTask(r.taskIDs[index]) == nil || r == m.newRevision && m.getTask(r.taskIDs[index]).Status == Cancelled:
			queue = append(queue, r.Items[index].BlockedBy...)
		default:
			ids = append(ids, r.taskIDs[index])
		}
		seen[reference] = true
	}
	return ids
}

func (m *planMerger) addNewItems() error {
	// Keys take precedence over IDs, so the prefix prevents a key such as "2" from shadowing the task with that ID.
	formatNewKey := func(index int) ID { return ID("new " + m.items[index].Key) }
	var addedItems Import
	var addedIndexes []int
	for i, item := range m.items {
		if m.baseIndexes[i] >= 0 {
			continue
		}
		if item.Key != "" {
			item.Key = string(formatNewKey(i))
		}
		item.BlockedBy, item.Blocks = m.resolveBlockers(m.newRevision, item.BlockedBy, formatNewKey), m.resolveBlockers(m.newRevision, item.Blocks, formatNewKey)
		addedItems, addedIndexes = append(addedItems, item), append(addedIndexes, i)
	}
	firstIndex := len(m.outcome.AddedIDs)
	if err := addedItems.planSteps(m.draft); err != nil {
		return err
	}
	for i, index := range addedIndexes {
		m.newRevision.taskIDs[index] = m.outcome.AddedIDs[firstIndex+i]
	}
	return nil
}

func (m *planMerger) updateMatchedItems() error {
	var updatedIDs, keptIDs []ID
	for i, baseIndex := range m.baseIndexes {
		before := m.getTask(m.newRevision.taskIDs[i])
		if baseIndex < 0 || before == nil {
			continue
		}
		isApplied, err := m.updateItem(before, i, baseIndex)
		if err != nil {
			return err
		}
		if !isApplied {
			keptIDs = append(keptIDs, before.ID)
		}
		if !Equal(before, m.getTask(before.ID)) {
			updatedIDs = append(updatedIDs, before.ID)
		}
	}
	if len(updatedIDs) > 0 {
		m.outcome.Task = cmp.Or(m.outcome.Task, updatedIDs[0])
		m.appendReport(i18n.ImportedTasksUpdated(m.Graph.FormatIDs(updatedIDs)))
	}
	if len(keptIDs) > 0 {
		m.addNote(i18n.ImportedTasksKept(m.Graph.FormatIDs(keptIDs)))
	}
	return nil
}

// updateItem applies to t the differences between the base item at baseIndex and the new item at index. isApplied is
// false if a text change was skipped, because t has started or that field was edited.
func (m *planMerger) updateItem(t *Task, index, baseIndex int) (isApplied bool, err error) {
	item, oldItem, newItem := m.items[index], m.baseRevision.Items[baseIndex], m.newRevision.Items[index]
	isReopened := t.Status == Completed && (oldItem.Completed && t.Owner == "" || t.IsGroup()) && !newItem.Completed
	canUpdate := isUnstarted(t) || isReopened && !t.IsGroup()
	m.updateTask(t.ID, func(t *Task) {
		t.Origin = item.origin
		if canUpdate && computeFingerprint(t.Subject) == oldItem.Subject {
			t.Subject = strings.TrimSpace(item.Subject)
		}
		if canUpdate && fingerprintBody(t.Description) == oldItem.Description && newItem.Description != oldItem.Description {
			t.Description = replaceBody(t.Description, item.Description)
		}
		if canUpdate && t.Priority == oldItem.Priority {
			t.Priority = newItem.Priority
		}
		isApplied = (newItem.Title == oldItem.Title || computeFingerprint(t.Subject) == newItem.Subject) &&
			(newItem.Description == oldItem.Description || fingerprintBody(t.Description) == newItem.Description)
	})
	if !canUpdate && !isReopened {
		return isApplied, nil
	}
	oldBlockers, blockers := m.resolveBlockers(m.baseRevision, oldItem.BlockedBy, nil), m.resolveBlockers(m.newRevision, newItem.BlockedBy, nil)
	addedBlockers := lists.Subtract(blockers, oldBlockers...)
	if isReopened && (!t.IsGroup() || len(lists.RemoveFunc(addedBlockers, m.isCompleted)) > 0) {
		m.transitionTask(m.getTask(t.ID), Pending, "")
	}
	if _, err := m.addBlockers(t.ID, addedBlockers); err != nil {
		return false, err
	}
	var removedEdges []edge
	for _, blocker := range lists.Subtract(oldBlockers, blockers...) {
		removedEdges = append(removedEdges, edge{task: t.ID, blocker: blocker})
	}
	m.removeEdges(removedEdges)
	if newItem.Completed && !oldItem.Completed {
		m.completeTask(m.getTask(t.ID))
	}
	return isApplied, nil
}

// cancelRemovedItems cancels each unstarted, unedited task whose item is no longer in the file. Other such tasks are
// preserved, and linked to the new revision.
func (m *planMerger) cancelRemovedItems() error {
	isMatched := lists.ToSet(m.newRevision.taskIDs)
	var keptIDs []ID
	for i, id := range slices.Concat(m.baseRevision.taskIDs, m.baseRevision.orphanIDs) {
		t := m.getTask(id)
		if t == nil || isMatched[id] {
			continue
		}
		m.updateTask(id, func(t *Task) { t.Origin = Origin{Revision: m.revisionID} })
		if i >= len(m.baseRevision.Items) || t.Status.IsFinished() {
			continue
		}
		if oldItem := m.baseRevision.Items[i]; !isUnstarted(t) || computeFingerprint(t.Subject) != oldItem.Subject || fingerprintBody(t.Description) != oldItem.Description {
			keptIDs = append(keptIDs, id)
		} else if err := (Cancel{ID: id, Dependents: Reconnect}).planSteps(m.draft); err != nil {
			return err
		}
	}
	if len(keptIDs) > 0 {
		m.addNote(i18n.RemovedItemsKept(m.Graph.FormatIDs(keptIDs)))
	}
	return nil
}
