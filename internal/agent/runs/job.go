package runs

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"taskboard/internal/git"
	"taskboard/internal/i18n"
	"taskboard/internal/statedir"
	"taskboard/model"
)

// Stage is the current state of a job.
type Stage string

// The Stage values.
const (
	Preparing Stage = "preparing"
	Working   Stage = "working"
	Verifying Stage = "verifying"
	Merging   Stage = "merging"
	// In the Awaiting stages a job does not count towards the run's concurrency limit.
	AwaitingAnswer   Stage = "question"
	AwaitingReview   Stage = "review"
	AwaitingCheckout Stage = "merge-blocked"
	AwaitingLimit    Stage = "usage-limit"
	AwaitingResume   Stage = "paused"
	AwaitingSlot     Stage = "queued"
	// Finished means that the changes were merged or, without a worktree, that the task was completed. Stopped means
	// that the attempt failed or was interrupted.
	Finished Stage = "finished"
	Stopped  Stage = "stopped"
)

// Name returns the stage's localizable display name.
func (s Stage) Name() i18n.Message {
	return map[Stage]i18n.Message{
		Preparing: i18n.StagePreparing, Working: i18n.StageWorking, Verifying: i18n.StageVerifying, Merging: i18n.StageMerging,
		AwaitingAnswer: i18n.StageQuestion, AwaitingReview: i18n.StageReview, AwaitingCheckout: i18n.StageMergeBlocked,
		AwaitingSlot: i18n.StageQueued, AwaitingResume: i18n.StagePaused, AwaitingLimit: i18n.StageUsageLimit, Finished: i18n.StageFinished, Stopped: i18n.StageStopped,
	}[s]
}

// IsWaiting reports whether s is one of the Awaiting stages.
func (s Stage) IsWaiting() bool {
	return slices.Contains([]Stage{AwaitingAnswer, AwaitingReview, AwaitingCheckout, AwaitingLimit, AwaitingResume, AwaitingSlot}, s)
}

// IsFinal reports whether s is Finished or Stopped.
func (s Stage) IsFinal() bool { return s == Finished || s == Stopped }

// Usage holds the resource usage reported by a coding agent. CostUSD is zero if it reports no cost.
type Usage struct {
	InputTokens  int     `json:"inputTokens"`
	OutputTokens int     `json:"outputTokens"`
	CostUSD      float64 `json:"costUSD,omitzero"`
}

// Add returns the sum of u and other.
func (u Usage) Add(other Usage) Usage {
	return Usage{u.InputTokens + other.InputTokens, u.OutputTokens + other.OutputTokens, u.CostUSD + other.CostUSD}
}

// Subtract returns u minus baseline, with each field clamped to zero.
func (u Usage) Subtract(baseline Usage) Usage {
	return Usage{max(0, u.InputTokens-baseline.InputTokens), max(0, u.OutputTokens-baseline.OutputTokens), max(0, u.CostUSD-baseline.CostUSD)}
}

// Message formats u as "12k tokens, $0.42".
func (u Usage) Message() i18n.Message {
	return i18n.FormatUsage(u.InputTokens+u.OutputTokens, u.CostUSD)
}

// DiffStat summarizes a job's changes.
type DiffStat struct {
	FileCount    int `json:"files"`
	AddedCount   int `json:"added"`
	DeletedCount int `json:"deleted"`
}

// SumFiles returns the totals of files.
func SumFiles(files []git.FileStat) DiffStat {
	stat := DiffStat{FileCount: len(files)}
	for _, file := range files {
		stat.AddedCount += file.AddedCount
		stat.DeletedCount += file.DeletedCount
	}
	return stat
}

// Message formats s as "2 files, +40 -3".
func (s DiffStat) Message() i18n.Message {
	return i18n.FormatDiffStat(s.FileCount, s.AddedCount, s.DeletedCount)
}

// Job describes the latest attempt that a run made at a task.
type Job struct {
	TaskID model.ID `json:"task"`
	// Name is the program name followed by a slot number that is unique among the run's active jobs, such as
	// "claude-2".
	Name string `json:"name"`
	// EarlierNames lists the names of the task's earlier attempts, oldest first.
	EarlierNames []EarlierName `json:"earlierNames,omitempty"`
	Stage        Stage         `json:"stage"`
	// WaitReason is the reason that the merge is blocked when Stage is AwaitingCheckout.
	WaitReason i18n.Translations `json:"waitReason,omitzero"`
	// SilentSince is the time of the last output if the inactivity timeout has expired, and otherwise zero.
	SilentSince time.Time `json:"silentSince,omitzero"`
	// Usage is the sum over all attempts at the task.
	Usage Usage `json:"usage,omitzero"`
	// Verification is the verify command that passed on Changes, or "".
	Verification string `json:"verification,omitzero"`

	// The remaining fields are set only for a job that uses a worktree.

	// Changes is the revision range of the job's latest snapshot. Its Head is the merged commit when Stage is Finished.
	Changes git.Range `json:"changes,omitzero"`
	Stat    DiffStat  `json:"stat,omitzero"`
	// EarlierCommits lists the commits that were merged for the task before it was reopened.
	EarlierCommits []string `json:"earlierCommits,omitempty"`
	// RejectionCount is the number of rejected reviews over all attempts.
	RejectionCount int `json:"rejections,omitzero"`
	// IsInReview is true if Changes awaits approval or rejection, which the user can also give after the run has
	// exited.
	IsInReview bool `json:"inReview,omitzero"`
	// WorktreeDir is the root of the job's worktree while it holds one. Branch names the branch with the unmerged
	// changes when Stage is Stopped.
	WorktreeDir string `json:"worktree,omitzero"`
	Branch      string `json:"branch,omitzero"`
	// IgnoredPaths are the ignored paths that the command created, which are not merged.
	IgnoredPaths []string `json:"ignoredPaths,omitempty"`
}

// EarlierName records the job name of the attempts that were claimed before Until.
type EarlierName struct {
	Name  string    `json:"name"`
	Until time.Time `json:"until"`
}

// GetNameAt returns the name of the attempt that was claimed at claimTime.
func (job Job) GetNameAt(claimTime time.Time) string {
	for _, earlierName := range job.EarlierNames {
		if claimTime.Before(earlierName.Until) {
			return earlierName.Name
		}
	}
	return job.Name
}

// Describe returns the job's name and stage, followed by any changes, usage and verification.
func (job Job) Describe() i18n.Message {
	clauses := []i18n.Message{i18n.PaneJobStage(job.Name, job.Stage.Name())}
	if job.Stat.FileCount > 0 {
		clauses = append(clauses, job.Stat.Message())
	}
	if job.Usage != (Usage{}) {
		clauses = append(clauses, job.Usage.Message())
	}
	if job.Verification == "" {
		return i18n.AppendFullStop(i18n.JoinClauses(clauses...))
	}
	// A full stop would read as part of a command such as "go test ./...".
	return i18n.JoinClauses(append(clauses, i18n.PaneVerificationPassed(job.Verification))...)
}

// JobFiles locates the state files of one task's job. All paths of the zero value are empty.
type JobFiles struct{ prefix string }

// GetJobsDir returns the directory of all job files in state, or "" if state is nil.
func GetJobsDir(state *statedir.Dir) string {
	if state == nil {
		return ""
	}
	return state.Join("jobs")
}

// LocateJobFiles returns the files of t's job in jobsDir.
func LocateJobFiles(jobsDir string, t *model.Task) JobFiles {
	if jobsDir == "" {
		return JobFiles{}
	}
	return JobFiles{filepath.Join(jobsDir, t.Key())}
}

// ReadJobs returns the latest job of each task of g that has one. state may be nil.
func ReadJobs(state *statedir.Dir, g *model.Graph) map[model.ID]Job {
	jobByID, jobsDir := map[model.ID]Job{}, GetJobsDir(state)
	if _, err := os.Stat(jobsDir); err != nil {
		return jobByID
	}
	for _, n := range g.Nodes() {
		if job, isFound := LocateJobFiles(jobsDir, n.Task).ReadJob(); isFound {
			job.Relocate(state.TaskDir())
			jobByID[n.ID] = job
		}
	}
	return jobByID
}

func (f JobFiles) getPath(suffix string) string {
	if f.prefix == "" {
		return ""
	}
	return f.prefix + suffix
}

// JobPath returns the path of the job file: a JSON object with the fields of Job and the run's checkpoint fields.
func (f JobFiles) JobPath() string { return f.getPath(".json") }

const reportSuffix = ".report"

// ReportPath returns the path of the file to which the job's command writes its Report.
func (f JobFiles) ReportPath() string { return f.getPath(reportSuffix) }

// ReadJob returns the task's latest job.
func (f JobFiles) ReadJob() (job Job, isFound bool) { return statedir.ReadJSON[Job](f.JobPath()) }

// Relocate sets job.Changes.Dir to taskDir if that directory no longer exists, such as after the repository was moved.
func (job *Job) Relocate(taskDir string) {
	if _, err := os.Stat(job.Changes.Dir); err != nil && job.Changes.Dir != "" {
		job.Changes.Dir = taskDir
	}
}

// ReadApproval returns the changes that the user approved. They are empty if no approval is pending.
func (f JobFiles) ReadApproval() git.Range {
	changes, _ := statedir.ReadJSON[git.Range](f.getPath(".approval"))
	return changes
}

// WriteApproval stores the user's approval of changes.
func (f JobFiles) WriteApproval(changes git.Range) error {
	return statedir.WriteJSON(f.getPath(".approval"), changes)
}

// RemoveApproval deletes the file written by WriteApproval.
func (f JobFiles) RemoveApproval() { _ = os.Remove(f.getPath(".approval")) }

// ReadShown returns the revision range last passed to WriteShown.
func (f JobFiles) ReadShown() (changes git.Range, isFound bool) {
	return statedir.ReadJSON[git.Range](f.getPath(".shown"))
}

// WriteShown records changes as the revision range that was last displayed to the user.
func (f JobFiles) WriteShown(changes git.Range) { _ = statedir.WriteJSON(f.getPath(".shown"), changes) }

// RemoveShown deletes the file written by WriteShown.
func (f JobFiles) RemoveShown() { _ = os.Remove(f.getPath(".shown")) }
