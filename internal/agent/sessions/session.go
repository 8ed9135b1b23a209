// Package sessions is the agent.Transport for coding agents that report through hooks. Each session is a private file
// in the state directory. Edits enqueue messages in that file, and hooks dequeue them and record the session's state.
//
// Messages are never stored in the task directory, so a repository cannot forge a message from the user.
package sessions

import (
	"slices"
	"time"

	"taskboard/internal/agent"
	"taskboard/internal/client"
	"taskboard/internal/proctable"
	"taskboard/model"
)

// Session is the stored state of one conversation of a client.
type Session struct {
	Client string `json:"client"`
	ID     string `json:"id"`
	// Name is initially Client, and then the owner name with which the main agent claims tasks. It is unique among the
	// live sessions of a plan, except that all jobs of a run have the run's owner name.
	Name string `json:"name"`
	// ProjectDir is the base of relative file paths.
	ProjectDir string `json:"projectDir"`
	// TaskDir is the project's task directory, and OwnTaskDir is the client's built-in task directory, if any. Both are
	// results of NormalizeDir.
	TaskDir    string        `json:"taskDir"`
	OwnTaskDir string        `json:"ownTaskDir,omitzero"`
	Process    proctable.Ref `json:"process"`
	Pane       agent.Pane    `json:"pane,omitzero"`
	// Waiter is the `hook --wait` process that can wake the session.
	Waiter proctable.Ref `json:"waiter,omitzero"`
	// IsJob is true if the run command started the session for one task.
	IsJob bool `json:"isJob,omitzero"`

	UpdatedAt time.Time `json:"updatedAt"`
	// IsInTurn is true while a turn of the main agent is running. TurnEndedAt is the end time of its last turn.
	IsInTurn    bool      `json:"isInTurn,omitzero"`
	TurnEndedAt time.Time `json:"turnEndedAt,omitzero"`
	// AbortedAt is the time of the last interrupted turn. Messages queued before it do not wake the session.
	AbortedAt time.Time `json:"abortedAt,omitzero"`
	HasEnded  bool      `json:"hasEnded,omitzero"`
	// Call is the latest tool call of the turn, and Prompt is the call that is waiting for the user's permission or
	// answer. Either may be nil.
	Call   *Call `json:"call,omitzero"`
	Prompt *Call `json:"prompt,omitzero"`
	// UnmarkedSubagentCount is the number of running calls of a client.UnmarkedSubagentTool.
	UnmarkedSubagentCount int          `json:"unmarkedSubagents,omitzero"`
	Steps                 []agent.Step `json:"steps,omitempty"`
	// NeedsReminder is true if the model's context was cleared, compacted or resumed, and the description of its
	// running tasks has not been sent since.
	NeedsReminder bool `json:"needsReminder,omitzero"`

	// Claims and Messages are ordered oldest first.
	Claims   []*Claim   `json:"claims,omitempty"`
	Messages []*Message `json:"messages,omitempty"`
}

// Call is a tool call of a session.
type Call struct {
	agent.Call `json:",inline"`
	SubagentID string    `json:"subagent,omitzero"`
	StartedAt  time.Time `json:"startedAt"`
	// ClaimOwner is the owner name passed to a call that can start a task. It is cleared when the call finishes.
	ClaimOwner string `json:"claimOwner,omitzero"`
	// PromptTicks is the proctable.Info.StartTicks of the hook that reported a permission prompt for a command.
	PromptTicks int64 `json:"promptTicks,omitzero"`
}

// Claim associates a task with the session that started it. If several sessions have claimed a task, the claim with the
// latest At takes precedence.
type Claim struct {
	TaskDir string   `json:"taskDir"`
	Task    model.ID `json:"task"`
	// TaskKey is the task's model.Task.Key. It prevents Files from being attributed to a later task that reuses the id.
	TaskKey string `json:"taskKey,omitzero"`
	Owner   string `json:"owner,omitzero"`
	// SubagentID identifies the subagent that made the claim. It is cleared when that subagent finishes.
	SubagentID string    `json:"subagent,omitzero"`
	At         time.Time `json:"at"`
	Files      []string  `json:"files,omitempty"`
	// IsClosed is true if the task is no longer in progress under this claim.
	IsClosed bool `json:"isClosed,omitzero"`
	// Denial is non-empty while the user has revoked the claim. It is the reason returned for each denied write or
	// command.
	Denial string `json:"denial,omitzero"`
}

// Message is a message to a session.
type Message struct {
	Type    agent.MessageType `json:"type"`
	At      time.Time         `json:"at"`
	TaskDir string            `json:"taskDir"`
	Task    model.ID          `json:"task,omitzero"`
	// Text and Answer are cleared on delivery. Answer is the text of an answer note, which is used to detect that
	// task_ask has already returned it.
	Text   string `json:"text,omitzero"`
	Answer string `json:"answer,omitzero"`
	// NoteID identifies the task note that Text contains, if any.
	NoteID model.NoteID `json:"note,omitzero"`
	// StartsTurn is true if the message continues a turn that is ending, and wakes an idle session.
	StartsTurn bool `json:"startsTurn,omitzero"`
	// IsAnnounced is true if AnnouncementPrompt has been sent for the message.
	IsAnnounced bool      `json:"announced,omitzero"`
	DeliveredAt time.Time `json:"deliveredAt,omitzero"`
}

// IsQueued reports whether the message has not been delivered.
func (m *Message) IsQueued() bool { return m.DeliveredAt.IsZero() }

// MarkDelivered sets DeliveredAt to now, and clears Text and Answer.
func (m *Message) MarkDelivered(now time.Time) { m.DeliveredAt, m.Text, m.Answer = now, "", "" }

// IsAlive reports whether the session has not ended and its client process exists.
func (s *Session) IsAlive() bool { return !s.HasEnded && s.Process.IsAlive() }

// IsIdle reports whether no turn is running and no prompt is open.
func (s *Session) IsIdle() bool { return !s.IsInTurn && s.Prompt == nil }

// UsesPlan reports whether taskDir is one of the session's task directories.
func (s *Session) UsesPlan(taskDir string) bool {
	return taskDir == s.TaskDir || taskDir == s.OwnTaskDir
}

// FindClaim returns the session's claim on task id of taskDir, or nil.
func (s *Session) FindClaim(taskDir string, id model.ID) *Claim {
	if index := slices.IndexFunc(s.Claims, func(c *Claim) bool { return c.TaskDir == taskDir && c.Task == id }); index >= 0 {
		return s.Claims[index]
	}
	return nil
}

// hasNoteMessage reports whether a queued or delivered message contains the note noteID of task id of taskDir.
func (s *Session) hasNoteMessage(taskDir string, id model.ID, noteID model.NoteID) bool {
	return slices.ContainsFunc(s.Messages, func(m *Message) bool { return m.TaskDir == taskDir && m.Task == id && m.NoteID == noteID })
}

// AddClaim appends claim to Claims. It replaces an earlier claim on the same task, and preserves that claim's Files.
func (s *Session) AddClaim(claim Claim) {
	if previousClaim := s.FindClaim(claim.TaskDir, claim.Task); previousClaim != nil {
		if previousClaim.TaskKey == claim.TaskKey {
			claim.Files = previousClaim.Files
		}
		s.Claims = slices.DeleteFunc(s.Claims, func(c *Claim) bool { return c == previousClaim })
	}
	s.Claims = append(s.Claims, &claim)
}

// Holds reports whether t, which may be nil, is in progress under claim.Owner or s.Name. It is false if claim is nil.
func (s *Session) Holds(claim *Claim, t *model.Task) bool {
	return claim != nil && (t.IsInProgressBy(claim.Owner) || t.IsInProgressBy(s.Name))
}

// GetOwnerName returns the name under which the session claims tasks.
func (s *Session) GetOwnerName() string {
	for _, claim := range slices.Backward(s.Claims) {
		if claim.SubagentID == "" && claim.Owner != "" && !claim.IsClosed {
			return claim.Owner
		}
	}
	return s.Name
}

func (s *Session) isClaiming() bool { return s.Call != nil && s.Call.ClaimOwner != "" }

func (s *Session) hasOpenClaim() bool {
	return slices.ContainsFunc(s.Claims, func(c *Claim) bool { return !c.IsClosed })
}

// getClient returns the session's client, or a placeholder if Client is unknown, as in a file written by a later
// release.
func (s *Session) getClient() client.Client {
	if c, err := client.Parse(s.Client); err == nil && c.Hooks != nil {
		return c
	}
	return client.Client{Title: s.Client, Hooks: &client.Hooks{}}
}

// trimHistory discards the oldest closed claims and delivered messages. It retains the notes of an open claim, which
// hasNoteMessage must find when the task completes.
func (s *Session) trimHistory() {
	const maxCount = 20
	s.Claims = deleteOldest(s.Claims, maxCount, func(c *Claim) bool { return c.IsClosed && c.Denial == "" })
	s.Messages = deleteOldest(s.Messages, maxCount, func(m *Message) bool {
		claim := s.FindClaim(m.TaskDir, m.Task)
		return !m.IsQueued() && (m.NoteID == "" || claim == nil || claim.IsClosed)
	})
}

// deleteOldest deletes the items for which canDelete is true, except for the last maxCount of them.
func deleteOldest[T any](items []T, maxCount int, canDelete func(T) bool) []T {
	for i, item := range slices.Backward(items) {
		if canDelete(item) {
			if maxCount--; maxCount < 0 {
				items = slices.Delete(items, i, i+1)
			}
		}
	}
	return items
}

// FindHolder returns the session in candidates with the latest claim on task id of taskDir, and that claim, or nils.
func FindHolder(candidates []*Session, taskDir string, id model.ID) (holder *Session, latestClaim *Claim) {
	for _, s := range candidates {
		if claim := s.FindClaim(taskDir, id); claim != nil && (latestClaim == nil || claim.At.After(latestClaim.At)) {
			holder, latestClaim = s, claim
		}
	}
	return holder, latestClaim
}
