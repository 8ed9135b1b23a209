package i18n

import "time"

// HoldCommandHelp is the help text of the hold command.
var HoldCommandHelp = CommandHelp{
	Short: entry{"Put tasks on hold, so that no agent can claim them", "暂缓任务，解除之前不让任何智能体认领"}.withArgs(),
	Long: entry{
		`Put tasks on hold, so that no agent can claim them. A task in progress is first released
from its agent. resume restores each task's owner.`,
		`暂缓任务，解除之前不让任何智能体认领。进行中的任务会先被释放。
resume 会恢复任务原来的负责人。`,
	}.withArgs(),
}

// ResumeCommandHelp is the help text of the resume command.
var ResumeCommandHelp = CommandHelp{
	Short: entry{"Resume tasks that are on hold", "解除暂缓"}.withArgs(),
}

// SayCommandHelp is the help text of the say command.
var SayCommandHelp = CommandHelp{
	Short: entry{"Send a message to an agent", "向智能体发送消息"}.withArgs(),
}

// Flag usage and usage errors of the hold, resume and say commands.
var (
	HoldAllFlag          = entry{"pause the plan; tasks in progress continue", "暂停整个计划，进行中的任务照常完成"}.withArgs()
	ResumeAllFlag        = entry{"resume all tasks on hold", "解除全部暂缓"}.withArgs()
	SayAllFlag           = entry{"send it to every teammate", "发给所有队友"}.withArgs()
	ErrIDsOrAllRequired  = entry{"give either task ids or --all", "请指定任务编号或 --all，二者取其一"}.withArgs()
	ErrNameOrAllRequired = entry{
		"give either NAME or --all, and then the text in quotes",
		"请指定 NAME 或 --all（二者取其一），再写上加引号的消息",
	}.withArgs()
)

// TeamCommandHelp is the help text of the team command.
var TeamCommandHelp = CommandHelp{
	Short: entry{"Show each agent's state and the messages sent to it", "显示各智能体的状态及发给它们的消息"}.withArgs(),
	Long: entry{
		`Show each agent's state: working (with its task and elapsed time), idle or gone. Then show
the state of each message from taskboard: queued, sent or read. States come from the
team's roster or, without one, from the tasks and the history.`,
		`显示每个智能体的状态：工作中（含任务和用时）、空闲或已离开。随后列出 taskboard
发给它们的消息：待发送、已发送或已读。有团队名单时以名单为准，否则根据任务和历史记录推断。`,
	}.withArgs(),
}

// Output of the team command.
var (
	TeamNoAgents        = entry{"no agents found", "未发现智能体"}.withArgs()
	TeamMessagesHeading = entry{"Messages", "消息"}.withArgs()
)

// TeamCurrentTask describes an agent's in-progress task and its elapsed time.
func TeamCurrentTask(id, subject string, elapsed time.Duration) Message {
	return entry{"%s %s, for %s", "%s %s，已用时 %s"}.withArgs(TaskID(id), subject, FormatAge(elapsed))
}

// TeamLastActive shows the idle time of an agent that has no in-progress task.
func TeamLastActive(idleDuration time.Duration) Message {
	return entry{"last active %s ago", "%s前有过活动"}.withArgs(FormatAge(idleDuration))
}

// FileFormatPromptOption is one numbered option of the file format prompt shown before a project's first task is
// created.
func FileFormatPromptOption(number int, name string, example Message) Message {
	return entry{"  %d  %-10s %s", "  %d  %-10s %s"}.withArgs(number, name, example)
}

// FileFormatPromptInput is the input line of the file format prompt.
func FileFormatPromptInput(defaultName string) Message {
	return entry{"Number or name [%s]: ", "请输入序号或名称 [%s]："}.withArgs(defaultName)
}

// ErrNoFormatSelected reports that input ended before a file format was selected.
var ErrNoFormatSelected = entry{"no task was added; select a format with --family", "未添加任务；请用 --family 指定格式"}.withArgs()

// WarnFormatInferred reports the format chosen in non-interactive use, when marker files exclude the default format and
// match several others.
func WarnFormatInferred(name string) Message {
	return entry{
		"using the %s format, detected from the agents' directories; override it with --family",
		"根据智能体留下的目录，按 %s 格式写入；可用 --family 指定其他格式",
	}.withArgs(name)
}
