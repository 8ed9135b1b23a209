package i18n

// WrittenPlanStoresOnlyCheckboxes is the reason why a written plan rejects an edit.
var WrittenPlanStoresOnlyCheckboxes = entry{"this file stores only whether each task is done", "此文件只能记录任务是否完成"}.withArgs()

func WrittenTaskHasNoCheckbox(id string) Message {
	return entry{"%s has no checkbox in this file", "%s 在此文件中没有复选框"}.withArgs(TaskID(id))
}

func ErrImportRequired(reason Message, importArguments string) Message {
	return entry{
		"%s; to make this edit, first run: taskboard import %s",
		"%s；要做此修改，请先运行：taskboard import %s",
	}.withArgs(reason, importArguments)
}

func ErrGroupFollowsSubtasks(id string) Message {
	return entry{"%s is done because all its subtasks are; reopen one of them", "%s 的子任务均已完成，因此它也已完成；请重新打开其中一个子任务"}.withArgs(TaskID(id))
}

func ErrWrittenPlanUnreadable(cause error) Message {
	return entry{"cannot be read: %s", "无法读取：%s"}.withArgs(cause)
}

func ErrWrittenPlanAmbiguous(tasks Message, selectors List) Message {
	return entry{
		"has an ambiguous unit of work, and is shown as %s; choose by opening one of: %s",
		"的任务单位不明确，当前显示%s；请打开其中之一来选择：%s",
	}.withArgs(tasks, selectors)
}
