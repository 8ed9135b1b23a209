package store

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"taskboard/model"
	"taskboard/model/history"
	"taskboard/store/journal"
)

// restoreTask restores task id from the history, as the restore command does.
func restoreTask(t *testing.T, s *Store, id model.ID) {
	t.Helper()
	_, projection, err := s.LoadWithProjection()
	requireNoError(t, err)
	for _, r := range projection.ListRemoved() {
		if r.Task.ID == id {
			mustApply(t, s, model.Restore{Task: r.Task})
			return
		}
	}
	t.Fatalf("task %s is not among the removed records", id)
}

func clearDirectory(t *testing.T, dir string) {
	t.Helper()
	requireNoError(t, os.RemoveAll(dir))
	requireNoError(t, os.Mkdir(dir, 0o777))
}

func TestUndoAndRestorePreserveFileMode(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("files have no modes")
	}
	for name, deleteAndRestore := range map[string]func(*Store){
		"undo": func(st *Store) {
			mustApply(t, st, model.Delete{ID: "2"})
			_, err := reopenStore(st).UndoLast(t.Context())
			requireNoError(t, err)
		},
		"undo without a history": func(st *Store) {
			st.history = nil
			_, err := st.Undo(t.Context(), mustApply(t, st, model.Delete{ID: "2"}))
			requireNoError(t, err)
		},
		"restore": func(st *Store) {
			mustApply(t, st, model.Delete{ID: "2"})
			restoreTask(t, st, "2")
		},
		"restore what an agent deleted": func(st *Store) {
			mustApply(t, st, model.Assign{ID: "1", Owner: "bo"})
			requireNoError(t, os.Remove(filepath.Join(st.Dir(), formatNumberedName(2))))
			restoreTask(t, st, "2")
		},
	} {
		st := openWithHistory(t, buildChain(2))
		path := filepath.Join(st.Dir(), formatNumberedName(2))
		requireNoError(t, os.Chmod(path, 0o600))
		deleteAndRestore(st)
		info, err := os.Stat(path)
		requireNoError(t, err)
		assertEqual(t, name, info.Mode().Perm(), 0o600)
	}
}

func TestRestorePreservesFormatInEmptiedDirectory(t *testing.T) {
	t.Parallel()
	forEachFormat(t, func(t *testing.T, s formatFixture) {
		for _, hasNewTask := range []bool{false, true} {
			st := openWithHistory(t, s.loadFiles(t))
			mustApply(t, st, model.Assign{ID: s.ids[1], Owner: "bo"})
			clearDirectory(t, st.Dir())
			if hasNewTask {
				writeTask(t, st.Dir(), 50, model.Pending)
			}
			restoreTask(t, reopenStore(st), s.ids[2])
			if whitespaceStripper := strings.NewReplacer(" ", "", "\n", "", "\r", ""); !hasNewTask || s.fileNames[2] != formatNumberedName(3) {
				assertEqual(t, "file", whitespaceStripper.Replace(readFiles(t, st.Dir())[s.fileNames[2]]), whitespaceStripper.Replace(s.loadFiles(t)[s.fileNames[2]]))
			}
			if !hasNewTask {
				assertEqual(t, "format", loadSnapshot(t, st.Dir()).Format, s.format)
			}
		}
	})
}

func TestRestoreDropsEdgesToReusedIDs(t *testing.T) {
	t.Parallel()
	st := openWithHistory(t, buildChain(3))
	mustApply(t, st, model.Assign{ID: "1", Owner: "bo"})
	b := startRecordingBoard(t, st)
	for id := 1; id <= 3; id++ {
		requireNoError(t, os.Remove(filepath.Join(st.Dir(), formatNumberedName(id))))
	}
	b.waitForSync(st.Dir())
	fileSet{formatNumberedName(1): strings.Replace(formatNumberedTask(1, model.Pending), "Task", "Other", 1)}.writeTo(t, st.Dir())
	b.waitForSync(st.Dir())
	restoreTask(t, st, "2")
	restoreTask(t, st, "3")
	g := loadSnapshot(t, st.Dir()).Graph
	assertEqual(t, "an edge to the reused ID", len(g.Task("2").BlockedBy), 0)
	assertEqual(t, "an edge to its own plan", fmt.Sprint(g.Task("3").BlockedBy), "[2]")
}

func TestLargeEditDoesNotEvictOtherUndoData(t *testing.T) {
	overrideVariable(t, &journal.MaxReceiptLogSize, 32<<10)
	plan := buildChain(1)
	for id := 2; id <= 5; id++ {
		plan[formatNumberedName(id)] = strings.Replace(formatNumberedTask(id, model.Pending), `""`, `"`+strings.Repeat("x", 200<<10)+`"`, 1)
	}
	st := openWithHistory(t, plan)
	mustApply(t, st, model.Assign{ID: "1", Owner: "bo"})
	mustApply(t, st, model.Delete{ID: "2"})
	mustApply(t, st, model.Assign{ID: "1", Owner: "ana"})
	for range 3 {
		_, err := st.UndoLast(t.Context())
		requireNoError(t, err)
	}
	assertFiles(t, st.Dir(), plan)

	// The latest receipt is kept regardless of size. Undoing an evicted one returns an error instead of skipping it.
	mustApply(t, st, model.Delete{ID: "2"})
	mustApply(t, st, model.Sequence{model.Delete{ID: "3"}, model.Delete{ID: "4"}, model.Delete{ID: "5"}})
	_, err := st.UndoLast(t.Context())
	requireNoError(t, err)
	_, err = st.UndoLast(t.Context())
	assertErrorContains(t, err, "undo data exceeded")
	requireNoError(t, st.History().Clear(t.Context()))
	assertEqual(t, "files containing cleared data", fmt.Sprint(findFilesContaining(t, st.Options().StateDir, "xxxx")), "[]")
}

func TestReopenHandlesUnrecordedChanges(t *testing.T) {
	t.Parallel()
	formatUnrelatedTask := func(id int, status model.Status) string {
		return strings.Replace(formatNumberedTask(id, status), "Task", "Other", 1)
	}
	for name, c := range map[string]struct {
		currentFiles  fileSet
		expectedEdges string
	}{
		"the same plan":   {fileSet{formatNumberedName(1): formatNumberedTask(1, model.Completed), formatNumberedName(2): formatNumberedTask(2, model.Pending)}, "[1]"},
		"a new plan":      {fileSet{formatNumberedName(1): formatUnrelatedTask(1, model.Completed), formatNumberedName(2): formatUnrelatedTask(2, model.Pending)}, "[]"},
		"a new blocker":   {fileSet{formatNumberedName(1): formatUnrelatedTask(1, model.Completed)}, "[]"},
		"a new dependent": {fileSet{formatNumberedName(2): formatUnrelatedTask(2, model.Pending)}, "[]"},
	} {
		st := openWithHistory(t, buildChain(2))
		mustApply(t, st, newCompleteEdit("1"))
		requireNoError(t, os.Remove(filepath.Join(st.Dir(), ".taskboard"))) // so that only the history records the removed edge
		c.currentFiles.writeTo(t, st.Dir())
		mustApply(t, reopenStore(st), newReopenEdit("1"))
		assertEqual(t, name, fmt.Sprint(loadSnapshot(t, st.Dir()).Graph.Task("2").BlockedBy), c.expectedEdges)
	}
}

func TestChangesDuringHistoryLoadAreRecorded(t *testing.T) {
	t.Parallel()
	st := openWithHistory(t, buildChain(2))
	lockHolder := reopenStore(st).History().OpenWriter(t.Context(), testTimeout)
	requireNoError(t, lockHolder.Err())
	b := newTestBoard(t, st.Follow(t.Context()))
	t.Cleanup(func() { waitForRecorders(st) })
	writeTask(t, st.Dir(), 1, model.InProgress)
	b.waitForStatus("1", model.InProgress)
	writeTask(t, st.Dir(), 2, model.Pending)
	b.waitForSync(st.Dir())
	writeTask(t, st.Dir(), 1, model.Completed)
	b.waitForStatus("1", model.Completed)
	lockHolder.Close()
	b.waitUntil("the history is read", func() bool { return b.projection != nil })
	assertEqual(t, "history", formatHistory(t, st), "1 started; 2 no longer waits for 1; 1 done")
	assertEqual(t, "removed blockers", fmt.Sprint(b.projection.ListRemovedBlockers(b.graph.Task("2"))), "[1]")
}

func TestUnobservedChangesUseFileModTime(t *testing.T) {
	t.Parallel()
	st := openWithHistory(t, fileSet{})
	start := time.Now().Add(-time.Hour).Truncate(time.Second)
	writeTaskAtMinute := func(id, minute int, status model.Status) {
		writeTask(t, st.Dir(), id, status)
		modTime := start.Add(time.Duration(minute) * time.Minute)
		requireNoError(t, os.Chtimes(filepath.Join(st.Dir(), formatNumberedName(id)), modTime, modTime))
	}
	for id := 1; id <= 4; id++ {
		writeTaskAtMinute(id, 5, model.InProgress)
	}
	mustApply(t, st, model.Create{Subject: "Starts the history"})
	writeTaskAtMinute(1, 30, model.Completed)
	writeTaskAtMinute(2, 10, model.Completed)
	writeTaskAtMinute(3, 20, model.Completed)
	writeTaskAtMinute(4, 1, model.Completed) // older than its last recorded state, like a file restored from a backup
	_, loadedProjection, err := reopenStore(st).LoadWithProjection()
	requireNoError(t, err)
	for _, projection := range []*history.Projection{loadedProjection, startRecordingBoard(t, reopenStore(st)).projection} {
		var estimates []string
		for _, e := range projection.RecentEvents() {
			if e.IsEstimated {
				estimates = append(estimates, fmt.Sprint(e.ID, " at ", e.At.Sub(start).Minutes()))
			}
		}
		assertEqual(t, "estimates", strings.Join(estimates, ", "), "2 at 10, 3 at 20, 1 at 30")
		span := projection.Spans()[0]
		assertEqual(t, "the run of 1", fmt.Sprint(span.End.Sub(span.Start), span.IsEstimated), "25m0s true")
	}
}
