package edit

import (
	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
	"taskboard/model"
)

func newEditCommand(app *command.App) command.Command {
	var amend model.Amend
	cmd := command.Command{
		Use:        "edit ID",
		SuggestFor: []string{"update", "set", "rename"},
		Help:       i18n.EditCommandHelp,
		Example: `  taskboard edit 7 --subject "Rate limit the API" --priority high
  taskboard edit 7 --timeout 30m --retries 2`,
		Flags: []command.Flag{
			{Name: "subject", Value: command.BindOptional(&amend.Subject, command.ParseString), Usage: i18n.EditSubjectFlag},
			{Name: "description", Value: command.BindOptional(&amend.Description, command.ParseString), Usage: i18n.EditDescriptionFlag},
			newPriorityFlag(command.BindOptional(&amend.Priority, model.ParsePriority)),
			{Name: "timeout", Value: command.BindOptional(&amend.Timeout, model.ParseDuration), Usage: i18n.TaskTimeoutFlag},
			{Name: "retries", Value: command.BindOptional(&amend.Retries, command.ParseCount), Usage: i18n.TaskRetriesFlag},
		},
		RequiresOneOf: []string{"subject", "description", "priority", "timeout", "retries"},
		Completer:     app.CompleteOneID(),
	}
	return newSingleTaskEditCommand(app, cmd, func(id model.ID, _ []string) model.Edit {
		amend.ID = id
		return amend
	})
}
