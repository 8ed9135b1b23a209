package query

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"taskboard/internal/agent/runs"
	"taskboard/internal/git"
	"taskboard/internal/i18n"
	"taskboard/internal/summary"
	"taskboard/model"
)

// resolveWorkerName returns the name of the job that ran task id at timestamp if owner is a run, and otherwise owner.
func (r reportWriter) resolveWorkerName(id model.ID, owner string, timestamp time.Time) string {
	if !runs.IsName(owner) {
		return owner
	}
	return cmp.Or(r.jobByID[id].GetNameAt(timestamp), owner)
}

// printRunTotals prints the merged commit count and diff statistics, the verification results and the total usage of
// the jobs for the tasks in s.
func (r reportWriter) printRunTotals(s summary.Summary) {
	var stat runs.DiffStat
	var usage runs.Usage
	commitCount, completedJobCount := 0, 0
	isChangedByPath, passedCountByCommand := map[string]bool{}, map[string]int{}
	for _, entry := range slices.Concat(s.Completed, s.Failed, s.Remaining, s.Cancelled) {
		job := r.jobByID[entry.Task.ID]
		usage = usage.Add(job.Usage)
		commits := job.EarlierCommits
		if job.Stage == runs.Finished && job.Stat.FileCount > 0 {
			commits = append(commits, job.Changes.Head)
		}
		if entry.Task.Status == model.Completed && !entry.Task.IsGroup() && (job.Stage == runs.Finished || runs.IsName(entry.Task.Owner)) {
			completedJobCount++
			if job.Stage == runs.Finished && job.Verification != "" {
				passedCountByCommand[job.Verification]++
			}
		}
		commitCount += len(commits)
		for _, commit := range commits {
			files, _ := git.Range{Dir: job.Changes.Dir, Base: commit + "^", Head: commit}.ListFiles(context.Background())
			for _, file := range files {
				isChangedByPath[file.Path] = true
				stat.AddedCount += file.AddedCount
				stat.DeletedCount += file.DeletedCount
			}
		}
	}
	var lines []i18n.Message
	if stat.FileCount = len(isChangedByPath); commitCount > 0 {
		lines = append(lines, i18n.ReportChanges(commitCount, stat.Message()))
	}
	for _, command := range slices.Sorted(maps.Keys(passedCountByCommand)) {
		lines = append(lines, i18n.ReportVerification(formatCodeSpan(command), passedCountByCommand[command], completedJobCount))
	}
	if usage != (runs.Usage{}) {
		lines = append(lines, i18n.ReportUsage(usage.Message()))
	}
	if len(lines) > 0 {
		fmt.Fprintln(r.app.Out)
	}
	for _, line := range lines {
		r.printLine("- ", line)
	}
}

// listJobAnnotations describes the rejections, changes, commit or branch, and usage of t's job, which may be the zero value.
func listJobAnnotations(t *model.Task, job runs.Job) (annotations []i18n.Message) {
	const shortCommitLength = 9
	isMerged := job.Stage == runs.Finished && t.Status == model.Completed && job.Changes.Dir != ""
	if job.RejectionCount > 0 {
		annotations = append(annotations, i18n.ReportRejectionCount(job.RejectionCount))
	}
	if isMerged || job.Branch != "" {
		annotations = append(annotations, job.Stat.Message())
	}
	if isMerged && job.Stat.FileCount > 0 {
		annotations = append(annotations, i18n.Verbatim(formatCodeSpan(job.Changes.Head[:min(len(job.Changes.Head), shortCommitLength)])))
	} else if job.Branch != "" {
		annotations = append(annotations, i18n.WithLabel(job.Stage.Name(), i18n.Verbatim(formatCodeSpan(job.Branch))))
	}
	if job.Usage != (runs.Usage{}) {
		annotations = append(annotations, job.Usage.Message())
	}
	return annotations
}
