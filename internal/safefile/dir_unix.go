//go:build unix

package safefile

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// Dir reads files relative to one descriptor, which is a third of the cost of os.ReadFile.
type Dir struct {
	file *os.File
	fd   int
}

// OpenDir opens a directory for reading. Unlike os.Open, it skips the system calls that register it with the poller.
func OpenDir(path string) (*Dir, error) {
	var fd int
	err := retryOnEINTR(func() (err error) {
		fd, err = unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		return err
	})
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return &Dir{file: os.NewFile(uintptr(fd), path), fd: fd}, nil
}

func newFileStat(st *unix.Stat_t) FileStat {
	s := FileStat{Size: st.Size, ModTime: st.Mtim.Nano(), ChangeTime: st.Ctim.Nano(), Inode: st.Ino, Mode: fs.FileMode(st.Mode).Perm()}
	switch st.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFDIR:
		s.Mode |= fs.ModeDir
	case unix.S_IFLNK:
		s.Mode |= fs.ModeSymlink
	default:
		s.Mode |= fs.ModeIrregular
	}
	return s
}

// Stat returns the FileStat of name. It does not follow a symlink.
func (d *Dir) Stat(name string) (FileStat, error) {
	var st unix.Stat_t
	if err := retryOnEINTR(func() error { return unix.Fstatat(d.fd, name, &st, unix.AT_SYMLINK_NOFOLLOW) }); err != nil {
		return FileStat{}, WrapReadError(err)
	}
	return newFileStat(&st), nil
}

// Read reads the file called name into buffer. The FileStat is valid even if there is an error.
func (d *Dir) Read(name string, buffer []byte, maxSize int64) ([]byte, FileStat, error) {
	var fd int
	err := retryOnEINTR(func() (err error) {
		fd, err = unix.Openat(d.fd, name, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NONBLOCK|unix.O_NOFOLLOW|unix.O_NOCTTY, 0)
		return err
	})
	if err != nil {
		s, _ := d.Stat(name)
		if s.Mode&fs.ModeSymlink != 0 {
			return buffer, s, errSymlink
		}
		return buffer, s, WrapReadError(err)
	}
	defer unix.Close(fd)
	var st unix.Stat_t
	if err := retryOnEINTR(func() error { return unix.Fstat(fd, &st) }); err != nil {
		return buffer, FileStat{}, WrapReadError(err)
	}
	s := newFileStat(&st)
	if err := s.checkReadable(maxSize); err != nil {
		return buffer, s, err
	}
	// One extra byte of capacity detects EOF without a second read call.
	buffer = slices.Grow(buffer[:0], int(s.Size)+1)
	for int64(len(buffer)) <= maxSize {
		var n int
		if err := retryOnEINTR(func() (err error) { n, err = unix.Read(fd, buffer[len(buffer):cap(buffer)]); return err }); err != nil {
			return buffer, s, WrapReadError(err)
		}
		buffer = buffer[:len(buffer)+n]
		if n == 0 || int64(len(buffer)) == s.Size && len(buffer) < cap(buffer) {
			break
		}
		buffer = slices.Grow(buffer, 1)
	}
	return buffer, s, nil
}

func retryOnEINTR(call func() error) error {
	for {
		if err := call(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}
