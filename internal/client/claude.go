package client

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"taskboard/internal/i18n"
)

func newClaude() Client {
	return Client{
		Name:     "claude",
		Title:    "Claude Code",
		Program:  "claude",
		Headless: newClaudeHeadless(),
		Settings: Settings{
			ServerFiles:             []string{".mcp.json"},
			ServersKey:              "mcpServers",
			AllowRule:               "mcp__taskboard",
			InstructionFiles:        []string{"CLAUDE.md", ".claude/CLAUDE.md"},
			ShowsServerInstructions: true,
			NextStep:                i18n.NextStepApproveServer("Claude Code"),
		},
		Hooks: &Hooks{
			File:       ".claude/settings.local.json",
			Timeout:    5,
			Events:     listClaudeEvents(),
			WaitEvents: []string{"SessionStart", "UserPromptSubmit", "Stop"},
			// A headless process does not exit while a background hook runs.
			CanWake:           func() bool { return os.Getenv("CLAUDE_CODE_ENTRYPOINT") == "cli" },
			PollEvent:         pollClaudeStatus,
			SessionIDVariable: "CLAUDE_CODE_SESSION_ID",
			FindOwnTaskDir:    findClaudeTaskDir,
			StartOwnTaskHint:  "TaskUpdate",
			mcpToolPrefix:     "mcp__taskboard__",
			tools: []toolClass{
				{WriteTool, []string{"Write", "Edit", "MultiEdit", "NotebookEdit"}},
				{CommandTool, []string{"Bash", "PowerShell", "Monitor"}},
				{OwnTaskTool, []string{"TaskUpdate"}},
				{TodoTool, []string{"TodoWrite"}},
				{QuestionTool, []string{"AskUserQuestion"}},
			},
			adjustEvent: func(event *Event, wire *wireEvent) {
				if event.Kind == PromptSubmitted && strings.HasPrefix(wire.Prompt, "<task-notification>") {
					event.Kind = TurnStarted
				}
			},
		},
	}
}

// listClaudeEvents returns the hook subscriptions of Claude Code, whose event names Qwen Code also uses.
func listClaudeEvents() []Subscription {
	return []Subscription{
		{Name: "SessionStart", Kind: SessionStarted},
		{Name: "UserPromptSubmit", Kind: PromptSubmitted},
		{Name: "PreToolUse", Kind: ToolStarted},
		{Name: "PostToolUse", Kind: ToolFinished},
		{Name: "PostToolUseFailure", Kind: ToolFinished},
		{Name: "PermissionRequest", Kind: PermissionRequested},
		{Name: "Notification", Matcher: "idle_prompt"},
		{Name: "Stop", Kind: TurnEnding},
		{Name: "StopFailure", Kind: TurnAborted},
		{Name: "SubagentStop", Kind: SubagentFinished},
		{Name: "SessionEnd", Kind: SessionEnded},
	}
}

func getClaudeConfigDir() string {
	home, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
}

// pollClaudeStatus reads the status file of the Claude Code process pid to detect an interrupt or a granted permission,
// for which it runs no hook.
func pollClaudeStatus(pid int) (EventKind, time.Time) {
	raw, _ := os.ReadFile(filepath.Join(getClaudeConfigDir(), "sessions", strconv.Itoa(pid)+".json"))
	session, _ := unmarshalLeniently[struct {
		Status          string `json:"status"`
		UpdatedAtMillis int64  `json:"statusUpdatedAt"`
	}](raw)
	kindByStatus := map[string]EventKind{"idle": TurnAborted, "busy": PermissionAnswered}
	return kindByStatus[session.Status], time.UnixMilli(session.UpdatedAtMillis)
}

func findClaudeTaskDir(sessionID string) string {
	return filepath.Join(getClaudeConfigDir(), "tasks", filepath.Base(cmp.Or(os.Getenv("CLAUDE_CODE_TASK_LIST_ID"), sessionID)))
}

func newClaudeHeadless() *Headless {
	return &Headless{
		BuildArgs: func(args []string, invocation Invocation) []string {
			addedFlags := slices.Concat(
				buildDefaultFlag(args, "-p", "--print"),
				buildDefaultFlag(args, "--permission-mode acceptEdits", "--dangerously-skip-permissions"),
				buildDefaultFlag(args, "--output-format stream-json --verbose"),
				buildOptionalFlag("--resume", invocation.SessionID))
			// These characters would terminate the permission rule, or make it match other commands.
			if command := invocation.AllowedCommand; command != "" && !strings.ContainsAny(command, "(),*") {
				addedFlags = append(addedFlags, "--allowedTools", "Bash("+command+")")
			}
			return slices.Concat(args, addedFlags)
		},
		ResumesInAnyDir:    true,
		HasCumulativeUsage: true,
		ProjectPaths: []string{
			".claude/settings.json", ".claude/settings.local.json", ".claude/CLAUDE.md", ".claude/rules", ".claude/agents",
			".claude/commands", ".claude/skills", ".claude/hooks", ".mcp.json", "CLAUDE.md", "CLAUDE.local.md", sharedInstructionFile,
		},
		decodeEvent: decodeClaudeStream,
	}
}

// claudeStreamEvent is a line of the stream-json output of Claude Code and Qwen Code.
type claudeStreamEvent struct {
	Type      string `json:"type"`
	SessionID string `json:"session_id"`
	Message   struct {
		Model   string `json:"model"`
		Content []struct {
			Type      string         `json:"type"`
			Text      string         `json:"text"`
			ID        string         `json:"id"`
			Name      string         `json:"name"`
			Input     toolArguments  `json:"input"`
			ToolUseID string         `json:"tool_use_id"`
			IsError   bool           `json:"is_error"`
			Content   jsontext.Value `json:"content"`
		} `json:"content"`
	} `json:"message"`
	RateLimit struct {
		Status   string `json:"status"`
		ResetsAt int64  `json:"resetsAt"`
	} `json:"rate_limit_info"`

	Subtype    string `json:"subtype"`
	Result     string `json:"result"`
	IsError    bool   `json:"is_error"`
	HTTPStatus int    `json:"api_error_status"`
	Error      struct {
		Message string `json:"message"`
	} `json:"error"`
	Denials []struct {
		ToolUseID string `json:"tool_use_id"`
	} `json:"permission_denials"`
	CostUSD float64    `json:"total_cost_usd"`
	Usage   tokenCount `json:"usage"`
	// UsageByModel, unlike Usage, is cumulative in Claude Code.
	UsageByModel map[string]struct {
		Input      int `json:"inputTokens"`
		CacheRead  int `json:"cacheReadInputTokens"`
		CacheWrite int `json:"cacheCreationInputTokens"`
		Output     int `json:"outputTokens"`
	} `json:"modelUsage"`
}

func decodeClaudeStream(s *Stream, line []byte) {
	event, _ := unmarshalLeniently[claudeStreamEvent](line)
	s.SessionID = cmp.Or(event.SessionID, s.SessionID)
	for _, block := range event.Message.Content {
		switch {
		case block.Type == "text" && event.Type == "assistant" && event.Message.Model != "<synthetic>":
			s.addText(block.Text)
		case block.Type == "tool_use":
			s.addToolCall(block.ID, block.Name, block.Input)
		case block.IsError:
			s.recordCallError(block.ToolUseID, string(block.Content))
		}
	}
	if event.RateLimit.Status == "rejected" && event.RateLimit.ResetsAt > 0 {
		s.ResetTime = time.Unix(event.RateLimit.ResetsAt, 0)
	}
	if event.Type != "result" {
		return
	}
	for _, denial := range event.Denials {
		s.recordDenial(denial.ToolUseID)
	}
	if event.IsError {
		s.IsLimited = !s.ResetTime.IsZero()
		s.recordError(cmp.Or(event.Error.Message, event.Result, event.Subtype), event.HTTPStatus)
	} else if event.Result != s.FinalText {
		s.addText(event.Result)
	}
	s.Usage = Usage{CostUSD: event.CostUSD}
	if event.UsageByModel == nil {
		s.Usage.InputTokens, s.Usage.OutputTokens = event.Usage.Input, event.Usage.Output
	}
	for _, usage := range event.UsageByModel {
		s.Usage.InputTokens += usage.Input + usage.CacheRead + usage.CacheWrite
		s.Usage.OutputTokens += usage.Output
	}
}
