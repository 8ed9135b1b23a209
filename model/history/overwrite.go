package history

import (
	"slices"
	"time"

	"taskboard/model"
	"taskboard/model/internal/lists"
)

// userEdit is a user's change that an agent's stale write could still overwrite.
type userEdit struct {
	field model.Field
	// If the edit created the task, before is nil and field is unused.
	before, after *model.Task
	editedAt      time.Time
}

func (p userEdit) isCreation() bool { return p.before == nil }

func (p userEdit) changesField(field model.Field) bool { return !p.isCreation() && p.field == field }

// overwrite is a user's edit that an agent has overwritten.
type overwrite struct {
	userEdit
	record *Record
	at     time.Time
	source Source
	// isResolved is true if the field has been changed again since the overwrite.
	isResolved bool
}

const maxOverwrites = 200

var trackedFields = []model.Field{model.SubjectField, model.DescriptionField, model.StatusField, model.OwnerField, model.BlockedByField, model.PriorityField}

func (m *Projection) trackCreation(r *Record, e *Event) {
	r.userEdits = []userEdit{{after: e.Task, editedAt: e.At}}
	for _, o := range m.overwrites {
		o.isResolved = o.isResolved || o.isCreation() && o.after.Subject == e.Task.Subject
	}
}

// trackEdits tracks a user's edits to a task until an agent's write supersedes or reverts them.
func (m *Projection) trackEdits(r *Record, e *Event) {
	if e.Source != SourceUser && len(r.userEdits) == 0 && len(m.overwrites) == 0 {
		return
	}
	for _, field := range model.Diff(e.Before, e.Task) {
		if slices.Contains(trackedFields, field) {
			m.trackField(r, e, field)
		}
	}
	if e.Source != SourceUser && e.Before.Status != e.Task.Status {
		r.popEdits(model.OwnerField) // work proceeded with this owner, so a later release is not an overwrite
	}
}

func (m *Projection) trackField(r *Record, e *Event, field model.Field) {
	// A blocker's completion can remove one edge while another edge is still overwritten, so it resolves nothing.
	isIntentional := field != model.BlockedByField || e.isFromTaskboard() && len(e.Task.RemovedBlockers) <= len(e.Before.RemovedBlockers)
	for _, o := range m.overwrites {
		o.isResolved = o.isResolved || isIntentional && o.record == r && o.changesField(field)
	}
	previousEdits := r.popEdits(field)
	if e.Source == SourceUser {
		// The agent's stale copy may predate the first of several edits or only the last, so track both.
		if len(previousEdits) > 0 {
			r.userEdits = append(r.userEdits, userEdit{field, previousEdits[0].before, e.Task, e.At})
		}
		r.userEdits = append(r.userEdits, userEdit{field, e.Before, e.Task, e.At})
	} else if index := slices.IndexFunc(previousEdits, func(p userEdit) bool { return m.isStaleWrite(r, e, p) }); index >= 0 {
		m.recordOverwrite(r, previousEdits[index], e)
	}
}

// popEdits removes and returns the tracked edits to field.
func (r *Record) popEdits(field model.Field) (popped []userEdit) {
	r.userEdits = slices.DeleteFunc(r.userEdits, func(p userEdit) bool {
		if p.changesField(field) {
			popped = append(popped, p)
		}
		return p.changesField(field)
	})
	return popped
}

// isStaleWrite reports whether e reverts the user edit p, as opposed to being a claim, a completion or the removal of a
// completed blocker.
func (m *Projection) isStaleWrite(r *Record, e *Event, p userEdit) bool {
	isProgress := e.Before.Status != e.Task.Status &&
		(e.Task.Status == model.Completed || e.Task.Status == model.InProgress && e.Before.Status.Public() == model.Pending)
	switch {
	case e.isFromTaskboard(), isProgress && (p.field == model.StatusField || p.field == model.OwnerField):
		return false
	case p.field == model.BlockedByField:
		return m.hasLostEdgeChanges(r, p)
	case p.field == model.DescriptionField && p.hasLostNotes(e.Task):
		return true
	}
	return p.field.Equal(e.Task, p.before)
}

// hasLostNotes reports whether t lacks a note that p added.
func (p userEdit) hasLostNotes(t *model.Task) bool {
	missing := p.after.ParseNotesSince(t)
	return slices.ContainsFunc(p.after.ParseNotesSince(p.before), func(note model.TaskNote) bool { return slices.Contains(missing, note) })
}

// hasLostEdgeChanges reports whether an edge change of p is missing from r's task for a reason other than a blocker's
// completion.
func (m *Projection) hasLostEdgeChanges(r *Record, p userEdit) bool {
	missing, reappeared := p.diffEdges(r.Task)
	return len(reappeared) > 0 || slices.ContainsFunc(missing, func(id model.ID) bool { return !r.removedBlockers[m.recordByID[id]] })
}

// diffEdges returns the blockers that p added but t lacks, and those that p removed but t has again.
func (p userEdit) diffEdges(t *model.Task) (missing, reappeared []model.ID) {
	added := lists.Subtract(p.after.BlockedBy, p.before.BlockedBy...)
	removed := lists.Subtract(p.before.BlockedBy, p.after.BlockedBy...)
	return lists.Subtract(added, t.BlockedBy...), lists.Subtract(removed, lists.Subtract(removed, t.BlockedBy...)...)
}

func (m *Projection) recordIDCollision(r *Record, e *Event) {
	if index := slices.IndexFunc(r.userEdits, userEdit.isCreation); index >= 0 && !r.Task.Status.IsFinished() {
		m.recordOverwrite(r, userEdit{after: r.Task, editedAt: r.userEdits[index].editedAt}, e)
	}
}

func (m *Projection) recordOverwrite(r *Record, lost userEdit, e *Event) {
	m.overwrites = appendBounded(maxOverwrites, m.overwrites, &overwrite{userEdit: lost, record: r, at: e.At, source: e.Source})
}

// isRecurrenceOf reports whether o is a separate incident from previous. One stale save can overwrite several edits at
// once.
func (o *overwrite) isRecurrenceOf(previous *overwrite) bool {
	return o.editedAt.After(previous.at) || o.at.Sub(previous.at) > edgeRemovalWindow
}

// LostEdit is a user's edit that an agent has overwritten and that has not been reapplied.
type LostEdit struct {
	// Expected is the task state that the user's edit produced.
	Expected *model.Task
	// IsIDCollision is true if the agent wrote a different task under the same ID. Otherwise Field is the overwritten
	// field.
	IsIDCollision bool
	Field         model.Field
	// ChangedBody is true if the edit changed the description, and not only its notes.
	ChangedBody bool
	// MissingBlockers lists the added blockers that the task lacks. ReappearedBlockers lists the removed blockers that
	// it has again.
	MissingBlockers, ReappearedBlockers []model.ID
	At                                  time.Time
	// IsRecurrence is true if an earlier, separate overwrite was recorded.
	IsRecurrence bool
}

// ListLostEdits returns the unresolved overwritten edits, oldest first.
func (m *Projection) ListLostEdits(now time.Time) []LostEdit {
	var edits []LostEdit
	for i, o := range m.overwrites {
		isTaskRemoved := !m.isCurrent(o.record) || o.record.IsRemoved
		if o.isResolved || isTaskRemoved && !o.isCreation() {
			continue
		}
		edit := LostEdit{Expected: o.after, IsIDCollision: o.isCreation(), Field: o.field, At: o.at}
		edit.IsRecurrence = slices.ContainsFunc(m.overwrites[:i], o.isRecurrenceOf)
		edit.ChangedBody = o.changesField(model.DescriptionField) && o.before.Body() != o.after.Body()
		if o.changesField(model.BlockedByField) {
			edit.MissingBlockers, edit.ReappearedBlockers = o.diffEdges(o.record.Task)
		}
		if o.source == SourceWatch && now.Sub(o.at) < edgeRemovalWindow {
			edit.MissingBlockers = nil // these blockers may be about to complete
		}
		edits = append(edits, edit)
	}
	return edits
}
