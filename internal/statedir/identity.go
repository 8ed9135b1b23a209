package statedir

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"

	"taskboard/internal/safefile"
	"taskboard/store/format"
)

// Identity identifies a task directory. Its state directory is keyed by the parent project directory, because
// agents and git delete and recreate the task directory itself.
type Identity struct {
	Path string `json:"path"`
	// Each identity is zero while its directory is missing.
	Project safefile.Identity `json:"project"`
	Tasks   safefile.Identity `json:"tasks"`
}

// GetIdentity returns the current identity of taskDir, which need not exist.
func GetIdentity(taskDir string) Identity {
	identity := Identity{Path: safefile.FoldCase(safefile.ResolveSymlinks(taskDir))}
	project, _ := splitProjectPath(identity.Path)
	identity.Project, _ = safefile.GetIdentity(project)
	identity.Tasks, _ = safefile.GetIdentity(identity.Path)
	return identity
}

// splitProjectPath splits a task directory's path into the project directory and the path relative to it.
func splitProjectPath(path string) (project, relativePath string) {
	project = filepath.Dir(path)
	if filepath.Base(project) == format.TaskDirName {
		project = filepath.Dir(project)
	}
	return project, strings.TrimLeft(path[len(project):], `/\`)
}

// Key returns the name of the state directory. It hashes the path if the file system provides no unique identity.
func (identity Identity) Key() string {
	if !identity.Project.IsUnique() {
		return HashString("path " + identity.Path)
	}
	project := identity.Project
	return HashString(fmt.Sprintf("project %d %d %d %d %s", project.Device, project.Inode, project.BirthTime, project.Generation, identity.relativePath()))
}

func (identity Identity) relativePath() string {
	_, relativePath := splitProjectPath(identity.Path)
	return relativePath
}

// HashString returns a short hash of text that is usable as a directory name.
func HashString(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:10])
}

// IsSameProject reports whether other has the same key, is the same task directory after a move, or is the same project
// after a remount.
func (identity Identity) IsSameProject(other Identity) bool {
	return identity.Key() == other.Key() || identity.Tasks.IsSameDir(other.Tasks) || identity.Project.IsSameDir(other.Project) && identity.relativePath() == other.relativePath()
}

// IsStale reports whether the task directory at Path is missing or now belongs to another project.
func (identity Identity) IsStale() bool {
	currentIdentity := GetIdentity(identity.Path)
	return currentIdentity.Key() != identity.Key() || currentIdentity.Tasks == safefile.Identity{}
}
