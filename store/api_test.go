package store

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// clientProgram names the public API's types from another module, where internal packages cannot be imported.
const clientProgram = `package main

import (
	"fmt"

	"taskboard/model"
	"taskboard/store"
)

func describe(receipt store.Receipt) model.Message { return receipt.Report }

func main() {
	outcome, err := model.Plan(model.Context{}, model.Create{Subject: "Schema"})
	fmt.Println(outcome.Task, err)
	outcome, _ = model.Plan(model.Context{AllocateID: func() (model.ID, model.Message) {
		return "db", model.NewMessage("custom")
	}}, model.Create{Subject: "Schema"})
	fmt.Println(outcome.Task, outcome.Notes[0].Localize(model.Chinese))
	_, err = model.Plan(model.Context{}, model.Release{ID: "7"})
	_, isLocalized := err.(model.LocalizedError)
	fmt.Println(isLocalized, describe(store.Receipt{}).IsZero())
}
`

func TestPublicAPIWorksFromAnotherModule(t *testing.T) {
	t.Parallel()
	moduleRoot, err := filepath.Abs("..")
	requireNoError(t, err)
	dir := t.TempDir()
	fileSet{
		"main.go": clientProgram,
		"go.mod":  "module client\n\ngo 1.26.8\n",
		"go.work": "go 1.26.8\n\nuse .\nuse \"" + filepath.ToSlash(moduleRoot) + "\"\n",
	}.writeTo(t, dir)
	cmd := exec.Command("go", "run", ".")
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if got, expected := strings.TrimSpace(string(output)), "1 <nil>\ndb custom\ntrue true"; err != nil || got != expected {
		t.Fatalf("got %q (%v), expected %q", got, err, expected)
	}
}
