package i18n

import (
	"fmt"
	"time"
)

// Display names of the runs.Stage values.
var (
	StagePreparing    = entry{"preparing", "准备中"}.withArgs()
	StageWorking      = entry{"working", "工作中"}.withArgs()
	StageVerifying    = entry{"verifying", "验证中"}.withArgs()
	StageMerging      = entry{"merging", "合并中"}.withArgs()
	StageQuestion     = entry{"needs an answer", "等待回答"}.withArgs()
	StageReview       = entry{"in review", "等待审阅"}.withArgs()
	StageMergeBlocked = entry{"cannot merge", "无法合并"}.withArgs()
	StageUsageLimit   = entry{"usage limit", "用量受限"}.withArgs()
	StagePaused       = entry{"paused", "已暂停"}.withArgs()
	StageQueued       = entry{"queued", "排队中"}.withArgs()
	StageFinished     = entry{"merged", "已合并"}.withArgs()
	StageStopped      = entry{"not merged", "未合并"}.withArgs()
)

// Display names of the problem kinds that jobs report.
var (
	ProblemKindReview       = entry{"review", "待审阅"}.withArgs()
	ProblemKindMergeBlocked = entry{"cannot merge", "无法合并"}.withArgs()
	ProblemKindSilent       = entry{"no output", "没有输出"}.withArgs()
)

// Reasons for rerunning a task's command or failing the task.
var (
	CommitHookFailed = entry{"a commit hook failed", "提交钩子失败"}.withArgs()
	QuestionRepeated = entry{"the agent repeated an answered question", "智能体重复了已回答的问题"}.withArgs()
	StatusMissing    = entry{
		`the agent gave no STATUS line, even when asked again; its reply must end with "STATUS: done", "STATUS: failed" or "STATUS: question"`,
		"再次要求后，智能体仍未给出 STATUS 行；回复必须以“STATUS: done”、“STATUS: failed”或“STATUS: question”结尾",
	}.withArgs()
	FailureReported = entry{"the command reported a failure", "命令报告了失败"}.withArgs()
)

// VerificationPassed is logged in a task's output after the verify command.
var VerificationPassed = entry{"verification passed", "验证通过"}.withArgs()

// MergeConflict is the rerun reason for merge conflicts in paths.
func MergeConflict(paths List) Message {
	return entry{"conflict in %s", "%s 存在冲突"}.withArgs(paths)
}

// VerificationFailed is the rerun reason for a verify command that ended with failure.
func VerificationFailed(failure Message) Message {
	return entry{"verification failed (%s)", "验证失败（%s）"}.withArgs(failure)
}

// WriteDenied is the failure reason of a task that changed nothing after the client denied toolCall.
func WriteDenied(client, toolCall string) Message {
	return entry{
		"nothing changed, because %s had no permission for \"%s\". Allow it in the client's settings or flags",
		"没有任何改动，因为 %s 无权执行“%s”。请在客户端的设置或参数中允许它",
	}.withArgs(client, toolCall)
}

// WithLastLine appends a command's last output line, which may be empty, to reason.
func WithLastLine(reason Message, lastLine string) Message {
	if lastLine == "" {
		return reason
	}
	return WithLabel(reason, Verbatim(lastLine))
}

// RoundStarted reports that the command runs again because of reason.
func RoundStarted(reason Message, round, maxRounds int) Message {
	return entry{"%s; sent back, round %d of %d", "%s；已退回修改，第 %d 轮（共 %d 轮）"}.withArgs(reason, round, maxRounds)
}

// RoundsExhausted is the failure reason once reason persists after roundCount automatic rounds.
func RoundsExhausted(reason Message, roundCount int) Message {
	return entry{"%s, after %d rounds", "%s（已修改 %d 轮）"}.withArgs(reason, roundCount)
}

// FormatDiffStat formats "2 files, +40 -3", or "no changes".
func FormatDiffStat(fileCount, addedCount, deletedCount int) Message {
	if fileCount == 0 {
		return entry{"no changes", "没有改动"}.withArgs()
	}
	return entry{"%d %s, +%d -%d", "%[1]d 个文件，+%[3]d -%[4]d"}.withArgs(fileCount, pluralize(fileCount, "file", "files"), addedCount, deletedCount)
}

// FormatUsage formats "12.3k tokens, $0.42". It omits a zero costUSD.
func FormatUsage(tokenCount int, costUSD float64) Message {
	count := fmt.Sprint(tokenCount)
	if tokenCount >= 1e6 {
		count = fmt.Sprintf("%.1fM", float64(tokenCount)/1e6)
	} else if tokenCount >= 1e3 {
		count = fmt.Sprintf("%.1fk", float64(tokenCount)/1e3)
	}
	tokens := entry{"%s tokens", "%s token"}.withArgs(count)
	if costUSD == 0 {
		return tokens
	}
	return JoinClauses(tokens, Verbatim(fmt.Sprintf("$%.2f", costUSD)))
}

// formatClockTime formats t as a local time of day, with its date unless that is today.
func formatClockTime(t time.Time) string {
	if t = t.Local(); t.Format(time.DateOnly) != time.Now().Format(time.DateOnly) {
		return t.Format("2006-01-02 15:04")
	}
	return t.Format("15:04")
}

// JobAsks displays the open question of task id.
func JobAsks(id, question string) Message {
	return entry{"%s asks: %s (reply with taskboard answer %s TEXT)", "%s 提问：%s（请用 taskboard answer %s 文本 回答）"}.withArgs(TaskID(id), question, id)
}

// ProblemReview reports that task id awaits approval. changes is its diff summary.
func ProblemReview(id string, changes Message) Message {
	return entry{"%s is ready for review (%s). Read its diff, then approve or reject it.", "%s 等待审阅（%s）。请查看差异，然后批准或驳回。"}.withArgs(TaskID(id), changes)
}

// ProblemMergeBlocked reports that the merge of task id is blocked by reason.
func ProblemMergeBlocked(id string, reason Message) Message {
	return entry{"%s cannot be merged yet: %s.", "%s 暂时无法合并：%s。"}.withArgs(TaskID(id), reason)
}

// ProblemJobSilent reports that jobName, the job of task id, has produced no output since lastOutputTime.
func ProblemJobSilent(id, jobName string, lastOutputTime time.Time) Message {
	return entry{
		"%s has had no output from %s since %s. Wait, or release it to start it again.",
		"%s 的 %s 自 %s 起没有任何输出。可以继续等待，或释放任务以重新开始。",
	}.withArgs(TaskID(id), jobName, formatClockTime(lastOutputTime))
}

// RunPausedForUsageLimit reports that the run is paused until resetTime.
func RunPausedForUsageLimit(resetTime time.Time) Message {
	return entry{"usage limit: paused until %s", "用量受限：暂停至 %s"}.withArgs(formatClockTime(resetTime))
}

// JobStatusRecorded is the reply to done or fail from inside the job for the task id.
func JobStatusRecorded(id string) Message {
	return entry{"status of %s recorded; the run applies it when you exit", "已记录 %s 的状态；命令退出后由 run 处理"}.withArgs(TaskID(id))
}

// ErrClaimInsideJob rejects a claim, start or completion of another task from inside the job for the task id.
func ErrClaimInsideJob(id string) Message {
	return entry{"this is a run's job for %s, so it cannot claim or complete other tasks. Finish that task and exit", "这是 run 为 %s 启动的作业，不能认领或完成其他任务。请完成该任务后退出"}.withArgs(TaskID(id))
}

// ErrUserDecisionInsideJob rejects an approval, a rejection or an answer from inside a job.
var ErrUserDecisionInsideJob = entry{"only the user can do this, not a run's job", "只有用户可以执行此操作，run 的作业不可以"}.withArgs()

// EarlyCompletionUndone reports that the task id was completed before its job had finished.
func EarlyCompletionUndone(id string) Message {
	return entry{"%s was marked done while its job was running; it is in progress until the job finishes", "%s 在作业运行期间被标记为完成；作业结束前仍为进行中"}.withArgs(TaskID(id))
}
