package i18n

// Example file names of each format, with the programs that write it.
var (
	ExampleNumbered   = entry{"task_7.json: most agents", "task_7.json：大多数智能体"}.withArgs()
	ExampleTimestamp  = Verbatim("task_1783745267_5084.json")
	ExampleHex        = Verbatim("task_0995f56f.json")
	ExampleClaudeList = entry{"7.json: Claude Code", "7.json：Claude Code"}.withArgs()
	ExampleQwen       = entry{"7.json: Qwen Code", "7.json：Qwen Code"}.withArgs()
)

func ErrUnknownFormat(input string, names []string) Message {
	lastIndex := len(names) - 1
	leadingNames := List{Names: names[:lastIndex]}.toMessages()
	return entry{"%q is not a task file format; use %s or %s", "“%s”不是已知的格式；请使用 %s 或 %s"}.withArgs(input, JoinItems(leadingNames...), names[lastIndex])
}

func ErrUnknownEncoding(input string) Message {
	return entry{
		"%q is not a known encoding; try utf-8, gbk, big5, shift_jis or windows-1252",
		"“%s”不是已知的编码；可以试试 utf-8、gbk、big5、shift_jis 或 windows-1252",
	}.withArgs(input)
}

func ErrInvalidTaskFileName(name string) Message {
	return entry{"%q is not a valid task file name", "“%s”不能用作任务文件名"}.withArgs(name)
}

func WarnDescendingIDs(firstID string) Message {
	return entry{
		"ids count down from %s, because a running agent would overwrite a task with the next higher id",
		"编号从 %s 起递减，因为运行中的智能体会覆盖下一个递增编号的任务",
	}.withArgs(firstID)
}

func ErrNotDirectory(path string) Message {
	return entry{"%s is a file, not a task directory", "%s 是文件，不是任务目录"}.withArgs(path)
}

func ErrInvalidListName(name string) Message {
	return entry{"%q is not a valid list name", "“%s”不是有效的列表名"}.withArgs(name)
}

// Errors for operations that a format does not support, and the messages of --status-word.
var (
	ErrGeminiOwnerUnsupported = entry{
		"Gemini CLI's tasks have no owner, so they cannot be assigned, claimed or held",
		"Gemini CLI 的任务没有负责人，因此无法指派、认领或暂缓",
	}.withArgs()
	ErrOpenAgentTeamReadOnly = entry{
		"this plan is read-only: oh-my-openagent's teams change a status without a lock, and only forward",
		"此计划为只读：oh-my-openagent 的团队修改状态时不加锁，且状态只能前进",
	}.withArgs()
	ErrSingleFilePlanReadOnly = entry{
		"this plan is read-only: its program rewrites the whole file, and an edit from outside could be lost",
		"此计划为只读：它的程序会重写整个文件，外部的修改可能丢失",
	}.withArgs()
	ErrStatusWordSyntax = entry{
		"use STATUS=WORD, where STATUS is pending, in_progress or completed",
		"请写成 STATUS=WORD，其中 STATUS 为 pending、in_progress 或 completed",
	}.withArgs()
	StatusWordFlag = entry{
		"save the value that agents write for a status that no file uses yet, as `STATUS=WORD`",
		"保存智能体为某个状态写入的值（文件中尚未出现时），写作 `STATUS=WORD`",
	}.withArgs()
)

func ErrLeasedPlanReadOnly(program string) Message {
	return entry{
		"this plan is read-only: taskboard cannot update %s's leases, versions and event log",
		"此计划为只读：taskboard 无法同步更新 %s 的租约、版本号和事件日志",
	}.withArgs(program)
}

func ErrGeminiParentHasChild(parent, child string) Message {
	return entry{
		"%s is the parent of %s, and Gemini CLI cannot update an orphaned task; delete the child first",
		"%s 是 %s 的父任务，删除后 Gemini CLI 将无法更新后者；请先删除后者",
	}.withArgs(TaskID(parent), TaskID(child))
}

func ParentNotStarted(parent string) Message {
	return entry{"its parent, %s, is not in progress", "父任务 %s 不在进行中"}.withArgs(TaskID(parent))
}

func ErrStatusWordConflict(word string, status Message) Message {
	return entry{"%q already means %s", "“%s”已表示%s"}.withArgs(word, status)
}

// Notices about plan discovery.

func UsingProgramPlan(program, path string) Message {
	return entry{"using the plan of %s at %s", "正在使用 %s 的计划：%s"}.withArgs(program, path)
}

func UsingMainWorktreePlan(path string) Message {
	return entry{"using the main worktree's plan at %s", "正在使用主工作树的计划：%s"}.withArgs(path)
}

func UsingTaskDirectory(path string) Message {
	return entry{"using the tasks in %s", "正在使用 %s 中的任务"}.withArgs(path)
}

func ErrMultiplePlans(paths List) Message {
	return entry{"found several plans; select one with --dir: %s", "这里有多个计划；请用 --dir 指定一个：%s"}.withArgs(paths)
}

func ProgramPlanIgnored(taskDir, program, path string) Message {
	return entry{
		"new tasks go in %s, not in the plan of %s; to use that, give --dir %s",
		"新任务将写入 %s，而不是 %s 的计划；要使用后者，请加上 --dir %s",
	}.withArgs(taskDir, program, path)
}

// The plan selection prompt prints PlanPromptHeading, one PlanPromptOption per plan, then PlanPromptInput.
var (
	PlanPromptHeading = entry{"This project has several plans:", "此项目有多个计划："}.withArgs()
	PlanPromptInput   = entry{"Open which? [1] ", "打开哪一个？[1] "}.withArgs()
)

func PlanPromptOption(number int, title string, age Message, path string) Message {
	return entry{"%d. %s, %s ago: %s", "%d. %s，%s前：%s"}.withArgs(number, title, age, path)
}
