// Package agent implements the commands that agents and scripts use to execute a plan.
package agent

import (
	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
)

// Group lists the commands of this package.
var Group = command.Group{
	Title: i18n.AgentCommandsHeading,
	Commands: []func(*command.App) command.Command{
		newApproveCommand,
		newAskCommand,
		newClaimCommand,
		newDiffCommand,
		newHookCommand,
		newMCPCommand,
		newOutputCommand,
		newRejectCommand,
		newRunCommand,
		newSetupCommand,
		newWaitCommand,
	},
}
