package taskfile

import (
	"bytes"
	"slices"
)

// setValue replaces the value for role r, adding key if the role is absent. All other bytes are preserved.
func (doc *Document) setValue(r role, key, value []byte) {
	if m := doc.findMember(r); m != nil {
		doc.setMemberValue(m, value)
		return
	}
	doc.appendMember(r, key, value)
}

func (doc *Document) setMemberValue(m *member, value []byte) {
	start := m.start
	doc.splice(start, m.end, value)
	m.start, m.end = start, start+len(value)
}

// appendMember appends a member with the same whitespace as the last one.
func (doc *Document) appendMember(r role, key, value []byte) {
	last := doc.members[len(doc.members)-1]
	indent, colon := doc.leadingWhitespace(&last), doc.text[last.keyEnd:last.start]
	m := member{keyInfo: keyInfo{role: r}, keyStart: last.end + 1 + len(indent)}
	m.keyEnd = m.keyStart + len(key)
	m.start = m.keyEnd + len(colon)
	m.end = m.start + len(value)
	doc.text = slices.Concat(doc.text[:last.end], []byte(","), indent, key, colon, value, doc.text[last.end:])
	doc.members = append(doc.members, m)
	if r != unknownRole {
		doc.indexByRole[r] = len(doc.members)
	}
}

// removeMember deletes the key and value for role r, and one adjacent comma.
func (doc *Document) removeMember(r role) {
	memberIndex := doc.indexByRole[r] - 1
	if memberIndex < 0 {
		return
	}
	if m := doc.members[memberIndex]; memberIndex > 0 {
		doc.splice(doc.members[memberIndex-1].end, m.end, nil)
	} else {
		doc.splice(m.keyStart, doc.members[1].keyStart, nil)
	}
	doc.members = slices.Delete(doc.members, memberIndex, memberIndex+1)
	doc.indexByRole[r] = 0
	for otherRole, index := range doc.indexByRole {
		if index > memberIndex {
			doc.indexByRole[otherRole]--
		}
	}
}

func (doc *Document) splice(start, end int, replacement []byte) {
	doc.text = slices.Concat(doc.text[:start], replacement, doc.text[end:])
	delta := len(replacement) - (end - start)
	for i := range doc.members {
		if m := &doc.members[i]; m.keyStart >= end {
			m.shiftOffsets(delta)
		}
	}
}

// leadingWhitespace returns the whitespace before m's key.
func (doc *Document) leadingWhitespace(m *member) []byte {
	return doc.text[len(bytes.TrimRight(doc.text[:m.keyStart], " \t\r\n")):m.keyStart]
}

// copyMember copies the value for role r from source. If doc lacks the key, it is inserted at its index in source.
func (doc *Document) copyMember(source *Document, r role) {
	m, memberIndex := source.findMember(r), source.indexByRole[r]-1
	if doc.findMember(r) != nil || memberIndex >= len(doc.members) || memberIndex == len(source.members)-1 {
		doc.setValue(r, source.rawKey(m), source.roleValue(r))
		return
	}
	start := doc.members[memberIndex].keyStart
	doc.splice(start, start, source.text[m.keyStart:source.members[memberIndex+1].keyStart])
	inserted := *m
	inserted.shiftOffsets(start - m.keyStart)
	doc.members = slices.Insert(doc.members, memberIndex, inserted)
	doc.indexByRole = [roleCount]int{}
	_ = doc.assignRoles() // cannot fail: neither document has duplicate keys
}
