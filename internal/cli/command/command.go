package command

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"taskboard/internal/i18n"
)

// Command declares a command.
type Command struct {
	// Use is the command name and its argument placeholders, against which arguments are validated: [X] is optional and
	// X... repeats.
	Use     string
	Aliases []string
	// SuggestFor lists unknown command names for which this command is suggested.
	SuggestFor []string
	Help       i18n.CommandHelp
	Example    string
	Flags      []Flag
	// RequiresOneOf names flags of which at least one must be given.
	RequiresOneOf []string
	// Conflicts are sets of flags of which at most one may be given.
	Conflicts [][]string
	// Completer returns completions for the next argument. CompletesFiles uses the shell's file completion instead.
	Completer      Completer
	CompletesFiles bool
	Run            func(ctx context.Context, args []string) error
}

// Group is a set of commands listed under one heading in the help.
type Group struct {
	Title    i18n.Message
	Commands []func(*App) Command
}

// BuildTree builds the cobra command tree from root, whose one argument is a directory, and groups. Every command
// inherits globalFlags and root.Conflicts. If onlyName is the name of a command, no other subcommand is built.
func (a *App) BuildTree(root Command, globalFlags []Flag, onlyName string, groups ...Group) *cobra.Command {
	tree := a.newCobraCommand(root)
	tree.Version = a.Version
	tree.Args = validateDirectoryArgument
	tree.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	tree.SilenceErrors = true
	tree.SilenceUsage = true
	tree.SuggestionsMinimumDistance = 2
	tree.SetFlagErrorFunc(localizeFlagError)
	tree.SetUsageFunc(a.printUsage)
	tree.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error { return root.validateFlags(cmd) }
	a.addFlags(tree, tree.PersistentFlags(), globalFlags)
	root.markFlagGroups(tree)

	if spec, found := a.findCommand(onlyName, groups); found {
		a.addSubcommand(tree, spec)
		tree.CompletionOptions.DisableDefaultCmd = true
		return tree
	}
	for _, group := range groups {
		title := group.Title.Localize(a.Language)
		tree.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, newCommand := range group.Commands {
			a.addSubcommand(tree, newCommand(a)).GroupID = title
		}
	}
	a.addCompletionCommand(tree)
	a.setHelp(tree)
	return tree
}

func (a *App) findCommand(name string, groups []Group) (Command, bool) {
	if name == "" {
		return Command{}, false
	}
	for _, group := range groups {
		for _, newCommand := range group.Commands {
			spec := newCommand(a)
			if commandName, _, _ := strings.Cut(spec.Use, " "); commandName == name {
				return spec, true
			}
		}
	}
	return Command{}, false
}

func (a *App) addSubcommand(tree *cobra.Command, spec Command) *cobra.Command {
	cmd := a.newCobraCommand(spec)
	spec.markFlagGroups(cmd)
	tree.AddCommand(cmd)
	return cmd
}

func (a *App) newCobraCommand(c Command) *cobra.Command {
	cmd := &cobra.Command{
		Use:               c.Use,
		Aliases:           c.Aliases,
		SuggestFor:        c.SuggestFor,
		Short:             c.Help.Short.Localize(a.Language),
		Long:              c.Help.Long.Localize(a.Language),
		Example:           c.Example,
		Args:              validateArguments,
		ValidArgsFunction: c.Completer.completeForCobra,
		PreRunE:           func(cmd *cobra.Command, _ []string) error { return c.validateFlags(cmd) },
		RunE:              func(cmd *cobra.Command, args []string) error { return wrapWithExitStatus(c.Run(cmd.Context(), args)) },
	}
	if strings.Contains(c.Use, programSeparator) {
		cmd.Flags().SetInterspersed(false)
		cmd.DisableFlagsInUseLine = true
	}
	if c.CompletesFiles {
		cmd.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	}
	a.addFlags(cmd, cmd.Flags(), c.Flags)
	return cmd
}

// markFlagGroups registers RequiresOneOf and Conflicts with cobra, so that completion offers required flags and hides
// conflicting ones.
func (c Command) markFlagGroups(cmd *cobra.Command) {
	if len(c.RequiresOneOf) > 0 {
		cmd.MarkFlagsOneRequired(c.RequiresOneOf...)
	}
	for _, names := range c.Conflicts {
		cmd.MarkFlagsMutuallyExclusive(names...)
	}
}

// validateFlags checks required and conflicting flags. It runs before cobra's checks, whose errors are not localized.
func (c Command) validateFlags(cmd *cobra.Command) error {
	isUnset := func(name string) bool { return !cmd.Flags().Changed(name) }
	filterSetFlags := func(names []string) []string { return slices.DeleteFunc(slices.Clone(names), isUnset) }
	for _, flag := range c.Flags {
		if flag.IsRequired && isUnset(flag.Name) {
			return i18n.ErrFlagRequired(flag.Name).Err()
		}
	}
	if len(c.RequiresOneOf) > 0 && len(filterSetFlags(c.RequiresOneOf)) == 0 {
		return i18n.ErrOneFlagRequired(c.RequiresOneOf).Err()
	}
	for _, names := range c.Conflicts {
		if conflicting := filterSetFlags(names); len(conflicting) > 1 {
			slices.Sort(conflicting)
			return i18n.ErrMutuallyExclusiveFlags(names, conflicting).Err()
		}
	}
	return nil
}
