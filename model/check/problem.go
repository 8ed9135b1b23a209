// Package check detects problems in a plan that require intervention, and builds the edits that repair them.
package check

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"taskboard/internal/i18n"
	"taskboard/model"
)

// Kind identifies a category of problem.
type Kind string

// The Kind values. Only the board reports Stalled and Unstarted, which are hints based on elapsed time.
const (
	Overwritten     Kind = "overwritten"
	InterruptedEdit Kind = "interrupted-edit"
	Unreadable      Kind = "unreadable"
	DuplicateID     Kind = "duplicate-id"
	Cycle           Kind = "cycle"
	MissingBlocker  Kind = "missing-blocker"
	StaleBlocker    Kind = "stale-blocker"
	Overdue         Kind = "overdue"
	OneSided        Kind = "one-sided"
	Question        Kind = "question"
	Review          Kind = "review"
	MergeBlocked    Kind = "merge-blocked"
	Silent          Kind = "silent"
	HoldIgnored     Kind = "hold-ignored"
	Failed          Kind = "failed"
	MixedFormats    Kind = "mixed-families"
	NoActiveAgents  Kind = "nobody-left"
	OwnerExited     Kind = "owner-gone"
	AgentWaiting    Kind = "agent-waiting"
	AgentIdle       Kind = "agent-idle"
	SetupIncomplete Kind = "setup-incomplete"
	MessageQueued   Kind = "delivery-owed"
	MessageUnread   Kind = "not-picked-up"
	MarkedBlocked   Kind = "marked-blocked"
	Stalled         Kind = "stalled"
	Unstarted       Kind = "unstarted"
)

type kindEntry struct {
	kind Kind
	name model.Message
}

// kindsByUrgency lists every Kind, most urgent first.
var kindsByUrgency = []kindEntry{
	{InterruptedEdit, i18n.ProblemKindInterruptedEdit},
	{MixedFormats, i18n.ProblemKindMixedFormats},
	{AgentWaiting, i18n.ProblemKindAgentWaiting},
	{Question, i18n.ProblemKindQuestion},
	{Review, i18n.ProblemKindReview},
	{MergeBlocked, i18n.ProblemKindMergeBlocked},
	{HoldIgnored, i18n.ProblemKindHoldIgnored},
	{Overwritten, i18n.ProblemKindOverwritten},
	{Failed, i18n.ProblemKindFailed},
	{Unreadable, i18n.ProblemKindUnreadable},
	{DuplicateID, i18n.ProblemKindDuplicateID},
	{Cycle, i18n.ProblemKindCycle},
	{MissingBlocker, i18n.ProblemKindMissingBlocker},
	{StaleBlocker, i18n.ProblemKindStaleBlocker},
	{MarkedBlocked, i18n.ProblemKindMarkedBlocked},
	{OwnerExited, i18n.ProblemKindOwnerGone},
	{AgentIdle, i18n.ProblemKindAgentIdle},
	{NoActiveAgents, i18n.ProblemKindNoActiveTeammates},
	{MessageQueued, i18n.ProblemKindMessageQueued},
	{MessageUnread, i18n.ProblemKindMessageUnread},
	{Silent, i18n.ProblemKindSilent},
	{Overdue, i18n.ProblemKindOverdue},
	{OneSided, i18n.ProblemKindAsymmetricEdge},
	{SetupIncomplete, i18n.ProblemKindSetup},
	{Stalled, i18n.ProblemKindStalled},
	{Unstarted, i18n.ProblemKindUnstarted},
}

func (k Kind) urgencyIndex() int {
	return slices.IndexFunc(kindsByUrgency, func(entry kindEntry) bool { return entry.kind == k })
}

// Name returns the kind's localizable display name.
func (k Kind) Name() model.Message { return kindsByUrgency[k.urgencyIndex()].name }

// StaleThreshold is how long a task may stay unchanged before the board reports it as Stalled or Unstarted.
const StaleThreshold = 30 * time.Minute

// Problem is one condition that requires user action.
type Problem struct {
	Kind    Kind          `json:"kind"`
	Tasks   []model.ID    `json:"tasks"`
	Message model.Message `json:"message"`
	// Repair is nil if no edit can fix the problem, and for a question, which the user must answer.
	Repair      model.Edit    `json:"-"`
	RepairLabel model.Message `json:"-"`
	// IsSafe is true if Repair can be applied automatically, without a user decision.
	IsSafe bool `json:"-"`
	// File is the affected file, for a file-level problem.
	File string `json:"-"`

	// Discriminator distinguishes problems that have the same Kind and Tasks.
	Discriminator string `json:"-"`
}

// Key returns an identifier that is stable for as long as the problem exists.
func (p Problem) Key() string {
	parts := []string{string(p.Kind), p.File, p.Discriminator}
	for _, id := range p.Tasks {
		parts = append(parts, string(id))
	}
	return strings.Join(parts, "\x00")
}

func compareByUrgency(a, b Problem) int {
	return cmp.Or(a.Kind.urgencyIndex()-b.Kind.urgencyIndex(), slices.CompareFunc(a.Tasks, b.Tasks, model.ID.Compare))
}
