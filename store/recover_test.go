package store

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/store/internal/wal"
)

// changesTaskFile reports whether the operation op on path changes the file of the task with the ID number, as opposed to
// its temporary file.
func changesTaskFile(op, path string, number int) bool {
	return filepath.Base(path) == formatNumberedName(number) && (op == "exchange" || op == "rename" || op == "remove")
}

// killEditBefore applies edit to st, and terminates its goroutine before it changes the file of the task with the ID
// number.
func killEditBefore(t *testing.T, st *Store, edit model.Edit, number int) {
	t.Helper()
	originalHook := safefile.BeforeOp
	defer func() { safefile.BeforeOp = originalHook }()
	safefile.BeforeOp = func(op, path string) error {
		if changesTaskFile(op, path, number) {
			runtime.Goexit()
		}
		return nil
	}
	var editor sync.WaitGroup
	editor.Go(func() { _, _ = tryApply(st, edit) })
	editor.Wait()
	assertEqual(t, "has an interrupted edit", st.HasInterruptedEdit(t.Context()), true)
}

// recoverEdit recovers with a new store that has no history, as another user would, and returns the notes.
func recoverEdit(t *testing.T, dir string) string {
	t.Helper()
	st := Open(dir, Options{})
	receipt := mustApply(t, st, model.DeliverMessages{})
	_, err := os.Lstat(filepath.Join(dir, wal.FileName))
	assertEqual(t, "record is removed", os.IsNotExist(err), true)
	return fmt.Sprint(receipt.Notes)
}

func formatEdges(t *testing.T, dir string) string {
	var tasks []string
	for _, n := range loadSnapshot(t, dir).Graph.Nodes() {
		tasks = append(tasks, fmt.Sprint(n.ID, n.Task.BlockedBy))
	}
	return strings.Join(tasks, " ")
}

func buildChainImport(count int) (items model.Import) {
	for i := range count {
		item := model.ImportItem{Key: fmt.Sprint("k", i), Create: model.Create{Subject: fmt.Sprint("Imported ", i), Priority: model.High}}
		if i > 0 {
			item.BlockedBy = []model.ID{model.ID(items[i-1].Key)}
		}
		items = append(items, item)
	}
	return items
}

func TestKilledEditCanBeUndone(t *testing.T) {
	st := openWithHistory(t, buildChain(4))
	killEditBefore(t, st, model.Delete{ID: "1", Dependents: model.Cascade}, 3)
	_, err := reopenStore(st).UndoLast(t.Context())
	requireNoError(t, err)
	assertFiles(t, st.Dir(), buildChain(4))
}

func TestUndoAfterDiscardedEditKeepsEarlierEdit(t *testing.T) {
	st := openWithHistory(t, buildChain(2))
	mustApply(t, st, model.Assign{ID: "2", Owner: "ana"})
	killEditBefore(t, st, newCompleteEdit("1"), 1)
	_, err := reopenStore(st).UndoLast(t.Context())
	requireNoError(t, err)
	assertEqual(t, "owner", loadSnapshot(t, st.Dir()).Graph.Task("2").Owner, "ana")
}

func TestRecoveryKeepsTaskThatAgentStarted(t *testing.T) {
	dir := buildChain(3).writeTempDir(t)
	writeTask(t, dir, 2, model.Pending)
	killEditBefore(t, Open(dir, Options{}), model.Sequence{model.Delete{ID: "1"}, model.Delete{ID: "2"}}, 2)
	writeTask(t, dir, 2, model.InProgress)
	assertEqual(t, "notes name the task", strings.Contains(recoverEdit(t, dir), "Skipped 2"), true)
	assertEqual(t, "plan", formatEdges(t, dir), "2[] 3[2]")
}

func TestRecoveryKeepsEdgeToBlockerThatAgentRestarted(t *testing.T) {
	dir := buildChain(2).writeTempDir(t)
	killEditBefore(t, Open(dir, Options{}), newCompleteEdit("1"), 2)
	writeTask(t, dir, 1, model.InProgress)
	recoverEdit(t, dir)
	assertEqual(t, "plan", formatEdges(t, dir), "1[] 2[1]")
	assertEqual(t, "status", loadSnapshot(t, dir).Graph.Task("1").Status, model.InProgress)
}

func TestRecoveryReplacesConflictingID(t *testing.T) {
	dir := filepath.Join(t.TempDir(), ".tasks")
	killEditBefore(t, Open(dir, Options{}), buildChainImport(3), 2)
	writeTask(t, dir, 2, model.InProgress)
	recoverEdit(t, dir)
	g := loadSnapshot(t, dir).Graph
	assertEqual(t, "task count", len(g.Nodes()), 4)
	assertEqual(t, "agent's task", readFiles(t, dir)[formatNumberedName(2)], formatNumberedTask(2, model.InProgress))
	movedTask := g.Node("3").Blockers[0].Task
	assertEqual(t, "moved task", fmt.Sprint(movedTask.Subject, movedTask.BlockedBy, movedTask.Priority), fmt.Sprint("Imported 1", []model.ID{"1"}, model.High))
}

func TestRecoveryDoesNotReplayRevertedEdit(t *testing.T) {
	dir := buildChain(3).writeTempDir(t)
	st := Open(dir, Options{})
	mustApply(t, st, model.Amend{ID: "3", Priority: new(model.High)})
	killEditBefore(t, st, model.Delete{ID: "1", Dependents: model.Cascade}, 3)
	buildChain(3).writeTo(t, dir)
	assertEqual(t, "discarded", strings.Contains(recoverEdit(t, dir), "Discarded"), true)
	assertFiles(t, dir, buildChain(3))
	assertEqual(t, "priority", loadSnapshot(t, dir).Graph.Task("3").Priority, model.High)
}

func TestCheckedOutRecordIsNotReplayed(t *testing.T) {
	dir, clone := buildChain(3).writeTempDir(t), t.TempDir()
	killEditBefore(t, Open(dir, Options{}), model.Delete{ID: "1", Dependents: model.Cascade}, 2)
	requireNoError(t, os.CopyFS(clone, os.DirFS(dir)))
	assertEqual(t, "has an interrupted edit", Open(clone, Options{}).HasInterruptedEdit(t.Context()), false)
	recoverEdit(t, clone)
	assertFiles(t, clone, readFiles(t, dir))
}

func TestRecordCannotWriteOutsideDirectory(t *testing.T) {
	dir := filepath.Join(t.TempDir(), ".tasks")
	killEditBefore(t, Open(dir, Options{}), buildChainImport(2), 2)
	record, err := wal.Load(dir)
	requireNoError(t, err)
	record.Receipt.Steps[1].After.File = "../outside.json"
	requireNoError(t, wal.Write(dir, *record))
	_, err = tryApply(Open(dir, Options{}), model.DeliverMessages{})
	assertErrorContains(t, err, "cannot finish an interrupted edit", wal.FileName)
	assertEqual(t, "outside file", safefile.GetPermissions(filepath.Join(dir, "..", "outside.json")), nil)
}

func TestSingleFileEditWritesNoRecord(t *testing.T) {
	overrideVariable(t, &safefile.BeforeOp, func(_, path string) error {
		assertEqual(t, "operation on the record", filepath.Base(path) == wal.FileName, false)
		return nil
	})
	mustApply(t, Open(buildChain(2).writeTempDir(t), Options{}), model.Amend{ID: "1", Priority: new(model.High)})
}

func TestFailedEditIsRolledBack(t *testing.T) {
	st := Open(buildChain(3).writeTempDir(t), Options{})
	overrideVariable(t, &safefile.BeforeOp, func(_, path string) error {
		if filepath.Base(path) == formatNumberedName(3) {
			return fs.ErrPermission
		}
		return nil
	})
	_, err := tryApply(st, model.Delete{ID: "1", Dependents: model.Cascade})
	assertErrorContains(t, err, formatNumberedName(3))
	assertFiles(t, st.Dir(), buildChain(3))
	assertEqual(t, "has an interrupted edit", st.HasInterruptedEdit(t.Context()), false)
}

func TestSlowEditReportsProgressAndRollsBackWhenCancelled(t *testing.T) {
	overrideVariable(t, &SlowEditThreshold, time.Duration(0))
	for _, hasAgentWrite := range []bool{false, true} {
		dir := filepath.Join(t.TempDir(), ".tasks")
		ctx, cancel := context.WithCancel(t.Context())
		ctx = WithProgress(ctx, func(progress model.Message) {
			if progress.String() == "Writing the edit: 1 of 3 changes" {
				cancel()
			}
		})
		overrideVariable(t, &safefile.BeforeOp, func(op, path string) error {
			if changesTaskFile(op, path, 2) && ctx.Err() == nil {
				if hasAgentWrite {
					writeTask(t, dir, 1, model.InProgress)
				}
				<-ctx.Done()
			}
			return nil
		})
		_, err := Open(dir, Options{}).Apply(ctx, Request{Edit: buildChainImport(3)})
		if hasAgentWrite { // a rollback would delete the agent's write, so the edit is finished
			requireNoError(t, err)
			assertEqual(t, "plan", formatEdges(t, dir), "1[] 2[1] 3[2]")
		} else {
			assertEqual(t, "error", err, context.Canceled)
			assertEqual(t, "plan", formatEdges(t, dir), "")
		}
		assertEqual(t, "has a record", wal.Exists(dir), false)
	}
}

func TestOpenBoardFinishesKilledEdit(t *testing.T) {
	st := openWithHistory(t, buildChain(4))
	killEditBefore(t, st, model.Delete{ID: "1", Dependents: model.Cascade}, 3)
	host := &dispatcherHost{store: reopenStore(st), feed: newFeed()}
	_, err := host.store.Load()
	requireNoError(t, err)
	_, isDue := host.PollTransports()
	assertEqual(t, "due while the edit may be running", isDue, false)
	host.recordSeenAt = host.recordSeenAt.Add(-2 * stabilizationDelay)
	_, isDue = host.PollTransports()
	assertEqual(t, "due later", isDue, true)
	host.Flush(t.Context())
	assertEqual(t, "remaining tasks", formatEdges(t, st.Dir()), "")
}
