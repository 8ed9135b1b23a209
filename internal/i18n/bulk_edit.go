package i18n

// Messages about the progress and recovery of an edit of many files.
var (
	EditProgressPlanning = entry{"Planning the edit…", "正在规划修改…"}.withArgs()
	EditCancelled        = entry{"Edit cancelled; no task was changed", "修改已取消；任务没有变化"}.withArgs()

	InterruptedEditRolledBack = entry{
		"Discarded an interrupted edit: none of its changes was in the task files",
		"已丢弃一次中断的修改：任务文件中没有它的任何改动",
	}.withArgs()
	ProblemKindInterruptedEdit = entry{"Interrupted edit", "修改中断"}.withArgs()
	ProblemInterruptedEdit     = entry{
		"An edit was interrupted before all its files were written. The next edit or taskboard doctor --fix finishes it.",
		"一次修改在写完所有文件之前被中断。下一次修改或 taskboard doctor --fix 会将其完成。",
	}.withArgs()
	RepairFinishEdit = entry{"finish the edit", "完成修改"}.withArgs()
)

func EditProgressPreparing(doneCount, totalCount int) Message {
	return entry{"Preparing the edit: %d of %d changes", "正在准备修改：%d / %d 项"}.withArgs(doneCount, totalCount)
}

func EditProgressWriting(doneCount, totalCount int) Message {
	return entry{"Writing the edit: %d of %d changes", "正在写入修改：%d / %d 项"}.withArgs(doneCount, totalCount)
}

func EditProgressRollingBack(doneCount, totalCount int) Message {
	return entry{"Rolling back the edit: %d of %d changes", "正在回滚修改：%d / %d 项"}.withArgs(doneCount, totalCount)
}

func WithCancelKeyHint(progress Message, key string) Message {
	return entry{"%s (%s cancels)", "%s（按 %s 取消）"}.withArgs(progress, key)
}

func InterruptedEditFinished(report Message) Message {
	return entry{"Finished an interrupted edit: %s", "已完成一次中断的修改：%s"}.withArgs(report)
}

func InterruptedEditSkippedTasks(ids List) Message {
	return entry{"Skipped %s: changed after the interruption", "已跳过 %s：中断之后已被修改"}.withArgs(ids)
}

func InterruptedEditChangedID(plannedID, newID string) Message {
	return entry{"Added %s as %s: another task took its id", "%s 的编号已被其他任务占用，已添加为 %s"}.withArgs(TaskID(plannedID), TaskID(newID))
}

func ErrEditRecoveryFailed(cause error, recordPath string) Message {
	return entry{
		"cannot finish an interrupted edit: %s; fix that, or delete %s to keep the tasks as they are",
		"无法完成中断的修改：%s；请解决该问题，或删除 %s 以保持任务现状",
	}.withArgs(cause, recordPath)
}

func ErrPendingEditVersion(version int) Message {
	return entry{"it has format version %d, which needs a newer taskboard", "其格式版本为 %d，需要更新版本的 taskboard"}.withArgs(version)
}
