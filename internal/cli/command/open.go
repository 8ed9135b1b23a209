package command

import (
	"context"
	"errors"
	"os"
	"runtime/debug"

	"github.com/charmbracelet/x/term"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/store"
	"taskboard/store/locate"
	"taskboard/ui"
)

// ProjectList is the default value of --claude when the flag has no argument. It is not a valid list name.
const ProjectList = "."

// OpenStore returns the store that the global flags select, or else the auto-detected one.
func (a *App) OpenStore() (*store.Store, error) {
	found, err := a.findPlan()
	if err != nil {
		return nil, err
	}
	a.printLocationNotice(found)
	return found.Open(a.buildStoreOptions()), nil
}

func (a *App) buildStoreOptions() store.Options {
	options := a.StoreOptions
	options.StateDir = store.GetDefaultStateDir()
	options.Caller = findCaller()
	options.NoHistory = a.NoHistory || os.Getenv("TASKBOARD_NO_HISTORY") != "" || options.Caller != nil && options.Caller.NoHistory
	return options
}

// LoadSnapshot opens the store and reads the task directory once.
func (a *App) LoadSnapshot() (*store.Store, store.Snapshot, error) {
	s, err := a.OpenStore()
	if err != nil {
		return nil, store.Snapshot{}, err
	}
	snapshot, err := s.Load()
	return s, snapshot, err
}

const (
	// loadingGCPercent avoids collections during the first load, whose allocations are mostly live.
	loadingGCPercent = 800
	// boardGCPercent keeps the heap of a long-running board close to its live size.
	boardGCPercent = 25
)

// OpenBoard runs the live board on the task directory until the user quits.
func (a *App) OpenBoard(ctx context.Context) error {
	found, err := a.findPlan()
	if ambiguousErr, ok := errors.AsType[*locate.AmbiguousPlanError](err); ok && term.IsTerminal(os.Stdin.Fd()) {
		found, err = a.promptForPlan(ambiguousErr)
	}
	if err != nil {
		return err
	}
	a.printLocationNotice(found)
	options := a.BoardOptions
	options.Store = found.Open(a.buildStoreOptions())
	options.Notice = found.Notice()
	options.Follower = found.NewFollower()
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(loadingGCPercent)
		options.OnLoaded = func() { debug.SetGCPercent(boardGCPercent) }
	}
	return ui.Run(ctx, options)
}

// ResolveID resolves inputID to the ID of a task in snapshot. The error distinguishes an unknown task, an unreadable
// file and a missing directory.
func ResolveID(s *store.Store, snapshot store.Snapshot, inputID model.ID) (model.ID, error) {
	if !snapshot.Exists {
		return "", locate.DescribeMissingTaskDir(s.Dir()).Err()
	}
	return snapshot.Graph.FindTaskID(inputID, snapshot.FileErrors)
}

// LoadRemovedTasks returns the tasks whose files were deleted, in the last state that the history recorded.
func LoadRemovedTasks(s *store.Store, snapshot store.Snapshot) *model.Graph {
	var tasks []*model.Task
	for _, record := range s.LoadProjection(snapshot).ListRemoved() {
		tasks = append(tasks, record.Task)
	}
	return model.NewGraph(tasks...)
}

// WarnLoadErrors prints a warning for a missing task directory and for each file that failed to load.
func (a *App) WarnLoadErrors(s *store.Store, snapshot store.Snapshot) {
	if !snapshot.Exists {
		a.PrintWarning(locate.DescribeMissingTaskDir(s.Dir()))
	}
	for _, fileErr := range snapshot.FileErrors {
		a.PrintWarning(i18n.FromError(&fileErr))
	}
}
