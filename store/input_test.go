package store

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/store/format"
	"taskboard/store/internal/cache"
	"taskboard/store/internal/sidecar"
	"taskboard/store/internal/taskfile"
)

func newEncodeFunc(e encoding.Encoding) func(string) string {
	return func(text string) string {
		raw, _ := e.NewEncoder().String(text)
		return raw
	}
}

func (f fileSet) mapContents(transform func(string) string) fileSet {
	transformed := fileSet{}
	for name, contents := range f {
		transformed[name] = transform(contents)
	}
	return transformed
}

func TestEditPreservesEncodingAndFormattingVariants(t *testing.T) {
	gbk, err := format.ParseEncoding("GBK")
	requireNoError(t, err)
	newReplaceFunc := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	unescapeSubject := newReplaceFunc(`\u5b9e\u73b0\u7528\u6237\u767b\u5f55`, "实现用户登录")
	forEachFormat(t, func(t *testing.T, s formatFixture) {
		for name, applyVariant := range map[string]func(string) string{
			"CRLF":          newReplaceFunc("\n", "\r\n"),
			"CR":            newReplaceFunc("\n", "\r"),
			"tabs":          newReplaceFunc("  ", "\t"),
			"blank lines":   func(text string) string { return "\n\n" + text + "\n\n" },
			"spaced colons": newReplaceFunc(`": `, `" : `),
			"key case":      newReplaceFunc(`"status"`, `"Status"`, `"blockedBy"`, `"BLOCKED_BY"`, `"subject"`, `" Subject"`),
			"status case":   newReplaceFunc(`"in_progress"`, `" In Progress "`),
			"BOM":           newEncodeFunc(unicode.UTF8BOM),
			"UTF-16":        newEncodeFunc(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
			"UTF-16BE":      newEncodeFunc(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
			"GBK":           newEncodeFunc(simplifiedchinese.GBK),
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				baselineFiles := s.loadFiles(t).mapContents(unescapeSubject)
				baselineStore, st := Open(baselineFiles.writeTempDir(t), Options{}), Open(baselineFiles.mapContents(applyVariant).writeTempDir(t), Options{})
				if name == "GBK" {
					st = Open(st.Dir(), Options{Encoding: gbk})
				}
				got, err := st.Load()
				requireNoError(t, err)
				assertEqual(t, "same tasks", slices.EqualFunc(got.Graph.Nodes(), loadSnapshot(t, baselineStore.Dir()).Graph.Nodes(), func(a, b *model.Node) bool {
					return model.Equal(a.Task, b.Task)
				}), true)
				edit := model.Sequence{model.Amend{ID: s.ids[1], Subject: new("登出")}, model.Block{ID: s.ids[1], Blockers: s.ids[2:]}, newCompleteEdit(s.ids[0])}
				mustApply(t, baselineStore, edit)
				receipt := mustApply(t, st, edit)
				assertFiles(t, st.Dir(), readFiles(t, baselineStore.Dir()).mapContents(applyVariant))
				_, err = st.Undo(t.Context(), receipt)
				requireNoError(t, err)
				assertFiles(t, st.Dir(), baselineFiles.mapContents(applyVariant))
				added := mustApply(t, st, model.Create{Subject: "新"}).Steps[0].After.File
				assertEqual(t, "a new file is plain", strings.HasPrefix(strings.TrimSpace(readFiles(t, st.Dir())[added]), "{"), true)
			})
		}
	})
}

func TestInvalidFileIsReportedAndNotModified(t *testing.T) {
	for contents, cause := range map[string]string{
		"":                                      "is empty or truncated",
		`{"id": 1, "status": "compl`:            "is empty or truncated",
		"{\"id\": 1,\n\"status\": \"done\",\n}": "trailing comma",
		`{'id': 1}`:                             "is not valid JSON: line 1",
		`[{"id": 1}]`:                           "is not a JSON object",
		`{"id": 1, "status": "done"} {}`:        "extra text after",
		`{"id": 1}`:                             `has no "status"`,
		`{"id": {}, "status": "done"}`:          "has an id that is empty",
		`{"id": 1, "status": true}`:             `"status" that is not a string`,
		`{"id": 1, "status": "done", "status": "pending"}`:             "duplicate keys",
		"{\"id\": 1, \"status\": \"done\", \"subject\": \"\xb5\xc7\"}": "--encoding",
		`{"id": 1, "a": ` + strings.Repeat("[", 100_000):               "is not valid JSON",
		strings.Repeat(" ", taskfile.MaxSize+1):                        "larger than the limit of 1 MiB",
	} {
		files := buildChain(3)
		files[formatNumberedName(1)] = contents
		dir := files.writeTempDir(t)
		backdateFile(t, filepath.Join(dir, formatNumberedName(1)))
		assertBlockingFileError(t, dir, cause)
		assertEqual(t, "contents", readFiles(t, dir)[formatNumberedName(1)] == contents, true)
	}
}

// assertBlockingFileError checks that, in a three-task chain, task_1.json has an error containing cause and blocks its
// dependent.
func assertBlockingFileError(t *testing.T, dir, cause string) {
	t.Helper()
	snapshot := loadSnapshot(t, dir)
	assertEqual(t, "file errors for "+cause, len(snapshot.FileErrors), 1)
	assertErrorContains(t, &snapshot.FileErrors[0], "task_1.json", cause)
	assertEqual(t, "its dependent is ready", snapshot.Graph.Node("2").IsReady(), false)
	_, err := tryApply(Open(dir, Options{}), newCompleteEdit("1"))
	assertErrorContains(t, err, cause)
	mustApply(t, Open(dir, Options{}), model.Assign{ID: "3", Owner: "bo"})
}

func TestLoadSkipsNonTaskFilesAndCoercesTypes(t *testing.T) {
	snapshot := loadSnapshot(t, fileSet{
		"meta.json": `{"next": 3}`, "current_todos.json": `[]`, "debug_state.json": `{"id": 1, "status": "x"}`, "notes.md": "#", "a.tmp": "",
		"task_1.json": `{"id": "1", "subject": 42, "status": "Done", "owner": [], "blockedBy": null}`,
		"task_2.json": `{"id": 2.0, "subject": "B", "status": "todo", "blockedBy": [" 1", 1.0], "cost": {"usd": 1}}`,
	}.writeTempDir(t))
	assertEqual(t, "file errors", len(snapshot.FileErrors), 0)
	assertEqual(t, "ids", fmt.Sprint(model.CollectIDs(snapshot.Graph.Nodes())), "[1 2]")
	assertEqual(t, "ready", snapshot.Graph.Node("2").IsReady(), true)
	assertEqual(t, "unknown fields", fmt.Sprint(format.ListExtraFields(snapshot.Graph.Task("2"))), `[{cost {"usd":1}}]`)
}

func TestEditRejectsLossyEncoding(t *testing.T) {
	invalidFiles := fileSet{"task_1.json": "\ufeff{\"id\":1,\"subject\":\"\xff\",\"status\":\"pending\"}"}
	dir := invalidFiles.writeTempDir(t)
	_, err := tryApply(Open(dir, Options{}), newCompleteEdit("1"))
	assertErrorContains(t, err, "task_1.json", "encoding")
	assertFiles(t, dir, invalidFiles)
}

func TestDuplicateIDIsReported(t *testing.T) {
	files := buildChain(3)
	files["task_01.json"] = formatNumberedTask(1, model.Completed)
	dir := files.writeTempDir(t)
	assertBlockingFileError(t, dir, "has the same id")
	b := startWatchingBoard(t, dir)
	requireNoError(t, os.Remove(filepath.Join(dir, formatNumberedName(1))))
	b.waitUntil("the duplicate provides the task", func() bool { return len(b.FileErrors) == 0 && b.graph.Node("2").IsReady() })
}

func TestTaskIDCannotEscapeDirectory(t *testing.T) {
	dir := fileSet{"a.json": `{"id": "../x1", "subject": "A", "status": "pending", "blockedBy": []}`}.writeTempDir(t)
	st := Open(dir, Options{})
	mustApply(t, st, newCompleteEdit("../x1"))
	mustApply(t, st, model.Create{Subject: "B"})
	_, err := st.Undo(t.Context(), mustApply(t, st, model.Delete{ID: "../x1"}))
	requireNoError(t, err)
	for _, task := range []*model.Task{{ID: "../y"}, {ID: "y", File: "../y.json"}, {ID: "y", File: sidecar.FileName}} {
		task.Subject, task.Status = "Y", model.Pending
		_, err = tryApply(st, model.Restore{Task: task})
		assertErrorContains(t, err, "is not a valid task file name")
	}
	parentEntries, err := safefile.ReadNames(filepath.Dir(dir))
	requireNoError(t, err)
	assertEqual(t, "parent directory entries", fmt.Sprint(parentEntries), "["+format.TaskDirName+"]")
}

func TestEditDenseGraph(t *testing.T) {
	files, previousIDs := fileSet{}, []int{}
	for id := 1; id <= 80; id++ {
		files[formatNumberedName(id)], previousIDs = formatNumberedTask(id, model.Pending, previousIDs...), append(previousIDs, id)
	}
	st := Open(files.writeTempDir(t), Options{})
	_, err := tryApply(st, model.Block{ID: "1", Blockers: []model.ID{"80"}})
	assertErrorContains(t, err, "cycle")
	added := mustApply(t, st, model.Create{Subject: "Last"}).Task
	mustApply(t, st, model.Block{ID: added, Blockers: []model.ID{"80"}})
	assertEqual(t, "blockers", len(loadSnapshot(t, st.Dir()).Graph.Task("80").BlockedBy), 79)
}

func TestTotalSizeLimit(t *testing.T) {
	overrideVariable(t, &cache.MaxTotalSize, 1<<20)
	files := fileSet{}
	for id := range 3 {
		files[strconv.Itoa(id)+".json"] = strings.Repeat(" ", 400<<10)
	}
	_, err := Open(files.writeTempDir(t), Options{}).Load()
	assertErrorContains(t, err, "exceeds the limit of 1 MiB")
}
