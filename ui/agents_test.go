//go:build unix

package ui

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"taskboard/internal/agent"
	"taskboard/internal/agent/sessions"
	"taskboard/internal/client"
	"taskboard/internal/hook"
	"taskboard/internal/proctable"
	"taskboard/model"
	"taskboard/store"
)

// readSessions returns a snapshot of three sessions: one works on task 3, one waits on task 4, and one has no task.
func (fixture planFixture) readSessions(taskDir string) store.Transports {
	dir, err := os.MkdirTemp("", "sessions")
	panicOnError(err)
	defer os.RemoveAll(dir)
	registry, now := sessions.OpenRegistry(dir), time.Now()
	taskDir = sessions.NormalizeDir(taskDir)
	steps := []agent.Step{{Text: fixture.question, Status: client.StepCompleted}, {Text: fixture.note, Status: client.StepInProgress}, {Text: fixture.reason}}
	for i, s := range []sessions.Session{
		{
			Client: "claude", Steps: steps, Call: &sessions.Call{Call: agent.Call{Tool: "Edit", Target: "src/pay.go"}},
			Claims: []*sessions.Claim{{TaskDir: taskDir, Task: "3", At: now.Add(-20 * time.Minute), Files: []string{"src/api.go", "src/pay.go"}}},
			Messages: []*sessions.Message{
				{Type: agent.TaskUpdate, TaskDir: taskDir, Task: "3", At: now.Add(-time.Minute), DeliveredAt: now},
				{Type: agent.TaskUpdate, TaskDir: taskDir, Task: "3", At: now},
			},
		},
		{
			Client: "qwen", Prompt: &sessions.Call{Call: agent.Call{Tool: "Bash", Target: "npm"}},
			Claims: []*sessions.Claim{{TaskDir: taskDir, Task: "4", At: now.Add(-9 * time.Minute), Files: []string{"src/api.go"}}},
		},
		{Client: "claude", Steps: steps},
	} {
		s.Name, s.TaskDir, s.Process, s.IsInTurn, s.UpdatedAt = fixture.owners[i], taskDir, proctable.GetSelf().Ref(), true, now
		s.ID = s.Name
		panicOnError(registry.Update(context.Background(), s.Client, s.ID, func(stored *sessions.Session) error {
			*stored = s
			return nil
		}))
	}
	return store.Transports{sessions.Read(registry, taskDir)}
}

func TestBoardDisplaysHookActivityAndNotifiesSession(t *testing.T) {
	p := newTestProject(t)
	p.writeTask(1, "Schema", model.Pending, "")
	taskStore := p.openStore()
	claude, _ := client.Parse("claude")
	handler := hook.NewHandler(claude, taskStore.Options(), func() (string, error) { return taskStore.Dir(), nil })
	handler.FindProcess, handler.Pane = proctable.GetSelf, agent.Pane{}
	sendEvent := func(kind client.EventKind, tool client.Tool) client.Reply {
		reply, err := handler.Handle(t.Context(), client.Event{Kind: kind, SessionID: "a", WorkingDir: "/shop", Tool: tool, AcceptsContext: kind == client.ToolFinished})
		panicOnError(err)
		return reply
	}
	board := p.openBoard().waitForText("Schema").pressKeys("s").waitForText("no agent can receive a message")

	claim := client.Tool{Name: "task_claim", Kind: client.TaskboardTool, Claim: &client.Claim{Owner: "ada"}}
	edit := client.Tool{Name: "Edit", Kind: client.WriteTool, Path: "src/cart.go"}
	sendEvent(client.ToolStarted, claim)
	_, err := taskStore.Apply(t.Context(), store.Request{Edit: model.Claim{}, Actor: model.Actor{Name: "ada", Agent: true}})
	panicOnError(err)
	sendEvent(client.ToolFinished, claim)
	sendEvent(client.PermissionRequested, edit)
	board.waitForText("Edit src/cart.go", "waiting").pressKeys("W").waitForText("not running in a known tmux pane")

	board.pressKeys("#", "1", "\r", "m", "Use v2").waitForText("Use v2").waitForNoText("will not be notified")
	board.pressKeys("\r").waitForText("queued for ada")
	if reply := sendEvent(client.ToolFinished, edit); !strings.Contains(reply.Context, "Use v2") {
		t.Errorf("the reply is %+v", reply)
	}
	board.waitForNoText("waiting").pressKeys("c").waitForText("stopping ada")
	if reply := sendEvent(client.ToolStarted, edit); !strings.Contains(reply.Denial, "on hold") {
		t.Errorf("the reply is %+v", reply)
	}
}

func TestEmptyBoardConnectsClients(t *testing.T) {
	projectDir, binDir := t.TempDir(), t.TempDir()
	for _, name := range []string{"gemini", "gemini.exe"} {
		panicOnError(os.WriteFile(filepath.Join(binDir, name), nil, 0o700))
	}
	t.Setenv("PATH", binDir)
	board := openTerminal(t, 120, 30, Options{Store: store.Open(filepath.Join(projectDir, ".tasks"), store.Options{})})
	board.waitForText("Press C").pressKeys("C").waitForText("Connected Gemini CLI")
	if settings, _ := os.ReadFile(filepath.Join(projectDir, ".gemini", "settings.json")); !strings.Contains(string(settings), "taskboard hook gemini") {
		t.Errorf("the settings are %q", settings)
	}
}

func TestNotePromptWarnsAboutUnreachableOwnerBeforeInput(t *testing.T) {
	p := newTestProject(t)
	p.writeTask(1, "Schema", model.InProgress, "ada")
	board := p.openBoard().waitForText("Schema")
	board.pressKeys("#", "1", "\r", "m").waitForText("ada will not be notified")
	board.pressKeys("Use v2", "\r").waitForNoText("ada will not be notified")
}
