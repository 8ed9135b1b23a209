package runner

import (
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"

	"taskboard/model"
)

func TestQueueOrderMatchesModelClaimOrder(t *testing.T) {
	const runName = "run-00000a"
	idGenerator := rapid.Map(rapid.IntRange(1, 12), func(n int) model.ID { return model.ID(strconv.Itoa(n)) })
	ownerGenerator := rapid.SampledFrom([]string{"", "", "", runName, "ada"})
	rapid.Check(t, func(t *rapid.T) {
		p := newPlan(runName)
		for range 40 {
			change := model.Change{ID: idGenerator.Draw(t, "id")}
			if rapid.IntRange(0, 9).Draw(t, "exists") > 0 {
				change.Task = &model.Task{
					ID:        change.ID,
					Status:    rapid.SampledFrom([]model.Status{model.Pending, model.Pending, model.Completed, model.InProgress, model.Failed}).Draw(t, "status"),
					Owner:     ownerGenerator.Draw(t, "owner"),
					Priority:  model.Priority(rapid.IntRange(0, 1).Draw(t, "priority")),
					BlockedBy: rapid.SliceOfN(idGenerator, 0, 2).Draw(t, "blockers"),
				}
				change.Task.PreviousOwner = ownerGenerator.Draw(t, "previous owner")
				change.Task.Retries = rapid.IntRange(0, 1).Draw(t, "retries")
				change.Task.Timeout = model.Duration(rapid.IntRange(0, 1).Draw(t, "timeout"))
			}
			p.applyChanges(change)
			expected, _ := model.Plan(model.Context{Graph: p.graph, Actor: model.Actor{Name: runName}, Now: time.Now()}, model.Claim{Resume: true})
			var got model.ID
			if nextTask := p.dequeueTask(); nextTask != nil {
				got = nextTask.ID
				p.enqueueTask(p.graph.Node(got))
			}
			if got != expected.Task {
				t.Fatalf("queue returned %q, model.Claim selected %q", got, expected.Task)
			}
		}
	})
}
