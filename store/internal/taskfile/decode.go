package taskfile

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"taskboard/internal/i18n"
	"taskboard/model"
)

// DecodeTask decodes doc as a task.
func (p *Parser) DecodeTask(doc *Document) (*model.Task, error) {
	switch {
	case doc.findMember(idRole) == nil:
		return nil, i18n.ErrFileMissingKey("id").Err()
	case doc.findMember(statusRole) == nil && p.DefaultStatus == "":
		return nil, i18n.ErrFileMissingKey("status").Err()
	}
	t := &model.Task{}
	var err error
	readText := func(r role) string {
		s, ok := parseText(doc.consumeValue(r))
		if !ok && err == nil {
			err = i18n.ErrFileValueNotString(doc.rawKey(doc.findMember(r))).Err()
		}
		return s
	}
	t.Subject = readText(subjectRole)
	t.Description = readText(descriptionRole)
	t.Owner = strings.TrimSpace(readText(ownerRole))
	statusWord := cmp.Or(readText(statusRole), string(p.DefaultStatus))
	t.Status = model.ParseStatus(statusWord)
	if (t.Status == model.Failed || t.Status == model.Cancelled) && statusWord != string(t.Status) {
		t.RawStatus = statusWord
	}
	t.ActiveForm, _ = parseText(doc.consumeValue(activeFormRole))
	t.IsHidden = HasTrueFlag(doc.roleValue(metadataRole), "_internal")
	p.readBlockers(doc, t)
	doc.readSettings(t)
	t.ID, _ = parseID(doc.consumeValue(idRole))
	t.Extra = doc.encodeExtraFields()
	if t.ID == "" {
		return nil, i18n.ErrFileInvalidID.Err()
	}
	if err == nil && strings.TrimSpace(string(t.Status)) == "" {
		err = i18n.ErrFileEmptyStatus.Err()
	}
	return t, err
}

// consumeValue returns the value for role r and marks it as decoded, which excludes it from the task's unknown fields.
func (doc *Document) consumeValue(r role) jsontext.Value {
	if m := doc.findMember(r); m != nil {
		m.isDecoded = true
	}
	return doc.roleValue(r)
}

// parseText returns a string's value, a number's literal text, or "" for null, [] and a missing value. It reports false
// for anything else.
func parseText(value jsontext.Value) (string, bool) {
	switch value.Kind() {
	case '"':
		return unquote(value), true
	case '0':
		return string(value), true
	case '[':
		return "", len(bytes.TrimSpace(value[1:len(value)-1])) == 0
	case 'n', 0:
		return "", true
	}
	return "", false
}

// parseID parses an id, treating 1, 1.0 and "1" as equal.
func parseID(value jsontext.Value) (model.ID, bool) {
	s, ok := parseText(value)
	if value.Kind() == '0' && strings.ContainsAny(s, ".eE") {
		if number, err := strconv.ParseFloat(s, 64); err == nil {
			s = strconv.FormatFloat(number, 'f', -1, 64)
		}
	}
	return model.ID(strings.TrimSpace(s)), ok
}

// forEachElement calls yield for each element of list. A non-array value is treated as a one-element list.
func (p *Parser) forEachElement(list jsontext.Value, yield func(jsontext.Value)) {
	if list.Kind() != '[' {
		yield(list)
		return
	}
	if len(list) == len("[]") {
		return
	}
	p.source = *bytes.NewBuffer(list)
	p.decoder.Reset(&p.source, lenientOptions...)
	_, err := p.decoder.ReadToken()
	for err == nil && p.decoder.PeekKind() != ']' {
		var value jsontext.Value
		value, err = p.decoder.ReadValue()
		if err == nil {
			yield(value)
		}
	}
}

// HasTrueFlag reports whether object has the key flag with the value true.
func HasTrueFlag(object jsontext.Value, flag string) bool {
	return bytes.Contains(object, []byte(flag)) && GetEntry(object, flag).Kind() == 't'
}

// IsEmpty reports whether value is missing, null, false, 0, or a blank string, array or object.
func IsEmpty(value jsontext.Value) bool {
	switch value.Kind() {
	case '"', '[', '{':
		return len(bytes.TrimSpace(value[1:len(value)-1])) == 0
	case '0':
		return string(value) == "0"
	}
	return value.Kind() != 't'
}

// encodeExtraFields returns the members that taskboard does not interpret as one JSON object.
func (doc *Document) encodeExtraFields() string {
	size := 0
	for _, m := range doc.members {
		if !m.isDecoded {
			size += m.end - m.keyStart + len(",")
		}
	}
	if size == 0 {
		return ""
	}
	var object strings.Builder
	object.Grow(size + len("}"))
	separator := byte('{')
	for i := range doc.members {
		if m := &doc.members[i]; !m.isDecoded {
			object.WriteByte(separator)
			object.Write(doc.rawKey(m))
			object.WriteByte(':')
			object.Write(doc.rawValue(m))
			separator = ','
		}
	}
	object.WriteByte('}')
	return object.String()
}

// ExtraField is a key that taskboard does not interpret, with its value.
type ExtraField struct {
	Name string
	// Value is the text of a string, or compact JSON for anything else.
	Value string
}

// ListExtraFields returns t's unknown fields in file order.
func ListExtraFields(t *model.Task) []ExtraField {
	doc, _ := new(Parser).Parse([]byte(t.Extra))
	if doc == nil {
		return nil
	}
	fields := make([]ExtraField, len(doc.members))
	for i, m := range doc.members {
		value := jsontext.Value(doc.text[m.start:m.end]).Clone()
		_ = value.Compact() // already validated by Parse
		fields[i] = ExtraField{unquote(doc.rawKey(&m)), string(value)}
		if value.Kind() == '"' {
			fields[i].Value = unquote(value)
		}
	}
	return fields
}

var unquoteBuffers = sync.Pool{New: func() any { return new([]byte) }}

// unquote decodes a JSON string that the parser has accepted. Invalid UTF-8 and lone surrogates become U+FFFD.
func unquote(quoted []byte) string {
	buffer := unquoteBuffers.Get().(*[]byte)
	defer unquoteBuffers.Put(buffer)
	*buffer, _ = jsontext.AppendUnquote((*buffer)[:0], quoted)
	return string(*buffer)
}
