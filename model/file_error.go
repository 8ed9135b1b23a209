package model

import (
	"strings"

	"taskboard/internal/i18n"
)

// FileErrorKind is the reason why a file cannot be used as a task.
type FileErrorKind uint8

// The FileErrorKind values.
const (
	Unreadable FileErrorKind = iota
	DuplicateID
)

// FileError describes a file that cannot be used as a task.
type FileError struct {
	Kind FileErrorKind
	File string
	// ID is the task ID from the file's last known content or its name; empty if unknown.
	ID    ID
	Cause Message
}

// Message returns a localizable message with the file name and the cause.
func (f *FileError) Message() Message { return i18n.WithFileName(f.File, f.Cause) }

func (f *FileError) Error() string { return f.Message().String() }

// Equal reports whether f and other have the same ID and error text.
func (f *FileError) Equal(other *FileError) bool {
	return f.ID == other.ID && f.Error() == other.Error()
}

// IsUnreadableTask reports whether the file is unreadable and has a known task ID, so it may contain a task that is
// missing from listings.
func (f *FileError) IsUnreadableTask() bool { return f.Kind == Unreadable && f.ID != "" }

// FileErrors lists the file errors of one directory.
type FileErrors []FileError

// FindByID returns the error of the file that contains the task id, or nil.
func (errs FileErrors) FindByID(id ID) *FileError {
	unprefixedID := ID(strings.TrimPrefix(string(id), idPrefix))
	for i := range errs {
		if fileID := errs[i].ID; fileID != "" && (fileID == id || fileID == unprefixedID) {
			return &errs[i]
		}
	}
	return nil
}

// IDSet returns the set of task IDs whose files have errors.
func (errs FileErrors) IDSet() map[ID]bool {
	ids := make(map[ID]bool, len(errs))
	for _, f := range errs {
		ids[f.ID] = true
	}
	return ids
}
