package safefile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"taskboard/internal/i18n"
)

const (
	// markerFileName exists while an edit is in progress. An OS-level lock applies to only one mount of a FUSE or
	// network directory, but exclusive file creation applies to all mounts.
	markerFileName = ".taskboard.busy"
	// heartbeatInterval is how often the lock holder appends to the marker file, to show other mounts that it is alive.
	heartbeatInterval = time.Second
	maxMarkerSize     = 1 << 20
)

// StaleLockTimeout is how long another mount's marker file must be unchanged to be considered stale.
var StaleLockTimeout = 10 * time.Second

// acquireCrossMountLock excludes processes that access dir through another mount. The caller must hold
// acquireLocalLock.
func acquireCrossMountLock(ctx context.Context, dir string) (Unlock, error) {
	path := filepath.Join(dir, markerFileName)
	mountID := []byte(getMountID(dir) + "\n")
	token := fmt.Appendf(bytes.Clone(mountID), "%016x\n", rand.Uint64())
	startTime := time.Now()
	var lastContents []byte
	lastChangeTime := startTime
	for {
		err := writeMarker(path, token)
		if err == nil {
			return startHeartbeat(path, token), nil
		} else if !errors.Is(err, fs.ErrExist) {
			return func() {}, nil // the edit's own write will report the directory's error
		}
		if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
			return nil, i18n.ErrLockFileNotRegular(path).Err()
		}
		if marker := readMarker(path); !bytes.Equal(marker, lastContents) {
			lastContents = marker
			lastChangeTime = time.Now()
		}
		staleTimeout := StaleLockTimeout
		if len(lastContents) == 0 {
			staleTimeout /= 5 // the creator had only one write left, so it should have finished
		}
		// A live holder on this mount would hold the local lock, so a marker with this mountID is stale.
		if bytes.HasPrefix(lastContents, mountID) || time.Since(lastChangeTime) > staleTimeout {
			if err := RemoveIfExists(path); err != nil {
				return nil, i18n.ErrLockFailed(path, UnwrapPathError(err)).Err()
			}
			lastChangeTime = time.Now()
			continue
		}
		if ctx.Err() != nil {
			return nil, i18n.ErrLockWaitAborted(path, ctx.Err()).Err()
		} else if time.Since(startTime) > writeLockTimeout {
			return nil, i18n.ErrLockHeld(path).Err()
		}
		time.Sleep(lockPollInterval)
	}
}

func writeMarker(path string, token []byte) error {
	var f *os.File
	if err := retryWhileInUse(func() (err error) {
		f, err = createExclusive(path, os.O_WRONLY, 0o666)
		return err
	}); err != nil {
		return err
	}
	_, err := f.Write(token)
	err = errors.Join(err, f.Close())
	if err != nil {
		_ = RemoveIfExists(path)
	}
	return err
}

func readMarker(path string) []byte {
	marker, _ := ReadFile(filepath.Dir(path), markerFileName, maxMarkerSize)
	return marker
}

// startHeartbeat appends to the marker file every heartbeatInterval until the returned function releases the lock.
func startHeartbeat(path string, token []byte) Unlock {
	// Another process may have taken over the marker while this one was suspended.
	ownsMarker := func() bool { return bytes.HasPrefix(readMarker(path), token) }
	ticker := time.NewTicker(heartbeatInterval)
	done := make(chan struct{})
	go func() {
		for {
			select {
			case <-done:
				return
			case <-ticker.C:
			}
			if f, err := openRegular(path, os.O_WRONLY|os.O_APPEND); err == nil {
				_, _ = f.WriteString(".")
				_ = f.Close()
			}
		}
	}()
	return func() {
		close(done)
		if ownsMarker() {
			_ = RemoveIfExists(path)
		}
	}
}
