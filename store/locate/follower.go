package locate

import (
	"slices"

	"taskboard/internal/safefile"
	"taskboard/store/format"
)

// Follower tracks which plan is the project's current one while the project has no .tasks. It is not safe for
// concurrent use.
type Follower struct {
	search      search
	currentPlan PlanInfo
	// pid is the ID of the Claude Code process that most recently used currentPlan, or 0.
	pid int
}

// NewFollower returns a Follower whose current plan is r. It returns nil if the user specified the plan, or if r is not
// a written plan, a Claude Code session's list or a .tasks that does not exist yet.
func (r Result) NewFollower() *Follower {
	if r.search == nil {
		return nil
	}
	return &Follower{search: *r.search, currentPlan: r.PlanInfo}
}

// IsFinal reports whether the current plan is an existing .tasks, from which a board never switches automatically.
func (f *Follower) IsFinal() bool {
	return f.currentPlan.Format != format.List && !f.currentPlan.Format.IsWritten() && safefile.IsDir(f.currentPlan.Dir)
}

// Poll returns the current plan, and whether it has changed to a newly created .tasks, to the next list of the same
// Claude Code process, or to the list of a running session because the previous list is empty or its session has ended.
func (f *Follower) Poll() (nextPlan PlanInfo, hasMoved bool) {
	nextPlan = f.findCurrentPlan()
	hasMoved = nextPlan.Dir != f.currentPlan.Dir
	f.currentPlan = nextPlan
	return nextPlan, hasMoved
}

func (f *Follower) findCurrentPlan() PlanInfo {
	if !f.search.isClaudeOnly {
		if result, found, err := f.search.findTaskDir(); found && err == nil {
			return result.PlanInfo
		}
	}
	if f.currentPlan.Format.IsWritten() {
		return f.currentPlan
	}
	var sessions []format.ClaudeSession
	for i, scope := range f.search.listSessionScopes() {
		// A worktree's board follows a session of the main worktree only if it started on that session's list.
		for _, session := range scope.listRunningSessions() {
			if i == 0 || session.ID == f.currentPlan.Name || session.PID == f.pid {
				sessions = append(sessions, session)
			}
		}
	}
	if index := slices.IndexFunc(sessions, func(s format.ClaudeSession) bool { return s.ID == f.currentPlan.Name }); index >= 0 {
		f.pid = sessions[index].PID
	} else if index := slices.IndexFunc(sessions, func(s format.ClaudeSession) bool { return s.PID == f.pid }); index >= 0 {
		plan, _ := describeLocation(format.LocateClaudeList(sessions[index].ID))
		return plan
	}
	plans, _ := partitionByTasks(locateSessionLists(sessions))
	if len(plans) == 0 || slices.ContainsFunc(plans, func(plan PlanInfo) bool { return plan.Dir == f.currentPlan.Dir }) {
		return f.currentPlan
	}
	f.pid = sessions[slices.IndexFunc(sessions, func(s format.ClaudeSession) bool { return s.ID == plans[0].Name })].PID
	return plans[0]
}
