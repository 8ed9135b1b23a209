package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"taskboard/model"
	"taskboard/store"
)

func formatPing(id string) string { return `{"jsonrpc":"2.0","id":` + id + `,"method":"ping"}` }

func formatCancellation(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id)
}

func formatCreateRequest(id int, subject string) string {
	return strings.TrimSpace(formatCreateCall(id, `{"subject":"`+subject+`"}`))
}

// summarizeResponse reduces an output line to the id and outcome of each response: "1 ok", "null -32700", "[1 ok, 2
// failed]".
func summarizeResponse(t *testing.T, line []byte) string {
	t.Helper()
	if !jsontext.Value(line).IsValid() {
		t.Fatalf("the server wrote %q", line)
	}
	var batch []json.RawMessage
	if json.Unmarshal(line, &batch) == nil {
		var summaries []string
		for _, response := range batch {
			summaries = append(summaries, summarizeResponse(t, response))
		}
		slices.Sort(summaries)
		return "[" + strings.Join(summaries, ", ") + "]"
	}
	var response struct {
		ID     json.RawMessage
		Method string
		Error  *struct{ Code int }
		Result struct{ IsError bool }
	}
	requireNoError(t, json.Unmarshal(line, &response))
	switch {
	case response.Method != "":
		return response.Method
	case response.Error != nil:
		return fmt.Sprintf("%s %d", response.ID, response.Error.Code)
	case response.Result.IsError:
		return fmt.Sprintf("%s failed", response.ID)
	}
	return fmt.Sprintf("%s ok", response.ID)
}

// collectResponses returns the summaries of the responses to input. It fails the test unless the server also responds
// to a call sent after input.
func collectResponses(t *testing.T, input string) []string {
	t.Helper()
	var out bytes.Buffer
	in := strings.NewReader(handshake + input + "\n" + formatCreateRequest(99, "After"))
	requireNoError(t, serve(t.Context(), store.Open(newTaskDir(t), store.Options{}), "test", in, &out))
	var summaries []string
	for line := range bytes.Lines(out.Bytes()) {
		summaries = append(summaries, summarizeResponse(t, line))
	}
	if !slices.Contains(summaries, "99 ok") {
		t.Fatalf("after %.200q the server returned only %q", input, summaries)
	}
	return slices.DeleteFunc(summaries, func(g string) bool { return g == "0 ok" || g == "99 ok" })
}

func TestServerSurvivesMalformedLines(t *testing.T) {
	const parseError, invalidRequest = "null -32700", "null -32600"
	const notification = `{"jsonrpc":"2.0","method":"notifications/unheard-of"}`
	for name, c := range map[string]struct{ line, expected string }{
		"not JSON":               {"not json", parseError},
		"truncated":              {`{"jsonrpc":"2.0","id":1,`, parseError},
		"two on a line":          {formatPing("1") + formatPing("2"), parseError},
		"nested too deeply":      {strings.Repeat("[", 20_000) + strings.Repeat("]", 20_000), parseError},
		"binary data":            {"\xff\xfe\x00", parseError},
		"trailing space":         {formatPing("1") + " \t", "1 ok"},
		"leading space":          {"  " + formatPing("1"), "1 ok"},
		"blank":                  {"\n  \n\r", ""},
		"CRLF":                   {formatPing("1") + "\r", "1 ok"},
		"byte-order mark":        {"\uFEFF" + formatPing("1"), "1 ok"},
		"too long":               {formatCreateRequest(1, strings.Repeat("x", maxMessageBytes+10_000)), invalidRequest},
		"one byte too long":      {strings.Repeat("x", maxMessageBytes), invalidRequest},
		"invalid UTF-8":          {formatCreateRequest(1, "caf\xe9"), "1 failed"},
		"invalid UTF-8 as id":    {formatPing("\"\xe9\""), invalidRequest},
		"string as id":           {formatPing(`"a"`), `"a" ok`},
		"null as id":             {formatPing("null"), invalidRequest},
		"object as id":           {formatPing("{}"), invalidRequest},
		"true as id":             {formatPing("true"), invalidRequest},
		"fraction as id":         {formatPing("1.5"), "1.5 -32600"},
		"huge id":                {formatPing("9007199254740993"), "9007199254740993 -32600"},
		"duplicate id":           {formatCreateRequest(1, "A") + "\n" + formatPing("1"), "1 ok; 1 ok"},
		"a number":               {"7", invalidRequest},
		"null":                   {"null", invalidRequest},
		"no version":             {`{"id":1,"method":"ping"}`, "1 -32600"},
		"no method":              {`{"jsonrpc":"2.0","id":1}`, "1 -32600"},
		"number as method":       {`{"jsonrpc":"2.0","id":1,"method":2}`, "1 -32600"},
		"unknown method":         {`{"jsonrpc":"2.0","id":1,"method":"dance"}`, "1 -32601"},
		"no parameters":          {`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":null}`, "1 -32600"},
		"unknown notification":   {notification, ""},
		"bad cancellation":       {`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":[]}}`, ""},
		"unsolicited response":   {`{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"x"}}`, ""},
		"batch":                  {"[" + formatCreateRequest(1, "A") + "," + notification + "," + formatPing("2") + "]", "[1 ok, 2 ok]"},
		"batch, partly invalid":  {"[7," + formatPing("1") + "," + formatPing("1") + "]", "[1 ok, 1 ok, " + invalidRequest + "]"},
		"batch of notifications": {"[" + notification + "]", ""},
		"empty batch":            {"[]", invalidRequest},
	} {
		t.Run(name, func(t *testing.T) {
			if got := strings.Join(collectResponses(t, c.line), "; "); got != c.expected {
				t.Errorf("got %q, expected %q", got, c.expected)
			}
		})
	}
}

// Calls run one at a time, so a subscription that stayed open would block all later calls.
func TestSubscriptionReturnsImmediately(t *testing.T) {
	c := startRawClient(t, store.Open(newTaskDir(t), store.Options{}))
	c.sendLines(`{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen","params":{"notifications":` +
		`{"toolsListChanged":true,"promptsListChanged":true,"resourcesListChanged":true,"resourceSubscriptions":["file:///x"]},` +
		`"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`)
	c.assertResponse("notifications/subscriptions/acknowledged")
	c.assertResponse("1 ok")
}

func TestServerSurvivesRandomlyCorruptedLines(t *testing.T) {
	validLines := []string{
		formatPing("1"),
		formatCancellation(1),
		`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"task_list","arguments":{"limit":5},"_meta":{}}}`,
		"[" + formatPing("3") + `,{"jsonrpc":"2.0","id":4,"method":"tools/list","params":{}}]`,
	}
	replacements := []string{"", "null", "[]", "{}", `"`, ",", "\xff", "\x00", "\n", "1e999", `\ud800`}
	for seed := range uint64(8) {
		random := rand.New(rand.NewPCG(seed, 0))
		var lines []string
		for range 250 {
			line := validLines[random.IntN(len(validLines))]
			start := random.IntN(len(line))
			end := min(start+random.IntN(8), len(line))
			lines = append(lines, line[:start]+replacements[random.IntN(len(replacements))]+line[end:])
		}
		if len(collectResponses(t, strings.Join(lines, "\n"))) == 0 {
			t.Errorf("seed %d: no responses", seed)
		}
	}
}

// rawClient sends lines verbatim, bypassing the SDK client.
type rawClient struct {
	t         *testing.T
	out       io.Writer
	responses chan []byte
}

func startRawClient(t *testing.T, s *store.Store) rawClient {
	pipes := serveOverPipes(t, s)
	c := rawClient{t: t, out: pipes.Writer, responses: make(chan []byte, 16)}
	go func() {
		for scanner := bufio.NewScanner(pipes.Reader); scanner.Scan(); {
			c.responses <- bytes.Clone(scanner.Bytes())
		}
	}()
	c.sendLines(handshake)
	c.assertResponse("0 ok")
	return c
}

func (c rawClient) sendLines(lines ...string) {
	_, err := io.WriteString(c.out, strings.Join(lines, "\n")+"\n")
	requireNoError(c.t, err)
}

func (c rawClient) assertResponse(expected string) {
	c.t.Helper()
	select {
	case line := <-c.responses:
		if got := summarizeResponse(c.t, line); got != expected {
			c.t.Errorf("got %s, expected %s", line, expected)
		}
	case <-time.After(time.Minute):
		c.t.Errorf("no response, expected %s", expected)
	}
}

func TestPingsAndCancellationsBypassBlockedCall(t *testing.T) {
	s := store.Open(newTaskDir(t), store.Options{SoleAgent: true})
	c := startRawClient(t, s)
	c.sendLines(formatCreateRequest(1, "First"))
	c.assertResponse("1 ok")
	// Another writer holds the directory lock while this callback runs.
	whileLocked := func(store.Snapshot, store.Receipt) {
		c.sendLines(formatCreateRequest(2, "Cancelled while it waits"), formatPing("3"))
		c.assertResponse("3 ok")
		c.sendLines("["+formatCreateRequest(4, "Cancelled in the queue")+","+formatPing("5")+"]", formatCreateRequest(6, "Second"), formatCancellation(4))
		c.assertResponse("[5 ok]")
		// A ping with the id of call 2 starts only after that call has ended, so its response must be the only one.
		c.sendLines(formatCancellation(2), formatPing("2"))
		c.assertResponse("2 ok")
	}
	otherStore := store.Open(s.Dir(), store.Options{})
	_, err := otherStore.Apply(t.Context(), store.Request{Edit: model.Sequence{}, AfterCommit: whileLocked})
	requireNoError(t, err)
	c.assertResponse("6 ok")
	if files := readDirContents(t, s.Dir()); strings.Contains(files, "Cancelled") || !strings.Contains(files, "Second") {
		t.Errorf("directory contents are %s", files)
	}
}
