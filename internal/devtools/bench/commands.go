package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	rowList = "`list`"
	rowSync = "Writing and syncing one file"
)

// step is a command or an MCP tool call. A and B in text are placeholders for the IDs of two tasks created in each
// round.
type step struct {
	text string
	// isWrite is true if the step writes files, and therefore includes at least one fsync.
	isWrite bool
	// isRendering is true if the step renders frames. It does far more work than list, so it has no target.
	isRendering bool
}

func (st step) rowName() string { return "`" + st.text + "`" }

// commandSteps is ordered so that each step's preconditions hold.
var commandSteps = []step{
	{text: "list"},
	{text: "list --ready"},
	{text: "list --json"},
	{text: "show 2"},
	{text: "show 2 --json"},
	{text: addCommand, isWrite: true},
	{text: "edit A --subject Renamed", isWrite: true},
	{text: "undo", isWrite: true},
	{text: "note A Progress", isWrite: true},
	{text: "block B A", isWrite: true},
	{text: "unblock B A", isWrite: true},
	{text: "assign A dana", isWrite: true},
	{text: "start A", isWrite: true},
	{text: "release A", isWrite: true},
	{text: "claim A --as dana", isWrite: true},
	{text: "done A", isWrite: true},
	{text: "wait A"},
	{text: "reopen A", isWrite: true},
	{text: "ask A Which --as dana", isWrite: true},
	{text: "answer A This", isWrite: true},
	{text: "hold A", isWrite: true},
	{text: "resume A", isWrite: true},
	{text: "fail A --reason Broke", isWrite: true},
	{text: "cancel A --reconnect", isWrite: true},
	{text: "add Review --blocks B --hold", isWrite: true},
	{text: "rm A", isWrite: true},
	{text: "rm B --with-dependents", isWrite: true},
	{text: "import " + markdownPlanFile + " --dry-run"},
	{text: "import " + markdownPlanFile + " --hold", isWrite: true},
	{text: "claim --as dana", isWrite: true},
	{text: "doctor"},
	{text: "doctor --fix"},
	{text: "graph"},
	{text: "graph 2"},
	{text: "graph --format mermaid"},
	{text: "graph --format dot"},
	{text: "log"},
	{text: "log 2"},
	{text: "log --json"},
	{text: "team"},
	{text: "status"},
	{text: "plans"},
	{text: "report"},
	{text: "replay --cast run.cast", isRendering: true},
	{text: "setup claude --print"},
}

const (
	addCommand = "add Extra"
	// markdownPlan is a Markdown plan of five tasks.
	markdownPlan     = "1. Schema\n2. API\n   - Orders\n   - Payments\n3. Release\n"
	markdownPlanFile = "plan.md"
)

// tuiCommands open the board and are timed until their first frame.
var tuiCommands = []string{"replay", "demo"}

func formatFirstFrameRowName(command string) string { return "`" + command + "`, to the first frame" }

func (b *bench) runCommandsSuite(ctx context.Context) error {
	var tuiRowNames []string
	for _, command := range tuiCommands {
		tuiRowNames = append(tuiRowNames, formatFirstFrameRowName(command))
	}
	return b.compareWithList(ctx, "Commands", commandSteps[1:], tuiRowNames, measureCommands)
}

// compareWithList prints the time of each step relative to the list command. The rows in untargetedRows have no target.
func (b *bench) compareWithList(ctx context.Context, title string, steps []step, untargetedRows []string, measure measureFunc) error {
	for _, size := range b.sizes {
		r, err := b.measureAll(ctx, nil, mixedShape, size, measure)
		if err != nil {
			return err
		}
		candidate := r.candidate
		rows := []reportRow{{name: rowList}, {name: rowSync}}
		for _, st := range steps {
			row := reportRow{name: st.rowName(), numerator: candidate[st.rowName()], denominator: candidate[rowList], maxRatio: 1.5}
			if st.isRendering {
				row.maxRatio = 0
			}
			if st.isWrite {
				row.numerator.value = max(0, row.numerator.value-candidate[rowSync].value)
			}
			rows = append(rows, row)
		}
		for _, name := range untargetedRows {
			rows = append(rows, reportRow{name: name, numerator: candidate[name], denominator: candidate[rowList]})
		}
		b.printResults(formatTitle(title, size), "Times `list`, less one sync for an edit", r, rows)
	}
	return nil
}

// stepTimings collects the timings of interleaved steps, so that performance drift affects all steps equally.
type stepTimings struct {
	samplesByRow map[string]*samples
	// failedRows holds the steps that failed for either build. Both builds skip them afterwards, which keeps their
	// plans identical.
	failedRows map[string]bool
}

func (f *fixture) newStepTimings() stepTimings {
	return stepTimings{samplesByRow: map[string]*samples{}, failedRows: f.failedRows}
}

func (timings stepTimings) addSample(rowName string, d time.Duration, err error) {
	if timings.samplesByRow[rowName] == nil {
		timings.samplesByRow[rowName] = &samples{}
	}
	timings.samplesByRow[rowName].addSample(d, err)
	timings.failedRows[rowName] = timings.failedRows[rowName] || err != nil
}

func (timings stepTimings) computeMedians() metrics {
	medians := metrics{}
	for rowName, s := range timings.samplesByRow {
		if s.err != nil || !timings.failedRows[rowName] {
			medians[rowName] = s.median()
		}
	}
	return medians
}

func measureCommands(ctx context.Context, f *fixture) metrics {
	// Run the board once to record a history for log and replay to read.
	if _, err := f.timeStart(ctx); err != nil {
		return metrics{rowList: {err: err}}
	}
	if err := os.WriteFile(filepath.Join(f.projectDir, markdownPlanFile), []byte(markdownPlan), 0o600); err != nil {
		return metrics{rowList: {err: err}}
	}
	timings := f.newStepTimings()
	shouldContinue := f.scheduler.newSampleBudget(3, 9, 15*time.Second) // each round claims a ready task, and a small plan has few
	for n := 0; shouldContinue(n) && !timings.failedRows[step{text: addCommand}.rowName()]; n++ {
		f.runCommandRound(ctx, timings)
	}
	result := timings.computeMedians()
	result[rowSync] = f.timeSync()
	for _, command := range tuiCommands {
		timeOpen := func() (time.Duration, error) { return f.timeUntilText(ctx, "Pending", command) }
		result[formatFirstFrameRowName(command)] = collectSamples(f.scheduler.newSampleBudget(3, 9, 3*time.Second), timeOpen).median()
	}
	return result
}

func (f *fixture) runCommandRound(ctx context.Context, timings stepTimings) {
	dependentID, err := f.addTask(ctx)
	if err != nil {
		timings.addSample(step{text: addCommand}.rowName(), 0, err)
		return
	}
	idByPlaceholder := map[string]string{"B": dependentID}
	for _, st := range commandSteps {
		f.scheduler.yieldToNext()
		if timings.failedRows[st.rowName()] {
			continue
		}
		args := strings.Fields(st.text)
		for i, arg := range args {
			if id, ok := idByPlaceholder[arg]; ok {
				args[i] = id
			}
		}
		var output bytes.Buffer
		var stdout io.Writer
		if st.text == addCommand {
			stdout = &output
		}
		elapsed, err := f.runAllowingProblems(ctx, stdout, args...)
		timings.addSample(st.rowName(), elapsed, err)
		if st.text == addCommand {
			idByPlaceholder["A"] = strings.TrimSpace(output.String())
		}
	}
}

// runAllowingProblems is like runCommand, but treats exit status 1 from doctor (problems found) as success.
func (f *fixture) runAllowingProblems(ctx context.Context, stdout io.Writer, args ...string) (time.Duration, error) {
	elapsed, err := f.runCommand(ctx, stdout, args...)
	if exitErr, ok := errors.AsType[*exec.ExitError](err); ok && args[0] == "doctor" && exitErr.ExitCode() == 1 {
		return elapsed, nil
	}
	return elapsed, err
}

func (f *fixture) addTask(ctx context.Context) (id string, err error) {
	out, err := f.captureOutput(ctx, strings.Fields(addCommand)...)
	return string(bytes.TrimSpace(out)), err
}

// timeUntilText starts the program with args and returns the time until text appears on the screen.
func (f *fixture) timeUntilText(ctx context.Context, text string, args ...string) (time.Duration, error) {
	t, err := f.startTerminal(ctx, args...)
	if err != nil {
		return 0, err
	}
	defer t.close()
	shownAt, err := t.waitForText(text)
	return shownAt.Sub(t.startTime), err
}

// timeSync measures one file write and fsync, the disk cost of an atomic write.
func (f *fixture) timeSync() metric {
	path := filepath.Join(f.projectDir, "sync.tmp")
	content := f.program.encodeTask(&f.plan[1])
	return collectSamples(f.scheduler.newSampleBudget(5, 21, time.Second), func() (time.Duration, error) {
		file, err := os.Create(path)
		if err != nil {
			return 0, err
		}
		elapsed, err := timeCall(func() error {
			_, err := file.Write(content)
			return errors.Join(err, file.Sync())
		})
		return elapsed, errors.Join(err, file.Close(), os.Remove(path))
	}).median()
}
