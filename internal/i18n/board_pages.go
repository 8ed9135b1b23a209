package i18n

// Messages of the team, output and plans pages.

// Messages of the team page.
var (
	TeamTitle          = entry{"Team", "团队"}.withArgs()
	TeamEmpty          = entry{"No agents yet. An agent appears here when it joins the team or starts a task.", "还没有发现智能体。智能体列入团队名单或开始任务后，会显示在这里。"}.withArgs()
	TeamNoMessages     = entry{"Messages to agents appear here.", "发给智能体的消息会显示在这里。"}.withArgs()
	TeamNoInboxes      = entry{"These agents have no supported inbox.", "这些智能体没有受支持的收件箱。"}.withArgs()
	TeamAgentHasNoTask = entry{"this agent has no task running", "该智能体没有进行中的任务"}.withArgs()
	HintOpenTeamPage   = entry{"see the team", "查看团队"}.withArgs()
)

func TeamStateCount(count int, state Message) Message {
	return entry{"%d %s", "%d %s"}.withArgs(count, state)
}

// Messages of the task output page.
var (
	OutputUnavailable = entry{"This task has no output. Output is saved only for commands started by taskboard run.", "该任务没有保存的输出。只有 taskboard run 启动的命令才会保存输出。"}.withArgs()
	OutputEmpty       = entry{"No output yet.", "暂无输出。"}.withArgs()
	OutputFollowing   = entry{"following", "跟随中"}.withArgs()
)

func OutputTitle(task string) Message { return entry{"Output of %s", "%s 的输出"}.withArgs(task) }

// Messages of the plans page.
var (
	PlansTitle       = entry{"Plans", "计划"}.withArgs()
	LabelCurrentPlan = entry{"current", "当前"}.withArgs()
	TitleOpenPlan    = entry{"Open a plan", "打开计划"}.withArgs()
)
