package locate

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"taskboard/internal/git"
	"taskboard/internal/i18n"
	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/store/format"
)

// gitTimeout limits each group of git queries.
const gitTimeout = 5 * time.Second

// worktreeLink relates a linked worktree to the main worktree, whose plan it shares. The zero value is no link.
type worktreeLink struct{ root, mainRoot string }

// mapToMain returns the main worktree's equivalent of path, or "" if path is not in the linked worktree.
func (l worktreeLink) mapToMain(path string) string {
	if l.root == "" || !isWithin(path, l.root) {
		return ""
	}
	return filepath.Join(l.mainRoot, strings.TrimPrefix(path, l.root))
}

// findWorktreeLink returns the link of the linked worktree that contains dir, directly or in a submodule. It runs git
// only if .git is a file.
func findWorktreeLink(dir string) (worktreeLink, error) {
	checkout, _ := git.FindCheckout(dir)
	if !checkout.HasGitFile {
		return worktreeLink{}, nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), gitTimeout)
	defer cancel()
	list, err := git.Client{Dir: checkout.Root}.ListWorktrees(ctx)
	if err != nil {
		return worktreeLink{}, err
	}
	mainRoot := list.Main.Dir
	if list.BareDir != "" {
		mainRoot = selectMainOfBareRepository(ctx, list)
	}
	if mainRoot != "" && !isSameFile(mainRoot, checkout.Root) {
		return worktreeLink{root: checkout.Root, mainRoot: mainRoot}, nil
	}
	if parent := filepath.Dir(checkout.Root); list.BareDir == "" && parent != checkout.Root {
		return findWorktreeLink(parent)
	}
	return worktreeLink{}, nil
}

// selectMainOfBareRepository returns the worktree that has the default branch checked out, or else the oldest one.
func selectMainOfBareRepository(ctx context.Context, list git.WorktreeList) (mainRoot string) {
	defaultBranch, _ := git.Client{Dir: list.BareDir}.Run(ctx, "--git-dir", list.BareDir, "symbolic-ref", "--quiet", "HEAD")
	var oldestTime time.Time
	for _, worktree := range list.Linked {
		if defaultBranch != "" && worktree.Branch == defaultBranch {
			return worktree.Dir
		}
		if info, err := os.Stat(filepath.Join(worktree.Dir, ".git")); err == nil && (mainRoot == "" || info.ModTime().Before(oldestTime)) {
			mainRoot, oldestTime = worktree.Dir, info.ModTime()
		}
	}
	return mainRoot
}

// isCommitted reports whether taskDir is in the checked-out commit.
func isCommitted(taskDir string) bool {
	ctx, cancel := context.WithTimeout(context.Background(), gitTimeout)
	defer cancel()
	output, _ := git.Client{Dir: filepath.Dir(taskDir)}.Run(ctx, "ls-tree", "--name-only", "HEAD", "--", filepath.Base(taskDir))
	return output != ""
}

// checkWorktreeCopy returns an error if copyDir, a linked worktree's copy of the plan in mainDir, has new tasks that
// are not in mainDir. An id in an edit would then be ambiguous.
func checkWorktreeCopy(copyDir, mainDir string) error {
	addedNames := listAddedFiles(copyDir, mainDir)
	if len(addedNames) == 0 {
		return nil
	}
	copySnapshot, copyErr := loadSnapshot(copyDir)
	mainSnapshot, mainErr := loadSnapshot(mainDir)
	if copyErr != nil || mainErr != nil {
		return nil // the edit itself reports an unreadable plan
	}
	nodes := copySnapshot.Graph.Nodes()
	index := slices.IndexFunc(nodes, func(n *model.Node) bool {
		mainTask := mainSnapshot.Graph.Task(n.ID)
		return addedNames[n.Task.File] && (mainTask == nil || mainTask.Subject != n.Task.Subject)
	})
	if index < 0 {
		return nil
	}
	return i18n.ErrWorktreePlanDiverged(string(nodes[index].ID), copyDir, mainDir).Err()
}

// listAddedFiles returns the JSON files in copyDir that are not in the merge base of the two worktrees. A task that the
// main worktree has deleted or reworded since then is therefore not among them.
func listAddedFiles(copyDir, mainDir string) map[string]bool {
	names, _ := safefile.ReadNames(copyDir)
	addedNames := map[string]bool{}
	for _, name := range names {
		if format.GetJSONStem(name) != "" {
			addedNames[name] = true
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), gitTimeout)
	defer cancel()
	client := git.Client{Dir: copyDir}
	// If a query fails, as for unrelated histories, every file counts as added.
	mainHead, _ := git.Client{Dir: filepath.Dir(mainDir)}.Run(ctx, "rev-parse", "--verify", "HEAD")
	mergeBase, _ := client.Run(ctx, "merge-base", "HEAD", mainHead)
	baseNames, _ := client.ListTreeNames(ctx, mergeBase)
	for _, name := range baseNames {
		delete(addedNames, name)
	}
	return addedNames
}

// isWithin reports whether path is dir or below it. Both are clean absolute paths.
func isWithin(path, dir string) bool {
	relativePath, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relativePath)
}

func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
