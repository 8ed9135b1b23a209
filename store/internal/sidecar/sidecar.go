// Package sidecar reads and writes .taskboard, the metadata file in a task directory. It stores the data that edits
// depend on and that the agents' task files cannot represent.
package sidecar

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"taskboard/internal/agent"
	"taskboard/internal/agent/inbox"
	"taskboard/model"
	"taskboard/store/format"
)

const (
	// FileName is the sidecar's file name. It matches no pattern that an agent reads.
	FileName = ".taskboard"
	MaxSize  = 64 << 20
	// maxWriteDelay is the maximum time between an edit's timestamp and the modification time of its files.
	maxWriteDelay = time.Second
)

// Sidecar is the decoded metadata file. It is immutable once shared; edits modify a Clone.
type Sidecar struct {
	Settings
	Messages agent.Outbox        `json:"messages"`
	Tasks    map[model.ID]*Entry `json:"tasks"`

	summary *Summary
	// fileSize is the size of a patchable file, which is compacted when it reaches compactionSize. Both are zero if the
	// file is not patchable.
	fileSize, compactionSize int
	// successor is the sidecar that AppendPatch derived from this one, and patchedIDs lists the tasks in which they
	// differ.
	successor  *Sidecar
	patchedIDs []model.ID
}

// Settings holds the values that apply to the whole directory.
type Settings struct {
	Version   int                `json:"version"`
	Format    string             `json:"family,omitzero"`
	Numbering format.IDDirection `json:"counting,omitzero"`
	// IsPaused is true between model.HoldAll and the end of the pause.
	IsPaused bool `json:"paused,omitzero"`
	// StatusNames holds user-supplied names for statuses that appeared in no task file.
	StatusNames map[model.Status]string `json:"words,omitempty"`
}

// TombstoneState records why an ID has no task.
type TombstoneState string

// Tombstone states. An ID with a tombstone is never reallocated.
const (
	// Deleting is set while an edit removes references to the ID from other files.
	Deleting TombstoneState = "deleting"
	Deleted  TombstoneState = "deleted"
	// Lost marks an ID that taskboard allocated and whose file another program removed.
	Lost TombstoneState = "lost"
)

// Entry is the metadata of one task. It applies only to a task that matchesTask accepts, not to others that reuse the
// ID.
type Entry struct {
	// Key is model.Task.Key.
	Key          string              `json:"key,omitzero"`
	Fingerprints []model.Fingerprint `json:"marks,omitempty"`
	// TokenHashes identifies the task after a small change to its subject.
	TokenHashes model.TokenHashes `json:"wording,omitzero"`
	// IsAllocated is true if taskboard allocated the ID.
	IsAllocated    bool           `json:"made,omitzero"`
	TombstoneState TombstoneState `json:"fate,omitzero"`
	Priority       model.Priority `json:"priority,omitzero"`
	// Owner is the owner that the recorded claim or assignment belongs to. For an offered task or one with a sentinel
	// owner, it is the real owner.
	Owner string `json:"claimant,omitzero"`
	// WrittenAt is when taskboard last wrote the task, if it is in progress and has a timeout.
	WrittenAt time.Time `json:"written,omitzero"`
	// StoppedModTime is the modification time of the task file before the edit that held, cancelled or failed the task.
	// If it is unchanged, that edit has not written the file.
	StoppedModTime time.Time `json:"stopped,omitzero"`
	// BlockerFingerprints identifies the tasks in RemovedBlockers, so that a later task that reuses an ID does not
	// inherit the edge.
	BlockerFingerprints []model.Fingerprint `json:"erasers,omitempty"`
	model.Metadata

	// encodedLine caches the entry's JSON encoding. It is guarded by the cache lock.
	encodedLine []byte
}

// Clone returns a mutable shallow copy. Entries are shared, so replace them instead of modifying them.
func (s *Sidecar) Clone() *Sidecar {
	c := Sidecar{Settings: s.Settings, Messages: slices.Clone(s.Messages), Tasks: maps.Clone(s.Tasks)}
	if c.Tasks == nil {
		c.Tasks = map[model.ID]*Entry{}
	}
	return &c
}

func (e *Entry) clone() *Entry {
	c := *e
	c.encodedLine = nil
	return &c
}

// MergeStatusNames returns a copy of StatusNames with overrides applied.
func (s *Sidecar) MergeStatusNames(overrides map[model.Status]string) map[model.Status]string {
	merged := map[model.Status]string{}
	maps.Copy(merged, s.StatusNames)
	maps.Copy(merged, overrides)
	return merged
}

// Summary holds the aggregates that are queried after every task change.
type Summary struct {
	// DeletedIDs lists the IDs that taskboard deleted, and PartiallyDeletedIDs those whose deletion was interrupted.
	DeletedIDs, PartiallyDeletedIDs []model.ID
	// HasPendingDeliveries is true if a message or assignment may still need to be delivered.
	HasPendingDeliveries bool
}

// Summary returns the aggregates, which are computed once and memoized. The caller must hold the cache lock.
func (s *Sidecar) Summary() *Summary {
	if s.summary != nil {
		return s.summary
	}
	summary := &Summary{HasPendingDeliveries: s.Messages.HasQueued()}
	for id, e := range s.Tasks {
		summary.HasPendingDeliveries = summary.HasPendingDeliveries || inbox.HasPendingDelivery(e.Metadata)
		if e.TombstoneState == Deleting {
			summary.PartiallyDeletedIDs = append(summary.PartiallyDeletedIDs, id)
		}
		if e.TombstoneState == Deleting || e.TombstoneState == Deleted {
			summary.DeletedIDs = append(summary.DeletedIDs, id)
		}
	}
	s.summary = summary
	return summary
}

// affectsSummary reports whether e is non-nil and contributes to the Summary.
func (e *Entry) affectsSummary() bool {
	return e != nil && (e.TombstoneState != "" || inbox.HasPendingDelivery(e.Metadata))
}

// matchesTask reports whether e is known to describe t, and not an earlier task with the same ID.
func (e *Entry) matchesTask(t *model.Task) bool {
	switch {
	case slices.Contains(e.Fingerprints, t.SubjectFingerprint()):
		return true
	case e.TombstoneState == Lost: // the file was deleted, so only an identical subject identifies it as restored
		return false
	case t.MatchesFingerprint(e.Fingerprints): // unrelated tasks can share a description, but not its notes
		return e.TokenHashes == "" || t.HasSimilarSubject(e.TokenHashes) || len(t.ParseNotes()) > 0
	}
	return t.HasEquivalentSubject(e.TokenHashes)
}

// mayStopTask reports whether e records a hold that may belong to t. For such an inexact match the hold is reported,
// but no other setting is inherited.
func (e *Entry) mayStopTask(t *model.Task) bool {
	return e != nil && e.HoldState.IsStopped() && e.TombstoneState == "" && t.Status != model.Pending &&
		(t.MatchesFingerprint(e.Fingerprints) || t.SharesSubjectTokens(e.TokenHashes))
}

// Overlay returns the task in file, decoded and merged with its sidecar metadata. lookupTask returns other tasks as
// stored in their files.
func (s *Sidecar) Overlay(file format.ParsedFile, lookupTask func(model.ID) *model.Task) *model.Task {
	t := s.overlayEntry(file, lookupTask)
	isUnmarked := t.HoldState == "" && !t.HasSentinelOwner && (t.Status == model.InProgress || t.Status.Public() == model.Pending)
	if s.IsPaused && isUnmarked && !t.IsHidden { // an agent has written the task since the pause began
		t = new(*t)
		t.HoldState = model.HeldByPause
	}
	return t
}

func (s *Sidecar) overlayEntry(file format.ParsedFile, lookupTask func(model.ID) *model.Task) *model.Task {
	decoded := format.DecodeTask(file.Task)
	e := s.Tasks[decoded.ID]
	if !e.affectsTask() || decoded.IsTombstone || !e.matchesTask(decoded) {
		if !decoded.IsTombstone && e.mayStopTask(decoded) {
			decoded = new(*decoded)
			decoded.HoldState = e.HoldState
		}
		return decoded
	}
	t := *decoded
	t.StoredKey = e.Key
	t.Metadata = e.Metadata
	t.HoldState = cmp.Or(e.HoldState, decoded.HoldState)
	if !t.HasSentinelOwner && !e.StoppedModTime.IsZero() && t.ModTime.Equal(e.StoppedModTime) {
		t.HoldState = ""
	}
	t.Timeout = cmp.Or(e.Timeout, decoded.Timeout)
	t.Retries = cmp.Or(e.Retries, decoded.Retries)
	if !file.HasPriority {
		t.Priority = e.Priority
	}
	inbox.ReconcileOwner(&t, e.Owner)
	// An external write may have restarted the task, so the timeout is measured from that write.
	ownWriteDeadline := cmp.Or(e.WrittenAt, e.ClaimedAt).Add(maxWriteDelay)
	if !t.IsInProgressBy(e.Owner) || t.Timeout > 0 && t.ModTime.After(ownWriteDeadline) {
		t.ClaimedAt = time.Time{}
	}
	if len(e.BlockerFingerprints) > 0 {
		t.RemovedBlockers = slices.DeleteFunc(slices.Clone(t.RemovedBlockers), func(id model.ID) bool {
			blocker := lookupTask(id)
			return blocker != nil && !blocker.MatchesFingerprint(e.BlockerFingerprints)
		})
	}
	return &t
}

// IsAllocated reports whether taskboard allocated id. t is nil if the task's file is unreadable.
func (s *Sidecar) IsAllocated(id model.ID, t *model.Task) bool {
	e := s.Tasks[id]
	return e != nil && e.IsAllocated && (t == nil || e.matchesTask(format.DecodeTask(t)))
}

// DiffEntries returns the IDs of the tasks whose metadata differs between a and b.
func DiffEntries(a, b *Sidecar) (ids []model.ID) {
	if a.successor == b {
		return a.patchedIDs
	}
	for id, e := range a.Tasks {
		if otherEntry := b.Tasks[id]; e != otherEntry && (e.affectsTask() || otherEntry.affectsTask()) && !e.equal(otherEntry) {
			ids = append(ids, id)
		}
	}
	for id, e := range b.Tasks {
		if a.Tasks[id] == nil && e.affectsTask() {
			ids = append(ids, id)
		}
	}
	return ids
}

// affectsTask reports whether e is non-nil and has a key or metadata to overlay on a task.
func (e *Entry) affectsTask() bool { return e != nil && (e.Key != "" || e.hasMetadata()) }

func (e *Entry) hasMetadata() bool {
	return e.Priority != model.Normal || e.Owner != "" || !e.EqualMetadata(model.Metadata{})
}

func (e *Entry) equal(other *Entry) bool {
	if e == nil || other == nil {
		return e == other
	}
	isSameTask := e.Key == other.Key && slices.Equal(e.Fingerprints, other.Fingerprints) && e.TokenHashes == other.TokenHashes && e.IsAllocated == other.IsAllocated && e.TombstoneState == other.TombstoneState
	isSameRun := e.Owner == other.Owner && e.WrittenAt.Equal(other.WrittenAt)
	return isSameTask && isSameRun && e.Priority == other.Priority && e.EqualMetadata(other.Metadata) && slices.Equal(e.BlockerFingerprints, other.BlockerFingerprints)
}
