package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/model/check"
	"taskboard/store/format"
	"taskboard/store/internal/sidecar"
)

// crashScenario sets up st and returns the edit to interrupt.
type crashScenario func(t testingT, st *Store) model.Edit

// userDecisionPrefix marks a scenario whose complete result has a problem that only the user can resolve.
const userDecisionPrefix = "(user decision) "

func (s formatFixture) buildCrashScenarios() map[string]crashScenario {
	a, b, c := s.ids[0], s.ids[1], s.ids[2]
	withSetup := func(setup, edit model.Edit) crashScenario {
		return func(t testingT, st *Store) model.Edit { mustApply(t, st, setup); return edit }
	}
	withUndo := func(edit model.Edit) crashScenario {
		return func(t testingT, st *Store) model.Edit { return model.Revert{Outcome: mustApply(t, st, edit).Outcome} }
	}
	addSecondDependent := model.Block{ID: c, Blockers: []model.ID{a}}
	scenarioByName := map[string]crashScenario{
		"create":                      withSetup(addSecondDependent, model.Create{Subject: "New", BlockedBy: []model.ID{a, b}, Priority: model.High}),
		"done, two":                   withSetup(addSecondDependent, newCompleteEdit(a)),
		"reopen, two":                 withSetup(model.Sequence{addSecondDependent, newCompleteEdit(a)}, newReopenEdit(a)),
		"delete, two":                 withSetup(addSecondDependent, model.Delete{ID: a}),
		"undo done":                   withUndo(newCompleteEdit(a)),
		"undo delete":                 withUndo(model.Delete{ID: a}),
		"undo create":                 withUndo(model.Create{Subject: "New", BlockedBy: []model.ID{a}}),
		"undo unblock":                withUndo(model.Unblock{ID: b}),
		"undo reconnect":              withUndo(model.Cancel{ID: a, Dependents: model.Reconnect}),
		"undo drop branch":            withUndo(model.Delete{ID: a, Dependents: model.Cascade}),
		"hold, two":                   withSetup(model.Assign{ID: c, Owner: "ana"}, model.Sequence{model.Hold{ID: b}, model.Hold{ID: c}}),
		"resume, two":                 withSetup(model.Sequence{model.Assign{ID: c, Owner: "ana"}, model.Hold{ID: b}, model.Hold{ID: c}}, model.Sequence{model.Resume{ID: b}, model.Resume{ID: c}}),
		"hold":                        withSetup(addSecondDependent, model.Hold{ID: a}),
		"resume":                      withSetup(model.Hold{ID: c}, model.Resume{ID: c}),
		userDecisionPrefix + "fail":   withSetup(addSecondDependent, model.Fail{ID: a, Reason: "Broke"}),
		userDecisionPrefix + "cancel": withSetup(addSecondDependent, model.Cancel{ID: a}),
		"insert":                      withSetup(addSecondDependent, model.Create{Subject: "New", BlockedBy: []model.ID{a}, Blocks: []model.ID{b, c}}),
		"reconnect":                   withSetup(model.Block{ID: c, Blockers: []model.ID{b}}, model.Delete{ID: b, Dependents: model.Reconnect}),
		"drop branch":                 withSetup(addSecondDependent, model.Delete{ID: a, Dependents: model.Cascade}),
		"import": withSetup(addSecondDependent, model.Import{
			{Key: "last", Create: model.Create{Subject: "Last", BlockedBy: []model.ID{"first"}}},
			{Key: "first", Create: model.Create{Subject: "First", BlockedBy: []model.ID{b}}},
		}),
	}
	for _, e := range s.buildEditCases() {
		scenarioByName[e.name] = func(testingT, *Store) model.Edit { return e.edit }
	}
	return scenarioByName
}

// listReadySubjects returns the subjects of the ready tasks.
func listReadySubjects(snapshot Snapshot) (subjects []string) {
	for _, n := range snapshot.Graph.Nodes() {
		if n.IsReady() {
			subjects = append(subjects, n.Task.Subject)
		}
	}
	return subjects
}

// formatPlan formats the task fields that agents use, excluding IDs, which may be random.
func formatPlan(snapshot Snapshot) string {
	var lines []string
	for _, n := range snapshot.Graph.Nodes() {
		var blockers []string
		for _, id := range n.Task.BlockedBy {
			blockers = append(blockers, cmp.Or(snapshot.Graph.Task(id), &model.Task{Subject: string(id)}).Subject)
		}
		body, notes := model.SplitNotes(n.Task.Description)
		lines = append(lines, fmt.Sprintln(n.Task.Subject, body, len(notes), n.Task.Status, n.Task.Owner, blockers))
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

func findProblems(snapshot Snapshot) []check.Problem {
	return check.New(snapshot.Graph, snapshot.Format.Rules()).FindProblems(snapshot.BuildCheckInput(nil, time.Now()))
}

// assertRecoverable checks that dir, where an edit from before to after was interrupted, is consistent and repairable.
func assertRecoverable(t *testing.T, label, dir string, before, after Snapshot) {
	t.Helper()
	interrupted := loadSnapshot(t, dir)
	assertEqual(t, label+": file errors", fmt.Sprint(interrupted.FileErrors), "[]")
	for _, subject := range listReadySubjects(interrupted) {
		assertEqual(t, label+": "+subject+" is ready before or after the edit", slices.Contains(listReadySubjects(before), subject) || slices.Contains(listReadySubjects(after), subject), true)
	}
	for name := range readFiles(t, dir) {
		assertEqual(t, label+": "+name+" is a task", format.IsTaskFileName(name), true)
	}
	st := Open(dir, Options{})
	hadRecord := st.HasInterruptedEdit(t.Context())
	_, err := st.RecoverInterruptedEdit(t.Context())
	requireNoError(t, err)
	if names, _ := safefile.ReadNames(dir); hadRecord {
		assertEqual(t, label+": recovery leaves a temporary file", slices.ContainsFunc(names, safefile.IsTempFile), false)
	}
	repaired := loadSnapshot(t, dir)
	if !strings.Contains(label, userDecisionPrefix) {
		assertEqual(t, label+": remaining problems", fmt.Sprint(findProblems(repaired)), "[]")
	}
	if got := formatPlan(repaired); got != formatPlan(before) && got != formatPlan(after) {
		t.Fatalf("%s: plan matches neither the before nor the after state:\n%s", label, got)
	}
	mustApply(t, st, model.Create{Subject: "Next"})
	_, err = st.RemoveStaleFiles(t.Context())
	requireNoError(t, err)
	names, err := safefile.ReadNames(dir)
	requireNoError(t, err)
	for _, name := range names {
		assertEqual(t, label+": "+name+" is an expected file", format.IsTaskFileName(name) || slices.Contains([]string{sidecar.FileName, ".taskboard.lock", ".highwatermark", format.LockFileName}, name), true)
	}
}

// copyCrashState copies dir in the state that a crash at this point would leave, and returns the copy's path.
func copyCrashState(t *testing.T, dir string) string {
	t.Helper()
	copyDir := t.TempDir()
	requireNoError(t, os.CopyFS(copyDir, os.DirFS(dir)))
	names, _ := safefile.ReadNames(copyDir)
	for _, name := range names {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil {
			requireNoError(t, os.Chtimes(filepath.Join(copyDir, name), time.Time{}, info.ModTime()))
		}
	}
	locks, _ := filepath.Glob(filepath.Join(copyDir, "*"+".lock"))
	for _, lock := range slices.DeleteFunc(locks, func(path string) bool { return !safefile.IsDir(path) }) {
		info, err := os.Stat(filepath.Join(dir, filepath.Base(lock)))
		requireNoError(t, err)
		requireNoError(t, os.Chmod(lock, info.Mode()))
		if runtime.GOOS == "windows" {
			backdateFile(t, lock) // on Windows, an abandoned lock is detected only by its age
		}
	}
	return copyDir
}

func TestEditRecoversFromCrashOrErrorAtEveryFileOperation(t *testing.T) {
	overrideVariable(t, &safefile.BeforeOp, safefile.BeforeOp)
	originalHook, crashPointCount := safefile.BeforeOp, 0
	injectedErrors := []error{syscall.ENOSPC, syscall.EROFS, syscall.EACCES, syscall.EIO}
	forEachFormat(t, func(t *testing.T, s formatFixture) {
		for name, prepare := range s.buildCrashScenarios() {
			st := Open(s.loadFiles(t).writeTempDir(t), Options{})
			edit := prepare(t, st)
			initialDir := copyCrashState(t, st.Dir())
			var ops, crashDirs []string
			safefile.BeforeOp = func(op, path string) error {
				ops, crashDirs = append(ops, name+" at "+op+" "+filepath.Base(path)), append(crashDirs, copyCrashState(t, st.Dir()))
				return nil
			}
			mustApply(t, st, edit)
			safefile.BeforeOp = originalHook
			before, after := loadSnapshot(t, initialDir), loadSnapshot(t, st.Dir())
			for i, label := range ops {
				crashPointCount++
				assertRecoverable(t, "stop "+label, crashDirs[i], before, after)

				dir, opCount, injectedErr := copyCrashState(t, initialDir), 0, injectedErrors[crashPointCount%len(injectedErrors)]
				safefile.BeforeOp = func(string, string) error {
					if opCount++; opCount > i {
						return injectedErr
					}
					return nil
				}
				receipt, err := tryApply(Open(dir, Options{}), edit)
				if safefile.BeforeOp = originalHook; err == nil {
					assertEqual(t, label+": plan after success", formatPlan(loadSnapshot(t, dir)), formatPlan(after))
				} else if assertErrorContains(t, err, "cannot ", injectedErr.Error()); len(receipt.Steps) == 0 {
					assertFiles(t, dir, readFiles(t, initialDir))
				}
				assertRecoverable(t, "fail "+label, dir, before, after)
			}
		}
	})
	t.Logf("injected crashes and errors at %d points", crashPointCount)
}

func TestApplyIgnoresCancellationAfterFirstWrite(t *testing.T) {
	dir, written := buildChain(2).writeTempDir(t), false
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	overrideVariable(t, &safefile.BeforeOp, func(op, path string) error {
		if changesTaskFile(op, path, 1) && !written {
			written = true
			cancel()
			writeTask(t, dir, 2, model.InProgress, 1)
		}
		return nil
	})
	_, err := Open(dir, Options{}).Apply(ctx, Request{Edit: newCompleteEdit("1")})
	requireNoError(t, err)
	assertEqual(t, "2", readFiles(t, dir)[formatNumberedName(2)], formatNumberedTask(2, model.InProgress))
}

func TestInterruptedReopenCanBeRetried(t *testing.T) {
	dir := buildChain(2).writeTempDir(t)
	mustApply(t, Open(dir, Options{}), newCompleteEdit("1"))
	var crashDir string
	overrideVariable(t, &safefile.BeforeOp, func(op, path string) error {
		if crashDir == "" && changesTaskFile(op, path, 2) {
			crashDir = copyCrashState(t, dir)
		}
		return nil
	})
	mustApply(t, Open(dir, Options{}), newReopenEdit("1"))
	assertEqual(t, "removed blockers after the complete edit", len(loadSnapshot(t, dir).Graph.Task("2").RemovedBlockers), 0)
	mustApply(t, Open(crashDir, Options{}), newReopenEdit("1"))
	assertFiles(t, crashDir, buildChain(2))
}

func TestApplyPreservesConcurrentAgentWrite(t *testing.T) {
	addDescription := func(contents string) string { return strings.Replace(contents, `""`, `"the agent's"`, 1) }
	for _, useExchange := range []bool{true, false} {
		for _, name := range []string{formatNumberedName(1), formatNumberedName(2)} {
			for _, conflictOp := range []string{"create", "write", "sync", "exchange"} {
				if conflictOp == "exchange" && (!useExchange || !canExchange) {
					continue // without an atomic exchange, this race window cannot be closed
				}
				dir, written := buildChain(2).writeTempDir(t), false
				overrideVariable(t, &safefile.BeforeOp, func(op, path string) error {
					if op == conflictOp && filepath.Base(path) == name && !written {
						written = true
						fileSet{"agent.tmp": addDescription(buildChain(2)[name])}.writeTo(t, dir)
						requireNoError(t, os.Rename(filepath.Join(dir, "agent.tmp"), path))
					}
					if op == "exchange" && !useExchange {
						return errors.ErrUnsupported
					}
					return nil
				})
				mustApply(t, Open(dir, Options{}), newCompleteEdit("1"))
				expectedFiles := fileSet{formatNumberedName(1): formatNumberedTask(1, model.Completed), formatNumberedName(2): formatNumberedTask(2, model.Pending)}
				expectedFiles[name] = addDescription(expectedFiles[name])
				assertFiles(t, dir, expectedFiles)
			}
		}
	}
}

const canExchange = runtime.GOOS == "linux" || runtime.GOOS == "darwin"

func TestCreateDoesNotOverwriteAgentFile(t *testing.T) {
	listFiles := formatFixtures[3].loadFiles(t)
	dir, agentFiles := listFiles.writeTempDir(t), fileSet{"4.json": `{"id":"4","subject":"Theirs","status":"pending","blocks":[]}`}
	overrideVariable(t, &safefile.BeforeOp, func(op, path string) error {
		if op == "rename" && filepath.Base(path) == "4.json" {
			agentFiles.writeTo(t, dir)
		}
		return nil
	})
	assertEqual(t, "id", mustApply(t, Open(dir, Options{}), model.Create{Subject: "Ours"}).Task, "5")
	requireNoError(t, os.Remove(filepath.Join(dir, "5.json")))
	maps.Copy(listFiles, agentFiles)
	assertFiles(t, dir, listFiles)
}

func TestApplyRereadsAfterAcquiringLock(t *testing.T) {
	s := formatFixtures[2]
	dir := s.loadFiles(t).writeTempDir(t)
	unlock, err := format.Hex.Lock().LockDirectory(t.Context(), dir)
	requireNoError(t, err)
	errCh := make(chan error)
	go func() {
		_, err := tryApply(Open(dir, Options{}), model.Block{ID: s.ids[0], Blockers: s.ids[2:]})
		errCh <- err
	}()
	time.Sleep(20 * time.Millisecond) // lets the edit reach the lock; the result is the same if it has not
	fileSet{s.fileNames[2]: strings.Replace(s.loadFiles(t)[s.fileNames[2]], "[]", `["`+string(s.ids[0])+`"]`, 1)}.writeTo(t, dir)
	unlock()
	assertErrorContains(t, <-errCh, "cycle")
}

func TestInterruptedEditPreservesAuthor(t *testing.T) {
	var shouldCrash atomic.Bool
	overrideVariable(t, &safefile.BeforeOp, func(op, _ string) error {
		if op == "sync directory" && shouldCrash.Swap(false) {
			runtime.Goexit()
		}
		return nil
	})
	for name, next := range map[string]func(*Store){
		"a board": func(st *Store) { startRecordingBoard(t, st) },
		"an edit": func(st *Store) { mustApply(t, st, model.Assign{ID: "1", Owner: ""}) },
	} {
		st := openWithHistory(t, buildChain(1))
		mustApply(t, st, newCompleteEdit("1"))
		shouldCrash.Store(true)
		var wg sync.WaitGroup
		wg.Go(func() { _, _ = tryApply(reopenStore(st), newReopenEdit("1")) })
		wg.Wait()
		_, projection, err := st.LoadWithProjection()
		requireNoError(t, err)
		assertEqual(t, "projected event", projection.RecentEvents()[1].Describe().String(), "reopened (you)")
		next(reopenStore(st))
		assertEqual(t, "recorded by "+name, formatHistory(t, st), "1 done (you); 1 reopened (you)")
	}
}
