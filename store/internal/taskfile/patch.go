package taskfile

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"taskboard/internal/i18n"
	"taskboard/model"
)

// patcher replaces values in one file and preserves all other bytes.
type patcher struct {
	Parser
	dialect *dialect
	dir     string
	now     time.Time
	// original is the file before the edit that is being undone, or nil.
	original *Document
	// isNewFile is true if the document is a new file's, even if its text was copied from a sibling.
	isNewFile bool
}

var roleByField = map[model.Field]role{
	model.SubjectField: subjectRole, model.DescriptionField: descriptionRole, model.StatusField: statusRole,
	model.OwnerField: ownerRole, model.BlockedByField: blockedByRole, model.BlocksField: blocksRole,
	model.PriorityField: priorityRole, model.TimeoutField: timeoutRole, model.RetriesField: retriesRole,
}

// patchFields writes the listed fields of t into doc.
func (p *patcher) patchFields(doc *Document, t *model.Task, fields []model.Field) error {
	for _, field := range fields {
		r, hasRole := roleByField[field]
		if !hasRole || r >= priorityRole && !doc.hasSetting(r) || r == blocksRole && !t.HasBlocks {
			continue
		}
		if err := p.patchField(doc, t, field); err != nil {
			return err
		}
	}
	if p.dialect.AfterPatch == nil {
		return nil
	}
	return p.dialect.AfterPatch(Patch{Task: t, Dir: p.dir, Now: p.now, IsNewFile: p.isNewFile, patcher: p, doc: doc, fields: fields})
}

// Patch gives Conventions.AfterPatch access to a file whose fields were just written.
type Patch struct {
	Task      *model.Task
	Dir       string
	Now       time.Time
	IsNewFile bool

	patcher *patcher
	doc     *Document
	fields  []model.Field
}

// HasField reports whether field is one of the written fields.
func (p Patch) HasField(field model.Field) bool { return slices.Contains(p.fields, field) }

// IsReverted reports whether the patch is an undo that returns all of fields to their original values.
func (p Patch) IsReverted(fields ...model.Field) bool { return p.patcher.isReverted(p.Task, fields...) }

// SetText sets the value of key to the string text, if the key exists.
func (p Patch) SetText(key, text string) { p.setRawValue(key, p.patcher.quoteString(p.doc, text)) }

// RestoreValue restores the original bytes of key's value. Call it only if IsReverted is true.
func (p Patch) RestoreValue(key string) { p.setRawValue(key, p.patcher.original.Get(key)) }

func (p Patch) setRawValue(key string, value []byte) {
	if m := p.doc.findMemberByKey(key); m != nil && value != nil {
		p.doc.setMemberValue(m, value)
	}
}

func (p *patcher) patchField(doc *Document, t *model.Task, field model.Field) error {
	r := roleByField[field]
	if p.restoreField(doc, t, field) {
		return nil
	}
	if r == blockedByRole {
		return p.patchBlockers(doc, t.BlockedBy)
	}
	value, err := p.encodeValue(doc, r, t)
	switch {
	case err != nil:
		return err
	case value == nil:
		doc.removeMember(r)
	case doc.findMember(r) == nil && (r != ownerRole || p.dialect.ownerKey == ""):
		return i18n.ErrFileFieldUnsupported(field.Name()).Err()
	default:
		doc.setValue(r, []byte(p.dialect.ownerKey), value)
	}
	return nil
}

// isReverted reports whether an undo is in progress and t's fields equal those in p.original.
func (p *patcher) isReverted(t *model.Task, fields ...model.Field) bool {
	if p.original == nil {
		return false
	}
	originalTask, err := p.DecodeTask(p.original)
	return err == nil && !slices.ContainsFunc(fields, func(field model.Field) bool { return !field.Equal(originalTask, t) })
}

// restoreField restores the original bytes of field if t reverts it, and reports whether that fully sets the field.
func (p *patcher) restoreField(doc *Document, t *model.Task, field model.Field) bool {
	if !p.isReverted(t, field) {
		return false
	}
	r := roleByField[field]
	if m := p.original.findMember(r); m != nil {
		doc.copyMember(p.original, r)
	} else {
		doc.removeMember(r)
	}
	if r != blockedByRole {
		return true
	}
	p.restoreSecondaryBlockers(doc)
	var restored model.Task
	p.readBlockers(doc, &restored)
	return field.Equal(&restored, t)
}

// encodeValue returns t's value for role r in the style of doc, or nil if the key should be omitted.
func (p *patcher) encodeValue(doc *Document, r role, t *model.Task) ([]byte, error) {
	switch r {
	case subjectRole:
		return p.quoteString(doc, t.Subject), nil
	case descriptionRole:
		return p.quoteString(doc, t.Description), nil
	case statusRole:
		statusWord, err := p.dialect.getStatusWord(t)
		return p.quoteString(doc, statusWord), err
	case priorityRole:
		return p.dialect.encodePriority(doc, t.Priority)
	case timeoutRole:
		return doc.encodeTimeout(t.Timeout), nil
	case retriesRole:
		return doc.encodeNumber(r, float64(t.Retries)), nil
	case blocksRole:
		return p.encodeIDList(doc, r, t.Blocks), nil
	}
	if t.Owner != "" {
		return p.quoteString(doc, t.Owner), nil
	}
	if p.dialect.emptyOwner == "" || doc.findMember(r) == nil {
		return nil, nil
	}
	return []byte(p.dialect.emptyOwner), nil
}

// quoteString encodes text with Unicode escapes, which are safe in every locale, unless the file already contains
// non-ASCII bytes or only taskboard writes it.
func (p *patcher) quoteString(doc *Document, text string) []byte {
	isNonASCII := func(b byte) bool { return b >= utf8.RuneSelf }
	if p.dialect.allowsNonASCII || !p.isNewFile && slices.ContainsFunc(doc.text, isNonASCII) && p.Encoding.canEncode(text) {
		return quoteUTF8(text)
	}
	return QuoteASCII(text)
}

func quoteUTF8(text string) []byte {
	quoted, _ := jsontext.AppendQuote(nil, text) // the only error is invalid UTF-8, which is written as U+FFFD
	return quoted
}

// QuoteASCII encodes text as a JSON string in which every non-ASCII character is escaped.
func QuoteASCII(text string) (escaped []byte) {
	for _, codeUnit := range utf16.Encode(bytes.Runes(quoteUTF8(text))) {
		if codeUnit < utf8.RuneSelf {
			escaped = append(escaped, byte(codeUnit))
		} else {
			escaped = fmt.Appendf(escaped, `\u%04x`, codeUnit)
		}
	}
	return escaped
}

// encodeID encodes id as a JSON number if doc's own id is a number, and otherwise as a string.
func (p *patcher) encodeID(doc *Document, id model.ID) []byte {
	if number, err := strconv.ParseUint(string(id), 10, 64); err == nil && doc.roleValue(idRole).Kind() == '0' && strconv.FormatUint(number, 10) == string(id) {
		return []byte(id)
	}
	return p.quoteString(doc, string(id))
}

// encodeIDList encodes ids in the layout of the current list for role r, preserving the raw JSON of ids already in it.
func (p *patcher) encodeIDList(doc *Document, r role, ids []model.ID) []byte {
	oldList := doc.roleValue(r)
	rawByID := map[model.ID]string{}
	p.forEachElement(oldList, func(value jsontext.Value) {
		id, _ := parseID(value)
		rawByID[id] = string(value)
	})
	items := make([]string, len(ids))
	for i, id := range ids {
		items[i] = rawByID[id]
		if items[i] == "" {
			items[i] = string(p.encodeID(doc, id))
		}
	}
	return formatList(doc, oldList, items)
}

// formatList joins items into a JSON array with the whitespace layout of oldList.
func formatList(doc *Document, oldList jsontext.Value, items []string) []byte {
	if len(items) == 0 {
		return []byte("[]")
	}
	prefix, separator, suffix := detectListLayout(doc, string(oldList))
	return []byte("[" + prefix + strings.Join(items, separator) + suffix + "]")
}

func detectListLayout(doc *Document, oldList string) (prefix, separator, suffix string) {
	const whitespace = " \t\r\n"
	lastMember := &doc.members[len(doc.members)-1]
	separator = ","
	if bytes.HasSuffix(doc.text[:lastMember.start], []byte(" ")) {
		separator = ", "
	}
	indent := string(doc.leadingWhitespace(lastMember))
	inner := strings.TrimSuffix(strings.TrimPrefix(oldList, "["), "]")
	switch {
	case strings.HasPrefix(oldList, "[") && strings.Trim(inner, whitespace) != "":
		prefix = inner[:len(inner)-len(strings.TrimLeft(inner, whitespace))]
		suffix = inner[len(strings.TrimRight(inner, whitespace)):]
	case oldList == "[ ]":
		prefix, suffix = " ", " "
	case strings.ContainsAny(indent, "\r\n"):
		prefix, suffix = indent+strings.TrimLeft(indent, "\r\n"), indent
	}
	if strings.ContainsAny(prefix, "\r\n") {
		separator = "," + prefix
	}
	return prefix, separator, suffix
}
