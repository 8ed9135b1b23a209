package journal

import (
	"slices"
	"time"

	"taskboard/model"
	"taskboard/model/history"
)

// Edit holds the events of one taskboard edit, each with Before set.
type Edit []history.Event

// NewEdit converts steps to events attributed to actor.
func NewEdit(steps []model.Step, actor model.Actor, timestamp time.Time) Edit {
	source := history.SourceUser
	if actor.Agent {
		source = history.SourceAgent
	}
	events := make(Edit, len(steps))
	for i, step := range steps {
		events[i] = history.Event{ID: step.ID, At: timestamp, Source: source, ActorName: actor.Name, Task: step.After, Before: step.Before}
	}
	return events
}

// PrependMissedChanges returns the edit's events, preceded by an event from missedSource for each task whose Before
// differs from lastStates.
func (edit Edit) PrependMissedChanges(lastStates map[model.ID]*model.Task, missedSource history.Source) (events []history.Event) {
	seenIDs := map[model.ID]bool{}
	for _, e := range edit {
		if !seenIDs[e.ID] && !model.Equal(lastStates[e.ID], e.Before) {
			change := history.Event{ID: e.ID, At: e.At, Source: missedSource, Task: e.Before}
			if missedSource == history.SourceScan {
				change = history.NewScanEvent(e.ID, lastStates[e.ID], e.Before, e.At)
			}
			events = append(events, change)
		}
		seenIDs[e.ID] = true
	}
	return append(events, edit...)
}

// RecordEdit appends edit, whose resulting graph is g. isWatching is true if this process was watching the directory.
func (w *Writer) RecordEdit(edit Edit, g *model.Graph, isWatching bool) {
	missedSource := history.SourceScan
	var events []history.Event
	if w.err == nil && w.getFileSize(eventsFileName) == 0 {
		events = edit.buildInitialEvents(g)
	} else if isWatching {
		missedSource = history.SourceWatch
	}
	events = append(events, edit.PrependMissedChanges(w.readLastStates(edit), missedSource)...)
	slices.SortStableFunc(events[:len(events)-len(edit)], history.CompareEvents)
	w.RecordEvents(events)
}

// buildInitialEvents returns an event for each task in g that the edit did not change. Replay needs them at the start
// of a history.
func (edit Edit) buildInitialEvents(g *model.Graph) []history.Event {
	editedIDs := map[model.ID]bool{}
	for _, e := range edit {
		editedIDs[e.ID] = true
	}
	events := make([]history.Event, 0, len(g.Nodes())+2*len(editedIDs))
	for _, n := range g.Nodes() {
		if !editedIDs[n.ID] {
			events = append(events, history.NewScanEvent(n.ID, nil, n.Task, edit[0].At))
		}
	}
	return events
}
