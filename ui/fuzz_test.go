//go:build unix

package ui

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"taskboard/internal/i18n"
	"taskboard/internal/text"
	"taskboard/model"
	"taskboard/model/history"
	"taskboard/store"
	"taskboard/store/format"
	"taskboard/ui/session"
)

var seedCount = flag.Int("monkeys", 24, "number of seeds for TestRandomInputPreservesInvariants")

// fuzzer sends random input and random plan updates to a board. Commands are never executed, so no editor opens, and
// the directory is empty, so no edit changes the plan.
type fuzzer struct {
	*rand.Rand
	board        *app
	fileErrors   []model.FileError
	unsentEvents []history.Event
	allEvents    []history.Event
	clock        time.Time
}

func pickRandom[T any](f *fuzzer, choices ...T) T { return choices[f.IntN(len(choices))] }

func (f *fuzzer) generateID() model.ID { return formatID(f.IntN(12)) }

func (f *fuzzer) generateText() string {
	return pickRandom(f, "", "ada", "ada", "is:ready", "张三 👨‍👩‍👧", "\x1b[2J\u009b\u202e\r\n\t\xff", strings.Repeat("long ", 30))
}

func (f *fuzzer) generateTask(id model.ID) *model.Task {
	task := &model.Task{
		ID: id, Subject: string(id), Description: f.generateText(), Owner: f.generateText(), IsHidden: f.IntN(10) == 0, ModTime: f.clock,
		Status:   pickRandom(f, model.Pending, model.Pending, model.InProgress, model.Completed, model.Completed, model.Blocked, "odd\a"),
		Priority: model.Priority(f.IntN(4) - 1),
	}
	if f.IntN(6) == 0 {
		task.Subject, task.Blocks = f.generateText(), []model.ID{f.generateID()}
	}
	for range f.IntN(3) {
		task.BlockedBy = append(task.BlockedBy, f.generateID())
	}
	return task
}

// generateUpdate changes a few tasks, or occasionally many. As with a real store, events may be delivered in a later
// update than their changes.
func (f *fuzzer) generateUpdate() store.Update {
	update := store.Update{IsLoaded: true}
	idCount := pickRandom(f, 12, 12, 12, 12, 12, 12, 12, 12, 80)
	for _, i := range f.Perm(idCount)[:pickRandom(f, 1, 1, 2, idCount)] {
		change := model.Change{ID: formatID(i)}
		f.clock = f.clock.Add(time.Duration(f.IntN(2000)) * time.Millisecond)
		f.fileErrors = slices.DeleteFunc(slices.Clone(f.fileErrors), func(fileErr model.FileError) bool { return fileErr.ID == change.ID })
		if changeKind := f.IntN(12); changeKind == 0 {
			f.fileErrors = append(f.fileErrors, model.FileError{Kind: model.Unreadable, ID: change.ID, File: f.generateText(), Cause: i18n.Verbatim(f.generateText())})
		} else if changeKind > 2 && i < 12 {
			change.Task = f.generateTask(change.ID)
		}
		event := history.Event{ID: change.ID, At: f.clock, Task: change.Task, Source: pickRandom(f, history.SourceWatch, history.SourceWatch, history.SourceUser, history.SourceScan)}
		update.Changes, f.unsentEvents, f.allEvents = append(update.Changes, change), append(f.unsentEvents, event), append(f.allEvents, event)
	}
	if f.IntN(3) > 0 {
		update.Events, f.unsentEvents = f.unsentEvents, nil
	}
	update.State = store.State{Exists: true, Format: format.Numbered, FileErrors: f.fileErrors}
	return update
}

func (f *fuzzer) generateMsg() tea.Msg {
	mouse := tea.Mouse{X: f.IntN(f.board.canvas.Width + 1), Y: f.IntN(f.board.canvas.Height + 1), Button: pickRandom(f, tea.MouseLeft, tea.MouseLeft, tea.MouseWheelUp, tea.MouseWheelDown)}
	switch msgKind := f.IntN(20); {
	case msgKind < 4 && !f.board.session.IsReplay():
		return newUpdateMsg(f.board, f.generateUpdate())
	case msgKind < 5:
		return tea.WindowSizeMsg{Width: pickRandom(f, 1+f.IntN(130), 50, 120), Height: pickRandom(f, 1+f.IntN(14), 24, 40)}
	case msgKind < 8:
		return pickRandom[tea.Msg](f, tea.MouseClickMsg(mouse), tea.MouseMotionMsg(mouse), tea.MouseReleaseMsg(mouse), tea.MouseWheelMsg(mouse), tea.PasteMsg{Content: f.generateText()})
	case msgKind < 13:
		return tea.KeyPressMsg{Code: pickRandom(f, tea.KeyEnter, tea.KeyEscape, tea.KeyEscape, tea.KeyTab, tea.KeyUp, tea.KeyDown, tea.KeyLeft, tea.KeyRight, tea.KeyPgDown, tea.KeyBackspace)}
	}
	key := pickRandom(f, []rune("hjklgG#/123HLarRbxxneEmpTDUuvvvtt!!A?yzfd+- .,,中cPsSwwXFQOiI  *:：o")...)
	return tea.KeyPressMsg{Code: key, Text: string(key)}
}

// runSteps sends random messages. After each it checks that the frame fills the screen and is sanitized, that rendering
// has no side effects, and that the cards are correctly ordered.
func (f *fuzzer) runSteps(t *testing.T, options Options) {
	a := newApp(newCancelledContext(), options)
	defer a.session.Close()
	// Elapsed time is always zero on the fake clock, so random durations are used to exercise throttling.
	a.session.MeasureElapsed = func(time.Time) time.Duration { return pickRandom(f, 0, 0, 20*time.Millisecond) }
	a.Init()
	a.Update(tea.WindowSizeMsg{Width: 120, Height: 40})
	f.board = a
	for step := range 300 {
		time.Sleep(pickRandom(f, 0, 0, 10*time.Millisecond, time.Second))
		a.Update(f.generateMsg())
		view := a.View()
		if !a.session.State.IsLoaded {
			continue
		}
		rows := strings.Split(sgrPattern.ReplaceAllString(view.Content, ""), "\n")
		if len(rows) != a.canvas.Height || slices.ContainsFunc(rows, func(row string) bool {
			return ansi.StringWidth(row) != a.canvas.Width || strings.ContainsFunc(row+view.WindowTitle, text.IsUnsafe)
		}) {
			t.Fatalf("invalid frame at step %d, %dx%d, with dialog %T:\n%s", step, a.canvas.Width, a.canvas.Height, a.dialogs.Front(), strings.Join(rows, "\n"))
		}
		if step%10 == 0 && a.View().Content != view.Content {
			t.Fatalf("at step %d rendering changed the frame:\n%s", step, strings.Join(rows, "\n"))
		}
		for column, expected := range computeExpectedColumns(a.session) {
			if got := a.session.VisibleCards()[column]; !slices.Equal(got, expected) {
				t.Fatalf("at step %d column %d is %v, expected %v", step, column, model.CollectIDs(got), model.CollectIDs(expected))
			}
		}
	}
}

func computeExpectedColumns(s *session.Session) session.Columns {
	filter := model.ParseFilter(s.Query())
	var nodes []*model.Node
	for i := range 12 {
		if n := s.Node(formatID(i)); n != nil && n.Task != nil && (!n.Task.IsHidden || s.IsPlaceholder(n)) && filter.Match(n) {
			nodes = append(nodes, n)
		}
	}
	return session.GroupByColumn(nodes)
}

func TestRandomInputPreservesInvariants(t *testing.T) {
	t.Parallel()
	for seed := range uint64(*seedCount) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				f := &fuzzer{Rand: rand.New(rand.NewPCG(seed, 0)), clock: time.Now().Add(-time.Hour)}
				language := pickRandom(f, i18n.English, i18n.Chinese)
				f.runSteps(t, Options{Store: store.Open(t.TempDir(), store.Options{}), ShowKeys: seed%2 == 0, Language: language})
				if seed%4 == 0 {
					f.runSteps(t, Options{Replay: f.allEvents, Language: language})
				}
			})
		})
	}
}
