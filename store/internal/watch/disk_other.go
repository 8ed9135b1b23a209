//go:build !linux && !darwin && !windows

package watch

// isLocalFileSystem is always false, because the file system type cannot be detected on this platform.
func isLocalFileSystem(string) bool { return false }
