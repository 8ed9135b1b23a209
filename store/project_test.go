package store

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"taskboard/internal/safefile"
	"taskboard/internal/statedir"
	"taskboard/model"
	"taskboard/store/format"
)

const expectedAssignEvent = "1 assigned to dana (you)"

// createEditedProject returns a store with one edit in its history.
func createEditedProject(t *testing.T) *Store {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "shop", format.TaskDirName)
	buildChain(2).writeTo(t, dir)
	st := Open(dir, Options{StateDir: t.TempDir()})
	mustApply(t, st, model.Assign{ID: "1", Owner: "dana"})
	return st
}

func getProjectDir(s *Store) string { return filepath.Dir(s.Dir()) }

// openSiblingProject opens the project called name in the parent directory of s's project.
func openSiblingProject(s *Store, name string) *Store {
	return Open(filepath.Join(filepath.Dir(getProjectDir(s)), name, format.TaskDirName), s.Options())
}

// copyWithModTimes copies a task directory and preserves modification times, like a move between file systems.
func copyWithModTimes(t *testing.T, from, to string) {
	t.Helper()
	contents := readFiles(t, from)
	contents.writeTo(t, to)
	for name := range contents {
		info, err := os.Stat(filepath.Join(from, name))
		requireNoError(t, err)
		requireNoError(t, os.Chtimes(filepath.Join(to, name), info.ModTime(), info.ModTime()))
	}
}

// waitForClockTick waits until a new file's modification time is later than that of s's history.
func waitForClockTick(t *testing.T, s *Store) {
	t.Helper()
	historyInfo, err := os.Stat(filepath.Join(s.History().Dir(), "events.jsonl"))
	requireNoError(t, err)
	probeDir := t.TempDir()
	for {
		fileSet{"tick": "."}.writeTo(t, probeDir)
		if probeInfo, err := os.Stat(filepath.Join(probeDir, "tick")); err != nil || probeInfo.ModTime().After(historyInfo.ModTime()) {
			return
		}
	}
}

// convertToVersion1Layout moves s's history to its version 1 location, and returns that path.
func convertToVersion1Layout(t *testing.T, s *Store) string {
	t.Helper()
	sum := sha256.Sum256([]byte(safefile.ResolveSymlinks(s.Dir())))
	legacyDir := filepath.Join(s.Options().StateDir, fmt.Sprintf("%x", sum[:10]))
	requireNoError(t, os.Rename(s.History().Dir(), legacyDir))
	requireNoError(t, os.Remove(filepath.Join(legacyDir, "home")))
	return legacyDir
}

// simulateDeviceChange rewrites the device number in historyDir, as if the project had been on another file system.
func simulateDeviceChange(t *testing.T, historyDir string) {
	t.Helper()
	identityJSON := regexp.MustCompile(`"device":\d+`).ReplaceAllString(readFiles(t, historyDir)["home"], `"device":1`)
	fileSet{"home": identityJSON}.writeTo(t, historyDir)
	requireNoError(t, os.Rename(historyDir, historyDir+"0"))
}

func requireUniqueDirIdentity(t *testing.T) {
	t.Helper()
	if identity, _ := safefile.GetIdentity(t.TempDir()); !identity.IsUnique() {
		t.Skip("this file system has no unique directory identities")
	}
}

func findFilesContaining(t *testing.T, root, text string) (paths []string) {
	t.Helper()
	requireNoError(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if raw, _ := os.ReadFile(path); strings.Contains(string(raw), text) {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

func TestHistoryPersistsAcrossProjectMove(t *testing.T) {
	t.Parallel()
	renameProject := func(t *testing.T, st *Store) *Store {
		t.Helper()
		moved := openSiblingProject(st, "store")
		requireNoError(t, os.Rename(getProjectDir(st), getProjectDir(moved)))
		return moved
	}
	for name, moveProject := range map[string]func(*testing.T, *Store) *Store{
		"renamed": renameProject,
		"renamed, with a new project at the old path": func(t *testing.T, st *Store) *Store {
			requireUniqueDirIdentity(t)
			waitForClockTick(t, st)
			moved := renameProject(t, st)
			buildChain(2).writeTo(t, st.Dir())
			assertEqual(t, "the new project's", formatHistory(t, reopenStore(st)), "")
			return moved
		},
		"renamed before the upgrade": func(t *testing.T, st *Store) *Store {
			convertToVersion1Layout(t, st)
			return renameProject(t, st)
		},
		"task directory moved alone": func(t *testing.T, st *Store) *Store {
			moved := openSiblingProject(st, "store")
			requireNoError(t, os.Mkdir(getProjectDir(moved), 0o777))
			requireNoError(t, os.Rename(st.Dir(), moved.Dir()))
			return moved
		},
		"task directory recreated": func(t *testing.T, st *Store) *Store {
			contents := readFiles(t, st.Dir())
			requireNoError(t, os.RemoveAll(st.Dir()))
			assertEqual(t, "while it is missing", formatHistory(t, reopenStore(st)), expectedAssignEvent)
			contents.writeTo(t, st.Dir())
			return reopenStore(st)
		},
		"to another file system": func(t *testing.T, st *Store) *Store {
			waitForClockTick(t, st)
			simulateDeviceChange(t, st.History().Dir())
			moved := openSiblingProject(st, "store")
			copyWithModTimes(t, st.Dir(), moved.Dir())
			requireNoError(t, os.RemoveAll(getProjectDir(st)))
			return moved
		},
		"mounted again": func(t *testing.T, st *Store) *Store {
			simulateDeviceChange(t, st.History().Dir())
			return reopenStore(st)
		},
		"restored from a backup": func(t *testing.T, st *Store) *Store {
			backup := t.TempDir()
			copyWithModTimes(t, st.Dir(), backup)
			requireNoError(t, os.RemoveAll(getProjectDir(st)))
			copyWithModTimes(t, backup, st.Dir())
			return reopenStore(st)
		},
		"in another letter case": func(t *testing.T, st *Store) *Store {
			if !safefile.IsDir(strings.ToUpper(st.Dir())) {
				t.Skip("this file system is case-sensitive")
			}
			return Open(strings.ToUpper(st.Dir()), st.Options())
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			moved := moveProject(t, createEditedProject(t))
			assertEqual(t, "history", formatHistory(t, moved), expectedAssignEvent)
			_, err := moved.UndoLast(t.Context())
			requireNoError(t, err)
			assertFiles(t, moved.Dir(), buildChain(2))
			requireNoError(t, moved.History().Clear(t.Context()))
			assertEqual(t, "files containing cleared data", fmt.Sprint(findFilesContaining(t, moved.Options().StateDir, "dana")), "[]")
		})
	}
}

func TestProjectCopyHasSeparateHistory(t *testing.T) {
	t.Parallel()
	requireUniqueDirIdentity(t)
	for _, original := range []string{"shop", "renamed", "of version 1"} {
		st := createEditedProject(t)
		waitForClockTick(t, st)
		copyStore := openSiblingProject(st, "copy")
		copyWithModTimes(t, st.Dir(), copyStore.Dir())
		switch original {
		case "renamed":
			requireNoError(t, os.Rename(getProjectDir(st), getProjectDir(openSiblingProject(st, original))))
			st = openSiblingProject(st, original)
		case "of version 1":
			convertToVersion1Layout(t, st)
		}
		mustApply(t, copyStore, model.Assign{ID: "2", Owner: "bo"})
		assertEqual(t, "the copy's", formatHistory(t, copyStore), "2 assigned to bo (you)")
		assertEqual(t, "the original's", formatHistory(t, reopenStore(st)), expectedAssignEvent)
	}
}

func TestClearRemovesOrphanedHistories(t *testing.T) {
	t.Parallel()
	for name, orphanHistory := range map[string]func(*Store) *Store{
		"copied and deleted": func(st *Store) *Store {
			copyStore := openSiblingProject(st, "copy")
			copyWithModTimes(t, st.Dir(), copyStore.Dir())
			requireNoError(t, os.RemoveAll(getProjectDir(st)))
			return copyStore
		},
		"cloned again": func(st *Store) *Store {
			requireNoError(t, os.RemoveAll(getProjectDir(st)))
			buildChain(2).writeTo(t, st.Dir())
			return reopenStore(st)
		},
		"deleted": func(st *Store) *Store {
			requireNoError(t, os.RemoveAll(getProjectDir(st)))
			return reopenStore(st)
		},
		"also written by the first release": func(st *Store) *Store {
			dir := st.History().Dir()
			requireNoError(t, os.CopyFS(dir, os.DirFS(convertToVersion1Layout(t, st))))
			return reopenStore(st)
		},
	} {
		st := createEditedProject(t)
		waitForClockTick(t, st)
		siblingStore := openSiblingProject(st, "other")
		buildChain(2).writeTo(t, siblingStore.Dir())
		mustApply(t, siblingStore, model.Assign{ID: "1", Owner: "bo"})
		requireNoError(t, orphanHistory(st).History().Clear(t.Context()))
		assertEqual(t, name, fmt.Sprint(findFilesContaining(t, st.Options().StateDir, "dana")), "[]")
		assertEqual(t, "another project's", formatHistory(t, siblingStore), "1 assigned to bo (you)")
	}
}

func TestNewProjectAtReusedPathHasEmptyHistory(t *testing.T) {
	t.Parallel()
	requireUniqueDirIdentity(t)
	for _, version := range []int{1, 2} {
		st := createEditedProject(t)
		stack := st.NewUndoStack()
		_, err := stack.Apply(t.Context(), Request{Edit: model.Delete{ID: "2"}})
		requireNoError(t, err)
		waitForClockTick(t, st)
		if version == 1 {
			convertToVersion1Layout(t, st)
		}
		key := statedir.GetIdentity(st.Dir()).Key()
		requireNoError(t, os.RemoveAll(getProjectDir(st)))
		writeTask(t, st.Dir(), 7, model.Pending)
		assertEqual(t, "same key", statedir.GetIdentity(st.Dir()).Key() == key, false)
		_, err = st.UndoLast(t.Context())
		assertEqual(t, "a command's undo", err, ErrNothingToUndo)
		_, err = stack.Undo(t.Context())
		assertEqual(t, "a board's undo", err, ErrNothingToUndo)
	}
}

func TestBoardStopsRecordingToMovedProjectHistory(t *testing.T) {
	t.Parallel()
	requireUniqueDirIdentity(t)
	st := createEditedProject(t)
	b := startRecordingBoard(t, st)
	moved := openSiblingProject(st, "store")
	if err := os.Rename(getProjectDir(st), getProjectDir(moved)); err != nil {
		t.Skip("a watched project cannot be moved here:", err)
	}
	writeTask(t, st.Dir(), 7, model.Pending)
	b.waitForSync(st.Dir())
	assertEqual(t, "the moved project's", formatHistory(t, moved), expectedAssignEvent)
	assertEqual(t, "the new one's tasks", len(b.projection.ListRecords()), 1)
}
