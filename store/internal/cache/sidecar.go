package cache

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"time"

	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/store/internal/sidecar"
)

func (c *Cache) refreshSidecar(dir *safefile.Dir) []model.ID {
	old := c.sidecarFile
	now := time.Now()
	if current, _ := dir.Stat(sidecar.FileName); current == old.stat && (old.isStatReliable || current == safefile.FileStat{}) {
		return nil
	}
	raw, current, err := dir.Read(sidecar.FileName, nil, sidecar.MaxSize)
	f := fileEntry{stat: current, isStatReliable: current.IsStable(now), checksum: computeChecksum(raw), err: err}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return c.setSidecar(&sidecar.Sidecar{}, fileEntry{})
	case err != nil:
		return c.setSidecar(&sidecar.Sidecar{}, f)
	case old.err == nil && f.checksum == old.checksum:
		c.sidecarFile = f
		return nil
	}
	parsed, err := sidecar.Parse(raw)
	f.err = err
	return c.setSidecar(cmp.Or(parsed, &sidecar.Sidecar{}), f)
}

// setSidecar replaces the cached sidecar, and returns the IDs of the tasks whose metadata changed.
func (c *Cache) setSidecar(metadata *sidecar.Sidecar, f fileEntry) []model.ID {
	changedIDs := sidecar.DiffEntries(c.sidecar, metadata)
	if metadata.IsPaused != c.sidecar.IsPaused { // a pause applies to every task
		changedIDs = slices.AppendSeq(slices.Clip(changedIDs), maps.Keys(c.fileByID))
	}
	c.sidecar = metadata
	c.sidecarFile = f
	return changedIDs
}

// StoreWrittenSidecar caches metadata, which was just written as raw, to avoid parsing it again.
func (c *Cache) StoreWrittenSidecar(metadata *sidecar.Sidecar, raw []byte) {
	c.publishChanges(c.setSidecar(metadata, fileEntry{checksum: computeChecksum(raw), stat: safefile.FileStat{Size: -1}}))
}

func (c *Cache) overlayMetadata(f *fileEntry) *model.Task {
	return c.overlayOrigin(c.sidecar.Overlay(f.ParsedFile, c.lookupStoredTask))
}

func (c *Cache) lookupStoredTask(id model.ID) *model.Task {
	if f := c.fileByID[id]; f != nil {
		return f.Task
	}
	return nil
}

// StorePatchedSidecar is like StoreWrittenSidecar, for an appended patch. The file is not re-read while its stat is
// unchanged, because any other write appends to it or compacts it, and so changes its size.
func (c *Cache) StorePatchedSidecar(metadata *sidecar.Sidecar, size int64) {
	f := fileEntry{stat: safefile.FileStat{Size: -1}}
	if dir, err := safefile.OpenDir(c.dir); err == nil {
		defer dir.Close()
		if stat, _ := dir.Stat(sidecar.FileName); stat.Size == size {
			f = fileEntry{stat: stat, isStatReliable: true}
		}
	}
	c.publishChanges(c.setSidecar(metadata, f))
}
