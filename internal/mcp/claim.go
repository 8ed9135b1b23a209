package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"taskboard/internal/text"
	"taskboard/model"
	"taskboard/model/check"
	"taskboard/store"
)

func (t toolHandler) handleClaim(ctx context.Context, a claimArgs) (string, error) {
	var reply string
	request := newEditRequest(&reply, a.Owner, model.Claim{ID: a.TaskID, Resume: true}, formatClaimedTask)
	_, claimErr := t.store.Apply(ctx, request)
	if !errors.Is(claimErr, model.ErrNothingToClaim) {
		return reply, claimErr
	}
	if a.Wait > 0 {
		waitCtx, stop := t.startWait(ctx, a.Wait)
		defer stop()
		if _, err := t.store.ClaimWhenReady(waitCtx, request, a.TaskID); err == nil || ctx.Err() != nil {
			return reply, err
		}
		// Whatever ended the wait, retry once without waiting to report the current state.
		a.Wait = 0
		return t.handleClaim(ctx, a)
	}
	err := t.store.Read(func(snapshot store.Snapshot) error {
		if a.TaskID != "" {
			return explainClaimError(snapshot, a.TaskID, claimErr)
		}
		// Having no ready task is a normal result, not a tool error.
		reply = strings.Join(slices.Concat(explainEmptyClaim(snapshot), formatOverview(snapshot)), "\n")
		return nil
	})
	return reply, err
}

func formatClaimedTask(g *model.Graph, receipt store.Receipt) []string {
	task := g.Task(receipt.Task)
	if task == nil {
		return nil
	}
	lines := []string{formatTaskJSON(g, g.Node(task.ID))}
	startsTask := func(step model.Step) bool { return step.ID == task.ID && !step.Before.IsInProgressBy(task.Owner) }
	if !slices.ContainsFunc(receipt.Steps, startsTask) {
		lines = append(lines, "Note: it was already in progress under your name. To start a second task, pass its task_id.")
	}
	return lines
}

// explainClaimError returns an error with retry instructions if the task requestedID has failed, because no claim can
// make it ready. Otherwise it returns claimErr.
func explainClaimError(snapshot store.Snapshot, requestedID model.ID, claimErr error) error {
	id, err := snapshot.Graph.FindTaskID(requestedID, snapshot.FileErrors)
	if err != nil || snapshot.Graph.Task(id).Status != model.Failed {
		return claimErr
	}
	return errors.New(formatFailure(snapshot.Graph.Task(id)))
}

// formatFailure describes a failed task by its failure reason or, if one is more recent, the user's answer.
func formatFailure(task *model.Task) string {
	answer, isAnswered := task.FindAnswer()
	if isAnswered && task.FindLatestNote(model.FailureNote, model.AnswerNote).Kind == model.AnswerNote {
		return fmt.Sprintf("Task %s has failed, and %s answered: %q. %s", task.ID, answer.Author, truncateLine(answer.Text), retryHint)
	}
	if reason := task.FindLatestNote(model.FailureNote, model.ReopenedNote); reason.Kind == model.FailureNote {
		return fmt.Sprintf("Task %s has failed: %q. %s", task.ID, truncateLine(reason.Text), retryHint)
	}
	return fmt.Sprintf("Task %s has failed. %s", task.ID, retryHint)
}

// explainEmptyClaim returns the reason that no task could be claimed, followed by suggested actions.
func explainEmptyClaim(snapshot store.Snapshot) []string {
	nodes := snapshot.Graph.Nodes()
	var suggestions []string
	for _, n := range nodes {
		switch task := n.Task; {
		case len(suggestions) == maxListedCount:
		case task.Status == model.Failed:
			suggestions = append(suggestions, text.SanitizeLine(formatFailure(task)))
		case n.IsReady() && task.Owner != "":
			const reservedFormat = "Task %s is ready, but assigned to %s. If they will not start it, release it: task_update with release true and no owner."
			suggestions = append(suggestions, text.SanitizeLine(fmt.Sprintf(reservedFormat, n.ID, task.Owner)))
		}
	}
	stallCause := check.FindStallCause(snapshot.Graph, snapshot.Format.Rules(), snapshot.FileErrors, nodes)
	reason := "Nothing to claim now."
	switch {
	case isPlanFinished(snapshot):
		reason = "Nothing to claim: no unfinished task is left."
	case slices.ContainsFunc(nodes, func(n *model.Node) bool { return n.Task.Status == model.InProgress }):
		reason = "Nothing to claim now: others are still working. A claim with a wait returns as soon as a task is ready."
	case stallCause != nil && !stallCause.RootFailed:
		reason = "Nothing to claim without intervention: " + text.SanitizeLine(stallCause.Reason.String())
	}
	return append([]string{reason}, suggestions...)
}
