package joblog

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"taskboard/internal/statedir"
	"taskboard/internal/text"
	"taskboard/model"
	"taskboard/store/journal"
)

func newTestStore(t *testing.T) *LogStore {
	return Open(journal.Open(statedir.Open(t.TempDir(), t.TempDir(), "")))
}

func getTotalSize(t *testing.T, s *LogStore) (size int64) {
	entries, _ := os.ReadDir(s.getDir())
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || os.PathSeparator == '/' && info.Mode().Perm() != 0o600 {
			t.Fatalf("%v, %v", info, err)
		}
		size += info.Size()
	}
	return size
}

func TestFollowerReadsAllOutputWithBoundedFileSize(t *testing.T) {
	logStore := newTestStore(t)
	task := &model.Task{ID: "../1", Subject: "Build"}
	w := logStore.NewWriter(task)
	follower := logStore.NewFollower()
	var writtenData, readData []byte
	for i := range 100 {
		chunk := bytes.Repeat(fmt.Appendf(nil, "line %04d\n", i), 5000)
		_, _ = w.Write(chunk)
		writtenData = append(writtenData, chunk...)
		readChunk, _ := follower.ReadChunk(task)
		readData = append(readData, readChunk.Data...)
	}
	if _, hasChanged := follower.ReadChunk(task); hasChanged || !bytes.Equal(readData, writtenData) || getTotalSize(t, logStore) > 2*RetainedBytes {
		t.Errorf("followed %d of %d bytes, with %d on disk: %v", len(readData), len(writtenData), getTotalSize(t, logStore), w.Err())
	}
	lateChunk, _ := logStore.NewFollower().ReadChunk(task)
	if len(lateChunk.Data) < RetainedBytes || !bytes.Equal(lateChunk.Data, writtenData[lateChunk.SkippedBytes:]) {
		t.Errorf("a late reader got %d bytes after %d", len(lateChunk.Data), lateChunk.SkippedBytes)
	}

	logStore.RemoveLog(task)
	_, _ = logStore.NewWriter(task).Write([]byte("again"))
	if readChunk, _ := follower.ReadChunk(task); !readChunk.IsRestart || string(readChunk.Data) != "again" {
		t.Errorf("second attempt returned %+v", readChunk)
	}
	if tail := logStore.ReadTail(&model.Task{ID: task.ID, Subject: "Another"}); tail != nil {
		t.Errorf("a task that reuses the id has output %q", tail)
	}
}

func TestClearedOutputIsNotRestored(t *testing.T) {
	logStore := newTestStore(t)
	task := &model.Task{ID: "1"}
	w := logStore.NewWriter(task)
	_, _ = w.Write([]byte("secret\n"))
	if err := os.RemoveAll(logStore.getDir()); err != nil {
		t.Fatal(err)
	}
	_, _ = w.Write([]byte("later\n"))
	if tail := logStore.ReadTail(task); string(tail) != "later\n" {
		t.Errorf("got %q", tail)
	}
}

func TestPruneRemovesOldestLogs(t *testing.T) {
	logStore := newTestStore(t)
	logStore.maxBytes = 1 << 20
	var task *model.Task
	for i := range 100 {
		task = &model.Task{ID: model.ID(fmt.Sprint(i))}
		_, _ = logStore.NewWriter(task).Write(make([]byte, 30<<10))
	}
	if size := getTotalSize(t, logStore); size > logStore.maxBytes || logStore.ReadTail(task) == nil || logStore.ReadTail(&model.Task{ID: "0"}) != nil {
		t.Errorf("store size is %d bytes", size)
	}
}

func TestLastLineCacheReportsChanges(t *testing.T) {
	logStore := newTestStore(t)
	tasks := []*model.Task{{ID: "1"}}
	w := logStore.NewWriter(tasks[0])
	lineCache := logStore.NewLastLineCache()
	for _, step := range []struct {
		input, expected string
		hasChanged      bool
	}{
		{input: "one\n\x1b[32m 10%\r 20%\x1b[0m\r\n\n", expected: "20%", hasChanged: true},
		{input: " \n", expected: "20%"},
		{input: "完成", expected: "完成", hasChanged: true},
	} {
		_, _ = w.Write([]byte(step.input))
		if hasChanged := lineCache.Refresh(tasks); hasChanged != step.hasChanged || lineCache.GetLine("1") != step.expected {
			t.Errorf("after %q: %q, %v", step.input, lineCache.GetLine("1"), hasChanged)
		}
	}
	var nilStore *LogStore
	if !lineCache.Refresh(nil) || lineCache.GetLine("1") != "" || nilStore.NewLastLineCache().Refresh(tasks) {
		t.Error("a cached line was not evicted with its task")
	}
}

func TestLineBufferSanitizesAcrossChunkBoundaries(t *testing.T) {
	raw := []byte("\x1b]0;title\a中文\x1b[2J\r\n\tb\u202e\x07\xff\nrest")
	expected := strings.Split(Sanitize(raw), "\n")
	if expected[0] != "中文" || expected[2] != "rest" || strings.ContainsFunc(expected[1], text.IsUnsafe) {
		t.Fatalf("got %q", expected)
	}
	for splitIndex := range raw {
		var l LineBuffer
		got := slices.Concat(l.AddChunk(raw[:splitIndex]), l.AddChunk(raw[splitIndex:]), []string{l.PartialLine()})
		if !slices.Equal(got, expected) {
			t.Errorf("split at %d: %q", splitIndex, got)
		}
	}
}
