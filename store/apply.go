package store

import (
	"context"
	"time"

	"taskboard/internal/i18n"
	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/store/format"
	"taskboard/store/journal"
)

// ErrReadOnly is returned for an edit to a store that was opened with Options.ReadOnly.
var ErrReadOnly = i18n.ErrReadOnlyMode.Err()

// Receipt describes an applied edit and holds the data needed to undo it.
type Receipt journal.Receipt

// Request holds an edit, its actor and its options.
type Request struct {
	Edit  model.Edit
	Actor model.Actor
	// Format is the format to use if none is detected in the directory.
	Format *format.Format
	// StatusNames gives the agents' names for statuses that appear in no task file. They are saved in the sidecar.
	StatusNames map[model.Status]string
	// SkipRescan skips the directory scan, for a store that is already watching. The edit then re-reads only the files
	// that it writes and the blockers of the tasks that it starts.
	SkipRescan bool
	// EditCache, if non-nil, is shared by one caller's edits and keeps their cost independent of the task count.
	EditCache *EditCache
	// IsRepeatable is true if the caller retries any part of the edit that is lost in a crash. The edit then has no
	// write-ahead record and no final directory sync.
	IsRepeatable bool
	// AfterCommit, if non-nil, is called with the state after a successful edit, while other writers are still locked
	// out.
	AfterCommit func(Snapshot, Receipt)

	undoTarget *Receipt
}

// Apply is the only write path. It acquires the locks, re-reads the directory, finishes any interrupted edit, plans
// request.Edit, writes the files and records the edit in the history. If ctx is cancelled, the edit is either applied
// whole or not at all.
func (s *Store) Apply(ctx context.Context, request Request) (Receipt, error) {
	if err := s.checkWritable(); err != nil {
		return Receipt{}, err
	}
	if caller := s.options.Caller; caller != nil && caller.TaskDir == s.dir {
		return s.applyFromJob(ctx, caller, request)
	}
	return s.applyRequest(ctx, request)
}

func (s *Store) applyRequest(ctx context.Context, request Request) (Receipt, error) {
	if request.StatusNames == nil {
		request.StatusNames = s.options.StatusNames
	}
	tx := &transaction{Request: request, dir: s.dir, encoding: s.options.Encoding, cache: s.cache, history: s.history, isSoleAgent: s.options.SoleAgent, readTransports: s.readTransports, progress: &progressReporter{}}
	if !safefile.IsDir(s.dir) {
		if err := tx.createDirectory(); err != nil {
			return Receipt{}, err
		}
	}
	unlock, err := safefile.AcquireWriteLock(ctx, s.dir)
	if err != nil {
		return Receipt{}, err
	}
	defer unlock()
	defer tx.progress.start(ctx)()
	// Hold the history lock until the edit is recorded. Otherwise a running board would attribute the change to an
	// agent.
	tx.journal = s.history.OpenWriter(ctx, journal.EditLockTimeout)
	defer tx.journal.Close()
	unlockAgents, err := tx.lockAndRead(ctx)
	if err != nil {
		return Receipt{}, err
	}
	defer s.cache.Unlock()
	tx.journal.RecordInterruptedWrites(s.cache.Task)
	tx.startTime = time.Now()
	recoveryNotes, err := tx.recoverInterruptedEdit(ctx, s.recorders)
	if err == nil {
		err = tx.run(ctx, tx.planEdit)
		tx.recordEdit(s.recorders, err)
	}
	tx.receipt.Notes = append(recoveryNotes, tx.receipt.Notes...)
	if err == nil {
		tx.receipt.Notes = append(tx.receipt.Notes, tx.commitDueDeliveries(ctx, s.recorders)...)
	}
	unlockAgents()
	if err == nil && request.AfterCommit != nil {
		request.AfterCommit(s.buildSnapshot(), tx.receipt)
	}
	return tx.receipt, err
}

// WaitForWriters blocks until every edit that has started writing, in any process, is recorded in the history.
func (s *Store) WaitForWriters(ctx context.Context) error {
	unlock, err := safefile.AcquireWriteLock(ctx, s.dir)
	if err == nil {
		unlock()
	}
	return err
}

// checkWritable returns an error if the store is read-only. Call it before locking, because acquiring a lock is a
// write. A read-only format that is detectable only from file contents is rejected later, by transaction.run.
func (s *Store) checkWritable() error {
	if s.options.ReadOnly {
		return ErrReadOnly
	}
	if reason := format.DetectByPath(s.dir).ReadOnlyReason(); !reason.IsZero() {
		return reason.Err()
	}
	if name, _ := format.SplitFileTag(s.options.PlanSelector); name != "" && !format.IsWrittenPlanName(name) {
		return format.Plain.ReadOnlyReason().Err()
	}
	if s.options.CheckEdit != nil {
		return s.options.CheckEdit()
	}
	return nil
}

// createDirectory creates the task directory, unless the edit is invalid or would write nothing.
func (tx *transaction) createDirectory() error {
	outcome, err := model.Plan(model.Context{Actor: tx.Actor, IsReservedOwner: format.IsSentinelOwner}, tx.Edit)
	if err != nil {
		return err
	}
	if len(outcome.Steps) == 0 {
		return i18n.ErrTaskDirectoryNotFound(tx.dir).Err()
	}
	if err := safefile.MkdirAll(tx.dir); err != nil {
		return i18n.ErrCreateFailed(tx.dir, safefile.UnwrapPathError(err)).Err()
	}
	tx.isSoleAgent = true
	return nil
}
