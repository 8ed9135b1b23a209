// Package safefile reads, atomically replaces and locks files that other programs write concurrently without
// synchronization.
package safefile

import (
	"errors"
	"io"
	"io/fs"
	"slices"
	"time"

	"taskboard/internal/i18n"
)

// ListNames returns the entry names for which match is true. It stops once the count exceeds maxCount.
func (d *Dir) ListNames(match func(string) bool, maxCount int) (names []string, err error) {
	for len(names) <= maxCount {
		batch, err := d.file.Readdirnames(4096)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, WrapReadError(err)
		}
		names = append(names, slices.DeleteFunc(batch, func(name string) bool { return !match(name) })...)
	}
	return names, nil
}

// Close closes the directory handle.
func (d *Dir) Close() error { return d.file.Close() }

// StatDir stats path through a descriptor, because on Windows os.SameFile would otherwise resolve the path lazily. It
// returns nil if the directory cannot be opened.
func StatDir(path string) fs.FileInfo {
	dir, err := OpenDir(path)
	if err != nil {
		return nil
	}
	defer dir.Close()
	info, _ := dir.file.Stat()
	return info
}

// FileStat holds the stat fields used for change detection: equal values imply equal contents. Times are Unix
// nanoseconds.
type FileStat struct {
	Size, ModTime, ChangeTime int64
	Inode                     uint64
	Mode                      fs.FileMode
}

// IsStable reports whether any write after readAt must change s. File timestamps have coarse resolution, so a second
// write in the same clock tick can leave them unchanged.
func (s FileStat) IsStable(readAt time.Time) bool {
	resolution := 30 * time.Millisecond
	if s.ChangeTime%int64(time.Second) == 0 {
		resolution = 2 * time.Second
	}
	age := time.Duration(readAt.UnixNano() - s.ChangeTime)
	return age > resolution || age < -time.Minute // a timestamp far in the future comes from another machine's clock
}

var errSymlink = i18n.ErrFileIsSymlink.Err()

// checkReadable rejects files larger than maxSize, and non-regular files: reading a FIFO could block forever.
func (s FileStat) checkReadable(maxSize int64) error {
	switch {
	case s.Mode.IsDir():
		return i18n.ErrFileIsDirectory.Err()
	case s.Mode&fs.ModeSymlink != 0:
		return errSymlink
	case !s.Mode.IsRegular():
		return i18n.ErrFileNotRegular.Err()
	case s.Size > maxSize:
		return i18n.ErrFileTooLarge(maxSize).Err()
	}
	return nil
}

// WrapReadError converts a system call error to a message that is printed after the file name.
func WrapReadError(err error) error { return i18n.ErrFileUnreadable(UnwrapPathError(err)).Err() }

// ReadFile reads the regular file dir/name, of at most maxSize bytes. It does not follow a symlink.
func ReadFile(dir, name string, maxSize int64) ([]byte, error) {
	d, err := OpenDir(dir)
	if err != nil {
		return nil, WrapReadError(err)
	}
	defer d.Close()
	raw, _, err := d.Read(name, nil, maxSize)
	return raw, err
}

// SyncDir makes the renames in path durable. Errors are ignored, because some systems cannot sync a directory.
func SyncDir(path string) {
	if dir, err := OpenDir(path); err == nil {
		defer dir.Close()
		_ = RunOp("sync directory", path, func() error { return Sync(dir.file) })
	}
}
