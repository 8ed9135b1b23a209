package sidecar

import (
	"cmp"
	"slices"
	"time"

	"taskboard/internal/agent/inbox"
	"taskboard/model"
)

// Change is a step and the context needed to compute its entry.
type Change struct {
	model.Step
	Time time.Time
	// IsAllocated is true if the edit allocated the ID. HasNativePriority is true if the task file stores the priority.
	IsAllocated, HasNativePriority bool
	// TracksOwnerSource is agent.Edit.TracksOwnerSource.
	TracksOwnerSource bool
}

// UpdateEntry returns the task's entry after c, or nil if it needs none, and whether that differs from old. The entry
// matches both c.Before and c.After, so a read between the sidecar write and the task file write loses no metadata.
func UpdateEntry(old *Entry, c Change, g *model.Graph) (e *Entry, changed bool) {
	isAllocated := c.IsAllocated || old != nil && old.IsAllocated && old.matchesTask(cmp.Or(c.Before, c.After))
	if c.After == nil {
		return &Entry{Fingerprints: c.Before.Fingerprints(), IsAllocated: isAllocated, TombstoneState: Deleted}, true
	}
	e = buildEntry(c)
	e.IsAllocated = isAllocated
	e.Key = c.After.Key()
	if !e.hasMetadata() && !isAllocated && e.Key == c.After.DeriveKey() {
		return nil, old != nil
	}
	e.Fingerprints = c.After.Fingerprints()
	if c.Before != nil {
		e.Fingerprints = append(e.Fingerprints, c.Before.Fingerprints()...)
	}
	slices.Sort(e.Fingerprints)
	e.Fingerprints = slices.Compact(e.Fingerprints)
	e.TokenHashes = c.After.TokenHashes()
	for _, id := range e.RemovedBlockers {
		if blocker := g.Task(id); blocker != nil {
			e.BlockerFingerprints = append(e.BlockerFingerprints, blocker.Fingerprints()...)
		}
	}
	return e, !e.equal(old)
}

// buildEntry keeps only the fields that a later edit needs, so that most claims and completions do not write the
// sidecar.
func buildEntry(c Change) *Entry {
	t := c.After
	e := &Entry{Metadata: inbox.TrimMetadata(t, c.TracksOwnerSource)}
	isInProgress := t.Status == model.InProgress
	if !c.HasNativePriority {
		e.Priority = t.Priority
	}
	if isInProgress && t.Timeout > 0 {
		e.WrittenAt = c.Time
	} else {
		e.ClaimedAt = time.Time{}
	}
	if t.HasSentinelOwner && c.Before != nil && !c.Before.HasSentinelOwner {
		e.StoppedModTime = c.Before.ModTime
	}
	if t.Status == model.Completed {
		e.PreviousOwner = ""
	}
	if t.HasSentinelOwner || e.OwnerSource != "" || isInProgress && e.hasMetadata() {
		e.Owner = t.Owner
	}
	return e
}

// Reconcile updates or deletes the entries, except skippedIDs, to reflect external changes in g.
func (s *Sidecar) Reconcile(g *model.Graph, skippedIDs map[model.ID]bool) {
	for id, e := range s.Tasks {
		if skippedIDs[id] {
			continue
		}
		if reconciled := e.reconcile(g.Node(id)); reconciled == nil {
			delete(s.Tasks, id)
		} else if reconciled != e {
			s.Tasks[id] = reconciled
		}
	}
}

// reconcile returns e if it is up to date for n, an updated copy if it is not, or nil if it is obsolete.
func (e *Entry) reconcile(n *model.Node) *Entry {
	if n == nil || n.Task == nil {
		switch {
		case e.TombstoneState == Deleting && n == nil:
			return &Entry{Fingerprints: e.Fingerprints, IsAllocated: e.IsAllocated, TombstoneState: Deleted}
		case e.TombstoneState != "":
			return e
		case e.hasSettings():
			lost := e.clone() // the file may be absent temporarily, such as on another git branch
			lost.TombstoneState = Lost
			return lost
		case e.IsAllocated:
			return &Entry{Key: e.Key, Fingerprints: e.Fingerprints, IsAllocated: true, TombstoneState: Lost}
		}
		return nil
	}
	t := n.Task
	subjectChanged := e.TokenHashes != "" && !slices.Contains(e.Fingerprints, t.SubjectFingerprint())
	runEnded := !e.ClaimedAt.IsZero() && t.ClaimedAt.IsZero()
	switch {
	case !e.hasMetadata() && e.TombstoneState == "" && !subjectChanged:
		return e // callers check matchesTask when they use the entry
	case !e.matchesTask(t) && e.mayStopTask(t):
		return e
	case !e.matchesTask(t):
		return nil
	case e.TombstoneState == "" && !subjectChanged && !runEnded:
		return e
	}
	reconciled := e.clone()
	reconciled.TombstoneState = ""
	reconciled.ClaimedAt = t.ClaimedAt
	reconciled.Fingerprints = t.Fingerprints()
	reconciled.TokenHashes = t.TokenHashes()
	return reconciled
}

func (e *Entry) hasSettings() bool {
	return e.Priority != model.Normal || e.Timeout > 0 || e.Retries > 0 || len(e.RemovedBlockers) > 0 || e.OwnerSource == model.ViaAssignment
}
