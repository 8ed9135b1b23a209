package client

import (
	"path/filepath"
	"slices"
	"strings"
)

// Headless describes how to run a client without a terminal, with the prompt on its standard input.
type Headless struct {
	// BuildArgs returns args, the user's arguments, extended with any missing flags for headless mode, structured
	// output and edits in the working directory. It adds no flag that bypasses permissions.
	BuildArgs func(args []string, invocation Invocation) []string
	// ResumesInAnyDir is true if a session can be resumed outside the directory in which it started.
	ResumesInAnyDir bool
	// HasCumulativeUsage is true if the usage reported after a resume includes the session's earlier invocations.
	HasCumulativeUsage bool
	// ProjectPaths lists the client's settings and instruction files, relative to the project. RewrittenPaths lists the
	// paths that the client modifies automatically.
	ProjectPaths, RewrittenPaths []string
	// GetWorktreeEnv, if set, returns the environment entries that the client needs in a worktree of checkoutDir.
	GetWorktreeEnv func(checkoutDir string) ([]string, error)

	// decodeEvent applies one line of the client's JSON output to stream.
	decodeEvent func(stream *Stream, line []byte)
}

// Invocation holds the values that differ between the headless invocations of a client.
type Invocation struct {
	// SessionID is the session to resume, or "".
	SessionID string
	// AllowedCommand is a shell command to allow without a permission prompt, if the client supports an exact-match
	// rule.
	AllowedCommand string
}

// FindHeadless returns the client whose executable is program, a name or a path. isFound is false if program is not a
// client with a headless mode.
func FindHeadless(program string) (c Client, isFound bool) {
	name := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(filepath.Base(program)), ".exe"), ".cmd")
	for _, c := range List() {
		if c.Headless != nil && c.Program == name {
			return c, true
		}
	}
	return Client{}, false
}

// hasFlag reports whether args contains one of names, alone or as NAME=VALUE.
func hasFlag(args []string, names ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return slices.Contains(names, name)
	})
}

// buildDefaultFlag returns flag, a name and its value, split into arguments. It returns nil if args already has that
// name or one of alternatives.
func buildDefaultFlag(args []string, flag string, alternatives ...string) []string {
	flagArgs := strings.Fields(flag)
	if hasFlag(args, append(alternatives, flagArgs[0])...) {
		return nil
	}
	return flagArgs
}

// buildOptionalFlag returns name and value, or nil if value is empty.
func buildOptionalFlag(name, value string) []string {
	if value == "" {
		return nil
	}
	return []string{name, value}
}
