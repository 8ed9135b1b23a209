package fakeagent

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	panicOnError(err)
	return value
}

func panicOnError(err error) {
	if err != nil {
		panic(err)
	}
}

func mustReadTask(a *Agent, id string) Task { return must(a.readTask(a.getFileName(id))) }

// replaceInFile replaces oldText with newText in the file of task id by an atomic rename, as taskboard does.
func replaceInFile(a *Agent, id, oldText, newText string) {
	path := filepath.Join(a.dir, a.getFileName(id))
	edited := strings.Replace(string(must(os.ReadFile(path))), oldText, newText, 1)
	panicOnError(os.WriteFile(path+".tmp", []byte(edited), 0o600))
	panicOnError(os.Rename(path+".tmp", path))
}

func TestEachFormatCompletesDependencyChain(t *testing.T) {
	for format, emptyOwnerJSON := range map[Format]string{Numbered: `""`, Timestamp: "null", Hex: "null", List: ""} {
		t.Run(string(format), func(t *testing.T) {
			a := New(filepath.Join(t.TempDir(), ".tasks"), format, "ada")
			firstID := must(a.CreateTask("first"))
			secondID := must(a.CreateTask("second", firstID))
			if got := string(mustReadTask(a, firstID).rawFields["owner"]); got != emptyOwnerJSON {
				t.Errorf("empty owner is encoded as %q, expected %q", got, emptyOwnerJSON)
			}
			claims := []string{must(a.ClaimTask()), must(a.ClaimTask())}
			panicOnError(a.CompleteTask(firstID))
			claims = append(claims, must(a.ClaimTask()))
			if expected := []string{firstID, "", secondID}; !slices.Equal(claims, expected) {
				t.Errorf("claimed %q, expected %q", claims, expected)
			}
			got := mustReadTask(a, secondID)
			if isBlockerRemoved := len(got.BlockedBy) == 0; isBlockerRemoved != (format == Numbered) || got.Owner != "ada" || got.Status != InProgress {
				t.Errorf("the dependent ended as %+v", got)
			}
			if isInBlocks := slices.Contains(mustReadTask(a, firstID).Blocks, secondID); isInBlocks != a.maintainsBlocksField() {
				t.Errorf("blocks contains the dependent: %v", isInBlocks)
			}
		})
	}
}

func TestOnlyNumberedFormatAcceptsNonstandardKeys(t *testing.T) {
	for format := range keyOrderByFormat {
		for _, edit := range [][2]string{{"{", `{"colour": 1,`}, {`"description": "",`, ""}, {`"blockedBy": []`, `"blockedBy": null`}} {
			a := New(t.TempDir(), format, "ada")
			replaceInFile(a, must(a.CreateTask("task")), edit[0], edit[1])
			if _, err := a.ListTasks(); (err == nil) != (format == Numbered) {
				t.Errorf("%s after %q: error is %v", format, edit, err)
			}
		}
	}
}

func TestHexAgentSkipsTaskWithEmptyStringOwner(t *testing.T) {
	a := New(t.TempDir(), Hex, "ada")
	replaceInFile(a, must(a.CreateTask("task")), "null", `""`)
	if id := must(a.ClaimTask()); id != "" {
		t.Errorf("claimed %s", id)
	}
}

func TestOnlySafeModePreservesConcurrentEdits(t *testing.T) {
	for _, safeMode := range []bool{false, true} {
		dir := t.TempDir()
		a := New(dir, Numbered, "ada")
		a.SafeMode = safeMode
		otherID := must(New(dir, Numbered, "bo").CreateTask("theirs"))
		id := must(a.CreateTask("ours"))
		if (id != otherID) != safeMode {
			t.Errorf("SafeMode %v: allocated id %s, other agent allocated %s", safeMode, id, otherID)
		}
		isEdited := false
		must(a.UpdateTask(id, func(task *Task) bool {
			if !isEdited {
				isEdited = true
				replaceInFile(a, id, `"ours"`, `"edited", "note": 1`)
			}
			task.Status = InProgress
			return true
		}))
		got := mustReadTask(a, id)
		if isEditPreserved := got.Subject == "edited" && got.rawFields["note"] != nil; isEditPreserved != safeMode || got.Status != InProgress {
			t.Errorf("SafeMode %v: ended as %+v", safeMode, got)
		}
	}
}

func TestCachedWriterRevertsEdits(t *testing.T) {
	a := New(t.TempDir(), Numbered, "ada")
	firstID := must(a.CreateTask("first"))
	secondID := must(a.CreateTask("second", firstID))
	cached := must(LoadCachedWriter(a.dir))
	replaceInFile(a, secondID, `"owner": ""`, `"owner": "dana"`)
	panicOnError(cached.SetStatus(firstID, Completed))
	if got := mustReadTask(a, secondID); got.Owner != "" || len(got.BlockedBy) > 0 || mustReadTask(a, firstID).Status != Completed {
		t.Errorf("the dependent ended as %+v", got)
	}
	if cached.SetStatus("9", Pending) == nil {
		t.Error("saved a task that it never loaded")
	}
}
