package mcp

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const maxMessageBytes = sdk.DefaultMaxLineLength

var errLineTooLong = fmt.Errorf("the line is longer than the limit of %d MiB", maxMessageBytes>>20)

// lenientJSONOptions accepts invalid UTF-8 and duplicate names, so that the tool handler reports them with an error
// that explains how to correct the call.
var lenientJSONOptions = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// lineReader splits the input into lines, and discards any line longer than maxMessageBytes.
type lineReader struct {
	in *bufio.Reader
	// isDiscarding is true while the remainder of an oversized line is being read.
	isDiscarding bool
}

// readLine returns the next line without its byte-order mark and surrounding whitespace. It returns errLineTooLong as
// soon as the line exceeds maxMessageBytes. The last line may be returned with io.EOF.
func (r *lineReader) readLine() ([]byte, error) {
	var line []byte
	for {
		chunk, err := r.in.ReadSlice('\n')
		isPartial := errors.Is(err, bufio.ErrBufferFull)
		if r.isDiscarding {
			r.isDiscarding = isPartial
		} else {
			line = append(line, chunk...)
		}
		if len(line) > maxMessageBytes {
			r.isDiscarding = isPartial
			return nil, errLineTooLong
		}
		if !isPartial {
			return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))), err
		}
	}
}

// splitBatch returns the messages in line: a single message, or the elements of a JSON-RPC batch.
func splitBatch(line jsontext.Value) (messages []jsontext.Value, isBatch bool, errResponse *errorResponse) {
	if !line.IsValid(lenientJSONOptions) {
		return nil, false, newErrorResponse(nil, jsonrpc.CodeParseError, "the line is not one JSON value")
	}
	if line.Kind() != '[' {
		return []jsontext.Value{line}, false, nil
	}
	if err := json.Unmarshal(line, &messages, lenientJSONOptions); err != nil || len(messages) == 0 {
		return nil, false, newErrorResponse(nil, jsonrpc.CodeInvalidRequest, "the batch is empty")
	}
	return messages, true, nil
}

// decodeRequest decodes raw, which must be valid JSON, as a call or a notification. It returns nil, nil if raw is a
// response.
func decodeRequest(raw jsontext.Value) (*jsonrpc.Request, *errorResponse) {
	var envelope struct {
		ID     jsontext.Value `json:"id"`
		Result jsontext.Value `json:"result"`
		Error  jsontext.Value `json:"error"`
	}
	if err := json.Unmarshal(raw, &envelope, lenientJSONOptions); err != nil {
		return nil, newErrorResponse(nil, jsonrpc.CodeInvalidRequest, "a message must be a JSON object")
	}
	message, err := jsonrpc.DecodeMessage(raw)
	request, isRequest := message.(*jsonrpc.Request)
	switch {
	case !isRequest && (envelope.Result != nil || envelope.Error != nil):
		// This server sends no requests, and replying to a response could cause an infinite loop.
		return nil, nil
	case envelope.ID != nil && !isSupportedID(envelope.ID):
		return nil, newErrorResponse(envelope.ID, jsonrpc.CodeInvalidRequest, "an id must be a string, or an integer below 2^53")
	case err != nil || !isRequest:
		return nil, newErrorResponse(envelope.ID, jsonrpc.CodeInvalidRequest, `a request must have "jsonrpc": "2.0" and a "method" that is a string`)
	}
	return request, nil
}

// isSupportedID reports whether id survives a round trip through the SDK, which decodes numbers as float64.
func isSupportedID(id jsontext.Value) bool {
	if id.Kind() == '"' {
		return id.IsValid()
	}
	var number float64
	isNumber := id.Kind() == '0' && json.Unmarshal(id, &number) == nil
	return isNumber && number == math.Trunc(number) && math.Abs(number) < 1<<53
}

// errorResponse is the JSON-RPC error for input that cannot be passed to the SDK. Unlike in the SDK's responses, ID can
// be null.
type errorResponse struct {
	Version string         `json:"jsonrpc"`
	ID      jsontext.Value `json:"id"`
	Error   jsonrpc.Error  `json:"error"`
}

func newErrorResponse(id jsontext.Value, code int64, message string) *errorResponse {
	if id.Kind() != '"' && id.Kind() != '0' || !id.IsValid() {
		id = jsontext.Value("null")
	}
	return &errorResponse{Version: "2.0", ID: id, Error: jsonrpc.Error{Code: code, Message: message}}
}

func (r *errorResponse) encode() []byte {
	encoded, _ := json.Marshal(r) // cannot fail: the id is validated and the message is generated here
	return encoded
}

// responseGroup collects the responses to one input line, because the responses to a batch are sent together.
type responseGroup struct {
	isBatch bool
	// pendingCount is the number of messages in the line that may still add a response.
	pendingCount int
	responses    [][]byte
}

// addResponse marks one message as handled; response may be nil. After the last message it returns the output line, or
// nil if there are no responses.
func (r *responseGroup) addResponse(response []byte) []byte {
	r.pendingCount--
	if response != nil {
		r.responses = append(r.responses, response)
	}
	switch {
	case r.pendingCount > 0 || len(r.responses) == 0:
		return nil
	case r.isBatch:
		return slices.Concat([]byte("["), bytes.Join(r.responses, []byte(",")), []byte("]"))
	}
	return r.responses[0]
}
