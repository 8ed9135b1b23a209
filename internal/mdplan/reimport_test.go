package mdplan_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"taskboard/internal/mdplan"
	"taskboard/model"
)

// importTarget is an in-memory plan that keeps the revisions of its imports, as the store does.
type importTarget struct {
	*testing.T
	graph     *model.Graph
	rules     model.Rules
	revisions map[model.RevisionID]*model.PlanRevision
	lastID    int
}

func newImportTarget(t *testing.T, rules model.Rules) *importTarget {
	return &importTarget{T: t, graph: model.NewGraph(), rules: rules, revisions: map[model.RevisionID]*model.PlanRevision{}}
}

func (p *importTarget) applyEdit(edit model.Edit) model.Outcome {
	p.Helper()
	allocateID := func() (model.ID, model.Message) {
		p.lastID++
		return model.ID(strconv.Itoa(p.lastID)), model.Message{}
	}
	outcome, err := model.Plan(model.Context{Graph: p.graph, Rules: p.rules, AllocateID: allocateID}, edit)
	if err != nil {
		p.Fatal(err)
	}
	for _, step := range outcome.Steps {
		p.graph.Apply(model.Change{ID: step.ID, Task: step.After})
	}
	return outcome
}

func (p *importTarget) importDocument(document string) model.Outcome {
	p.Helper()
	plan := mustParse(p.T, document, mdplan.Options{})
	edit := model.ImportPlan{Source: "plan.md", Items: plan.ToImport(), LoadRevision: func(id model.RevisionID) *model.PlanRevision { return p.revisions[id] }}
	p.revisions[edit.BuildRevision().ComputeID()] = edit.BuildRevision()
	return p.applyEdit(edit)
}

// formatTasks renders the tasks that are not cancelled, independently of their ids.
func (p *importTarget) formatTasks() string {
	var lines []string
	for _, n := range p.graph.Nodes() {
		var blockers []string
		for _, blocker := range n.Blockers {
			blockers = append(blockers, blocker.Task.Subject)
		}
		slices.Sort(blockers)
		if n.Task.Status != model.Cancelled {
			lines = append(lines, fmt.Sprintln(n.Task.Subject, n.Task.Status, n.Task.IsGroup(), n.Task.Body(), blockers))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

// generatedItem is one checkbox of a generated plan.
type generatedItem struct {
	name, description    string
	isNested, isParallel bool
}

func formatDocument(items []generatedItem) (document string) {
	for i, item := range items {
		indent := map[bool]string{true: "  "}[item.isNested && i > 0]
		document += fmt.Sprintf("%s- [ ] T%03d %s%s\n", indent, i+1, map[bool]string{true: "[P] "}[item.isParallel], item.name)
		if item.description != "" {
			document += indent + "  " + item.description + "\n"
		}
	}
	return document
}

func TestReimportOfEditedFileEqualsInitialImport(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		nameCount := 0
		generateItem := func() generatedItem {
			nameCount++
			return generatedItem{name: fmt.Sprint("job", nameCount), isNested: random.IntN(3) == 0, isParallel: random.IntN(3) == 0}
		}
		var items []generatedItem
		for range 8 {
			items = append(items, generateItem())
		}
		rules := model.Rules{RemovesCompletedBlockers: seed%2 == 0}
		target := newImportTarget(t, rules)
		target.importDocument(formatDocument(items))
		for range 4 {
			switch i, j := random.IntN(len(items)), random.IntN(len(items)); random.IntN(5) {
			case 0:
				items = slices.Insert(items, i, generateItem())
			case 1:
				items = slices.Delete(items, i, i+1)
			case 2:
				items[i], items[j] = items[j], items[i]
			case 3:
				items[i].description = fmt.Sprint("details ", j)
			default:
				items[i] = generateItem()
			}
			document, before := formatDocument(items), target.formatTasks()
			target.applyEdit(model.Revert{Outcome: target.importDocument(document)})
			if got := target.formatTasks(); got != before {
				t.Fatalf("seed %d: after undo got\n%s\nexpected\n%s", seed, got, before)
			}
			target.importDocument(document)
			initialTarget := newImportTarget(t, rules)
			initialTarget.importDocument(document)
			if got, expected := target.formatTasks(), initialTarget.formatTasks(); got != expected {
				t.Fatalf("seed %d: got\n%s\nexpected\n%s\nbefore\n%s", seed, got, expected, before)
			}
			if steps := target.importDocument(document).Steps; len(steps) > 0 {
				t.Fatalf("seed %d: the unchanged file caused %d writes", seed, len(steps))
			}
		}
	}
}

func TestGroupStatusIsDerivedFromChildren(t *testing.T) {
	for _, rules := range []model.Rules{{}, {RemovesCompletedBlockers: true}} {
		target := newImportTarget(t, rules)
		target.importDocument("- [ ] 1. a\n  - [ ] 1.1 b\n    - [ ] 1.1.1 c\n- [ ] 2. d")
		if unblockedIDs := target.applyEdit(model.SetStatus{ID: "3", Status: model.Completed}).UnblockedIDs; !slices.Equal(unblockedIDs, []model.ID{"4"}) {
			t.Errorf("%+v: unblocked %v in\n%s", rules, unblockedIDs, target.formatTasks())
		}
		target.applyEdit(model.SetStatus{ID: "3", Status: model.Pending})
		for _, n := range target.graph.Nodes() {
			if n.IsCompleted() || n.IsReady() != (n.ID == "3") {
				t.Fatalf("%+v: after reopening got\n%s", rules, target.formatTasks())
			}
		}
	}
}

func TestReimportAppliesCheckboxChanges(t *testing.T) {
	target := newImportTarget(t, model.Rules{RemovesCompletedBlockers: true})
	target.importDocument("- [x] a\n- [ ] b\n- [ ] c")
	target.applyEdit(model.SetStatus{ID: "3", Status: model.Completed})
	target.importDocument("- [ ] a\n- [x] b\n- [ ] c")
	if got := target.formatTasks(); got != "a pending false  []\nb completed false  []\nc completed false  []\n" {
		t.Error(got)
	}
}

func TestGroupIsNotCompletedWhileAnEarlierChildIsPending(t *testing.T) {
	for _, edit := range []model.Edit{model.Delete{ID: "3"}, model.SetStatus{ID: "3", Status: model.Completed, Force: true}} {
		target := newImportTarget(t, model.Rules{RemovesCompletedBlockers: true})
		target.importDocument("- [ ] 1. a\n  - [ ] 1.1 b\n  - [ ] 1.2 c\n- [ ] 2. d")
		target.applyEdit(edit)
		if target.graph.Node("1").IsCompleted() || target.graph.Node("4").IsReady() {
			t.Errorf("after %T got\n%s", edit, target.formatTasks())
		}
	}
}

func TestNewPlanInSameFileDoesNotInheritCompletedTask(t *testing.T) {
	target := newImportTarget(t, model.Rules{})
	for _, id := range target.importDocument("1. Add login form\n2. Add session cookie\n3. Run the tests").AddedIDs {
		target.applyEdit(model.SetStatus{ID: id, Status: model.Completed})
	}
	if addedIDs := target.importDocument("1. Write exporter\n2. Document download\n3. Run the tests").AddedIDs; len(addedIDs) != 3 {
		t.Errorf("added %v to\n%s", addedIDs, target.formatTasks())
	}
}

func TestImportRemovesDependencyNotesThatNameListNumbers(t *testing.T) {
	for document, expectedSubject := range map[string]string{
		"1. a\n2. b\n3. c (depends on 1 and 2)":         "c",
		"1. 甲\n2. 乙（依赖 1）":                              "乙",
		"1. a\n2. b (depends on 7)":                     "b (depends on 7)",
		"1. a\n2. b (depends on 1, and on the staging)": "b (depends on 1, and on the staging)",
		"- [ ] T1 a\n- [ ] T2 b (depends on T1)":        "T2 b (depends on T1)",
	} {
		items := mustParse(t, document, mdplan.Options{}).ToImport()
		if subject := items[len(items)-1].Subject; subject != expectedSubject {
			t.Errorf("%q gave the subject %q, expected %q", document, subject, expectedSubject)
		}
	}
}
