package safefile

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"taskboard/internal/i18n"
)

const (
	// writeLockFileName is the fallback lock file for systems that cannot lock the directory itself.
	writeLockFileName = ".taskboard.lock"
	// lockDirMode identifies a lock directory created by taskboard; an agent's lock directory is owner-writable.
	lockDirMode      = 0o500
	lockPollInterval = 2 * time.Millisecond
	// writeLockTimeout is long because many workers may queue for the lock, each holding it briefly.
	writeLockTimeout = time.Minute
)

// Unlock releases a lock.
type Unlock func()

// LockFile acquires an OS-level lock on path, creating the file if necessary, and waits at most timeout.
func LockFile(ctx context.Context, path string, timeout time.Duration) (Unlock, error) {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return nil, i18n.ErrLockFileNotRegular(path).Err()
	} else if err != nil {
		if created, err := createExclusive(path, os.O_RDWR, 0o666); err == nil {
			_ = created.Close()
		}
	}
	release, err := acquireFlock(ctx, path, os.O_CREATE|os.O_RDWR, timeout)
	if errors.Is(err, fs.ErrPermission) && GetPermissions(path) != nil {
		return acquireFlock(ctx, path, os.O_RDONLY, timeout) // another user's file; most systems can lock a read-only descriptor
	}
	return release, err
}

func acquireFlock(ctx context.Context, path string, flag int, timeout time.Duration) (Unlock, error) {
	timeoutCtx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	lock := flock.New(path, flock.SetFlag(flag), flock.SetPermissions(0o666))
	_, err := lock.TryLockContext(timeoutCtx, lockPollInterval)
	switch {
	case err == nil:
		return func() { _ = lock.Close() }, nil
	case ctx.Err() != nil:
		return nil, i18n.ErrLockWaitAborted(path, ctx.Err()).Err()
	case errors.Is(err, context.DeadlineExceeded):
		return nil, i18n.ErrLockHeld(path).Err()
	}
	return nil, i18n.ErrLockFailed(path, UnwrapPathError(err)).Err()
}

// AcquireWriteLock acquires taskboard's own lock on dir, which excludes other taskboard processes, including those on
// other mounts.
func AcquireWriteLock(ctx context.Context, dir string) (Unlock, error) {
	releaseLocal, err := acquireLocalLock(ctx, dir)
	if err != nil {
		return nil, err
	}
	releaseCrossMount, err := acquireCrossMountLock(ctx, dir)
	if err != nil {
		releaseLocal()
		return nil, err
	}
	return func() {
		releaseCrossMount()
		releaseLocal()
	}, nil
}

// acquireLocalLock excludes processes on the same mount. It locks dir itself and so creates no file, except on Windows
// and on file systems that can only lock writable descriptors.
func acquireLocalLock(ctx context.Context, dir string) (Unlock, error) {
	if runtime.GOOS != "windows" {
		release, err := acquireFlock(ctx, dir, os.O_RDONLY, writeLockTimeout)
		if !errors.Is(err, syscall.EBADF) && !errors.Is(err, syscall.EISDIR) && !errors.Is(err, errors.ErrUnsupported) {
			return release, err
		}
	}
	return LockFile(ctx, filepath.Join(dir, writeLockFileName), writeLockTimeout)
}

// LockByMkdir acquires a lock by creating the directory path, and waits at most timeout. It removes a lock whose mtime
// is older than staleTimeout.
func LockByMkdir(ctx context.Context, path string, timeout, staleTimeout time.Duration) (Unlock, error) {
	deadline := time.Now().Add(timeout)
	for {
		err := RunOp("lock", path, func() error { return os.Mkdir(path, lockDirMode) })
		switch {
		case err == nil:
			return func() { _ = RemoveIfExists(path) }, nil
		case !errors.Is(err, fs.ErrExist):
			return nil, i18n.ErrLockFailed(path, UnwrapPathError(err)).Err()
		case IsStaleLockDir(path, staleTimeout) && os.Remove(path) == nil:
			continue
		case ctx.Err() != nil:
			return nil, i18n.ErrLockWaitAborted(path, ctx.Err()).Err()
		case time.Now().After(deadline):
			return nil, i18n.ErrLockHeldUntilStale(path, staleTimeout).Err()
		}
		time.Sleep(lockPollInterval)
	}
}

// IsStaleLockDir reports whether no process holds the lock directory at path. The caller must hold AcquireWriteLock, so
// any lock directory with lockDirMode belongs to a dead taskboard process.
func IsStaleLockDir(path string, staleTimeout time.Duration) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir() && (info.Mode().Perm() == lockDirMode || time.Since(info.ModTime()) > staleTimeout)
}
