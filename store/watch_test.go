package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/store/format"
	"taskboard/store/internal/cache"
)

func TestFollowCreatesNoFilesInTaskDirectory(t *testing.T) {
	t.Parallel()
	dir := formatFixtures[2].loadFiles(t).writeTempDir(t)
	startRecordingBoard(t, Open(dir, Options{StateDir: t.TempDir()}))
	names, err := safefile.ReadNames(dir)
	requireNoError(t, err)
	assertEqual(t, "names", len(names), 3)
}

func TestWatchRereadsOnlyChangedFiles(t *testing.T) {
	t.Parallel()
	dir := buildChain(300).writeTempDir(t)
	st := Open(dir, Options{StateDir: t.TempDir()})
	// Wait until no modification time is racy, because such files are re-read on every refresh.
	for previousReadCount := int64(-1); st.FileReadCount() != previousReadCount; time.Sleep(10 * time.Millisecond) {
		previousReadCount = st.FileReadCount()
		requireNoError(t, st.Read(func(Snapshot) error { return nil }))
	}
	b, previousReadCount := startRecordingBoard(t, st), st.FileReadCount()
	writeTask(t, dir, 7, model.Completed, 6)
	b.waitForSync(dir)
	mustApply(t, st, model.Assign{ID: "9", Owner: "bo"})
	b.waitForSync(dir)
	if readCount := st.FileReadCount() - previousReadCount; readCount > 20 {
		t.Fatalf("two changed files among 300 cost %d reads", readCount)
	}
}

func TestWatchDeliversUpdatesDuringContinuousWrites(t *testing.T) {
	t.Parallel()
	dir := buildChain(2).writeTempDir(t)
	b := startWatchingBoard(t, dir)
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for i := 0; ; i++ {
			select {
			case <-stop:
				return
			case <-time.After(time.Millisecond):
				_ = os.WriteFile(filepath.Join(dir, formatNumberedName(1)), []byte(`{"id":1,"status":"pending","subject":"`+strconv.Itoa(i)+`"}`), 0o666)
			}
		}
	}()
	defer func() { close(stop); <-stopped }()
	seen := map[string]bool{}
	b.waitUntil("20 states are seen", func() bool {
		seen[b.graph.Task("1").Subject] = true
		return len(seen) == 20
	})
}

func TestPartialWriteKeepsLastValidTask(t *testing.T) {
	overrideVariable(t, &cache.WriteGracePeriod, time.Hour) // so that it cannot expire on a slow machine
	dir := buildChain(2).writeTempDir(t)
	st := Open(dir, Options{})
	for _, contents := range []string{formatNumberedTask(1, model.Pending), "", `{"id": 1, "subject": "` + "\xe6\xb5"} {
		fileSet{formatNumberedName(1): contents}.writeTo(t, dir)
		snapshot, err := st.Load()
		requireNoError(t, err)
		assertEqual(t, "task is retained after "+contents, snapshot.Graph.Task("1") != nil && len(snapshot.FileErrors) == 0, true)
	}
}

func TestEmptyFileIsReportedAfterGracePeriod(t *testing.T) {
	t.Parallel()
	dir := buildChain(2).writeTempDir(t)
	b := startWatchingBoard(t, dir)
	writeTask(t, dir, 1, model.Completed)
	b.waitForStatus("1", model.Completed)
	fileSet{formatNumberedName(1): ""}.writeTo(t, dir)
	b.waitUntil("it is reported", func() bool { return len(b.FileErrors) == 1 })
	assertEqual(t, "file error", b.FileErrors[0].Error(), "task_1.json is empty or truncated")
	assertEqual(t, "its dependent is ready", b.graph.Node("2").IsReady(), false)
	writeTask(t, dir, 1, model.Completed)
	b.waitUntil("the file error clears", func() bool { return len(b.FileErrors) == 0 && b.graph.Node("2").IsReady() })
}

func TestWatchRecoversFromDirectoryReplacement(t *testing.T) {
	t.Parallel()
	for name, replaceDirectory := range map[string]func(dir string) error{
		"deleted":        os.RemoveAll,
		"parent deleted": func(dir string) error { return os.RemoveAll(filepath.Dir(dir)) },
		"renamed away":   func(dir string) error { return os.Rename(dir, dir+".old") },
		"parent renamed": func(dir string) error { return os.Rename(filepath.Dir(dir), filepath.Dir(dir)+".old") },
		"replaced by a populated directory": func(dir string) error {
			buildChain(5).writeTo(t, dir+".new")
			return errors.Join(os.Rename(dir, dir+".old"), os.Rename(dir+".new", dir))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := filepath.Join(t.TempDir(), "project", format.TaskDirName)
			b := startWatchingBoard(t, dir)
			assertEqual(t, "exists at start", b.Exists, false)
			buildChain(3).writeTo(t, dir)
			b.waitForSync(dir)
			requireNoError(t, replaceDirectory(dir))
			writeTask(t, dir, 1, model.InProgress)
			b.waitForSync(dir)
			writeTask(t, dir, 1, model.Completed)
			b.waitForSync(dir)
		})
	}
}

func TestWatchConvergesAfterBurstAndQueueOverflow(t *testing.T) {
	t.Parallel()
	dir := buildChain(3).writeTempDir(t)
	st := Open(dir, Options{})
	b := newTestBoard(t, st.Watch(t.Context()))
	writeBurst := func(firstID int) {
		for id := firstID; id < firstID+200; id++ {
			writeTask(t, dir, id, model.Pending)
			switch path := filepath.Join(dir, formatNumberedName(id)); id % 3 {
			case 0:
				requireNoError(t, os.Remove(path))
			case 1:
				requireNoError(t, os.Rename(path, filepath.Join(dir, "task_0"+strconv.Itoa(id)+".json")))
			}
		}
	}
	writeBurst(10)
	b.waitForSync(dir)

	// Block the watcher and overflow the kernel's event queue, so that the last events are dropped.
	st.cache.Lock()
	for i := range 30_000 {
		requireNoError(t, os.Chmod(filepath.Join(dir, formatNumberedName(1+i%2)), 0o666))
	}
	writeBurst(300)
	st.cache.Unlock()
	b.waitForSync(dir)
}

func TestWatchFallsBackToPolling(t *testing.T) {
	t.Parallel()
	for name, eventSource := range map[string]func() (*fsnotify.Watcher, error){
		"no watcher": func() (*fsnotify.Watcher, error) { return nil, errors.New("too many open files") },
		"mount without events": func() (*fsnotify.Watcher, error) {
			w, err := fsnotify.NewWatcher()
			if err == nil {
				w.Events = nil
			}
			return w, err
		},
	} {
		for change, id := range map[string]int{"in place": 2, "new file": 9} {
			t.Run(name+"/"+change, func(t *testing.T) {
				t.Parallel()
				dir := buildChain(3).writeTempDir(t)
				backdateFile(t, dir)
				st := Open(dir, Options{})
				st.eventSource = eventSource
				b := newTestBoard(t, st.Watch(t.Context()))
				writeTask(t, dir, id, model.Completed)
				b.waitForSync(dir)
				b.waitUntil("IsPolling is true", func() bool { return b.IsPolling })
				requireNoError(t, os.Remove(filepath.Join(dir, formatNumberedName(1))))
				b.waitForSync(dir)
			})
		}
	}
}

func TestWatchReportsNonDirectoryPath(t *testing.T) {
	t.Parallel()
	project := t.TempDir()
	fileSet{format.TaskDirName: ""}.writeTo(t, project)
	dir := filepath.Join(project, format.TaskDirName)
	b := startWatchingBoard(t, dir)
	b.waitUntil("the error is reported", func() bool { return b.Err != nil && strings.Contains(b.Err.Error(), format.TaskDirName) })
	requireNoError(t, os.Remove(dir))
	buildChain(2).writeTo(t, dir)
	b.waitUntil("it recovers", func() bool { return b.Err == nil && len(b.graph.Nodes()) == 2 })
}

func TestFeedPropagatesProducerPanic(t *testing.T) {
	t.Parallel()
	st := Open(buildChain(1).writeTempDir(t), Options{})
	st.eventSource = func() (*fsnotify.Watcher, error) { panic("a bug") }
	defer func() {
		panicMessage, _ := recover().(string)
		assertErrorContains(t, errors.New(panicMessage), "a bug", "watch.go")
	}()
	newTestBoard(t, st.Watch(t.Context()))
}

func TestAwaitAnswerDetectsDeletionDuringConcurrentWrites(t *testing.T) {
	dir := buildChain(2).writeTempDir(t)
	st := Open(dir, Options{})
	mustApply(t, st, model.Ask{ID: "2", Text: "Which port?"})
	askedTask := loadSnapshot(t, dir).Graph.Task("2")
	requireNoError(t, os.Remove(filepath.Join(dir, formatNumberedName(2))))
	ctx, cancel := context.WithTimeout(t.Context(), testTimeout)
	defer cancel()
	errCh := make(chan error, 1)
	go func() {
		_, err := st.AwaitAnswer(ctx, askedTask)
		errCh <- err
	}()
	for blocker := 3; len(errCh) == 0; blocker++ {
		writeTask(t, dir, 1, model.Pending, blocker)
		time.Sleep(stabilizationDelay / 20)
	}
	assertErrorContains(t, <-errCh, "deleted")
}

func TestSkipRescanClaimRereadsBlockers(t *testing.T) {
	dir := fileSet{formatNumberedName(1): formatNumberedTask(1, model.Completed), formatNumberedName(2): formatNumberedTask(2, model.Pending, 1)}.writeTempDir(t)
	st := Open(dir, Options{})
	_, err := st.Load()
	requireNoError(t, err)
	writeTask(t, dir, 1, model.Pending)
	_, err = st.Apply(t.Context(), Request{Edit: model.Claim{ID: "2"}, Actor: model.Actor{Name: "bo", Agent: true}, SkipRescan: true})
	assertErrorContains(t, err, "waits for 1")
}

func TestUpdateContainsEachTaskOnce(t *testing.T) {
	dir := buildChain(2).writeTempDir(t)
	mustApply(t, Open(dir, Options{}), model.Amend{ID: "1", Priority: new(model.High)})
	assertEqual(t, "changes of the first update", len(startWatchingBoard(t, dir).Changes), 2)
}
