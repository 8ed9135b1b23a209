package mcp

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"taskboard/model"
	"taskboard/store"
)

func TestPlanPersistsAcrossServerRestart(t *testing.T) {
	dir := newTaskDir(t)
	c := startServerProcess(t, dir)
	c.assertResponseLines(`task_list`, "No tasks.")
	c.createDiamondPlan()
	c.assertResponseLines(`task_update {"task_id":1,"status":"in_progress"}`, "1 started", "[>] 1 Schema")
	c.assertResponseLines(`task_complete {"task_id":1}`, "1 done, 2 and 3 are ready", "[x] 1 Schema", "Now ready:", "[ ] 2 API", "[ ] 3 UI")
	requireNoError(t, c.Close())

	c = startServerProcess(t, dir)
	c.assertResponseLines(`task_list`, "[x] 1 Schema", "[ ] 2 API", "[ ] 3 UI", "[ ] 4 Ship (blocked by 2, 3)",
		"Ready: tasks 2, 3", "Plan: 3 pending, 0 in progress, 1 done")
	for id := 2; id <= 4; id++ {
		c.assertCallSucceeds(`task_claim {"owner":"ada"}`, fmt.Sprint(id, " claimed by ada"))
		c.assertCallSucceeds(fmt.Sprintf(`task_complete {"task_id":"%d","owner":"ada"}`, id))
	}
	c.assertCallSucceeds(`task_claim {"owner":"ada"}`, "no unfinished task is left", "0 pending, 0 in progress, 4 done")
	c.assertCallSucceeds(`task_create {"subject":"Next"}`, "[ ] 5 Next")
}

func TestConcurrentServersReturnUniqueIDs(t *testing.T) {
	const serverCount, callerCount, callsPerCaller = 3, 6, 5
	dir := newTaskDir(t)
	clients := make([]testClient, serverCount)
	for i := range clients {
		clients[i] = startServerProcess(t, dir)
	}
	for _, call := range []string{`task_create {"subject":"By %d"}`, `task_claim {"owner":"w%d"}`} {
		var seenIDs sync.Map
		var wg sync.WaitGroup
		for caller := range callerCount {
			wg.Go(func() {
				for callIndex := range callsPerCaller {
					response, isError := clients[caller%serverCount].tryCall(t.Context(), fmt.Sprintf(call, caller*callsPerCaller+callIndex))
					id, _, _ := strings.Cut(response, " ")
					if _, isDuplicate := seenIDs.LoadOrStore(id, true); isDuplicate || isError {
						t.Errorf("%s: error or duplicate id: %s", call, response)
					}
				}
			})
		}
		wg.Wait()
	}
	for _, c := range clients {
		c.assertCallSucceeds(`task_list`, "[>] 30 By", "0 pending, 30 in progress")
	}
}

func TestRereadsOnlyChangedFiles(t *testing.T) {
	dir := newTaskDir(t)
	for id := 1; id <= 50; id++ {
		writeTask(t, dir, id, "Old", "pending")
	}
	s := store.Open(dir, store.Options{})
	c := startInProcessServer(t, s)
	countReads := func(call string, substrings ...string) int64 {
		before := s.FileReadCount()
		c.assertCallSucceeds(call, substrings...)
		return s.FileReadCount() - before
	}
	// A recently written file is re-read on every call until its mtime is old enough to be reliable.
	for deadline := time.Now().Add(time.Minute); countReads(`task_list`) > 0; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("unchanged files are read for every call")
		}
	}
	writeTask(t, dir, 7, "New", "pending")
	if n := countReads(`task_get {"task_id":7}`, "New"); n != 1 {
		t.Errorf("one changed file cost %d reads", n)
	}
	if n := countReads(`task_complete {"task_id":7}`); n > 3 {
		t.Errorf("an edit to one file cost %d reads", n)
	}
}

func TestNeverReturnsStaleFileContents(t *testing.T) {
	c, s := startEmptyServer(t)
	for iteration := 100; iteration < 300; iteration++ {
		// Each write has the same size and inode, and most have the same mtime.
		writeTask(t, s.Dir(), 1, fmt.Sprint(iteration), "pending")
		c.assertCallSucceeds(`task_get {"task_id":1}`, fmt.Sprintf(`"subject":"%d"`, iteration))
	}
	requireNoError(t, os.RemoveAll(s.Dir()))
	c.assertCallSucceeds(`task_list`, "No tasks")
	writeTask(t, s.Dir(), 2, "Again", "pending")
	c.assertCallSucceeds(`task_list`, "Ready: task 2")
}

const handshake = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
`

func formatCreateCall(id int, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"task_create","arguments":%s}}`+"\n", id, arguments)
}

func TestPipedCallsRunInOrderAndAllGetResponses(t *testing.T) {
	input := handshake + formatCreateCall(1, `{"subject":"Step 1"}`)
	for id := 2; id <= 20; id++ {
		input += formatCreateCall(id, fmt.Sprintf(`{"subject":"Step %d","blockedBy":[%d]}`, id, id-1))
	}
	for _, suffix := range []string{"", "not json\n", `{"cut short`} {
		cmd := newServerCommand(t, newTaskDir(t))
		cmd.Stdin = strings.NewReader(input + suffix)
		out, err := cmd.Output()
		if err != nil || strings.Count(string(out), " added") != 20 || !strings.Contains(string(out), "20 Step 20 (blocked by 19)") {
			t.Errorf("input suffix %q: %v\n%s", suffix, err, out)
		}
	}
}

func TestServeReturnsOnContextCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	in, toServer := io.Pipe()
	fromServer, out := io.Pipe()
	clientTransport := &sdk.IOTransport{Reader: fromServer, Writer: toServer}
	serveErr := make(chan error, 1)
	go func() { serveErr <- serve(ctx, store.Open(newTaskDir(t), store.Options{}), "1.2.3", in, out) }()
	if info := connectClient(t, clientTransport).InitializeResult().ServerInfo; info.Name != "taskboard" || info.Version != "1.2.3" {
		t.Errorf("server info is %+v", info)
	}
	cancel()
	requireNoError(t, <-serveErr)
}

func TestCancelledCallChangesNothing(t *testing.T) {
	c, s := startEmptyServer(t)
	c.assertCallSucceeds(`task_create {"subject":"First"}`)
	// Another writer holds the directory lock, so the call blocks.
	otherStore := store.Open(s.Dir(), store.Options{})
	_, err := otherStore.Apply(t.Context(), store.Request{Edit: model.Sequence{}, AfterCommit: func(store.Snapshot, store.Receipt) {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		if response, isError := c.tryCall(ctx, `task_complete {"task_id":1}`); !isError {
			t.Errorf("call succeeded while the lock was held: %s", response)
		}
		c.assertCallSucceeds(`task_list`, "[ ] 1 First")
	}})
	requireNoError(t, err)
	c.assertCallSucceeds(`task_list`, "[ ] 1 First")
}
