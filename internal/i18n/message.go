// Package i18n is the catalogue of all user-visible messages, in English and Chinese.
//
// Callers pass format arguments to a catalogue entry and get a Message. A Message is formatted only where it is
// displayed, in the language selected there.
package i18n

import (
	"fmt"
	"strings"
)

// Language is one of the catalogue's languages.
type Language uint8

// Supported languages.
const (
	English Language = iota
	Chinese
	// Script is the English that programs read: JSON, MCP replies, error strings and redirected standard output. It
	// writes task IDs without "#".
	Script
)

// entry holds one fmt format string per language. Entries use unkeyed literals, so one that omits a language does not
// compile.
type entry struct{ english, chinese string }

func (e entry) selectFormat(language Language) string {
	if language == Chinese {
		return e.chinese
	}
	return e.english
}

// withArgs binds format arguments to the entry. The catalogue's constructor functions give args their static types.
func (e entry) withArgs(args ...any) Message { return Message{entry: e, args: args} }

// Message is a catalogue entry with its format arguments. The zero value is the empty message.
type Message struct {
	entry entry
	args  []any
}

// localizer is a format argument whose text depends on the language.
type localizer interface{ Localize(Language) string }

// Localize formats the message in language, localizing each argument that is a localizer or an error.
func (m Message) Localize(language Language) string {
	if len(m.args) == 0 {
		return m.entry.selectFormat(language)
	}
	args := make([]any, len(m.args))
	for i, arg := range m.args {
		switch arg := arg.(type) {
		case localizer:
			args[i] = arg.Localize(language)
		case error:
			args[i] = FromError(arg).Localize(language)
		default:
			args[i] = arg
		}
	}
	return fmt.Sprintf(m.entry.selectFormat(language), args...)
}

func (m Message) String() string { return m.Localize(Script) }

// IsZero reports whether the message is the zero value.
func (m Message) IsZero() bool { return m.entry == entry{} }

// Equal reports whether both messages have the same entry and the same English text.
func (m Message) Equal(other Message) bool {
	return m.entry == other.entry && m.String() == other.String()
}

// MarshalText encodes the message as its English text.
func (m Message) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// Verbatim returns a message that is text in every language, for values such as a subject or a file name.
func Verbatim(text string) Message { return Message{entry: entry{text, text}} }

// Translations is the serialized form of a Message: its formatted text in each language.
type Translations struct {
	English string `json:"en"`
	Chinese string `json:"zh"`
	// Script is empty if it equals English.
	Script string `json:"script,omitzero"`
}

// Translations formats the message in every language.
func (m Message) Translations() Translations {
	t := Translations{English: m.Localize(English), Chinese: m.Localize(Chinese)}
	if script := m.String(); script != t.English {
		t.Script = script
	}
	return t
}

// Message converts the serialized translations back to a Message.
func (t Translations) Message() Message {
	if t.Script == "" {
		return Message{entry: entry{t.English, t.Chinese}}
	}
	return entry{"%s", "%s"}.withArgs(t)
}

// Localize returns the text stored for language.
func (t Translations) Localize(language Language) string {
	if language == Script && t.Script != "" {
		return t.Script
	}
	return entry{t.English, t.Chinese}.selectFormat(language)
}

// joinedMessages is a list of messages with a localized separator.
type joinedMessages struct {
	separator entry
	parts     []Message
}

func (j joinedMessages) Localize(language Language) string {
	texts := make([]string, len(j.parts))
	for i, part := range j.parts {
		texts[i] = part.Localize(language)
	}
	return strings.Join(texts, j.separator.selectFormat(language))
}

func (e entry) joinMessages(parts []Message) Message {
	switch len(parts) {
	case 0:
		return Message{}
	case 1:
		return parts[0]
	}
	return entry{"%s", "%s"}.withArgs(joinedMessages{separator: e, parts: parts})
}
