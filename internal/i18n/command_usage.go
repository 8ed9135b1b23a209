package i18n

// Errors for invalid arguments and flag values.
var (
	ErrIDArgumentEmpty               = entry{"ID is empty", "ID 为空"}.withArgs()
	ErrConflictingDirectoryArguments = entry{
		"give only one of DIR, --dir and --claude",
		"DIR、--dir 和 --claude 只能指定一个",
	}.withArgs()
	ErrShellRequired = entry{
		"specify a shell: bash, zsh, fish or powershell",
		"请指定 shell：bash、zsh、fish 或 powershell",
	}.withArgs()
	ErrFlagValueEmpty            = entry{"the value is empty", "值为空"}.withArgs()
	ErrNameFlagEmpty             = entry{"the name is empty", "名称为空"}.withArgs()
	ErrFlagNotNonNegativeInteger = entry{"use a whole number, 0 or more", "请使用不小于 0 的整数"}.withArgs()
	ErrSpeedOutOfRange           = entry{"use a number from 0.01 to 10000", "请使用 0.01 到 10000 之间的数"}.withArgs()
	ErrFlagNotBoolean            = entry{"use true or false, or no value", "请使用 true 或 false，或者不写值"}.withArgs()
	ErrInvalidLanguageCode       = entry{"use en or zh", "请使用 en 或 zh"}.withArgs()
)

// UsageLine is the command synopsis printed after a usage error.
func UsageLine(synopsis string) Message {
	return entry{"Usage: %s", "用法：%s"}.withArgs(synopsis)
}

// UsageHelpHint is printed after UsageLine and refers to --help.
func UsageHelpHint(commandPath string) Message {
	return entry{"Run '%s --help' for examples.", "运行“%s --help”可查看示例。"}.withArgs(commandPath)
}

// ErrPositionalArgumentMissing reports a missing argument. name is its placeholder in the usage line.
func ErrPositionalArgumentMissing(name string) Message {
	return entry{"%s is missing", "缺少 %s"}.withArgs(name)
}

// ErrUnexpectedArgument reports an extra positional argument and suggests quoting.
func ErrUnexpectedArgument(argument string) Message {
	return entry{
		"unexpected argument %q; put quotes around text that has spaces",
		"多余的参数“%s”；含空格的文本请加引号",
	}.withArgs(argument)
}

// ErrArgumentAfterDirectory reports a subcommand given after DIR.
func ErrArgumentAfterDirectory(argument string) Message {
	return entry{
		"unexpected argument %q; commands take the directory as --dir DIR",
		"多余的参数“%s”；运行命令时请用 --dir DIR 指定目录",
	}.withArgs(argument)
}

// ErrClaudeFlagSyntax reports that --claude LIST must be written --claude=LIST.
func ErrClaudeFlagSyntax(listName string) Message {
	return entry{"to name a list, write --claude=%s", "指定列表请写成 --claude=%s"}.withArgs(listName)
}

// ErrUnknownCommandWithSuggestions reports an unknown command and suggests similar command names.
func ErrUnknownCommandWithSuggestions(argument string, suggestions []string) Message {
	return entry{
		"%q is not a command or a directory; did you mean %s?",
		"“%s”不是命令，也不是目录；是否想输入 %s？",
	}.withArgs(argument, verbatimChoices(suggestions))
}

// ErrUnknownCommandOrDirectory reports an argument that is not a directory and is not similar to any command name.
func ErrUnknownCommandOrDirectory(argument string) Message {
	return entry{
		"%q is not a command or a directory; to wait for it to appear, write ./%[1]s",
		"“%s”不是命令，也不是目录；如要等待该目录出现，请写成 ./%[1]s",
	}.withArgs(argument)
}

// ErrUnknownFlag reports an unknown long flag.
func ErrUnknownFlag(name string) Message {
	return entry{"unknown flag: --%s", "未知选项：--%s"}.withArgs(name)
}

// ErrUnknownShortFlag reports that the first character of shorthands is not a known short flag.
func ErrUnknownShortFlag(shorthands string) Message {
	return entry{"unknown shorthand flag: '%.1s' in -%[1]s", "未知的短选项：-%[1]s 中的 %.1[1]s"}.withArgs(shorthands)
}

// ErrMalformedFlag reports invalid flag syntax, such as ---json.
func ErrMalformedFlag(input string) Message {
	return entry{"bad flag syntax: %s", "选项写法有误：%s"}.withArgs(input)
}

// ErrFlagValueMissing reports a flag that is the last argument and has no value.
func ErrFlagValueMissing(name string) Message {
	return entry{"flag needs an argument: --%s", "选项 --%s 需要一个值"}.withArgs(name)
}

// ErrInvalidFlagValue wraps cause, the error from parsing the flag's value.
func ErrInvalidFlagValue(value, name string, cause error) Message {
	return entry{
		`invalid argument %q for "--%s" flag: %s`,
		"选项 --%[2]s 的值“%[1]s”无效：%[3]s",
	}.withArgs(value, name, cause)
}

// ErrFlagRequired reports that a required flag is not set.
func ErrFlagRequired(name string) Message {
	return entry{"required flag(s) %q not set", "缺少必需的选项 --%s"}.withArgs(name)
}

// ErrOneFlagRequired reports that none of the flags in names is set.
func ErrOneFlagRequired(names []string) Message {
	return entry{"at least one of the flags in the group %v is required", "选项 %v 中至少要指定一个"}.withArgs(names)
}

// ErrMutuallyExclusiveFlags reports that several flags of the mutually exclusive group names are set.
func ErrMutuallyExclusiveFlags(names, setNames []string) Message {
	return entry{
		"if any flags in the group %v are set none of the others can be; %v were all set",
		"选项 %v 中只能指定一个，但同时指定了 %v",
	}.withArgs(names, setNames)
}
