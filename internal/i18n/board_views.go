package i18n

// Messages of the board's views.

// Column titles, time layouts and other board-wide text.
var (
	ColumnPending         = entry{"Pending", "待办"}.withArgs()
	ColumnInProgress      = entry{"In Progress", "进行中"}.withArgs()
	ColumnDone            = entry{"Done", "已完成"}.withArgs()
	BoardDropTarget       = entry{"drop here", "放到这里"}.withArgs()
	TimeLayoutWithYear    = entry{"Jan 2 2006 15:04", "2006年1月2日 15:04"}.withArgs()
	TimeLayoutWithoutYear = entry{"Jan 2 15:04", "1月2日 15:04"}.withArgs()
)

func BoardOverflowCount(count int) Message { return entry{"%d more", "还有 %d 项"}.withArgs(count) }

func BoardVisibleCount(visibleCount, totalCount int) Message {
	return entry{"%d of %d", "%d/%d"}.withArgs(visibleCount, totalCount)
}

func BoardAllDone(count int) Message {
	return entry{"All %d tasks are done.", "全部 %d 个任务已完成。"}.withArgs(count)
}

func WarnHistoryNotRecorded(cause error) Message {
	return entry{"cannot record history: %s", "无法写入历史记录：%s"}.withArgs(cause)
}

func ErrLastEditFailed(cause error) Message {
	return entry{"your last edit failed: %s", "最后一次修改未生效：%s"}.withArgs(cause)
}

func ErrEditFailedInPlan(plan, cause Message) Message {
	return entry{"your edit in %s failed: %s", "在 %s 中的修改未生效：%s"}.withArgs(plan, cause)
}

func ErrUnknownTheme(name string) Message {
	return entry{"%q is not a theme; use auto, dark or light", "没有“%s”这个主题；请使用 auto、dark 或 light"}.withArgs(name)
}

// Labels of the header and the notice bar below it.
var (
	HeaderLive         = entry{"live", "实时"}.withArgs()
	HeaderError        = entry{"error", "出错"}.withArgs()
	HeaderWaiting      = entry{"waiting", "等待中"}.withArgs()
	HeaderStalled      = entry{"not updating", "未更新"}.withArgs()
	HeaderPolling      = entry{"polling", "轮询"}.withArgs()
	HeaderReadOnly     = entry{"read-only", "只读"}.withArgs()
	HeaderScripted     = entry{"scripted", "模拟"}.withArgs()
	HeaderScriptedDemo = entry{"scripted demo", "模拟演示"}.withArgs()
	HeaderNewerList    = entry{"A newer list has appeared: press o for", "有新的列表：按 o 打开"}.withArgs()
)

// HeaderDoneSuffix follows the completed task count, which is rendered in a separate style.
func HeaderDoneSuffix(total int) Message {
	return entry{" of %d done", "/%d 已完成"}.withArgs(total)
}

func HeaderReadyCount(count int) Message { return entry{"%d ready", "%d 就绪"}.withArgs(count) }

func HeaderLoading(loadedCount, total int) Message {
	return entry{"loading %d of %d", "正在加载 %d/%d"}.withArgs(loadedCount, total)
}

func HeaderProblemCount(count int) Message {
	return entry{"%d %s you", "%[1]d 项需要处理"}.withArgs(count, pluralize(count, "needs", "need"))
}

// Labels of replay mode.
var (
	ReplayTitle    = entry{"replay", "回放"}.withArgs()
	ReplayPlaying  = entry{"playing", "播放中"}.withArgs()
	ReplayPaused   = entry{"paused", "已暂停"}.withArgs()
	ReplayEnded    = entry{"ended", "已结束"}.withArgs()
	ReplayReadOnly = entry{"a replay is read-only", "回放是只读的"}.withArgs()
)

// Empty-state messages, shown when the board has no cards.
var (
	EmptyNoTasks                 = entry{"No tasks yet.", "还没有任务。"}.withArgs()
	EmptyUnreadable              = entry{"This directory cannot be read.", "无法读取此目录。"}.withArgs()
	EmptyRetrying                = entry{"Retrying automatically.", "正在自动重试。"}.withArgs()
	EmptyAllFilesInvalid         = entry{"No task here can be read.", "这里的任务都无法读取。"}.withArgs()
	EmptyHintProblems            = entry{"Press ! for the whole list.", "按 ! 查看全部问题。"}.withArgs()
	EmptyClaudeList              = entry{"This Claude Code list is empty.", "这个 Claude Code 列表是空的。"}.withArgs()
	EmptyClaudeListCompleted     = entry{"Either its tasks are all done, and Claude Code has deleted them, as it does within seconds;", "可能是任务都已完成，Claude Code 在几秒内删除了它们；"}.withArgs()
	EmptyClaudeListToolsDisabled = entry{"or it writes none: on newer models it needs CLAUDE_CODE_ENABLE_TODO_TOOLS=1.", "也可能是它没有写入任务：使用较新的模型时，需要设置 CLAUDE_CODE_ENABLE_TODO_TOOLS=1。"}.withArgs()
	EmptyHintOtherLists          = entry{"Press o for other lists.", "按 o 查看其他列表。"}.withArgs()
	EmptyHintAddTask             = entry{"Tasks show here as soon as an agent writes them. Press n to add the first yourself.", "智能体一写入任务，这里就会显示。也可以按 n 自己添加第一个。"}.withArgs()
	EmptyHintDemo                = entry{"To see agents at work, run: taskboard demo", "想看智能体如何工作，请运行：taskboard demo"}.withArgs()
)

func EmptyLoading(count int) Message {
	return entry{"Loading %d tasks", "正在加载 %d 个任务"}.withArgs(count)
}

func EmptyWaitingForDirectory(dir string) Message {
	return entry{"Waiting for %s to appear.", "正在等待 %s 出现。"}.withArgs(dir)
}

func EmptyWatchingDirectory(dir string) Message {
	return entry{"Watching %s.", "正在监视 %s。"}.withArgs(dir)
}

// Labels on a task card.
var (
	CardJustNow         = entry{"now", "刚刚"}.withArgs()
	CardReady           = entry{"ready", "就绪"}.withArgs()
	CardNoOwner         = entry{"no owner", "无负责人"}.withArgs()
	CardOwnerGone       = entry{"owner gone", "负责人已离开"}.withArgs()
	CardOpenQuestion    = entry{"asks you", "等你答复"}.withArgs()
	CardSkippedByAgents = entry{"agents skip it", "会被智能体跳过"}.withArgs()
	CardFileRemoved     = entry{"removed", "文件已删除"}.withArgs()
	CardTaskMissing     = entry{"not found", "任务不存在"}.withArgs()
)

func CardDependentCount(count int) Message {
	return entry{"blocks %d %s", "阻塞 %[1]d 个任务"}.withArgs(count, pluralize(count, "task", "tasks"))
}

func CardReservedFor(owner string) Message {
	return entry{"for @%s", "留给 @%s"}.withArgs(owner)
}

func CardOfferedTo(owner string) Message {
	return entry{"offered to @%s", "待 @%s 认领"}.withArgs(owner)
}

func CardIntendedOwner(teammate string) Message {
	return entry{"meant for %s", "原定给 %s"}.withArgs(teammate)
}

func CardPreviousOwner(owner string) Message { return entry{"from %s", "移交自 %s"}.withArgs(owner) }

func CardIdleDuration(age Message) Message {
	return entry{"no change for %s", "%s无变动"}.withArgs(age)
}

func CardBlockedBy(tasks []string) Message {
	return entry{"needs %s", "等待 %s"}.withArgs(JoinItems(List{Names: tasks, HasTaskIDs: true}.toMessages()...))
}

// Labels of the dependency pane.
var (
	PaneTitle        = entry{"Dependencies", "依赖"}.withArgs()
	PaneNoMatch      = entry{"No task matches.", "没有匹配的任务。"}.withArgs()
	PaneNoEdges      = entry{"this task has no blockers or dependents", "该任务没有前置任务，也没有后续任务"}.withArgs()
	PaneFileRemoved  = entry{"Done; its file has been removed.", "已完成；其文件已被删除。"}.withArgs()
	PaneBlockers     = entry{"waits for", "前置任务"}.withArgs()
	PaneDependents   = entry{"blocks", "后续任务"}.withArgs()
	PaneMoreRoots    = entry{"and more", "等"}.withArgs()
	PaneShownAbove   = entry{"shown above", "见上方"}.withArgs()
	PaneMoreBlockers = entry{"waits for more", "还有更多前置任务"}.withArgs()
)

func PaneIntermediateCount(count int) Message {
	return entry{"through %d more", "中间还有 %d 个"}.withArgs(count)
}

// Labels of the details view.
var (
	DetailsTaskDeleted   = entry{"This task was deleted.", "该任务已被删除。"}.withArgs()
	DetailsBlockers      = entry{"Waits for", "前置任务"}.withArgs()
	DetailsDependents    = entry{"Blocks", "后续任务"}.withArgs()
	DetailsHistory       = entry{"History", "历史记录"}.withArgs()
	DetailsNotes         = entry{"Conversation", "对话"}.withArgs()
	DetailsOtherFields   = entry{"Other fields", "其他字段"}.withArgs()
	DetailsActiveForm    = entry{"doing", "当前动作"}.withArgs()
	DetailsRetries       = entry{"retries", "重试"}.withArgs()
	DetailsInProgress    = entry{"in progress", "进行中"}.withArgs()
	DetailsPreviousOwner = entry{"from", "移交自"}.withArgs()
	DetailsIntendedOwner = entry{"meant for", "原定给"}.withArgs()
	DetailsFile          = entry{"file", "文件"}.withArgs()
)

func DetailsRetriesUsed(usedCount, maxRetries int) Message {
	return entry{"%d of %d used", "已用 %d 次，共 %d 次"}.withArgs(usedCount, maxRetries)
}

func DetailsPreviousID(owner, id string) Message {
	return entry{"%s, previously %s", "%s，原编号 %s"}.withArgs(owner, TaskID(id))
}

// Labels of the graph view.
var (
	GraphTitle = entry{"Graph", "依赖图"}.withArgs()
)

func GraphFocusedTask(task string) Message {
	return entry{"around %s", "聚焦 %s"}.withArgs(TaskID(task))
}

func GraphCollapsedCount(count int) Message {
	return entry{", %d done folded", "，已折叠 %d 个已完成的任务"}.withArgs(count)
}

func GraphCriticalPath(length int) Message {
	return entry{"critical path %d", "关键路径 %d"}.withArgs(length)
}

// Labels of the timeline view.
var (
	TimelineTitle   = entry{"Timeline", "时间线"}.withArgs()
	TimelineNoOwner = entry{"no owner", "无负责人"}.withArgs()
	TimelineEmpty   = entry{"Tasks appear here once they start, in one row per owner.", "任务开始后会显示在这里，每位负责人一行。"}.withArgs()
)

func TimelineEstimatedDuration(elapsed Message) Message { return entry{"~%s", "~%s"}.withArgs(elapsed) }

func TimelineElapsed(elapsed Message) Message {
	return entry{"%s so far", "已用 %s"}.withArgs(elapsed)
}

func TimelineStoppedAfter(elapsed Message) Message {
	return entry{"stopped after %s", "%s后停止"}.withArgs(elapsed)
}

// Labels of the problems ("Needs you") view.
var (
	ProblemsTitle    = entry{"Needs you", "需要处理"}.withArgs()
	ProblemsEmpty    = entry{"Nothing needs you.", "没有需要处理的事项。"}.withArgs()
	HintOpenInEditor = entry{"open it in your editor", "在编辑器中打开"}.withArgs()
)

// Labels of the activity view.
var (
	ActivityTitle       = entry{"Activity", "动态"}.withArgs()
	ActivityPlaceholder = entry{"Changes show here as they happen.", "变动会实时显示在这里。"}.withArgs()
	ActivityUnobserved  = entry{"while nobody watched", "无人查看期间"}.withArgs()
	ActivityEmpty       = entry{"Nothing has changed yet.", "还没有任何变动。"}.withArgs()
)

func ActivityReplacesTask(predecessor string) Message {
	return entry{"replaces %s", "接替 %s"}.withArgs(TaskID(predecessor))
}
