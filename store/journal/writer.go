package journal

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"taskboard/internal/i18n"
	"taskboard/internal/safefile"
	"taskboard/internal/statedir"
	"taskboard/model"
	"taskboard/model/history"
)

// Writer appends to a locked history. After an error its methods are no-ops, so that a history failure never blocks an
// edit.
type Writer struct {
	dir, taskDir string
	release      safefile.Unlock
	intentFile   *os.File
	err          error
}

// OpenWriter locks the history, waiting at most timeout. It always returns a Writer, which the caller must Close.
func (h *History) OpenWriter(ctx context.Context, timeout time.Duration) *Writer {
	if h == nil {
		return NewFailedWriter(i18n.ErrHistoryDisabled.Err())
	}
	w := &Writer{dir: h.Dir(), taskDir: h.taskDir}
	w.err = safefile.MkdirPrivate(w.dir)
	if w.err == nil {
		w.release, w.err = safefile.LockFile(ctx, w.joinPath(lockFileName), timeout)
	}
	if w.err == nil && w.getFileSize(identityFileName) == 0 {
		saveIdentity(statedir.GetIdentity(h.taskDir), w.dir)
	}
	return w
}

// NewFailedWriter returns a no-op Writer whose Err is err.
func NewFailedWriter(err error) *Writer { return &Writer{err: err} }

// Err returns the error that disabled the writer, or nil.
func (w *Writer) Err() error { return w.err }

// SetError disables the writer if err is not nil. The first error is kept.
func (w *Writer) SetError(err error) { w.err = cmp.Or(w.err, err) }

// Close releases the history lock.
func (w *Writer) Close() {
	if w.intentFile != nil {
		_ = w.intentFile.Close()
	}
	if w.release != nil {
		w.release()
	}
}

func (w *Writer) joinPath(name string) string { return filepath.Join(w.dir, name) }

func (w *Writer) getFileSize(name string) int64 {
	if info, err := os.Stat(w.joinPath(name)); err == nil {
		return info.Size()
	}
	return 0
}

// appendLines appends the output of write to the history file called name. On error it truncates the file to its
// previous size.
func (w *Writer) appendLines(name string, write func(io.Writer) error) {
	if w.err != nil {
		return
	}
	f, err := safefile.OpenPrivate(w.joinPath(name), os.O_RDWR)
	if err != nil {
		w.err = err
		return
	}
	defer f.Close()
	size, _ := f.Seek(0, io.SeekEnd)
	buffered := bufio.NewWriter(f)
	if size > 0 && !bytes.HasSuffix(readTail(f, size), []byte("\n")) {
		_ = buffered.WriteByte('\n') // terminate a partial line left by a crash
	}
	w.err = cmp.Or(write(buffered), safefile.RunOp("append", f.Name(), buffered.Flush))
	if w.err != nil {
		_ = f.Truncate(size)
	}
}

// RecordEvents appends events. It compacts an oversized log first, so that a log that cannot be compacted stops
// growing.
func (w *Writer) RecordEvents(events []history.Event) {
	if w.err != nil || len(events) == 0 {
		return
	}
	size := w.getFileSize(eventsFileName)
	if size > MaxEventLogGrowth {
		raw, _ := os.ReadFile(w.joinPath(baselineSizeFileName))
		if baselineSize, _ := strconv.ParseInt(string(raw), 10, 64); size > baselineSize+MaxEventLogGrowth {
			w.err = w.compactLog(size - MaxEventLogGrowth/2)
		}
	}
	w.appendLines(eventsFileName, func(out io.Writer) error { return w.writeEvents(out, events) })
	// The first write of a large plan is already a baseline, so compacting it would save nothing.
	if newSize := w.getFileSize(eventsFileName); size == 0 && newSize > MaxEventLogGrowth/2 && w.err == nil {
		w.err = w.saveBaselineSize(newSize)
	}
}

func (w *Writer) saveBaselineSize(size int64) error {
	return writePrivateFile(w.joinPath(baselineSizeFileName), strconv.AppendInt(nil, size, 10))
}

func (w *Writer) writeEvents(out io.Writer, events []history.Event) error {
	taskDir, err := safefile.OpenDir(w.taskDir)
	if err == nil {
		defer taskDir.Close()
	}
	return writeEvents(out, events, taskDir)
}

// writeEvents encodes each event with the mode of its file in taskDir, which may be nil.
func writeEvents(out io.Writer, events []history.Event, taskDir *safefile.Dir) error {
	var buffer bytes.Buffer
	for _, e := range events {
		line := logLine{Version: historyVersion, Event: e}
		if taskDir != nil && e.Task != nil {
			stat, _ := taskDir.Stat(e.Task.File)
			line.Mode = stat.Mode.Perm()
		}
		if err := line.appendTo(&buffer); err != nil {
			return err
		}
		if _, err := buffer.WriteTo(out); err != nil {
			return err
		}
	}
	return nil
}

// compactLog replaces the events before endOffset with one baseline event per task.
func (w *Writer) compactLog(endOffset int64) error {
	oldLog, err := safefile.Open(w.joinPath(eventsFileName))
	if err != nil {
		return err
	}
	defer oldLog.Close()
	projection := history.NewProjection()
	var lastEventTime time.Time
	length, _, err := scanEvents(io.LimitReader(oldLog, endOffset), func(e history.Event) {
		projection.Apply(&e)
		if e.At.After(lastEventTime) {
			lastEventTime = e.At
		}
	})
	if err != nil {
		return err
	}
	var retainedSize int64
	if err := w.rewriteFile(eventsFileName, func(out io.Writer) (err error) {
		if err := w.writeEvents(out, projection.BuildBaseline(lastEventTime)); err != nil {
			return err
		}
		retainedSize, err = io.Copy(out, io.NewSectionReader(oldLog, length, math.MaxInt64-length))
		return cmp.Or(err, oldLog.Close()) // some file systems cannot replace an open file
	}); err != nil {
		return err
	}
	return w.saveBaselineSize(w.getFileSize(eventsFileName) - retainedSize)
}

func (w *Writer) rewriteFile(name string, write func(io.Writer) error) error {
	f, err := safefile.OpenPrivate(w.joinPath(name)+".tmp", os.O_WRONLY|os.O_TRUNC)
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	buffered := bufio.NewWriter(f)
	if err := cmp.Or(write(buffered), buffered.Flush(), safefile.Sync(f), f.Close()); err != nil {
		return err
	}
	return safefile.RenameOver(f.Name(), w.joinPath(name))
}

// readLastStates returns the last recorded state of each task in events. It reads the log backward and stops when all
// are found.
func (w *Writer) readLastStates(events []history.Event) map[model.ID]*model.Task {
	if w.err != nil {
		return nil
	}
	stateByID := map[model.ID]*model.Task{}
	pendingIDs := map[string]bool{}
	for _, e := range events {
		pendingIDs[string(quoteID(e.ID))] = true
	}
	scanLinesBackward(w.joinPath(eventsFileName), func(line []byte) bool {
		if id := extractEventID(line); id == nil || pendingIDs[string(id)] {
			if e, err := parseEvent(line); errors.Is(err, errNewerHistory) {
				w.err = err
			} else if err == nil && id != nil {
				stateByID[e.ID] = e.Task
				delete(pendingIDs, string(id))
			}
		}
		return len(pendingIDs) > 0 && w.err == nil
	})
	return stateByID
}
