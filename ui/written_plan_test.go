//go:build unix

package ui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"taskboard/internal/agent"
	"taskboard/internal/client"
	"taskboard/internal/hook"
	"taskboard/internal/proctable"
	"taskboard/model"
	"taskboard/store"
	"taskboard/store/locate"
)

func TestBoardFollowsWrittenPlanAndOffersImport(t *testing.T) {
	t.Parallel()
	project := t.TempDir()
	path := filepath.Join(project, "specs", "001-shop", "tasks.md")
	panicOnError(os.MkdirAll(filepath.Dir(path), 0o755))
	panicOnError(os.Mkdir(filepath.Join(project, ".git"), 0o755))
	const document = "- [ ] T001 Module\n- [ ] T002 Linter\n"
	panicOnError(os.WriteFile(path, []byte(document), 0o644))
	location, err := locate.Find(path)
	panicOnError(err)
	planStore := location.Open(store.Options{StateDir: t.TempDir()})
	term := openTerminal(t, 120, 30, Options{Store: planStore}).waitForText("spec-kit 001-shop", "0 of 2 done")

	// A hook session in the same project is listed on the team page and can receive a message.
	claude, _ := client.Parse("claude")
	handler := hook.NewHandler(claude, planStore.Options(), func() (string, error) { return filepath.Join(project, ".tasks"), nil })
	handler.FindProcess, handler.Pane = proctable.GetSelf, agent.Pane{}
	event := client.Event{Kind: client.ToolStarted, SessionID: "a", WorkingDir: project, Tool: client.Tool{Name: "Edit", Kind: client.WriteTool, Path: "go.mod"}}
	_, err = handler.Handle(t.Context(), event)
	panicOnError(err)
	term.pressKeys("w").waitForText("claude", "go.mod").pressKeys(keyEscape)
	_, err = planStore.Apply(t.Context(), store.Request{Edit: model.SendMessage{To: "claude", Text: "Use tabs"}})
	panicOnError(err)
	event.Kind, event.AcceptsContext = client.ToolFinished, true
	if reply, err := handler.Handle(t.Context(), event); err != nil || !strings.Contains(reply.Context, "Use tabs") {
		t.Errorf("the agent got %+v (%v)", reply, err)
	}

	panicOnError(os.WriteFile(path, []byte(strings.Replace(document, "[ ]", "[x]", 1)), 0o644))
	term.waitForText("1 of 2 done").pressKeys("n").waitForText("Import it into .tasks").pressKeys("y").waitForText("numbered").pressKeys(keyEnter)
	term.waitForText("T002 Linter").waitForNoText("spec-kit")
	if _, err := os.Stat(filepath.Join(project, ".tasks", "task_2.json")); err != nil {
		t.Error(err)
	}
}

// openWrittenPlan opens a board on a plan.md that contains document.
func openWrittenPlan(t *testing.T, document string) *testTerminal {
	project := t.TempDir()
	path := filepath.Join(project, "plan.md")
	panicOnError(os.Mkdir(filepath.Join(project, ".git"), 0o755))
	panicOnError(os.WriteFile(path, []byte(document), 0o644))
	location, err := locate.Find(path)
	panicOnError(err)
	return openTerminal(t, 120, 40, Options{Store: location.Open(store.Options{StateDir: t.TempDir()})}).waitForText("0 of ")
}

func TestDetailsShowParentsAndPlanContext(t *testing.T) {
	t.Parallel()
	term := openWrittenPlan(t, "Use integer cents.\n\n1. [ ] Build the API\n   Write the router.\n   - [ ] Orders\n")
	term.pressKeys("n").waitForText("Import it into .tasks").pressKeys("y").waitForText("numbered").pressKeys(keyEnter)
	term.waitForNoText("plan.md").waitForText("Orders").pressKeys(keyEnter).waitForText("Part of", "Write the router.", "Plan context", "Use integer cents.")
}

func TestWrittenPlanOffersImportBeforeTakingInput(t *testing.T) {
	t.Parallel()
	term := openWrittenPlan(t, "- [ ] Orders\n- [ ] Payments\n")
	for _, key := range []string{"m", "a", "F", "e", "E", "p", "T", "b", "i", "D"} {
		term.pressKeys(key).waitForText("Import it into .tasks").pressKeys(keyEscape).waitForNoText("Import it into .tasks")
	}
}
