package safefile

import (
	"os"

	"golang.org/x/sys/unix"
)

// syncWithBarrier uses F_BARRIERFSYNC, which is sufficient for write ordering. File.Sync would wait for a full flush of
// the drive cache.
func syncWithBarrier(f *os.File) error {
	if _, err := unix.FcntlInt(f.Fd(), unix.F_BARRIERFSYNC, 0); err == nil {
		return nil
	}
	return f.Sync()
}

func exchangeFiles(a, b string) error {
	return mapUnsupportedFlagError(unix.RenamexNp(a, b, unix.RENAME_SWAP))
}

func renameExclusive(from, to string) error {
	return mapUnsupportedFlagError(unix.RenamexNp(from, to, unix.RENAME_EXCL))
}
