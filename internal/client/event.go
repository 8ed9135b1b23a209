package client

// EventKind is the client-independent meaning of a hook event.
type EventKind uint8

// The EventKind values. Ignored is an event that taskboard does not handle.
const (
	Ignored EventKind = iota
	SessionStarted
	// SessionCleared starts a session that replaces another in the same process, as /clear does.
	SessionCleared
	SessionResumed
	Compacted
	// PromptSubmitted starts a turn initiated by the user, and TurnStarted starts a turn initiated by the client.
	PromptSubmitted
	TurnStarted
	ToolStarted
	ToolFinished
	PermissionRequested
	PermissionAnswered
	// TurnEnding accepts Reply.Continuation. TurnAborted, which follows an interrupt or an API error, does not.
	TurnEnding
	TurnAborted
	SubagentFinished
	SessionEnded
)

// Event is a decoded hook event. It holds no prompt, file contents or command arguments.
type Event struct {
	Kind EventKind
	// Name is the client's name for the event, which a reply must repeat.
	Name      string
	SessionID string
	// SubagentID is empty for an event of the main agent.
	SubagentID string
	// WorkingDir is the base of relative paths in Tool.
	WorkingDir string
	// Tool is the zero value if the event has no tool name.
	Tool Tool
	// TaskboardOutput is the JSON result of a finished TaskboardTool call.
	TaskboardOutput []byte
	// AcceptsContext is true if the client passes Reply.Context to the model.
	AcceptsContext bool
}

// ToolKind classifies a tool by its effect.
type ToolKind uint8

// The ToolKind values.
const (
	// OtherTool is a read-only or unrecognized tool.
	OtherTool ToolKind = iota
	WriteTool
	CommandTool
	// TaskboardTool is one of taskboard's MCP tools, or a shell command that only runs taskboard.
	TaskboardTool
	// OwnTaskTool updates a task in the client's built-in task directory.
	OwnTaskTool
	// TodoTool replaces the client's to-do list.
	TodoTool
	// QuestionTool waits for the user's answer.
	QuestionTool
	// UnmarkedSubagentTool runs a subagent whose events have no SubagentID.
	UnmarkedSubagentTool
)

// Tool describes one tool call.
type Tool struct {
	Name string
	Kind ToolKind
	// Path is the file that the call reads or writes, and Program is the first program of a shell command.
	Path, Program string
	WrittenPaths  []string
	// Claim is non-nil if the call can start a task or, for an OwnTaskTool, change its status or owner.
	Claim *Claim
	// Steps is the new to-do list of a TodoTool.
	Steps []Step
}

// Claim holds the arguments of a call that can start a task. Owner and TaskID may be empty.
type Claim struct{ Owner, TaskID string }

// Step is an item of a client's to-do list.
type Step struct {
	Text   string     `json:"text"`
	Status StepStatus `json:"status"`
}

// IsFinished reports whether the step is completed or cancelled.
func (s Step) IsFinished() bool { return s.Status == StepCompleted || s.Status == StepCancelled }

// StepStatus is the status of a Step. All clients use the same values.
type StepStatus string

// The StepStatus values.
const (
	StepPending    StepStatus = "pending"
	StepInProgress StepStatus = "in_progress"
	StepCompleted  StepStatus = "completed"
	StepCancelled  StepStatus = "cancelled"
)

// Reply is the response to an Event. At most one field is set, and none can grant a permission.
type Reply struct {
	// Context is text that the client appends to the language model's context.
	Context string
	// Denial is the reason for rejecting the call of a ToolStarted event.
	Denial string
	// Continuation is the prompt with which a TurnEnding event continues the turn.
	Continuation string
}
