package hook

import (
	"cmp"
	"slices"
	"time"

	"taskboard/internal/agent/sessions"
	"taskboard/model"
	"taskboard/store"
)

func (u *eventContext) startTask(taskDir string, t *model.Task) {
	u.session.StartTask(sessions.Claim{TaskDir: taskDir, Task: t.ID, TaskKey: t.Key(), Owner: t.Owner, SubagentID: u.event.SubagentID, At: u.now})
}

// recordOwnTask opens or closes the claim on task id of OwnTaskDir, after the client's built-in task tool has updated
// it.
func (u *eventContext) recordOwnTask(id model.ID) {
	s := u.session
	if s.OwnTaskDir == "" {
		return
	}
	u.readPlan(s.OwnTaskDir, func(plan store.Snapshot) {
		if t := plan.Graph.Task(id); t != nil && t.Status == model.InProgress {
			u.startTask(s.OwnTaskDir, t)
		} else if claim := s.FindClaim(s.OwnTaskDir, id); claim != nil {
			claim.IsClosed = true
		}
	})
}

// finishClaim handles the completion of a call that began at callStart and can start a task. owner is the owner name in
// its arguments, or "". The session is renamed to owner even if no task was claimed, so that the user can assign tasks
// to it.
func (u *eventContext) finishClaim(owner string, callStart time.Time) {
	s, otherSessions := u.session, u.listOtherSessions()
	index := slices.IndexFunc(s.Claims, func(claim *sessions.Claim) bool {
		return claim.At.After(callStart) && claim.SubagentID == u.event.SubagentID
	})
	if index >= 0 {
		owner = cmp.Or(model.NormalizeOwner(s.Claims[index].Owner), owner)
	} else {
		u.recordMissingClaims(cmp.Or(owner, s.GetOwnerName()), otherSessions)
	}
	if owner != "" && u.event.SubagentID == "" {
		u.renameSession(owner, otherSessions)
	}
}

// recordMissingClaims adds a claim for each task that is in progress under owner and that no live session in
// otherSessions has claimed. An edit normally records its own claim, but in a sandbox it cannot write the session file.
func (u *eventContext) recordMissingClaims(owner string, otherSessions []*sessions.Session) {
	s := u.session
	allSessions := append(slices.Clip(otherSessions), s)
	u.readPlan(s.TaskDir, func(plan store.Snapshot) {
		for t := range plan.Graph.Tasks() {
			if !t.IsInProgressBy(owner) {
				continue
			}
			switch holder, latestClaim := sessions.FindHolder(allSessions, s.TaskDir, t.ID); {
			case latestClaim == nil, holder != s && !holder.IsAlive(), latestClaim.IsClosed && latestClaim.Denial == "":
				u.startTask(s.TaskDir, t)
			}
		}
	})
}
