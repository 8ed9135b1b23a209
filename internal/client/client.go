// Package client describes the supported coding agents, one per file: the location of a client's settings, the encoding
// of its hook events and replies, its wake mechanism, and its headless flags and output stream.
package client

import (
	"slices"
	"strings"

	"taskboard/internal/i18n"
)

// ServerName is the MCP server's key in every client's settings, and the name of taskboard's executable.
const ServerName = "taskboard"

// Client describes a coding agent.
type Client struct {
	// Name is the command-line argument that selects the client, and Title is its product name.
	Name, Title string
	// Program is the client's executable on PATH.
	Program  string
	Settings Settings
	// Hooks is nil if taskboard installs no hooks in the client.
	Hooks *Hooks
	// Headless is nil if the run command cannot drive the client.
	Headless *Headless
}

// Settings describes the project files that configure a client. Paths are slash-separated and relative to the project.
type Settings struct {
	// ServerFiles lists the files that can define MCP servers. The first that exists is used, or otherwise
	// ServerFiles[0].
	ServerFiles []string
	// ServersKey is the key of the servers table in ServerFiles.
	ServersKey string
	// Transport is the server entry's "type" value, or "" if the client requires none.
	Transport string
	// UsesCommandArray is true if "command" is one array of the executable and its arguments.
	UsesCommandArray bool
	// ProjectVariable expands to the project directory in server arguments. It may be empty.
	ProjectVariable string
	// ApprovalKey and ApprovalValue, a JSON or TOML literal, are the member of the server entry that lets the server's
	// tools run without a prompt.
	ApprovalKey, ApprovalValue string
	// AllowRule is the item of permissions.allow in Hooks.File that lets the server's tools run without a prompt.
	AllowRule string

	// InstructionFiles lists the files whose text the client adds to the model's context.
	InstructionFiles []string
	// HasInstructionFileSetting is true if context.fileName in the server file overrides InstructionFiles.
	HasInstructionFileSetting bool
	// ShowsServerInstructions is true if the model receives the MCP server's instructions, so that a copy in
	// InstructionFiles would repeat them.
	ShowsServerInstructions bool

	// NextStep describes what the user must still approve in the client.
	NextStep i18n.Message
}

// sharedInstructionFile is the instruction file that several clients read.
const sharedInstructionFile = "AGENTS.md"

// List returns the supported clients.
func List() []Client {
	return []Client{newClaude(), newCodex(), newGemini(), newQwen(), newCursor(), newVSCode(), newOpenCode()}
}

// ListNames returns the names that Parse accepts.
func ListNames() (names []string) {
	for _, c := range List() {
		names = append(names, c.Name)
	}
	return names
}

// Parse returns the client with the given name, ignoring case.
func Parse(name string) (Client, error) {
	clients := List()
	index := slices.IndexFunc(clients, func(c Client) bool { return strings.EqualFold(c.Name, name) })
	if index < 0 {
		return Client{}, i18n.ErrUnknownClient(name, ListNames()).Err()
	}
	return clients[index], nil
}
