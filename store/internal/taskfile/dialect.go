package taskfile

import (
	"cmp"
	"maps"
	"strings"
	"unique"

	"taskboard/internal/i18n"
	"taskboard/model"
)

// style records one file's choices where agents' files vary. The keys and emptyOwner are raw JSON.
type style struct {
	statusWord, priorityWord           string
	ownerKey, blockedByKey, emptyOwner string
	hasDescription                     bool
	// hasComplexBlockers is true if the blockers are objects or free text.
	hasComplexBlockers bool
	// hasStandardKeys is true if the file uses learn-claude-code's keys for the subject and the blockers.
	hasStandardKeys bool
}

// Style is an interned style, so that storing one per file costs one pointer.
type Style struct{ unique.Handle[style] }

// Style returns the style of doc, which must already have been decoded as t.
func (doc *Document) Style(t *model.Task) Style {
	s := style{hasDescription: doc.findMember(descriptionRole) != nil}
	s.statusWord, _ = parseText(doc.roleValue(statusRole))
	if m := doc.findMember(priorityRole); m != nil && m.isDecoded {
		s.priorityWord = string(doc.rawValue(m))
	}
	if m := doc.findMember(ownerRole); m != nil {
		s.ownerKey = string(doc.rawKey(m))
	}
	if m := doc.findMember(blockedByRole); m != nil {
		s.hasComplexBlockers = !m.isDecoded
		s.hasStandardKeys = doc.HasStandardKeys()
		if m.rank != freeTextRank || m.isDecoded && len(t.BlockedBy) > 0 {
			s.blockedByKey = string(doc.rawKey(m))
		}
	}
	if t.Owner == "" {
		s.emptyOwner = string(doc.roleValue(ownerRole))
	}
	return Style{unique.Make(s)}
}

// StyleCounts maps each style to the number of files that use it.
type StyleCounts map[Style]int

// Add changes the file count of s by delta, which may be negative.
func (counts StyleCounts) Add(s Style, delta int) {
	counts[s] += delta
	if counts[s] == 0 {
		delete(counts, s)
	}
}

// findMostCommon returns the most frequent non-empty result of getField, or fallback if there is none.
func (counts StyleCounts) findMostCommon(getField func(style) string, fallback string) string {
	countByValue := map[string]int{}
	best := ""
	for s, count := range counts {
		value := getField(s.Value())
		if value == "" {
			continue
		}
		countByValue[value] += count
		if cmp.Or(countByValue[value]-countByValue[best], cmp.Compare(value, best)) > 0 {
			best = value
		}
	}
	return cmp.Or(best, fallback)
}

func (counts StyleCounts) containsFunc(match func(style) bool) bool {
	for s := range counts {
		if match(s.Value()) {
			return true
		}
	}
	return false
}

// findStatusWord returns the most common word for status. Words with capitals or spaces may be manual edits, and count
// only if includeManual is set.
func (counts StyleCounts) findStatusWord(status model.Status, includeManual bool) string {
	return counts.findMostCommon(func(s style) string {
		isManual := s.statusWord != strings.ToLower(s.statusWord) || strings.Contains(s.statusWord, " ")
		if isManual && !includeManual || model.ParseStatus(s.statusWord) != status {
			return ""
		}
		return s.statusWord
	}, "")
}

// usesStandardStatusWords reports whether the files' status words are consistent with pending, in_progress and
// completed.
func (counts StyleCounts) usesStandardStatusWords() bool {
	for _, status := range []model.Status{model.Pending, model.Completed, model.InProgress} {
		if counts.containsFunc(func(s style) bool { return strings.EqualFold(strings.TrimSpace(s.statusWord), string(status)) }) {
			return true
		}
		if counts.findStatusWord(status, false) != "" {
			return false
		}
	}
	return !counts.containsFunc(func(s style) bool { return model.ParseStatus(s.statusWord) != model.Blocked })
}

// dialect holds a directory's defaults for keys and values that the edited file lacks. The keys, emptyOwner and
// priorityWords are raw JSON.
type dialect struct {
	Conventions
	statusWords   map[model.Status]string
	priorityWords map[model.Priority]string
	// ownerKey, blockedByKey and descriptionKey are JSON keys. Each is "" if the directory's agents are not known to
	// support that field.
	ownerKey, blockedByKey, descriptionKey string
	// emptyOwner is "" if the key is omitted for an unowned task.
	emptyOwner         string
	hasComplexBlockers bool
	// allowsNonASCII is true if no other program's locale can misread the files, so text is written without Unicode
	// escapes.
	allowsNonASCII bool
}

func inferDialect(dir Directory) *dialect {
	counts := dir.StyleCounts
	d := &dialect{
		Conventions:    dir.Conventions,
		statusWords:    inferStatusWords(dir),
		priorityWords:  map[model.Priority]string{},
		ownerKey:       counts.findMostCommon(func(s style) string { return s.ownerKey }, ""),
		blockedByKey:   counts.findMostCommon(func(s style) string { return s.blockedByKey }, ""),
		emptyOwner:     dir.EmptyOwner,
		allowsNonASCII: dir.IsSoleWriter && dir.Encoding.charset == nil,
	}
	if dir.IsUnknownFormat && len(counts) > 0 {
		d.hasComplexBlockers = counts.containsFunc(func(s style) bool { return s.hasComplexBlockers })
	} else {
		d.ownerKey = cmp.Or(d.ownerKey, `"owner"`)
		d.blockedByKey = cmp.Or(d.blockedByKey, `"blockedBy"`)
	}
	if dir.InfersStyle {
		d.emptyOwner = counts.findMostCommon(func(s style) string { return s.emptyOwner }, d.emptyOwner)
	}
	if dir.InfersStyle && !dir.IsUnknownFormat || counts.containsFunc(func(s style) bool { return s.hasDescription }) {
		d.descriptionKey = `"description"`
	}
	for priority := model.Low; priority <= model.Urgent; priority++ {
		d.priorityWords[priority] = cmp.Or(dir.PriorityWords[priority], counts.findMostCommon(func(s style) string {
			if parsed, err := model.ParsePriority(strings.Trim(s.priorityWord, `"`)); err != nil || parsed != priority {
				return ""
			}
			return s.priorityWord
		}, ""))
	}
	return d
}

// inferStatusWords returns the agents' word for each status, omitting those that cannot be determined.
func inferStatusWords(dir Directory) map[model.Status]string {
	counts := dir.StyleCounts
	hasNonStandardKeys := dir.IsUnknownFormat && len(counts) > 0 && !counts.containsFunc(func(s style) bool { return s.hasStandardKeys })
	isStandard := !dir.InfersStyle || !hasNonStandardKeys && counts.usesStandardStatusWords()
	wordByStatus := map[model.Status]string{}
	for phase := range model.Phase(model.PhaseCount) {
		status := phase.Status()
		if dir.InfersStyle {
			wordByStatus[status] = cmp.Or(dir.UserStatusWords[status], counts.findStatusWord(status, false))
		}
		if isStandard {
			wordByStatus[status] = cmp.Or(wordByStatus[status], string(status))
		}
		wordByStatus[status] = cmp.Or(wordByStatus[status], counts.findStatusWord(status, true))
	}
	maps.Copy(wordByStatus, dir.StatusWords)
	return wordByStatus
}

// getStatusWord returns the word to write for t's status. A non-standard status can only result from an undo, so its
// original word is reused.
func (d *dialect) getStatusWord(t *model.Task) (string, error) {
	if word := d.statusWords[t.Status]; word != "" {
		return word, nil
	}
	if t.Status.IsStandard() {
		return "", UnknownStatusWordError{Status: t.Status}
	}
	if model.ParseStatus(t.RawStatus) == t.Status {
		return t.RawStatus, nil
	}
	return string(t.Status), nil
}

// UnknownStatusWordError rejects an edit that needs the agents' word for a Status that occurs in no file. The edit
// succeeds once the request's StatusWords supplies the word.
type UnknownStatusWordError struct{ Status model.Status }

// Message returns the localized error text, to be printed after the file name.
func (e UnknownStatusWordError) Message() i18n.Message {
	return i18n.ErrFileStatusWordUnknown(e.Status.Name(), string(e.Status))
}

func (e UnknownStatusWordError) Error() string { return e.Message().String() }
