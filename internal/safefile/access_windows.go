package safefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

const safeOpenFlags = windows.O_FILE_FLAG_OPEN_REPARSE_POINT

// Open opens a file or directory for reading. Unlike os.Open it sets FILE_SHARE_DELETE, which allows rename and
// removal.
func Open(path string) (*os.File, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	const shareMode = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	var handle windows.Handle
	if err := retryWhileInUse(func() (err error) {
		handle, err = windows.CreateFile(name, windows.GENERIC_READ, shareMode, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
		return err
	}); err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(handle), path), nil
}

// A new file inherits its directory's ACL, so the next three functions are no-ops.

func getOwner(fs.FileInfo) *Owner { return nil }

func (*Permissions) applyTo(*os.File) error { return nil }

func inheritPermissions(*os.File, fs.FileMode) {}

func canWrite(path string) bool {
	info, err := os.Lstat(path)
	return err != nil || info.Mode()&0o200 != 0
}

// isFileInUse reports whether err may be caused by another process having the file open.
func isFileInUse(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED) || errors.Is(err, windows.ERROR_DELETE_PENDING)
}

// renameOver uses os.Root, which unlike os.Rename can replace a file that is open with FILE_SHARE_DELETE.
func renameOver(from, to string) error {
	root, err := os.OpenRoot(filepath.Dir(to))
	if err != nil {
		return err
	}
	defer root.Close()
	return root.Rename(filepath.Base(from), filepath.Base(to))
}
