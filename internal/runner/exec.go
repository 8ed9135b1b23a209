package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"taskboard/internal/i18n"
	"taskboard/internal/runner/joblog"
	"taskboard/internal/runner/process"
)

// maxFeedbackOutputBytes limits the output of a failed verify command or hook that is included in the next prompt.
const maxFeedbackOutputBytes = 16 << 10

// writerFunc adapts a function to io.Writer.
type writerFunc func(data []byte)

func (f writerFunc) Write(data []byte) (int, error) {
	f(data)
	return len(data), nil
}

// tailBuffer is an io.Writer that retains the last maxFeedbackOutputBytes bytes.
type tailBuffer struct{ data []byte }

func (b *tailBuffer) Write(data []byte) (int, error) {
	b.data = append(b.data, data...)
	b.data = b.data[max(0, len(b.data)-maxFeedbackOutputBytes):]
	return len(data), nil
}

func (a *attempt) getWorkingDir() string {
	if a.worktree != nil {
		return a.worktree.Dir()
	}
	return a.Dir
}

// runProcess runs command with the job's environment. failure describes an unsuccessful exit, and is zero otherwise. If
// ctx is cancelled first, it terminates the process tree and returns ctx.Err().
func (a *attempt) runProcess(ctx context.Context, command process.Command) (failure i18n.Message, err error) {
	if strings.ContainsRune(string(a.task.ID), 0) {
		return failure, i18n.ErrIDContainsNUL.Err()
	}
	if ctx.Err() != nil {
		return failure, ctx.Err()
	}
	command.Env = slices.Concat(a.env, command.Env, []string{"PWD=" + command.Dir})
	command.Token = fmt.Sprintf("%s.%d", a.runToken, a.processCount.Add(1))
	recordOutput := writerFunc(func([]byte) { a.lastOutputTime.Store(time.Now().UnixNano()) })
	recordOutput(nil)
	defer a.lastOutputTime.Store(0)
	command.Output = io.MultiWriter(recordOutput, command.Output)

	// Record the token before starting the process, so that a later run can find orphans after a crash.
	a.runLock.recordProcess(a.slot, process.Ref{Token: command.Token})
	defer a.runLock.recordProcess(a.slot, process.Ref{})
	tree, err := process.Start(command)
	if err != nil {
		return failure, fatalError{newStartError(command.Args[0], err)}
	}
	defer tree.Close()
	a.runLock.recordProcess(a.slot, tree.Ref)
	select {
	case <-ctx.Done():
		tree.Terminate()
		<-tree.Exited()
		return failure, ctx.Err()
	case <-tree.Exited():
	}
	state := tree.WaitForExit()
	if state.Success() {
		return failure, nil
	}
	tree.Terminate() // no process of this round may overlap with the next
	if state.Exited() {
		return i18n.CommandExited(state.ExitCode()), nil
	}
	return i18n.CommandKilled(strings.TrimPrefix(state.String(), "signal: ")), nil
}

func newStartError(program string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return i18n.ErrCommandStartFailed(program, err).Err()
}

// runTool runs args in dir with input on stdin and appends its output to the job log. output is the sanitized tail of
// that output.
func (a *attempt) runTool(ctx context.Context, dir, input string, args ...string) (failure i18n.Message, output string, err error) {
	path, err := exec.LookPath(args[0])
	if err != nil {
		return failure, "", fatalError{newStartError(args[0], errors.Unwrap(err))}
	}
	var tail tailBuffer
	failure, err = a.runProcess(ctx, process.Command{Path: path, Args: args, Dir: dir, Input: []byte(input), Output: io.MultiWriter(&tail, a.logWriter)})
	return failure, joblog.Sanitize(tail.data), err
}

// runShellCommand runs command, the user's verify or prepare command, with the system shell.
func (a *attempt) runShellCommand(ctx context.Context, command string) (failure i18n.Message, output string, err error) {
	a.logLine("$ " + command)
	if runtime.GOOS == "windows" {
		return a.runTool(ctx, a.getWorkingDir(), "", "cmd", "/C", command)
	}
	return a.runTool(ctx, a.getWorkingDir(), "", "sh", "-c", command)
}

// logLine appends line to the task's output.
func (a *attempt) logLine(line string) {
	if tail := a.logWriter.Tail(); len(tail) > 0 && tail[len(tail)-1] != '\n' {
		line = "\n" + line
	}
	_, _ = io.WriteString(a.logWriter, line+"\n")
}

// logEvent appends message, a status line from the runner, to the job log.
func (a *attempt) logEvent(message i18n.Message) { a.logLine("-- " + message.Localize(a.Language)) }
