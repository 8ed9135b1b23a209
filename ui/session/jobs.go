package session

import (
	"cmp"
	"context"
	"maps"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/agent"
	"taskboard/internal/agent/runs"
	"taskboard/internal/i18n"
	"taskboard/internal/runner"
	"taskboard/model"
	"taskboard/model/history"
)

// runState holds the job files and run settings loaded from the plan's private state directory.
type runState struct {
	// version is incremented whenever entryByID is loaded.
	version   int
	entryByID map[model.ID]jobEntry
	// settings are the settings of the latest run. settings.Command is empty if there was no run.
	settings runner.Settings
}

// jobEntry caches the job file that was read for one version of task. job is nil if the file does not exist.
type jobEntry struct {
	task *model.Task
	job  *runs.Job
}

// Runs returns the plan's live runs.
func (b *boardState) Runs() runs.Transport { return runs.Find(b.State.Transports) }

// FindJob returns the live job of task, or else its latest stored job, or nil.
func (b *boardState) FindJob(task *model.Task) *runs.Job {
	if job := b.Runs().FindJob(task); job != nil {
		return job
	}
	if entry := b.runState.entryByID[task.ID]; entry.job != nil && entry.task.IsSameTask(task) {
		return entry.job
	}
	return nil
}

// IsInReview reports whether task is unfinished and its changes require approval or rejection.
func (b *boardState) IsInReview(task *model.Task) bool {
	job := b.FindJob(task)
	return job != nil && job.IsInReview && !task.Status.IsFinished()
}

// FormatOwner returns the name of task's job if a run owns the task, and otherwise its owner.
func (b *boardState) FormatOwner(task *model.Task) string {
	if runs.IsName(task.Owner) {
		if job := b.FindJob(task); job != nil && job.Name != "" {
			return job.Name
		}
	}
	return task.Owner
}

// JobsVersion changes whenever the result of FindJob may have changed for a finished job.
func (b *boardState) JobsVersion() int { return b.runState.version }

// getLaneName returns the name of the job that ran during span, or else span.Owner.
func (b *boardState) getLaneName(span *history.Span) string {
	return b.GetOwnerNameAt(span.ID, span.Owner, span.Start)
}

// GetOwnerNameAt returns the name of the job that ran task id at timestamp if owner is a run, and otherwise owner.
func (b *boardState) GetOwnerNameAt(id model.ID, owner string, timestamp time.Time) string {
	if task := b.Graph.Task(id); task != nil && runs.IsName(owner) {
		if job := b.FindJob(task); job != nil {
			return cmp.Or(job.GetNameAt(timestamp), owner)
		}
	}
	return owner
}

// ReplaceRunName replaces each occurrence of the run name owner in text with the name of the job that ran task id at
// timestamp. It returns text unchanged if owner is not a run.
func (b *boardState) ReplaceRunName(text string, id model.ID, owner string, timestamp time.Time) string {
	return strings.ReplaceAll(text, owner, b.GetOwnerNameAt(id, owner, timestamp))
}

// ListAgents returns the agents sorted by name, with each live run replaced by its jobs.
func (s *Session) ListAgents() []agent.Agent {
	return s.Runs().ExpandJobs(s.Presence().ListAgents(), s.Graph, s.StatusSince)
}

// LastRunSettings returns the settings of the latest run. isKnown is false if there was no run.
func (b *boardState) LastRunSettings() (settings runner.Settings, isKnown bool) {
	return b.runState.settings, len(b.runState.settings.Command) > 0
}

// loadRunState reads the job files that may have changed, outside the message loop.
func (d *Directory) loadRunState() tea.Cmd {
	s := d.session
	if d.isLoadingRunState {
		d.isRunStateStale = true
		return nil
	}
	var tasks []*model.Task
	for _, n := range s.Graph.Nodes() {
		if !runs.IsName(n.Task.Owner) && !runs.IsName(n.Task.PreviousOwner) && s.runState.entryByID[n.ID].task == nil {
			continue
		}
		// A run writes a job's final stage after it updates the task, so an entry is reloaded until its stage is final.
		entry := s.runState.entryByID[n.ID]
		if entry.task != n.Task || d.wasRunLive && (entry.job == nil && n.IsCompleted() || entry.job != nil && !entry.job.Stage.IsFinal()) {
			tasks = append(tasks, n.Task)
		}
	}
	isRunLive := len(s.Runs().Live) > 0
	if len(tasks) == 0 && d.hasLoadedRunState && isRunLive == d.wasRunLive {
		return nil
	}
	d.isLoadingRunState, d.hasLoadedRunState, d.wasRunLive = true, true, isRunLive
	return func() tea.Msg {
		settings, _ := runner.LoadSettings(d.store.StateDir())
		jobsDir := runs.GetJobsDir(d.store.StateDir())
		entryByID := map[model.ID]jobEntry{}
		for _, task := range tasks {
			entryByID[task.ID] = jobEntry{task: task}
			if job, isFound := runs.LocateJobFiles(jobsDir, task).ReadJob(); isFound {
				entryByID[task.ID] = jobEntry{task: task, job: &job}
			}
		}
		return d.newMsgIfOpen(func() tea.Cmd {
			if s.runState.entryByID == nil {
				s.runState.entryByID = map[model.ID]jobEntry{}
			}
			maps.Copy(s.runState.entryByID, entryByID)
			s.runState.version++
			s.runState.settings, s.laneCache, d.isLoadingRunState = settings, laneCache{}, false
			if !d.isRunStateStale {
				return nil
			}
			d.isRunStateStale = false
			return d.loadRunState()
		})
	}
}

// ReadDiff reads task's changes, and records them as shown. It blocks, so call it outside the message loop.
func (d *Directory) ReadDiff(ctx context.Context, task *model.Task) (runner.Diff, error) {
	diff, err := runner.ReadDiff(ctx, d.store, task)
	if err == nil && ctx.Err() == nil {
		runner.RecordShown(d.store, task, diff)
	}
	return diff, err
}

// Approve returns a command that approves task's changes for merging.
func (d *Directory) Approve(task *model.Task) tea.Cmd {
	return func() tea.Msg { return d.newResultMsg(runner.Approve(d.ctx, d.store, task)) }
}

// StartRun returns a command that starts a detached run with settings, and displays its result when it exits.
func (d *Directory) StartRun(settings runner.Settings) tea.Cmd {
	return func() tea.Msg {
		waitForExit, err := runner.StartDetached(d.store, settings, d.session.options.Language)
		if err != nil {
			return d.newResultMsg(i18n.Message{}, err)
		}
		return d.session.NewMsg(func() tea.Cmd {
			d.session.ShowStatus(i18n.RunStarted)
			return func() tea.Msg { return d.newResultMsg(i18n.RunEnded, waitForExit()) }
		})
	}
}

// StopRuns stops the plan's live runs.
func (d *Directory) StopRuns() tea.Cmd {
	liveRuns := d.session.Runs().Live
	return func() tea.Msg {
		var err error
		for _, status := range liveRuns {
			err = cmp.Or(err, runner.Stop(status))
		}
		return d.newResultMsg(i18n.RunStopping, err)
	}
}

func (d *Directory) newResultMsg(message i18n.Message, err error) Msg {
	return d.session.NewMsg(func() tea.Cmd {
		if err != nil {
			d.session.ShowError(i18n.FromError(err))
		} else {
			d.session.ShowStatus(message)
		}
		return nil
	})
}
