package command

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"taskboard/internal/i18n"
	"taskboard/model"
)

// ParseIDs converts args to task IDs.
func ParseIDs(args []string) []model.ID {
	ids := make([]model.ID, len(args))
	for i, arg := range args {
		ids[i] = model.ID(arg)
	}
	return ids
}

// ParseOptionalID returns args[0] as a task ID, or "" if args is empty.
func ParseOptionalID(args []string) model.ID {
	if len(args) == 0 {
		return ""
	}
	return model.ID(args[0])
}

// validateArguments validates args against the placeholders in cmd.Use.
func validateArguments(cmd *cobra.Command, args []string) error {
	names := parseArgumentNames(cmd.Use)
	if len(args) < len(names) && isOptional(names[0]) && !isOptional(names[len(names)-1]) {
		names = names[1:]
	}
	for i, name := range names {
		isProvided := i < len(args)
		placeholder := strings.Trim(name, "[].")
		switch {
		case !isProvided && !isOptional(name):
			return i18n.ErrPositionalArgumentMissing(placeholder).Err()
		case isProvided && placeholder == "ID" && strings.TrimSpace(args[i]) == "":
			// Reject an empty ID argument, such as an unset shell variable, so that it is not treated as an omitted ID.
			return i18n.ErrIDArgumentEmpty.Err()
		case strings.Contains(name, "..."):
			return nil
		}
	}
	if len(args) > len(names) {
		return i18n.ErrUnexpectedArgument(args[len(names)]).Err()
	}
	return nil
}

// programSeparator, in a Use line, precedes an external command whose flags taskboard does not parse.
const programSeparator = " -- "

func parseArgumentNames(use string) []string {
	if _, program, found := strings.Cut(use, programSeparator); found {
		return strings.Fields(program)
	}
	return strings.Fields(use)[1:]
}

func isOptional(name string) bool { return strings.HasPrefix(name, "[") }

// validateDirectoryArgument distinguishes a DIR argument from a mistyped command. A directory that does not exist yet
// is accepted only if the argument contains a slash, a backslash or a dot.
func validateDirectoryArgument(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	arg := args[0]
	if _, err := os.Stat(arg); err != nil && !strings.ContainsAny(arg, `/\.`) {
		return describeUnknownArgument(root, arg).Err()
	}
	if len(args) > 1 {
		return i18n.ErrArgumentAfterDirectory(args[1]).Err()
	}
	if root.Flags().Changed("dir") || root.Flags().Changed("claude") {
		return i18n.ErrConflictingDirectoryArguments.Err()
	}
	return nil
}

func describeUnknownArgument(root *cobra.Command, arg string) i18n.Message {
	if root.Flags().Changed("claude") {
		return i18n.ErrClaudeFlagSyntax(arg)
	}
	if suggestions := suggestCommands(root, arg); len(suggestions) > 0 {
		return i18n.ErrUnknownCommandWithSuggestions(arg, suggestions)
	}
	return i18n.ErrUnknownCommandOrDirectory(arg)
}

// suggestCommands returns the command names similar to arg. It prefers those with the same first letter, because an
// edit distance of 2 matches many short names.
func suggestCommands(root *cobra.Command, arg string) []string {
	if arg == "" {
		return nil
	}
	suggestions := slices.Compact(root.SuggestionsFor(arg))
	hasDifferentInitial := func(suggestion string) bool { return suggestion[0] != arg[0] }
	if sameInitial := slices.DeleteFunc(slices.Clone(suggestions), hasDifferentInitial); len(sameInitial) > 0 {
		return sameInitial
	}
	return suggestions
}

// localizeFlagError converts a pflag parse error to a message from the i18n catalogue.
func localizeFlagError(cmd *cobra.Command, err error) error {
	if !cmd.HasParent() {
		// Report a mistyped command in preference to its flags, which the root command does not define.
		if argumentErr := validateDirectoryArgument(cmd, cmd.Flags().Args()); argumentErr != nil {
			return argumentErr
		}
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		cause := invalid.Unwrap()
		if invalid.GetFlag().Value.Type() == "bool" {
			cause = i18n.ErrFlagNotBoolean.Err()
		}
		return i18n.ErrInvalidFlagValue(invalid.GetValue(), invalid.GetFlag().Name, cause).Err()
	}
	if missingValue, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return i18n.ErrFlagValueMissing(missingValue.GetFlag().Name).Err()
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		if shorthands := unknown.GetSpecifiedShortnames(); shorthands != "" {
			return i18n.ErrUnknownShortFlag(shorthands).Err()
		}
		return i18n.ErrUnknownFlag(unknown.GetSpecifiedName()).Err()
	}
	if malformed, ok := errors.AsType[*pflag.InvalidSyntaxError](err); ok {
		return i18n.ErrMalformedFlag(malformed.GetSpecifiedFlag()).Err()
	}
	return err
}
