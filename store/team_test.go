package store

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"taskboard/internal/agent"
	"taskboard/internal/agent/runs"
	"taskboard/internal/fakeagent"
	"taskboard/internal/i18n"
	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/model/check"
	"taskboard/store/format"
	"taskboard/store/internal/sidecar"
)

// teamFixture is a running team of fake agents in one format, with a store for the user's edits.
type teamFixture struct {
	*testing.T
	format         fakeagent.Format
	dir            string
	store          *Store
	lead           *fakeagent.Agent
	teammateByName map[string]*fakeagent.Teammate
}

// forEachTeamFormat runs test for each team format. Teammates alice and bob have each completed a task, so they are
// detectable in every format.
func forEachTeamFormat(t *testing.T, test func(*teamFixture)) {
	t.Parallel()
	for _, format := range []fakeagent.Format{fakeagent.Numbered, fakeagent.Timestamp, fakeagent.Hex} {
		t.Run(string(format), func(t *testing.T) {
			t.Parallel()
			dir := fileSet{}.writeTempDir(t)
			f := &teamFixture{T: t, format: format, dir: dir, lead: fakeagent.New(dir, format, "lead"), teammateByName: map[string]*fakeagent.Teammate{}}
			f.store = Open(dir, Options{StateDir: t.TempDir()})
			for _, name := range []string{"alice", "bob"} {
				f.addTeammate(name)
				f.startTask(name, "Warm-up")
				requireNoError(f, f.teammateByName[name].CompleteCurrentTask())
			}
			test(f)
		})
	}
}

func (f *teamFixture) addTeammate(name string) {
	teammate, err := fakeagent.JoinTeam(f.dir, f.format, name)
	requireNoError(f, err)
	f.teammateByName[name] = teammate
}

func (f *teamFixture) createTask(subject string, blockers ...model.ID) model.ID {
	var ids []string
	for _, id := range blockers {
		ids = append(ids, string(id))
	}
	id, err := f.lead.CreateTask(subject, ids...)
	requireNoError(f, err)
	return model.ID(id)
}

// startTask creates a task and has the named teammate claim it.
func (f *teamFixture) startTask(name, subject string) model.ID {
	id := f.createTask(subject)
	requireNoError(f, f.teammateByName[name].RunStep())
	assertEqual(f, name+"'s task", f.teammateByName[name].CurrentTaskID(), string(id))
	return id
}

func (f *teamFixture) applyEdit(edit model.Edit) Receipt {
	f.Helper()
	return mustApply(f, f.store, edit)
}

// flushOutbox makes the pending deliveries, as doctor --fix does.
func (f *teamFixture) flushOutbox() { f.applyEdit(model.DeliverMessages{}) }

func (f *teamFixture) pollInboxes(names ...string) {
	f.Helper()
	for _, name := range names {
		requireNoError(f, f.teammateByName[name].ProcessInbox())
	}
}

// assertCurrentTask checks the named teammate's task by subject, because reassignment can replace its ID.
func (f *teamFixture) assertCurrentTask(name, subject string) {
	f.Helper()
	got := ""
	if t := loadSnapshot(f, f.dir).Graph.Task(model.ID(f.teammateByName[name].CurrentTaskID())); t != nil {
		got = t.Subject
		assertEqual(f, got+" runs with "+name, t.IsInProgressBy(name), true)
	}
	assertEqual(f, name+"'s task", got, subject)
}

func (f *teamFixture) countReceived(name, text string) int {
	return strings.Count(strings.Join(f.teammateByName[name].ReceivedMessages, "\n"), text)
}

// runToCompletion runs the teammates until no work remains, and returns the subjects in completion order.
func (f *teamFixture) runToCompletion() string {
	f.Helper()
	var finished []string
	for range 6 {
		for _, name := range slices.Sorted(maps.Keys(f.teammateByName)) {
			teammate := f.teammateByName[name]
			f.flushOutbox()
			requireNoError(f, teammate.RunStep())
			finishedCount := len(teammate.CompletedSubjects)
			requireNoError(f, teammate.CompleteCurrentTask())
			finished = append(finished, teammate.CompletedSubjects[finishedCount:]...)
		}
	}
	_, err := f.lead.ListTasks()
	requireNoError(f, err)
	return strings.Join(finished, ", ")
}

func (f *teamFixture) formatProblemKinds(clockOffset time.Duration) string {
	snapshot := loadSnapshot(f, f.dir)
	var kinds []string
	for _, p := range check.New(snapshot.Graph, snapshot.Format.Rules()).FindProblems(snapshot.BuildCheckInput(nil, time.Now().Add(clockOffset))) {
		kinds = append(kinds, string(p.Kind))
	}
	return strings.Join(kinds, " ")
}

func formatNotes(r Receipt) string { return i18n.JoinStatements(r.Notes...).String() }

func TestIdleTeammateStartsAssignedTask(t *testing.T) {
	forEachTeamFormat(t, func(f *teamFixture) {
		receipt := f.applyEdit(model.Assign{ID: f.createTask("文档"), Owner: "bob"})
		assertErrorContains(f, errors.New(formatNotes(receipt)), "notified bob to")
		f.pollInboxes("bob")
		f.assertCurrentTask("bob", "文档")
		assertEqual(f, "finished", f.runToCompletion(), "文档")
		assertEqual(f, "notification count", f.countReceived("bob", "has assigned"), 1)
	})
}

func TestAssignmentIsQueuedUntilUnblockedAndTeammateIdle(t *testing.T) {
	forEachTeamFormat(t, func(f *teamFixture) {
		first := f.startTask("alice", "First")
		f.startTask("bob", "Busy")
		receipt := f.applyEdit(model.Assign{ID: f.createTask("Second", first), Owner: "bob"})
		assertErrorContains(f, errors.New(formatNotes(receipt)), "message queued")
		requireNoError(f, f.teammateByName["alice"].CompleteCurrentTask())
		f.flushOutbox()
		requireNoError(f, f.teammateByName["alice"].RunStep())
		f.assertCurrentTask("alice", "")
		requireNoError(f, f.teammateByName["bob"].CompleteCurrentTask())
		assertEqual(f, "problems", f.formatProblemKinds(0), "delivery-owed")
		f.flushOutbox()
		f.flushOutbox()
		f.pollInboxes("bob")
		f.assertCurrentTask("bob", "Second")
		assertEqual(f, "notification count", f.countReceived("bob", "has assigned"), 1)
		assertEqual(f, "problems left", f.formatProblemKinds(0), "")
	})
}

func TestOnlyWritableBoardDeliversMessages(t *testing.T) {
	forEachTeamFormat(t, func(f *teamFixture) {
		first := f.startTask("alice", "First")
		second := f.createTask("Second", first)
		f.applyEdit(model.Assign{ID: second, Owner: "bob"})
		readOnlyBoard := startRecordingBoard(f.T, Open(f.dir, Options{ReadOnly: true}))
		requireNoError(f, f.teammateByName["alice"].CompleteCurrentTask())
		readOnlyBoard.waitForSync(f.dir)
		assertEqual(f, "problems", f.formatProblemKinds(0), "delivery-owed")
		boards := []*testBoard{startRecordingBoard(f.T, reopenStore(f.store)), startRecordingBoard(f.T, reopenStore(f.store))}
		hasDeliveryStatus := func(p agent.DeliveryStatus) func() bool {
			return func() bool {
				messages := boards[0].ComputePresence(model.NewGraph(), nil, time.Now()).Messages
				return len(messages) == 1 && messages[0].Status == p
			}
		}
		boards[0].waitUntil("the message is sent", hasDeliveryStatus(agent.Sent))
		f.pollInboxes("bob")
		boards[0].waitUntil("the message is read", hasDeliveryStatus(agent.Read))
		f.assertCurrentTask("bob", "Second")
		assertEqual(f, "notification count", f.countReceived("bob", "has assigned"), 1)
	})
}

func TestRevokedTaskCompletesOnceBeforeDependents(t *testing.T) {
	for name, testCase := range map[string]struct {
		edit             func(model.ID) model.Edit
		expectedFinished string
	}{
		"reassign": {func(id model.ID) model.Edit { return model.Assign{ID: id, Owner: "bob"} }, "Taken, After"},
		"release":  {func(id model.ID) model.Edit { return model.Release{ID: id} }, "Taken, After"},
		"reopen":   {newReopenEdit, "Taken, After"},
		"complete": {newCompleteEdit, "After"},
		"delete":   {func(id model.ID) model.Edit { return model.Delete{ID: id} }, "After"},
		"cancel":   {func(id model.ID) model.Edit { return model.Cancel{ID: id} }, ""},
		"fail":     {func(id model.ID) model.Edit { return model.Fail{ID: id} }, ""},
		"hold":     {func(id model.ID) model.Edit { return model.Hold{ID: id} }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			forEachTeamFormat(t, func(f *teamFixture) {
				revokedID := f.startTask("alice", "Taken")
				f.createTask("After", revokedID)
				f.applyEdit(testCase.edit(revokedID))
				f.pollInboxes("alice", "bob")
				f.assertCurrentTask("alice", "")
				if name == "reassign" {
					f.assertCurrentTask("bob", "Taken")
				}
				assertEqual(f, "finished", f.runToCompletion(), testCase.expectedFinished)
				f.startTask("alice", "Next")
			})
		})
		t.Run("undo "+name, func(t *testing.T) {
			forEachTeamFormat(t, func(f *teamFixture) {
				revokedID := f.startTask("alice", "Taken")
				f.createTask("After", revokedID)
				f.applyEdit(testCase.edit(revokedID))
				f.pollInboxes("alice")
				_, err := reopenStore(f.store).UndoLast(f.Context())
				requireNoError(f, err)
				f.pollInboxes("bob", "alice")
				f.assertCurrentTask("alice", "Taken")
				f.assertCurrentTask("bob", "")
				assertEqual(f, "finished", f.runToCompletion(), "Taken, After")
			})
		})
	}
}

func TestUndoAssignmentStopsTeammate(t *testing.T) {
	forEachTeamFormat(t, func(f *teamFixture) {
		receipt := f.applyEdit(model.Assign{ID: f.createTask("Job"), Owner: "bob"})
		f.pollInboxes("bob")
		_, err := f.store.Undo(f.Context(), receipt)
		requireNoError(f, err)
		f.pollInboxes("bob")
		f.assertCurrentTask("bob", "")
		assertEqual(f, "finished", f.runToCompletion(), "Job")
	})
}

func TestReassignedTaskResolvesFromOldID(t *testing.T) {
	forEachTeamFormat(t, func(f *teamFixture) {
		oldID := f.startTask("alice", "Job")
		receipt := f.applyEdit(model.Assign{ID: oldID, Owner: "bob"})
		g := loadSnapshot(f, f.dir).Graph
		resolvedID, err := g.FindTaskID(oldID, nil)
		requireNoError(f, err)
		assertEqual(f, "resolved ID", resolvedID, receipt.Task)
		assertEqual(f, "a new id", resolvedID != oldID, f.format == fakeagent.Hex)
		assertEqual(f, "tasks", len(g.Nodes()), 3)
		assertEqual(f, "the old id is done", g.Node(oldID).IsCompleted(), false)
		requireNoError(f, f.teammateByName["alice"].RunStep())
		if f.format == fakeagent.Hex {
			g = loadSnapshot(f, f.dir).Graph
			assertEqual(f, "who took it", g.ExplainState(g.Node(resolvedID), model.Rules{}, nil).String(), "In progress with alice, who claimed it before bob.")
		}
	})
}

func TestReleasePreservesWorkerTaskID(t *testing.T) {
	forEachTeamFormat(t, func(f *teamFixture) {
		id := f.createTask("Job")
		_, err := f.store.Apply(f.Context(), Request{Edit: model.Claim{}, Actor: model.Actor{Name: "w1", Agent: true}})
		requireNoError(f, err)
		receipt := f.applyEdit(model.Release{ID: id})
		assertEqual(f, "id", receipt.Task, id)
		assertEqual(f, "notes", formatNotes(receipt), "w1 was not notified and may still be working on the task")
	})
}

func TestNotesAreDeliveredImmediatelyOrOnTaskStart(t *testing.T) {
	forEachTeamFormat(t, func(f *teamFixture) {
		first := f.startTask("alice", "First")
		second := f.createTask("Second", first)
		note := f.applyEdit(model.AddNote{ID: first, Text: "用 v2 接口"})
		f.applyEdit(model.Amend{ID: second, Description: new("The whole story")})
		f.applyEdit(model.AddNote{ID: second, Text: "Mind the index"})
		_, err := f.store.Undo(f.Context(), note)
		requireNoError(f, err)
		f.pollInboxes("alice")
		assertEqual(f, "note and retraction count", f.countReceived("alice", "用 v2 接口"), 2)
		requireNoError(f, f.teammateByName["alice"].CompleteCurrentTask())
		requireNoError(f, f.teammateByName["bob"].RunStep())
		f.flushOutbox()
		f.flushOutbox()
		f.pollInboxes("bob")
		assertEqual(f, "messages about it", f.countReceived("bob", "About task"), 1)
		assertEqual(f, "received both", f.countReceived("bob", "The whole story") > 0 && f.countReceived("bob", "Mind the index") > 0, true)
	})
}

func TestHoldPreservesOwner(t *testing.T) {
	forEachTeamFormat(t, func(f *teamFixture) {
		runningID := f.startTask("bob", "Running")
		f.createTask("Waiting")
		receipt := f.applyEdit(model.HoldAll{})
		assertEqual(f, "warns of the idle timeout", strings.Contains(formatNotes(receipt), "quit after 60 s"), f.format != fakeagent.Hex)
		f.applyEdit(model.Hold{ID: runningID})
		assertEqual(f, "finished while held", f.runToCompletion(), "")
		f.applyEdit(model.Resume{ID: runningID})
		f.pollInboxes("bob")
		f.assertCurrentTask("bob", "Running")
		f.applyEdit(model.ResumeAll{})
		assertEqual(f, "finished", f.runToCompletion(), "Waiting, Running")
	})
}

func TestSayDeliversToInboxAndRejectsPathNames(t *testing.T) {
	forEachTeamFormat(t, func(f *teamFixture) {
		const text = " 你好 \"all\"\n\u2028 "
		f.applyEdit(model.SendMessage{To: "alice", Text: text})
		f.applyEdit(model.SendMessage{All: true, Text: text})
		f.addTeammate("lead")
		f.applyEdit(model.SendMessage{To: "lead", Text: text})
		f.pollInboxes("alice", "bob", "lead")
		assertEqual(f, "received counts", [3]int{f.countReceived("alice", text), f.countReceived("bob", text), f.countReceived("lead", text)}, [3]int{2, 1, 1})
		_, err := f.store.UndoLast(f.Context())
		assertErrorContains(f, err, "cannot be recalled")
		for _, name := range []string{"../x", "a/b", `..\x`, ".", "/tmp/x"} {
			_, err := tryApply(f.store, model.SendMessage{To: name, Text: "Hello"})
			assertErrorContains(f, err, "no teammate")
			f.applyEdit(model.Assign{ID: f.createTask("Job"), Owner: name})
		}
		projectEntries, err := safefile.ReadNames(filepath.Dir(f.dir))
		requireNoError(f, err)
		assertEqual(f, "directories in the project", len(projectEntries), 2)
	})
}

func TestAssignmentToUnknownTeammateIsDeliveredAfterJoin(t *testing.T) {
	forEachTeamFormat(t, func(f *teamFixture) {
		id := f.createTask("Job")
		f.applyEdit(model.Assign{ID: id, Owner: "carol"})
		assertEqual(f, "finished by others", f.runToCompletion(), "")
		task := loadSnapshot(f, f.dir).Graph.Task(id)
		assertEqual(f, "state before join", fmt.Sprint(task.Status, " ", format.EncodeTask(task).Owner), "pending carol")
		assertEqual(f, "problems for a non-teammate owner", f.formatProblemKinds(20*time.Second), "")
		f.addTeammate("carol")
		f.pollInboxes("carol")
		time.Sleep(250 * time.Millisecond) // longer than the 200 ms in which a teammate may still be acting on an offer
		f.flushOutbox()
		f.pollInboxes("carol")
		f.assertCurrentTask("carol", "Job")
	})
}

func TestDeadTeammatesAreReported(t *testing.T) {
	forEachTeamFormat(t, func(f *teamFixture) {
		for _, teammate := range f.teammateByName {
			requireNoError(f, teammate.SimulateCrash())
		}
		f.applyEdit(model.SendMessage{All: f.format != fakeagent.Numbered, To: "bob", Text: "Anyone?"})
		f.applyEdit(model.Assign{ID: f.createTask("Hers"), Owner: "alice"})
		f.createTask("Anyone's")
		assertErrorContains(f, errors.New(f.formatProblemKinds(20*time.Second)), "owner-gone", "nobody-left", "not-picked-up")
	})
}

func TestInterruptedNotificationIsQueuedAndSentOnce(t *testing.T) {
	overrideVariable(t, &safefile.BeforeOp, safefile.BeforeOp)
	release := func(id model.ID) model.Edit { return model.Release{ID: id} }
	reassign := func(id model.ID) model.Edit { return model.Assign{ID: id, Owner: "bob"} }
	for _, format := range []fakeagent.Format{fakeagent.Numbered, fakeagent.Timestamp, fakeagent.Hex} {
		for _, edit := range []func(model.ID) model.Edit{release, reassign} {
			for allowedOpCount := 0; runInterruptedNotification(t, format, edit, allowedOpCount); {
				allowedOpCount++
			}
		}
	}
}

// runInterruptedNotification fails every file operation of edit after the first allowedOpCount, and reports whether any
// failed.
func runInterruptedNotification(t *testing.T, format fakeagent.Format, edit func(model.ID) model.Edit, allowedOpCount int) (wasInterrupted bool) {
	dir := fileSet{}.writeTempDir(t)
	f := &teamFixture{T: t, format: format, dir: dir, store: Open(dir, Options{}), lead: fakeagent.New(dir, format, "lead"), teammateByName: map[string]*fakeagent.Teammate{}}
	f.addTeammate("alice")
	f.addTeammate("bob")
	revokedID := f.startTask("alice", "Taken")
	f.createTask("After", revokedID)
	opCount := 0
	safefile.BeforeOp = func(string, string) error {
		opCount++
		if opCount > allowedOpCount {
			return syscall.EIO
		}
		return nil
	}
	_, _ = tryApply(Open(dir, Options{}), edit(revokedID))
	safefile.BeforeOp = func(string, string) error { return nil }
	f.flushOutbox()
	label := fmt.Sprintf("%s: %T stopped at %d", format, edit(revokedID), allowedOpCount)
	isStillOwned := loadSnapshot(t, dir).Graph.Task(revokedID).IsInProgressBy("alice")
	f.pollInboxes("alice")
	assertEqual(t, label+": stop message received", f.countReceived("alice", "Stop work") == 1, !isStillOwned)
	assertEqual(t, label+": finished", f.runToCompletion(), "Taken, After")
	return opCount > allowedOpCount
}

func TestConvertMigratesTasksToAgentFormat(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), format.TaskDirName)
	st := Open(dir, Options{})
	mustApply(t, st, model.Import{
		{Key: "a", Create: model.Create{Subject: "First"}},
		{Key: "b", Create: model.Create{Subject: "Second", BlockedBy: []model.ID{"a"}, Priority: model.High}},
		{Create: model.Create{Subject: "Third", BlockedBy: []model.ID{"b"}}},
	})
	fileSet{".lock": ""}.writeTo(t, dir)
	f := &teamFixture{T: t, format: fakeagent.Hex, dir: dir, store: st, lead: fakeagent.New(dir, fakeagent.Hex, "lead"), teammateByName: map[string]*fakeagent.Teammate{}}
	f.addTeammate("alice")
	assertEqual(t, "problems", f.formatProblemKinds(0), "mixed-families")
	f.applyEdit(model.Convert{})
	assertEqual(t, "problems left", f.formatProblemKinds(0), "")
	assertEqual(t, "priority", loadSnapshot(t, dir).Graph.Nodes()[1].Task.Priority, model.High)
	assertEqual(t, "finished", f.runToCompletion(), "First, Second, Third")
}

func TestListFormatsHaveRostersAndOnlyQwenLeadHasInbox(t *testing.T) {
	t.Parallel()
	for _, program := range []string{".claude", ".qwen"} {
		home := filepath.Join(t.TempDir(), program)
		dir := filepath.Join(home, "tasks", "shop")
		fileSet{"1.json": `{"id":"1","subject":"A","description":"","status":"in_progress","owner":"ana","blocks":[],"blockedBy":[]}`}.writeTo(t, dir)
		fileSet{"config.json": `{"members":[{"name":"ana","agentType":"tester"},{"name":"bo"}]}`}.writeTo(t, filepath.Join(home, "teams", "shop"))
		snapshot := loadSnapshot(t, dir)
		agents := snapshot.ComputePresence(snapshot.Graph, nil, time.Now()).ListAgents()
		assertEqual(t, "agents", fmt.Sprintf("%s %s %s", agents[0].Role, agents[0].State, agents[1].State), "tester working idle")
		st := Open(dir, Options{})
		assertErrorContains(t, errors.New(formatNotes(mustApply(t, st, model.Assign{ID: "1", Owner: "bo"}))), "ana was not notified", "bo was not notified")
		_, err := tryApply(st, model.SendMessage{To: "ana", Text: "Hello"})
		assertErrorContains(t, err, "no agent was notified")
		_, err = tryApply(st, model.SendMessage{To: "lead", Text: "Hello"})
		raw, _ := os.ReadFile(filepath.Join(home, "teams", "shop", "inboxes", "leader.json"))
		assertEqual(t, program+"'s lead is notified", err == nil && strings.Contains(string(raw), `"text": "Hello"`), program == ".qwen")
	}
}

func TestSidecarStoresNoTaskOrMessageText(t *testing.T) {
	forEachTeamFormat(t, func(f *teamFixture) {
		f.applyEdit(model.Amend{ID: f.createTask("Secret subject"), Priority: new(model.High)})
		f.applyEdit(model.SendMessage{To: "bob", Text: "Secret word"})
		sidecarContents, err := os.ReadFile(filepath.Join(f.dir, sidecar.FileName))
		requireNoError(f, err)
		assertEqual(f, string(sidecarContents), strings.Contains(string(sidecarContents), "Secret"), false)
	})
}

func TestUndoAndRestoreResolveReplacedTaskID(t *testing.T) {
	forEachTeamFormat(t, func(f *teamFixture) {
		id := f.startTask("alice", "Job")
		path := filepath.Join(f.dir, loadSnapshot(f, f.dir).Graph.Task(id).File)
		requireNoError(f, os.Chmod(path, 0o600))
		privateMode := safefile.GetPermissions(path).Mode
		priorityReceipt := f.applyEdit(model.Amend{ID: id, Priority: new(model.High)})
		holdReceipt := f.applyEdit(model.Hold{ID: id})
		assertEqual(f, "mode", safefile.GetPermissions(filepath.Join(f.dir, loadSnapshot(f, f.dir).Graph.Task(holdReceipt.Task).File)).Mode, privateMode)
		_, err := f.store.Undo(f.Context(), priorityReceipt)
		requireNoError(f, err)
		assertEqual(f, "priority", loadSnapshot(f, f.dir).Graph.Task(holdReceipt.Task).Priority, model.Normal)

		deletedID := f.startTask("bob", "Dropped")
		task := loadSnapshot(f, f.dir).Graph.Task(deletedID)
		f.applyEdit(model.Delete{ID: deletedID})
		f.pollInboxes("alice", "bob")
		f.applyEdit(model.Restore{Task: task})
		assertEqual(f, "finished", f.runToCompletion(), "Dropped")
	})
}

func TestStaleCacheDoesNotDeliverBlockedAssignment(t *testing.T) {
	forEachTeamFormat(t, func(f *teamFixture) {
		first := f.startTask("alice", "First")
		second := f.createTask("Second", first)
		f.applyEdit(model.Assign{ID: second, Owner: "bob"})
		before := readFiles(f, f.dir)
		requireNoError(f, f.teammateByName["alice"].CompleteCurrentTask())
		staleStore := Open(f.dir, Options{})
		_, err := staleStore.Load()
		requireNoError(f, err)
		before.writeTo(f, f.dir)
		(&dispatcherHost{store: staleStore}).Flush(f.Context())
		assertFiles(f, f.dir, before)
		f.pollInboxes("bob")
		assertEqual(f, "notification count", f.countReceived("bob", "has assigned"), 0)
	})
}

func TestReleaseOfRunTaskWarnsOfRestart(t *testing.T) {
	dir := buildTaskFile(1, "Job", model.InProgress, runs.FormatName(1)).writeTempDir(t)
	assertEqual(t, "notes", formatNotes(mustApply(t, Open(dir, Options{}), model.Release{ID: "1"})), i18n.RunRestartsCommand.String())
}
