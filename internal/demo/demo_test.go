package demo

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"taskboard/internal/git"
	"taskboard/internal/i18n"
	"taskboard/internal/runner"
	"taskboard/model"
	"taskboard/store"
)

func TestMain(m *testing.M) {
	if !IsJob() {
		os.Exit(m.Run())
	}
	if err := RunJob(context.Background(), os.Stdin, os.Stdout); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

// fakeBoard ignores the script's input. If hasActiveUser is set, the script never times out waiting for the user.
type fakeBoard struct{ hasActiveUser bool }

func (fakeBoard) SelectTask(context.Context, model.ID) {}
func (fakeBoard) PressKey(context.Context, rune)       {}

func (b fakeBoard) GetLastInputTime() time.Time {
	if b.hasActiveUser {
		return time.Now().Add(time.Hour) // a future time, so that scheduling delays cannot trigger userIdleTimeout
	}
	return time.Time{}
}

// fixture is a running demo.
type fixture struct {
	*testing.T
	demo *Demo

	mu       sync.Mutex
	captions []string
}

func startDemo(t *testing.T, language i18n.Language, board Board) *fixture {
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	f := &fixture{T: t}
	var err error
	f.demo, err = New(t.Context(), t.TempDir(), Options{Speed: 40, Language: language})
	f.requireNoError(err)
	captions := make(chan string)
	var group sync.WaitGroup
	group.Go(func() {
		defer close(captions)
		if err := f.demo.Run(t.Context(), board, captions); err != nil {
			t.Error(err)
		}
	})
	group.Go(func() {
		for caption := range captions {
			f.mu.Lock()
			f.captions = append(f.captions, caption)
			f.mu.Unlock()
		}
	})
	t.Cleanup(group.Wait)
	return f
}

func (f *fixture) requireNoError(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) listCaptions() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.captions)
}

func (f *fixture) waitUntil(description string, condition func() bool) {
	f.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(10 * time.Millisecond) {
		if f.Failed() || time.Now().After(deadline) {
			f.Fatalf("timed out waiting for %s; captions: %q", description, f.listCaptions())
		}
	}
}

// waitForCaption blocks until expected is the current caption.
func (f *fixture) waitForCaption(expected i18n.Message) {
	f.Helper()
	f.waitUntil(expected.String(), func() bool {
		captions := f.listCaptions()
		return len(captions) > 0 && captions[len(captions)-1] == expected.Localize(f.demo.Language)
	})
}

func (f *fixture) getTask(id model.ID) *model.Task { return f.demo.loadGraph().Task(id) }

func (f *fixture) applyEdit(edit model.Edit) {
	f.Helper()
	_, err := f.demo.store.Apply(f.Context(), store.Request{Edit: edit})
	f.requireNoError(err)
}

func (f *fixture) runGit(args ...string) string {
	f.Helper()
	output, err := git.Client{Dir: f.demo.projectDir}.Run(f.Context(), args...)
	f.requireNoError(err)
	return output
}

// approveUntilCompleted approves every task that is in review, until the task id is completed.
func (f *fixture) approveUntilCompleted(id model.ID) {
	f.Helper()
	f.waitUntil("the completion of task "+string(id), func() bool {
		for task := range f.demo.loadGraph().Tasks() {
			if f.demo.isAwaitingDecision(task) {
				_, _ = runner.Approve(f.Context(), f.demo.store, task) // retried on the next poll
			}
		}
		return f.getTask(id).Status == model.Completed
	})
}

func TestScriptFinishesWithoutInputAndIgnoresUserConfiguration(t *testing.T) {
	homeDir := t.TempDir()
	configPath := filepath.Join(homeDir, ".gitconfig")
	for path, contents := range map[string]string{
		configPath:                              "[commit]\ngpgSign = true\n[gpg]\nprogram = no-such-program\n",
		filepath.Join(homeDir, "git", "ignore"): "*.js\n*.html\n",
	} {
		if err := writeFile(path, contents); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "CLAUDE_CONFIG_DIR"} {
		t.Setenv(name, homeDir)
	}
	t.Setenv("GIT_CONFIG_GLOBAL", configPath)
	t.Setenv("GIT_OBJECT_DIRECTORY", homeDir)

	f := startDemo(t, i18n.Chinese, fakeBoard{})
	f.waitForCaption(i18n.DemoFinished)
	remainingCaptions := f.listCaptions()
	for _, expected := range []i18n.Message{
		i18n.DemoAgentsStarted, i18n.DemoPermissionRequested("claude"), i18n.DemoNoteNeeded("claude", "3"),
		i18n.DemoNoteReceived("claude"), i18n.DemoRunStarted, i18n.DemoReviewNeeded("5"),
	} {
		index := slices.Index(remainingCaptions, expected.Localize(i18n.Chinese))
		if index < 0 {
			t.Fatalf("%q is missing or out of order in %q", expected, f.listCaptions())
		}
		remainingCaptions = remainingCaptions[index:]
	}
	if note := f.getTask(totalsTaskID).FindLatestNote(model.PlainNote); note.Text != i18n.DemoNote.Localize(i18n.Chinese) {
		t.Errorf("the note is %+v", note)
	}
	// The job writes GATEWAY_KEY only after a failed verification.
	if source := f.runGit("show", "main:"+paymentsPath); !strings.Contains(source, "GATEWAY_KEY") {
		t.Errorf("main has %q", source)
	}
	if subjects := f.runGit("log", "--format=%s"); strings.Count(subjects, "\n") != 2 || !strings.Contains(subjects, "开发购物车页面") {
		t.Errorf("the commits are %q", subjects)
	}
	if entries, _ := os.ReadDir(homeDir); len(entries) != 2 {
		t.Errorf("the home directory has %v", entries)
	}
}

func TestAgentsFollowUserEdits(t *testing.T) {
	f := startDemo(t, i18n.English, fakeBoard{hasActiveUser: true})
	f.waitForCaption(i18n.DemoNoteNeeded("claude", "3"))
	f.applyEdit(model.AddNote{ID: totalsTaskID, Text: "Round half up"})

	f.waitUntil("the review of payments", func() bool { return f.demo.isAwaitingDecision(f.getTask(paymentsTaskID)) })
	_, err := runner.Reject(f.Context(), f.demo.store, f.getTask(paymentsTaskID), "Log each charge")
	f.requireNoError(err)
	f.approveUntilCompleted(checkoutTaskID)
	if notes := f.runGit("show", "main:docs/notes-5.md"); notes != "- Log each charge" {
		t.Errorf("the rejected job wrote %q", notes)
	}
	if notes := f.getTask(totalsTaskID).ParseNotes(); len(notes) != 2 || notes[0].Text != "Round half up" {
		t.Errorf("expected the user's note and a result, got %+v", notes)
	}

	f.waitForCaption(i18n.DemoFinished)
	f.applyEdit(model.Import{{Create: model.Create{Subject: "Add coupons"}}, {Create: model.Create{Subject: "Add search", Owner: "codex"}}})
	f.approveUntilCompleted("8")
	f.approveUntilCompleted("9")
	if contents := f.runGit("show", "main:docs/task-8.md"); contents != "# Add coupons" || f.getTask("9").Owner != "codex" {
		t.Errorf("task 8 wrote %q, and task 9 is %+v", contents, f.getTask("9"))
	}
}

func TestReleasedTaskMovesFromSessionToRun(t *testing.T) {
	f := startDemo(t, i18n.English, fakeBoard{hasActiveUser: true})
	f.waitForCaption(i18n.DemoNoteNeeded("claude", "3"))
	f.applyEdit(model.Release{ID: totalsTaskID})
	f.approveUntilCompleted(totalsTaskID)
	if job, isFound := runner.ReadJob(f.demo.store, f.getTask(totalsTaskID)); !isFound || !strings.HasPrefix(job.Name, "agent-") {
		t.Errorf("the job is %+v", job)
	}
}

func TestNewReportsMissingGit(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := New(t.Context(), t.TempDir(), Options{}); err == nil || !strings.Contains(err.Error(), "needs git 2.38") {
		t.Errorf("the error is %v", err)
	}
}

func TestCaptionsFitEightyColumns(t *testing.T) {
	const maxWidth = 80 - len("  ") - len(" scripted ")
	for _, caption := range []i18n.Message{
		i18n.DemoAgentsStarted, i18n.DemoPermissionRequested("claude"), i18n.DemoNoteNeeded("claude", "3"), i18n.DemoNoteReceived("claude"),
		i18n.DemoRunStarted, i18n.DemoVerificationFailed("5"), i18n.DemoReviewNeeded("5"), i18n.DemoWaitingForUser, i18n.DemoGraphShown, i18n.DemoTaskAssigned, i18n.DemoFinished,
	} {
		for _, language := range []i18n.Language{i18n.English, i18n.Chinese} {
			if localized := caption.Localize(language); ansi.StringWidth(localized) >= maxWidth {
				t.Errorf("%q is wider than %d columns", localized, maxWidth)
			}
		}
	}
}
