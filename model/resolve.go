package model

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"taskboard/internal/i18n"
)

const (
	maxUnabbreviatedIDLength = 7
	minShortIDLength         = 4
	idPrefix                 = "task_"
)

// ShortenID returns the display form of id: id itself or, for a long ID, its shortest unique suffix that does not split
// a word.
func (g *Graph) ShortenID(id ID) string {
	if n := g.nodeByID[id]; len(id) <= maxUnabbreviatedIDLength || n == nil || !n.IsVisible() {
		return string(id)
	}
	unprefixed := strings.TrimPrefix(string(id), idPrefix)
	for start := len(unprefixed) - max(minShortIDLength, g.findMaxSharedSuffix(id)+1); start >= 0; start-- {
		if suffix := ID(unprefixed[start:]); canSplitAt(unprefixed, start) && suffix == suffix.normalize() && g.Task(suffix) == nil {
			return string(suffix)
		}
	}
	return string(id)
}

// canSplitAt reports whether a short ID may start at byte index of id: at the start of a word, or anywhere in an opaque
// token.
func canSplitAt(id string, index int) bool {
	firstRune, _ := utf8.DecodeRuneInString(id[index:])
	if isSeparator(firstRune) {
		return false
	}
	start := len(strings.TrimRightFunc(id[:index], func(r rune) bool { return !isSeparator(r) }))
	word := id[start:]
	if end := strings.IndexFunc(word, isSeparator); end >= 0 {
		word = word[:end]
	}
	return start == index || isOpaqueToken(word)
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// isOpaqueToken reports whether word looks like a number, hash or random string, as opposed to a word such as "oauth2".
func isOpaqueToken(word string) bool {
	const minHashLength = 8
	if strings.Trim(strings.ToLower(word), "0123456789abcdef") == "" {
		return len(word) >= minHashLength || strings.ContainsAny(word, "0123456789")
	}
	return len(strings.FieldsFunc(word, unicode.IsLetter)) > 1 && len(word) == utf8.RuneCountInString(word)
}

// searchBySuffix returns the visible IDs that share the last minShortIDLength bytes of id, sorted by compareBySuffix,
// and the index at which id belongs among them.
func (g *Graph) searchBySuffix(id ID) (candidates []ID, index int) {
	suffixKey := func(id ID) string { return string(id[max(0, len(id)-minShortIDLength):]) }
	if g.idsBySuffix == nil {
		g.idsBySuffix = make(map[string][]ID, len(g.visibleNodes))
		for _, n := range g.visibleNodes {
			g.idsBySuffix[suffixKey(n.ID)] = append(g.idsBySuffix[suffixKey(n.ID)], n.ID)
		}
		for _, candidates := range g.idsBySuffix {
			slices.SortFunc(candidates, compareBySuffix)
		}
	}
	candidates = g.idsBySuffix[suffixKey(id)]
	index, _ = slices.BinarySearchFunc(candidates, id, compareBySuffix)
	return candidates, index
}

// findMaxSharedSuffix returns the length of the longest suffix that id shares with another visible ID, or 0 if that is
// less than minShortIDLength.
func (g *Graph) findMaxSharedSuffix(id ID) (maxLength int) {
	candidates, index := g.searchBySuffix(id)
	for _, neighbour := range candidates[max(0, index-1):min(len(candidates), index+2)] {
		if neighbour != id {
			maxLength = max(maxLength, computeCommonSuffixLength(neighbour, id))
		}
	}
	return maxLength
}

func computeCommonSuffixLength(a, b ID) (length int) {
	for length < min(len(a), len(b)) && a[len(a)-1-length] == b[len(b)-1-length] {
		length++
	}
	return length
}

// compareBySuffix compares a and b byte by byte from the end.
func compareBySuffix(a, b ID) int {
	commonLength := computeCommonSuffixLength(a, b)
	if commonLength == min(len(a), len(b)) {
		return len(a) - len(b)
	}
	return cmp.Compare(a[len(a)-1-commonLength], b[len(b)-1-commonLength])
}

// Resolve returns the ID of the task that inputID refers to. It accepts "7", "#7" and short IDs.
func (g *Graph) Resolve(inputID ID) (ID, error) {
	if g.Task(inputID) != nil {
		return inputID, nil
	}
	normalized := inputID.normalize()
	for _, id := range []ID{normalized, idPrefix + normalized} {
		if g.Task(id) != nil {
			return id, nil
		}
	}
	matches := g.listIDsWithSuffix(normalized)
	switch len(matches) {
	case 0:
		if integerID := ID(strings.TrimSuffix(string(normalized), ".0")); g.Task(integerID) != nil {
			return integerID, nil
		}
		unknownErr := &UnknownTaskError{ID: normalized}
		for _, n := range g.visibleNodes {
			if normalized != "" && strings.EqualFold(n.Task.Subject, string(normalized)) {
				unknownErr.SubjectMatchID = n.ID
			}
		}
		return "", unknownErr
	case 1:
		return matches[0], nil
	}
	return "", newValidationError(i18n.ErrAmbiguousID(string(normalized), g.FormatIDs(matches)))
}

// listIDsWithSuffix returns the sorted visible IDs of which suffix can be a short form.
func (g *Graph) listIDsWithSuffix(suffix ID) (matches []ID) {
	if len(suffix) < minShortIDLength {
		return nil
	}
	candidates, index := g.searchBySuffix(suffix)
	for _, id := range candidates[index:] {
		if !strings.HasSuffix(string(id), string(suffix)) {
			break
		}
		if len(id) > maxUnabbreviatedIDLength {
			matches = append(matches, id)
		}
	}
	slices.SortFunc(matches, ID.Compare)
	return matches
}

// FindTaskID is Resolve, but follows a tombstone to its successor, and returns the file error if the ID's file exists but
// cannot be read.
func (g *Graph) FindTaskID(inputID ID, fileErrors FileErrors) (ID, error) {
	id, err := g.Resolve(inputID)
	if err != nil {
		if tombstoneID := g.findTombstoneBySuffix(inputID.normalize()); tombstoneID != "" {
			return g.ResolveSuccessor(tombstoneID), nil
		}
		if fileErr := fileErrors.FindByID(inputID.normalize()); fileErr != nil {
			return "", ReadableFiles.newError(fileErr.Message())
		}
	}
	return g.ResolveSuccessor(id), err
}

func (id ID) normalize() ID { return ID(strings.TrimPrefix(strings.TrimSpace(string(id)), "#")) }

// ResolveSuccessor follows the Successor links from id and returns the last ID in the chain.
func (g *Graph) ResolveSuccessor(id ID) ID {
	for range len(g.nodeByID) { // bounded, because Successor links can form a cycle
		t := g.Task(id)
		if t == nil || g.Task(t.Successor) == nil {
			break
		}
		id = t.Successor
	}
	return id
}

// findTombstoneBySuffix returns the tombstone whose ID ends with suffix, its former short ID. It returns "" unless
// exactly one matches.
func (g *Graph) findTombstoneBySuffix(suffix ID) (found ID) {
	for t := range g.Tasks() {
		if !t.IsTombstone || len(suffix) < minShortIDLength || !strings.HasSuffix(string(t.ID), string(suffix)) {
			continue
		}
		if found != "" {
			return ""
		}
		found = t.ID
	}
	return found
}
