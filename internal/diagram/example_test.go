package diagram_test

import (
	"os"

	"taskboard/internal/diagram"
	"taskboard/internal/i18n"
	"taskboard/model"
)

func ExampleDiagram_WriteText() {
	g := model.NewGraph(
		&model.Task{ID: "1", Subject: "Schema", Status: model.Completed},
		&model.Task{ID: "2", Subject: "API", Status: model.Completed, BlockedBy: []model.ID{"1"}},
		&model.Task{ID: "3", Subject: "Pages", Status: model.InProgress, Owner: "web", BlockedBy: []model.ID{"1"}},
		&model.Task{ID: "4", Subject: "Release", Status: model.Pending, BlockedBy: []model.ID{"2", "3"}},
	)
	_ = diagram.ComputeLayout(g, diagram.Options{}).WriteText(os.Stdout, i18n.English, false)
	// Output:
	// ✓    1 Schema
	// ├─✓  2 API
	// ◐ │  3 Pages @web  [critical]
	// ╰─○  4 Release  [critical]
}
