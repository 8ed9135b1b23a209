package store

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"taskboard/model"
	"taskboard/store/format"
	"taskboard/store/internal/sidecar"
)

// These tests modify the files without going through the store, as agents and git do.

var workerActor = model.Actor{Name: "ana", Agent: true}

func buildTaskFile(id int, subject string, status model.Status, owner string) fileSet {
	const template = `{"id": %d, "subject": %q, "description": "", "status": %q, "blockedBy": [], "owner": %q}`
	return fileSet{formatNumberedName(id): fmt.Sprintf(template, id, subject, status, owner)}
}

func TestClaimWhenReadyReportsUnreadableFile(t *testing.T) {
	dir := fileSet{formatNumberedName(1): formatNumberedTask(1, model.Completed), formatNumberedName(2): "{oops"}.writeTempDir(t)
	backdateFile(t, filepath.Join(dir, formatNumberedName(2)))
	_, err := Open(dir, Options{}).ClaimWhenReady(t.Context(), Request{Actor: workerActor}, "")
	assertErrorContains(t, err, formatNumberedName(2))
}

func TestClaimWhenReadyToleratesCheckout(t *testing.T) {
	t.Parallel()
	dir := fileSet{formatNumberedName(42): formatNumberedTask(42, model.Pending, 41)}.writeTempDir(t)
	st := Open(dir, Options{})
	outcome := make(chan string, 1)
	go func() {
		receipt, err := st.ClaimWhenReady(t.Context(), Request{Actor: workerActor}, "")
		outcome <- fmt.Sprint(receipt.Task, " ", err)
	}()
	for st.FileReadCount() == 0 {
		time.Sleep(time.Millisecond)
	}
	requireNoError(t, os.Remove(filepath.Join(dir, formatNumberedName(42))))
	time.Sleep(stabilizationDelay / 20) // lets the waiter observe the empty directory; the result is the same if it does not
	writeTask(t, dir, 42, model.Pending)
	assertEqual(t, "claim", <-outcome, "42 <nil>")
}

func TestExternallyDeletedBlockerRequiresManualRepair(t *testing.T) {
	for _, reused := range []bool{false, true} {
		dir := filepath.Join(t.TempDir(), format.TaskDirName)
		st := Open(dir, Options{})
		blocker := mustApply(t, st, model.Create{Subject: "Schema"}).Task
		if reused {
			mustApply(t, st, model.Delete{ID: blocker})
			buildTaskFile(1, "Back up the data", model.Pending, "").writeTo(t, dir)
		}
		mustApply(t, st, model.Create{Subject: "Drop the table", BlockedBy: []model.ID{blocker}})
		requireNoError(t, os.Remove(filepath.Join(dir, formatNumberedName(1))))
		mustApply(t, st, model.Create{Subject: "Docs"})
		problems := findProblems(loadSnapshot(t, dir))
		assertEqual(t, "problems", len(problems), 1)
		assertEqual(t, "repair is safe", problems[0].IsSafe, false)
	}
}

func TestExternalRestartResetsStartTime(t *testing.T) {
	dir := buildChain(1).writeTempDir(t)
	st := Open(dir, Options{})
	mustApply(t, st, model.Amend{ID: "1", Timeout: new(model.Duration(time.Hour))})
	_, err := st.Apply(t.Context(), Request{Actor: workerActor, Edit: model.Claim{}})
	requireNoError(t, err)
	writeTask(t, dir, 1, model.Pending)
	mustApply(t, st, model.Create{Subject: "Docs"})
	buildTaskFile(1, "Task 1", model.InProgress, workerActor.Name).writeTo(t, dir)
	restarted := loadSnapshot(t, dir).Graph.Task("1")
	assertEqual(t, "start", restarted.StartTime(), restarted.ModTime)
}

func TestMetadataPersistsAcrossRenameButNotIDReuse(t *testing.T) {
	for subject, priority := range map[string]model.Priority{"Build the API": model.Urgent, "Order stickers": model.Normal} {
		dir := buildTaskFile(1, "Build API", model.Pending, "").writeTempDir(t)
		mustApply(t, Open(dir, Options{}), model.Amend{ID: "1", Priority: new(model.Urgent)})
		buildTaskFile(1, subject, model.Pending, "").writeTo(t, dir)
		assertEqual(t, subject, loadSnapshot(t, dir).Graph.Task("1").Priority, priority)
	}
}

func TestSidecarMergeConflictKeepsBothSides(t *testing.T) {
	var sides [2][]string
	for i, priority := range []model.Priority{model.High, model.Urgent} {
		dir := buildChain(3).writeTempDir(t)
		mustApply(t, Open(dir, Options{}), model.Amend{ID: model.ID(fmt.Sprint(i + 1)), Priority: &priority})
		raw, err := os.ReadFile(filepath.Join(dir, sidecar.FileName))
		requireNoError(t, err)
		sides[i] = strings.SplitAfter(string(raw), "\n")
	}
	var merged strings.Builder
	for i, ours := range sides[0] {
		if theirs := sides[1][i]; ours != theirs {
			ours = "<<<<<<< HEAD\n" + ours + "=======\n" + theirs + ">>>>>>> right\n"
		}
		merged.WriteString(ours)
	}
	dir := buildChain(3).writeTempDir(t)
	fileSet{sidecar.FileName: merged.String()}.writeTo(t, dir)
	mustApply(t, Open(dir, Options{}), model.Amend{ID: "3", Priority: new(model.Low)})
	g := loadSnapshot(t, dir).Graph
	assertEqual(t, "priorities", fmt.Sprint(g.Task("1").Priority, g.Task("2").Priority, g.Task("3").Priority), "high urgent low")
}

func TestNewPlanDoesNotInheritRemovedEdges(t *testing.T) {
	dir := buildChain(2).writeTempDir(t)
	mustApply(t, Open(dir, Options{}), newCompleteEdit("1"))
	buildTaskFile(1, "Design the logo", model.Completed, "").writeTo(t, dir)
	writeTask(t, dir, 2, model.Pending)
	mustApply(t, Open(dir, Options{}), newReopenEdit("1"))
	assertEqual(t, "2 is ready", loadSnapshot(t, dir).Graph.Node("2").IsReady(), true)
}

func TestUnknownSidecarFormatDoesNotBlockEdits(t *testing.T) {
	dir := buildChain(1).writeTempDir(t)
	fileSet{sidecar.FileName: `{"version": 1, "family": "zephyr"}`}.writeTo(t, dir)
	mustApply(t, Open(dir, Options{}), model.Assign{ID: "1", Owner: "dana"})
	assertEqual(t, "owner", loadSnapshot(t, dir).Graph.Task("1").Owner, "dana")
}

func TestIDSequenceContinuesAfterRestore(t *testing.T) {
	st := Open(filepath.Join(t.TempDir(), format.TaskDirName), Options{})
	for range 3 {
		mustApply(t, st, model.Create{Subject: "Step"})
	}
	deleted := mustApply(t, st, model.Delete{ID: "3"}).Steps[0].Before
	mustApply(t, st, model.Restore{Task: deleted})
	assertEqual(t, "next id", mustApply(t, st, model.Create{Subject: "Next"}).Task, "4")
}

func TestTruncatedFileWithOldModTimeIsPartialWrite(t *testing.T) {
	dir := fileSet{formatNumberedName(1): ""}.writeTempDir(t)
	backdateFile(t, filepath.Join(dir, formatNumberedName(1)))
	taskCache := Open(dir, Options{}).cache
	taskCache.WithLock(func() {
		requireNoError(t, taskCache.Refresh(nil))
		assertEqual(t, "being written", fmt.Sprint(taskCache.ListPartialWrites()), "[task_1.json]")
	})
	assertEqual(t, "file errors after the grace period", len(loadSnapshot(t, dir).FileErrors), 1)
}

func TestMetadataPersistsWhileFileIsMissing(t *testing.T) {
	dir := buildChain(2).writeTempDir(t)
	st := Open(dir, Options{})
	mustApply(t, st, model.Amend{ID: "2", Priority: new(model.Urgent)})
	requireNoError(t, os.Remove(filepath.Join(dir, formatNumberedName(2))))
	mustApply(t, st, model.Amend{ID: "1", Priority: new(model.Low)})
	buildChain(2).writeTo(t, dir)
	assertEqual(t, "priority", loadSnapshot(t, dir).Graph.Task("2").Priority, model.Urgent)
}
