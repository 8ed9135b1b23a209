package i18n

import "time"

// File and directory errors. Each is displayed after the file or directory name.
var (
	ErrFileIsSymlink       = entry{"is a symbolic link, which is not followed", "是符号链接，不会跟随"}.withArgs()
	ErrFileIsDirectory     = entry{"is a directory", "是目录"}.withArgs()
	ErrFileNotRegular      = entry{"is not a regular file", "不是普通文件"}.withArgs()
	ErrFileTruncated       = entry{"is empty or truncated", "为空或不完整"}.withArgs()
	ErrFileNotUTF8         = entry{"is not UTF-8; specify its encoding, such as --encoding gbk", "不是 UTF-8；请指明编码，如 --encoding gbk"}.withArgs()
	ErrFileNotJSONObject   = entry{"is not a JSON object", "不是 JSON 对象"}.withArgs()
	ErrFileTrailingData    = entry{"has extra text after the JSON object", "在 JSON 对象之后有多余内容"}.withArgs()
	ErrFileInvalidID       = entry{"has an id that is empty, or not a string or number", "的编号为空，或不是字符串或数字"}.withArgs()
	ErrFileEmptyStatus     = entry{"has an empty status", "的状态为空"}.withArgs()
	ErrFileConcurrentWrite = entry{"is being written by another program; try again", "正被其他程序写入；请重试"}.withArgs()
	ErrFileExists          = entry{"already exists", "已存在"}.withArgs()
	ErrFileUnencodable     = entry{"would contain characters that --encoding cannot represent", "将含有 --encoding 无法表示的字符"}.withArgs()
	ErrFileInvalidBytes    = entry{
		"contains bytes that are invalid in its encoding, so an edit would corrupt it; check --encoding",
		"含有对其编码无效的字节，修改会损坏文件；请检查 --encoding",
	}.withArgs()
	ErrFileIsTaskList = entry{
		"contains a list of tasks; to open it, pass the file to --dir",
		"含有任务列表；要读取它，请用 --dir 指定该文件",
	}.withArgs()
	ErrFileHasNoTaskList       = entry{`is not a task list and has no "tasks" array`, `不是任务列表，也没有 "tasks" 数组`}.withArgs()
	ErrFileDescriptionRequired = entry{"must keep a description, or Kode would hide the task", "必须保留描述，否则 Kode 会隐藏该任务"}.withArgs()
	ErrSidecarCorrupt          = entry{
		"is corrupt; repair this metadata file, or delete it and lose its priorities and timeouts",
		"已损坏；请修复该元数据文件，或将其删除（其中的优先级和时限会丢失）",
	}.withArgs()
	ErrHistoryVersionUnsupported = entry{"was written by a newer taskboard; upgrade to read it", "由更新版本的 taskboard 写入；请升级后再读取"}.withArgs()
	ErrInvalidEventLine          = entry{"is not a taskboard event", "不是 taskboard 的事件"}.withArgs()
)

// ErrInFile prefixes cause with the file name. The resulting error wraps cause.
func ErrInFile(name string, cause error) Message {
	return entry{"%s %s", "%s %s"}.withArgs(name, cause)
}

func ErrInHistory(cause error) Message {
	return entry{"the history %s", "历史记录%s"}.withArgs(cause)
}

func ErrFileUnreadable(cause error) Message {
	return entry{"cannot be read: %s", "无法读取：%s"}.withArgs(cause)
}

func ErrFileTooLarge(maxBytes int64) Message {
	return entry{"is larger than the limit of %d MiB", "超过了 %d MiB 的上限"}.withArgs(maxBytes >> 20)
}

func ErrFileTooLargeAfterEdit(maxBytes int64) Message {
	return entry{"would be larger than the limit of %d MiB", "将超过 %d MiB 的上限"}.withArgs(maxBytes >> 20)
}

func ErrTooManyFiles(maxFiles int) Message {
	return entry{"exceeds the limit of %d task files", "中的任务文件超过了 %d 个的上限"}.withArgs(maxFiles)
}

func ErrDirectoryTooLarge(maxBytes int64) Message {
	return entry{"exceeds the limit of %d MiB of task files", "中的任务文件总量超过了 %d MiB 的上限"}.withArgs(maxBytes >> 20)
}

func ErrFileMissingKey(key string) Message { return entry{"has no %q", "缺少 %q"}.withArgs(key) }

func ErrFileValueNotString(key []byte) Message {
	return entry{"has a %s that is not a string", "的 %s 不是字符串"}.withArgs(string(key))
}

func ErrFileDuplicateKeys(firstKey, secondKey []byte) Message {
	return entry{"has duplicate keys, %s and %s", "有重复的键：%s 和 %s"}.withArgs(string(firstKey), string(secondKey))
}

func ErrFileTrailingComma(line int) Message {
	return entry{"is not valid JSON: line %d has a trailing comma", "不是有效的 JSON：第 %d 行末尾多了逗号"}.withArgs(line)
}

func ErrFileInvalidJSON(line int, cause error) Message {
	return entry{"is not valid JSON: line %d: %s", "不是有效的 JSON：第 %d 行：%s"}.withArgs(line, cause)
}

func ErrFileDuplicateID(id, duplicateFile string) Message {
	return entry{"has the same id, %s, as %s; remove or renumber one", "与 %[2]s 的编号同为 %[1]s；请删除其一或重新编号"}.withArgs(id, duplicateFile)
}

func ErrFileFieldUnsupported(field Message) Message {
	return entry{"has no key for the %s, and adding one could crash the agent", "没有表示%s的键，而添加键可能使智能体崩溃"}.withArgs(field)
}

func ErrFileBlockerFormatUnsupported(key []byte) Message {
	return entry{"stores %s in a format that taskboard cannot append to", "的 %s 格式不受支持，无法追加"}.withArgs(string(key))
}

func ErrFileStatusWordUnknown(name Message, status string) Message {
	return entry{
		"uses an unknown status value for %s; set it once with --status-word %s=WORD",
		"中表示“%s”的状态值未知；请用 --status-word %s=WORD 指定一次",
	}.withArgs(name, status)
}

func ErrFilePriorityWordUnknown(priority Message) Message {
	return entry{
		"has its own priority field, and no task file shows its value for %s",
		"自带优先级字段，但现有任务文件中没有表示“%s”的取值",
	}.withArgs(priority)
}

func ErrFileIDTombstoned(tombstoneFile string) Message {
	return entry{"has an id that Kode marks as deleted in %s; add it as a new task", "的编号已在 %s 中被 Kode 标为删除；请重新添加任务"}.withArgs(tombstoneFile)
}

func ErrFileSkipped(cause error) Message {
	return entry{"was skipped: it %s", "已跳过：该文件%s"}.withArgs(cause)
}

func ErrFileInvalidEntry(entryNumber int, cause error) Message {
	return entry{"entry %d %s", "的第 %d 项%s"}.withArgs(entryNumber, cause)
}

func ErrTaskListDuplicateID(id string) Message {
	return entry{"has several tasks with the id %s; only one is shown", "中有多个任务的编号同为 %s，只显示其中一个"}.withArgs(id)
}

func ErrFileTagNotFound(tag string, tags List) Message {
	return entry{"has no tag %q; it has %s", "中没有标签“%s”；现有 %s"}.withArgs(tag, tags)
}

func ErrTooManyTasks(maxTasks int) Message {
	return entry{"exceeds the limit of %d tasks", "中的任务超过了 %d 个的上限"}.withArgs(maxTasks)
}

func ErrSidecarVersionUnsupported(version int) Message {
	return entry{
		"has format version %d, from a newer taskboard; upgrade to edit here",
		"的文件版本为 %d，来自更新的 taskboard；请升级后再修改",
	}.withArgs(version)
}

// Errors of store operations.
var (
	ErrReadOnlyMode        = entry{"editing is disabled by --read-only", "已禁止修改（--read-only）"}.withArgs()
	ErrHistoryDisabled     = entry{"history is disabled", "历史记录已关闭"}.withArgs()
	ErrUndoRequiresHistory = entry{"undo requires the history, which is disabled", "撤销需要历史记录，但它已关闭"}.withArgs()
	ErrNoEditToUndo        = entry{"there is no edit to undo", "没有可撤销的修改"}.withArgs()
	ErrNoEditToRedo        = entry{"there is no edit to redo", "没有可重做的修改"}.withArgs()
	ErrAllTasksFinished    = entry{"no unfinished task is left", "没有未完成的任务了"}.withArgs()
)

func ErrCreateFailed(path string, cause error) Message {
	return entry{"cannot create %s: %s", "无法创建 %s：%s"}.withArgs(path, cause)
}

func ErrWriteFailed(name string, cause error) Message {
	return entry{"cannot write %s: %s", "无法写入 %s：%s"}.withArgs(name, cause)
}

func ErrRemoveFailed(name string, cause error) Message {
	return entry{"cannot remove %s: %s", "无法删除 %s：%s"}.withArgs(name, cause)
}

func ErrPartialWrite(cause error, writtenCount, totalCount int) Message {
	return entry{
		"%s; %d of %d files were written; the next edit or taskboard doctor --fix writes the rest",
		"%[1]s；%[3]d 个文件中已写入 %[2]d 个；下一次修改或 taskboard doctor --fix 会写入其余文件",
	}.withArgs(cause, writtenCount, totalCount)
}

func ErrLockFailed(path string, cause error) Message {
	return entry{"cannot lock %s: %s", "无法锁定 %s：%s"}.withArgs(path, cause)
}

func ErrLockFileNotRegular(path string) Message {
	return entry{"cannot lock %s: it is not a regular file", "无法锁定 %s：它不是普通文件"}.withArgs(path)
}

func ErrLockWaitAborted(path string, cause error) Message {
	return entry{"another program holds the lock on %s: %s", "其他程序持有 %s 的锁：%s"}.withArgs(path, cause)
}

func ErrLockHeld(path string) Message {
	return entry{"another program holds the lock on %s; try again", "其他程序持有 %s 的锁；请重试"}.withArgs(path)
}

func ErrLockHeldUntilStale(path string, staleTimeout time.Duration) Message {
	return entry{
		"another program holds the lock %s; if it has exited, the lock expires %s after its creation",
		"其他程序持有锁 %s；若该程序已退出，锁会在创建 %s 后过期",
	}.withArgs(path, staleTimeout)
}

// ErrUndoDataExpired reports that the last edit cannot be undone because its undo data was removed.
var ErrUndoDataExpired = entry{
	"cannot undo the last edit: its undo data exceeded the size limit and was removed",
	"无法撤销上一次修改：撤销数据超过大小上限，已被清除",
}.withArgs()
