// Package cache holds the last-read state of a task directory: each file, the task for each ID, and the file errors. It
// re-reads only the files that have changed.
package cache

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"taskboard/internal/i18n"
	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/store/format"
	"taskboard/store/internal/sidecar"
	"taskboard/store/internal/taskfile"
)

// Listener receives notifications from a Cache. Its methods are called with the cache locked.
type Listener interface {
	// OnChange is called after every read, with the new state of each changed task.
	OnChange([]model.Change)
	// OnProgress is called during a read of many files, possibly from several goroutines.
	OnProgress(readCount, totalCount int)
}

// Cache is the in-memory state of one directory. Callers must hold its lock, which an edit also holds across its
// writes.
type Cache struct {
	sync.Mutex
	dir      string
	encoding format.Encoding
	// formatOverride is the format set by the user or implied by the directory's path, or nil.
	formatOverride *format.Format
	// planSelector, if non-empty, selects the only file to read.
	planSelector string
	listeners    []Listener
	readCount    atomic.Int64

	exists bool
	// isScanned is true if the last attempt to read the directory succeeded.
	isScanned  bool
	fileByName map[string]*fileEntry
	fileByID   map[model.ID]*fileEntry
	// filesWithErrors is the set of files with a read error or a duplicate ID.
	filesWithErrors   map[*fileEntry]bool
	fileCountByFormat map[*format.Format]int
	// markerFormat is the format detected from marker files in and next to the directory.
	markerFormat *format.Format
	styleCounts  taskfile.StyleCounts
	// planFile is the single-file plan in use, or nil. planCandidates lists the file names that qualify.
	planFile       *fileEntry
	planCandidates []string
	// statusNames is the sidecar's StatusNames at the last publishChanges.
	statusNames map[model.Status]string
	sidecar     *sidecar.Sidecar
	// sidecarFile holds the sidecar's file stat and read error.
	sidecarFile fileEntry
	origins     originState
	// scanGeneration is incremented by each full directory scan.
	scanGeneration uint32
	// graph is built lazily.
	graph       *model.Graph
	changeCount int
}

// New returns an empty cache for dir, which need not exist. A non-empty planSelector restricts it to one single-file
// plan; otherwise such a plan is read only if dir has no task files.
func New(dir, planSelector string, taskFormat *format.Format, encoding format.Encoding) *Cache {
	if pathFormat := format.DetectByPath(dir); taskFormat == nil || !pathFormat.ReadOnlyReason().IsZero() {
		taskFormat = pathFormat // the user cannot override a read-only location
	}
	return &Cache{
		styleCounts:       taskfile.StyleCounts{},
		dir:               dir,
		planSelector:      planSelector,
		encoding:          encoding,
		formatOverride:    taskFormat,
		sidecar:           &sidecar.Sidecar{},
		filesWithErrors:   map[*fileEntry]bool{},
		fileCountByFormat: map[*format.Format]int{},
	}
}

// WithLock calls fn with the lock held, and releases the lock even if fn panics.
func (c *Cache) WithLock(fn func()) {
	c.Lock()
	defer c.Unlock()
	fn()
}

// AddListener sends l the cached tasks, then notifies it of each read until ctx is done. It acquires the lock.
func (c *Cache) AddListener(ctx context.Context, l Listener) {
	c.WithLock(func() {
		if c.fileByName != nil {
			l.OnChange(c.ListAllAsChanges())
		}
		c.listeners = append(c.listeners, l)
	})
	context.AfterFunc(ctx, func() {
		c.WithLock(func() { c.listeners = slices.DeleteFunc(c.listeners, func(other Listener) bool { return other == l }) })
	})
}

// FileReadCount returns the number of task file reads. It does not require the lock.
func (c *Cache) FileReadCount() int64 { return c.readCount.Load() }

// Exists reports whether the directory existed at the last read.
func (c *Cache) Exists() bool { return c.exists }

// ChangeCount returns the number of task changes that the cache has observed.
func (c *Cache) ChangeCount() int { return c.changeCount }

// Sidecar returns the metadata file, and its read or parse error, if any.
func (c *Cache) Sidecar() (*sidecar.Sidecar, error) { return c.sidecar, c.sidecarFile.err }

// Task returns the task with this id, or nil.
func (c *Cache) Task(id model.ID) *model.Task {
	if f := c.fileByID[id]; f != nil {
		return c.overlayMetadata(c.resolveStatusName(f))
	}
	return c.planTasks()[id]
}

// resolveStatusName returns f, or a copy with a custom status mapped through the sidecar's StatusNames.
func (c *Cache) resolveStatusName(f *fileEntry) *fileEntry {
	if f.Task.Status.IsKnown() {
		return f
	}
	for status, statusName := range c.sidecar.StatusNames {
		if model.NormalizeKey(statusName) == model.NormalizeKey(string(f.Task.Status)) {
			resolved := *f
			resolved.Task = new(*f.Task)
			resolved.Task.Status = status
			return &resolved
		}
	}
	return f
}

// listCustomStatusIDs returns the IDs of the tasks whose status is not a built-in name.
func (c *Cache) listCustomStatusIDs() (ids []model.ID) {
	for id, f := range c.fileByID {
		if !f.Task.Status.IsKnown() {
			ids = append(ids, id)
		}
	}
	return ids
}

// ListAllAsChanges returns one change per task, relative to an empty graph.
func (c *Cache) ListAllAsChanges() []model.Change {
	changes := make([]model.Change, 0, len(c.fileByID)+len(c.planTasks()))
	for _, f := range c.fileByID {
		changes = append(changes, model.Change{ID: f.Task.ID, Task: c.overlayMetadata(c.resolveStatusName(f))})
	}
	for id, t := range c.planTasks() {
		changes = append(changes, model.Change{ID: id, Task: t})
	}
	return changes
}

// Graph returns the dependency graph. The cache owns it and keeps it up to date.
func (c *Cache) Graph() *model.Graph {
	if c.graph == nil {
		c.graph = &model.Graph{}
		c.graph.Apply(c.ListAllAsChanges()...)
	}
	c.graph.SetPaused(c.sidecar.IsPaused)
	return c.graph
}

// DetachGraph transfers ownership of the current graph to the caller.
func (c *Cache) DetachGraph() { c.graph = nil }

// FileErrors returns the errors of the unusable files, sorted by file name.
func (c *Cache) FileErrors() model.FileErrors {
	fileErrors := c.listSkippedFileErrors()
	if c.sidecarFile.err != nil {
		fileErrors = append(fileErrors, model.FileError{Kind: model.Unreadable, File: sidecar.FileName, Cause: i18n.FromError(c.sidecarFile.err)})
	}
	for f := range c.filesWithErrors {
		switch primary := c.fileByID[f.taskID()]; {
		case f.isBeingWritten:
		case f.err != nil:
			fileErrors = append(fileErrors, model.FileError{Kind: model.Unreadable, File: f.name, ID: f.taskID(), Cause: i18n.FromError(f.err)})
		case primary != f:
			cause := i18n.ErrFileDuplicateID(string(f.taskID()), primary.name)
			fileErrors = append(fileErrors, model.FileError{Kind: model.DuplicateID, File: f.name, ID: f.taskID(), Cause: cause})
		}
	}
	slices.SortStableFunc(fileErrors, func(a, b model.FileError) int { return model.ID(a.File).Compare(model.ID(b.File)) })
	return fileErrors
}

// ListPartialWrites returns the names of the files that were last read during a write.
func (c *Cache) ListPartialWrites() (names []string) {
	for f := range c.filesWithErrors {
		if f.isBeingWritten {
			names = append(names, f.name)
		}
	}
	return names
}

// IsBeingWritten reports whether task id's file is partially written, so that the cache holds its last valid state.
func (c *Cache) IsBeingWritten(id model.ID) bool {
	f := c.fileByID[id]
	if c.planTasks()[id] != nil {
		f = c.planFile
	}
	return f != nil && f.isBeingWritten
}

// IsUnreadable reports whether id has a file that cannot be parsed into a task.
func (c *Cache) IsUnreadable(id model.ID) bool {
	if f := c.planFile; f != nil && c.planTasks()[id] == nil {
		return f.err != nil || f.plan.FileErrors.FindByID(id) != nil
	}
	for f := range c.filesWithErrors {
		if f.taskID() == id {
			return c.fileByID[id] == nil
		}
	}
	return false
}

// HasFile reports whether the named file existed at the last read.
func (c *Cache) HasFile(name string) bool { return c.fileByName[name] != nil }

// IterateIDs yields the ID of every file, readable or not, and whether taskboard allocated it.
func (c *Cache) IterateIDs(yield func(model.ID, bool) bool) {
	for _, f := range c.fileByName {
		if id := f.taskID(); id != "" && !yield(id, c.sidecar.IsAllocated(id, f.Task)) {
			return
		}
	}
}

// StyleCounts returns the number of files that use each style. The cache owns the result.
func (c *Cache) StyleCounts() taskfile.StyleCounts { return c.styleCounts }

// FindNewestTask returns the most recently modified task in the directory's format, or nil.
func (c *Cache) FindNewestTask() (newest *model.Task) {
	taskFormat := c.Format()
	for _, f := range c.fileByID {
		t := f.Task
		if f.Format == taskFormat && (newest == nil || cmp.Or(t.ModTime.Compare(newest.ModTime), t.ID.Compare(newest.ID)) > 0) {
			newest = t
		}
	}
	return newest
}

// ReadIfUnchanged reads the named file, and reports whether its contents match the cached checksum.
func (c *Cache) ReadIfUnchanged(name string) (raw []byte, unchanged bool) {
	f, maxSize := c.fileByName[name], int64(taskfile.MaxSize)
	if f == c.planFile {
		maxSize = format.MaxPlanFileSize
	}
	raw, err := safefile.ReadFile(c.dir, name, maxSize)
	return raw, err == nil && f != nil && f.err == nil && f.checksum == computeChecksum(raw)
}
