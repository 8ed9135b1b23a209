package sessions

import (
	"os"
	"slices"

	"taskboard/internal/proctable"
)

// FindCaller returns the live session in candidates whose shell or MCP server is the calling process, or nil. It
// matches the process's ancestors first, and then the session id in the environment, which also works in a sandbox that
// hides other processes.
func FindCaller(candidates []*Session) *Session {
	if len(candidates) == 0 {
		return nil
	}
	getVariable := func(s *Session) string { return os.Getenv(s.getClient().Hooks.SessionIDVariable) }
	hasID := func(s *Session) bool { return getVariable(s) == s.ID }
	isInShell := func(s *Session) bool { return getVariable(s) != "" }
	for ancestor := range proctable.GetSelf().IterateAncestors() {
		for _, match := range []func(*Session) bool{hasID, (*Session).isClaiming, isInShell} {
			if index := slices.IndexFunc(candidates, func(s *Session) bool { return !s.HasEnded && s.Process == ancestor.Ref() && match(s) }); index >= 0 {
				return candidates[index]
			}
		}
	}
	if index := slices.IndexFunc(candidates, func(s *Session) bool { return hasID(s) && s.IsAlive() }); index >= 0 {
		return candidates[index]
	}
	return nil
}
