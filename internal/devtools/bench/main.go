// Bench runs black-box benchmarks of the taskboard binary and prints Markdown tables.
// It reads /proc, so it runs only on Linux.
//
//	go run ./internal/devtools/bench -kanban-md path/to/kanban-md -claude-task path/to/claude-task
//	go run ./internal/devtools/bench -baseline path/to/older/taskboard -rounds 9
//	go run ./internal/devtools/bench -suite all -sizes 10000,100000
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// A suite prints one or more tables. run returns an error only if setup fails; a failed measurement is reported in its
// table cell.
type suite struct {
	name string
	run  func(*bench, context.Context) error
}

var suites = []suite{
	{"core", (*bench).runCoreSuite},
	{"shapes", (*bench).runShapesSuite},
	{"history", (*bench).runHistorySuite},
	{"writes", (*bench).runWritesSuite},
	{"views", (*bench).runViewsSuite},
	{"commands", (*bench).runCommandsSuite},
	{"written", (*bench).runWrittenSuite},
	{"mcp", (*bench).runMCPSuite},
	{"steering", (*bench).runSteeringSuite},
	{"hooks", (*bench).runHooksSuite},
	{"run", (*bench).runRunnerSuite},
}

// bench holds the configuration and state shared by all suites.
type bench struct {
	suites       []suite
	sizes        []int
	roundCount   int
	seed         uint64
	timeout      time.Duration
	idleDuration time.Duration
	tempDir      string
	// candidate is the taskboard build under test, and baseline the build it is compared with. Either is nil if it is
	// not measured.
	candidate, baseline *program
	peers               []*program
	// ralphyPath is the binary of the peer for run in worktrees, or "".
	ralphyPath string
	// failureCount is the number of failed measurements of candidate.
	failureCount int
}

func main() {
	b := &bench{suites: suites[:1], sizes: []int{100, 10_000}}
	flag.Func("taskboard", "`path` of the binary to measure (default: build it)", func(path string) (err error) {
		b.candidate, err = taskboard.resolveBinary(path)
		return err
	})
	flag.Func("baseline", "`path` of another build of taskboard to compare with, in every suite but written, steering, hooks and run", func(path string) (err error) {
		b.baseline, err = taskboard.resolveBinary(path)
		return err
	})
	for _, peer := range []program{kanbanMD, claudeTask} {
		flag.Func(peer.name, "`path` of this peer's binary, to run on the same plans", func(path string) error {
			resolved, err := peer.resolveBinary(path)
			b.peers = append(b.peers, resolved)
			return err
		})
	}
	flag.Func("ralphy", "`path` of ralphy's Linux binary, to compare with in the run suite", func(path string) (err error) {
		b.ralphyPath, err = filepath.Abs(path)
		return err
	})
	peersOnly := flag.Bool("peers-only", false, "measure the peers alone")
	flag.Func("suite", "comma-separated `names` among "+joinSuiteNames()+"; or all (default core)", b.setSuites)
	flag.Func("sizes", "comma-separated task `counts`; all is 100,1000,10000,100000 (default 100,10000)", b.setSizes)
	flag.IntVar(&b.roundCount, "rounds", 1, "how often each table is measured, but for steering, hooks and run; a figure is the median of the rounds")
	flag.Uint64Var(&b.seed, "seed", 1, "seed of the generated plans")
	flag.DurationVar(&b.timeout, "timeout", 30*time.Second, "longest wait for one frame, command or reply")
	flag.DurationVar(&b.idleDuration, "idle", 10*time.Second, "how long to watch idle CPU; 0 skips it")
	flag.Parse()
	if flag.NArg() > 0 || b.roundCount < 1 || *peersOnly && len(b.peers) == 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := b.runSuites(*peersOnly); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func joinSuiteNames() string {
	var names []string
	for _, s := range suites {
		names = append(names, s.name)
	}
	return strings.Join(names, ", ")
}

func (b *bench) setSuites(list string) error {
	if list == "all" {
		b.suites = suites
		return nil
	}
	b.suites = nil
	for name := range strings.SplitSeq(list, ",") {
		index := slices.IndexFunc(suites, func(s suite) bool { return s.name == name })
		if index < 0 {
			return fmt.Errorf("unknown suite %q", name)
		}
		b.suites = append(b.suites, suites[index])
	}
	return nil
}

func (b *bench) setSizes(list string) error {
	if list == "all" {
		list = "100,1000,10000,100000"
	}
	b.sizes = nil
	for field := range strings.SplitSeq(list, ",") {
		size, err := strconv.Atoi(field)
		if err != nil || size < minSize {
			return fmt.Errorf("size %q is not an integer of at least %d", field, minSize)
		}
		b.sizes = append(b.sizes, size)
	}
	return nil
}

func (b *bench) runSuites(peersOnly bool) (err error) {
	if runtime.GOOS != "linux" {
		return errors.New("the benchmark runs only on Linux")
	}
	// A signal cancels ctx, so that child processes are killed and tempDir is removed.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	b.tempDir, err = os.MkdirTemp("", "taskboard-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.tempDir)) }()

	if peersOnly {
		b.candidate = nil
	} else if b.candidate == nil {
		b.candidate, err = buildTaskboard(ctx, b.tempDir)
		if err != nil {
			return err
		}
	}

	for i, p := range append([]*program{b.candidate, b.baseline}, b.peers...) {
		if err := p.installBinary(filepath.Join(b.tempDir, "bin-"+strconv.Itoa(i))); err != nil {
			return err
		}
	}

	fmt.Printf("%s, %d cores, %dx%d terminal, seed %d. Times are medians unless a row says otherwise.\n",
		readCPUModel(), runtime.NumCPU(), screenWidth, screenHeight, b.seed)
	for _, s := range b.suites {
		if err := s.run(b, ctx); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	if b.failureCount > 0 {
		return fmt.Errorf("%d taskboard measurements failed", b.failureCount)
	}
	return nil
}

func buildTaskboard(ctx context.Context, dir string) (*program, error) {
	logProgress("building taskboard")
	path := filepath.Join(dir, "taskboard")
	build := exec.CommandContext(ctx, "go", "build", "-o", path, "taskboard")
	build.Env = append(os.Environ(), "CGO_ENABLED=0") // as in the release archives
	if out, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("go build: %w\n%s", err, out)
	}
	return taskboard.resolveBinary(path)
}

// logProgress writes to stderr, so that stdout contains only Markdown.
func logProgress(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "... "+format+"\n", args...)
}
