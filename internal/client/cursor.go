package client

import "taskboard/internal/i18n"

func newCursor() Client {
	return Client{
		Name:    "cursor",
		Title:   "Cursor",
		Program: "cursor",
		Settings: Settings{
			ServerFiles:      []string{".cursor/mcp.json"},
			ServersKey:       "mcpServers",
			ProjectVariable:  "${workspaceFolder}",
			InstructionFiles: []string{sharedInstructionFile},
			NextStep:         i18n.NextStepApproveServer("Cursor"),
		},
	}
}
