package hook

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"taskboard/internal/agent"
	"taskboard/model"
	"taskboard/model/check"
)

// Each file in testdata holds the events that a real client sent in one session with a scripted model, abridged and with
// /work as the scratch directory. A line with a "mark" starts a section.

// replay sends the sections of one recording to a Handler.
type replay struct {
	project
	handler       *Handler
	eventsByMark  map[string][]string
	agentStates   []agent.Agent
	beforeEvent   func(event string)
	repliedEvents []string
}

func loadReplay(t *testing.T, clientName string) *replay {
	p := newProject(t)
	r := &replay{project: p, handler: p.newHandler(clientName), eventsByMark: map[string][]string{}}
	raw, err := os.ReadFile(filepath.Join("testdata", clientName+".jsonl"))
	p.requireNoError(err)
	section := struct {
		Mark string `json:"mark"`
	}{"start"}
	for line := range strings.Lines(string(raw)) {
		if strings.HasPrefix(line, `{"mark"`) {
			p.requireNoError(json.Unmarshal([]byte(line), &section))
		} else {
			r.eventsByMark[section.Mark] = append(r.eventsByMark[section.Mark], line)
		}
	}
	return r
}

// playSection sends the events of the section named mark, and returns the concatenated replies. It sets agentStates to
// the state after each event, and repliedEvents to the events that received a reply.
func (r *replay) playSection(mark string) string {
	var replies strings.Builder
	r.agentStates, r.repliedEvents = nil, nil
	for _, event := range r.eventsByMark[mark] {
		if r.beforeEvent != nil {
			r.beforeEvent(event)
		}
		previousLength := replies.Len()
		r.requireNoError(r.handler.Serve(r.Context(), strings.NewReader(event), &replies))
		if replies.Len() > previousLength {
			r.repliedEvents = append(r.repliedEvents, event)
		}
		r.agentStates = append(r.agentStates, r.loadPresence().Agent("ada"))
	}
	r.beforeEvent = nil
	return replies.String()
}

// runBeforeMatch makes the next playSection call action before the event with the given index among those that contain
// text.
func (r *replay) runBeforeMatch(text string, index int, action func()) {
	r.beforeEvent = func(event string) {
		if strings.Contains(event, text) {
			if index--; index == -1 {
				action()
			}
		}
	}
}

// expectOnce sends the section named mark, and checks that the replies contain expected exactly once and that the final
// state is expectedState.
func (r *replay) expectOnce(mark, expected string, expectedState agent.State) {
	r.Helper()
	if replies := r.playSection(mark); strings.Count(replies, expected) != 1 {
		r.Errorf("%s: the replies are %q, expected %q once", mark, replies, expected)
	}
	if state := r.agentStates[len(r.agentStates)-1].State; state != expectedState {
		r.Errorf("%s: the state is %q, expected %s", mark, state, expectedState)
	}
}

func TestRecordedSessions(t *testing.T) {
	for clientName, tc := range map[string]struct{ denial, promptTarget string }{
		"claude":   {`"permissionDecision":"deny"`, "python3"},
		"codex":    {`"permissionDecision":"deny"`, "python3"},
		"gemini":   {`{"decision":"deny"`, "python3"},
		"qwen":     {`"permissionDecision":"deny"`, "python3"},
		"opencode": {`"permissionDecision":"deny"`, "/work/external/file.txt"},
	} {
		t.Run(clientName, func(t *testing.T) {
			r := loadReplay(t, clientName)
			r.expectText(r.playSection("start"), "")
			r.runBeforeMatch("task_claim", 1, func() { _, _ = r.applyAs("ada", model.Claim{}) })
			r.expectText(r.playSection("claim"), "")

			r.applyAsUser(newNote("1", "Use v2"))
			r.expectOnce("write", `"additionalContext":"[taskboard] The user wrote a note on your task 1:\nUse v2"`, agent.Working)
			r.expectText(strings.Join(r.loadPresence().Activity("1").Files, ","), "one.txt")

			r.applyAsUser(newNote("1", "After an error"))
			r.expectOnce("error", "After an error", agent.Working)
			if clientName == "gemini" && strings.Contains(r.repliedEvents[0], "task_get") {
				t.Error("the note was attached to a failed call, whose context the client discards")
			}

			r.playSection("todo")
			if steps := r.loadPresence().Activity("1").Steps; clientName != "claude" && (len(steps) != 2 || steps[1] != agent.Step{Text: "Write the migration", Status: "in_progress"}) {
				t.Errorf("the steps are %v", steps)
			}

			r.runBeforeMatch("sub.txt", 0, func() { r.applyAsUser(newNote("1", "For the parent")) })
			r.expectOnce("subagent", "For the parent", agent.Working)
			if strings.Contains(r.repliedEvents[0], `"agent_id"`) || strings.Contains(r.repliedEvents[0], `"tool_input":{"file_path":"/work/shop/sub.txt"`) {
				t.Errorf("the subagent received the note: %s", r.repliedEvents[0])
			}

			r.playSection("permission")
			if !slices.ContainsFunc(r.agentStates, func(a agent.Agent) bool { return a.State == agent.Waiting && a.Call.Target == tc.promptTarget }) {
				t.Errorf("the states are %+v", r.agentStates)
			}
			r.expectProblems()

			r.applyAsUser(model.Hold{ID: "1"})
			r.expectOnce("hold", tc.denial, agent.Working)
			r.undoLastEdit()
			r.expectOnce("end", `{"decision":"block","reason":"[taskboard] Task 1 is no longer stopped`, agent.Working)
			r.expectText(r.playSection("continued"), "")
			r.expectOnce("compact", "You are working on task 1", agent.Idle)
			r.expectOnce("clear", "You are working on task 1", agent.Idle)
			if agents := r.loadPresence().ListAgents(); len(agents) != 1 {
				t.Errorf("the agents are %+v", agents)
			}
			if r.playSection("exit"); clientName != "opencode" {
				r.expectProblems(check.OwnerExited)
			}
		})
	}
}
