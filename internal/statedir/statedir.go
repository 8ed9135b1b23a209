// Package statedir locates a plan's private state directory, which is outside the project and readable only by the
// user. It holds the history, if one is kept, and the state of live processes, which exists with or without a history.
package statedir

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
)

// RunsName is the subdirectory for the locks of running commands. It contains no task text, so clearing the history
// keeps it.
const RunsName = "runs"

// GetDefaultRoot returns the per-user directory that contains all state directories, or "" if it cannot be determined.
func GetDefaultRoot() string {
	base := os.Getenv("XDG_STATE_HOME")
	home, err := os.UserHomeDir()
	switch {
	case filepath.IsAbs(base):
	case err != nil:
		return ""
	case runtime.GOOS == "windows":
		base = cmp.Or(os.Getenv("LocalAppData"), filepath.Join(home, "AppData", "Local"))
	case runtime.GOOS == "darwin":
		base = filepath.Join(home, "Library", "Application Support")
	default:
		base = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(base, "taskboard")
}

// Dir is the state directory of one plan.
type Dir struct{ root, taskDir string }

// Open returns the state directory under root for the plan in taskDir, or nil if root is empty. planSelector names a
// single-file plan in taskDir, or is empty. Open creates nothing.
func Open(root, taskDir, planSelector string) *Dir {
	if root == "" {
		return nil
	}
	if planSelector != "" {
		// Plans in one directory can reuse task IDs, so each has its own state.
		root = filepath.Join(root, "parts", url.QueryEscape(planSelector))
	}
	return &Dir{root: root, taskDir: taskDir}
}

// Root returns the parent of the state directory.
func (d *Dir) Root() string { return d.root }

// TaskDir returns the path of the plan's task directory.
func (d *Dir) TaskDir() string { return d.taskDir }

// Join returns the path of name in the state directory. The path stays the same when the project is moved, and changes
// when another project replaces it.
func (d *Dir) Join(name ...string) string {
	return filepath.Join(d.root, GetIdentity(d.taskDir).Key(), filepath.Join(name...))
}
