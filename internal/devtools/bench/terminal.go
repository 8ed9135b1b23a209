package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

const (
	screenWidth  = 120
	screenHeight = 40
)

// outputChunk is the result of one pty read. It is timestamped before emulation, so timings exclude the emulator.
type outputChunk struct {
	data     []byte
	readTime time.Time
}

// terminal runs a program in a pty. The emulated screen is updated only during calls to processOutput.
type terminal struct {
	cmd       *exec.Cmd
	pty       *os.File
	screen    *vt.Emulator
	chunks    chan outputChunk
	startTime time.Time
	timeout   time.Duration
	scheduler *scheduler
	// onChunk, if set, is called after each chunk is written to the screen.
	onChunk func(readTime time.Time)
}

// timeoutError reports that no result arrived within the duration.
type timeoutError time.Duration

func (e timeoutError) Error() string { return fmt.Sprintf("timed out after %v", time.Duration(e)) }

func (f *fixture) startTerminal(ctx context.Context, args ...string) (*terminal, error) {
	t := &terminal{
		cmd:       f.newCommand(ctx, args...),
		screen:    vt.NewEmulator(screenWidth, screenHeight),
		chunks:    make(chan outputChunk, 1<<12),
		timeout:   f.timeout,
		scheduler: f.scheduler,
	}
	var err error
	t.startTime = time.Now()
	t.pty, err = pty.StartWithSize(t.cmd, &pty.Winsize{Cols: screenWidth, Rows: screenHeight})
	if err != nil {
		return nil, err
	}
	go t.readOutput()
	go func() {
		// The emulator blocks until its replies to terminal queries are read, so keep draining them after the pty
		// closes.
		_, _ = io.Copy(t.pty, t.screen)
		_, _ = io.Copy(io.Discard, t.screen)
	}()
	return t, nil
}

// openBoard starts the board and returns the time until the probe's card is rendered.
func (f *fixture) openBoard(ctx context.Context) (*terminal, time.Duration, error) {
	t, err := f.startTerminal(ctx, f.program.boardArgs...)
	if err != nil {
		return nil, 0, err
	}
	shownAt, err := t.waitForText(f.plan[0].subject)
	if err == nil {
		err = t.waitUntilIdle()
	}
	if err != nil {
		t.close()
		return nil, 0, err
	}
	return t, shownAt.Sub(t.startTime), nil
}

func (t *terminal) readOutput() {
	defer close(t.chunks)
	buf := make([]byte, 64<<10)
	for {
		n, err := t.pty.Read(buf)
		readTime := time.Now()
		if n > 0 {
			t.chunks <- outputChunk{data: bytes.Clone(buf[:n]), readTime: readTime}
		}
		if err != nil {
			return
		}
	}
}

// close terminates the program gracefully, so that its history is complete for the next start.
func (t *terminal) close() {
	_ = t.cmd.Process.Signal(syscall.SIGTERM)
	killTimer := time.AfterFunc(5*time.Second, func() { _ = t.cmd.Process.Kill() })
	defer killTimer.Stop()
	go func() {
		for range t.chunks { // a full pty buffer would block the exit
		}
	}()
	_ = t.cmd.Wait()
	_ = t.pty.Close()
	if inputPipe, ok := t.screen.InputPipe().(io.Closer); ok {
		_ = inputPipe.Close()
	}
}

// sendKey writes key to the pty and returns the time just before the write.
func (t *terminal) sendKey(key string) (time.Time, error) {
	sentAt := time.Now()
	_, err := t.pty.WriteString(key)
	return sentAt, err
}

// processOutput writes output chunks to the emulator until isDone, called after each chunk, returns true or timeout
// expires.
func (t *terminal) processOutput(timeout time.Duration, isDone func(readTime time.Time) bool) (time.Time, error) {
	timer := time.NewTimer(timeout)
	defer timer.Stop()
	for {
		select {
		case <-timer.C:
			return time.Time{}, timeoutError(timeout)
		case c, ok := <-t.chunks:
			if !ok {
				return time.Time{}, fmt.Errorf("program exited with screen %.200q", strings.Join(strings.Fields(t.screen.String()), " "))
			}
			if _, err := t.screen.Write(c.data); err != nil {
				return time.Time{}, err
			}
			if t.onChunk != nil {
				t.onChunk(c.readTime)
			}
			if isDone(c.readTime) {
				return c.readTime, nil
			}
		}
	}
}

// processOutputFor emulates output for d and calls onChunk after every chunk.
func (t *terminal) processOutputFor(d time.Duration, onChunk func(readTime time.Time)) error {
	_, err := t.processOutput(d, func(readTime time.Time) bool {
		onChunk(readTime)
		return false
	})
	if errors.As(err, new(timeoutError)) {
		return nil
	}
	return err
}

func (t *terminal) drainOutput(d time.Duration) error {
	return t.processOutputFor(d, func(time.Time) {})
}

func (t *terminal) containsText(text string) bool { return strings.Contains(t.screen.String(), text) }

// waitForText waits until text is on the screen and returns the time of the pty read that completed it.
func (t *terminal) waitForText(text string) (time.Time, error) {
	return t.processOutput(t.timeout, func(time.Time) bool { return t.containsText(text) })
}

// measureCPUUtilization returns the fraction of one core that the program uses over the next d.
func (t *terminal) measureCPUUtilization(d time.Duration) (float64, error) {
	start := time.Now()
	before, beforeErr := readCPUTime(t.cmd.Process.Pid)
	if err := t.drainOutput(d); err != nil {
		return 0, err
	}
	after, afterErr := readCPUTime(t.cmd.Process.Pid)
	return float64(after-before) / float64(time.Since(start)), errors.Join(beforeErr, afterErr)
}

// waitUntilIdle waits until CPU utilization is at most 10% for two consecutive intervals. Output is not a reliable
// signal: a busy program may print nothing, and an animated one never stops. On timeout it returns nil, and the program
// is measured while busy.
func (t *terminal) waitUntilIdle() error {
	deadline := time.Now().Add(t.timeout)
	for idleCount := 0; idleCount < 2 && time.Now().Before(deadline); {
		utilization, err := t.measureCPUUtilization(75 * time.Millisecond)
		if err != nil {
			return err
		}
		if utilization > 0.1 {
			idleCount = 0
		} else {
			idleCount++
		}
	}
	return nil
}
