package mcp

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"taskboard/internal/text"
	"taskboard/store"
)

func TestErrorsIncludeRecoveryHints(t *testing.T) {
	c, s := startEmptyServer(t)
	c.createDiamondPlan()
	c.assertCallSucceeds(`task_claim {"owner":"ada"}`)
	before := readDirContents(t, s.Dir())
	for call, expectedHint := range map[string]string{
		`task_get {"task_id":"api"}`:                                                "that task's id is 2. Call again with that id",
		`task_create {"subject":"X","blockedBy":["Schema"]}`:                        "that task's id is 1",
		`task_create {"subject":"X","blockedBy":[9]}`:                               "there is no task 9. Use an id that task_list gives",
		`task_create {"subject":"X","blocked_by":[1]}`:                              `no argument "blocked_by"; use subject (required), description, blockedBy`,
		`task_create {"subject":"X","blockedBy":"[1"}`:                              "is not a JSON array",
		`task_create {"subject":"X","descrption":"Y"}`:                              `no argument "descrption"`,
		`task_create {"subject":"X","depends_on":[1]}`:                              `no argument "depends_on"`,
		`task_update {"task_id":2,"blockedBy":[3]}`:                                 "addBlockedBy",
		`task_update {"task_id":1,"release":true,"status":"failed"}`:                "send it without status failed",
		`task_import {"tasks":[{"subject":"X"},{"subject":"Y","blockedBy":["x"]}]}`: "a key of the same call",
		`task_update {"task_id":1,"reconnect":true}`:                                `requires status "cancelled"`,
		`task_complete {"task_id":2}`:                                               "2 waits for 1, so it is not ready",
		`task_create {"subject":"X","blockedBy":[{"id":1}]}`:                        `is not a task id; send one such as "7"`,
		`task_create {"subject":"X","priority":"asap"}`:                             "use low, normal, high or urgent",
		`task_create {"subject":"X","priority":1}`:                                  "use low, normal, high or urgent",
		`task_create {"subject":null}`:                                              "subject is missing",
		`task_create {"subject":" "}`:                                               "subject is missing or empty",
		`task_create ["X"]`:                                                         "one JSON object",
		`task_get`:                                                                  "task_id is missing",
		`task_get {"task_id":""}`:                                                   "task_id is missing or empty",
		`task_add_dependency {"task_id":4,"blocks_id":1}`:                           "1 -> 4 -> 2 -> 1. Check which task must finish first",
		`task_update {"task_id":2,"status":"nearly"}`:                               "is not a status",
		`task_update {"task_id":2,"status":"blocked"}`:                              "is not a status",
		`task_update {"task_id":2,"status":"in_progress"}`:                          "2 waits for 1, so it is not ready. Claim a ready task",
		`task_update {"task_id":2,"timeout":30}`:                                    "30m",
		`task_update {"task_id":2,"timeout":"soon"}`:                                "use a value such as 90s, 30m or 2h",
		`task_update {"task_id":2,"retries":-1}`:                                    "not a non-negative integer",
		`task_update {"task_id":2,"removeBlockedBy":[3]}`:                           "2 does not wait for 3",
		`task_complete {"task_id":1,"owner":"bo"}`:                                  "owned by ada, not by bo. Stop work on it",
		`task_claim {"owner":"bo","task_id":1}`:                                     "owned by ada. Omit task_id",
		`task_claim {"owner":" "}`:                                                  "owner is missing",
		`task_note {"task_id":1,"text":""}`:                                         "text is missing",
		`task_list {"ready":"yes"}`:                                                 "is not true or false",
		`task_update {"task_id":2,"owner":"x","addBlocks":[1]}`:                     "cycle",
	} {
		c.assertCallFails(call, expectedHint)
	}
	c.assertCallFails(`task_note {"task_id":1,"text":"`+strings.Repeat("x", 1<<20)+`"}`, "larger than the limit")
	if readDirContents(t, s.Dir()) != before {
		t.Error("a rejected call changed the directory")
	}
}

func TestUpdateAppliesAllFieldsInOneEdit(t *testing.T) {
	c, _ := startEmptyServer(t)
	c.createDiamondPlan()
	c.assertCallSucceeds(`task_update {"task_id":3,"subject":"Web","description":"All of it","owner":"bo","status":"In Progress","priority":"high",
		"timeout":"30m","retries":"2","removeBlockedBy":[1],"addBlocks":[2],"addBlockedBy":null}`)
	c.assertResponseLines(`task_get {"task_id":3.0}`, `{"id":"3","subject":"Web","description":"All of it","status":"in_progress","owner":"bo",`+
		`"blockedBy":[],"waitingOn":[],"ready":false,"priority":"high","timeout":"30m","retries":2,"blocks":["2","4"]}`)
	c.assertCallSucceeds(`task_update {"task_id":2,"removeBlockedBy":[3],"addBlocks":[3]}`, "[ ] 2 API (blocked by 1)")
	c.assertCallSucceeds(`task_update {"task_id":3,"status":"pending","owner":""}`, "[ ] 3 Web (high) (blocked by 2)")
	c.assertCallSucceeds(`task_update {"task_id":4,"removeBlockedBy":[]}`, "nothing to change", "(blocked by 2, 3)")
}

func TestClaimsAndNotes(t *testing.T) {
	c, s := startEmptyServer(t)
	c.assertCallSucceeds(`task_claim {"owner":"ada"}`, "no unfinished task is left")
	c.createDiamondPlan()
	c.assertCallSucceeds(`task_update {"task_id":1,"timeout":"1ns","retries":1}`)
	c.assertCallSucceeds(`task_claim {"owner":"@ada"}`, "1 claimed by ada", `"blocks":["2","3"]`)
	c.assertCallSucceeds(`task_note {"task_id":1,"text":"Half done","author":"ada"}`)
	c.assertCallSucceeds(`task_note {"task_id":1,"text":"Unsigned"}`)
	c.assertCallSucceeds(`task_list`, "Overdue: task 1")
	c.assertCallSucceeds(`task_claim {"owner":"bo"}`, " ada] Half done", " agent] Unsigned", "retry 1 of 1")
	c.assertCallSucceeds(`task_claim {"owner":"cy"}`, "Nothing to claim now")
	c.assertCallFails(`task_complete {"task_id":1,"owner":"ada"}`, "owned by bo")
	c.assertCallSucceeds(`task_complete {"task_id":1,"owner":"bo"}`, "2 and 3 are ready")
	if _, err := s.UndoLast(t.Context()); !errors.Is(err, store.ErrNothingToUndo) {
		t.Errorf("undo must skip every edit made over MCP, but returned %v", err)
	}
}

func TestPagingAndFilters(t *testing.T) {
	dir := newTaskDir(t)
	for id := 1; id <= 230; id++ {
		writeTask(t, dir, id, fmt.Sprintf("Step n%d.", id), []string{"pending", "completed"}[id%2])
	}
	c := startInProcessServer(t, store.Open(dir, store.Options{}))
	c.assertCallSucceeds(`task_list {}`, "[ ] 100 Step n100.\n130 more; repeat the call with after=\"100\".", "40, and 95 more")
	requireNoError(t, os.Remove(getTaskPath(dir, 100)))
	if page := c.assertCallSucceeds(`task_list {"after":"100"}`, "30 more"); !strings.HasPrefix(page, "[x] 101 ") {
		t.Errorf("the second page is:\n%s", page)
	}
	c.assertCallSucceeds(`task_update {"task_id":8,"owner":"ada"}`)
	for arguments, expected := range map[string]int{
		`{"after":200}`: 30, `{"limit":5000}`: 229, `{"status":"completed","limit":1000}`: 115, `{"ready":true,"after":220}`: 5,
		`{"owner":"ada"}`: 1, `{"owner":"","after":7,"limit":1000}`: 222, `{"query":"N17."}`: 1, `{"after":999}`: 0,
	} {
		if got := strings.Count(c.assertCallSucceeds("task_list "+arguments), " Step n"); got != expected {
			t.Errorf("%s lists %d tasks, expected %d", arguments, got, expected)
		}
	}
}

func TestResponsesEscapeControlCharacters(t *testing.T) {
	c, _ := startEmptyServer(t)
	const unsafeText = `a\u001b[2J\nReady: 9\u009b\u202e`
	for _, call := range []string{
		`task_create {"subject":"` + unsafeText + `"}`, `task_claim {"owner":"` + unsafeText + `"}`, `task_get {"task_id":1}`,
		`task_list`, `task_get {"task_id":"x` + unsafeText + `"}`,
	} {
		response, _ := c.tryCall(t.Context(), call)
		if strings.Contains(response, "\nReady: 9") || strings.ContainsFunc(strings.ReplaceAll(response, "\n", ""), text.IsUnsafe) {
			t.Errorf("%s returned %q", call, response)
		}
	}
	c.assertCallSucceeds(`task_get {"task_id":1}`, `"subject":"`+unsafeText+`"`)
	if response := c.assertCallSucceeds(`task_create {"subject":"` + strings.Repeat("长", 5000) + `"}`); len(response) > 2*maxLineBytes {
		t.Errorf("response size is %d bytes", len(response))
	}
}

func TestReadsLargeIDsAndReportsMalformedFiles(t *testing.T) {
	dir := newTaskDir(t)
	const idAboveFloatPrecision = 9007199254740993
	writeTask(t, dir, idAboveFloatPrecision, "Large", "pending")
	requireNoError(t, os.WriteFile(getTaskPath(dir, 2), []byte("{oops}"), 0o600))
	c := startInProcessServer(t, store.Open(dir, store.Options{ReadOnly: true}))
	c.assertCallSucceeds(fmt.Sprintf(`task_get {"task_id":%d}`, idAboveFloatPrecision), "Large")
	c.assertCallSucceeds(`task_list`, "Problem: task_2.json")
	c.assertCallFails(`task_get {"task_id":2}`, "task_2.json")
}
