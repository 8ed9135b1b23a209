package safefile

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"sync"
)

// Batch writes several files, each atomically, and overlaps their syncs. The zero value is ready for use.
type Batch struct {
	unsynced  []*StagedFile
	tempPaths []string
	syncs     sync.WaitGroup
}

// StagedFile is the new version of a file, in a temporary file.
type StagedFile struct {
	batch    *Batch
	rename   func(tempPath string) error
	tempFile *os.File
	err      error
}

// StageReplacement writes contents to a temporary file that replaces path if that still contains expected. Agents take no
// lock, so the old file is compared both before and after the swap, and restored if it changed.
func (b *Batch) StageReplacement(path string, expected, contents []byte) *StagedFile {
	permissions := GetPermissions(path)
	switch {
	case permissions == nil:
		return &StagedFile{batch: b, err: ErrConflict}
	case !canWrite(path): // a rename would bypass the file's own write permission
		return &StagedFile{batch: b, err: fs.ErrPermission}
	}
	return b.stageFile(path, contents, permissions, func(tempPath string) error {
		return mapConflictError(retryWhileInUse(func() error { return compareAndSwap(tempPath, path, expected) }))
	})
}

// StageCreation writes contents to a temporary file that becomes path if that does not exist. permissions may be nil.
func (b *Batch) StageCreation(path string, contents []byte, permissions *Permissions) *StagedFile {
	return b.stageFile(path, contents, permissions, func(tempPath string) error {
		err := RunOp("rename", path, func() error { return retryWhileInUse(func() error { return renameNoReplace(tempPath, path) }) })
		if errors.Is(err, fs.ErrExist) {
			return ErrConflict
		}
		return err
	})
}

func (b *Batch) stageFile(path string, contents []byte, permissions *Permissions, rename func(tempPath string) error) *StagedFile {
	f := &StagedFile{batch: b, rename: rename}
	if f.tempFile, f.err = createTempFile(path, contents, permissions); f.err == nil {
		b.unsynced, b.tempPaths = append(b.unsynced, f), append(b.tempPaths, f.tempFile.Name())
	}
	return f
}

// StartSync syncs and closes the staged files in the background. Call it after staging all of them, because a sync can
// delay the creation of files in the same directory.
func (b *Batch) StartSync() {
	files := b.unsynced
	if len(files) == 0 {
		return
	}
	b.unsynced = nil
	b.syncs.Go(func() {
		for _, f := range files {
			startWriteback(f.tempFile)
		}
		for _, f := range files {
			b.syncs.Go(func() { f.err = cmp.Or(Sync(f.tempFile), f.tempFile.Close()) })
		}
	})
}

func (b *Batch) waitForSync() {
	b.StartSync()
	b.syncs.Wait()
}

// Commit atomically moves the file to its path. It returns any error from staging it, or ErrConflict if the path is not
// in the expected state.
func (f *StagedFile) Commit() error {
	if f.batch.waitForSync(); f.err != nil {
		return f.err
	}
	return f.rename(f.tempFile.Name())
}

// Close removes the temporary files, which hold the old versions and the files that were not committed. The
// Batch can then be used again.
func (b *Batch) Close() {
	b.waitForSync()
	removeTempFiles(b.tempPaths)
	b.tempPaths = nil
}

// ReplaceIfUnchanged atomically replaces path with contents if it still contains expected.
func ReplaceIfUnchanged(path string, expected, contents []byte) error {
	var batch Batch
	defer batch.Close()
	return batch.StageReplacement(path, expected, contents).Commit()
}

// Create atomically writes a new file, or returns ErrConflict if path exists. permissions may be nil.
func Create(path string, contents []byte, permissions *Permissions) error {
	var batch Batch
	defer batch.Close()
	return batch.StageCreation(path, contents, permissions).Commit()
}
