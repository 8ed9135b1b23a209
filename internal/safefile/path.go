package safefile

import (
	"os"
	"path/filepath"
	"strings"
)

// IsDir reports whether path is a directory, following symlinks.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// ReadNames returns the entry names of dir, unsorted.
func ReadNames(dir string) ([]string, error) {
	d, err := OpenDir(dir)
	if err != nil {
		return nil, err
	}
	defer d.Close()
	return d.file.Readdirnames(-1)
}

// ResolveSymlinks resolves the symlinks in the longest existing prefix of path.
func ResolveSymlinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(ResolveSymlinks(parent), filepath.Base(path))
	}
	return path
}

// FoldCase lowercases each element of path that is on a case-insensitive file system, so that a file has one canonical
// path.
func FoldCase(path string) string {
	parent := filepath.Dir(path)
	if parent == path {
		return strings.ToLower(path)
	}
	name := filepath.Base(path)
	if lower := strings.ToLower(name); lower != name && isSameFile(path, filepath.Join(parent, lower)) {
		name = lower
	}
	return filepath.Join(FoldCase(parent), name)
}

func isSameFile(a, b string) bool {
	infoA, errA := os.Lstat(a)
	infoB, errB := os.Lstat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
