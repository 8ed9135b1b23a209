package model

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"unicode"

	"taskboard/model/internal/lists"
)

// Key returns an identifier that is stable across renames and ID changes, and that differs between tasks that reuse an
// ID. It has 12 hex digits, so it is safe in branch and file names. A task that taskboard has neither created nor
// renamed has a key derived from its ID and subject.
func (t *Task) Key() string {
	if isValidKey(t.StoredKey) {
		return t.StoredKey
	}
	return t.DeriveKey()
}

// DeriveKey returns the key of t if none is stored.
func (t *Task) DeriveKey() string { return hashKey(string(t.ID), t.Subject) }

const keyLength = 12

func hashKey(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:keyLength/2])
}

// isValidKey reports whether key consists of keyLength hex digits. Stored keys come from an untrusted metadata file.
func isValidKey(key string) bool {
	return len(key) == keyLength && strings.Trim(key, "0123456789abcdef") == ""
}

// applyKey returns after with a new key if the edit creates it, or with the key of before if the edit renames it.
func (d *draft) applyKey(before, after *Task) *Task {
	if after == nil || after.StoredKey != "" || before == nil && after.File != "" || before != nil && before.Subject == after.Subject {
		return after
	}
	keyedTask := *after
	if before == nil {
		keyedTask.StoredKey = hashKey(string(after.ID), after.Subject, d.Now.String())
	} else {
		keyedTask.StoredKey = before.Key()
	}
	return &keyedTask
}

// Fingerprint is a CRC-32 of a subject or description, used to identify a task.
type Fingerprint uint32

func computeFingerprint(text string) Fingerprint {
	return Fingerprint(crc32.ChecksumIEEE([]byte(text)))
}

// A description with fewer bytes than this may be boilerplate, so it is not fingerprinted.
const minFingerprintedDescriptionLength = 20

// SubjectFingerprint returns the fingerprint of the subject, which is the first element of Fingerprints.
func (t *Task) SubjectFingerprint() Fingerprint { return computeFingerprint(t.Subject) }

// Fingerprints returns the task's fingerprints, which distinguish it from a later task that reuses its ID.
func (t *Task) Fingerprints() []Fingerprint {
	fingerprints := []Fingerprint{t.SubjectFingerprint()}
	if len(t.Description) >= minFingerprintedDescriptionLength {
		fingerprints = append(fingerprints, computeFingerprint(t.Description))
	}
	return fingerprints
}

// MatchesFingerprint reports whether the fingerprint of t's subject or description is in fingerprints.
func (t *Task) MatchesFingerprint(fingerprints []Fingerprint) bool {
	if slices.Contains(fingerprints, t.SubjectFingerprint()) {
		return true
	}
	return len(t.Description) >= minFingerprintedDescriptionLength && slices.Contains(fingerprints, computeFingerprint(t.Description))
}

// IsSameTask reports whether t is a later state of previous, and not a different task that reuses its ID.
func (t *Task) IsSameTask(previous *Task) bool {
	if t.StoredKey != "" && previous.StoredKey != "" {
		return t.StoredKey == previous.StoredKey
	}
	isSameAttempt := t.Status == InProgress && previous.Status == InProgress && t.Owner == previous.Owner
	return t.Subject == previous.Subject || isSameAttempt || t.MatchesFingerprint(previous.Fingerprints()) || t.HasSimilarSubject(previous.TokenHashes())
}

// TokenHashes is a space-separated list of 16-bit hashes, one for each token of a subject. It distinguishes an edited
// subject from a different task without storing the text.
type TokenHashes string

// numericHashPrefix prefixes the stored hash of a token that contains a digit.
const numericHashPrefix = "#"

// TokenHashes returns the hashes of the subject's tokens.
func (t *Task) TokenHashes() TokenHashes {
	var hashes []string
	for _, token := range tokenizeSubject(t.Subject) {
		hash := fmt.Sprintf("%04x", uint16(computeFingerprint(token)))
		if strings.ContainsFunc(token, unicode.IsDigit) {
			hash = numericHashPrefix + hash
		}
		hashes = append(hashes, hash)
	}
	return TokenHashes(strings.Join(hashes, " "))
}

// HasSimilarSubject reports whether t's subject differs from the token hashes in previous only by a few added or a few
// removed words. A replaced word or a different first word can reverse the meaning, as in "Create the users table" and
// "Drop the users table", so the result is then false.
func (t *Task) HasSimilarSubject(previous TokenHashes) bool {
	currentHashes, previousHashes := strings.Fields(string(t.TokenHashes())), strings.Fields(string(previous))
	removed, added := lists.Subtract(previousHashes, currentHashes...), lists.Subtract(currentHashes, previousHashes...)
	sharedCount := len(previousHashes) - len(removed)
	if sharedCount < 2 || 2*sharedCount <= max(len(currentHashes), len(previousHashes)) || currentHashes[0] != previousHashes[0] {
		return false
	}
	minChangeCount, maxChangeCount := min(len(removed), len(added)), max(len(removed), len(added))
	// Inserting Chinese characters replaces the one bigram that spanned the insertion point with at least two.
	return minChangeCount == 0 || minChangeCount == 1 && maxChangeCount > 1 && containsHan(t.Subject)
}

// stopWords can be added to or removed from a subject without changing its meaning.
var stopWords = []string{"a", "an", "the"}

// HasEquivalentSubject reports whether t's subject matches the token hashes in previous, ignoring case, punctuation and
// articles.
func (t *Task) HasEquivalentSubject(previous TokenHashes) bool {
	stopWordHashes := strings.Fields(string((&Task{Subject: strings.Join(stopWords, " ")}).TokenHashes()))
	removeStopWords := func(hashes TokenHashes) []string {
		return lists.Subtract(strings.Fields(string(hashes)), stopWordHashes...)
	}
	previousHashes := removeStopWords(previous)
	withoutParticle := &Task{Subject: strings.ReplaceAll(t.Subject, "的", "")}
	return len(previousHashes) > 0 &&
		(slices.Equal(removeStopWords(t.TokenHashes()), previousHashes) || slices.Equal(removeStopWords(withoutParticle.TokenHashes()), previousHashes))
}

// SharesSubjectTokens reports whether t's subject contains at least half of the token hashes in previous.
func (t *Task) SharesSubjectTokens(previous TokenHashes) bool {
	previousHashes := strings.Fields(string(previous))
	missingHashes := lists.Subtract(previousHashes, strings.Fields(string(t.TokenHashes()))...)
	return len(previousHashes) > 0 && 2*len(missingHashes) <= len(previousHashes)
}

func containsHan(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Han, r) })
}

// tokenizeSubject splits subject into unique lower-case tokens. Chinese text has no spaces, so it is split into
// character bigrams.
func tokenizeSubject(subject string) (tokens []string) {
	isDelimiter := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(strings.ToLower(subject), isDelimiter) {
		characters := []rune(word)
		if len(characters) < 2 || !containsHan(word) {
			tokens = append(tokens, word)
			continue
		}
		for i := 1; i < len(characters); i++ {
			tokens = append(tokens, string(characters[i-1:i+1]))
		}
	}
	return lists.Deduplicate(tokens)
}
