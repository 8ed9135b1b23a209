// Package edit implements the commands that modify a plan.
package edit

import (
	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
)

// Group lists the commands of this package.
var Group = command.Group{
	Title: i18n.EditCommandsHeading,
	Commands: []func(*command.App) command.Command{
		newAddCommand,
		newAnswerCommand,
		newAssignCommand,
		newBlockCommand,
		newCancelCommand,
		newDoneCommand,
		newEditCommand,
		newFailCommand,
		newHoldCommand,
		newImportCommand,
		newNoteCommand,
		newReleaseCommand,
		newReopenCommand,
		newRestoreCommand,
		newResumeCommand,
		newRemoveCommand,
		newSayCommand,
		newStartCommand,
		newUnblockCommand,
		newUndoCommand,
	},
}
