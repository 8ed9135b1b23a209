package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"taskboard/model"
)

func (t toolHandler) handleUpdate(ctx context.Context, a updateArgs) (string, error) {
	status := model.Status(a.Status)
	if a.Release && status != "" && status != model.Pending {
		return "", fmt.Errorf("release makes a task pending, so send it without status %s", status)
	}
	if a.Reconnect && status != model.Cancelled {
		return "", errors.New(`reconnect requires status "cancelled"; to remove one dependency, use removeBlockedBy`)
	}
	edits := model.Sequence{model.Amend{
		ID:          a.TaskID,
		Subject:     a.Subject,
		Description: a.Description,
		Priority:    a.Priority,
		Timeout:     a.Timeout,
		Retries:     a.Retries,
	}}
	// Add new blockers before removing old ones, so that the task is never ready in between.
	if len(a.AddBlockedBy) > 0 {
		edits = append(edits, model.Block{ID: a.TaskID, Blockers: a.AddBlockedBy})
	}
	if len(a.RemoveBlockedBy) > 0 {
		edits = append(edits, model.Unblock{ID: a.TaskID, Blockers: a.RemoveBlockedBy})
	}
	caller, transitionEdits := a.buildTransitionEdits()
	edits = append(edits, transitionEdits...)
	// Add dependents last, because a completed task cannot become a blocker until it is reopened.
	for _, dependent := range a.AddBlocks {
		edits = append(edits, model.Block{ID: dependent, Blockers: []model.ID{a.TaskID}})
	}
	return t.applyEdit(ctx, caller, edits, formatEditedTask)
}

// buildTransitionEdits returns the status and owner edits. For a fail, cancel or release, a.Owner is the caller's own
// name and is returned as caller.
func (a updateArgs) buildTransitionEdits() (caller string, edits model.Sequence) {
	status := model.Status(a.Status)
	switch {
	case status == model.Failed:
		return a.Owner.Text, model.Sequence{model.Fail{ID: a.TaskID, Reason: a.Reason}}
	case status == model.Cancelled:
		cancel := model.Cancel{ID: a.TaskID, Reason: a.Reason}
		if a.Reconnect {
			cancel.Dependents = model.Reconnect
		}
		return a.Owner.Text, model.Sequence{cancel}
	case a.Release:
		return a.Owner.Text, append(a.buildReasonNote(a.Owner.Text), model.Release{ID: a.TaskID})
	}
	edits = a.buildReasonNote("")
	if isRelease := a.Owner.IsBlank && status == model.Pending; isRelease || a.Owner.Text != "" {
		edits = append(edits, model.Assign{ID: a.TaskID, Owner: a.Owner.Text})
	}
	if status != "" {
		edits = append(edits, model.SetStatus{ID: a.TaskID, Status: status})
	}
	return "", edits
}

func (a updateArgs) buildReasonNote(author string) model.Sequence {
	if a.Reason == "" {
		return nil
	}
	return model.Sequence{model.AddNote{ID: a.TaskID, Author: cmp.Or(author, model.UnnamedAgent), Text: a.Reason}}
}
