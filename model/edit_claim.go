package model

import (
	"slices"
	"time"

	"taskboard/internal/i18n"
)

// ErrNothingToClaim is returned when no task is currently claimable by the caller.
var ErrNothingToClaim = i18n.ErrNothingToClaim.Err()

// Claim starts a task for the actor: the task ID or, if ID is empty, the highest-ranked claimable task.
type Claim struct {
	ID ID
	// Resume makes a restarted worker reclaim its in-progress task before any other.
	Resume bool
	// ExcludedIDs lists the tasks that a claim without an ID skips.
	ExcludedIDs []ID
}

func (e Claim) planSteps(d *draft) error {
	claimant := Claimant{Name: d.Actor.Name, IsResuming: e.Resume, Now: d.Now}
	if claimant.Name == "" {
		return newValidationError(i18n.ErrClaimNameRequired)
	}
	id := e.ID
	if id == "" {
		best := claimant.selectTask(d.buildGraph(), d.FileErrors, e.ExcludedIDs)
		if best == nil {
			return ErrNothingToClaim
		}
		id = best.ID
	}
	t, err := d.findTarget(id)
	if err != nil {
		return err
	}
	if !claimant.canClaimTask(t, len(d.listUnmetBlockers(t)) > 0) {
		return i18n.ErrCannotClaim(ErrNothingToClaim, d.explainUnclaimable(t)).Err()
	}
	if t.Status == InProgress && !claimant.canContinue(t) {
		d.updateTask(t.ID, func(t *Task) { t.Attempts++ })
		d.addNote(i18n.OverdueTaskReclaimed(d.formatID(t.ID), t.Owner, t.Attempts+1, t.Retries))
	}
	d.startTask(t)
	if d.Rules.RemovesCompletedBlockers {
		d.removeCompletedBlockers(t.ID, d.listCompletedBlockers(t)...)
	}
	d.updateTask(t.ID, func(t *Task) { t.ClaimedAt = d.Now })
	d.appendReport(i18n.TaskClaimed(d.formatID(t.ID), claimant.Name))
	return nil
}

func (d *draft) explainUnclaimable(t *Task) Message {
	if t.IsHeld() {
		return i18n.ErrTaskHeld(d.formatID(t.ID))
	}
	if err := d.validateUnblocked(t); err != nil && t.Status.Public() == Pending {
		return i18n.FromError(err)
	}
	if t.Status.IsFinished() {
		return i18n.TaskStatusAndOwner(d.formatID(t.ID), t.Status.Name(), "")
	}
	return i18n.TaskStatusAndOwner(d.formatID(t.ID), t.Status.Name(), t.Owner)
}

// Claimant is a worker that requests a task.
type Claimant struct {
	Name string
	// IsResuming has the same meaning as Claim.Resume.
	IsResuming bool
	Now        time.Time
}

// CanClaim reports whether a claim of n's task would succeed.
func (c Claimant) CanClaim(n *Node) bool { return c.canClaimTask(n.Task, n.HasUnmetBlockers()) }

// canContinue reports whether t is in progress under the claimant's name and the claimant may continue it.
func (c Claimant) canContinue(t *Task) bool {
	return t.IsInProgressBy(c.Name) && (c.IsResuming || t.OwnerSource == ViaAssignment || t.OwnerSource == ViaMessage)
}

func (c Claimant) canClaimTask(t *Task, hasUnmetBlockers bool) bool {
	if t.Status == InProgress {
		return c.canContinue(t) || !hasUnmetBlockers && t.isRetryable() && t.IsOverdue(c.Now)
	}
	return t.isStartable() && !hasUnmetBlockers && (t.Owner == "" || t.IsOwnedBy(c.Name))
}

func (t *Task) isRetryable() bool {
	return t.Status == InProgress && t.Timeout > 0 && t.Attempts < t.Retries && t.HoldState == ""
}

// Rank orders claimable tasks. The task with the greatest Rank is claimed first.
type Rank [3]int

// Compare returns a positive value if r is claimed before other.
func (r Rank) Compare(other Rank) int { return slices.Compare(r[:], other[:]) }

// RankTask returns the claim rank of n. The claimant's own in-progress task ranks first, then tasks assigned to it; a
// task whose PreviousOwner is the claimant ranks last. Ties are broken by priority, then by the number of unfinished
// dependents.
func (c Claimant) RankTask(n *Node) Rank {
	t := n.Task
	affinity := 0
	switch {
	case c.canContinue(t):
		affinity = 2
	case t.Status == Pending && t.IsOwnedBy(c.Name):
		affinity = 1
	case t.PreviousOwner == c.Name:
		affinity = -1
	}
	return Rank{affinity, int(t.Priority), n.CountDependents()}
}

// selectTask returns the highest-ranked claimable task, or nil. Ties go to the lowest ID.
func (c Claimant) selectTask(g *Graph, fileErrors FileErrors, excludedIDs []ID) (best *Node) {
	var bestRank Rank
	for _, n := range g.visibleNodes {
		if !c.CanClaim(n) {
			continue
		}
		rank := c.RankTask(n)
		if (best == nil || rank.Compare(bestRank) > 0) && fileErrors.FindByID(n.ID) == nil && !slices.Contains(excludedIDs, n.ID) {
			best = n
			bestRank = rank
		}
	}
	return best
}

// FindNextTakeoverTime returns the earliest time, not before now, at which an in-progress task with retries left times
// out and becomes claimable, or the zero time. No file changes at that time, so waiters need a timer.
func (g *Graph) FindNextTakeoverTime(now time.Time) time.Time {
	var earliest time.Time
	for _, n := range g.visibleNodes {
		if !n.Task.isRetryable() || n.HasUnmetBlockers() || n.Task.IsOverdue(now) {
			continue
		}
		if deadline := n.Task.StartTime().Add(time.Duration(n.Task.Timeout)); earliest.IsZero() || deadline.Before(earliest) {
			earliest = deadline
		}
	}
	return earliest
}
