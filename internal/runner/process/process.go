// Package process starts a command so that it and all of its descendants can be terminated.
package process

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"slices"
	"time"
)

const (
	// GracePeriod is the time between the termination request and the forced kill.
	GracePeriod = 3 * time.Second
	// killTimeout limits the wait for processes that cannot be killed, such as another user's.
	killTimeout = 2 * time.Second
	// outputDrainTimeout is the maximum time to read the output pipe after the process exits, if its
	// children keep the pipe open.
	outputDrainTimeout = 500 * time.Millisecond
	exitPollInterval   = 10 * time.Millisecond
	// tokenEnvVar holds Command.Token. All descendants inherit it, so it identifies those that were reparented or left
	// the process group.
	tokenEnvVar = "TASKBOARD_RUN"
)

// Command specifies the process to start.
type Command struct {
	// Path is the program, and Args its name and arguments.
	Path string
	Args []string
	// Dir is the working directory, and Env the complete environment. Each defaults to that of the current process.
	Dir   string
	Env   []string
	Input []byte
	// Output receives standard output, and standard error too if ErrorOutput is nil.
	Output, ErrorOutput io.Writer
	// Token must be unique to this command.
	Token string
}

// Ref holds the data that another process needs to find a command's process tree.
type Ref struct {
	Token string `json:"mark"`
	// LeaderPID is the command's process id. StartTime distinguishes it from a later process that reuses the id.
	LeaderPID int    `json:"leader,omitzero"`
	StartTime string `json:"born,omitzero"`
}

// Tree is a command and its descendants.
type Tree struct {
	Ref     Ref
	cmd     *exec.Cmd
	exited  chan struct{}
	tracker treeTracker
}

// Start runs a command with no shell and no terminal.
func Start(c Command) (*Tree, error) {
	t := &Tree{Ref: Ref{Token: c.Token}, exited: make(chan struct{})}
	if c.Env == nil {
		c.Env = os.Environ()
	}
	t.cmd = &exec.Cmd{
		Path:      c.Path,
		Args:      c.Args,
		Env:       slices.Concat(c.Env, []string{tokenEnvVar + "=" + c.Token}),
		Stdin:     bytes.NewReader(c.Input),
		Dir:       c.Dir,
		WaitDelay: outputDrainTimeout,
	}
	var pipes []*outputPipe
	for _, destination := range []io.Writer{c.Output, c.ErrorOutput} {
		if destination == nil {
			continue
		}
		pipe, err := newOutputPipe(destination)
		if err != nil {
			return nil, err
		}
		defer pipe.writeEnd.Close()
		pipes = append(pipes, pipe)
		t.cmd.Stdout, t.cmd.Stderr = pipes[0].writeEnd, pipe.writeEnd
	}
	if err := t.startProcess(); err != nil {
		return nil, err
	}
	go func() {
		_ = t.cmd.Wait() // only the exit status is used
		deadline := time.Now().Add(outputDrainTimeout)
		for _, pipe := range pipes {
			pipe.finish(deadline)
		}
		close(t.exited)
	}()
	return t, nil
}

// Exited returns a channel that is closed once the root process has exited and its output has been read.
func (t *Tree) Exited() <-chan struct{} { return t.exited }

// WaitForExit blocks until the command exits, and returns its exit state.
func (t *Tree) WaitForExit() *os.ProcessState {
	<-t.exited
	return t.cmd.ProcessState
}

// waitUntil polls condition and reports whether it became true within timeout.
func waitUntil(timeout time.Duration, condition func() bool) bool {
	for deadline := time.Now().Add(timeout); !condition(); time.Sleep(exitPollInterval) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}
