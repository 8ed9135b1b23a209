package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"taskboard/internal/i18n"
	"taskboard/internal/taskfmt"
	"taskboard/internal/text"
	"taskboard/model"
	"taskboard/store"
)

// These limits keep a response small enough for a model's context window, whatever the plan size.
const (
	defaultPageSize = 100
	maxPageSize     = 1000
	maxListedCount  = 20
	maxLineBytes    = 400
)

func (t toolHandler) handleGet(_ context.Context, a getArgs) (response string, err error) {
	err = t.store.Read(func(snapshot store.Snapshot) error {
		id, err := snapshot.Graph.FindTaskID(a.TaskID, snapshot.FileErrors)
		if err == nil {
			response = formatTaskJSON(snapshot.Graph, snapshot.Graph.Node(id))
		}
		return err
	})
	return response, err
}

// taskDetails is a task's documented JSON form, plus the ids of its dependents and its overdue state.
type taskDetails struct {
	taskfmt.Details
	Blocks  []model.ID `json:"blocks"`
	Overdue bool       `json:"overdue,omitzero"`
}

func formatTaskJSON(g *model.Graph, n *model.Node) string {
	task := taskDetails{
		Details: taskfmt.NewDetails(g, n),
		Blocks:  model.CollectIDs(taskfmt.ListDependents(g, n)),
		Overdue: n.Task.IsOverdue(time.Now()),
	}
	var escaped strings.Builder
	err := json.MarshalWrite(taskfmt.SafeJSONWriter{Out: &escaped}, task, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return formatTaskLine(n)
	}
	return escaped.String()
}

// checkboxByStatus overrides the default checkboxes, so that an agent does not read a failed task as pending or a
// cancelled task as completed.
var checkboxByStatus = map[model.Status]string{model.Failed: "[!]", model.Cancelled: "[-]"}

func formatTaskLine(n *model.Node) string {
	checkbox := cmp.Or(checkboxByStatus[n.Task.Status], taskfmt.FormatCheckbox(n.Task.Status))
	return truncateLine(checkbox + " " + taskfmt.FormatCaption(n, i18n.Script))
}

func truncateLine(line string) string {
	if len(line) > maxLineBytes {
		return strings.ToValidUTF8(line[:maxLineBytes], "") + "... (task_get has the rest)"
	}
	return line
}

func (t toolHandler) handleList(_ context.Context, a listArgs) (response string, err error) {
	err = t.store.Read(func(snapshot store.Snapshot) error {
		lines := append(a.formatPage(snapshot.Graph.Nodes()), formatOverview(snapshot)...)
		response = strings.Join(lines, "\n")
		return nil
	})
	return response, err
}

func (a listArgs) buildFilter() model.Filter {
	filter := model.ParseFilter(a.Query)
	if a.Ready {
		filter = filter.OnlyReady()
	}
	if a.Status != "" {
		filter = filter.WithStatus(model.Status(a.Status))
	}
	if model.NormalizeOwner(a.Owner) != "" {
		filter = filter.WithOwner(a.Owner)
	}
	return filter
}

// formatPage returns one page of task lines. The cursor is an id (a.After), not an index, so that no task is skipped
// when others are added or removed.
func (a listArgs) formatPage(nodes []*model.Node) (lines []string) {
	limit := min(cmp.Or(a.Limit, defaultPageSize), maxPageSize)
	filter := a.buildFilter()
	after := model.ID(strings.TrimPrefix(string(a.After), "#"))
	start, found := slices.BinarySearchFunc(nodes, after, func(n *model.Node, id model.ID) int { return n.ID.Compare(id) })
	if found {
		start++
	}
	var lastID model.ID
	remainingCount := 0
	for _, n := range nodes[start:] {
		switch {
		case !filter.Match(n):
		case len(lines) < limit:
			lines = append(lines, formatTaskLine(n))
			lastID = n.ID
		default:
			remainingCount++
		}
	}
	if remainingCount > 0 {
		return append(lines, text.SanitizeLine(fmt.Sprintf("%d more; repeat the call with after=%q.", remainingCount, lastID)))
	}
	if len(lines) == 0 && len(nodes) > 0 {
		return []string{"No task matches."}
	}
	return lines
}

// overviewCategories are the task categories that formatOverview lists when they are not empty.
var overviewCategories = []struct {
	title   string
	matches func(*model.Task, time.Time) bool
}{
	{"Overdue", (*model.Task).IsOverdue},
	{"Failed", func(t *model.Task, _ time.Time) bool { return t.Status == model.Failed }},
	{"On hold", func(t *model.Task, _ time.Time) bool { return t.IsHeld() }},
	{"Waiting for an answer", func(t *model.Task, _ time.Time) bool { return t.HasOpenQuestion() }},
}

func formatMatchingIDs(nodes []*model.Node, match func(*model.Node) bool) string {
	var ids []model.ID
	for _, n := range nodes {
		if match(n) {
			ids = append(ids, n.ID)
		}
	}
	return formatIDs(ids)
}

func formatStatusCounts(nodes []*model.Node) string {
	var countByPhase [model.PhaseCount]int
	countByStatus := map[model.Status]int{}
	for _, n := range nodes {
		if status := n.Task.Status; status == model.Failed || status == model.Cancelled {
			countByStatus[status]++
		} else {
			countByPhase[status.Phase()]++
		}
	}
	counts := fmt.Sprintf("%d pending, %d in progress, %d done", countByPhase[model.PendingPhase], countByPhase[model.ActivePhase], countByPhase[model.FinishedPhase])
	for _, status := range []model.Status{model.Failed, model.Cancelled} {
		if countByStatus[status] > 0 {
			counts += fmt.Sprintf(", %d %s", countByStatus[status], status)
		}
	}
	return counts
}

// formatOverview summarises the whole plan, regardless of the filter and page.
func formatOverview(snapshot store.Snapshot) []string {
	nodes := snapshot.Graph.Nodes()
	lines := []string{"No tasks."}
	if len(nodes) > 0 {
		lines = []string{"Ready: " + cmp.Or(formatMatchingIDs(nodes, (*model.Node).IsReady), "none"), "Plan: " + formatStatusCounts(nodes)}
	}
	now := time.Now()
	for _, category := range overviewCategories {
		if formattedIDs := formatMatchingIDs(nodes, func(n *model.Node) bool { return category.matches(n.Task, now) }); formattedIDs != "" {
			lines = append(lines, category.title+": "+formattedIDs)
		}
	}
	for i, fileErr := range snapshot.FileErrors {
		if i == maxListedCount {
			return append(lines, fmt.Sprintf("Problem: %d more files like these", len(snapshot.FileErrors)-i))
		}
		lines = append(lines, "Problem: "+text.SanitizeLine(fileErr.Error()))
	}
	return lines
}

// formatIDs lists ids with the prefix "task" or "tasks", so that they are not mistaken for counts.
func formatIDs(ids []model.ID) string {
	if len(ids) == 0 {
		return ""
	}
	var formattedIDs []string
	for _, id := range ids[:min(len(ids), maxListedCount)] {
		formattedIDs = append(formattedIDs, text.SanitizeLine(string(id)))
	}
	if remainingCount := len(ids) - len(formattedIDs); remainingCount > 0 {
		formattedIDs = append(formattedIDs, fmt.Sprintf("and %d more", remainingCount))
	}
	if len(ids) == 1 {
		return "task " + formattedIDs[0]
	}
	return "tasks " + strings.Join(formattedIDs, ", ")
}
