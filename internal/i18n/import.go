package i18n

// ImportCommandHelp is the help text of the import command.
var ImportCommandHelp = CommandHelp{
	Short: entry{"Import a plan from Markdown or JSON", "从 Markdown 或 JSON 导入计划"}.withArgs(),
	Long: entry{
		`Import a plan from Markdown, Ralph's prd.json or the JSON of task_import; - reads standard input.
The tasks are the task headings, or else the checkboxes, or else the list of steps. Phases, numbering,
[P] and "depends on" set their order. All other text is the context that each task's agent receives.
Importing a file again applies only what changed in it. One undo reverts an import.`,
		`从 Markdown、Ralph 的 prd.json 或 task_import 的 JSON 导入计划；- 表示读取标准输入。
任务依次取自任务标题、复选框或步骤列表；顺序由阶段、编号、[P] 和“依赖”决定。
其余文字是计划的上下文，会提供给执行每个任务的智能体。
再次导入同一文件时只应用其中的改动。撤销一次即可还原整个导入。`,
	}.withArgs(),
}

// Flag usage, prompts and validation errors of the import command.
var (
	ImportDryRunFlag = entry{"print the graph without changing any task", "只输出依赖图，不修改任务"}.withArgs()
	ImportHoldFlag   = entry{"put the new tasks on hold", "暂缓新添加的任务"}.withArgs()
	ImportUnitFlag   = entry{"read the tasks from `UNIT`: headings, checkboxes or list", "按 `UNIT` 读取任务：headings、checkboxes 或 list"}.withArgs()
	ErrImportNoTasks = entry{
		`no tasks found; start each task's line with "- [ ] ", "1. " or "### Task 1: "`,
		`未找到任务；请让每个任务的行以“- [ ] ”“1. ”或“### 任务 1：”开头`,
	}.withArgs()
	ErrImportOnlyContext = entry{
		`no tasks found: every list is under a context heading, such as "Notes"; add a "Steps" section, or import with --unit list`,
		`未找到任务：所有列表都位于“备注”之类的上下文标题下；请添加“步骤”一节，或在导入时加上 --unit list`,
	}.withArgs()
	ErrImportNoStories = entry{`no "userStories" or "stories" list found`, `未找到 "userStories" 或 "stories" 列表`}.withArgs()
	ErrImportBinary    = entry{"not a text file; save it as Markdown or JSON", "不是文本文件；请另存为 Markdown 或 JSON"}.withArgs()
	ErrImportNotUTF8   = entry{"not valid UTF-8; specify its encoding, as in --encoding gbk", "不是有效的 UTF-8；请指定编码，如 --encoding gbk"}.withArgs()
	ImportStdin        = entry{"standard input", "标准输入"}.withArgs()
	ImportUnitQuestion = entry{"The unit of work is ambiguous. Which interpretation is correct?", "无法确定任务的单位。哪种读法正确？"}.withArgs()
	ImportUnitInput    = entry{"Enter a number, or nothing to cancel: ", "请输入序号，留空则取消："}.withArgs()
)

// Names of the units of work in a written plan.
var (
	UnitHeadings   = entry{"headings", "标题"}.withArgs()
	UnitCheckboxes = entry{"checkboxes", "复选框"}.withArgs()
	UnitListItems  = entry{"list items", "列表项"}.withArgs()
	UnitStories    = entry{"stories", "用户故事"}.withArgs()
)

func ErrUnknownUnit(input string) Message {
	return entry{"unknown unit %q; use headings, checkboxes or list", "未知的单位 %q；请使用 headings、checkboxes 或 list"}.withArgs(input)
}

func ErrImportTooManyTasks(maxTasks int) Message {
	return entry{"more than %d tasks; split the plan", "任务超过 %d 个；请拆分计划"}.withArgs(maxTasks)
}

func ErrImportTooManyLines(maxLines int) Message {
	return entry{"more than %d lines; split the plan", "超过 %d 行；请拆分计划"}.withArgs(maxLines)
}

func ErrImportTooManyEdges(maxEdges int) Message {
	return entry{"more than %d dependencies; split the plan", "依赖超过 %d 条；请拆分计划"}.withArgs(maxEdges)
}

func ErrImportTooDeep(maxDepth int) Message {
	return entry{"lists are nested more than %d levels deep", "列表嵌套超过 %d 层"}.withArgs(maxDepth)
}

func ErrImportTooLarge(maxMiB int) Message {
	return entry{"larger than %d MiB; split the plan", "大于 %d MiB；请拆分计划"}.withArgs(maxMiB)
}

func ErrImportStoryHasNoTitle(position int) Message {
	return entry{`story %d has no "title"`, `第 %d 个用户故事没有 "title"`}.withArgs(position)
}

func ErrImportFailed(source Message, cause error) Message {
	return entry{"cannot import %s: %s", "无法导入 %s：%s"}.withArgs(source, cause)
}

func ErrImportAmbiguous(options ...Message) Message {
	return entry{"the unit of work is ambiguous; specify %s", "无法确定任务的单位；请指定 %s"}.withArgs(entry{" or ", "，或 "}.joinMessages(options))
}

func ImportUnitOption(unit string, interpretation Message) Message {
	return entry{"--unit %s for %s", "--unit %s 以读取%s"}.withArgs(unit, interpretation)
}

func ImportUnitChoice(number int, interpretation Message) Message {
	return entry{"%d. %s", "%d. %s"}.withArgs(number, interpretation)
}

func PlanTasksByUnit(count int, unit Message) Message {
	return entry{"%d %s from %s", "来自%[3]s的 %[1]d 个任务"}.withArgs(count, pluralize(count, "task", "tasks"), unit)
}

func PlanTasksWithExample(tasks Message, firstSubject string) Message {
	return entry{"%s, starting with %q", "%s，第一个是“%s”"}.withArgs(tasks, firstSubject)
}

func PlanInterpretation(tasks Message, finishedCount, readyCount int) Message {
	return entry{"read %s: %d finished, %d ready", "已读取%s：%d 个已结束，%d 个就绪"}.withArgs(tasks, finishedCount, readyCount)
}

func PlanContextSummary(lineCount int, headings List) Message {
	if headings.Len() == 0 {
		return entry{"context: %d %s", "上下文：%[1]d 行"}.withArgs(lineCount, pluralize(lineCount, "line", "lines"))
	}
	return entry{"context: %d %s, including %s", "上下文：%[1]d 行，包括 %[3]s"}.withArgs(lineCount, pluralize(lineCount, "line", "lines"), headings)
}

func OptionalSubject(subject string) Message {
	return entry{"%s (optional)", "%s（可选）"}.withArgs(subject)
}

func ImportDryRunSummary(count int) Message {
	return entry{
		"would add %d %s; the new ids may differ",
		"将添加 %[1]d 个任务；实际编号可能不同",
	}.withArgs(count, pluralize(count, "task", "tasks"))
}

func ImportDryRunResult(report Message) Message {
	return entry{"the result would be: %s", "结果将是：%s"}.withArgs(report)
}
