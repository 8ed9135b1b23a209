package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

const rowHandshake = "`mcp`, to the end of the handshake"

// toolSteps holds a tool name and its JSON arguments per step, ordered so that each call's preconditions hold.
var toolSteps = []step{
	{text: `task_list {}`},
	{text: `task_get {"task_id":2}`},
	{text: `task_create {"subject":"Extra"}`, isWrite: true},
	{text: `task_update {"task_id":A,"subject":"Renamed"}`, isWrite: true},
	{text: `task_note {"task_id":A,"text":"Progress"}`, isWrite: true},
	{text: `task_add_dependency {"task_id":A,"blocks_id":B}`, isWrite: true},
	{text: `task_claim {"owner":"dana","task_id":A}`, isWrite: true},
	{text: `task_complete {"task_id":A}`, isWrite: true},
	{text: `task_ask {"task_id":B,"text":"Which?"}`, isWrite: true},
	{text: `task_update {"task_id":B,"status":"failed"}`, isWrite: true},
	{text: `task_import {"tasks":[{"key":"a","subject":"Schema"},{"subject":"API","blockedBy":["a"]}]}`, isWrite: true},
	{text: `task_claim {"owner":"dana"}`, isWrite: true},
}

func (b *bench) runMCPSuite(ctx context.Context) error {
	return b.compareWithList(ctx, "MCP tools", toolSteps, []string{rowHandshake}, measureTools)
}

func measureTools(ctx context.Context, f *fixture) metrics {
	const roundCount = 21
	// Tool results are free text, so create the tasks with the add command, which prints the ID.
	var ids [2 * roundCount]string
	for i := range ids {
		id, err := f.addTask(ctx)
		if err != nil {
			return metrics{rowList: {err: err}}
		}
		ids[i] = strconv.Quote(id)
	}
	listLatency := f.timeCommand(ctx, "list")

	timings := f.newStepTimings()
	c, err := f.connectMCP(ctx)
	if err != nil {
		return metrics{rowHandshake: {err: err}}
	}
	defer c.close()
	for n := range roundCount {
		idReplacer := strings.NewReplacer(":A", ":"+ids[2*n], ":B", ":"+ids[2*n+1])
		for _, st := range toolSteps {
			f.scheduler.yieldToNext()
			if !timings.failedRows[st.rowName()] {
				name, args, _ := strings.Cut(idReplacer.Replace(st.text), " ")
				elapsed, err := c.callMethod("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, name, args))
				timings.addSample(st.rowName(), elapsed, err)
			}
		}
	}
	result := timings.computeMedians()
	result[rowHandshake] = collectSamples(f.scheduler.newSampleBudget(3, 21, time.Second), func() (time.Duration, error) { return f.timeHandshake(ctx) }).median()
	result[rowList] = listLatency
	result[rowSync] = f.timeSync()
	return result
}

func (f *fixture) timeHandshake(ctx context.Context) (time.Duration, error) {
	start := time.Now()
	c, err := f.connectMCP(ctx)
	elapsed := time.Since(start)
	if err == nil {
		c.close()
	}
	return elapsed, err
}

// mcpClient uses raw JSON-RPC, so that the timings exclude client library overhead.
type mcpClient struct {
	cmd     *exec.Cmd
	stdin   io.WriteCloser
	stdout  *bufio.Reader
	kill    context.CancelFunc
	timeout time.Duration
	lastID  int
}

type rpcResponse struct {
	ID     int
	Method string
	Error  *struct{ Message string }
	Result struct {
		IsError bool
		Content []struct{ Text string }
	}
}

func (f *fixture) connectMCP(ctx context.Context) (*mcpClient, error) {
	ctx, kill := context.WithCancel(ctx)
	cmd := f.newCommand(ctx, "mcp")
	stdin, stdinErr := cmd.StdinPipe()
	stdout, stdoutErr := cmd.StdoutPipe()
	if err := errors.Join(stdinErr, stdoutErr, cmd.Start()); err != nil {
		kill()
		return nil, err
	}
	c := &mcpClient{cmd: cmd, stdin: stdin, stdout: bufio.NewReader(stdout), kill: kill, timeout: f.timeout}
	_, err := c.callMethod("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`)
	if err == nil {
		_, err = fmt.Fprintln(stdin, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *mcpClient) close() {
	c.kill()
	_ = c.cmd.Wait()
}

func (c *mcpClient) callMethod(method, params string) (time.Duration, error) {
	// Killing the server unblocks a read that would otherwise never return.
	watchdog := time.AfterFunc(c.timeout, c.kill)
	defer watchdog.Stop()
	c.lastID++
	start := time.Now()
	if _, err := fmt.Fprintf(c.stdin, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", c.lastID, method, params); err != nil {
		return 0, err
	}
	for {
		line, err := c.stdout.ReadBytes('\n')
		elapsed := time.Since(start)
		if elapsed >= c.timeout {
			return 0, timeoutError(c.timeout)
		}
		if err != nil {
			return 0, fmt.Errorf("read from MCP server: %w", err)
		}
		var response rpcResponse
		if err := json.Unmarshal(line, &response); err != nil {
			return 0, err
		}
		switch {
		case response.ID != c.lastID || response.Method != "":
			continue
		case response.Error != nil:
			return 0, errors.New(response.Error.Message)
		case response.Result.IsError:
			return 0, fmt.Errorf("tool returned an error: %v", response.Result.Content)
		}
		return elapsed, nil
	}
}
