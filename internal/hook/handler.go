// Package hook handles the events that a coding agent's hooks report. It records the session's state, delivers queued
// messages to the model, and denies writes after the user has revoked a claim.
//
// It never acquires the plan's lock, and reads the plan only to deliver a message or to look up a claim.
package hook

import (
	"context"
	"io"
	"os"
	"slices"
	"time"

	"taskboard/internal/agent"
	"taskboard/internal/agent/sessions"
	"taskboard/internal/client"
	"taskboard/internal/proctable"
	"taskboard/store"
)

// Handler handles the events of one client. It is not safe for concurrent use.
type Handler struct {
	// Client.Hooks must be non-nil.
	Client client.Client
	// StoreOptions.StateDir is the parent of the session registry.
	StoreOptions store.Options
	// LocatePlan returns the project's task directory. It is called when a session starts.
	LocatePlan func() (string, error)
	// GetEnv, FindProcess and Pane provide the client's environment, process and tmux pane. NewHandler derives them
	// from the calling process.
	GetEnv      func(string) string
	FindProcess func() proctable.Info
	Pane        agent.Pane
	// StartWaiter, if non-nil, starts a process that calls Wait. It is called for an idle session without a live
	// Waiter.
	StartWaiter func(client.Event)

	storeByDir map[string]*store.Store
}

// NewHandler returns a Handler for a hook process started by the client c. options and locatePlan set StoreOptions and
// LocatePlan.
func NewHandler(c client.Client, options store.Options, locatePlan func() (string, error)) *Handler {
	return &Handler{Client: c, StoreOptions: options, LocatePlan: locatePlan, GetEnv: os.Getenv, FindProcess: findClientProcess, Pane: agent.GetCurrentPane()}
}

func (h *Handler) getRegistry() sessions.Registry {
	return sessions.OpenRegistry(h.StoreOptions.StateDir)
}

// readPlan calls visit with the plan in taskDir, unless it is unreadable.
func (h *Handler) readPlan(taskDir string, visit func(store.Snapshot)) {
	if h.storeByDir == nil {
		h.storeByDir = map[string]*store.Store{}
	}
	if h.storeByDir[taskDir] == nil {
		h.storeByDir[taskDir] = store.Open(taskDir, store.Options{Encoding: h.StoreOptions.Encoding, ReadOnly: true})
	}
	// The error is ignored so that the hook does not fail; the board reports an unreadable plan.
	_ = h.storeByDir[taskDir].Read(func(snapshot store.Snapshot) error {
		visit(snapshot)
		return nil
	})
}

// Serve handles the event in input, and writes the reply to output.
func (h *Handler) Serve(ctx context.Context, input io.Reader, output io.Writer) error {
	event, err := h.Client.Hooks.ReadEvent(input)
	if err != nil {
		return err
	}
	reply, err := h.Handle(ctx, event)
	if err != nil {
		return err
	}
	return h.Client.Hooks.WriteReply(output, event, reply)
}

// Handle records event and returns the reply.
func (h *Handler) Handle(ctx context.Context, event client.Event) (reply client.Reply, err error) {
	registry := h.getRegistry()
	if event.Kind == client.Ignored || registry.Dir == "" {
		return reply, nil
	}
	if event.Kind == client.SessionEnded {
		return reply, registry.UpdateExisting(ctx, h.Client.Name, event.SessionID, func(s *sessions.Session) {
			s.HasEnded, s.UpdatedAt, s.Call, s.Prompt = true, time.Now(), nil, nil
		})
	}
	needsWaiter := false
	err = registry.Update(ctx, h.Client.Name, event.SessionID, func(s *sessions.Session) error {
		u := &eventContext{Handler: h, session: s, event: event, now: time.Now()}
		if err := u.registerSession(ctx); err != nil {
			return err
		}
		reply = u.applyEvent()
		s.UpdatedAt = u.now
		needsWaiter = h.StartWaiter != nil && s.IsIdle() && !s.IsJob && !s.Waiter.IsAlive()
		return nil
	})
	if err != nil {
		return client.Reply{}, err
	}
	if needsWaiter {
		h.StartWaiter(event)
	}
	return reply, nil
}

// eventContext holds the state for handling one event. It is valid only while the session file is locked.
type eventContext struct {
	*Handler
	session *sessions.Session
	event   client.Event
	now     time.Time
}

// unmarkedSubagentID is the placeholder id of a subagent whose events have no SubagentID.
const unmarkedSubagentID = "unmarked"

func (u *eventContext) applyEvent() (reply client.Reply) {
	s, event := u.session, &u.event
	if event.Kind == client.ToolFinished && event.Tool.Kind == client.UnmarkedSubagentTool {
		if s.UnmarkedSubagentCount = max(0, s.UnmarkedSubagentCount-1); s.UnmarkedSubagentCount == 0 {
			u.finishSubagent(unmarkedSubagentID)
		}
	}
	isCallEvent := slices.Contains([]client.EventKind{client.ToolStarted, client.ToolFinished, client.PermissionRequested}, event.Kind)
	if s.UnmarkedSubagentCount > 0 && isCallEvent {
		event.SubagentID = unmarkedSubagentID
	}
	if event.SubagentID == "" {
		s.IsInTurn = s.IsInTurn || isCallEvent
	} else if !isCallEvent && event.Kind != client.SubagentFinished && event.Kind != client.PermissionAnswered {
		return reply
	}
	switch event.Kind {
	case client.SessionResumed, client.Compacted:
		s.NeedsReminder = true
	case client.PromptSubmitted:
		s.IsInTurn, s.Prompt, s.UnmarkedSubagentCount = true, nil, 0
		u.session.EndDenials("")
	case client.TurnStarted:
		s.IsInTurn = true
	case client.ToolStarted:
		return client.Reply{Denial: u.startCall()}
	case client.ToolFinished:
		u.finishCall()
	case client.PermissionRequested:
		u.recordPrompt()
	case client.PermissionAnswered:
		s.Prompt = nil
	case client.SubagentFinished:
		u.finishSubagent(event.SubagentID)
	case client.TurnEnding:
		u.endTurn()
		reply.Continuation = u.dequeueTurnPrompt(time.Time{})
		s.IsInTurn = reply.Continuation != ""
	case client.TurnAborted:
		if s.IsInTurn {
			s.AbortedAt = u.now
			u.endTurn()
		}
	}
	if event.AcceptsContext {
		reply.Context = u.dequeueContext()
	}
	return reply
}

func (u *eventContext) endTurn() {
	s := u.session
	s.IsInTurn, s.TurnEndedAt, s.UnmarkedSubagentCount = false, u.now, 0
	u.finishSubagent(unmarkedSubagentID)
	u.clearCalls("")
	u.session.EndDenials("")
}

// clearCalls clears Call and Prompt if they belong to subagentID. An empty subagentID selects the main agent.
func (u *eventContext) clearCalls(subagentID string) {
	s := u.session
	// The main agent also clears the Call of a background subagent, whose next call sets it again.
	if s.Call != nil && (s.Call.SubagentID == subagentID || subagentID == "") {
		s.Call = nil
	}
	if s.Prompt != nil && s.Prompt.SubagentID == subagentID {
		s.Prompt = nil
	}
}

// finishSubagent transfers the claims of subagentID to the main agent, which then receives their undelivered messages.
func (u *eventContext) finishSubagent(subagentID string) {
	if subagentID == "" {
		return
	}
	u.clearCalls(subagentID)
	u.session.EndDenials(subagentID)
	for _, claim := range u.session.Claims {
		if claim.SubagentID == subagentID {
			claim.SubagentID = ""
		}
	}
}
