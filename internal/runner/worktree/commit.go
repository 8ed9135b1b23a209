package worktree

import (
	"cmp"
	"context"
	"errors"
	"strings"
)

// HookError reports that git commit failed, usually because a hook exited with an error.
type HookError struct{ Output string }

func (e *HookError) Error() string { return e.Output }

// ErrUnresolved is returned by Commit if the worktree has unresolved conflicts or changes made after the last Snapshot.
var ErrUnresolved = errors.New("the worktree has unresolved conflicts or unrecorded changes")

// CommandRunner runs a program in dir with the given standard input, and waits for it to exit.
type CommandRunner func(dir, input string, args ...string) error

// Commit squashes the task's changes into one commit on its base, with the user's identity and hooks. The contents of
// MessageFileName, if any, override message. runHooks runs git commit if there are hooks, and must return a HookError
// if that fails. Commit does nothing if the changes are empty or already committed.
func (w *Worktree) Commit(ctx context.Context, message string, runHooks CommandRunner) error {
	if len(w.task.Conflicts) > 0 || w.task.IsEditing {
		return ErrUnresolved
	}
	if w.task.Commit != "" || !w.HasChanges() {
		return nil
	}
	baseTree, err := w.resolveBaseTree(ctx)
	if err != nil {
		return err
	}
	tree, commit := w.task.Tree, ""
	message = strings.ReplaceAll(cmp.Or(strings.TrimSpace(w.task.Message), message), "\x00", "") + "\n"
	switch {
	case tree == baseTree: // the branch already has the same changes
		tree = ""
	case w.pool.repository.hasCommitHooks:
		tree, commit, err = w.commitWithHooks(ctx, message, runHooks)
	default:
		commit, err = w.commitTree(ctx, tree, message, w.pool.repository.signFlags...)
	}
	if err != nil {
		return err
	}
	w.task.Tree, w.task.Commit = tree, commit
	w.objects.treeByCommit[commit] = tree
	return w.writeTaskState()
}

func (w *Worktree) commitWithHooks(ctx context.Context, message string, runHooks CommandRunner) (tree, commit string, err error) {
	if err := w.checkOut(ctx, w.task.Base); err != nil {
		return "", "", err
	}
	w.cleanTree = ""
	// The hooks directory is absolute, because a relative one may be ignored and so missing from the worktree.
	err = runHooks(w.Root, message, "git", "-c", "core.hooksPath="+w.pool.repository.hooksDir, "-c", "maintenance.auto=false",
		"commit", "--quiet", "--allow-empty", "--cleanup=whitespace", "--file=-")
	if _, isHookError := errors.AsType[*HookError](err); isHookError {
		return "", "", err // checkedOutIDs stays valid, so that the next round keeps the fixes that a formatter made
	}
	w.markModified()
	if err != nil {
		return "", "", err
	}
	// A hook may have staged excluded files.
	if tree, _, _, err = w.writeFilteredTree(ctx); err != nil || tree == "" {
		return "", "", err
	}
	output, err := w.client.Run(ctx, "rev-list", "--max-count=1", "--no-commit-header", "--format=%H%x00%T %P%x00%B", "HEAD", "--")
	if err != nil {
		return "", "", err
	}
	fields := strings.SplitN(output, "\x00", 3)
	if fields[1] == tree+" "+w.task.Base {
		return tree, fields[0], nil
	}
	commit, err = w.commitTree(ctx, tree, fields[2], w.pool.repository.signFlags...)
	return tree, commit, err
}

// commitTree creates a commit of tree on the task's base, without hooks.
func (w *Worktree) commitTree(ctx context.Context, tree, message string, flags ...string) (string, error) {
	return withInput(w.client, message).Run(ctx, append([]string{"commit-tree", tree, "-p", w.task.Base}, flags...)...)
}
