package diagram

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"taskboard/model"
)

func newLayerOptions(width int) LayerOptions {
	return LayerOptions{
		Width: width, MinBoxWidth: 12, MinChannelHeight: 1,
		MeasureWidth:  func(n *model.Node) int { return 8 + 3*len(n.ID) },
		MeasureHeight: func(*model.Node, int) int { return 1 },
	}
}

// renderDrawing draws each box as its ID, padded with '='.
func renderDrawing(g *Drawing) (grid [][]rune, text string) {
	for _, cells := range g.Lines {
		row := make([]rune, len(cells))
		for x, cell := range cells {
			row[x] = max(cell.Rune, ' ')
		}
		grid = append(grid, row)
	}
	for _, box := range g.Boxes {
		copy(grid[box.Y][box.X:], []rune(string(box.Node.ID)+strings.Repeat("=", box.Width-len(box.Node.ID))))
	}
	for _, row := range grid {
		text += strings.TrimRight(string(row), " ") + "\n"
	}
	return grid, text
}

// traceEdges follows the rendered lines down from each box of g, and returns the number of paths found for each
// dependency.
func traceEdges(t *rapid.T, g *Drawing) map[dependency]int {
	grid, text := renderDrawing(g)
	edges := map[dependency]int{}
	sides := map[rune]string{'╭': "dr", '╮': "dl", '┬': "dlr"}
	maps.Copy(sides, sidesByRune)
	var traceLine func(source Box, x, y int)
	traceLine = func(source Box, x, y int) {
		if i := slices.IndexFunc(g.Boxes, func(b Box) bool { return b.Y == y && b.X <= x && x < b.X+b.Width }); i >= 0 {
			edges[dependency{source.Node.ID, g.Boxes[i].Node.ID}]++
			return
		}
		if !strings.Contains(sides[grid[y][x]], "u") || g.Lines[y][x].Blockers&source.Self == 0 {
			t.Fatalf("the line from %s is broken at %d,%d:\n%s", source.Node.ID, x, y, text)
		}
		if strings.Contains(sides[grid[y][x]], "d") {
			traceLine(source, x, y+1)
		}
		for step, side := range map[int]string{-1: "l", 1: "r"} {
			for column := x; strings.Contains(sides[grid[y][column]], side) || column != x && grid[y][column] == '│'; {
				if column += step; grid[y][column] != '│' && strings.Contains(sides[grid[y][column]], "d") {
					traceLine(source, column, y+1)
				}
			}
		}
	}
	for _, box := range g.Boxes {
		for _, x := range box.OutputXs {
			traceLine(box, x, box.Y+1)
		}
		for _, id := range box.UnroutedBlockerIDs {
			edges[dependency{id, box.Node.ID}]++
		}
	}
	return edges
}

func TestLayeredEdgesRoundTripThroughRenderedLines(t *testing.T) {
	var drawnCount, totalCount int
	checkWithSeeds(t, func(t *rapid.T) {
		graph, expected := generateRandomGraph(t, rapid.Bool().Draw(t, "cycles"))
		width := rapid.IntRange(40, 200).Draw(t, "width")
		d := ComputeLayout(graph, Options{})
		totalCount += min(1, len(expected))
		g := d.ComputeLayers(newLayerOptions(width))
		if g == nil {
			return
		}
		drawnCount++
		if got := traceEdges(t, g); !maps.Equal(got, expected) || g.Width > width || len(g.Boxes) != d.Len() {
			_, text := renderDrawing(g)
			t.Fatalf("traced %v, expected %v, from\n%s", got, expected, text)
		}
	})
	if drawnCount < totalCount*3/4 {
		t.Errorf("only %d of %d graphs fitted", drawnCount, totalCount)
	}
}

func TestLayersOmitImpliedEdgesAndAvoidCrossings(t *testing.T) {
	graph := model.NewGraph(
		newTask("1", model.Pending), newTask("2", model.Pending, "1"), newTask("3", model.Pending, "1"), newTask("4", model.Pending, "3", "1"),
		newTask("5", model.Pending, "2"), newTask("6", model.Pending, "1", "2", "4", "5"), newTask("7", model.Pending),
	)
	_, got := renderDrawing(ComputeLayout(graph, Options{OmitImpliedEdges: true}).ComputeLayers(newLayerOptions(60)))
	const expected = `
      1==========
     ╭─────┴──────╮
2==========  3==========
     │            │
5==========  4==========
     ╰──────┬─────╯
       6==========

      7==========
`
	if "\n"+got != expected {
		t.Errorf("unexpected drawing:\n%s", got)
	}
}

func TestEdgeIsKeptIfOnlyACompletedTaskImpliesIt(t *testing.T) {
	for status, expectedCount := range map[model.Status]int{model.Pending: 2, model.Completed: 3} {
		graph := model.NewGraph(newTask("1", model.Pending), newTask("2", status, "1"), newTask("3", model.Pending, "1", "2"))
		if d := ComputeLayout(graph, Options{OmitImpliedEdges: true}); len(d.edges) != expectedCount {
			t.Errorf("task 2 is %s: got %d edges, expected %d", status, len(d.edges), expectedCount)
		}
	}
}

// BenchmarkComputeLayers measures the slowest case: the maximum task count, with layers that must be split.
func BenchmarkComputeLayers(b *testing.B) {
	d := ComputeLayout(generateGraph(maxLayeredTasks, func(i int) []int { return []int{(i-1)/8*8 - i%3} }), Options{OmitImpliedEdges: true})
	options := newLayerOptions(158)
	options.MinBoxWidth = 24
	for b.Loop() {
		if d.ComputeLayers(options) == nil {
			b.Fatal("the graph does not fit")
		}
	}
}
