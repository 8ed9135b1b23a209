package store

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"taskboard/internal/fakeagent"
	"taskboard/model"
	"taskboard/store/format"
)

// referenceModel is the test oracle: the tasks as agents read them, keyed by ID.
type referenceModel map[string]fakeagent.Task

func readReferenceModel(t testingT, agent *fakeagent.Agent) referenceModel {
	t.Helper()
	tasks, err := agent.ListTasks()
	requireNoError(t, err)
	r := referenceModel{}
	for _, task := range tasks {
		r[task.ID] = task
	}
	return r
}

func (r referenceModel) updateTask(id string, mutate func(*fakeagent.Task)) {
	task := r[id]
	task.BlockedBy = slices.Clone(task.BlockedBy)
	mutate(&task)
	r[id] = task
}

func (r referenceModel) removeEdge(id, blocker string) {
	r.updateTask(id, func(t *fakeagent.Task) {
		t.BlockedBy = slices.DeleteFunc(t.BlockedBy, func(b string) bool { return b == blocker })
	})
}

func (r referenceModel) removeBlockerFromAll(blocker string) {
	for id := range r {
		r.removeEdge(id, blocker)
	}
}

func (r referenceModel) hasPath(from, to string, seen map[string]bool) bool {
	return slices.ContainsFunc(r[from].BlockedBy, func(next string) bool {
		isUnvisited := !seen[next]
		seen[next] = true
		return next == to || isUnvisited && r.hasPath(next, to, seen)
	})
}

func (r referenceModel) String() string {
	var text strings.Builder
	for _, id := range slices.Sorted(maps.Keys(r)) {
		fmt.Fprintln(&text, id, r[id].Subject, r[id].Status, r[id].Owner, r[id].BlockedBy)
	}
	return text.String()
}

// stateMachine is one property test run, in which a user and an agent edit a directory while a board is open.
type stateMachine struct {
	store                    *Store
	agent                    *fakeagent.Agent
	removesEdgesOnCompletion bool
	creationOrder            []string // IDs in creation order, so that a seed always draws the same tasks
	expected                 referenceModel
	receipts                 []Receipt
}

func (m *stateMachine) drawTaskID(t *rapid.T) string {
	ids := slices.DeleteFunc(slices.Clone(m.creationOrder), func(id string) bool { return m.expected[id].ID == "" })
	if len(ids) == 0 {
		t.Skip("no tasks")
	}
	return ids[rapid.IntRange(0, len(ids)-1).Draw(t, "task")]
}

func (m *stateMachine) applyEdit(t *rapid.T, edit model.Edit) Receipt {
	st := m.store
	if rapid.Bool().Draw(t, "from a command") {
		st = reopenStore(st)
	}
	receipt, err := st.Apply(context.Background(), Request{Edit: edit})
	requireNoError(t, err)
	m.receipts = append(m.receipts, receipt)
	return receipt
}

func (m *stateMachine) buildActions() map[string]func(*rapid.T) {
	syncAfterAgentAction := func(t *rapid.T, err error) {
		requireNoError(t, err)
		m.expected = readReferenceModel(t, m.agent)
	}
	return map[string]func(*rapid.T){
		"add": func(t *rapid.T) {
			subject := fmt.Sprint("Task ", len(m.creationOrder))
			id := string(m.applyEdit(t, model.Create{Subject: subject}).Task)
			assertEqual(t, "id is new", slices.Contains(m.creationOrder, id) && m.expected[id].ID != "", false)
			m.creationOrder, m.expected[id] = append(m.creationOrder, id), fakeagent.Task{ID: id, Subject: subject, Status: fakeagent.Pending}
		},
		"assign": func(t *rapid.T) {
			id, owner := m.drawTaskID(t), rapid.SampledFrom([]string{"", "bo", "李"}).Draw(t, "owner")
			m.applyEdit(t, model.Assign{ID: model.ID(id), Owner: owner})
			m.expected.updateTask(id, func(t *fakeagent.Task) { t.Owner = owner })
		},
		"done": func(t *rapid.T) {
			id := m.drawTaskID(t)
			m.applyEdit(t, newCompleteEdit(model.ID(id)))
			if m.expected.updateTask(id, func(t *fakeagent.Task) { t.Status = fakeagent.Completed }); m.removesEdgesOnCompletion {
				m.expected.removeBlockerFromAll(id)
			}
		},
		"reopen": func(t *rapid.T) {
			id := m.drawTaskID(t)
			m.applyEdit(t, newReopenEdit(model.ID(id)))
			m.expected.updateTask(id, func(t *fakeagent.Task) { t.Status = fakeagent.Pending })
			for _, blocker := range readReferenceModel(t, m.agent)[id].BlockedBy {
				if m.removesEdgesOnCompletion && m.expected[blocker].Status != fakeagent.Completed && !slices.Contains(m.expected[id].BlockedBy, blocker) {
					m.expected.updateTask(id, func(t *fakeagent.Task) { t.BlockedBy = append(t.BlockedBy, blocker) })
				}
			}
			for dependentID, task := range readReferenceModel(t, m.agent) {
				if m.removesEdgesOnCompletion && task.Status == fakeagent.Pending && slices.Contains(task.BlockedBy, id) && !slices.Contains(m.expected[dependentID].BlockedBy, id) {
					m.expected.updateTask(dependentID, func(t *fakeagent.Task) { t.BlockedBy = append(t.BlockedBy, id) })
				}
			}
		},
		"block": func(t *rapid.T) {
			id, blocker := m.drawTaskID(t), m.drawTaskID(t)
			edit := model.Block{ID: model.ID(id), Blockers: []model.ID{model.ID(blocker)}}
			switch {
			case m.removesEdgesOnCompletion && m.expected[blocker].Status == fakeagent.Completed, slices.Contains(m.expected[id].BlockedBy, blocker):
				_, _ = tryApply(m.store, edit) // must be a no-op, whether or not it is rejected
			case id == blocker || m.expected.hasPath(blocker, id, map[string]bool{}):
				_, err := tryApply(m.store, edit)
				assertErrorContains(t, err, "cannot wait for")
			default:
				m.applyEdit(t, edit)
				m.expected.updateTask(id, func(t *fakeagent.Task) { t.BlockedBy = append(t.BlockedBy, blocker) })
			}
		},
		"unblock": func(t *rapid.T) {
			id := m.drawTaskID(t)
			m.applyEdit(t, model.Unblock{ID: model.ID(id)})
			m.expected.updateTask(id, func(t *fakeagent.Task) { t.BlockedBy = nil })
		},
		"delete": func(t *rapid.T) {
			id := m.drawTaskID(t)
			m.applyEdit(t, model.Delete{ID: model.ID(id)})
			delete(m.expected, id)
			m.expected.removeBlockerFromAll(id)
		},
		"undo any edit, and perhaps redo it": m.undoRandomEdit,
		"agent adds": func(t *rapid.T) {
			id, err := m.agent.CreateTask(fmt.Sprint("Task ", len(m.creationOrder)), m.drawTaskID(t))
			m.creationOrder = append(m.creationOrder, id)
			syncAfterAgentAction(t, err)
		},
		"agent claims":    func(t *rapid.T) { _, err := m.agent.ClaimTask(); syncAfterAgentAction(t, err) },
		"agent completes": func(t *rapid.T) { syncAfterAgentAction(t, m.agent.CompleteTask(m.drawTaskID(t))) },
	}
}

func (m *stateMachine) undoRandomEdit(t *rapid.T) {
	if len(m.receipts) == 0 {
		t.Skip("no edits")
	}
	receipt := m.receipts[len(m.receipts)-1-rapid.IntRange(0, len(m.receipts)-1).Draw(t, "edits back")]
	undone, err := m.store.Undo(context.Background(), receipt)
	if _, isRejected := errors.AsType[*model.ValidationError](err); isRejected {
		return
	}
	requireNoError(t, err)
	m.receipts = append(m.receipts, undone)
	current := readReferenceModel(t, m.agent)
	for _, step := range undone.Steps {
		if task, ok := current[string(step.ID)]; ok {
			m.expected[task.ID] = task
		} else {
			delete(m.expected, string(step.ID))
		}
	}
}

func TestRandomEditsMatchReferenceModel(t *testing.T) {
	if os.Getenv("TASKBOARD_LONG") == "" {
		requireNoError(t, errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "24")))
	}
	requireNoError(t, flag.Set("rapid.nofailfile", "true"))
	forEachFormat(t, func(t *testing.T, s formatFixture) {
		t.Parallel()
		root := t.TempDir()
		rapid.Check(t, func(t *rapid.T) {
			tempDir, err := os.MkdirTemp(root, "")
			requireNoError(t, err)
			dir := filepath.Join(tempDir, format.TaskDirName)
			s.loadFiles(t).writeTo(t, dir)
			m := &stateMachine{store: Open(dir, Options{StateDir: tempDir}), agent: fakeagent.New(dir, fakeagent.Format(s.format.Name), "agent"), removesEdgesOnCompletion: s.format == format.Numbered}
			m.agent.SafeMode = true
			m.expected = readReferenceModel(t, m.agent)
			m.creationOrder = slices.Sorted(maps.Keys(m.expected))
			ctx, cancel := context.WithCancel(context.Background())
			defer func() { cancel(); waitForRecorders(m.store) }()
			b := newTestBoard(t, m.store.Follow(ctx))
			actions := m.buildActions()
			actions[""] = func(t *rapid.T) {
				assertEqual(t, "the disk", readReferenceModel(t, fakeagent.New(dir, fakeagent.Format(s.format.Name), "strict")).String(), m.expected.String())
				for id := range m.expected {
					assertEqual(t, id+" is in a cycle", m.expected.hasPath(id, id, map[string]bool{}), false)
				}
			}
			t.Repeat(actions)
			b.waitUntil("the history is read", func() bool { return b.projection != nil })
			b.waitForSync(dir)
		})
	})
}
