package fakeagent

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"unicode/utf8"
)

// Teammate simulates an agent in a running team, whose model follows every instruction. It acts only when its methods
// are called. Like the real agents, it never claims a task that has an owner, and never re-reads its current task
// unprompted.
type Teammate struct {
	// ReceivedMessages holds each inbox message and task prompt, and CompletedSubjects the subject of each task that
	// the teammate completed.
	ReceivedMessages, CompletedSubjects []string

	agent *Agent
	// currentTask is the task in progress, or the zero Task.
	currentTask Task
	// cachedClaimID is the id of the claim that a Hex teammate caches in memory.
	cachedClaimID string
}

// ErrStaleClaim means that a Hex teammate has cached a claim on a task that it can neither work on nor release.
var ErrStaleClaim = errors.New("the teammate's cached claim does not match the task file")

// JoinTeam starts a teammate called name for the task directory dir.
func JoinTeam(dir string, format Format, name string) (*Teammate, error) {
	t := &Teammate{agent: New(dir, format, name)}
	t.agent.SafeMode = true
	return t, errors.Join(os.MkdirAll(filepath.Dir(t.getInboxPath()), 0o750), t.updateRoster("idle"))
}

// CurrentTaskID returns the id of the task in progress, or "".
func (t *Teammate) CurrentTaskID() string { return t.currentTask.ID }

// RunStep runs one iteration of the agent loop: it processes the inbox and, if idle, claims the first claimable task.
func (t *Teammate) RunStep() error {
	if err := t.ProcessInbox(); err != nil || t.currentTask.ID != "" {
		return err
	}
	id, err := t.agent.ClaimTask()
	if err != nil || id == "" {
		return err
	}
	claimedTask, err := t.agent.readTask(t.agent.getFileName(id))
	prompt := claimedTask.Subject
	if t.agent.format != Timestamp {
		prompt += "\n" + claimedTask.Description
	}
	t.ReceivedMessages = append(t.ReceivedMessages, prompt)
	return errors.Join(err, t.setCurrentTask(claimedTask))
}

// ProcessInbox reads and handles the inbox messages. Unlike RunStep, it starts only a task that a message assigns.
func (t *Teammate) ProcessInbox() error {
	messages, err := t.readInbox()
	for _, text := range messages {
		t.ReceivedMessages = append(t.ReceivedMessages, text)
		err = errors.Join(err, t.handleMessage(text))
	}
	if t.currentTask.ID == "" {
		return errors.Join(err, t.endTurn())
	}
	return errors.Join(err, t.validateCachedClaim())
}

var instructionPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(assigned|Stop work on) task ([^\s:]+)`)
})

func (t *Teammate) handleMessage(text string) error {
	matches := instructionPattern().FindAllStringSubmatch(text, -1)
	for _, match := range matches {
		if match[1] != "assigned" && match[2] == t.currentTask.ID {
			t.currentTask = Task{}
		}
	}
	for _, match := range matches {
		if match[1] == "assigned" && t.currentTask.ID == "" {
			return t.startAssignedTask(match[2])
		}
	}
	return nil
}

// startAssignedTask starts the task id if the real agent's tools would allow it.
func (t *Teammate) startAssignedTask(id string) error {
	var assignedTask Task
	isClaimed, err := t.agent.UpdateTask(id, func(task *Task) bool {
		isClaimable := task.Status == Pending && task.Owner == "" && t.cachedClaimID == ""
		if isClaimable {
			task.Status = InProgress
			task.Owner = t.agent.name
		}
		assignedTask = *task
		return isClaimable
	})
	if err != nil {
		return nil // the real tool returns "no such task" to the model, which continues
	}
	if isClaimed || t.agent.format != Hex && assignedTask.Status == InProgress && assignedTask.Owner == t.agent.name {
		return t.setCurrentTask(assignedTask)
	}
	return nil
}

func (t *Teammate) setCurrentTask(task Task) error {
	t.currentTask = task
	if t.agent.format == Hex {
		t.cachedClaimID = task.ID
	}
	return t.updateRoster("working")
}

// validateCachedClaim returns ErrStaleClaim if the cached task is pending or has another owner, as a Hex teammate's
// tools would fail.
func (t *Teammate) validateCachedClaim() error {
	if t.cachedClaimID == "" {
		return nil
	}
	claimedTask, err := t.agent.readTask(t.agent.getFileName(t.cachedClaimID))
	if err == nil && (claimedTask.Owner != t.agent.name || claimedTask.Status == Pending) {
		return ErrStaleClaim
	}
	return err
}

// endTurn marks the teammate idle. A Hex teammate clears cachedClaimID only if that task is completed under its name,
// and otherwise returns ErrStaleClaim.
func (t *Teammate) endTurn() error {
	if t.cachedClaimID != "" {
		claimedTask, err := t.agent.readTask(t.agent.getFileName(t.cachedClaimID))
		if err != nil {
			return err
		}
		if claimedTask.Status != Completed || claimedTask.Owner != t.agent.name {
			return ErrStaleClaim
		}
		t.cachedClaimID = ""
	}
	return t.updateRoster("idle")
}

// CompleteCurrentTask completes the current task, regardless of the state in its file.
func (t *Teammate) CompleteCurrentTask() error {
	if t.currentTask.ID == "" {
		return nil
	}
	completedTask := t.currentTask
	t.currentTask = Task{}
	t.CompletedSubjects = append(t.CompletedSubjects, completedTask.Subject)
	return errors.Join(t.agent.CompleteTask(completedTask.ID), t.endTurn())
}

// SimulateCrash simulates a failed model call, after which the teammate must not be stepped. Only a Hex teammate
// releases its task.
func (t *Teammate) SimulateCrash() (err error) {
	if t.cachedClaimID != "" {
		_, err = t.agent.UpdateTask(t.cachedClaimID, func(task *Task) bool {
			isInProgress := task.Status == InProgress
			task.Status = Pending
			task.Owner = ""
			return isInProgress
		})
	}
	return errors.Join(err, t.updateRoster("shutdown"))
}

func (t *Teammate) getInboxPath() string {
	projectDir := filepath.Dir(t.agent.dir)
	if t.agent.format == Numbered {
		return filepath.Join(projectDir, ".team", "inbox", t.agent.name+".jsonl")
	}
	return filepath.Join(projectDir, ".mailboxes", t.agent.name+".jsonl")
}

// readInbox returns the message texts and empties the inbox. It returns an error for a line that a real teammate could
// not parse.
func (t *Teammate) readInbox() (texts []string, err error) {
	raw, err := os.ReadFile(t.getInboxPath())
	if len(raw) == 0 {
		return nil, nil
	}
	for line := range bytes.Lines(raw) {
		var m struct{ Type, From, Content string }
		if json.Unmarshal(line, &m) != nil || m.Type != "message" || m.From == "" || slices.Max(line) >= utf8.RuneSelf {
			return nil, fmt.Errorf("invalid inbox line %q", line)
		}
		texts = append(texts, m.Content)
	}
	if t.agent.format == Numbered {
		return texts, errors.Join(err, os.Truncate(t.getInboxPath(), 0))
	}
	return texts, errors.Join(err, os.Remove(t.getInboxPath()))
}

type rosterMember struct {
	Name   string `json:"name"`
	Role   string `json:"role"`
	Status string `json:"status"`
}

// rosterLock serializes roster updates, as a real team does by running in one process.
var rosterLock sync.Mutex

// updateRoster records the teammate's status in the roster file. Only the Numbered format has one.
func (t *Teammate) updateRoster(status string) error {
	if t.agent.format != Numbered {
		return nil
	}
	rosterLock.Lock()
	defer rosterLock.Unlock()
	path := filepath.Join(filepath.Dir(t.agent.dir), ".team", "config.json")
	var roster struct {
		Members []rosterMember `json:"members"`
	}
	raw, _ := os.ReadFile(path)
	_ = json.Unmarshal(raw, &roster) // the file does not exist before the first teammate joins
	self := rosterMember{Name: t.agent.name, Role: "engineer", Status: status}
	if slices.Contains(roster.Members, self) {
		return nil
	}
	roster.Members = append(slices.DeleteFunc(roster.Members, func(m rosterMember) bool { return m.Name == self.Name }), self)
	raw, err := json.MarshalIndent(roster, "", "  ")
	return errors.Join(err, os.WriteFile(path, raw, 0o600))
}
