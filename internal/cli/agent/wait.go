package agent

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
	"taskboard/internal/monitor"
	"taskboard/model"
	"taskboard/model/check"
	"taskboard/model/history"
	"taskboard/store"
	"taskboard/store/journal"
)

// failureGracePeriod is how long a task may be missing or have a cancelled blocker before wait fails. Some writers
// delete a file and then recreate it, and a cascade cancels one task at a time.
const failureGracePeriod = time.Second

func newWaitCommand(app *command.App) command.Command {
	var timeout model.Duration
	return command.Command{
		Use:  "wait [ID...]",
		Help: i18n.WaitCommandHelp,
		Example: `  taskboard wait 2 3 && make integrate
  taskboard wait --timeout 1h`,
		Flags: []command.Flag{
			{Name: "timeout", Value: command.BindParsed(&timeout, model.ParseDuration), Usage: i18n.WaitTimeoutFlag},
		},
		Completer: app.CompleteIDs((*model.Node).IsUnfinished),
		Run: func(ctx context.Context, args []string) error {
			s, snapshot, err := app.LoadSnapshot()
			if err != nil {
				return err
			}
			w, err := newWaiter(s, snapshot, command.ParseIDs(args))
			if err != nil {
				return err
			}
			return w.waitForCompletion(ctx, timeout, app.PrintWarning)
		},
	}
}

// waiter tracks the tasks that the wait command is waiting for.
type waiter struct {
	store    *store.Store
	snapshot store.Snapshot
	// requestedByID holds the last observed state of each task given as an argument. It is empty when waiting for all
	// tasks.
	requestedByID map[model.ID]*model.Task
	// incompleteIDs is the set of tracked tasks that were not completed when last observed.
	incompleteIDs map[model.ID]bool
	// missingIDs is the set of tracked tasks whose files were deleted since they were last observed.
	missingIDs map[model.ID]bool
}

func newWaiter(s *store.Store, snapshot store.Snapshot, inputIDs []model.ID) (*waiter, error) {
	if len(inputIDs) == 0 && !snapshot.Exists {
		return nil, i18n.ErrTaskDirectoryNotFound(s.Dir()).Err()
	}
	w := &waiter{store: s, snapshot: snapshot, requestedByID: map[model.ID]*model.Task{}, incompleteIDs: map[model.ID]bool{}, missingIDs: map[model.ID]bool{}}
	loadRemoved := w.newRemovedTasksLoader()
	for _, inputID := range inputIDs {
		id, err := command.ResolveID(s, snapshot, inputID)
		if err == nil {
			w.requestedByID[id] = snapshot.Graph.Task(id)
			continue
		}
		id, _ = loadRemoved().Resolve(inputID)
		if !isCompletedIn(loadRemoved(), id) {
			return nil, err
		}
		w.requestedByID[id] = loadRemoved().Task(id)
	}
	for t := range snapshot.Graph.Tasks() {
		w.recordTask(t)
	}
	return w, nil
}

// newRemovedTasksLoader returns a function that loads the deleted tasks from the history on its first call and caches
// them.
func (w *waiter) newRemovedTasksLoader() func() *model.Graph {
	return sync.OnceValue(func() *model.Graph { return command.LoadRemovedTasks(w.store, w.snapshot) })
}

func isCompletedIn(g *model.Graph, id model.ID) bool {
	t := g.Task(id)
	return t != nil && t.Status == model.Completed
}

func (w *waiter) isWaitingForAll() bool { return len(w.requestedByID) == 0 }

// recordTask records the new state of t. It ignores a task that may be a different one reusing a requested ID, which
// checkIncompleteTasks handles.
func (w *waiter) recordTask(t *model.Task) {
	if !w.isWaitingForAll() {
		if previous := w.requestedByID[t.ID]; previous == nil || !t.IsSameTask(previous) {
			return
		}
		w.requestedByID[t.ID] = t
	}
	delete(w.missingIDs, t.ID)
	successor := w.snapshot.Graph.Task(t.Successor)
	switch {
	case t.Status == model.Completed, w.isWaitingForAll() && (t.IsHidden || t.Status.IsFinished()):
		delete(w.incompleteIDs, t.ID)
	case successor != nil:
		delete(w.incompleteIDs, t.ID)
		delete(w.requestedByID, t.ID)
		w.requestedByID[successor.ID] = successor
		w.recordTask(successor)
	default:
		w.incompleteIDs[t.ID] = true
	}
}

func (w *waiter) waitForCompletion(ctx context.Context, timeout model.Duration, onWarning func(i18n.Message)) error {
	ctx, cancel := withOptionalTimeout(ctx, timeout)
	defer cancel()
	defer monitor.Start(ctx, w.store, slices.SortedFunc(maps.Keys(w.requestedByID), model.ID.Compare), onWarning)()
	var feed *store.Feed
	// graceDeadline is zero while pendingFailure is zero.
	var graceDeadline time.Time
	for {
		pendingFailure, err := w.checkIncompleteTasks()
		if err != nil || len(w.incompleteIDs) == 0 {
			return err
		}
		if stallCause := w.findStallCause(); stallCause != nil && stallCause.RootFailed {
			return stallCause.Reason.Err()
		}
		switch {
		case pendingFailure.IsZero():
			graceDeadline = time.Time{}
		case graceDeadline.IsZero():
			graceDeadline = time.Now().Add(failureGracePeriod)
		case !time.Now().Before(graceDeadline):
			return pendingFailure.Err()
		}
		if ctx.Err() != nil {
			ids := slices.SortedFunc(maps.Keys(w.incompleteIDs), model.ID.Compare)
			return command.NewTimeoutError(i18n.ErrWaitTimeout(timeout.String(), w.snapshot.Graph.FormatIDs(ids)))
		}
		if feed == nil {
			feed = w.store.Watch(ctx)
		}
		if err := w.applyNextUpdate(ctx, feed, graceDeadline); err != nil {
			return err
		}
	}
}

func (w *waiter) findStallCause() *check.StallCause {
	var nodes []*model.Node
	for _, n := range w.snapshot.Graph.Nodes() {
		if w.incompleteIDs[n.ID] {
			nodes = append(nodes, n)
		}
	}
	return check.FindStallCause(w.snapshot.Graph, w.snapshot.Format.Rules(), w.snapshot.FileErrors, nodes)
}

// applyNextUpdate applies the next update from feed, if one arrives before deadline. A zero deadline means no limit.
func (w *waiter) applyNextUpdate(ctx context.Context, feed *store.Feed, deadline time.Time) error {
	update, _ := feed.NextWithDeadline(ctx, deadline) // the caller checks ctx and the deadline
	if update.IsLoaded {
		w.snapshot.State = update.State
		w.snapshot.Graph.Apply(update.Changes...)
	}
	for _, change := range update.Changes {
		if change.Task != nil {
			w.recordTask(change.Task)
		} else if w.incompleteIDs[change.ID] {
			w.missingIDs[change.ID] = true
		}
	}
	return update.Err
}

// checkIncompleteTasks returns an error if a tracked task can never be completed. pendingFailure is non-zero for a
// cause that may be transient: a task was deleted or replaced with no recorded completion, or has a cancelled blocker.
func (w *waiter) checkIncompleteTasks() (pendingFailure i18n.Message, err error) {
	for _, fileErr := range w.snapshot.FileErrors {
		isTracked := w.isWaitingForAll() || w.incompleteIDs[fileErr.ID]
		if fileErr.IsUnreadableTask() && isTracked {
			return pendingFailure, &fileErr
		}
	}
	w.applyRenames()
	loadRemoved := w.newRemovedTasksLoader()
	for id := range w.incompleteIDs {
		t := w.snapshot.Graph.Task(id)
		previous := w.requestedByID[id]
		isSameTask := func(t *model.Task) bool { return t != nil && (previous == nil || t.IsSameTask(previous)) }
		switch {
		case isSameTask(t) && t.IsTombstone:
			return pendingFailure, i18n.ErrAwaitedTaskDeleted(string(id)).Err()
		case isSameTask(t) && t.Status.IsFinished():
			return pendingFailure, i18n.ErrAwaitedTaskTerminated(string(id), t.Status.Name()).Err()
		case isSameTask(t):
			if blocker := findCancelledBlocker(w.snapshot.Graph.Node(id)); blocker != nil && w.isWaitingForAll() {
				pendingFailure = i18n.ErrAwaitedTaskBlockerCancelled(string(id), string(blocker.ID))
			}
		case w.isWaitingForAll() && slices.Contains(w.snapshot.DeletedIDs, id):
			delete(w.incompleteIDs, id)
		// The history records a completion followed by a deletion even if the watcher coalesced the two.
		case isCompletedIn(loadRemoved(), id) && isSameTask(loadRemoved().Task(id)):
			delete(w.incompleteIDs, id)
		case t != nil:
			pendingFailure = i18n.ErrAwaitedTaskReplaced(string(id), previous.Subject, t.Subject)
		default:
			pendingFailure = i18n.ErrAwaitedTaskDeleted(string(id))
		}
	}
	return pendingFailure, nil
}

// findCancelledBlocker returns a cancelled task that prevents n from starting, or nil.
func findCancelledBlocker(n *model.Node) *model.Node {
	index := slices.IndexFunc(n.Blockers, func(blocker *model.Node) bool { return blocker.IsVisible() && blocker.IsUnsatisfiable() })
	if index < 0 || n.Task.Status == model.InProgress {
		return nil
	}
	return n.Blockers[index]
}

// applyRenames updates the requested tasks that appear to be different tasks only because their subject was edited.
func (w *waiter) applyRenames() {
	for id, previous := range w.requestedByID {
		if t := w.snapshot.Graph.Task(id); t != nil && w.incompleteIDs[id] && !t.IsSameTask(previous) && w.wasRenamed(previous) {
			w.requestedByID[id] = t
			w.recordTask(t)
		}
	}
}

// wasRenamed reports whether a taskboard edit changed the task's subject from previous.Subject. Without a history, it
// assumes a rename unless the file was observed to be deleted.
func (w *waiter) wasRenamed(previous *model.Task) (renamed bool) {
	if w.store.History() == nil {
		return !w.missingIDs[previous.ID]
	}
	projection := history.NewProjection()
	onRestart := func() { projection = history.NewProjection() }
	err := w.store.History().ReadEvents(&journal.Cursor{}, onRestart, func(e history.Event) {
		if e.ID != previous.ID {
			return
		}
		projection.Apply(&e)
		if e.Before != nil && e.Before.Subject == previous.Subject {
			renamed = e.Task != nil && e.Task.Subject != previous.Subject && !e.IsReplacement()
		}
	})
	return renamed && err == nil
}
