// Package mcp serves a task directory to agents as Model Context Protocol tools.
package mcp

import (
	"context"
	"errors"
	"io"
	"os"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"taskboard/internal/arguments"
	"taskboard/internal/text"
	"taskboard/model"
	"taskboard/store"
)

// Instructions is the server's usage text for agents, sent in the initialize response.
const Instructions = `Keep your plan in the task tools. It is on disk, shared with other agents and with a user who watches it on a board.
Call task_list first: a plan may exist already, and it persists across restarts and context compaction.
Plan work of several steps with task_import, where blockedBy names what must finish first.
Then repeat: task_claim, always under the same name; do the work; task_complete, with a result that later tasks can use.
A claim gives you the task's notes and its blockers' results. Record your progress with task_note: after a restart, a claim returns the task that you were running, with those notes.
If only the user can decide something, use task_ask, and ask before you fail a task that a decision could save. If the work cannot be done, use task_update with status "failed" and a reason.`

// ReadOnlyInstructions replaces Instructions when the store is read-only.
const ReadOnlyInstructions = `The task tools show a plan that other agents work on. Read it with task_list and task_get; you cannot change it.`

// Serve handles MCP requests on stdin and stdout until EOF or until ctx is cancelled. Open s with SoleAgent, so that a
// new plan gets sequential ids from 1.
func Serve(ctx context.Context, s *store.Store, version string) error {
	return serve(ctx, s, version, os.Stdin, os.Stdout)
}

func serve(ctx context.Context, s *store.Store, version string, in io.Reader, out io.Writer) error {
	instructions := Instructions
	if s.Options().ReadOnly {
		instructions = ReadOnlyInstructions
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "taskboard", Version: version}, &sdk.ServerOptions{
		Instructions: instructions,
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})
	conn := newConnection(in, out)
	t := toolHandler{store: s, yieldCall: conn.yieldActiveCall}
	addReadTools(server, t)
	if !s.Options().ReadOnly {
		addWriteTools(server, t)
	}
	if err := server.Run(ctx, conn); err != nil && ctx.Err() == nil {
		return err
	}
	return nil
}

// addTool registers tool with an input schema derived from Args. The SDK's typed AddTool is not used: it rounds large
// numeric ids, and its errors do not describe the valid arguments.
func addTool[Args any](server *sdk.Server, tool sdk.Tool, handler func(context.Context, Args) (string, error)) {
	tool.InputSchema = arguments.BuildSchema[Args]()
	server.AddTool(&tool, func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		var response string
		args, err := arguments.Decode[Args](request.Params.Arguments)
		if err == nil {
			response, err = handler(ctx, args)
		}
		if err != nil {
			response = text.SanitizeLine(err.Error() + getRecoveryHint(err))
		}
		content := []sdk.Content{&sdk.TextContent{Text: response}}
		return &sdk.CallToolResult{Content: content, IsError: err != nil}, nil
	})
}

// getRecoveryHint returns a suffix for err's message that names the tool call that resolves it, or "".
func getRecoveryHint(err error) string {
	if unknownTaskErr, ok := errors.AsType[*model.UnknownTaskError](err); ok {
		if unknownTaskErr.SubjectMatchID != "" {
			return ". Call again with that id."
		}
		return ". Use an id that task_list gives, or in task_import a key of the same call."
	}
	if _, ok := errors.AsType[*model.BlockedError](err); ok {
		return ", so it is not ready. Claim a ready task with task_claim, or remove an incorrect dependency with removeBlockedBy."
	}
	if errors.Is(err, model.ErrNothingToClaim) {
		return ". Omit task_id to claim the next ready task."
	}
	validationErr, ok := errors.AsType[*model.ValidationError](err)
	switch {
	case ok && validationErr.Rule == model.NoCycles:
		return ". Check which task must finish first; if an existing dependency is incorrect, remove it with task_update's removeBlockedBy."
	case ok && validationErr.Rule == model.OwnerOnly:
		return ". Stop work on it, record your findings with task_note, and task_claim another."
	}
	return ""
}
