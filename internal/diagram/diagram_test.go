package diagram

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/model/history"
)

func newTask(id model.ID, status model.Status, blockedBy ...model.ID) *model.Task {
	return &model.Task{ID: id, Subject: "task " + string(id), Status: status, BlockedBy: blockedBy}
}

func formatRowIDs(d *Diagram) string {
	var ids []string
	for i := range d.Len() {
		ids = append(ids, string(d.RenderRow(i).Node.ID))
	}
	slices.Sort(ids)
	return strings.Join(ids, " ")
}

func TestFocusAndFoldFilterRows(t *testing.T) {
	g := model.NewGraph(
		newTask("1", model.Completed), newTask("2", model.Pending, "1"), newTask("3", model.Pending, "1"), newTask("4", model.Pending, "2", "3", "5"),
		newTask("5", "cancelled"), newTask("6", "cancelled"), newTask("7", model.Completed, "gone"),
	)
	for _, testCase := range []struct {
		Options
		expectedRows        string
		expectedFoldedCount int
	}{
		{Options{}, "1 2 3 4 5 6 7 gone", 0},
		{Options{FocusID: "unknown"}, "1 2 3 4 5 6 7 gone", 0},
		{Options{FocusID: "2"}, "1 2 4", 0},
		{Options{FoldDone: true}, "2 3 4 5", 3},
		{Options{FoldDone: true, FocusID: "2"}, "2 4", 1},
		{Options{FoldDone: true, FocusID: "1"}, "1 2 3 4", 0},
	} {
		if d := ComputeLayout(g, testCase.Options); formatRowIDs(d) != testCase.expectedRows || d.FoldedCount() != testCase.expectedFoldedCount {
			t.Errorf("case %+v: rows = %q, folded count = %d", testCase, formatRowIDs(d), d.FoldedCount())
		}
	}
}

func TestLayoutIncludesRemovedEdgesAndTasks(t *testing.T) {
	g, projection := model.NewGraph(), history.NewProjection()
	recordChange := func(id model.ID, task *model.Task) {
		g.Apply(model.Change{ID: id, Task: task})
		projection.Apply(&history.Event{ID: id, Task: task, At: time.Unix(1, 0), Source: history.SourceWatch})
	}
	for _, state := range []*model.Task{
		newTask("1", model.Pending), newTask("2", model.Pending, "1"), newTask("3", model.Pending, "1"), newTask("4", model.Pending, "2", "3"),
		newTask("2", model.Pending), newTask("3", model.Pending), newTask("1", model.Completed),
		newTask("4", model.Pending, "3"), newTask("2", model.Completed),
		newTask("4", model.Pending), newTask("3", model.Completed), newTask("4", model.Completed),
	} {
		recordChange(state.ID, state)
	}
	recordChange("1", nil)
	const expected = "✓    1 task 1\n├─✓  2 task 2\n✓ │  3 task 3\n╰─✓  4 task 4\n"
	if got := renderText(ComputeLayout(g, Options{Projection: projection}), false); got != expected {
		t.Errorf("unexpected diagram:\n%s", got)
	}
}

func TestRowsReportCyclesAndHiddenBlockers(t *testing.T) {
	hiddenTask := newTask("9", model.Pending)
	hiddenTask.IsHidden = true
	g := model.NewGraph(newTask("1", model.Pending, "2"), newTask("2", model.Pending, "1", "3"), newTask("3", model.Pending, "2"),
		newTask("4", model.Pending, "4", "9"), newTask("5", model.Pending, "1"), hiddenTask)
	d := ComputeLayout(g, Options{})
	for id, expected := range map[model.ID]bool{"1": true, "2": true, "3": true, "4": true, "5": false} {
		if i, _ := d.FindRowIndex(id); d.RenderRow(i).IsInCycle != expected {
			t.Errorf("task %s: IsInCycle = %v", id, !expected)
		}
	}
	if i, _ := d.FindRowIndex("4"); !slices.Equal(d.RenderRow(i).UnroutedBlockerIDs, []model.ID{"4", "9"}) || d.Len() != 5 {
		t.Errorf("unexpected diagram:\n%s", renderText(d, false))
	}
}

func TestCellsReportSourceAndCriticalPath(t *testing.T) {
	d := ComputeLayout(model.NewGraph(newTask("1", model.Pending), newTask("2", model.Pending, "1"), newTask("3", model.Completed, "1"), newTask("4", model.Pending, "2", "3")), Options{})
	var got []string
	for i := range d.Len() {
		cells := ""
		for _, cell := range d.RenderRow(i).Cells {
			if cells += string(cell.Rune); cell.Source != nil {
				cells += string(cell.Source.ID)
			}
			if cell.IsCritical {
				cells += "!"
			}
		}
		got = append(got, cells)
	}
	if expected := []string{"●1!  ", "├1!─1!●2!", "●3 │2!", "╰3─3●4!"}; !slices.Equal(got, expected) {
		t.Errorf("unexpected cells: %q", got)
	}
}

func TestLargeGraphsUseBoundedLaneCount(t *testing.T) {
	const taskCount = 5000
	for name, testCase := range map[string]struct {
		graph    *model.Graph
		maxLanes int
	}{
		"reversed chain":     {generateGraph(taskCount, func(i int) []int { return []int{i + 1} }), 2},
		"one blocks all":     {generateGraph(taskCount, func(int) []int { return []int{0} }), 2},
		"interleaved chains": {generateGraph(taskCount, func(i int) []int { return []int{i - 100} }), 2},
		"tree":               {generateGraph(taskCount, func(i int) []int { return []int{(i - 1) / 2} }), 13},
		"mesh":               {generateTypicalGraph(taskCount), defaultMaxLanes},
	} {
		if got := ComputeLayout(testCase.graph, Options{MaxLanes: laneCapacity}).Width(); got >= 2*testCase.maxLanes {
			t.Errorf("%s: width %d exceeds the lane limit", name, got)
		}
	}
}

type failingWriter struct{}

func (failingWriter) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestWritersEscapeSpecialCharacters(t *testing.T) {
	specialCharsTask := newTask("a\"b", model.Pending)
	specialCharsTask.Subject, specialCharsTask.Owner = "<b>\\N &lt; #35; `x`\n\x1b[2J中文", "%%{} direction TB"
	d := ComputeLayout(model.NewGraph(specialCharsTask, newTask("z", model.Pending, specialCharsTask.ID)), Options{})
	for _, testCase := range []struct {
		write       func(io.Writer) error
		label, edge string
	}{
		{func(w io.Writer) error { return d.WriteText(w, i18n.English, true) }, "a\"b <b>\\N &lt; #35; `x` �[2J中文 @%%{} direction TB", "`-o  z"},
		{d.WriteDOT, `"▹ a\"b <b>\\N &amp;lt; #35; ` + "`x`" + ` �[2J中文 @%%{} direction TB"`, "n0 -> n1 [penwidth=3];"},
		{d.WriteMermaid, `("▹ a#34;b #60;b#62;#92;N #38;lt#59; #35;35#59; #96;x#96; �#91;2J中文 #64;#37;#37;#123;#125; #100;irection TB")`, "n0 ==> n1"},
	} {
		var out strings.Builder
		if err := testCase.write(&out); err != nil || !strings.Contains(out.String(), testCase.label) || !strings.Contains(out.String(), testCase.edge) {
			t.Errorf("error = %v, output:\n%s", err, out.String())
		}
		if err := testCase.write(failingWriter{}); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("error = %v, expected io.ErrShortWrite", err)
		}
	}
}

func TestWriteDOTSplitsLabelsOverGraphvizLimit(t *testing.T) {
	longTask := newTask("1", model.Pending)
	longTask.Subject = strings.Repeat("中", 20_000) + "\uFFFF"
	var out strings.Builder
	if err := ComputeLayout(model.NewGraph(longTask), Options{}).WriteDOT(&out); err != nil {
		t.Fatal(err)
	}
	for segment := range strings.SplitSeq(out.String(), `"`) {
		if len(segment) > 16_000 || strings.Contains(segment, "\uFFFF") {
			t.Errorf("invalid DOT string of %d bytes with suffix %q", len(segment), segment[len(segment)-3:])
		}
	}
	if runeCount := strings.Count(out.String(), "中"); runeCount != 20_000 {
		t.Errorf("output has %d subject runes, expected 20000", runeCount)
	}
}
