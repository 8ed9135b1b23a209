package worktree

import (
	"cmp"
	"context"

	"taskboard/internal/git"
)

// objectCache memoizes queries about git objects, which are immutable.
type objectCache struct {
	treeByCommit   map[string]string
	changesByTrees map[[2]string][]treeChange
	filesByTrees   map[[2]string][]git.FileStat
}

func newObjectCache() objectCache {
	return objectCache{treeByCommit: map[string]string{}, changesByTrees: map[[2]string][]treeChange{}, filesByTrees: map[[2]string][]git.FileStat{}}
}

// getKey returns the ids of two commits or trees, with each commit replaced by its tree if that is known.
func (c objectCache) getKey(oldID, newID string) [2]string {
	return [2]string{cmp.Or(c.treeByCommit[oldID], oldID), cmp.Or(c.treeByCommit[newID], newID)}
}

func memoize[K comparable, V any](valueByKey map[K]V, key K, compute func() (V, error)) (V, error) {
	if value, isCached := valueByKey[key]; isCached {
		return value, nil
	}
	value, err := compute()
	if err == nil {
		valueByKey[key] = value
	}
	return value, err
}

func (w *Worktree) resolveBaseTree(ctx context.Context) (string, error) {
	return memoize(w.objects.treeByCommit, w.task.Base, func() (string, error) { return w.client.Run(ctx, "rev-parse", w.task.Base+"^{tree}") })
}

// listChanges returns the differences between two commits or trees.
func (w *Worktree) listChanges(ctx context.Context, oldID, newID string) ([]treeChange, error) {
	key := w.objects.getKey(oldID, newID)
	if key[0] == key[1] {
		return nil, nil
	}
	return memoize(w.objects.changesByTrees, key, func() ([]treeChange, error) { return listTreeChanges(ctx, w.client, oldID, newID) })
}

// ListFiles returns the files of Range.
func (w *Worktree) ListFiles(ctx context.Context) ([]git.FileStat, error) {
	changes := w.Range()
	return memoize(w.objects.filesByTrees, w.objects.getKey(changes.Base, changes.Head), func() ([]git.FileStat, error) { return changes.ListFiles(ctx) })
}
