package i18n

import "time"

// ListCommandHelp is the help text of the list command.
var ListCommandHelp = CommandHelp{
	Short: entry{"Print one line for each task", "列出任务，每个一行"}.withArgs(),
	Long: entry{
		`Print one line for each task: [ ] pending, [>] in progress or [x] done, then its id,
subject, owner and unfinished blockers. Files that cannot be read are named on stderr.`,
		`列出任务，每个一行：[ ] 待办、[>] 进行中或 [x] 已完成，其后是编号、标题、负责人
和未完成的前置任务。无法读取的文件会在标准错误中列出。`,
	}.withArgs(),
}

// Flag usage of the list command.
var (
	ListReadyFlag  = entry{"only tasks that can start now", "只列出已就绪的任务"}.withArgs()
	ListStatusFlag = entry{
		"only tasks with status `S`: pending, in_progress, completed, failed, cancelled or a custom value",
		"只列出状态为 `S` 的任务：pending、in_progress、completed、failed、cancelled 或自定义值",
	}.withArgs()
	ListOwnerFlag = entry{
		"only tasks that `NAME` owns; \"\" for those with no owner",
		"只列出 `NAME` 负责的任务；\"\" 表示没有负责人",
	}.withArgs()
)

// WarnNoTaskWithStatus reports that no task matches status, which may be a typo.
func WarnNoTaskWithStatus(status string) Message {
	return entry{
		"no task matches status %q; the usual ones are pending, in_progress and completed",
		"没有状态为“%s”的任务；常用的状态有 pending、in_progress 和 completed",
	}.withArgs(status)
}

// ShowCommandHelp is the help text of the show command.
var ShowCommandHelp = CommandHelp{
	Short: entry{"Print one task with its blockers and dependents", "显示一个任务及其前置任务和后续任务"}.withArgs(),
}

// ShowMissingTask is the placeholder line for a missing or unreadable task.
func ShowMissingTask(id string) Message {
	return entry{"[?] %s (missing or unreadable)", "[?] %s（不存在或无法读取）"}.withArgs(id)
}

// ShowResult follows the line of a task that has a result.
func ShowResult(result string) Message {
	return entry{"result: %s", "结果：%s"}.withArgs(result)
}

// ShowTimeout is the timeout field in the output of show.
func ShowTimeout(timeout string) Message {
	return entry{"timeout: %s", "时限：%s"}.withArgs(timeout)
}

// ShowOverdue is the overdue field in the output of show.
func ShowOverdue(elapsed time.Duration) Message {
	return entry{"overdue: running for %s", "已超时：已运行 %s"}.withArgs(FormatAge(elapsed))
}

// ShowRetries is the retry limit field in the output of show.
func ShowRetries(maxRetries int) Message {
	return entry{"retries: %d", "重试次数：%d"}.withArgs(maxRetries)
}

// ShowRetriesUsed is the used retry count field in the output of show.
func ShowRetriesUsed(attemptCount int) Message {
	return entry{"retries used: %d", "已重试次数：%d"}.withArgs(attemptCount)
}

// ShowFile is the file name and modification age field in the output of show.
func ShowFile(name string, age time.Duration) Message {
	return entry{"file: %s, changed %s ago", "文件：%s，%s前修改"}.withArgs(name, FormatAge(age))
}

// GraphCommandHelp is the help text of the graph command.
var GraphCommandHelp = CommandHelp{
	Short: entry{"Draw the dependency graph", "绘制依赖图"}.withArgs(),
	Long: entry{
		`Draw the dependency graph, or one task's blockers and dependents. Dependencies that agents
removed on completion are included if the history recorded them.`,
		`绘制整个依赖图，或某个任务的所有前置任务和后续任务。智能体在完成任务时移除的依赖，
只要历史记录中有，也会画出。`,
	}.withArgs(),
}

// Flag usage and flag errors of the graph command.
var (
	GraphFormatFlag = entry{
		"the `FORMAT`: text (the default), mermaid or dot",
		"输出形式 `FORMAT`：text（默认）、mermaid 或 dot",
	}.withArgs()
	FoldDoneFlag          = entry{"omit finished tasks", "略去已结束的任务"}.withArgs()
	ErrInvalidGraphFormat = entry{"use text, mermaid or dot", "请使用 text、mermaid 或 dot"}.withArgs()
)

// LogCommandHelp is the help text of the log command.
var LogCommandHelp = CommandHelp{
	Short: entry{"Print what changed, and when", "显示何时发生了哪些变动"}.withArgs(),
	Long: entry{
		`Print what changed, and when, oldest first. The history holds taskboard's own edits, and
what other programs did while a board or log --follow was running.`,
		`按时间先后显示变动。历史记录包含 taskboard 自己的修改，以及看板或 log --follow
运行期间其他程序所做的修改。`,
	}.withArgs(),
}

// Flag usage and usage errors of the log command.
var (
	LogFollowFlag = entry{"keep printing changes as they happen", "持续显示新发生的变动"}.withArgs()
	LogJSONFlag   = entry{
		"print one JSON event per line, for use with replay",
		"每行输出一个 JSON 事件，可用 replay 回放",
	}.withArgs()
	LogClearFlag       = entry{"delete this directory's history", "删除此目录的历史记录"}.withArgs()
	ErrClearWithTaskID = entry{
		"--clear deletes the whole history, and takes no ID",
		"--clear 会删除全部历史记录，不能指定 ID",
	}.withArgs()
)

// LogCleared confirms that log --clear deleted the history of dir.
func LogCleared(dir string) Message {
	return entry{"history of %s cleared", "已清除 %s 的历史记录"}.withArgs(dir)
}

// WarnLogNotRecording reports that the history cannot be written.
func WarnLogNotRecording(cause error) Message {
	return entry{"cannot record history: %s", "无法写入历史记录：%s"}.withArgs(cause)
}

// DoctorCommandHelp is the help text of the doctor command.
var DoctorCommandHelp = CommandHelp{
	Short: entry{"List the problems that will not resolve by themselves", "列出不会自行消失的问题"}.withArgs(),
	Long: entry{
		`List the problems that will not resolve by themselves. The exit status is 1 if any remain.

--fix applies the safe repairs: it finishes interrupted completions and deletions, sends
queued messages, converts tasks that taskboard created to the agents' format, and removes
temporary files and locks left by a killed taskboard process.`,
		`列出不会自行消失的问题。仍有问题时，退出状态为 1。

--fix 会执行可安全自动完成的修复：补完被中断的完成和删除操作，发送排队中的消息，
把 taskboard 新建的任务转换为智能体的格式，并清理 taskboard 被强制终止后留下的临时文件和锁。`,
	}.withArgs(),
}

// Flag usage and success message of the doctor command.
var (
	DoctorFixFlag    = entry{"apply the repairs that are safe to automate", "执行可安全自动完成的修复"}.withArgs()
	DoctorNoProblems = entry{"no problems", "没有问题"}.withArgs()
)

// DoctorRemovedStaleFile reports the removal of a file left by a killed taskboard process.
func DoctorRemovedStaleFile(file string) Message {
	return entry{"removed: %s", "已清理：%s"}.withArgs(file)
}

// DoctorRepaired reports an applied repair.
func DoctorRepaired(summary Message) Message {
	return entry{"fixed: %s", "已修复：%s"}.withArgs(summary)
}

// DoctorProblemCount is the summary line when no problem can be repaired automatically.
func DoctorProblemCount(problemCount int) Message {
	return entry{
		"problems found: %d; open the board and press ! to repair them",
		"发现 %d 个问题；在看板上按 ! 可查看问题及修复方法",
	}.withArgs(problemCount)
}

// DoctorFixableProblemCount is the summary line when --fix can repair fixableCount of the problems.
func DoctorFixableProblemCount(problemCount, fixableCount int) Message {
	return entry{
		"problems found: %d, of which doctor --fix can repair %d",
		"发现 %d 个问题，其中 %d 个可用 doctor --fix 修复",
	}.withArgs(problemCount, fixableCount)
}

// ReplayCommandHelp is the help text of the replay command.
var ReplayCommandHelp = CommandHelp{
	Short: entry{
		"Play this directory's history, or a saved log, on the board",
		"在看板上回放此目录的历史记录或保存的日志",
	}.withArgs(),
	Long: entry{
		`Play this directory's history, or a file saved from log --json, on a read-only board.
Idle gaps are shortened.`,
		`在只读看板上回放此目录的历史记录，或用 log --json 保存的文件。
空闲的时段会被缩短。`,
	}.withArgs(),
}

// ErrReplayFileEmpty reports that the file at path contains no events.
func ErrReplayFileEmpty(path string) Message {
	return entry{
		"%s contains no events; pass a file saved from log --json, with one JSON object per line",
		"%s 中没有事件；请指定用 log --json 保存的文件，每行一个 JSON 对象",
	}.withArgs(path)
}

// WarnReplayLinesSkipped reports that lineCount invalid lines were skipped.
func WarnReplayLinesSkipped(path string, lineCount int) Message {
	return entry{"%s: invalid event lines skipped: %d", "%s：已跳过 %d 行无效事件"}.withArgs(path, lineCount)
}

// ErrReplayHistoryEmpty reports that no history has been recorded for dir.
func ErrReplayHistoryEmpty(dir string) Message {
	return entry{
		"nothing has been recorded for %s; keep a board open while agents work",
		"%s 还没有历史记录；请在智能体工作时保持看板打开",
	}.withArgs(dir)
}

// CastFlag is the usage of replay's --cast.
var CastFlag = entry{"write the replay to `FILE` as an asciicast, with no terminal and no waiting", "把回放录制成 asciicast 并写入 `FILE`，无需终端，也无需等待"}.withArgs()

func ErrCastFileExists(path string) Message {
	return entry{"%s exists and is not a recording; pass another file to --cast", "%s 已存在且不是录制文件；请为 --cast 另选一个文件"}.withArgs(path)
}
