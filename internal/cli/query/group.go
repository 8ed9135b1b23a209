// Package query implements the commands that display a plan.
package query

import (
	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
)

// Group lists the commands of this package.
var Group = command.Group{
	Title: i18n.QueryCommandsHeading,
	Commands: []func(*command.App) command.Command{
		newDemoCommand,
		newDoctorCommand,
		newGraphCommand,
		newListCommand,
		newLogCommand,
		newPlansCommand,
		newReplayCommand,
		newReportCommand,
		newShowCommand,
		newStatusCommand,
		newTeamCommand,
	},
}
