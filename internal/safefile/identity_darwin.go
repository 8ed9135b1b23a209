package safefile

import "golang.org/x/sys/unix"

// GetIdentity returns the Identity of the directory at path.
func GetIdentity(path string) (Identity, error) {
	var st unix.Stat_t
	if err := retryOnEINTR(func() error { return unix.Stat(path, &st) }); err != nil {
		return Identity{}, err
	}
	return Identity{Device: uint64(st.Dev), Inode: st.Ino, BirthTime: max(0, st.Btim.Nano())}, nil
}
