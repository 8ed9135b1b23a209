package model

import (
	"cmp"
	"slices"

	"taskboard/internal/i18n"
	"taskboard/model/internal/lists"
)

// Create adds a task. Its blockers are part of the first write of its file.
type Create struct {
	Subject     string
	Description string
	BlockedBy   []ID
	// Blocks lists the tasks that will depend on the new task.
	Blocks   []ID
	Owner    string
	Priority Priority
	Timeout  Duration
	Retries  int
	Hold     bool
}

func (e Create) planSteps(d *draft) error { return Import{{Create: e}}.planSteps(d) }

// Import adds several tasks; if one is invalid, none is added. New IDs are allocated in slice order.
type Import []ImportItem

// ImportItem is one task of an Import. Its BlockedBy and Blocks may contain the Key of another item; keys take
// precedence over IDs.
type ImportItem struct {
	Key string
	Create
	Completed bool

	// The remaining fields apply to the items of an ImportPlan.

	// Title is Subject without its number, or empty. ParentKey is the Key of the item that this one is nested in.
	Title, ParentKey string
	IsGroup          bool
	origin           Origin
}

// importer holds the new tasks of an edit until their writes are planned.
type importer struct {
	*draft
	newIDs      []ID
	newTaskByID map[ID]*Task
	idByKey     map[ID]ID
	// edgesFromExisting lists the dependencies of existing tasks on new tasks.
	edgesFromExisting []edge
}

func (e Import) planSteps(d *draft) error {
	im := importer{draft: d, newTaskByID: map[ID]*Task{}, idByKey: map[ID]ID{}}
	for _, item := range e {
		if err := im.addTask(item); err != nil {
			return err
		}
	}
	for i, item := range e {
		if err := im.addDependencies(im.newIDs[i], item); err != nil {
			return err
		}
	}
	if err := im.validateNoKeyCycles(e); err != nil {
		return err
	}
	im.planWrites()
	if len(im.newIDs) > 0 {
		d.outcome.Task = cmp.Or(d.outcome.Task, im.newIDs[0])
		d.outcome.AddedIDs = append(d.outcome.AddedIDs, im.newIDs...)
		d.appendReport(describeAddedTasks(im.newIDs))
	}
	return nil
}

func describeAddedTasks(ids []ID) Message {
	if len(ids) > maxListedItems {
		return i18n.TaskRangeAdded(len(ids), string(ids[0]), string(ids[len(ids)-1]))
	}
	return i18n.TaskAdded(new(Graph).FormatIDs(ids))
}

func (im *importer) addTask(item ImportItem) error {
	subject, err := validateSubject(item.Subject)
	switch {
	case err != nil:
		return err
	case item.Retries < 0:
		return newValidationError(i18n.ErrNegativeRetries)
	case im.isReservedOwner(im.formatOwner(item.Owner)):
		return newValidationError(i18n.ErrReservedOwnerName(item.Owner))
	case im.idByKey[ID(item.Key)] != "":
		return newValidationError(i18n.ErrDuplicateTaskKey(item.Key))
	}
	id, note := im.AllocateID()
	if !note.IsZero() {
		im.addNote(note)
	}
	t := &Task{ID: id, Subject: subject, Description: EscapeNotes(item.Description), Status: Pending, Owner: im.formatOwner(item.Owner), Priority: item.Priority}
	t.Timeout = item.Timeout
	t.Retries = item.Retries
	t.Origin = item.origin
	t.HasSentinelOwner = item.Hold && !item.Completed
	if item.Completed {
		t.Status = Completed
	}
	if t.Owner != "" {
		t.OwnerSource = ViaAssignment
	}
	if item.Key != "" {
		im.idByKey[ID(item.Key)] = id
	}
	im.newTaskByID[id] = t
	im.newIDs = append(im.newIDs, id)
	return nil
}

// findByKeyOrID resolves reference as an import key, or else as the ID of an existing task. It never matches a newly
// allocated ID.
func (im *importer) findByKeyOrID(reference ID) (*Task, error) {
	if id, isKey := im.idByKey[reference]; isKey {
		return im.newTaskByID[id], nil
	}
	return im.findTask(reference)
}

func (im *importer) addDependencies(id ID, item ImportItem) error {
	for _, reference := range item.BlockedBy {
		blocker, err := im.findByKeyOrID(reference)
		if err != nil {
			return err
		}
		im.addEdge(im.newTaskByID[id], blocker)
	}
	for _, reference := range item.Blocks {
		dependent, err := im.findByKeyOrID(reference)
		if err != nil {
			return err
		}
		im.addEdge(dependent, im.newTaskByID[id])
	}
	return nil
}

func (im *importer) isNew(t *Task) bool { return im.newTaskByID[t.ID] != nil }

func (im *importer) addEdge(dependent, blocker *Task) {
	switch {
	case blocker.Status == Completed && im.Rules.RemovesCompletedBlockers:
		if !im.isNew(blocker) {
			im.addNote(i18n.DoneBlockerSkipped(im.formatID(blocker.ID)))
		}
		if im.isNew(dependent) {
			dependent.recordRemovedBlockers(blocker.ID)
		}
		return
	case im.isNew(dependent):
		dependent.BlockedBy = append(dependent.BlockedBy, blocker.ID)
	default:
		im.edgesFromExisting = append(im.edgesFromExisting, edge{task: dependent.ID, blocker: blocker.ID})
		if dependent.Status.Public() != Pending {
			im.addNote(i18n.WarnBlockerAddedAfterStart(im.formatID(dependent.ID), dependent.Status.Name()))
		}
	}
	if im.isNew(blocker) {
		blocker.Blocks = append(blocker.Blocks, dependent.ID)
	}
}

// validateNoKeyCycles rejects a cycle among the new tasks. The error lists their keys, because the user has not seen
// their IDs.
func (im *importer) validateNoKeyCycles(items Import) error {
	components := findCyclicComponents(im.newIDs, func(id ID) []ID { return im.newTaskByID[id].Blockers() })
	if len(components) == 0 {
		return nil
	}
	var keys []ID
	for _, id := range components[0] {
		item := items[slices.Index(im.newIDs, id)]
		keys = append(keys, ID(cmp.Or(item.Key, item.Subject)))
	}
	return NoCycles.newError(i18n.ErrTaskKeyCycle(new(Graph).FormatIDs(keys)))
}

// planWrites first adds the edges to existing dependents, which is safe because a missing blocker blocks. It then
// writes each new task after its blockers, and finally adds the reverse edges to Blocks.
func (im *importer) planWrites() {
	for id, blockers := range groupByTask(im.edgesFromExisting) {
		im.updateTask(id, func(t *Task) { t.appendBlockers(blockers...) })
	}
	var reverseEdges []edge
	var createTask func(ID)
	createTask = func(id ID) {
		t := im.newTaskByID[id]
		if t == nil || im.getTask(id) != nil {
			return
		}
		t.BlockedBy = lists.Deduplicate(t.BlockedBy)
		t.Blocks = lists.Deduplicate(t.Blocks)
		for _, blocker := range t.BlockedBy {
			createTask(blocker)
			if im.getTask(blocker).HasBlocks {
				reverseEdges = append(reverseEdges, edge{task: id, blocker: blocker})
			}
		}
		im.putTask(id, t)
	}
	for _, id := range im.newIDs {
		createTask(id)
	}
	im.addReverseEdges(reverseEdges)
}

// CountCreatedTasks returns the number of tasks that edit will add, so that their IDs can be allocated in order.
func CountCreatedTasks(edit Edit, c Context) (count int) {
	switch edit := edit.(type) {
	case Create:
		return 1
	case Import:
		return len(edit)
	case ImportPlan:
		return len(edit.Items)
	case Convert:
		return len(c.ConvertIDs)
	case Sequence:
		for _, part := range edit {
			count += CountCreatedTasks(part, c)
		}
	}
	return count
}
