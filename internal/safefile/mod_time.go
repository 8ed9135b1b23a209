package safefile

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// OverwriteWithModTime is Overwrite for a file that must never exist with another modification time than modTime. Only
// the users who can write the directory can read the file. A file system that rejects modTime keeps its own.
func OverwriteWithModTime(path string, contents []byte, modTime time.Time) error {
	tempPath, err := writeTempFile(path, contents, &Permissions{Mode: getWriterOnlyMode(path)})
	if err != nil {
		return err
	}
	defer removeTempFile(tempPath)
	_ = os.Chtimes(tempPath, time.Time{}, modTime)
	return RunOp("rename", path, func() error { return RenameOver(tempPath, path) })
}

// getWriterOnlyMode returns the mode that grants read and write access to each class that can write path's directory.
func getWriterOnlyMode(path string) fs.FileMode {
	dir, err := os.Stat(filepath.Dir(path))
	if err != nil || dir.Mode()&fs.ModeSticky != 0 {
		return 0o600
	}
	writeBits := dir.Mode() & 0o022
	return 0o600 | writeBits | writeBits<<1
}
