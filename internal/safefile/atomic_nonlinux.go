//go:build !linux

package safefile

import "os"

func acquireReadLease(*os.File) (isAcquired, isBusy bool) { return false, false }

func hasReadLease(*os.File) bool { return false }

func startWriteback(*os.File) {}

func removeTempFiles(paths []string) {
	for _, path := range paths {
		removeTempFile(path)
	}
}
