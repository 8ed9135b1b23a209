package model

import (
	"slices"

	"taskboard/internal/i18n"
)

// Field identifies a task attribute that can change independently.
type Field uint8

// The Field values.
const (
	SubjectField Field = iota
	DescriptionField
	StatusField
	OwnerField
	BlockedByField
	BlocksField
	PriorityField
	TimeoutField
	RetriesField
	AttemptsField
	ActiveFormField
	ExtraField
	SentinelOwnerField
	TombstoneField
	fieldCount
)

// fieldAccessor provides type-independent operations on one field.
type fieldAccessor struct {
	name  Message
	equal func(a, b *Task) bool
	copy  func(dst, src *Task)
}

func newScalarAccessor[T comparable](name Message, fieldPointer func(*Task) *T) fieldAccessor {
	return fieldAccessor{
		name:  name,
		equal: func(a, b *Task) bool { return *fieldPointer(a) == *fieldPointer(b) },
		copy:  func(dst, src *Task) { *fieldPointer(dst) = *fieldPointer(src) },
	}
}

func newIDListAccessor(name Message, fieldPointer func(*Task) *[]ID) fieldAccessor {
	return fieldAccessor{
		name:  name,
		equal: func(a, b *Task) bool { return slices.Equal(*fieldPointer(a), *fieldPointer(b)) },
		copy:  func(dst, src *Task) { *fieldPointer(dst) = *fieldPointer(src) },
	}
}

var accessors = [fieldCount]fieldAccessor{
	SubjectField:       newScalarAccessor(i18n.FieldSubject, func(t *Task) *string { return &t.Subject }),
	DescriptionField:   newScalarAccessor(i18n.FieldDescription, func(t *Task) *string { return &t.Description }),
	StatusField:        newScalarAccessor(i18n.FieldStatus, func(t *Task) *Status { return &t.Status }),
	OwnerField:         newScalarAccessor(i18n.FieldOwner, func(t *Task) *string { return &t.Owner }),
	BlockedByField:     newIDListAccessor(i18n.FieldBlockers, func(t *Task) *[]ID { return &t.BlockedBy }),
	BlocksField:        newIDListAccessor(i18n.FieldBlocks, func(t *Task) *[]ID { return &t.Blocks }),
	PriorityField:      newScalarAccessor(i18n.FieldPriority, func(t *Task) *Priority { return &t.Priority }),
	TimeoutField:       newScalarAccessor(i18n.FieldTimeout, func(t *Task) *Duration { return &t.Timeout }),
	RetriesField:       newScalarAccessor(i18n.FieldRetries, func(t *Task) *int { return &t.Retries }),
	AttemptsField:      newScalarAccessor(i18n.FieldAttempts, func(t *Task) *int { return &t.Attempts }),
	ActiveFormField:    newScalarAccessor(i18n.FieldActiveForm, func(t *Task) *string { return &t.ActiveForm }),
	ExtraField:         newScalarAccessor(i18n.FieldOtherFields, func(t *Task) *string { return &t.Extra }),
	SentinelOwnerField: newScalarAccessor(i18n.FieldHold, func(t *Task) *bool { return &t.HasSentinelOwner }),
	TombstoneField: {
		name:  i18n.FieldIDReplacement,
		equal: func(a, b *Task) bool { return a.IsTombstone == b.IsTombstone && a.Successor == b.Successor },
		copy: func(dst, src *Task) {
			dst.IsTombstone = src.IsTombstone
			dst.Successor = src.Successor
			dst.IsHidden = src.IsHidden
		},
	},
}

// Name returns the field's localizable display name.
func (f Field) Name() Message { return accessors[f].name }

// Equal reports whether a and b have the same value for this field.
func (f Field) Equal(a, b *Task) bool { return accessors[f].equal(a, b) }

// Diff returns the fields in which a and b differ.
func Diff(a, b *Task) []Field {
	var fields []Field
	for field := range fieldCount {
		if !field.Equal(a, b) {
			fields = append(fields, field)
		}
	}
	return fields
}

// Equal reports whether a and b are equal in every Field. A nil task equals only nil.
func Equal(a, b *Task) bool {
	return a == b || a != nil && b != nil && len(Diff(a, b)) == 0
}
