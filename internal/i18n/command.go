package i18n

import "strings"

// CommandHelp is the help text of a command.
type CommandHelp struct {
	// Short is the one-line description in the command list.
	Short Message
	// Long is the description on the command's own help page. If it is zero, Short is used.
	Long Message
}

// RootCommandHelp is the help text of the root command.
var RootCommandHelp = CommandHelp{
	Short: entry{"A live board for the task files that coding agents keep", "编程智能体任务文件的实时看板"}.withArgs(),
	Long: entry{
		`taskboard shows and edits the task files that coding agents keep.

With no command it opens the board, or lists the tasks if there is no terminal.
DIR is a task directory, or a project that contains .tasks/. It defaults to --dir,
then TASKBOARD_DIR, then the nearest .tasks/ at or above the working directory.

Exit status: 0 success, 1 rejected or failed, 2 usage error, 3 nothing to claim or timed out.`,
		`taskboard 用于查看和修改编程智能体维护的任务文件。

不带命令时打开看板；没有终端时则列出任务。
DIR 是任务目录，或含有 .tasks/ 的项目。省略时依次使用 --dir、TASKBOARD_DIR，
以及从当前目录向上找到的第一个 .tasks/。

退出状态：0 成功，1 被拒绝或失败，2 用法错误，3 没有可认领的任务或等待超时。`,
	}.withArgs(),
}

// HelpCommandHelp is the help text of the help command.
var HelpCommandHelp = CommandHelp{
	Short: entry{"Help about any command", "查看任意命令的帮助"}.withArgs(),
}

// ErrUnknownHelpTopic reports that topic is not a command.
func ErrUnknownHelpTopic(topic string) Message {
	return entry{"%q is not a command", "“%s”不是命令"}.withArgs(topic)
}

// CompletionCommandHelp is the help text of the completion command.
var CompletionCommandHelp = CommandHelp{
	Short: entry{
		"Generate the autocompletion script for the specified shell",
		"为指定的 shell 生成补全脚本",
	}.withArgs(),
	Long: entry{
		`Generate the autocompletion script for taskboard for the specified shell.
See each sub-command's help for details on how to use the generated script.`,
		`为指定的 shell 生成 taskboard 的补全脚本。
脚本的用法见各子命令的帮助。`,
	}.withArgs(),
}

// CompletionShellShortHelp is the short help of the completion subcommand for shell.
func CompletionShellShortHelp(shell string) Message {
	return entry{"Generate the autocompletion script for %s", "为 %s 生成补全脚本"}.withArgs(shell)
}

// CompletionShellLongHelp is the long help of the completion subcommand for shell. loadCommand is the command line that
// loads the script.
func CompletionShellLongHelp(shell, loadCommand string) Message {
	return entry{
		"Generate the autocompletion script for %s. To load it, run this line, or add it to\nthe shell's start-up file:\n\n  %s",
		"为 %s 生成补全脚本。运行下面这行即可加载，也可以把它写入 shell 的启动文件：\n\n  %s",
	}.withArgs(shell, loadCommand)
}

// NoDescriptionsFlag is the usage of the completion command's --no-descriptions.
var NoDescriptionsFlag = entry{"disable completion descriptions", "补全时不显示说明"}.withArgs()

// Section headings of the command help.
var (
	UsageHeading         = entry{"Usage:", "用法："}.withArgs()
	AliasesHeading       = entry{"Aliases:", "别名："}.withArgs()
	ExamplesHeading      = entry{"Examples:", "示例："}.withArgs()
	QueryCommandsHeading = entry{"View:", "查看："}.withArgs()
	EditCommandsHeading  = entry{"Edit:", "修改："}.withArgs()
	AgentCommandsHeading = entry{"Agents and runs:", "智能体与运行："}.withArgs()
	CommandsHeading      = entry{"Available Commands:", "可用命令："}.withArgs()
	OtherCommandsHeading = entry{"Additional Commands:", "其他命令："}.withArgs()
	FlagsHeading         = entry{"Flags:", "选项："}.withArgs()
)

// SubcommandHelpFooter is the last help line of a command that has subcommands.
func SubcommandHelpFooter(commandPath string) Message {
	return entry{
		`Use "%s [command] --help" for more information about a command.`,
		"运行“%s [command] --help”可查看命令的详细说明。",
	}.withArgs(commandPath)
}

// Usage text of flags shared by several commands.
var (
	VersionFlag = entry{"version for taskboard", "显示 taskboard 的版本"}.withArgs()
	DirFlag     = entry{
		"the task directory, a plan file, or a project `DIR` that contains .tasks/",
		"任务目录、计划文件，或含有 .tasks/ 的项目目录 `DIR`",
	}.withArgs()
	ClaudeFlag = entry{
		"use a Claude Code `LIST`; without a name, this project's",
		"使用 Claude Code 的列表 `LIST`；不写名称则用本项目的列表",
	}.withArgs()
	EncodingFlag = entry{
		"read and write files with no byte-order mark in this `ENCODING`, such as gbk",
		"以编码 `ENCODING`（如 gbk）读写没有字节序标记的文件",
	}.withArgs()
	ReadOnlyFlag  = entry{"disable all edits", "只读，禁止一切修改"}.withArgs()
	NoHistoryFlag = entry{
		"neither read nor record the history (or set TASKBOARD_NO_HISTORY)",
		"不读取也不写入历史记录（也可设置 TASKBOARD_NO_HISTORY）",
	}.withArgs()
	ThemeFlag = entry{
		"colour `THEME` of the board: auto, dark or light",
		"看板的配色 `THEME`：auto、dark 或 light",
	}.withArgs()
	LanguageFlag = entry{
		"the `LANGUAGE` of the board, help and messages: en or zh; by default the locale's",
		"看板、帮助和消息的语言 `LANGUAGE`：en 或 zh；默认跟随系统语言",
	}.withArgs()
	ASCIIFlag  = entry{"draw with ASCII characters only", "只用 ASCII 字符绘制"}.withArgs()
	NotifyFlag = entry{
		"send a terminal notification when something needs you or the plan completes",
		"有事需要处理或计划完成时发送终端通知",
	}.withArgs()
	ShowKeysFlag   = entry{"show the keys that are pressed, for screencasts", "显示按下的键，便于录屏"}.withArgs()
	SpeedFlag      = entry{"play `N` times as fast", "以 `N` 倍速播放"}.withArgs()
	JSONArrayFlag  = entry{"print a JSON array", "输出 JSON 数组"}.withArgs()
	JSONObjectFlag = entry{"print a JSON object", "输出 JSON 对象"}.withArgs()
)

// HelpFlag is the usage of --help.
func HelpFlag(command string) Message {
	return entry{"help for %s", "显示 %s 的帮助"}.withArgs(command)
}

// FileFormatFlag is the usage of --family, which selects one of formatNames.
func FileFormatFlag(formatNames []string) Message {
	return entry{"the task file `FORMAT` to write: %s", "写入任务文件所用的格式 `FORMAT`：%s"}.withArgs(verbatimItems(formatNames))
}

// Errors shared by several commands.
var (
	ErrInterrupted      = entry{"interrupted", "已中断"}.withArgs()
	ErrHistoryRequired  = entry{"this command requires the history; remove --no-history and unset TASKBOARD_NO_HISTORY", "此命令需要历史记录；请去掉 --no-history 并取消 TASKBOARD_NO_HISTORY"}.withArgs()
	ErrTerminalRequired = entry{"the board needs a terminal", "看板需要在终端中运行"}.withArgs()
)

// ErrTaskDirectoryNotFound reports that dir does not exist.
func ErrTaskDirectoryNotFound(dir string) Message {
	return entry{"there is no task directory at %s", "任务目录 %s 不存在"}.withArgs(dir)
}

// WithProgramPrefix prefixes message with the program name, for stderr.
func WithProgramPrefix(message Message) Message {
	return entry{"taskboard: %s", "taskboard：%s"}.withArgs(message)
}

// AnnotationSuffix appends annotation, such as a non-default status or priority, to a task line.
func AnnotationSuffix(annotation Message) Message {
	return entry{" (%s)", "（%s）"}.withArgs(annotation)
}

// Annotations on a task line.
var (
	AnnotationHeld         = entry{"on hold", "已暂缓"}.withArgs()
	AnnotationOpenQuestion = entry{"open question", "有提问待答复"}.withArgs()
)

// AnnotationPreviousID shows predecessor, the ID that the task had before ID replacement.
func AnnotationPreviousID(predecessor string) Message {
	return entry{"handed over from %s", "由 %s 移交而来"}.withArgs(TaskID(predecessor))
}

// BlockedBySuffix appends ids, the unfinished blockers, to a task line.
func BlockedBySuffix(ids []string) Message {
	return entry{" (blocked by %s)", "（等待 %s）"}.withArgs(verbatimItems(ids))
}

// verbatimItems formats untranslated names as a comma-separated list with no conjunction.
type verbatimItems []string

func (names verbatimItems) Localize(language Language) string {
	return strings.Join(names, entry{", ", "、"}.selectFormat(language))
}

// verbatimChoices formats untranslated names separated by "or".
type verbatimChoices []string

func (names verbatimChoices) Localize(language Language) string {
	return strings.Join(names, entry{" or ", " 或 "}.selectFormat(language))
}
