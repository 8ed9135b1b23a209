package taskfile

import (
	"github.com/go-json-experiment/json/jsontext"

	"taskboard/model"
)

// Document properties used for format detection.

// HasNumericID reports whether the id is a number and not text.
func (doc *Document) HasNumericID() bool { return doc.roleValue(idRole).Kind() == '0' }

// HasStandardKeys reports whether the subject and the blockers, if present, use learn-claude-code's key names.
func (doc *Document) HasStandardKeys() bool {
	return doc.hasStandardKey(subjectRole) && doc.HasStandardBlockersKey()
}

// HasStandardBlockersKey is HasStandardKeys for the blockers only.
func (doc *Document) HasStandardBlockersKey() bool { return doc.hasStandardKey(blockedByRole) }

func (doc *Document) hasStandardKey(r role) bool {
	return doc.findMember(r) == nil || doc.findMember(r).rank == 0
}

// HasSubject reports whether there is a key for the subject.
func (doc *Document) HasSubject() bool { return doc.findMember(subjectRole) != nil }

// HasTaskKeys reports whether the id, subject and status keys exist, regardless of their values.
func (doc *Document) HasTaskKeys() bool {
	return doc.HasSubject() && doc.findMember(idRole) != nil && doc.findMember(statusRole) != nil
}

// HasPriority reports whether the file has a recognized priority value.
func (doc *Document) HasPriority() bool { return doc.hasSetting(priorityRole) }

// ID returns the task id or "", even if the other fields are invalid.
func (doc *Document) ID() model.ID {
	id, _ := parseID(doc.roleValue(idRole))
	return id
}

// All yields each key with its value.
func (doc *Document) All(yield func(string, jsontext.Value) bool) {
	for i := range doc.members {
		if m := &doc.members[i]; !yield(unquote(doc.rawKey(m)), doc.rawValue(m)) {
			return
		}
	}
}

// ConsumeKey is like Get, but also marks key as decoded, which excludes it from the task's unknown fields.
func (doc *Document) ConsumeKey(key string) jsontext.Value {
	if m := doc.findMemberByKey(key); m != nil {
		m.isDecoded = true
	}
	return doc.Get(key)
}
