package check_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	. "taskboard/model"
	"taskboard/model/check"
	. "taskboard/model/internal/modeltest"
)

func TestMain(m *testing.M) { RunTests(m) }

func TestFindProblemsDetectsEachKind(t *testing.T) {
	for _, c := range []struct {
		plan     string
		rules    Rules
		expected string
	}{
		{"1 done >2; 2 <1 >3; 3 <2; 4 done <9", Rules{}, ""},
		{"1 done; 2 <1", EdgeRemovalRules, "stale-blocker 2,1 safe"},
		{"1 <2; 2 <3; 3 <1; 4 <4; 5 <1", Rules{}, "cycle 1,2,3; cycle 4"},
		{"1 <2; 2 done <1", Rules{}, ""},
		{"1 <7,x,2; 2 cancelled", Rules{}, "missing-blocker 1,2; missing-blocker 1,7 safe; missing-blocker 1,x"},
		{"1 >2,3,7; 2; 3 done", Rules{}, "one-sided 1,2; one-sided 1,7 safe"},
		{"1 run; 2 @al; 3 @al <1", Rules{}, "stalled 1; unstarted 2"},
		{"1 blocked; 2 blocked <1", Rules{}, "marked-blocked 1"},
		{"1 failed held; 2 <1; 3 @al held", Rules{}, "failed 1"},
	} {
		var got []string
		input := check.Input{Now: Epoch.Add(check.StaleThreshold), PartiallyDeletedIDs: ParseIDs("7"), IncludeHints: true}
		for _, p := range check.New(NewFixture(c.rules, c.plan).Graph, c.rules).FindProblems(input) {
			got = append(got, string(p.Kind)+" "+JoinIDs(p.Tasks)+map[bool]string{true: " safe"}[p.IsSafe])
		}
		AssertEqual(t, strings.Join(got, "; "), c.expected)
	}
}

func TestRepairResolvesItsProblem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var tasks []*Task
		for _, id := range ParseIDs("1,2,3,4,5") {
			tasks = append(tasks, DrawTask(t, id))
		}
		rules := Rules{RemovesCompletedBlockers: rapid.Bool().Draw(t, "erases")}
		for _, p := range check.New(NewGraph(tasks...), rules).FindProblems(check.Input{Now: Epoch}) {
			w := NewFixtureFromTasks(rules, tasks)
			w.MustApply(t, p.Repair)
			for _, remaining := range check.New(w.Graph, rules).FindProblems(check.Input{Now: Epoch}) {
				if remaining.Key() == p.Key() {
					t.Fatalf("%q persists after its repair: %s", p.Message, w)
				}
			}
		}
	})
}

func TestFindStallCauseReturnsTransitiveRoot(t *testing.T) {
	for plan, expectedRoot := range map[string]string{
		"1; 2 <1; 9 <2":                       "",
		"1 run <7; 9 <1":                      "",
		"1 cancelled; 2 done <1; 9 <2":        "",
		"1 <2; 2 <1; 3 <2; 9 <3":              "2",
		"1 <7; 2 <1; 9 <2":                    "1",
		"1 cancelled; 2 <1; 9 <2":             "2",
		"1 held; 2 <1; 9 <2":                  "1",
		"1 blocked; 9 <1":                     "1",
		"1 held; 2 failed held; 3 <2; 9 <1,3": "2 failed",
	} {
		g := NewFixture(Rules{}, plan).Graph
		got := ""
		if cause := check.FindStallCause(g, Rules{}, nil, []*Node{g.Node("9")}); cause != nil {
			got = string(cause.Root) + map[bool]string{true: " failed"}[cause.RootFailed]
		}
		AssertEqual(t, plan+": "+got, plan+": "+expectedRoot)
	}
}
