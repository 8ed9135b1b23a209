package fakeagent

import (
	"fmt"
	"slices"
)

// CachedWriter simulates the Numbered agent that loads every task once and later saves from memory, so it silently
// reverts external edits.
type CachedWriter struct {
	agent *Agent
	tasks []Task
}

// LoadCachedWriter reads the tasks in dir. They are never reloaded.
func LoadCachedWriter(dir string) (*CachedWriter, error) {
	agent := New(dir, Numbered, "")
	tasks, err := agent.ListTasks()
	return &CachedWriter{agent: agent, tasks: tasks}, err
}

// SetStatus saves the cached task id with status. For Completed, it first saves each cached dependent with id removed
// from blockedBy.
func (c *CachedWriter) SetStatus(id, status string) error {
	index := slices.IndexFunc(c.tasks, func(t Task) bool { return t.ID == id })
	if index < 0 {
		return fmt.Errorf("task %s is not in the cache loaded at start-up", id)
	}
	for i := range c.tasks {
		if status == Completed && c.tasks[i].removeBlocker(id) {
			if err := c.agent.saveTask(c.tasks[i]); err != nil {
				return err
			}
		}
	}
	c.tasks[index].Status = status
	return c.agent.saveTask(c.tasks[index])
}
