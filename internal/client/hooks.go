package client

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// MaxEventSize is the size in bytes above which an event is dropped.
const MaxEventSize = 8 << 20

// WakeExitStatus is the exit status of `hook --wait` after it has printed text that must start a turn. No error path
// and no earlier release uses this status.
const WakeExitStatus = 75

var errEventTooLarge = errors.New("hook event exceeds MaxEventSize")

// Hooks describes a client's hook protocol.
type Hooks struct {
	// File is the JSON settings file that lists the hooks or, if Plugin is set, the path to which Plugin is written.
	File string
	// Plugin is the source code of a plugin that runs the hook command.
	Plugin string
	// Events lists the events that taskboard subscribes to.
	Events []Subscription
	// Timeout is the hook's timeout, in the client's unit.
	Timeout int

	// WaitEvents are the events at which the client itself starts `hook --wait` in the background.
	WaitEvents []string
	// CanWake reports, based on the hook's environment, whether the session can be woken. It is nil if the client has
	// no wake mechanism.
	CanWake func() bool
	// Wake starts a turn of the session sessionID with text. If it is nil, `hook --wait` prints text and exits with
	// WakeExitStatus.
	Wake func(ctx context.Context, sessionID, text string) error
	// IsWakeTextPublic is true if Wake passes text as a process argument, which other users can read.
	IsWakeTextPublic bool

	// PollEvent, if non-nil, reads the status that the client process pid publishes, to detect events for which the
	// client runs no hook. It returns the corresponding EventKind, or Ignored, and the time of the status change.
	PollEvent func(pid int) (EventKind, time.Time)

	// DaemonArgument, if not empty, is an argument of the client's shared daemon, which runs the hooks of all terminals.
	DaemonArgument string
	// SessionIDVariable is an environment variable that the client sets in the agent's shell. Its value is the session
	// id if the client exports that.
	SessionIDVariable string
	// FindOwnTaskDir returns the client's built-in task directory for sessionID. It is nil if the client has none.
	FindOwnTaskDir func(sessionID string) string
	// StartOwnTaskHint is the name of the tool that starts a task in the built-in task directory.
	StartOwnTaskHint string

	// mcpToolPrefix precedes the names of taskboard's MCP tools.
	mcpToolPrefix string
	tools         []toolClass
	// deniesWithDecision is true if a denial is a top-level "decision", and not a "permissionDecision".
	deniesWithDecision bool
	// adjustEvent, if non-nil, applies client-specific corrections to a decoded event.
	adjustEvent func(*Event, *wireEvent)
}

// Subscription maps one of a client's events to its EventKind.
type Subscription struct {
	Name string
	Kind EventKind
	// Matcher, if not empty, restricts the events for which the client runs the hook.
	Matcher string
}

// toolClass maps the tool names in names to kind.
type toolClass struct {
	kind  ToolKind
	names []string
}

// wireEvent is the JSON object that a hook reads.
type wireEvent struct {
	Name             string         `json:"hook_event_name"`
	SessionID        string         `json:"session_id"`
	AgentID          string         `json:"agent_id"`
	WorkingDir       string         `json:"cwd"`
	Source           string         `json:"source"`
	Prompt           string         `json:"prompt"`
	NotificationType string         `json:"notification_type"`
	ToolName         string         `json:"tool_name"`
	ToolInput        jsontext.Value `json:"tool_input"`
	ToolResponse     jsontext.Value `json:"tool_response"`
}

// unmarshalLeniently decodes the JSON in raw. It accepts duplicate names and unpaired surrogates, which a model's
// arguments can contain.
func unmarshalLeniently[T any](raw []byte) (value T, err error) {
	err = json.Unmarshal(raw, &value, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true),
		jsonv1.ReportErrorsWithLegacySemantics(true)) // a value of the wrong type does not stop the decoding
	return value, err
}

// ReadEvent decodes the event in input.
func (h *Hooks) ReadEvent(input io.Reader) (Event, error) {
	raw, err := io.ReadAll(io.LimitReader(input, MaxEventSize+1))
	if len(raw) > MaxEventSize {
		return Event{}, errEventTooLarge
	}
	wire, decodeErr := unmarshalLeniently[wireEvent](raw)
	index := slices.IndexFunc(h.Events, func(s Subscription) bool { return s.Name == wire.Name })
	if err = cmp.Or(err, decodeErr); err != nil || index < 0 || wire.SessionID == "" {
		return Event{}, err
	}
	event := Event{
		Kind:       h.Events[index].Kind,
		Name:       wire.Name,
		SessionID:  wire.SessionID,
		SubagentID: wire.AgentID,
		WorkingDir: wire.WorkingDir,
		Tool:       h.decodeTool(wire.ToolName, wire.ToolInput),
	}
	if event.Tool.Kind == TaskboardTool {
		event.TaskboardOutput = wire.ToolResponse
	}
	event.AcceptsContext = slices.Contains([]EventKind{SessionStarted, PromptSubmitted, ToolFinished}, event.Kind)
	switch {
	case event.Kind == SessionStarted && wire.Source == "clear":
		event.Kind = SessionCleared
	case event.Kind == SessionStarted && wire.Source == "resume":
		event.Kind = SessionResumed
	case event.Kind == SessionStarted && wire.Source == "compact":
		event.Kind = Compacted
	case wire.NotificationType == "idle_prompt":
		event.Kind = TurnAborted
	}
	if h.adjustEvent != nil {
		h.adjustEvent(&event, &wire)
	}
	return event, nil
}

// wireReply is the JSON object that a hook prints.
type wireReply struct {
	Decision string `json:"decision,omitzero"`
	Reason   string `json:"reason,omitzero"`
	Output   struct {
		EventName        string `json:"hookEventName"`
		Context          string `json:"additionalContext,omitzero"`
		Permission       string `json:"permissionDecision,omitzero"`
		PermissionReason string `json:"permissionDecisionReason,omitzero"`
	} `json:"hookSpecificOutput,omitzero"`
}

// WriteReply writes reply, the response to event, to output. It writes nothing for the zero Reply.
func (h *Hooks) WriteReply(output io.Writer, event Event, reply Reply) error {
	var wire wireReply
	switch {
	case reply.Continuation != "":
		wire.Decision, wire.Reason = "block", reply.Continuation
	case reply.Denial != "" && h.deniesWithDecision:
		wire.Decision, wire.Reason = "deny", reply.Denial
	case reply.Denial != "":
		wire.Output.EventName, wire.Output.Permission, wire.Output.PermissionReason = event.Name, "deny", reply.Denial
	case reply.Context != "":
		wire.Output.EventName, wire.Output.Context = event.Name, reply.Context
	default:
		return nil
	}
	return json.MarshalWrite(output, wire, jsontext.AllowInvalidUTF8(true))
}

// WriteEventHeader writes the name and session id of event to output. These are the only fields that `hook --wait`
// reads.
func WriteEventHeader(output io.Writer, event Event) error {
	return json.MarshalWrite(output, wireEvent{Name: event.Name, SessionID: event.SessionID})
}
