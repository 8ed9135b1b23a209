//go:build unix

package safefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

const safeOpenFlags = unix.O_NOFOLLOW | unix.O_NONBLOCK | unix.O_NOCTTY

// Open opens a file or directory for reading without blocking its rename or removal.
func Open(path string) (*os.File, error) { return os.OpenFile(path, os.O_RDONLY|safeOpenFlags, 0) }

func getOwner(info fs.FileInfo) *Owner {
	if st, ok := info.Sys().(*syscall.Stat_t); ok {
		return &Owner{User: int(st.Uid), Group: int(st.Gid)}
	}
	return nil
}

func (o *Owner) applyTo(f *os.File) {
	if o != nil && f.Chown(o.User, o.Group) != nil {
		_ = f.Chown(-1, o.Group) // only root can change the user; set the group alone
	}
}

// applyTo sets f's mode and owner, so that the agent that owned the file can still write it.
func (p *Permissions) applyTo(f *os.File) error {
	p.Owner.applyTo(f)
	// File systems without permission bits reject chmod.
	if err := f.Chmod(p.Mode.Perm()); !errors.Is(err, errors.ErrUnsupported) && !errors.Is(err, syscall.EPERM) {
		return err
	}
	return nil
}

// inheritPermissions gives the users who can write f's directory access to f, regardless of creator and umask, up to
// maxMode. They could replace the file anyway.
func inheritPermissions(f *os.File, maxMode fs.FileMode) {
	dir, err := os.Stat(filepath.Dir(f.Name()))
	if err != nil || dir.Mode()&fs.ModeSticky != 0 {
		return // in a sticky directory such as /tmp, other users cannot replace the file
	}
	var sharedBits fs.FileMode
	if dir.Mode()&0o020 != 0 {
		sharedBits |= 0o070
	}
	if dir.Mode()&0o002 != 0 {
		sharedBits |= 0o007
	}
	if os.Geteuid() == 0 || sharedBits != 0 {
		getOwner(dir).applyTo(f)
	}
	if info, err := f.Stat(); err == nil && sharedBits&maxMode&^info.Mode() != 0 {
		_ = f.Chmod(info.Mode() | sharedBits&maxMode)
	}
}

func canWrite(path string) bool { return !errors.Is(unix.Access(path, unix.W_OK), unix.EACCES) }

// isFileInUse is always false, because on Unix an open file blocks no operation.
func isFileInUse(error) bool { return false }

func renameOver(from, to string) error { return os.Rename(from, to) }

// mapUnsupportedFlagError converts EINVAL from a rename, which means that the file system does not support the flag, to
// errors.ErrUnsupported.
func mapUnsupportedFlagError(err error) error {
	if errors.Is(err, unix.EINVAL) {
		return errors.ErrUnsupported
	}
	return err
}
