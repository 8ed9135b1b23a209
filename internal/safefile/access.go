package safefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"taskboard/internal/i18n"
)

// Permissions are a file's mode and owner.
type Permissions struct {
	Mode fs.FileMode `json:"mode"`
	// Owner is nil if unknown; a new file then inherits its directory's owner.
	Owner *Owner `json:"owner,omitzero"`
}

// Owner is a file's user and group.
type Owner struct {
	User  int `json:"user"`
	Group int `json:"group"`
}

// GetPermissions returns the mode and owner of path, or nil if it is not a regular file.
func GetPermissions(path string) *Permissions {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	return &Permissions{Mode: info.Mode().Perm(), Owner: getOwner(info)}
}

// MkdirAll creates path and its parents. Each new directory inherits write access from its parent.
func MkdirAll(path string) error { return mkdirAll(path, 0o777) }

// MkdirPrivate is MkdirAll with mode 0700.
func MkdirPrivate(path string) error { return mkdirAll(path, 0o700) }

func mkdirAll(path string, mode fs.FileMode) error {
	if IsDir(path) {
		return nil
	}
	if parent := filepath.Dir(path); parent != path {
		if err := mkdirAll(parent, mode); err != nil {
			return err
		}
	}
	if err := os.Mkdir(path, mode); err != nil && !IsDir(path) {
		return err
	} else if err != nil {
		return nil // created concurrently by another process
	}
	if created, err := Open(path); err == nil {
		defer created.Close()
		inheritPermissions(created, mode)
	}
	return nil
}

// createExclusive creates path with O_EXCL. The file inherits write access from its directory, limited by mode.
func createExclusive(path string, flag int, mode fs.FileMode) (*os.File, error) {
	f, err := os.OpenFile(path, flag|os.O_CREATE|os.O_EXCL, mode)
	if err == nil {
		inheritPermissions(f, mode)
	}
	return f, err
}

// OpenPrivate opens a regular file, creating it with mode 0600 if it does not exist.
func OpenPrivate(path string, flag int) (*os.File, error) { return openOrCreate(path, flag, 0o600) }

func openOrCreate(path string, flag int, mode fs.FileMode) (*os.File, error) {
	f, err := openRegular(path, flag)
	if errors.Is(err, fs.ErrNotExist) {
		f, err = createExclusive(path, flag, mode)
	}
	if errors.Is(err, fs.ErrExist) {
		return openRegular(path, flag)
	}
	return f, err
}

// openRegular opens a regular file. It does not follow symlinks or block on a FIFO.
func openRegular(path string, flag int) (*os.File, error) {
	var f *os.File
	info, err := os.Lstat(path)
	if err == nil && info.Mode().IsRegular() {
		err = retryWhileInUse(func() (err error) {
			f, err = os.OpenFile(path, flag|safeOpenFlags, 0)
			return err
		})
	}
	if f != nil {
		info, err = f.Stat()
	}
	if err == nil && !info.Mode().IsRegular() {
		err = i18n.ErrInFile(filepath.Base(path), i18n.ErrFileNotRegular.Err()).Err()
	}
	if err != nil {
		_ = f.Close()
		return nil, err
	}
	return f, nil
}

// AppendLine appends line, which must end with a newline, to dir/name, creating the file if necessary. It uses a single
// write, so that concurrent appends do not interleave.
func AppendLine(dir, name string, line []byte) error {
	if !filepath.IsLocal(name) || filepath.Base(name) != name {
		return i18n.ErrInvalidTaskFileName(name).Err()
	}
	f, err := openOrCreate(filepath.Join(dir, name), os.O_WRONLY|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	err = RunOp("append", f.Name(), func() error { _, err := f.Write(line); return err })
	return errors.Join(err, f.Close())
}
