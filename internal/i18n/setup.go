package i18n

// SetupCommandHelp is the help text of the setup command.
var SetupCommandHelp = CommandHelp{
	Short: entry{"Connect coding agents to this project's plan", "将编程智能体接入本项目的计划"}.withArgs(),
	Long: entry{
		`Add the MCP server and the hooks to each client's project settings, and let taskboard's
own tools run without a prompt. CLIENT is claude, codex, gemini, qwen, cursor, vscode or
opencode. With no CLIENT, set up the clients on PATH.

Other content of the files is preserved, and nothing outside the project is written. Run it
again to upgrade an earlier set-up. If a file cannot be parsed, no file is changed.`,
		`将 MCP 服务和钩子加入各客户端的项目设置，并允许 taskboard 自己的工具无需确认即可运行。
CLIENT 可以是 claude、codex、gemini、qwen、cursor、vscode 或 opencode。不指定 CLIENT 时，
设置 PATH 中已有的客户端。

文件中的其余内容保持不变，不会写入项目之外的文件。再次运行可升级早先的设置。只要有一个
文件无法解析，所有文件都不会被修改。`,
	}.withArgs(),
}

// Usages of setup's flags.
var (
	SetupPrintFlag  = entry{"print the resulting files, and write nothing", "只输出修改后的文件内容，不写入"}.withArgs()
	SetupRemoveFlag = entry{"remove what setup added", "移除 setup 添加的内容"}.withArgs()
)

// Reasons why setup rejects a project or a file.
var (
	ErrSetupInHomeDirectory = entry{
		"settings in the home directory apply to every project; run setup in a project directory",
		"主目录中的设置对所有项目生效；请在项目目录中运行 setup",
	}.withArgs()
	ErrPathOutsideProject  = entry{"the path resolves outside the project", "该路径指向项目之外"}.withArgs()
	ErrDanglingSymlink     = entry{"the target of this symbolic link does not exist", "该符号链接的目标不存在"}.withArgs()
	ErrSetupFileNotRegular = entry{"not a regular file", "不是普通文件"}.withArgs()
	ErrSetupFileNotUTF8    = entry{"the file is UTF-16 or binary; save it as UTF-8", "该文件是 UTF-16 或二进制文件；请另存为 UTF-8"}.withArgs()
	ErrSettingsNotObject   = entry{"the top-level value is not a JSON object", "顶层值不是 JSON 对象"}.withArgs()
	ErrPluginNotGenerated  = entry{"setup did not generate this file; rename it and run setup again", "该文件不是 setup 生成的；请重命名后再运行 setup"}.withArgs()
)

// ErrSetupAborted reports that setup changed no file because of cause, an error in fileName.
func ErrSetupAborted(fileName string, cause error) Message {
	return entry{"%s: %s; no file was changed", "%s：%s；未修改任何文件"}.withArgs(fileName, cause)
}

// ErrUnknownClient reports that input is not one of clients, the supported client names.
func ErrUnknownClient(input string, clients []string) Message {
	return entry{"unknown client %q; the supported clients are %s", "未知的客户端“%s”；支持的有 %s"}.withArgs(input, List{Names: clients})
}

// ErrNoClientOnPath reports that none of clients, the supported client names, is on PATH.
func ErrNoClientOnPath(clients []string) Message {
	return entry{
		"no coding agent found on PATH; run `taskboard setup CLIENT`, where the clients are %s",
		"PATH 中没有编程智能体；请运行 `taskboard setup CLIENT`，支持的客户端有 %s",
	}.withArgs(List{Names: clients})
}

// ErrSetupFileTooLarge reports a file larger than maxMiB.
func ErrSetupFileTooLarge(maxMiB int) Message {
	return entry{"the file is larger than %d MiB", "该文件超过了 %d MiB"}.withArgs(maxMiB)
}

// ErrSettingsSyntax reports a parse error. detail is the parser's untranslated message, with the location and cause.
func ErrSettingsSyntax(syntaxName, detail string) Message {
	return entry{"invalid %s (%s)", "%s 语法错误（%s）"}.withArgs(syntaxName, detail)
}

// ErrSettingType reports that the value at path is not the container that brackets, "{}" or "[]", denotes.
func ErrSettingType(path, brackets string) Message {
	if brackets == "[]" {
		return entry{"%q is not an array", "%q 不是数组"}.withArgs(path)
	}
	return entry{"%q is not an object", "%q 不是对象"}.withArgs(path)
}

// ErrServerEntryLayout reports a TOML server entry that setup cannot edit in place. header is the expected table
// header.
func ErrServerEntryLayout(header string) Message {
	return entry{
		"cannot edit the taskboard server in its current layout; delete its entry, or write it as a %s table",
		"无法按当前写法编辑 taskboard 服务；请删除该条目，或将其写成 %s 表",
	}.withArgs(header)
}

// ErrUnterminatedBlock reports an instructions block that has startMarker but no endMarker.
func ErrUnterminatedBlock(startMarker, endMarker string) Message {
	return entry{"%s has no matching %s", "%s 缺少对应的 %s"}.withArgs(startMarker, endMarker)
}

// ServerAdded reports that the MCP server was added to fileName.
func ServerAdded(fileName string) Message {
	return entry{"added the MCP server to %s", "已将 MCP 服务加入 %s"}.withArgs(fileName)
}

// ServerRemoved reports that the MCP server was removed from fileName.
func ServerRemoved(fileName string) Message {
	return entry{"removed the MCP server from %s", "已从 %s 移除 MCP 服务"}.withArgs(fileName)
}

// ServerPathUpdated reports that an absolute --dir in fileName was made relative.
func ServerPathUpdated(fileName string) Message {
	return entry{"made the plan's path relative in %s", "已将 %s 中计划的路径改为相对路径"}.withArgs(fileName)
}

// CustomServerKept reports that the server entry in fileName was not removed because the user has customized it.
func CustomServerKept(fileName string) Message {
	return entry{"kept the taskboard server in %s, which has your own settings", "%s 中的 taskboard 服务含有自定义设置，已保留"}.withArgs(fileName)
}

// HooksInstalled reports that the hooks were added to or updated in fileName.
func HooksInstalled(fileName string) Message {
	return entry{"installed the hooks in %s", "已在 %s 中安装钩子"}.withArgs(fileName)
}

// HooksRemoved reports that the hooks were removed from fileName.
func HooksRemoved(fileName string) Message {
	return entry{"removed the hooks from %s", "已从 %s 移除钩子"}.withArgs(fileName)
}

// ToolsAllowed reports that fileName now lets taskboard's tools run without a prompt.
func ToolsAllowed(fileName string) Message {
	return entry{"allowed taskboard's tools, and no others, to run without a prompt in %s", "已在 %s 中允许 taskboard 的工具（不含其他工具）无需确认即可运行"}.withArgs(fileName)
}

// ToolsDisallowed reports that the permission for taskboard's tools was removed from fileName.
func ToolsDisallowed(fileName string) Message {
	return entry{"removed the permission for taskboard's tools from %s", "已从 %s 移除对 taskboard 工具的授权"}.withArgs(fileName)
}

// InstructionsAdded reports that the instructions were added to fileName.
func InstructionsAdded(fileName string) Message {
	return entry{"added the instructions to %s", "已将使用说明写入 %s"}.withArgs(fileName)
}

// InstructionsUpdated reports that outdated instructions were replaced in fileName.
func InstructionsUpdated(fileName string) Message {
	return entry{"updated the instructions in %s", "已更新 %s 中的使用说明"}.withArgs(fileName)
}

// InstructionsRemoved reports that the instructions were removed from fileName.
func InstructionsRemoved(fileName string) Message {
	return entry{"removed the instructions from %s", "已从 %s 移除使用说明"}.withArgs(fileName)
}

// DuplicateInstructionsRemoved reports that a duplicate of the server's instructions was removed from fileName.
func DuplicateInstructionsRemoved(fileName string) Message {
	return entry{"removed the instructions from %s, because the MCP server already sends them", "MCP 服务已会发送使用说明，已从 %s 移除重复的一份"}.withArgs(fileName)
}

// SetupFileUpToDate reports that fileName needs no change.
func SetupFileUpToDate(fileName string) Message {
	return entry{"%s is up to date", "%s 已是最新"}.withArgs(fileName)
}

// SetupNothingToRemove reports that `setup --remove` found no configuration.
var SetupNothingToRemove = entry{"nothing to remove", "没有可移除的内容"}.withArgs()

// SetupProjectDirectory reports dir, the project directory, when it differs from the working directory.
func SetupProjectDirectory(dir string) Message {
	return entry{"the project is %s", "项目位于 %s"}.withArgs(dir)
}

// NextStepStartClient is the remaining manual step for a client that asks for no approval.
func NextStepStartClient(client string) Message {
	return entry{
		"start or restart %s in the project",
		"请在项目中启动或重启 %s",
	}.withArgs(client)
}

// NextStepApproveServer is the remaining manual step for a client that asks about a new server.
func NextStepApproveServer(client string) Message {
	return entry{
		"start or restart %s in the project, and approve the taskboard server when it asks",
		"请在项目中启动或重启 %s，并在询问时批准 taskboard 服务",
	}.withArgs(client)
}

// NextStepApproveServerAndHooks is the remaining manual step for a client that asks about a new server and new hooks.
func NextStepApproveServerAndHooks(client string) Message {
	return entry{
		"start or restart %s in the project, and approve the taskboard server and the hooks when it asks",
		"请在项目中启动或重启 %s，并在询问时批准 taskboard 服务和钩子",
	}.withArgs(client)
}

// NextStepTrustProject is the remaining manual step for a client that ignores the settings of an untrusted project.
func NextStepTrustProject(client string) Message {
	return entry{
		"start or restart %s in the project, and trust the directory, or it ignores these settings",
		"请在项目中启动或重启 %s 并信任该目录，否则它会忽略这些设置",
	}.withArgs(client)
}

// NextStepTrustProjectAndHooks is the remaining manual step for a client that also asks about new hooks.
func NextStepTrustProjectAndHooks(client string) Message {
	return entry{
		"start or restart %s in the project, trust the directory, and approve the hooks when it asks",
		"请在项目中启动或重启 %s，信任该目录，并在询问时批准钩子",
	}.withArgs(client)
}

// WarnNotOnPath warns that the client cannot start the server or the hooks because taskboard is not on PATH.
var WarnNotOnPath = entry{
	"taskboard is not on PATH, so the client cannot start it; add its directory to PATH",
	"PATH 中没有 taskboard，客户端无法启动它；请将其所在目录加入 PATH",
}.withArgs()
