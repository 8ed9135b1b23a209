package watch

import "golang.org/x/sys/unix"

// isLocalFileSystem reports whether dir is on a local file system, where every change produces an event.
func isLocalFileSystem(dir string) bool {
	var mount unix.Statfs_t
	if unix.Statfs(dir, &mount) != nil {
		return false
	}
	fsType := unix.ByteSliceToString(mount.Fstypename[:])
	return fsType == "apfs" || fsType == "hfs"
}
