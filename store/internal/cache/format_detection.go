package cache

import (
	"cmp"
	"maps"
	"slices"

	"taskboard/model"
	"taskboard/store/format"
)

// Format returns the directory's format, or nil if none is detected. Files written by agents take precedence over files
// that taskboard created.
func (c *Cache) Format() *format.Format {
	switch {
	case c.planFile != nil && c.planFile.plan != nil:
		return c.planFile.plan.Format
	case c.planFile != nil && !c.formatOverride.IsWritten() && c.formatOverride.ReadOnlyReason().IsZero():
		return format.Plain
	case c.formatOverride != nil:
		return c.formatOverride
	}
	savedFormat := format.FindByName(c.sidecar.Format)
	allFilesFormat := format.DetectByFileCounts(c.fileCountByFormat, savedFormat)
	if allFilesFormat == nil || c.areAllReadableBy(allFilesFormat) && (c.markerFormat == nil || allFilesFormat.CanRead(c.markerFormat)) {
		return cmp.Or(allFilesFormat, c.markerFormat, savedFormat)
	}
	agentFileCounts := maps.Clone(c.fileCountByFormat)
	for f := range c.iterateAllocatedFiles {
		agentFileCounts[f.Format]--
	}
	agentFilesFormat := format.DetectByFileCounts(agentFileCounts, savedFormat)
	if c.markerFormat != nil && (agentFilesFormat == nil || c.markerFormat.CanRead(agentFilesFormat)) && !allFilesFormat.CanRead(c.markerFormat) {
		return c.markerFormat
	}
	return cmp.Or(agentFilesFormat, allFilesFormat)
}

func (c *Cache) areAllReadableBy(taskFormat *format.Format) bool {
	for fileFormat, count := range c.fileCountByFormat {
		if count > 0 && !taskFormat.CanRead(fileFormat) {
			return false
		}
	}
	return true
}

// iterateAllocatedFiles yields the files of the tasks whose IDs taskboard allocated.
func (c *Cache) iterateAllocatedFiles(yield func(*fileEntry) bool) {
	for id := range c.sidecar.Tasks {
		if f := c.fileByID[id]; f != nil && c.sidecar.IsAllocated(id, f.Task) && !yield(f) {
			return
		}
	}
}

// MismatchedFormatIDs returns the sorted IDs of the tasks that taskboard created in a format that the directory's
// agents cannot read.
func (c *Cache) MismatchedFormatIDs() (ids []model.ID) {
	taskFormat := c.Format()
	if taskFormat == nil || c.areAllReadableBy(taskFormat) {
		return nil
	}
	for f := range c.iterateAllocatedFiles {
		if !taskFormat.CanRead(f.Format) {
			ids = append(ids, f.Task.ID)
		}
	}
	slices.SortFunc(ids, model.ID.Compare)
	return ids
}
