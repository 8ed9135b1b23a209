// Package fakeagent simulates the agents that write task directories, for tests. It shares no code with
// the store, so that each is an independent check of the other.
package fakeagent

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Format identifies an agent's task file format, by the same name as in the store.
type Format string

// The supported formats. List behaves as Claude Code does.
const (
	Numbered  Format = "numbered"
	Timestamp Format = "timestamp"
	Hex       Format = "hex"
	List      Format = "list"
)

// The statuses that agents write.
const (
	Pending    = "pending"
	InProgress = "in_progress"
	Completed  = "completed"
)

// Agent reads and writes one task directory. It is not safe for concurrent use: create one for each goroutine.
type Agent struct {
	// SafeMode makes the agent safer than a real one: it skips unreadable files, never allocates an id that is in use,
	// and never overwrites a concurrent edit.
	SafeMode bool

	dir, name string
	format    Format
	lastID    int
}

// New returns an agent for dir. A Numbered agent scans for the highest id only once, here.
func New(dir string, format Format, name string) *Agent {
	a := &Agent{dir: dir, format: format, name: name}
	a.lastID = a.findMaxID()
	return a
}

// CreateTask adds a pending task and returns its id.
func (a *Agent) CreateTask(subject string, blockedBy ...string) (string, error) {
	return a.AddTask(Task{Subject: subject, BlockedBy: blockedBy})
}

// AddTask creates a task from the fields of t, overriding its ID and Status, and returns the id.
func (a *Agent) AddTask(t Task) (string, error) {
	if err := os.MkdirAll(a.dir, 0o750); err != nil {
		return "", err
	}
	t.Status = Pending
	err := a.runWithLock(".lock", func() error {
		for {
			t.ID = a.allocateID()
			if err := a.createTaskFile(t); !errors.Is(err, fs.ErrExist) {
				return err
			}
		}
	})
	if err != nil {
		return "", err
	}
	if !a.maintainsBlocksField() {
		return t.ID, nil
	}
	for _, id := range t.BlockedBy {
		_, err := a.UpdateTask(id, func(blocker *Task) bool {
			blocker.Blocks = append(blocker.Blocks, t.ID)
			return true
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return t.ID, err
		}
	}
	return t.ID, nil
}

func (a *Agent) maintainsBlocksField() bool { return a.format == Numbered || a.format == List }

func (a *Agent) allocateID() string {
	switch a.format {
	case Timestamp:
		return fmt.Sprintf("task_%d_%04d", time.Now().Unix(), rand.IntN(10_000))
	case Hex:
		return fmt.Sprintf("task_%08x", rand.Uint32())
	case List:
		rawHighWaterMark, _ := os.ReadFile(filepath.Join(a.dir, ".highwatermark")) // a missing file counts as 0
		highWaterMark, _ := strconv.Atoi(strings.TrimSpace(string(rawHighWaterMark)))
		a.lastID = max(a.findMaxID(), highWaterMark)
	case Numbered:
	}
	a.lastID++
	return strconv.Itoa(a.lastID)
}

func (a *Agent) findMaxID() int {
	names, _ := a.listTaskFiles() // AddTask reports an unusable directory
	maxID := 0
	for _, name := range names {
		number, _ := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(name, "task_"), ".json"))
		maxID = max(maxID, number)
	}
	return maxID
}

// ListTasks reads every task, in id order. It returns an error for input that would crash the real agent.
func (a *Agent) ListTasks() ([]Task, error) {
	names, err := a.listTaskFiles()
	if err != nil {
		return nil, err
	}
	var tasks []Task
	for _, name := range names {
		switch t, err := a.readTask(name); {
		case err == nil:
			tasks = append(tasks, t)
		case !a.SafeMode && !errors.Is(err, fs.ErrNotExist):
			return nil, err
		}
	}
	return tasks, nil
}

// ClaimTask starts the first task that is pending, unblocked and unowned, and returns its id,
// or "" if there is none.
func (a *Agent) ClaimTask() (string, error) {
	tasks, err := a.ListTasks()
	if err != nil {
		return "", err
	}
	isBlocking := func(blocker string) bool {
		isCompletedBlocker := func(t Task) bool { return t.ID == blocker && t.Status == Completed }
		return a.format == Numbered || !slices.ContainsFunc(tasks, isCompletedBlocker)
	}
	isClaimable := func(t *Task) bool {
		isUnowned := t.Owner == "" && (a.format != Hex || string(t.rawFields["owner"]) == "null")
		return t.Status == Pending && isUnowned && !slices.ContainsFunc(t.BlockedBy, isBlocking)
	}
	for _, t := range tasks {
		if !isClaimable(&t) {
			continue
		}
		isClaimed, err := a.UpdateTask(t.ID, func(t *Task) bool {
			isStillClaimable := isClaimable(t)
			t.Status = InProgress
			t.Owner = a.name
			return isStillClaimable
		})
		if isClaimed || err != nil && !errors.Is(err, fs.ErrNotExist) {
			return t.ID, err
		}
	}
	return "", nil
}

// CompleteTask marks the task id completed. A Numbered agent first removes id from every blockedBy.
func (a *Agent) CompleteTask(id string) error {
	if a.format == Numbered {
		if err := a.RemoveBlocker(id); err != nil {
			return err
		}
	}
	_, err := a.UpdateTask(id, func(t *Task) bool {
		t.Status = Completed
		return true
	})
	return err
}

// RemoveBlocker removes id from the blockedBy of every task. It does not change blocks.
func (a *Agent) RemoveBlocker(id string) error {
	tasks, err := a.ListTasks()
	if err != nil {
		return err
	}
	for _, t := range tasks {
		if !t.removeBlocker(id) {
			continue
		}
		if _, err := a.UpdateTask(t.ID, func(t *Task) bool { return t.removeBlocker(id) }); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
