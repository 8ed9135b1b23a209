// Package worktree allocates a reusable git worktree to each task, squashes its changes into one commit on the tip of a
// branch, and fast-forwards that branch.
//
// A task's changes are stored as a tree and a base commit, written to a state file before the worktree is modified. No
// git operation remains in progress between calls, so a process that is killed at any point can be resumed.
package worktree

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"taskboard/internal/git"
	"taskboard/internal/i18n"
	"taskboard/internal/runner/process"
)

// BranchPrefix is the name prefix of the branches that hold unmerged changes.
const BranchPrefix = "taskboard/"

var commitHookNames = []string{"pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"}

// Repository describes the user's checkout and the target branch for merges.
type Repository struct {
	// Root is the checkout's root directory, and Prefix the slash-separated path from Root to the working directory.
	Root, Prefix string
	// Branch is the branch that was checked out at Discover, or "" if HEAD was detached.
	Branch string

	gitDir, commonDir, hooksDir string
	// planPaths are the paths of the plan, relative to Root.
	planPaths      pathSet
	hasCommitHooks bool
	// signFlags make git commit-tree follow commit.gpgSign, which it does not read.
	signFlags []string
	// worktreeListMutex is write-locked while a worktree is added or removed, because git commands that list worktrees
	// fail during that time.
	worktreeListMutex sync.RWMutex
}

// Discover returns the repository that contains dir, or nil if there is none or it has no commit. planPaths are the
// absolute paths of the plan's files or directories, which are never committed.
func Discover(ctx context.Context, dir string, planPaths ...string) (*Repository, error) {
	client := newClient(dir)
	client.Env = []string{"LC_ALL=C"}
	output, err := client.Run(ctx, "rev-parse", "--show-toplevel", "--show-prefix", "--absolute-git-dir", "--path-format=absolute",
		"--git-common-dir", "--git-path", "hooks", "--symbolic-full-name", "HEAD", "--")
	if err != nil {
		// Any other error, such as a safe.directory violation, must not silently disable isolation.
		isAbsent := git.ExitCode(err) < 0 || strings.Contains(err.Error(), "not a git repository") || strings.Contains(err.Error(), "bad revision")
		if isAbsent {
			return nil, ctx.Err()
		}
		return nil, err
	}
	lines := strings.Split(output, "\n")
	if len(lines) < 6 {
		return nil, i18n.ErrGitTooOld(MinGitVersion).Err()
	}
	r := &Repository{Root: filepath.Clean(lines[0]), Prefix: lines[1], gitDir: lines[2], commonDir: lines[3], hooksDir: lines[4]}
	if branch, isBranch := strings.CutPrefix(lines[5], "refs/heads/"); isBranch {
		r.Branch = branch
	}
	for _, path := range planPaths {
		if resolvedPath, err := filepath.EvalSymlinks(path); err == nil {
			path = resolvedPath
		}
		if relativePath, err := filepath.Rel(r.Root, path); err == nil && filepath.IsLocal(relativePath) && relativePath != "." {
			r.planPaths = r.planPaths.add(filepath.ToSlash(relativePath))
		}
	}
	return r, nil
}

// MinGitVersion is the first version with merge-tree --write-tree.
const MinGitVersion = "2.38"

// IsGitSupported reports whether git is MinGitVersion or later. dir must be in a repository that has a commit.
func IsGitSupported(ctx context.Context, dir string) bool {
	_, err := newClient(dir).Run(ctx, "merge-tree", "--write-tree", "HEAD", "HEAD")
	return err == nil
}

// Validate returns an error if tasks cannot be merged into r or, unless allowDirty is set, if tracked files have
// uncommitted changes. It also loads the commit settings, so it must be called before NewPool.
func (r *Repository) Validate(ctx context.Context, allowDirty bool) error {
	if r.Branch == "" {
		return i18n.ErrDetachedHead.Err()
	}
	client := newClient(r.Root)
	if !IsGitSupported(ctx, r.Root) {
		return i18n.ErrGitTooOld(MinGitVersion).Err()
	}
	blockingBranch := strings.TrimSuffix(BranchPrefix, "/")
	if _, err := client.Run(ctx, "show-ref", "--verify", "refs/heads/"+blockingBranch); err == nil {
		return i18n.ErrBranchNameTaken(blockingBranch).Err()
	}
	if _, err := client.Run(ctx, "var", "GIT_COMMITTER_IDENT"); err != nil {
		return i18n.ErrGitIdentityMissing.Err()
	}
	if shouldSign, _ := client.Run(ctx, "config", "--type=bool", "commit.gpgSign"); shouldSign == "true" {
		r.signFlags = []string{"--gpg-sign"}
	}
	configuredHooks, _ := client.Run(ctx, "config", "--get-regexp", `^hook\.`)
	r.hasCommitHooks = configuredHooks != "" || hasAnyFile(r.hooksDir, commitHookNames...)
	if allowDirty {
		return nil
	}
	entries, err := readStatus(ctx, client, "--untracked-files=no", "--ignore-submodules=untracked")
	var dirtyPaths []string
	for _, entry := range entries {
		if !r.planPaths.contains(entry.path) {
			dirtyPaths = append(dirtyPaths, entry.path)
		}
	}
	if len(dirtyPaths) > 0 {
		return i18n.ErrCheckoutDirty(i18n.ListPaths(dirtyPaths)).Err()
	}
	return err
}

// ResolveTip returns the id of the branch's latest commit.
func (r *Repository) ResolveTip(ctx context.Context) (string, error) {
	return newClient(r.Root).Run(ctx, "rev-parse", "--verify", "refs/heads/"+r.Branch)
}

func (r *Repository) isAncestor(ctx context.Context, ancestor, descendant string) bool {
	_, err := newClient(r.Root).Run(ctx, "merge-base", "--is-ancestor", ancestor, descendant)
	return err == nil
}

// ListStash returns the commit ids of the stash entries, which all worktrees share.
func (r *Repository) ListStash(ctx context.Context) []string {
	if !hasAnyFile(r.commonDir, "logs/refs/stash", "reftable") {
		return nil
	}
	output, _ := newClient(r.Root).Run(ctx, "rev-list", "--walk-reflogs", "refs/stash", "--")
	return strings.Fields(output)
}

// newClient returns a client whose commands are not interrupted by the terminal's signals, and so leave no lock files.
func newClient(dir string) git.Client {
	return git.Client{Dir: dir, SysProcAttr: process.NewDetachedAttr()}
}

func withInput(client git.Client, input string) git.Client {
	client.Stdin = strings.NewReader(input)
	return client
}

// splitNUL splits the output of a git command that was given -z.
func splitNUL(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}

func hasAnyFile(dir string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	})
}
