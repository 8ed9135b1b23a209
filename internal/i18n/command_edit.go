package i18n

// AddCommandHelp is the help text of the add command.
var AddCommandHelp = CommandHelp{
	Short: entry{"Create a task, and print its id", "新建任务并输出其编号"}.withArgs(),
}

// StartCommandHelp is the help text of the start command.
var StartCommandHelp = CommandHelp{
	Short: entry{"Mark tasks as in progress", "将任务设为进行中"}.withArgs(),
}

// DoneCommandHelp is the help text of the done command.
var DoneCommandHelp = CommandHelp{
	Short: entry{"Complete tasks, and list those that became ready", "完成任务，并列出因此就绪的任务"}.withArgs(),
}

// FailCommandHelp is the help text of the fail command.
var FailCommandHelp = CommandHelp{
	Short: entry{"Mark a task as failed", "将任务标为失败"}.withArgs(),
	Long: entry{
		`Mark a task as failed. If it has a retry left, it returns to pending. Otherwise no agent
can claim it until a user releases or retries it.`,
		`报告任务失败。若还有重试次数，任务会重新等待认领；否则标为失败，
在人工释放或重试之前，不会有智能体认领。`,
	}.withArgs(),
}

// CancelCommandHelp is the help text of the cancel command.
var CancelCommandHelp = CommandHelp{
	Short: entry{"Cancel tasks without deleting them; their dependents stay blocked", "取消任务并保留记录；其后续任务仍然受阻"}.withArgs(),
}

// AnswerCommandHelp is the help text of the answer command.
var AnswerCommandHelp = CommandHelp{
	Short: entry{"Answer a task's open question", "答复任务上的提问"}.withArgs(),
}

// ReopenCommandHelp is the help text of the reopen command.
var ReopenCommandHelp = CommandHelp{
	Short: entry{"Reset tasks to pending, which blocks their dependents again", "重新打开任务，让后续任务继续等待"}.withArgs(),
}

// ReleaseCommandHelp is the help text of the release command.
var ReleaseCommandHelp = CommandHelp{
	Short: entry{
		"Reset tasks to pending with no owner, so that any agent can claim them",
		"释放任务，让任何空闲的智能体都能认领",
	}.withArgs(),
}

// RmCommandHelp is the help text of the rm command.
var RmCommandHelp = CommandHelp{
	Short: entry{"Delete tasks, and remove references to them from other tasks", "删除任务，并移除其他任务对它们的引用"}.withArgs(),
}

// AssignCommandHelp is the help text of the assign command.
var AssignCommandHelp = CommandHelp{
	Short: entry{`Set a task's owner; "" clears it`, `指派任务的负责人；"" 表示清除`}.withArgs(),
}

// BlockCommandHelp is the help text of the block command.
var BlockCommandHelp = CommandHelp{
	Short: entry{"Make a task wait for others", "让任务等待其他任务"}.withArgs(),
}

// UnblockCommandHelp is the help text of the unblock command.
var UnblockCommandHelp = CommandHelp{
	Short: entry{"Remove the given blockers from a task, or all of them", "移除指定的或全部前置任务"}.withArgs(),
}

// EditCommandHelp is the help text of the edit command.
var EditCommandHelp = CommandHelp{
	Short: entry{
		"Change a task's subject, description, priority, timeout or retries",
		"修改任务的标题、描述、优先级、时限或重试次数",
	}.withArgs(),
}

// NoteCommandHelp is the help text of the note command.
var NoteCommandHelp = CommandHelp{
	Short: entry{
		"Append a signed note to a task's description, where agents read it",
		"在任务描述末尾添加署名备注，供智能体阅读",
	}.withArgs(),
	Long: entry{
		`Append a signed note to a task's description, where agents read it. With no TEXT, list the
task's notes, questions, answers and results, each with the id that --delete takes.`,
		`在任务描述末尾添加署名备注，供智能体阅读。省略 TEXT 时，列出该任务的备注、提问、答复和结果，
以及 --delete 所需的编号。`,
	}.withArgs(),
}

// UndoCommandHelp is the help text of the undo command.
var UndoCommandHelp = CommandHelp{
	Short: entry{"Undo the last edit made by a user", "撤销上一次人工修改"}.withArgs(),
	Long: entry{
		`Undo the last edit that a user made on a board or with a command. Repeat to undo earlier ones.
Agents' edits, made over MCP or with --as, are skipped. If an agent has since changed the
same field, the undo is rejected and the next undo applies to the previous edit.`,
		`撤销上一次在看板上或用命令所做的人工修改；再次运行则撤销更早的一次。
通过 MCP 或 --as 所做的修改属于智能体，会被跳过。若智能体此后改过同一字段，
撤销会被拒绝，再次运行则撤销更早的一次。`,
	}.withArgs(),
}

// RestoreCommandHelp is the help text of the restore command.
var RestoreCommandHelp = CommandHelp{
	Short: entry{
		"Restore a deleted task from the history",
		"从历史记录恢复已删除的任务",
	}.withArgs(),
}

// Flag usage of the edit commands.
var (
	AsAgentFlag = entry{
		"act as the agent `NAME`, whose edits undo skips",
		"以智能体 `NAME` 的身份操作，undo 会跳过其修改",
	}.withArgs()
	AsOwnerFlag = entry{
		"act as the agent `NAME`; fail if the task has a different owner",
		"以智能体 `NAME` 的身份操作，不改动他人负责的任务",
	}.withArgs()
	PriorityFlag = entry{
		"the priority `P`: low, normal, high or urgent",
		"优先级 `P`：low、normal、high 或 urgent",
	}.withArgs()
	TaskTimeoutFlag = entry{
		"mark the task overdue once it has run for `D`, such as 30m; 0 for never",
		"任务运行满 `D`（如 30m）即为已超时；0 表示不限时",
	}.withArgs()
	TaskRetriesFlag = entry{
		"retry the task up to `N` times when it fails or is overdue",
		"任务失败或超时后，最多重试 `N` 次",
	}.withArgs()
	AddDescriptionFlag  = entry{"the description `TEXT`", "描述 `TEXT`"}.withArgs()
	AddBlockedByFlag    = entry{"the tasks to wait for, as `ID,ID`", "前置任务，写成 `ID,ID`"}.withArgs()
	AddBlocksFlag       = entry{"the tasks that must wait for it, as `ID,ID`", "后续任务，写成 `ID,ID`"}.withArgs()
	AddHoldFlag         = entry{"create it on hold, so that no agent can claim it yet", "先暂缓，不让智能体认领"}.withArgs()
	DoneResultFlag      = entry{"the result `TEXT`, passed to agents that claim its dependents", "结果 `TEXT`，会交给后续任务的认领者"}.withArgs()
	DoneForceFlag       = entry{"complete a task that still waits for others", "即使前置任务未完成也完成"}.withArgs()
	ReasonFlag          = entry{"the reason `TEXT`, saved as a note", "原因 `TEXT`，会记入备注"}.withArgs()
	ReconnectFlag       = entry{"make its dependents wait for its blockers instead", "让其后续任务改为等待其前置任务"}.withArgs()
	WithDependentsFlag  = entry{"include its unfinished dependents, recursively", "连同所有未完成的后续任务一并处理"}.withArgs()
	AddOwnerFlag        = entry{"assign the task to `NAME`", "将任务指派给 `NAME`"}.withArgs()
	StartForceFlag      = entry{"start a task that still waits for others", "即使前置任务未完成也开始"}.withArgs()
	ReleaseOwnerFlag    = entry{"release all unfinished tasks of `NAME`", "释放 `NAME` 未完成的全部任务"}.withArgs()
	EditSubjectFlag     = entry{"the new subject `TEXT`", "新的标题 `TEXT`"}.withArgs()
	EditDescriptionFlag = entry{
		"the new description `TEXT`; replaces the old one and its notes",
		"新的描述 `TEXT`，会替换原有的描述及其备注",
	}.withArgs()
)

// ErrIDsOrOwnerRequired reports that release received both task IDs and --owner, or neither.
var ErrIDsOrOwnerRequired = entry{"give either task ids or --owner NAME", "请指定任务编号或 --owner NAME，二者取其一"}.withArgs()

// EditSideEffectNote formats note, which describes a side effect of an edit.
func EditSideEffectNote(note Message) Message {
	return entry{"note: %s", "注意：%s"}.withArgs(note)
}

// ErrBlockedWithoutForce appends a --force hint to rejection, the error from starting or completing a blocked task.
func ErrBlockedWithoutForce(rejection error) Message {
	return entry{"%s; use --force to override", "%s；如仍要继续，请加上 --force"}.withArgs(rejection)
}

// ErrRestoreTaskExists reports that the task to restore still exists.
func ErrRestoreTaskExists(id, subject string) Message {
	return entry{"%s is not deleted: it is %q", "%s 未被删除，其标题是“%s”"}.withArgs(TaskID(id), subject)
}

// ErrRestoreTaskNotFound reports that the history has no deleted task with this id.
func ErrRestoreTaskNotFound(id string) Message {
	return entry{"the history has no deleted task %s", "历史记录中没有已删除的任务 %s"}.withArgs(TaskID(id))
}
