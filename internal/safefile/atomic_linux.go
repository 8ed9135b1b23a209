package safefile

import (
	"errors"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

func syncWithBarrier(f *os.File) error { return f.Sync() }

// startWriteback starts writing f's data to the disk without waiting for it, so that a later Sync takes less time.
func startWriteback(f *os.File) {
	_ = unix.SyncFileRange(int(f.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE)
}

// reclaimMutex limits removeTempFiles to one goroutine, and so bounds its file descriptors.
var reclaimMutex sync.Mutex

// removeTempFiles removes paths. Freeing a file's blocks can wait for the disk, and happens when its last descriptor is
// closed, so that step runs in the background.
func removeTempFiles(paths []string) {
	var descriptors []int
	for _, path := range paths {
		if fd, err := unix.Open(path, unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0); err == nil {
			descriptors = append(descriptors, fd)
		}
		removeTempFile(path)
	}
	if len(descriptors) == 0 {
		return
	}
	reclaimMutex.Lock()
	go func() {
		defer reclaimMutex.Unlock()
		for _, fd := range descriptors {
			_ = unix.Close(fd)
		}
	}()
}

func renameWithFlag(from, to string, flag uint) error {
	return mapUnsupportedFlagError(unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, flag))
}

func exchangeFiles(a, b string) error { return renameWithFlag(a, b, unix.RENAME_EXCHANGE) }

func renameExclusive(from, to string) error { return renameWithFlag(from, to, unix.RENAME_NOREPLACE) }

// acquireReadLease blocks writers in open(2) for the microseconds until f is closed. isBusy is true if a writer already
// has the file open.
func acquireReadLease(f *os.File) (isAcquired, isBusy bool) {
	_, err := unix.FcntlInt(f.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	if !errors.Is(err, unix.EAGAIN) {
		return err == nil, false
	}
	// Network file systems also return EAGAIN whenever the server has not delegated the file.
	var mount unix.Statfs_t
	if unix.Fstatfs(int(f.Fd()), &mount) != nil {
		return false, false
	}
	switch uint32(mount.Type) {
	case unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC:
		return false, false
	}
	return false, true
}

// hasReadLease reports whether f's lease is intact. It is false once a writer is blocked on it.
func hasReadLease(f *os.File) bool {
	leaseType, err := unix.FcntlInt(f.Fd(), unix.F_GETLEASE, 0)
	return err == nil && leaseType == unix.F_RDLCK
}
