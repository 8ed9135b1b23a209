package mcp

import (
	"fmt"
	"slices"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/store"
)

const retryHint = `To try it again, task_update with status "pending", then task_claim.`

// getNextStepHint returns the follow-up action for a task that the edit in receipt has just completed, failed or
// cancelled, or "".
func getNextStepHint(snapshot store.Snapshot, receipt store.Receipt) string {
	n := snapshot.Graph.Node(snapshot.Graph.ResolveSuccessor(receipt.Task))
	if n == nil || n.Task == nil {
		return ""
	}
	changesStatus := func(step model.Step) bool {
		return step.ID == n.ID && step.Before != nil && step.Before.Status != n.Task.Status
	}
	switch {
	case !slices.ContainsFunc(receipt.Steps, changesStatus):
		return ""
	case n.Task.Status == model.Failed:
		return formatFailureHint(n)
	case n.Task.Status == model.Cancelled && n.CountDependents() > 0:
		return "Next: to unblock its dependents, repeat the call with reconnect true; or cancel them too."
	case n.IsCompleted() && hasUnreadNotes(receipt, n.Task):
		return `Next: if that changes the work, reopen it: task_update with status "pending", then task_claim.`
	case isPlanFinished(snapshot):
		return "The plan is finished: no unfinished task is left."
	}
	return ""
}

func formatFailureHint(n *model.Node) string {
	hint := "Next: the user must resolve it, so task_claim another. " + retryHint
	if dependentIDs := formatMatchingIDs(n.Dependents, (*model.Node).IsUnfinished); dependentIDs != "" {
		return fmt.Sprintf("Note: this blocks %s\n%s", dependentIDs, hint)
	}
	return hint
}

// hasUnreadNotes reports whether receipt lists notes on task that its owner had not read before completing it.
func hasUnreadNotes(receipt store.Receipt, task *model.Task) bool {
	return slices.ContainsFunc(task.ParseNotes(), func(note model.TaskNote) bool {
		return slices.ContainsFunc(receipt.Notes, i18n.UnreadNote(note.Author, note.Text).Equal)
	})
}

// isPlanFinished reports whether every task is finished and no unreadable file could hold another task.
func isPlanFinished(snapshot store.Snapshot) bool {
	mayHideTask := func(fileErr model.FileError) bool { return fileErr.IsUnreadableTask() }
	return !snapshot.Graph.Unfinished() && !slices.ContainsFunc(snapshot.FileErrors, mayHideTask)
}
