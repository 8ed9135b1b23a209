package i18n

// Messages about pausing a plan, and about holds that agents ignore.
var (
	HeaderPaused     = entry{"paused", "已暂停"}.withArgs()
	PlanPaused       = entry{"plan paused; running tasks continue", "计划已暂停，进行中的任务照常完成"}.withArgs()
	PlanResumed      = entry{"pause ended", "已结束暂停"}.withArgs()
	PlanNotPaused    = entry{"the plan is not paused", "计划并未暂停"}.withArgs()
	ResumePauseFlag  = entry{"end the pause of hold --all, and keep other holds", "结束 hold --all 的暂停，保留其他暂缓"}.withArgs()
	ExplanationPause = entry{"Paused: no agent can claim it until the pause ends.", "已暂停：暂停结束之前，不会有智能体认领。"}.withArgs()
	WarnHoldsIgnored = entry{
		"this agent's own task tools ignore holds and cancellations, unless taskboard setup has installed its hooks",
		"此智能体自带的任务工具会忽略暂缓和取消，除非已用 taskboard setup 安装钩子",
	}.withArgs()
	ProblemKindHoldIgnored = entry{"hold ignored", "暂缓被忽略"}.withArgs()
	RepairHoldAgain        = entry{"hold it again", "再次暂缓"}.withArgs()
	RepairCancelAgain      = entry{"cancel it again", "再次取消"}.withArgs()
	RepairAcceptCompletion = entry{"accept it as done", "确认已完成"}.withArgs()
)

func ProblemHoldIgnored(task string, wasCancelled bool, status Message) Message {
	if wasCancelled {
		return entry{"%s was cancelled, but an agent has set it to %s.", "%s 已被取消，但智能体把它改成了%s。"}.withArgs(TaskID(task), status)
	}
	return entry{"%s was on hold, but an agent has set it to %s.", "%s 已被暂缓，但智能体把它改成了%s。"}.withArgs(TaskID(task), status)
}
