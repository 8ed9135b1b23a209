package i18n

import "time"

// Agent states, message delivery states and notification results.
var (
	AgentWorking = entry{"working", "工作中"}.withArgs()
	AgentIdle    = entry{"idle", "空闲"}.withArgs()
	AgentGone    = entry{"gone", "已离开"}.withArgs()

	MessageStateQueued = entry{"queued", "待发送"}.withArgs()
	MessageStateSent   = entry{"sent", "已发送"}.withArgs()
	MessageStateRead   = entry{"read", "已读"}.withArgs()

	WarnNoInboxes   = entry{"no agent was notified: these agents have no supported inbox", "未通知任何智能体：它们没有受支持的收件箱"}.withArgs()
	WarnNoTeammates = entry{"no agent was notified: there are no active teammates", "未通知任何智能体：当前没有活跃的队友"}.withArgs()

	DescriptionQueued = entry{"the description will be sent to the agent that starts the task", "任务开始时，会把描述发给认领者"}.withArgs()
	DeliveryQueued    = entry{
		"message queued; to send it when due, keep a board open or run taskboard doctor --fix",
		"消息已排队；保持看板打开或运行 taskboard doctor --fix，即可在条件满足时发送",
	}.withArgs()
)

func MessageSummaryStart(task string) Message {
	return entry{"start %s", "开始 %s"}.withArgs(TaskID(task))
}

func MessageSummaryStop(task string) Message {
	return entry{"stop work on %s", "停止处理 %s"}.withArgs(TaskID(task))
}

func MessageSummaryTaskUpdate(task string) Message {
	return entry{"a note on %s", "关于 %s 的备注"}.withArgs(TaskID(task))
}

func AgentNotified(name string) Message { return entry{"notified %s", "已通知 %s"}.withArgs(name) }

func WarnAgentHasNoInbox(name string) Message {
	return entry{"%s was not notified: it has no supported inbox", "未能通知 %s：它没有受支持的收件箱"}.withArgs(name)
}

func WarnAgentGone(name string) Message {
	return entry{"%s appears inactive; this takes effect when it returns", "%s 似乎已离开，要等它回来才会生效"}.withArgs(name)
}

func AgentNotifiedToStop(name string) Message {
	return entry{"notified %s to stop", "已通知 %s 停止"}.withArgs(name)
}

func AgentNotifiedToStart(name, task string) Message {
	return entry{"notified %s to start %s", "已通知 %s 开始 %s"}.withArgs(name, TaskID(task))
}

func AgentNotifiedToClaim(name, task string) Message {
	return entry{"notified %s to claim %s; another idle teammate may claim it first", "已通知 %s 认领 %s；其他空闲的队友可能抢先"}.withArgs(name, TaskID(task))
}

func AgentStartsOnInboxRead(name, task string) Message {
	return entry{"if %s is a teammate, it starts %s on reading its inbox", "如果 %s 是队友，读到消息后就会开始 %s"}.withArgs(name, TaskID(task))
}

func AgentStartsWhenReady(name, task string) Message {
	return entry{"if %s is a teammate, it starts %s once that is ready", "如果 %s 是队友，%s 就绪后它就会开始"}.withArgs(name, TaskID(task))
}

func AgentStartsWhenIdle(name, task string) Message {
	return entry{"%s will start %s when the task is ready and the agent is idle", "等 %[2]s 就绪且 %[1]s 空闲时，它就会开始"}.withArgs(name, TaskID(task))
}

func TaskIDReplaced(owner, task, successor string) Message {
	return entry{"%s stops work only on a completed task, so %s was closed and replaced by %s", "%s 只在任务完成后才停止处理，因此已关闭 %s，由 %s 接替"}.withArgs(owner, TaskID(task), TaskID(successor))
}

func ErrOwnerMustBeRetained(task, owner string) Message {
	return entry{"%s must stay assigned to %s, or that agent could never claim another task", "%s 必须保留负责人 %s，否则该智能体将无法再认领其他任务"}.withArgs(TaskID(task), owner)
}

func WarnTeammateIdleTimeout(idleTimeout time.Duration) Message {
	return entry{"idle teammates quit after %d s", "空闲的队友会在 %d 秒后退出"}.withArgs(int(idleTimeout.Seconds()))
}

func WarnUnknownTeammate(name string, activeTeammates List) Message {
	if activeTeammates.Len() == 0 {
		return entry{"%s was not notified: no teammate has that name", "未能通知 %s：没有这个队友"}.withArgs(name)
	}
	return entry{"%s was not notified: no teammate has that name; the active %s %s", "未能通知 %[1]s：没有这个队友；现有队友为 %[3]s"}.withArgs(name, pluralize(activeTeammates.Len(), "teammate is", "teammates are"), activeTeammates)
}

func ErrMessageNotDelivered(name string, cause error) Message {
	return entry{"cannot send the message to %s, so it stays queued: %s", "给 %s 的消息发送失败，仍在排队：%s"}.withArgs(name, cause)
}

func ErrDeliveryFailed(cause error) Message {
	return entry{"cannot send queued messages: %s", "无法发送排队中的消息：%s"}.withArgs(cause)
}

var QueuedMessagesSent = entry{"sent the queued messages", "已发送排队中的消息"}.withArgs()

var MessageSummaryUserText = entry{"your message", "你的消息"}.withArgs()
