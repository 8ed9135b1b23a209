package model

import (
	"strconv"

	"taskboard/internal/i18n"
)

const maxListedItems = 6

// FormatIDs returns the short forms of ids as a list for a message, truncated to maxListedItems.
func (g *Graph) FormatIDs(ids []ID) i18n.List {
	list := i18n.List{HasTaskIDs: true}
	if len(ids) > maxListedItems {
		list.OmittedCount = len(ids) - (maxListedItems - 1)
		ids = ids[:maxListedItems-1]
	}
	for _, id := range ids {
		list.Names = append(list.Names, g.ShortenID(id))
	}
	return list
}

// FormatCycle formats cycle as "1 -> 2 -> 1", where each task depends on the next.
func (g *Graph) FormatCycle(cycle []ID) Message {
	const idsPerEnd = 8
	var parts []Message
	for i, id := range cycle {
		if i < idsPerEnd || i >= len(cycle)-idsPerEnd {
			parts = append(parts, i18n.TaskID(g.ShortenID(id)))
		} else if i == idsPerEnd {
			parts = append(parts, i18n.CycleOmittedCount(len(cycle)-2*idsPerEnd))
		}
	}
	return i18n.FormatCycle(parts...)
}

// Name returns the status's localizable display name. A custom status is returned verbatim.
func (s Status) Name() Message {
	switch s {
	case Pending:
		return i18n.StatusPending
	case InProgress:
		return i18n.StatusInProgress
	case Completed:
		return i18n.StatusCompleted
	case Blocked:
		return i18n.StatusBlocked
	case Failed:
		return i18n.StatusFailed
	case Cancelled:
		return i18n.StatusCancelled
	}
	return i18n.Verbatim(string(s))
}

// Name returns the priority's localizable display name.
func (p Priority) Name() Message {
	return [...]Message{i18n.PriorityLow, i18n.PriorityNormal, i18n.PriorityHigh, i18n.PriorityUrgent}[p-Low]
}

// DescribeChange returns a message stating that the field changed to its value in t.
func (f Field) DescribeChange(t *Task) Message {
	switch f {
	case SubjectField:
		return i18n.EventRenamed(t.Subject)
	case OwnerField:
		return i18n.EventAssigned(t.Owner)
	case PriorityField:
		return i18n.EventFieldSet(f.Name(), t.Priority.Name())
	case TimeoutField:
		return i18n.EventFieldSet(f.Name(), i18n.Verbatim(t.Timeout.String()))
	case RetriesField:
		return i18n.EventFieldSet(f.Name(), i18n.Verbatim(strconv.Itoa(t.Retries)))
	case AttemptsField:
		return i18n.EventRetry(t.Attempts)
	case SentinelOwnerField:
		return i18n.EventHoldChanged(t.HasSentinelOwner)
	case ActiveFormField:
		return i18n.EventActiveFormChanged(t.ActiveForm)
	}
	return i18n.EventFieldChanged(f.Name())
}

// Name returns the note kind's localizable display name.
func (k NoteKind) Name() Message {
	switch k {
	case QuestionNote:
		return i18n.NoteKindQuestion
	case ReopenedNote:
		return i18n.NoteKindReopened
	case AnswerNote:
		return i18n.NoteKindAnswer
	case ResultNote:
		return i18n.NoteKindResult
	case FailureNote:
		return i18n.NoteKindFailure
	}
	return i18n.NoteKindPlain
}
