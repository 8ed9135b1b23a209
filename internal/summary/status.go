// Package summary computes plan statistics: a one-line status, the changes since the last visit, and a report of the
// whole run.
package summary

import (
	"time"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/model/check"
	"taskboard/store"
)

// Status holds a plan's task counts, computed from the task files.
type Status struct {
	DoneCount int `json:"done"`
	// TotalCount excludes cancelled tasks, so that a plan with cancelled tasks can still finish.
	TotalCount     int `json:"total"`
	ActiveCount    int `json:"active"`
	ReadyCount     int `json:"ready"`
	FailedCount    int `json:"failed"`
	CancelledCount int `json:"cancelled"`
	// ProblemCount is the number of problems that need user attention.
	ProblemCount int `json:"needsYou"`
}

// CountTasks computes the Status of g in a single pass.
func CountTasks(g *model.Graph, rules model.Rules, problemCount int) Status {
	s := Status{ProblemCount: problemCount}
	for _, n := range g.Nodes() {
		s.addTask(n, rules)
	}
	return s
}

func (s *Status) addTask(n *model.Node, rules model.Rules) {
	switch status := n.Task.Status; {
	case status == model.Cancelled:
		s.CancelledCount++
		return
	case status == model.Completed:
		s.DoneCount++
	case status == model.Failed:
		s.FailedCount++
	case status.Phase() == model.ActivePhase:
		s.ActiveCount++
	case n.IsAvailable(rules):
		s.ReadyCount++
	}
	s.TotalCount++
}

// IsFinished reports whether TotalCount is positive and all counted tasks are completed.
func (s Status) IsFinished() bool { return s.TotalCount > 0 && s.DoneCount == s.TotalCount }

// IsEmpty reports whether all counts are zero.
func (s Status) IsEmpty() bool { return s == Status{} }

// FormatLine returns a message such as "4/12 · 2 active · !1", or the zero message for an empty plan. It contains no
// task text.
func (s Status) FormatLine(useASCII bool) i18n.Message {
	if s.IsEmpty() {
		return i18n.Message{}
	}
	parts := []i18n.Message{i18n.StatusLineProgress(s.DoneCount, s.TotalCount)}
	if s.ActiveCount > 0 {
		parts = append(parts, i18n.StatusLineActiveCount(s.ActiveCount))
	}
	if s.ProblemCount > 0 {
		parts = append(parts, i18n.StatusLineProblemCount(s.ProblemCount))
	}
	return i18n.JoinStatusLine(useASCII, parts...)
}

// FindProblems returns the problems that the board would list for snapshot, except those that require the history.
func FindProblems(snapshot store.Snapshot, now time.Time) []check.Problem {
	input := snapshot.BuildCheckInput(nil, now)
	input.IncludeHints = true
	return check.New(snapshot.Graph, snapshot.Format.Rules()).FindProblems(input)
}
