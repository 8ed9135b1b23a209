package model

import (
	"cmp"
	"slices"

	"taskboard/internal/i18n"
	"taskboard/model/internal/lists"
)

// buildSummary fills in the outcome's derived ID lists, Report and Summary from the planned steps.
func (d *draft) buildSummary() {
	writtenIDs := d.listWrittenIDs()
	d.outcome.UnblockedIDs = d.findUnblockedIDs(writtenIDs)
	d.recordPriorInconsistencies(writtenIDs)
	d.reportBlockedByCancelled(writtenIDs)
	if len(d.reportClauses) > maxListedItems {
		d.reportClauses = append(d.reportClauses[:maxListedItems-1], i18n.OmittedChangeCount(len(d.reportClauses)-maxListedItems+1))
	}
	if unblockedIDs := d.outcome.UnblockedIDs; len(unblockedIDs) > 0 {
		d.appendReport(i18n.TasksUnblocked(d.Graph.FormatIDs(unblockedIDs)))
	}
	if len(d.reportClauses) == 0 {
		d.appendReport(i18n.NothingToChange)
	}
	d.outcome.Report = i18n.JoinClauses(d.reportClauses...)
	d.outcome.Summary = d.outcome.Report.String()
	d.outcome.OriginalReport = cmp.Or(d.outcome.OriginalReport, d.outcome.Report.Translations())
}

// findUnblockedIDs returns the tasks that were blocked before the edit and are ready after it.
func (d *draft) findUnblockedIDs(writtenIDs []ID) (unblockedIDs []ID) {
	seen := map[*Node]bool{}
	checkNode := func(n *Node) {
		if seen[n] {
			return
		}
		seen[n] = true
		wasBlocked := n.IsVisible() && n.Task.Status.Public() == Pending && !n.Task.HasSentinelOwner && !n.IsReady()
		if t := d.getTask(n.ID); wasBlocked && t.isStartable() && len(d.listUnmetBlockers(t)) == 0 {
			unblockedIDs = append(unblockedIDs, n.ID)
		}
	}
	for _, id := range writtenIDs {
		n := d.Graph.Node(id)
		if n == nil {
			continue
		}
		checkNode(n)
		if d.isCompleted(id) {
			for _, dependent := range n.Dependents {
				checkNode(dependent)
			}
		}
	}
	slices.SortFunc(unblockedIDs, ID.Compare)
	return unblockedIDs
}

func (d *draft) recordPriorInconsistencies(writtenIDs []ID) {
	var completedIDs, missingIDs, staleIDs []ID
	for _, id := range writtenIDs {
		for _, blocker := range lists.Subtract(d.getOriginalBlockers(id), d.getBlockers(id)...) {
			if t := d.Graph.Task(blocker); t == nil {
				missingIDs = append(missingIDs, blocker)
			} else if t.Status == Completed {
				completedIDs = append(completedIDs, blocker)
			}
		}
		if n := d.Graph.Node(id); d.Rules.RemovesCompletedBlockers && n != nil && n.IsCompleted() && !d.isCompleted(id) {
			staleIDs = append(staleIDs, CollectIDs(n.Dependents)...)
		}
	}
	d.outcome.CompletedBlockerIDs = lists.Deduplicate(completedIDs)
	d.outcome.MissingBlockerIDs = lists.Deduplicate(missingIDs)
	d.outcome.StaleDependentIDs = lists.Deduplicate(staleIDs)
}

// reportBlockedByCancelled records in the outcome the unfinished dependents of each task that the edit cancels.
func (d *draft) reportBlockedByCancelled(writtenIDs []ID) {
	for _, id := range writtenIDs {
		if t := d.getTask(id); t == nil || t.Status != Cancelled || d.Graph.Node(id) == nil || !d.Graph.Node(id).IsUnfinished() {
			continue
		}
		dependentIDs := lists.RemoveFunc(d.listDependents(id), func(dependent ID) bool { return d.getTask(dependent).Status.IsFinished() })
		if len(dependentIDs) > 0 {
			d.outcome.BlockedByCancelledIDs = append(d.outcome.BlockedByCancelledIDs, dependentIDs...)
			d.addNote(i18n.TasksStillBlocked(d.Graph.FormatIDs(dependentIDs), d.formatID(id)))
		}
	}
	d.outcome.BlockedByCancelledIDs = lists.Deduplicate(d.outcome.BlockedByCancelledIDs)
}
