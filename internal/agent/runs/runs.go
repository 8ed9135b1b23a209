// Package runs implements agent.Transport for processes of the run command. A run watches the task files, so no
// messages are sent to it. Each run holds a lock file until it exits.
package runs

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"taskboard/internal/agent"
	"taskboard/internal/i18n"
	"taskboard/internal/safefile"
	"taskboard/internal/statedir"
	"taskboard/model"
	"taskboard/model/check"
)

// A run's owner name is namePrefix followed by nameDigitCount hex digits, a format unlikely to collide with a user's
// name.
const (
	namePrefix     = "run-"
	nameDigitCount = 6
)

// FormatName returns a run's owner name, using the low bits of randomBits as its hex digits.
func FormatName(randomBits uint32) string {
	return fmt.Sprintf("%s%0*x", namePrefix, nameDigitCount, randomBits%(1<<(4*nameDigitCount)))
}

// IsName reports whether owner has the format of a run's owner name.
func IsName(owner string) bool {
	digits, hasPrefix := strings.CutPrefix(owner, namePrefix)
	return hasPrefix && len(digits) == nameDigitCount && strings.Trim(digits, "0123456789abcdef") == ""
}

// Status is the state that a live run writes next to its lock file.
type Status struct {
	Name string `json:"name"`
	PID  int    `json:"pid"`
	// PausedUntil is the reset time of the usage limit that has paused the run, or the zero time.
	PausedUntil time.Time `json:"pausedUntil,omitzero"`
	Jobs        []Job     `json:"jobs"`
}

// GetStatusPath returns the path of the Status of the run that locks lockPath.
func GetStatusPath(lockPath string) string { return lockPath + ".json" }

// Transport is a snapshot of the state of a plan's runs.
type Transport struct {
	agent.NopTransport
	// Live holds the status of each run whose lock file is locked.
	Live []Status
	// deadNames lists the names of killed runs whose lock files no later run has removed.
	deadNames []string
	dir       string
}

// Read probes the lock files in state, which may be nil. A lock file that is not locked belongs to a killed run.
func Read(state *statedir.Dir) (t Transport) {
	if state == nil {
		return t
	}
	dir := state.Join(statedir.RunsName)
	names, err := safefile.ReadNames(dir)
	if err == nil {
		t.dir = dir
	}
	slices.Sort(names)
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return !IsName(name) }) {
		lock := flock.New(filepath.Join(dir, name), flock.SetFlag(os.O_RDONLY))
		isUnlocked, err := lock.TryRLock()
		_ = lock.Close()
		if isUnlocked {
			t.deadNames = append(t.deadNames, name)
		} else if err == nil {
			status, _ := statedir.ReadJSON[Status](GetStatusPath(lock.Path()))
			status.Name = name
			t.Live = append(t.Live, status)
		}
	}
	return t
}

// Find returns the Transport of this package in transports, or the zero value.
func Find(transports agent.Transports) Transport {
	for _, transport := range transports {
		if t, ok := transport.(Transport); ok {
			return t
		}
	}
	return Transport{}
}

// FindJob returns the job that a live run has for task, or nil.
func (t Transport) FindJob(task *model.Task) *Job {
	for _, status := range t.Live {
		index := slices.IndexFunc(status.Jobs, func(job Job) bool { return task.IsInProgressBy(status.Name) && job.TaskID == task.ID })
		if index >= 0 {
			return &status.Jobs[index]
		}
	}
	return nil
}

// ExpandJobs returns agents sorted by name, with each live run replaced by its jobs that occupy a slot. A run that has
// exited is omitted unless it still owns a task. getStartTime returns when a task of g was started.
func (t Transport) ExpandJobs(agents []agent.Agent, g *model.Graph, getStartTime func(*model.Task) time.Time) []agent.Agent {
	agents = slices.DeleteFunc(agents, func(member agent.Agent) bool { return IsName(member.Name) && member.Task == "" })
	for _, run := range t.Live {
		agents = slices.DeleteFunc(agents, func(member agent.Agent) bool { return member.Name == run.Name })
		for _, job := range run.Jobs {
			if task := g.Task(job.TaskID); task.IsInProgressBy(run.Name) && !job.Stage.IsWaiting() {
				agents = append(agents, agent.Agent{Name: job.Name, Role: run.Name, State: agent.Working, Task: task.ID, Since: getStartTime(task)})
			}
		}
	}
	slices.SortFunc(agents, agent.CompareNames)
	return agents
}

// Equal implements agent.Transport.
func (t Transport) Equal(other agent.Transport) bool { return reflect.DeepEqual(t, other) }

// ListWatchDirs implements agent.Transport.
func (t Transport) ListWatchDirs() []string {
	if t.dir == "" {
		return nil
	}
	return []string{t.dir}
}

// FindProblems reports the tasks in g that are owned by killed runs, and the jobs that require user action.
func (t Transport) FindProblems(g *model.Graph, _ model.Rules, _ check.Input) (problems []check.Problem) {
	for _, status := range t.Live {
		for _, job := range status.Jobs {
			if problem := job.findProblem(g); problem.Kind != "" && g.Task(job.TaskID).IsInProgressBy(status.Name) {
				problem.Tasks = []model.ID{job.TaskID}
				problems = append(problems, problem)
			}
		}
	}
	if len(t.deadNames) == 0 {
		return problems
	}
	for _, n := range g.Nodes() {
		if n.Task.Status == model.InProgress && slices.Contains(t.deadNames, n.Task.Owner) {
			problems = append(problems, check.Problem{
				Kind:        check.OwnerExited,
				Tasks:       []model.ID{n.ID},
				Message:     i18n.ProblemRunKilled(g.ShortenID(n.ID), n.Task.Owner),
				Repair:      model.Release{ID: n.ID},
				RepairLabel: i18n.RepairRelease,
			})
		}
	}
	return problems
}

func (job Job) findProblem(g *model.Graph) check.Problem {
	switch id := g.ShortenID(job.TaskID); {
	case job.Stage == AwaitingReview:
		return check.Problem{Kind: check.Review, Message: i18n.ProblemReview(id, job.Stat.Message()), RepairLabel: i18n.HintReview, Discriminator: job.Changes.Head}
	case job.Stage == AwaitingCheckout:
		return check.Problem{Kind: check.MergeBlocked, Message: i18n.ProblemMergeBlocked(id, job.WaitReason.Message())}
	case !job.SilentSince.IsZero():
		message := i18n.ProblemJobSilent(id, job.Name, job.SilentSince)
		return check.Problem{Kind: check.Silent, Message: message, Repair: model.Release{ID: job.TaskID}, RepairLabel: i18n.RepairRelease}
	}
	return check.Problem{}
}

// PlanNotifications adds a note on how a live run reacts when edit reassigns or releases one of its tasks.
func (t Transport) PlanNotifications(view agent.View, edit *agent.Edit) error {
	for _, step := range slices.Backward(edit.Steps) {
		before, after := view.Graph.Task(step.ID), step.After
		if !IsRunning(before) || edit.IsHandled(step.ID) {
			continue
		}
		edit.MarkHandled(step.ID)
		switch {
		case before.IsOwnedBy(edit.Actor.Name), after.IsInProgressBy(before.Owner), slices.Contains(t.deadNames, before.Owner):
		case after != nil && after.Status == model.Completed:
		case after != nil && after.Status == model.Pending && after.Owner == "" && !after.HasSentinelOwner:
			edit.AddNote(i18n.RunRestartsCommand)
		default:
			edit.AddNote(i18n.RunStopsCommand)
		}
	}
	return nil
}

// IsRunning reports whether t is non-nil, in progress and owned by a run.
func IsRunning(t *model.Task) bool {
	return t != nil && t.Status == model.InProgress && IsName(t.Owner)
}
