// Package store reads, watches and edits a task directory that coding agents own and modify concurrently.
package store

import (
	"path/filepath"
	"slices"
	"time"

	"taskboard/internal/agent/runs"
	"taskboard/internal/statedir"
	"taskboard/model"
	"taskboard/model/check"
	"taskboard/model/history"
	"taskboard/store/format"
	"taskboard/store/internal/cache"
	"taskboard/store/internal/recorder"
	"taskboard/store/internal/watch"
	"taskboard/store/journal"
)

// Options configures how a directory is read and written. The zero value selects the defaults.
type Options struct {
	// Format, if non-nil, overrides format detection.
	Format   *format.Format
	Encoding format.Encoding
	// PlanSelector restricts the store to one single-file plan: a file name with an optional #tag suffix.
	PlanSelector string
	// StatusNames is the default for Request.StatusNames.
	StatusNames map[model.Status]string
	ReadOnly    bool
	// CheckEdit, if set, is called before each edit. An error rejects the edit.
	CheckEdit func() error
	// StateDir is the root of the private state directories, which hold the history and the state of running agents and
	// runs. If it is empty, neither is stored. The taskboard command uses GetDefaultStateDir.
	StateDir string
	// NoHistory disables the history even if StateDir is set.
	NoHistory bool
	// SoleAgent declares that the caller is the directory's only task system, so no other agent will allocate the first
	// task ID.
	SoleAgent bool
	// Caller is the runner job that started this process, or nil. The job's claims are rejected, and a status change to
	// its own task is reported to the runner instead of being written.
	Caller *Caller
}

// Store is one task directory. It is safe for concurrent use.
type Store struct {
	dir         string
	options     Options
	stateDir    *statedir.Dir
	history     *journal.History
	cache       *cache.Cache
	eventSource watch.NotifierFactory
	// recorders is guarded by the cache lock.
	recorders []*recorder.Recorder
}

// Open returns the store for dir, which need not exist. It reads no task files.
func Open(dir string, options Options) *Store {
	if absolutePath, err := filepath.Abs(dir); err == nil {
		dir = absolutePath
	}
	s := &Store{
		dir:         dir,
		options:     options,
		stateDir:    statedir.Open(options.StateDir, dir, options.PlanSelector),
		cache:       cache.New(dir, options.PlanSelector, options.Format, options.Encoding),
		eventSource: watch.NewSystemNotifier,
	}
	if !options.NoHistory {
		s.history = journal.Open(s.stateDir)
	}
	return s
}

// GetDefaultStateDir returns the user's Options.StateDir, or "" if it cannot be determined.
func GetDefaultStateDir() string { return statedir.GetDefaultRoot() }

// StateDir is a plan's private state directory.
type StateDir = statedir.Dir

// StateDir returns the plan's private state directory, or nil if Options.StateDir is empty.
func (s *Store) StateDir() *StateDir { return s.stateDir }

// Dir returns the task directory's path.
func (s *Store) Dir() string { return s.dir }

// Options returns the options passed to Open.
func (s *Store) Options() Options { return s.options }

// History returns the directory's history, or nil if the history is disabled.
func (s *Store) History() *journal.History { return s.history }

// FileReadCount returns the number of task file reads that the store has performed.
func (s *Store) FileReadCount() int64 { return s.cache.FileReadCount() }

// State is the state of a directory, excluding its tasks.
type State struct {
	Exists bool
	// IsPaused is the value for model.Graph.SetPaused.
	IsPaused bool
	// Format is nil if no format has been detected.
	Format     *format.Format
	FileErrors model.FileErrors
	// DeletedIDs lists the IDs that taskboard has deleted, and PartiallyDeletedIDs those whose deletion was
	// interrupted.
	DeletedIDs, PartiallyDeletedIDs []model.ID
	// MismatchedFormatIDs lists the tasks that taskboard created in a format other than the agents'.
	MismatchedFormatIDs []model.ID
	// Transports is set in every Snapshot and in the updates from Follow.
	Transports Transports
}

func buildState(taskCache *cache.Cache) State {
	metadata, _ := taskCache.Sidecar()
	return State{
		IsPaused:            metadata.IsPaused,
		Exists:              taskCache.Exists(),
		Format:              taskCache.Format(),
		FileErrors:          taskCache.FileErrors(),
		DeletedIDs:          metadata.Summary().DeletedIDs,
		PartiallyDeletedIDs: metadata.Summary().PartiallyDeletedIDs,
		MismatchedFormatIDs: taskCache.MismatchedFormatIDs(),
	}
}

func (s State) equal(other State) bool {
	isSameError := func(a, b model.FileError) bool { return a.Equal(&b) }
	return s.Exists == other.Exists && s.IsPaused == other.IsPaused && s.Format == other.Format &&
		slices.EqualFunc(s.FileErrors, other.FileErrors, isSameError) && len(s.DeletedIDs) == len(other.DeletedIDs) &&
		len(s.PartiallyDeletedIDs) == len(other.PartiallyDeletedIDs) && slices.Equal(s.MismatchedFormatIDs, other.MismatchedFormatIDs)
}

// BuildCheckInput returns the input for the problem checker. projection may be nil.
func (s State) BuildCheckInput(projection *history.Projection, now time.Time) check.Input {
	input := check.Input{Now: now, FileErrors: s.FileErrors, Projection: projection, PartiallyDeletedIDs: s.PartiallyDeletedIDs, MismatchedFormatIDs: s.MismatchedFormatIDs, Source: s.Transports}
	for _, run := range runs.Find(s.Transports).Live {
		input.LiveRunNames = append(input.LiveRunNames, run.Name)
	}
	return input
}

// Snapshot is a directory's state and task graph at one point in time.
type Snapshot struct {
	State
	Graph *model.Graph
	// Revision increases whenever the store observes a change to a task.
	Revision int
}

// buildSnapshot returns the cached state. The caller must hold the cache lock.
func (s *Store) buildSnapshot() Snapshot {
	state := buildState(s.cache)
	state.Transports = s.readTransports(state.Format)
	return Snapshot{State: state, Graph: s.cache.Graph(), Revision: s.cache.ChangeCount()}
}

// Read re-reads the files that have changed and calls visit with the current snapshot. The store owns the graph, which
// must not be used after visit returns.
func (s *Store) Read(visit func(Snapshot) error) error {
	s.cache.Lock()
	defer s.cache.Unlock()
	if err := s.cache.RefreshWithRetry(); err != nil {
		return err
	}
	return visit(s.buildSnapshot())
}

// ReadCached is like Read but reads no task files. It is meant for a store that is watching.
func (s *Store) ReadCached(visit func(Snapshot)) {
	s.cache.WithLock(func() { visit(s.buildSnapshot()) })
}

// Load is like Read but returns the snapshot, and transfers ownership of the graph to the caller.
func (s *Store) Load() (snapshot Snapshot, err error) {
	err = s.Read(func(current Snapshot) error {
		snapshot = current
		s.cache.DetachGraph()
		return nil
	})
	return snapshot, err
}

// LoadProjection builds the history projection and updates it to match snapshot, without recording events. An
// unreadable history is ignored.
func (s *Store) LoadProjection(snapshot Snapshot) *history.Projection {
	projection, _ := s.history.LoadProjection()
	s.history.ApplyUnrecordedChanges(projection, snapshot.Graph, snapshot.FileErrors)
	return projection
}

// LoadWithProjection combines Load and LoadProjection, reading the history and the task files concurrently.
func (s *Store) LoadWithProjection() (Snapshot, *history.Projection, error) {
	projectionCh := make(chan *history.Projection, 1)
	go func() {
		projection, _ := s.history.LoadProjection()
		projectionCh <- projection
	}()
	snapshot, err := s.Load()
	if err != nil {
		return snapshot, nil, err
	}
	projection := <-projectionCh
	s.history.ApplyUnrecordedChanges(projection, snapshot.Graph, snapshot.FileErrors)
	return snapshot, projection, nil
}
