//go:build unix

package ui

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"taskboard/internal/i18n"
	"taskboard/internal/runner"
	"taskboard/model"
)

type noopObserver struct{}

func (noopObserver) OnJobStarted(*model.Task)    {}
func (noopObserver) OnJobEnded(runner.JobReport) {}
func (noopObserver) OnProgress(runner.Progress)  {}
func (noopObserver) OnMessage(i18n.Message)      {}

func TestBoardRejectsAndApprovesJobChanges(t *testing.T) {
	t.Parallel()
	p := newTestProject(t)
	p.writeTask(1, "Schema", model.Pending, "")
	checkoutDir := t.TempDir()
	setup := exec.Command("sh", "-ec", `git init -q; git config user.name Test; git config user.email test@example.invalid
		git config commit.gpgSign false; git config core.hooksPath none; echo old > schema.sql; git add .; git commit -qm Start`)
	setup.Dir = checkoutDir
	panicOnError(setup.Run())
	settings := runner.Settings{
		Command: []string{"sh", "-c", `if grep -q cents; then echo cents; else printf '\033[2Jdollars\n'; fi > schema.sql`},
		Dir:     checkoutDir, MaxJobs: 1, Review: true,
	}
	result := make(chan error, 1)
	go func() {
		_, err := runner.Run(t.Context(), runner.Options{Settings: settings, Store: p.openStore(), Observer: noopObserver{}})
		result <- err
	}()

	term := p.openBoard().waitForText("in review", "+1 −1", "1 needs you")
	term.waitForText("schema.sql ─", "-old", "Y approve") // the pane displays the diff without a key press
	term.pressKeys("!", keyEnter).waitForText("Diff of #1 Schema", "schema.sql", "-old", "dollars")
	term.pressKeys("N").waitForText("Reject #1").pressKeys("Use cents", keyEnter).waitForText("+cents", "in review", "1 needs you")
	term.pressKeys("Y").waitForText("merged")
	panicOnError(<-result)
	p.openBoard().waitForText("Who did what", "sh-1  ━").waitForNoText("run-")
	if contents, _ := os.ReadFile(filepath.Join(checkoutDir, "schema.sql")); string(contents) != "cents\n" {
		t.Errorf("the checkout has %q", contents)
	}
	term.pressKeys("N").waitForText("Reject #1").pressKeys("Again", keyEnter).waitForText("no run is working on the plan")
	term.pressKeys("B").waitForText("Start taskboard run --review -- sh", "n cancel")
	term.pressKeys("n", "t").waitForText("sh-1")
}

func TestPaneFollowsOutputAndListsJobs(t *testing.T) {
	t.Parallel()
	p := newTestProject(t)
	p.writeTask(1, "Schema", model.Pending, "")
	workDir := t.TempDir()
	settings := runner.Settings{
		Command: []string{"sh", "-c", `echo first line; echo second line; until [ -e next ]; do sleep 0.05; done; echo third line; exit 1`},
		Dir:     workDir, MaxJobs: 1,
	}
	runDone := make(chan struct{})
	go func() {
		defer close(runDone)
		_, _ = runner.Run(t.Context(), runner.Options{Settings: settings, Store: p.openStore(), Observer: noopObserver{}})
	}()
	term := p.openBoard().waitForText("sh-1: working", "│ first line", "│ second line", "@sh-1 working #1 second line")
	panicOnError(os.WriteFile(filepath.Join(workDir, "next"), nil, 0o644))
	term.waitForText("Failed 1", "│ first line", "│ third line", "r retry").waitForNoText("run-")
	<-runDone
}
