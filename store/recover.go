package store

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"taskboard/internal/i18n"
	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/store/internal/recorder"
	"taskboard/store/internal/wal"
	"taskboard/store/journal"
)

// HasInterruptedEdit reports whether an edit was left partly written. It waits for an edit that is still in progress,
// unless the store is read-only.
func (s *Store) HasInterruptedEdit(ctx context.Context) bool {
	if !wal.Exists(s.dir) {
		return false
	}
	if s.checkWritable() == nil {
		if unlock, err := safefile.AcquireWriteLock(ctx, s.dir); err == nil {
			defer unlock()
		}
	}
	return wal.Exists(s.dir)
}

// RecoverInterruptedEdit completes or discards an interrupted edit, which Apply also does before each edit. It returns
// notes that describe the result, or none if no edit was interrupted.
func (s *Store) RecoverInterruptedEdit(ctx context.Context) ([]model.Message, error) {
	if !wal.Exists(s.dir) {
		return nil, nil
	}
	receipt, err := s.Apply(ctx, Request{Edit: model.DeliverMessages{}, Actor: model.Actor{Agent: true}})
	return receipt.Notes, err
}

// needsWriteAheadRecord reports whether an interruption between the writes of changes could leave a partial edit.
func needsWriteAheadRecord(changes []fileChange) bool {
	if len(changes) != 1 {
		return len(changes) > 1
	}
	// An edge that moves from the sidecar to the task file would be lost in a crash between the two writes.
	step := changes[0].step
	return step.Before != nil && step.After != nil && len(step.After.RemovedBlockers) < len(step.Before.RemovedBlockers) &&
		len(step.After.BlockedBy) > len(step.Before.BlockedBy)
}

// buildWriteAheadRecord returns the record of changes, preceded by the steps that an interrupted edit has written.
func (tx *transaction) buildWriteAheadRecord(changes []fileChange) wal.Record {
	record := wal.Record{Actor: tx.Actor, TracksOwnerSource: tx.tracksOwnerSource, Sources: map[model.ID]journal.DeletedFile{}}
	receipt := tx.receipt
	receipt.Originals = map[model.ID][]byte{}
	for _, c := range changes {
		receipt.addChange(c)
		if _, hasSource := record.Sources[c.step.ID]; hasSource {
			continue
		}
		if c.oldContents == nil {
			record.Sources[c.step.ID] = journal.DeletedFile{Contents: c.newContents, Permissions: c.access}
		} else if original := tx.findOriginalContents(c.step.ID); original != nil {
			record.Sources[c.step.ID] = journal.DeletedFile{Contents: original}
		}
	}
	if tx.recovery != nil {
		receipt = tx.recovery.prependWrittenSteps(receipt)
		record.WrittenCount = len(tx.recovery.writtenSteps)
	}
	record.Receipt = journal.Receipt(receipt)
	return record
}

// prependWrittenSteps returns the receipt of the entire edit. remainder is the receipt of the steps written during
// recovery.
func (r *recovery) prependWrittenSteps(remainder Receipt) Receipt {
	receipt := Receipt(r.record.Receipt)
	receipt.Steps = slices.Concat(r.writtenSteps, remainder.Steps)
	receipt.Originals = map[model.ID][]byte{}
	maps.Copy(receipt.Originals, remainder.Originals)
	for _, step := range r.writtenSteps {
		if original := r.record.Receipt.Originals[step.ID]; original != nil {
			receipt.Originals[step.ID] = original
		}
	}
	return receipt
}

// recoverInterruptedEdit writes the remaining steps of the edit in the write-ahead record, if there is one, as an edit
// by its original actor.
func (tx *transaction) recoverInterruptedEdit(ctx context.Context, recorders []*recorder.Recorder) (notes []model.Message, err error) {
	record, err := wal.Load(tx.dir)
	if record != nil {
		_, _ = removeMatchingFiles(tx.dir, isTempFile) // on error, they remain for RemoveStaleFiles
		var receipt Receipt
		receipt, notes, err = tx.replayRecord(ctx, record, recorders)
		if err == nil && tx.undoTarget != nil && tx.undoTarget.Serial == receipt.Serial {
			// The undo was requested with the receipt of only the written steps.
			tx.undoTarget = &receipt
			tx.Edit = model.Revert{Outcome: receipt.Outcome}
		}
	}
	if err != nil && ctx.Err() == nil {
		return nil, i18n.ErrEditRecoveryFailed(err, filepath.Join(tx.dir, wal.FileName)).Err()
	}
	return notes, err
}

// replayRecord runs on a copy of the transaction, and returns the receipt of the whole recovered edit.
func (tx transaction) replayRecord(ctx context.Context, record *wal.Record, recorders []*recorder.Recorder) (Receipt, []model.Message, error) {
	if err := tx.cache.RefreshWithRetry(); err != nil {
		return Receipt{}, nil, err
	}
	tx.Request = Request{Actor: record.Actor}
	tx.tracksOwnerSource = record.TracksOwnerSource
	tx.recovery = &recovery{record: record, cache: tx.cache}
	err := tx.run(ctx, tx.recovery.planRemainder)
	tx.receipt.Steps = slices.DeleteFunc(tx.receipt.Steps, func(step model.Step) bool {
		return model.Equal(step.Before, step.After) && step.Before.EqualMetadata(step.After.Metadata)
	})
	tx.recordEvents(recorders)
	tx.journal.ClearIntent()
	if err != nil {
		return Receipt{}, nil, err
	}
	receipt := tx.recovery.prependWrittenSteps(tx.receipt)
	if len(receipt.Steps) > 0 && !tx.Actor.Agent {
		tx.journal.SaveReceipt(journal.Receipt(receipt))
	}
	return receipt, tx.recovery.describeResult(), wal.Remove(tx.dir)
}
