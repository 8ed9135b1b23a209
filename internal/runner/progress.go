package runner

import (
	"os"
	"reflect"
	"time"

	"taskboard/internal/agent/runs"
	"taskboard/internal/i18n"
	"taskboard/internal/runner/joblog"
	"taskboard/model"
)

// minStatusInterval is the minimum time between two writes of the run's status file.
const minStatusInterval = 50 * time.Millisecond

// Observer receives the events of a run. All methods are called from one goroutine.
type Observer interface {
	OnJobStarted(*model.Task)
	OnJobEnded(JobReport)
	// OnProgress is called after each scheduler step.
	OnProgress(Progress)
	// OnMessage receives any other message for the user.
	OnMessage(i18n.Message)
}

// Progress is the current state of a run.
type Progress struct {
	TaskCounts
	Jobs []ActiveJob
	// PausedUntil is the reset time of the usage limit that has paused the run, or the zero time.
	PausedUntil time.Time
}

// ActiveJob is a job that is running or waiting.
type ActiveJob struct {
	runs.Job
	Task      *model.Task
	Output    *joblog.Writer
	StartTime time.Time
}

// Outcome is the result category of an attempt.
type Outcome uint8

// The Outcome values.
const (
	Done Outcome = iota
	Failed
	Retrying
	Stopped
)

// JobReport describes a finished attempt, or a group that was completed with its last subtask.
type JobReport struct {
	Task     *model.Task
	Outcome  Outcome
	Message  i18n.Message
	Duration time.Duration
	// LastLine is the last output line of a failed command.
	LastLine string
	// Notes name the branch and the ignored paths that hold unmerged changes.
	Notes []i18n.Message
}

// publishProgress reports the run's state to the Observer and, through the status file, to other processes.
func (r *scheduler) publishProgress() {
	r.forwardMessages()
	progress := Progress{TaskCounts: r.plan.counts}
	if r.pausedUntil.After(time.Now()) {
		progress.PausedUntil = r.pausedUntil
	}
	status := runs.Status{PID: os.Getpid(), PausedUntil: progress.PausedUntil}
	for _, j := range r.listJobs() {
		job := j.getJob()
		job.SilentSince = j.silentSince
		status.Jobs = append(status.Jobs, job)
		progress.Jobs = append(progress.Jobs, ActiveJob{Job: job, Task: j.task, Output: j.logWriter, StartTime: j.firstStartTime})
	}
	r.Observer.OnProgress(progress)
	if !reflect.DeepEqual(status, r.lastStatus) && r.hasPassed(r.lastStatusTime.Add(minStatusInterval)) {
		r.lastStatus, r.lastStatusTime = status, time.Now()
		r.runLock.writeStatus(status)
	}
}

func (r *scheduler) forwardMessages() {
	for _, group := range r.plan.unreportedGroups {
		r.Observer.OnJobEnded(JobReport{Task: group, Outcome: Done, Message: i18n.GroupCompleted})
	}
	r.plan.unreportedGroups = nil
	for len(r.messages) > 0 {
		r.Observer.OnMessage(<-r.messages)
	}
}
