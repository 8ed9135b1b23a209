package diagram

import (
	"math/rand/v2"
	"slices"
	"testing"

	"taskboard/model"
	"taskboard/model/history"
)

// generateGraph returns a graph of taskCount tasks in which task i is blocked by getBlockers(i). The first third are
// completed.
func generateGraph(taskCount int, getBlockers func(i int) []int) *model.Graph {
	tasks := make([]*model.Task, taskCount)
	for i := range tasks {
		tasks[i] = &model.Task{ID: formatID(i), Subject: "task", Status: model.Pending}
		if i < taskCount/3 {
			tasks[i].Status = model.Completed
		}
		for _, b := range getBlockers(i) {
			if b >= 0 && b < taskCount && b != i && !slices.Contains(tasks[i].BlockedBy, formatID(b)) {
				tasks[i].BlockedBy = append(tasks[i].BlockedBy, formatID(b))
			}
		}
	}
	return model.NewGraph(tasks...)
}

func generateTypicalGraph(taskCount int) *model.Graph {
	random := rand.New(rand.NewPCG(1, 2))
	return generateGraph(taskCount, func(i int) []int {
		return []int{i - 1 - random.IntN(10), i - 1 - random.IntN(10), i - 1 - random.IntN(30)}[:random.IntN(4)]
	})
}

func BenchmarkLayout(b *testing.B) {
	for _, plan := range []struct {
		name  string
		graph *model.Graph
	}{
		{"100", generateTypicalGraph(100)},
		{"10000", generateTypicalGraph(10_000)},
		{"100000", generateTypicalGraph(100_000)},
		{"chain-100000", generateGraph(100_000, func(i int) []int { return []int{i - 1} })},
		{"reversed-chain-100000", generateGraph(100_000, func(i int) []int { return []int{i + 1} })},
		{"ring-100000", generateGraph(100_000, func(i int) []int { return []int{(i + 1) % 100_000} })},
		{"one-blocks-10000", generateGraph(10_000, func(int) []int { return []int{0} })},
	} {
		b.Run(plan.name, func(b *testing.B) {
			for b.Loop() {
				ComputeLayout(plan.graph, Options{})
			}
		})
	}
}

func BenchmarkLayoutWithProjection(b *testing.B) {
	g, projection := generateTypicalGraph(10_000), history.NewProjection()
	for _, n := range g.Nodes() {
		projection.Apply(&history.Event{ID: n.ID, Task: n.Task, Source: history.SourceScan})
	}
	for b.Loop() {
		ComputeLayout(g, Options{Projection: projection})
	}
}

func BenchmarkRow(b *testing.B) {
	d := ComputeLayout(generateTypicalGraph(10_000), Options{})
	for i := 0; b.Loop(); i++ {
		d.RenderRow(i % d.Len())
	}
}
