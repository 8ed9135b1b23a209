package worktree

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"taskboard/internal/i18n"
)

// MessageFileName is the file in the worktree root to which a command can write its commit message.
const MessageFileName = ".taskboard-commit-message"

// NestedChangeError reports changes inside submodules or nested repositories, which cannot be committed.
type NestedChangeError struct {
	Paths []string
	// Root is the root of the worktree in which the changes remain.
	Root string
}

func (e *NestedChangeError) Error() string { return e.Message().String() }

// Message implements i18n.LocalizedError.
func (e *NestedChangeError) Message() i18n.Message {
	return i18n.ErrNestedRepositoryChanged(i18n.ListPaths(e.Paths), e.Root)
}

// MarkEdited includes path in the task's changes if it is one of the pool's VolatilePaths. path is absolute or relative
// to Dir.
func (w *Worktree) MarkEdited(path string) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(w.Dir(), path)
	}
	if relativePath, err := filepath.Rel(w.Root, path); err == nil && slices.Contains(w.slot.VolatilePaths, filepath.ToSlash(relativePath)) {
		w.task.EditedPaths = w.task.EditedPaths.add(filepath.ToSlash(relativePath))
	}
}

// isExcluded reports whether path is excluded from the task's changes. isNew is true if git does not track path.
func (w *Worktree) isExcluded(path string, isNew bool) bool {
	isVolatile := slices.ContainsFunc(w.slot.VolatilePaths, func(prefix string) bool { return strings.HasPrefix(path+"/", prefix+"/") })
	return w.slot.PlanPaths.contains(path) || isNew && w.slot.ExcludedPaths.contains(path) || isVolatile && !w.task.EditedPaths[path]
}

func (w *Worktree) readFullStatus(ctx context.Context) ([]statusEntry, error) {
	return readStatus(ctx, w.client, "--untracked-files=all", "--ignored=matching", "--ignore-submodules=none")
}

// recordIgnoredPaths stores the ignored paths among entries, and returns those that are new.
func (w *Worktree) recordIgnoredPaths(entries []statusEntry) (newPaths []string) {
	ignoredPaths := pathSet{}
	for _, entry := range entries {
		if !entry.isIgnored {
			continue
		}
		ignoredPaths.add(entry.path)
		if !w.slot.IgnoredPaths.contains(entry.path) && !w.isExcluded(entry.path, true) {
			newPaths = append(newPaths, entry.path)
		}
	}
	w.slot.IgnoredPaths = ignoredPaths
	return newPaths
}

// Snapshot records the worktree's files, committed or not, as the task's tree. It returns the newly created ignored
// paths, which are not in that tree. On a NestedChangeError all other changes are recorded.
func (w *Worktree) Snapshot(ctx context.Context) (newIgnoredPaths []string, err error) {
	if !w.task.IsEditing {
		return nil, nil
	}
	w.removeStaleLocks()
	if err := w.applyConflictChoices(ctx); err != nil {
		return nil, err
	}
	entries, err := w.readFullStatus(ctx)
	if err != nil {
		return nil, err
	}
	tree, nestedPaths, isComplete, err := w.stageChanges(ctx, entries)
	if err != nil {
		return nil, err
	}
	if isComplete {
		w.cleanTree = cmp.Or(tree, w.task.Base)
	}
	w.updateConflicts(entries)
	if tree == "" && len(w.task.Conflicts) > 0 {
		// Keep a non-empty Tree, because the task's version of each conflicted path is not merged yet.
		if tree, err = w.resolveBaseTree(ctx); err != nil {
			return nil, err
		}
	}
	if message, err := os.ReadFile(filepath.Join(w.Root, MessageFileName)); err == nil && string(message) != w.task.Message {
		w.task.Message, w.task.Commit = string(message), ""
	}
	if tree != w.task.Tree {
		w.task.Tree, w.task.Commit = tree, ""
	}
	w.task.IsEditing = len(nestedPaths) > 0
	newIgnoredPaths = w.recordIgnoredPaths(entries)
	if len(newIgnoredPaths) > 0 {
		err = w.writeSlotState()
	}
	if err := cmp.Or(err, w.writeTaskState()); err != nil || len(nestedPaths) == 0 {
		return newIgnoredPaths, err
	}
	return newIgnoredPaths, &NestedChangeError{Paths: nestedPaths, Root: w.Root}
}

// stageChanges adds the changed files among entries to the index, and returns the resulting tree, or "" if it
// equals that of the base. isComplete is true if the tree differs from the files only in those that resetTree keeps.
func (w *Worktree) stageChanges(ctx context.Context, entries []statusEntry) (tree string, nestedPaths []string, isComplete bool, err error) {
	var changedPaths strings.Builder
	isComplete = true
	for _, entry := range entries {
		switch {
		case entry.isIgnored, entry.isUntracked && w.slot.ExcludedPaths.contains(entry.path):
		case w.isExcluded(entry.path, entry.isUntracked):
			isComplete = false
		case entry.isChangedSubmodule || strings.HasSuffix(entry.path, "/"):
			nestedPaths = append(nestedPaths, entry.path)
		case !entry.matchesIndex: // update-index rejects a staged deletion whose path is now a directory
			changedPaths.WriteString(entry.path + "\x00")
		}
	}
	if changedPaths.Len() > 0 {
		if _, err := withInput(w.client, changedPaths.String()).Run(ctx, "update-index", "--add", "--remove", "--replace", "-z", "--stdin"); err != nil {
			return "", nil, false, err
		}
	}
	tree, gitlinkPaths, isFiltered, err := w.writeFilteredTree(ctx)
	nestedPaths = append(nestedPaths, gitlinkPaths...)
	slices.Sort(nestedPaths)
	return tree, slices.Compact(nestedPaths), isComplete && !isFiltered && len(nestedPaths) == 0, err
}

// writeFilteredTree reverts the excluded paths and the gitlinks in the index to the base, and returns its tree, or
// "" if no change is left. isFiltered is true if it reverted any path.
func (w *Worktree) writeFilteredTree(ctx context.Context) (tree string, gitlinkPaths []string, isFiltered bool, err error) {
	if tree, err = w.client.Run(ctx, "write-tree"); err != nil {
		return "", nil, false, err
	}
	changes, err := w.listChanges(ctx, w.task.Base, tree)
	var reverts []string
	for _, change := range changes {
		isExcluded := w.isExcluded(change.path, change.isAdded()) || w.slot.PreparedBlobs[change.path] == change.newID
		if !isExcluded && change.newMode == gitlinkMode {
			gitlinkPaths = append(gitlinkPaths, change.path)
		} else if !isExcluded {
			continue
		}
		reverts = append(reverts, fmt.Sprintf("%s %s\t%s\x00", change.oldMode, change.oldID, change.path))
	}
	if err == nil && len(reverts) > 0 {
		if _, err = withInput(w.client, strings.Join(reverts, "")).Run(ctx, "update-index", "-z", "--index-info"); err == nil {
			tree, err = w.client.Run(ctx, "write-tree")
		}
	}
	if len(reverts) == len(changes) {
		tree = ""
	}
	return tree, gitlinkPaths, len(reverts) > 0, err
}
