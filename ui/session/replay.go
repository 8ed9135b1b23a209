package session

import (
	"iter"
	"maps"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/model/history"
	"taskboard/store"
	"taskboard/store/format"
)

const (
	// maxEventGap is the maximum playback delay between two consecutive events at normal speed.
	maxEventGap = 1500 * time.Millisecond
	// maxReplayDuration is the maximum duration of a replay at normal speed.
	maxReplayDuration = 30 * time.Second
	minTickInterval   = 10 * time.Millisecond

	minSpeed, maxSpeed = 1.0 / 16, 1024
)

// Player is the source for a replay session. It applies history events to the session on a timer.
type Player struct {
	session *Session
	events  []history.Event
	// offsets holds the playback time of each event, relative to the start, at normal speed.
	offsets     []time.Duration
	playedCount int
	// latestTime is the maximum timestamp of the played events. An estimated event may have an earlier one.
	latestTime time.Time
	speed      float64
	isPaused   bool
	// timerGeneration increments whenever the timer is reset, so that superseded timers are ignored.
	timerGeneration int
}

// NewReplay returns a session that plays events, which must not be empty, at speed times the normal rate.
func NewReplay(events []history.Event, speed float64, options Options) *Session {
	player := &Player{events: events, offsets: computeOffsets(events), speed: 1}
	if speed > 0 {
		player.speed = speed
	}
	player.session = newSession(player, options)
	return player.session
}

func computeOffsets(events []history.Event) []time.Duration {
	offsets := make([]time.Duration, len(events))
	// The tasks from the initial scan have their file modification times as timestamps, but all appear in the first
	// frame.
	initialIDs := map[model.ID]bool{}
	var latestTime time.Time
	for i, event := range events {
		if len(initialIDs) == i && event.Source == history.SourceScan {
			initialIDs[event.ID] = true
		}
		if i >= max(1, len(initialIDs)) {
			offsets[i] = offsets[i-1] + max(0, min(event.At.Sub(latestTime), maxEventGap))
		}
		if event.At.After(latestTime) {
			latestTime = event.At
		}
	}
	if totalDuration := offsets[len(offsets)-1]; totalDuration > maxReplayDuration {
		for i, offset := range offsets {
			offsets[i] = time.Duration(float64(offset) * float64(maxReplayDuration) / float64(totalDuration))
		}
	}
	return offsets
}

func (p *Player) start() tea.Cmd { return p.seek(p.countDueEvents(0)) }

func (p *Player) formatTitle() i18n.Message {
	if title := p.session.options.Title; title != "" {
		return i18n.Verbatim(title)
	}
	return i18n.ReplayTitle
}

func (p *Player) now() time.Time { return p.latestTime }

func (p *Player) readOnlyReason() i18n.Message { return i18n.ReplayReadOnly }

func (p *Player) close() error { return nil }

// Position returns the number of played events and the total number of events.
func (p *Player) Position() (playedCount, totalCount int) { return p.playedCount, len(p.events) }

// Speed returns the playback rate, where 1 is normal.
func (p *Player) Speed() float64 { return p.speed }

// IsPaused reports whether the user has paused the replay.
func (p *Player) IsPaused() bool { return p.isPaused }

// HasEnded reports whether every event has been played.
func (p *Player) HasEnded() bool { return p.playedCount == len(p.events) }

// TogglePause pauses or resumes playback. At the end of the replay, it restarts from the beginning.
func (p *Player) TogglePause() tea.Cmd {
	if p.HasEnded() {
		p.isPaused = false
		return p.start()
	}
	p.isPaused = !p.isPaused
	return p.scheduleNextEvent()
}

// Step pauses playback and moves by delta events.
func (p *Player) Step(delta int) tea.Cmd {
	p.isPaused = true
	return p.seek(max(1, min(p.playedCount+delta, len(p.events))))
}

// IncreaseSpeed doubles the playback rate, up to maxSpeed.
func (p *Player) IncreaseSpeed() tea.Cmd {
	p.speed = min(p.speed*2, maxSpeed)
	return p.scheduleNextEvent()
}

// DecreaseSpeed halves the playback rate, down to minSpeed.
func (p *Player) DecreaseSpeed() tea.Cmd {
	p.speed = max(p.speed/2, minSpeed)
	return p.scheduleNextEvent()
}

// countDueEvents returns the number of events scheduled at or before offset.
func (p *Player) countDueEvents(offset time.Duration) int {
	count, _ := slices.BinarySearch(p.offsets, offset+1)
	return count
}

// seek moves to the state after playedCount events and schedules the next event.
func (p *Player) seek(playedCount int) tea.Cmd {
	p.applyEventsUpTo(playedCount)
	return p.scheduleNextEvent()
}

func (p *Player) applyEventsUpTo(playedCount int) {
	if playedCount < p.playedCount {
		p.rewind()
	}
	events := slices.Clone(p.events[p.playedCount:playedCount])
	p.playedCount = playedCount
	for _, event := range events {
		if event.At.After(p.latestTime) {
			p.latestTime = event.At
		}
	}
	p.session.ApplyUpdate(store.Update{
		State:    store.State{Exists: true, Format: format.Unknown},
		IsLoaded: true,
		Changes:  collapseEvents(events),
		Events:   events,
	})
}

// Frames plays all events without delay, and yields the playback time of each frame that may differ from the previous
// one.
func (p *Player) Frames() iter.Seq[time.Duration] {
	const frameInterval = time.Second / 20
	return func(yield func(time.Duration) bool) {
		highlightTimeByID := p.session.highlightTimeByID
		highlightOffsetByID := map[model.ID]time.Duration{}
		for frameOffset := time.Duration(0); !p.HasEnded() || len(highlightOffsetByID) > 0; frameOffset += frameInterval {
			previousCount := p.playedCount
			clear(highlightTimeByID)
			if dueCount := p.countDueEvents(time.Duration(float64(frameOffset) * p.speed)); dueCount > previousCount {
				p.applyEventsUpTo(dueCount)
			}
			// Highlights expire by wall-clock time, so they are reapplied for each frame based on playback time.
			for id := range highlightTimeByID {
				highlightOffsetByID[id] = frameOffset
			}
			highlightCount := len(highlightOffsetByID)
			maps.DeleteFunc(highlightOffsetByID, func(_ model.ID, highlightOffset time.Duration) bool {
				return frameOffset-highlightOffset >= highlightDuration
			})
			for id := range highlightOffsetByID {
				highlightTimeByID[id] = time.Now()
			}
			if (p.playedCount > previousCount || len(highlightOffsetByID) < highlightCount) && !yield(frameOffset) {
				return
			}
		}
	}
}

func collapseEvents(events []history.Event) []model.Change {
	var changes []model.Change
	seen := map[model.ID]bool{}
	for _, event := range slices.Backward(events) {
		if !seen[event.ID] {
			seen[event.ID] = true
			changes = append(changes, model.Change{ID: event.ID, Task: event.Task})
		}
	}
	return changes
}

// rewind resets the plan to empty, preserving the selection and the filter.
func (p *Player) rewind() {
	s := p.session
	emptyState := newBoardState()
	emptyState.version = s.version
	emptyState.filter = s.filter
	s.boardState = emptyState
	s.problems = problemTracker{}
	p.playedCount = 0
	p.latestTime = time.Time{}
}

func (p *Player) scheduleNextEvent() tea.Cmd {
	p.timerGeneration++
	if p.isPaused || p.HasEnded() {
		return nil
	}
	generation := p.timerGeneration
	startOffset := p.offsets[p.playedCount-1]
	endOffset := max(p.offsets[p.playedCount], startOffset+time.Duration(float64(minTickInterval)*p.speed))
	advanceMsg := p.session.NewMsg(func() tea.Cmd {
		if generation != p.timerGeneration {
			return nil
		}
		return p.seek(p.countDueEvents(endOffset))
	})
	delay := time.Duration(float64(endOffset-startOffset) / p.speed)
	return tea.Tick(delay, func(time.Time) tea.Msg { return advanceMsg })
}
