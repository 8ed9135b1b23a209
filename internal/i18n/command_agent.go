package i18n

// ClaimCommandHelp is the help text of the claim command.
var ClaimCommandHelp = CommandHelp{
	Short: entry{"Claim the next ready task, and print its id", "认领下一个就绪任务并输出其编号"}.withArgs(),
	Long: entry{
		`Claim a ready task that is unassigned or assigned to NAME, start it, and print its id.
Concurrent claims never get the same task. Tasks assigned to NAME come first, then the
highest priority, then the most dependents, then the lowest id.

The exit status is 3 when there is nothing to claim; with --wait, when no unfinished
task is left or the timeout expires.`,
		`认领一个没有负责人或已指派给 NAME 的就绪任务，将其设为进行中并输出编号。多个进程
同时认领时，每个任务只会被其中一个得到。先选指派给 NAME 的任务，其次是优先级最高的、
解锁任务最多的、编号最小的。

没有可认领的任务时，退出状态为 3；使用 --wait 时，则在所有任务都已结束或等待超时后
以状态 3 退出。`,
	}.withArgs(),
}

// Flag usage of the claim command.
var (
	ClaimAsFlag      = entry{"the agent `NAME` that claims the task; a connected agent has one", "认领任务的智能体 `NAME`；已连接的智能体可省略"}.withArgs()
	ClaimResumeFlag  = entry{"return the task that NAME has in progress, if any; use after a restart", "优先接回 NAME 正在处理的任务，适用于重启之后"}.withArgs()
	ClaimWaitFlag    = entry{"wait until a task is ready", "一直等到有任务可认领"}.withArgs()
	ClaimTimeoutFlag = entry{
		"wait for at most `D`, such as 30s; 0 is the same as omitting the flag",
		"等待，但不超过 `D`（如 30s）；0 等同于未指定",
	}.withArgs()
	ClaimJSONFlag = entry{"print the task as a JSON object", "以 JSON 对象输出任务"}.withArgs()
)

// ErrClaimTimeout reports that no task became claimable within timeout.
func ErrClaimTimeout(timeout string) Message {
	return entry{"timed out after %s with nothing to claim", "等待 %s 后超时，没有可认领的任务"}.withArgs(timeout)
}

// AskCommandHelp is the help text of the ask command.
var AskCommandHelp = CommandHelp{
	Short: entry{"Ask the user a question about a task", "向用户提问"}.withArgs(),
	Long: entry{
		`Ask the user a question about a task. It appears under Needs you and in doctor.

--wait prints the answer when it arrives. It exits with status 1 if the task is finished or
reassigned first, and 3 on timeout. Repeating the latest question does not duplicate it:
the command resumes waiting, or prints the answer if there is one.`,
		`向用户提问。提问会出现在看板的“需要处理”和 doctor 中。

--wait 会等到答复并将其输出。若任务在此之前已结束或被收回，退出状态为 1；若等待超时，
则为 3。重复最近一次提问不会新增记录，只会继续等待，或输出已收到的答复。`,
	}.withArgs(),
}

// Flag usage of the ask command.
var (
	AskAsFlag   = entry{"the agent `NAME` that asks; a connected agent has one", "提问的智能体 `NAME`；已连接的智能体可省略"}.withArgs()
	AskWaitFlag = entry{"wait for the answer, and print it", "等待答复并将其输出"}.withArgs()
)

// ErrAskTimeout reports that no answer arrived within timeout.
func ErrAskTimeout(timeout string) Message {
	return entry{"timed out after %s with no answer; repeat the command to keep waiting", "等待 %s 后超时，尚无答复；重复同一提问可继续等待"}.withArgs(timeout)
}

// QuestionAlreadyAnswered reports that a repeated question on task already has an answer.
func QuestionAlreadyAnswered(task string) Message {
	return entry{"that question on %s has been answered; reword it to ask again", "%s 的这个提问已有答复；如要重新提问，请换一种说法"}.withArgs(TaskID(task))
}

// ErrTaskChangedBeforeAnswer ends a wait for an answer. explanation describes the task's current state.
func ErrTaskChangedBeforeAnswer(task string, explanation Message) Message {
	return entry{"%s changed before an answer came. %s", "%s 在收到答复之前发生了变化。%s"}.withArgs(TaskID(task), explanation)
}

// WaitCommandHelp is the help text of the wait command.
var WaitCommandHelp = CommandHelp{
	Short: entry{"Wait until the given tasks, or all tasks, are completed", "等待指定的或全部任务完成"}.withArgs(),
	Long: entry{
		`Wait until the given tasks, or all tasks, are completed. A completed task still counts after
its file is deleted. The exit status is 1 if a task is cancelled, missing or unreadable, or
if it or one of its dependencies has failed. It is 3 on timeout.`,
		`等待指定的或全部任务完成。已完成的任务即使文件被删除，仍算作已完成。若有任务被取消、
不存在、无法读取，或者它或它的前置任务已失败，退出状态为 1；若等待超时，则为 3。`,
	}.withArgs(),
}

// WaitTimeoutFlag is the usage of wait's --timeout.
var WaitTimeoutFlag = entry{"time out after `D`, such as 10m", "等待 `D`（如 10m）后超时"}.withArgs()

// ErrWaitTimeout lists the tasks that are still unfinished after timeout.
func ErrWaitTimeout(timeout string, unfinished List) Message {
	return entry{"timed out after %s, still waiting for %s", "等待 %s 后超时，%s 仍未完成"}.withArgs(timeout, unfinished)
}

// ErrAwaitedTaskDeleted reports that the task's file was deleted and not recreated.
func ErrAwaitedTaskDeleted(id string) Message {
	return entry{"%s was deleted before it was completed", "%s 在完成之前被删除了"}.withArgs(TaskID(id))
}

// ErrAwaitedTaskReplaced reports that id now identifies a different task.
func ErrAwaitedTaskReplaced(id, expectedSubject, actualSubject string) Message {
	return entry{"%s is now another task: %q was replaced by %q before it was completed", "%s 已是另一个任务：“%s”在完成之前被“%s”取代了"}.withArgs(TaskID(id), expectedSubject, actualSubject)
}

// ErrAwaitedTaskTerminated reports that the task reached a terminal status other than completed.
func ErrAwaitedTaskTerminated(id string, status Message) Message {
	return entry{"%s is %s, and will never be completed", "%s 的状态是%s，不会再完成"}.withArgs(TaskID(id), status)
}

// MCPCommandHelp is the help text of the mcp command.
var MCPCommandHelp = CommandHelp{
	Short: entry{"Serve the task tools to an agent over stdio", "通过标准输入输出向智能体提供任务工具"}.withArgs(),
	Long: entry{
		`Serve the task tools to an agent over stdio, by the Model Context Protocol.
State is on disk only, so several servers can share one directory.`,
		`按模型上下文协议（MCP），通过标准输入输出向智能体提供任务工具。
状态只保存在磁盘上，因此多个服务进程可以共用一个目录。`,
	}.withArgs(),
}

// ErrMCPSessionIO wraps cause, a read or write error of the MCP session.
func ErrMCPSessionIO(cause error) Message {
	return entry{"the MCP connection failed: %s", "MCP 会话中断：%s"}.withArgs(cause)
}
