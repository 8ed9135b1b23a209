package session

import "taskboard/model"

// cardCounts holds the counts that cannot be derived from the column lengths.
type cardCounts struct {
	claimableCount, cancelledCount int
	// placeholderCounts holds the number of non-cancelled placeholder cards in each column.
	placeholderCounts [ColumnCount]int
}

func (b *boardState) adjustCounts(n *model.Node, delta int) {
	switch {
	case b.IsClaimable(n):
		b.counts.claimableCount += delta
	case n.Task.Status == model.Cancelled:
		b.counts.cancelledCount += delta
	case len(b.placeholderCards) > 0 && b.IsPlaceholder(n):
		b.counts.placeholderCounts[GetColumn(n.Task.Status)] += delta
	}
}

// Progress holds the task counts of a plan, excluding cancelled tasks. Ready is the number that an idle agent would
// claim.
type Progress struct{ Done, Running, Ready, Total int }

// Progress returns the counts for all cards, ignoring the filter.
func (b *boardState) Progress() Progress {
	return Progress{
		Done:    b.allCards.DoneCount() - b.counts.cancelledCount,
		Running: b.allCards.RunningCount(),
		Ready:   b.counts.claimableCount,
		Total:   b.allCards.TotalCount() - b.counts.cancelledCount,
	}
}

// ProgressOnDisk is like Progress but excludes placeholder cards, so that it matches the counts printed by CLI
// commands.
func (b *boardState) ProgressOnDisk() Progress {
	p := b.Progress()
	p.Done -= b.counts.placeholderCounts[DoneColumn]
	p.Running -= b.counts.placeholderCounts[RunningColumn]
	for _, count := range b.counts.placeholderCounts {
		p.Total -= count
	}
	return p
}

// IsFinished reports whether there is at least one card and all cards are in the Done column.
func (b *boardState) IsFinished() bool {
	return b.allCards.DoneCount() > 0 && b.allCards.DoneCount() == b.allCards.TotalCount()
}

// IsClaimable reports whether an idle agent would claim n.
func (b *boardState) IsClaimable(n *model.Node) bool { return n.IsAvailable(b.State.Format.Rules()) }
