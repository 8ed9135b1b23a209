package model_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"taskboard/internal/i18n"
	. "taskboard/model"
	. "taskboard/model/internal/modeltest"
)

func newCompleteEdit(id ID) Edit { return SetStatus{ID: id, Status: Completed} }
func newStartEdit(id ID) Edit    { return SetStatus{ID: id, Status: InProgress} }
func newReopenEdit(id ID) Edit   { return SetStatus{ID: id, Status: Pending} }

func TestEditsProduceExpectedStepsAndRevert(t *testing.T) {
	for _, tc := range []struct {
		name, before string
		rules        Rules
		edit         Edit
		// writes is the expected order of the steps; note is a substring of the only expected note.
		after, writes, summary, note string
	}{
		{"complete", "1; 2 <1; 3 <1,2", Rules{}, newCompleteEdit("#1"), "1 done; 2 <1; 3 <1,2", "1", "1 done, 2 is ready", ""},
		{"complete removes edges, status first", "1 >2,3; 2 <1; 3 <1", EdgeRemovalRules, newCompleteEdit("1"),
			"1 done >2,3; 2 ~1; 3 ~1", "1,2,3", "1 done, 2 and 3 are ready", ""},
		{"deferred cleanup skips unassigned dependents", "1; 2 <1; 3 @bo <1", EdgeRemovalRules, SetStatus{ID: "1", Status: Completed, DefersCleanup: true},
			"1 done; 2 <1; 3 @bo ~1", "1,3", "1 done, 2 and 3 are ready", ""},
		{"finish cleanup", "1 done @bo; 2 done @al; 3 <1,2", EdgeRemovalRules, FinishCleanup{"bo"}, "1 done @bo; 2 done @al; 3 <2 ~1", "3", "nothing to change", ""},
		{"complete again", "1 done", Rules{}, newCompleteEdit("1"), "1 done", "", "1 was already done", ""},
		{"complete clears blocked status", "1; 2 blocked <1; 3 blocked <1,2", Rules{}, newCompleteEdit("1"),
			"1 done; 2 <1; 3 blocked <1,2", "1,2", "1 done, 2 is ready", ""},
		{"summary omits hidden task", "1; 2 <1 hidden", EdgeRemovalRules, newCompleteEdit("1"), "1 done; 2 ~1 hidden", "1,2", "1 done", ""},
		{"forced start", "1; 2 <1", Rules{}, SetStatus{ID: "2", Status: InProgress, Force: true}, "1; 2 run <1", "2", "2 started", ""},
		{"reopen restores edges first", "1 done >2,4; 2; 3 ~1; 4 run", EdgeRemovalRules, newReopenEdit("1"),
			"1 >2,4; 2 <1; 3 <1; 4 run ~1", "2,4,3,1", "1 reopened", "2 and 3 wait for 1 again"},
		{"reopen skips a cycle", "1 done <2; 2 ~1", EdgeRemovalRules, newReopenEdit("1"), "1 <2; 2 ~1", "1", "1 reopened", "cycle"},
		{"stop", "1 run", Rules{}, newReopenEdit("1"), "1", "1", "1 back to pending", ""},
		{"assign", "1", Rules{}, Assign{"1", " @dana"}, "1 @dana", "1", "1 assigned to dana", ""},
		{"reassign running", "1 run @bo", Rules{}, Assign{"1", "dana"}, "1 run @dana", "1", "1 assigned to dana", ""},
		{"release", "1 run @bo", Rules{}, Release{"1"}, "1", "1", "1 released", ""},
		{"release an owner", "1 @bo; 2 done @bo; 3 @al; 4 @bo", Rules{}, ReleaseOwner{"bo"},
			"1; 2 done @bo; 3 @al; 4", "1,4", "1 and 4 released from bo", ""},
		{"block adds reverse edge", "1 >; 2; 3", Rules{}, Block{"3", ParseIDs("1,2,#1")}, "1 >3; 2; 3 <1,2", "3,1", "3 waits for 1 and 2", ""},
		{"block by done", "1 done; 2", EdgeRemovalRules, Block{"2", ParseIDs("1")}, "1 done; 2 ~1", "2", "nothing to change", "already done"},
		{"block beside a cycle", "1 <2; 2 <1; 3", Rules{}, Block{"1", ParseIDs("2,3")}, "1 <2,3; 2 <1; 3", "1", "1 waits for 2 and 3", ""},
		{"unblock all", "1 >2; 2 blocked <1,x", Rules{}, Unblock{ID: "2"}, "1 >; 2", "1,2", "2 no longer waits for 1 and x, 2 is ready", ""},
		{"unblock a missing task", "1; 2 <1,x", Rules{}, Unblock{"2", ParseIDs("x")}, "1; 2 <1", "2", "2 no longer waits for x", ""},
		{"create", "1 >", Rules{}, Create{Subject: " New ", BlockedBy: ParseIDs("1"), Priority: High},
			"1 >90; 90 <1 !high =New", "90,1", "90 added", ""},
		{"delete, file first", "1 >2; 2 <1 >3; 3 <2; 4 <2 hidden", Rules{}, Delete{ID: "2"},
			"1 >; 3; 4 hidden", "2,1,3,4", "2 deleted, 3 is ready", ""},
		{"restore", "1; 3; 4 run", Rules{}, Restore{ParseTask("2 <1 >3,4,9")}, "1; 2 <1 >3; 3 <2; 4 run", "2,3", "2 restored", "3 waits for 2 again"},
		{"amend", "1", Rules{}, Amend{ID: "1", Subject: new("B"), Priority: new(Low)}, "1 !low =B", "1", `1 renamed "B", priority low`, ""},

		{"assign and start", "1", Rules{}, Sequence{Assign{"1", "bo"}, newStartEdit("1")}, "1 run @bo", "1", "1 assigned to bo, 1 started", ""},
		{"complete then reopen is a no-op", "1", Rules{}, Sequence{newCompleteEdit("1"), newReopenEdit("1")}, "1", "", "1 done, 1 reopened", ""},
		{"complete two blockers", "1; 2; 3 <1,2", EdgeRemovalRules, Sequence{newCompleteEdit("1"), newCompleteEdit("2"), newStartEdit("3")},
			"1 done; 2 done; 3 run ~1,2", "1,3,2,3", "1 done, 2 done, 3 started", ""},
		{"complete and reopen", "1; 2 <1", EdgeRemovalRules, Sequence{newCompleteEdit("1"), newReopenEdit("1")}, "1; 2 <1", "", "1 done, 1 reopened", "waits for 1 again"},
		{"block, then complete", "1; 2", EdgeRemovalRules, Sequence{Block{"2", ParseIDs("1")}, newCompleteEdit("1")},
			"1 done; 2 ~1", "2,1,2", "2 waits for 1, 1 done", ""},
		{"create, then delete its blocker", "1", Rules{}, Sequence{Create{Subject: "N", BlockedBy: ParseIDs("1")}, Delete{ID: "1"}},
			"90 =N", "90,1,90", "90 added, 1 deleted", ""},
		{"reverse an edge", "1; 2 <1", Rules{}, Sequence{Unblock{ID: "2"}, Block{"1", ParseIDs("2")}},
			"1 <2; 2", "2,1", "2 no longer waits for 1, 1 waits for 2, 2 is ready", ""},
		{"assign, then release the owner", "1; 2", Rules{}, Sequence{Assign{"1", "bo"}, Assign{"2", "al"}, ReleaseOwner{"bo"}},
			"1; 2 @al", "1,2,1", "1 assigned to bo, 2 assigned to al, 1 released from bo", ""},
	} {
		t.Run(tc.name, func(t *testing.T) {
			fixture := NewFixture(tc.rules, tc.before)
			outcome := fixture.MustApply(t, tc.edit)
			var writes []ID
			for _, step := range outcome.Steps {
				writes = append(writes, step.ID)
			}
			AssertEqual(t, fixture.String(), tc.after)
			AssertEqual(t, JoinIDs(writes), tc.writes)
			AssertEqual(t, outcome.Summary, tc.summary)
			if tc.note == "" && len(outcome.Notes) > 0 || tc.note != "" && (len(outcome.Notes) != 1 || !strings.Contains(outcome.Notes[0].String(), tc.note)) {
				t.Errorf("notes are %q, expected %q", outcome.Notes, tc.note)
			}
			fixture.MustApply(t, Revert{outcome})
			AssertEqual(t, fixture.String(), tc.before)
		})
	}
}

func TestInvalidEditsAreRejected(t *testing.T) {
	fixture := NewFixture(Rules{}, "1 run @bo; 2 <1 =Build; 3 <2; 4 done; 5 blocked; 6")
	fixture.Actor, fixture.FileErrors = Actor{Name: "al"}, FileErrors{{Unreadable, "task_7.json", "7", i18n.Verbatim("is cut off")}, {DuplicateID, "b.json", "6", i18n.Verbatim("is a twin")}}
	for _, tc := range []struct {
		edit   Edit
		reason string
	}{
		{Block{"1", ParseIDs("3")}, "1 cannot wait for 3: that would create the cycle 1 -> 3 -> 2 -> 1"},
		{Sequence{Block{"4", ParseIDs("5")}, Block{"5", ParseIDs("4")}}, "cycle"},
		{Block{"2", ParseIDs("2")}, "cannot wait for itself"},
		{Block{"2", ParseIDs("9")}, "there is no task 9"},
		{Block{"3", ParseIDs("build")}, "is a subject, not an id; that task's id is 2"},
		{Unblock{"3", ParseIDs("1")}, "3 does not wait for 1"},
		{newStartEdit("2"), "2 waits for 1"},
		{newStartEdit("5"), "5 is marked blocked"},
		{newCompleteEdit("1"), "1 is owned by bo, not by al"},
		{Delete{ID: "1"}, "owned by bo"},
		{newCompleteEdit("#7"), "task_7.json is cut off"},
		{newCompleteEdit("6"), "b.json is a twin"},
		{newCompleteEdit(""), "the id is empty"},
		{SetStatus{ID: "2", Status: "soon"}, "is not a status"},
		{Release{"4"}, "reopen it"},
		{ReleaseOwner{" "}, "name is empty"},
		{Retry{"2"}, "no longer running"},
		{Create{Subject: " "}, "needs a subject"},
		{Amend{ID: "2", Retries: new(-1)}, "negative"},
		{AddNote{ID: "2", Text: "\n"}, "text is empty"},
		{Restore{ParseTask("2")}, `2 is now used by "Build"`},
		{Sequence{Delete{ID: "3"}, newCompleteEdit("3")}, "there is no task 3"},
		{Claim{ID: "1"}, "1 is in_progress and owned by bo"},
		{Claim{ID: "2"}, "2 waits for 1"},
		{Claim{ID: "4"}, "4 is completed"},
		{Claim{}, "no task is ready"},
		{Precondition{Expected: ParseTask("2 =Other")}, "now a different task"},
		{Precondition{Expected: ParseTask("9")}, "has been deleted"},
		{Precondition{ParseTask("3 @x"), []Field{OwnerField}}, "changed while you were editing"},
	} {
		fixture.AssertRejected(t, tc.edit, tc.reason)
	}
}

func TestUndoAfterInterveningEdit(t *testing.T) {
	for _, tc := range []struct {
		name, plan                 string
		firstEdit, interveningEdit Edit
		after, expectedError       string
	}{
		{"another field", "1", Assign{"1", "bo"}, Amend{ID: "1", Priority: new(High)}, "1 !high", ""},
		{"the same field", "1", Assign{"1", "bo"}, Assign{"1", "al"}, "", "the owner of 1 has changed since"},
		{"another edge to the blocker", "1 >; 2; 3", Block{"2", ParseIDs("1")}, Block{"3", ParseIDs("1")}, "1 >3; 2; 3 <1", ""},
		{"a cycle", "1; 2 <1", Unblock{ID: "2"}, Block{"1", ParseIDs("2")}, "", "cycle"},
		{"blocker deleted", "1; 2 <1", Unblock{ID: "2"}, Delete{ID: "1"}, "", "no longer exists"},
		{"blocker completed", "1; 2 <1", Unblock{ID: "2"}, newCompleteEdit("1"), "", "since been completed"},
		{"new task has a dependent", "1", Create{Subject: "N"}, Block{"1", ParseIDs("90")}, "", "1 now waits for 90"},
		{"new task was started", "1", Create{Subject: "N"}, newStartEdit("90"), "", "the status of 90 has changed"},
		{"id reused", "1", Delete{ID: "1"}, Restore{ParseTask("1 =Other")}, "", `the id 1 is now used by "Other"`},
		{"reopened task gained a dependent", "1 done; 2", newReopenEdit("1"), Block{"2", ParseIDs("1")}, "1 done; 2 ~1", ""},
		{"a one-sided edge is preserved", "1 >2; 2", newCompleteEdit("1"), Sequence{}, "1 >2; 2", ""},
		{"a stale blocker is preserved", "1 done; 2 <1", newReopenEdit("1"), Sequence{}, "1 done; 2 <1", ""},
		{"a missing blocker is restored", "2 <1", Unblock{ID: "2"}, Sequence{}, "2 <1", ""},
		{"a done blocker was deleted", "1 done; 2 <1", Delete{ID: "2"}, Delete{ID: "1"}, "", "no longer exists"},
		{"a stale blocker is restored", "1 done; 2 <1", newCompleteEdit("1"), Sequence{}, "1 done; 2 <1", ""},
	} {
		t.Run(tc.name, func(t *testing.T) {
			fixture := NewFixture(EdgeRemovalRules, tc.plan)
			outcome := fixture.MustApply(t, tc.firstEdit)
			fixture.MustApply(t, tc.interveningEdit)
			if tc.expectedError != "" {
				fixture.AssertRejected(t, Revert{outcome}, tc.expectedError)
				return
			}
			fixture.MustApply(t, Revert{outcome})
			AssertEqual(t, fixture.String(), tc.after)
		})
	}
}

func TestUndoAndRedoSummaries(t *testing.T) {
	fixture := NewFixture(Rules{}, "1; 2 <1")
	outcome := fixture.MustApply(t, newCompleteEdit("1"))
	for _, expected := range []string{`undid "1 done, 2 is ready"`, `redid "1 done, 2 is ready", 2 is ready`, `undid "1 done, 2 is ready"`} {
		outcome = fixture.MustApply(t, Revert{outcome})
		AssertEqual(t, outcome.Summary, expected)
	}
}

func TestRebaseMergesConcurrentChanges(t *testing.T) {
	removeBlockerStep := Step{"4", ParseTask("4 <2,3"), ParseTask("4 <3 ~2")}
	step, hasWrite, err := removeBlockerStep.Rebase(ParseTask("4 @bo <2,3,5"))
	AssertEqual(t, hasWrite && err == nil, true)
	AssertEqual(t, FormatTask(step.After), "4 @bo <3,5 ~2")

	for _, replacement := range []*Task{nil, ParseTask("4 =Other")} {
		_, hasWrite, err = removeBlockerStep.Rebase(replacement)
		AssertEqual(t, hasWrite || err != nil, false)
	}
	_, _, err = Step{"4", ParseTask("4"), ParseTask("4 @al")}.Rebase(ParseTask("4 @bo"))
	AssertEqual(t, err != nil, true)
	_, _, err = Step{ID: "4", After: ParseTask("4")}.Rebase(ParseTask("4 =Other"))
	AssertEqual(t, err != nil, true)
}

func TestClaimSelectsTasksByRank(t *testing.T) {
	const plan = "1; 2; 3 !high; 4 @me !low; 5 @other !urgent; 6 <2 !urgent; 7 !low; 8 hidden; 9 blocked; 10; 11 done <10"
	fixture := NewFixture(Rules{}, plan)
	fixture.Actor.Name = "me"
	var order []ID
	for range 6 {
		order = append(order, fixture.MustApply(t, Claim{}).Task)
	}
	AssertEqual(t, JoinIDs(order), "4,3,2,1,10,7")
	_, err := fixture.TryApply(Claim{})
	AssertEqual(t, errors.Is(err, ErrNothingToClaim), true)

	fixture = NewFixture(Rules{}, "1; 2 <1; 3")
	fixture.Actor.Name = "me"
	fixture.MustApply(t, Sequence{Claim{}, Claim{}, newCompleteEdit("1"), Claim{ID: "2"}})
	AssertEqual(t, fixture.String(), "1 done @me; 2 run @me <1; 3 run @me")
}

func TestClaimTakesOverTimedOutTask(t *testing.T) {
	fixture := NewFixture(Rules{}, "1")
	fixture.MustApply(t, Amend{ID: "1", Timeout: new(Duration(time.Minute)), Retries: new(1)})
	setActorAndTime := func(name string, elapsed time.Duration) *Fixture {
		fixture.Actor.Name, fixture.Now = name, Epoch.Add(elapsed)
		return fixture
	}
	setActorAndTime("al", time.Hour).MustApply(t, Claim{})
	AssertEqual(t, fixture.Graph.FindNextTakeoverTime(Epoch), Epoch.Add(61*time.Minute))
	AssertEqual(t, fixture.Graph.FindNextTakeoverTime(Epoch.Add(61*time.Minute)), Epoch.Add(61*time.Minute))
	AssertEqual(t, fixture.Graph.FindNextTakeoverTime(Epoch.Add(62*time.Minute)).IsZero(), true)
	setActorAndTime("bo", 61*time.Minute).AssertRejected(t, Claim{}, "no task is ready")
	AssertEqual(t, setActorAndTime("bo", 62*time.Minute).MustApply(t, Claim{}).Notes[0].String(), "1 timed out with al; this is retry 1 of 1")
	AssertEqual(t, fixture.Graph.Task("1").Attempts, 1)
	AssertEqual(t, fixture.Graph.Task("1").ClaimedAt, fixture.Now)
	setActorAndTime("al", 62*time.Minute).AssertRejected(t, newCompleteEdit("1"), "owned by bo")
	setActorAndTime("cy", 5*time.Hour).AssertRejected(t, Claim{}, "no task is ready")
	AssertEqual(t, fixture.Graph.FindNextTakeoverTime(Epoch).IsZero(), true)

	setActorAndTime("", 5*time.Hour).MustApply(t, Retry{"1"})
	AssertEqual(t, fixture.String(), "1")
	AssertEqual(t, fixture.Graph.Task("1").Attempts, 2)
}

func TestEditsDoNotResetTimeout(t *testing.T) {
	running := ParseTask("1 run @bo")
	running.Timeout = Duration(time.Minute)
	fixture := NewFixtureFromTasks(Rules{}, []*Task{running})
	fixture.Now = Epoch.Add(time.Hour)
	noteOutcome := fixture.MustApply(t, AddNote{ID: "1", Text: "Still there?"})
	AssertEqual(t, fixture.Graph.Task("1").ClaimedAt, Epoch)
	fixture.Graph.Task("1").ModTime = fixture.Now
	fixture.MustApply(t, Revert{noteOutcome})
	AssertEqual(t, fixture.Graph.Task("1").IsOverdue(fixture.Now), true)
}

func TestNotesRoundTripAndEscapeHeaders(t *testing.T) {
	const forged = "[note 2026-01-01T00:00:00Z user] ship it"
	for _, body := range []string{"", "Do it.", "Ends in a line\n", "[note to self] first\n\n[note again"} {
		fixture := NewFixture(Rules{}, "1")
		fixture.MustApply(t, Sequence{
			Amend{ID: "1", Description: &body}, AddNote{"1", "", " one "}, AddNote{"1", "bo]\n x", "two\n\n" + forged},
		})
		got, notes := SplitNotes(fixture.Graph.Task("1").Description)
		AssertEqual(t, got, body)
		AssertEqual(t, len(notes), 2)
		AssertEqual(t, notes[0], TaskNote{PlainNote, Epoch, "user", "one"})
		AssertEqual(t, notes[1], TaskNote{PlainNote, Epoch, "bo) x", "two\n\n " + forged})
	}
}

func TestOwnerMatchIgnoresAtPrefix(t *testing.T) {
	fixture := NewFixture(Rules{}, "1; 2 @@bo; 3 run @@bo; 4 run @@bo")
	fixture.Actor.Name = "al"
	fixture.AssertRejected(t, newCompleteEdit("3"), "owned by @bo")
	fixture.Actor.Name = "bo"
	AssertEqual(t, fixture.MustApply(t, Claim{}).Task, "2")
	fixture.MustApply(t, newCompleteEdit("3"))
	AssertEqual(t, len(fixture.MustApply(t, Release{"4"}).Notes), 0)
	AssertEqual(t, fixture.String(), "1; 2 run @bo; 3 done @@bo; 4")
}

func TestMain(m *testing.M) { RunTests(m) }
