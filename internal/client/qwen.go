package client

import (
	"context"
	"crypto/rand"
	"net"
	"os"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"taskboard/internal/i18n"
)

const qwenSocketVariable = "QWEN_CODE_MESSAGING_SOCKET"

func newQwen() Client {
	return Client{
		Name:     "qwen",
		Title:    "Qwen Code",
		Program:  "qwen",
		Headless: newQwenHeadless(),
		Settings: Settings{
			ServerFiles:               []string{".qwen/settings.json"},
			ServersKey:                "mcpServers",
			AllowRule:                 "mcp__taskboard",
			InstructionFiles:          []string{"QWEN.md", sharedInstructionFile},
			HasInstructionFileSetting: true,
			ShowsServerInstructions:   true,
			NextStep:                  i18n.NextStepApproveServerAndHooks("Qwen Code"),
		},
		Hooks: &Hooks{
			File:              ".qwen/settings.json",
			Timeout:           5,
			Events:            listClaudeEvents(),
			CanWake:           func() bool { return os.Getenv(qwenSocketVariable) != "" },
			Wake:              wakeQwen,
			SessionIDVariable: "QWEN_CODE_SESSION_ID",
			mcpToolPrefix:     "mcp__taskboard__",
			tools: []toolClass{
				{WriteTool, []string{"write_file", "edit", "notebook_edit"}},
				{CommandTool, []string{"run_shell_command", "monitor"}},
				{TodoTool, []string{"todo_write"}},
				{QuestionTool, []string{"ask_user_question"}},
			},
		},
	}
}

// qwenFrame is one line of Qwen Code's messaging protocol.
type qwenFrame struct {
	Version  int    `json:"msgV"`
	Type     string `json:"type"`
	Token    string `json:"token,omitzero"`
	ID       string `json:"msgId,omitzero"`
	Priority string `json:"priority,omitzero"`
	Message  struct {
		Role    string `json:"role"`
		Content string `json:"content"`
	} `json:"message,omitzero"`
}

// wakeQwen sends text to the socket that the session exports to its hooks. The authentication token is read from the
// environment and is never stored.
func wakeQwen(ctx context.Context, _, text string) error {
	connection, err := new(net.Dialer).DialContext(ctx, "unix", os.Getenv(qwenSocketVariable))
	if err != nil {
		return err
	}
	defer connection.Close()
	encoder := jsontext.NewEncoder(connection, jsontext.AllowInvalidUTF8(true))
	if err := json.MarshalEncode(encoder, qwenFrame{Version: 1, Type: "auth", Token: os.Getenv("QWEN_CODE_MESSAGING_TOKEN")}); err != nil {
		return err
	}
	frame := qwenFrame{Version: 1, Type: "user", ID: rand.Text(), Priority: "next"}
	frame.Message.Role, frame.Message.Content = "user", text
	return json.MarshalEncode(encoder, frame)
}

func newQwenHeadless() *Headless {
	return &Headless{
		BuildArgs: func(args []string, invocation Invocation) []string {
			return slices.Concat(
				buildDefaultFlag(args, "--approval-mode auto-edit", "--yolo", "-y"),
				buildDefaultFlag(args, "--output-format stream-json", "-o"),
				buildOptionalFlag("--resume", invocation.SessionID),
				args)
		},
		HasCumulativeUsage: true,
		ProjectPaths: []string{
			".qwen/settings.json", ".qwen/.env", ".qwen/rules", ".qwen/agents", ".qwen/commands", ".qwen/skills", ".qwenignore",
			"QWEN.md", sharedInstructionFile,
		},
		RewrittenPaths: []string{".qwen/settings.json", ".qwen/settings.json.orig"},
		decodeEvent:    decodeClaudeStream,
	}
}
