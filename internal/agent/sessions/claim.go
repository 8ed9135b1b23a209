package sessions

import (
	"cmp"
	"context"
	"slices"
	"time"

	"taskboard/internal/agent"
	"taskboard/model"
)

// isStart reports whether step, of an edit that began at editTime, starts or resumes its task.
func isStart(step model.Step, editTime time.Time) bool {
	updatedTask := step.After
	return updatedTask != nil && updatedTask.Status == model.InProgress && (step.Before == nil || step.Before.Status != model.InProgress || !updatedTask.ClaimedAt.Before(editTime))
}

// findClaimant returns the session whose current tool call is the claim made by actor, or nil.
func (t transport) findClaimant(actor model.Actor) *Session {
	claimingSessions := slices.DeleteFunc(slices.Clone(t.sessions), func(s *Session) bool { return !actor.Agent || !s.isClaiming() || !t.isAlive(s) })
	sameOwnerSessions := slices.DeleteFunc(slices.Clone(claimingSessions), func(s *Session) bool { return s.Call.ClaimOwner != model.NormalizeOwner(actor.Name) })
	switch len(sameOwnerSessions) {
	case 0:
		return FindCaller(claimingSessions) // the owner name in the command is a shell variable
	case 1:
		return sameOwnerSessions[0]
	}
	return FindCaller(sameOwnerSessions)
}

// recordClaims adds a Claim to the session of actor for each task that outcome starts. If this process cannot write the
// session file, as in a sandbox, the hook adds the claims after the tool call.
func (t transport) recordClaims(ctx context.Context, view agent.View, outcome model.Outcome, actor model.Actor) {
	claimant := t.findClaimant(actor)
	if claimant == nil {
		return
	}
	_ = t.registry.UpdateExisting(ctx, claimant.Client, claimant.ID, func(s *Session) {
		for _, step := range outcome.Steps {
			if isStart(step, view.Now) {
				s.StartTask(Claim{TaskDir: t.taskDir, Task: step.ID, TaskKey: step.After.Key(), Owner: step.After.Owner, SubagentID: claimant.Call.SubagentID, At: time.Now()})
			}
		}
	})
}

// StartTask adds claim, clears the denials of claim.SubagentID, and discards the queued Start and Stop messages for its
// task.
func (s *Session) StartTask(claim Claim) {
	s.EndDenials(claim.SubagentID)
	if !slices.ContainsFunc(s.Steps, func(step agent.Step) bool { return !step.IsFinished() }) {
		s.Steps = nil // the finished steps belong to a previous task
	}
	s.AddClaim(claim)
	s.Messages = slices.DeleteFunc(s.Messages, func(m *Message) bool {
		return m.IsQueued() && m.TaskDir == claim.TaskDir && m.Task == claim.Task && (m.Type == agent.Start || m.Type == agent.Stop)
	})
}

// EndDenials clears Denial in the claims of subagentID. An empty subagentID selects the main agent.
func (s *Session) EndDenials(subagentID string) {
	for _, claim := range s.Claims {
		if claim.SubagentID == subagentID {
			claim.Denial = ""
		}
	}
}

// ListUnclaimableIDs returns the tasks whose claims the user has revoked during the current turn of actor's session.
// Because two sessions can use one owner name, it also returns the tasks that another session is running under
// actor.Name.
func (t transport) ListUnclaimableIDs(view agent.View, actor model.Actor) (ids []model.ID) {
	caller := cmp.Or(t.findClaimant(actor), FindCaller(t.sessions))
	for _, s := range t.sessions {
		if !t.isAlive(s) {
			continue
		}
		for _, claim := range t.listClaims(s) {
			task := view.Graph.Task(claim.Task)
			isRevoked := claim.Denial != "" && (s == caller || caller == nil && claim.Owner == actor.Name)
			isHeldByOtherSession := caller != nil && s != caller && s.IsInTurn && s.Holds(claim, task) && task.IsOwnedBy(actor.Name)
			if isRevoked || isHeldByOtherSession {
				ids = append(ids, claim.Task)
			}
		}
	}
	return ids
}

// FindCurrentClaim returns the latest open claim of subagentID or, if there is none, of the main agent. It returns nil
// if neither has one.
func (s *Session) FindCurrentClaim(subagentID string) *Claim {
	for _, id := range []string{subagentID, ""} {
		for _, claim := range slices.Backward(s.Claims) {
			if !claim.IsClosed && claim.SubagentID == id {
				return claim
			}
		}
	}
	return nil
}

// IsStartable reports whether the owner of n, which may be nil, can start or resume it now.
func IsStartable(n *model.Node) bool {
	return n != nil && n.Task != nil && (n.IsReady() || n.Task.Status == model.InProgress && !n.HasUnmetBlockers())
}
