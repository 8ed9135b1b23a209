package hook

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"taskboard/internal/agent"
	"taskboard/internal/client"
	"taskboard/internal/proctable"
	"taskboard/model"
	"taskboard/model/check"
	"taskboard/store"
)

// project is a test fixture: a plan with tasks 1 to 3, and a state directory.
type project struct {
	*testing.T
	store *store.Store
}

func newProject(t *testing.T) project {
	return newProjectAt(t, filepath.Join(t.TempDir(), ".tasks"))
}

func newProjectAt(t *testing.T, taskDir string) project {
	p := project{t, store.Open(taskDir, store.Options{StateDir: t.TempDir(), SoleAgent: true})}
	for _, subject := range []string{"Schema", "API", "Docs"} {
		p.applyAsUser(model.Create{Subject: subject})
	}
	return p
}

func (p project) requireNoError(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p project) applyAs(name string, edit model.Edit) (store.Receipt, error) {
	return p.store.Apply(p.Context(), store.Request{Edit: edit, Actor: model.Actor{Name: name, Agent: true}})
}

// applyAsUser applies edit as the user, and returns the receipt's notes, one per line.
func (p project) applyAsUser(edit model.Edit) (notes string) {
	p.Helper()
	receipt, err := p.store.Apply(p.Context(), store.Request{Edit: edit})
	p.requireNoError(err)
	for _, note := range receipt.Notes {
		notes += note.String() + "\n"
	}
	return notes
}

func (p project) undoLastEdit() {
	p.Helper()
	_, err := p.store.UndoLast(p.Context())
	p.requireNoError(err)
}

func (p project) loadPresence() *agent.Presence {
	snapshot, err := p.store.Load()
	p.requireNoError(err)
	return snapshot.ComputePresence(snapshot.Graph, nil, time.Now())
}

func (p project) expectProblems(expected ...check.Kind) {
	p.Helper()
	snapshot, err := p.store.Load()
	p.requireNoError(err)
	var kinds []check.Kind
	for _, problem := range check.New(snapshot.Graph, snapshot.Format.Rules()).FindProblems(snapshot.BuildCheckInput(nil, time.Now())) {
		kinds = append(kinds, problem.Kind)
	}
	if !slices.Equal(kinds, expected) {
		p.Errorf("the problems are %v, expected %v", kinds, expected)
	}
}

// expectText checks that text contains expected or, if expected is empty, that text is empty.
func (p project) expectText(text, expected string) {
	p.Helper()
	if !strings.Contains(text, expected) || expected == "" && text != "" {
		p.Errorf("got %q, expected %q", text, expected)
	}
}

// newHandler returns a Handler that treats the test process as the coding agent's process.
func (p project) newHandler(clientName string) *Handler {
	c, err := client.Parse(clientName)
	p.requireNoError(err)
	h := NewHandler(c, p.store.Options(), func() (string, error) { return p.store.Dir(), nil })
	h.FindProcess, h.GetEnv = proctable.GetSelf, func(string) string { return "" }
	return h
}

// testAgent sends the events of one session, or of one of its subagents.
type testAgent struct {
	project
	handler               *Handler
	sessionID, subagentID string
}

func (p project) startAgent(sessionID string) testAgent {
	a := testAgent{project: p, handler: p.newHandler("claude"), sessionID: sessionID}
	a.sendEvent(client.PromptSubmitted, client.Tool{})
	return a
}

func (a testAgent) sendEvent(kind client.EventKind, tool client.Tool) client.Reply {
	a.Helper()
	acceptsContext := !slices.Contains([]client.EventKind{client.ToolStarted, client.TurnEnding, client.TurnAborted, client.SubagentFinished}, kind)
	event := client.Event{Kind: kind, SessionID: a.sessionID, SubagentID: a.subagentID, WorkingDir: filepath.Dir(a.store.Dir()), Tool: tool, AcceptsContext: acceptsContext}
	reply, err := a.handler.Handle(a.Context(), event)
	a.requireNoError(err)
	return reply
}

// claimTask claims task id as owner or, if id is empty, the next ready task. It returns the claimed id, or the error
// text.
func (a testAgent) claimTask(owner string, id model.ID) string {
	tool := client.Tool{Name: "task_claim", Kind: client.TaskboardTool, Claim: &client.Claim{Owner: owner, TaskID: string(id)}}
	a.sendEvent(client.ToolStarted, tool)
	a.Setenv("CLAUDE_CODE_SESSION_ID", a.sessionID)
	receipt, err := a.applyAs(owner, model.Claim{ID: id, Resume: true})
	a.Setenv("CLAUDE_CODE_SESSION_ID", "")
	a.sendEvent(client.ToolFinished, tool)
	if err != nil {
		return err.Error()
	}
	return string(receipt.Task)
}

// callTool sends the start and finish events of tool. It returns the denial, prefixed with "denied: ", or otherwise the
// context appended to the result.
func (a testAgent) callTool(tool client.Tool) string {
	if denial := a.sendEvent(client.ToolStarted, tool).Denial; denial != "" {
		return "denied: " + denial
	}
	return a.sendEvent(client.ToolFinished, tool).Context
}

func (a testAgent) writeFile(path string) string {
	return a.callTool(client.Tool{Name: "Write", Kind: client.WriteTool, Path: path, WrittenPaths: []string{path}})
}

func (a testAgent) expectAllowed() {
	a.Helper()
	if text := a.writeFile("a.go"); strings.HasPrefix(text, "denied") {
		a.Error(text)
	}
}

func (a testAgent) endTurn() string {
	return a.sendEvent(client.TurnEnding, client.Tool{}).Continuation
}

// pollWake returns the text with which a waiter would wake the session now.
func (a testAgent) pollWake() string {
	text, err := a.handler.wakeSession(a.Context(), a.sessionID)
	a.requireNoError(err)
	return text
}
