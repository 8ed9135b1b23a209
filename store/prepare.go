package store

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"sync"
	"time"

	"taskboard/internal/i18n"
	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/store/format"
	"taskboard/store/internal/taskfile"
	"taskboard/store/journal"
)

// fileChange is a step encoded as file contents. oldContents is nil for a new file, and newContents for a deleted one.
type fileChange struct {
	step                     model.Step
	name                     string
	oldContents, newContents []byte
	// access is the mode and owner to give a new file, or those of a deleted file. It may be nil.
	access            *safefile.Permissions
	hasNativePriority bool
	isWritten         bool
	// staged, if non-nil, holds newContents in a temporary file.
	staged *safefile.StagedFile
}

func collectSteps(changes []fileChange) []model.Step {
	steps := make([]model.Step, len(changes))
	for i, c := range changes {
		steps[i] = c.step
	}
	return steps
}

// prepareChanges encodes every step before any file is written, so that an encoding error aborts the whole edit.
func (tx *transaction) prepareChanges(ctx context.Context, steps []model.Step) ([]fileChange, error) {
	if len(steps) == 0 {
		return nil, nil
	}
	tx.fileWriter = format.NewWriter(tx.format, tx.describeDirectory(), tx.now)
	tx.getNewestTask = sync.OnceValue(tx.cache.FindNewestTask)
	changes := make([]fileChange, len(steps))
	latestByID := map[model.ID]*fileChange{}
	for i, step := range steps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		tx.progress.update(i18n.EditProgressPreparing, i, len(steps))
		c, err := tx.prepareChange(step, latestByID[step.ID])
		if err != nil {
			return nil, err
		}
		changes[i] = c
		latestByID[step.ID] = &changes[i]
	}
	return changes, nil
}

// prepareChange encodes step. previous is this edit's preceding change to the same task, or nil.
func (tx *transaction) prepareChange(step model.Step, previous *fileChange) (c fileChange, err error) {
	if step.Before == nil {
		return tx.prepareNewFile(step)
	}
	c = fileChange{step: step, name: step.Before.File}
	if previous != nil {
		c.name = previous.name
		c.oldContents = previous.newContents
	} else {
		c.oldContents, err = tx.readIfUnchanged(c.name)
	}
	if err != nil {
		return c, err
	}
	if step.After == nil {
		c.access = safefile.GetPermissions(filepath.Join(tx.dir, c.name))
		return c, nil
	}
	encodedStep := format.EncodeStep(step)
	return c.withContents(tx.fileWriter.PatchFile(c.oldContents, tx.findOriginalContents(step.ID), encodedStep))
}

func (tx *transaction) prepareNewFile(step model.Step) (c fileChange, err error) {
	c.step = step
	writer, templateTask := tx.selectWriterAndTemplate(step.After)
	c.name, err = writer.BuildFileName(step.After, templateTask)
	if err != nil {
		return c, err
	}
	if _, err := os.Lstat(filepath.Join(tx.dir, c.name)); err == nil && tx.cache.HasFile(c.name) {
		return c, i18n.WithFileName(c.name, i18n.ErrFileExists).Err()
	}
	var template []byte
	if templateTask != nil {
		template, err = tx.readIfUnchanged(templateTask.File)
		if err != nil {
			return c, err
		}
		if access := safefile.GetPermissions(filepath.Join(tx.dir, templateTask.File)); access != nil && access.Mode&0o200 != 0 {
			c.access = access
		}
	}
	encodedTask := *format.EncodeTask(step.After)
	encodedTask.File = c.name
	deletedFile := tx.findDeletedFile(step.After)
	c.access = cmp.Or(deletedFile.Permissions, c.access)
	if predecessor := tx.cache.Task(step.After.Predecessor); predecessor != nil {
		c.access = safefile.GetPermissions(filepath.Join(tx.dir, predecessor.File))
	}
	if deletedFile.Contents != nil {
		return c.withContents(writer.RestoreFile(deletedFile.Contents, &encodedTask))
	}
	return c.withContents(writer.BuildFile(template, &encodedTask))
}

// selectWriterAndTemplate returns the writer for t's new file, and the task whose layout it copies, or nil. A restored
// task keeps its original format, which may no longer be detectable in the directory.
func (tx *transaction) selectWriterAndTemplate(t *model.Task) (writer *format.Writer, templateTask *model.Task) {
	writer = tx.fileWriter
	if writer.UsesSiblingTemplate() {
		templateTask = tx.getNewestTask()
	}
	if t.File == "" {
		return writer, templateTask
	}
	taskFormat := inferFormat(t)
	if taskFormat == nil || tx.format.CanRead(taskFormat) || tx.format == format.Unknown && templateTask != nil {
		return writer, templateTask
	}
	if tx.getNewestTask() == nil {
		tx.format = taskFormat
	}
	return format.NewWriter(taskFormat, taskfile.Directory{Encoding: tx.encoding}, tx.now), nil
}

// inferFormat returns the format that matches t's ID and file name, or nil.
func inferFormat(t *model.Task) *format.Format {
	probe := &model.Task{ID: t.ID, Subject: "?", Status: model.Pending}
	for _, candidate := range format.ListMenuFormats() {
		written, _ := format.NewWriter(candidate, taskfile.Directory{}, time.Time{}).BuildFile(nil, probe)
		parsed, _ := format.NewReader(format.Encoding{}, nil).Read(t.File, written.Contents)
		if parsed.Format == candidate && (t.HasBlocks || !parsed.Task.HasBlocks) {
			return candidate
		}
	}
	return nil
}

// findDeletedFile returns the saved contents and permissions of t's deleted file, or the zero value.
func (tx *transaction) findDeletedFile(t *model.Task) journal.DeletedFile {
	switch {
	case tx.recovery != nil:
		return tx.recovery.record.Sources[t.ID]
	case tx.undoTarget != nil:
		return journal.DeletedFile{Contents: tx.undoTarget.Originals[t.ID], Permissions: tx.undoTarget.Permissions[t.ID]}
	case t.File != "":
		return tx.history.FindDeletedFile(t.ID)
	}
	return journal.DeletedFile{}
}

// addChange appends c's step, with the contents, and for a deletion the permissions, needed to revert it.
func (r *Receipt) addChange(c fileChange) {
	r.Steps = append(r.Steps, c.step)
	id := c.step.ID
	if _, hasOriginal := r.Originals[id]; !hasOriginal && c.oldContents != nil {
		r.Originals[id] = c.oldContents
	}
	if c.newContents != nil {
		return
	}
	if r.Permissions == nil {
		r.Permissions = map[model.ID]*safefile.Permissions{}
	}
	r.Permissions[id] = c.access
}

// listRecordedDependents maps each of blockers to the tasks whose removed edge to it is recorded only in the history.
func (tx *transaction) listRecordedDependents(blockers []model.ID) map[model.ID][]model.ID {
	return tx.history.FindFormerDependents(tx.cache.Graph().Task, blockers)
}

func (c fileChange) withContents(written taskfile.EncodedFile, err error) (fileChange, error) {
	if err != nil {
		return c, i18n.ErrInFile(c.name, err).Err()
	}
	c.newContents = written.Contents
	c.hasNativePriority = written.HasPriority
	if c.step.Before == nil {
		c.step.After = withStoredFields(c.step.After, written.Task)
	} else if written.Task.Extra != c.step.After.Extra {
		// Removing a link, or a format's own bookkeeping, changes keys that Task does not model.
		c.step.After = new(*c.step.After)
		c.step.After.Extra = written.Task.Extra
	}
	return c, nil
}

// findOriginalContents returns the contents of task id's file before the edit being undone, or nil.
func (tx *transaction) findOriginalContents(id model.ID) []byte {
	switch {
	case tx.recovery != nil:
		return tx.recovery.record.Sources[id].Contents
	case tx.undoTarget != nil:
		return tx.undoTarget.Originals[id]
	}
	return nil
}

// readIfUnchanged returns the named file's contents, or a conflict error if they have changed since the edit was
// planned.
func (tx *transaction) readIfUnchanged(name string) ([]byte, error) {
	raw, unchanged := tx.cache.ReadIfUnchanged(name)
	if !unchanged {
		return nil, &fileError{name, safefile.ErrConflict}
	}
	return raw, nil
}

// withStoredFields returns a copy of the new task t with the format-dependent fields taken from stored, the task as
// written to its file.
func withStoredFields(t, stored *model.Task) *model.Task {
	merged := *t
	merged.File = stored.File
	merged.Description = stored.Description
	merged.Extra = stored.Extra
	merged.HasBlocks = stored.HasBlocks
	merged.Blocks = stored.Blocks
	merged.ActiveForm = stored.ActiveForm
	return &merged
}
