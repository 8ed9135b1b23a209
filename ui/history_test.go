//go:build unix

package ui

import (
	"os"
	"strings"
	"testing"
	"time"

	"taskboard/internal/fakeagent"
	"taskboard/model"
	"taskboard/model/history"
	"taskboard/store/journal"
)

func TestFinishedPlanRetainsEdgesTimelineAndReplay(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	term := p.openBoard()
	term.waitForHistory(p, "4", matchAnyTask)
	agent := fakeagent.New(p.dir, fakeagent.Numbered, "ada")
	for _, id := range []model.ID{"1", "2", "3", "4"} {
		_, err := agent.ClaimTask()
		panicOnError(err)
		term.waitForHistory(p, id, func(t *model.Task) bool { return t.Status == model.InProgress })
		panicOnError(agent.CompleteTask(string(id)))
		term.waitForHistory(p, id, func(t *model.Task) bool { return t.Status == model.Completed })
	}
	graphRows := []string{"✓ 1 Schema │", "╭───────┴───────╮", "│ ✓ 2 Routes │  │ ✓ 3 Pages │", "╰───────┬───────╯", "✓ 4 Launch │"}
	term.waitForText("4 of 4 done").pressKeys("v").waitForText(graphRows...).pressKeys("z").waitForText("done folded").pressKeys("t").waitForText("ada 4 tasks", "✓ 1 Schema", "✓ 4 Launch")

	var events []history.Event
	panicOnError(p.openStore().History().ReadEvents(&journal.Cursor{}, nil, func(e history.Event) { events = append(events, e) }))
	replayTerm := openTerminal(t, 120, 40, Options{Replay: events, Speed: 50})
	replayTerm.waitForText("ended", "4 of 4 done").pressKeys("1").waitForText("a replay is read-only").pressKeys("v").waitForText(graphRows...)
	replayTerm.pressKeys(",").waitForText("paused", "3 of 4 done").pressKeys(".").waitForText("4 of 4 done")
}

func TestOverwrittenEditIsReportedAndReapplied(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	term := openTerminal(t, 120, 40, Options{Store: p.openStore(), Notify: true}).waitForSelection("1 Schema")
	for _, message := range []string{"1 is no longer assigned to dana", "Restart the agent"} {
		if p.loadTask("1").Owner == "" {
			term.pressKeys("a", "dana", keyEnter).waitForText("1 assigned to dana")
		}
		term.waitForHistory(p, "1", func(t *model.Task) bool { return t.Owner == "dana" })
		p.writeTask(1, "Schema", model.Pending, "")
		term.waitForText("! 1 needs you").pressKeys("!").waitForText(message, "apply it again").pressKeys(keyEnter).waitForNoText("needs you")
		if owner := p.loadTask("1").Owner; owner != "dana" {
			t.Fatalf("owner %q", owner)
		}
	}
}

func TestProblemsAreRepairedWithSingleKey(t *testing.T) {
	t.Parallel()
	p := newTestProject(t)
	p.writeTask(1, "One", model.Pending, "", 2)
	p.writeTask(2, "Two", model.Pending, "", 3)
	p.writeTask(3, "Three", model.Pending, "", 1)
	p.writeRawTask(4, `{"id": 4, "subject": "Four", "status": "pending", "blockedBy": ["set up the schema"]}`)
	p.writeTask(5, "Five", model.Completed, "")
	p.writeTask(6, "Six", model.Pending, "", 5)
	p.writeTask(7, "Seven", model.InProgress, "ada")
	panicOnError(os.Chtimes(p.taskPath(7), time.Time{}, time.Now().Add(-2*time.Hour-time.Minute)))
	term := p.openBoard().waitForText("! 4 need you", "no change for 2h")
	term.pressKeys("#1", keyEnter).waitForText("form a dependency cycle", "start: #1 ->", "#2 -> #3 -> #1").pressKeys("x").waitForText("1 no longer waits for #2", "! 3 need you")
	term.pressKeys("#4", keyEnter, "x").waitForText("4 is ready", "! 2 need you").pressKeys("u").waitForText("! 3 need you")
	term.pressKeys("!g").waitForText("stale-blocker", "stalled").pressKeys("j", keyEnter).waitForText("#6 no longer lists #5", "! 2 need you")
	term.pressKeys("Gd").waitForText("! 1 needs you")
	if status := p.loadTask("7").Status; status != model.InProgress {
		t.Errorf("task 7 status after dismissal = %s, expected in_progress", status)
	}
}

func TestRemovedCompletedTasksRemainUntilNewPlan(t *testing.T) {
	t.Parallel()
	p := newTestProject(t)
	p.writeTask(1, "Old one", model.Completed, "")
	p.writeTask(2, "Old two", model.Completed, "")
	term := p.openBoard()
	term.waitForHistory(p, "2", matchAnyTask)
	panicOnError(os.Remove(p.taskPath(1)))
	panicOnError(os.Remove(p.taskPath(2)))
	term.waitForText("1 deleted", "2 deleted").waitUntil("two removed cards", func() bool { return strings.Count(term.readScreen(), " removed ") == 2 })
	p.openBoard().waitForText("Done 2", " removed ")
	p.writeTask(1, "Fresh", model.Pending, "")
	term.waitForText("Fresh", "Done 0").waitForNoText("Old two")
}

func TestOverdueTaskIsRetriedWithSingleKey(t *testing.T) {
	t.Parallel()
	p := newTestProject(t)
	p.writeTask(1, "Slow", model.InProgress, "ada")
	p.openBoard().waitForSelection("1 Slow").pressKeys("T", "1ms", keyEnter).waitForText("! overdue").pressKeys("!").waitForText("retry it").pressKeys(keyEnter).waitForText("released for another try", "Pending 1")
}
