package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"taskboard/internal/arguments"
	"taskboard/internal/text"
	"taskboard/model"
	"taskboard/store"
)

// taskFormatter returns the reply lines that describe the tasks an edit affected.
type taskFormatter func(*model.Graph, store.Receipt) []string

// applyEdit applies edit as the agent actorName and returns the reply text.
func (t toolHandler) applyEdit(ctx context.Context, actorName string, edit model.Edit, formatTasks taskFormatter) (string, error) {
	var reply string
	_, err := t.store.Apply(ctx, newEditRequest(&reply, actorName, edit, formatTasks))
	return reply, err
}

// newEditRequest returns a request that stores its reply text in *reply after the commit. Every reply has the same
// sections: summary, affected tasks, newly ready tasks, notes, and the next step.
func newEditRequest(reply *string, actorName string, edit model.Edit, formatTasks taskFormatter) store.Request {
	return store.Request{
		Edit:  edit,
		Actor: model.Actor{Name: model.NormalizeOwner(actorName), Agent: true},
		AfterCommit: func(snapshot store.Snapshot, receipt store.Receipt) {
			lines := append([]string{formatHeadline(receipt)}, formatTasks(snapshot.Graph, receipt)...)
			unblockedIDs := slices.DeleteFunc(slices.Clone(receipt.UnblockedIDs), func(id model.ID) bool { return id == receipt.Task })
			if len(unblockedIDs) > 0 {
				lines = append(lines, "Now ready:")
				lines = append(lines, formatTaskLines(snapshot.Graph, unblockedIDs)...)
			}
			for _, note := range receipt.Notes {
				lines = append(lines, "Note: "+text.SanitizeLine(note.String()))
			}
			if hint := getNextStepHint(snapshot, receipt); hint != "" {
				lines = append(lines, hint)
			}
			*reply = strings.Join(lines, "\n")
		},
	}
}

// formatHeadline returns the first reply line. For several new tasks it omits the ids, which the task lines list.
func formatHeadline(receipt store.Receipt) string {
	if len(receipt.AddedIDs) > 1 {
		return fmt.Sprintf("%d tasks added; from now on use their ids", len(receipt.AddedIDs))
	}
	return text.SanitizeLine(receipt.Summary)
}

func formatEditedTask(g *model.Graph, receipt store.Receipt) []string {
	return formatTaskLines(g, []model.ID{g.ResolveSuccessor(receipt.Task)})
}

const truncationNotice = "and more; see task_list"

func formatTaskLines(g *model.Graph, ids []model.ID) (lines []string) {
	for i, id := range ids {
		if i == maxListedCount {
			return append(lines, truncationNotice)
		}
		if g.Task(id) != nil {
			lines = append(lines, formatTaskLine(g.Node(id)))
		}
	}
	return lines
}

func (t toolHandler) handleCreate(ctx context.Context, a createArgs) (string, error) {
	edit := model.Create{
		Subject:     a.Subject,
		Description: a.Description,
		BlockedBy:   a.BlockedBy,
		Owner:       a.Owner,
		Priority:    a.Priority,
		Timeout:     a.Timeout,
		Retries:     a.Retries,
	}
	return t.applyEdit(ctx, "", edit, formatEditedTask)
}

func (t toolHandler) handleImport(ctx context.Context, plan arguments.Plan) (string, error) {
	edit, err := plan.ToImport()
	if err != nil {
		return "", err
	}
	return t.applyEdit(ctx, "", edit, func(g *model.Graph, receipt store.Receipt) []string {
		var lines, keyIDPairs []string
		for i, id := range receipt.AddedIDs {
			switch key := edit[i].Key; {
			case i >= maxListedCount || g.Task(id) == nil:
				if key != "" {
					keyIDPairs = append(keyIDPairs, key+"="+string(id))
				}
			case key == "":
				lines = append(lines, formatTaskLine(g.Node(id)))
			default:
				lines = append(lines, formatTaskLine(g.Node(id))+text.SanitizeLine(" (key "+key+")"))
			}
		}
		if len(lines) < len(receipt.AddedIDs) {
			lines = append(lines, truncationNotice)
		}
		if len(keyIDPairs) > 0 {
			lines = append(lines, text.SanitizeLine("Their keys and ids: "+strings.Join(keyIDPairs, ", ")))
		}
		return lines
	})
}

func (t toolHandler) handleComplete(ctx context.Context, a completeArgs) (string, error) {
	return t.applyEdit(ctx, a.Owner, model.SetStatus{ID: a.TaskID, Status: model.Completed, Result: a.Result}, formatEditedTask)
}

func (t toolHandler) handleAddDependency(ctx context.Context, a dependencyArgs) (string, error) {
	return t.applyEdit(ctx, "", model.Block{ID: a.BlocksID, Blockers: []model.ID{a.TaskID}}, formatEditedTask)
}

func (t toolHandler) handleNote(ctx context.Context, a noteArgs) (string, error) {
	author := cmp.Or(model.NormalizeOwner(a.Author), model.UnnamedAgent)
	return t.applyEdit(ctx, author, model.AddNote{ID: a.TaskID, Text: a.Text}, formatEditedTask)
}
