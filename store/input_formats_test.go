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

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/store/format"
)

// openFixtureCopy opens a copy of taskFormat's fixture and returns its IDs: the first task is in progress, the second
// is blocked by it, and the third is ready.
func openFixtureCopy(t *testing.T, taskFormat *format.Format) (*Store, []model.ID) {
	t.Helper()
	t.Setenv("CLAUDE_CONFIG_DIR", t.TempDir())
	dir := filepath.Join(t.TempDir(), "shop")
	requireNoError(t, os.CopyFS(dir, os.DirFS(filepath.Join("..", "testdata", "families", taskFormat.Name))))
	snapshot := loadSnapshot(t, dir)
	assertEqual(t, "format", snapshot.Format, taskFormat)
	return Open(dir, Options{}), model.CollectIDs(snapshot.Graph.Nodes())
}

func parseJSONObject(t *testing.T, contents string) (values map[string]jsontext.Value) {
	t.Helper()
	requireNoError(t, json.Unmarshal([]byte(contents), &values))
	return values
}

func readTaskField(t *testing.T, st *Store, id model.ID, key string) string {
	t.Helper()
	return string(parseJSONObject(t, readFiles(t, st.Dir())[loadSnapshot(t, st.Dir()).Graph.Task(id).File])[key])
}

func TestEditPreservesFormatKeysAndStatusNames(t *testing.T) {
	for taskFormat, statuses := range map[*format.Format]string{
		format.Gemini:    `"closed" "open" "open"`,
		format.OpenAgent: `"completed" "pending" "pending"`,
		format.Kode:      `"completed" "pending" "pending"`,
		format.ClawTeam:  `"completed" "pending" "blocked"`,
	} {
		t.Run(taskFormat.Name, func(t *testing.T) {
			st, ids := openFixtureCopy(t, taskFormat)
			before := readFiles(t, st.Dir())
			completed := mustApply(t, st, newCompleteEdit(ids[0]))
			added := mustApply(t, st, model.Create{Subject: "发布", BlockedBy: ids[2:], Priority: model.High})
			actualStatuses := []string{readTaskField(t, st, ids[0], "status"), readTaskField(t, st, ids[1], "status"), readTaskField(t, st, added.Task, "status")}
			assertEqual(t, "statuses", strings.Join(actualStatuses, " "), statuses)
			g := loadSnapshot(t, st.Dir()).Graph
			formatKeys := func(id model.ID) string {
				return fmt.Sprint(slices.Sorted(maps.Keys(parseJSONObject(t, readFiles(t, st.Dir())[g.Task(id).File]))))
			}
			assertEqual(t, "a new task's keys", formatKeys(added.Task), formatKeys(ids[2]))
			assertEqual(t, "its priority", g.Task(added.Task).Priority, model.High)
			assertEqual(t, "mismatched format count", len(st.cache.MismatchedFormatIDs()), 0)
			for _, receipt := range []Receipt{added, completed} {
				_, err := st.Undo(t.Context(), receipt)
				requireNoError(t, err)
			}
			assertFiles(t, st.Dir(), before)
		})
	}
}

func TestGeminiRejectsUnsupportedEdits(t *testing.T) {
	st, ids := openFixtureCopy(t, format.Gemini)
	_, err := tryApply(st, model.Assign{ID: ids[2], Owner: "bo"})
	assertErrorContains(t, err, "no owner")
	_, err = tryApply(st, model.SetStatus{ID: ids[1], Status: model.Completed, Force: true})
	assertErrorContains(t, err, "blockers to be completed first")
	fileSet{"c0ffe1.json": fmt.Sprintf(
		`{"id": "c0ffe1", "title": "Part", "description": "", "type": "task", "status": "open", "dependencies": [], "parentId": %q}`, ids[2],
	)}.writeTo(t, st.Dir())
	_, err = tryApply(st, model.Delete{ID: ids[2]})
	assertErrorContains(t, err, "is the parent of c0ffe1")
}

func TestClawTeamEditUpdatesLockAndStatusFields(t *testing.T) {
	st, ids := openFixtureCopy(t, format.ClawTeam)
	mustApply(t, st, newCompleteEdit(ids[0]))
	assertEqual(t, "lock fields after completion", readTaskField(t, st, ids[0], "lockedBy")+readTaskField(t, st, ids[0], "lockedAt"), `""""`)
	mustApply(t, st, newReopenEdit(ids[0]))
	assertEqual(t, "dependent once reopened", readTaskField(t, st, ids[1], "status"), `"blocked"`)
	_, err := st.Apply(t.Context(), Request{Edit: model.SetStatus{ID: ids[2], Status: model.InProgress}, Actor: model.Actor{Name: "bo"}})
	requireNoError(t, err)
	assertEqual(t, "lockedBy after start", readTaskField(t, st, ids[2], "lockedBy"), `"bo"`)
}

func TestKodeEditsKeepTasksVisibleToAgent(t *testing.T) {
	st, ids := openFixtureCopy(t, format.Kode)
	fileSet{"3.json": "{}", "6.json": "{}"}.writeTo(t, filepath.Join(format.ClaudeTasksDir(), "shop"))
	added := mustApply(t, st, model.Create{Subject: "New"}).Task
	assertEqual(t, "id and description", string(added)+readTaskField(t, st, added, "description"), `7"New"`)
	_, err := tryApply(st, model.Amend{ID: added, Description: new("")})
	assertErrorContains(t, err, "must keep a description")
	deleted := mustApply(t, st, model.Delete{ID: ids[2]})
	tombstones, err := os.ReadFile(filepath.Join(st.Dir(), ".tombstones.json"))
	requireNoError(t, err)
	assertEqual(t, "tombstones", fmt.Sprint(slices.Sorted(maps.Keys(parseJSONObject(t, string(tombstones))))), "[3 4]")
	_, err = st.Undo(t.Context(), deleted)
	assertErrorContains(t, err, "marks as deleted")
}

// assertBlockedByLock checks that edit times out waiting for a lock and writes nothing.
func assertBlockedByLock(t *testing.T, st *Store, edit model.Edit) {
	t.Helper()
	before := readFiles(t, st.Dir())
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	_, err := st.Apply(ctx, Request{Edit: edit})
	assertErrorContains(t, err, "holds the lock")
	assertFiles(t, st.Dir(), before)
}

func TestApplyWaitsForFormatLocks(t *testing.T) {
	for _, taskFormat := range []*format.Format{format.OpenAgent, format.Kode} {
		st, ids := openFixtureCopy(t, taskFormat)
		lock := filepath.Join(st.Dir(), format.LockFileName)
		requireNoError(t, os.WriteFile(lock, []byte("an agent's"), 0o600))
		assertBlockedByLock(t, st, newCompleteEdit(ids[0]))
		backdateFile(t, lock)
		mustApply(t, st, newCompleteEdit(ids[0]))
		assertEqual(t, taskFormat.Name+"'s lock still exists", safefile.GetPermissions(lock) != nil, false)
	}
	st, ids := openFixtureCopy(t, format.ClawTeam)
	unlock, err := safefile.LockFile(t.Context(), filepath.Join(st.Dir(), ".tasks.lock"), time.Second)
	requireNoError(t, err)
	assertBlockedByLock(t, st, newCompleteEdit(ids[0]))
	unlock()
	mustApply(t, st, newCompleteEdit(ids[0]))
}

func TestQwenLockingAndOwnerNormalization(t *testing.T) {
	home := t.TempDir()
	t.Setenv("QWEN_HOME", home)
	st := Open(filepath.Join(home, "tasks", "backend"), Options{})
	formatFixtures[3].loadFiles(t).writeTo(t, st.Dir())
	lock := filepath.Join(st.Dir(), "1.json.lock")
	requireNoError(t, os.Mkdir(lock, 0o777))
	block := model.Block{ID: "3", Blockers: []model.ID{"1"}}
	assertBlockedByLock(t, st, block)
	staleTime := time.Now().Add(-6 * time.Second)
	requireNoError(t, os.Chtimes(lock, staleTime, staleTime))
	mustApply(t, st, model.Sequence{block, model.Assign{ID: "3", Owner: " QA  Tester!"}})
	assertEqual(t, "owner", readTaskField(t, st, "3", "owner"), `"qa-tester"`)
}

func TestListFormatsBreakStaleDirectoryLockAndRetireDeletedID(t *testing.T) {
	for program, staleAge := range map[string]time.Duration{".claude": 11 * time.Second, ".qwen": 6 * time.Second} {
		st := Open(filepath.Join(t.TempDir(), program, "tasks", "backend"), Options{})
		fileSet{"7.json": `{"id": "7", "subject": "A", "description": "", "status": "pending", "blocks": [], "blockedBy": []}`}.writeTo(t, st.Dir())
		lock := filepath.Join(st.Dir(), ".lock.lock")
		requireNoError(t, os.Mkdir(lock, 0o777))
		assertBlockedByLock(t, st, model.Delete{ID: "7"})
		staleTime := time.Now().Add(-staleAge)
		requireNoError(t, os.Chtimes(lock, staleTime, staleTime))
		mustApply(t, st, model.Delete{ID: "7"})
		highWaterMark, _ := os.ReadFile(filepath.Join(st.Dir(), ".highwatermark"))
		assertEqual(t, program+" high-water mark", string(highWaterMark), "7")
	}
}

func TestReadOnlyTeamFormatsRejectEdits(t *testing.T) {
	formatOhMyTask := func(id int, keys string) string {
		return fmt.Sprintf(`{"id": "%d", "subject": "S", "created_at": "2026-09-01T10:00:00Z", "version": 1, %s}`, id, keys)
	}
	ohMyFiles := fileSet{
		"task-1.json": formatOhMyTask(1, `"status": "completed"`),
		"task-2.json": formatOhMyTask(2, `"status": "blocked", "depends_on": ["1"], "blocked_by": ["3"]`),
		"task-3.json": formatOhMyTask(3, `"status": "completed", "metadata": {"permanentlyFailed": true}`),
		"task-4.json": formatOhMyTask(4, `"status": "pending", "claim": {"owner": "w1"}`),

		"3.failure.json": `{"taskId": "3", "retryCount": 1}`,
	}
	openAgentFiles := fileSet{"1.json": `{"version": 1, "id": "1", "subject": "S", "status": "claimed", "blocks": [], "blockedBy": [], "createdAt": 1, "updatedAt": 1}`}
	const expectedOhMyGraph = "1 completed[]; 2 pending[1] ready; 3 failed[]; 4 pending[]"
	for _, c := range []struct {
		path           string
		files          fileSet
		formatOverride *format.Format
		expectedFormat *format.Format
		expectedGraph  string
	}{
		{".omc/state/team/a/tasks", ohMyFiles, format.List, format.OhMyClaudeCode, expectedOhMyGraph},
		{".omx/state/team/a/tasks", ohMyFiles, nil, format.OhMyCodex, expectedOhMyGraph},
		{"copy", ohMyFiles, nil, format.OhMyClaudeCode, expectedOhMyGraph},
		{".omo/runtime/a/tasks", openAgentFiles, format.List, format.OpenAgentTeam, "1 claimed[]"},
		{"copy", openAgentFiles, nil, format.OpenAgentTeam, "1 claimed[]"},
	} {
		st := Open(filepath.Join(t.TempDir(), c.path), Options{Format: c.formatOverride})
		c.files.writeTo(t, st.Dir())
		snapshot, err := st.Load()
		requireNoError(t, err)
		assertEqual(t, c.path, snapshot.Format, c.expectedFormat)
		assertEqual(t, c.path, fmt.Sprint(formatGraph(snapshot.Graph), snapshot.FileErrors), c.expectedGraph+"[]")
		_, err = tryApply(st, newCompleteEdit("1"))
		assertErrorContains(t, err, "read-only")
		names, err := safefile.ReadNames(st.Dir())
		requireNoError(t, err)
		assertEqual(t, "files", len(names), len(c.files))
	}
}
