package mcp

import (
	"context"
	"strings"
	"testing"
	"time"

	"taskboard/model"
	"taskboard/store"
)

// applyAsUser applies edit to dir as the user, bypassing the server.
func applyAsUser(t *testing.T, dir string, edit model.Edit) {
	t.Helper()
	_, err := store.Open(dir, store.Options{}).Apply(t.Context(), store.Request{Edit: edit})
	requireNoError(t, err)
}

func TestTaskLifecycleAcrossFailureAndRestart(t *testing.T) {
	dir := newTaskDir(t)
	c := startServerProcess(t, dir)
	c.assertCallFails(`task_import {"tasks":[{"key":"a","subject":"A","blockedBy":["b"]},{"key":"b","subject":"B","blockedBy":["a"]}]}`, "a and b")
	c.assertResponseLines(`task_list`, "No tasks.")
	c.assertResponseLines(`task_import {"tasks":[{"key":"db","subject":"Schema","retries":1},{"key":"api","subject":"API","blockedBy":["db"]},{"subject":"Ship","blockedBy":["api"]}]}`,
		"3 tasks added; from now on use their ids", "[ ] 1 Schema (key db)", "[ ] 2 API (blocked by 1) (key api)", "[ ] 3 Ship (blocked by 2)")
	if response := c.assertCallSucceeds(`task_claim {"owner":"ada"}`); strings.Contains(response, "already") {
		t.Errorf("first claim returned: %s", response)
	}
	requireNoError(t, c.Close())

	c = startServerProcess(t, dir)
	c.assertCallSucceeds(`task_claim {"owner":"ada"}`, `{"id":"1"`, "already in progress under your name")
	c.assertCallSucceeds(`task_update {"task_id":1,"status":"failed","reason":"No database","owner":"ada"}`, "\n[ ] 1 Schema")
	c.assertCallSucceeds(`task_claim {"owner":"bo"}`, "ada] No database", `"attempts":1`)
	c.assertCallFails(`task_update {"task_id":1,"status":"failed","owner":"ada"}`, "owned by bo, not by ada. Stop work")
	c.assertCallFails(`task_update {"task_id":1,"status":"cancelled","owner":"ada"}`, "owned by bo")
	c.assertCallFails(`task_update {"task_id":1,"release":true,"owner":"ada"}`, "owned by bo")
	c.assertCallSucceeds(`task_update {"task_id":1,"status":"failed","reason":"Still none"}`, "[!] 1 Schema @bo (failed)", "blocks task 2", retryHint)
	c.assertCallSucceeds(`task_claim {"owner":"ada"}`, `Task 1 has failed: "Still none". `+retryHint, "2 pending, 0 in progress, 0 done, 1 failed", "Failed: task 1")

	applyAsUser(t, dir, model.Retry{ID: "1"})
	c.assertCallSucceeds(`task_claim {"owner":"ada"}`, "1 claimed")
	applyAsUser(t, dir, model.AddNote{ID: "1", Text: "Add an index"})
	c.assertCallSucceeds(`task_complete {"task_id":1,"owner":"ada","result":"See schema.sql"}`, "Add an index\nNext: if that changes the work, reopen it")
	c.assertCallSucceeds(`task_get {"task_id":1}`, `"result":"See schema.sql"`, `"blocks":["2"]`)
	c.assertCallSucceeds(`task_claim {"owner":"ada"}`, `"results":[{"id":"1","subject":"Schema","result":"See schema.sql"}]`)

	applyAsUser(t, dir, model.Assign{ID: "2", Owner: "bo"})
	c.assertCallSucceeds(`task_claim {"owner":"bo"}`, `{"id":"2"`)
	c.assertResponseLines(`task_update {"task_id":2,"release":true,"owner":"bo","reason":"Out of time"}`, "note added to 2, 2 released", "[ ] 2 API")
	c.assertCallSucceeds(`task_update {"task_id":2,"status":"cancelled","reason":"Not needed"}`, "[-] 2 API (cancelled)", "Note: 3 ", "repeat the call with reconnect true")
	c.assertCallSucceeds(`task_list {"status":"cancelled"}`, "2 API", "1 pending, 0 in progress, 1 done, 1 cancelled")
	c.assertCallSucceeds(`task_update {"task_id":2,"status":"cancelled","reconnect":true}`, "Now ready:\n[ ] 3 Ship")
	c.assertResponseLines(`task_complete {"task_id":3}`, "3 done", "[x] 3 Ship", "The plan is finished: no unfinished task is left.")
}

func TestAgentCannotClearUserHold(t *testing.T) {
	c, s := startEmptyServer(t)
	c.createDiamondPlan()
	c.assertCallSucceeds(`task_claim {"owner":"ada"}`)
	applyAsUser(t, s.Dir(), model.Hold{ID: "1"})
	c.assertCallFails(`task_update {"task_id":1,"status":"pending","owner":""}`, "on hold")
	c.assertCallSucceeds(`task_update {"task_id":1,"release":true,"owner":"ada"}`, "(on hold)")
	c.assertCallSucceeds(`task_claim {"owner":"ada"}`, "Nothing to claim", "On hold: task 1")
}

// startAskCall starts a blocking task_ask call, and returns once task_get shows the question text. The channel receives
// the response.
func (c testClient) startAskCall(ctx context.Context, text string) <-chan string {
	c.t.Helper()
	response := make(chan string, 1)
	go func() {
		got, _ := c.tryCall(ctx, `task_ask {"task_id":1,"text":"`+text+`","wait":600}`)
		response <- got
	}()
	for !strings.Contains(c.assertCallSucceeds(`task_get {"task_id":1}`), `"question":"`+text) {
		time.Sleep(time.Millisecond)
	}
	return response
}

func TestWaitingAskDoesNotBlockOtherCalls(t *testing.T) {
	dir := newTaskDir(t)
	c := startServerProcess(t, dir)
	c.createDiamondPlan()
	c.assertCallSucceeds(`task_claim {"owner":"ada"}`)

	response := c.startAskCall(t.Context(), "Which engine?")
	requireNoError(t, c.Ping(t.Context(), nil))
	c.assertCallSucceeds(`task_create {"subject":"Meanwhile"}`)
	c.assertCallSucceeds(`task_list`, "Waiting for an answer: task 1")
	applyAsUser(t, dir, model.Answer{ID: "1", Text: "Postgres"})
	if got := <-response; got != "Answer from user: Postgres" {
		t.Errorf("task_ask returned %q", got)
	}

	c.assertCallSucceeds(`task_ask {"task_id":1,"text":"Which version?"}`, "question asked on 1\nNo answer yet. To wait")
	c.assertResponseLines(`task_ask {"task_id":1,"text":"Which version?","wait":1}`,
		"your question on 1 is still open", "No answer yet. Repeat this call, now or after other work.")
	applyAsUser(t, dir, model.Answer{ID: "1", Text: "17"})
	c.assertResponseLines(`task_ask {"task_id":1,"text":"Which version?","wait":50}`, "Answer from user: 17")

	ctx, cancel := context.WithCancel(t.Context())
	response = c.startAskCall(ctx, "Which port?")
	cancel()
	<-response
	applyAsUser(t, dir, model.Answer{ID: "1", Text: "5432"})
	response = c.startAskCall(t.Context(), "Which host?")
	applyAsUser(t, dir, model.Assign{ID: "1", Owner: "bo"})
	if got := <-response; !strings.Contains(got, "In progress with bo") {
		t.Errorf("task_ask on a reassigned task returned %q", got)
	}
}

func TestWaitEndsAtEOF(t *testing.T) {
	askRequest := `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"task_ask","arguments":{"task_id":1,"text":"Why?","wait":50}}}`
	ctx, cancel := context.WithTimeout(t.Context(), maxWaitTimeout/2)
	defer cancel()
	var out strings.Builder
	in := strings.NewReader(handshake + formatCreateCall(1, `{"subject":"First"}`) + askRequest)
	requireNoError(t, serve(ctx, store.Open(newTaskDir(t), store.Options{}), "test", in, &out))
	if ctx.Err() != nil || !strings.Contains(out.String(), "No answer yet") {
		t.Errorf("%v: %s", ctx.Err(), &out)
	}
}
