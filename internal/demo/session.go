package demo

import (
	"context"
	"errors"
	"slices"
	"time"

	"taskboard/internal/client"
	"taskboard/internal/hook"
	"taskboard/internal/i18n"
	"taskboard/internal/proctable"
	"taskboard/model"
	"taskboard/store"
)

// Durations at normal speed.
const (
	toolCallDuration = 1600 * time.Millisecond
	// catalogCallDuration gives the catalog task approximately the same duration as the totals task.
	catalogCallDuration = 5500 * time.Millisecond
	permissionDuration  = 5000 * time.Millisecond
	reworkDuration      = 4000 * time.Millisecond
)

// errCallDenied means that a hook denied a tool call, because the session no longer owns the task.
var errCallDenied = errors.New("tool call denied")

// session is a scripted interactive session of a coding agent. It reports its tool calls as hook events, and changes no
// files.
type session struct {
	*Demo
	name    string
	handler *hook.Handler
	// scriptedIDs lists the tasks to claim, in order. scriptDone is closed after all of them are completed or skipped.
	scriptedIDs []model.ID
	scriptDone  chan struct{}

	// These fields describe the current task. todoIndex is the index of the next item to start.
	task      *model.Task
	todoItems []client.Step
	todoIndex int
}

func (d *Demo) newSession(clientName string, scriptedIDs ...model.ID) *session {
	c, _ := client.Parse(clientName) // the script uses only valid names
	c.Hooks.FindOwnTaskDir = nil     // it would name a directory of the real client
	return &session{Demo: d, name: clientName, scriptedIDs: scriptedIDs, scriptDone: make(chan struct{}), handler: &hook.Handler{
		Client:       c,
		StoreOptions: d.store.Options(),
		LocatePlan:   func() (string, error) { return d.store.Dir(), nil },
		GetEnv:       func(string) string { return "" },
		FindProcess:  proctable.GetSelf,
	}}
}

// run executes a turn for each of scriptedIDs, and then for each task that the user assigns to the session, until ctx
// is done.
func (s *session) run(ctx context.Context) error {
	for _, id := range s.scriptedIDs {
		if err := s.runTurn(ctx, id); err != nil {
			return err
		}
	}
	close(s.scriptDone)
	for ; ctx.Err() == nil; s.sleep(ctx, pollInterval) {
		for _, n := range s.loadGraph().Nodes() {
			if n.Task.IsOwnedBy(s.name) && n.IsUnfinished() && !n.HasUnmetBlockers() {
				if err := s.runTurn(ctx, n.ID); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// runTurn claims, implements and completes the task id. It returns nil early if a user edit conflicts with that.
func (s *session) runTurn(ctx context.Context, id model.ID) error {
	if _, err := s.sendEvent(ctx, client.PromptSubmitted, client.Tool{}); err != nil {
		return err
	}
	if err := ignoreConflict(s.completeTask(ctx, id)); err != nil && !errors.Is(err, errCallDenied) {
		return err
	}
	s.setTodoList()
	if err := s.reportTodoList(ctx); err != nil {
		return err
	}
	_, err := s.sendEvent(ctx, client.TurnEnding, client.Tool{})
	return err
}

func (s *session) completeTask(ctx context.Context, id model.ID) error {
	claimTool := client.Tool{Name: "task_claim", Kind: client.TaskboardTool, Claim: &client.Claim{Owner: s.name}}
	s.task = nil
	if err := s.callTool(ctx, claimTool, func() error { return s.applyEdit(ctx, model.Claim{ID: id, Resume: true}) }); err != nil {
		return err
	}
	if s.task = s.loadGraph().Task(id); s.task == nil {
		return nil
	}
	s.setTodoList(i18n.DemoStepRead, i18n.DemoStepImplement, i18n.DemoStepTest)
	var err error
	switch id {
	case schemaTaskID:
		err = s.implementSchema(ctx)
	case contractTaskID:
		err = s.implementFile(ctx, "openapi.yaml", toolCallDuration*7/4)
	case totalsTaskID:
		err = s.implementTotals(ctx)
	case catalogTaskID:
		err = s.implementFile(ctx, "src/catalog.js", catalogCallDuration)
	default:
		err = s.implementFile(ctx, "src/app.js", toolCallDuration)
	}
	if err != nil {
		return err
	}
	return s.applyEdit(ctx, model.SetStatus{ID: id, Status: model.Completed, Result: getResult(id, s.Language)})
}

// implementFile makes one tool call of callDuration for each to-do item.
func (s *session) implementFile(ctx context.Context, path string, callDuration time.Duration) error {
	for _, tool := range []client.Tool{newReadTool("README.md"), newEditTool(path), newShellTool("npm")} {
		if err := s.runTodoItem(ctx, tool, s.newDelay(ctx, callDuration)); err != nil {
			return err
		}
	}
	return nil
}

// implementSchema shows the dependency graph during its second tool call.
func (s *session) implementSchema(ctx context.Context) error {
	const path = "db/schema.sql"
	if s.isScriptDone() {
		return s.implementFile(ctx, path, toolCallDuration)
	}
	if err := s.runTodoItem(ctx, newReadTool("README.md"), s.newDelay(ctx, 2*toolCallDuration)); err != nil {
		return err
	}
	if err := s.runTodoItem(ctx, newEditTool(path), func() error { return s.narrator.showGraph(ctx) }); err != nil {
		return err
	}
	return s.runTodoItem(ctx, newShellTool("npm"), s.newDelay(ctx, toolCallDuration))
}

// implementTotals simulates a permission prompt, an incorrect implementation, and its correction after the user's note.
func (s *session) implementTotals(ctx context.Context) error {
	if s.isScriptDone() {
		return s.implementFile(ctx, "src/cart.js", toolCallDuration)
	}
	s.setTodoList(i18n.DemoStepInstall, i18n.DemoStepFloats, i18n.DemoStepTest)
	s.narrator.board.SelectTask(ctx, s.task.ID)
	if err := s.runTodoItem(ctx, newShellTool("npm"), func() error { return s.waitForPermission(ctx, newShellTool("npm")) }); err != nil {
		return err
	}
	if err := s.runTodoItem(ctx, newEditTool("src/cart.js"), func() error { return s.waitForNote(ctx) }); err != nil {
		return err
	}
	return s.runTodoItem(ctx, newShellTool("npm"), s.newDelay(ctx, toolCallDuration))
}

func (s *session) isScriptDone() bool {
	select {
	case <-s.scriptDone:
		return true
	default:
		return false
	}
}

func (s *session) waitForPermission(ctx context.Context, tool client.Tool) error {
	if _, err := s.sendEvent(ctx, client.PermissionRequested, tool); err != nil {
		return err
	}
	s.narrator.showCaption(ctx, i18n.DemoPermissionRequested(s.name))
	s.sleep(ctx, permissionDuration)
	return nil
}

// waitForNote blocks until s.task has a new note or is no longer in progress by this session.
func (s *session) waitForNote(ctx context.Context) error {
	id, text := s.task.ID, i18n.DemoNote.Localize(s.Language)
	return s.narrator.performAction(ctx, userAction{
		taskID:  id,
		caption: i18n.DemoNoteNeeded(s.name, string(id)),
		keys:    slices.Concat([]keyPress{{'m', 6 * typingDelay}}, convertToKeyPresses(text), []keyPress{{enterKey, toolCallDuration}}),
		isPending: func() bool {
			currentTask := s.loadGraph().Task(id)
			return currentTask.IsInProgressBy(s.name) && len(currentTask.ParseNotesSince(s.task)) == 0
		},
		apply: func() error {
			_, err := s.store.Apply(ctx, store.Request{Edit: model.AddNote{ID: id, Text: text}})
			return err
		},
	})
}

// runTodoItem starts the next to-do item, and finishes it with one call of tool, which lasts until execute returns.
func (s *session) runTodoItem(ctx context.Context, tool client.Tool, execute func() error) error {
	if s.todoIndex > 0 && !s.todoItems[s.todoIndex-1].IsFinished() {
		s.todoItems[s.todoIndex-1].Status = client.StepCompleted
	}
	s.todoItems[s.todoIndex].Status = client.StepInProgress
	s.todoIndex++
	if err := s.reportTodoList(ctx); err != nil {
		return err
	}
	return s.callTool(ctx, tool, execute)
}

// callTool sends ToolStarted and ToolFinished for tool around execute. If the hook's reply has context, it calls
// handleNewNote.
func (s *session) callTool(ctx context.Context, tool client.Tool, execute func() error) error {
	reply, err := s.sendEvent(ctx, client.ToolStarted, tool)
	if err != nil {
		return err
	}
	if reply.Denial != "" {
		return errCallDenied
	}
	if err := execute(); err != nil {
		return err
	}
	if reply, err = s.sendEvent(ctx, client.ToolFinished, tool); err != nil || reply.Context == "" || s.task == nil {
		return err
	}
	return s.handleNewNote(ctx, tool)
}

// handleNewNote replaces the current to-do item with one for the task's latest note, if that note is new, and calls
// tool again.
func (s *session) handleNewNote(ctx context.Context, tool client.Tool) error {
	currentTask := s.loadGraph().Task(s.task.ID)
	if !currentTask.IsInProgressBy(s.name) {
		return nil
	}
	notes := currentTask.ParseNotesSince(s.task)
	if s.task = currentTask; len(notes) == 0 {
		return nil
	}
	if currentTask.ID == totalsTaskID && !s.isScriptDone() {
		s.narrator.showCaption(ctx, i18n.DemoNoteReceived(s.name))
	}
	s.todoItems[s.todoIndex-1].Status = client.StepCancelled
	s.todoItems = slices.Insert(s.todoItems, s.todoIndex, client.Step{Text: i18n.DemoStepFollowNote(notes[len(notes)-1].Text).Localize(s.Language)})
	return s.runTodoItem(ctx, tool, s.newDelay(ctx, reworkDuration))
}

func (s *session) setTodoList(texts ...i18n.Message) {
	s.todoItems, s.todoIndex = nil, 0
	for _, text := range texts {
		s.todoItems = append(s.todoItems, client.Step{Text: text.Localize(s.Language), Status: client.StepPending})
	}
}

func (s *session) reportTodoList(ctx context.Context) error {
	_, err := s.sendEvent(ctx, client.ToolFinished, client.Tool{Name: "TodoWrite", Kind: client.TodoTool, Steps: s.todoItems})
	return err
}

func (s *session) sendEvent(ctx context.Context, kind client.EventKind, tool client.Tool) (client.Reply, error) {
	if ctx.Err() != nil {
		return client.Reply{}, ctx.Err()
	}
	return s.handler.Handle(ctx, client.Event{
		Kind: kind, SessionID: s.name, WorkingDir: s.projectDir, Tool: tool,
		AcceptsContext: kind == client.PromptSubmitted || kind == client.ToolFinished && tool.Kind != client.TodoTool,
	})
}

func (s *session) applyEdit(ctx context.Context, edit model.Edit) error {
	_, err := s.store.Apply(ctx, store.Request{Edit: edit, Actor: model.Actor{Name: s.name, Agent: true}})
	return err
}

// newDelay returns an execute function for callTool that sleeps for duration.
func (s *session) newDelay(ctx context.Context, duration time.Duration) func() error {
	return func() error {
		s.sleep(ctx, duration)
		return nil
	}
}

func newReadTool(path string) client.Tool { return client.Tool{Name: "Read", Path: path} }

func newEditTool(path string) client.Tool {
	return client.Tool{Name: "Edit", Kind: client.WriteTool, Path: path, WrittenPaths: []string{path}}
}

func newShellTool(program string) client.Tool {
	return client.Tool{Name: "Bash", Kind: client.CommandTool, Program: program}
}
