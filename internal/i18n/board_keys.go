package i18n

// Key binding descriptions, shown on the help page and in the hint bar.

// Section headings of the help page.
var (
	HelpTitle              = entry{"Help", "帮助"}.withArgs()
	HelpSectionNavigation  = entry{"Move", "移动"}.withArgs()
	HelpSectionTaskControl = entry{"Manage tasks", "管理任务"}.withArgs()
	HelpSectionPlanEditing = entry{"Edit the plan", "编辑计划"}.withArgs()
	HelpSectionViews       = entry{"Views", "视图"}.withArgs()
	HelpSectionViewKeys    = entry{"More", "更多"}.withArgs()
	HelpSectionSymbols     = entry{"Symbols", "符号"}.withArgs()
	HelpSectionMouse       = entry{"Mouse", "鼠标"}.withArgs()
)

// Help page descriptions, one per key binding.
var (
	KeyUp             = entry{"up", "上移"}.withArgs()
	KeyDown           = entry{"down", "下移"}.withArgs()
	KeyLeft           = entry{"left", "左移"}.withArgs()
	KeyRight          = entry{"right", "右移"}.withArgs()
	KeyFirst          = entry{"first", "第一项"}.withArgs()
	KeyLast           = entry{"last", "最后一项"}.withArgs()
	KeyPageUp         = entry{"page up", "上一页"}.withArgs()
	KeyPageDown       = entry{"page down", "下一页"}.withArgs()
	KeySwitchPane     = entry{"columns or dependencies", "切换任务列与依赖面板"}.withArgs()
	KeyGoTo           = entry{"go to a task", "跳转到任务"}.withArgs()
	KeyFilter         = entry{"filter: word @ada is:ready", "筛选：关键词 @ada is:ready"}.withArgs()
	KeyOpen           = entry{"details, jump or repair", "详情、跳转或修复"}.withArgs()
	KeyBack           = entry{"back; clear marks or filter", "返回；清除标记或筛选"}.withArgs()
	KeyPending        = entry{"pending", "待办"}.withArgs()
	KeyInProgress     = entry{"in progress", "进行中"}.withArgs()
	KeyDone           = entry{"done", "已完成"}.withArgs()
	KeyShiftLeft      = entry{"one column left", "左移一列"}.withArgs()
	KeyShiftRight     = entry{"one column right", "右移一列"}.withArgs()
	KeyAssign         = entry{"assign", "指派"}.withArgs()
	KeyRelease        = entry{"release", "释放"}.withArgs()
	KeyReleaseOwner   = entry{"release the owner's tasks", "释放该负责人的全部任务"}.withArgs()
	KeyBlockers       = entry{"pick blockers", "选择前置任务"}.withArgs()
	KeyRemoveBlocker  = entry{"remove a blocker", "移除前置任务"}.withArgs()
	KeyNewTask        = entry{"new task", "新建任务"}.withArgs()
	KeyEdit           = entry{"edit", "修改"}.withArgs()
	KeyExternalEditor = entry{"edit in $EDITOR", "在 $EDITOR 中修改"}.withArgs()
	KeyNote           = entry{"add a note", "添加备注"}.withArgs()
	KeyPriority       = entry{"priority", "优先级"}.withArgs()
	KeyTimeout        = entry{"timeout and retries", "时限与重试"}.withArgs()
	KeyDelete         = entry{"delete", "删除"}.withArgs()
	KeyCancel         = entry{"cancel", "取消任务"}.withArgs()
	KeyInsertAfter    = entry{"insert a task after this one", "在此任务之后插入任务"}.withArgs()
	KeyInsertBefore   = entry{"insert a task before this one", "在此任务之前插入任务"}.withArgs()
	KeyReleaseOrRetry = entry{"release; retry if it failed", "释放；失败的任务则重试"}.withArgs()
	KeyHold           = entry{"hold or resume", "暂缓或解除暂缓"}.withArgs()
	KeyHoldAll        = entry{"pause or continue the plan", "暂停或继续整个计划"}.withArgs()
	KeyFail           = entry{"fail, with a reason", "标为失败并说明原因"}.withArgs()
	KeyAnswer         = entry{"answer its question", "答复提问"}.withArgs()
	KeySendMessage    = entry{"message an agent", "给智能体发消息"}.withArgs()
	KeyBroadcast      = entry{"message all teammates", "给全体队友发消息"}.withArgs()
	KeyMark           = entry{"mark the task", "标记任务"}.withArgs()
	KeyMarkVisible    = entry{"mark all that are shown", "标记显示的全部任务"}.withArgs()
	KeyPalette        = entry{"find any action", "搜索全部操作"}.withArgs()
	KeyTeam           = entry{"team", "团队"}.withArgs()
	KeyOutput         = entry{"follow the task's output", "查看任务的输出"}.withArgs()
	KeyRestore        = entry{"restore a deleted task", "恢复已删除的任务"}.withArgs()
	KeyUndo           = entry{"undo", "撤销"}.withArgs()
	KeyRedo           = entry{"redo", "重做"}.withArgs()
	KeyGraph          = entry{"whole graph", "完整依赖图"}.withArgs()
	KeyTimeline       = entry{"timeline", "时间线"}.withArgs()
	KeyProblems       = entry{"needs you", "需要处理"}.withArgs()
	KeyActivity       = entry{"activity", "动态"}.withArgs()
	KeyPlans          = entry{"all plans", "全部计划"}.withArgs()
	KeyCopy           = entry{"copy the task", "复制任务"}.withArgs()
	KeyHelp           = entry{"help", "帮助"}.withArgs()
	KeySuspend        = entry{"suspend", "挂起"}.withArgs()
	KeyQuit           = entry{"quit", "退出"}.withArgs()
	KeyCollapseDone   = entry{"graph: fold what is done", "依赖图：折叠已完成的任务"}.withArgs()
	KeyFocus          = entry{"graph: focus on the task", "依赖图：聚焦该任务"}.withArgs()
	KeyDismiss        = entry{"needs you: dismiss", "需要处理：忽略"}.withArgs()
	KeyIncrease       = entry{"zoom in, or play faster", "放大，或加快回放"}.withArgs()
	KeyDecrease       = entry{"zoom out, or play slower", "缩小，或减慢回放"}.withArgs()
	KeyPause          = entry{"replay: pause", "回放：暂停"}.withArgs()
	KeyStep           = entry{"replay: step", "回放：前进一步"}.withArgs()
	KeyStepBack       = entry{"replay: step back", "回放：后退一步"}.withArgs()
)

// Help page rows shared by several key bindings. Each lists its actions in key order.
var (
	HelpRowMove            = entry{"move (arrows too)", "移动（方向键亦可）"}.withArgs()
	HelpRowFirstLast       = entry{"first, last", "第一项、最后一项"}.withArgs()
	HelpRowMark            = entry{"mark one, mark all shown", "标记一项、全部标记"}.withArgs()
	HelpRowStatus          = entry{"pending, in progress, done", "待办、进行中、已完成"}.withArgs()
	HelpRowShiftColumn     = entry{"one column left, right", "左移、右移一列"}.withArgs()
	HelpRowHold            = entry{"hold a task, pause the plan", "暂缓任务、暂停计划"}.withArgs()
	HelpRowNoteAnswer      = entry{"add a note, answer", "添加备注、答复提问"}.withArgs()
	HelpRowSendMessage     = entry{"message one agent, all", "发消息：一人、全体"}.withArgs()
	HelpRowInsert          = entry{"insert after, before", "插入任务：之后、之前"}.withArgs()
	HelpRowEdit            = entry{"edit here, in $EDITOR", "修改、用 $EDITOR 修改"}.withArgs()
	HelpRowBlockers        = entry{"pick blockers, remove one", "选择、移除前置任务"}.withArgs()
	HelpRowPriorityTimeout = entry{"priority, timeout", "优先级、时限"}.withArgs()
	HelpRowCancelDelete    = entry{"cancel, delete", "取消、删除"}.withArgs()
	HelpRowUndoRedo        = entry{"undo, redo", "撤销、重做"}.withArgs()
	HelpRowHelpQuit        = entry{"help, quit", "帮助、退出"}.withArgs()
	HelpRowZoomSpeed       = entry{"timeline zoom; replay speed", "时间线缩放；回放速度"}.withArgs()
	HelpRowReplayStep      = entry{"replay: step forward, back", "回放：前进、后退一步"}.withArgs()
)

// The help page's symbol legend and mouse actions.
var (
	LegendHeldOrCancelled   = entry{"on hold, cancelled", "已暂缓、已取消"}.withArgs()
	LegendFailed            = entry{"failed", "失败"}.withArgs()
	LegendQuestionOrProblem = entry{"asks you, needs you", "有提问、需要处理"}.withArgs()
	LegendSkippedByAgents   = entry{"ready, but agents skip it", "就绪，但智能体会跳过"}.withArgs()
	LegendMarked            = entry{"marked", "已标记"}.withArgs()
	LegendBlocked           = entry{"waits for #5", "等待 #5"}.withArgs()
	LegendBlocker           = entry{"blocks the selected task", "选中任务的前置任务"}.withArgs()
	LegendDependent         = entry{"waits for the selected task", "选中任务的后续任务"}.withArgs()
	LegendRecentlyChanged   = entry{"has just changed", "刚有变动"}.withArgs()
	LegendPriorities        = entry{"high and low priority", "高、低优先级"}.withArgs()
	LegendCriticalPath      = entry{"graph: on the critical path", "依赖图：位于关键路径"}.withArgs()
	HelpClick               = entry{"click", "单击"}.withArgs()
	HelpClickAction         = entry{"select; twice for details", "选中；双击查看详情"}.withArgs()
	HelpDrag                = entry{"drag", "拖动"}.withArgs()
	HelpDragAction          = entry{"move a card to a column", "把卡片移到另一列"}.withArgs()
	HelpWheel               = entry{"wheel", "滚轮"}.withArgs()
)

// Hint bar labels, for key bindings whose hint is shorter than or differs from the help page description.
var (
	HintAnswer       = entry{"answer", "答复"}.withArgs()
	HintHold         = entry{"hold", "暂缓"}.withArgs()
	HintResume       = entry{"resume", "解除暂缓"}.withArgs()
	HintResumeAll    = entry{"end the pause", "结束暂停"}.withArgs()
	HintRetry        = entry{"retry", "重试"}.withArgs()
	HintOutput       = entry{"output", "输出"}.withArgs()
	HintPalette      = entry{"actions", "操作"}.withArgs()
	HintUnmark       = entry{"unmark", "清除标记"}.withArgs()
	HintSendMessage  = entry{"message", "发消息"}.withArgs()
	HintBroadcast    = entry{"message all", "群发"}.withArgs()
	HintReassign     = entry{"reassign", "改派"}.withArgs()
	HintFind         = entry{"find", "查找"}.withArgs()
	HintFollowOutput = entry{"follow the end", "跟随末尾"}.withArgs()
	HintBack         = entry{"back", "返回"}.withArgs()
	HintBlockers     = entry{"blockers", "前置任务"}.withArgs()
	HintCopy         = entry{"copy", "复制"}.withArgs()
	HintRemoveEdge   = entry{"remove edge", "移除依赖"}.withArgs()
	HintDetails      = entry{"details", "详情"}.withArgs()
	HintDismiss      = entry{"dismiss", "忽略"}.withArgs()
	HintPreviousNext = entry{"earlier, later", "前后切换"}.withArgs()
	HintFilter       = entry{"filter", "筛选"}.withArgs()
	HintFocus        = entry{"focus", "聚焦"}.withArgs()
	HintCollapseDone = entry{"fold done", "折叠已完成"}.withArgs()
	HintFollowEdge   = entry{"blocker, dependent", "前置、后续任务"}.withArgs()
	HintGoToTask     = entry{"go to the task", "跳转到任务"}.withArgs()
	HintGraph        = entry{"graph", "依赖图"}.withArgs()
	HintJump         = entry{"jump to it", "跳转"}.withArgs()
	HintNewTask      = entry{"new", "新建"}.withArgs()
	HintNote         = entry{"note", "备注"}.withArgs()
	HintOtherTasks   = entry{"other tasks", "其他任务"}.withArgs()
	HintOwner        = entry{"owner", "负责人"}.withArgs()
	HintPause        = entry{"pause", "暂停"}.withArgs()
	HintRestore      = entry{"restore it", "恢复"}.withArgs()
	HintScroll       = entry{"scroll", "滚动"}.withArgs()
	HintSpeed        = entry{"speed", "速度"}.withArgs()
	HintStatus       = entry{"status", "状态"}.withArgs()
	HintStep         = entry{"step", "单步"}.withArgs()
	HintUnblock      = entry{"unblock", "移除依赖"}.withArgs()
	HintNavigate     = entry{"move", "移动"}.withArgs()
	HintZoom         = entry{"zoom", "缩放"}.withArgs()
)

func HintMarkedCount(count int) Message {
	return entry{"%d marked", "已标记 %d 项"}.withArgs(count)
}

func HintClearFilter(query string) Message { return entry{"clear /%s", "清除 /%s"}.withArgs(query) }

// Reasons why a key binding is disabled, followed by the results of the copy action.
var (
	ErrNoTaskSelected         = entry{"no task is selected", "未选中任务"}.withArgs()
	ErrTaskFileRemoved        = entry{"its file has been removed; U restores it", "其文件已被删除；按 U 恢复"}.withArgs()
	ErrReplayOnly             = entry{"available only in a replay", "仅在回放中可用"}.withArgs()
	ErrUnavailableInReplay    = entry{"not available in a replay", "回放中不可用"}.withArgs()
	ErrUnavailableInView      = entry{"not available in this view", "当前视图中不可用"}.withArgs()
	ErrMarkingUnavailable     = entry{"mark tasks on the board or in the graph", "请在看板或依赖图中标记任务"}.withArgs()
	ErrSelectionHasNoQuestion = entry{"this task has no open question", "该任务没有待答复的提问"}.withArgs()
	ErrDependentFileRemoved   = entry{"that task's file has been removed", "该任务的文件已被删除"}.withArgs()
)

func CopiedToClipboard(tasks Message) Message {
	return entry{"copied %s", "已复制 %s"}.withArgs(tasks)
}

func CopiedToTmuxBuffer(tasks Message) Message {
	return entry{"%s is in tmux's buffer, and in the clipboard if the terminal allows it", "%s 已存入 tmux 缓冲区；终端允许时也会写入剪贴板"}.withArgs(tasks)
}

func CopyRequestSentToTerminal(tasks Message) Message {
	return entry{"asked the terminal to copy %s; not every terminal does", "已请求终端复制 %s；并非所有终端都支持"}.withArgs(tasks)
}

// Errors of the board's undo and redo actions.
var (
	ErrUndoStackEmpty = entry{"nothing to undo", "没有可撤销的修改"}.withArgs()
	ErrRedoStackEmpty = entry{"nothing to redo", "没有可重做的修改"}.withArgs()
)

func ErrUndoFailed(cause error) Message {
	return entry{"cannot undo: %s", "无法撤销：%s"}.withArgs(cause)
}

func ErrRedoFailed(cause error) Message {
	return entry{"cannot redo: %s", "无法重做：%s"}.withArgs(cause)
}
