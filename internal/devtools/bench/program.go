package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
)

// program describes a board under test: how to start it and how it stores tasks.
type program struct {
	name, path string
	// dir is the task directory, and boardArgs the arguments that open it. Both are relative to the project root.
	dir       string
	boardArgs []string
	views     []view
	// hasListJSON is true if the program supports list --json, and hasFilter if the / key opens a filter.
	hasListJSON, hasFilter bool
	formatFileName         func(id int) string
	encodeTask             func(*task) []byte
	// setUp, if set, runs before the tasks are written.
	setUp func(context.Context, *fixture) error
}

// view is a screen that key opens and Esc closes.
type view struct{ name, key string }

var (
	detailsView = view{"details", "\r"}
	allViews    = []view{{"graph", "v"}, {"timeline", "t"}, detailsView, {"needs you", "!"}, {"team", "w"}}
)

var taskboard = program{
	name:           "taskboard",
	dir:            ".tasks",
	boardArgs:      []string{".tasks"},
	views:          allViews,
	hasListJSON:    true,
	hasFilter:      true,
	formatFileName: func(id int) string { return fmt.Sprintf("task_%d.json", id) },
	encodeTask:     encodeNumberedTask,
}

var kanbanMD = program{
	name:           "kanban-md",
	dir:            filepath.Join("kanban", "tasks"),
	boardArgs:      []string{"tui"},
	views:          []view{detailsView},
	hasListJSON:    true,
	hasFilter:      true,
	formatFileName: func(id int) string { return fmt.Sprintf("%03d-task.md", id) },
	encodeTask:     encodeKanbanTask,
	setUp:          setUpKanban,
}

var claudeTask = program{
	name:           "claude-task",
	dir:            filepath.Join("claude", "tasks", "bench"),
	boardArgs:      []string{"--dir", "claude"},
	views:          []view{detailsView},
	formatFileName: func(id int) string { return fmt.Sprintf("%d.json", id) },
	encodeTask:     encodeClaudeTask,
}

// resolveBinary returns a copy of p whose path is the absolute path of the executable.
func (p program) resolveBinary(path string) (*program, error) {
	path, err := exec.LookPath(path)
	if err != nil {
		return nil, err
	}
	p.path, err = filepath.Abs(path)
	return &p, err
}

// encodeNumberedTask encodes t in the numbered format, where a completed blocker is removed from blockedBy but keeps
// its own blocks list.
func encodeNumberedTask(t *task) []byte {
	file := struct {
		ID          int    `json:"id"`
		Subject     string `json:"subject"`
		Description string `json:"description"`
		Status      status `json:"status"`
		BlockedBy   []int  `json:"blockedBy"`
		Blocks      []int  `json:"blocks"`
		Owner       string `json:"owner"`
	}{
		ID:          t.id,
		Subject:     t.subject,
		Description: t.description,
		Status:      t.status,
		BlockedBy:   append([]int{}, t.unfinishedBlockers...),
		Blocks:      append([]int{}, t.dependents...),
		Owner:       t.owner,
	}
	content, _ := json.MarshalIndent(file, "", "  ") // strings and ints always encode
	return content
}

// encodeClaudeTask encodes t in Claude Code's format: IDs are strings, and a completed blocker remains in blockedBy.
func encodeClaudeTask(t *task) []byte {
	file := struct {
		ID          string   `json:"id"`
		Subject     string   `json:"subject"`
		Description string   `json:"description"`
		Status      status   `json:"status"`
		Blocks      []string `json:"blocks"`
		BlockedBy   []string `json:"blockedBy"`
		Owner       string   `json:"owner,omitempty"`
	}{
		ID:          strconv.Itoa(t.id),
		Subject:     t.subject,
		Description: t.description,
		Status:      t.status,
		Blocks:      formatIDs(t.dependents),
		BlockedBy:   formatIDs(t.blockers),
		Owner:       t.owner,
	}
	if t.id == probeID {
		file.Status = pending // claude-task starts with its Pending pane expanded and the others collapsed
	}
	content, _ := json.MarshalIndent(file, "", "  ") // strings always encode
	return content
}

func formatIDs(ids []int) []string {
	formatted := make([]string, len(ids))
	for i, id := range ids {
		formatted[i] = strconv.Itoa(id)
	}
	return formatted
}

var kanbanStatusNames = map[status]string{pending: "todo", inProgress: "in-progress", completed: "done"}

func encodeKanbanTask(t *task) []byte {
	priority := "medium"
	if t.id <= lastFixedID {
		priority = "critical" // sorts the probe and the fixed tasks first, as in taskboard
	}
	content := fmt.Appendf(nil, "---\nid: %d\ntitle: %q\nstatus: %s\npriority: %s\n", t.id, t.subject, kanbanStatusNames[t.status], priority)
	content = append(content, "created: 2025-01-02T10:00:00Z\nupdated: 2025-01-02T10:00:00Z\n"...)
	if t.owner != "" {
		content = fmt.Appendf(content, "assignee: %s\n", t.owner)
	}
	if len(t.blockers) > 0 {
		content = append(content, "depends_on:\n"...)
	}
	for _, id := range t.blockers {
		content = fmt.Appendf(content, "    - %d\n", id)
	}
	return fmt.Appendf(content, "class: standard\n---\n\n%s\n", t.description)
}

func setUpKanban(ctx context.Context, f *fixture) error {
	if _, err := f.captureOutput(ctx, "init", "--statuses", "todo,in-progress,done"); err != nil {
		return err
	}
	path := filepath.Join(f.projectDir, "kanban", "config.yml")
	config, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	before, after, ok := bytes.Cut(config, []byte("next_id: 1\n"))
	if !ok {
		return errors.New("kanban-md's config has no next_id")
	}
	return os.WriteFile(path, fmt.Appendf(nil, "%snext_id: %d\n%s", before, len(f.plan)+1, after), 0o600)
}

// installBinary copies the binary into dir; it does nothing if p is nil. A file written directly by the linker starts
// up to 20% slower than a copy, so every program is copied.
func (p *program) installBinary(dir string) error {
	if p == nil {
		return nil
	}
	binary, err := os.ReadFile(p.path)
	if err != nil {
		return err
	}
	p.path = filepath.Join(dir, p.name)
	return errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(p.path, binary, 0o700))
}
