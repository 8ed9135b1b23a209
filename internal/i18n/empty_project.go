package i18n

// WithPlanFileSuggestion appends to message the commands that open and import the file at path.
func WithPlanFileSuggestion(message Message, path string) Message {
	return entry{
		"%[1]s; if %[2]s is the plan, open it with `taskboard %[2]s`, or run `taskboard import %[2]s`",
		"%[1]s；如果 %[2]s 是计划，可用 `taskboard %[2]s` 打开，或运行 `taskboard import %[2]s` 导入",
	}.withArgs(message, path)
}

// EmptyHintPlanFile gives the commands that open and import the file at path.
func EmptyHintPlanFile(path string) Message {
	return entry{
		"This project has %[1]s. Open it with `taskboard %[1]s`, or add its tasks here with `taskboard import %[1]s`.",
		"本项目中有 %[1]s。可用 `taskboard %[1]s` 打开，或用 `taskboard import %[1]s` 将其中的任务导入这里。",
	}.withArgs(path)
}

// EmptyHintClientsConfigured replaces EmptyHintConnect once setup has configured the clients named in titles.
func EmptyHintClientsConfigured(titles []string) Message {
	return entry{
		"This project is set up for %s. Start or restart the agent, and ask it to plan its work in taskboard.",
		"本项目已接入 %s。请启动或重启智能体，并让它在 taskboard 中规划工作。",
	}.withArgs(List{Names: titles})
}
