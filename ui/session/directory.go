package session

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
	"taskboard/internal/overview"
	"taskboard/internal/runner/joblog"
	"taskboard/store"
)

// Directory is the source for a live session. It watches a store and writes edits to it.
type Directory struct {
	session   *Session
	store     *store.Store
	undoStack *store.UndoStack
	feed      *store.Feed
	// ctx is cancelled when the user closes the directory or switches to another.
	ctx    context.Context
	cancel context.CancelFunc

	// writer and initialStore are carried over when the user switches directories.
	writer *writeQueue
	// initialStore is the plan that the board was started on. The title option and --family apply only to it.
	initialStore *store.Store
	// isHistoryLoaded is set once the history has been read, and isSummaryShown once the changes since the last visit
	// have been displayed.
	isHistoryLoaded, isSummaryShown bool
	name                            string
	// newerListName is the name of a Claude Code list created after this one was opened.
	newerListName string
	// nextPlan is the plan that the user requested to switch to, or nil.
	nextPlan *overview.Plan
	// followedPlan is the plan that Options.Follower selected as the replacement of this one, or nil.
	followedPlan *overview.Plan
	// isPollingEmptyProject is true while a read of emptyProject is scheduled.
	emptyProject          EmptyProject
	isPollingEmptyProject bool
	// tailReader is used outside the message loop while isReadingOutput is true.
	tailReader      *joblog.LastLineCache
	isReadingOutput bool
	// isRunStateStale is true if an update arrived while isLoadingRunState was true. wasRunLive is true if a run was
	// live when the last load started.
	isLoadingRunState, isRunStateStale, hasLoadedRunState, wasRunLive bool
}

// Open returns a live session for taskStore. Loading starts immediately, so it runs concurrently with terminal
// initialization.
func Open(ctx context.Context, taskStore *store.Store, options Options) *Session {
	s := newLiveSession(taskStore, newWriteQueue(ctx), taskStore, options)
	s.notice = options.Notice
	return s
}

func newLiveSession(taskStore *store.Store, w *writeQueue, initialStore *store.Store, options Options) *Session {
	d := &Directory{store: taskStore, undoStack: taskStore.NewUndoStack(), writer: w, initialStore: initialStore}
	d.ctx, d.cancel = context.WithCancel(w.ctx)
	d.name = FormatPlanName(taskStore)
	d.tailReader = d.OpenLogStore().NewLastLineCache()
	d.feed = taskStore.Follow(d.ctx)
	d.session = newSession(d, options)
	return d.session
}

func (d *Directory) start() tea.Cmd {
	return tea.Batch(d.waitForUpdate, d.pollFollower(), d.watchClaudeLists(), d.watchNestedTaskDir())
}

// waitForUpdate blocks until the feed has an update and returns a message that applies it.
func (d *Directory) waitForUpdate() tea.Msg {
	update, err := d.feed.Next(d.ctx)
	if err != nil {
		return nil
	}
	return d.newMsgIfOpen(func() tea.Cmd {
		d.session.ApplyUpdate(update)
		cmds := []tea.Cmd{d.waitForUpdate, d.watchOutput(), d.loadRunState(), d.pollEmptyProject(0)}
		if update.Projection != nil && !d.isHistoryLoaded && !d.session.IsDemoOrReplay() {
			d.isHistoryLoaded = true
			cmds = append(cmds, d.loadVisitSummary)
		}
		return tea.Batch(cmds...)
	})
}

// newMsgIfOpen is like Session.NewMsg, but skips apply if the user has switched to another plan.
func (d *Directory) newMsgIfOpen(apply func() tea.Cmd) Msg {
	return d.session.NewMsg(func() tea.Cmd {
		if d.nextPlan != nil {
			return nil
		}
		return apply()
	})
}

func (d *Directory) formatTitle() i18n.Message {
	if title := d.session.options.Title; title != "" && d.isInitialPlan() {
		return i18n.Verbatim(title)
	}
	return i18n.Verbatim(d.name)
}

// FormatPlanName returns the display name of the plan in s, as used in the header and the overview.
func FormatPlanName(s *store.Store) string {
	return overview.Plan{PlanInfo: overview.NewScope(s).CurrentPlan}.Title()
}

func (d *Directory) now() time.Time { return time.Now() }

func (d *Directory) readOnlyReason() i18n.Message {
	if d.store.Options().ReadOnly {
		return i18n.FromError(store.ErrReadOnly)
	}
	return d.session.State.Format.ReadOnlyReason()
}

func (d *Directory) close() error {
	defer d.cancel()
	d.recordVisit()
	return d.writer.wait()
}

// Context returns a context that is cancelled when the user closes the plan or switches to another.
func (s *Session) Context() context.Context {
	if d, isLive := s.Directory(); isLive {
		return d.ctx
	}
	return context.Background()
}

// Path returns the path of the task directory.
func (d *Directory) Path() string { return d.store.Dir() }

func (d *Directory) isInitialPlan() bool {
	return matchesPlan(d.initialStore, d.Path(), d.store.Options().PlanSelector)
}

// matchesPlan reports whether s is the store for dir and part. part selects a plan in a directory that contains
// several.
func matchesPlan(s *store.Store, dir, part string) bool {
	return s.Dir() == dir && s.Options().PlanSelector == part
}

// SwitchTo requests that plan replace the open plan; see Session.OpenNextPlan.
func (d *Directory) SwitchTo(plan overview.Plan) { d.nextPlan = &plan }

// OpenNextPlan opens the plan requested with Directory.SwitchTo and stops watching the current one. It returns nil if
// no switch was requested. Pending edits continue, and closing next waits for them.
func (s *Session) OpenNextPlan() (next *Session, isSamePlan bool) {
	d, isLive := s.Directory()
	if !isLive || d.nextPlan == nil {
		return nil, false
	}
	d.recordVisit()
	d.cancel()
	plan := d.nextPlan
	isSamePlan = plan.Dir == d.nestedTaskDir()
	initialStore := d.initialStore
	options := initialStore.Options()
	if !isSamePlan && !matchesPlan(initialStore, plan.Dir, plan.PlanFile) {
		options.Format = nil
		options.Encoding = plan.Encoding
	}
	nextStore := plan.Open(options)
	if isSamePlan {
		initialStore = nextStore
	}
	sessionOptions := s.options
	if plan != d.followedPlan {
		sessionOptions.Follower = nil
	}
	next = newLiveSession(nextStore, d.writer, initialStore, sessionOptions)
	next.selection.hasUserInput = s.selection.hasUserInput
	next.status = s.status
	return next, isSamePlan
}
