//go:build unix

package ui

import (
	"testing"

	"taskboard/internal/agent"
	"taskboard/internal/client"
	"taskboard/internal/hook"
	"taskboard/internal/proctable"
	"taskboard/model"
)

func TestPermissionPromptWithoutTaskIsTitledByAgent(t *testing.T) {
	t.Parallel()
	p := newTestProject(t)
	p.writeTask(1, "Schema", model.Pending, "")
	taskStore := p.openStore()
	claude, _ := client.Parse("claude")
	handler := hook.NewHandler(claude, taskStore.Options(), func() (string, error) { return taskStore.Dir(), nil })
	handler.FindProcess, handler.Pane = proctable.GetSelf, agent.Pane{}
	tool := client.Tool{Name: "Edit", Kind: client.WriteTool, Path: "go.mod"}
	_, err := handler.Handle(t.Context(), client.Event{Kind: client.PermissionRequested, SessionID: "a", WorkingDir: "/shop", Tool: tool})
	panicOnError(err)
	p.openBoard().waitForText("1 needs you").pressKeys("!").waitForText("esc back", "! @claude  ")
}
