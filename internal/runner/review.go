package runner

import (
	"context"

	"taskboard/internal/agent/runs"
	"taskboard/internal/git"
	"taskboard/internal/i18n"
	"taskboard/internal/runner/worktree"
	"taskboard/model"
	"taskboard/store"
)

// Diff holds the changes of a task's latest job.
type Diff struct {
	Job   runs.Job
	Files []git.FileStat
	// Patch is a unified diff. It is not sanitized.
	Patch string
}

func locateJobFiles(s *store.Store, t *model.Task) runs.JobFiles {
	return runs.LocateJobFiles(runs.GetJobsDir(s.StateDir()), t)
}

// ReadJob returns t's latest job from the state directory of s.
func ReadJob(s *store.Store, t *model.Task) (job runs.Job, isFound bool) {
	job, isFound = locateJobFiles(s, t).ReadJob()
	job.Relocate(s.Dir())
	return job, isFound
}

// ReadDiff returns t's changes: the worktree's current contents while its command runs or it waits, and otherwise its
// saved or merged commit.
func ReadDiff(ctx context.Context, s *store.Store, t *model.Task) (diff Diff, err error) {
	diff.Job, _ = ReadJob(s, t)
	if diff.Job.Changes.Dir == "" {
		return diff, i18n.ErrTaskHasNoDiff(string(t.ID)).Err()
	}
	diff.Job.Changes = readCurrentChanges(ctx, diff.Job)
	if diff.Files, err = diff.Job.Changes.ListFiles(ctx); err != nil {
		return diff, err
	}
	diff.Job.Stat = runs.SumFiles(diff.Files)
	diff.Patch, err = diff.Job.Changes.ReadPatch(ctx)
	return diff, err
}

// readCurrentChanges returns job.Changes with any later edits to the job's worktree.
func readCurrentChanges(ctx context.Context, job runs.Job) git.Range {
	if job.WorktreeDir != "" {
		if changes, err := worktree.Preview(ctx, job.WorktreeDir); err == nil {
			changes.Dir = job.Changes.Dir
			return changes
		}
	}
	return job.Changes
}

// RecordShown records that the user has seen diff, so that Approve can detect whether t has changed since.
func RecordShown(s *store.Store, t *model.Task, diff Diff) {
	if s.Options().Caller == nil && !s.Options().ReadOnly && t.Status != model.Completed {
		locateJobFiles(s, t).WriteShown(diff.Job.Changes)
	}
}

// findReviewedJob returns t's job. It returns an error if the job is not in review, s is read-only, or this process
// runs inside a job.
func findReviewedJob(s *store.Store, t *model.Task) (runs.Job, error) {
	job, _ := ReadJob(s, t)
	switch {
	case s.Options().ReadOnly:
		return job, store.ErrReadOnly
	case s.Options().Caller != nil:
		return job, i18n.ErrUserDecisionInsideJob.Err()
	case !job.IsInReview || t.Status.IsFinished():
		return job, i18n.ErrTaskNotInReview(string(t.ID)).Err()
	}
	return job, nil
}

// Approve records the approval of the changes last passed to RecordShown, or else of t's pending commit, and returns a
// confirmation message. It returns an error if t's current changes differ from those shown.
func Approve(ctx context.Context, s *store.Store, t *model.Task) (i18n.Message, error) {
	job, err := findReviewedJob(s, t)
	if err != nil {
		return i18n.Message{}, err
	}
	files := locateJobFiles(s, t)
	changes, wasShown := files.ReadShown()
	if wasShown && !changes.HasSameChanges(ctx, readCurrentChanges(ctx, job)) {
		return i18n.Message{}, i18n.ErrDiffChangedSinceShown(string(t.ID)).Err()
	}
	if changes.IsEmpty() { // nothing was shown, or the user has reverted every change
		changes = job.Changes
	}
	err = files.WriteApproval(changes)
	return i18n.TaskApproved(string(t.ID), runs.Read(s.StateDir()).FindJob(t) != nil), err
}

// BuildRejection returns the edit that adds feedback to t as a note, which the run treats as a rejection. If t is
// completed, the edit also resets it to pending.
func BuildRejection(t *model.Task, feedback string) model.Edit {
	edits := model.Sequence{expectUnchanged(t)}
	if t.Status == model.Completed {
		edits = append(edits, model.SetStatus{ID: t.ID, Status: model.Pending})
	}
	return append(edits, model.AddNote{ID: t.ID, Text: feedback})
}

// Reject applies BuildRejection to a task that is completed or in review.
func Reject(ctx context.Context, s *store.Store, t *model.Task, feedback string) (store.Receipt, error) {
	report := i18n.TaskReopenedWithFeedback(string(t.ID))
	if t.Status != model.Completed || s.Options().Caller != nil {
		report = i18n.TaskRejected(string(t.ID))
		if _, err := findReviewedJob(s, t); err != nil {
			return store.Receipt{}, err
		}
	}
	receipt, err := s.Apply(ctx, store.Request{Edit: BuildRejection(t, feedback)})
	receipt.Report = report
	return receipt, err
}
