package i18n

// Labels for how a plan in the overview was discovered.
var (
	OriginProject          = entry{"this project", "本项目"}.withArgs()
	OriginWorktree         = entry{"worktree", "工作树"}.withArgs()
	OriginProgram          = entry{"other program", "其他程序"}.withArgs()
	OriginPreviouslyOpened = entry{"opened before", "曾打开"}.withArgs()
)

// PlansCommandHelp is the help text of the plans command.
var PlansCommandHelp = CommandHelp{
	Short: entry{"List all known plans, one per line", "列出所有计划，每个一行"}.withArgs(),
	Long: entry{
		`List the plans of this project, its worktrees and other programs, and plans opened before.
Plans with problems come first. To open one, pass its path to --dir.`,
		`列出所有计划，每个一行：本项目及其工作树的、其他程序的，以及看板曾打开过的。
需要处理的排在最前。每行的路径可以传给 --dir。`,
	}.withArgs(),
}

// NoPlansFound is printed when the plans command has no rows.
var NoPlansFound = entry{"no plan has any tasks", "还没有包含任务的计划"}.withArgs()
