package overview

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"taskboard/internal/git"
)

// listWorktreeDirs returns the path that corresponds to dir in each worktree of its repository. It returns nil if there
// is only one worktree or git fails.
func listWorktreeDirs(dir string) (worktreeDirs []string) {
	const gitTimeout = 5 * time.Second
	checkout, found := git.FindCheckout(dir)
	if !found || checkout.IsSoleWorktree() {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), gitTimeout)
	defer cancel()
	list, _ := git.Client{Dir: checkout.Root}.ListWorktrees(ctx)
	for _, worktree := range append([]git.WorktreeInfo{list.Main}, list.Linked...) {
		if worktree.Dir != "" {
			worktreeDirs = append(worktreeDirs, filepath.Join(worktree.Dir, strings.TrimPrefix(dir, checkout.Root)))
		}
	}
	return worktreeDirs
}
