package sessions

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"taskboard/internal/agent"
	"taskboard/internal/proctable"
	"taskboard/internal/safefile"
	"taskboard/model"
)

// transport is a snapshot of the sessions of one plan.
type transport struct {
	agent.NopTransport
	registry Registry
	taskDir  string
	// sessions is ordered most recently active first, and statuses has the same order.
	sessions []*Session
	statuses []sessionStatus
}

// sessionStatus holds the state of a session that is derived from the process table.
type sessionStatus struct {
	state   agent.State
	canWake bool
}

// Read returns the sessions in registry that use the plan in taskDir.
func Read(registry Registry, taskDir string) agent.Transport {
	return readMatching(registry, taskDir, (*Session).UsesPlan)
}

// ReadProject returns the sessions in registry whose project contains planDir, the directory of a written plan.
func ReadProject(registry Registry, planDir string) agent.Transport {
	return readMatching(registry, planDir, func(s *Session, normalizedDir string) bool {
		relativePath, err := filepath.Rel(NormalizeDir(s.ProjectDir), normalizedDir)
		return err == nil && filepath.IsAbs(s.ProjectDir) && filepath.IsLocal(relativePath)
	})
}

func readMatching(registry Registry, taskDir string, match func(s *Session, normalizedDir string) bool) agent.Transport {
	t := transport{registry: registry, sessions: registry.List()}
	if len(t.sessions) == 0 {
		return t
	}
	t.taskDir = NormalizeDir(taskDir)
	t.sessions = slices.DeleteFunc(t.sessions, func(s *Session) bool { return !match(s, t.taskDir) })
	for _, s := range t.sessions {
		t.statuses = append(t.statuses, sessionStatus{state: s.computeState(), canWake: s.Waiter.IsAlive()})
	}
	return t
}

func (s *Session) computeState() agent.State {
	switch {
	case !s.IsAlive():
		return agent.Exited
	case s.Prompt != nil && !s.isPromptedCommandRunning():
		return agent.Waiting
	case s.IsIdle() && s.Call == nil:
		return agent.Idle
	}
	return agent.Working
}

// isPromptedCommandRunning reports whether the client has started the program of s.Prompt since the prompt appeared.
// Most clients send no event when the user grants a permission.
func (s *Session) isPromptedCommandRunning() bool {
	const maxNameLength = 15 // the length at which Linux truncates a process name
	program := s.Prompt.Target[:min(len(s.Prompt.Target), maxNameLength)]
	if s.Prompt.PromptTicks == 0 || program == "" {
		return false
	}
	return slices.ContainsFunc(proctable.List(), func(p proctable.Info) bool {
		return p.StartTicks > s.Prompt.PromptTicks && strings.HasPrefix(p.Name, program) &&
			slices.ContainsFunc(slices.Collect(p.IterateAncestors()), func(ancestor proctable.Info) bool { return ancestor.Ref() == s.Process })
	})
}

func (t transport) getStatus(s *Session) sessionStatus {
	return t.statuses[slices.Index(t.sessions, s)]
}

func (t transport) isAlive(s *Session) bool { return t.getStatus(s).state != agent.Exited }

func (t transport) Equal(other agent.Transport) bool {
	otherTransport, ok := other.(transport)
	return ok && slices.Equal(t.statuses, otherTransport.statuses) && slices.EqualFunc(t.sessions, otherTransport.sessions, func(a, b *Session) bool { return reflect.DeepEqual(a, b) })
}

func (t transport) HasActivity() bool { return len(t.sessions) > 0 }

func (t transport) ListWatchDirs() []string {
	if t.registry.Dir == "" || !safefile.IsDir(t.registry.Dir) {
		return nil
	}
	return []string{t.registry.Dir}
}

// listClaims returns the claims of s in the plan that no other session has superseded.
func (t transport) listClaims(s *Session) []*Claim {
	return slices.DeleteFunc(slices.Clone(s.Claims), func(claim *Claim) bool {
		_, latestClaim := FindHolder(t.sessions, t.taskDir, claim.Task)
		return latestClaim != claim
	})
}

// listRunningTasks returns the tasks that are running under the claims of s, the latest claim last.
func (t transport) listRunningTasks(s *Session, g *model.Graph) (tasks []*model.Task) {
	for _, claim := range t.listClaims(s) {
		if task := g.Task(claim.Task); s.Holds(claim, task) {
			tasks = append(tasks, task)
		}
	}
	return tasks
}

// findByName returns the session whose Name is name, or nil. A live session takes precedence over an exited one.
func (t transport) findByName(name string) (matchingSession *Session) {
	for _, s := range t.sessions {
		if s.Name == model.NormalizeOwner(name) && (matchingSession == nil || !t.isAlive(matchingSession) && t.isAlive(s)) {
			matchingSession = s
		}
	}
	return matchingSession
}
