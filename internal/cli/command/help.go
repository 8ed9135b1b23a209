package command

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"taskboard/internal/i18n"
	"taskboard/internal/text"
)

// printUsage prints the part of cmd's help that follows the description. It replaces cobra's usage function, whose
// headings are not localized.
func (a *App) printUsage(cmd *cobra.Command) error {
	a.localizeBuiltInFlags(cmd)
	var sections []string
	addSection := func(title, body string) {
		if body != "" {
			sections = append(sections, title+"\n"+strings.TrimRight(body, "\n "))
		}
	}
	addSection(i18n.UsageHeading.Localize(a.Language), formatUsageLines(cmd))
	if len(cmd.Aliases) > 0 {
		addSection(i18n.AliasesHeading.Localize(a.Language), "  "+cmd.NameAndAliases())
	}
	addSection(i18n.ExamplesHeading.Localize(a.Language), cmd.Example)
	ungroupedHeading := i18n.CommandsHeading
	for _, group := range cmd.Groups() {
		addSection(group.Title, formatCommandList(cmd, group.ID))
		ungroupedHeading = i18n.OtherCommandsHeading
	}
	addSection(ungroupedHeading.Localize(a.Language), formatCommandList(cmd, ""))
	addSection(i18n.FlagsHeading.Localize(a.Language), cmd.LocalFlags().FlagUsages())
	if cmd.HasParent() {
		sections = append(sections, i18n.GlobalFlagsFooter.Localize(a.Language))
	}
	if cmd.HasAvailableSubCommands() {
		sections = append(sections, i18n.SubcommandHelpFooter(cmd.CommandPath()).Localize(a.Language))
	}
	_, err := io.WriteString(cmd.OutOrStderr(), strings.Join(sections, "\n\n")+"\n")
	return err
}

// printOverview prints the short help of root: an introduction, followed by the command names of each group.
func (a *App) printOverview(root *cobra.Command) {
	const lineWidth, indent = 76, "\n  "
	overview := i18n.OverviewIntroduction.Localize(a.Language) + "\n"
	for _, group := range root.Groups() {
		var names []string
		for _, cmd := range root.Commands() {
			if cmd.GroupID == group.ID && !cmd.Hidden {
				names = append(names, cmd.Name())
			}
		}
		overview += "\n" + group.Title
		nameList := strings.Join(names, ", ")
		for start, end := range text.WrapParagraph(nameList, lineWidth) {
			overview += indent + nameList[start:end]
		}
	}
	_, _ = fmt.Fprintf(root.OutOrStdout(), "%s\n\n%s\n", overview, i18n.OverviewFooter.Localize(a.Language))
}

// setHelp makes --help print the overview for root, and adds the help command, which prints the full help.
func (a *App) setHelp(root *cobra.Command) {
	printFullHelp := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		if cmd == root {
			a.printOverview(root)
		} else {
			printFullHelp(cmd, args)
		}
	})
	root.SetHelpCommand(a.newHelpCommand(root, printFullHelp))
}

// localizeBuiltInFlags translates the usage text of the flags that cobra adds at startup.
func (a *App) localizeBuiltInFlags(cmd *cobra.Command) {
	if helpFlag := cmd.Flags().Lookup("help"); helpFlag != nil {
		helpFlag.Usage = i18n.HelpFlag(cmd.Name()).Localize(a.Language)
	}
	if versionFlag := cmd.Flags().Lookup("version"); versionFlag != nil {
		versionFlag.Usage = i18n.VersionFlag.Localize(a.Language)
	}
	if noDescriptionsFlag := cmd.Flags().Lookup("no-descriptions"); noDescriptionsFlag != nil {
		noDescriptionsFlag.Usage = i18n.NoDescriptionsFlag.Localize(a.Language)
	}
}

// newHelpCommand returns a localized replacement for cobra's help command.
func (a *App) newHelpCommand(root *cobra.Command, printHelp func(*cobra.Command, []string)) *cobra.Command {
	return a.newCobraCommand(Command{
		Use:     "help [COMMAND...]",
		Help:    i18n.HelpCommandHelp,
		Example: "  taskboard help claim",
		Completer: CompleteByPosition(func(_ []string, prefix string) (completions []string) {
			for _, cmd := range root.Commands() {
				if !cmd.Hidden && strings.HasPrefix(cmd.Name(), prefix) {
					completions = append(completions, cobra.CompletionWithDesc(cmd.Name(), cmd.Short))
				}
			}
			return completions
		}),
		Run: func(_ context.Context, args []string) error {
			cmd, remainingArgs, err := root.Find(args)
			if err != nil || cmd == root && len(remainingArgs) > 0 {
				return NewUsageError(i18n.ErrUnknownHelpTopic(args[0]))
			}
			cmd.InitDefaultHelpFlag()
			cmd.InitDefaultVersionFlag()
			printHelp(cmd, nil)
			return nil
		},
	})
}

func formatUsageLines(cmd *cobra.Command) string {
	lines := "  " + cmd.UseLine()
	if cmd.HasAvailableSubCommands() {
		lines += "\n  " + cmd.CommandPath() + " [command]"
	}
	return lines
}

func formatCommandList(parent *cobra.Command, groupID string) string {
	var lines strings.Builder
	for _, cmd := range parent.Commands() {
		if cmd.GroupID == groupID && !cmd.Hidden {
			fmt.Fprintf(&lines, "  %-*s %s\n", cmd.NamePadding(), cmd.Name(), cmd.Short)
		}
	}
	return lines.String()
}

func findSubcommand(parent *cobra.Command, name string) *cobra.Command {
	for _, cmd := range parent.Commands() {
		if cmd.Name() == name {
			return cmd
		}
	}
	return nil
}

func (a *App) addCompletionCommand(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	completion := findSubcommand(root, "completion")
	completion.Short = i18n.CompletionCommandHelp.Short.Localize(a.Language)
	completion.Long = i18n.CompletionCommandHelp.Long.Localize(a.Language)
	for _, shell := range completion.Commands() {
		shell.Short = i18n.CompletionShellShortHelp(shell.Name()).Localize(a.Language)
		shell.Long = i18n.CompletionShellLongHelp(shell.Name(), formatCompletionLoadCommand(shell.Name())).Localize(a.Language)
	}
	// Without a shell name, cobra would print help and exit with status 0, and the shell would evaluate the help text.
	completion.RunE = func(*cobra.Command, []string) error { return i18n.ErrShellRequired.Err() }
	completion.Args = nil
}

func formatCompletionLoadCommand(shell string) string {
	generateCommand := "taskboard completion " + shell
	switch shell {
	case "zsh":
		return "autoload -U compinit; compinit; source <(" + generateCommand + ")"
	case "fish":
		return generateCommand + " | source"
	case "powershell":
		return generateCommand + " | Out-String | Invoke-Expression"
	}
	return `eval "$(` + generateCommand + `)"`
}
