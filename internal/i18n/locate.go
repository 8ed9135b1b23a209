package i18n

func UsingMainWorktreePlanNotCopy(path string) Message {
	return entry{
		"using the main worktree's plan at %s, not this worktree's copy",
		"正在使用主工作树的计划 %s，而不是本工作树中的副本",
	}.withArgs(path)
}

func WarnMainWorktreeUnknown(path string, err error) Message {
	return entry{
		"using %s, because git could not locate the main worktree; use --dir to select another plan (%s)",
		"git 无法定位主工作树，因此使用 %s；如需其他计划，请使用 --dir（%s）",
	}.withArgs(path, FromError(err))
}

func ErrWorktreePlanDiverged(id, copyDir, mainDir string) Message {
	return entry{
		"nothing was changed: this worktree has a task %s that the main worktree's plan lacks; select a plan with --dir %s or --dir %s",
		"未做任何修改：本工作树中的任务 %s 不在主工作树的计划中；请用 --dir %s 或 --dir %s 选择计划",
	}.withArgs(TaskID(id), copyDir, mainDir)
}

func ErrNoProjectClaudeList(projectDir string) Message {
	return entry{
		"no Claude Code list belongs to %s; set CLAUDE_CODE_ENABLE_TODO_TOOLS=1 for Claude Code to keep one, or open another project's with --claude=LIST",
		"%s 没有对应的 Claude Code 列表；设置 CLAUDE_CODE_ENABLE_TODO_TOOLS=1 后 Claude Code 才会保存列表，其他项目的列表请用 --claude=LIST 打开",
	}.withArgs(projectDir)
}

var (
	EmptyClaudeSession     = entry{"This Claude Code session has no tasks yet.", "这个 Claude Code 会话还没有任务。"}.withArgs()
	EmptyClaudeSessionHint = entry{
		"They appear here as it creates them. On newer models it needs CLAUDE_CODE_ENABLE_TODO_TOOLS=1.",
		"任务创建后会显示在这里。使用较新的模型时，需要设置 CLAUDE_CODE_ENABLE_TODO_TOOLS=1。",
	}.withArgs()
	SwitchedToClaudeList = entry{"Switched to Claude Code's current task list", "已切换到 Claude Code 当前的任务列表"}.withArgs()
	SwitchedToTaskDir    = entry{"Switched to the project's new task directory", "已切换到项目新建的任务目录"}.withArgs()
)
