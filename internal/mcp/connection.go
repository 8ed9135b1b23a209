package mcp

import (
	"bufio"
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// connection is the transport between the client's input lines and the SDK. The SDK's own transport ends the session on
// a malformed line; runs calls in any order, so that a task could be created before its blocker; and drops in-flight
// calls and responses at EOF.
type connection struct {
	reader lineReader
	out    io.Writer
	// writeMu guards out and every responseGroup.
	writeMu sync.Mutex

	// inputCtx is cancelled when the input ends, which ends every blocking tool call.
	inputCtx context.Context

	mu           sync.Mutex
	stateChanged *sync.Cond
	queue        []queuedRequest
	// inFlightByID holds the calls that were passed to the SDK and have no response yet.
	inFlightByID map[jsonrpc.ID]queuedRequest
	// readErr is the error that ended the input, such as io.EOF.
	readErr  error
	isClosed bool
}

// queuedRequest is a call or a notification, with the responseGroup of its input line.
type queuedRequest struct {
	*jsonrpc.Request
	group *responseGroup
	// hasYielded is true for a call that is only waiting and no longer blocks later calls.
	hasYielded bool
	// isCancelled is true for an in-flight call that the client has cancelled, which gets no response.
	isCancelled bool
}

func newConnection(in io.Reader, out io.Writer) *connection {
	c := &connection{
		reader:       lineReader{in: bufio.NewReader(in)},
		out:          out,
		inFlightByID: map[jsonrpc.ID]queuedRequest{},
	}
	c.stateChanged = sync.NewCond(&c.mu)
	return c
}

// Connect implements sdk.Transport. It starts the read loop and returns c itself.
func (c *connection) Connect(ctx context.Context) (sdk.Connection, error) {
	inputCtx, cancel := context.WithCancel(ctx)
	c.inputCtx = inputCtx
	go func() {
		defer cancel()
		err := c.runReadLoop()
		c.updateState(func() { c.readErr = err })
	}()
	return c, nil
}

func (c *connection) SessionID() string { return "" }

func (c *connection) Close() error {
	c.updateState(func() { c.isClosed = true })
	return nil
}

func (c *connection) updateState(mutate func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	mutate()
	c.stateChanged.Broadcast()
}

// runReadLoop reads lines until the input ends. It ignores a failure to write an error response: a broken output ends
// the session at the SDK's next write.
func (c *connection) runReadLoop() error {
	for {
		line, err := c.reader.readLine()
		if len(line) > 0 {
			c.enqueueLine(line)
		}
		if errors.Is(err, errLineTooLong) {
			c.rejectLine(newErrorResponse(nil, jsonrpc.CodeInvalidRequest, err.Error()))
		} else if err != nil {
			return err
		}
	}
}

func (c *connection) rejectLine(errResponse *errorResponse) {
	_ = c.sendResponse(&responseGroup{pendingCount: 1}, errResponse.encode())
}

func (c *connection) enqueueLine(line []byte) {
	messages, isBatch, errResponse := splitBatch(line)
	if errResponse != nil {
		c.rejectLine(errResponse)
		return
	}
	group := &responseGroup{isBatch: isBatch, pendingCount: len(messages)}
	for _, raw := range messages {
		request, errResponse := decodeRequest(raw)
		if errResponse != nil {
			_ = c.sendResponse(group, errResponse.encode())
			continue
		}
		if request == nil || !request.IsCall() {
			_ = c.sendResponse(group, nil)
		}
		if request != nil {
			c.cancelCall(getCancelledID(request))
			c.updateState(func() { c.queue = append(c.queue, queuedRequest{Request: request, group: group}) })
		}
	}
}

// cancelCall suppresses the response to the call with id, and removes the call from the queue if it has not started.
func (c *connection) cancelCall(id jsonrpc.ID) {
	if !id.IsValid() {
		return
	}
	var removedGroup *responseGroup
	c.updateState(func() {
		if index := slices.IndexFunc(c.queue, func(m queuedRequest) bool { return m.ID == id }); index >= 0 {
			removedGroup = c.dequeueAt(index).group
		} else if call, ok := c.inFlightByID[id]; ok && call.Method != "initialize" {
			call.isCancelled = true
			c.inFlightByID[id] = call
		}
	})
	if removedGroup != nil {
		_ = c.sendResponse(removedGroup, nil)
	}
}

func isCancellation(request *jsonrpc.Request) bool {
	return request.Method == "notifications/cancelled" && !request.IsCall()
}

// getCancelledID returns the id of the call that request cancels, or the zero ID if request is not a cancellation.
func getCancelledID(request *jsonrpc.Request) jsonrpc.ID {
	var params sdk.CancelledParams
	if !isCancellation(request) || json.Unmarshal(request.Params, &params, lenientJSONOptions) != nil {
		return jsonrpc.ID{}
	}
	id, _ := jsonrpc.MakeID(params.RequestID)
	return id
}

func (c *connection) dequeueAt(index int) queuedRequest {
	request := c.queue[index]
	if index == 0 {
		c.queue = c.queue[1:]
	} else {
		c.queue = slices.Delete(c.queue, index, index+1)
	}
	return request
}

// Read passes calls to the SDK one at a time, and returns the read error only after the last response is written.
func (c *connection) Read(context.Context) (jsonrpc.Message, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for !c.isClosed {
		if index := c.findRunnableIndex(); index >= 0 {
			next := c.dequeueAt(index)
			if next.IsCall() {
				c.inFlightByID[next.ID] = next
			}
			return next.Request, nil
		}
		if len(c.inFlightByID) == 0 && c.readErr != nil {
			return nil, c.readErr
		}
		c.stateChanged.Wait()
	}
	return nil, io.EOF
}

// findRunnableIndex returns the queue index of the message that may start now, or -1.
func (c *connection) findRunnableIndex() int {
	for _, call := range c.inFlightByID {
		// Only tool calls can be slow, so wait for any other call to finish.
		if call.Method != methodToolsCall {
			return -1
		}
	}
	if _, isBusy := c.findActiveToolCall(); !isBusy && len(c.queue) > 0 && c.isIDAvailable(c.queue[0]) {
		return 0
	}
	return slices.IndexFunc(c.queue, c.canBypassQueue)
}

const methodToolsCall = "tools/call"

// findActiveToolCall returns the in-flight tool call that blocks later calls, if there is one.
func (c *connection) findActiveToolCall() (queuedRequest, bool) {
	for _, call := range c.inFlightByID {
		if call.Method == methodToolsCall && !call.hasYielded {
			return call, true
		}
	}
	return queuedRequest{}, false
}

// yieldActiveCall lets queued calls start while the active tool call waits. It returns inputCtx.
func (c *connection) yieldActiveCall() context.Context {
	c.updateState(func() {
		if call, ok := c.findActiveToolCall(); ok {
			call.hasYielded = true
			c.inFlightByID[call.ID] = call
		}
	})
	return c.inputCtx
}

func (c *connection) canBypassQueue(m queuedRequest) bool {
	return m.Method == "ping" && c.isIDAvailable(m) || isCancellation(m.Request)
}

// isIDAvailable reports whether no in-flight call has m.ID. The SDK never responds to a call with a duplicate id.
func (c *connection) isIDAvailable(m queuedRequest) bool {
	_, isInUse := c.inFlightByID[m.ID]
	return !isInUse
}

// Write sends message to the client. A response removes its call from inFlightByID even if the write fails.
func (c *connection) Write(_ context.Context, message jsonrpc.Message) error {
	group, isCancelled := &responseGroup{pendingCount: 1}, false
	if response, ok := message.(*jsonrpc.Response); ok {
		c.updateState(func() {
			if call, ok := c.inFlightByID[response.ID]; ok {
				group, isCancelled = call.group, call.isCancelled
			}
		})
		defer c.updateState(func() { delete(c.inFlightByID, response.ID) })
	}
	if isCancelled {
		return c.sendResponse(group, nil)
	}
	encoded, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	return c.sendResponse(group, encoded)
}

// sendResponse adds an encoded response, which may be nil, to group, and writes the output line once the group is
// complete.
func (c *connection) sendResponse(group *responseGroup, response []byte) error {
	c.writeMu.Lock()
	defer c.writeMu.Unlock()
	line := group.addResponse(response)
	if line == nil {
		return nil
	}
	_, err := c.out.Write(append(line, '\n'))
	return err
}
