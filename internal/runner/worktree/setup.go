package worktree

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// includeFileName lists, in gitignore syntax, the ignored files that each worktree needs.
const includeFileName = ".worktreeinclude"

// listCopiedFiles returns the untracked files below paths, and the ignored files that match includeFileName.
func (r *Repository) listCopiedFiles(ctx context.Context, paths []string) (files []string, err error) {
	client := newClient(r.Root)
	if len(paths) > 0 {
		output, err := client.Run(ctx, append([]string{"--literal-pathspecs", "ls-files", "-z", "--others", "--"}, paths...)...)
		if err != nil {
			return nil, err
		}
		files = splitNUL(output)
	}
	if hasAnyFile(r.Root, includeFileName) {
		matchOutput, err := client.Run(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-from="+includeFileName)
		if err != nil {
			return nil, err
		}
		ignoredOutput, _ := withInput(client, matchOutput).Run(ctx, "check-ignore", "-z", "--stdin") // exits 1 if there are none
		files = append(files, splitNUL(ignoredOutput)...)
	}
	return slices.DeleteFunc(files, func(path string) bool { return strings.HasSuffix(path, "/") || r.planPaths.contains(path) }), nil
}

// copyFiles updates the worktree's copies of the pool's copiedFiles.
func (w *Worktree) copyFiles() error {
	if len(w.pool.copiedFiles) == 0 {
		return nil
	}
	// A symbolic link that a task has committed must not redirect a copy to outside the worktree.
	root, err := os.OpenRoot(w.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, path := range w.pool.copiedFiles {
		if err := copyFile(filepath.Join(w.pool.repository.Root, path), root, path); err != nil && !os.IsNotExist(err) {
			return err
		}
	}
	return nil
}

// copyFile copies sourcePath to name in root, preserving mode and modification time. It skips a target with the same
// size and modification time. A symbolic link to a directory is copied as a link.
func copyFile(sourcePath string, root *os.Root, name string) error {
	info, err := os.Stat(sourcePath)
	if err != nil {
		return err
	}
	if target, err := root.Lstat(name); err == nil && target.Size() == info.Size() && target.ModTime().Equal(info.ModTime()) {
		return nil
	}
	if err := cmp.Or(root.RemoveAll(name), root.MkdirAll(filepath.Dir(name), 0o777)); err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		linkTarget, err := os.Readlink(sourcePath)
		if err != nil {
			return nil // a socket or a device
		}
		return root.Symlink(linkTarget, name)
	}
	source, err := os.Open(sourcePath)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return cmp.Or(err, target.Close(), root.Chtimes(name, info.ModTime(), info.ModTime()))
}

// Prepare calls runCommand, unless command has already succeeded in this worktree. The files that it writes are
// excluded from every task's changes.
func (w *Worktree) Prepare(ctx context.Context, command string, runCommand func() error) error {
	if command == "" || command == w.slot.PrepareCommand || w.task.IsEditing {
		return nil
	}
	if err := w.checkOut(ctx, w.task.Base); err != nil {
		return err
	}
	w.markModified()
	if err := runCommand(); err != nil {
		return err
	}
	entries, err := w.readFullStatus(ctx)
	if err != nil {
		return err
	}
	modifiedOutput, err := w.client.Run(ctx, "ls-files", "-z", "--modified")
	if err != nil {
		return err
	}
	writtenPaths := splitNUL(modifiedOutput)
	for _, entry := range entries {
		info, err := os.Lstat(filepath.Join(w.Root, entry.path))
		if entry.isIgnored || entry.isUntracked && err == nil && !info.Mode().IsRegular() {
			w.slot.ExcludedPaths.add(entry.path)
		} else if entry.isUntracked {
			writtenPaths = append(writtenPaths, entry.path)
		}
	}
	w.recordIgnoredPaths(entries)
	w.slot.PreparedBlobs = w.hashFiles(ctx, writtenPaths)
	w.slot.PrepareCommand = command
	return w.writeSlotState()
}

// hashFiles returns the blob id of each regular file among paths.
func (w *Worktree) hashFiles(ctx context.Context, paths []string) map[string]string {
	paths = slices.DeleteFunc(paths, func(path string) bool {
		info, err := os.Lstat(filepath.Join(w.Root, path))
		return err != nil || !info.Mode().IsRegular() || strings.ContainsAny(path, "\n\"")
	})
	output, _ := withInput(w.client, strings.Join(paths, "\n")).Run(ctx, "hash-object", "--stdin-paths")
	blobByPath := map[string]string{}
	for index, blobID := range strings.Fields(output) {
		blobByPath[paths[index]] = blobID
	}
	return blobByPath
}

// updateSubmodules checks out the submodules of the repository in dir, recursively. Each is cloned from its counterpart
// below sourceDir if that is initialized, which needs no network and has the commits that were never pushed.
func updateSubmodules(ctx context.Context, dir, sourceDir string) error {
	if !hasAnyFile(dir, ".gitmodules") {
		return nil
	}
	client := newClient(dir)
	output, _ := client.Run(ctx, "config", "-z", "--file", ".gitmodules", "--get-regexp", `^submodule\..*\.path$`)
	for _, entry := range splitNUL(output) {
		key, path, _ := strings.Cut(entry, "\n")
		if !filepath.IsLocal(path) || !hasAnyFile(dir, path) {
			continue
		}
		args := []string{"--literal-pathspecs", "submodule", "update", "--init", "--force", "--checkout", "--", path}
		source := filepath.Join(sourceDir, path)
		hasSource := hasAnyFile(source, ".git")
		if hasSource {
			args = append([]string{"-c", "protocol.file.allow=always", "-c", strings.TrimSuffix(key, "path") + "url=" + source}, args...)
		}
		// A submodule that is not initialized in the user's checkout is optional, so its error is ignored.
		if _, err := client.Run(ctx, args...); err != nil && hasSource {
			return err
		}
		if submoduleDir := filepath.Join(dir, path); hasAnyFile(submoduleDir, ".git") {
			_, err := newClient(submoduleDir).Run(ctx, "clean", "-fdq")
			if err := cmp.Or(err, updateSubmodules(ctx, submoduleDir, source)); err != nil {
				return err
			}
		}
	}
	return nil
}
