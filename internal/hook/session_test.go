package hook

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"taskboard/internal/agent"
	"taskboard/internal/agent/sessions"
	"taskboard/internal/client"
	"taskboard/internal/proctable"
	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/model/check"
	"taskboard/store"
)

// startProcess starts program, which must read its standard input. It returns the process and a function that kills it.
func startProcess(p project, program string) (proctable.Info, func()) {
	cmd := exec.Command(program)
	_, err := cmd.StdinPipe()
	p.requireNoError(err)
	if err := cmd.Start(); err != nil {
		p.Skip(err)
	}
	kill := func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	p.Cleanup(kill)
	return proctable.Get(cmd.Process.Pid), kill
}

func TestKilledClientIsReportedAsExitedUntilResumed(t *testing.T) {
	p := newProject(t)
	process, kill := startProcess(p, "sort")
	a := testAgent{project: p, handler: p.newHandler("claude"), sessionID: "a"}
	a.handler.FindProcess = func() proctable.Info { return process }
	p.applyAsUser(model.Block{ID: "2", Blockers: []model.ID{"1"}})
	p.applyAsUser(model.SetStatus{ID: "1", Status: model.Completed, Result: "See schema.sql"})
	a.claimTask("ada", "2")
	p.expectProblems()
	kill()
	p.expectProblems(check.OwnerExited)
	p.expectText(p.applyAsUser(newNote("2", "Use v2")), "has exited")
	if _, err := p.store.Apply(t.Context(), store.Request{Edit: model.SendMessage{To: "ada", Text: "Hello"}}); err == nil {
		t.Error("a message to an exited agent was accepted")
	}

	a.handler.FindProcess = proctable.GetSelf
	p.expectText(a.sendEvent(client.SessionResumed, client.Tool{}).Context, "> API\n> note signed user: Use v2\n> result of its blocker 1, Schema: See schema.sql")
	p.expectProblems(check.AgentIdle)
}

func TestNewSessionThatResumesTaskReplacesExitedOne(t *testing.T) {
	p := newProject(t)
	exitedAgent := p.startAgent("a")
	exitedAgent.claimTask("ada", "1")
	exitedAgent.sendEvent(client.SessionEnded, client.Tool{})
	newAgent := p.startAgent("b")
	p.expectText(newAgent.claimTask("ada", ""), "1")
	p.expectProblems()
	p.applyAsUser(newNote("1", "Use v2"))
	p.expectText(newAgent.writeFile("a.go"), "Use v2")
}

func TestGrantedCommandIsNoLongerWaiting(t *testing.T) {
	p := newProject(t)
	a := p.startAgent("a")
	a.sendEvent(client.PermissionRequested, client.Tool{Name: "Bash", Kind: client.CommandTool, Program: "sort"})
	p.expectProblems(check.AgentWaiting)
	if process, _ := startProcess(p, "sort"); process.StartTicks <= proctable.GetSelf().StartTicks {
		t.Skip("the process table does not order the two processes")
	}
	if state := p.loadPresence().Agent("claude").State; state != agent.Working {
		t.Errorf("the state is %s", state)
	}
}

func TestHookWithNothingToDeliverReadsNoTaskAndTakesNoPlanLock(t *testing.T) {
	p := newProject(t)
	a := p.startAgent("a")
	a.claimTask("ada", "1")
	unlock, err := safefile.AcquireWriteLock(t.Context(), p.store.Dir())
	p.requireNoError(err)
	defer unlock()
	a.handler = p.newHandler("claude")
	p.expectText(a.writeFile("a.go")+a.endTurn()+a.sendEvent(client.PromptSubmitted, client.Tool{}).Context, "")
	if len(a.handler.storeByDir) > 0 {
		t.Error("the hook read the plan")
	}
}

func TestSessionFilesArePrivateAndRecoverFromCorruption(t *testing.T) {
	p := newProject(t)
	a := p.startAgent("../../a")
	registry := a.handler.getRegistry()
	path := registry.GetPath("claude", a.sessionID)
	if info, err := os.Stat(path); err != nil || filepath.Dir(path) != registry.Dir || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Fatalf("%s: %v, %v", path, info, err)
	}
	for _, contents := range []string{"", "null", `{"claims": [null]}`, `{"name": 1}`} {
		p.requireNoError(os.WriteFile(path, []byte(contents), 0o600))
		p.applyAsUser(newNote("1", "Use v2"))
		a.expectAllowed()
	}
	p.requireNoError(registry.Clear(p.store.Dir()))
	if entries, _ := os.ReadDir(registry.Dir); len(entries) > 0 {
		t.Errorf("Clear left %v", entries)
	}
}

func TestInvalidAndOversizedEventsGetNoReply(t *testing.T) {
	p := newProject(t)
	a := p.startAgent("a")
	a.claimTask("ada", "1")
	p.applyAsUser(model.Hold{ID: "1"})
	const event = `{"hook_event_name": "PreToolUse", "session_id": "a", "tool_name": "Write", "tool_input": {"file_path": [], "content": "\ud800"}}`
	for input, expected := range map[string]string{
		"":                                  "",
		"[]":                                "",
		`{"hook_event_name": "PreToolUse"}`: "",
		strings.Repeat(" ", client.MaxEventSize) + event: "",
		event: `"permissionDecision":"deny"`,
	} {
		var output strings.Builder
		_ = a.handler.Serve(t.Context(), strings.NewReader(input), &output)
		p.expectText(output.String(), expected)
	}
}

func TestSandboxedClaimIsRecordedAfterToolCall(t *testing.T) {
	p := newProject(t)
	a := p.startAgent("a")
	tool := client.Tool{Name: "Bash", Kind: client.TaskboardTool, Claim: &client.Claim{Owner: "ada"}}
	a.sendEvent(client.ToolStarted, tool)
	for _, name := range []string{"bob", "ada"} {
		_, err := store.Open(p.store.Dir(), store.Options{}).Apply(t.Context(), store.Request{Edit: model.Claim{}, Actor: model.Actor{Name: name, Agent: true}})
		p.requireNoError(err)
	}
	a.sendEvent(client.ToolFinished, tool)
	if presence := p.loadPresence(); presence.Activity("1").Agent != "" || presence.Activity("2").Agent != "ada" {
		t.Errorf("the agents are %+v", presence.ListAgents())
	}
}

func TestResumedClaimMovesTaskFromIdleSession(t *testing.T) {
	p := newProject(t)
	idleAgent, newAgent := p.startAgent("a"), p.startAgent("b")
	idleAgent.claimTask("ada", "1")
	idleAgent.endTurn()
	p.expectText(newAgent.claimTask("ada", ""), "1")
	p.applyAsUser(newNote("1", "Use v2"))
	p.expectText(idleAgent.pollWake(), "")
	p.expectText(newAgent.writeFile("a.go"), "Use v2")
}

func TestInterruptIsReadFromClaudeStatusFile(t *testing.T) {
	configDir := t.TempDir()
	t.Setenv("CLAUDE_CONFIG_DIR", configDir)
	p := newProject(t)
	p.requireNoError(os.Mkdir(filepath.Join(configDir, "sessions"), 0o700))
	a := p.startAgent("a")
	a.sendEvent(client.PermissionRequested, client.Tool{Name: "Write"})
	for _, step := range []struct {
		status        string
		age           time.Duration
		expectedState agent.State
	}{{"idle", time.Hour, agent.Waiting}, {"waiting", -time.Hour, agent.Waiting}, {"busy", -time.Hour, agent.Working}, {"idle", -time.Hour, agent.Idle}} {
		contents := fmt.Appendf(nil, `{"status": %q, "statusUpdatedAt": %d}`, step.status, time.Now().Add(-step.age).UnixMilli())
		p.requireNoError(os.WriteFile(filepath.Join(configDir, "sessions", fmt.Sprint(os.Getpid(), ".json")), contents, 0o600))
		p.requireNoError(a.handler.applyPolledEvent(t.Context(), a.handler.getRegistry().Get("claude", "a")))
		if state := p.loadPresence().Agent("claude").State; state != step.expectedState {
			t.Errorf("after %+v the state is %s", step, state)
		}
	}
}

func TestDaemonSessionGetsItsTerminalOnlyIfUnambiguous(t *testing.T) {
	p := newProject(t)
	dir := t.TempDir()
	var terminals []proctable.Info
	for _, workingDir := range []string{dir, dir, t.TempDir()} {
		t.Setenv("PWD", workingDir)
		process, _ := startProcess(p, "sort")
		if process.GetEnv("PWD") == "" {
			t.Skip("the environment of another process is unreadable")
		}
		process.Name, process.IsDetached = "codex", false
		terminals = append(terminals, process)
	}
	firstSession := []*sessions.Session{{Process: terminals[0].Ref()}}
	for name, tc := range map[string]struct {
		kind          client.EventKind
		processes     []proctable.Info
		otherSessions []*sessions.Session
		expected      proctable.Info
	}{
		"the only terminal in the directory": {client.SessionStarted, terminals[1:], nil, terminals[1]},
		"two terminals without a session":    {client.SessionStarted, terminals, nil, proctable.Info{}},
		"one of two without a session":       {client.SessionStarted, terminals, firstSession, terminals[1]},
		"a clear in one of two":              {client.SessionCleared, terminals, firstSession, proctable.Info{}},
		"a turn without a terminal":          {client.ToolStarted, terminals[1:], nil, proctable.Info{}},
	} {
		u := eventContext{Handler: p.newHandler("codex"), event: client.Event{Kind: tc.kind, WorkingDir: dir}}
		if got := u.selectTerminalProcess(slices.Clone(tc.processes), tc.otherSessions); got != tc.expected {
			t.Errorf("%s: got %+v, expected %+v", name, got, tc.expected)
		}
	}
}
