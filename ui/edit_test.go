//go:build unix

package ui

import (
	"os"
	"slices"
	"testing"

	"taskboard/model"
)

func (p testProject) assertBlockers(id model.ID, expected ...model.ID) {
	p.Helper()
	if got := p.loadTask(id).BlockedBy; !slices.Equal(got, expected) {
		p.Errorf("task %s blockers = %v, expected %v", id, got, expected)
	}
}

func TestNewTaskFormSetsDependenciesOwnerAndHold(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	term := p.openBoard().waitForSelection("1 Schema").pressKeys("n", "Audit", keyTab, keyTab, "２，77").waitForText("no task #77")
	term.pressKeys("\x7f\x7f3").waitForText("Routes · Pages").pressKeys(keyTab, "4", keyTab, "ada", keyTab, " ").waitForText("[x]").pressKeys(keyEnter).waitForText("999 added")
	p.assertBlockers("999", "2", "3")
	p.assertBlockers("4", "2", "3", "999")
	if task := p.loadTask("999"); !task.IsHeld() || task.Owner != "ada" {
		t.Errorf("task 999 = %+v", task)
	}
}

func TestInsertIsSingleUndoableEdit(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	term := p.openBoard().waitForSelection("1 Schema").pressKeys("i", "Review", keyEnter).waitForText("999 added").waitForSelection("999 Review")
	p.assertBlockers("999", "1")
	p.assertBlockers("2", "999")
	p.assertBlockers("3", "999")
	term.pressKeys("u").waitForText("undid")
	p.assertBlockers("2", "1")

	term.pressKeys("#2", keyEnter, " ", "#3", keyEnter, " ").waitForText("2 marked").pressKeys("I", "Design", keyEnter).waitForSelection("Design")
	addedID := p.loadTask("2").BlockedBy[0]
	p.assertBlockers("3", addedID)
	p.assertBlockers(addedID, "1")
}

func TestBulkEditIsSingleUndoableEdit(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	term := p.openBoard().waitForSelection("1 Schema").pressKeys("/is:blocked", keyEnter, "*").waitForText("3 marked")
	term.pressKeys("a").waitForText("Assign #2, #3 and #4").pressKeys("ada", keyEnter).waitForText("4 assigned to ada")
	loadOwners := func() []string { return []string{p.loadTask("1").Owner, p.loadTask("2").Owner, p.loadTask("4").Owner} }
	if !slices.Equal(loadOwners(), []string{"", "ada", "ada"}) {
		t.Errorf("owners %q", loadOwners())
	}
	term.pressKeys("u").waitForText("undid")
	if !slices.Equal(loadOwners(), []string{"", "", ""}) {
		t.Errorf("owners after undo %q", loadOwners())
	}
	term.pressKeys(keyEscape, "*").waitForText("4 marked").pressKeys(keyEscape).waitForNoText("marked").pressKeys("*3").waitForText("Done 4")
	term.pressKeys("*1").waitForText("Pending 4")
	p.assertBlockers("4", "2", "3")
}

func TestMarkIsClearedWhenIDIsReused(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	term := p.openBoard().waitForSelection("1 Schema").pressKeys("*").waitForText("4 marked")
	panicOnError(os.Remove(p.taskPath(4)))
	p.writeTask(4, "Something else", model.Pending, "")
	term.waitForText("Something else", "3 marked").pressKeys("c").waitForText("3 on hold")
	if p.loadTask("4").IsHeld() {
		t.Error("the new task was held")
	}
}

func TestDetailViewIgnoresMarks(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	p.openBoard().waitForSelection("1 Schema").pressKeys(" ").waitForSelection("2 Routes").pressKeys(keyEnter, "c").waitForText("2 on hold")
	if p.loadTask("1").IsHeld() {
		t.Error("the marked task was held")
	}
}

func TestDeleteAndCancelPromptsShowEffectsAndAlternatives(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	term := p.openBoard().waitForSelection("1 Schema").pressKeys("D").waitForText("#2 and #3 can start at once", "#2, #3 and #4 go too")
	term.pressKeys("n", "X").waitForText("Cancel #1 Schema?", "#2 and #3 can never start").pressKeys("b").waitForText("4 cancelled")
	if status := p.loadTask("2").Status; status != model.Cancelled {
		t.Errorf("task 2 status = %s, expected cancelled", status)
	}
	term.pressKeys("u").waitForText("undid").pressKeys("#2", keyEnter, "D").waitForText("Delete #2 Routes?").pressKeys("r").waitForText("2 deleted")
	p.assertBlockers("4", "3", "1")
	term.pressKeys("#4", keyEnter, "X").waitForText("4 cancelled")
}

func TestPaletteRunsActionOrShowsDisabledReason(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	term := p.openBoard().waitForSelection("1 Schema").pressKeys(":an").waitForText("▌Q       answer its question", "this task has no open question")
	term.pressKeys(keyEscape, ":hold", keyEnter).waitForText("1 on hold").pressKeys(":时间线", keyEnter).waitForText("Timeline")
}

func TestFullWidthKeysTriggerActions(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	term := p.openBoard().waitForSelection("1 Schema").pressKeys("　").waitForText("1 marked").pressKeys("＊").waitForText("4 marked").pressKeys(keyEscape)
	term.pressKeys("：").waitForText("Actions").pressKeys(keyEscape, "？").waitForText("Keys in this view").pressKeys("、Pag", keyEnter).waitForText("Pending 1 of 4")
	term.pressKeys("Ｄ").waitForText("Delete #3 Pages?").pressKeys("ｙ").waitForText("3 deleted").pressKeys(keyEscape, "ｇ３").waitForText("1 done")
}

// An agent may read the files between any two writes of an edit.
func TestIntermediateWritesNeverUnblockTask(t *testing.T) {
	t.Parallel()
	for name, keys := range map[string]string{
		"insert":                 "iReview\r",
		"complete several":       "*3",
		"delete several":         "*Dy",
		"cancel several":         "*X",
		"delete with dependents": "Db",
		"reconnect":              "j  Dr",
	} {
		t.Run(name, func(t *testing.T) {
			p := newTestProject(t).writeDiamondGraph()
			a := newHeadlessApp(t, Options{Store: p.openStore()}, 120, 40)
			typeKeys(a, keys)
			panicOnError(a.session.Close())
			receipt, err := p.openStore().History().FindLastReceipt()
			if err != nil || receipt == nil || len(receipt.Steps) < 3 {
				t.Fatalf("receipt %+v, error %v", receipt, err)
			}
			graph := a.session.Graph
			for _, step := range receipt.Steps {
				graph.Apply(model.Change{ID: step.ID, Task: step.After})
				if index := slices.IndexFunc(graph.Nodes(), func(n *model.Node) bool { return n.ID != "1" && n.IsReady() }); index >= 0 {
					t.Fatalf("%s is ready after the write of %s", graph.Nodes()[index].ID, step.ID)
				}
			}
		})
	}
}
