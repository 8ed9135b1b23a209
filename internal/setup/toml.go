package setup

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"taskboard/internal/client"
	"taskboard/internal/i18n"
)

// tomlServerFile is the serverFile of Codex's settings.
type tomlServerFile struct {
	text, newline string
	settings      client.Settings
	entry         *serverEntry
}

func (f *tomlServerFile) getText() string { return f.text }

func (f *tomlServerFile) findEntry() *serverEntry { return f.entry }

// setText parses text, and keeps the previous state if it is invalid.
func (f *tomlServerFile) setText(text string) error {
	var document struct {
		Servers map[string]map[string]any `toml:"mcp_servers"`
	}
	if err := toml.Unmarshal([]byte(text), &document); err != nil {
		detail := strings.TrimPrefix(err.Error(), "toml: ")
		if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := decodeErr.Position()
			detail = fmt.Sprintf("line %d, column %d: %s", line, column, detail)
		}
		return i18n.ErrSettingsSyntax("TOML", detail).Err()
	}
	f.text, f.entry = text, nil
	table, isPresent := document.Servers[client.ServerName]
	if !isPresent {
		return nil
	}
	f.entry = &serverEntry{commandLine: []string{fmt.Sprint(table["command"])}, keyCount: len(table)}
	args, _ := table["args"].([]any)
	for _, arg := range args {
		f.entry.commandLine = append(f.entry.commandLine, fmt.Sprint(arg))
	}
	if approval, hasApproval := table[f.settings.ApprovalKey]; hasApproval {
		f.entry.approval = quoteString(fmt.Sprint(approval))
		f.entry.keyCount--
	}
	return nil
}

func (f *tomlServerFile) formatHeader() string {
	return "[" + f.settings.ServersKey + "." + client.ServerName + "]" + f.newline
}

const inlineEntryStart = " " + client.ServerName + " = { "

// formatEntry returns the server entry as a table and as a member of an inline table.
func (f *tomlServerFile) formatEntry(flags []string) (table, inlineMember string) {
	var pairs []string
	for _, member := range listServerMembers(f.settings, flags) {
		pairs = append(pairs, member.key+" = "+member.source)
	}
	return f.formatHeader() + strings.Join(pairs, f.newline), inlineEntryStart + strings.Join(pairs, ", ") + " }"
}

func (f *tomlServerFile) addEntry(flags []string) error {
	table, inlineMember := f.formatEntry(flags)
	offset, isEmpty := f.findInlineServersTable()
	if offset == 0 {
		return f.setText(appendParagraph(f.text, f.newline, table))
	}
	if !isEmpty {
		inlineMember += ","
	}
	return f.setText(f.text[:offset] + inlineMember + f.text[offset:])
}

func (f *tomlServerFile) removeEntry() error {
	table, inlineMember := f.formatEntry(f.entry.listFlags())
	var candidates []string
	if start := strings.LastIndex(f.text, table); start >= 0 {
		candidates = append(candidates, cutParagraph(f.text, f.newline, start, start+len(table)))
	}
	return f.selectText(slices.Concat(candidates, f.listReplacements(inlineMember+",", ""), f.listReplacements(inlineMember, "")),
		func() bool { return f.entry == nil })
}

func (f *tomlServerFile) addApproval() error {
	pair := f.settings.ApprovalKey + " = " + f.settings.ApprovalValue
	candidates := slices.Concat(f.listReplacements(f.formatHeader(), f.formatHeader()+pair+f.newline), f.listReplacements(inlineEntryStart, inlineEntryStart+pair+", "))
	return f.selectText(candidates, func() bool { return f.entry.approval != "" })
}

func (f *tomlServerFile) removeApproval() error {
	pair := f.settings.ApprovalKey + " = " + f.settings.ApprovalValue
	return f.selectText(slices.Concat(f.listReplacements(pair+f.newline, ""), f.listReplacements(pair+", ", "")), func() bool { return f.entry.approval == "" })
}

// listReplacements returns one copy of the text for each occurrence of oldText, with that occurrence replaced.
func (f *tomlServerFile) listReplacements(oldText, newText string) (texts []string) {
	parts := strings.Split(f.text, oldText)
	for i := 1; i < len(parts); i++ {
		texts = append(texts, strings.Join(parts[:i], oldText)+newText+strings.Join(parts[i:], oldText))
	}
	return texts
}

// selectText sets the text to the first of candidates for which isExpected is true. A candidate fails if its
// replacement was made in a comment, a string or another server's table.
func (f *tomlServerFile) selectText(candidates []string, isExpected func() bool) error {
	for _, text := range candidates {
		if f.setText(text) == nil && isExpected() {
			return nil
		}
	}
	return i18n.ErrServerEntryLayout(strings.TrimSpace(f.formatHeader())).Err()
}

// findInlineServersTable returns the offset after the opening brace of `mcp_servers = {…}`, or 0 if there is none.
// TOML does not allow a later table to extend an inline table.
func (f *tomlServerFile) findInlineServersTable() (offset int, isEmpty bool) {
	var parser unstable.Parser
	parser.Reset([]byte(f.text))
	for parser.NextExpression() && parser.Expression().Kind == unstable.KeyValue {
		key := parser.Expression().Key()
		value := parser.Expression().Value()
		if key.Next() && key.IsLast() && string(key.Node().Data) == f.settings.ServersKey && value.Kind == unstable.InlineTable {
			return int(value.Raw.Offset) + 1, !value.Child().Valid()
		}
	}
	return 0, false
}
