package hook

import (
	"bytes"
	"slices"
	"strings"

	"taskboard/internal/agent"
	"taskboard/internal/agent/sessions"
	"taskboard/internal/client"
	"taskboard/internal/proctable"
)

// findClientProcess returns the nearest ancestor that is neither a shell nor a wrapper of the hook command.
func findClientProcess() proctable.Info {
	wrapperNames := []string{"sh", "bash", "dash", "ash", "zsh", "ksh", "fish", "nu", "busybox", "env", "timeout", "cmd", "powershell", "pwsh", client.ServerName}
	for ancestor := range proctable.GetSelf().IterateAncestors() {
		if !slices.Contains(wrapperNames, strings.TrimPrefix(ancestor.Name, "-")) {
			return ancestor
		}
	}
	return proctable.Info{}
}

// recordProcess sets the session's Process, whose exit ends the session, and its Pane. otherSessions is passed to
// selectTerminalProcess.
func (u *eventContext) recordProcess(otherSessions []*sessions.Session) {
	s, process := u.session, u.FindProcess()
	s.Process, s.Pane = process.Ref(), u.Pane
	if !process.IsDetached {
		return
	}
	s.Pane = agent.Pane{} // a daemon inherits the environment of the terminal that started it
	daemonArgument := u.Client.Hooks.DaemonArgument
	if daemonArgument == "" || !bytes.Contains(proctable.ReadArguments(process.PID), []byte(daemonArgument)) {
		return
	}
	if terminalProcess := u.selectTerminalProcess(proctable.List(), otherSessions); terminalProcess.PID != 0 {
		s.Process, s.Pane = terminalProcess.Ref(), agent.GetPane(terminalProcess.GetEnv)
	}
}

// selectTerminalProcess returns the element of processes that is the terminal UI of a daemon's session, or the zero
// Info if that is ambiguous. The daemon does not report it, so it must be the client's only process in the session's
// directory, or the only such process without a session in otherSessions.
func (u *eventContext) selectTerminalProcess(processes []proctable.Info, otherSessions []*sessions.Session) proctable.Info {
	if !slices.Contains([]client.EventKind{client.SessionStarted, client.SessionCleared, client.SessionResumed, client.PromptSubmitted}, u.event.Kind) {
		return proctable.Info{} // a turn can continue after its terminal has closed
	}
	candidates := slices.DeleteFunc(processes, func(p proctable.Info) bool {
		return p.Name != u.Client.Program || p.IsDetached || sessions.NormalizeDir(p.GetEnv("PWD")) != sessions.NormalizeDir(u.event.WorkingDir)
	})
	if len(candidates) > 1 && u.event.Kind != client.SessionCleared {
		candidates = slices.DeleteFunc(candidates, func(p proctable.Info) bool {
			return slices.ContainsFunc(otherSessions, func(other *sessions.Session) bool { return !other.HasEnded && other.Process == p.Ref() })
		})
	}
	if len(candidates) != 1 {
		return proctable.Info{}
	}
	return candidates[0]
}
