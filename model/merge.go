package model

import (
	"slices"

	"taskboard/internal/i18n"
	"taskboard/model/internal/lists"
)

// mergeTask is a three-way merge: it applies the difference between base and target to current. It returns an error if
// current has also changed one of those fields.
func mergeTask(base, target, current *Task) (*Task, error) {
	merged := *current
	for _, field := range Diff(base, target) {
		switch {
		case field.Equal(current, base):
			accessors[field].copy(&merged, target)
		case field == BlocksField: // Blocks only holds reverse edges, so entries added by others do not conflict
			merged.Blocks = mergeIDs(base.Blocks, target.Blocks, current.Blocks)
		default:
			return nil, newConflictError(field, current.ID)
		}
	}
	// Keep the claim time unless the change started or ended the attempt.
	if base.Status != target.Status || base.Owner != target.Owner || base.Attempts != target.Attempts || current.ClaimedAt.IsZero() {
		merged.ClaimedAt = target.ClaimedAt
		merged.ReadNoteCount = target.ReadNoteCount
	}
	if base.OwnerSource != target.OwnerSource || base.Owner != target.Owner {
		merged.OwnerSource = target.OwnerSource
	}
	if base.HoldState != target.HoldState {
		merged.HoldState = target.HoldState
	}
	if base.Origin != target.Origin {
		merged.Origin = target.Origin
	}
	if base.PreviousOwner != target.PreviousOwner {
		merged.PreviousOwner = target.PreviousOwner
	}
	merged.RemovedBlockers = mergeIDs(base.RemovedBlockers, target.RemovedBlockers, current.RemovedBlockers)
	return &merged, nil
}

// mergeIDs applies to current the additions and removals between base and target.
func mergeIDs(base, target, current []ID) []ID {
	return lists.Union(lists.Subtract(current, lists.Subtract(base, target...)...), lists.Subtract(target, base...)...)
}

func newConflictError(field Field, id ID) error {
	pluralCount := 1
	if slices.Contains([]Field{BlockedByField, BlocksField, RetriesField, AttemptsField, ExtraField}, field) {
		pluralCount = 2
	}
	return newValidationError(i18n.ErrFieldChangedSinceEdit(field.Name(), pluralCount, string(id)))
}

// Rebase recomputes the step against current, after an agent modified the task during the edit. Both changes are
// preserved; ok is false if nothing remains to be written.
func (s Step) Rebase(current *Task) (rebased Step, ok bool, err error) {
	if s.Before == nil && current != nil {
		return s, false, newValidationError(i18n.ErrIDInUse(string(s.ID), current.Subject))
	}
	if s.Before == nil {
		return s, true, nil
	}
	if current == nil || !current.IsSameTask(s.Before) {
		return s, false, nil
	}
	if s.After == nil {
		return Step{ID: s.ID, Before: current}, true, nil
	}
	base, target := *s.Before, *s.After
	target.BlockedBy = mergeIDs(base.BlockedBy, target.BlockedBy, current.BlockedBy)
	base.BlockedBy = current.BlockedBy
	after, err := mergeTask(&base, &target, current)
	return Step{ID: s.ID, Before: current, After: after}, err == nil, err
}
