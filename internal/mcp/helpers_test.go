package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"taskboard/store"
)

// serveDirEnvVar makes the test binary serve the directory that it names, so that tests can start a real server
// process.
const serveDirEnvVar = "TASKBOARD_TEST_SERVE"

func TestMain(m *testing.M) {
	dir := os.Getenv(serveDirEnvVar)
	if dir == "" {
		os.Exit(m.Run())
	}
	if err := Serve(context.Background(), store.Open(dir, store.Options{SoleAgent: true}), "test"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func newTaskDir(t *testing.T) string {
	t.Helper()
	return filepath.Join(t.TempDir(), ".tasks")
}

func newServerCommand(t *testing.T, dir string) *exec.Cmd {
	t.Helper()
	executable, err := os.Executable()
	requireNoError(t, err)
	cmd := exec.CommandContext(context.WithoutCancel(t.Context()), executable)
	cmd.Env = append(os.Environ(), serveDirEnvVar+"="+dir, "GORACE=atexit_sleep_ms=0")
	return cmd
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type testClient struct {
	*sdk.ClientSession
	t *testing.T
}

func connectClient(t *testing.T, transport sdk.Transport) testClient {
	t.Helper()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	requireNoError(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return testClient{session, t}
}

func startServerProcess(t *testing.T, dir string) testClient {
	t.Helper()
	return connectClient(t, &sdk.CommandTransport{Command: newServerCommand(t, dir)})
}

// startInProcessServer serves s in the test process, for tests that inspect the store.
func startInProcessServer(t *testing.T, s *store.Store) testClient {
	t.Helper()
	return connectClient(t, serveOverPipes(t, s))
}

// serveOverPipes serves s until the test ends, and returns the client's ends of the pipes.
func serveOverPipes(t *testing.T, s *store.Store) *sdk.IOTransport {
	t.Helper()
	in, requestWriter, err := os.Pipe()
	requireNoError(t, err)
	fromServer, out, err := os.Pipe()
	requireNoError(t, err)
	serveErr := make(chan error, 1)
	go func() { serveErr <- serve(t.Context(), s, "test", in, out) }()
	t.Cleanup(func() {
		err := <-serveErr
		for _, pipe := range []*os.File{requestWriter, in, out, fromServer} {
			_ = pipe.Close()
		}
		requireNoError(t, err)
	})
	return &sdk.IOTransport{Reader: fromServer, Writer: requestWriter}
}

func startEmptyServer(t *testing.T) (testClient, *store.Store) {
	t.Helper()
	s := store.Open(newTaskDir(t), store.Options{SoleAgent: true, StateDir: t.TempDir()})
	return startInProcessServer(t, s), s
}

// tryCall sends call, written as a tool name followed by optional JSON arguments, and returns the response text.
func (c testClient) tryCall(ctx context.Context, call string) (response string, isError bool) {
	name, arguments, hasArguments := strings.Cut(call, " ")
	params := &sdk.CallToolParams{Name: name}
	if hasArguments {
		params.Arguments = json.RawMessage(arguments)
	}
	result, err := c.CallTool(ctx, params)
	if err != nil {
		return "protocol error: " + err.Error(), true
	}
	if content, ok := result.Content[0].(*sdk.TextContent); ok {
		response = content.Text
	}
	return response, result.IsError
}

func (c testClient) assertCall(call string, expectError bool, substrings []string) string {
	c.t.Helper()
	response, isError := c.tryCall(c.t.Context(), call)
	if isError != expectError {
		c.t.Fatalf("%s: isError is %v:\n%s", call, isError, response)
	}
	for _, substring := range substrings {
		if !strings.Contains(response, substring) {
			c.t.Errorf("%s: no %q in:\n%s", call, substring, response)
		}
	}
	return response
}

func (c testClient) assertCallSucceeds(call string, substrings ...string) string {
	c.t.Helper()
	return c.assertCall(call, false, substrings)
}

func (c testClient) assertCallFails(call string, substrings ...string) {
	c.t.Helper()
	c.assertCall(call, true, substrings)
}

func (c testClient) assertResponseLines(call string, lines ...string) {
	c.t.Helper()
	if got, expected := c.assertCallSucceeds(call), strings.Join(lines, "\n"); got != expected {
		c.t.Errorf("%s:\n%s\nwant:\n%s", call, got, expected)
	}
}

func (c testClient) createDiamondPlan() {
	c.t.Helper()
	c.assertCallSucceeds(`task_create {"subject":"Schema"}`, "[ ] 1 Schema")
	c.assertCallSucceeds(`task_create {"subject":"API","blockedBy":[1]}`, "[ ] 2 API (blocked by 1)")
	c.assertCallSucceeds(`task_create {"subject":"UI","blockedBy":["1"]}`)
	c.assertCallSucceeds(`task_create {"subject":"Ship","blockedBy":["#2"]}`)
	c.assertCallSucceeds(`task_add_dependency {"task_id":3,"blocks_id":4}`, "[ ] 4 Ship (blocked by 2, 3)")
}

// writeTask writes a task file in place, as an agent of the numbered format does.
func writeTask(t *testing.T, dir string, id int, subject, status string) {
	t.Helper()
	requireNoError(t, os.MkdirAll(dir, 0o750))
	raw := fmt.Appendf(nil, `{"id": %d, "subject": %q, "description": "", "status": %q, "blockedBy": [], "owner": ""}`, id, subject, status)
	requireNoError(t, os.WriteFile(getTaskPath(dir, id), raw, 0o600))
}

func getTaskPath(dir string, id int) string {
	return filepath.Join(dir, fmt.Sprintf("task_%d.json", id))
}

// readDirContents concatenates the names and contents of the non-empty files in dir, which excludes lock files.
func readDirContents(t *testing.T, dir string) (contents string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	requireNoError(t, err)
	for _, entry := range entries {
		raw, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		requireNoError(t, err)
		if len(raw) > 0 {
			contents += entry.Name() + string(raw)
		}
	}
	return contents
}
