package mcp

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"taskboard/model"
)

func TestClaimOfFailedTaskIncludesRetryHint(t *testing.T) {
	c, s := startEmptyServer(t)
	c.createDiamondPlan()
	c.assertCallSucceeds(`task_claim {"owner":"ada"}`)
	c.assertCallSucceeds(`task_update {"task_id":1,"owner":"ada","status":"failed","reason":"No database"}`, "blocks tasks 2, 3")
	c.assertCallFails(`task_claim {"owner":"ada","task_id":1}`, `Task 1 has failed: "No database". `+retryHint)

	const askCall = `task_ask {"task_id":1,"owner":"ada","text":"Which engine?"}`
	c.assertCallSucceeds(askCall)
	applyAsUser(t, s.Dir(), model.Answer{ID: "1", Text: "SQLite"})
	c.assertCallSucceeds(`task_claim {"owner":"bo"}`, `user answered: "SQLite". `+retryHint)
	c.assertResponseLines(askCall, "Answer from user: SQLite", "Next: the task had failed. "+retryHint)

	c.assertCallSucceeds(`task_update {"task_id":1,"status":"pending"}`)
	c.assertCallSucceeds(`task_claim {"owner":"bo"}`, "Nothing to claim now.\nTask 1 is ready, but assigned to ada.", "release true and no owner")
	c.assertCallSucceeds(`task_update {"task_id":1,"release":true}`)
	if got := c.assertCallSucceeds(`task_claim {"owner":"bo"}`, "1 claimed by bo"); strings.Contains(got, "attempts") {
		t.Errorf("a retry was used: %s", got)
	}

	c.assertCallSucceeds(`task_complete {"task_id":1}`)
	c.assertCallSucceeds(`task_update {"task_id":1,"status":"pending"}`)
	c.assertCallSucceeds(`task_update {"task_id":1,"status":"failed"}`)
	c.assertCallFails(`task_claim {"owner":"bo","task_id":1}`, "Task 1 has failed. "+retryHint)
}

func TestWaitingClaimDoesNotBlockOtherCalls(t *testing.T) {
	c, _ := startEmptyServer(t)
	c.assertCallSucceeds(`task_claim {"owner":"bo","wait":1}`, "no unfinished task is left")
	c.createDiamondPlan()
	c.assertCallSucceeds(`task_claim {"owner":"ada"}`)
	reply := make(chan string, 1)
	go func() {
		got, _ := c.tryCall(t.Context(), `task_claim {"owner":"bo","wait":50}`)
		reply <- got
	}()
	c.assertCallSucceeds(`task_claim {"owner":"cy","wait":1}`, "others are still working")
	c.assertCallSucceeds(`task_complete {"task_id":1,"owner":"ada"}`)
	if got := <-reply; !strings.HasPrefix(got, "2 claimed by bo\n{") {
		t.Errorf("waiting claim returned %q", got)
	}
}

func TestPlanWithUnreadableTaskIsNotFinished(t *testing.T) {
	c, s := startEmptyServer(t)
	c.assertCallSucceeds(`task_create {"subject":"Schema"}`)
	requireNoError(t, os.WriteFile(getTaskPath(s.Dir(), 2), []byte("{oops}"), 0o600))
	c.assertResponseLines(`task_complete {"task_id":1}`, "1 done", "[x] 1 Schema")
	c.assertCallSucceeds(`task_claim {"owner":"ada"}`, "Nothing to claim now.", "Problem: task_2.json")
}

func TestLargeImportReturnsIDForEveryKey(t *testing.T) {
	c, _ := startEmptyServer(t)
	var tasks []string
	for i := range maxListedCount + 2 {
		tasks = append(tasks, fmt.Sprintf(`{"key":"k%d","subject":"Step"}`, i+1))
	}
	c.assertCallSucceeds(`task_import {"tasks":[`+strings.Join(tasks, ",")+`]}`, "[ ] 20 Step (key k20)\n"+truncationNotice+"\nTheir keys and ids: k21=21, k22=22")
}
