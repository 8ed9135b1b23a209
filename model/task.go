// Package model defines tasks, their dependency graph and all rules about them as pure functions. It performs no I/O
// and does not read the clock.
package model

import (
	"slices"
	"time"
)

// Task is the state of one task, combined from its task file and the sidecar file. A Task is immutable once shared:
// edits modify copies.
type Task struct {
	ID          ID     `json:"-"`
	Subject     string `json:"subject"`
	Description string `json:"description,omitzero"`
	Status      Status `json:"status"`
	// RawStatus is the file's status value for a failed or cancelled task, if it differs from Status.
	RawStatus  string `json:"statusWord,omitzero"`
	Owner      string `json:"owner,omitzero"`
	BlockedBy  []ID   `json:"blockedBy,omitempty"`
	Blocks     []ID   `json:"blocks,omitempty"`
	ActiveForm string `json:"activeForm,omitzero"`
	// ExternalBlocker is a blocking condition recorded in the file, other than a task dependency.
	ExternalBlocker ExternalBlocker `json:"obstacle,omitzero"`
	// Successor is the ID of the task that replaces a tombstone, if any.
	Successor ID `json:"successor,omitzero"`
	// The one-byte fields are adjacent to avoid padding.
	Priority Priority `json:"priority,omitzero"`
	// HasSentinelOwner is true if the file has a sentinel owner that prevents agents from claiming the task: it is
	// held, failed or cancelled.
	HasSentinelOwner bool `json:"parked,omitzero"`
	// IsTombstone is true if the file is kept, marked completed, only so that a teammate releases its cached claim.
	IsTombstone bool `json:"closed,omitzero"`
	// IsHidden is true for a tombstone and for a task that is internal to its agent.
	IsHidden bool `json:"hidden,omitzero"`
	// HasBlocks is true if the file has a "blocks" list, which edits must maintain.
	HasBlocks bool `json:"hasBlocks,omitzero"`
	// Extra is a JSON object of the file's unrecognized fields, or empty.
	Extra string `json:"extra,omitzero"`
	File  string `json:"file,omitzero"`
	// StoredKey is the task's key, if it has been stored. Use Key.
	StoredKey string `json:"key,omitzero"`
	// PlanContext is the text of the written plan that the task comes from, outside its tasks. All those tasks share it.
	PlanContext string `json:"-"`
	// ModTime is the file's modification time.
	ModTime time.Time `json:"-"`
	Metadata
}

// ExternalBlocker is a condition, other than a task dependency, that prevents a task from being ready. The zero value
// means none.
type ExternalBlocker struct {
	// Key is the key under which the file stores the condition.
	Key string `json:"key"`
	// Reason is the explanation from the file; empty if the key's value is not recognized.
	Reason string `json:"reason,omitzero"`
}

// Metadata is the task state that taskboard stores in the sidecar file instead of the task file.
type Metadata struct {
	Timeout Duration `json:"timeout,omitzero"`
	Retries int      `json:"retries,omitzero"`
	// Attempts counts the retries that have been used.
	Attempts int `json:"attempts,omitzero"`
	// ClaimedAt is the start time of the current attempt; zero if unknown.
	ClaimedAt time.Time `json:"claimed,omitzero"`
	// RemovedBlockers lists the blockers that taskboard removed from BlockedBy when they completed.
	RemovedBlockers []ID `json:"erased,omitempty"`
	// OwnerSource records how the current owner acquired the task.
	OwnerSource OwnerSource `json:"via,omitzero"`
	HoldState   HoldState   `json:"hold,omitzero"`
	// ReadNoteCount is the number of notes that the task had when it was claimed.
	ReadNoteCount int `json:"notesRead,omitzero"`
	// PreviousOwner is the last owner that did not finish the task. Predecessor is the task's ID at that time, if it
	// has since been replaced.
	PreviousOwner string `json:"takenFrom,omitzero"`
	Predecessor   ID     `json:"predecessor,omitzero"`
	// IntendedOwner is the teammate to which the task was offered, if another agent claimed it first.
	IntendedOwner string `json:"meantFor,omitzero"`
	// NeedsDescriptionSent is true if the description must be sent to the agent that starts the task. DescriptionSentTo
	// is the agent that it was sent to.
	NeedsDescriptionSent bool   `json:"brief,omitzero"`
	DescriptionSentTo    string `json:"briefed,omitzero"`
	Origin               Origin `json:"origin,omitzero"`
}

// OwnerSource is how an owner acquired a task. It is empty if the owner wrote the file itself or the source is unknown.
type OwnerSource string

// The OwnerSource values for ownership set through taskboard.
const (
	// ViaClaim means that a worker claimed the task.
	ViaClaim OwnerSource = "claim"
	// ViaAssignment means that the task was assigned, and the owner has not started it or has not been notified of the
	// start.
	ViaAssignment OwnerSource = "assignment"
	// ViaOffer means that the teammate must claim the task itself, so the file has no owner yet.
	ViaOffer OwnerSource = "offer"
	// ViaMessage means that the teammate was sent a message to start the task.
	ViaMessage OwnerSource = "message"
)

// EqualMetadata reports whether t and other are equal in every field.
func (t Metadata) EqualMetadata(other Metadata) bool {
	sameLimits := t.Timeout == other.Timeout && t.Retries == other.Retries && t.Attempts == other.Attempts && t.HoldState == other.HoldState
	sameAttempt := t.ClaimedAt.Equal(other.ClaimedAt) && t.OwnerSource == other.OwnerSource && t.ReadNoteCount == other.ReadNoteCount && t.IntendedOwner == other.IntendedOwner
	sameHistory := t.PreviousOwner == other.PreviousOwner && t.Predecessor == other.Predecessor && slices.Equal(t.RemovedBlockers, other.RemovedBlockers)
	return t.Origin == other.Origin && sameLimits && sameAttempt && sameHistory && t.NeedsDescriptionSent == other.NeedsDescriptionSent && t.DescriptionSentTo == other.DescriptionSentTo
}

// IsHeld reports whether the task is on hold.
func (t *Task) IsHeld() bool { return t.HasSentinelOwner && t.Status.Public() == Pending }

// IsInProgressBy reports whether t is non-nil, in progress and owned by name.
func (t *Task) IsInProgressBy(name string) bool {
	return t != nil && t.Status == InProgress && t.IsOwnedBy(name)
}

// isStartable reports whether t meets every condition of readiness other than its blockers.
func (t *Task) isStartable() bool {
	return t != nil && t.Status == Pending && !t.HasSentinelOwner && !t.HoldState.IsStopped() && t.ExternalBlocker.Key == "" && !t.IsGroup()
}

// Blockers returns BlockedBy, or nil if t is nil.
func (t *Task) Blockers() []ID {
	if t == nil {
		return nil
	}
	return t.BlockedBy
}

// IsOwnedBy reports whether Owner equals name after NormalizeOwner. An empty name matches an unowned task.
func (t *Task) IsOwnedBy(name string) bool { return NormalizeOwner(t.Owner) == NormalizeOwner(name) }

// StartTime returns an upper bound on when an in-progress task started: ClaimedAt if set, otherwise ModTime.
func (t *Task) StartTime() time.Time {
	if t.ClaimedAt.IsZero() {
		return t.ModTime
	}
	return t.ClaimedAt
}

// IsOverdue reports whether the task has been running for longer than its timeout.
func (t *Task) IsOverdue(now time.Time) bool {
	return t.Status == InProgress && t.Timeout > 0 && now.Sub(t.StartTime()) > time.Duration(t.Timeout)
}

// ToTombstone returns a tombstone copy of t. The successor is the ID that replaces it, or empty if there is none.
func (t *Task) ToTombstone(successor ID) *Task {
	tombstone := *t
	tombstone.Status = Cancelled
	tombstone.IsTombstone = true
	tombstone.IsHidden = true
	tombstone.Successor = successor
	tombstone.Priority = Normal
	tombstone.Metadata = Metadata{}
	return &tombstone
}

// IsOffered reports whether t's owner has been asked to claim it. Until then, other agents see no owner.
func (t *Task) IsOffered() bool { return t.OwnerSource == ViaOffer }
