package cache

import (
	"cmp"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"taskboard/internal/i18n"
	"taskboard/internal/mdplan"
	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/store/format"
	"taskboard/store/internal/taskfile"
)

// PlanSelector returns the single-file plan that the cache is restricted to, or "".
func (c *Cache) PlanSelector() string { return c.planSelector }

// WrittenPlan returns the parsed form of the open written plan, or nil.
func (c *Cache) WrittenPlan() *mdplan.Plan {
	if c.planTasks() == nil {
		return nil
	}
	return c.planFile.plan.WrittenPlan
}

func (c *Cache) isPlanCandidate(name string) bool {
	if c.planSelector == "" {
		return format.IsPlanFileName(name)
	}
	selectedName, _ := format.SplitFileTag(c.planSelector)
	return name == selectedName
}

// refreshPlan reads the single-file plan, if any, and returns the affected task IDs. changedNames lists the candidate
// files that may have changed.
func (c *Cache) refreshPlan(dir *safefile.Dir, changedNames []string, isFullScan bool) []model.ID {
	if isFullScan {
		c.planCandidates = nil
	}
	c.planCandidates = append(c.planCandidates, changedNames...)
	slices.Sort(c.planCandidates)
	c.planCandidates = slices.Compact(c.planCandidates)
	name := c.findLatestPlan(dir)
	if name == "" {
		return c.setPlanFile(nil)
	}
	old := c.planFile
	if old != nil && old.name != name {
		old = nil
	}
	r := fileReader{decoder: format.NewReader(c.encoding, c.formatOverride), dir: dir, totalBytes: new(atomic.Int64), now: time.Now()}
	f, changed := r.readContents(name, old, !isFullScan && slices.Contains(changedNames, name), format.MaxPlanFileSize)
	c.readCount.Add(r.readCount)
	if f == nil {
		f = old
	}
	if changed && f.err == nil {
		f.plan, f.err = r.decoder.ReadPlanFile(c.dir, cmp.Or(c.planSelector, name), r.buffer)
	}
	if changed && f.err != nil {
		r.handleReadError(f, old, old != nil && old.plan != nil || errors.Is(f.err, taskfile.ErrTruncated))
	}
	return c.setPlanFile(f)
}

// findLatestPlan returns the most recently modified plan candidate, or "" if the directory has task files.
func (c *Cache) findLatestPlan(dir *safefile.Dir) (latestPlanName string) {
	if len(c.fileByID) > 0 {
		return ""
	}
	var latestModTime int64
	c.planCandidates = slices.DeleteFunc(c.planCandidates, func(name string) bool {
		stat, err := dir.Stat(name)
		if err == nil && (latestPlanName == "" || stat.ModTime > latestModTime) {
			latestPlanName = name
			latestModTime = stat.ModTime
		}
		return err != nil
	})
	return latestPlanName
}

// setPlanFile replaces the plan file with f, which may be nil. An unchanged task keeps its pointer and modification
// time.
func (c *Cache) setPlanFile(f *fileEntry) (changedIDs []model.ID) {
	old := c.planFile
	before := c.planTasks()
	if f != nil && f.isRemoved {
		f = nil
	}
	if old != nil {
		c.replaceEntry(old, &fileEntry{name: old.name, isRemoved: true}, nil)
	}
	if f != nil {
		c.replaceEntry(nil, f, nil)
	}
	c.planFile = f
	after := c.planTasks()
	if old != nil && f != nil && old.plan == f.plan && len(before) == len(after) {
		return nil
	}
	isSameContext := before != nil && after != nil && old.plan.Context == f.plan.Context
	for id, t := range after {
		if previous := before[id]; isSameContext && model.Equal(previous, t) && previous.ExternalBlocker == t.ExternalBlocker && previous.IsHidden == t.IsHidden {
			after[id] = previous
			continue
		}
		t.ModTime = time.Unix(0, f.stat.ModTime)
		changedIDs = append(changedIDs, id)
	}
	for id := range before {
		if after[id] == nil {
			changedIDs = append(changedIDs, id)
		}
	}
	return changedIDs
}

// planTasks returns the tasks of the single-file plan, or nil.
func (c *Cache) planTasks() map[model.ID]*model.Task {
	if f := c.planFile; f != nil && f.plan != nil && (f.err == nil || f.isBeingWritten) {
		return f.plan.Tasks
	}
	return nil
}

// listSkippedFileErrors returns errors for the entries skipped in the single-file plan or, if there are no tasks, for
// the files skipped in the directory.
func (c *Cache) listSkippedFileErrors() (fileErrors model.FileErrors) {
	if c.planTasks() != nil {
		return slices.Clone(c.planFile.plan.FileErrors)
	}
	if len(c.fileByID) > 0 {
		return nil
	}
	for _, f := range c.fileByName {
		if f.skipReason != nil {
			fileErrors = append(fileErrors, model.FileError{Kind: model.Unreadable, File: f.name, Cause: i18n.FromError(f.skipReason)})
		}
	}
	return fileErrors
}
