package session

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/agent/runs"
	"taskboard/internal/runner/joblog"
	"taskboard/model"
)

// outputPollInterval limits updates of a card's output line to a readable rate.
const outputPollInterval = 250 * time.Millisecond

// LastOutputLine returns the last output line of the running task id, or an empty string.
func (s *Session) LastOutputLine(id model.ID) string { return s.lastOutputLineByID[id] }

// OpenLogStore returns the store of job output logs for the directory.
func (d *Directory) OpenLogStore() *joblog.LogStore { return joblog.Open(d.store.History()) }

// watchOutput polls the last output lines while any task is being executed by a run.
func (d *Directory) watchOutput() tea.Cmd {
	var runningTasks []*model.Task
	for _, n := range d.session.allCards[RunningColumn] {
		if runs.IsRunning(n.Task) {
			runningTasks = append(runningTasks, n.Task)
		}
	}
	if len(runningTasks) == 0 {
		d.session.lastOutputLineByID = nil
	}
	if len(runningTasks) == 0 || d.isReadingOutput {
		return nil
	}
	d.isReadingOutput = true
	return tea.Tick(outputPollInterval, func(time.Time) tea.Msg {
		d.tailReader.Refresh(runningTasks)
		lineByID := make(map[model.ID]string, len(runningTasks))
		for _, task := range runningTasks {
			lineByID[task.ID] = d.tailReader.GetLine(task.ID)
		}
		return d.newMsgIfOpen(func() tea.Cmd {
			d.isReadingOutput = false
			d.session.lastOutputLineByID = lineByID
			d.session.outputPollCount++
			return d.watchOutput()
		})
	})
}
