package store

import (
	"context"
	"path/filepath"
	"slices"

	"taskboard/internal/i18n"
	"taskboard/internal/safefile"
	"taskboard/store/format"
)

// RemoveStaleFiles removes the temporary files and abandoned lock directories of interrupted edits, and returns their
// names.
func (s *Store) RemoveStaleFiles(ctx context.Context) (removed []string, err error) {
	if err := s.checkWritable(); err != nil {
		return nil, err
	}
	if !safefile.IsDir(s.dir) {
		return nil, nil
	}
	unlock, err := safefile.AcquireWriteLock(ctx, s.dir)
	if err != nil {
		return nil, err
	}
	defer unlock()
	return removeMatchingFiles(s.dir, func(path string) bool { return format.IsStaleLock(path) || isTempFile(path) })
}

// removeMatchingFiles removes the entries of dir for whose path match is true, and returns their names.
func removeMatchingFiles(dir string, match func(path string) bool) (removed []string, err error) {
	names, err := safefile.ReadNames(dir)
	if err != nil {
		return nil, i18n.ErrInFile(dir, safefile.WrapReadError(err)).Err()
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !match(filepath.Join(dir, name)) })
	slices.Sort(names)
	for _, name := range names {
		if err := safefile.RemoveIfExists(filepath.Join(dir, name)); err != nil {
			return removed, i18n.ErrRemoveFailed(name, safefile.UnwrapPathError(err)).Err()
		}
		removed = append(removed, name)
	}
	return removed, nil
}

// isTempFile reports whether path is a temporary file. No other edit uses one while the caller holds taskboard's lock.
func isTempFile(path string) bool {
	return safefile.IsTempFile(filepath.Base(path)) && !safefile.IsDir(path)
}
