//go:build unix

package ui

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"taskboard/internal/agent/inbox"
	"taskboard/store/format"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/agent"
	"taskboard/internal/fakeagent"
	"taskboard/internal/runner/joblog"
	"taskboard/model"
	"taskboard/store"
)

// addWorkingTeammate creates a task and a teammate that claims it.
func (p testProject) addWorkingTeammate(agentFormat fakeagent.Format, name, subject string) *fakeagent.Teammate {
	teammate := p.addTeammate(agentFormat, name)
	_, err := fakeagent.New(p.dir, agentFormat, "lead").CreateTask(subject)
	panicOnError(err)
	panicOnError(teammate.RunStep())
	return teammate
}

func (p testProject) addTeammate(agentFormat fakeagent.Format, name string) *fakeagent.Teammate {
	teammate, err := fakeagent.JoinTeam(p.dir, agentFormat, name)
	panicOnError(err)
	return teammate
}

func (p testProject) applyEdit(actor string, edit model.Edit) {
	_, err := p.openStore().Apply(context.Background(), store.Request{Edit: edit, Actor: model.Actor{Name: actor, Agent: true}})
	panicOnError(err)
}

func hasReceivedMessage(teammate *fakeagent.Teammate, text string) bool {
	panicOnError(teammate.ProcessInbox())
	return slices.ContainsFunc(teammate.ReceivedMessages, func(message string) bool { return strings.Contains(message, text) })
}

func TestHoldAndResume(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	term := p.openBoard().waitForSelection("1 Schema").pressKeys("c").waitForText("1 on hold", "0 ready").pressKeys("c").waitForText("1 resumed", "1 ready")
	term.pressKeys("P").waitForText("#1, #2, #3 and #4 on hold", "0 ready").pressKeys("P").waitForText("#1, #2, #3 and #4 resumed", "1 ready")
}

func TestTeamViewShowsAgentsAndMessages(t *testing.T) {
	t.Parallel()
	p := newTestProject(t)
	alice := p.addWorkingTeammate(fakeagent.Numbered, "alice", "Schema")
	bob := p.addTeammate(fakeagent.Numbered, "bob")
	panicOnError(p.addTeammate(fakeagent.Numbered, "aaron").SimulateCrash())
	term := p.openBoard().waitForSelection("1 Schema").pressKeys("w").waitForText("1 working · 1 idle · 1 gone", "@alice  working  #1 Schema")
	term.pressKeys("s").waitForText("Message to alice").pressKeys("use Postgres", keyEnter).waitForText("message sent to alice", "sent")
	if !hasReceivedMessage(alice, "use Postgres") {
		t.Errorf("alice received %q", alice.ReceivedMessages)
	}
	term.waitForText("read").pressKeys("a").waitForText("@bob       idle").pressKeys(keyTab, keyEnter).waitForText("notified alice to stop", "notified bob to start #1")
	term.pressKeys(keyEscape, "s").waitForText("all teammates").pressKeys("all", keyEnter, "ship it", keyEnter).waitForText("message sent to the team")
	if !hasReceivedMessage(bob, "ship it") || bob.CurrentTaskID() != "1" {
		t.Errorf("bob owns task %q and received %q", bob.CurrentTaskID(), bob.ReceivedMessages)
	}
	term.pressKeys("s", "lead", keyEnter, "hello", keyEnter).waitForText("message sent to lead")
}

func TestSelectionFollowsIDReplacement(t *testing.T) {
	t.Parallel()
	p := newTestProject(t)
	p.addWorkingTeammate(fakeagent.Hex, "bob", "Routes")
	p.addWorkingTeammate(fakeagent.Hex, "alice", "Schema")
	_, err := fakeagent.New(p.dir, fakeagent.Hex, "lead").CreateTask("Pages")
	panicOnError(err)
	term := p.openBoard().waitForText("Pages").pressKeys("#Schema", keyEnter).waitForSelection("Schema").pressKeys("c").waitForText("replaced by", "Pending 2", "In Progress 1")
	term.waitForSelection("Schema").pressKeys("c").waitForText("resumed")
}

func TestAllTeammatesExitedOffersNoRepair(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	panicOnError(p.addTeammate(fakeagent.Numbered, "alice").SimulateCrash())
	term := p.openBoard().waitForText("1 needs you").pressKeys("!").waitForText("enter see the team").waitForNoText("editor")
	term.pressKeys(keyEnter).waitForText("1 gone")
}

func TestMessageProblemsAreReportedByTimerAfterGracePeriod(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		a := newApp(newCancelledContext(), Options{Store: store.Open(t.TempDir(), store.Options{})})
		defer a.session.Close()
		a.Update(tea.WindowSizeMsg{Width: 120, Height: 40})
		setMessageState := func(deliveryState agent.DeliveryStatus) {
			message := agent.Message{To: "bob", At: time.Now(), Type: agent.UserText, Text: "hello", Status: deliveryState}
			location := format.Numbered.LocateTeam(filepath.Join(t.TempDir(), format.TaskDirName))
			if err := os.CopyFS(location.Dir, fstest.MapFS{
				"config.json":     {Data: []byte(`{"members":[{"name":"bob"}]}`)},
				"inbox/bob.jsonl": {Data: fmt.Appendf(nil, `{"timestamp": %d.%06d}`, message.At.Unix(), message.At.Nanosecond()/1000)},
			}); err != nil {
				t.Fatal(err)
			}
			transports := store.Transports{inbox.Read(location, agent.Outbox{message})}
			change := model.Change{ID: "1", Task: &model.Task{ID: "1", Subject: "Schema", Status: model.InProgress, ModTime: time.Now()}}
			a.Update(newUpdateMsg(a, store.Update{IsLoaded: true, State: store.State{Exists: true, Transports: transports}, Changes: []model.Change{change}}))
		}
		// assertProblemCountAfter advances the clock by duration, delivering each tick that the board schedules, and
		// checks the problem count.
		assertProblemCountAfter := func(duration time.Duration, expectedCount int) {
			t.Helper()
			for deadline := time.Now().Add(duration); a.nextTickTime.Before(deadline); a.Update(tickMsg(a.nextTickTime)) {
				time.Sleep(time.Until(a.nextTickTime))
			}
			if got := a.session.Problems(); len(got) != expectedCount {
				t.Fatalf("unexpected problems after %s: %v", duration, got)
			}
		}
		setMessageState(agent.Queued)
		assertProblemCountAfter(time.Second, 0)
		assertProblemCountAfter(5*time.Second, 1)
		setMessageState(agent.Sent)
		assertProblemCountAfter(10*time.Second, 0)
		assertProblemCountAfter(10*time.Second, 1)
	})
}

func TestQuestionSendsNotificationAndCanBeAnswered(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	term := openTerminal(t, 120, 40, Options{Store: p.openStore(), Notify: true}).waitForSelection("1 Schema")
	p.applyEdit("ada", model.Ask{ID: "1", Text: "Which database?"})
	term.waitUntil("a notification and a separate bell", func() bool {
		belTerminatedCount := strings.Count(term.readRawOutput(), "\x1b]") - strings.Count(term.readRawOutput(), "\x1b\\")
		return strings.Count(term.readRawOutput(), "\a") > belTerminatedCount && strings.Contains(term.readRawOutput(), "Which database?")
	})
	term.pressKeys("!", keyEnter).waitForText("ada asks, on #1 Schema").pressKeys("Postgres", keyEnter).waitForText("answered").waitForNoText("needs you")
	p.applyEdit("ada", model.Ask{ID: "1", Text: "Which version?"})
	term.waitForText("1 needs you").pressKeys(keyEscape).waitForText("Q answer").pressKeys("Q").waitForText("your answer").pressKeys("17", keyEnter).waitForText("answered")
	if answer := p.loadTask("1").FindLatestNote(model.AnswerNote).Text; answer != "17" {
		t.Errorf("the answer is %q", answer)
	}
}

func TestFailAndRetry(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	term := p.openBoard().waitForSelection("1 Schema").pressKeys("F", "no disk", keyEnter).waitForText("1 needs you", "no disk").pressKeys("r").waitForNoText("needs you")
	if task := p.loadTask("1"); task.Status != model.Pending || task.Attempts != 1 {
		t.Errorf("task 1 = %+v", task)
	}
	term.waitForText("1 ready")
}

func TestOutputViewFollowsJobLog(t *testing.T) {
	t.Parallel()
	p := newTestProject(t).writeDiamondGraph()
	p.applyEdit("run-00000a", model.SetStatus{ID: "1", Status: model.InProgress})
	logWriter := joblog.Open(p.openStore().History()).NewWriter(p.loadTask("1"))
	writeOutput := func(text string) {
		_, err := logWriter.Write([]byte(text))
		panicOnError(err)
	}
	writeOutput("first\n" + strings.Repeat("filler\n", 100) + "\x1b[31mcompiling\x1b[0m\n")
	term := p.openBoard().waitForText("In Progress 1", "compiling").pressKeys("#1", keyEnter, "O").waitForText("Output of #1 Schema", "following", "compiling")
	writeOutput("linking")
	term.waitForText("linking").pressKeys("g").waitForText("first").waitForNoText("following").pressKeys("G").waitForText("linking")
	term.pressKeys(keyEscape, "#2", keyEnter, "O").waitForText("This task has no output")
}

func TestAssignEmptyOwnerReleasesRunningTask(t *testing.T) {
	t.Parallel()
	p := newTestProject(t)
	p.writeTask(1, "Schema", model.InProgress, "ada")
	p.openBoard().waitForSelection("1 Schema").pressKeys("a", keyEnter).waitForText("1 released", "1 ready")
}

func TestGoToFindsTaskByFullIDAndPreviousID(t *testing.T) {
	t.Parallel()
	p := newTestProject(t)
	otherID := p.addWorkingTeammate(fakeagent.Hex, "bob", "Routes").CurrentTaskID()
	previousID := p.addWorkingTeammate(fakeagent.Hex, "alice", "Schema").CurrentTaskID()
	term := p.openBoard().waitForText("In Progress 2").pressKeys("#Schema", keyEnter).waitForSelection("Schema").pressKeys("c").waitForText("replaced by", "In Progress 1")
	for _, query := range []string{previousID, previousID[len(previousID)-4:]} {
		term.pressKeys("#", otherID, keyEnter).waitForSelection("Routes").pressKeys("#", query, keyEnter).waitForSelection("Schema")
	}
}

func TestCardShowsExitedOwnerUntilReleased(t *testing.T) {
	t.Parallel()
	p := newTestProject(t)
	alice := p.addWorkingTeammate(fakeagent.Numbered, "alice", "Schema")
	p.addTeammate(fakeagent.Numbered, "bob")
	term := p.openBoard().waitForText("◐ 1 Schema")
	panicOnError(alice.SimulateCrash())
	term.waitForText("! 1 Schema", "owner gone · @alice", "1 needs you").pressKeys("r").waitForText("1 released").waitForNoText("owner gone")
}
