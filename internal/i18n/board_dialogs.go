package i18n

// Messages of the board's dialogs.

// Key hints in dialogs.
var (
	DialogHintAdd           = entry{"add", "添加"}.withArgs()
	DialogHintAddOrRemove   = entry{"add or remove", "添加或移除"}.withArgs()
	DialogHintCancel        = entry{"cancel", "取消"}.withArgs()
	DialogHintSelect        = entry{"choose", "选择"}.withArgs()
	DialogHintRemoveBlocker = entry{"remove", "移除"}.withArgs()
	DialogHintGoTo          = entry{"go", "跳转"}.withArgs()
	DialogHintKeepUnchanged = entry{"keep it", "保持不变"}.withArgs()
	DialogHintNext          = entry{"next", "下一项"}.withArgs()
	DialogHintOpen          = entry{"open", "打开"}.withArgs()
	DialogHintRestore       = entry{"restore", "恢复"}.withArgs()
	DialogHintSet           = entry{"set", "设置"}.withArgs()
	DialogHintCompleteTask  = entry{"complete it", "仍然完成"}.withArgs()
	DialogHintCancelTask    = entry{"cancel it", "取消任务"}.withArgs()
	DialogHintDeleteTask    = entry{"delete it", "删除任务"}.withArgs()
	DialogHintFailTask      = entry{"fail it", "标为失败"}.withArgs()
	DialogHintRun           = entry{"run", "执行"}.withArgs()
	DialogHintSend          = entry{"send", "发送"}.withArgs()
	DialogHintStartTask     = entry{"start it", "仍然开始"}.withArgs()
)

// Titles, placeholders and validation errors of prompts and pickers.
var (
	PickerNoMatch            = entry{"Nothing matches.", "没有匹配项。"}.withArgs()
	TitleGoTo                = entry{"Go to", "跳转到"}.withArgs()
	PlaceholderFilter        = entry{"words  @owner  is:ready  is:blocked", "关键词  @负责人  is:ready  is:blocked"}.withArgs()
	TitleReleaseByOwner      = entry{"Release all tasks of", "释放谁名下的任务？"}.withArgs()
	PlaceholderName          = entry{"a name", "名字"}.withArgs()
	PlaceholderOptionalOwner = entry{"a name; empty for no owner", "名字；留空表示无负责人"}.withArgs()
	PlaceholderTaskSearch    = entry{"an id or a few letters", "编号或标题中的几个字"}.withArgs()
	LabelRemove              = entry{"remove", "移除"}.withArgs()
	PlaceholderNote          = entry{"agents read it in the description", "智能体会在描述中读到"}.withArgs()
	PlaceholderLimits        = entry{"30m, or 30m 2 for two retries; empty for none", "30m；30m 2 表示重试两次；留空表示不限"}.withArgs()
	ErrTooManyLimitValues    = entry{"give a timeout and a number of retries, as in 30m 2", "请输入时限和重试次数，例如 30m 2"}.withArgs()
	TitleRestoreTask         = entry{"Restore a deleted task", "恢复已删除的任务"}.withArgs()
	ErrNothingToRestore      = entry{"no deleted task to restore", "没有可恢复的任务"}.withArgs()
	TitleSelectFormat        = entry{"How does your agent name task files?", "你的智能体如何命名任务文件？"}.withArgs()
	StatusWordExplanation    = entry{"No task file has this status yet, and an unknown value may crash the agents. Your answer is saved.", "还没有任务文件用过这个状态，写入未知的值可能使智能体崩溃。你的回答会被保存。"}.withArgs()
	PlaceholderStatusWord    = entry{"exactly as they write it", "与文件中的写法完全一致"}.withArgs()
	ErrStatusWordRequired    = entry{"type the status value, or press esc to cancel", "请输入状态值，或按 esc 取消"}.withArgs()
	LabelLikelyFormat        = entry{"likely", "较可能"}.withArgs()
	TitleActionPalette       = entry{"Actions", "操作"}.withArgs()
	PlaceholderActionSearch  = entry{"a few letters of any action", "输入操作名称中的几个字"}.withArgs()
	TitleSelectRecipient     = entry{"Message to", "发消息给"}.withArgs()
	LabelAllTeammates        = entry{"all teammates", "全体队友"}.withArgs()
	ErrNameRequired          = entry{"give a name, or pick one with tab", "请输入名字，或按 tab 选择"}.withArgs()
	TitleBroadcast           = entry{"Message to all teammates", "给全体队友发消息"}.withArgs()
	PlaceholderMessage       = entry{"sent to the inbox unchanged", "内容会原样送入收件箱"}.withArgs()
	PlaceholderFailureReason = entry{"the reason, which the next attempt reads", "失败原因，重试时可以读到"}.withArgs()
	PlaceholderAnswer        = entry{"your answer", "你的答复"}.withArgs()
	ErrQuestionChanged       = entry{"the question changed; press esc, then Q to see it", "提问已经变了；按 esc 后再按 Q 查看"}.withArgs()
	OptionReconnect          = entry{"and reconnect dependents", "并把前置任务转给后续任务"}.withArgs()
	OptionWithDependents     = entry{"and all its dependents", "连同所有后续任务"}.withArgs()
)

func PickerMatchCount(count int) Message { return entry{"%d found", "找到 %d 个"}.withArgs(count) }

func ConfirmDelete(task Message) Message { return entry{"Delete %s?", "删除 %s？"}.withArgs(task) }

func ConfirmForceStart(blockedErr error) Message {
	return entry{"%s. Start it anyway?", "%s。仍要开始吗？"}.withArgs(blockedErr)
}

func ConfirmForceComplete(blockedErr error) Message {
	return entry{"%s. Complete it anyway?", "%s。仍要完成吗？"}.withArgs(blockedErr)
}

func ConfirmCancelTasks(tasks Message) Message {
	return entry{"Cancel %s?", "取消 %s？"}.withArgs(tasks)
}

func EffectUnblocksTasks(tasks List) Message {
	return entry{"%s can start at once", "%s 将立即就绪"}.withArgs(tasks)
}

func EffectPermanentlyBlocksTasks(tasks List) Message {
	return entry{"%s can never start", "%s 将一直受阻"}.withArgs(tasks)
}

func EffectTasksStayBlocked(tasks List) Message {
	return entry{"%s %s for other tasks", "%[1]s 继续等待其他任务"}.withArgs(tasks, pluralize(tasks.Len(), "waits", "wait"))
}

func EffectAffectedTasks(tasks List) Message {
	return entry{"it affects %s", "会影响 %s"}.withArgs(tasks)
}

func EffectCascadesToDependents(tasks List) Message {
	return entry{"%s %s too", "还包括 %[1]s"}.withArgs(tasks, pluralize(tasks.Len(), "goes", "go"))
}

func TitleFailTasks(tasks Message) Message {
	return entry{"Fail %s", "将 %s 标为失败"}.withArgs(tasks)
}

func TitleAnswerQuestion(asker, task string) Message {
	return entry{"%s asks, on %s", "%s 就 %s 提问"}.withArgs(asker, task)
}

func TitleSendMessage(name string) Message {
	return entry{"Message to %s", "给 %s 发消息"}.withArgs(name)
}

func TitleAssign(task Message) Message { return entry{"Assign %s", "指派 %s"}.withArgs(task) }

func LabelUnfinishedCount(count int) Message {
	return entry{"%d unfinished", "%d 个未完成"}.withArgs(count)
}

func TitleBlockers(task Message) Message {
	return entry{"Blockers of %s", "%s 的前置任务"}.withArgs(task)
}

func TitleRemoveBlocker(task string) Message {
	return entry{"Remove a blocker of %s", "移除 %s 的前置任务"}.withArgs(task)
}

func WarnCreatesCycle(cycle Message) Message {
	return entry{"That would create a cycle: %s", "这会形成循环依赖：%s"}.withArgs(cycle)
}

func TitleAddNote(task Message) Message {
	return entry{"Note on %s", "为 %s 添加备注"}.withArgs(task)
}

func TitleLimits(task Message) Message {
	return entry{"Timeout and retries of %s", "%s 的时限与重试"}.withArgs(task)
}

func ErrInvalidRetryCount(input string) Message {
	return entry{"%q is not a number of retries", "“%s”不是有效的重试次数"}.withArgs(input)
}

func TitlePriority(task Message) Message {
	return entry{"Priority of %s", "%s 的优先级"}.withArgs(task)
}

func TitleStatusWord(status Message) Message {
	return entry{"Status value for %s", "“%s”对应的状态值"}.withArgs(status)
}

// Labels and messages of the task form.
var (
	FormTitleNew            = entry{"New task", "新建任务"}.withArgs()
	FormBlockers            = entry{"waits for", "前置任务"}.withArgs()
	FormDependents          = entry{"blocks", "后续任务"}.withArgs()
	FormHold                = entry{"hold", "暂缓"}.withArgs()
	FormPlaceholderIDs      = entry{"ids", "编号"}.withArgs()
	FormPlaceholderOwner    = entry{"anyone", "不限"}.withArgs()
	FormHoldDescription     = entry{"no agent can claim it yet", "智能体暂时不会认领"}.withArgs()
	FormSave                = entry{"save", "保存"}.withArgs()
	FormNotSaved            = entry{"not saved", "未保存"}.withArgs()
	FormDraftRetained       = entry{"press the same key to restore your text", "再按同一个键可找回输入的内容"}.withArgs()
	FormDescriptionReadOnly = entry{"This description is long, or has tabs or control characters; ctrl+o edits it in $EDITOR.", "这段描述过长，或含有制表符、控制字符；按 ctrl+o 在 $EDITOR 中修改。"}.withArgs()
	FormPasteTooLong        = entry{"That is too long to paste here; ctrl+o opens $EDITOR.", "内容过长，无法在此粘贴；按 ctrl+o 打开 $EDITOR。"}.withArgs()
)

func FormTitleEdit(task string) Message { return entry{"Edit %s", "修改 %s"}.withArgs(TaskID(task)) }

func FormConfirmOverwrite(rejection error) Message {
	return entry{"%s; save again to replace it", "%s；再次保存即可覆盖"}.withArgs(rejection)
}

// Messages about the external editor.
var (
	EditorName = entry{"$EDITOR", "$EDITOR"}.withArgs()
)

func ErrEditorFileNotRegular(file string) Message {
	return entry{"%s is not a regular file; remove or rename it", "%s 不是普通文件；请删除或重命名"}.withArgs(file)
}

func ErrEditorFailed(cause error) Message {
	return entry{"the editor failed: %s", "编辑器出错：%s"}.withArgs(cause)
}

func ErrEditorDraftRetained(cause error, path string) Message {
	return entry{"%s; your text is in %s", "%s；输入的内容保存在 %s"}.withArgs(cause, path)
}
