package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWritesCompletionsAndManPages(t *testing.T) {
	dir := t.TempDir()
	if err := writeExtras(dir, "v1.2.3"); err != nil {
		t.Fatal(err)
	}
	for name, expected := range map[string]string{
		"completions/taskboard.bash": "__start_taskboard",
		"completions/_taskboard":     "#compdef taskboard",
		"completions/taskboard.fish": "complete -c taskboard",
		"completions/taskboard.ps1":  "Register-ArgumentCompleter",
		"man/taskboard.1":            "taskboard 1.2.3",
		"man/taskboard-claim.1":      "--wait",
	} {
		if got, err := os.ReadFile(filepath.Join(dir, name)); err != nil || !strings.Contains(string(got), expected) {
			t.Errorf("%s lacks %q (%v)", name, expected, err)
		}
	}
}
