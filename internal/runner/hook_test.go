//go:build unix

package runner

import (
	"strings"
	"testing"

	"taskboard/internal/client"
	"taskboard/internal/hook"
	"taskboard/internal/proctable"
	"taskboard/model"
)

func TestNoteDeliveredByHookStartsNoFurtherRound(t *testing.T) {
	p := newProject(t, "claude", `waitFor '[ -e $scratch/noted ]'; say 'STATUS: done'`, nil)
	p.options.InPlace = true
	wait := p.startRun()
	p.waitForFile("1.1")
	claude, _ := client.Parse("claude")
	handler := hook.NewHandler(claude, p.store.Options(), func() (string, error) { return p.store.Dir(), nil })
	env := map[string]string{"TASKBOARD_TASK": "1", "TASKBOARD_OWNER": p.loadTask("1").Owner}
	handler.FindProcess, handler.GetEnv = proctable.GetSelf, func(name string) string { return env[name] }
	event := client.Event{Kind: client.ToolFinished, SessionID: "s1", AcceptsContext: true}
	_, err := handler.Handle(t.Context(), event)
	p.requireNoError(err)

	p.applyEdit(model.AddNote{ID: "1", Text: "Use TLS"})
	reply, err := handler.Handle(t.Context(), event)
	p.requireNoError(err)
	p.expectContains(reply.Context, "Use TLS")
	p.runShell(`touch "$scratch/noted"`)
	p.requireNoError(wait(false))
	if rounds := strings.Fields(p.runShell(listRoundsScript)); len(rounds) != 1 {
		t.Errorf("the rounds are %v, expected only 1.1", rounds)
	}
}
