package worktree

import (
	"context"
	"os"
	"path/filepath"

	"taskboard/internal/git"
	"taskboard/internal/statedir"
)

// Preview returns the current changes in the worktree at root, as Snapshot would record them. It modifies neither the
// worktree nor its index, so any process can call it while a command runs.
func Preview(ctx context.Context, root string) (git.Range, error) {
	slotDir := filepath.Dir(filepath.Dir(root))
	w := &Worktree{Root: root, slotDir: slotDir, client: newWorktreeClient(root), objects: newObjectCache()}
	w.slot, _ = statedir.ReadJSON[slotState](getSlotStatePath(slotDir))
	w.task, _ = statedir.ReadJSON[taskState](getTaskStatePath(filepath.Dir(slotDir), w.slot.Key))
	if !w.hasUnsavedFiles() {
		return git.Range{}, os.ErrNotExist
	}
	indexPath, err := w.client.Run(ctx, "rev-parse", "--path-format=absolute", "--git-path", "index")
	if err != nil {
		return git.Range{}, err
	}
	tempDir, err := os.MkdirTemp(slotDir, "preview")
	if err != nil {
		return git.Range{}, err
	}
	defer os.RemoveAll(tempDir)
	tempRoot, err := os.OpenRoot(tempDir)
	if err != nil {
		return git.Range{}, err
	}
	defer tempRoot.Close()
	if err := copyFile(indexPath, tempRoot, "index"); err != nil {
		return git.Range{}, err
	}
	w.client.Env = append(w.client.Env, "GIT_INDEX_FILE="+filepath.Join(tempDir, "index"))
	entries, err := w.readFullStatus(ctx)
	if err != nil {
		return git.Range{}, err
	}
	tree, _, _, err := w.stageChanges(ctx, entries)
	if tree == "" {
		tree = w.task.Base
	}
	return git.Range{Dir: root, Base: w.task.Base, Head: tree}, err
}
