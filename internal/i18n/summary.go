package i18n

import "time"

func StatusLineProgress(doneCount, totalCount int) Message {
	return entry{"%d/%d", "%d/%d"}.withArgs(doneCount, totalCount)
}

func StatusLineActiveCount(count int) Message {
	return entry{"%d active", "%d 进行中"}.withArgs(count)
}

func StatusLineProblemCount(count int) Message { return entry{"!%d", "!%d"}.withArgs(count) }

// JoinStatusLine joins the parts of the status line with a separator, which is ASCII if isASCII.
func JoinStatusLine(isASCII bool, parts ...Message) Message {
	if isASCII {
		return entry{" | ", " | "}.joinMessages(parts)
	}
	return entry{" · ", " · "}.joinMessages(parts)
}

// FormatDuration formats d in its two largest units, prefixed with a tilde if isEstimated.
func FormatDuration(d time.Duration, isEstimated bool) Message {
	if isEstimated {
		return entry{"~%s", "约 %s"}.withArgs(FormatDuration(d, false))
	}
	seconds := int(d.Seconds())
	minutes := seconds / 60
	hours := minutes / 60
	switch {
	case minutes == 0:
		return entry{"%ds", "%d 秒"}.withArgs(seconds)
	case minutes < 10 && seconds%60 > 0:
		return entry{"%dm %ds", "%d 分 %d 秒"}.withArgs(minutes, seconds%60)
	case hours == 0:
		return entry{"%dm", "%d 分钟"}.withArgs(minutes)
	case hours >= 48:
		return entry{"%dd %dh", "%d 天 %d 小时"}.withArgs(hours/24, hours%24)
	case minutes%60 == 0:
		return entry{"%dh", "%d 小时"}.withArgs(hours)
	}
	return entry{"%dh %dm", "%d 小时 %d 分"}.withArgs(hours, minutes%60)
}

func ChangesFinishedCount(count int) Message {
	return entry{"%d %s finished", "完成了 %[1]d 个任务"}.withArgs(count, pluralize(count, "task", "tasks"))
}

func ChangesFailedTasks(tasks List) Message {
	return entry{"%s %s failed", "任务 %[2]s 失败"}.withArgs(pluralize(tasks.Len(), "task", "tasks"), tasks)
}

func ChangesStalledTasks(tasks List) Message {
	return entry{"%s %s stalled", "任务 %[2]s 需要处理"}.withArgs(pluralize(tasks.Len(), "task", "tasks"), tasks)
}

// ChangesSinceLastView summarizes the changes since the user last opened the board.
func ChangesSinceLastView(sinceLastView time.Duration, changes Message, isEstimated bool) Message {
	if isEstimated {
		return entry{"Since your last visit %s ago: %s (by file times)", "上次查看（%s前）以来：%s（按文件时间估计）"}.withArgs(FormatAge(sinceLastView), changes)
	}
	return entry{"Since your last visit %s ago: %s", "上次查看（%s前）以来：%s"}.withArgs(FormatAge(sinceLastView), changes)
}

// Headings of the plan summary.
var (
	SummaryTitle               = entry{"Summary", "总结"}.withArgs()
	SummaryOwnersHeading       = entry{"Who did what", "分工"}.withArgs()
	SummaryLongestChainHeading = entry{"Longest chain", "最长依赖链"}.withArgs()
)

// SummaryDoneCount formats the completed task count, and elapsed unless it is the zero Message.
func SummaryDoneCount(count int, elapsed Message) Message {
	noun := pluralize(count, "task", "tasks")
	if elapsed.IsZero() {
		return entry{"%d %s done", "已完成 %[1]d 个任务"}.withArgs(count, noun)
	}
	return entry{"%d %s done in %s", "已完成 %[1]d 个任务，用时 %[3]s"}.withArgs(count, noun, elapsed)
}

func SummaryFailedCount(count int) Message { return entry{"%d failed", "%d 个失败"}.withArgs(count) }

func SummaryCancelledCount(count int) Message {
	return entry{"%d cancelled", "%d 个已取消"}.withArgs(count)
}

func SummaryRemainingCount(count int) Message {
	return entry{"%d to go", "还剩 %d 个"}.withArgs(count)
}

func SummaryRetryCount(count int) Message {
	return entry{"%d %s", "重试 %[1]d 次"}.withArgs(count, pluralize(count, "retry", "retries"))
}

func SummaryInterventionCount(count int, isLowerBound bool) Message {
	noun := pluralize(count, "intervention", "interventions")
	if isLowerBound {
		return entry{"at least %d %s", "人工干预至少 %[1]d 次"}.withArgs(count, noun)
	}
	return entry{"%d %s", "人工干预 %[1]d 次"}.withArgs(count, noun)
}

// SummaryOwnerTotals formats one owner's task count, and elapsed unless it is the zero Message.
func SummaryOwnerTotals(count int, elapsed Message) Message {
	countLabel := TaskCount(count)
	if elapsed.IsZero() {
		return countLabel
	}
	return JoinClauses(countLabel, elapsed)
}

// StatusLineCommandHelp is the help text of the status command.
var StatusLineCommandHelp = CommandHelp{
	Short: entry{"Print one short line for a tmux bar or a prompt", "输出一行简短的状态，供 tmux 状态栏或提示符使用"}.withArgs(),
	Long: entry{
		`Print how many tasks are done, how many are in progress and, after !, how many problems
need you. Where there is no plan it prints nothing, and exits 0.`,
		`输出已完成和进行中的任务数，以及 ! 之后需要处理的问题数。
没有计划时不输出任何内容，退出状态为 0。`,
	}.withArgs(),
}

// StatusLineJSONFlag is the usage of the status command's --json.
var StatusLineJSONFlag = entry{"print the counts as a JSON object", "以 JSON 对象输出各项计数"}.withArgs()

// ReportCommandHelp is the help text of the report command.
var ReportCommandHelp = CommandHelp{
	Short: entry{"Print what was done, as Markdown for a pull request", "以 Markdown 输出工作报告，可直接用于拉取请求"}.withArgs(),
}

// Flag usage, headings and footnotes of the report command.
var (
	ReportSinceFlag         = entry{"omit tasks that ended more than `D` ago, such as 8h", "不列出 `D` 之前结束的任务，如 8h"}.withArgs()
	ReportFailedHeading     = entry{"Failed", "已失败"}.withArgs()
	ReportCancelledHeading  = entry{"Cancelled", "已取消"}.withArgs()
	ReportRemainingHeading  = entry{"To do", "未完成"}.withArgs()
	ReportEstimatesFootnote = entry{
		"Times marked `~` are estimated from file times, because no board was open.",
		"带“约”的时间按文件时间估计，因为当时没有打开看板。",
	}.withArgs()
	ReportGraphTooLarge = entry{
		"The graph is too large for Mermaid; `taskboard graph` draws it.",
		"依赖图超出了 Mermaid 的上限；可用 `taskboard graph` 查看。",
	}.withArgs()
)
