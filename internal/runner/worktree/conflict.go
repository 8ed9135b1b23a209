package worktree

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"taskboard/internal/git"
)

// ConflictsFileName is the file in the worktree root that lists the conflicted paths. A command that cannot write or
// delete a path resolves it by changing the first word of its line.
const ConflictsFileName = ".taskboard-conflicts"

// The valid values of the first word of a line in ConflictsFileName.
const (
	unresolvedChoice = "unresolved"
	// KeepTaskChoice selects the task's version of the path, and KeepBranchChoice the target branch's version.
	KeepTaskChoice   = "keep-task"
	KeepBranchChoice = "keep-branch"
)

// sentinelModTime is the modification time set on each conflicted file, so that any later write can be detected.
var sentinelModTime = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

var getMarkerPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^(<{7,} |>{7,} |\|{7,} |={7}\r?$)`) })

// conflict is a path that git reported as conflicted and the command has not resolved.
type conflict struct {
	Path string `json:"path"`
	// BranchCommit and TaskCommit are the commits that were merged. Their ids label the conflict markers.
	BranchCommit string `json:"branch,omitzero"`
	TaskCommit   string `json:"task,omitzero"`
	IsModified   bool   `json:"touched,omitzero"`
	// BranchEntry and TaskEntry are each side's version as "MODE,ID", or "" if that side deleted the file. After a rename,
	// one commit has its version under another path.
	BranchEntry string `json:"branchEntry,omitzero"`
	TaskEntry   string `json:"taskEntry,omitzero"`
	// InitialState describes the file when the conflict was first checked out, and is nil until then.
	InitialState *conflictedFile `json:"initial,omitzero"`
}

type conflictedFile struct {
	Exists     bool   `json:"exists"`
	LinkTarget string `json:"link,omitzero"`
	// LiteralMarkerCount is the number of lines that match the conflict marker pattern but are part of the file's
	// contents.
	LiteralMarkerCount int `json:"ownMarkers,omitzero"`
}

// ListConflicts returns the conflicted paths that are unresolved, relative to Root.
func (w *Worktree) ListConflicts() (paths []string) {
	for _, c := range w.task.Conflicts {
		paths = append(paths, c.Path)
	}
	return paths
}

// Rebase reapplies the task's changes on the commit tip. Conflict markers remain in the resulting tree, and
// ListConflicts returns their paths. Rebase does nothing between BeginEditing and Snapshot, or while conflicts are
// unresolved.
func (w *Worktree) Rebase(ctx context.Context, tip string) error {
	if tip == w.task.Base || w.task.IsEditing || len(w.task.Conflicts) > 0 {
		return nil
	}
	if !w.HasChanges() {
		w.task.Base = tip
		return nil
	}
	// Both commits are created with the parent Base, so that it is the merge base even if the branch was rewritten.
	var branchCommit string
	var branchErr error
	var group sync.WaitGroup
	group.Go(func() { branchCommit, branchErr = w.commitTree(ctx, tip+"^{tree}", "branch") })
	taskCommit, err := w.commitTree(ctx, w.task.Tree, "task")
	group.Wait()
	if err := cmp.Or(err, branchErr); err != nil {
		return err
	}
	output, err := w.client.Run(ctx, "-c", "merge.conflictStyle=merge", "-c", "merge.directoryRenames=false",
		"merge-tree", "--write-tree", "-z", "--no-messages", branchCommit, taskCommit)
	fields := splitNUL(output)
	if err != nil && (git.ExitCode(err) != 1 || len(fields) < 2) {
		return err
	}
	for _, field := range fields[1:] { // "MODE ID STAGE\tPATH", sorted by path
		stageInfo, path, _ := strings.Cut(field, "\t")
		if count := len(w.task.Conflicts); count == 0 || w.task.Conflicts[count-1].Path != path {
			w.task.Conflicts = append(w.task.Conflicts, conflict{Path: path, BranchCommit: branchCommit, TaskCommit: taskCommit})
		}
		c := &w.task.Conflicts[len(w.task.Conflicts)-1]
		switch parts := strings.Fields(stageInfo); parts[2] {
		case "2":
			c.BranchEntry = parts[0] + "," + parts[1]
		case "3":
			c.TaskEntry = parts[0] + "," + parts[1]
		}
	}
	w.task.Base, w.task.Tree, w.task.Commit = tip, fields[0], ""
	return w.writeTaskState()
}

// markConflicts sets sentinelModTime on the unmodified conflicted files and writes ConflictsFileName.
func (w *Worktree) markConflicts() error {
	if len(w.task.Conflicts) == 0 {
		return nil
	}
	var list strings.Builder
	for index := range w.task.Conflicts {
		c := &w.task.Conflicts[index]
		path := filepath.Join(w.Root, c.Path)
		info, err := os.Lstat(path)
		if c.InitialState == nil {
			c.InitialState = &conflictedFile{Exists: err == nil}
			c.InitialState.LinkTarget, _ = os.Readlink(path)
			contents, _ := os.ReadFile(path)
			const markersPerHunk = 3
			c.InitialState.LiteralMarkerCount = countMarkers(contents) - markersPerHunk*bytes.Count(contents, []byte("<<<<<<< "+c.BranchCommit))
		}
		if err == nil && info.Mode()&os.ModeSymlink == 0 && !c.IsModified {
			_ = os.Chtimes(path, sentinelModTime, sentinelModTime)
		}
		fmt.Fprintf(&list, "%s %s\n", unresolvedChoice, c.Path)
	}
	return os.WriteFile(filepath.Join(w.Root, ConflictsFileName), []byte(list.String()), 0o666)
}

func countMarkers(contents []byte) int { return len(getMarkerPattern().FindAllIndex(contents, -1)) }

// applyConflictChoices resolves the paths for which the command chose a side in ConflictsFileName.
func (w *Worktree) applyConflictChoices(ctx context.Context) error {
	if len(w.task.Conflicts) == 0 {
		return nil
	}
	list, _ := os.ReadFile(filepath.Join(w.Root, ConflictsFileName))
	for line := range strings.Lines(string(list)) {
		choice, path, _ := strings.Cut(strings.TrimSpace(line), " ")
		index := slices.IndexFunc(w.task.Conflicts, func(c conflict) bool { return c.Path == path })
		if index < 0 {
			continue
		}
		c := w.task.Conflicts[index]
		entry, isValidChoice := map[string]string{KeepTaskChoice: c.TaskEntry, KeepBranchChoice: c.BranchEntry}[choice]
		if !isValidChoice || c.TaskCommit == "" { // the sides of a merge that the command started are unknown
			continue
		}
		if err := w.resolveWithEntry(ctx, c, entry); err != nil {
			return err
		}
		w.task.Conflicts = slices.Delete(w.task.Conflicts, index, index+1)
	}
	return nil
}

// resolveWithEntry replaces c's file with entry, which is its TaskEntry or its BranchEntry.
func (w *Worktree) resolveWithEntry(ctx context.Context, c conflict, entry string) error {
	if err := os.RemoveAll(filepath.Join(w.Root, c.Path)); err != nil || entry == "" {
		return err
	}
	path := c.getOriginalPath()
	if _, err := w.client.Run(ctx, "update-index", "--add", "--replace", "--cacheinfo", entry+","+path); err != nil {
		return err
	}
	_, err := w.client.Run(ctx, "checkout-index", "--force", "--index", "--", path)
	return err
}

// getOriginalPath returns Path without the suffix "~COMMIT", which git adds to a file if the other side has a directory
// or a symbolic link at its path.
func (c conflict) getOriginalPath() string {
	if c.TaskCommit == "" {
		return c.Path
	}
	return strings.TrimSuffix(strings.TrimSuffix(c.Path, "~"+c.TaskCommit), "~"+c.BranchCommit)
}

// filterMarkedConflicts returns the task's conflicts whose files still have their conflict markers in tree.
func (w *Worktree) filterMarkedConflicts(ctx context.Context, tree string) []conflict {
	return slices.DeleteFunc(w.task.Conflicts, func(c conflict) bool {
		contents, err := w.client.Run(ctx, "cat-file", "blob", tree+":"+c.Path)
		return tree == "" || err != nil || !c.hasMarkerLabel([]byte(contents))
	})
}

// hasMarkerLabel reports whether c's file, which must exist, has a label that Rebase wrote in its name or in contents.
func (c conflict) hasMarkerLabel(contents []byte) bool {
	return c.Path != c.getOriginalPath() || c.TaskCommit != "" && (bytes.Contains(contents, []byte(c.TaskCommit)) || bytes.Contains(contents, []byte(c.BranchCommit)))
}

// updateConflicts removes the resolved conflicts, and adds the unmerged paths in entries, which result from an
// unfinished merge that the command started.
func (w *Worktree) updateConflicts(entries []statusEntry) {
	for _, entry := range entries {
		if entry.isUnmerged && !slices.Contains(w.ListConflicts(), entry.path) {
			w.task.Conflicts = append(w.task.Conflicts, conflict{Path: entry.path, IsModified: true, InitialState: &conflictedFile{}})
		}
	}
	var unresolvedConflicts []conflict
	for _, c := range w.task.Conflicts {
		path := filepath.Join(w.Root, c.Path)
		info, err := os.Lstat(path)
		linkTarget, _ := os.Readlink(path)
		isWritten := err == nil && linkTarget == "" && !info.ModTime().Equal(sentinelModTime)
		c.IsModified = c.IsModified || isWritten || c.InitialState.Exists != (err == nil) || linkTarget != c.InitialState.LinkTarget
		contents, _ := os.ReadFile(path)
		if !c.IsModified || err == nil && c.hasMarkerLabel(contents) || countMarkers(contents) > c.InitialState.LiteralMarkerCount {
			unresolvedConflicts = append(unresolvedConflicts, c)
		}
	}
	w.task.Conflicts = unresolvedConflicts
}
