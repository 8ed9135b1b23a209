//go:build unix

package worktree

import (
	"errors"
	"testing"
)

func TestConflictChoiceKeepsRenamedFile(t *testing.T) {
	const editScript, renameScript = "{ echo edited; seq 2 9; } > a.txt", "git mv a.txt b.txt; { echo renamed; seq 2 9; } > b.txt"
	for name, tc := range map[string]struct{ branchScript, taskScript, choice string }{
		"renamed on the branch": {renameScript, editScript, KeepTaskChoice},
		"renamed in the task":   {editScript, renameScript, KeepBranchChoice},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "", Options{})
			w := f.runRound(f.acquireWorktree("1"), tc.taskScript)
			f.runScript(f.root, tc.branchScript+"; git commit -qam Branch")
			if err := f.tryMerge(w); !errors.Is(err, ErrUnresolved) {
				t.Fatalf("got %v, expected ErrUnresolved", err)
			}
			f.mustMerge(f.runRound(w, "echo "+tc.choice+" b.txt > "+ConflictsFileName))
			f.expectOutput("ls; head -1 b.txt", "b.txt edited")
		})
	}
}

func TestUserCommitOnTaskBranchKeepsUnresolvedConflicts(t *testing.T) {
	f := newFixture(t, "echo 0 | tee f g", Options{})
	w := f.runRound(f.acquireWorktree("1"), "echo task | tee f g")
	f.runScript(f.root, "echo branch | tee f g; git commit -qam Branch")
	if err := f.tryMerge(w); !errors.Is(err, ErrUnresolved) {
		t.Fatalf("got %v, expected ErrUnresolved", err)
	}
	f.requireNoError(w.Release(t.Context()))
	f.runScript(f.root, "git switch -q taskboard/1; echo user > f; git commit -qam Fix; git switch -q main")

	w = f.runRound(f.acquireWorktree("1"), "true")
	if err := f.tryMerge(w); !errors.Is(err, ErrUnresolved) {
		t.Fatalf("got %v, expected ErrUnresolved; g on main: %s", err, f.runScript(f.root, "cat g"))
	}
	f.mustMerge(f.runRound(w, "echo resolved > g"))
	f.expectOutput("cat f g", "user resolved")
}

func TestConflictBetweenAFileAndADirectory(t *testing.T) {
	const fileScript, directoryScript = "echo file > f", "mkdir f; echo directory > f/g"
	chooseSide := func(choice string) string {
		return "sed s/unresolved/" + choice + "/ " + ConflictsFileName + " > list; mv list " + ConflictsFileName
	}
	for name, tc := range map[string]struct{ branchScript, taskScript, fixScript, expected string }{
		"the task's file":        {directoryScript, fileScript, chooseSide(KeepTaskChoice), "f file"},
		"the task's directory":   {fileScript, directoryScript, chooseSide(KeepTaskChoice), "f/g directory"},
		"the branch's file":      {fileScript, directoryScript, chooseSide(KeepBranchChoice), "f file"},
		"the branch's directory": {directoryScript, fileScript, chooseSide(KeepBranchChoice), "f/g directory"},
		"both":                   {directoryScript, fileScript, "mv f~* f2", "f/g f2 directory file"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "", Options{})
			w := f.runRound(f.acquireWorktree("1"), tc.taskScript)
			f.runScript(f.root, tc.branchScript+"; git add -A; git commit -qm Branch")
			for _, script := range []string{"touch f~*", tc.fixScript} {
				if err := f.tryMerge(w); !errors.Is(err, ErrUnresolved) {
					t.Fatalf("before %q: got %v, expected ErrUnresolved", script, err)
				}
				f.runRound(w, script)
			}
			f.mustMerge(w)
			f.expectOutput("git ls-files 'f*'; cat $(git ls-files 'f*')", tc.expected)
		})
	}
}
