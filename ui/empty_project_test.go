//go:build unix

package ui

import (
	"os"
	"path/filepath"
	"testing"

	"taskboard/internal/client"
	"taskboard/internal/setup"
	"taskboard/store"
)

func TestEmptyBoardSuggestsPlanFile(t *testing.T) {
	projectDir := t.TempDir()
	t.Chdir(projectDir)
	panicOnError(os.WriteFile("TODO.md", []byte("- [ ] Orders\n"), 0o644))
	board := openTerminal(t, 120, 30, Options{Store: store.Open(filepath.Join(projectDir, ".tasks"), store.Options{})})
	board.waitForText("Open it with `taskboard TODO.md`", "import TODO.md")
}

func TestEmptyBoardNamesConfiguredClients(t *testing.T) {
	t.Parallel()
	projectDir := t.TempDir()
	taskDir := filepath.Join(projectDir, ".tasks")
	claude, _ := client.Parse("claude")
	changes, err := setup.PrepareChanges(setup.Request{Clients: []client.Client{claude}, ProjectDir: projectDir, TaskDir: taskDir})
	panicOnError(err)
	for _, change := range changes {
		panicOnError(change.Write())
	}
	openTerminal(t, 120, 30, Options{Store: store.Open(taskDir, store.Options{})}).waitForText("is set up for Claude Code.").waitForNoText("Press C")
}
