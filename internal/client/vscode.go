package client

import "taskboard/internal/i18n"

func newVSCode() Client {
	return Client{
		Name:    "vscode",
		Title:   "VS Code",
		Program: "code",
		Settings: Settings{
			ServerFiles:      []string{".vscode/mcp.json"},
			ServersKey:       "servers",
			Transport:        "stdio",
			ProjectVariable:  "${workspaceFolder}",
			InstructionFiles: []string{sharedInstructionFile},
			NextStep:         i18n.NextStepApproveServer("VS Code"),
		},
	}
}
