package safefile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"taskboard/internal/i18n"
)

// Temporary file names are chosen so that no agent reads one as a task.
const (
	tempPrefix = ".taskboard-"
	tempSuffix = ".tmp"
)

// fileInUseTimeout is the maximum time that a rename or removal waits for another process to close the file.
const fileInUseTimeout = 2 * time.Second

// ErrConflict reports that a file changed between the read and the replacement. Nothing was written.
var ErrConflict = i18n.ErrFileConcurrentWrite.Err()

// BeforeOp is called before each file operation of an edit. Tests replace it to inject errors or pauses.
var BeforeOp = func(op, path string) error { return nil }

// Sync ensures that a file's data reaches the disk before any later write. Tests replace it.
var Sync = syncWithBarrier

// RunOp calls the BeforeOp test hook and, if it succeeds, call.
func RunOp(op, path string, call func() error) error {
	if err := BeforeOp(op, path); err != nil {
		return err
	}
	return call()
}

// UnwrapPathError returns the error inside a PathError or LinkError, for messages that already name the file.
func UnwrapPathError(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}

func generateTempPath(siblingPath string) string {
	return filepath.Join(filepath.Dir(siblingPath), fmt.Sprintf("%s%016x%s", tempPrefix, rand.Uint64(), tempSuffix))
}

// IsTempFile reports whether name is one of taskboard's temporary files.
func IsTempFile(name string) bool {
	return strings.HasPrefix(name, tempPrefix) && strings.HasSuffix(name, tempSuffix)
}

// writeTempFile writes and syncs contents to a temporary file next to path. If permissions is nil, they are inherited
// from the directory.
func writeTempFile(path string, contents []byte, permissions *Permissions) (tempPath string, err error) {
	f, err := createTempFile(path, contents, permissions)
	if err != nil {
		return "", err
	}
	if err = cmp.Or(Sync(f), f.Close()); err != nil {
		removeTempFile(f.Name())
	}
	return f.Name(), err
}

// createTempFile is like writeTempFile, but the caller must sync and close the file.
func createTempFile(path string, contents []byte, permissions *Permissions) (f *os.File, err error) {
	tempPath := generateTempPath(path)
	mode := fs.FileMode(0o666)
	if permissions != nil {
		mode = permissions.Mode.Perm()
	}
	if err := RunOp("create", path, func() (err error) {
		f, err = createExclusive(tempPath, os.O_WRONLY, mode)
		return err
	}); err != nil {
		return nil, err
	}
	err = RunOp("write", path, func() error { _, err := f.Write(contents); return err })
	if err == nil && permissions != nil {
		err = RunOp("chmod", path, func() error { return permissions.applyTo(f) })
	}
	if err == nil {
		err = BeforeOp("sync", path)
	}
	if err != nil {
		_ = f.Close()
		removeTempFile(tempPath)
		return nil, err
	}
	return f, nil
}

// Overwrite atomically replaces path without a conflict check. Use it only for files that are written under a lock.
func Overwrite(path string, contents []byte) error {
	tempPath, err := writeTempFile(path, contents, GetPermissions(path))
	if err != nil {
		return err
	}
	defer removeTempFile(tempPath)
	return RunOp("rename", path, func() error { return RenameOver(tempPath, path) })
}

// RenameOver renames from to to, which must be in the same directory, retrying while either file is in use.
func RenameOver(from, to string) error {
	return retryWhileInUse(func() error { return renameOver(from, to) })
}

// RemoveIfExists removes path without a conflict check, retrying while it is in use. Use it only for files that are
// written under a lock.
func RemoveIfExists(path string) error {
	if err := retryWhileInUse(func() error { return os.Remove(path) }); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// removeTempFile ignores errors; RemoveStaleFiles removes any leftover file later.
func removeTempFile(tempPath string) { _ = RemoveIfExists(tempPath) }

// retryWhileInUse retries call for up to fileInUseTimeout while another process has the file open, which is an error on
// Windows.
func retryWhileInUse(call func() error) error {
	err := call()
	if !isFileInUse(err) {
		return err
	}
	for deadline := time.Now().Add(fileInUseTimeout); isFileInUse(err) && time.Now().Before(deadline); err = call() {
		time.Sleep(rand.N(lockPollInterval))
	}
	return err
}

func compareAndSwap(tempPath, path string, expected []byte) error {
	guard, err := openFileGuard(path, expected)
	if err != nil {
		return err
	}
	defer guard.Close()
	err = RunOp("exchange", path, func() error { return exchangeFiles(tempPath, path) })
	if errors.Is(err, errors.ErrUnsupported) {
		_ = guard.Close() // some file systems cannot replace an open file
		return RunOp("rename", path, func() error { return renameOver(tempPath, path) })
	} else if err != nil {
		return err
	}
	if guard.isUnchangedAt(tempPath) {
		return nil
	}
	if _, err := os.Lstat(tempPath); errors.Is(err, fs.ErrNotExist) {
		return nil // the file system performed the exchange as a plain rename
	}
	return cmp.Or(exchangeFiles(tempPath, path), ErrConflict)
}

// RemoveIfUnchanged removes path if it still contains expected.
func RemoveIfUnchanged(path string, expected []byte) error {
	return mapConflictError(retryWhileInUse(func() error { return compareAndRemove(path, expected) }))
}

func compareAndRemove(path string, expected []byte) error {
	guard, err := openFileGuard(path, expected)
	if err != nil {
		return err
	}
	tempPath := generateTempPath(path)
	defer removeTempFile(tempPath)
	defer guard.Close()
	if err := RunOp("remove", path, func() error { return os.Rename(path, tempPath) }); err != nil {
		return err
	}
	if guard.isUnchangedAt(tempPath) {
		return nil
	}
	if err := retryWhileInUse(func() error { return renameNoReplace(tempPath, path) }); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return ErrConflict
}

func mapConflictError(err error) error {
	if errors.Is(err, fs.ErrNotExist) || isFileInUse(err) {
		return ErrConflict
	}
	return err
}

// fileGuard keeps a file open from the last comparison until it has been renamed, to detect concurrent writes.
type fileGuard struct {
	*os.File
	info     fs.FileInfo
	expected []byte
	hasLease bool
}

func openFileGuard(path string, expected []byte) (*fileGuard, error) {
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	info, err := f.Stat()
	if err != nil {
		_ = f.Close()
		return nil, err
	}
	g := &fileGuard{File: f, info: info, expected: expected}
	hasLease, isBusy := acquireReadLease(f)
	g.hasLease = hasLease
	if isBusy || !g.isUnchangedAt(path) {
		_ = f.Close()
		return nil, ErrConflict
	}
	return g, nil
}

// isUnchangedAt reports whether path is the guarded file, with the expected contents and no blocked writer.
func (g *fileGuard) isUnchangedAt(path string) bool {
	pathInfo, err := os.Lstat(path)
	if err != nil || !os.SameFile(g.info, pathInfo) {
		return false
	}
	currentContents := make([]byte, len(g.expected)+1)
	n, _ := g.ReadAt(currentContents, 0)
	return bytes.Equal(currentContents[:n], g.expected) && (!g.hasLease || hasReadLease(g.File))
}

// renameNoReplace renames from to to unless to exists, using the safest method that the file system supports.
func renameNoReplace(from, to string) error {
	if err := renameExclusive(from, to); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	err := os.Link(from, to)
	if err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	if _, err := os.Lstat(to); err == nil {
		return fs.ErrExist
	}
	return os.Rename(from, to)
}
