package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"taskboard/internal/agent"
	"taskboard/internal/i18n"
	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/store/format"
	"taskboard/store/internal/sidecar"
	"taskboard/store/internal/wal"
)

// commit writes the write-ahead record if the edit needs one, then the sidecar, and then the task files, so that no task
// file depends on a sidecar entry that is not yet written. An edit that fails or is cancelled is rolled back.
func (tx *transaction) commit(ctx context.Context, changes []fileChange, allocator *format.IDAllocator, messages []agent.Message) error {
	if err := tx.saveRevision(); err != nil {
		return err
	}
	if err := tx.prepareDeletions(changes); err != nil {
		return err
	}
	tx.writtenCount = 0
	tx.hasRecord = tx.recovery != nil || !tx.IsRepeatable && needsWriteAheadRecord(changes)
	if tx.hasRecord {
		if err := wal.Write(tx.dir, tx.buildWriteAheadRecord(changes)); err != nil {
			return &fileError{wal.FileName, err}
		}
	}
	tx.batch = &safefile.Batch{}
	defer tx.batch.Close()
	tx.stageBatch(changes) // its syncs overlap with the sidecar's
	previous, _ := tx.cache.Sidecar()
	restoreSidecar, err := tx.writeSidecar(previous, tx.buildSidecarChange(previous, changes, allocator, messages))
	if err != nil {
		tx.removeRecord()
		return &fileError{sidecar.FileName, err}
	}
	if len(changes) == 0 {
		return nil
	}
	err = tx.writeChanges(ctx, changes)
	if err != nil && tx.recovery == nil {
		err = tx.abortEdit(ctx, changes, restoreSidecar, err)
	}
	if !tx.IsRepeatable {
		safefile.SyncDir(tx.dir)
	}
	var names []string
	for _, c := range changes {
		names = append(names, c.name)
		if c.isWritten {
			tx.receipt.addChange(c)
		}
	}
	slices.Sort(names)
	return cmp.Or(err, tx.cache.Refresh(slices.Compact(names)))
}

// prepareDeletions runs the format's pre-delete step for the tasks that changes delete.
func (tx *transaction) prepareDeletions(changes []fileChange) error {
	var ids []model.ID
	for _, c := range changes {
		if c.step.After == nil {
			ids = append(ids, c.step.ID)
		}
	}
	return tx.format.BeforeDelete(tx.dir, ids)
}

// abortEdit rolls back the written changes after writeErr, and returns the edit's error. If the rollback fails, a
// cancelled edit is completed instead, and a failed edit is completed by the next recovery.
func (tx *transaction) abortEdit(ctx context.Context, changes []fileChange, restoreSidecar func() error, writeErr error) error {
	if tx.rollBackChanges(changes) == nil {
		if restoreSidecar() == nil {
			tx.removeRecord()
		}
		return writeErr
	}
	if errors.Is(writeErr, ctx.Err()) {
		if writeErr = tx.writeChanges(context.WithoutCancel(ctx), changes); writeErr == nil {
			return nil
		}
	}
	return i18n.ErrPartialWrite(writeErr, tx.writtenCount, len(changes)).Err()
}

// rollBackChanges restores the written files of changes in reverse order, so every intermediate state is consistent. It
// stops at a file that another program has modified.
func (tx *transaction) rollBackChanges(changes []fileChange) error {
	totalCount := tx.writtenCount
	for i, c := range slices.Backward(changes) {
		if !c.isWritten {
			continue
		}
		tx.progress.update(i18n.EditProgressRollingBack, totalCount-tx.writtenCount, totalCount)
		tx.saveWrittenCount(min(i, tx.writtenCount-1))
		c.oldContents, c.newContents = c.newContents, c.oldContents
		if err := tx.writeFile(c); err != nil {
			return err
		}
		changes[i].isWritten = false
		tx.writtenCount--
	}
	return nil
}

// saveWrittenCount stores in the write-ahead record that the first count changes are written.
func (tx *transaction) saveWrittenCount(count int) {
	if tx.recovery != nil {
		count += len(tx.recovery.writtenSteps)
	}
	if tx.hasRecord {
		wal.SetWrittenCount(tx.dir, count)
	}
}

// removeRecord deletes the write-ahead record that this edit wrote, if any. A recovery deletes its own.
func (tx *transaction) removeRecord() {
	if tx.hasRecord && tx.recovery == nil {
		_ = wal.Remove(tx.dir) // if this fails, the next recovery finds no remaining steps and removes the record
		tx.hasRecord = false
	}
}

// maxBatchSize limits the number of temporary files that exist at once.
const maxBatchSize = 64

// writeChanges writes the unwritten changes in order. It ignores the cancellation of ctx for SlowEditThreshold, so that
// a short edit always completes.
func (tx *transaction) writeChanges(ctx context.Context, changes []fileChange) error {
	startTime := time.Now()
	for index := range changes {
		if err := ctx.Err(); err != nil && time.Since(startTime) >= SlowEditThreshold {
			return err
		}
		tx.progress.update(i18n.EditProgressWriting, index, len(changes))
		if index > 0 && index%maxBatchSize == 0 {
			tx.stageBatch(changes[index:])
		}
		if err := tx.writeChange(&changes[index]); err != nil {
			return err
		}
		tx.saveWrittenCount(index + 1)
	}
	return nil
}

// stageBatch stages those of the first maxBatchSize changes that create or replace a file, and discards the previous batch.
func (tx *transaction) stageBatch(changes []fileChange) {
	tx.batch.Close()
	createdNames := map[string]bool{}
	for i, c := range changes[:min(len(changes), maxBatchSize)] {
		switch path := filepath.Join(tx.dir, c.name); {
		case c.isWritten, c.newContents == nil, bytes.Equal(c.oldContents, c.newContents):
		case c.oldContents == nil:
			changes[i].staged, createdNames[c.name] = tx.batch.StageCreation(path, c.newContents, c.access), true
		case !createdNames[c.name]: // a replacement takes its permissions from the existing file
			changes[i].staged = tx.batch.StageReplacement(path, c.oldContents, c.newContents)
		}
	}
	tx.batch.StartSync()
}

// writeChange writes c unless it is written. If an earlier step is already written, a conflict is resolved by rebasing
// c in place instead of replanning the edit.
func (tx *transaction) writeChange(c *fileChange) error {
	if c.isWritten {
		return nil
	}
	err := tx.writeFile(*c)
	c.staged = nil
	for errors.Is(err, safefile.ErrConflict) && tx.writtenCount > 0 && tx.backOff(context.Background()) {
		var isNeeded bool
		*c, isNeeded, err = tx.rebaseChange(*c)
		if err != nil {
			continue
		}
		if !isNeeded {
			return nil
		}
		err = tx.writeFile(*c)
	}
	if err == nil {
		c.isWritten = true
		tx.writtenCount++
		tx.deadline = time.Now().Add(conflictTimeout)
	}
	return err
}

// rebaseChange prepares c again on top of the file's current contents. isNeeded is false if nothing remains to write.
// On error it returns c unchanged.
func (tx *transaction) rebaseChange(c fileChange) (rebased fileChange, isNeeded bool, err error) {
	if err := tx.cache.Refresh([]string{c.name}); err != nil {
		return c, false, err
	}
	step, isNeeded, err := c.step.Rebase(withMetadataBefore(tx.cache.Task(c.step.ID), c.step))
	if err != nil || !isNeeded {
		return c, false, err
	}
	rebased, err = tx.prepareChange(step, nil)
	if err != nil {
		return c, false, err
	}
	return rebased, true, nil
}

func (tx *transaction) writeFile(c fileChange) error {
	if bytes.Equal(c.oldContents, c.newContents) {
		return nil
	}
	path := filepath.Join(tx.dir, c.name)
	var err error
	switch {
	case c.staged != nil:
		err = c.staged.Commit()
	case c.oldContents == nil:
		err = safefile.Create(path, c.newContents, c.access)
	case c.newContents == nil:
		err = safefile.RemoveIfUnchanged(path, c.oldContents)
	default:
		err = safefile.ReplaceIfUnchanged(path, c.oldContents, c.newContents)
	}
	if err != nil {
		return &fileError{c.name, err}
	}
	return nil
}
