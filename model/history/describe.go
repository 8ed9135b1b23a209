package history

import (
	"slices"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/model/internal/lists"
)

// clause describes one change within an event.
type clause struct {
	message model.Message
	// actorName is the agent to which message attributes the change, if any.
	actorName string
}

// Describe returns a description of the event without its ID or time, such as "started by backend".
func (e *Event) Describe() model.Message {
	if e.Source == SourceScan && e.Before == nil && e.Task != nil {
		return i18n.EventDiscovered(e.Task.Status.Name(), e.Task.Subject)
	}
	const typicalClauseCount = 4
	clauses := e.appendClauses(make([]clause, 0, typicalClauseCount))
	message := joinClauses(clauses)
	isAttributed := e.ActorName == "" || slices.ContainsFunc(clauses, func(c clause) bool { return c.actorName == e.ActorName })
	switch {
	case e.Source == SourceScan:
		return i18n.EventUnobserved(message)
	case e.Source == SourceUser:
		return i18n.EventByUser(message)
	case !isAttributed:
		return i18n.WithParenthetical(message, i18n.Verbatim(e.ActorName))
	}
	return message
}

func joinClauses(clauses []clause) model.Message {
	if len(clauses) == 1 {
		return clauses[0].message
	}
	parts := make([]model.Message, len(clauses))
	for i, c := range clauses {
		parts[i] = c.message
	}
	return i18n.JoinClauses(parts...)
}

func (e *Event) appendClauses(clauses []clause) []clause {
	switch {
	case e.Task == nil:
		return append(clauses, clause{message: i18n.EventDeleted})
	case e.Task.IsTombstone:
		return append(clauses, clause{message: i18n.EventTombstoned(string(e.Task.Successor))})
	case e.Before == nil:
		return append(clauses, clause{message: i18n.EventAdded(e.Task.Subject)})
	case e.IsReplacement():
		return append(clauses, clause{message: i18n.EventReplaced(e.Task.Subject)})
	}
	fields := model.Diff(e.Before, e.Task)
	if index := slices.Index(fields, model.DescriptionField); index >= 0 {
		// A note can be long, so it goes last, where truncation removes no other clause.
		fields = append(slices.Delete(fields, index, index+1), model.DescriptionField)
	}
	for _, field := range fields {
		clauses = e.appendFieldClause(clauses, field)
	}
	if len(clauses) == 0 {
		return append(clauses, clause{message: i18n.EventRewritten})
	}
	return clauses
}

func (e *Event) appendFieldClause(clauses []clause, field model.Field) []clause {
	switch field {
	case model.StatusField:
		return append(clauses, e.buildStatusClause())
	case model.SentinelOwnerField:
		if !e.Before.IsHeld() && !e.Task.IsHeld() || e.Before.IsHeld() && e.Task.Status != e.Before.Status {
			return clauses // covered by the status clause
		}
	case model.BlockedByField:
		return e.appendEdgeClauses(clauses)
	case model.OwnerField:
		isAssignedByUser := e.Source == SourceUser && e.Task.Owner != ""
		if e.Before.Status != e.Task.Status && !isAssignedByUser {
			return clauses // covered by the status clause
		}
	case model.DescriptionField:
		if notes := e.Task.ParseNotesSince(e.Before); len(notes) > 0 {
			note := notes[len(notes)-1]
			isOutcome := note.Kind == model.FailureNote && e.Task.Status == model.Failed || note.Kind == model.ResultNote && e.Task.Status == model.Completed
			if isOutcome && len(clauses) == 1 && e.Before.Status != e.Task.Status {
				clauses[0].message = i18n.EventWithOutcome(clauses[0].message, note.Text)
				return clauses
			}
			return append(clauses, clause{message: i18n.EventNoteAdded(note.Kind.Name(), note.Author, note.Text), actorName: note.Author})
		}
	}
	return append(clauses, clause{message: field.DescribeChange(e.Task)})
}

func (e *Event) appendEdgeClauses(clauses []clause) []clause {
	var emptyGraph model.Graph // formats full IDs, because short IDs change over time
	if added := lists.Subtract(e.Task.BlockedBy, e.Before.BlockedBy...); len(added) > 0 {
		clauses = append(clauses, clause{message: i18n.EventBlockersAdded(emptyGraph.FormatIDs(added))})
	}
	if removed := lists.Subtract(e.Before.BlockedBy, e.Task.BlockedBy...); len(removed) > 0 {
		clauses = append(clauses, clause{message: i18n.EventBlockersRemoved(emptyGraph.FormatIDs(removed))})
	}
	return clauses
}

func (e *Event) buildStatusClause() clause {
	worker := e.Task.Owner
	if e.Source == SourceUser {
		worker = ""
	}
	switch {
	case e.Task.Status == model.InProgress:
		return clause{message: i18n.EventStarted(worker), actorName: worker}
	case e.Task.Status == model.Completed:
		return clause{message: i18n.EventDone(worker), actorName: worker}
	case e.Task.Status == model.Failed || e.Task.Status == model.Cancelled:
		return clause{message: e.Task.Status.Name()}
	case e.Task.Status != model.Pending:
		return clause{message: i18n.EventStatusChanged(e.Task.Status.Name())}
	case e.Before.Status == model.InProgress && e.Task.Owner == "":
		return clause{message: i18n.EventReleased}
	case e.Before.Status == model.InProgress:
		return clause{message: i18n.EventPending}
	case e.Before.Status == model.Blocked:
		return clause{message: i18n.EventUnblocked}
	}
	return clause{message: i18n.EventReopened}
}
