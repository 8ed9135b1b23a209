package journal

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"taskboard/internal/statedir"
	"taskboard/model"
	"taskboard/model/history"
)

func requireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func assertEqual[T comparable](t testing.TB, label string, got, expected T) {
	t.Helper()
	if got != expected {
		t.Fatalf("%s:\n got %v\nexpected %v", label, got, expected)
	}
}

func TestExportedLogRoundTrips(t *testing.T) {
	var log bytes.Buffer
	requireNoError(t, AppendEvent(&log, history.Event{ID: "a\"b", At: time.Unix(5, 0), Source: history.SourceWatch, Task: &model.Task{Subject: "测", Status: model.Pending}}, "added"))
	assertEqual(t, "extracted id", string(extractEventID(log.Bytes())), string(quoteID("a\"b")))
	events, corruptCount, err := ReadEvents(strings.NewReader("\ufeffnoise\r\n" + strings.TrimSpace(log.String())))
	requireNoError(t, err)
	assertEqual(t, "read", fmt.Sprintf("%d %d %s", len(events), corruptCount, events[0].Task.Subject), "1 1 测")
}

func FuzzHistoryReader(f *testing.F) {
	seed, err := os.ReadFile(filepath.Join("..", "..", "testdata", "v1", "history", "events.jsonl"))
	requireNoError(f, err)
	f.Add(seed)
	f.Add([]byte(`{"v":1,"id":"1","at":"2026-01-01T00:00:00Z","source":"found"}` + "\n"))
	path := filepath.Join(f.TempDir(), "events.jsonl")
	f.Fuzz(func(t *testing.T, raw []byte) {
		events, _, _ := ReadEvents(bytes.NewReader(raw))
		projection := history.NewProjection()
		for _, e := range events {
			if projection.Apply(&e); e.Task != nil || e.Before != nil {
				assertEqual(t, "has a description", e.Describe().String() != "", true)
			}
		}
		var compacted bytes.Buffer
		baseline := projection.BuildBaseline(time.Unix(1, 0))
		requireNoError(t, writeEvents(&compacted, baseline, nil))
		reloaded, corruptCount, err := ReadEvents(&compacted)
		requireNoError(t, err)
		assertEqual(t, "events after compaction", [2]int{len(reloaded), corruptCount}, [2]int{len(baseline), 0})

		requireNoError(t, os.WriteFile(path, raw, 0o600))
		size := 0
		scanLinesBackward(path, func(line []byte) bool { size += len(line); return true })
		assertEqual(t, "bytes read backwards", size, len(raw)-bytes.Count(raw, []byte("\n")))
	})
}

func TestScanEventsPreservesOrderAndStopsAtNewerVersion(t *testing.T) {
	var log bytes.Buffer
	const eventCount = 20_000
	for i := range eventCount {
		requireNoError(t, AppendEvent(&log, history.Event{ID: "1", At: time.Unix(int64(i+1), 0), Task: &model.Task{IsHidden: i%3 == 0}}, ""))
		if i%1000 == 0 {
			log.WriteString("{\n")
		}
	}
	supportedLength := int64(log.Len())
	log.WriteString(`{"v":3}` + "\n" + log.String())
	var readCount int64
	length, corruptCount, err := scanEvents(&log, func(e history.Event) {
		readCount++
		assertEqual(t, "time", e.At.Unix(), readCount)
	})
	assertEqual(t, "result", fmt.Sprint(readCount, length, corruptCount, err), fmt.Sprint(eventCount, supportedLength, eventCount/1000, errNewerHistory))
}

func TestIntentPersistsOnlyAfterInterruptedEdit(t *testing.T) {
	h := Open(statedir.Open(t.TempDir(), t.TempDir(), ""))
	beginEdit := func(ids ...model.ID) *Writer {
		w := h.OpenWriter(t.Context(), time.Second)
		var events []history.Event
		for _, id := range ids {
			events = append(events, history.Event{ID: id, At: time.Now(), Source: history.SourceUser})
		}
		w.WriteIntent(events)
		return w
	}
	assertIntentIDs := func(stage string, ids ...model.ID) {
		t.Helper()
		if got := slices.Sorted(maps.Keys(readIntent(h.Dir()))); !slices.Equal(got, ids) {
			t.Errorf("%s the intent has %q, expected %q", stage, got, ids)
		}
	}
	beginEdit("1", "2", "3").Close()
	assertIntentIDs("after an interruption", "1", "2", "3")
	w := beginEdit("4")
	assertIntentIDs("during the next edit", "4")
	w.ClearIntent()
	w.Close()
	assertIntentIDs("after the edit completes")
}
