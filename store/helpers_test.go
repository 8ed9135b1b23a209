package store

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/model/history"
	"taskboard/store/format"
)

// testTimeout limits every wait. Only a failing test reaches it.
const testTimeout = 30 * time.Second

func TestMain(m *testing.M) {
	// Disable fsync: it is slow, and these tests do not simulate power failure. The stress tests keep it enabled.
	safefile.Sync = func(*os.File) error { return nil }
	m.Run()
}

// testingT is the subset of testing.TB that the helpers use, so that they also accept *rapid.T.
type testingT interface {
	Helper()
	Fatalf(format string, args ...any)
}

func requireNoError(t testingT, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func assertEqual[T comparable](t testingT, label string, got, expected T) {
	t.Helper()
	if got != expected {
		t.Fatalf("%s:\n got %v\nexpected %v", label, got, expected)
	}
}

func assertErrorContains(t testingT, err error, substrings ...string) {
	t.Helper()
	for _, substring := range substrings {
		if err == nil || !strings.Contains(err.Error(), substring) {
			t.Fatalf("got error %v, expected one with %q", err, substring)
		}
	}
}

// fileSet maps file names to contents.
type fileSet map[string]string

func (f fileSet) writeTo(t testingT, dir string) {
	t.Helper()
	requireNoError(t, os.MkdirAll(dir, 0o777))
	for name, contents := range f {
		requireNoError(t, os.WriteFile(filepath.Join(dir, name), []byte(contents), 0o666))
	}
}

func (f fileSet) writeTempDir(t testing.TB) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), format.TaskDirName)
	f.writeTo(t, dir)
	return dir
}

// readFiles returns the regular files in dir, excluding dotfiles.
func readFiles(t testingT, dir string) fileSet {
	t.Helper()
	entries, err := os.ReadDir(dir)
	requireNoError(t, err)
	contentsByName := fileSet{}
	for _, entry := range entries {
		if entry.Type().IsRegular() && entry.Name()[0] != '.' {
			raw, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			requireNoError(t, err)
			contentsByName[entry.Name()] = string(raw)
		}
	}
	return contentsByName
}

func assertFiles(t testingT, dir string, expected fileSet) {
	t.Helper()
	got := readFiles(t, dir)
	assertEqual(t, "files", fmt.Sprint(slices.Sorted(maps.Keys(got))), fmt.Sprint(slices.Sorted(maps.Keys(expected))))
	for name := range expected {
		assertEqual(t, name, got[name], expected[name])
	}
}

// formatFixture describes a format's test data: task 1 is in progress with a solo agent, 2 is blocked by 1, and 3 is
// ready.
type formatFixture struct {
	format    *format.Format
	ids       [3]model.ID
	fileNames [3]string
}

var formatFixtures = []formatFixture{
	{format.Numbered, [3]model.ID{"1", "2", "3"}, [3]string{"task_1.json", "task_2.json", "task_3.json"}},
	{
		format.Timestamp,
		[3]model.ID{"task_1783745267_0001", "task_1783745267_0002", "task_1783745267_0003"},
		[3]string{"task_1783745267_0001.json", "task_1783745267_0002.json", "task_1783745267_0003.json"},
	},
	{format.Hex, [3]model.ID{"task_0a000001", "task_0a000002", "task_0a000003"}, [3]string{"task_0a000001.json", "task_0a000002.json", "task_0a000003.json"}},
	{format.List, [3]model.ID{"1", "2", "3"}, [3]string{"1.json", "2.json", "3.json"}},
}

func (s formatFixture) loadFiles(t testingT) fileSet {
	t.Helper()
	// Use a solo agent as the owner: editing a teammate's task can replace its ID, which team_test.go covers.
	replaceOwner := strings.NewReplacer(`"ana"`, `"agent"`).Replace
	return readFiles(t, filepath.Join("..", "testdata", "families", s.format.Name)).mapContents(replaceOwner)
}

func forEachFormat(t *testing.T, test func(*testing.T, formatFixture)) {
	t.Helper()
	for _, fixture := range formatFixtures {
		t.Run(fixture.format.Name, func(t *testing.T) { test(t, fixture) })
	}
}

func formatNumberedTask(id int, status model.Status, blockers ...int) string {
	blockersJSON := strings.ReplaceAll(fmt.Sprint(blockers), " ", ", ")
	return fmt.Sprintf(`{"id": %d, "subject": "Task %d", "description": "", "status": %q, "blockedBy": %s, "owner": ""}`, id, id, status, blockersJSON)
}

func formatNumberedName(id int) string { return fmt.Sprintf("task_%d.json", id) }

// writeTask writes a task file in place, as agents that use the numbered format do.
func writeTask(t testingT, dir string, id int, status model.Status, blockers ...int) {
	t.Helper()
	fileSet{formatNumberedName(id): formatNumberedTask(id, status, blockers...)}.writeTo(t, dir)
}

func buildChain(length int) fileSet {
	f := fileSet{formatNumberedName(1): formatNumberedTask(1, model.Pending)}
	for id := 2; id <= length; id++ {
		f[formatNumberedName(id)] = formatNumberedTask(id, model.Pending, id-1)
	}
	return f
}

// backdateFile sets path's modification time to one hour ago, so that no write grace period applies.
func backdateFile(t testingT, path string) {
	t.Helper()
	past := time.Now().Add(-time.Hour)
	requireNoError(t, os.Chtimes(path, past, past))
}

func loadSnapshot(t testingT, dir string) Snapshot {
	t.Helper()
	snapshot, err := Open(dir, Options{}).Load()
	requireNoError(t, err)
	return snapshot
}

func tryApply(s *Store, edit model.Edit) (Receipt, error) {
	return s.Apply(context.Background(), Request{Edit: edit})
}

func mustApply(t testingT, s *Store, edit model.Edit) Receipt {
	t.Helper()
	receipt, err := tryApply(s, edit)
	requireNoError(t, err)
	return receipt
}

func newCompleteEdit(id model.ID) model.Edit {
	return model.SetStatus{ID: id, Status: model.Completed, Force: true}
}

func newReopenEdit(id model.ID) model.Edit { return model.SetStatus{ID: id, Status: model.Pending} }

// testBoard consumes feed updates in the same way as the UI.
type testBoard struct {
	Update
	t          testingT
	feed       *Feed
	graph      *model.Graph
	projection *history.Projection
	// onUpdate, if non-nil, is called after every update.
	onUpdate func()
}

func newTestBoard(t testingT, feed *Feed) *testBoard {
	t.Helper()
	b := &testBoard{t: t, feed: feed, graph: model.NewGraph()}
	b.waitUntil("loaded", func() bool { return b.IsLoaded })
	return b
}

func startWatchingBoard(t *testing.T, dir string) *testBoard {
	t.Helper()
	return newTestBoard(t, Open(dir, Options{}).Watch(t.Context()))
}

// startRecordingBoard returns a board that has loaded the history. Its recorder stops before the test's files are
// removed.
func startRecordingBoard(t *testing.T, s *Store) *testBoard {
	t.Helper()
	b := newTestBoard(t, s.Follow(t.Context()))
	t.Cleanup(func() { waitForRecorders(s) })
	b.waitUntil("the history is loaded", func() bool { return b.projection != nil })
	return b
}

func waitForRecorders(s *Store) {
	for recorderCount := 1; recorderCount > 0; time.Sleep(time.Millisecond) {
		s.cache.Lock()
		recorderCount = len(s.recorders)
		s.cache.Unlock()
	}
}

func (b *testBoard) waitUntil(description string, condition func() bool) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), testTimeout)
	defer cancel()
	for !condition() {
		var err error
		if b.Update, err = b.feed.Next(ctx); err != nil {
			b.t.Fatalf("timed out waiting until: %s", description)
		}
		b.graph.Apply(b.Changes...)
		if b.Projection != nil {
			b.projection = b.Projection
		}
		for _, e := range b.Events {
			b.projection.Apply(&e)
		}
		if b.onUpdate != nil {
			b.onUpdate()
		}
	}
}

func (b *testBoard) waitForStatus(id model.ID, status model.Status) {
	b.t.Helper()
	b.waitUntil(fmt.Sprint(id, " is ", status), func() bool { return b.graph.Task(id) != nil && b.graph.Task(id).Status == status })
}

// waitForSync waits until the board's graph, and its projection if any, match the files in dir.
func (b *testBoard) waitForSync(dir string) {
	b.t.Helper()
	diskGraph := loadSnapshot(b.t, dir).Graph
	b.waitUntil("the board equals the disk", func() bool {
		return slices.EqualFunc(b.graph.Nodes(), diskGraph.Nodes(), func(a, b *model.Node) bool { return a.ID == b.ID && model.Equal(a.Task, b.Task) }) &&
			(b.projection == nil || projectionMatchesGraph(b.projection, diskGraph))
	})
}

func projectionMatchesGraph(projection *history.Projection, g *model.Graph) bool {
	liveRecords := slices.DeleteFunc(projection.ListRecords(), func(r *history.Record) bool { return r.IsRemoved })
	return slices.EqualFunc(liveRecords, g.Nodes(), func(r *history.Record, n *model.Node) bool { return model.Equal(r.Task, n.Task) })
}

// overrideVariable sets *variable to value until the test ends.
func overrideVariable[T any](t testing.TB, variable *T, value T) {
	t.Helper()
	old := *variable
	*variable = value
	t.Cleanup(func() { *variable = old })
}
