package taskfile

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"taskboard/internal/i18n"
	"taskboard/model"
)

// blocker is one element of a list of blockers or links. The zero value blocks nothing.
type blocker struct {
	id model.ID
	// isExternal is true if the blocker is not a task. reason may describe it.
	isExternal bool
	reason     string
}

// readBlockers collects t's blockers from all dependency keys. The primary key, to which edits append, is read last, so
// that blocker order survives a round trip.
func (p *Parser) readBlockers(doc *Document, t *model.Task) {
	var blockerIDs idSet
	readMember := func(m *member) {
		m.isDecoded = m.role == blockedByRole
		p.forEachElement(doc.rawValue(m), func(value jsontext.Value) {
			b := parseBlocker(m.keyInfo, value)
			blockerIDs.add(b.id)
			m.isDecoded = m.isDecoded && !b.isExternal && value.Kind() != '{'
			if b.isExternal && t.ExternalBlocker.Reason == "" && (t.ExternalBlocker.Key == "" || b.reason != "") {
				t.ExternalBlocker = model.ExternalBlocker{Key: unquote(doc.rawKey(m)), Reason: b.reason}
			}
		})
	}
	primary := doc.findMember(blockedByRole)
	for i := range doc.members {
		if m := &doc.members[i]; m.role.allowsMultipleKeys() && m != primary {
			readMember(m)
		}
	}
	if primary != nil {
		readMember(primary)
	}
	t.BlockedBy = blockerIDs.ids
	if m := doc.findMember(blocksRole); m != nil {
		t.Blocks, t.HasBlocks = p.parseIDs(doc.rawValue(m))
		m.isDecoded = t.HasBlocks
	}
}

func parseBlocker(key keyInfo, value jsontext.Value) blocker {
	switch kind := value.Kind(); {
	case key.role == linksRole && kind != '{':
		return blocker{}
	case key.role == externalBlockerRole:
		reason, _ := parseText(value)
		if !isFreeText(reason) {
			reason = ""
		}
		return blocker{isExternal: !IsEmpty(value), reason: reason}
	case kind == '{':
		return parseBlockerObject(key, value)
	}
	id, isID := parseID(value)
	if key.rank > 0 && isFreeText(string(id)) {
		return blocker{isExternal: true, reason: string(id)}
	}
	return blocker{id: id, isExternal: !isID && value.Kind() != 'f'}
}

// isFreeText reports whether text is a sentence rather than an id: it contains a space, or Han characters and no digit.
func isFreeText(text string) bool {
	isHan := func(r rune) bool { return r > unicode.MaxLatin1 && unicode.Is(unicode.Han, r) }
	return strings.Contains(text, " ") || strings.ContainsFunc(text, isHan) && !strings.ContainsAny(text, "0123456789")
}

// parseBlockerObject parses an object that is either a typed edge or a free-text blocker with a resolved flag.
func parseBlockerObject(key keyInfo, object jsontext.Value) blocker {
	var targetID, objectID model.ID
	var edgeType, reason string
	isResolved := false
	for name, value := range Entries(object) {
		text, _ := parseText(value)
		switch model.NormalizeKey(name) {
		case "targetid", "target", "dependsonid", "dependson":
			targetID, _ = parseID(value)
		case "taskid", "task":
			taskID, _ := parseID(value)
			targetID = cmp.Or(targetID, taskID)
		case "id":
			objectID, _ = parseID(value)
		case "type", "kind", "relation", "linktype", "dependencytype":
			edgeType = model.NormalizeKey(text)
		case "description", "reason", "text", "summary", "message", "title":
			reason = cmp.Or(reason, text)
		case "status":
			isResolved = isResolved || model.ParseStatus(text) == model.Completed
		case "resolved", "resolvedat":
			isResolved = isResolved || !IsEmpty(value)
		}
	}
	if key.rank != freeTextRank || reason == "" { // in a free-text blocker, "id" identifies the blocker itself, not a task
		targetID = cmp.Or(targetID, objectID)
	}
	switch {
	case key.role == linksRole && !isBlockerKey(edgeType), isNonBlockingEdge(edgeType):
		return blocker{}
	case targetID != "":
		return blocker{id: targetID}
	}
	return blocker{isExternal: !isResolved, reason: reason}
}

func isNonBlockingEdge(normalizedType string) bool {
	switch normalizedType {
	case "parent", "child", "parentchild", "related", "relatedto", "relatesto", "discoveredfrom", "duplicate", "duplicates":
		return true
	}
	return false
}

// parseIDs returns the ids in list. isValid is false if any element is not an id.
func (p *Parser) parseIDs(list jsontext.Value) (ids []model.ID, isValid bool) {
	var set idSet
	isValid = true
	p.forEachElement(list, func(value jsontext.Value) {
		id, ok := parseID(value)
		isValid = isValid && ok
		set.add(id)
	})
	return set.ids, isValid
}

// idSet is an insertion-ordered set. It allocates a map only for ids beyond maxLinearScan.
type idSet struct {
	ids      []model.ID
	overflow map[model.ID]bool
}

const maxLinearScan = 16

func (s *idSet) contains(id model.ID) bool {
	return slices.Contains(s.ids[:min(len(s.ids), maxLinearScan)], id) || s.overflow[id]
}

func (s *idSet) add(ids ...model.ID) {
	for _, id := range ids {
		if id == "" || s.contains(id) {
			continue
		}
		s.ids = append(s.ids, id)
		if len(s.ids) == maxLinearScan {
			s.overflow = map[model.ID]bool{}
		} else if len(s.ids) > maxLinearScan {
			s.overflow[id] = true
		}
	}
}

// patchBlockers sets doc's blockers to ids. It removes an edge from whichever key holds it, and adds edges only to a
// plain id list.
func (p *patcher) patchBlockers(doc *Document, ids []model.ID) error {
	var current model.Task
	p.readBlockers(doc, &current)
	var targetIDs, currentIDs, primaryIDs idSet
	targetIDs.add(ids...)
	currentIDs.add(current.BlockedBy...)
	primary := doc.findMember(blockedByRole)
	isPlainList := primary == nil || primary.isDecoded
	for i := range doc.members {
		if m := &doc.members[i]; m.role.allowsMultipleKeys() && (m != primary || !isPlainList) {
			doc.setMemberValue(m, p.filterEdges(doc, m, &targetIDs))
		}
	}
	if primary != nil && isPlainList {
		listedIDs, _ := p.parseIDs(doc.rawValue(primary))
		primaryIDs.add(listedIDs...)
	}
	hasAdditions := slices.ContainsFunc(ids, func(id model.ID) bool { return !currentIDs.contains(id) })
	switch {
	case hasAdditions && primary != nil && (!isPlainList || p.dialect.hasComplexBlockers || primary.rank == freeTextRank && p.dialect.blockedByKey == ""):
		return i18n.ErrFileBlockerFormatUnsupported(doc.rawKey(primary)).Err()
	case hasAdditions && primary == nil && p.dialect.blockedByKey == "":
		return i18n.ErrFileFieldUnsupported(model.BlockedByField.Name()).Err()
	case isPlainList && (hasAdditions || len(primaryIDs.ids) > 0):
		ids = slices.DeleteFunc(slices.Clone(ids), func(id model.ID) bool { return currentIDs.contains(id) && !primaryIDs.contains(id) })
		doc.setValue(blockedByRole, []byte(p.dialect.blockedByKey), p.encodeIDList(doc, blockedByRole, ids))
	}
	return nil
}

// filterEdges returns m's value without the edges whose ids are not in retainedIDs.
func (p *patcher) filterEdges(doc *Document, m *member, retainedIDs *idSet) []byte {
	var retained []string
	hasRemovals := false
	p.forEachElement(doc.rawValue(m), func(value jsontext.Value) {
		if id := parseBlocker(m.keyInfo, value).id; id == "" || retainedIDs.contains(id) {
			retained = append(retained, string(value))
		} else {
			hasRemovals = true
		}
	})
	if !hasRemovals {
		return doc.rawValue(m)
	}
	return formatList(doc, doc.rawValue(m), retained)
}

// restoreSecondaryBlockers restores the original bytes of each non-primary dependency key whose only change was the
// removal of edges.
func (p *patcher) restoreSecondaryBlockers(doc *Document) {
	for i := range doc.members {
		m := &doc.members[i]
		originalMember := p.original.findMemberByKey(unquote(doc.rawKey(m)))
		if !m.role.allowsMultipleKeys() || originalMember == nil || m == doc.findMember(blockedByRole) {
			continue
		}
		var remainingIDs idSet
		p.forEachElement(doc.rawValue(m), func(value jsontext.Value) { remainingIDs.add(parseBlocker(m.keyInfo, value).id) })
		if slices.Equal(p.filterEdges(p.original, originalMember, &remainingIDs), doc.rawValue(m)) {
			doc.setMemberValue(m, p.original.rawValue(originalMember))
		}
	}
}

// ParseIDs returns the ids in list.
func ParseIDs(list jsontext.Value) []model.ID {
	ids, _ := new(Parser).parseIDs(list)
	return ids
}
