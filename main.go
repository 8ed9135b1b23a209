// Taskboard is a terminal board for the task files that coding agents keep.
package main

import (
	"os"

	"taskboard/internal/cli"
)

// version is set at release by -ldflags "-X main.version=...".
var version string

func main() { os.Exit(cli.Main(version)) }
