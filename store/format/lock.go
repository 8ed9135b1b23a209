package format

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"taskboard/internal/i18n"
	"taskboard/internal/safefile"
	"taskboard/store/internal/taskfile"
)

const (
	// LockFileName is the file with which several formats lock a whole directory.
	LockFileName = ".lock"
	lockSuffix   = ".lock"
	lockTimeout  = 3 * time.Second
	// staleLockTimeout is the mtime age after which a lock directory is considered stale. It is Claude Code's value.
	staleLockTimeout = 10 * time.Second
)

// Lock is a format's lock protocol. Equal values denote the same lock.
type Lock interface {
	// LockDirectory locks dir. The lock is acquired before an edit reads the tasks and held until the edit ends.
	LockDirectory(ctx context.Context, dir string) (safefile.Unlock, error)
	// LockFiles locks the named files from before a planned edit re-reads them until its last write. In names, blockers
	// precede their dependents.
	LockFiles(ctx context.Context, dir string, names []string) (safefile.Unlock, error)
}

type noLock struct{}

func (noLock) LockDirectory(context.Context, string) (safefile.Unlock, error) { return func() {}, nil }

func (noLock) LockFiles(context.Context, string, []string) (safefile.Unlock, error) {
	return func() {}, nil
}

// fileLock is an OS-level lock on the file with this name.
type fileLock string

func (name fileLock) LockDirectory(ctx context.Context, dir string) (safefile.Unlock, error) {
	return safefile.LockFile(ctx, filepath.Join(dir, string(name)), lockTimeout)
}

func (fileLock) LockFiles(context.Context, string, []string) (safefile.Unlock, error) {
	return func() {}, nil
}

// mkdirLock locks a file by creating the directory NAME.lock next to it. If locksDirectory is set, LockDirectory locks
// LockFileName in the same way.
type mkdirLock struct {
	locksDirectory bool
	staleTimeout   time.Duration
}

func (l mkdirLock) LockDirectory(ctx context.Context, dir string) (safefile.Unlock, error) {
	if !l.locksDirectory {
		return func() {}, nil
	}
	return l.LockFiles(ctx, dir, []string{LockFileName})
}

// LockFiles holds no lock while it waits for a contended one, to avoid deadlock with an agent that holds that lock and
// waits for another.
func (l mkdirLock) LockFiles(ctx context.Context, dir string, names []string) (safefile.Unlock, error) {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = filepath.Join(dir, name+lockSuffix)
	}
	deadline := time.Now().Add(computeLockTimeout(l.staleTimeout))
	for {
		release, contendedPath, err := l.tryLockAll(ctx, paths)
		if err == nil {
			return startHeartbeat(paths, release), nil
		}
		if time.Now().After(deadline) {
			return nil, err
		}
		release, err = safefile.LockByMkdir(ctx, contendedPath, time.Until(deadline), l.staleTimeout)
		if err != nil {
			return nil, err
		}
		release()
	}
}

// tryLockAll acquires the locks at paths in order. On failure it releases all of them and returns the path that failed.
func (l mkdirLock) tryLockAll(ctx context.Context, paths []string) (release safefile.Unlock, contendedPath string, err error) {
	var releaseFuncs []safefile.Unlock
	releaseAll := func() {
		for _, release := range slices.Backward(releaseFuncs) {
			release()
		}
	}
	for _, path := range paths {
		release, err := safefile.LockByMkdir(ctx, path, 0, l.staleTimeout)
		if err != nil {
			releaseAll()
			return nil, path, err
		}
		releaseFuncs = append(releaseFuncs, release)
	}
	return releaseAll, "", nil
}

// computeLockTimeout returns lockTimeout, or just over staleTimeout if that is at most twice as long, so that a stale
// lock expires during the wait.
func computeLockTimeout(staleTimeout time.Duration) time.Duration {
	if staleTimeout <= 2*lockTimeout {
		return staleTimeout + time.Second
	}
	return lockTimeout
}

// startHeartbeat updates the mtime of paths every second until the returned function is called, so that a long edit's
// locks do not become stale.
func startHeartbeat(paths []string, release safefile.Unlock) safefile.Unlock {
	stop := make(chan struct{})
	var heartbeat sync.WaitGroup
	heartbeat.Go(func() {
		for {
			select {
			case <-stop:
				return
			case now := <-time.After(time.Second):
				for _, path := range paths {
					_ = os.Chtimes(path, now, now)
				}
			}
		}
	})
	return func() {
		close(stop)
		heartbeat.Wait()
		release()
	}
}

// exclusiveFileLock locks a directory by exclusively creating LockFileName in it, and unlocks by deleting that file.
type exclusiveFileLock struct {
	noLock
	staleTimeout  time.Duration
	buildContents func(now time.Time) []byte
}

func (l *exclusiveFileLock) LockDirectory(ctx context.Context, dir string) (safefile.Unlock, error) {
	const pollInterval = 2 * time.Millisecond
	path := filepath.Join(dir, LockFileName)
	for deadline := time.Now().Add(lockTimeout); ; time.Sleep(pollInterval) {
		info, err := os.Lstat(path)
		switch {
		case err != nil:
			// Create the file atomically with its contents, because an agent may break a lock that it cannot parse.
			contents := l.buildContents(time.Now())
			if err := safefile.Create(path, contents, nil); err == nil {
				return startHeartbeat([]string{path}, func() { _ = safefile.RemoveIfUnchanged(path, contents) }), nil
			} else if !errors.Is(err, safefile.ErrConflict) {
				return nil, i18n.ErrLockFailed(path, safefile.UnwrapPathError(err)).Err()
			}
		case !info.Mode().IsRegular():
			return nil, i18n.ErrLockFileNotRegular(path).Err()
		case time.Since(info.ModTime()) > l.staleTimeout:
			l.removeStaleLock(dir)
		}
		if ctx.Err() != nil {
			return nil, i18n.ErrLockWaitAborted(path, ctx.Err()).Err()
		}
		if time.Now().After(deadline) {
			return nil, i18n.ErrLockHeldUntilStale(path, l.staleTimeout).Err()
		}
	}
}

// removeStaleLock removes a stale lock file, unless a new lock has just replaced it.
func (l *exclusiveFileLock) removeStaleLock(dir string) {
	path := filepath.Join(dir, LockFileName)
	staleContents, _ := safefile.ReadFile(dir, LockFileName, taskfile.MaxSize)
	if info, err := os.Lstat(path); err == nil && time.Since(info.ModTime()) > l.staleTimeout {
		_ = safefile.RemoveIfUnchanged(path, staleContents)
	}
}

// PredictLock returns the probable lock of dir before its tasks are read. A correct prediction avoids a second read.
func PredictLock(dir string) Lock {
	if hasHexLock(dir) {
		return Hex.lock
	}
	return noLock{}
}

// IsStaleLock reports whether path is a lock directory that no process holds. The caller must hold taskboard's own
// lock.
func IsStaleLock(path string) bool {
	lockedName, isLock := strings.CutSuffix(filepath.Base(path), lockSuffix)
	return isLock && (lockedName == LockFileName || GetJSONStem(lockedName) != "") && safefile.IsStaleLockDir(path, staleLockTimeout)
}
