//go:build unix

package ui

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"taskboard/model"
	"taskboard/model/history"
	"taskboard/store"
)

func runForEachSize(b *testing.B, benchmark func(*testing.B, *app)) {
	for _, taskCount := range []int{100, 10_000, 100_000} {
		b.Run(strconv.Itoa(taskCount), func(b *testing.B) {
			benchmark(b, newSyntheticApp(b, taskCount, func(i int) []model.ID { return []model.ID{formatID(i / 2), formatID(i / 3)}[:1+i%2*min(1, i/6)] }))
		})
	}
}

func BenchmarkRender(b *testing.B) {
	runForEachSize(b, func(b *testing.B, a *app) {
		for b.Loop() {
			a.computeLayout()
			a.View()
		}
	})
}

func BenchmarkOneChange(b *testing.B) {
	runForEachSize(b, func(b *testing.B, a *app) {
		for i := 0; b.Loop(); i++ {
			task := *a.session.Graph.Task("50")
			task.Status = testStatuses[i%3]
			a.Update(newUpdateMsg(a, store.Update{IsLoaded: true, Changes: []model.Change{{ID: task.ID, Task: &task}}}))
			a.View()
		}
	})
}

// BenchmarkFirstFrame loads and renders an entire plan, with all tasks pending and with all tasks completed.
func BenchmarkFirstFrame(b *testing.B) {
	for _, status := range []model.Status{model.Pending, model.Completed} {
		b.Run(string(status), func(b *testing.B) {
			runForEachSize(b, func(b *testing.B, a *app) {
				update := store.Update{IsLoaded: true, State: store.State{Exists: true}}
				for _, n := range a.session.Graph.Nodes() {
					task := *n.Task
					task.Status = status
					update.Changes = append(update.Changes, model.Change{ID: task.ID, Task: &task})
				}
				for b.Loop() {
					board := newApp(newCancelledContext(), a.options)
					board.Update(tea.WindowSizeMsg{Width: 120, Height: 40})
					board.Update(newUpdateMsg(board, update))
					board.View()
				}
			})
		})
	}
}

func BenchmarkFilter(b *testing.B) {
	runForEachSize(b, func(b *testing.B, a *app) {
		for b.Loop() {
			a.session.SetQuery("sk 7")
			a.computeLayout()
			a.View()
		}
	})
}

// BenchmarkViews opens each view and moves its cursor, with a history of 100,000 events.
func BenchmarkViews(b *testing.B) {
	for name, key := range map[string]string{"graph": "v", "timeline": "t", "details": "\r", "needs": "!", "activity": "A"} {
		b.Run(name, func(b *testing.B) {
			runForEachSize(b, func(b *testing.B, a *app) {
				nodes := a.session.Graph.Nodes()
				for i := range 100_000 {
					task := *nodes[i/3%len(nodes)].Task
					task.Status, task.Owner = testStatuses[i%3], fmt.Sprint("agent-", i/3%8)
					a.session.Projection.Apply(&history.Event{ID: task.ID, At: time.Now().Add(time.Duration(i-100_000) * time.Second), Source: history.SourceWatch, Task: &task})
				}
				for b.Loop() {
					typeKeys(a, key+"jk\x1b")
				}
			})
		})
	}
}
