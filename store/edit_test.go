package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/store/format"
	"taskboard/store/internal/sidecar"
	"taskboard/store/internal/taskfile"
)

// editCase is an edit to a formatFixture, with the exact string replacements expected in each file.
type editCase struct {
	name         string
	edit         model.Edit
	replacements [3][]string
}

func (s formatFixture) buildEditCases() []editCase {
	a, b, c := s.ids[0], s.ids[1], s.ids[2]
	formatIDList := func(key string, id model.ID) string {
		if s.format == format.Numbered {
			return fmt.Sprintf("%q: [\n    %s\n  ]", key, id)
		}
		return fmt.Sprintf("%q: [\n    %q\n  ]", key, id)
	}
	includeIf := func(condition bool, pairs ...string) []string {
		if condition {
			return pairs
		}
		return nil
	}
	hasReverseEdges := s.format == format.Numbered || s.format == format.List
	assign, release := []string{`"owner": null`, `"owner": "bo"`}, []string{`"agent"`, "null"}
	switch s.format {
	case format.Numbered:
		assign, release = []string{`"owner": ""`, `"owner": "bo"`}, []string{`"agent"`, `""`}
	case format.List:
		assign, release = []string{"[]\n}", "[],\n  \"owner\": \"bo\"\n}"}, []string{"\n  \"owner\": \"agent\",", ""}
	}
	removeBlocker := []string{formatIDList("blockedBy", a), `"blockedBy": []`}
	return []editCase{
		{"start", model.SetStatus{ID: c, Status: model.InProgress}, [3][]string{2: {"pending", "in_progress"}}},
		{"done", newCompleteEdit(a), [3][]string{{"in_progress", "completed"}, includeIf(s.format == format.Numbered, removeBlocker...)}},
		{"reopen", newReopenEdit(a), [3][]string{{"in_progress", "pending"}}},
		{"assign", model.Assign{ID: c, Owner: "bo"}, [3][]string{2: assign}},
		{"release", model.Release{ID: a}, [3][]string{append(release, "in_progress", "pending")}},
		{"block", model.Block{ID: c, Blockers: []model.ID{b}}, [3][]string{
			1: includeIf(hasReverseEdges, `"blocks": []`, formatIDList("blocks", c)), 2: {`"blockedBy": []`, formatIDList("blockedBy", b)},
		}},
		{"unblock", model.Unblock{ID: b}, [3][]string{includeIf(hasReverseEdges, formatIDList("blocks", b), `"blocks": []`), removeBlocker}},
		{"amend", model.Amend{ID: c, Subject: new("文档 \"🚀\""), Description: new("a\nb")}, [3][]string{
			2: {"Write the docs", `\u6587\u6863 \"\ud83d\ude80\"`, "Step 3", `a\nb`},
		}},
		{"priority", model.Amend{ID: c, Priority: new(model.High)}, [3][]string{}},
		{"delete", model.Delete{ID: a}, [3][]string{1: removeBlocker}},
	}
}

func (e editCase) buildExpectedFiles(t testingT, s formatFixture) fileSet {
	t.Helper()
	after := s.loadFiles(t)
	for i, name := range s.fileNames {
		after[name] = strings.NewReplacer(e.replacements[i]...).Replace(after[name])
	}
	if e.name == "delete" {
		delete(after, s.fileNames[0])
	}
	return after
}

func TestLoadDetectsFormat(t *testing.T) {
	forEachFormat(t, func(t *testing.T, s formatFixture) {
		snapshot := loadSnapshot(t, s.loadFiles(t).writeTempDir(t))
		assertEqual(t, "format", snapshot.Format, s.format)
		assertEqual(t, "ids", fmt.Sprint(model.CollectIDs(snapshot.Graph.Nodes())), fmt.Sprint(s.ids))
		assertEqual(t, "subject", snapshot.Graph.Task(s.ids[1]).Subject, "实现用户登录")
		assertEqual(t, "owner", snapshot.Graph.Task(s.ids[0]).Owner, "agent")
		assertEqual(t, "2 is ready", snapshot.Graph.Node(s.ids[1]).IsReady(), false)
		assertEqual(t, "3 is ready", snapshot.Graph.Node(s.ids[2]).IsReady(), true)
	})
	assertEqual(t, "marker files only", loadSnapshot(t, fileSet{".lock": "", ".highwatermark": "4"}.writeTempDir(t)).Format, format.List)
	assertEqual(t, "empty", loadSnapshot(t, fileSet{}.writeTempDir(t)).Format, nil)
	assertEqual(t, "other", loadSnapshot(t, fileSet{"a.json": `{"id":"a","title":"A","status":"todo"}`}.writeTempDir(t)).Format, format.Unknown)
	assertEqual(t, "by path", loadSnapshot(t, filepath.Join(t.TempDir(), ".qwen", "tasks", "team")).Format, format.Qwen)
}

func TestUndoAndRedoRestoreExactBytes(t *testing.T) {
	forEachFormat(t, func(t *testing.T, s formatFixture) {
		for _, e := range s.buildEditCases() {
			t.Run(e.name, func(t *testing.T) {
				t.Parallel()
				dir := s.loadFiles(t).writeTempDir(t)
				st := Open(dir, Options{StateDir: t.TempDir()})
				receipt := mustApply(t, st, e.edit)
				assertFiles(t, dir, e.buildExpectedFiles(t, s))
				for _, state := range []fileSet{s.loadFiles(t), e.buildExpectedFiles(t, s)} {
					var err error
					receipt, err = st.Undo(t.Context(), receipt)
					requireNoError(t, err)
					assertFiles(t, dir, state)
				}
				secondStore := Open(dir, st.Options())
				_, err := secondStore.UndoLast(t.Context())
				requireNoError(t, err)
				assertFiles(t, dir, s.loadFiles(t))
				assertEqual(t, "priority", loadSnapshot(t, dir).Graph.Task(s.ids[2]).Priority, model.Normal)
				_, err = secondStore.UndoLast(t.Context())
				assertEqual(t, "a second undo", err, ErrNothingToUndo)
			})
		}
	})
}

func TestCreateUsesDirectoryFormat(t *testing.T) {
	idPatternByFormat := map[*format.Format]string{format.Numbered: `^999$`, format.Timestamp: `^task_\d{10}_\d{4}$`, format.Hex: `^task_[0-9a-f]{8}$`, format.List: `^4$`}
	forEachFormat(t, func(t *testing.T, s formatFixture) {
		dir := s.loadFiles(t).writeTempDir(t)
		st := Open(dir, Options{})
		receipt := mustApply(t, st, model.Create{Subject: "新", Description: "Step 2", BlockedBy: s.ids[:1]})
		id := string(receipt.Task)
		assertEqual(t, id+" matches the ID pattern", regexp.MustCompile(idPatternByFormat[s.format]).MatchString(id), true)
		expectedContents := strings.Replace(s.loadFiles(t)[s.fileNames[1]], string(s.ids[1]), id, 1)
		expectedContents = regexp.MustCompile(`"subject": ".*"`).ReplaceAllLiteralString(expectedContents, `"subject": "\u65b0"`)
		assertEqual(t, "new file", readFiles(t, dir)[strings.Replace(s.fileNames[1], string(s.ids[1]), id, 1)], expectedContents)
		_, err := st.Undo(t.Context(), receipt)
		requireNoError(t, err)
		assertFiles(t, dir, s.loadFiles(t))
		assertEqual(t, "ID reused", mustApply(t, st, model.Create{Subject: "Next"}).Task == receipt.Task, false)
	})
}

func TestIDAllocation(t *testing.T) {
	createTask := func(s *Store) model.ID {
		return mustApply(t, Open(s.Dir(), s.Options()), model.Create{Subject: "New"}).Task
	}
	newDirStore := Open(filepath.Join(t.TempDir(), format.TaskDirName), Options{})
	assertEqual(t, "in a directory created by taskboard", fmt.Sprint(createTask(newDirStore), createTask(newDirStore)), fmt.Sprint(model.ID("1"), model.ID("2")))
	_, err := newDirStore.Undo(t.Context(), mustApply(t, newDirStore, model.Delete{ID: "1"}))
	requireNoError(t, err)
	mustApply(t, newDirStore, model.Delete{ID: "2"})
	assertEqual(t, "after deletions", createTask(newDirStore), "3")
	writeTask(t, newDirStore.Dir(), 4, model.Pending)
	assertEqual(t, "after an agent creates a task", createTask(newDirStore), "999")

	emptyDirStore := Open(fileSet{}.writeTempDir(t), Options{})
	first := mustApply(t, emptyDirStore, model.Create{Subject: "New"})
	assertEqual(t, "in an agent's empty directory", first.Task, "999")
	assertEqual(t, "note count", len(first.Notes), 1)
	assertEqual(t, "note count on the second create", len(mustApply(t, emptyDirStore, model.Create{Subject: "Newer"}).Notes), 0)
	assertEqual(t, "as the task system", createTask(Open(fileSet{}.writeTempDir(t), Options{SoleAgent: true})), "1")
	assertEqual(t, "above 499", createTask(Open(fileSet{formatNumberedName(500): formatNumberedTask(500, model.Pending)}.writeTempDir(t), Options{})), "9999")
	assertEqual(t, "above the high-water mark", createTask(Open(fileSet{".highwatermark": "41\n"}.writeTempDir(t), Options{})), "42")

	listStore := Open(formatFixtures[3].loadFiles(t).writeTempDir(t), Options{})
	mustApply(t, listStore, model.Delete{ID: "3"})
	highWaterMark, _ := os.ReadFile(filepath.Join(listStore.Dir(), ".highwatermark"))
	assertEqual(t, "high-water mark after a deletion", string(highWaterMark), "3")
}

func TestEditPreservesFileStyle(t *testing.T) {
	dir := fileSet{
		"task_001.json": "{\r\n\t\"task_id\" : 1,\r\n\t\"title\" : \"甲\",\r\n\t\"status\" : \"open\",\r\n\t\"claimed_by\" : null,\r\n\t\"priority\" : \"low\", \"cost\": 1.50\r\n}\r\n",
		"task_002.json": `{"task_id":2,"title":"B","status":"done","claimed_by":null,"blocked_by":[]}`,
		"task_003.json": `{"task_id":3,"title":"C","status":"blocked","blocked_by":[1.0,"2"]}`,
	}.writeTempDir(t)
	path := filepath.Join(dir, "task_001.json")
	requireNoError(t, os.Chmod(path, 0o640))
	before, err := os.Stat(path)
	requireNoError(t, err)
	st := Open(dir, Options{})
	mustApply(t, st, model.Sequence{model.Amend{ID: "1", Subject: new("乙"), Priority: new(model.High)}, model.Assign{ID: "3", Owner: "bo"}, newCompleteEdit("1")})
	got := readFiles(t, dir)
	assertEqual(t, "1", got["task_001.json"], "{\r\n\t\"task_id\" : 1,\r\n\t\"title\" : \"乙\",\r\n\t\"status\" : \"done\",\r\n\t\"claimed_by\" : null,\r\n\t\"priority\" : \"high\", \"cost\": 1.50\r\n}\r\n")
	assertEqual(t, "3", got["task_003.json"], `{"task_id":3,"title":"C","status":"open","blocked_by":["2"],"claimed_by":"bo"}`)
	after, err := os.Stat(path)
	requireNoError(t, err)
	assertEqual(t, "mode", after.Mode(), before.Mode())
	_, err = tryApply(st, model.Amend{ID: "2", Description: new("text")})
	assertErrorContains(t, err, "task_002.json has no key for the description")
}

func TestUndoPreservesExternalChanges(t *testing.T) {
	const unowned = `{"id":"1","subject":"A","status":"pending","blocks":[]`
	dir := fileSet{"1.json": unowned + `,"owner":"ana"}`}.writeTempDir(t)
	st := Open(dir, Options{})
	receipt := mustApply(t, st, model.Assign{ID: "1"})
	fileSet{"1.json": unowned + `,"activeForm":"x"}`}.writeTo(t, dir)
	receipt, err := st.Undo(t.Context(), receipt)
	requireNoError(t, err)
	assertFiles(t, dir, fileSet{"1.json": unowned + `,"activeForm":"x","owner":"ana"}`})
	fileSet{"1.json": unowned + `,"owner":"bo"}`}.writeTo(t, dir)
	_, err = st.Undo(t.Context(), receipt)
	assertErrorContains(t, err, "owner of 1 has changed")
}

func TestRejectedUndoDoesNotBlockEarlierEdits(t *testing.T) {
	for _, frontend := range []string{"board", "command"} {
		st := openWithHistory(t, buildChain(2))
		stack := st.NewUndoStack()
		undo := stack.Undo
		if frontend == "command" {
			undo = reopenStore(st).UndoLast
		}
		for _, id := range []model.ID{"1", "2"} {
			_, err := stack.Apply(t.Context(), Request{Edit: model.Assign{ID: id, Owner: "bo"}})
			requireNoError(t, err)
		}
		writeTask(t, st.Dir(), 2, model.Pending, 1)
		_, err := undo(t.Context())
		assertErrorContains(t, err, "owner of 2 has changed")
		receipt, err := undo(t.Context())
		requireNoError(t, err)
		assertEqual(t, frontend, receipt.Summary, `undid "1 assigned to bo"`)
		_, err = undo(t.Context())
		assertEqual(t, "empty undo stack", err, ErrNothingToUndo)
	}
}

func TestReopenRestoresRemovedEdges(t *testing.T) {
	t.Run("removed by taskboard", func(t *testing.T) {
		dir := buildChain(2).writeTempDir(t)
		mustApply(t, Open(dir, Options{}), newCompleteEdit("1"))
		mustApply(t, Open(dir, Options{}), newReopenEdit("1"))
		assertFiles(t, dir, buildChain(2))
	})
	t.Run("removed by an agent", func(t *testing.T) {
		dir := buildChain(3).writeTempDir(t)
		st := Open(dir, Options{StateDir: t.TempDir()})
		b := startRecordingBoard(t, st)
		writeTask(t, dir, 2, model.Pending)
		writeTask(t, dir, 1, model.Completed)
		b.waitForSync(dir)
		mustApply(t, Open(dir, st.Options()), newReopenEdit("1"))
		assertFiles(t, dir, buildChain(3))
	})
}

func TestSidecarLifecycle(t *testing.T) {
	dir := buildChain(2).writeTempDir(t)
	st, path := Open(dir, Options{}), filepath.Join(dir, sidecar.FileName)
	mustApply(t, st, model.Assign{ID: "1", Owner: "bo"})
	_, err := os.Stat(path)
	assertEqual(t, "absent with nothing to record", errors.Is(err, os.ErrNotExist), true)

	mustApply(t, st, model.Amend{ID: "1", Priority: new(model.Urgent)})
	mustApply(t, st, model.Amend{ID: "1", Subject: new("Renamed")})
	assertEqual(t, "priority", loadSnapshot(t, dir).Graph.Task("1").Priority, model.Urgent)
	fileSet{formatNumberedName(1): `{"id":1,"subject":"Another","status":"pending"}`}.writeTo(t, dir)
	assertEqual(t, "priority of another task under the id", loadSnapshot(t, dir).Graph.Task("1").Priority, model.Normal)

	for contents, message := range map[string]string{`{"version":4}`: "newer taskboard", `{"vers`: "is corrupt"} {
		fileSet{sidecar.FileName: contents}.writeTo(t, dir)
		assertEqual(t, "task count", len(loadSnapshot(t, dir).Graph.Nodes()), 2)
		_, err = tryApply(st, newCompleteEdit("1"))
		assertErrorContains(t, err, sidecar.FileName, message)
	}
}

func TestRejectedEditWritesNothing(t *testing.T) {
	dir := buildChain(3).writeTempDir(t)
	_, err := tryApply(Open(dir, Options{}), model.Block{ID: "1", Blockers: []model.ID{"3"}})
	assertErrorContains(t, err, "cycle")
	_, err = tryApply(Open(dir, Options{ReadOnly: true}), newCompleteEdit("1"))
	assertEqual(t, "read-only", err, ErrReadOnly)
	_, err = tryApply(Open(dir, Options{}), model.Amend{ID: "1", Description: new(strings.Repeat("x", taskfile.MaxSize))})
	assertErrorContains(t, err, "task_1.json would be larger than the limit")
	assertFiles(t, dir, buildChain(3))
	missing := filepath.Join(dir, "missing")
	_, err = tryApply(Open(missing, Options{}), newCompleteEdit("1"))
	assertErrorContains(t, err, "no task 1")
	assertEqual(t, "directory created", safefile.IsDir(missing), false)
}

func TestApplyWaitsForLockDirectoryUntilStale(t *testing.T) {
	listFiles := formatFixtures[3].loadFiles(t)
	dir := maps.Clone(listFiles).writeTempDir(t)
	st, lock := Open(dir, Options{}), filepath.Join(dir, "3.json.lock")
	requireNoError(t, os.Mkdir(lock, 0o777))
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	_, err := st.Apply(ctx, Request{Edit: newCompleteEdit("3")})
	assertErrorContains(t, err, "another program holds", "3.json.lock")
	assertFiles(t, dir, listFiles)
	backdateFile(t, lock)
	mustApply(t, st, newCompleteEdit("3"))
	assertEqual(t, "lock exists", safefile.IsDir(lock), false)
}

func TestRemoveStaleFiles(t *testing.T) {
	dir := fileSet{".taskboard-00.tmp": "", "agent.tmp": "", ".lock": "", "5.json.lock": ""}.writeTempDir(t)
	for name, mode := range map[string]os.FileMode{"1.json.lock": 0o777, "2.json.lock": 0o777, ".lock.lock": 0o777, "other.lock": 0o777} {
		requireNoError(t, os.Mkdir(filepath.Join(dir, name), mode))
		if name != "2.json.lock" {
			backdateFile(t, filepath.Join(dir, name))
		}
	}
	removed, err := Open(dir, Options{}).RemoveStaleFiles(t.Context())
	requireNoError(t, err)
	assertEqual(t, "removed", fmt.Sprint(removed), "[.lock.lock .taskboard-00.tmp 1.json.lock]")
	remaining, err := safefile.ReadNames(dir)
	requireNoError(t, err)
	remaining = slices.DeleteFunc(remaining, func(name string) bool { return name == ".taskboard.lock" }) // not removed on Windows
	assertEqual(t, "remaining files", len(remaining), 5)
}

func TestClaimWhenReady(t *testing.T) {
	dir := fileSet{formatNumberedName(1): formatNumberedTask(1, model.InProgress), formatNumberedName(2): formatNumberedTask(2, model.Pending, 1)}.writeTempDir(t)
	request := Request{Actor: model.Actor{Name: "bo", Agent: true}}
	buildExpectedFiles := make(chan string)
	go func() {
		receipt, err := Open(dir, Options{}).ClaimWhenReady(t.Context(), request, "")
		buildExpectedFiles <- fmt.Sprint(receipt.Task, " ", err)
	}()
	mustApply(t, Open(dir, Options{}), newCompleteEdit("1"))
	assertEqual(t, "claim", <-buildExpectedFiles, "2 <nil>")
	mustApply(t, Open(dir, Options{}), newCompleteEdit("2"))
	_, err := Open(dir, Options{}).ClaimWhenReady(t.Context(), request, "")
	assertEqual(t, "all tasks finished", err, ErrAllFinished)
}

func TestCreateResetsTemplateFields(t *testing.T) {
	dir := fileSet{"task_007.json": `{"id":7,"title":"A","status":"todo","created_at":"2020-01-02T03:04:05Z","updated":1700000000000,` +
		`"tries":2,"tags":["x"],"meta":{"a":1},"ok":true,"note":"n","priority":"high"}`}.writeTempDir(t)
	st := Open(dir, Options{})
	mustApply(t, st, model.Create{Subject: "B", Description: "Why", Owner: "bo"})
	got := readFiles(t, dir)["task_999.json"]
	assertEqual(t, "has the template's timestamps", strings.Contains(got, "2020-") || strings.Contains(got, "1700000000000"), false)
	assertEqual(t, "new file", regexp.MustCompile(`"\d{4}-[^"]+"|\d{13}`).ReplaceAllString(got, "NOW"),
		`{"id":999,"title":"B","status":"todo","created_at":NOW,"updated":NOW,`+
			`"tries":0,"tags":[],"meta":{},"ok":false,"note":"","priority":"normal","description":"Why","owner":"bo"}`)

	deleted := mustApply(t, st, model.Delete{ID: "7"}).Steps[0].Before
	mustApply(t, st, model.Restore{Task: deleted})
	assertEqual(t, "restored fields", loadSnapshot(t, dir).Graph.Task("7").Extra, deleted.Extra)
}
