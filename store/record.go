package store

import (
	"taskboard/model"
	"taskboard/model/history"
	"taskboard/store/internal/recorder"
	"taskboard/store/journal"
)

// recordEdit appends the edit to the history and saves its receipt. Only then does it remove the write-ahead record of a
// successful edit, so that an edit that is killed in between can still be undone.
func (tx *transaction) recordEdit(recorders []*recorder.Recorder, editErr error) {
	defer tx.journal.ClearIntent()
	if tx.undoTarget != nil && isPermanentFailure(editErr) {
		tx.journal.SaveReceipt(journal.Receipt{UndoneSerial: tx.undoTarget.Serial})
	}
	tx.recordEvents(recorders)
	// The receipt of a message is saved so that undo is rejected with a reason instead of reverting an earlier edit.
	if !tx.Actor.Agent && (len(tx.receipt.Steps) > 0 || !tx.receipt.IsEmpty() && editErr == nil) {
		tx.journal.SaveReceipt(journal.Receipt(tx.receipt))
	}
	if editErr == nil {
		tx.removeRecord()
	}
}

// recordEvents appends the written steps to the history. If that fails, it passes them to recorders so that they can
// attribute them.
func (tx *transaction) recordEvents(recorders []*recorder.Recorder) {
	if len(tx.receipt.Steps) == 0 {
		return
	}
	edit := journal.NewEdit(tx.receipt.Steps, tx.Actor, tx.now)
	if tx.journal.Err() == nil && tx.EditCache.syncWithHistory(tx.history) {
		tx.journal.RecordEvents(edit.PrependMissedChanges(tx.EditCache.lastRecordedByID, history.SourceScan))
	} else {
		tx.journal.RecordEdit(edit, tx.cache.Graph(), len(recorders) > 0)
	}
	if tx.journal.Err() != nil {
		for _, r := range recorders {
			r.EnqueueEdit(edit)
		}
	}
}

// maxHistorySearches is the number of edits that search the history backwards before EditCache reads all of it.
const maxHistorySearches = 8

// EditCache holds state that is reused across one store's edits. The zero value is ready for use.
type EditCache struct {
	searchCount int
	// lastRecordedByID is each task's last state in the history up to cursor. Without it, each edit searches the
	// history backwards.
	lastRecordedByID map[model.ID]*model.Task
	cursor           journal.Cursor
}

// syncWithHistory reads new events from h, and reports whether lastRecordedByID is usable. The caller must hold the
// history lock.
func (c *EditCache) syncWithHistory(h *journal.History) bool {
	if c == nil {
		return false
	}
	if c.searchCount < maxHistorySearches {
		c.searchCount++
		return false
	}
	if c.lastRecordedByID == nil {
		c.lastRecordedByID = map[model.ID]*model.Task{}
	}
	if h.ReadEvents(&c.cursor, func() { clear(c.lastRecordedByID) }, func(e history.Event) { c.lastRecordedByID[e.ID] = e.Task }) != nil {
		*c = EditCache{}
	}
	return !c.cursor.IsAtStart()
}
