package i18n

// Help text of the diff, approve and reject commands.
var (
	DiffCommandHelp = CommandHelp{
		Short: entry{"Show what a task changed", "显示任务的改动"}.withArgs(),
		Long: entry{
			`Show the changes that a run made for a task: while it runs, in review, or after the merge.
A pipe gets a patch in git's format.`,
			`显示 run 为某个任务所做的改动：运行中、审阅中或合并之后均可。输出到管道时为 git 格式的补丁。`,
		}.withArgs(),
	}
	ApproveCommandHelp = CommandHelp{
		Short: entry{"Let a task that is in review be merged", "批准等待审阅的任务，使其合并"}.withArgs(),
		Long: entry{
			`Approve the changes of a task that waits under run --review. The approval is refused if
they differ from the diff that you were shown last.`,
			`批准在 run --review 下等待审阅的任务。若改动与你上次查看的差异不同，则会拒绝批准。`,
		}.withArgs(),
	}
	RejectCommandHelp = CommandHelp{
		Short: entry{"Send a task's work back with feedback", "附上意见，退回任务的改动"}.withArgs(),
		Long: entry{
			`Add TEXT to the task as a note, and have its command work on it again. A completed task is
reopened; its commit stays, and the next one corrects it.`,
			`将 TEXT 作为备注加入任务，并让其命令继续修改。已完成的任务会被重新打开；原有提交保留，
由下一个提交来修正。`,
		}.withArgs(),
	}
)

// ErrTaskHasNoDiff reports that task id has never had a job with a worktree.
func ErrTaskHasNoDiff(id string) Message {
	return entry{"%s has no diff: no run has worked on it in a worktree", "%s 没有差异：尚未有 run 在工作树中处理过它"}.withArgs(TaskID(id))
}

// ErrTaskNotInReview reports an approval or rejection of task id while it is not in review.
func ErrTaskNotInReview(id string) Message {
	return entry{"%s is not waiting for review", "%s 没有在等待审阅"}.withArgs(TaskID(id))
}

// ErrDiffChangedSinceShown reports that the diff of task id changed after it was last displayed.
func ErrDiffChangedSinceShown(id string) Message {
	return entry{"%s has changed since you saw its diff. Read the diff again, then approve", "%s 在你查看差异之后又有改动。请重新查看后再批准"}.withArgs(TaskID(id))
}

// TaskApproved confirms the approval of task id. hasLiveRun is false if no running process has a job for the task.
func TaskApproved(id string, hasLiveRun bool) Message {
	if hasLiveRun {
		return entry{"%s approved", "已批准 %s"}.withArgs(TaskID(id))
	}
	return entry{"%s approved; the next run merges it", "已批准 %s，下次运行时合并"}.withArgs(TaskID(id))
}

// TaskRejected confirms the rejection of a task in review.
func TaskRejected(id string) Message {
	return entry{"%s sent back with your feedback", "已附上意见退回 %s"}.withArgs(TaskID(id))
}

// TaskReopenedWithFeedback confirms the rejection of a completed task.
func TaskReopenedWithFeedback(id string) Message {
	return entry{"%s reopened with your feedback", "已附上意见重新打开 %s"}.withArgs(TaskID(id))
}

// JobRejected is printed when a run processes the rejection of task id.
func JobRejected(id string) Message {
	return entry{"%s was rejected, and goes back to its agent with the feedback", "%s 已被退回，将连同意见交回智能体"}.withArgs(TaskID(id))
}

// ReportRejectionCount annotates a task that was rejected count times.
func ReportRejectionCount(count int) Message {
	return entry{"%d %s", "退回 %[1]d 次"}.withArgs(count, pluralize(count, "rejection", "rejections"))
}

// JobChangedSinceApproval reports that the approved task id returns to review.
func JobChangedSinceApproval(id string) Message {
	return entry{"%s differs from the diff that you approved, so it needs another review", "%s 与你批准的差异不同，需要重新审阅"}.withArgs(TaskID(id))
}
