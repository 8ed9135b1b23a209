package hook

import (
	"context"
	"slices"
	"time"

	"taskboard/internal/agent/sessions"
	"taskboard/internal/client"
	"taskboard/internal/fswatch"
	"taskboard/internal/proctable"
)

const (
	// waitPollInterval is the interval at which Wait polls for changes that do not modify the session file: the client
	// exits or is interrupted, an assigned task becomes ready, or a pause ends.
	waitPollInterval = time.Second
	// registrationTimeout is the maximum wait for the session file, which a concurrent hook creates.
	registrationTimeout = 5 * time.Second
	wakeTimeout         = time.Minute
)

// Wait blocks until the session sessionID is idle and has a message that starts a turn. If the client has a Wake
// function, Wait calls it and resumes waiting; otherwise it returns the message text. It returns "" when the session
// ends or has another waiter.
func (h *Handler) Wait(ctx context.Context, sessionID string) (text string, err error) {
	registry, currentProcess := h.getRegistry(), proctable.GetSelf().Ref()
	if registry.Dir == "" {
		return "", nil
	}
	path := registry.GetPath(h.Client.Name, sessionID)
	watcher, _ := fswatch.New() // without a watcher, the ticker detects changes
	defer watcher.Close()
	ticker := time.NewTicker(waitPollInterval)
	defer ticker.Stop()
	for deadline := time.Now().Add(registrationTimeout); ; {
		_ = watcher.Add(registry.Dir)
		switch s := registry.Get(h.Client.Name, sessionID); {
		case s == nil || !s.IsAlive():
			if time.Now().After(deadline) {
				return "", nil
			}
		case s.IsJob, s.Waiter != currentProcess && s.Waiter.IsAlive():
			return "", nil
		case s.Waiter != currentProcess:
			deadline = time.Time{}
			err = registry.UpdateExisting(ctx, h.Client.Name, sessionID, func(s *sessions.Session) {
				if !s.Waiter.IsAlive() {
					s.Waiter = currentProcess
				}
			})
		case !s.IsIdle():
			err = h.applyPolledEvent(ctx, s)
		case slices.ContainsFunc(s.Messages, (*sessions.Message).IsQueued):
			text, err = h.wakeSession(ctx, sessionID)
		}
		if err != nil || text != "" {
			return text, err
		}
		if err := waitForChange(ctx, watcher, path, ticker.C); err != nil {
			return "", err
		}
	}
}

// applyPolledEvent handles the event from client.Hooks.PollEvent, if it is newer than the last event of s.
func (h *Handler) applyPolledEvent(ctx context.Context, s *sessions.Session) error {
	if h.Client.Hooks.PollEvent == nil {
		return nil
	}
	kind, eventTime := h.Client.Hooks.PollEvent(s.Process.PID)
	if !eventTime.After(s.UpdatedAt) || kind == client.PermissionAnswered && s.Prompt == nil {
		return nil
	}
	_, err := h.Handle(ctx, client.Event{Kind: kind, SessionID: s.ID})
	return err
}

func waitForChange(ctx context.Context, watcher *fswatch.Watcher, path string, ticks <-chan time.Time) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-ticks:
			return nil
		case <-watcher.Ready():
			if _, isChanged := watcher.Take().OpsByPath[path]; isChanged {
				return nil
			}
		}
	}
}

// wakeSession dequeues the messages that start a turn of the session sessionID. It passes their text to the client's
// Wake function or, if there is none, returns it. If Wake fails, the messages are requeued.
func (h *Handler) wakeSession(ctx context.Context, sessionID string) (text string, err error) {
	wake := h.Client.Hooks.Wake
	var queuedMessages []sessions.Message
	err = h.getRegistry().UpdateExisting(ctx, h.Client.Name, sessionID, func(s *sessions.Session) {
		if !s.IsIdle() {
			return
		}
		for _, m := range s.Messages {
			if m.IsQueued() {
				queuedMessages = append(queuedMessages, *m)
			}
		}
		u := &eventContext{Handler: h, session: s, now: time.Now()}
		if h.Client.Hooks.IsWakeTextPublic {
			text = u.announceMessages(s.AbortedAt)
		} else if text = u.dequeueTurnPrompt(s.AbortedAt); text != "" && wake == nil {
			s.Waiter, s.IsInTurn, s.UpdatedAt = proctable.Ref{}, true, u.now
		}
	})
	if err != nil || text == "" {
		return "", err
	}
	if wake == nil {
		return text, nil
	}
	wakeCtx, cancel := context.WithTimeout(ctx, wakeTimeout)
	defer cancel()
	if err = wake(wakeCtx, sessionID, text); err != nil {
		_ = h.getRegistry().UpdateExisting(ctx, h.Client.Name, sessionID, func(s *sessions.Session) { requeueMessages(s, queuedMessages) })
	}
	return "", err
}

// requeueMessages restores the messages of s from originalMessages, their copies from before a failed delivery. Times
// can be equal on a low-resolution clock, so each copy is used once.
func requeueMessages(s *sessions.Session, originalMessages []sessions.Message) {
	for _, m := range s.Messages {
		if index := slices.IndexFunc(originalMessages, func(original sessions.Message) bool { return original.At.Equal(m.At) }); index >= 0 {
			*m = originalMessages[index]
			originalMessages = slices.Delete(originalMessages, index, index+1)
		}
	}
}
