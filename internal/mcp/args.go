package mcp

import (
	"taskboard/internal/arguments"
	"taskboard/model"
)

type createArgs struct {
	Subject     string         `json:"subject" jsonschema:"A short imperative title."`
	Description string         `json:"description,omitzero" jsonschema:"What an agent with no other context needs, and how to tell that it is done."`
	BlockedBy   []model.ID     `json:"blockedBy,omitzero" jsonschema:"Ids of tasks that must complete first."`
	Owner       string         `json:"owner,omitzero" jsonschema:"The agent to assign it to."`
	Priority    model.Priority `json:"priority,omitzero" jsonschema:"Higher is claimed first."`
	Timeout     model.Duration `json:"timeout,omitzero" jsonschema:"How long it may run, such as '30m'."`
	Retries     int            `json:"retries,omitzero" jsonschema:"Maximum retries after a failure or timeout."`
}

type updateArgs struct {
	TaskID          model.ID            `json:"task_id" jsonschema:"Its id."`
	Status          arguments.Status    `json:"status,omitzero" jsonschema:"failed uses a retry and releases it; with none left it waits for the user. pending reopens or retries it: same owner, no retry used. cancelled leaves its dependents blocked."`
	Release         bool                `json:"release,omitzero" jsonschema:"True resets it to pending, with no owner."`
	Reconnect       bool                `json:"reconnect,omitzero" jsonschema:"With cancelled: its dependents wait for its blockers instead."`
	Reason          string              `json:"reason,omitzero" jsonschema:"Why it failed, is cancelled or is released."`
	Owner           arguments.Clearable `json:"owner,omitzero" jsonschema:"With failed, cancelled or release: your name; the call fails if the owner differs. Otherwise the new owner."`
	Subject         *string             `json:"subject,omitzero" jsonschema:"The new title."`
	Description     *string             `json:"description,omitzero" jsonschema:"Replaces it; notes are kept. To add, use task_note."`
	AddBlockedBy    []model.ID          `json:"addBlockedBy,omitzero" jsonschema:"Ids that must complete before this one."`
	AddBlocks       []model.ID          `json:"addBlocks,omitzero" jsonschema:"Ids that must wait for this one."`
	RemoveBlockedBy []model.ID          `json:"removeBlockedBy,omitzero" jsonschema:"Ids to stop waiting for."`
	Priority        *model.Priority     `json:"priority,omitzero" jsonschema:"Higher is claimed first."`
	Timeout         *model.Duration     `json:"timeout,omitzero" jsonschema:"Such as '30m', or '0' for none."`
	Retries         *int                `json:"retries,omitzero" jsonschema:"As in task_create."`
}

type getArgs struct {
	TaskID model.ID `json:"task_id" jsonschema:"Its id."`
}

type completeArgs struct {
	TaskID model.ID `json:"task_id" jsonschema:"Its id."`
	Owner  string   `json:"owner,omitzero" jsonschema:"Your name; the call fails if the owner differs."`
	Result string   `json:"result,omitzero" jsonschema:"What you made and where. Passed to agents that claim its dependents."`
}

type listArgs struct {
	Status arguments.Status `json:"status,omitzero" jsonschema:"Only this status."`
	Owner  string           `json:"owner,omitzero" jsonschema:"Only this owner's."`
	Ready  bool             `json:"ready,omitzero" jsonschema:"Only those that can start now."`
	Query  string           `json:"query,omitzero" jsonschema:"Words that must all be in the task. Also is:blocked, is:unowned."`
	Limit  int              `json:"limit,omitzero" jsonschema:"Page size: 100 by default, at most 1000."`
	After  model.ID         `json:"after,omitzero" jsonschema:"The last id of the previous page."`
}

type dependencyArgs struct {
	TaskID   model.ID `json:"task_id" jsonschema:"The task that must finish first."`
	BlocksID model.ID `json:"blocks_id" jsonschema:"The task that must wait."`
}

type claimArgs struct {
	Owner  string   `json:"owner" jsonschema:"Your name: the same in every call, and no other agent's."`
	TaskID model.ID `json:"task_id,omitzero" jsonschema:"One particular task."`
	Wait   int      `json:"wait,omitzero" jsonschema:"Seconds to wait for a task, at most 50."`
}

type noteArgs struct {
	TaskID model.ID `json:"task_id" jsonschema:"Its id."`
	Text   string   `json:"text" jsonschema:"The note."`
	Author string   `json:"author,omitzero" jsonschema:"Your name."`
}

type askArgs struct {
	TaskID model.ID `json:"task_id" jsonschema:"Its id."`
	Text   string   `json:"text" jsonschema:"The question."`
	Wait   int      `json:"wait,omitzero" jsonschema:"Seconds to wait for the answer, at most 50."`
	Owner  string   `json:"owner,omitzero" jsonschema:"Your name."`
}
