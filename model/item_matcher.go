package model

import (
	"slices"

	"taskboard/model/internal/lists"
)

// itemMatcher pairs the items of a plan file with those of an earlier revision.
type itemMatcher struct {
	baseItems, newItems []RevisionItem
	// baseIndexes holds the index in baseItems of each of newItems, or -1.
	baseIndexes   []int
	isBaseMatched []bool
}

func newItemMatcher(baseItems, newItems []RevisionItem) *itemMatcher {
	return &itemMatcher{baseItems: baseItems, newItems: newItems, baseIndexes: slices.Repeat([]int{-1}, len(newItems)), isBaseMatched: make([]bool, len(baseItems))}
}

// itemSignature holds the fields of an item that one pass of itemMatcher compares.
type itemSignature struct {
	key, title  string
	description Fingerprint
}

// matchBySignature pairs, in order, the unmatched items for which computeSignature returns the same non-zero value and
// accept is true. It returns the number of pairs.
func (m *itemMatcher) matchBySignature(computeSignature func(RevisionItem) itemSignature, accept func(baseIndex, index int) bool) (count int) {
	indexesBySignature := map[itemSignature][]int{}
	for i, item := range m.baseItems {
		if signature := computeSignature(item); !m.isBaseMatched[i] && signature != (itemSignature{}) {
			indexesBySignature[signature] = append(indexesBySignature[signature], i)
		}
	}
	for i, item := range m.newItems {
		candidates := indexesBySignature[computeSignature(item)]
		if m.baseIndexes[i] < 0 && len(candidates) > 0 && accept(candidates[0], i) {
			m.baseIndexes[i], m.isBaseMatched[candidates[0]] = candidates[0], true
			indexesBySignature[computeSignature(item)] = candidates[1:]
			count++
		}
	}
	return count
}

// matchEqualItems pairs the items that have the same title, and returns the number of pairs. Among duplicate titles,
// such as "Run the tests", it prefers items with the same description, and then items with the same predecessor.
func (m *itemMatcher) matchEqualItems() int {
	acceptAll := func(int, int) bool { return true }
	computeTextSignature := func(item RevisionItem) itemSignature {
		return itemSignature{title: item.Title, description: item.Description}
	}
	countBySignature := map[itemSignature]int{}
	for _, item := range slices.Concat(m.baseItems, m.newItems) {
		countBySignature[computeTextSignature(item)]++
	}
	count := m.matchBySignature(computeTextSignature, func(_, index int) bool { return countBySignature[computeTextSignature(m.newItems[index])] == 2 })
	for i := range m.newItems {
		if baseIndex := m.findBaseSuccessor(i); baseIndex >= 0 && m.baseItems[baseIndex].Title == m.newItems[i].Title {
			m.baseIndexes[i], m.isBaseMatched[baseIndex] = baseIndex, true
			count++
		}
	}
	return count + m.matchBySignature(func(item RevisionItem) itemSignature { return itemSignature{title: item.Title} }, acceptAll)
}

// findBaseSuccessor returns the unmatched base item that follows the match of the item before index. It returns -1 if
// there is none, or if the item at index is matched already.
func (m *itemMatcher) findBaseSuccessor(index int) int {
	baseIndex := 0
	if index > 0 {
		baseIndex = m.baseIndexes[index-1] + 1
	}
	if m.baseIndexes[index] >= 0 || index > 0 && baseIndex == 0 || baseIndex == len(m.baseItems) || m.isBaseMatched[baseIndex] {
		return -1
	}
	return baseIndex
}

// matchEditedItems pairs the remaining items whose text was edited. If isUnstarted is false for a base item, it is
// matched only with a similar title, because otherwise a new item would inherit its status.
func (m *itemMatcher) matchEditedItems(isUnstarted func(baseIndex int) bool) {
	isSimilar := func(baseIndex, index int) bool {
		baseItem, item := m.baseItems[baseIndex], m.newItems[index]
		// Unrelated items can share a description, such as a requirement number, so it cannot pass on a status.
		return haveSimilarTitles(baseItem, item) || haveSameDescription(baseItem, item) && isUnstarted(baseIndex)
	}
	m.matchBySignature(func(item RevisionItem) itemSignature { return itemSignature{key: item.Key} }, isSimilar)
	m.matchWithinWindow(isSimilar)
	m.matchWithinWindow(func(baseIndex, index int) bool {
		a, b := tokenizeSubject(m.baseItems[baseIndex].Title), tokenizeSubject(m.newItems[index].Title)
		return isUnstarted(baseIndex) && 2*len(lists.Subtract(a, b...)) < len(a) && 3*len(a) >= len(b)
	})
	// An unmatched item at the position of exactly one unmatched base item is treated as an edit of it.
	for i := range m.newItems {
		baseIndex := m.findBaseSuccessor(i)
		if baseIndex < 0 || !isUnstarted(baseIndex) {
			continue
		}
		if isLast := i == len(m.newItems)-1; isLast && baseIndex == len(m.baseItems)-1 || !isLast && m.baseIndexes[i+1] == baseIndex+1 {
			m.baseIndexes[i], m.isBaseMatched[baseIndex] = baseIndex, true
		}
	}
}

// matchWithinWindow pairs each unmatched item with the first unmatched base item for which accept is true, among the
// windowSize items after the previous match. The window keeps the cost linear.
func (m *itemMatcher) matchWithinWindow(accept func(baseIndex, index int) bool) {
	const windowSize = 16
	start := 0
	for i := range m.newItems {
		for baseIndex := start; m.baseIndexes[i] < 0 && baseIndex < min(len(m.baseItems), start+windowSize); baseIndex++ {
			if !m.isBaseMatched[baseIndex] && accept(baseIndex, i) {
				m.baseIndexes[i], m.isBaseMatched[baseIndex] = baseIndex, true
			}
		}
		if m.baseIndexes[i] >= 0 {
			start = m.baseIndexes[i] + 1
		}
	}
}

func haveSameDescription(a, b RevisionItem) bool {
	return a.Description != 0 && a.Description == b.Description
}

func haveSimilarTitles(a, b RevisionItem) bool {
	return (&Task{Subject: a.Title}).HasSimilarSubject((&Task{Subject: b.Title}).TokenHashes())
}

// isSamePlan reports whether newRevision, which shares equalCount titles with baseRevision, is a revision of the same
// plan. The path alone is insufficient: a file can be overwritten with another plan, and a plan can be moved or piped.
func isSamePlan(baseRevision, newRevision *PlanRevision, equalCount int, isBaseFinished bool) bool {
	switch {
	case baseRevision.Source == newRevision.Source && baseRevision.Source != "" && isBaseFinished:
		// The next plan often repeats an item such as "Run the tests", which must not inherit the completed status.
		return 2*equalCount > min(len(baseRevision.Items), len(newRevision.Items))
	case baseRevision.Source == newRevision.Source && baseRevision.Source != "":
		return 3*equalCount >= min(len(baseRevision.Items), len(newRevision.Items))
	case baseRevision.Source == "" || newRevision.Source == "":
		return 2*equalCount > len(baseRevision.Items)
	}
	return equalCount == len(baseRevision.Items) && equalCount == len(newRevision.Items) && baseRevision.Context == newRevision.Context
}

// isRewordedPlan reports whether newRevision has the same source file as baseRevision, and a similar first item.
func isRewordedPlan(baseRevision, newRevision *PlanRevision) bool {
	return baseRevision.Source == newRevision.Source && baseRevision.Source != "" && len(baseRevision.Items) > 0 && len(newRevision.Items) > 0 && haveSimilarTitles(baseRevision.Items[0], newRevision.Items[0])
}
