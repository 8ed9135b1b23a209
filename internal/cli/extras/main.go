// Extras writes the shell completions and man pages for a release archive. It is a separate program so that taskboard
// does not link the man page generator.
//
// Usage: go run ./internal/cli/extras DIR VERSION
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"

	"github.com/spf13/cobra/doc"

	"taskboard/internal/cli"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: extras DIR VERSION")
	}
	if err := writeExtras(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func writeExtras(dir, version string) error {
	completionsDir := filepath.Join(dir, "completions")
	manDir := filepath.Join(dir, "man")
	if err := errors.Join(os.MkdirAll(completionsDir, 0o777), os.MkdirAll(manDir, 0o777)); err != nil {
		return err
	}
	root := cli.NewRootCommand(version)
	root.DisableAutoGenTag = true
	return errors.Join(
		root.GenBashCompletionFileV2(filepath.Join(completionsDir, "taskboard.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completionsDir, "_taskboard")),
		root.GenFishCompletionFile(filepath.Join(completionsDir, "taskboard.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(completionsDir, "taskboard.ps1")),
		doc.GenManTree(root, &doc.GenManHeader{Source: "taskboard " + root.Version, Manual: "taskboard manual"}, manDir),
	)
}
