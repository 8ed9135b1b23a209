package i18n

// Messages about listing and deleting a task's notes.
var (
	NoteDeleteFlag      = entry{"delete the note with this `ID`", "删除此`编号`的备注"}.withArgs()
	KeyDeleteNote       = entry{"delete a note", "删除备注"}.withArgs()
	ErrTaskHasNoNotes   = entry{"This task has no notes.", "此任务没有备注。"}.withArgs()
	DialogHintDelete    = entry{"delete", "删除"}.withArgs()
	ErrAgentDeletesNote = entry{"only the user can delete a note; add a note that corrects it", "只有用户可以删除备注；请另加一条备注来更正"}.withArgs()
	ErrNoteTextOrDelete = entry{"give either TEXT or --delete", "请指定 TEXT 或 --delete，二者取其一"}.withArgs()
)

func TitleDeleteNote(task string) Message {
	return entry{"Delete a note of %s", "删除 %s 的备注"}.withArgs(task)
}

func NoteDeleted(task string) Message {
	return entry{"note deleted from %s", "已删除 %s 的备注"}.withArgs(TaskID(task))
}

func ErrNoteNotFound(task, note string) Message {
	return entry{
		"%s has no note %q; run taskboard note %s to list its notes",
		"%s 没有编号为 %q 的备注；运行 taskboard note %s 可列出其备注",
	}.withArgs(TaskID(task), note, task)
}

func ErrOwnQuestion(task string) Message {
	return entry{"an agent cannot answer its own question on %s; wait for the user's answer", "智能体不能答复自己在 %s 上的提问；请等待用户答复"}.withArgs(TaskID(task))
}
