package joblog

import (
	"cmp"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"

	"taskboard/model"
)

// tailBytes is the size of the output tail that is passed to dependent tasks.
const tailBytes = 4 << 10

// Writer records the output of one attempt at a task. It is safe for concurrent use.
type Writer struct {
	store *LogStore
	path  string
	key   string

	mu           sync.Mutex
	attemptID    uint32
	bytesWritten int64
	tail         []byte
	err          error
}

// RemoveLog removes t's log, so that the next Writer starts a new one.
func (s *LogStore) RemoveLog(t *model.Task) {
	if s != nil {
		_ = os.Remove(s.getLogPath(t.ID))
	}
}

// NewWriter returns a Writer that appends to t's log. The file is created on the first write.
func (s *LogStore) NewWriter(t *model.Task) *Writer {
	w := &Writer{store: s, key: t.Key(), attemptID: rand.Uint32()}
	if s != nil {
		w.path = s.getLogPath(t.ID)
	}
	return w
}

// Write never returns an error, because a full disk must not stop the command. Err reports any write failure.
func (w *Writer) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.tail = append(w.tail, data[max(0, len(data)-tailBytes):]...)
	w.tail = w.tail[max(0, len(w.tail)-tailBytes):]
	if w.store != nil && w.err == nil {
		w.err = w.appendToFile(data)
	}
	w.bytesWritten += int64(len(data))
	return len(data), nil
}

// Tail returns the last tailBytes of output from memory, even if they could not be saved.
func (w *Writer) Tail() []byte {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.tail)
}

// Err returns the error that prevented output from being saved, or nil.
func (w *Writer) Err() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.err
}

// appendToFile reopens the log on every call, so that a cleared log is not restored and later output goes to a new
// file.
func (w *Writer) appendToFile(data []byte) error {
	file, err := os.OpenFile(w.path, os.O_WRONLY|os.O_APPEND, 0)
	if errors.Is(err, fs.ErrNotExist) {
		defer w.store.recordGrowth(minFileBytes + len(data))
		return w.replaceFile(data, w.bytesWritten)
	} else if err != nil {
		return err
	}
	defer w.store.recordGrowth(len(data))
	_, err = file.Write(data)
	info, statErr := file.Stat()
	if err := cmp.Or(err, statErr, file.Close()); err != nil || info.Size() < 2*RetainedBytes {
		return err
	}
	return w.truncateToTail(w.bytesWritten + int64(len(data)))
}

func (w *Writer) truncateToTail(totalBytes int64) error {
	r, err := openLogFile(w.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	tail := r.readTail(RetainedBytes)
	_ = r.file.Close()
	return w.replaceFile(tail, totalBytes-int64(len(tail)))
}

func (w *Writer) replaceFile(data []byte, droppedBytes int64) error {
	line, err := json.Marshal(logHeader{Key: w.key, AttemptID: w.attemptID, DroppedBytes: droppedBytes})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(w.store.getDir(), 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(w.store.getDir())
	if err != nil {
		return err
	}
	defer root.Close()
	name := filepath.Base(w.path)
	tempName := name + ".tmp"
	err = root.WriteFile(tempName, slices.Concat(line, []byte("\n"), data), 0o600)
	if err == nil {
		err = root.Rename(tempName, name)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil // the log directory was removed concurrently
	}
	return err
}
