package cache

import (
	"cmp"
	"strings"

	"taskboard/model"
)

// storeEntries replaces cached entries with the non-nil elements of entries, and returns the affected task IDs.
func (c *Cache) storeEntries(entries []*fileEntry) (changedIDs []model.ID) {
	isInitialLoad := c.fileByName == nil
	if isInitialLoad {
		c.fileByName = make(map[string]*fileEntry, len(entries))
		c.fileByID = make(map[model.ID]*fileEntry, len(entries))
		changedIDs = make([]model.ID, 0, len(entries))
	}
	for _, f := range entries {
		if f != nil {
			changedIDs = c.replaceEntry(c.fileByName[f.name], f, changedIDs)
		}
	}
	return changedIDs
}

func (c *Cache) removeUnscannedEntries() (changedIDs []model.ID) {
	for _, f := range c.fileByName {
		if f.scanGeneration != c.scanGeneration && f != c.planFile {
			changedIDs = c.replaceEntry(f, &fileEntry{name: f.name, isRemoved: true}, changedIDs)
		}
	}
	return changedIDs
}

// replaceEntry replaces old, which may be nil, with f, and appends the affected task IDs to changedIDs.
func (c *Cache) replaceEntry(old, f *fileEntry, changedIDs []model.ID) []model.ID {
	if old != nil {
		delete(c.filesWithErrors, old)
		if old.hasUsableTask() {
			c.updateCounters(old, -1)
			c.unregisterID(old)
		}
	}
	if f.isRemoved {
		delete(c.fileByName, f.name)
		f = &fileEntry{}
	} else {
		f.scanGeneration = c.scanGeneration
		c.fileByName[f.name] = f
	}
	if f.err != nil {
		c.filesWithErrors[f] = true
	}
	if f.hasUsableTask() {
		c.updateCounters(f, 1)
		c.registerID(f)
	}
	if old != nil && old.Task == f.Task && old.hasUsableTask() == f.hasUsableTask() {
		return changedIDs
	}
	if old != nil && old.Task != nil && (f.Task == nil || f.Task.ID != old.Task.ID) {
		changedIDs = append(changedIDs, old.Task.ID)
	}
	if f.Task != nil {
		changedIDs = append(changedIDs, f.Task.ID)
	}
	return changedIDs
}

// updateCounters adds delta, which is 1 or -1, to the counters that f contributes to.
func (c *Cache) updateCounters(f *fileEntry, delta int) {
	c.fileCountByFormat[f.Format] += delta
	c.styleCounts.Add(f.Style, delta)
}

// registerID maps f's task ID to f, unless a duplicate with the same ID has precedence.
func (c *Cache) registerID(f *fileEntry) {
	duplicate := c.fileByID[f.Task.ID]
	if duplicate != nil && duplicate.hasPrecedenceOver(f) {
		c.filesWithErrors[f] = true
		return
	}
	if duplicate != nil {
		c.filesWithErrors[duplicate] = true
	}
	c.fileByID[f.Task.ID] = f
}

// hasPrecedenceOver prefers an unfinished task, so that no dependent is unblocked by mistake, and then the shorter file
// name.
func (f *fileEntry) hasPrecedenceOver(duplicate *fileEntry) bool {
	isCompleted := f.Task.Status == model.Completed
	if isDuplicateCompleted := duplicate.Task.Status == model.Completed; isCompleted != isDuplicateCompleted {
		return isDuplicateCompleted
	}
	return cmp.Or(len(f.name)-len(duplicate.name), strings.Compare(f.name, duplicate.name)) < 0
}

func (c *Cache) unregisterID(f *fileEntry) {
	if c.fileByID[f.Task.ID] != f {
		return
	}
	delete(c.fileByID, f.Task.ID)
	for duplicate := range c.filesWithErrors {
		if duplicate.hasUsableTask() && duplicate.Task.ID == f.Task.ID && c.fileByID[f.Task.ID] != duplicate {
			c.registerID(duplicate)
		}
	}
}
