package stress

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"taskboard/internal/fakeagent"
)

// boardProcess is the taskboard binary's board running in a pty.
type boardProcess struct {
	*fixture
	pid    int
	mu     sync.Mutex
	screen *vt.Emulator
}

func (f *fixture) openBoard() *boardProcess {
	b, cmd := &boardProcess{fixture: f, screen: vt.NewEmulator(120, 40)}, f.newCommand(binaryPath)
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 120, Rows: 40})
	requireNoError(f.T, err)
	f.Cleanup(func() {
		_ = cmd.Wait() // cancelling the test's context has killed the process
		_ = terminal.Close()
	})
	b.pid = cmd.Process.Pid
	go func() { _, _ = io.Copy(b, terminal) }()
	go func() { _, _ = io.Copy(io.Discard, b.screen) }() // the emulator blocks until its replies are read
	return b
}

func (b *boardProcess) Write(output []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.screen.Write(output)
}

func (b *boardProcess) waitForText(text string) {
	b.Helper()
	for deadline := time.Now().Add(commandTimeout); ; time.Sleep(10 * time.Millisecond) {
		b.mu.Lock()
		screen := b.screen.String()
		b.mu.Unlock()
		if strings.Contains(screen, text) {
			return
		} else if time.Now().After(deadline) {
			b.Fatalf("timed out waiting for %q:\n%s", text, screen)
		}
	}
}

// readResourceUsage returns the resident memory and history size in kB, and the number of open file descriptors.
func (b *boardProcess) readResourceUsage() (memoryKB, historyKB, fdCount int) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", b.pid))
	requireNoError(b.T, err)
	_, rssField, _ := strings.Cut(string(status), "VmRSS:")
	_, err = fmt.Sscan(rssField, &memoryKB)
	requireNoError(b.T, err)
	fdEntries, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", b.pid))
	requireNoError(b.T, err)
	paths, _ := filepath.Glob(filepath.Join(b.homeDir, "state", "taskboard", "*", "*.jsonl"))
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			historyKB += int(info.Size() >> 10)
		}
	}
	return memoryKB, historyKB, len(fdEntries)
}

func TestResourceUsageStaysBoundedUnderSustainedWrites(t *testing.T) {
	const taskCount, writesPerSecond, sampleCount = 200, 200, 20
	f := newFixture(t)
	f.writeChain(taskCount)
	b := f.openBoard()
	b.waitForText("Task 1")
	writeCount := selectByTestMode(1, 600) * writesPerSecond
	rng, statuses := rand.New(rand.NewPCG(1, 3)), []string{fakeagent.Pending, fakeagent.InProgress, fakeagent.Completed}
	padding := strings.Repeat(" and more", 40) // makes a 10-minute run exceed the history size limit several times
	var memorySamples, historySamples, fdSamples []int
	startTime := time.Now()
	for i := 1; i <= writeCount; i++ {
		time.Sleep(time.Until(startTime.Add(time.Duration(i) * time.Second / writesPerSecond)))
		if id := 1 + rng.IntN(taskCount); i%50 == 0 {
			requireNoError(t, os.RemoveAll(f.taskPath(id)))
		} else {
			f.writeTask(id, fmt.Sprint("Task ", id, " take ", i, padding), statuses[rng.IntN(3)], "")
		}
		if i%(writeCount/sampleCount) == 0 {
			memoryKB, historyKB, fdCount := b.readResourceUsage()
			memorySamples, historySamples, fdSamples = append(memorySamples, memoryKB), append(historySamples, historyKB), append(fdSamples, fdCount)
		}
	}
	t.Logf("%d writes in %v\nmemory, kB: %v\nhistory, kB: %v\ndescriptors: %v", writeCount, time.Since(startTime).Round(time.Second), memorySamples, historySamples, fdSamples)
	for id := 1; id <= taskCount; id++ {
		f.writeTask(id, "Finished", fakeagent.Completed, "")
	}
	b.waitForText(fmt.Sprintf("%d of %d done", taskCount, taskCount))
	if slices.Max(fdSamples) > 24 || slices.Max(historySamples) > 34<<10 {
		t.Error("file descriptor count exceeds 24 or history size exceeds 34 MiB")
	}
	if firstHalf, lastSamples := memorySamples[:sampleCount/2], memorySamples[sampleCount-3:]; isLongRun && slices.Min(lastSamples) > slices.Max(firstHalf)*11/10 {
		t.Error("final memory usage exceeds the first half's peak by more than a tenth")
	}
}
