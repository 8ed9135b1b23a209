// Package session holds the state of one open plan, live or replayed: its graph, cards, selection, problems and pending
// edits. It does no rendering and never blocks on disk I/O.
package session

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/agent"
	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/store"
	"taskboard/store/locate"
)

// Options configures a live or replay session.
type Options struct {
	// Title overrides the directory name.
	Title string
	// Language is passed to a run that the board starts, for the status lines in its job logs.
	Language i18n.Language
	// Notice explains how the plan was located, if that may be unexpected.
	Notice i18n.Message
	// Follower, if set, switches the board to the project's current plan, until the user selects a plan manually.
	Follower *locate.Follower
	// IsScripted is true if a demo script writes the plan.
	IsScripted bool
	// FrameInterval is the time between screen refreshes.
	FrameInterval time.Duration
	// OnLoaded, if set, is called once after the tasks are first rendered.
	OnLoaded func()
}

// source supplies the updates of a session. It is a *Directory or a *Player.
type source interface {
	start() tea.Cmd
	formatTitle() i18n.Message
	// now returns the reference time for computing ages.
	now() time.Time
	// readOnlyReason returns why editing is disabled, or a zero message.
	readOnlyReason() i18n.Message
	close() error
}

// Session is one open plan. It must be accessed only from the message loop.
type Session struct {
	*boardState
	// MeasureElapsed returns the duration of deferrable work that began at startTime. The work is throttled in
	// proportion to it.
	MeasureElapsed func(startTime time.Time) time.Duration

	options   Options
	source    source
	selection selection
	query     string
	problems  problemTracker
	status    Status
	marks     markSet
	// notice is a message that is displayed until the user dismisses it.
	notice             i18n.Message
	statusNameRequest  *StatusNameRequest
	hasImportOffer     bool
	lastOutputLineByID map[model.ID]string
	outputPollCount    int
	workLoader         workLoader
	// presence is computed lazily, and is reset to nil on each update and timer tick.
	presence *agent.Presence
}

func newSession(planSource source, options Options) *Session {
	s := &Session{boardState: newBoardState(), MeasureElapsed: time.Since, options: options, source: planSource, marks: markSet{}}
	s.selection.isColumnView = true
	return s
}

// Start returns the command that keeps the session up to date.
func (s *Session) Start() tea.Cmd { return s.source.start() }

// Close waits for pending edits and returns the error of a failed edit that was not displayed before exit.
func (s *Session) Close() error { return s.source.close() }

// Title returns the display name of the plan.
func (s *Session) Title() i18n.Message { return s.source.formatTitle() }

// Now returns the reference time for computing ages.
func (s *Session) Now() time.Time { return s.source.now() }

// ReadOnlyReason returns why editing is disabled, or a zero message.
func (s *Session) ReadOnlyReason() i18n.Message { return s.source.readOnlyReason() }

// IsEditable reports whether edits can be made.
func (s *Session) IsEditable() bool { return s.ReadOnlyReason().IsZero() }

// Directory returns the source of a live session.
func (s *Session) Directory() (*Directory, bool) {
	directory, isLive := s.source.(*Directory)
	return directory, isLive
}

// Player returns the source of a replay.
func (s *Session) Player() (*Player, bool) {
	player, isReplay := s.source.(*Player)
	return player, isReplay
}

// IsReplay reports whether the source is a Player.
func (s *Session) IsReplay() bool {
	_, isReplay := s.Player()
	return isReplay
}

// IsDemoOrReplay reports whether the session is a scripted demo or a replay.
func (s *Session) IsDemoOrReplay() bool { return s.IsReplay() || s.options.IsScripted }

// IsRecentlyActive reports whether the session is a replay or changed within the last minute. Only then are ages
// displayed in seconds, so an idle board refreshes much less often.
func (s *Session) IsRecentlyActive() bool {
	return s.IsReplay() || time.Since(s.lastChangeTime) < time.Minute
}

// Msg carries the result of background work to the message loop.
type Msg struct {
	session *Session
	apply   func() tea.Cmd
	// editErr is the error if the message is the result of a failed edit.
	editErr error
}

// NewMsg returns a message that runs apply on the message loop. It is safe to call from any goroutine.
func (s *Session) NewMsg(apply func() tea.Cmd) Msg { return Msg{session: s, apply: apply} }

// HandleMsg applies msg to the session that created it. If the user has switched away from that session, its prompts
// are never displayed again, but its status message is displayed in s.
func (s *Session) HandleMsg(msg Msg) tea.Cmd {
	origin := msg.session
	if origin == s {
		return msg.apply()
	}
	origin.ClearStatus()
	cmd := msg.apply()
	switch {
	case msg.editErr != nil && origin.status.IsError:
		s.ShowEditError(origin, origin.status.Text)
	case msg.editErr != nil:
		s.ShowEditError(origin, i18n.FromError(msg.editErr))
	case !origin.status.Text.IsZero():
		s.status = origin.status
	}
	return cmd
}

// ApplyUpdate applies an update from the source.
func (s *Session) ApplyUpdate(update store.Update) {
	const largePlanThreshold = 1000
	hadHistory := s.State.HistoryErr == nil
	isFirstLoad := update.IsLoaded && !s.State.IsLoaded
	s.updateState(update, time.Now())
	s.Graph.SetPaused(update.IsPaused)
	// Defer non-urgent work until the frame for this update has been rendered.
	if isFirstLoad && s.allCards.TotalCount() > largePlanThreshold {
		s.problems.throttledUntil = time.Now().Add(s.options.FrameInterval)
	}
	if isFirstLoad && s.options.OnLoaded != nil {
		time.AfterFunc(2*s.options.FrameInterval, s.options.OnLoaded)
	}
	s.InvalidateCaches()
	s.updateMarks()
	s.SyncSelection()
	if hadHistory && update.HistoryErr != nil && s.status.Text.IsZero() {
		s.ShowError(i18n.WarnHistoryNotRecorded(update.HistoryErr))
	}
}

// InvalidateCaches marks the problems and team presence as stale. Call it when the time returned by NextRefreshTime is
// reached.
func (s *Session) InvalidateCaches() {
	s.problems.isStale = true
	s.presence = nil
}

// Presence returns the agents that are working on the plan.
func (s *Session) Presence() *agent.Presence {
	if s.presence == nil {
		s.presence = s.State.ComputePresence(s.Graph, s.Projection, s.Now())
	}
	return s.presence
}

// FinishUpdate must be called after every message. It clears an expired status, checks for problems, and returns a
// notification or a zero message.
func (s *Session) FinishUpdate() (notification i18n.Message) {
	if !time.Now().Before(s.status.expiresAt) {
		s.ClearStatus()
	}
	return s.checkProblems()
}

// NextRefreshTime returns the earliest time at which the screen can change without input or a store update.
func (s *Session) NextRefreshTime(now time.Time) time.Time {
	refreshTime := now.Add(20 * time.Second)
	if s.IsRecentlyActive() && !s.IsReplay() {
		refreshTime = now.Add(time.Second)
	}
	for _, deadline := range []time.Time{s.diagramCache.throttledUntil, s.lastChangeTime.Add(highlightDuration), s.status.expiresAt, s.problems.nextCheckTime} {
		if deadline.After(now) && deadline.Before(refreshTime) {
			refreshTime = deadline
		}
	}
	// A throttled problem check must still run, even if its scheduled time has just passed.
	if s.problems.isStale && s.State.IsLoaded && s.problems.throttledUntil.Before(refreshTime) {
		return s.problems.throttledUntil
	}
	return refreshTime
}
