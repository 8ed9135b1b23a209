package main

import (
	"strings"
	"testing"

	"taskboard/model"
	"taskboard/store"
)

func TestRunPlanCompletesAllTasks(t *testing.T) {
	var out strings.Builder
	if err := runPlan(t.Context(), t.TempDir(), &out); err != nil {
		t.Fatal(err)
	}
	if expected := "1 done, 2 is ready\n2 done, 3 is ready\n3 done\n"; out.String() != expected {
		t.Errorf("got:\n%swant:\n%s", &out, expected)
	}
}

func TestRunPlanRejectsDirectoryWithUnfinishedTasks(t *testing.T) {
	dir := t.TempDir()
	if _, err := store.Open(dir, store.Options{}).Apply(t.Context(), store.Request{Edit: model.Create{Subject: "Real"}}); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := runPlan(t.Context(), dir, &out); err == nil || out.Len() > 0 {
		t.Errorf("got %v and %q, expected an error", err, &out)
	}
}
