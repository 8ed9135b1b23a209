package taskfile

import (
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"taskboard/model"
)

// fillTemplate converts doc, a sibling task's file or the format's template, into the file for the new task t.
func (p *patcher) fillTemplate(doc *Document, t *model.Task, now time.Time) error {
	extraValues := map[string]jsontext.Value{}
	extra, _ := new(Parser).Parse([]byte(t.Extra))
	if extra != nil {
		for _, m := range extra.members {
			extraValues[string(extra.rawKey(&m))] = extra.text[m.start:m.end]
		}
	}
	p.readBlockers(doc, &model.Task{}) // sets isDecoded on plain id lists
	for i := range doc.members {
		m := &doc.members[i]
		key := string(doc.rawKey(m))
		if value, ok := extraValues[key]; ok {
			doc.setMemberValue(m, value)
			delete(extraValues, key)
		} else if timestamp := encodeTimestamp(key, doc.rawValue(m), now); timestamp != nil {
			doc.setMemberValue(m, timestamp)
		} else if !p.dialect.HasFixedSchema && !doc.isKeptFromTemplate(m) {
			doc.setMemberValue(m, getZeroValue(doc.rawValue(m)))
		}
	}
	if extra != nil {
		for _, m := range extra.members {
			if value, ok := extraValues[string(extra.rawKey(&m))]; ok {
				doc.appendMember(unknownRole, extra.rawKey(&m), value)
			}
		}
	}
	doc.setValue(idRole, nil, p.encodeID(doc, t.ID))
	fields := []model.Field{model.SubjectField, model.StatusField, model.OwnerField, model.PriorityField, model.BlocksField}
	fields = append(fields, model.TimeoutField, model.RetriesField)
	if t.Description != "" || doc.findMember(descriptionRole) != nil {
		fields = append(fields, model.DescriptionField)
	}
	if len(t.BlockedBy) > 0 || doc.findMember(blockedByRole) != nil {
		fields = append(fields, model.BlockedByField)
	}
	newTask := *t
	newTask.HasBlocks = doc.findMember(blocksRole) != nil && doc.findMember(blocksRole).isDecoded
	return p.patchFields(doc, &newTask, fields)
}

// isKeptFromTemplate reports whether m's value must not be zeroed: it is overwritten later, or it is an enum or
// version, such as "type", that agents validate.
func (doc *Document) isKeptFromTemplate(m *member) bool {
	switch m.role {
	case unknownRole:
		key := model.NormalizeKey(unquote(doc.rawKey(m)))
		return key == "type" || key == "kind" || key == "issuetype" || key == "tasktype" || strings.HasSuffix(key, "version")
	case blockedByRole, blocksRole:
		return m.isDecoded && doc.findMember(m.role) == m
	}
	return doc.findMember(m.role) == m && (m.role < priorityRole || doc.hasSetting(m.role))
}

var timeLayouts = []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, time.DateOnly}

// encodeTimestamp encodes now in the format of example if key names a creation or update time, because agents parse
// those values. It returns nil for any other key.
func encodeTimestamp(key string, example jsontext.Value, now time.Time) []byte {
	const minUnixMillis = 1e11
	if normalizedKey := model.NormalizeKey(key); !strings.Contains(normalizedKey, "creat") && !strings.Contains(normalizedKey, "updat") {
		return nil
	}
	text, _ := parseText(example)
	if example.Kind() == '0' {
		if number, _ := strconv.ParseFloat(text, 64); number > minUnixMillis {
			return strconv.AppendInt(nil, now.UnixMilli(), 10)
		}
		return strconv.AppendInt(nil, now.Unix(), 10)
	}
	if strings.HasSuffix(text, "Z") || strings.HasSuffix(text, "+00:00") {
		now = now.UTC()
	}
	for _, layout := range timeLayouts {
		if _, err := time.Parse(layout, text); err == nil {
			return strconv.AppendQuote(nil, now.Format(layout))
		}
	}
	return nil
}

// getZeroValue returns the zero value of value's JSON type.
func getZeroValue(value jsontext.Value) []byte {
	switch value.Kind() {
	case '"':
		return []byte(`""`)
	case '0':
		return []byte("0")
	case '[':
		return []byte("[]")
	case '{':
		return []byte("{}")
	case 't', 'f':
		return []byte("false")
	}
	return []byte("null")
}
