package cli_test

import (
	"slices"
	"strings"
	"testing"

	"taskboard/internal/fakeagent"
)

// After every command, the agent must be able to list the directory and must claim exactly the tasks that became ready.
func TestAgentsCanListAndClaimAfterEveryCommand(t *testing.T) {
	for _, taskFormat := range []fakeagent.Format{fakeagent.Numbered, fakeagent.Timestamp, fakeagent.Hex, fakeagent.List} {
		t.Run(string(taskFormat), func(t *testing.T) {
			p := newTestProject(t)
			agent := fakeagent.New(p.tasksDir, taskFormat, "agent")
			createTask := func(subject string, blockers ...string) string {
				id, err := agent.CreateTask(subject, blockers...)
				p.requireNoError(err)
				return id
			}
			runCommand := func(args ...string) string {
				t.Helper()
				out := p.mustRun(args...)
				if _, err := agent.ListTasks(); err != nil {
					t.Fatalf("after %q the agent cannot list: %v", args, err)
				}
				return out
			}
			assertClaims := func(expected ...string) {
				t.Helper()
				var got []string
				for {
					id, err := agent.ClaimTask()
					if p.requireNoError(err); id == "" {
						break
					}
					got = append(got, id)
				}
				if !slices.Equal(got, expected) {
					t.Fatalf("the agent claimed %q, expected %q", got, expected)
				}
			}
			firstID := createTask("Schema")
			secondID := createTask("API", firstID)
			thirdID := createTask("Pages", secondID)

			runCommand("start", firstID)
			assertClaims()
			runCommand("done", firstID)
			runCommand("reopen", firstID)
			assertClaims(firstID)
			runCommand("release", "--owner", "agent")
			runCommand("assign", firstID, "dana")
			assertClaims()
			runCommand("assign", firstID, "")
			runCommand("edit", firstID, "--subject", "数据库", "--description", "Tables", "--priority", "high", "--timeout", "1h", "--retries", "2")
			runCommand("note", firstID, "Mind the indexes")
			runCommand("claim", "--as", "bo")
			assertClaims()
			runCommand("release", firstID)
			assertClaims(firstID)
			runCommand("done", firstID, "--as", "agent")
			runCommand("wait", firstID)
			assertClaims(secondID)

			addedID := runCommand("add", "Release", "--blocked-by", secondID, "--priority", "urgent")
			runCommand("block", addedID, thirdID)
			runCommand("unblock", addedID, secondID)
			runCommand("rm", thirdID)
			runCommand("undo")
			assertClaims()
			runCommand("unblock", thirdID)
			assertClaims(thirdID)
			runCommand("rm", thirdID)
			assertClaims(addedID)
			runCommand("restore", thirdID)
			runCommand("release", thirdID)
			assertClaims(thirdID)

			lastID := runCommand("add", "Announce", "--blocked-by", secondID)
			for _, args := range [][]string{{"list"}, {"show", lastID}, {"graph"}, {"log"}, {"doctor", "--fix"}, {"log", "--clear"}} {
				runCommand(args...)
			}
			assertClaims()
			p.requireNoError(agent.CompleteTask(secondID))
			assertClaims(lastID)
			createTask("The agent's own next task")
			if tasks := p.listTasks(); len(tasks) != 6 {
				t.Errorf("a task was lost: %+v", tasks)
			}
		})
	}
}

func TestDoctorReportsEditOverwrittenByCachingWriter(t *testing.T) {
	p := newTestProject(t)
	id, err := fakeagent.New(p.tasksDir, fakeagent.Numbered, "agent").CreateTask("Schema")
	p.requireNoError(err)
	cachingWriter, err := fakeagent.LoadCachedWriter(p.tasksDir)
	p.requireNoError(err)
	p.mustRun("edit", id, "--description", "Use the v2 tables")
	p.requireNoError(cachingWriter.SetStatus(id, fakeagent.InProgress))
	// No repair is safe here, so --fix reports the problems from its initial check.
	if r := p.runCommand("doctor", "--fix"); r.exitStatus != 1 || !strings.HasPrefix(r.stdout, "overwritten: ") {
		t.Errorf("doctor --fix: %+v", r)
	}
}
