package store

import (
	"maps"
	"os"
	"path/filepath"

	"taskboard/internal/agent"
	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/store/format"
	"taskboard/store/internal/sidecar"
)

// writeSidecar applies c, which may be nil, and returns the function that restores previous. It also makes the
// write-ahead record durable.
func (tx *transaction) writeSidecar(previous *sidecar.Sidecar, c *sidecarChange) (restore func() error, err error) {
	if c != nil && (tx.EditCache == nil || !c.canAppend(previous)) {
		return func() error { return tx.saveSidecar(previous) }, tx.saveSidecar(tx.applySidecarChange(previous, c))
	}
	if tx.hasRecord {
		safefile.SyncDir(tx.dir)
	}
	if c == nil {
		return func() error { return nil }, nil
	}
	inverse := previous.InvertPatch(c.entries)
	return func() error { return tx.applySidecarPatch(inverse) }, tx.applySidecarPatch(c.entries)
}

// sidecarChange is the modification that an edit makes to the sidecar.
type sidecarChange struct {
	settings sidecar.Settings
	entries  sidecar.Patch
	messages []agent.Message
}

// canAppend reports whether c can be stored as a single patch line appended to previous.
func (c *sidecarChange) canAppend(previous *sidecar.Sidecar) bool {
	if !previous.IsPatchable() {
		return false
	}
	isSameFormat := c.settings.Format == previous.Format && c.settings.Numbering == previous.Numbering
	return isSameFormat && c.settings.IsPaused == previous.IsPaused && maps.Equal(c.settings.StatusNames, previous.StatusNames) && len(c.messages) == 0
}

// buildSidecarChange returns the sidecar modification for changes and messages, or nil if there is none.
func (tx *transaction) buildSidecarChange(previous *sidecar.Sidecar, changes []fileChange, allocator *format.IDAllocator, messages []agent.Message) *sidecarChange {
	settings := previous.Settings
	settings.Numbering = allocator.Direction
	settings.StatusNames = previous.MergeStatusNames(tx.StatusNames)
	if change := tx.receipt.PauseChange; change != "" {
		settings.IsPaused = change == model.PauseStarted
	}
	isModified := settings.IsPaused != previous.IsPaused || len(messages) > 0 || !maps.Equal(settings.StatusNames, previous.StatusNames)
	entries := sidecar.Patch{}
	for _, c := range changes {
		id := c.step.ID
		oldEntry, hasEntry := entries[id]
		if !hasEntry {
			oldEntry = previous.Tasks[id]
		}
		change := sidecar.Change{Step: c.step, Time: tx.now, IsAllocated: allocator.HasAllocated(id), HasNativePriority: c.hasNativePriority, TracksOwnerSource: tx.tracksOwnerSource}
		entry, hasChanged := sidecar.UpdateEntry(oldEntry, change, tx.cache.Graph())
		entries[id] = entry
		isModified = isModified || hasChanged
		if c.step.Before == nil || c.step.After == nil {
			settings.Format = tx.format.Name
		}
	}
	if !isModified {
		return nil
	}
	return &sidecarChange{settings: settings, entries: entries, messages: messages}
}

func (tx *transaction) applySidecarChange(previous *sidecar.Sidecar, c *sidecarChange) *sidecar.Sidecar {
	updatedMetadata := previous.Clone()
	updatedMetadata.Settings = c.settings
	updatedMetadata.Messages = updatedMetadata.Messages.Enqueue(c.messages)
	skippedIDs := tx.cache.FileErrors().IDSet()
	for id, entry := range c.entries {
		skippedIDs[id] = true
		updatedMetadata.Tasks[id] = entry
		if entry == nil {
			delete(updatedMetadata.Tasks, id)
		}
	}
	updatedMetadata.Reconcile(tx.cache.Graph(), skippedIDs)
	return updatedMetadata
}

func (tx *transaction) saveSidecar(metadata *sidecar.Sidecar) error {
	raw, err := metadata.Encode()
	if err != nil {
		return err
	}
	path := filepath.Join(tx.dir, sidecar.FileName)
	if raw == nil {
		err = safefile.RunOp("remove", path, func() error { return safefile.RemoveIfExists(path) })
	} else {
		err = safefile.Overwrite(path, raw)
	}
	if err != nil {
		return err
	}
	safefile.SyncDir(tx.dir) // after a power failure, no task file may be newer than the sidecar
	if tx.EditCache != nil {
		metadata.SetFileSize(len(raw))
	}
	tx.cache.StoreWrittenSidecar(metadata, raw)
	return nil
}

func (tx *transaction) applySidecarPatch(patch sidecar.Patch) error {
	current, _ := tx.cache.Sidecar()
	if !current.IsPatchable() { // the sidecar was re-read or reached its compaction size after the patch being rolled back
		return tx.saveSidecar(tx.applySidecarChange(current, &sidecarChange{settings: current.Settings, entries: patch}))
	}
	patched, size, err := current.AppendPatch(patch, tx.appendToSidecar)
	if err == nil {
		tx.cache.StorePatchedSidecar(patched, size)
	}
	return err
}

func (tx *transaction) appendToSidecar(line []byte) error {
	if err := safefile.AppendLine(tx.dir, sidecar.FileName, line); err != nil {
		return err
	}
	f, err := os.OpenFile(filepath.Join(tx.dir, sidecar.FileName), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer f.Close()
	return safefile.RunOp("sync", f.Name(), func() error { return safefile.Sync(f) })
}
