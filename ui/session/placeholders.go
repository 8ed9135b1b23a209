package session

import "taskboard/model"

// placeholderBlockerID is a dummy blocker that prevents the card of an unreadable file from appearing ready.
const placeholderBlockerID = "its file"

// IsPlaceholder reports whether n is a placeholder card, whose task file was removed or is unreadable.
func (b *boardState) IsPlaceholder(n *model.Node) bool { return b.placeholderCards[n.ID] == n }

// IsRemoved reports whether n is the placeholder of a completed task whose file was removed.
func (b *boardState) IsRemoved(n *model.Node) bool {
	return b.IsPlaceholder(n) && b.FileError(n.ID) == nil
}

func newPlaceholder(task *model.Task) *model.Node {
	return &model.Node{ID: task.ID, Task: task, Blockers: []*model.Node{{ID: placeholderBlockerID}}}
}

// updatePlaceholder adds or removes the placeholder for change c. It adds one immediately if the card may remain
// visible, to avoid flicker.
func (b *boardState) updatePlaceholder(c model.Change, before *model.Task) {
	switch {
	case c.Task != nil:
		delete(b.placeholderCards, c.ID)
	case before == nil || before.IsHidden:
	case before.Status == model.Completed || b.FileError(c.ID) != nil:
		b.placeholderCards[c.ID] = newPlaceholder(before)
	}
}

// reconcilePlaceholders adds and removes placeholder cards to match the file errors and the history.
func (b *boardState) reconcilePlaceholders(taskSetChanged bool) {
	changed := false
	for id, placeholder := range b.placeholderCards {
		if (taskSetChanged || !placeholder.IsCompleted()) && !b.shouldKeepPlaceholder(placeholder) {
			delete(b.placeholderCards, id)
			changed = true
		}
	}
	if taskSetChanged {
		for _, record := range b.Projection.ListRemoved() {
			if id := record.Task.ID; record.IsRetainedAsDone() && b.placeholderCards[id] == nil && b.Graph.Task(id) == nil {
				b.placeholderCards[id] = newPlaceholder(record.Task)
				changed = true
			}
		}
	}
	if changed {
		b.rebuildColumns()
	}
}

func (b *boardState) shouldKeepPlaceholder(placeholder *model.Node) bool {
	if b.FileError(placeholder.ID) != nil {
		return true
	}
	// If record.IsRemoved is false, the removal event has not been received yet.
	record := b.Projection.Record(placeholder.ID)
	return placeholder.IsCompleted() && record != nil && (!record.IsRemoved || record.IsRetainedAsDone())
}
