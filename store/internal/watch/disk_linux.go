package watch

import "golang.org/x/sys/unix"

const zfsMagic = 0x2fc12fc1

// isLocalFileSystem reports whether dir is on a local file system, where every change produces an event.
func isLocalFileSystem(dir string) bool {
	var mount unix.Statfs_t
	if unix.Statfs(dir, &mount) != nil {
		return false
	}
	switch uint32(mount.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC,
		unix.BCACHEFS_SUPER_MAGIC, zfsMagic, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC:
		return true
	}
	return false
}
