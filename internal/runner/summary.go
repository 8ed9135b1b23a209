package runner

import (
	"maps"
	"slices"
	"strings"

	"taskboard/internal/agent/runs"
	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/store"
)

// Summary is the state of a plan when no more tasks can run.
type Summary struct {
	TaskCounts
	// Usage is the sum over all of the plan's tasks.
	Usage runs.Usage
	// Problems explains why the plan is unfinished: one message for each task that is a root cause, and for each
	// unreadable file.
	Problems []i18n.Message
}

// canProgress reports whether n is running, is ready and not rejected, or is unblocked but on hold.
func (r *scheduler) canProgress(n *model.Node) bool {
	return n.Task.Status.Phase() == model.ActivePhase || n.IsReady() && r.plan.claimErrByID[n.ID] == nil || n.Task.IsHeld() && !n.HasUnmetBlockers()
}

// checkCompletion is called when the run has no jobs. isDone is true if no task can progress, or on an error.
func (r *scheduler) checkCompletion() (summary Summary, isDone bool, err error) {
	var awaitedIDs []model.ID
	for _, n := range r.plan.graph.Nodes() {
		if r.canProgress(n) {
			awaitedIDs = append(awaitedIDs, n.ID)
		}
	}
	if len(awaitedIDs) > 0 {
		r.reportWait(awaitedIDs)
		return Summary{}, false, nil
	}
	if r.WaitsWhenStalled && r.plan.counts.UnfinishedCount() > 0 {
		r.reportWaitOnce(i18n.RunWaitingForRetry)
		return Summary{}, false, nil
	}
	// Re-read the directory: the watcher may not have reported a task that the last command added.
	err = r.Store.Read(func(snapshot store.Snapshot) error {
		if !snapshot.Exists {
			return i18n.ErrTaskDirectoryNotFound(r.Store.Dir()).Err()
		}
		isDone = !slices.ContainsFunc(snapshot.Graph.Nodes(), r.canProgress)
		if isDone {
			summary = r.buildSummary(snapshot)
		}
		return nil
	})
	return summary, isDone || err != nil, err
}

// reportWait notifies the Observer that the run is waiting for the tasks in ids, or for other runs.
func (r *scheduler) reportWait(ids []model.ID) {
	g := r.plan.graph
	message := i18n.RunWaitingForOtherRun
	if !slices.ContainsFunc(ids, func(id model.ID) bool { return r.isAliveByRun[g.Task(id).Owner] && r.plan.otherOwnerIDs[id] }) {
		firstNode := g.Node(ids[0])
		if r.plan.isClaimable(firstNode) {
			return
		}
		message = i18n.RunWaitingForTasks(g.FormatIDs(ids), g.ShortenID(firstNode.ID), g.ExplainState(firstNode, model.Rules{}, nil))
	}
	r.reportWaitOnce(message)
}

// reportWaitOnce sends message to the Observer, unless it equals the previous one.
func (r *scheduler) reportWaitOnce(message i18n.Message) {
	if !message.Equal(r.lastWaitMessage) {
		r.lastWaitMessage = message
		r.Observer.OnMessage(message)
	}
}

func (r *scheduler) buildSummary(snapshot store.Snapshot) (summary Summary) {
	g := snapshot.Graph
	isCycleStart := map[*model.Node]bool{}
	for _, cycle := range g.FindCyclicComponents() {
		isCycleStart[cycle[0]] = true
	}
	for _, n := range g.Nodes() {
		summary.addTask(n.Task, 1)
		if r.client != nil {
			job, _ := runs.LocateJobFiles(r.jobsDir, n.Task).ReadJob()
			summary.Usage = summary.Usage.Add(job.Usage)
		}
		isRootCause := n.Task.Status == model.Failed || !n.HasUnmetBlockers() || isCycleStart[n] || slices.ContainsFunc(n.Blockers, (*model.Node).IsUnsatisfiable)
		if !n.IsUnfinished() || !isRootCause {
			continue
		}
		reason := g.ExplainState(n, snapshot.Format.Rules(), snapshot.FileErrors)
		if claimErr := r.plan.claimErrByID[n.ID]; claimErr != nil {
			reason = i18n.AppendFullStop(i18n.FromError(claimErr))
		} else if n.Task.Status == model.Failed {
			reason = i18n.AppendFullStop(i18n.JobFailed(i18n.Verbatim(strings.TrimSuffix(n.Task.FailureReason(), "."))))
		}
		var blockedNames i18n.List
		// ListTransitiveDependents may traverse the whole graph, so skip it for problems that are truncated below.
		if len(summary.Problems) < maxReportedTasks {
			ids := model.CollectIDs(n.ListTransitiveDependents())
			slices.SortFunc(ids, model.ID.Compare)
			blockedNames = g.FormatIDs(ids)
		}
		summary.Problems = append(summary.Problems, i18n.RunStallCause(g.ShortenID(n.ID), n.Task.Subject, reason, blockedNames))
	}
	if omittedCount := len(summary.Problems) - maxReportedTasks; omittedCount > 0 {
		summary.Problems = append(summary.Problems[:maxReportedTasks], i18n.RunOmittedStallCauses(omittedCount))
	}
	if missingIDs := r.findMissingTasks(snapshot); len(missingIDs) > 0 {
		summary.Problems = append(summary.Problems, i18n.RunDeletedUnfinishedTasks(g.FormatIDs(missingIDs)))
	}
	for _, fileErr := range snapshot.FileErrors {
		if fileErr.Kind == model.Unreadable {
			summary.Problems = append(summary.Problems, fileErr.Message())
		}
	}
	return summary
}

// findMissingTasks returns the unfinished tasks whose files were removed during the run, other than through taskboard.
func (r *scheduler) findMissingTasks(snapshot store.Snapshot) (ids []model.ID) {
	ids = slices.Collect(maps.Keys(r.plan.removedUnfinishedIDs))
	for _, n := range r.plan.graph.Nodes() {
		if n.IsUnfinished() {
			ids = append(ids, n.ID)
		}
	}
	slices.SortFunc(ids, model.ID.Compare)
	return slices.DeleteFunc(ids, func(id model.ID) bool {
		return snapshot.Graph.Task(id) != nil || snapshot.FileErrors.FindByID(id) != nil || slices.Contains(snapshot.DeletedIDs, id)
	})
}

// maxReportedTasks is the maximum number of tasks listed in Summary.Problems.
const maxReportedTasks = 20
