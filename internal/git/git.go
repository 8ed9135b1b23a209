// Package git runs the git program. It is the only package that does, and no package parses git's own files.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// outputDrainTimeout is the maximum time to read output after git exits, in case a hook's child process keeps the pipe
// open.
const outputDrainTimeout = 2 * time.Second

// repositoryVariables override git's discovery of the repository. A process started by a git hook inherits them.
var repositoryVariables = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}

// Client runs git in one directory.
type Client struct {
	Dir string
	// Env holds additional KEY=value entries for git's environment.
	Env []string
	// Stdin, if set, is git's standard input.
	Stdin io.Reader
	// SysProcAttr, if set, holds git's process attributes, such as a session that terminal signals do not reach.
	SysProcAttr *syscall.SysProcAttr
}

// Error is a git command that could not start or exited with a nonzero status.
type Error struct {
	Args   []string
	Stderr string
	Err    error
}

func (e *Error) Error() string {
	return fmt.Sprintf("git %s: %s", strings.Join(e.Args, " "), cmp.Or(e.Stderr, e.Err.Error()))
}

func (e *Error) Unwrap() error { return e.Err }

// ExitCode returns the exit status of the git command that failed with err, or -1 if err has another cause.
func ExitCode(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	return -1
}

// Run runs git with args and returns its standard output without the final newline, also if git fails.
func (c Client) Run(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = c.Dir
	cmd.Stdin = c.Stdin
	cmd.SysProcAttr = c.SysProcAttr
	cmd.WaitDelay = outputDrainTimeout
	cmd.Env = append(ListEnvironment(), c.Env...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	} else if err != nil {
		err = &Error{Args: args, Stderr: strings.TrimSpace(stderr.String()), Err: err}
	}
	return strings.TrimSuffix(string(stdout), "\n"), err
}

// ListEnvironment returns this process's environment without the variables that select a repository.
func ListEnvironment() []string { return slices.DeleteFunc(os.Environ(), isRepositoryVariable) }

func isRepositoryVariable(entry string) bool {
	name, _, _ := strings.Cut(entry, "=")
	return slices.Contains(repositoryVariables, name)
}
