package mdplan

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"taskboard/model"
)

// dependencyPhrases introduce a list of blockers. The English ones omit their first letter, which may be a capital.
var dependencyPhrases = []string{"epends on", "epends:", "epends*", "ependencies", "ependency", "locked by", "依赖于", "依赖", "依賴", "前置任务", "前置"}

// addDeclaredBlockers adds the dependencies that the text declares explicitly, such as "depends on T004" or "T004 ->
// T005".
func (b *builder) addDeclaredBlockers() {
	for _, t := range b.tasks {
		references := findReferences(t.title)
		for _, index := range t.lineIndexes {
			if b.lines[index].kind == textLine {
				references = append(references, findReferences(replaceNoBreakSpaces(b.lines[index].content))...)
			}
		}
		for _, blocker := range b.resolveReferences(references, t.index) {
			b.addDeclaredBlocker(t, blocker)
		}
	}
	for _, index := range b.contextIndexes {
		b.addContextBlockers(b.lines[index].content)
	}
	if b.edgeCount <= maxEdges {
		b.edgeCount = 0 // orderTask counts these edges again
	}
}

// getArrowReplacer returns a replacer that writes every "A before B" relation as an arrow.
var getArrowReplacer = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("-->", "→", "->", "→", " blocks ", "→", " before ", "→")
})

// addContextBlockers adds the dependencies in content, a line outside the tasks, such as "T002 --> T003" in a Mermaid
// graph or "T005 depends on T004". A bare number is ambiguous there, so it accepts only ids, and only dependencies on
// earlier tasks.
func (b *builder) addContextBlockers(content string) {
	content = strings.TrimLeft(content, "-*+ `")
	if parsedLabel, _ := cutLabel(content); parsedLabel.kind != idLabel && parsedLabel.kind != taskLabel {
		return
	}
	var blockers []*taskNode
	for i, part := range strings.Split(getArrowReplacer().Replace(content), "→") {
		if i == 0 {
			blockers = b.resolveReferences(findReferences(part), len(b.tasks))
		}
		dependents := b.resolveReferences(parseReferences(strings.TrimLeft(part, " *`")), len(b.tasks))
		for _, t := range dependents {
			for _, blocker := range blockers {
				if blocker.index < t.index && b.edgeCount <= maxEdges {
					b.addDeclaredBlocker(t, blocker)
				}
			}
			if b.edgeCount > maxEdges {
				return
			}
		}
		blockers = dependents
	}
}

// resolveReferences returns the tasks identified by references. If several tasks share a label, it selects the last one
// before index.
func (b *builder) resolveReferences(references []reference, index int) (tasks []*taskNode) {
	if len(references) > 0 && b.indexesByLabel == nil {
		b.indexesByLabel = map[string][]int{}
		for i := range b.plan.Tasks {
			b.indexesByLabel[b.plan.Tasks[i].Label] = append(b.indexesByLabel[b.plan.Tasks[i].Label], i)
		}
	}
	for _, r := range references {
		firstIndex, lastIndex := resolveLabel(b.indexesByLabel[r.firstLabel], index), resolveLabel(b.indexesByLabel[r.lastLabel], index)
		if firstIndex >= 0 && firstIndex <= lastIndex && b.edgeCount+len(tasks) <= maxEdges {
			tasks = append(tasks, b.tasks[firstIndex:lastIndex+1]...)
		}
	}
	return tasks
}

func (b *builder) addDeclaredBlocker(t, blocker *taskNode) {
	b.edgeCount++
	if t.isWithin(blocker) || blocker.isWithin(t) || b.plan.Tasks[blocker.index].Status == model.Cancelled {
		return
	}
	b.plan.Tasks[t.index].Blockers = append(b.plan.Tasks[t.index].Blockers, blocker.index)
	t.isDeferred = t.isDeferred || blocker.index > t.index && t.isNumbered()
}

// isWithin reports whether t equals ancestor or is a descendant of ancestor.
func (t *taskNode) isWithin(ancestor *taskNode) bool {
	for t != nil && t != ancestor {
		t = t.parentTask
	}
	return t != nil
}

// resolveLabel returns the last of candidates before the task at index, or else the first. It returns -1 if there is none.
func resolveLabel(candidates []int, index int) int {
	if len(candidates) == 0 {
		return -1
	}
	position, _ := slices.BinarySearch(candidates, index)
	return candidates[max(0, position-1)]
}

// reference is a range of labels, such as "T006-T010". firstLabel equals lastLabel for a single label.
type reference struct{ firstLabel, lastLabel string }

func findReferences(text string) (references []reference) {
	if !strings.Contains(text, "epend") && !strings.Contains(text, "locked by") && !strings.Contains(text, "依") && !strings.Contains(text, "前置") {
		return nil
	}
	for _, phrase := range dependencyPhrases {
		if before, rest, isFound := strings.Cut(text, phrase); isFound && !isNegated(before) {
			references = append(references, parseReferences(strings.TrimLeft(rest, " *_:：`[#"))...)
		}
	}
	return references
}

// getDependencyNotePattern matches a trailing note that only lists the numbers of blockers, such as "(depends on 1, 2)".
var getDependencyNotePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\s*[(（](?:[Dd]epends on|[Bb]locked by|依赖于?)(?:and|[-–~#\d\s.,:，、：&和及与])+[)）]$`)
})

// trimDependencyNote returns t's subject without a trailing dependency note whose numbers appear in no subject. After an
// import they would read as the ids of other tasks.
func (p *Plan) trimDependencyNote(t *Task) string {
	if len(findReferences(t.Subject)) == 0 {
		return t.Subject
	}
	note := getDependencyNotePattern().FindString(t.Subject)
	for _, r := range findReferences(note) {
		isUnlabelledBlocker := func(index int) bool {
			blocker := &p.Tasks[index]
			return blocker.Label == r.firstLabel && blocker.Subject == blocker.Title
		}
		if !slices.ContainsFunc(t.Blockers, isUnlabelledBlocker) {
			return t.Subject
		}
	}
	return cmp.Or(strings.TrimSuffix(t.Subject, note), t.Subject)
}

// isNegated reports whether before, the text preceding a dependency phrase, negates or reverses that phrase.
func isNegated(before string) bool {
	negations := []string{"不", "无", "被", "不再", "不需", "不需要", "无需", "no d", "No d", "not b", "Not b", "longer d", "longer b"}
	return slices.ContainsFunc(negations, func(word string) bool { return strings.HasSuffix(before, word) })
}

// parseReferences parses the list of labels at the start of text.
func parseReferences(text string) (references []reference) {
	isRange := false
	for {
		id, rest := cutReference(text)
		switch {
		case id == "":
			return references
		case isRange:
			references[len(references)-1].lastLabel = id
		default:
			references = append(references, reference{firstLabel: id, lastLabel: id})
		}
		text = strings.TrimLeft(rest, " *`]")
		if strings.HasPrefix(text, "(") { // "Task 1 (schema), Task 2"
			_, text, _ = strings.Cut(text, ")")
		}
		isRange = strings.ContainsRune("-–~", decodeFirstRune(text))
		text = strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(text, " ,，、&+/和及与-–~"), "and "), "*`[#")
	}
}

// cutReference cuts a label from the start of text. A bare number followed by a word is a quantity, not a label.
func cutReference(text string) (id, rest string) {
	for _, plural := range []string{"Tasks ", "tasks ", "Steps ", "steps "} {
		text = strings.TrimPrefix(text, plural)
	}
	if parsedLabel, rest := cutKeywordLabel(text); parsedLabel.kind == taskLabel || parsedLabel.kind == stepLabel {
		return parsedLabel.id, rest
	}
	if id, rest = cutID(text); id != "" {
		return id, rest
	}
	id, rest = cutNumber(text)
	followingText := trimIndent(rest)
	if unicode.IsLetter(decodeFirstRune(followingText)) && !strings.Contains(id, ".") && !strings.HasPrefix(followingText, "and ") && !strings.ContainsRune("和及与", decodeFirstRune(followingText)) {
		return "", text
	}
	return id, rest
}
