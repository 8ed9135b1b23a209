package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Checkout is the root directory of a main worktree, a linked worktree or a submodule.
type Checkout struct {
	Root string
	// HasGitFile is true if .git is a file, as in a linked worktree or a submodule. If it is false, the checkout is a
	// main worktree.
	HasGitFile bool
}

// FindCheckout returns the nearest checkout at or above the absolute path dir. It does not run git.
func FindCheckout(dir string) (checkout Checkout, found bool) {
	for ; ; dir = filepath.Dir(dir) {
		if info, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return Checkout{Root: dir, HasGitFile: !info.IsDir()}, true
		}
		if dir == filepath.Dir(dir) {
			return Checkout{}, false
		}
	}
}

// IsSoleWorktree reports whether c is known to be its repository's only worktree. It does not run git.
func (c Checkout) IsSoleWorktree() bool {
	_, err := os.Stat(filepath.Join(c.Root, ".git", "worktrees"))
	return !c.HasGitFile && err != nil
}

// WorktreeInfo is one entry of `git worktree list`.
type WorktreeInfo struct {
	Dir string
	// Branch is the full name of the checked-out branch, or empty.
	Branch string
	isBare bool
}

// WorktreeList holds a repository's worktrees that exist on disk.
type WorktreeList struct {
	// Main is the main worktree. Its Dir is empty in a bare repository, and if git does not record it, as after
	// `git init --separate-git-dir`.
	Main   WorktreeInfo
	Linked []WorktreeInfo
	// BareDir is the path of the repository if it is bare.
	BareDir string
}

// ListWorktrees returns the worktrees of the repository that contains c.Dir.
func (c Client) ListWorktrees(ctx context.Context) (WorktreeList, error) {
	output, err := c.Run(ctx, "worktree", "list", "--porcelain") // -z would require git 2.36
	if err != nil {
		return WorktreeList{}, err
	}
	var entries []WorktreeInfo
	for record := range strings.SplitSeq(output, "\n\n") {
		var entry WorktreeInfo
		for line := range strings.SplitSeq(record, "\n") {
			switch key, value, _ := strings.Cut(line, " "); key {
			case "worktree":
				entry.Dir = filepath.FromSlash(value)
			case "branch":
				entry.Branch = value
			case "bare":
				entry.isBare = true
			}
		}
		entries = append(entries, entry)
	}
	list := WorktreeList{Main: entries[0], Linked: slices.DeleteFunc(entries[1:], isMissingWorktree)}
	switch {
	case list.Main.isBare:
		list.BareDir, list.Main = list.Main.Dir, WorktreeInfo{}
	case isMissingWorktree(list.Main) && len(list.Linked) == 0:
		checkout, _ := FindCheckout(c.Dir)
		list.Main.Dir = checkout.Root
	case isMissingWorktree(list.Main):
		// For a submodule, git lists the git directory in place of the main worktree.
		dir, _ := Client{Dir: list.Main.Dir, Env: c.Env}.Run(ctx, "rev-parse", "--show-toplevel")
		list.Main.Dir = filepath.FromSlash(dir)
	}
	return list, nil
}

func isMissingWorktree(worktree WorktreeInfo) bool {
	_, err := os.Stat(filepath.Join(worktree.Dir, ".git"))
	return err != nil
}

// ListTreeNames returns the names of the entries that the directory c.Dir has in revision.
func (c Client) ListTreeNames(ctx context.Context, revision string) ([]string, error) {
	output, err := c.Run(ctx, "ls-tree", "-z", "--name-only", revision)
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 }), err
}
