package client

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"
)

// maxStreamLineSize is the size in bytes above which a line of output is dropped. Only tool results reach this size.
const maxStreamLineSize = 32 << 20

// Usage holds the resource usage reported by a client. CostUSD is zero if it reports no cost.
type Usage struct {
	InputTokens, OutputTokens int
	CostUSD                   float64
}

// ToolCall is a tool call made by the model. Target is its file, command or pattern argument.
type ToolCall struct{ Name, Target string }

// IsWrite reports whether the tool writes the file Target.
func (c ToolCall) IsWrite() bool {
	return slices.ContainsFunc(List(), func(client Client) bool {
		return client.Hooks != nil && slices.ContainsFunc(client.Hooks.tools, func(class toolClass) bool {
			return class.kind == WriteTool && slices.Contains(class.names, c.Name)
		})
	})
}

// Stream decodes the standard output of one headless invocation. Its fields are complete after Close.
type Stream struct {
	// OnText receives the model's text and any output that is not JSON. OnToolCall receives each tool call.
	OnText     func(string)
	OnToolCall func(ToolCall)

	SessionID string
	// FinalText is the model's last message, and Error the error message from the client program itself.
	FinalText, Error string
	// DeniedWrites lists the tool calls that tried to write a file and lacked permission. WriteCount includes them.
	DeniedWrites []ToolCall
	WriteCount   int
	Usage        Usage
	// IsLimited is true if the invocation failed on a usage or rate limit. ResetTime is the time at which the limit
	// resets, if the client reports it.
	IsLimited bool
	ResetTime time.Time

	decodeEvent   func(*Stream, []byte)
	partialLine   []byte
	isLineTooLong bool
	// pendingText holds the deltas of the current message.
	pendingText strings.Builder
	callByID    map[string]ToolCall
}

// NewStream returns a decoder for the client's output. The caller must set OnText and OnToolCall.
func (h *Headless) NewStream() *Stream {
	return &Stream{decodeEvent: h.decodeEvent, callByID: map[string]ToolCall{}}
}

// Write decodes each line that data completes. It never fails.
func (s *Stream) Write(data []byte) (int, error) {
	for part := range bytes.Lines(data) {
		s.isLineTooLong = s.isLineTooLong || len(s.partialLine)+len(part) > maxStreamLineSize
		if !s.isLineTooLong {
			s.partialLine = append(s.partialLine, part...)
		}
		if part[len(part)-1] == '\n' {
			s.decodeLine()
		}
	}
	return len(data), nil
}

// Close decodes the last line, if it has no newline.
func (s *Stream) Close() {
	s.decodeLine()
	s.flushText()
}

func (s *Stream) decodeLine() {
	switch line := bytes.TrimSpace(s.partialLine); {
	case s.isLineTooLong || len(line) == 0:
	case line[0] == '{':
		s.decodeEvent(s, line)
	default: // the user's flags selected plain output
		s.FinalText += "\n" + string(line)
		s.OnText(string(line))
	}
	s.partialLine, s.isLineTooLong = s.partialLine[:0], false
}

func (s *Stream) addText(text string) {
	if strings.TrimSpace(text) != "" {
		s.FinalText = text
		s.OnText(text)
	}
}

func (s *Stream) flushText() {
	s.addText(s.pendingText.String())
	s.pendingText.Reset()
}

// toolArguments holds the arguments that identify a tool call's target, under every name that a client uses.
type toolArguments struct {
	FilePath      string `json:"file_path"`
	CamelFilePath string `json:"filePath"`
	Command       string `json:"command"`
	Pattern       string `json:"pattern"`
	Path          string `json:"path"`
	URL           string `json:"url"`
	Query         string `json:"query"`
	Description   string `json:"description"`
}

func (s *Stream) addToolCall(id, name string, arguments toolArguments) {
	s.flushText()
	call := ToolCall{Name: name, Target: cmp.Or(arguments.FilePath, arguments.CamelFilePath, arguments.Command, arguments.Pattern,
		arguments.Path, arguments.URL, arguments.Query, arguments.Description)}
	s.callByID[id] = call
	if call.IsWrite() {
		s.WriteCount++
	}
	s.FinalText = "" // a message before a tool call is not final
	s.OnToolCall(call)
}

// recordDenial adds the tool call id to DeniedWrites if it is a write.
func (s *Stream) recordDenial(id string) {
	if call := s.callByID[id]; call.IsWrite() {
		s.DeniedWrites = append(s.DeniedWrites, call)
	}
	delete(s.callByID, id)
}

// recordCallError records the tool call id as denied if message, its error text, indicates a missing permission.
func (s *Stream) recordCallError(id, message string) {
	if containsAny(message, "permission", "denied", "no such tool", "unavailable tool", "prevents you from using") {
		s.recordDenial(id)
	}
}

// recordError stores message, an error from the client program. A usage limit is detected only here, never in model output.
func (s *Stream) recordError(message string, httpStatus int) {
	s.Error = strings.TrimSpace(message)
	s.IsLimited = s.IsLimited || httpStatus == 429 || containsAny(message, "usage limit", "rate limit", "quota", "too many requests") ||
		regexp.MustCompile(`\b429\b`).MatchString(message)
	if s.ResetTime.IsZero() {
		s.ResetTime = parseResetTime(message, time.Now())
	}
}

func containsAny(text string, lowerCaseParts ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(lowerCaseParts, func(part string) bool { return strings.Contains(text, part) })
}

// parseResetTime finds "after 2h3m", "at 9:50 PM" or "at Jan 8th, 2027 9:50 PM" in message. It returns the zero time if
// there is none.
func parseResetTime(message string, now time.Time) time.Time {
	if match := regexp.MustCompile(`(?:after|in) ((?:[\d.]+[hms])+)\b`).FindStringSubmatch(message); match != nil {
		if delay, err := time.ParseDuration(match[1]); err == nil {
			return now.Add(delay)
		}
	}
	match := regexp.MustCompile(`at (?:(\w{3} \d+)\w\w, (\d{4}) )?(\d+:\d\d [AP]M)`).FindStringSubmatch(message)
	if match == nil {
		return time.Time{}
	}
	date := cmp.Or(strings.TrimSpace(match[1]+" "+match[2]), now.Format("Jan 2 2006"))
	resetTime, err := time.ParseInLocation("Jan 2 2006 3:04 PM", date+" "+match[3], now.Location())
	if err != nil {
		return time.Time{}
	}
	return resetTime.Add(time.Minute) // the seconds were truncated
}

// tokenCount is the usage object that several clients report.
type tokenCount struct {
	Input  int `json:"input_tokens"`
	Output int `json:"output_tokens"`
}
