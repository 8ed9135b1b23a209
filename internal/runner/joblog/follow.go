package joblog

import (
	"os"
	"time"

	"taskboard/model"
)

// PollInterval is how often a reader should poll for new output while a task is running.
const PollInterval = 100 * time.Millisecond

// fileStat is a log file's size and modification time, which change whenever the task's output does.
type fileStat struct{ size, modTime int64 }

func (s *LogStore) statLog(id model.ID) fileStat {
	if s == nil {
		return fileStat{}
	}
	info, err := os.Stat(s.getLogPath(id))
	if err != nil {
		return fileStat{}
	}
	return fileStat{size: info.Size(), modTime: info.ModTime().UnixNano()}
}

// Follower reads one task's output as it grows.
type Follower struct {
	store    *LogStore
	lastStat fileStat
	// attemptID and offset locate the end of the last chunk. offset is 0 before the first chunk.
	attemptID uint32
	offset    int64
}

// NewFollower returns a Follower that starts at the oldest retained output.
func (s *LogStore) NewFollower() *Follower { return &Follower{store: s} }

// Chunk is the output written since the previous call to Follower.ReadChunk.
type Chunk struct {
	// Data is the raw output. Use LineBuffer to sanitize it for display.
	Data []byte
	// IsRestart is true if earlier chunks are obsolete: the task was retried, or its log was cleared.
	IsRestart bool
	// SkippedBytes is the number of bytes before Data that are no longer retained.
	SkippedBytes int64
}

// ReadChunk returns the output of t written since the last call. If there is none, it costs one stat call.
func (f *Follower) ReadChunk(t *model.Task) (chunk Chunk, hasChanged bool) {
	currentStat := f.store.statLog(t.ID)
	if currentStat == f.lastStat {
		return Chunk{}, false
	}
	f.lastStat = currentStat
	r := f.store.openTaskLog(t)
	if f.offset > 0 && (r == nil || r.AttemptID != f.attemptID) {
		chunk.IsRestart = true
		f.offset = 0
	}
	if r == nil {
		return chunk, chunk.IsRestart
	}
	defer r.file.Close()
	totalBytes := r.DroppedBytes + r.body.Size()
	chunk.Data = r.readTail(totalBytes - f.offset)
	chunk.SkippedBytes = max(0, r.DroppedBytes-f.offset)
	f.attemptID = r.AttemptID
	f.offset = totalBytes
	return chunk, chunk.IsRestart || len(chunk.Data) > 0
}

// LastLineCache caches the last output line of a set of tasks, for display on their cards.
type LastLineCache struct {
	store     *LogStore
	entryByID map[model.ID]lastLineEntry
}

type lastLineEntry struct {
	lastStat fileStat
	text     string
}

// NewLastLineCache returns an empty cache.
func (s *LogStore) NewLastLineCache() *LastLineCache { return &LastLineCache{store: s} }

// Refresh updates the entries for tasks, evicts all others, and reports whether any line changed. A task with no new
// output costs one stat call.
func (l *LastLineCache) Refresh(tasks []*model.Task) (hasChanged bool) {
	entryByID := make(map[model.ID]lastLineEntry, len(tasks))
	for _, t := range tasks {
		entry := l.entryByID[t.ID]
		if currentStat := l.store.statLog(t.ID); currentStat != entry.lastStat {
			entry = lastLineEntry{lastStat: currentStat, text: FindLastLine(l.store.ReadTail(t))}
		}
		hasChanged = hasChanged || entry.text != l.entryByID[t.ID].text
		entryByID[t.ID] = entry
	}
	for id, previousEntry := range l.entryByID {
		hasChanged = hasChanged || entryByID[id].text != previousEntry.text
	}
	l.entryByID = entryByID
	return hasChanged
}

// GetLine returns the cached, sanitized last line of the task id, or "". It does no I/O.
func (l *LastLineCache) GetLine(id model.ID) string { return l.entryByID[id].text }
