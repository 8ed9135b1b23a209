package overview

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"taskboard/internal/summary"
	"taskboard/store"
)

// testEnv is an isolated home directory and state directory.
type testEnv struct {
	testing.TB
	homeDir, stateDir string
}

func newTestEnv(t testing.TB) testEnv {
	homeDir, _ := filepath.EvalSymlinks(t.TempDir())
	t.Setenv("HOME", homeDir)
	t.Setenv("USERPROFILE", homeDir)
	t.Setenv("CLAUDE_CONFIG_DIR", filepath.Join(homeDir, "claude"))
	return testEnv{TB: t, homeDir: homeDir, stateDir: filepath.Join(homeDir, "state")}
}

func (e testEnv) requireNoError(err error) {
	e.Helper()
	if err != nil {
		e.Fatal(err)
	}
}

// createPlan writes one task owned by ada for each of statuses in dir, and returns its store.
func (e testEnv) createPlan(dir string, statuses ...string) *store.Store {
	dir = filepath.Join(e.homeDir, dir)
	e.requireNoError(os.MkdirAll(dir, 0o700))
	for i, status := range statuses {
		task := fmt.Sprintf(`{"id":"%d","subject":"Task","status":%q,"owner":"ada","blockedBy":[]}`, i+1, status)
		e.requireNoError(os.WriteFile(filepath.Join(dir, fmt.Sprintf("%d.json", i+1)), []byte(task), 0o600))
	}
	return store.Open(dir, store.Options{StateDir: e.stateDir})
}

func (e testEnv) recordVisit(s *store.Store, visitTime time.Time) {
	e.requireNoError(RecordVisit(e.Context(), s, summary.Visit{Time: visitTime}))
}

func formatRows(rows []Row) (lines []string) {
	for _, r := range rows {
		lines = append(lines, fmt.Sprintf("%s %s %s %v", r.Origin, r.Title(), r.Status.FormatLine(true), r.ActiveAgents))
	}
	return lines
}

func TestListPlansDeduplicatesAndSortsByUrgency(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	env := newTestEnv(t)
	shopStore := env.createPlan("shop/.tasks", "completed", "pending")
	for _, command := range []string{"init", "-c user.name=a -c user.email=a@example.com commit --allow-empty -m start", "worktree add ../fix"} {
		env.requireNoError(exec.Command("git", append([]string{"-C", filepath.Join(env.homeDir, "shop")}, strings.Fields(command)...)...).Run())
	}
	worktreeStore := env.createPlan("fix/.tasks", "in_progress")
	env.createPlan("claude/tasks/alpha", "completed", "failed")
	env.createPlan("never-opened/.tasks", "pending")
	env.recordVisit(shopStore, time.Now())
	env.recordVisit(env.createPlan("blog/.tasks", "completed"), time.Now())

	got := formatRows(ListPlans(NewScope(shopStore)))
	slices.Sort(got[2:])
	expected := []string{"program Claude Code alpha 1/2 | !1 []", "worktree fix 0/1 | 1 active [ada]", "opened blog 1/1 []", "project shop 1/2 []"}
	if !slices.Equal(got, expected) {
		t.Errorf("got %q", got)
	}
	if got := formatRows(ListPlans(NewScope(worktreeStore))); !slices.Contains(got, "worktree shop 1/2 []") {
		t.Errorf("from the worktree, got %q", got)
	}
}

func TestVisitsArePrivateBoundedAndPruned(t *testing.T) {
	env := newTestEnv(t)
	startTime := time.Now()
	var stores []*store.Store
	for i := range maxVisits + 1 {
		stores = append(stores, env.createPlan(fmt.Sprintf("p%d/.tasks", i), "pending"))
		env.recordVisit(stores[i], startTime.Add(time.Duration(i)*time.Second))
	}
	if !LoadLastVisit(stores[0]).Time.IsZero() || !LoadLastVisit(stores[1]).Time.Equal(startTime.Add(time.Second)) {
		t.Error("expected only the oldest visit to be pruned")
	}
	info, err := os.Stat(readVisits(env.stateDir)[0].path)
	if err != nil || info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the file is %v, %v", info, err)
	}
	env.requireNoError(stores[1].History().Clear(t.Context()))
	env.requireNoError(os.RemoveAll(stores[2].Dir()))
	env.recordVisit(stores[3], startTime)
	env.recordVisit(store.Open(stores[0].Dir(), store.Options{}), startTime)
	if visitCount := len(readVisits(env.stateDir)); visitCount != maxVisits-2 {
		t.Errorf("got %d visits after pruning", visitCount)
	}
}

func TestWatchReportsChangesWithoutWritingAndStopsOnCancel(t *testing.T) {
	env := newTestEnv(t)
	shopStore := env.createPlan("shop/.tasks", "pending")
	initialGoroutineCount := runtime.NumGoroutine()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	feed := Watch(ctx, NewScope(shopStore))
	waitForRows := func(expected ...string) {
		for {
			update, err := feed.Next(ctx)
			env.requireNoError(err)
			if update.IsLoaded && slices.Equal(formatRows(update.Rows), expected) {
				return
			}
		}
	}
	waitForRows("project shop 0/1 []")
	env.createPlan("shop/.tasks", "in_progress")
	claudeStore := env.createPlan("claude/tasks/new", "failed")
	waitForRows("program Claude Code new 0/1 | !1 []", "project shop 0/1 | 1 active [ada]")
	env.requireNoError(os.RemoveAll(claudeStore.Dir()))
	waitForRows("project shop 0/1 | 1 active [ada]")
	cancel()
	for deadline := time.Now().Add(time.Minute); runtime.NumGoroutine() > initialGoroutineCount; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("feed goroutines are still running after cancel")
		}
	}
	entries, _ := os.ReadDir(shopStore.Dir())
	if _, err := os.Stat(env.stateDir); err == nil || len(entries) != 1 {
		t.Errorf("Watch wrote to the state or task directory: %v", entries)
	}
}

// BenchmarkWatch measures Watch on 200 plans of 7 tasks each, half of them Claude Code lists.
func BenchmarkWatch(b *testing.B) {
	env := newTestEnv(b)
	statuses := []string{"completed", "completed", "in_progress", "pending", "pending", "pending", "pending"}
	var currentStore *store.Store
	for i := range 100 {
		env.createPlan(fmt.Sprintf("claude/tasks/list%d", i), statuses...)
		currentStore = env.createPlan(fmt.Sprintf("p%d/.tasks", i), statuses...)
		env.recordVisit(currentStore, time.Now())
	}
	for name, isDone := range map[string]func(Update) bool{
		"first row": func(u Update) bool { return len(u.Rows) > 0 },
		"all rows":  func(u Update) bool { return len(u.Rows) == 200 },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				ctx, cancel := context.WithCancel(b.Context())
				feed := Watch(ctx, NewScope(currentStore))
				for update := (Update{}); !isDone(update); {
					update, _ = feed.Next(ctx)
				}
				cancel()
			}
		})
	}
}
