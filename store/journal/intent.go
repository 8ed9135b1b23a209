package journal

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"

	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/model/history"
)

// intentFileName is a write-ahead log of the edit in progress. After a crash, it attributes the completed writes to
// their author, so that they are not reported as an agent overwriting a user's edit.
const intentFileName = "intent"

// Intent holds, by task id, the events of an edit that may have been interrupted.
type Intent map[model.ID][]history.Event

func readIntent(historyDir string) Intent {
	intent := Intent{}
	for _, e := range readIntentEvents(historyDir) {
		intent[e.ID] = append(intent[e.ID], e)
	}
	return intent
}

func readIntentEvents(historyDir string) (events []history.Event) {
	f, err := safefile.Open(filepath.Join(historyDir, intentFileName))
	if err != nil {
		return nil
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.Size() > 0 {
		_, _, _ = scanEvents(f, func(e history.Event) { events = append(events, e) })
	}
	return events
}

// ReadIntent returns the events of an interrupted edit. It returns nil without the lock, because the edit may still be
// in progress.
func (w *Writer) ReadIntent() Intent {
	if w.release == nil {
		return nil
	}
	return readIntent(w.dir)
}

// AttributeEvent copies the source, author and time to e from an intended event with the same task state.
func (intent Intent) AttributeEvent(e *history.Event) {
	for _, intended := range intent[e.ID] {
		if model.Equal(intended.Task, e.Task) {
			e.Source = intended.Source
			e.ActorName = intended.ActorName
			e.At = intended.At
			e.IsEstimated = false
		}
	}
}

// WriteIntent logs the events of an edit before its files are written. Errors are ignored, and the edit proceeds.
func (w *Writer) WriteIntent(events []history.Event) {
	var lines bytes.Buffer
	if w.err == nil && writeEvents(&lines, events, nil) == nil {
		w.setIntent(lines.Bytes())
	}
}

// ClearIntent empties the intent file after an edit has ended.
func (w *Writer) ClearIntent() {
	if w.release != nil && w.getFileSize(intentFileName) > 0 { // without the lock, the intent may belong to another edit
		w.setIntent(nil)
	}
}

// setIntent overwrites the intent file and keeps it open. Creating it for each edit is slow, and so is closing it after
// a truncate and rewrite.
func (w *Writer) setIntent(lines []byte) {
	if w.intentFile == nil {
		w.intentFile, _ = safefile.OpenPrivate(w.joinPath(intentFileName), os.O_WRONLY)
	}
	if w.intentFile != nil {
		_, _ = w.intentFile.WriteAt(lines, 0)
		_ = w.intentFile.Truncate(int64(len(lines)))
	}
}

// RecordInterruptedWrites records the completed writes of an interrupted edit, except those that a board has already
// recorded.
func (w *Writer) RecordInterruptedWrites(getCurrentTask func(model.ID) *model.Task) {
	if w.err != nil {
		return
	}
	appliedEvents := slices.DeleteFunc(readIntentEvents(w.dir), func(e history.Event) bool { return !model.Equal(e.Task, getCurrentTask(e.ID)) })
	if len(appliedEvents) > 0 {
		lastStates := w.readLastStates(appliedEvents)
		w.RecordEvents(slices.DeleteFunc(appliedEvents, func(e history.Event) bool { return model.Equal(e.Task, lastStates[e.ID]) }))
	}
}
