package safefile

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAppendLineDoesNotInterleave(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	for _, letter := range []string{"a", "b", "c"} {
		writers.Go(func() {
			for range 20 {
				if err := AppendLine(dir, "inbox", []byte(strings.Repeat(letter, 9000)+"\n")); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	raw, err := os.ReadFile(filepath.Join(dir, "inbox"))
	requireNoError(t, err)
	lines := strings.Fields(string(raw))
	for _, line := range lines {
		if line != strings.Repeat(line[:1], 9000) || len(lines) != 60 {
			t.Fatalf("corrupt output: line length %d, line count %d", len(line), len(lines))
		}
	}
	if AppendLine(dir, filepath.Join("..", "outside"), []byte("\n")) == nil {
		t.Error("AppendLine accepted a name outside dir")
	}
}

func TestWriteLockWaitsForOtherMountUntilStaleTimeout(t *testing.T) {
	defer func(timeout time.Duration) { StaleLockTimeout = timeout }(StaleLockTimeout)
	dir := t.TempDir()
	markerPath := filepath.Join(dir, markerFileName)
	requireNoError(t, os.WriteFile(markerPath, []byte("elsewhere 1\n"), 0o666))
	StaleLockTimeout = time.Hour
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := AcquireWriteLock(ctx, dir); err == nil {
		t.Fatal("acquired a lock that another mount holds")
	}
	StaleLockTimeout = 10 * time.Millisecond
	release, err := AcquireWriteLock(t.Context(), dir)
	requireNoError(t, err)
	localMarker, err := os.ReadFile(markerPath)
	requireNoError(t, err)
	release()
	if _, err := os.Lstat(markerPath); err == nil {
		t.Fatal("marker file exists after release")
	}

	// A marker left by a process on this mount is removed immediately.
	StaleLockTimeout = time.Hour
	requireNoError(t, os.WriteFile(markerPath, localMarker, 0o666))
	release, err = AcquireWriteLock(t.Context(), dir)
	requireNoError(t, err)
	release()
}

func TestWritesSucceedWhileFileIsOpen(t *testing.T) {
	path := filepath.Join(t.TempDir(), "task_1.json")
	for _, operation := range []func() error{
		func() error { return ReplaceIfUnchanged(path, []byte("old"), []byte("new")) },
		func() error { return Overwrite(path, []byte("new")) },
		func() error { return RemoveIfUnchanged(path, []byte("old")) },
		func() error { return RemoveIfExists(path) },
	} {
		requireNoError(t, os.WriteFile(path, []byte("old"), 0o666))
		reader, err := os.Open(path) // on Windows, this handle blocks rename and removal
		requireNoError(t, err)
		time.AfterFunc(30*time.Millisecond, func() { _ = reader.Close() })
		requireNoError(t, operation())
		if raw, _ := os.ReadFile(path); string(raw) == "old" {
			t.Fatal("file contents are unchanged")
		}
	}
}

func TestOpenAllowsRenameAndRemove(t *testing.T) {
	path := filepath.Join(t.TempDir(), "task_1.json")
	requireNoError(t, os.WriteFile(path, nil, 0o666))
	f, err := Open(path)
	requireNoError(t, err)
	defer f.Close()
	requireNoError(t, os.Rename(path, path+".old"))
	requireNoError(t, os.Remove(path+".old"))
}
