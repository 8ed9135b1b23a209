package worktree

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"taskboard/internal/git"
	"taskboard/internal/i18n"
)

// gitOperations lists the multi-step git operations, each with the files in the git directory that exist while it is in
// progress.
var gitOperations = []struct {
	name        string
	markerFiles []string
}{
	{"rebase", []string{"rebase-merge", "rebase-apply"}},
	{"merge", []string{"MERGE_HEAD"}},
	{"cherry-pick", []string{"CHERRY_PICK_HEAD", "sequencer"}},
	{"revert", []string{"REVERT_HEAD"}},
	{"bisect", []string{"BISECT_LOG"}},
}

// ErrTipMoved is returned by Merge if the branch's tip is not the base of the task's commit.
var ErrTipMoved = errors.New("the branch has new commits")

// MergeBlockedError reports that the state of the user's checkout prevents a merge.
type MergeBlockedError struct{ Reason i18n.Message }

func (e *MergeBlockedError) Error() string { return e.Reason.String() }

// Message implements i18n.LocalizedError.
func (e *MergeBlockedError) Message() i18n.Message { return e.Reason }

// IsMerged reports whether the task has a commit that is an ancestor of tip.
func (w *Worktree) IsMerged(ctx context.Context, tip string) bool {
	return w.task.Commit != "" && !w.task.IsEditing && w.pool.repository.isAncestor(ctx, w.task.Commit, tip)
}

// Merge fast-forwards the branch to the task's commit. It returns a MergeBlockedError if that would modify the user's
// uncommitted, staged or untracked files.
func (w *Worktree) Merge(ctx context.Context) error {
	r := w.pool.repository
	tip, checkout, err := r.findCheckout(ctx)
	switch {
	case err != nil:
		return err
	case tip != w.task.Base:
		return ErrTipMoved
	case w.task.Commit == "":
		return nil
	}
	if err := r.checkNoOperation(); err != nil {
		return err
	}
	r.worktreeListMutex.RLock()
	defer r.worktreeListMutex.RUnlock()
	if checkout.Dir == "" {
		_, err = newClient(r.Root).Run(ctx, "fetch", "--quiet", "--no-write-fetch-head", "--no-auto-gc", "--no-tags", "--no-recurse-submodules", ".", w.task.Commit+":refs/heads/"+r.Branch)
	} else {
		err = w.mergeInCheckout(ctx, checkout)
	}
	if _, isBlocked := errors.AsType[*MergeBlockedError](err); isBlocked {
		return err
	}
	// git merge moves whichever branch is checked out, and the user may have switched branches since findCheckout.
	newTip, _ := r.ResolveTip(ctx)
	switch {
	case newTip == w.task.Commit:
		return nil
	case newTip != tip || err == nil:
		return ErrTipMoved
	}
	return &MergeBlockedError{i18n.MergeRefused(describeFailure(err))}
}

// CheckMerge returns a MergeBlockedError if the state of the user's checkout would block a merge of the worktree's
// current files. It modifies neither of them, so the user can edit both meanwhile.
func (w *Worktree) CheckMerge(ctx context.Context) error {
	r := w.pool.repository
	_, checkout, err := r.findCheckout(ctx)
	if err = cmp.Or(err, r.checkNoOperation()); err != nil || checkout.Dir == "" {
		return err
	}
	current, err := Preview(ctx, w.Root)
	if err != nil {
		current = w.Range()
	}
	changes, err := w.listChanges(ctx, current.Base, current.Head)
	if err != nil {
		return err
	}
	return checkOverlap(ctx, checkout, changes)
}

// findCheckout returns the branch's tip, and a client for the worktree in which the branch is checked out. The client's
// Dir is empty if there is none.
func (r *Repository) findCheckout(ctx context.Context) (tip string, checkout git.Client, err error) {
	r.worktreeListMutex.RLock()
	defer r.worktreeListMutex.RUnlock()
	output, err := newClient(r.Root).Run(ctx, "for-each-ref", "--format=%(objectname) %(worktreepath)", "refs/heads/"+r.Branch)
	if err != nil {
		return "", checkout, &MergeBlockedError{i18n.MergeRefused(describeFailure(err))}
	}
	tip, checkoutDir, _ := strings.Cut(output, " ")
	return tip, newClient(checkoutDir), nil
}

// checkNoOperation returns a MergeBlockedError if one of gitOperations is in progress in the user's checkout.
func (r *Repository) checkNoOperation() error {
	for _, operation := range gitOperations {
		if hasAnyFile(r.gitDir, operation.markerFiles...) {
			return &MergeBlockedError{i18n.MergeWaitsForOperation(operation.name)}
		}
	}
	return nil
}

func (w *Worktree) mergeInCheckout(ctx context.Context, checkout git.Client) error {
	changes, err := w.listChanges(ctx, w.task.Base, w.task.Commit)
	if err != nil {
		return err
	}
	// git merge would recreate a file that the user has deleted.
	isDeleted := func(c treeChange) bool { return !c.isAdded() && !hasAnyFile(checkout.Dir, c.path) }
	if slices.ContainsFunc(changes, isDeleted) {
		if err := checkOverlap(ctx, checkout, changes); err != nil {
			return err
		}
	}
	_, err = checkout.Run(ctx, "-c", "maintenance.auto=false", "merge", "--quiet", "--ff-only", "--no-squash", "--no-overwrite-ignore", "--no-autostash", w.task.Commit)
	if err == nil {
		return nil
	}
	return cmp.Or(checkOverlap(ctx, checkout, changes), err)
}

// checkOverlap returns a MergeBlockedError that names the files in checkout that are unmerged, or that have uncommitted
// contents and would be overwritten by changes.
func checkOverlap(ctx context.Context, checkout git.Client, changes []treeChange) error {
	entries, _ := readStatus(ctx, checkout, "--untracked-files=all", "--ignored=matching")
	changedPaths, dirtyPaths, overlappingPaths := pathSet{}, pathSet{}, pathSet{}
	for _, change := range changes {
		changedPaths.add(change.path)
	}
	for _, entry := range entries {
		dirtyPaths.add(entry.path)
		if entry.isUnmerged || changedPaths.contains(entry.path) {
			overlappingPaths.add(entry.path)
		}
	}
	// A changed path can also be in an ignored directory, or below a path at which the user has a file.
	for path := range changedPaths {
		if !dirtyPaths.contains(path) {
			continue
		}
		if _, err := os.Lstat(filepath.Join(checkout.Dir, path)); !os.IsNotExist(err) {
			overlappingPaths.add(path)
		}
	}
	if len(overlappingPaths) == 0 {
		return nil
	}
	return &MergeBlockedError{i18n.MergeWaitsForFiles(i18n.ListPaths(slices.Sorted(maps.Keys(overlappingPaths))))}
}

// describeFailure returns git's error output on one line.
func describeFailure(err error) string {
	if gitErr, ok := errors.AsType[*git.Error](err); ok && gitErr.Stderr != "" {
		firstParagraph, _, _ := strings.Cut(gitErr.Stderr, "\n\n")
		return strings.Join(strings.Fields(firstParagraph), " ")
	}
	return err.Error()
}
