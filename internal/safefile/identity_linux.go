package safefile

import (
	"time"

	"golang.org/x/sys/unix"
)

// ioctlGetVersion is FS_IOC_GETVERSION, which differs from FS_IOC_GETFLAGS only in its type letter.
const ioctlGetVersion = unix.FS_IOC_GETFLAGS&^0xff00 | 'v'<<8

// GetIdentity returns the Identity of the directory at path.
func GetIdentity(path string) (Identity, error) {
	dir, err := OpenDir(path)
	if err != nil {
		return Identity{}, err
	}
	defer dir.Close()
	var st unix.Stat_t
	if err := retryOnEINTR(func() error { return unix.Fstat(dir.fd, &st) }); err != nil {
		return Identity{}, err
	}
	identity := Identity{Device: st.Dev, Inode: st.Ino}
	var statx unix.Statx_t
	if unix.Statx(dir.fd, "", unix.AT_EMPTY_PATH, unix.STATX_BTIME, &statx) == nil && statx.Mask&unix.STATX_BTIME != 0 {
		identity.BirthTime = time.Unix(statx.Btime.Sec, int64(statx.Btime.Nsec)).UnixNano()
	}
	// An inode can be reused within one clock tick, but its generation number then changes.
	if generation, err := unix.IoctlGetUint32(dir.fd, ioctlGetVersion); err == nil {
		identity.Generation = generation
	}
	return identity, nil
}
