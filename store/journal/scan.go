package journal

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"runtime"
	"sync"

	"taskboard/internal/crash"
	"taskboard/model/history"
)

// batchSize is the approximate number of bytes that one goroutine decodes at a time.
const batchSize = 64 << 10

// batch holds complete lines and their decoded events. Its buffers are reused for a later batch.
type batch struct {
	lines      []byte
	decodeDone sync.WaitGroup
	crash      crash.PanicRecorder

	events       []history.Event
	corruptCount int
	// length is the byte length of the lines before the one that caused err.
	length int64
	err    error
}

func (b *batch) decode() {
	b.events = b.events[:0]
	b.corruptCount = 0
	b.length = 0
	for line := range bytes.Lines(b.lines) {
		switch e, err := parseEvent(line); {
		case err == nil:
			b.events = append(b.events, e)
		case errors.Is(err, errNewerHistory):
			b.err = err
			return
		case len(bytes.TrimSpace(line)) > 0:
			b.corruptCount++
		}
		b.length += int64(len(line))
	}
}

// newCompleteLinesSplitter returns a bufio.SplitFunc that yields all newline-terminated lines, or maxEventSize bytes of
// an overlong line. It searches each byte once, however many reads a line takes.
func newCompleteLinesSplitter() bufio.SplitFunc {
	searchedLength := 0
	return func(data []byte, _ bool) (int, []byte, error) {
		searchedLength = min(searchedLength, len(data)) // at the end of the input, the scanner drops an incomplete line
		end := len(data)
		if index := bytes.LastIndexByte(data[searchedLength:], '\n'); index >= 0 {
			end = searchedLength + index + 1
		} else if len(data) < maxEventSize {
			searchedLength = len(data)
			return 0, nil, nil
		}
		searchedLength = 0
		return end, data[:end], nil
	}
}

// scanEvents calls yield for the event on each complete line, in order, while other goroutines decode ahead. It returns
// the number of bytes consumed. Corrupt lines are counted and skipped.
func scanEvents(r io.Reader, yield func(history.Event)) (length int64, corruptCount int, err error) {
	scanner := bufio.NewScanner(r)
	scanner.Buffer(make([]byte, batchSize), maxEventSize)
	scanner.Split(newCompleteLinesSplitter())
	maxQueueLength := 4 * runtime.GOMAXPROCS(0)
	var queue []*batch
	var reusableBatch *batch
	for {
		for len(queue) < maxQueueLength && scanner.Scan() {
			b := reusableBatch
			if b == nil {
				b = &batch{}
			}
			reusableBatch = nil
			b.lines = append(b.lines[:0], scanner.Bytes()...)
			b.decodeDone.Go(func() { b.crash.Capture(b.decode) })
			queue = append(queue, b)
		}
		if len(queue) == 0 {
			return length, corruptCount, scanner.Err()
		}
		b := queue[0]
		queue = queue[1:]
		b.decodeDone.Wait()
		b.crash.Repanic()
		for _, e := range b.events {
			yield(e)
		}
		length += b.length
		corruptCount += b.corruptCount
		if b.err != nil {
			return length, corruptCount, b.err
		}
		reusableBatch = b
	}
}
