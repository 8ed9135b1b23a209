package main

import (
	"reflect"
	"slices"
	"testing"
)

func TestGeneratedPlansAreDeterministicAndAcyclic(t *testing.T) {
	for _, shape := range []planShape{mixedShape, chainShape, fanOutShape, chineseShape, problemShape} {
		t.Run(shape.name, func(t *testing.T) {
			p := generatePlan(shape, 300, 1)
			if !reflect.DeepEqual(p, generatePlan(shape, 300, 1)) {
				t.Error("the same seed generated different plans")
			}
			if reflect.DeepEqual(p, generatePlan(shape, 300, 2)) {
				t.Error("different seeds generated the same plan")
			}
			for _, task := range p {
				for _, id := range task.blockers {
					if id >= task.id || !slices.Contains(p[id-1].dependents, task.id) {
						t.Fatalf("the edge from %d to %d points to a higher ID or has no reverse edge", task.id, id)
					}
				}
				if task.status != pending && len(task.unfinishedBlockers) > 0 {
					t.Fatalf("task %d is %s but has unfinished blockers %v", task.id, task.status, task.unfinishedBlockers)
				}
			}
		})
	}
}

func TestMixedPlanAveragesOneAndAHalfBlockersPerTask(t *testing.T) {
	p, edgeCount := generatePlan(mixedShape, 2000, 1), 0
	for _, task := range p {
		edgeCount += len(task.blockers)
	}
	if mean := float64(edgeCount) / float64(len(p)); mean < 1.4 || mean > 1.6 {
		t.Errorf("got %.2f blockers per task, expected 1.4 to 1.6", mean)
	}
}
