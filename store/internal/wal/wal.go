// Package wal reads and writes the write-ahead record of an edit of several files. The record is in the task directory,
// so that any user or machine that can edit the plan can finish the edit after a crash.
//
// The record's modification time holds the number of written steps, as an offset from baseTime. One atomic system call
// updates it. Git and ordinary copies do not preserve it, so a record that they produce is recognized as stale.
package wal

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"taskboard/internal/i18n"
	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/store/journal"
)

const (
	// FileName is the record's file name. It matches no pattern that an agent reads.
	FileName       = ".taskboard.pending"
	currentVersion = 3
	maxSize        = 1 << 30
	// timePerStep is the coarsest modification time resolution, that of FAT.
	timePerStep  = 2 * time.Second
	maxStepCount = 1 << 22
)

var baseTime = time.Date(2001, time.January, 1, 0, 0, 0, 0, time.UTC)

// Record describes an edit whose files are being written.
type Record struct {
	Version int `json:"version"`
	// Receipt is the edit's receipt as planned, with all of its steps.
	Receipt journal.Receipt `json:"receipt"`
	// Sources holds the contents and permissions of each new file and, for an undo, the contents being restored.
	Sources           map[model.ID]journal.DeletedFile `json:"sources,omitempty"`
	Actor             model.Actor                      `json:"actor"`
	TracksOwnerSource bool                             `json:"tracksOwnerSource,omitzero"`
	// WrittenCount is the number of leading steps that are known to be written. Later ones may be written too.
	WrittenCount int `json:"-"`
}

func encodeWrittenCount(writtenCount int) time.Time {
	return baseTime.Add(time.Duration(writtenCount) * timePerStep)
}

// Write atomically creates or replaces the record in dir.
func Write(dir string, record Record) error {
	record.Version = currentVersion
	raw, err := json.Marshal(record, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return safefile.OverwriteWithModTime(filepath.Join(dir, FileName), raw, encodeWrittenCount(record.WrittenCount))
}

// SetWrittenCount updates the WrittenCount of the record that this process wrote. Errors are ignored, because recovery
// also compares each later step with its file.
func SetWrittenCount(dir string, writtenCount int) {
	_ = os.Chtimes(filepath.Join(dir, FileName), time.Time{}, encodeWrittenCount(writtenCount))
}

// Remove deletes the record in dir, if there is one.
func Remove(dir string) error {
	path := filepath.Join(dir, FileName)
	return safefile.RunOp("remove", path, func() error { return safefile.RemoveIfExists(path) })
}

// readWrittenCount decodes the modification time of the record in dir. writtenCount is negative if it is stale.
func readWrittenCount(dir string) (writtenCount int, exists bool) {
	info, err := os.Lstat(filepath.Join(dir, FileName))
	if err != nil {
		return -1, false
	}
	offset := info.ModTime().Sub(baseTime)
	if !info.Mode().IsRegular() || offset < 0 || offset > maxStepCount*timePerStep {
		return -1, true
	}
	return int(offset / timePerStep), true
}

// Exists reports whether dir has a record that is not stale.
func Exists(dir string) bool {
	writtenCount, _ := readWrittenCount(dir)
	return writtenCount >= 0
}

// Load returns the record in dir, or nil. It deletes one that is stale or corrupt. The caller must hold the write lock.
func Load(dir string) (*Record, error) {
	writtenCount, exists := readWrittenCount(dir)
	if !exists {
		return nil, nil
	}
	if writtenCount >= 0 {
		raw, err := safefile.ReadFile(dir, FileName, maxSize)
		if err != nil {
			return nil, i18n.ErrInFile(FileName, err).Err()
		}
		record := &Record{WrittenCount: writtenCount}
		err = json.Unmarshal(raw, record, jsontext.AllowInvalidUTF8(true))
		if record.Version > currentVersion {
			return nil, i18n.ErrPendingEditVersion(record.Version).Err()
		}
		if err == nil && record.isValid() {
			record.Receipt.RestoreTaskIDs()
			return record, nil
		}
	}
	_ = Remove(dir) // if removal fails, the next Load rejects the record again
	return nil, nil
}

func (r *Record) isValid() bool {
	isInvalidStep := func(step model.Step) bool { return step.ID == "" || step.Before == nil && step.After == nil }
	return r.Version == currentVersion && r.WrittenCount <= len(r.Receipt.Steps) && !slices.ContainsFunc(r.Receipt.Steps, isInvalidStep)
}
