//go:build unix

package worktree

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"taskboard/internal/git"
	"taskboard/internal/git/gittest"
)

func TestMain(m *testing.M) {
	gittest.IsolateConfig()
	os.Exit(m.Run())
}

// fixture is a repository with a pool.
type fixture struct {
	*testing.T
	root       string
	repository *Repository
	pool       *Pool
}

// newFixture creates a repository whose first commit has a.txt and the files that setupScript creates.
func newFixture(t *testing.T, setupScript string, options Options) *fixture {
	t.Parallel()
	f := &fixture{T: t, root: t.TempDir()}
	f.runScript(f.root, "git init -q -b main; mkdir .tasks; echo 1 > .tasks/task; seq 9 > a.txt; "+setupScript+"\ngit add -A; git commit -qm Start")
	var err error
	f.repository, err = Discover(t.Context(), f.root, filepath.Join(f.root, ".tasks"))
	f.requireNoError(err)
	f.requireNoError(f.repository.Validate(t.Context(), false))
	options.Dir = t.TempDir()
	f.pool, err = f.repository.NewPool(t.Context(), options)
	f.requireNoError(err)
	return f
}

func (f *fixture) requireNoError(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) runScript(dir, script string) string {
	f.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		f.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.Join(strings.Fields(string(output)), " ")
}

func (f *fixture) expectOutput(script, expected string) {
	f.Helper()
	if got := f.runScript(f.root, script); got != expected {
		f.Errorf("%s printed %q, expected %q", script, got, expected)
	}
}

func (f *fixture) acquireWorktree(key string) *Worktree {
	f.Helper()
	w, err := f.pool.Acquire(f.Context(), key)
	f.requireNoError(err)
	return w
}

// runRound runs script in w as one round of the task's command, and takes a snapshot.
func (f *fixture) runRound(w *Worktree, script string) *Worktree {
	f.Helper()
	f.requireNoError(w.BeginEditing(f.Context()))
	f.runScript(w.Dir(), script)
	_, err := w.Snapshot(f.Context())
	f.requireNoError(err)
	return w
}

func runHooks(dir, input string, args ...string) error {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(input)
	if output, err := cmd.CombinedOutput(); err != nil {
		return &HookError{Output: string(output)}
	}
	return nil
}

func (f *fixture) tryMerge(w *Worktree) error {
	f.Helper()
	tip, err := f.repository.ResolveTip(f.Context())
	f.requireNoError(err)
	f.requireNoError(w.Rebase(f.Context(), tip))
	if err := w.Commit(f.Context(), "#"+w.slot.Key, runHooks); err != nil {
		return err
	}
	if err := w.Merge(f.Context()); err != nil {
		return err
	}
	return w.Finish(f.Context())
}

func (f *fixture) mustMerge(w *Worktree) {
	f.Helper()
	f.requireNoError(f.tryMerge(w))
}

const listCommitFilesScript = "git show --format= --name-only"

func TestParallelChangesBecomeOneCommitEach(t *testing.T) {
	f := newFixture(t, "", Options{})
	firstWorktree := f.runRound(f.acquireWorktree("1"), "sed -i.old s/1/one/ a.txt; rm a.txt.old; git commit -qam x; echo 2 > .tasks/task; touch .tasks/new 'b 中.txt'; git add -A; git commit -qm y")
	secondWorktree := f.runRound(f.acquireWorktree("2"), "sed -i.old s/9/nine/ a.txt; rm a.txt.old")
	unchangedWorktree := f.runRound(f.acquireWorktree("3"), "echo 2 > .tasks/task")
	f.requireNoError(secondWorktree.SaveBranch(t.Context()))
	for _, w := range []*Worktree{firstWorktree, secondWorktree, unchangedWorktree} {
		f.mustMerge(w)
	}
	f.expectOutput("git log --format=%s; git -c core.quotePath=false ls-files; cat a.txt .tasks/task; git branch --format='%(refname:short)'; git status -s",
		"#2 #1 Start .tasks/task a.txt b 中.txt one 2 3 4 5 6 7 8 nine 1 main")
	if w := f.acquireWorktree("4"); w.Root != firstWorktree.Root {
		t.Errorf("%s was not reused", firstWorktree.Root)
	}
	f.pool.Trim(t.Context(), 1)
	f.expectOutput("git worktree list | wc -l", "2")
}

func TestFilesAndDirectoriesReplaceEachOther(t *testing.T) {
	for name, script := range map[string]string{"unstaged": "rm -r", "staged": "git rm -qr"} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "mkdir b; touch b/old", Options{})
			w := f.runRound(f.acquireWorktree("1"), script+" a.txt b; mkdir a.txt; touch a.txt/new b")
			f.mustMerge(f.runRound(w, "touch second"))
			f.expectOutput("git ls-files; git status -s", ".tasks/task a.txt/new b second")
		})
	}
}

func TestCopiedPreparedAndVolatileFilesAreNeverCommitted(t *testing.T) {
	f := newFixture(t, `printf '.env\ndeps/\n*.log\nlocal.json\n' > .gitignore; echo .env > .worktreeinclude; echo key > .env; echo 1 | tee lock client.json local.json`,
		Options{CopiedPaths: []string{"local.json"}, VolatilePaths: []string{"client.json"}})
	prepareCount := 0
	acquirePrepared := func(key string) *Worktree {
		w := f.acquireWorktree(key)
		f.requireNoError(w.Prepare(t.Context(), "install", func() error {
			prepareCount++
			f.runScript(w.Root, "mkdir deps; touch deps/lib generated; echo 2 > lock")
			return nil
		}))
		return w
	}
	w := acquirePrepared("1")
	f.requireNoError(w.BeginEditing(t.Context()))
	f.runScript(w.Root, "cat .env local.json generated; echo '*.log' > .gitignore; echo 2 > client.json; touch result.log; git add -A; git commit -qm all")
	if ignoredPaths, err := w.Snapshot(t.Context()); err != nil || !slices.Equal(ignoredPaths, []string{"result.log"}) {
		t.Errorf("new ignored paths: %v, %v", ignoredPaths, err)
	}
	f.requireNoError(w.Release(t.Context()))
	f.expectOutput(listCommitFilesScript+" taskboard/1", ".gitignore")
	f.mustMerge(acquirePrepared("1"))

	w = acquirePrepared("2")
	w.MarkEdited("client.json")
	f.mustMerge(f.runRound(w, "cat .env deps/lib generated; echo 3 > client.json"))
	f.expectOutput(listCommitFilesScript, "client.json")
	if prepareCount != 1 {
		t.Errorf("prepared %d times", prepareCount)
	}
}

func TestConflictStaysUnresolvedUntilItsPathIsEdited(t *testing.T) {
	const fixtureWithMarkers = `printf '<<<<<<< a\n=======\n>>>>>>> b\n' > markers`
	for name, tc := range map[string]struct{ branch, task, partialFix, fix, expected string }{
		"text":            {"echo x > f", "echo y > f; " + fixtureWithMarkers, "grep -v '^[<>]' f > g; mv g f", "echo xy > f", "xy"},
		"binary":          {`printf 'x\0' > f`, `printf 'y\0' > f`, "touch other", "echo keep-task f > " + ConflictsFileName, "y"},
		"deleted on main": {"rm f", "echo y > f", "true", "echo y > f", "y"},
		"deleted in task": {"echo x > f", "rm f", "true", "echo keep-task f > " + ConflictsFileName, "missing"},
		"keep the branch": {"echo x > f", "echo y > f", "true", "echo keep-branch f > " + ConflictsFileName, "x"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "echo 0 > f", Options{})
			w := f.runRound(f.acquireWorktree("1"), tc.task)
			f.runScript(f.root, tc.branch+"; git commit -qam Branch")
			for _, script := range []string{"true", tc.partialFix, tc.fix} {
				if err := f.tryMerge(w); !errors.Is(err, ErrUnresolved) || !slices.Equal(w.ListConflicts(), []string{"f"}) {
					t.Fatalf("before %q: %v, conflicts %v", script, err, w.ListConflicts())
				}
				f.requireNoError(w.Release(t.Context()))
				w = f.runRound(f.acquireWorktree("1"), script)
			}
			f.mustMerge(w)
			f.expectOutput(`if [ -e f ]; then tr -d '\0' < f; else echo missing; fi; git ls-files '.taskboard*'`, tc.expected)
		})
	}
}

func TestCommitRunsHooksFromIgnoredRelativePath(t *testing.T) {
	f := newFixture(t, `echo .hooks > .gitignore; mkdir .hooks; git config core.hooksPath .hooks
		printf '#!/bin/sh\ngrep -qE "^(feat|Start)" $1 || { echo use feat; exit 1; }' > .hooks/commit-msg
		printf '#!/bin/sh\ngit add -A' > .hooks/pre-commit; chmod +x .hooks/*; echo key > .env; echo .env >> .gitignore`, Options{CopiedPaths: []string{".env"}})
	w := f.runRound(f.acquireWorktree("1"), "touch new; : > .gitignore")
	if err, ok := errors.AsType[*HookError](f.tryMerge(w)); !ok || !strings.Contains(err.Output, "use feat") {
		t.Fatal(err)
	}
	f.mustMerge(f.runRound(w, "echo 'feat: new' > "+MessageFileName))
	f.expectOutput("git show --format=%s --name-only", "feat: new .gitignore new")
}

func TestNestedChangesKeepTheWorktree(t *testing.T) {
	const addSubmoduleScript = "git init -q lib; (cd lib; touch code; git add .; git commit -qm Lib); git submodule -q add https://example.invalid/lib lib"
	for name, script := range map[string]string{
		"submodule":            "cat lib/code; echo x > lib/code",
		"nested repository":    "git init -q app; touch app/code",
		"committed as gitlink": "git init -q app; (cd app; touch code; git add .; git commit -qm App); git add app; git commit -qm App",
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, addSubmoduleScript, Options{})
			w := f.acquireWorktree("1")
			f.requireNoError(w.BeginEditing(t.Context()))
			f.runScript(w.Root, "touch outer; "+script)
			if _, ok := errors.AsType[*NestedChangeError](w.Release(t.Context())); !ok {
				t.Fatal("the change was not reported")
			}
			f.expectOutput(listCommitFilesScript+" taskboard/1", "outer")
			f.pool.Trim(t.Context(), 0)
			if otherWorktree := f.runRound(f.acquireWorktree("2"), "true"); otherWorktree.Root == w.Root {
				t.Error("the worktree was reused")
			}
			f.runScript(w.Root, "test -s lib/code || test -e app/code")
		})
	}
}

func TestMergePreservesUncommittedChanges(t *testing.T) {
	for name, tc := range map[string]struct{ script, undo, expectedReason string }{
		"modified":                     {"git config merge.autoStash true; echo mine >> a.txt", "git checkout a.txt", "a.txt"},
		"staged":                       {"echo mine >> a.txt; git add a.txt", "git reset --hard", "a.txt"},
		"deleted":                      {"rm a.txt", "git checkout a.txt", "a.txt"},
		"new":                          {"echo mine > new", "rm new", "new"},
		"ignored":                      {"echo new > .git/info/exclude; echo mine > new", "rm new", "new"},
		"file in place of a directory": {"echo mine > dir", "rm dir", "dir/new"},
		"in an ignored directory":      {"echo dir > .git/info/exclude; mkdir dir; echo mine | tee dir/new dir/other", "rm dir/new", "dir/new"},
		"unmerged":                     {"echo 1 > b; git add b; git commit -qm b; echo 2 > b; git stash -q; echo 3 > b; git commit -qam b; ! git stash pop", "git reset --hard", " b"},
		"rebase":                       {"GIT_SEQUENCE_EDITOR='echo break >' git rebase -i HEAD", "git rebase --abort", "git rebase"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "", Options{})
			w := f.runRound(f.acquireWorktree("1"), "mkdir dir; echo task | tee a.txt new dir/new")
			const describeCheckoutScript = "git status -s; git rev-parse main; cat * 2>/dev/null || true"
			f.runScript(f.root, tc.script)
			statusBefore := f.runScript(f.root, describeCheckoutScript)
			if err, ok := errors.AsType[*MergeBlockedError](f.tryMerge(w)); !ok || !strings.Contains(err.Error(), tc.expectedReason) {
				t.Fatal(err)
			}
			if err, ok := errors.AsType[*MergeBlockedError](w.CheckMerge(t.Context())); !ok || !strings.Contains(err.Error(), tc.expectedReason) {
				t.Fatal(err)
			}
			f.expectOutput(describeCheckoutScript, statusBefore)
			f.runScript(f.root, tc.undo+"; echo staged > unrelated; git add unrelated")
			f.requireNoError(w.CheckMerge(t.Context()))
			f.mustMerge(w)
			f.expectOutput("cat a.txt; git status -s", "task A unrelated")
		})
	}
}

func TestMergeFollowsARewrittenBranchThatIsNoLongerCheckedOut(t *testing.T) {
	f := newFixture(t, "touch removed", Options{})
	w := f.runRound(f.acquireWorktree("1"), "touch new")
	f.runScript(f.root, "git rm -q removed; git commit -q --amend -m Amended; git switch -qc other")
	f.mustMerge(w)
	f.expectOutput("git ls-tree --name-only main; ls", ".tasks a.txt new a.txt")
}

func TestMergeIsRepeatedIfItMovedAnotherBranch(t *testing.T) {
	// The hook leaves the state that a git switch just before git merge would cause.
	f := newFixture(t, `printf '#!/bin/sh\ngit switch -qc other; git branch -f main ORIG_HEAD' > .git/hooks/post-merge; chmod +x .git/hooks/post-merge`, Options{})
	w := f.runRound(f.acquireWorktree("1"), "touch new")
	if err := f.tryMerge(w); !errors.Is(err, ErrTipMoved) {
		t.Fatalf("got %v, expected ErrTipMoved", err)
	}
	f.mustMerge(w)
	f.expectOutput("git log --format=%s main", "#1 Start")
}

func TestKilledAttemptIsSavedAndContinued(t *testing.T) {
	f := newFixture(t, "", Options{})
	w := f.acquireWorktree("1")
	f.requireNoError(w.BeginEditing(t.Context()))
	f.runScript(w.Root, `echo half > new; touch -t 200001010000 "$(git rev-parse --git-dir)/index.lock"`)
	preview, err := Preview(t.Context(), w.Root)
	f.requireNoError(err)
	if files, _ := preview.ListFiles(t.Context()); !slices.Equal(files, []git.FileStat{{Path: "new", AddedCount: 1}}) {
		t.Errorf("preview: %+v", files)
	}
	f.requireNoError(w.lock.Close())
	f.pool.SaveAbandoned(t.Context())
	f.mustMerge(f.runRound(f.acquireWorktree("2"), "test ! -e new; touch other"))
	f.runScript(f.root, "git switch -q taskboard/1; echo user >> new; git commit -qam Fix; git switch -q main")

	w = f.runRound(f.acquireWorktree("1"), "echo rest >> new")
	tip, _ := f.repository.ResolveTip(t.Context())
	f.requireNoError(w.Rebase(t.Context(), tip))
	err = w.Commit(t.Context(), "Done", runHooks)
	f.requireNoError(errors.Join(err, w.Inspect(t.Context(), func() { f.runScript(w.Root, "cat other new; touch coverage") }), w.Merge(t.Context()), w.lock.Close()))
	tip, _ = f.repository.ResolveTip(t.Context())
	if !f.acquireWorktree("1").IsMerged(t.Context(), tip) {
		t.Error("the merged commit was not recognized")
	}
	f.expectOutput("cat new; ls", "half user rest a.txt new other")
}

func TestValidateErrorIncludesCause(t *testing.T) {
	for script, expected := range map[string]string{
		"git branch taskboard":               "git branch -m taskboard",
		"git switch -q --detach":             "no branch is checked out",
		"echo x | tee a.txt .tasks/task new": "changes to a.txt. Commit",
	} {
		t.Run(expected, func(t *testing.T) {
			f := newFixture(t, "", Options{})
			f.runScript(f.root, script)
			r, err := Discover(t.Context(), f.root, filepath.Join(f.root, ".tasks"))
			f.requireNoError(err)
			if err := r.Validate(t.Context(), false); err == nil || !strings.Contains(err.Error(), expected) {
				t.Error(err)
			}
		})
	}
}

func TestDiscoverReturnsNilWithoutACommit(t *testing.T) {
	f := &fixture{T: t, root: t.TempDir()}
	for _, script := range []string{"true", "git init -q"} {
		f.runScript(f.root, script)
		if r, err := Discover(t.Context(), f.root); r != nil || err != nil {
			t.Errorf("after %s: %v, %v", script, r, err)
		}
	}
}

func TestReusedWorktreeHasOnlyTheTipsFiles(t *testing.T) {
	f := newFixture(t, "", Options{})
	const assertCleanScript = `test -z "$(git status -s)"; test $(git rev-parse HEAD) = $(git rev-parse main); `
	for index, tc := range []struct{ task, branch string }{
		{"touch one", "true"},
		{"git rm -q one", "echo 1 > a.txt; touch two; git add two"},
		{"echo cache > .gitignore; touch cache", "git rm -q .gitignore"},
		{"test ! -e cache; echo 2 > .tasks/task; touch .tasks/new", "true"},
		{"true", "true"},
	} {
		f.mustMerge(f.runRound(f.acquireWorktree(strconv.Itoa(index)), assertCleanScript+tc.task))
		f.runScript(f.root, tc.branch+"; git commit -qam Branch --allow-empty")
	}
	f.expectOutput("git ls-files", ".tasks/task a.txt two")
}

func TestKilledAttemptSurvivesARenamedCheckout(t *testing.T) {
	f := newFixture(t, "", Options{})
	w := f.acquireWorktree("1")
	f.requireNoError(w.BeginEditing(t.Context()))
	f.runScript(w.Root, "echo half > new")
	renamedRoot := f.root + "-renamed"
	f.requireNoError(errors.Join(w.lock.Close(), os.Rename(f.root, renamedRoot)))
	var err error
	f.root = renamedRoot
	f.repository, err = Discover(t.Context(), f.root)
	f.requireNoError(err)
	f.pool, err = f.repository.NewPool(t.Context(), f.pool.Options)
	f.requireNoError(err)
	f.mustMerge(f.runRound(f.acquireWorktree("1"), "echo rest >> new"))
	f.expectOutput("cat new", "half rest")
}

func TestDeletedGitFileLosesNoFilesAndLeavesOuterRepositoryUnchanged(t *testing.T) {
	f := newFixture(t, "", Options{})
	f.runScript(f.pool.Dir, "git init -q") // as when the home directory is a repository
	w := f.acquireWorktree("1")
	f.requireNoError(w.BeginEditing(t.Context()))
	f.runScript(w.Root, "echo task > new; rm .git")
	if err := w.Release(t.Context()); err == nil {
		t.Error("Release returned nil, expected an error")
	}
	if _, err := f.pool.Acquire(t.Context(), "1"); err == nil {
		t.Error("Acquire returned nil, expected an error")
	}
	f.runScript(f.pool.Dir, "test ! -e .git/index")
	f.runScript(w.Root, "test -s new")
}
