package query

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"time"

	"taskboard/internal/agent/sessions"
	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
	"taskboard/internal/taskfmt"
	"taskboard/internal/text"
	"taskboard/model"
	"taskboard/model/history"
	"taskboard/store"
	"taskboard/store/journal"
)

func newLogCommand(app *command.App) command.Command {
	var follow, asJSON, shouldClear bool
	return command.Command{
		Use:        "log [ID]",
		SuggestFor: []string{"history", "watch", "tail"},
		Help:       i18n.LogCommandHelp,
		Example: `  taskboard log 7
  taskboard log --follow
  taskboard log --json > run.jsonl`,
		Flags: []command.Flag{
			{Name: "follow", Shorthand: "f", Value: command.BindBool(&follow), Usage: i18n.LogFollowFlag},
			{Name: "clear", Value: command.BindBool(&shouldClear), Usage: i18n.LogClearFlag},
			command.NewJSONFlag(&asJSON, i18n.LogJSONFlag),
		},
		Conflicts: [][]string{{"clear", "follow"}, {"clear", "json"}},
		Completer: app.CompleteOneID(),
		Run: func(ctx context.Context, args []string) error {
			s, err := app.OpenStore()
			if err != nil {
				return err
			}
			if shouldClear {
				return clearHistory(ctx, app, s, args)
			}
			if s.History() == nil && !follow {
				return i18n.ErrHistoryRequired.Err()
			}
			printer := &logPrinter{app: app, store: s, asJSON: asJSON, projection: history.NewProjection()}
			if err := printer.printRecordedEvents(command.ParseOptionalID(args)); err != nil || !follow {
				return err
			}
			return printer.followEvents(ctx)
		},
	}
}

func clearHistory(ctx context.Context, app *command.App, s *store.Store, args []string) error {
	if len(args) > 0 {
		return command.NewUsageError(i18n.ErrClearWithTaskID)
	}
	if app.StoreOptions.ReadOnly {
		return store.ErrReadOnly
	}
	if err := sessions.OpenRegistry(s.Options().StateDir).Clear(s.Dir()); err != nil {
		return err
	}
	if s.History() == nil {
		return i18n.ErrHistoryRequired.Err()
	}
	if err := s.History().Clear(ctx); err != nil {
		return err
	}
	app.Print(i18n.LogCleared(s.Dir()))
	return nil
}

// logPrinter prints history events.
type logPrinter struct {
	app    *command.App
	store  *store.Store
	asJSON bool
	// filterID is the task whose events are printed, or "" for all. predecessorIDs are the IDs that it had before ID
	// replacement.
	filterID       model.ID
	predecessorIDs []model.ID
	projection     *history.Projection
	cursor         journal.Cursor
	// latestEventTime is the maximum timestamp of the events read so far.
	latestEventTime time.Time
	lineBuffer      bytes.Buffer
	// timestampText caches the last formatted timestamp, and timestampUnix is its value in Unix seconds.
	timestampText []byte
	timestampUnix int64
	// err is the first error from printing an event.
	err error
}

func (l *logPrinter) printRecordedEvents(inputID model.ID) error {
	if inputID == "" {
		return l.readNewEvents(l.printEvent)
	}
	snapshot, err := l.store.Load()
	if err != nil {
		return err
	}
	l.filterID, err = command.ResolveID(l.store, snapshot, inputID)
	if err != nil {
		l.filterID, _ = command.LoadRemovedTasks(l.store, snapshot).Resolve(inputID)
	}
	if l.filterID == "" {
		return err
	}
	for t := range snapshot.Graph.Tasks() {
		if t.ID != l.filterID && snapshot.Graph.ResolveSuccessor(t.ID) == l.filterID {
			l.predecessorIDs = append(l.predecessorIDs, t.ID)
		}
	}
	return l.printCurrentTaskEvents(snapshot.Graph.Task(l.filterID))
}

// printCurrentTaskEvents prints the events of the most recent task with filterID, and omits those of earlier tasks that
// used the same ID. current is nil if the task's file was deleted.
func (l *logPrinter) printCurrentTaskEvents(current *model.Task) error {
	var events []history.Event
	var record *history.Record
	err := l.readNewEvents(func(e history.Event) {
		if slices.Contains(l.predecessorIDs, e.ID) {
			l.printEvent(e)
		}
		if e.ID != l.filterID {
			return
		}
		if latestRecord := l.projection.Record(e.ID); latestRecord != record {
			record = latestRecord
			events = nil
		}
		events = append(events, e)
	})
	if current == nil || record != nil && current.IsSameTask(record.Task) {
		for _, e := range events {
			l.printEvent(e)
		}
	}
	return cmp.Or(err, l.err)
}

// readNewEvents calls yield for each event recorded since the previous call.
func (l *logPrinter) readNewEvents(yield func(history.Event)) error {
	if l.store.History() == nil {
		return nil
	}
	// After compaction the history is re-read from the start, so skip the events that were already printed.
	var printedUntil time.Time
	onRestart := func() {
		l.projection = history.NewProjection()
		printedUntil = l.latestEventTime
	}
	err := l.store.History().ReadEvents(&l.cursor, onRestart, func(e history.Event) {
		l.projection.Apply(&e)
		if e.At.After(l.latestEventTime) {
			l.latestEventTime = e.At
		}
		if e.At.After(printedUntil) {
			yield(e)
		}
	})
	return cmp.Or(err, l.err)
}

// followEvents records changes as a board does, and prints them along with the events that other processes record.
func (l *logPrinter) followEvents(ctx context.Context) error {
	isRecording := l.store.History() != nil
	feed := l.store.Follow(ctx)
	for {
		if err := l.app.Out.Flush(); err != nil {
			return err
		}
		update, err := feed.Next(ctx)
		if err := cmp.Or(err, update.Err); err != nil {
			return err
		}
		if isRecording && update.HistoryErr != nil {
			isRecording = false
			l.app.PrintWarning(i18n.WarnLogNotRecording(update.HistoryErr))
		}
		if isRecording {
			err = l.readNewEvents(l.printEvent)
		} else {
			err = l.printUnrecordedEvents(update)
		}
		if err != nil {
			return err
		}
	}
}

func (l *logPrinter) printUnrecordedEvents(update store.Update) error {
	if update.Projection != nil {
		l.projection = update.Projection
	}
	for _, e := range update.Events {
		l.projection.Apply(&e)
		l.printEvent(e)
	}
	return l.err
}

func (l *logPrinter) printEvent(e history.Event) {
	task := cmp.Or(e.Task, e.Before)
	if task == nil || l.filterID != "" && e.ID != l.filterID && !slices.Contains(l.predecessorIDs, e.ID) {
		return
	}
	if e.ID == l.filterID && task.Successor != "" {
		l.predecessorIDs = append(l.predecessorIDs, l.filterID)
		l.filterID = task.Successor
	}
	if l.asJSON {
		l.lineBuffer.Reset()
		l.err = cmp.Or(l.err, journal.AppendEvent(&l.lineBuffer, e, e.Describe().String()))
		_, _ = l.lineBuffer.WriteTo(taskfmt.SafeJSONWriter{Out: l.app.Out})
		return
	}
	if task.IsHidden && !task.IsTombstone || e.Before != nil && e.IsMinor() {
		return
	}
	l.printEventLine(&e)
}

// printEventLine prints e as text. It avoids fmt because a history may have 100,000 events. An estimated timestamp is
// followed by "~".
func (l *logPrinter) printEventLine(e *history.Event) {
	if unixSeconds := e.At.Unix(); l.timestampText == nil || unixSeconds != l.timestampUnix {
		l.timestampText = e.At.Local().AppendFormat(l.timestampText[:0], time.DateTime)
		l.timestampUnix = unixSeconds
	}
	separator := "  "
	if e.IsEstimated {
		separator = "~ "
	}
	l.lineBuffer.Write(l.timestampText)
	l.lineBuffer.WriteString(separator)
	l.lineBuffer.WriteString(text.SanitizeLine(string(e.ID)))
	l.lineBuffer.WriteByte(' ')
	l.lineBuffer.WriteString(text.SanitizeLine(e.Describe().Localize(l.app.OutLanguage)))
	l.lineBuffer.WriteByte('\n')
	_, _ = l.lineBuffer.WriteTo(l.app.Out)
}
