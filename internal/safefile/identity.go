package safefile

import (
	"bytes"
	"fmt"
	"os"
	"sync"
)

// Identity identifies a directory, and is stable across renames within its file system.
type Identity struct {
	// Device may change when the file system is mounted again.
	Device uint64 `json:"device"`
	Inode  uint64 `json:"inode"`
	// BirthTime, in Unix nanoseconds, and Generation distinguish it from an earlier directory with the same inode. Each
	// is zero if the system does not provide it.
	BirthTime  int64  `json:"born,omitzero"`
	Generation uint32 `json:"generation,omitzero"`
}

// IsUnique is false on file systems whose inode numbers may be synthetic or undetectably reused.
func (i Identity) IsUnique() bool { return i.BirthTime != 0 || i.Generation != 0 }

// IsSameDir reports whether i and other are certainly the same directory, even after a remount.
func (i Identity) IsSameDir(other Identity) bool {
	other.Device = i.Device
	return i.IsUnique() && i == other
}

// getMountID identifies the running kernel and the mount through which it accesses dir.
func getMountID(dir string) string {
	identity, _ := GetIdentity(dir)
	return fmt.Sprintf("%s %d", getSystemID(), identity.Device)
}

var getSystemID = sync.OnceValue(func() string {
	// Containers share the host's locks and boot id, but not its hostname.
	if bootID, err := os.ReadFile("/proc/sys/kernel/random/boot_id"); err == nil {
		return string(bytes.TrimSpace(bootID))
	}
	host, _ := os.Hostname()
	return host
})
