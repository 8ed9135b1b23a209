package setup

import (
	"path/filepath"
	"slices"
	"strings"

	"taskboard/internal/client"
)

// serverEntry is the existing definition of taskboard's server in a settings file.
type serverEntry struct {
	// commandLine is the executable and its arguments.
	commandLine []string
	// keyCount is the number of keys in the entry, excluding Settings.ApprovalKey.
	keyCount int
	// approval is the source text of the value of Settings.ApprovalKey, or "".
	approval string
}

// listFlags returns taskboard's arguments other than "mcp". If the executable is a wrapper, only those that follow
// "mcp" are known to be taskboard's.
func (e *serverEntry) listFlags() []string {
	index := slices.Index(e.commandLine, "mcp")
	switch {
	case index < 0:
		return nil
	case strings.TrimSuffix(filepath.Base(e.commandLine[0]), ".exe") == client.ServerName:
		return slices.Concat(e.commandLine[1:index], e.commandLine[index+1:])
	}
	return e.commandLine[index+1:]
}

// isGenerated reports whether the entry has the form that setup writes.
func (e *serverEntry) isGenerated(settings client.Settings) bool {
	return len(e.commandLine) >= 2 && e.commandLine[0] == client.ServerName && e.commandLine[1] == "mcp" && e.keyCount <= len(listServerMembers(settings, nil))
}

// serverFile edits the server entry in a JSON or TOML settings file.
type serverFile interface {
	// findEntry returns nil if the file does not define the server.
	findEntry() *serverEntry
	addEntry(flags []string) error
	removeEntry() error
	addApproval() error
	removeApproval() error
	getText() string
}

// serverMember is a key of the server entry, with its value as a JSON or TOML literal.
type serverMember struct{ key, source string }

func listServerMembers(settings client.Settings, flags []string) (members []serverMember) {
	if settings.Transport != "" {
		members = append(members, serverMember{"type", quoteString(settings.Transport)})
	}
	args := slices.Concat([]string{"mcp"}, flags)
	if settings.UsesCommandArray {
		return append(members, serverMember{"command", formatStringArray(slices.Concat([]string{client.ServerName}, args))})
	}
	return append(members, serverMember{"command", quoteString(client.ServerName)}, serverMember{"args", formatStringArray(args)})
}

// jsonServerFile is the serverFile of a JSON document.
type jsonServerFile struct {
	*jsonDocument
	settings client.Settings
}

func (f jsonServerFile) getText() string { return f.text }

func (f jsonServerFile) getEntryPath() []string {
	// OpenCode 2 nests its servers under a "servers" key.
	nestedServers := findMember(f.root, f.settings.ServersKey, "servers")
	isNested := f.settings.UsesCommandArray && isObject(nestedServers) && findMember(nestedServers, "type") == nil
	if isNested && findMember(f.root, f.settings.ServersKey, client.ServerName) == nil {
		return []string{f.settings.ServersKey, "servers", client.ServerName}
	}
	return []string{f.settings.ServersKey, client.ServerName}
}

func (f jsonServerFile) findEntry() *serverEntry {
	value := findMember(f.root, f.getEntryPath()...)
	if value == nil {
		return nil
	}
	entry := &serverEntry{
		commandLine: slices.Concat(listStrings(findMember(value, "command")), listStrings(findMember(value, "args"))),
		keyCount:    len(listElements(value)),
	}
	if approval := findMember(value, f.settings.ApprovalKey); approval != nil {
		entry.approval = f.text[approval.StartOffset:approval.EndOffset]
		entry.keyCount--
	}
	return entry
}

func (f jsonServerFile) addEntry(flags []string) error {
	for _, member := range listServerMembers(f.settings, flags) {
		if err := f.ensureMember(f.getEntryPath(), member.key, member.source); err != nil {
			return err
		}
	}
	return nil
}

func (f jsonServerFile) removeEntry() error {
	return f.removeValue(findMember(f.root, f.getEntryPath()...))
}

func (f jsonServerFile) addApproval() error {
	return f.ensureMember(f.getEntryPath(), f.settings.ApprovalKey, f.settings.ApprovalValue)
}

func (f jsonServerFile) removeApproval() error {
	return f.removeValue(findMember(f.root, append(f.getEntryPath(), f.settings.ApprovalKey)...))
}
