package i18n

// Messages about the context of an imported plan.
var (
	PlanContextUpdated = entry{"plan context updated", "已更新计划上下文"}.withArgs()
	DetailsPlanContext = entry{"Plan context", "计划上下文"}.withArgs()
)

func ImportedTasksUpdated(ids List) Message {
	return entry{"%s updated", "%s 已更新"}.withArgs(ids)
}

func ImportedTasksKept(ids List) Message {
	return entry{
		"the file's new text was not applied to %s: started or edited since the last import",
		"文件中的新内容未应用到 %s：上次导入后已开始或已被修改",
	}.withArgs(ids)
}

func RemovedItemsKept(ids List) Message {
	return entry{
		"kept %s: no longer in the file, but started or edited since the last import",
		"已保留 %s：文件中已没有，但上次导入后已开始或已被修改",
	}.withArgs(ids)
}

// ImportOfferAction labels the key that accepts ImportOffer.
var ImportOfferAction = entry{"import", "导入"}.withArgs()

func ImportOffer(taskDir string) Message {
	return entry{
		"This file stores only whether each task is done. Import it into %s to add, assign and edit tasks?",
		"此文件只能记录任务是否完成。要将它导入 %s 以添加、分配和修改任务吗？",
	}.withArgs(taskDir)
}
