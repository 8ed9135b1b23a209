package format

import (
	"strings"

	"taskboard/model"
)

// Agents crash on unknown keys and statuses. The additional task states are therefore encoded in values that agents
// accept, and that remain readable without taskboard.

// Sentinel owners. Agents never claim an owned task, and no agent has one of these names.
const (
	heldOwner      = "(on hold)"
	failedOwner    = "(failed)"
	cancelledOwner = "(cancelled)"
)

// A tombstone is stored as a completed task with one of these subject prefixes.
const (
	withdrawnPrefix = "[withdrawn] "
	successorPrefix = "[handed over to "
)

// subjectEscape precedes a user's subject that starts with a tombstone prefix.
const subjectEscape = " "

// hasTombstonePrefix reports whether a completed task with id and subject would be decoded as a tombstone. Only
// teammates that use textual IDs need tombstones.
func hasTombstonePrefix(id model.ID, subject string) bool {
	return strings.HasPrefix(string(id), "task_") && (strings.HasPrefix(subject, withdrawnPrefix) || strings.HasPrefix(subject, successorPrefix))
}

// IsSentinelOwner reports whether owner is a sentinel value that only prevents agents from claiming a task.
func IsSentinelOwner(owner string) bool {
	return owner == heldOwner || owner == failedOwner || owner == cancelledOwner
}

// EncodeTask returns t as it is stored in its task file. It returns nil if t is nil.
func EncodeTask(t *model.Task) *model.Task {
	if t == nil {
		return nil
	}
	if !t.IsTombstone && hasTombstonePrefix(t.ID, t.Subject) {
		t = new(*t)
		t.Subject = subjectEscape + t.Subject
	}
	if !t.IsTombstone && !t.HasSentinelOwner && !t.IsOffered() {
		return t
	}
	encodedTask := *t
	switch {
	case t.IsTombstone && t.Successor == "":
		encodedTask.Status = model.Completed
		encodedTask.Subject = withdrawnPrefix + t.Subject
	case t.IsTombstone:
		encodedTask.Status = model.Completed
		encodedTask.Subject = successorPrefix + string(t.Successor) + "] " + t.Subject
	case t.IsHeld():
		encodedTask.Owner = heldOwner
	case t.HasSentinelOwner && t.Status == model.Failed:
		encodedTask.Status = model.Pending
		encodedTask.Owner = failedOwner
	case t.HasSentinelOwner:
		encodedTask.Status = model.Pending
		encodedTask.Owner = cancelledOwner
	default:
		encodedTask.Owner = ""
	}
	return &encodedTask
}

// EncodeStep returns step as a change to its task file.
func EncodeStep(step model.Step) model.Step {
	encodedStep := model.Step{ID: step.ID, Before: EncodeTask(step.Before), After: EncodeTask(step.After)}
	if step.Before != nil && !step.Before.IsTombstone && hasTombstonePrefix(step.ID, step.Before.Subject) {
		encodedStep.Before.Subject = step.Before.Subject // an agent may have written it without subjectEscape
	}
	return encodedStep
}

// DecodeTask decodes the sentinel owner or tombstone prefix of a task read from a file. A task with a sentinel owner
// has an empty Owner until it is restored from the sidecar file.
func DecodeTask(t *model.Task) *model.Task {
	if t.Status == model.Completed && hasTombstonePrefix(t.ID, t.Subject) {
		return decodeTombstone(t)
	}
	if subject, isEscaped := strings.CutPrefix(t.Subject, subjectEscape); isEscaped && hasTombstonePrefix(t.ID, subject) {
		t = new(*t)
		t.Subject = subject
	}
	if !IsSentinelOwner(t.Owner) {
		return t
	}
	decodedTask := *t
	if t.Status.Public() != model.Pending { // an agent changed the status and left the owner
		decodedTask.HoldState = map[string]model.HoldState{heldOwner: model.HeldByUser, cancelledOwner: model.CancelledByUser}[t.Owner]
		return &decodedTask
	}
	decodedTask.HasSentinelOwner = true
	decodedTask.Owner = ""
	switch t.Owner {
	case failedOwner:
		decodedTask.Status = model.Failed
	case cancelledOwner:
		decodedTask.Status = model.Cancelled
	}
	return &decodedTask
}

func decodeTombstone(t *model.Task) *model.Task {
	subject, isTombstone := strings.CutPrefix(t.Subject, withdrawnPrefix)
	var successor string
	if rest, hasSuccessor := strings.CutPrefix(t.Subject, successorPrefix); hasSuccessor {
		successor, subject, isTombstone = strings.Cut(rest, "] ")
		isTombstone = isTombstone && strings.HasPrefix(successor, "task_")
	}
	if !isTombstone {
		return t
	}
	decodedTask := t.ToTombstone(model.ID(successor))
	decodedTask.Subject = subject
	return decodedTask
}
