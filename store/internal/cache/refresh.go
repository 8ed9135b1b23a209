package cache

import (
	"errors"
	"io/fs"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"taskboard/internal/crash"
	"taskboard/internal/i18n"
	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/store/format"
	"taskboard/store/internal/sidecar"
)

// MaxTotalSize is the maximum number of bytes that one refresh reads. It bounds memory usage.
var MaxTotalSize int64 = 512 << 20

const (
	// partialWritePollInterval is how often RefreshWithRetry re-reads a partially written file.
	partialWritePollInterval = 5 * time.Millisecond
	// filesPerBatch is the number of files that a worker goroutine takes at a time.
	filesPerBatch = 32
	// filesPerProgressReport is the number of files between OnProgress calls. Smaller loads are too fast to need
	// progress.
	filesPerProgressReport = 512 * filesPerBatch
)

// RefreshWithRetry scans the directory, and retries partially written files for up to twice WriteGracePeriod.
func (c *Cache) RefreshWithRetry() error {
	err := c.Refresh(nil)
	deadline := time.Now().Add(2 * WriteGracePeriod)
	for err == nil && time.Now().Before(deadline) {
		// Do not wait for a file that has a previous valid parse; use that instead.
		names := slices.DeleteFunc(c.ListPartialWrites(), func(name string) bool { return c.fileByName[name].Task != nil })
		if len(names) == 0 {
			break
		}
		time.Sleep(partialWritePollInterval)
		err = c.Refresh(names)
	}
	return err
}

// Refresh re-reads the named files or, if names is nil, every file whose stat has changed.
func (c *Cache) Refresh(names []string) error { return c.refreshFiles(names, names != nil) }

// RefreshIfChanged re-reads the named files whose stat has changed.
func (c *Cache) RefreshIfChanged(names []string) error { return c.refreshFiles(names, false) }

func (c *Cache) refreshFiles(names []string, force bool) error {
	dir, err := safefile.OpenDir(c.dir)
	if errors.Is(err, fs.ErrNotExist) {
		c.clearEntries()
		return nil
	}
	if err != nil {
		err = safefile.WrapReadError(err)
	} else {
		defer dir.Close()
		err = c.refreshFromDir(dir, names, force)
	}
	c.isScanned = err == nil
	if err != nil {
		return i18n.ErrInFile(c.dir, err).Err()
	}
	return nil
}

func (c *Cache) clearEntries() {
	c.exists = false
	c.isScanned = false
	c.markerFormat = format.DetectByMarkerFiles(c.dir)
	c.scanGeneration++
	c.publishChanges(slices.Concat(c.setPlanFile(nil), c.removeUnscannedEntries(), c.setSidecar(&sidecar.Sidecar{}, fileEntry{})))
}

func (c *Cache) mayContainTasks(name string) bool {
	return c.planSelector == "" && format.GetJSONStem(name) != "" || c.isPlanCandidate(name)
}

func (c *Cache) refreshFromDir(dir *safefile.Dir, names []string, force bool) (err error) {
	isFullScan := names == nil || !c.isScanned
	if isFullScan || slices.ContainsFunc(names, format.IsMarkerFile) {
		c.markerFormat = format.DetectByMarkerFiles(c.dir)
	}
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !c.mayContainTasks(name) })
	if isFullScan {
		names, err = dir.ListNames(c.mayContainTasks, format.MaxTasks)
		if err != nil {
			return err
		} else if len(names) > format.MaxTasks {
			return i18n.ErrTooManyFiles(format.MaxTasks).Err()
		}
		c.scanGeneration++
	}
	var planNames []string
	names = slices.DeleteFunc(names, func(name string) bool {
		if c.isPlanCandidate(name) {
			planNames = append(planNames, name)
		}
		return c.isPlanCandidate(name)
	})
	entries, err := c.readEntries(dir, names, force && !isFullScan)
	if err != nil {
		return err
	}
	c.exists = true
	changedIDs := c.storeEntries(entries)
	if isFullScan {
		changedIDs = append(changedIDs, c.removeUnscannedEntries()...)
	}
	changedIDs = append(changedIDs, c.refreshPlan(dir, planNames, isFullScan)...)
	// The sidecar is written before the task files that it describes, so it must be read after them.
	c.publishChanges(append(changedIDs, c.refreshSidecar(dir)...))
	return nil
}

// readEntries reads the named files on up to GOMAXPROCS goroutines. The entry for an unchanged file is nil.
func (c *Cache) readEntries(dir *safefile.Dir, names []string, force bool) ([]*fileEntry, error) {
	entries := make([]*fileEntry, len(names))
	var nextIndex, totalBytes atomic.Int64
	readBatches := func() {
		r := fileReader{decoder: format.NewReader(c.encoding, c.formatOverride), dir: dir, totalBytes: &totalBytes}
		for {
			end := int(nextIndex.Add(filesPerBatch))
			if end-filesPerBatch >= len(names) {
				break
			}
			r.now = time.Now()
			for i := end - filesPerBatch; i < min(end, len(names)) && totalBytes.Load() <= MaxTotalSize; i++ {
				old := c.fileByName[names[i]]
				entries[i] = r.readEntry(names[i], old, force)
				if old != nil {
					old.scanGeneration = c.scanGeneration
				}
			}
			c.reportProgress(end, len(names))
		}
		c.readCount.Add(r.readCount)
	}
	var workers sync.WaitGroup
	var panics crash.PanicRecorder
	for range min(runtime.GOMAXPROCS(0)-1, len(names)/filesPerBatch) {
		workers.Go(func() { panics.Capture(readBatches) })
	}
	readBatches()
	workers.Wait()
	panics.Repanic()
	if totalBytes.Load() > MaxTotalSize {
		return nil, i18n.ErrDirectoryTooLarge(MaxTotalSize).Err()
	}
	return entries, nil
}

func (c *Cache) reportProgress(readCount, totalCount int) {
	if readCount%filesPerProgressReport == 0 {
		for _, l := range c.listeners {
			l.OnProgress(min(readCount, totalCount), totalCount)
		}
	}
}

// publishChanges sends the new states of changedIDs to the graph and to every listener.
func (c *Cache) publishChanges(changedIDs []model.ID) {
	if !maps.Equal(c.statusNames, c.sidecar.StatusNames) {
		c.statusNames = c.sidecar.StatusNames
		changedIDs = append(changedIDs, c.listCustomStatusIDs()...)
	}
	changedIDs = append(changedIDs, c.listChangedGroups(changedIDs)...)
	isInitialLoad := c.changeCount == 0
	c.changeCount += len(changedIDs)
	if c.graph == nil && len(c.listeners) == 0 {
		return
	}
	var changes []model.Change
	if isInitialLoad {
		changes = c.ListAllAsChanges()
	} else {
		changes = c.buildChanges(changedIDs)
	}
	if c.graph != nil && len(changes) > 0 {
		c.graph.Apply(changes...)
	}
	for _, l := range c.listeners {
		l.OnChange(changes)
	}
}

// buildChanges returns one change per distinct ID. An ID is repeated in ids if both its file and its sidecar entry
// changed, and listeners count every change.
func (c *Cache) buildChanges(ids []model.ID) []model.Change {
	seen := make(map[model.ID]bool, len(ids))
	changes := make([]model.Change, 0, len(ids))
	for _, id := range ids {
		if !seen[id] {
			seen[id] = true
			changes = append(changes, model.Change{ID: id, Task: c.Task(id)})
		}
	}
	return changes
}
