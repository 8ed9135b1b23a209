package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"taskboard/store"
)

// toolHandler implements the tool calls on a task directory. It is stateless.
type toolHandler struct {
	store *store.Store
	// yieldCall lets later calls run while the current one waits. The wait must end when the returned context is done.
	yieldCall func() context.Context
}

func addReadTools(server *sdk.Server, t toolHandler) {
	readOnlyHints := &sdk.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)}

	addTool(server, sdk.Tool{
		Name:        "task_list",
		Annotations: readOnlyHints,
		Description: "List the plan, one line per task: [ ] pending, [>] in progress, [x] done, [!] failed or [-] cancelled, then id, subject, @owner and blockers. " +
			"Call it at the start and after a restart.",
	}, t.handleList)
	addTool(server, sdk.Tool{
		Name:        "task_get",
		Annotations: readOnlyHints,
		Description: "Read one task as JSON: its description with notes and answers, what it is waitingOn, its blockers' results, and what it blocks.",
	}, t.handleGet)
}

func addWriteTools(server *sdk.Server, t toolHandler) {
	additiveHints := &sdk.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)}
	destructiveHints := &sdk.ToolAnnotations{DestructiveHint: new(true), OpenWorldHint: new(false)}

	addTool(server, sdk.Tool{
		Name:        "task_import",
		Annotations: additiveHints,
		Description: "Add a whole plan at once, or none of it, and get the ids. Make a task for each result that can be checked, " +
			"and name only real prerequisites.",
	}, t.handleImport)
	addTool(server, sdk.Tool{
		Name:        "task_create",
		Annotations: additiveHints,
		Description: "Add one pending task and get its id.",
	}, t.handleCreate)
	addTool(server, sdk.Tool{
		Name:        "task_claim",
		Annotations: additiveHints,
		Description: "Start a ready task as its only owner, and get its details and its blockers' results. " +
			"Without task_id you get the one that you are running, as after a restart; else one assigned to you; " +
			"else the highest priority, then the one with the most dependents.",
	}, t.handleClaim)
	addTool(server, sdk.Tool{
		Name:        "task_complete",
		Annotations: additiveHints,
		Description: "Mark a task completed once the work is done and checked, never before: this unblocks its dependents.",
	}, t.handleComplete)
	addTool(server, sdk.Tool{
		Name:        "task_update",
		Annotations: destructiveHints,
		Description: "Fail, cancel, release or change a task. Send only what should change. " +
			"To start and finish, use task_claim and task_complete.",
	}, t.handleUpdate)
	addTool(server, sdk.Tool{
		Name:        "task_ask",
		Annotations: additiveHints,
		Description: "Ask the user what only they can decide. The task stays yours. " +
			"For an answer that has not come yet, call again with the same text; that does not ask twice.",
	}, t.handleAsk)
	addTool(server, sdk.Tool{
		Name:        "task_note",
		Annotations: additiveHints,
		Description: "Append a signed note to a task, for the user and whoever claims it next.",
	}, t.handleNote)
	addTool(server, sdk.Tool{
		Name:        "task_add_dependency",
		Annotations: additiveHints,
		Description: "Make blocks_id wait for task_id. A cycle is refused.",
	}, t.handleAddDependency)
}
