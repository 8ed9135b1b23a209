//go:build unix && !linux && !darwin

package safefile

import "golang.org/x/sys/unix"

// GetIdentity returns the Identity of the directory at path.
func GetIdentity(path string) (Identity, error) {
	var st unix.Stat_t
	err := uninterrupted(func() error { return unix.Stat(path, &st) })
	return Identity{Device: uint64(st.Dev), Inode: st.Ino}, err
}
