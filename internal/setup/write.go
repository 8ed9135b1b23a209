package setup

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"taskboard/internal/i18n"
)

// Write atomically replaces the file with NewContents, if they differ. It deletes a file that has become empty.
func (c *Change) Write() error {
	if !c.IsNeeded() {
		return nil
	}
	if err := c.replaceFile(); err != nil {
		return i18n.ErrWriteFailed(c.Name, unwrapPathError(err)).Err()
	}
	return nil
}

func (c *Change) replaceFile() error {
	root, err := os.OpenRoot(c.project.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if c.mode != 0 && c.mode&0o200 == 0 {
		return fs.ErrPermission // a rename would ignore the file's read-only mode
	}
	if c.NewContents() == "" && c.resolvedPath == filepath.FromSlash(c.Name) {
		err := root.Remove(c.resolvedPath)
		for dir := filepath.Dir(c.resolvedPath); dir != "."; dir = filepath.Dir(dir) {
			_ = root.Remove(dir) // fails unless the directory is empty
		}
		return err
	}
	ownerInfo, err := createDirectories(root, filepath.Dir(c.resolvedPath))
	if err != nil {
		return err
	}
	if existingInfo, err := root.Stat(c.resolvedPath); err == nil {
		ownerInfo = existingInfo
	}
	tempPath := c.resolvedPath + "." + rand.Text() + ".tmp"
	tempFile, err := root.OpenFile(tempPath, os.O_WRONLY|os.O_CREATE|os.O_EXCL, cmp.Or(c.mode, 0o666))
	if err != nil {
		return err
	}
	defer func() { _ = root.Remove(tempPath) }()
	copyOwnership(root, tempPath, ownerInfo)
	if c.mode != 0 {
		_ = tempFile.Chmod(c.mode) // overrides the umask, on file systems that support modes
	}
	_, err = tempFile.WriteString(c.NewContents())
	if err := cmp.Or(err, tempFile.Sync(), tempFile.Close()); err != nil {
		return err
	}
	return root.Rename(tempPath, c.resolvedPath)
}

// createDirectories creates name and its missing parents, each with the owner of its parent, and returns the FileInfo
// of name.
func createDirectories(root *os.Root, name string) (fs.FileInfo, error) {
	info, err := root.Stat(name)
	if !errors.Is(err, fs.ErrNotExist) || name == "." {
		return info, err
	}
	parentInfo, err := createDirectories(root, filepath.Dir(name))
	if err != nil {
		return nil, err
	}
	if err := root.Mkdir(name, 0o777); err != nil {
		return nil, err
	}
	copyOwnership(root, name, parentInfo)
	return root.Stat(name)
}
