package cli_test

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"taskboard/internal/cli"
)

var (
	flagNamePattern   = regexp.MustCompile(`--[a-z][a-z-]*`)
	commandRowPattern = regexp.MustCompile("(?m)^\\| `([a-z]+)([^`]*)` \\|(.*)$")
	flagRowPattern    = regexp.MustCompile("(?m)^\\| `(--[a-z-]+)")
	invocationPattern = regexp.MustCompile(`(?m)(?:^ *|\$\(|&& )taskboard ([^|>&)#\n]*)`)
	shellWordPattern  = regexp.MustCompile(`"[^"]*"|\S+`)
)

func readManual(t *testing.T) string {
	raw, err := os.ReadFile(filepath.Join("..", "..", "docs", "commands.md"))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(raw), "\r\n", "\n")
}

// extractSection returns the text of page between the level-2 heading and the next one.
func extractSection(page, heading string) string {
	_, remainingArgs, _ := strings.Cut(page, "\n## "+heading+"\n")
	text, _, _ := strings.Cut(remainingArgs, "\n## ")
	return text
}

func assertFlagsDocumented(t *testing.T, label string, documented []string, flags *pflag.FlagSet) {
	t.Helper()
	var defined []string
	flags.VisitAll(func(f *pflag.Flag) { defined = append(defined, "--"+f.Name) })
	slices.Sort(documented)
	slices.Sort(defined)
	if !slices.Equal(documented, defined) {
		t.Errorf("%s: the manual has %q, the program %q", label, documented, defined)
	}
}

func TestManualListsEveryCommandAndFlag(t *testing.T) {
	page, root := readManual(t), cli.NewRootCommand("")
	synopsisByName := map[string]string{}
	for _, row := range commandRowPattern.FindAllStringSubmatch(extractSection(page, "Commands"), -1) {
		synopsisByName[row[1]] = row[1] + row[2]
	}
	for _, cmd := range root.Commands() {
		synopsis := synopsisByName[cmd.Name()]
		delete(synopsisByName, cmd.Name())
		if !strings.HasPrefix(synopsis, cmd.Use) {
			t.Errorf("the manual has %q for %q", synopsis, cmd.Use)
		}
		if _, row, hasManyFlags := strings.Cut(page, "| `"+cmd.Name()+" [flags]"); hasManyFlags {
			synopsis, _, _ = strings.Cut(row, "\n")
		}
		assertFlagsDocumented(t, cmd.Name(), flagNamePattern.FindAllString(synopsis, -1), cmd.LocalFlags())
	}
	if len(synopsisByName) > 0 {
		t.Errorf("the manual has commands that do not exist: %q", synopsisByName)
	}
	var globalFlags []string
	for _, row := range flagRowPattern.FindAllStringSubmatch(extractSection(page, "Flags"), -1) {
		globalFlags = append(globalFlags, row[1])
	}
	assertFlagsDocumented(t, "Flags", globalFlags, root.LocalFlags())
}

func TestExamplesAreValidUsage(t *testing.T) {
	examples := []string{cli.NewRootCommand("").Example}
	for i, part := range strings.Split(readManual(t), "```") {
		if i%2 == 1 {
			examples = append(examples, part)
		}
	}
	for _, cmd := range cli.NewRootCommand("").Commands() {
		if cmd.Example == "" && !cmd.HasSubCommands() {
			t.Errorf("%s has no example", cmd.Name())
		}
		examples = append(examples, cmd.Example)
	}
	invocations := invocationPattern.FindAllStringSubmatch(strings.Join(examples, "\n"), -1)
	if len(invocations) < len(examples) {
		t.Errorf("only %d examples were recognised", len(invocations))
	}
	for _, example := range invocations {
		args := shellWordPattern.FindAllString(strings.Split(example[1], ";")[0], -1)
		if err := validateUsage(cli.NewRootCommand(""), args); err != nil {
			t.Errorf("taskboard %s: %v", example[1], err)
		}
	}
}

func validateUsage(root *cobra.Command, args []string) error {
	cmd, remainingArgs, err := root.Find(args)
	if err != nil {
		return err
	}
	if err := cmd.ParseFlags(remainingArgs); err != nil {
		return err
	}
	return cmp.Or(cmd.ValidateArgs(cmd.Flags().Args()), cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
}
