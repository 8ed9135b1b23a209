package watch

import (
	"path/filepath"

	"golang.org/x/sys/windows"
)

// isLocalFileSystem reports whether dir is on a fixed drive, where every change produces an event.
func isLocalFileSystem(dir string) bool {
	root, err := windows.UTF16PtrFromString(filepath.VolumeName(dir) + `\`)
	return err == nil && windows.GetDriveType(root) == windows.DRIVE_FIXED
}
