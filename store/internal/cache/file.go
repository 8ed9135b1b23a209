package cache

import (
	"errors"
	"hash/maphash"
	"io/fs"
	"sync/atomic"
	"time"

	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/store/format"
	"taskboard/store/internal/taskfile"
)

// WriteGracePeriod is how long an unparsable file is treated as a write in progress instead of an error.
var WriteGracePeriod = time.Second

// truncationGracePeriod is how long a file that was truncated for a write may still report its old modification time.
const truncationGracePeriod = 200 * time.Millisecond

// fileEntry is the cached result of reading one file.
type fileEntry struct {
	name     string
	stat     safefile.FileStat
	checksum uint64
	// ParsedFile is the last successful parse. It remains in use until err outlasts the grace period.
	format.ParsedFile
	// plan is the last successful parse of a single-file plan.
	plan *format.PlanFile
	err  error
	// skipReason is non-nil if the file was skipped because it is not a task file, which is not an error.
	skipReason error
	// errorSince is the start of the grace period for err, in Unix nanoseconds.
	errorSince     int64
	scanGeneration uint32

	isStatReliable, isBeingWritten, isRemoved bool
}

func (f *fileEntry) hasUsableTask() bool { return f.Task != nil && (f.err == nil || f.isBeingWritten) }

func (f *fileEntry) taskID() model.ID {
	if f.Task != nil {
		return f.Task.ID
	}
	return format.ParseFileNameID(f.name)
}

var checksumSeed = maphash.MakeSeed()

func computeChecksum(raw []byte) uint64 { return maphash.Bytes(checksumSeed, raw) }

// fileReader reads task files for one goroutine, reusing its buffers.
type fileReader struct {
	decoder   *format.Reader
	dir       *safefile.Dir
	buffer    []byte
	now       time.Time
	readCount int64
	// totalBytes is the number of bytes read by all fileReaders that share it.
	totalBytes *atomic.Int64
}

// readEntry returns a new entry for name, or nil if old is still current. force skips the stat comparison.
func (r *fileReader) readEntry(name string, old *fileEntry, force bool) *fileEntry {
	f, changed := r.readContents(name, old, force, taskfile.MaxSize)
	if !changed {
		return f
	}
	if f.err != nil {
		if !format.IsTaskFileName(name) {
			f.err = format.NotATaskError{Cause: f.err}
		}
		return r.handleReadError(f, old, false)
	}
	f.ParsedFile, f.err = r.decoder.Read(name, r.buffer)
	if f.err != nil {
		wasValid := old != nil && old.Task != nil
		return r.handleReadError(f, old, wasValid || errors.Is(f.err, taskfile.ErrTruncated))
	}
	f.Task.ModTime = time.Unix(0, f.stat.ModTime)
	return f
}

// readContents reads the named file into r.buffer, and reports whether it differs from old and must be decoded.
func (r *fileReader) readContents(name string, old *fileEntry, force bool, maxSize int64) (f *fileEntry, changed bool) {
	if old != nil && old.isStatReliable && !old.isBeingWritten && !force {
		if currentStat, err := r.dir.Stat(name); err == nil && currentStat == old.stat {
			return nil, false
		}
	}
	f = &fileEntry{name: name}
	r.buffer, f.stat, f.err = r.dir.Read(name, r.buffer, maxSize)
	r.readCount++
	f.isStatReliable = f.stat.IsStable(r.now)
	f.isRemoved = errors.Is(f.err, fs.ErrNotExist)
	if f.err != nil {
		return f, true
	}
	r.totalBytes.Add(int64(len(r.buffer)))
	f.checksum = computeChecksum(r.buffer)
	if old != nil && old.err == nil && old.checksum == f.checksum && old.stat.ModTime == f.stat.ModTime {
		f.ParsedFile = old.ParsedFile
		f.plan = old.plan
		f.skipReason = old.skipReason
		return f, false
	}
	return f, true
}

// handleReadError copies the last successful parse from old into f and computes the grace period. A file that is not a
// task file is marked as skipped.
func (r *fileReader) handleReadError(f, old *fileEntry, mayBeWriting bool) *fileEntry {
	f.errorSince = min(f.stat.ModTime, r.now.UnixNano())
	if len(r.buffer) == 0 {
		f.errorSince = max(f.errorSince, r.now.Add(truncationGracePeriod-WriteGracePeriod).UnixNano())
	}
	if old != nil {
		f.ParsedFile = old.ParsedFile
		f.plan = old.plan
		if old.err != nil && old.stat == f.stat {
			f.errorSince = old.errorSince
		}
	}
	if notATaskErr, ok := errors.AsType[format.NotATaskError](f.err); ok && f.Task != nil {
		f.err = notATaskErr.Cause
	} else if ok {
		f.skipReason = notATaskErr
		f.err = nil
	}
	f.isBeingWritten = f.err != nil && mayBeWriting && r.now.UnixNano()-f.errorSince < int64(WriteGracePeriod)
	return f
}
