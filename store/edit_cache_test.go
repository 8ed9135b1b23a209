package store_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/model/history"
	"taskboard/store"
	"taskboard/store/internal/sidecar"
	"taskboard/store/journal"
)

// Edits with an EditCache append patches to the sidecar and cache the history. A new store must load the same state as
// the editing store.
func TestEditCacheStateMatchesFreshLoad(t *testing.T) {
	const taskCount = 40
	originalMinSize, beforeOp := sidecar.MinPatchableSize, safefile.BeforeOp
	sidecar.MinPatchableSize = 0
	defer func() { sidecar.MinPatchableSize, safefile.BeforeOp = originalMinSize, beforeOp }()
	dir, options := t.TempDir(), store.Options{StateDir: t.TempDir(), SoleAgent: true}
	path := filepath.Join(dir, sidecar.FileName)
	s := store.Open(dir, options)
	var editCache store.EditCache
	patchedCount := 0
	applyAndVerify := func(edit model.Edit) error {
		t.Helper()
		_, err := s.Apply(t.Context(), store.Request{Edit: edit, Actor: model.Actor{Name: "w", Agent: true}, EditCache: &editCache})
		if raw, _ := os.ReadFile(path); !bytes.HasSuffix(raw, []byte("\n\"\":null}}\n")) {
			patchedCount++
		}
		reloaded, _ := store.Open(dir, options).Load()
		_ = s.Read(func(cached store.Snapshot) error {
			for task := range cached.Graph.Tasks() {
				reloadedTask := reloaded.Graph.Task(task.ID)
				if len(reloaded.FileErrors) > 0 || !model.Equal(task, reloadedTask) || !task.EqualMetadata(reloadedTask.Metadata) {
					t.Fatalf("after %+v: %+v, but a new reader has %+v and %v", edit, task, reloadedTask, reloaded.FileErrors)
				}
			}
			return nil
		})
		return err
	}
	requireNoError := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	var blockers []model.ID
	for n := 1; n <= taskCount; n++ {
		requireNoError(applyAndVerify(model.Create{Subject: "Step " + strconv.Itoa(n), BlockedBy: blockers}))
		blockers = []model.ID{model.ID(strconv.Itoa(n))}
	}
	for n := 1; n < taskCount; n++ {
		id := model.ID(strconv.Itoa(n))
		requireNoError(applyAndVerify(model.Claim{ID: id}))
		switch n {
		case 10: // simulate a truncated patch line after a crash
			requireNoError(safefile.AppendLine(dir, sidecar.FileName, []byte(`{"3":{"prio`)))
		case 20: // task file writes fail, so the sidecar patch is rolled back
			safefile.BeforeOp = func(op, path string) error {
				if op == "create" && strings.HasSuffix(path, ".json") {
					return errors.New("the disk is full")
				}
				return nil
			}
			if applyAndVerify(model.SetStatus{ID: id, Status: model.Completed}) == nil {
				t.Fatal("the edit did not fail")
			}
			safefile.BeforeOp = beforeOp
			if snapshot, _ := s.Load(); len(snapshot.Graph.Task("21").RemovedBlockers) > 0 {
				t.Error("the sidecar contains the failed edit")
			}
		case 30:
			requireNoError(s.History().Clear(t.Context()))
		}
		requireNoError(applyAndVerify(model.SetStatus{ID: id, Status: model.Completed}))
	}
	initialEventCount := 0
	requireNoError(s.History().ReadEvents(&journal.Cursor{}, nil, func(e history.Event) {
		if e.Source != history.SourceAgent {
			initialEventCount++
		}
	}))
	if patchedCount < taskCount || initialEventCount != taskCount {
		t.Errorf("%d edits appended a sidecar patch; the history has %d initial events", patchedCount, initialEventCount)
	}
}

func TestBatchedWritesOrderBlockerBeforeDependent(t *testing.T) {
	beforeOp := safefile.BeforeOp
	defer func() { safefile.BeforeOp = beforeOp }()
	s := store.Open(t.TempDir(), store.Options{SoleAgent: true})
	request := store.Request{Actor: model.Actor{Name: "w", Agent: true}, EditCache: &store.EditCache{}}
	request.Edit = model.Sequence{
		model.Create{Subject: "A"}, model.Create{Subject: "B"}, model.Create{Subject: "C"}, model.Create{Subject: "D", BlockedBy: []model.ID{"2"}},
	}
	if _, err := s.Apply(t.Context(), request); err != nil {
		t.Fatal(err)
	}
	safefile.BeforeOp = func(op, path string) error {
		switch name := filepath.Base(path); {
		case name == "task_2.json":
			return errors.New("it cannot be written")
		case name == "task_4.json" && (op == "exchange" || op == "rename"):
			t.Error("task 4 was written before its blocker")
		}
		return nil
	}
	request.Edit = model.Sequence{
		model.Claim{ID: "1"}, model.Claim{ID: "3"}, model.SetStatus{ID: "2", Status: model.Completed}, model.Claim{ID: "4"},
	}
	receipt, err := s.Apply(t.Context(), request)
	snapshot, _ := s.Load()
	if err == nil || len(receipt.Steps) != 0 || snapshot.Graph.Task("3").IsInProgressBy("w") || !snapshot.Graph.Node("4").HasUnmetBlockers() {
		t.Errorf("%v after %d steps; 4 is %+v", err, len(receipt.Steps), snapshot.Graph.Task("4"))
	}
}
