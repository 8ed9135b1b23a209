package cache

import (
	"maps"
	"slices"

	"taskboard/internal/safefile"
	"taskboard/model"
)

// Synchronized wraps a Cache for use by a watcher. Its methods acquire the lock.
type Synchronized struct{ cache *Cache }

// Synchronized returns a wrapper for c whose methods acquire the lock.
func (c *Cache) Synchronized() Synchronized { return Synchronized{c} }

// Refresh re-reads the named files or, if names is nil, all changed files. It reports whether any task changed.
func (s Synchronized) Refresh(names []string) (changed bool, err error) {
	s.cache.Lock()
	defer s.cache.Unlock()
	previousCount := s.cache.changeCount
	err = s.cache.Refresh(names)
	return s.cache.changeCount > previousCount, err
}

// ListPartialWrites returns the names of the files that were last read during a write.
func (s Synchronized) ListPartialWrites() []string {
	s.cache.Lock()
	defer s.cache.Unlock()
	return s.cache.ListPartialWrites()
}

// ListFileNames returns the names of all cached files.
func (s Synchronized) ListFileNames() []string {
	s.cache.Lock()
	defer s.cache.Unlock()
	return slices.AppendSeq(make([]string, 0, len(s.cache.fileByName)), maps.Keys(s.cache.fileByName))
}

// ListInProgressFiles returns the file names of up to maxCount in-progress tasks, which are the most likely to change
// next.
func (s Synchronized) ListInProgressFiles(maxCount int) (names []string) {
	s.cache.Lock()
	defer s.cache.Unlock()
	for _, f := range s.cache.fileByID {
		if f.Task.Status == model.InProgress && len(names) < maxCount {
			names = append(names, f.name)
		}
	}
	return names
}

// FilterModified returns the names whose size, modification time or inode differs from the cached value.
func (s Synchronized) FilterModified(names []string) []string {
	dir, err := safefile.OpenDir(s.cache.dir)
	if err != nil {
		return nil
	}
	defer dir.Close()
	s.cache.Lock()
	defer s.cache.Unlock()
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		f := s.cache.fileByName[name]
		current, _ := dir.Stat(name)
		return f == nil || current.Size == f.stat.Size && current.ModTime == f.stat.ModTime && current.Inode == f.stat.Inode
	})
}
