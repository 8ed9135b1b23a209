package client

import (
	"cmp"
	"context"
	"os/exec"
	"slices"
	"strings"

	"taskboard/internal/i18n"
)

func newCodex() Client {
	return Client{
		Name:     "codex",
		Title:    "Codex",
		Program:  "codex",
		Headless: newCodexHeadless(),
		Settings: Settings{
			ServerFiles:             []string{".codex/config.toml"},
			ServersKey:              "mcp_servers",
			ApprovalKey:             "default_tools_approval_mode",
			ApprovalValue:           `"approve"`,
			InstructionFiles:        []string{"AGENTS.override.md", sharedInstructionFile},
			ShowsServerInstructions: true,
			NextStep:                i18n.NextStepTrustProjectAndHooks("Codex"),
		},
		Hooks: &Hooks{
			File:    ".codex/hooks.json",
			Timeout: 3,
			Events: []Subscription{
				{Name: "SessionStart", Kind: SessionStarted},
				{Name: "UserPromptSubmit", Kind: PromptSubmitted},
				{Name: "PreToolUse", Kind: ToolStarted},
				{Name: "PostToolUse", Kind: ToolFinished},
				{Name: "PermissionRequest", Kind: PermissionRequested},
				{Name: "Interrupt", Kind: TurnAborted},
				{Name: "Stop", Kind: TurnEnding},
				{Name: "SubagentStop", Kind: SubagentFinished},
				{Name: "SessionEnd", Kind: SessionEnded},
			},
			CanWake: func() bool {
				_, err := exec.LookPath("codex")
				return err == nil
			},
			Wake: func(ctx context.Context, sessionID, text string) error {
				return exec.CommandContext(ctx, "codex", "queue", "--thread="+sessionID, "--message="+text).Run()
			},
			IsWakeTextPublic:  true,
			DaemonArgument:    "--managed-daemon",
			SessionIDVariable: "CODEX_SESSION_ID",
			mcpToolPrefix:     "mcp__taskboard__",
			tools: []toolClass{
				{WriteTool, []string{"apply_patch"}},
				{CommandTool, []string{"Bash"}},
				{TodoTool, []string{"update_plan"}},
				{QuestionTool, []string{"request_user_input"}},
			},
		},
	}
}

func newCodexHeadless() *Headless {
	return &Headless{
		BuildArgs: func(args []string, invocation Invocation) []string {
			args = slices.Concat(
				buildDefaultFlag(args, "exec", "e"),
				args,
				buildDefaultFlag(args, "--sandbox workspace-write", "-s", "--full-auto", "--approve-for-me", "--yolo", "--dangerously-bypass-approvals-and-sandbox"),
				buildDefaultFlag(args, "--json"))
			if invocation.SessionID != "" {
				args = append(args, "resume", invocation.SessionID, "-")
			}
			return args
		},
		HasCumulativeUsage: true,
		ProjectPaths:       []string{".codex", ".agents/skills", "AGENTS.override.md", sharedInstructionFile},
		decodeEvent:        decodeCodexStream,
	}
}

// codexStreamEvent is a line of the output of codex exec --json.
type codexStreamEvent struct {
	Type     string     `json:"type"`
	ThreadID string     `json:"thread_id"`
	Usage    tokenCount `json:"usage"`
	Error    struct {
		Message string `json:"message"`
	} `json:"error"`
	Item struct {
		ID      string `json:"id"`
		Type    string `json:"type"`
		Status  string `json:"status"`
		Text    string `json:"text"`
		Tool    string `json:"tool"`
		Command string `json:"command"`
		Output  string `json:"aggregated_output"`
		Changes []struct {
			Path string `json:"path"`
		} `json:"changes"`
	} `json:"item"`
}

func decodeCodexStream(s *Stream, line []byte) {
	event, _ := unmarshalLeniently[codexStreamEvent](line)
	s.SessionID = cmp.Or(event.ThreadID, s.SessionID)
	switch item := event.Item; event.Type + " " + item.Type {
	case "turn.completed ":
		s.Usage = Usage{InputTokens: event.Usage.Input, OutputTokens: event.Usage.Output}
	case "turn.failed ":
		s.recordError(event.Error.Message, 0)
	case "item.completed agent_message":
		s.addText(item.Text)
	case "item.started mcp_tool_call":
		s.addToolCall(item.ID, item.Tool, toolArguments{})
	case "item.started command_execution":
		if _, script, hasShell := strings.Cut(item.Command, " -lc "); hasShell {
			item.Command = strings.TrimSuffix(strings.TrimPrefix(script, "'"), "'")
		}
		s.addToolCall(item.ID, "shell", toolArguments{Command: item.Command})
	case "item.completed command_execution":
		// Codex has no denial event, and any command may write files.
		if item.Status == "failed" && containsAny(item.Output, "denied by sandbox", "read-only file system", "operation not permitted") {
			s.DeniedWrites = append(s.DeniedWrites, s.callByID[item.ID])
		}
		s.WriteCount++
	case "item.completed file_change":
		for _, change := range item.Changes {
			s.addToolCall(item.ID, "apply_patch", toolArguments{FilePath: change.Path})
			if item.Status == "failed" {
				s.recordDenial(item.ID)
			}
		}
	}
}
