package history_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"taskboard/internal/i18n"
	. "taskboard/model"
	"taskboard/model/check"
	. "taskboard/model/history"
	. "taskboard/model/internal/modeltest"
)

// scenario applies events to a projection and maintains the corresponding graph.
type scenario struct {
	*Projection
	*Fixture
}

// runScript applies the entries of script, which are separated by ";". Each is a source and a task ("seen 1 run"), a
// source and a removal ("seen -1"), or a delay ("wait 5s"). Events are 1 ms apart.
func runScript(script string) scenario {
	s := scenario{NewProjection(), NewFixture(EdgeRemovalRules, "")}
	for line := range strings.SplitSeq(script, ";") {
		source, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		if delay, err := time.ParseDuration(rest); source == "wait" && err == nil {
			s.Now = s.Now.Add(delay)
		} else if id, isRemoval := strings.CutPrefix(rest, "-"); isRemoval {
			s.applyEvent(Source(source), ID(id), nil)
		} else {
			s.applyEvent(Source(source), ParseTask(rest).ID, ParseTask(rest))
		}
	}
	return s
}

func (s scenario) applyEvent(source Source, id ID, t *Task) {
	s.Now = s.Now.Add(time.Millisecond)
	s.Apply(&Event{ID: id, At: s.Now, Source: source, Task: t})
	s.Graph.Apply(Change{ID: id, Task: t})
}

func (s scenario) findProblems() []check.Problem {
	return check.New(s.Graph, s.Rules).FindProblems(check.Input{Now: s.Now, Projection: s.Projection})
}

func formatRemovedEdges(m *Projection) string {
	var edges []string
	for _, r := range m.ListRecords() {
		for _, blocker := range m.ListRemovedBlockers(r.Task) {
			edges = append(edges, fmt.Sprintf("%s<%s", r.Task.ID, blocker))
		}
	}
	return strings.Join(edges, " ")
}

func formatRetainedIDs(m *Projection) string {
	var ids []ID
	for _, r := range m.ListRemoved() {
		if r.IsRetainedAsDone() {
			ids = append(ids, r.Task.ID)
		}
	}
	return JoinIDs(ids)
}

// An agent of the numbered format removes the edges just before it writes the status.
const diamondScript = `seen 1; seen 2 <1; seen 3 <1; seen 4 <2,3;
	seen 1 run @al; wait 1m; seen 2; seen 3; seen 1 done @al;
	seen 2 run @al; seen 3 run @bo; wait 1m; seen 4 <3; seen 2 done @al;
	wait 1m; seen 4; seen 3 done @bo; seen 4 run @bo; wait 1m; seen 4 done @bo`

func TestProjectionRecordsEdgesRemovedByCompletion(t *testing.T) {
	for name, c := range map[string]struct{ script, expected string }{
		"diamond":                              {diamondScript, "2<1 3<1 4<2 4<3"},
		"status first":                         {"seen 1; seen 2 <1; seen 1 done; seen 2", "2<1"},
		"taskboard completion":                 {"seen 1; seen 2 <1; person 1 done; person 2 ~1", "2<1"},
		"unblocked long before":                {"seen 1; seen 2 <1; seen 2; wait 1m; seen 1 done", ""},
		"unblocked by user":                    {"seen 1; seen 2 <1; person 2; seen 1 done", ""},
		"unblocked after removal":              {"seen 1; seen 2 <1; person 1 done; person 2 ~1; person 2", ""},
		"found by two scans":                   {"seen 1; seen 2 <1; found 2; wait 1h; found 1 done", "2<1"},
		"edge restored":                        {"seen 1; seen 2 <1; seen 1 done; seen 2; person 2 <1; person 1", ""},
		"dependent's id reused":                {diamondScript + "; seen 4 =Other", "2<1 3<1"},
		"blocker's id reused":                  {diamondScript + "; seen 1 done =Other", "4<2 4<3"},
		"id reused after taskboard completion": {"seen 1; seen 2 <1; person 1 done; person 2 ~1; seen 1 =Other", ""},
		"new plan":                             {diamondScript + "; seen -1; seen -2; seen -3; seen -4; seen 1; seen 2; seen 1 done", ""},
	} {
		t.Run(name, func(t *testing.T) { AssertEqual(t, formatRemovedEdges(runScript(c.script).Projection), c.expected) })
	}
}

func TestReopenRestoresEdgesFromHistory(t *testing.T) {
	s := runScript("seen 1; seen 2 <1; seen 3 <1; seen 2; seen 3; seen 1 done; seen 3 run")
	s.LookupFormerDependents = func(blockers []ID) map[ID][]ID {
		return map[ID][]ID{blockers[0]: s.ListFormerDependents(blockers[0])}
	}
	s.MustApply(t, SetStatus{ID: "1", Status: Pending})
	AssertEqual(t, s.String(), "1; 2 <1; 3 run ~1")
}

func TestBaselineReproducesProjection(t *testing.T) {
	s := runScript(diamondScript + "; seen -1; seen 5; seen -5")
	rebuilt := NewProjection()
	for _, e := range s.BuildBaseline(s.Now) {
		rebuilt.Apply(&e)
	}
	rebuilt.Apply(&Event{ID: "4", At: s.Now, Source: SourceWatch, Task: ParseTask("4 done @bo !high")})
	AssertEqual(t, formatRemovedEdges(rebuilt), "2<1 3<1 4<2 4<3")
	AssertEqual(t, JoinIDs(rebuilt.ListFormerDependents("1")), "2,3")
	AssertEqual(t, formatRetainedIDs(rebuilt), "1")
	AssertEqual(t, rebuilt.Record("2").StatusSince, s.Record("2").StatusSince)
	AssertEqual(t, rebuilt.Record("2").Task, s.Record("2").Task)
	AssertEqual(t, rebuilt.Record("5"), nil)
}

func TestRemovedCompletedTasksAreRetainedAsDone(t *testing.T) {
	for script, expected := range map[string]string{
		"seen 1 done; seen 2 done; seen -1; seen -2":                "1,2",
		"seen 1 done; seen 2; seen -1; seen -2":                     "1",
		"seen 1 done; seen 2; person -1":                            "",
		"seen 1 done; seen 2; seen -1; seen 3":                      "1",
		"seen 1 done; seen -1; seen 2":                              "",
		"seen 1 done; seen -1; seen 1 done":                         "",
		"seen 1 done; seen -1; seen 1 done; seen -1":                "1",
		"seen 1 done; seen 2 done; found -2; found 1 =Another-plan": "",
	} {
		t.Run(script, func(t *testing.T) { AssertEqual(t, formatRetainedIDs(runScript(script).Projection), expected) })
	}
}

func TestSpansRecordOwnerAndDuration(t *testing.T) {
	for script, expected := range map[string]string{
		diamondScript: "1 al 1m true; 2 al 1m true; 3 bo 2m true; 4 bo 1m true; ",
		"seen 1 run @al; wait 1m; person 1 run @bo; wait 2m; seen 1": "1 al 1m false; 1 bo 2m false; ",
		"seen 1 run; seen 1 run @al; wait 1m; seen 1 done @al":       "1 al 1m true; ",
		"seen 1; seen 1 done @al":                                    "1 al 0s true; ",
		"seen 1 run @al; wait 9h; found 1 done @al":                  "1 al 0s true; ",
		"seen 1 run @al; wait 1m; seen 1 done =Other":                "1 al 1m false; ",
		"found 1; found 1 done":                                      "",
	} {
		got := ""
		for _, span := range runScript(script).Spans() {
			got += fmt.Sprintf("%s %s %s %v; ", span.ID, span.Owner, i18n.FormatAge(span.End.Sub(span.Start)), span.IsCompleted)
		}
		AssertEqual(t, got, expected)
	}
}

func TestStatusSinceIsZeroForUnobservedChanges(t *testing.T) {
	s := runScript("found 1 run; seen 2; wait 1h; found 2 run; seen 3 run")
	AssertEqual(t, s.Record("1").StatusSince.IsZero(), true)
	AssertEqual(t, s.Record("2").StatusSince.IsZero(), true)
	AssertEqual(t, s.Record("3").StatusSince, s.Now)
}

func TestRecentEventsDescribeSignificantChanges(t *testing.T) {
	s := runScript(`found 1; seen 2 <1; person 1 @al; seen 1 run @al; seen 2; seen 1 done @al; agent 2 !high;
		found 2 run @bo !high; person 2 !high; person 2 !high =B; seen 2 !high =Task; seen -2; seen -2`)
	var got []string
	for _, e := range s.RecentEvents() {
		got = append(got, string(e.ID)+" "+e.Describe().String())
	}
	AssertEqual(t, strings.Join(got, "\n"), `2 added: Task 2
1 assigned to al (you)
1 started by al
1 done by al
2 priority high
2 started by bo (while nobody watched)
2 released (you)
2 renamed "B" (you)
2 replaced by a new task: Task
2 deleted`)
}

func TestOverwrittenEditsAreDetectedAndRepaired(t *testing.T) {
	const addEdgeScript = "seen 1; seen 2; seen 3; person 3 <1; "
	for name, c := range map[string]struct{ script, message, repaired string }{
		"assignment":                  {"seen 1; person 1 @al; seen 1", "1 is no longer assigned to al", "1 @al"},
		"two assignments":             {"seen 1; person 1 @al; person 1 @bo; seen 1", "assigned to bo", "1 @bo"},
		"the later of two":            {"seen 1; person 1 @al; person 1 @bo; seen 1 @al", "assigned to bo", "1 @bo"},
		"completion":                  {"seen 1 run; person 1 done; seen 1 run", "1 is no longer completed", "1 done"},
		"rename":                      {"seen 1 =A; person 1 =B; seen 1 =A", "the subject of 1", "1 =B"},
		"priority":                    {"seen 1; person 1 !high; seen 1", "the priority of 1", "1 !high"},
		"id collision":                {"seen 1; person 2 <1 =Mine; seen 2", `reused the id 2 of your task "Mine"`, "1; 2; 90 <1 =Mine"},
		"removed edge":                {"seen 1; seen 2 <1; person 2; seen 2 <1", "2 waits for 1 again", "1; 2"},
		"added edge":                  {addEdgeScript + "seen 3; wait 4s", "3 no longer waits for 1", "1; 2; 3 <1"},
		"edge, unwatched":             {addEdgeScript + "found 3", "3 no longer waits for 1", "1; 2; 3 <1"},
		"two added edges":             {addEdgeScript + "person 3 <1,2; found 3", "waits for 1 and 2", "1; 2; 3 <1,2"},
		"edge and completion cleanup": {"seen 1; seen 2; seen 3 <2; person 3 <2,1; found 3 <2; seen 3; seen 2 done", "waits for 1", "1; 2 done; 3 <1"},
		"claim":                       {script: "seen 1; person 1 @al; seen 1 run @bo"},
		"claim of released":           {script: "seen 1 run @bo; person 1; seen 1 run @bo"},
		"finish reopened":             {script: "seen 1 done; person 1; seen 1 done"},
		"later release":               {script: "seen 1; person 1 @al; seen 1 run @al; seen 1"},
		"undo":                        {script: "seen 1; person 1 @al; person 1; seen 1 !high"},
		"through taskboard":           {script: "seen 1; person 1 @al; agent 1"},
		"a new value":                 {script: "seen 1; person 1 @al; seen 1 @bo"},
		"during cleanup":              {script: "seen 1 run >; seen 3; person 3 <1; person 1 run >3; seen 3"},
		"completion cleanup":          {script: addEdgeScript + "seen 3; seen 1 done; wait 1m"},
		"cleanup, reopened":           {script: addEdgeScript + "seen 3; seen 1 done; wait 1m; seen 1"},
		"cleanup, scanned":            {script: addEdgeScript + "found 3; found 1 done"},
		"reused since":                {script: "seen 1; person 1 @al; seen 1; seen 1 =Other"},
	} {
		t.Run(name, func(t *testing.T) {
			s := runScript(c.script)
			problems := s.findProblems()
			if c.message == "" {
				AssertEqual(t, fmt.Sprint(problems), "[]")
				return
			}
			AssertEqual(t, len(problems), 1)
			if p := problems[0]; p.Kind != check.Overwritten || !strings.Contains(p.Message.String(), c.message) || strings.Contains(p.Message.String(), "twice") {
				t.Fatalf("got %s: %s", p.Kind, p.Message)
			}
			for _, step := range s.MustApply(t, problems[0].Repair).Steps {
				s.applyEvent(SourceUser, step.ID, step.After)
			}
			AssertEqual(t, s.String(), c.repaired)
			AssertEqual(t, len(s.findProblems()), 0)
		})
	}
}

func TestRecurringOverwriteSuggestsRestart(t *testing.T) {
	const threeTasksScript = "seen 1; seen 2; seen 3; "
	for script, isRecurrence := range map[string]bool{
		"person 1 @al; seen 1; person 1 @al; seen 1":             true,
		"person 2 <1; found 2; person 3 <1; found 3":             true,
		"person 1 @al; person 2 @al; seen 1; wait 1m; seen 2":    true,
		"person 1 @al; person 2 @al; seen 1; seen 2":             false,
		"person 2 <1; seen 2; seen 1 done; person 2 @al; seen 2": false,
	} {
		t.Run(script, func(t *testing.T) {
			problems := runScript(threeTasksScript + script).findProblems()
			AssertEqual(t, strings.Contains(problems[len(problems)-1].Message.String(), "twice. Restart the agent"), isRecurrence)
		})
	}
}

func TestDescribeIncludesActorNameOnce(t *testing.T) {
	taskWithNote := ParseTask("1")
	taskWithNote.Description = "[note 2026-03-01T09:00:00Z w1] Hello"
	for expected, e := range map[string]Event{
		"assigned to w10 (w1)": {Before: ParseTask("1"), Task: ParseTask("1 @w10")},
		"done by w10 (w1)":     {Before: ParseTask("1 run @w10"), Task: ParseTask("1 done @w10")},
		"added: Help-w1 (w1)":  {Task: ParseTask("1 =Help-w1")},
		"started by w1":        {Before: ParseTask("1"), Task: ParseTask("1 run @w1")},
		"done by w1":           {Before: ParseTask("1 run @w1"), Task: ParseTask("1 done @w1")},
		"note from w1: Hello":  {Before: ParseTask("1"), Task: taskWithNote},
	} {
		e.Source, e.ActorName = SourceAgent, "w1"
		AssertEqual(t, e.Describe().String(), expected)
	}
}

func TestMain(m *testing.M) { RunTests(m) }
