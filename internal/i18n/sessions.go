package i18n

// HookCommandHelp is the help text of the hook command.
var HookCommandHelp = CommandHelp{
	Short: entry{"Handle one event from a coding agent's hooks", "处理编程智能体钩子发来的一个事件"}.withArgs(),
	Long: entry{
		`Read one hook event from standard input, record the agent's state, and print the reply:
messages for the model, or the denial of a write after its task was taken away. The hooks
that setup installs run this command. It exits with status 0 after any error.`,
		`从标准输入读取一个钩子事件，记录智能体的状态，并输出回复：发给模型的消息，或在任务被
收回后拒绝写入。setup 安装的钩子会运行此命令。出现任何错误时，退出码都是 0。`,
	}.withArgs(),
}

// HookWaitFlag is the usage of hook's --wait.
var HookWaitFlag = entry{"wait in the background, and wake the idle agent when it has a message", "在后台等待，有消息时唤醒空闲的智能体"}.withArgs()

// Names of states and problems of agents that report through hooks.
var (
	AgentWaiting            = entry{"waiting", "等待中"}.withArgs()
	MessageStateDeferred    = entry{"queued for its next turn", "等待下一轮对话"}.withArgs()
	MessageStateDelivered   = entry{"delivered", "已送达"}.withArgs()
	ProblemKindAgentWaiting = entry{"waiting", "等待确认"}.withArgs()
	ProblemKindAgentIdle    = entry{"idle", "已空闲"}.withArgs()
	ProblemKindSetup        = entry{"set-up", "接入设置"}.withArgs()
)

// ErrClientHasNoHooks reports a client for which taskboard installs no hooks.
func ErrClientHasNoHooks(client string) Message {
	return entry{"taskboard has no hooks for %s", "taskboard 没有适用于 %s 的钩子"}.withArgs(client)
}

// ProblemAgentWaiting reports that the agent name is waiting at a permission prompt or a question. call is the tool and
// its target, or "" if unknown.
func ProblemAgentWaiting(name, call string) Message {
	if call == "" {
		return entry{"%s is waiting for you. Respond in its terminal.", "%s 正在等你确认。请到它的终端中回应。"}.withArgs(name)
	}
	return entry{"%s is waiting for you: %s. Respond in its terminal.", "%s 正在等你确认：%s。请到它的终端中回应。"}.withArgs(name, call)
}

// ProblemAgentIdle reports that the agent name ended its turn while task is in progress.
func ProblemAgentIdle(name, task string) Message {
	return entry{
		"%s ended its turn with %s unfinished. Send it a message, or release the task.",
		"%s 已结束本轮对话，但 %s 尚未完成。请给它发消息，或释放该任务。",
	}.withArgs(name, TaskID(task))
}

// ProblemAgentExited reports that the agent name exited while task is in progress.
func ProblemAgentExited(name, task string) Message {
	return entry{
		"%s exited with %s unfinished. Resume its session, or release the task.",
		"%s 已退出，但 %s 尚未完成。请恢复它的会话，或释放该任务。",
	}.withArgs(name, TaskID(task))
}

// ProblemSetupIncomplete reports that a client's configuration is incomplete. title is its product name, and name is
// its argument to setup.
func ProblemSetupIncomplete(title, name string) Message {
	return entry{
		"The set-up of %s is incomplete, so the board cannot see or steer it. Run `taskboard setup %s`.",
		"%s 的接入设置不完整，看板无法查看或指挥它。请运行 `taskboard setup %s`。",
	}.withArgs(title, name)
}

// ErrTaskTakenFromAgent rejects an agent's start of task, whose claim was revoked or belongs to another session.
func ErrTaskTakenFromAgent(task string) Message {
	return entry{
		"cannot start %s: the user took it from this agent, or another session is working on it; claim another task",
		"无法开始 %s：用户已从该智能体收回此任务，或另一个会话正在处理它；请认领其他任务",
	}.withArgs(TaskID(task))
}

// ErrSessionNotNotified reports that the session file of the agent name could not be updated after an edit, because of
// cause.
func ErrSessionNotNotified(name string, cause error) Message {
	return entry{"%s was not notified: %s", "未能通知 %s：%s"}.withArgs(name, cause)
}

// AgentStartsAfterTurn reports the assignment of task to the agent name during its turn.
func AgentStartsAfterTurn(name, task string) Message {
	return entry{"%s will start %s when its turn ends", "%s 将在本轮对话结束后开始 %s"}.withArgs(name, TaskID(task))
}

// ErrPaneOnOtherServer reports that pane is on the tmux server at socket, in which the board is not running.
func ErrPaneOnOtherServer(socket, pane string) Message {
	return entry{
		"the board is not running in the agent's tmux server; run `tmux -S %s attach -t %s`",
		"看板不在该智能体的 tmux 服务中；请运行 `tmux -S %s attach -t %s`",
	}.withArgs(socket, pane)
}

// ErrPaneSwitchFailed reports that tmux failed with cause after printing output.
func ErrPaneSwitchFailed(output string, cause error) Message {
	return entry{"cannot switch to the agent's pane: %s (%s)", "无法切换到该智能体的窗格：%s（%s）"}.withArgs(output, cause)
}

// ErrRecipientExited rejects a message to the agent name, whose client has exited.
func ErrRecipientExited(name string) Message {
	return entry{"cannot send the message: %s has exited", "无法发送消息：%s 已退出"}.withArgs(name)
}

// WarnAgentExited reports that the agent name was not notified of an edit because it has exited.
func WarnAgentExited(name string) Message {
	return entry{"%s was not notified: it has exited", "未能通知 %s：它已退出"}.withArgs(name)
}

// MessageQueuedForToolResult reports that a message is queued for the next tool result of the agent name.
func MessageQueuedForToolResult(name string) Message {
	return entry{"queued for %s, which gets it with its next tool result", "已排队，%s 将随下一个工具结果收到"}.withArgs(name)
}

// MessageWaitsForNextTurn reports that a message is deferred because the agent name is idle and cannot be woken.
func MessageWaitsForNextTurn(name string) Message {
	return entry{"%s is idle and cannot be woken; the message waits for its next turn", "%s 处于空闲且无法唤醒；消息将等到它的下一轮对话"}.withArgs(name)
}

// MessageWaitsForResume reports that a message to the idle agent name is deferred because the plan is paused.
func MessageWaitsForResume(name string) Message {
	return entry{"the plan is paused, so %s is not woken; the message waits for its next turn", "计划已暂停，因此不会唤醒 %s；消息将等到它的下一轮对话"}.withArgs(name)
}

// AgentWoken reports that a message wakes the idle agent name.
func AgentWoken(name string) Message {
	return entry{"waking %s", "正在唤醒 %s"}.withArgs(name)
}

// AgentWritesDenied reports that the writes of the agent name are denied because its claim was revoked.
func AgentWritesDenied(name string) Message {
	return entry{"stopping %s: its next write or command is denied", "正在停止 %s：它的下一次写入或命令将被拒绝"}.withArgs(name)
}

// ErrUndoByAgent rejects the undo command in an agent's shell.
var ErrUndoByAgent = entry{"undo reverts the user's edits, so an agent cannot run it", "undo 会撤销用户的修改，因此智能体不能运行它"}.withArgs()

// Board labels and errors for agents that report through hooks.
var (
	KeyFocusTerminal     = entry{"go to the agent's tmux pane", "切换到智能体的 tmux 窗格"}.withArgs()
	HintFocusTerminal    = entry{"go to its terminal", "切换到其终端"}.withArgs()
	KeyConnectClients    = entry{"connect coding agents", "接入编程智能体"}.withArgs()
	DetailsAgentActivity = entry{"Now", "当前"}.withArgs()
	DetailsWrittenFiles  = entry{"Files", "文件"}.withArgs()
	EmptyHintConnect     = entry{
		"Press C to connect the coding agents on PATH to this project. It adds taskboard's tools and hooks to their project settings.",
		"按 C 将 PATH 中的编程智能体接入本项目，即把 taskboard 的工具和钩子加入它们的项目设置。",
	}.withArgs()
	ErrTaskHasNoAgent = entry{"no connected agent is running the selected task", "没有已接入的智能体在处理所选任务"}.withArgs()
	ErrNoRecipient    = entry{
		"no agent can receive a message: run `taskboard setup`, and then start one",
		"没有可接收消息的智能体：请先运行 `taskboard setup`，再启动智能体",
	}.withArgs()
)

// ClientsConnected reports that the board has configured the clients in titles. nextSteps lists the remaining manual
// steps.
func ClientsConnected(titles []string, nextSteps []Message) Message {
	return entry{
		"Connected %s. Only taskboard's tools were allowed to run without a prompt; `taskboard setup --remove` reverts this. Next, %s.",
		"已接入 %s。仅允许 taskboard 的工具无需确认即可运行；`taskboard setup --remove` 可撤销。接下来，%s。",
	}.withArgs(List{Names: titles}, entry{"; ", "；"}.joinMessages(nextSteps))
}

// ErrPaneUnknown reports that the tmux pane of the agent name is unknown.
func ErrPaneUnknown(name string) Message {
	return entry{"%s is not running in a known tmux pane", "%s 不在已知的 tmux 窗格中运行"}.withArgs(name)
}

// ErrUnreachableAgent reports that the agent name cannot receive a message.
func ErrUnreachableAgent(name string) Message {
	return entry{"%s cannot receive a message: it has exited, or has no hooks or inbox", "%s 无法接收消息：它已退出，或没有钩子和收件箱"}.withArgs(name)
}

// WarnNoteNotDeliverable warns, before a note is entered, that the agents in names cannot be notified of it.
func WarnNoteNotDeliverable(names List) Message {
	return entry{
		"%s will not be notified (exited, or no hooks or inbox). The note is only saved in the task.",
		"无法通知 %s（已退出，或没有钩子和收件箱）。备注只会保存在任务中。",
	}.withArgs(names)
}

// WarnFileShared is the suffix of a file name. It lists tasks, the other running tasks that have written the file.
func WarnFileShared(tasks List) Message {
	return entry{"also changed by %s", "%s 也修改了它"}.withArgs(tasks)
}

// StepProgress is the suffix of a truncated list of an agent's steps: finishedCount of totalCount.
func StepProgress(finishedCount, totalCount int) Message {
	return entry{"  %d/%d", "  %d/%d"}.withArgs(finishedCount, totalCount)
}
