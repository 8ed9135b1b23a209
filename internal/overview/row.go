package overview

import (
	"cmp"
	"slices"
	"time"

	"taskboard/internal/agent"
	"taskboard/internal/agent/runs"
	"taskboard/internal/i18n"
	"taskboard/internal/summary"
	"taskboard/model"
	"taskboard/model/check"
	"taskboard/store"
)

// inactivityThreshold is the time since the last write after which a plan no longer reports age-based problems or ranks
// as active.
const inactivityThreshold = 24 * time.Hour

// Row is the summary of one plan. Its activity time is the latest modification time of any task.
type Row struct {
	Plan
	Status summary.Status
	// ActiveAgents lists the agents that have a task in progress and have not exited.
	ActiveAgents []string
	// TopProblem is the most urgent of the problems counted in Status, or the error from reading the plan.
	TopProblem i18n.Message
}

func (r Row) equal(other Row) bool {
	return r.Plan == other.Plan && r.Status == other.Status && slices.Equal(r.ActiveAgents, other.ActiveAgents) && r.TopProblem.Equal(other.TopProblem)
}

// compareByUrgency orders plans with problems first, then active plans, then the rest, and finished written plans
// last, each by most recent write.
func compareByUrgency(a, b Row) int {
	return cmp.Or(a.urgencyRank()-b.urgencyRank(), b.ModTime.Compare(a.ModTime), cmp.Compare(a.Path(), b.Path()))
}

func (r Row) urgencyRank() int {
	switch {
	case r.Status.ProblemCount > 0:
		return 0
	case r.Status.ActiveCount > 0 && time.Since(r.ModTime) < inactivityThreshold:
		return 1
	case r.Format.IsWritten() && r.Status.DoneCount == r.Status.TotalCount:
		return 3
	}
	return 2
}

// planReader keeps a plan's store open, so that only changed files are re-read.
type planReader struct {
	plan  Plan
	store *store.Store
}

// newPlanReader opens plan read-only and without a history.
func (s Scope) newPlanReader(plan Plan) planReader {
	options := store.Options{ReadOnly: true, Encoding: plan.Encoding}
	if plan.IsCurrent {
		options.Format = s.Options.Format
		options.Encoding = s.Options.Encoding
	}
	return planReader{plan: plan, store: plan.Open(options)}
}

// readRow returns the plan's row. isListed is false for an empty plan other than the current one.
func (r planReader) readRow() (row Row, isListed bool) {
	row.Plan = r.plan
	err := r.store.Read(func(snapshot store.Snapshot) error {
		row.populateFromSnapshot(snapshot, time.Now())
		return nil
	})
	if err != nil {
		row.Status = summary.Status{ProblemCount: 1}
		row.TopProblem = i18n.FromError(err)
	}
	return row, row.IsCurrent || !row.Status.IsEmpty()
}

func (r *Row) populateFromSnapshot(snapshot store.Snapshot, now time.Time) {
	r.ModTime = findLatestModTime(snapshot.Graph)
	checkInput := snapshot.BuildCheckInput(nil, now)
	checkInput.IncludeHints = r.IsCurrent || now.Sub(r.ModTime) < inactivityThreshold
	problems := check.New(snapshot.Graph, snapshot.Format.Rules()).FindProblems(checkInput)
	r.Status = summary.CountTasks(snapshot.Graph, snapshot.Format.Rules(), len(problems))
	if len(problems) > 0 {
		r.TopProblem = problems[0].Message
	}
	if r.Status.ActiveCount == 0 {
		return
	}
	agents := snapshot.ComputePresence(snapshot.Graph, nil, now).ListAgents()
	for _, worker := range runs.Find(snapshot.Transports).ExpandJobs(agents, snapshot.Graph, (*model.Task).StartTime) {
		if worker.Task != "" && worker.State != agent.Exited {
			r.ActiveAgents = append(r.ActiveAgents, worker.Name)
		}
	}
}

func findLatestModTime(g *model.Graph) (latest time.Time) {
	for _, n := range g.Nodes() {
		if n.Task.ModTime.After(latest) {
			latest = n.Task.ModTime
		}
	}
	return latest
}
