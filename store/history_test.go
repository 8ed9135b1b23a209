package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/model/check"
	"taskboard/model/history"
	"taskboard/store/format"
	"taskboard/store/journal"
)

// formatHistory formats the events in s's history, excluding the initial task states.
func formatHistory(t testingT, s *Store) string {
	t.Helper()
	var lines []string
	projection := history.NewProjection()
	requireNoError(t, s.History().ReadEvents(&journal.Cursor{}, nil, func(e history.Event) {
		if projection.Apply(&e); e.Source != history.SourceScan || e.Before != nil {
			lines = append(lines, fmt.Sprint(e.ID, " ", e.Describe().String()))
		}
	}))
	return strings.Join(lines, "; ")
}

func openWithHistory(t *testing.T, f fileSet) *Store {
	t.Helper()
	return Open(f.writeTempDir(t), Options{StateDir: t.TempDir()})
}

func reopenStore(s *Store) *Store { return Open(s.Dir(), s.Options()) }

func (b *testBoard) countOverwrites() (count int) {
	for _, p := range check.New(b.graph, model.Rules{}).FindProblems(check.Input{Projection: b.projection, Now: time.Now()}) {
		if p.Kind == check.Overwritten {
			count++
		}
	}
	return count
}

func TestHistoryRecordsEachChangeOnceWithAuthor(t *testing.T) {
	t.Parallel()
	st := openWithHistory(t, buildChain(2))
	dir := st.Dir()
	boards := []*testBoard{startRecordingBoard(t, st), startRecordingBoard(t, reopenStore(st))}
	waitForBoards := func() {
		for _, b := range boards {
			b.waitForSync(dir)
		}
	}
	writeTask(t, dir, 3, model.Pending)
	waitForBoards()
	mustApply(t, st, model.Assign{ID: "3", Owner: "bo"})
	_, err := reopenStore(st).Apply(t.Context(), Request{Edit: model.Claim{ID: "1"}, Actor: model.Actor{Name: "ana", Agent: true}})
	requireNoError(t, err)
	mustApply(t, reopenStore(st), newCompleteEdit("1"))
	waitForBoards()
	requireNoError(t, os.Remove(filepath.Join(dir, formatNumberedName(1))))
	waitForBoards()
	assertEqual(t, "history", formatHistory(t, st),
		"3 added: Task 3; 3 assigned to bo (you); 1 started by ana; 1 done (you); 2 no longer waits for 1 (you); 1 deleted")
	assertEqual(t, "stays in Done", boards[1].projection.Record("1").IsRetainedAsDone(), true)
	if info, err := os.Stat(st.History().Dir()); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o700 {
		t.Fatalf("the history is not private: %v, %v", info, err)
	}
}

func TestConcurrentBoardsDoNotRecordStaleState(t *testing.T) {
	t.Parallel()
	st := openWithHistory(t, buildChain(1))
	boards := []*testBoard{startRecordingBoard(t, st), startRecordingBoard(t, reopenStore(st))}
	for i := range 150 {
		if i%3 == 0 {
			mustApply(t, reopenStore(st), model.Amend{ID: "1", Description: new(strconv.Itoa(i + 1))})
		} else {
			fileSet{formatNumberedName(1): strings.Replace(formatNumberedTask(1, model.Pending), `""`, `"`+strconv.Itoa(i+1)+`"`, 1)}.writeTo(t, st.Dir())
		}
	}
	for _, b := range boards {
		b.waitForSync(st.Dir())
	}
	lastSequence, userEditCount := -1, 0
	requireNoError(t, st.History().ReadEvents(&journal.Cursor{}, nil, func(e history.Event) {
		sequence, _ := strconv.Atoi(e.Task.Description)
		if sequence <= lastSequence {
			t.Fatalf("%d was recorded after %d", sequence, lastSequence)
		}
		if lastSequence = sequence; e.Source == history.SourceUser {
			userEditCount++
		}
	}))
	assertEqual(t, "user edit count", userEditCount, 50)
}

func TestUnobservedChangesAreRecordedAsUnobserved(t *testing.T) {
	t.Parallel()
	st := openWithHistory(t, buildChain(2))
	_, err := st.Load()
	requireNoError(t, err)
	assertEqual(t, "Load created a history", safefile.IsDir(st.History().Dir()), false)
	mustApply(t, st, model.Assign{ID: "2", Owner: "bo"})
	projection, err := st.History().LoadProjection()
	requireNoError(t, err)
	assertEqual(t, "tasks that the first edit recorded", len(projection.ListRecords()), 2)
	writeTask(t, st.Dir(), 2, model.Completed, 1)
	snapshot, projection, err := reopenStore(st).LoadWithProjection()
	requireNoError(t, err)
	assertEqual(t, "projection matches graph", projectionMatchesGraph(projection, snapshot.Graph) && projectionMatchesGraph(st.LoadProjection(snapshot), snapshot.Graph), true)
	b := startRecordingBoard(t, reopenStore(st))
	assertEqual(t, "history", formatHistory(t, st), "2 assigned to bo (you); 2 done (while nobody watched)")
	assertEqual(t, "StatusSince is zero", b.projection.Record("2").StatusSince.IsZero(), true)
	b = startRecordingBoard(t, reopenStore(st))
	assertEqual(t, "task pointer is shared", b.projection.Record("1").Task, b.graph.Task("1"))
}

func TestEquivalentPathsShareHistory(t *testing.T) {
	st := openWithHistory(t, buildChain(1))
	t.Chdir(filepath.Dir(st.Dir()))
	assertEqual(t, "relative", Open(format.TaskDirName, st.Options()).History().Dir(), st.History().Dir())
	if os.Symlink(format.TaskDirName, "link") == nil && safefile.IsDir("link") {
		assertEqual(t, "linked", Open("link", st.Options()).History().Dir(), st.History().Dir())
	}
}

func TestBoardAndEditsTolerateUnusableHistory(t *testing.T) {
	t.Parallel()
	const newerVersionEvent = `{"v":3,"id":"1"}` + "\n"
	for name, c := range map[string]struct {
		corruptHistory func(*Store)
		message        string
	}{
		"damaged": {corruptHistory: func(s *Store) {
			fileSet{"events.jsonl": "\x00\xff\n{}\n{\"v\":1,\"id\":\"1", "edits.jsonl": "{"}.writeTo(t, s.History().Dir())
		}},
		"newer": {func(s *Store) { fileSet{"events.jsonl": newerVersionEvent}.writeTo(t, s.History().Dir()) }, "newer taskboard"},
		"unwritable": {func(s *Store) {
			fileSet{filepath.Base(s.History().Dir()): ""}.writeTo(t, s.Options().StateDir)
		}, "mkdir"},
		"off": {corruptHistory: func(s *Store) { s.history = nil }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			st := openWithHistory(t, buildChain(2))
			c.corruptHistory(st)
			b := startRecordingBoard(t, st)
			if c.message == "" {
				requireNoError(t, b.HistoryErr)
			} else {
				assertErrorContains(t, b.HistoryErr, c.message)
			}
			_, err := st.Undo(t.Context(), mustApply(t, st, model.Assign{ID: "1", Owner: "ana"}))
			requireNoError(t, err)
			mustApply(t, st, model.Assign{ID: "2", Owner: "bo"})
			b.waitForSync(st.Dir())
			assertEqual(t, "overwrites after our own undo", b.countOverwrites(), 0)
			writeTask(t, st.Dir(), 2, model.Pending, 1)
			b.waitForSync(st.Dir())
			assertEqual(t, "overwrites after a stale save", b.countOverwrites(), 1)
			if name == "newer" {
				assertEqual(t, "the newer history", readFiles(t, st.History().Dir())["events.jsonl"], newerVersionEvent)
			}
		})
	}
}

func TestRecorderFlushesBacklogAfterDiskFull(t *testing.T) {
	var isDiskFull atomic.Bool
	overrideVariable(t, &safefile.BeforeOp, func(op, _ string) error {
		if op == "append" && isDiskFull.Load() {
			return syscall.ENOSPC
		}
		return nil
	})
	st := openWithHistory(t, buildChain(2))
	b := startRecordingBoard(t, st)
	isDiskFull.Store(true)
	writeTask(t, st.Dir(), 1, model.InProgress)
	b.waitForSync(st.Dir())
	mustApply(t, st, model.Assign{ID: "2", Owner: "bo"})
	b.waitForSync(st.Dir())
	assertEqual(t, "the error", errors.Is(b.HistoryErr, syscall.ENOSPC), true)
	isDiskFull.Store(false)
	b.waitUntil("recording resumes", func() bool { return b.HistoryErr == nil })
	assertEqual(t, "history", formatHistory(t, st), "1 started; 2 assigned to bo (you)")
	assertEqual(t, "events on the board", len(b.projection.RecentEvents()), 2)
}

func TestSlowHistoryDoesNotBlockUpdates(t *testing.T) {
	blocked, resume := make(chan struct{}, 1), make(chan struct{})
	overrideVariable(t, &safefile.BeforeOp, func(string, string) error {
		select {
		case blocked <- struct{}{}:
		default:
		}
		<-resume
		return nil
	})
	st := openWithHistory(t, buildChain(2))
	b := newTestBoard(t, st.Follow(t.Context()))
	t.Cleanup(func() { waitForRecorders(st) })
	defer close(resume)
	<-blocked
	writeTask(t, st.Dir(), 1, model.Completed)
	b.waitForStatus("1", model.Completed)
}

func TestCompactionBoundsHistoryAndKeepsRemovedEdges(t *testing.T) {
	overrideVariable(t, &journal.MaxEventLogGrowth, 4<<10)
	overrideVariable(t, &journal.MaxReceiptLogSize, 4<<10)
	st := openWithHistory(t, buildChain(3))
	b := startRecordingBoard(t, st)
	writeTask(t, st.Dir(), 1, model.Completed)
	writeTask(t, st.Dir(), 2, model.Pending)
	b.waitForSync(st.Dir())
	for i := range 100 {
		mustApply(t, st, model.Assign{ID: "3", Owner: strconv.Itoa(i)})
	}
	b.waitForSync(st.Dir())
	for name, contents := range readFiles(t, st.History().Dir()) {
		if len(contents) > 6<<10 {
			t.Fatalf("%s has grown to %d bytes", name, len(contents))
		}
	}
	assertEqual(t, "removed blockers", fmt.Sprint(b.projection.ListRemovedBlockers(b.graph.Task("2"))), "[1]")
	_, err := st.UndoLast(t.Context())
	requireNoError(t, err)
	mustApply(t, st, newReopenEdit("1"))
	b.waitForSync(st.Dir())
	assertEqual(t, "owner", b.graph.Task("3").Owner, "98")
	assertEqual(t, "restored", fmt.Sprint(b.graph.Task("2").BlockedBy), "[1]")
}

func TestRecordingResumesAfterHistoryClear(t *testing.T) {
	t.Parallel()
	st := openWithHistory(t, buildChain(2))
	b := startRecordingBoard(t, st)
	mustApply(t, st, model.Assign{ID: "1", Owner: "bo"})
	b.waitForSync(st.Dir())
	requireNoError(t, st.History().Clear(t.Context()))
	_, err := st.UndoLast(t.Context())
	assertEqual(t, "undo", err, ErrNothingToUndo)
	mustApply(t, st, model.Assign{ID: "2", Owner: "ana"})
	b.waitForSync(st.Dir())
	assertEqual(t, "history", formatHistory(t, st), "2 assigned to ana (you)")
}

func TestLoadSupportsVersion1Files(t *testing.T) {
	fixture, dir := filepath.Join("..", "testdata", "v1"), t.TempDir()
	requireNoError(t, os.CopyFS(dir, os.DirFS(filepath.Join(fixture, "tasks"))))
	requireNoError(t, os.Chtimes(filepath.Join(dir, formatNumberedName(2)), time.Time{}, time.Unix(1, 0))) // backdate the file so that the copy does not count as an external write
	st := Open(dir, Options{StateDir: t.TempDir()})
	requireNoError(t, os.CopyFS(st.History().Dir(), os.DirFS(filepath.Join(fixture, "history"))))
	snapshot := loadSnapshot(t, dir)
	task := snapshot.Graph.Task("2")
	assertEqual(t, "sidecar metadata", fmt.Sprint(task.Priority, task.Timeout, task.Retries, task.RemovedBlockers, task.ClaimedAt.IsZero(), snapshot.DeletedIDs), "high 30m 2 [1] false [3]")
	projection, err := st.History().LoadProjection()
	requireNoError(t, err)
	assertEqual(t, "projection matches graph", projectionMatchesGraph(projection, snapshot.Graph), true)
	_, err = st.UndoLast(t.Context())
	requireNoError(t, err)
	assertEqual(t, "undone", loadSnapshot(t, dir).Graph.Task("3").Subject, "Write the docs")
}

func TestFollowRecordsInitialSingleFilePlan(t *testing.T) {
	t.Parallel()
	st := openWithHistory(t, fileSet{format.PlanFileName: `{"tasks": [` + formatNumberedTask(1, model.Pending) + `]}`})
	assertEqual(t, "recorded task count", len(startRecordingBoard(t, st).projection.ListRecords()), 1)
}
