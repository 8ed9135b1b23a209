package session

import (
	tea "charm.land/bubbletea/v2"

	"taskboard/internal/agent/runs"
	"taskboard/internal/git"
	"taskboard/internal/runner"
	"taskboard/internal/runner/joblog"
	"taskboard/model"
)

// Work holds the result of a task's job: Diff if the changes are merged or in review, and otherwise OutputLines, the
// tail of its log.
type Work struct {
	Diff        runner.Diff
	OutputLines []string
}

// workLoader caches the Work of one task.
type workLoader struct {
	// requestedTask is the argument of RequestWork since the last LoadRequestedWork call, or nil.
	requestedTask *model.Task
	work          *Work
	key           workKey
	isLoading     bool
}

// workKey is the cache key of a Work.
type workKey struct {
	task    *model.Task
	stage   runs.Stage
	changes git.Range
	// outputPollCount is zero if the job's stage is waiting or final, in which it writes no output.
	outputPollCount int
}

// RequestWork selects task for the next LoadRequestedWork call. It returns the cached Work of task, or nil.
func (s *Session) RequestWork(task *model.Task) *Work {
	s.workLoader.requestedTask = task
	if loader := &s.workLoader; loader.work != nil && loader.key.task.ID == task.ID && loader.key.task.IsSameTask(task) {
		return loader.work
	}
	return nil
}

// LoadRequestedWork returns a command that loads the Work of the task passed to RequestWork since the previous call. It
// returns nil if there is no such task, if the cached Work is up to date, or if a load is in progress.
func (s *Session) LoadRequestedWork() tea.Cmd {
	task := s.workLoader.requestedTask
	s.workLoader.requestedTask = nil
	directory, isLive := s.Directory()
	if task == nil || !isLive || s.workLoader.isLoading {
		return nil
	}
	job := s.FindJob(task)
	if job == nil {
		return nil
	}
	key := workKey{task: task, stage: job.Stage, changes: job.Changes}
	if !job.Stage.IsWaiting() && !job.Stage.IsFinal() {
		key.outputPollCount = s.outputPollCount
	}
	if key == s.workLoader.key {
		return nil
	}
	s.workLoader.isLoading = true
	showsDiff := job.Stat.FileCount > 0 && (job.IsInReview || job.Stage == runs.Finished)
	ctx := s.Context()
	return func() tea.Msg {
		work := &Work{}
		if showsDiff {
			work.Diff, _ = runner.ReadDiff(ctx, directory.store, key.task) // on error the output is displayed instead; the diff page reports the error
		}
		if len(work.Diff.Files) == 0 {
			var buffer joblog.LineBuffer
			work.OutputLines = buffer.AddChunk(directory.OpenLogStore().ReadTail(key.task))
			if partialLine := buffer.PartialLine(); partialLine != "" {
				work.OutputLines = append(work.OutputLines, partialLine)
			}
		}
		return s.NewMsg(func() tea.Cmd {
			s.workLoader = workLoader{work: work, key: key}
			return nil
		})
	}
}
