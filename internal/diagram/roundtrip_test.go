package diagram

import (
	"flag"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"taskboard/internal/i18n"
	"taskboard/model"
)

func TestMain(m *testing.M) {
	// Command-line flags override these defaults.
	for name, value := range map[string]string{"rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// checkWithSeeds checks property with several fixed seeds, or only with -rapid.seed if it is set.
func checkWithSeeds(t *testing.T, property func(*rapid.T)) {
	seed := flag.Lookup("rapid.seed").Value
	if seed.String() != "0" {
		rapid.Check(t, property)
		return
	}
	defer func() { _ = seed.Set("0") }()
	// Rapid derives each case's seed by incrementing the previous one, so these seeds are widely spaced.
	for _, value := range []string{"1", "1000000007", "2000000011", "3000000019"} {
		if err := seed.Set(value); err != nil {
			t.Fatal(err)
		}
		t.Run("seed "+value, rapid.MakeCheck(property))
	}
}

type dependency struct{ blocker, dependent model.ID }

// sidesByRune maps a line character to the cell sides that it connects: up, down, left, right. An ASCII junction is
// ambiguous, so the adjacent cells determine its sides.
var sidesByRune = map[rune]string{
	' ': "", '│': "ud", '─': "lr", '├': "udr", '┤': "udl", '┼': "udlr", '╰': "ur", '╯': "ul", '┴': "ulr",
	'|': "ud", '-': "lr", '+': "udlr", '`': "ur", '\'': "ulr",
}

// parseDiagram returns the occurrence count of each edge in rendered by tracing its lines, independently of the layout
// code.
func parseDiagram(t *rapid.T, rendered string, width int) map[dependency]int {
	edgeCounts := map[dependency]int{}
	var grid [][]rune
	var ids []model.ID
	isMarker := func(r rune) bool { _, isLine := sidesByRune[r]; return !isLine }
	connectsToSide := func(y, x int, side string) bool {
		return y >= 0 && x >= 0 && x < width && strings.Contains(sidesByRune[grid[y][x]], side)
	}
	traceLaneSource := func(y, x int) model.ID {
		for y--; connectsToSide(y, x, "u") && connectsToSide(y, x, "d"); {
			y--
		}
		if y < 0 || !isMarker(grid[y][x]) {
			t.Fatalf("the lane in column %d has no source marker:\n%s", x, rendered)
		}
		return ids[y]
	}
	for line := range strings.Lines(rendered) {
		y, runes := len(grid), []rune(line)
		cells, label := runes[:width], string(runes[width:])
		id := model.ID(strings.Fields(label)[0])
		grid, ids = append(grid, cells), append(ids, id)
		markerX := slices.IndexFunc(cells, isMarker)
		if connectsToSide(y-1, markerX, "d") {
			edgeCounts[dependency{traceLaneSource(y, markerX), id}]++
		}
		visited := map[int]bool{markerX: true}
		for _, step := range []int{-1, 1} {
			for x := markerX + step; connectsToSide(y, x, "l") && !connectsToSide(y, x, "u"); x += 2 * step {
				visited[x] = true
				visited[x+step] = true
				if !strings.ContainsRune("─-│|", cells[x+step]) {
					edgeCounts[dependency{traceLaneSource(y, x+step), id}]++
				}
			}
		}
		for x, r := range cells {
			isDisconnected := !visited[x] && !strings.ContainsRune(" │|", r)
			if isDisconnected || connectsToSide(y-1, x, "d") && x != markerX && !connectsToSide(y, x, "u") {
				t.Fatalf("disconnected line in row %d, column %d:\n%s", y, x, rendered)
			}
		}
		if _, unroutedIDs, found := strings.Cut(label, "also after "); found {
			for blocker := range strings.SplitSeq(strings.TrimSuffix(unroutedIDs, "]\n"), ", ") {
				edgeCounts[dependency{model.ID(blocker), id}]++
			}
		}
	}
	return edgeCounts
}

func formatID(i int) model.ID { return model.ID(strconv.Itoa(i)) }

// generateRandomGraph returns a graph and its expected edges. It includes edges in both directions of ID order, missing
// blockers and removed edges.
func generateRandomGraph(t *rapid.T, allowCycles bool) (*model.Graph, map[dependency]int) {
	tasks := make([]*model.Task, rapid.IntRange(0, 30).Draw(t, "tasks"))
	for i := range tasks {
		status := rapid.SampledFrom([]model.Status{model.Pending, model.InProgress, model.Completed}).Draw(t, "status")
		tasks[i] = &model.Task{ID: formatID(i), Subject: "task", Status: status}
	}
	tasks = rapid.Permutation(tasks).Draw(t, "order")
	edgeCounts := map[dependency]int{}
	for i, task := range tasks {
		maxBlockerIndex := i - 1
		if allowCycles {
			maxBlockerIndex = len(tasks) - 1
		}
		for _, blockerIndex := range rapid.SliceOfNDistinct(rapid.IntRange(-1, maxBlockerIndex), 0, 4, rapid.ID).Draw(t, "blockers") {
			blocker := &model.Task{ID: "gone"}
			if blockerIndex >= 0 {
				blocker = tasks[blockerIndex]
			}
			edgeCounts[dependency{blocker.ID, task.ID}] = 1
			storageMask := 1
			if blocker.Status == model.Completed {
				storageMask = rapid.IntRange(1, 7).Draw(t, "edge storage mask")
			}
			if storageMask&1 != 0 {
				task.BlockedBy = append(task.BlockedBy, blocker.ID)
			}
			if storageMask&2 != 0 {
				task.RemovedBlockers = append(task.RemovedBlockers, blocker.ID)
			}
			if storageMask&4 != 0 {
				blocker.Blocks = append(blocker.Blocks, task.ID)
			}
		}
	}
	return model.NewGraph(tasks...), edgeCounts
}

func renderText(d *Diagram, useASCII bool) string {
	var out strings.Builder
	_ = d.WriteText(&out, i18n.English, useASCII)
	return out.String()
}

func TestEdgesRoundTripThroughRenderedText(t *testing.T) {
	checkWithSeeds(t, func(t *rapid.T) {
		g, expected := generateRandomGraph(t, rapid.Bool().Draw(t, "cycles"))
		options := Options{MaxLanes: rapid.IntRange(1, 20).Draw(t, "lanes")}
		if rapid.Bool().Draw(t, "filtered") {
			options.FoldDone, options.FocusID = rapid.Bool().Draw(t, "fold"), formatID(rapid.IntRange(-1, 30).Draw(t, "focus"))
		}
		d := ComputeLayout(g, options)
		if options.FocusID != "" {
			maps.DeleteFunc(expected, func(l dependency, _ int) bool {
				_, hasBlockerRow := d.FindRowIndex(l.blocker)
				_, hasDependentRow := d.FindRowIndex(l.dependent)
				return !hasBlockerRow || !hasDependentRow
			})
		}
		for _, useASCII := range []bool{false, true} {
			rendered := renderText(d, useASCII)
			if got := parseDiagram(t, rendered, d.Width()); !maps.Equal(got, expected) || d.Width() >= 2*options.MaxLanes {
				t.Fatalf("parsed %v, expected %v, from\n%s", got, expected, rendered)
			}
		}
	})
}

func TestAcyclicGraphHasTopologicalOrderAndLongestCriticalPath(t *testing.T) {
	checkWithSeeds(t, func(t *rapid.T) {
		g, _ := generateRandomGraph(t, false)
		d := ComputeLayout(g, Options{MaxLanes: laneCapacity})
		chainLengthByID, maxChainLength := map[model.ID]int{}, 0
		for i := range d.Len() {
			row := d.RenderRow(i)
			if rowIndex, _ := d.FindRowIndex(row.Node.ID); rowIndex != i || len(row.UnroutedBlockerIDs) > 0 || row.IsInCycle {
				t.Fatalf("row %d is indexed as %d in\n%s", i, rowIndex, renderText(d, false))
			}
			if n := row.Node; n.Task != nil && !n.IsCompleted() {
				for _, b := range n.Blockers {
					chainLengthByID[n.ID] = max(chainLengthByID[n.ID], chainLengthByID[b.ID])
				}
				chainLengthByID[n.ID]++
				maxChainLength = max(maxChainLength, chainLengthByID[n.ID])
			}
		}
		path := d.CriticalPath()
		if max(len(path), 1) != max(maxChainLength, 1) {
			t.Fatalf("the critical path is %v, but the longest chain has %d tasks", path, maxChainLength)
		}
		for i := 1; i < len(path); i++ {
			if !slices.Contains(g.Task(path[i]).BlockedBy, path[i-1]) {
				t.Fatalf("the critical path %v is not a dependency chain", path)
			}
		}
	})
}
