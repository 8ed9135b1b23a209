// Package joblog stores the output of a run's commands: the tail of each task's latest attempt, in a private file in
// the history directory.
package joblog

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json"

	"taskboard/internal/agent/runs"
	"taskboard/model"
	"taskboard/store/journal"
)

const (
	// RetainedBytes is the amount of a task's most recent output that is always retained. A log file grows to twice
	// this size before it is truncated.
	RetainedBytes = 1 << 20
	// defaultMaxBytes limits the total log size for one task directory. The oldest logs are removed first.
	defaultMaxBytes = 256 << 20
	// minFileBytes is the disk space that any file is assumed to occupy.
	minFileBytes = 4 << 10
)

// LogStore holds the job logs of one task directory. A nil *LogStore is empty and discards writes. It is safe for
// concurrent use.
type LogStore struct {
	getDir   func() string
	maxBytes int64
	// bytesUntilPrune is the number of bytes that may be written before the next call to pruneLogs.
	bytesUntilPrune atomic.Int64
}

// Open returns the LogStore in history's directory, or nil if history is nil. It does no I/O.
func Open(history *journal.History) *LogStore {
	if history == nil {
		return nil
	}
	// Resolve the directory lazily: history.Dir is final only once the project exists, which it does by the time there
	// is a task.
	getDir := sync.OnceValue(func() string { return filepath.Join(history.Dir(), "output") })
	return &LogStore{getDir: getDir, maxBytes: defaultMaxBytes}
}

func (s *LogStore) getLogPath(id model.ID) string {
	sum := sha256.Sum256([]byte(id))
	return filepath.Join(s.getDir(), hex.EncodeToString(sum[:10]))
}

// logHeader is the first line of a log file.
type logHeader struct {
	// Key distinguishes the task from a later one that reuses its id. A log from an earlier release has Fingerprints
	// instead.
	Key          string              `json:"key,omitzero"`
	Fingerprints []model.Fingerprint `json:"marks,omitempty"`
	// AttemptID is a random value that changes each time a command is started.
	AttemptID uint32 `json:"attempt"`
	// DroppedBytes is the number of output bytes that preceded the file's contents.
	DroppedBytes int64 `json:"dropped"`
}

// logFile is a log file that is open for reading.
type logFile struct {
	logHeader
	file *os.File
	body *io.SectionReader
}

func openLogFile(path string) (*logFile, error) {
	// OpenInRoot uses a share mode that lets Windows replace and delete the open file.
	file, err := os.OpenInRoot(filepath.Dir(path), filepath.Base(path))
	if err != nil {
		return nil, err
	}
	r := &logFile{file: file}
	if err := r.readHeader(); err != nil {
		_ = file.Close()
		return nil, err
	}
	return r, nil
}

func (r *logFile) readHeader() error {
	line, err := bufio.NewReaderSize(r.file, 256).ReadSlice('\n')
	if err != nil {
		return err
	}
	info, err := r.file.Stat()
	if err != nil {
		return err
	}
	r.body = io.NewSectionReader(r.file, int64(len(line)), info.Size()-int64(len(line)))
	return json.Unmarshal(line, &r.logHeader)
}

// readTail returns at most maxBytes from the end of the body.
func (r *logFile) readTail(maxBytes int64) []byte {
	data := make([]byte, max(0, min(maxBytes, r.body.Size())))
	bytesRead, _ := r.body.ReadAt(data, r.body.Size()-int64(len(data)))
	return data[:bytesRead]
}

// openTaskLog returns t's log, or nil if it has none. The caller must close the file.
func (s *LogStore) openTaskLog(t *model.Task) *logFile {
	if s == nil {
		return nil
	}
	r, err := openLogFile(s.getLogPath(t.ID))
	if err != nil {
		return nil
	}
	if r.Key != t.Key() && (r.Key != "" || !t.MatchesFingerprint(r.Fingerprints)) && !runs.IsRunning(t) {
		_ = r.file.Close()
		return nil
	}
	return r
}

// ReadTail returns the last tailBytes of t's raw output.
func (s *LogStore) ReadTail(t *model.Task) []byte {
	r := s.openTaskLog(t)
	if r == nil {
		return nil
	}
	defer r.file.Close()
	return r.readTail(tailBytes)
}

// recordGrowth accounts for byteCount new bytes, and prunes periodically to keep the store within maxBytes.
func (s *LogStore) recordGrowth(byteCount int) {
	if s.bytesUntilPrune.Add(-int64(byteCount)) < 0 {
		s.bytesUntilPrune.Store(s.maxBytes / 16)
		s.pruneLogs()
	}
}

func (s *LogStore) pruneLogs() {
	entries, _ := os.ReadDir(s.getDir())
	var files []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	remainingBytes := s.maxBytes - s.bytesUntilPrune.Load()
	for _, file := range files {
		remainingBytes -= max(file.Size(), minFileBytes)
		if remainingBytes < 0 {
			_ = os.Remove(filepath.Join(s.getDir(), file.Name()))
		}
	}
}
