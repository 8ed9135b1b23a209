// Package journal stores a task directory's history on disk: the event log, and receipts of users' edits for undo.
package journal

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"taskboard/internal/i18n"
	"taskboard/internal/safefile"
	"taskboard/internal/statedir"
	"taskboard/model"
	"taskboard/model/history"
)

const (
	eventsFileName = "events.jsonl"
	editsFileName  = "edits.jsonl"
	lockFileName   = "lock"
	// baselineSizeFileName stores the size in bytes of the baseline: the leading events that hold a snapshot of each
	// task.
	baselineSizeFileName = "base"
	// EditLockTimeout is short because, on timeout, an edit proceeds without being recorded.
	EditLockTimeout = 2 * time.Second
)

// MaxEventLogGrowth is the number of bytes by which the event log may exceed its baseline before the older half is
// compacted.
var MaxEventLogGrowth int64 = 32 << 20

// History is the change log of one task directory. It is stored outside that directory and is private to the user.
type History struct {
	stateDir, taskDir string

	mu sync.Mutex
	// dir caches the history directory. It is valid while identity is unchanged.
	dir      string
	identity statedir.Identity
}

// Open returns the history in state, or nil if state is nil. A nil *History has no events.
func Open(state *statedir.Dir) *History {
	if state == nil {
		return nil
	}
	return &History{stateDir: state.Root(), taskDir: state.TaskDir()}
}

// Cursor is a position in the event log. The zero value is the start.
type Cursor struct {
	file   fs.FileInfo
	offset int64
	// tail holds the last bytes read. It detects a replaced file that reuses the old inode.
	tail []byte
}

// IsAtStart reports whether the cursor is before the first event.
func (c *Cursor) IsAtStart() bool { return c.offset == 0 }

// ReadEvents calls yield for each event after cursor, and advances cursor. If the log was compacted or cleared, it
// calls onRestart, which may be nil, and reads from the start.
func (h *History) ReadEvents(cursor *Cursor, onRestart func(), yield func(history.Event)) error {
	if h == nil {
		return nil
	}
	f, err := safefile.Open(filepath.Join(h.Dir(), eventsFileName))
	var info fs.FileInfo
	if err == nil {
		defer f.Close()
		info, err = f.Stat()
	}
	if cursor.file != nil && (err != nil || !os.SameFile(info, cursor.file) || !bytes.Equal(cursor.tail, readTail(f, cursor.offset))) {
		*cursor = Cursor{}
		if onRestart != nil {
			onRestart()
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return i18n.ErrInHistory(safefile.WrapReadError(err)).Err()
	}
	cursor.file = info
	if info.Size() == cursor.offset {
		return nil
	}
	length, _, err := scanEvents(io.NewSectionReader(f, cursor.offset, info.Size()-cursor.offset), yield)
	cursor.offset += length
	cursor.tail = readTail(f, cursor.offset)
	if err != nil {
		return i18n.ErrInHistory(err).Err()
	}
	return nil
}

// SkipToEnd moves cursor to the end of the log, past the events that the lock holder has just written.
func (h *History) SkipToEnd(cursor *Cursor) {
	if f, err := safefile.Open(filepath.Join(h.Dir(), eventsFileName)); err == nil {
		defer f.Close()
		if info, err := f.Stat(); err == nil {
			*cursor = Cursor{info, info.Size(), readTail(f, info.Size())}
		}
	}
}

// LoadProjection builds a projection from all events. It is empty if history is disabled.
func (h *History) LoadProjection() (*history.Projection, error) {
	projection := history.NewProjection()

	return projection, h.ReadEvents(&Cursor{}, nil, func(e history.Event) { projection.Apply(&e) })
}

// FindFormerDependents maps each of blockers to the tasks whose edge to it was removed by its completion or deletion.
func (h *History) FindFormerDependents(getCurrentTask func(model.ID) *model.Task, blockers []model.ID) map[model.ID][]model.ID {
	if h == nil {
		return nil
	}
	var projection *history.Projection
	if len(blockers) == 1 {
		projection = h.projectRelatedEvents(blockers[0])
	} else {
		projection, _ = h.LoadProjection() // an unreadable history records no edges
	}
	now := time.Now()
	for _, r := range projection.ListRecords() {
		if t := getCurrentTask(r.Task.ID); t != nil && (r.IsRemoved || !model.Equal(r.Task, t)) {
			projection.Apply(&history.Event{ID: t.ID, At: now, Source: history.SourceScan, Task: t})
		}
	}
	dependentsByBlocker := map[model.ID][]model.ID{}
	for _, blocker := range blockers {
		dependentsByBlocker[blocker] = projection.ListFormerDependents(blocker)
	}
	return dependentsByBlocker
}

// projectRelatedEvents returns the projection of only the tasks whose events mention id, which avoids decoding the rest.
func (h *History) projectRelatedEvents(id model.ID) *history.Projection {
	path := filepath.Join(h.Dir(), eventsFileName)
	quotedID := quoteID(id)
	relatedIDs := map[string]bool{}
	scanLinesBackward(path, func(line []byte) bool {
		if bytes.Contains(line, quotedID) {
			relatedIDs[string(extractEventID(line))] = true
		}
		return true
	})
	if len(relatedIDs) < 2 {
		return history.NewProjection()
	}
	var events []history.Event
	scanLinesBackward(path, func(line []byte) bool {
		if relatedIDs[string(extractEventID(line))] {
			if e, err := parseEvent(line); err == nil {
				events = append(events, e)
			}
		}
		return true
	})
	projection := history.NewProjection()
	for _, e := range slices.Backward(events) {
		projection.Apply(&e)
	}
	return projection
}

// Clear deletes the history and any orphaned history of the same tasks. An open board starts a new one.
func (h *History) Clear(ctx context.Context) error {
	w := h.OpenWriter(ctx, EditLockTimeout)
	defer w.Close()
	if w.err != nil {
		return w.err
	}
	names, err := safefile.ReadNames(w.dir)
	for _, name := range names {
		if name == lockFileName || name == identityFileName || name == statedir.RunsName {
			continue
		}
		if safefile.RemoveIfExists(w.joinPath(name)) != nil {
			err = cmp.Or(err, os.RemoveAll(w.joinPath(name)))
		}
	}
	for _, dir := range h.findRelatedHistories(statedir.GetIdentity(h.taskDir)) {
		err = cmp.Or(err, os.RemoveAll(dir))
	}
	return err
}

// ApplyUnrecordedChanges adds the differences between projection and g to projection, without writing them to the log.
func (h *History) ApplyUnrecordedChanges(projection *history.Projection, g *model.Graph, fileErrors model.FileErrors) {
	if projection.IsEmpty() {
		return
	}
	now := time.Now()
	var events []history.Event
	idsWithErrors := fileErrors.IDSet()
	for id, r := range projection.All() {
		if !r.IsRemoved && g.Task(id) == nil && !idsWithErrors[id] {
			events = append(events, history.NewScanEvent(id, r.Task, nil, now))
		}
	}
	slices.SortFunc(events, func(a, b history.Event) int { return a.ID.Compare(b.ID) })
	for _, n := range g.Nodes() {
		if r := projection.Record(n.ID); r == nil {
			events = append(events, history.NewScanEvent(n.ID, nil, n.Task, now))
		} else if r.IsRemoved || !model.Equal(r.Task, n.Task) {
			events = append(events, history.NewScanEvent(n.ID, r.Task, n.Task, now))
		}
	}
	slices.SortStableFunc(events, history.CompareEvents)
	intent := readIntent(h.Dir())
	for _, e := range events {
		intent.AttributeEvent(&e)
		projection.Apply(&e)
	}
}
