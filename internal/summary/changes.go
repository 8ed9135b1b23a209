package summary

import (
	"hash/crc32"
	"slices"
	"time"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/model/check"
	"taskboard/model/history"
)

// maxKnownProblems limits the number of problem checksums stored in a Visit.
const maxKnownProblems = 1000

// Visit records when the user last viewed a plan. The zero value means never.
type Visit struct {
	Time time.Time `json:"at"`
	// ProblemChecksums identifies the problems that existed at Time, because most problems have no start timestamp.
	ProblemChecksums []uint32 `json:"known,omitempty"`
}

// NewVisit returns a Visit at time now that records problems.
func NewVisit(problems []check.Problem, now time.Time) Visit {
	visit := Visit{Time: now}
	for _, p := range problems[:min(len(problems), maxKnownProblems)] {
		visit.ProblemChecksums = append(visit.ProblemChecksums, computeChecksum(p))
	}
	return visit
}

func computeChecksum(p check.Problem) uint32 { return crc32.ChecksumIEEE([]byte(p.Key())) }

// Changes lists the tasks whose state changed after a Visit.
type Changes struct {
	Since time.Time
	// StalledIDs holds the tasks that have a new problem other than a failure.
	CompletedIDs, FailedIDs, StalledIDs []model.ID
	// IsEstimated is true if any task was included based on its file's modification time.
	IsEstimated bool
}

// ComputeChangesSince returns the changes after lastVisit, or none if lastVisit is the zero value. projection may be
// nil.
func ComputeChangesSince(lastVisit Visit, g *model.Graph, projection *history.Projection, problems []check.Problem) Changes {
	changes := Changes{Since: lastVisit.Time}
	if lastVisit.Time.IsZero() {
		return changes
	}
	for _, w := range collectTaskHistories(g, ensureProjection(projection)) {
		switch {
		case !w.StatusChanged.Time.After(lastVisit.Time):
			continue
		case w.Task.Status == model.Completed:
			changes.CompletedIDs = append(changes.CompletedIDs, w.Task.ID)
		case w.Task.Status == model.Failed:
			changes.FailedIDs = append(changes.FailedIDs, w.Task.ID)
		default:
			continue
		}
		changes.IsEstimated = changes.IsEstimated || w.StatusChanged.IsEstimated
	}
	for _, p := range problems[:min(len(problems), maxKnownProblems)] {
		if p.Kind != check.Failed && len(p.Tasks) > 0 && !slices.Contains(lastVisit.ProblemChecksums, computeChecksum(p)) {
			changes.StalledIDs = append(changes.StalledIDs, p.Tasks[0])
		}
	}
	slices.SortFunc(changes.StalledIDs, model.ID.Compare)
	changes.StalledIDs = slices.Compact(changes.StalledIDs)
	return changes
}

// FormatLine describes the changes, most severe first. It returns the zero message if there are none.
func (n Changes) FormatLine(g *model.Graph, now time.Time) i18n.Message {
	var parts []i18n.Message
	if len(n.FailedIDs) > 0 {
		parts = append(parts, i18n.ChangesFailedTasks(g.FormatIDs(n.FailedIDs)))
	}
	if len(n.StalledIDs) > 0 {
		parts = append(parts, i18n.ChangesStalledTasks(g.FormatIDs(n.StalledIDs)))
	}
	if len(n.CompletedIDs) > 0 {
		parts = append(parts, i18n.ChangesFinishedCount(len(n.CompletedIDs)))
	}
	if len(parts) == 0 {
		return i18n.Message{}
	}
	return i18n.ChangesSinceLastView(now.Sub(n.Since), i18n.JoinStatements(parts...), n.IsEstimated)
}
