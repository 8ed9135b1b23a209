// Package taskfile decodes a task's JSON across key naming variants, and patches individual values while preserving all
// other bytes.
package taskfile

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"taskboard/internal/i18n"
	"taskboard/model"
)

// member is one key and value, as offsets into the text.
type member struct {
	keyInfo
	keyStart, keyEnd, start, end int
	// isDecoded is true if the task fully represents the value.
	isDecoded bool
}

func (m *member) shiftOffsets(delta int) {
	m.keyStart += delta
	m.keyEnd += delta
	m.start += delta
	m.end += delta
}

// Document is a task file's text with the offsets of each top-level member.
type Document struct {
	text    []byte
	members []member
	// indexByRole is each role's 1-based index in members, or 0 if the role is absent.
	indexByRole [roleCount]int
}

// Parser reuses its buffers, so a Document is valid only until the next parse.
type Parser struct {
	Encoding     Encoding
	toUTF8       transform.Transformer
	decoder      jsontext.Decoder
	source       bytes.Buffer
	doc          Document
	keyInfoCache map[string]keyInfo
	// DefaultStatus applies to a task without a status. If empty, a status is required.
	DefaultStatus model.Status
}

// ErrTruncated reports an incomplete file, which is probably still being written.
var ErrTruncated = i18n.ErrFileTruncated.Err()

var lenientOptions = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// Parse decodes raw to UTF-8 and parses it. On a duplicate key error it still returns the document.
func (p *Parser) Parse(raw []byte) (*Document, error) {
	if p.toUTF8 == nil {
		p.toUTF8 = p.Encoding.newDecoder()
	}
	text, _, err := transform.Append(p.toUTF8, p.doc.text[:0], raw)
	if err != nil {
		return nil, TranslateEncodingError(raw, text, err)
	}
	return p.ParseText(text)
}

// ParseText parses UTF-8 text. It retains text as its buffer, which the next parse may overwrite.
func (p *Parser) ParseText(text []byte) (*Document, error) {
	p.doc = Document{text: text, members: p.doc.members[:0]}
	if err := p.scanMembers(); err != nil {
		return nil, translateSyntaxError(text, err)
	}
	return &p.doc, p.doc.assignRoles()
}

// TranslateEncodingError converts an error of Encoding.Decode to a user-facing error.
func TranslateEncodingError(raw, decoded []byte, err error) error {
	rest := raw[min(len(decoded), len(raw)):]
	if errors.Is(err, encoding.ErrInvalidUTF8) && len(rest) < utf8.UTFMax && !bytes.Contains(rest, []byte("}")) {
		return ErrTruncated
	}
	return i18n.ErrFileNotUTF8.Err()
}

func (p *Parser) scanMembers() error {
	d, doc := &p.decoder, &p.doc
	p.source = *bytes.NewBuffer(doc.text)
	d.Reset(&p.source, lenientOptions...)
	if firstToken, err := d.ReadToken(); err != nil {
		return err
	} else if firstToken.Kind() != '{' {
		return i18n.ErrFileNotJSONObject.Err()
	}
	for d.PeekKind() != '}' {
		key, err := d.ReadValue()
		if err != nil {
			return err
		}
		m := member{keyEnd: int(d.InputOffset())}
		m.keyStart = m.keyEnd - len(key)
		m.keyInfo = p.classifyKey(key)
		value, err := d.ReadValue()
		if err != nil {
			return err
		}
		m.end = int(d.InputOffset())
		m.start = m.end - len(value)
		if m.ignoresWrongType() && value.Kind() != '"' && value.Kind() != 'n' {
			m.keyInfo = keyInfo{}
		}
		doc.members = append(doc.members, m)
	}
	if _, err := d.ReadToken(); err != nil {
		return err
	}
	if len(bytes.TrimSpace(doc.text[d.InputOffset():])) > 0 {
		return i18n.ErrFileTrailingData.Err()
	}
	return nil
}

func translateSyntaxError(text []byte, err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return ErrTruncated
	}
	syntaxErr, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return err
	}
	offset := min(int(syntaxErr.ByteOffset), len(text))
	line := bytes.Count(text[:offset], []byte("\n")) + 1
	before, after := bytes.TrimSpace(text[:offset]), bytes.TrimSpace(text[offset:])
	rest, isAtComma := bytes.CutPrefix(after, []byte(","))
	isAfterComma := isAtComma || bytes.HasSuffix(before, []byte(","))
	if isAfterComma && bytes.IndexAny(bytes.TrimSpace(rest), "]}") == 0 {
		return i18n.ErrFileTrailingComma(line).Err()
	}
	return i18n.ErrFileInvalidJSON(line, syntaxErr.Err).Err()
}

func (doc *Document) assignRoles() error {
	for i, m := range doc.members {
		existing := doc.findMember(m.role)
		switch {
		case m.role == unknownRole:
		case existing == nil || m.rank < existing.rank:
			doc.indexByRole[m.role] = i + 1
		case m.role > metadataRole:
		case m.role.allowsMultipleKeys() && !bytes.Equal(doc.rawKey(existing), doc.rawKey(&m)):
		case m.rank == existing.rank:
			return i18n.ErrFileDuplicateKeys(doc.rawKey(existing), doc.rawKey(&m)).Err()
		}
	}
	return nil
}

func (doc *Document) findMember(r role) *member {
	if doc.indexByRole[r] == 0 {
		return nil
	}
	return &doc.members[doc.indexByRole[r]-1]
}

func (doc *Document) rawKey(m *member) []byte { return doc.text[m.keyStart:m.keyEnd] }

// roleValue returns the raw JSON value for role r, or nil.
func (doc *Document) roleValue(r role) jsontext.Value {
	if m := doc.findMember(r); m != nil {
		return doc.rawValue(m)
	}
	return nil
}

func (doc *Document) rawValue(m *member) jsontext.Value { return doc.text[m.start:m.end] }

// findMemberByKey returns the member with exactly this key, or nil.
func (doc *Document) findMemberByKey(key string) *member {
	for i := range doc.members {
		if m := &doc.members[i]; string(doc.text[m.keyStart+1:m.keyEnd-1]) == key {
			return m
		}
	}
	return nil
}

// Get returns the JSON under exactly this key, or nil.
func (doc *Document) Get(key string) jsontext.Value {
	if m := doc.findMemberByKey(key); m != nil {
		return doc.rawValue(m)
	}
	return nil
}

// HasKeys reports whether the document has all of keys.
func (doc *Document) HasKeys(keys ...string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return doc.findMemberByKey(key) == nil })
}

// Entries yields an object's keys and values, or a list's values with no keys. The JSON must be valid.
func Entries(container jsontext.Value) iter.Seq2[string, jsontext.Value] {
	return func(yield func(string, jsontext.Value) bool) {
		d := jsontext.NewDecoder(bytes.NewBuffer(container), lenientOptions...)
		if firstToken, _ := d.ReadToken(); firstToken.Kind() != '{' && firstToken.Kind() != '[' {
			return
		}
		for d.PeekKind() != '}' && d.PeekKind() != ']' {
			var key string
			value, err := d.ReadValue()
			if err == nil && container.Kind() == '{' {
				key = unquote(value)
				value, err = d.ReadValue()
			}
			// The decoder's slice is valid only until its next call, so slice container instead.
			end := int(d.InputOffset())
			if err != nil || !yield(key, container[end-len(value):end]) {
				return
			}
		}
	}
}

// GetEntry returns the value of key in object, or nil.
func GetEntry(object jsontext.Value, key string) jsontext.Value {
	for name, value := range Entries(object) {
		if name == key {
			return value
		}
	}
	return nil
}
