package format

import (
	"taskboard/model"
	"taskboard/store/internal/taskfile"
)

// Aliases of the format-independent taskfile types that callers need.
type (
	// Encoding is the character encoding of files without a byte-order mark. The zero value is UTF-8.
	Encoding = taskfile.Encoding
	// ExtraField is a key that taskboard does not interpret, with its value.
	ExtraField = taskfile.ExtraField
	// UnknownStatusWordError rejects an edit that needs the agents' word for a Status that occurs in no file.
	UnknownStatusWordError = taskfile.UnknownStatusWordError
)

// ParseEncoding looks up an encoding by a name such as "gbk" or "shift_jis".
func ParseEncoding(name string) (Encoding, error) { return taskfile.ParseEncoding(name) }

// ListExtraFields returns t's unknown fields in file order.
func ListExtraFields(t *model.Task) []ExtraField { return taskfile.ListExtraFields(t) }
