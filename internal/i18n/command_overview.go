package i18n

// The parts of the short help that taskboard --help prints.
var (
	OverviewIntroduction = entry{
		`taskboard is a live board for the plans of coding agents.

Start here:
  taskboard demo             Watch scripted agents work on a sample plan
  taskboard setup            Connect your coding agents to this project
  taskboard                  Open the board
  taskboard import plan.md   Turn a written plan into tasks
  taskboard run -- claude    Run an agent on each task, and merge the work`,
		`taskboard 是编程智能体计划的实时看板。

从这里开始：
  taskboard demo             观看模拟智能体执行示例计划
  taskboard setup            把编程智能体接入本项目
  taskboard                  打开看板
  taskboard import plan.md   把写好的计划导入为任务
  taskboard run -- claude    让智能体逐个执行任务，并合并成果`,
	}.withArgs()
	OverviewFooter = entry{
		`taskboard COMMAND --help describes one command.
taskboard help describes every command, the global flags and the exit statuses.`,
		`taskboard COMMAND --help 查看某个命令的说明。
taskboard help 查看全部命令、全局选项和退出状态。`,
	}.withArgs()
)

// GlobalFlagsFooter replaces the list of global flags in a command's help.
var GlobalFlagsFooter = entry{
	"taskboard help lists the global flags, such as --dir and --lang.",
	"全局选项（如 --dir、--lang）见 taskboard help。",
}.withArgs()
