package taskfmt

import (
	"slices"

	"taskboard/model"
)

// Details is the JSON form of a task together with its blockers' results, its parents and its plan's context.
type Details struct {
	Task
	Results []BlockerResult `json:"results,omitempty"`
	Parents []Parent        `json:"parents,omitempty"`
	Context string          `json:"context,omitzero"`
}

// Parent is a task that another task is nested in. Description excludes its notes.
type Parent struct {
	ID          model.ID `json:"id"`
	Subject     string   `json:"subject"`
	Description string   `json:"description,omitzero"`
}

// ListParents returns the tasks that t is nested in, outermost first.
func ListParents(g *model.Graph, t *model.Task) (parents []Parent) {
	for _, parent := range g.ListParents(t) {
		parents = append(parents, Parent{ID: parent.ID, Subject: parent.Subject, Description: parent.Body()})
	}
	return parents
}

// BlockerResult is the result text of a completed blocker.
type BlockerResult struct {
	ID      model.ID `json:"id"`
	Subject string   `json:"subject"`
	Result  string   `json:"result"`
}

// NewDetails returns the Details of n's task.
func NewDetails(g *model.Graph, n *model.Node) Details {
	details := Details{Task: NewTask(n), Parents: ListParents(g, n.Task), Context: n.Task.PlanContext}
	for _, blocker := range g.ExpandGroups(ListBlockers(g, n)) {
		if blocker.IsCompleted() && blocker.Task.Result() != "" {
			details.Results = append(details.Results, BlockerResult{ID: blocker.ID, Subject: blocker.Task.Subject, Result: blocker.Task.Result()})
		}
	}
	return details
}

// ListBlockers returns n's blockers, followed by the former blockers whose edge was removed on completion.
func ListBlockers(g *model.Graph, n *model.Node) []*model.Node {
	return appendMatchingNodes(g, n.Blockers, func(other *model.Node) bool { return wasEdgeRemoved(other, n) })
}

// ListDependents returns n's dependents, followed by the former dependents whose edge was removed when n was completed.
func ListDependents(g *model.Graph, n *model.Node) []*model.Node {
	return appendMatchingNodes(g, n.Dependents, func(other *model.Node) bool { return wasEdgeRemoved(n, other) })
}

func appendMatchingNodes(g *model.Graph, nodes []*model.Node, match func(*model.Node) bool) []*model.Node {
	result := slices.Clip(nodes)
	for _, node := range g.Nodes() {
		if match(node) {
			result = append(result, node)
		}
	}
	return result
}

func wasEdgeRemoved(blocker, dependent *model.Node) bool {
	if !blocker.IsCompleted() || blocker.IsBlockerOf(dependent.ID) {
		return false
	}
	return slices.Contains(blocker.Task.Blocks, dependent.ID) || slices.Contains(dependent.Task.RemovedBlockers, blocker.ID)
}
