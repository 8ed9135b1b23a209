package store

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"taskboard/internal/agent"
	"taskboard/internal/agent/runs"
	"taskboard/internal/i18n"
	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/store/format"
	"taskboard/store/internal/cache"
	"taskboard/store/internal/sidecar"
	"taskboard/store/internal/taskfile"
	"taskboard/store/journal"
)

// conflictTimeout is the maximum time that an edit retries a file that other writers keep modifying.
const conflictTimeout = 5 * time.Second

// transaction is the state of one edit while it is planned and written. All locks are held for its duration.
type transaction struct {
	Request
	dir      string
	encoding format.Encoding
	cache    *cache.Cache
	history  *journal.History
	journal  *journal.Writer
	format   *format.Format
	// isSoleAgent is true if no other agent can be using the directory.
	isSoleAgent bool

	readTransports func(*format.Format) Transports
	// tracksOwnerSource is set once a planned edit has agent.Edit.TracksOwnerSource.
	tracksOwnerSource bool

	// startTime is the timestamp for messages, now is the start of the current attempt, and deadline limits conflict
	// retries.
	startTime, now, deadline time.Time
	fileWriter               *format.Writer
	// getNewestTask memoizes cache.FindNewestTask for one attempt.
	getNewestTask func() *model.Task
	receipt       Receipt
	progress      *progressReporter

	// batch holds the temporary files of the staged changes.
	batch *safefile.Batch
	// writtenCount is the number of the attempt's changes that are on disk.
	writtenCount int
	// hasRecord is true if the attempt has written a write-ahead record.
	hasRecord bool
	// recovery is non-nil if the transaction finishes an interrupted edit.
	recovery *recovery
}

// fileError wraps a write error with the name of the file.
type fileError struct {
	name string
	err  error
}

func (e *fileError) Message() model.Message {
	if errors.Is(e.err, safefile.ErrConflict) {
		return i18n.ErrInFile(e.name, e.err)
	}
	return i18n.ErrWriteFailed(e.name, safefile.UnwrapPathError(e.err))
}

func (e *fileError) Error() string { return e.Message().String() }

func (e *fileError) Unwrap() error { return e.err }

// run plans and writes the edit. It replans on a conflict, provided that no step is written yet and the deadline has
// not passed.
func (tx *transaction) run(ctx context.Context, plan planFunc) error {
	if reason := tx.format.ReadOnlyReason(); !reason.IsZero() {
		return reason.Err()
	}
	if _, sidecarErr := tx.cache.Sidecar(); sidecarErr != nil {
		return i18n.ErrInFile(sidecar.FileName, sidecarErr).Err()
	}
	tx.deadline = time.Now().Add(conflictTimeout)
	for {
		err := tx.runAttempt(ctx, plan)
		conflict, ok := errors.AsType[*fileError](err)
		if !ok || !errors.Is(err, safefile.ErrConflict) || len(tx.receipt.Steps) > 0 || !tx.backOff(ctx) {
			return err
		}
		if err := tx.cache.Refresh([]string{conflict.name}); err != nil {
			return err
		}
	}
}

// planFunc computes the steps and messages of an edit from the cached directory state.
type planFunc func(context.Context, *format.IDAllocator) (*agent.Edit, error)

// planEdit is the planFunc for Request.Edit. The transports adapt the planned steps, which are then validated again.
func (tx *transaction) planEdit(ctx context.Context, allocator *format.IDAllocator) (*agent.Edit, error) {
	planContext := model.Context{
		Graph:                  tx.cache.Graph(),
		FileErrors:             tx.cache.FileErrors(),
		Rules:                  tx.format.Rules(),
		Actor:                  tx.Actor,
		Now:                    tx.now,
		FormatOwner:            tx.format.NormalizeOwner,
		UnsupportedReason:      tx.format.UnsupportedReason,
		ConvertIDs:             tx.cache.MismatchedFormatIDs(),
		IsReservedOwner:        format.IsSentinelOwner,
		IsTransientOwner:       runs.IsName,
		CheckCancelled:         ctx.Err,
		AllocateID:             allocator.AllocateID,
		LookupFormerDependents: tx.listRecordedDependents,
	}
	allocator.ExpectedCount = model.CountCreatedTasks(tx.Edit, planContext)
	transports := tx.readTransports(tx.format)
	if claim, isClaim := tx.Edit.(model.Claim); isClaim {
		claim.ExcludedIDs = transports.ListUnclaimableIDs(tx.buildView(), tx.Actor)
		tx.Edit = claim
	}
	outcome, err := model.Plan(planContext, tx.Edit)
	if err != nil {
		return nil, err
	}
	edit := &agent.Edit{Outcome: outcome, Actor: tx.Actor, AllocateID: allocator.AllocateID}
	if err := transports.PlanNotifications(tx.buildView(), edit); err != nil {
		return nil, err
	}
	tx.tracksOwnerSource = edit.TracksOwnerSource
	return edit, model.ValidateSteps(planContext, edit.Steps)
}

// backOff sleeps for up to 1 ms to let a competing writer finish, and reports whether a retry is allowed.
func (tx *transaction) backOff(ctx context.Context) bool {
	time.Sleep(rand.N(time.Millisecond))
	return ctx.Err() == nil && time.Now().Before(tx.deadline)
}

func (tx *transaction) runAttempt(ctx context.Context, plan planFunc) error {
	tx.now = time.Now()
	if tx.format.IsWritten() {
		return tx.commitCheckboxes(ctx, plan)
	}
	allocator := tx.newIDAllocator()
	edit, err := plan(ctx, allocator)
	if err != nil {
		return err
	}
	changes, err := tx.prepareChanges(ctx, edit.Steps)
	if err != nil {
		return err
	}
	tx.receipt = Receipt{Outcome: edit.Outcome, Serial: rand.Uint64N(1<<53) + 1, Originals: map[model.ID][]byte{}}
	tx.receipt.Steps = nil
	if tx.undoTarget != nil {
		tx.receipt.UndoneSerial = tx.undoTarget.Serial
	}
	if len(changes) == 0 && len(edit.Messages) == 0 && edit.PauseChange == "" {
		return nil
	}
	unlock, err := tx.lockFiles(ctx, changes)
	if err != nil {
		return err
	}
	defer unlock()
	tx.journal.WriteIntent(journal.NewEdit(collectSteps(changes), tx.Actor, tx.now))
	return tx.commit(ctx, changes, allocator, edit.Messages)
}

func (tx *transaction) newIDAllocator() *format.IDAllocator {
	metadata, _ := tx.cache.Sidecar()
	unreadableIDs := tx.cache.FileErrors().IDSet()
	return &format.IDAllocator{
		Dir:           tx.dir,
		Format:        tx.format,
		Now:           tx.now,
		IsSoleWriter:  tx.isSoleAgent,
		Direction:     metadata.Numbering,
		IDs:           tx.cache.IterateIDs,
		GetNewestTask: tx.cache.FindNewestTask,
		IsTaken: func(id model.ID) bool {
			return tx.cache.Graph().Node(id) != nil || unreadableIDs[id] || metadata.Tasks[id] != nil
		},
	}
}

func (tx *transaction) describeDirectory() taskfile.Directory {
	metadata, _ := tx.cache.Sidecar()
	dir := taskfile.Directory{Path: tx.dir, Encoding: tx.encoding, StyleCounts: tx.cache.StyleCounts()}
	dir.UserStatusWords = metadata.MergeStatusNames(tx.StatusNames)
	dir.IsSoleWriter = tx.isSoleAgent || metadata.Numbering == format.IDsAscending
	for _, isAllocatedByTaskboard := range tx.cache.IterateIDs {
		if !isAllocatedByTaskboard {
			dir.IsSoleWriter = false
			break
		}
	}
	return dir
}
