package hook

import (
	"testing"

	"taskboard/internal/client"
	"taskboard/model"
)

const runName = "run-00000a"

// startJob claims task id for a run, and starts the session of its job.
func (p project) startJob(id model.ID) testAgent {
	_, err := p.applyAs(runName, model.Claim{ID: id})
	p.requireNoError(err)
	a := testAgent{project: p, handler: p.newHandler("claude"), sessionID: "job" + string(id)}
	a.handler.GetEnv = func(name string) string {
		return map[string]string{"TASKBOARD_TASK": string(id), "TASKBOARD_OWNER": runName}[name]
	}
	a.sendEvent(client.PromptSubmitted, client.Tool{})
	return a
}

func TestJobSessionsAreListedOnlyAsTheirRun(t *testing.T) {
	p := newProject(t)
	jobs := []testAgent{p.startJob("1"), p.startJob("2")}
	if agents := p.loadPresence().ListAgents(); len(agents) != 1 || agents[0].Name != runName {
		t.Errorf("the agents are %+v, expected only %s", agents, runName)
	}
	p.applyAsUser(model.SendMessage{To: runName, Text: "Hello"})
	for _, job := range jobs {
		p.expectText(job.writeFile("a.go"), "Hello")
	}
	p.applyAsUser(newNote("1", "Use v2"))
	p.expectText(jobs[1].writeFile("a.go"), "")
	p.expectText(jobs[0].writeFile("a.go"), "Use v2")

	interactiveAgent := p.startAgent("a")
	p.applyAsUser(model.Assign{ID: "3", Owner: "claude"})
	p.expectText(interactiveAgent.endTurn(), "assigned task 3")
}

func TestResumedJobDoesNotRepeatNotesOfItsPrompt(t *testing.T) {
	p := newProject(t)
	job := p.startJob("1")
	p.applyAsUser(newNote("1", "Use v2"))
	job.sendEvent(client.SessionEnded, client.Tool{})
	job.sendEvent(client.SessionResumed, client.Tool{})
	p.expectText(job.sendEvent(client.PromptSubmitted, client.Tool{}).Context, "")
}
