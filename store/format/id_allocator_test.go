package format

import (
	"slices"
	"testing"
	"time"

	"taskboard/model"
)

func TestAllocateIDReturnsAscendingUniqueIDs(t *testing.T) {
	for _, name := range ListNames() {
		format := FindByName(name)
		for _, count := range []int{2, 30, 800, 12_000} {
			allocator := &IDAllocator{
				Dir:           t.TempDir(),
				Format:        format,
				Now:           time.Now(),
				ExpectedCount: count,
				IDs:           func(yield func(model.ID, bool) bool) { yield("7", false) },
				IsTaken:       func(id model.ID) bool { return id == "998" },
			}
			var ids []model.ID
			for range count {
				id, _ := allocator.AllocateID()
				ids = append(ids, id)
			}
			assertEqual(t, format.Name+" in natural order", slices.IsSortedFunc(ids, model.ID.Compare), true)
			assertEqual(t, format.Name+" by file name", slices.IsSorted(ids) || format.CanRead(List), true)
			assertEqual(t, format.Name+" unique and available", len(slices.Compact(ids)) == count && !slices.Contains(ids, "998"), true)
		}
	}
}

func assertEqual[T comparable](t *testing.T, label string, got, expected T) {
	t.Helper()
	if got != expected {
		t.Fatalf("%s:\n got %v\nexpected %v", label, got, expected)
	}
}
