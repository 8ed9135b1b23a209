package worktree

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"taskboard/internal/git"
	"taskboard/internal/statedir"
)

// Worktree is a locked git worktree with the state of one task. It is not safe for concurrent use.
type Worktree struct {
	// Root is the worktree's root directory.
	Root string

	pool            *Pool
	lock            *flock.Flock
	slotDir, gitDir string
	client          git.Client
	objects         objectCache
	slot            slotState
	task            taskState
	// checkedOutIDs holds the ids of the HEAD commit and the tree that are checked out, or is zero if they are unknown.
	checkedOutIDs [2]string
	// cleanTree is the tree id that the index and the files matched at the last scan. It is empty if a command has run
	// since.
	cleanTree string
}

// taskState is the content of the state file of a task with unmerged changes.
type taskState struct {
	SlotName string `json:"slot"`
	// Base is the id of the commit that the changes apply to, and Tree the id of the resulting tree. Tree is empty if
	// there are no changes.
	Base string `json:"base"`
	Tree string `json:"tree,omitzero"`
	// Commit, if set, has the parent Base and the tree Tree, and has passed the commit hooks.
	Commit string `json:"commit,omitzero"`
	// IsEditing is true while the worktree may have changes that Tree lacks.
	IsEditing bool       `json:"editing,omitzero"`
	Conflicts []conflict `json:"conflicts,omitempty"`
	// Subject names the task in the commits of its branch.
	Subject string `json:"subject,omitzero"`
	// Message is the commit message that the command supplied in MessageFileName.
	Message string `json:"message,omitzero"`
	// EditedPaths is the subset of VolatilePaths that was passed to MarkEdited.
	EditedPaths pathSet `json:"edited,omitempty"`
	// SavedTree is the tree of the task's branch, and SavedCommit its commit id.
	SavedTree   string `json:"savedTree,omitzero"`
	SavedCommit string `json:"savedCommit,omitzero"`
}

// Dir returns the directory in the worktree that corresponds to the user's working directory.
func (w *Worktree) Dir() string { return filepath.Join(w.Root, w.pool.repository.Prefix) }

// Branch returns the name of the branch that holds the task's unmerged changes.
func (w *Worktree) Branch() string { return BranchPrefix + w.slot.Key }

// SetSubject sets the line that names the task in the commits of its branch.
func (w *Worktree) SetSubject(subject string) { w.task.Subject = subject }

// HasChanges reports whether the task had changes after the last snapshot or rebase.
func (w *Worktree) HasChanges() bool { return w.task.Tree != "" }

// Range returns the task's changes as of the last snapshot, rebase or commit.
func (w *Worktree) Range() git.Range {
	return git.Range{Dir: w.pool.repository.Root, Base: w.task.Base, Head: cmp.Or(w.task.Commit, w.task.Tree, w.task.Base)}
}

func (w *Worktree) hasUnsavedFiles() bool {
	return w.task.IsEditing && w.task.SlotName == filepath.Base(w.slotDir)
}

func (w *Worktree) writeTaskState() error {
	return statedir.WriteJSON(getTaskStatePath(w.pool.Dir, w.slot.Key), w.task)
}

func (w *Worktree) writeSlotState() error {
	return statedir.WriteJSON(getSlotStatePath(w.slotDir), w.slot)
}

func (w *Worktree) open(ctx context.Context) error {
	if err := w.attach(ctx); err != nil {
		return err
	}
	w.slot.ExcludedPaths = w.slot.ExcludedPaths.add(w.pool.copiedFiles...).add(MessageFileName, ConflictsFileName)
	w.slot.PlanPaths, w.slot.VolatilePaths = w.pool.repository.planPaths, w.pool.VolatilePaths
	if err := w.writeSlotState(); err != nil || w.task.IsEditing {
		return err
	}
	output, err := w.client.Run(ctx, "for-each-ref", "--format=%(refname) %(objectname) %(tree)", "refs/heads/"+w.pool.repository.Branch, "refs/heads/"+w.Branch())
	if err != nil {
		return err
	}
	var tip, savedCommit, savedTree string
	for line := range strings.Lines(output) {
		if fields := strings.Fields(line); fields[0] == "refs/heads/"+w.Branch() {
			savedCommit, savedTree = fields[1], fields[2]
		} else {
			tip = fields[1]
			w.objects.treeByCommit[tip] = fields[2]
		}
	}
	if savedCommit != w.task.SavedCommit && (savedTree != w.task.Tree || savedTree == "") {
		// The user has changed or deleted the branch, or the state file is lost. The branch takes precedence.
		if w.task.Base == "" || !w.pool.repository.isAncestor(ctx, w.task.Base, savedCommit) || savedCommit == "" {
			w.task.Base = ""
		}
		if mergeBase, err := w.client.Run(ctx, "merge-base", tip, savedCommit); err == nil && (w.task.Base == "" || w.pool.repository.isAncestor(ctx, w.task.Base, mergeBase)) {
			w.task.Base = mergeBase
		}
		w.task = taskState{SlotName: w.task.SlotName, Base: w.task.Base, Tree: savedTree, Conflicts: w.filterMarkedConflicts(ctx, savedTree)}
	}
	w.task.SavedCommit, w.task.SavedTree = savedCommit, savedTree
	if !w.HasChanges() || w.task.Base == "" {
		w.task.Base = tip
	}
	return nil
}

// BeginEditing checks out the task's tree as uncommitted changes on its base, before a command runs.
func (w *Worktree) BeginEditing(ctx context.Context) error {
	if w.task.IsEditing {
		return nil
	}
	if err := w.checkOut(ctx, w.task.Base); err != nil {
		return err
	}
	if err := w.markConflicts(); err != nil {
		return err
	}
	w.task.IsEditing = true
	w.markModified()
	return w.writeTaskState()
}

// Inspect checks out the task's commit, or else its base, and calls runCommand. Files that runCommand writes are not
// added to the task's changes.
func (w *Worktree) Inspect(ctx context.Context, runCommand func()) error {
	if err := w.checkOut(ctx, cmp.Or(w.task.Commit, w.task.Base)); err != nil {
		return err
	}
	runCommand()
	w.markModified()
	entries, err := w.readFullStatus(ctx)
	w.recordIgnoredPaths(entries)
	return cmp.Or(err, w.writeSlotState())
}

// checkOut points HEAD at the commit head, and resets the index and all files that are neither ignored nor excluded to
// the task's tree.
func (w *Worktree) checkOut(ctx context.Context, head string) error {
	target := [2]string{head, cmp.Or(w.task.Tree, w.task.Base)}
	if w.checkedOutIDs == target {
		return nil
	}
	cleanTree := w.cleanTree
	w.markModified()
	w.quitGitOperations(ctx)
	if !w.switchTree(ctx, cleanTree, target[1]) {
		if err := w.resetTree(ctx, target[1]); err != nil {
			return err
		}
	}
	_, err := w.client.Run(ctx, "update-ref", "--no-deref", "HEAD", head)
	for _, name := range []string{MessageFileName, ConflictsFileName} {
		err = cmp.Or(err, os.RemoveAll(filepath.Join(w.Root, name)))
	}
	if err := cmp.Or(err, updateSubmodules(ctx, w.Root, w.pool.repository.Root), w.copyFiles(), os.MkdirAll(w.Dir(), 0o777)); err != nil {
		return err
	}
	w.checkedOutIDs = target
	return nil
}

// markModified invalidates checkedOutIDs and cleanTree.
func (w *Worktree) markModified() { w.checkedOutIDs, w.cleanTree = [2]string{}, "" }

// switchTree updates only the files that differ between cleanTree and tree. It returns false if cleanTree is empty or a
// full reset is required.
func (w *Worktree) switchTree(ctx context.Context, cleanTree, tree string) bool {
	if cleanTree == "" {
		return false
	}
	changes, err := w.listChanges(ctx, cleanTree, tree)
	// A different .gitignore can turn ignored files into untracked ones, which must be removed.
	needsScan := func(c treeChange) bool { return path.Base(c.path) == ".gitignore" || c.oldMode == gitlinkMode }
	if slices.ContainsFunc(changes, needsScan) {
		return false
	}
	if err == nil && len(changes) > 0 {
		_, err = w.client.Run(ctx, "read-tree", "-m", "-u", "--no-recurse-submodules", cleanTree, tree)
	}
	return err == nil
}

// resetTree overwrites the index and the tracked files with tree, and removes the untracked files that are neither
// ignored nor excluded.
func (w *Worktree) resetTree(ctx context.Context, tree string) error {
	if _, err := w.client.Run(ctx, "read-tree", "--reset", "-u", "--no-recurse-submodules", tree); err != nil {
		return err
	}
	untrackedOutput, err := w.client.Run(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	for _, name := range splitNUL(untrackedOutput) {
		if !w.slot.ExcludedPaths.contains(name) && w.slot.PreparedBlobs[name] == "" {
			err = cmp.Or(err, os.RemoveAll(filepath.Join(w.Root, name)))
		}
	}
	return err
}

// quitGitOperations clears the state of a merge, rebase, revert or cherry-pick that the command left in progress.
func (w *Worktree) quitGitOperations(ctx context.Context) {
	for _, operation := range gitOperations {
		if operation.name != "bisect" && hasAnyFile(w.gitDir, operation.markerFiles...) {
			_, _ = w.client.Run(ctx, operation.name, "--quit")
		}
	}
}

// SaveBranch points the task's branch at a commit of its changes, or deletes the branch if there are none.
func (w *Worktree) SaveBranch(ctx context.Context) error {
	if w.HasChanges() {
		w.markModified() // the user may modify files while inspecting unmerged changes
	}
	if w.task.Tree == w.task.SavedTree && (w.task.Commit == "" || w.task.Commit == w.task.SavedCommit) {
		return nil
	}
	commit, err := w.task.Commit, error(nil)
	if commit == "" && w.HasChanges() {
		var flags []string
		if len(w.task.Conflicts) > 0 && w.task.Conflicts[0].TaskCommit != "" {
			flags = []string{"-p", w.task.Conflicts[0].TaskCommit} // the tree may lack the task's side of a conflict
		}
		commit, err = w.commitTree(ctx, w.task.Tree, "Unfinished: "+cmp.Or(w.task.Subject, w.slot.Key), flags...)
	}
	if err == nil && commit == "" {
		_, err = w.client.Run(ctx, "update-ref", "-d", "refs/heads/"+w.Branch())
	} else if err == nil {
		_, err = w.client.Run(ctx, "update-ref", "refs/heads/"+w.Branch(), commit)
	}
	if err != nil {
		return err
	}
	w.task.SavedTree, w.task.SavedCommit = w.task.Tree, commit
	return w.writeTaskState()
}

// Release saves the task's changes to its branch and unlocks the worktree. If some changes cannot be saved, the
// worktree remains reserved for the task.
func (w *Worktree) Release(ctx context.Context) error {
	defer w.lock.Close()
	_, err := w.Snapshot(ctx)
	if err = cmp.Or(w.SaveBranch(ctx), err); err == nil && !w.HasChanges() {
		_ = os.Remove(getTaskStatePath(w.pool.Dir, w.slot.Key))
		w.pool.cacheCleanTree(w)
	}
	return err
}

// Finish deletes the branch and state file of a merged task, and unlocks the worktree.
func (w *Worktree) Finish(ctx context.Context) error {
	w.task.Tree, w.task.Commit, w.task.IsEditing = "", "", false
	return w.Release(ctx)
}
