package agent

import (
	"context"
	"time"

	"taskboard/internal/fswatch"
)

const (
	// minThrottledPollDuration is the poll duration up to which the dispatcher does not sleep, because the extra wakeup
	// would cost more than it saves.
	minThrottledPollDuration = time.Millisecond / 4
	// flushRetryDelay is the delay after a flush that failed to make a due delivery. The problem checker reports the
	// failure.
	flushRetryDelay = time.Second
)

// Host gives a Dispatcher access to one plan's transports and outbox.
type Host interface {
	// PollTransports reads the transports and publishes their snapshots. isDue is true if a call to Flush is needed.
	PollTransports() (transports Transports, isDue bool)
	// Flush makes the deliveries that are due.
	Flush(ctx context.Context)
}

// Dispatcher polls a plan's transports whenever their files or the plan change, and makes deliveries when they become
// due. A board runs one while it is open.
type Dispatcher struct {
	host   Host
	wakeup chan struct{}
	// watcher is created when a transport first has a directory to watch.
	watcher *fswatch.Watcher
}

// NewDispatcher returns a Dispatcher for host. It does nothing until Run is called.
func NewDispatcher(host Host) *Dispatcher {
	return &Dispatcher{host: host, wakeup: make(chan struct{}, 1)}
}

// Notify requests a poll. It never blocks.
func (d *Dispatcher) Notify() {
	select {
	case d.wakeup <- struct{}{}:
	default:
	}
}

// Run polls and flushes until ctx is done.
func (d *Dispatcher) Run(ctx context.Context) {
	defer func() { d.watcher.Close() }()
	for d.waitForChange(ctx) {
		startTime := time.Now()
		transports, isDue := d.host.PollTransports()
		d.watchDirs(transports.ListWatchDirs())
		if isDue {
			d.flush(ctx)
		} else if elapsed := time.Since(startTime); elapsed > minThrottledPollDuration {
			// Sleep for as long as the poll took, so that polling a large plan does not starve the UI.
			time.Sleep(elapsed)
		}
	}
}

func (d *Dispatcher) flush(ctx context.Context) {
	d.host.Flush(ctx)
	if _, isDue := d.host.PollTransports(); isDue {
		select {
		case <-ctx.Done():
		case <-time.After(flushRetryDelay):
		}
	}
}

// waitForChange blocks until a poll is needed. It returns false if ctx is done.
func (d *Dispatcher) waitForChange(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-d.wakeup:
	case <-d.watcher.Ready():
		d.watcher.Take()
	}
	return true
}

// watchDirs adds a watch for each of dirs. It ignores errors, because the host also calls Notify periodically.
func (d *Dispatcher) watchDirs(dirs []string) {
	if d.watcher == nil && len(dirs) > 0 {
		d.watcher, _ = fswatch.New()
	}
	for _, dir := range dirs {
		_ = d.watcher.Add(dir)
	}
}
