package setup

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"taskboard/internal/client"
	"taskboard/internal/i18n"
	"taskboard/store/format"
)

const (
	maxFileSize   = 1 << 20
	byteOrderMark = "\uFEFF"
)

// FindProject returns the parent of taskDir if isExplicit is true or workingDir is within it, and otherwise workingDir.
// It never returns the home directory, where the same file names are a client's global settings.
func FindProject(workingDir, taskDir string, isExplicit bool) (string, error) {
	parentDir := filepath.Dir(taskDir)
	if filepath.Base(taskDir) == format.TaskDirName && !isHomeDir(parentDir) && (isExplicit || isWithinProject(workingDir, parentDir)) {
		return parentDir, nil
	}
	if isHomeDir(workingDir) {
		return "", i18n.ErrSetupInHomeDirectory.Err()
	}
	return workingDir, nil
}

func isHomeDir(dir string) bool {
	home, _ := os.UserHomeDir()
	homeInfo, homeErr := os.Stat(home)
	info, err := os.Stat(dir)
	return homeErr == nil && err == nil && os.SameFile(homeInfo, info)
}

// isWithinProject reports whether dir is projectDir or a descendant that is not in a nested repository.
func isWithinProject(dir, projectDir string) bool {
	for ; dir != projectDir; dir = filepath.Dir(dir) {
		if pathExists(filepath.Join(dir, ".git")) || dir == filepath.Dir(dir) {
			return false
		}
	}
	return true
}

func pathExists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// project is a project directory, with symlinks resolved.
type project struct{ dir string }

func openProject(dir string) (project, error) {
	resolvedDir, err := filepath.EvalSymlinks(dir)
	return project{resolvedDir}, err
}

func (p project) hasFile(name string) bool { return pathExists(filepath.Join(p.dir, name)) }

// findServerFile returns the first of c.Settings.ServerFiles that exists or, if none exists, the first element.
func (p project) findServerFile(c client.Client) string {
	return c.Settings.ServerFiles[max(0, slices.IndexFunc(c.Settings.ServerFiles, p.hasFile))]
}

// resolvePath resolves the symlinks in name, so that a write preserves them, and returns a project-relative path. It
// rejects a path outside the project.
func (p project) resolvePath(name string) (string, error) {
	if !filepath.IsLocal(name) {
		return "", i18n.ErrPathOutsideProject.Err()
	}
	if !p.hasFile(name) {
		parent, err := p.resolvePath(filepath.Dir(name))
		return filepath.Join(parent, filepath.Base(name)), err
	}
	resolvedPath, err := filepath.EvalSymlinks(filepath.Join(p.dir, name))
	if err != nil {
		return "", i18n.ErrDanglingSymlink.Err()
	}
	relativePath, err := filepath.Rel(p.dir, resolvedPath)
	if err != nil || !filepath.IsLocal(relativePath) {
		return "", i18n.ErrPathOutsideProject.Err()
	}
	return relativePath, nil
}

// projectFile is a file's contents and mode at the time it was read. A missing file has empty contents.
type projectFile struct {
	// Name is the slash-separated path relative to the project directory.
	Name    string
	project project
	// resolvedPath is Name with symlinks resolved.
	resolvedPath string
	contents     string
	// mode is zero for a new file.
	mode fs.FileMode
}

func (p project) readFile(name string) (projectFile, error) {
	f := projectFile{Name: name, project: p}
	if err := f.loadContents(); err != nil {
		return f, i18n.ErrSetupAborted(name, unwrapPathError(err)).Err()
	}
	return f, nil
}

func (f *projectFile) loadContents() (err error) {
	f.resolvedPath, err = f.project.resolvePath(f.Name)
	if err != nil {
		return err
	}
	path := filepath.Join(f.project.dir, f.resolvedPath)
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return i18n.ErrSetupFileNotRegular.Err()
	case info.Size() > maxFileSize:
		return i18n.ErrSetupFileTooLarge(maxFileSize >> 20).Err()
	}
	raw, err := os.ReadFile(path)
	f.contents = string(raw)
	f.mode = info.Mode().Perm()
	if strings.ContainsRune(f.contents, 0) {
		return i18n.ErrSetupFileNotUTF8.Err()
	}
	return err
}

func unwrapPathError(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func (f projectFile) textWithoutBOM() string { return strings.TrimPrefix(f.contents, byteOrderMark) }

func (f projectFile) detectNewline() string {
	if strings.Contains(f.contents, "\r\n") {
		return "\r\n"
	}
	return "\n"
}
