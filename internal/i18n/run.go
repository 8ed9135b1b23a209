package i18n

import (
	"fmt"
	"time"
)

// RunCommandHelp is the help text of the run command.
var RunCommandHelp = CommandHelp{
	Short: entry{"Run a coding agent or a command for each task, and merge the work", "为每个任务运行智能体或命令，并合并其改动"}.withArgs(),
	Long: entry{
		`Start COMMAND for each ready task, with the task as a prompt on its standard input.
claude, codex, gemini, qwen and opencode get the flags for headless use, and report done,
failed or a question. Any other command is judged by its exit status.

In a git repository each task works in its own worktree. Its changes become one commit,
which must pass --verify and is then merged into the current branch. A conflict or a failed
verification goes back to the command, up to three times. Work that is not merged stays on
a branch under taskboard/. Nothing is pushed.

The exit status is 0 when every task is finished, and 1 when no remaining task can run.`,
		`为每个就绪任务启动 COMMAND，任务作为提示词写入其标准输入。claude、codex、gemini、qwen
和 opencode 会自动加上无界面运行所需的参数，并报告完成、失败或提问。其他命令按退出状态判定。

在 git 仓库中，每个任务使用独立的工作树。其改动会成为一个提交，通过 --verify 后合并到当前
分支。冲突或验证失败会退回给命令修改，最多三轮。未合并的改动保留在 taskboard/ 下的分支上。
不会推送任何内容。

全部任务结束时，退出状态为 0；剩余任务都无法运行时，则为 1。`,
	}.withArgs(),
}

// OutputCommandHelp is the help text of the output command.
var OutputCommandHelp = CommandHelp{
	Short: entry{"Print the output of a task's command", "显示任务命令的输出"}.withArgs(),
	Long: entry{
		`Print the output of the latest attempt that run made at a task. At least the last MiB
is kept with the history; log --clear removes it.`,
		`显示 run 最近一次执行该任务时的输出。输出与历史记录存放在一起，至少保留最后 1 MiB；
log --clear 会将其删除。`,
	}.withArgs(),
}

// Flag usage of the run and output commands.
var (
	RunJobsFlag       = entry{"run up to `N` commands at once (default 1)", "最多同时运行 `N` 条命令（默认 1）"}.withArgs()
	RunJSONFlag       = entry{"give the command its task as JSON, not as a prompt", "以 JSON 而非提示词的形式将任务交给命令"}.withArgs()
	RunVerifyFlag     = entry{"shell command `CMD` that each task's work must pass", "每个任务的改动必须通过的 shell 命令 `CMD`"}.withArgs()
	RunPrepareFlag    = entry{"shell command `CMD` to run once in each new worktree", "在每个新工作树中运行一次的 shell 命令 `CMD`"}.withArgs()
	RunReviewFlag     = entry{"merge a task only after you approve its diff", "在你批准差异之后才合并任务"}.withArgs()
	RunInPlaceFlag    = entry{"work in the current directory, and commit nothing", "在当前目录中工作，不做任何提交"}.withArgs()
	RunAllowDirtyFlag = entry{"start although tracked files have uncommitted changes", "即使已跟踪的文件有未提交的改动也启动"}.withArgs()
	RunTimeoutFlag    = entry{"`DURATION` allowed for a task that sets no timeout", "未设置时限的任务所用的时限 `DURATION`"}.withArgs()
	RunRetriesFlag    = entry{"`N` retries for a task that sets none", "未设置重试次数的任务可重试 `N` 次"}.withArgs()
	RunWaitFlag       = entry{"when only failed tasks are left, wait for a retry instead of exiting", "只剩失败的任务时，等待重试而不退出"}.withArgs()
	OutputFollowFlag  = entry{"keep printing until the task has finished or failed", "持续显示，直到任务结束或失败"}.withArgs()
)

// ErrJobsOutOfRange reports a --jobs value outside 1 to maxJobs.
func ErrJobsOutOfRange(maxJobs int) Message {
	return entry{"use a whole number from 1 to %d", "请使用 1 到 %d 之间的整数"}.withArgs(maxJobs)
}

// ErrCommandStartFailed reports that program cannot be started. It aborts the run, which would otherwise fail every
// task with the same cause.
func ErrCommandStartFailed(program string, cause error) Message {
	return entry{"cannot start %s: %s", "无法启动 %s：%s"}.withArgs(program, cause)
}

// ErrIDContainsNUL reports a task ID that cannot be stored in an environment variable.
var ErrIDContainsNUL = entry{"its id has a NUL character", "其编号含有 NUL 字符"}.withArgs()

// CommandExited is the failure reason for a non-zero exitCode.
func CommandExited(exitCode int) Message {
	return entry{"exit status %d", "退出状态为 %d"}.withArgs(exitCode)
}

// CommandKilled is the failure reason for termination by a signal. signal is the operating system's description of it.
func CommandKilled(signal string) Message {
	return entry{"killed by a signal (%s)", "被信号终止（%s）"}.withArgs(signal)
}

// CommandTimedOut is the failure reason for a command that exceeded timeout.
func CommandTimedOut(timeout string) Message {
	return entry{"timed out after %s", "超过了 %s 的时限"}.withArgs(timeout)
}

// Job status labels.
var (
	JobStarted        = entry{"started", "已开始"}.withArgs()
	JobDone           = entry{"done", "已完成"}.withArgs()
	JobReleased       = entry{"released", "已释放"}.withArgs()
	JobBlocked        = entry{"released: the task has a new blocker", "已释放：任务有了新的前置任务"}.withArgs()
	JobHeld           = entry{"stopped: the task is on hold", "已暂缓，命令已终止"}.withArgs()
	JobCancelled      = entry{"stopped: the task was cancelled", "已取消，命令已终止"}.withArgs()
	JobTaskDeleted    = entry{"stopped: the task is deleted or unreadable", "已删除或无法读取，命令已终止"}.withArgs()
	JobResultNotSaved = entry{"exited, but the result could not be saved", "已结束，但无法写入"}.withArgs()
)

// JobReassigned is the status of a job stopped because its task was reassigned to owner.
func JobReassigned(owner string) Message {
	return entry{"stopped: the task was assigned to %s", "已由 %s 接手，命令已终止"}.withArgs(owner)
}

// JobFailed is the status of a failed job with no retries remaining. reason may be zero.
func JobFailed(reason Message) Message {
	if reason.IsZero() {
		return entry{"failed", "失败"}.withArgs()
	}
	return entry{"failed: %s", "失败：%s"}.withArgs(reason)
}

// JobRetried is the status of a failed job whose task is pending again for a retry.
func JobRetried(reason Message, attempt, maxRetries int) Message {
	return entry{"%s; retry %d of %d", "%s；第 %d 次重试（共 %d 次）"}.withArgs(JobFailed(reason), attempt, maxRetries)
}

// JobLogLine formats one job event for the run log.
func JobLogLine(id, subject string, description Message) Message {
	return entry{"%s %s: %s", "%s %s：%s"}.withArgs(TaskID(id), subject, description)
}

// WithElapsedTime appends d to description, in tenths of a second below 10 seconds and in whole seconds otherwise.
func WithElapsedTime(description Message, d time.Duration) Message {
	formatted := d.Round(time.Second).String()
	if d < 10*time.Second {
		formatted = fmt.Sprintf("%.1fs", d.Seconds())
	}
	return entry{"%s (%s)", "%s（%s）"}.withArgs(description, formatted)
}

// OrphanedTasksReleased reports the tasks released from runName, a run that is no longer running.
func OrphanedTasksReleased(tasks List, runName string) Message {
	return entry{"released %s from %s, which is no longer running", "已释放 %[1]s，其负责人 %[2]s 已不再运行"}.withArgs(tasks, runName)
}

// RunWaitingForOtherRun is shown while the run waits for another run on the same plan.
var RunWaitingForOtherRun = entry{"waiting for another run", "正在等待另一个 run 进程"}.withArgs()

// RunWaitingForTasks lists the tasks that an idle run waits for. explanation describes the state of firstTask.
func RunWaitingForTasks(tasks List, firstTask string, explanation Message) Message {
	if tasks.Len() == 1 {
		return entry{"waiting for %s: %s", "正在等待 %s：%s"}.withArgs(TaskID(firstTask), explanation)
	}
	return entry{"waiting for %s. %s: %s", "正在等待 %s。%s：%s"}.withArgs(tasks, TaskID(firstTask), explanation)
}

// WarnRunLockUnavailable warns that without a run lock in the state directory there is no cleanup if the run is killed.
func WarnRunLockUnavailable(cause error) Message {
	return entry{
		"cannot create the run's lock file. If the run is killed, its commands keep running and you must release its tasks: %s",
		"无法创建锁文件。若本次运行被强制终止，其命令会继续运行，任务也需要手动释放：%s",
	}.withArgs(cause)
}

// WarnOutputNotSaved is printed once, when a command's output cannot be written.
func WarnOutputNotSaved(cause error) Message {
	return entry{"cannot save the output: %s", "输出未能保存：%s"}.withArgs(cause)
}

// RunStallCause describes a task that prevents the plan from finishing, and the tasks it blocks.
func RunStallCause(id, subject string, reason Message, blockedTasks List) Message {
	if blockedTasks.Len() == 0 {
		return JobLogLine(id, subject, reason)
	}
	return JobLogLine(id, subject, JoinSentences(reason, entry{"It blocks %s.", "%s 因此受阻。"}.withArgs(blockedTasks)))
}

// RunOmittedStallCauses is the last line of a truncated run summary.
func RunOmittedStallCauses(count int) Message {
	return entry{"and %d more: see taskboard list", "另有 %d 个，请查看 taskboard list"}.withArgs(count)
}

// RunCounts holds a plan's task counts by state. Its message omits zero counts other than Done and Total.
type RunCounts struct{ Done, Total, Running, Waiting, Failed, Blocked, Cancelled int }

// Message formats the counts as "3 of 9 done, 1 failed, 5 blocked".
func (c RunCounts) Message() Message {
	parts := []Message{entry{"%d of %d done", "已完成 %d/%d"}.withArgs(c.Done, c.Total)}
	appendIfNonZero := func(count int, part Message) {
		if count > 0 {
			parts = append(parts, part)
		}
	}
	appendIfNonZero(c.Running, entry{"%d running", "%d 个进行中"}.withArgs(c.Running))
	appendIfNonZero(c.Waiting, entry{"%d waiting", "%d 个等待中"}.withArgs(c.Waiting))
	appendIfNonZero(c.Failed, entry{"%d failed", "%d 个失败"}.withArgs(c.Failed))
	appendIfNonZero(c.Blocked, entry{"%d blocked", "%d 个受阻"}.withArgs(c.Blocked))
	appendIfNonZero(c.Cancelled, entry{"%d cancelled", "%d 个已取消"}.withArgs(c.Cancelled))
	return JoinClauses(parts...)
}

// RunOmittedJobCount counts the running jobs that do not fit in the terminal.
func RunOmittedJobCount(count int) Message {
	return entry{"and %d more", "另有 %d 个"}.withArgs(count)
}

// ErrPlanUnfinished is the error of a run that exits with status 1.
var ErrPlanUnfinished = entry{
	"the plan is unfinished, and no remaining task can run. Fix the causes above, then run again",
	"计划尚未完成，但已没有可运行的任务；处理之后请再次启动 run",
}.withArgs()

// ErrOutputRequiresHistory reports that the output command was run with --no-history.
var ErrOutputRequiresHistory = entry{"no output is saved while the history is off", "输出与历史记录存放在一起，而历史记录已关闭"}.withArgs()

// TaskHasNoOutput reports a task that was never run, or whose command printed nothing.
func TaskHasNoOutput(id string) Message {
	return entry{"%s has no output", "%s 没有输出"}.withArgs(TaskID(id))
}

// OutputTruncated replaces the first byteCount bytes of output, which have been discarded.
func OutputTruncated(byteCount int64) Message {
	return entry{"the first %d bytes were discarded", "较早的 %d 字节已不再保留"}.withArgs(byteCount)
}

// OutputRestarted separates the output of two attempts.
var OutputRestarted = entry{"output of a new attempt", "以下是新一次尝试的输出"}.withArgs()

// ErrTaskFilesReverted reports that the run stopped because the file of task id was reverted.
func ErrTaskFilesReverted(id string) Message {
	return entry{
		"stopped, because the file of %s was reverted, as by git checkout or git reset. Other edits to the plan may be lost too: check taskboard log, then run again",
		"已停止：%s 的文件被还原（例如 git checkout 或 git reset）。对计划的其他修改也可能丢失，请查看 taskboard log 后再次运行",
	}.withArgs(TaskID(id))
}

// ErrConsecutiveFailures reports that the run stopped because count consecutive tasks failed immediately with the same
// final output line, lastLine.
func ErrConsecutiveFailures(count int, lastLine string) Message {
	return entry{
		"stopped, because %d consecutive tasks failed immediately with \"%s\". The other tasks stay pending",
		"已停止：连续 %d 个任务立即失败，输出均为“%s”。其余任务保持待办",
	}.withArgs(count, lastLine)
}

// RunFullCommand displays commandLine, the client's command including the flags that the run added.
func RunFullCommand(commandLine string) Message {
	return entry{"command: %s", "命令：%s"}.withArgs(commandLine)
}

// RunVerifiesTip reports that command is being run on the branch tip before the first task.
func RunVerifiesTip(command string) Message {
	return entry{"verifying the starting point: %s", "正在验证起点：%s"}.withArgs(command)
}

// WarnTipFailsVerification reports that the verify command fails before any task has run.
func WarnTipFailsVerification(failure Message) Message {
	return entry{
		"verification already fails before any task (%s). Tasks run one at a time until one makes it pass",
		"尚未运行任何任务，验证就已失败（%s）。在验证通过之前，任务将逐个运行",
	}.withArgs(failure)
}

// ErrVerifyNeverPassed reports that the run stopped because command failed both before and after the first task.
func ErrVerifyNeverPassed(command string) Message {
	return entry{
		"stopped, because \"%s\" failed before any task and has not passed since. Fix it, then run again",
		"已停止：“%s”在任务开始前就失败，之后也从未通过。请修复后再次运行",
	}.withArgs(command)
}

// RunWaitingForRetry is displayed while a run with --wait has no claimable task.
var RunWaitingForRetry = entry{"only failed or blocked tasks are left; waiting for a retry", "只剩失败或受阻的任务，正在等待重试"}.withArgs()

// RunStartLimitExceeded reports that the run skips a task that was reset to pending after each of startCount starts.
func RunStartLimitExceeded(startCount int) Message {
	return entry{"skipped: reset to pending after each of %d starts", "已跳过：启动 %d 次，每次都被重置为待办"}.withArgs(startCount)
}

// RunDeletedUnfinishedTasks lists the tasks that were deleted during the run before they finished.
func RunDeletedUnfinishedTasks(tasks List) Message {
	return entry{"deleted while unfinished: %s", "未完成就被删除：%s"}.withArgs(tasks)
}

// ProblemRunKilled describes a task left in progress by a killed run.
func ProblemRunKilled(task, runName string) Message {
	return entry{
		"%s belongs to %s, a run that was killed. Release it, or start another run.",
		"%s 的负责人 %s 是已被强制终止的 run 进程。请释放它，或重新运行。",
	}.withArgs(TaskID(task), runName)
}
