//go:build unix

package setup

import (
	"io/fs"
	"os"
	"syscall"
)

// copyOwnership sets the UID and GID of name to those of reference, so that files that the superuser creates in another
// user's project belong to that user. It does nothing for other users, who cannot chown.
func copyOwnership(root *os.Root, name string, reference fs.FileInfo) {
	if stat, ok := reference.Sys().(*syscall.Stat_t); ok && os.Geteuid() == 0 {
		_ = root.Lchown(name, int(stat.Uid), int(stat.Gid))
	}
}
