package i18n

// The board's keys, hints and labels for runs and reviews.
var (
	KeyDiff       = entry{"diff", "差异"}.withArgs()
	KeyApprove    = entry{"approve", "批准"}.withArgs()
	KeyReject     = entry{"reject", "驳回"}.withArgs()
	KeyToggleRun  = entry{"start or stop a run", "启动或停止运行"}.withArgs()
	HelpRowReview = entry{"approve / reject", "批准 / 驳回"}.withArgs()

	HintReview   = entry{"review the diff", "审阅差异"}.withArgs()
	HintFile     = entry{"file", "切换文件"}.withArgs()
	HintSendBack = entry{"send back", "退回"}.withArgs()
	HintStartRun = entry{"start a run", "启动运行"}.withArgs()
	HintStopRun  = entry{"stop the run", "停止运行"}.withArgs()

	PlaceholderFeedback = entry{"what should change", "需要修改什么"}.withArgs()
	DiffBinaryFile      = entry{"binary", "二进制"}.withArgs()

	DetailsChanges      = entry{"changes", "改动"}.withArgs()
	DetailsVerification = entry{"passed", "已通过"}.withArgs()
	DetailsUsage        = entry{"usage", "用量"}.withArgs()
	DetailsBranch       = entry{"branch", "分支"}.withArgs()
	DetailsWorktree     = entry{"worktree", "工作树"}.withArgs()

	ConfirmStopRun = entry{
		"Stop the run? Its tasks return to pending, and the next run continues their work.",
		"停止运行？其任务将回到待办，下次运行会接着做。",
	}.withArgs()
	RunStarted       = entry{"run started; it keeps going when you close the board", "已启动运行；关闭看板后仍会继续"}.withArgs()
	RunEnded         = entry{"the run has ended", "运行已结束"}.withArgs()
	RunStopping      = entry{"stopping the run", "正在停止运行"}.withArgs()
	ErrNoRunSettings = entry{
		"this plan has no earlier run to repeat. Start the first in a shell: taskboard run -- claude",
		"此计划还没有可沿用设置的运行。请先在 shell 中启动：taskboard run -- claude",
	}.withArgs()
)

// ConfirmStartRun asks whether to start commandLine.
func ConfirmStartRun(commandLine string) Message {
	return entry{"Start %s?", "启动 %s？"}.withArgs(commandLine)
}

// BannerNoRun says that readyCount tasks could start.
func BannerNoRun(readyCount int) Message {
	return entry{"%s ready, and no run is working on the plan", "%s已就绪，但没有正在进行的运行"}.withArgs(TaskCount(readyCount))
}

// DiffTitle is the title of the page with task's changes.
func DiffTitle(task string) Message { return entry{"Diff of %s", "%s 的差异"}.withArgs(task) }

// TitleReject is the title of the prompt for feedback on task.
func TitleReject(task string) Message { return entry{"Reject %s", "驳回 %s"}.withArgs(task) }

// DiffTruncated ends a diff whose last lineCount lines are not displayed.
func DiffTruncated(lineCount int) Message {
	return entry{"%d more lines; taskboard diff prints them all", "另有 %d 行，可用 taskboard diff 查看全部"}.withArgs(lineCount)
}

// ReportChanges is the report's total of the commitCount merged commits.
func ReportChanges(commitCount int, stat Message) Message {
	return entry{"Merged %d %s: %s", "已合并 %[1]d 个提交：%[3]s"}.withArgs(commitCount, pluralize(commitCount, "commit", "commits"), stat)
}

// ReportVerification reports that command passed for passedCount of the totalCount tasks that a run completed.
func ReportVerification(command string, passedCount, totalCount int) Message {
	return entry{"%s passed for %d of %d tasks that a run completed", "通过运行完成的 %[3]d 个任务中，%[2]d 个通过了 %[1]s"}.withArgs(command, passedCount, totalCount)
}

// ReportUsage is the report's total of tokens and cost.
func ReportUsage(usage Message) Message { return entry{"Used %s", "共使用 %s"}.withArgs(usage) }
