package hook

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"taskboard/internal/agent/sessions"
	"taskboard/internal/client"
	"taskboard/internal/git"
	"taskboard/internal/proctable"
	"taskboard/internal/safefile"
	"taskboard/model"
)

// registerSession sets the session's process, task directories and name if it is new or was resumed in another process.
// It runs for every event, because a client may omit its start event.
func (u *eventContext) registerSession(ctx context.Context) error {
	s, kind := u.session, u.event.Kind
	isNew := s.Name == ""
	isReplaced := kind == client.SessionResumed && s.Process != u.FindProcess().Ref()
	if !isNew && !isReplaced && s.IsAlive() {
		if kind == client.PromptSubmitted && !safefile.IsDir(s.TaskDir) {
			return u.recordPlan()
		}
		return nil
	}
	if kind == client.SubagentFinished || kind == client.TurnAborted && !isNew {
		return sessions.ErrSkipWrite // a late event must not mark an exited session as alive
	}
	if err := u.recordPlan(); err != nil {
		return err
	}
	if findDir := u.Client.Hooks.FindOwnTaskDir; findDir != nil {
		if dir := findDir(s.ID); dir != "" {
			s.OwnTaskDir = sessions.NormalizeDir(dir)
		}
	}
	otherSessions := u.listOtherSessions()
	u.recordProcess(otherSessions)
	s.Waiter, s.HasEnded, s.NeedsReminder = proctable.Ref{}, false, !isNew
	u.endTurn()
	s.Prompt, s.AbortedAt = nil, u.now
	if isNew && kind == client.SessionCleared {
		u.inheritFromPredecessor(ctx, otherSessions)
	}
	for _, claim := range s.Claims {
		if holder, _ := sessions.FindHolder(otherSessions, claim.TaskDir, claim.Task); holder != nil && !holder.IsAlive() {
			claim.At = u.now
		}
	}
	if u.recordJob(); !s.IsJob {
		u.renameSession(cmp.Or(s.Name, u.Client.Name), otherSessions)
	}
	u.getRegistry().Prune(otherSessions, u.now)
	return nil
}

func (u *eventContext) recordPlan() error {
	taskDir, err := u.LocatePlan()
	checkout, _ := git.FindCheckout(u.event.WorkingDir)
	u.session.TaskDir, u.session.ProjectDir = sessions.NormalizeDir(taskDir), cmp.Or(checkout.Root, u.event.WorkingDir)
	return err
}

// recordJob sets IsJob. If the run command started the session, it names the session after the run and adds a claim on
// the job's task.
func (u *eventContext) recordJob() {
	s, id, owner := u.session, model.ID(u.GetEnv("TASKBOARD_TASK")), u.GetEnv("TASKBOARD_OWNER")
	if s.IsJob = id != "" && owner != ""; !s.IsJob {
		return
	}
	s.Name = owner
	s.AddClaim(sessions.Claim{TaskDir: s.TaskDir, Task: id, Owner: owner, At: u.now})
	// The job's prompt contains the task and the notes that were not delivered.
	s.NeedsReminder = false
	s.Messages = slices.DeleteFunc(s.Messages, func(m *sessions.Message) bool { return m.IsQueued() && m.NoteID != "" })
}

func (u *eventContext) listOtherSessions() []*sessions.Session {
	return slices.DeleteFunc(u.getRegistry().List(), func(otherSession *sessions.Session) bool {
		return otherSession.Client == u.session.Client && otherSession.ID == u.session.ID
	})
}

// renameSession sets the session's Name to name, with a numeric suffix if a live session in otherSessions has the same
// name and plan.
func (u *eventContext) renameSession(name string, otherSessions []*sessions.Session) {
	hasSameName := func(otherSession *sessions.Session) bool {
		return otherSession.Name == u.session.Name && otherSession.TaskDir == u.session.TaskDir && otherSession.IsAlive()
	}
	u.session.Name = name
	for suffix := 2; slices.ContainsFunc(otherSessions, hasSameName); suffix++ {
		u.session.Name = fmt.Sprintf("%s-%d", name, suffix)
	}
}

// findPredecessor returns the session in otherSessions that the new session replaces in the same process, or nil. That
// is a session that ended within maxDelay or, because a daemon serves several terminals, the process's only live
// session if it is idle.
func (u *eventContext) findPredecessor(otherSessions []*sessions.Session) *sessions.Session {
	const maxDelay = 10 * time.Second
	var liveSessions []*sessions.Session
	for _, otherSession := range otherSessions {
		switch {
		case otherSession.Process != u.session.Process || otherSession.TaskDir != u.session.TaskDir:
		case !otherSession.HasEnded:
			liveSessions = append(liveSessions, otherSession)
		case u.now.Sub(otherSession.UpdatedAt) < maxDelay && len(liveSessions) == 0:
			return otherSession
		}
	}
	if len(liveSessions) == 1 && liveSessions[0].IsIdle() {
		return liveSessions[0]
	}
	return nil
}

// inheritFromPredecessor transfers the name, open claims and messages of the session that /clear has replaced to the
// new session. Claims and messages for the predecessor's OwnTaskDir are not transferred.
func (u *eventContext) inheritFromPredecessor(ctx context.Context, otherSessions []*sessions.Session) {
	s, predecessor := u.session, u.findPredecessor(otherSessions)
	if predecessor == nil {
		return
	}
	predecessor.HasEnded = true
	// On failure, the predecessor remains listed until its process exits.
	_ = u.getRegistry().UpdateExisting(ctx, predecessor.Client, predecessor.ID, func(storedPredecessor *sessions.Session) {
		s.Name, s.NeedsReminder, storedPredecessor.HasEnded = storedPredecessor.Name, true, true
		for _, claim := range storedPredecessor.Claims {
			if s.UsesPlan(claim.TaskDir) && !claim.IsClosed {
				s.Claims = append(s.Claims, &sessions.Claim{TaskDir: claim.TaskDir, Task: claim.Task, TaskKey: claim.TaskKey, Owner: claim.Owner, At: u.now, Files: claim.Files})
			}
		}
		s.Messages = slices.DeleteFunc(storedPredecessor.Messages, func(m *sessions.Message) bool { return !s.UsesPlan(m.TaskDir) && m.Task != "" })
		storedPredecessor.Messages = nil
	})
}
