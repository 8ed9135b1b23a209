package store

import (
	"context"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"taskboard/internal/i18n"
	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/store/format"
	"taskboard/store/journal"
)

// commitCheckboxes applies the edit to a written plan, with one atomic replacement of its file. It rejects an edit that
// changes more than whether tasks are completed.
func (tx *transaction) commitCheckboxes(ctx context.Context, plan planFunc) error {
	selector := tx.cache.PlanSelector()
	name, _ := format.SplitFileTag(selector)
	fileErrors := tx.cache.FileErrors()
	if len(fileErrors) > 0 {
		return &model.ValidationError{Rule: model.ReadableFiles, Reason: fileErrors[0].Message()}
	}
	importRequiredErr := format.NewImportRequiredError(tx.dir, selector, i18n.WrittenPlanStoresOnlyCheckboxes)
	if model.CountCreatedTasks(tx.Edit, model.Context{}) > 0 {
		return importRequiredErr
	}
	plannedEdit, err := plan(ctx, tx.newIDAllocator())
	if err != nil {
		return err
	}
	// Inbox messages require the sidecar's outbox. Messages to hook sessions are stored separately, and are not in
	// plannedEdit.Messages.
	steps := plannedEdit.Steps
	if len(plannedEdit.Messages) > 0 || slices.ContainsFunc(steps, tx.requiresImport) {
		return importRequiredErr
	}
	tx.receipt = Receipt{Outcome: plannedEdit.Outcome, Serial: rand.Uint64N(1<<53) + 1}
	tx.receipt.Steps = nil
	var originals map[model.ID][]byte
	if tx.undoTarget != nil {
		tx.receipt.UndoneSerial, originals = tx.undoTarget.Serial, tx.undoTarget.Originals
	}
	if len(steps) == 0 {
		return nil
	}
	raw, err := tx.readIfUnchanged(name)
	if err != nil {
		return err
	}
	edit, err := format.NewReader(tx.encoding, nil).EditCheckboxes(tx.dir, selector, raw, steps, originals)
	if err != nil {
		return err
	}
	tx.journal.WriteIntent(journal.NewEdit(steps, tx.Actor, tx.now))
	if err := safefile.ReplaceIfUnchanged(filepath.Join(tx.dir, name), raw, edit.Contents); err != nil {
		return &fileError{name, err}
	}
	safefile.SyncDir(tx.dir)
	tx.receipt.Steps, tx.receipt.Originals = steps, edit.Originals
	return tx.cache.Refresh([]string{name})
}

// requiresImport reports whether step makes a change that a checkbox cannot store. Only an undo can restore an
// in-progress mark.
func (tx *transaction) requiresImport(step model.Step) bool {
	if step.Before == nil || step.After == nil || !slices.Equal(model.Diff(step.Before, step.After), []model.Field{model.StatusField}) {
		return true
	}
	return step.After.Status != model.Completed && step.After.Status != model.Pending && tx.undoTarget == nil
}
