package process

import (
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

// outputPipe copies a command's output to a writer.
type outputPipe struct {
	readEnd, writeEnd *os.File
	// drained is closed when every process has closed writeEnd.
	drained chan struct{}

	mu          sync.Mutex
	destination io.Writer
}

func newOutputPipe(destination io.Writer) (*outputPipe, error) {
	readEnd, writeEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	p := &outputPipe{readEnd: readEnd, writeEnd: writeEnd, destination: destination, drained: make(chan struct{})}
	go func() {
		_, _ = io.Copy(p, readEnd)
		p.mu.Lock()
		defer p.mu.Unlock()
		_ = readEnd.Close()
		close(p.drained)
	}()
	return p, nil
}

func (p *outputPipe) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.destination.Write(data)
}

// finish waits until deadline for EOF, and discards any later output. A background process that the command started
// would receive SIGPIPE after this process exits, so a detached cat process inherits readEnd and reads it until EOF.
func (p *outputPipe) finish(deadline time.Time) {
	select {
	case <-p.drained:
		return
	case <-time.After(time.Until(deadline)):
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.destination = io.Discard
	reader := exec.Command("cat")
	reader.Stdin, reader.Dir, reader.SysProcAttr = p.readEnd, "/", NewDetachedAttr()
	if OutlivesParent && reader.Start() == nil {
		go func() { _ = reader.Wait() }()
	}
}
